"""The commands as functions, on the built-in puzzles."""

import inspect
import math
import pickle
from pathlib import Path

import numpy
import pytest

import antipode
from antipode._stubs import stubs


def test_options_are_keywords_and_fields_are_attributes():
    assert antipode.bfs("cuboid:4x4x1").eccentricity == 10
    assert antipode.solve("cube:3", scramble="R U F").moves == ["F'", "U'", "R'"]
    assert antipode.compare("hanoi:3", solver="greedy").suboptimal == 18
    assert antipode.bfs("pancake:5", start=[5, 4, 3, 2, 1], max_depth=1).layers == [1, 4]
    assert antipode.bfs("hanoi:2", start=["AA", "BB"]).layers[0] == 2
    found = antipode.solve("hanoi:3", start="ACC", goal="CAA")
    assert (found.length, found.start, found.to_dict()["from"]) == (5, "ACC", "ACC")
    assert antipode.verify("hanoi:3", start="ACC", goal="CAA", solution=found.moves).valid
    assert antipode.game("nim:1,1", misere=True).winner == "first"
    assert [row.length for row in antipode.solve("pancake:3", instances=[(2, 1, 3)] * 2).rows] == [
        1,
        1,
    ]


def test_generators_are_images():
    spec = antipode.permutations(numpy.array([[1, 2, 3, 0], [1, 0, 2, 3]]))
    assert antipode.bfs(spec).layers == antipode.bfs("cycles:(1 2 3 4),(1 2)").layers
    moved = [antipode.position(one, scramble="a") for one in (spec, "cycles:(1 2 3 4),(1 2)")]
    assert moved[0] == moved[1]
    with pytest.raises(antipode.InputError, match="generator 2"):
        antipode.permutations([[1, 0], [1, 1]])


def test_every_integer_is_an_int_at_any_size():
    found = antipode.solve("hanoi:20000", length_only=True)
    assert found.length == found.to_dict()["length"] == 2**20000 - 1
    assert "e+6020" in repr(found)
    assert antipode.group(
        "cycles:(1 2),(" + " ".join(map(str, range(1, 31))) + ")"
    ).order == math.factorial(30)


def test_bad_input_raises_but_a_no_or_a_limit_is_a_result():
    for spec, keywords in [("hanoi:x", {}), ("hanoi:3", {"max_depth": -1}), (7, {})]:
        with pytest.raises(antipode.InputError):
            antipode.bfs(spec, **keywords)
    with pytest.raises(TypeError, match="colour"):
        antipode.bfs("hanoi:3", colour=1)
    assert antipode.solve("tiles:2x2", start=(0, 2, 1, 3)).solvable is False
    stopped = antipode.bfs("tiles:5x5", max_depth=40, time_limit=0.2)
    assert "time" in stopped.stopped and stopped.layers[:3] == [1, 2, 4] and not stopped.complete


def test_a_python_solver_is_replayed_and_judged():
    def exact(start, goal):
        return antipode.solve("hanoi:2", start=start, goal=goal).moves

    assert antipode.compare("hanoi:2", solver=exact).suboptimal == 0
    judged = antipode.compare("pancake:3", solver=lambda start, goal: [2])
    assert (judged.instances, judged.invalid) == (6, 5)
    assert "end at" in judged.counterexample.detail


def gaps(stack):
    return sum(abs(a - b) != 1 for a, b in zip(stack, (*stack[1:], len(stack) + 1), strict=True))


def test_a_python_heuristic_is_audited_and_never_taken_on_trust():
    assert antipode.audit("pancake:6", heuristic=gaps).consistent
    wrong = antipode.audit("pancake:6", heuristic=lambda stack: 2 * gaps(stack))
    assert (wrong.admissible, wrong.counterexample.estimate, wrong.counterexample.optimum) == (
        False,
        2,
        1,
    )
    honest = set()
    for seed in range(30):
        optimum = antipode.solve("pancake:9", random=seed).length
        assert antipode.solve("pancake:9", random=seed, solver="astar", heuristic=gaps).optimal
        found = antipode.solve(
            "pancake:9", random=seed, solver="astar", heuristic=lambda s: 9 * gaps(s)
        )
        assert found.optimal == (found.length == optimum) and found.lower_bound == optimum
        honest.add(found.optimal)
    assert honest == {True, False}


def test_a_batched_heuristic_gets_whole_layers_and_its_fractions_count():
    sizes = []

    def rows(stacks):
        sizes.append(len(stacks))
        return ((numpy.abs(numpy.diff(stacks, append=21)) != 1).sum(axis=1) - 50) / 1000

    options = {"random": 1, "solver": "beam", "width": 50}
    batched = antipode.solve("pancake:20", heuristic=rows, batched=True, **options)
    assert batched.moves == antipode.solve("pancake:20", heuristic="gap", **options).moves
    assert max(sizes) > 800
    with pytest.raises(antipode.InputError, match="estimates"):
        antipode.solve("pancake:20", heuristic=lambda stacks: [1, 2], batched=True, **options)


def test_results_pickle_and_show_as_text_that_stays_text():
    results = [
        antipode.compare("hanoi:3", solver="greedy"),
        antipode.bfs("hanoi:3"),
        antipode.list(),
    ]
    assert pickle.loads(pickle.dumps(results)) == results
    assert "<img" in results[0]._repr_html_() and "<rect" in results[1]._repr_html_()
    assert "<b>" not in antipode.Result({"name": "<b>"})._repr_html_()
    graph = pickle.loads(pickle.dumps(antipode.graph("hanoi:2"))).to_networkx()
    assert (len(graph), graph.size(), graph["AA"]["AB"]["move"]) == (9, 12, "1AB")


def test_the_stubs_are_those_of_the_declarations():
    assert Path(antipode.__file__).with_name("_commands.pyi").read_text("utf-8") == stubs()
    assert "max_depth" in inspect.signature(antipode.bfs).parameters
    assert "max_depth: Stop after this layer" in antipode.bfs.__doc__


def test_a_set_is_several_starts_and_a_list_of_rows_is_one():
    assert antipode.solve("tiles:2x2", start=[[1, 0], [2, 3]]).length == 1
    assert antipode.solve("hanoi:2", start={"AA", "CB"}).start == "CB"
