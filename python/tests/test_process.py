"""Signals, limits, other threads and processes, and the command line."""

import gc
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
import subjects
from subjects import Coins, Endless

import antipode

# Far longer than the promise, which is not tested against the clock.
SOON = 10


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, check=False)


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
@pytest.mark.parametrize("spec", ["tiles:5x5", Endless()])
def test_ctrl_c_interrupts_and_the_next_call_works(spec):
    # Python drops an interrupt that arrives while garbage of earlier tests is finalised.
    gc.collect()
    # Only a search that leaves the interpreter lets this thread run.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        antipode.bfs(spec, max_depth=10**9, time_limit=2 * SOON)
    assert time.monotonic() - started < SOON
    assert antipode.bfs("hanoi:2").states == 9


def test_an_endless_space_stops_at_its_limit_with_what_is_known():
    for limit, word in [({"time_limit": 0.2}, "time"), ({"memory": "40M"}, "memory")]:
        found = antipode.bfs(Endless(), **limit)
        assert word in found.stopped and found.layers[:3] == [1, 2, 3] and not found.complete
        assert antipode.solve(Endless(), **limit).lower_bound > 3


def test_slow_callbacks_do_not_outlast_the_limit():
    class Slow(Endless):
        def successors(self, point):
            time.sleep(0.05)
            return super().successors(point)

    started = time.monotonic()
    assert "time" in antipode.solve(Slow(), time_limit=0.2).stopped
    assert time.monotonic() - started < SOON


def test_importing_is_silent_and_leaves_the_signals_alone():
    handlers = "[signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]"
    ran = python("-c", f"import signal; a = {handlers}; import antipode; assert a == {handlers}")
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_it_works_in_other_processes_after_it_has_worked_in_this_one(method):
    specs = ["hanoi:9,pegs=4", Coins(), "pancake:8"]
    here = [antipode.bfs(spec).layers for spec in specs]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert [found.layers for found in pool.map_async(antipode.bfs, specs).get(60)] == here


def test_a_class_in_a_file_is_a_spec_on_the_command_line():
    shutil.copy(subjects.__file__, "mine.py")
    spec = "mine.py:Coins,most=50,coins=1+5+6+9"
    ran = python("-m", "antipode", "compare", spec, "--solver", "greedy", "--json")
    assert (ran.returncode, json.loads(ran.stdout)["counterexample"]["from"]) == (1, "11")
    Path("moves.txt").write_text(python("-m", "antipode", "solve", spec, "--from", "11").stdout)
    assert (
        python("-m", "antipode", "verify", spec, "--from=11", "--moves-file=moves.txt").returncode
        == 0
    )
    assert "second" in python("-m", "antipode", "game", "mine.py:Wythoff,a=3,b=5").stdout
    for name, cause in [("Faulty", "ZeroDivision"), ("Coin", "Wythoff"), ("Coins,n=1", "'n'")]:
        ran = python("-m", "antipode", "bfs", f"mine.py:{name}", "--json")
        assert ran.returncode == 2 and cause in json.loads(ran.stdout)["error"]


def test_an_experiment_runs_again_only_when_its_file_changes():
    Path("lab").mkdir()
    shutil.copy(subjects.__file__, "lab/mine.py")
    job = 'task = "compare"\nspec = "mine.py:Coins,most={n}"\nsolver = "greedy"'
    Path("lab/sweep.toml").write_text(f"[[job]]\n{job}\nsweep = {{ n = [5, 10] }}")
    rows = antipode.run("lab/sweep.toml", out="out").rows
    assert [(row["n"], row["suboptimal"]) for row in rows] == [(5, 0), (10, 2)]
    assert antipode.run("lab/sweep.toml", out="out").reused == 2
    assert antipode.check("out").skipped == 2
    assert antipode.check("out", run_programs=True).checked == 2
    Path("lab/mine.py").write_text(
        Path("lab/mine.py").read_text().replace("(1, 3, 4)", "(1, 2, 4)")
    )
    assert [row["suboptimal"] for row in antipode.run("lab/sweep.toml", out="out").rows] == [0, 0]
    assert "<iframe" in antipode.export("out", format="html")._repr_html_()
