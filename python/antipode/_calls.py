"""One call: keywords become a command line, and the reply becomes a result."""

import json
import operator
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from typing import Any

from . import _native
from ._declared import COMMANDS, Command, Option
from ._errors import InputError, MachineError, Note
from ._host import Host
from ._model import Model
from ._notebook import Progress
from ._results import Graph, Result, Text, with_integers
from ._yours import Game, Problem

STOPPED, MACHINE_FAILED = 3, 4
RANKING_SOLVERS = ("beam", "greedy-best-first")
TEXT_COMMANDS = ("graph", "position", "hanoi", "completions")
# The name of a function that is passed in.
GIVEN = "given"

_native.name_this_program(sys.executable, ["-m", "antipode"])


def _is_many(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _word(value: Any, separator: str = " ") -> str:
    if isinstance(value, timedelta):
        return str(value.total_seconds())
    if _is_many(value):
        return separator.join(_word(item) for item in value)
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


class Call:
    def __init__(self, command: Command, keywords: dict[str, Any], files: ExitStack) -> None:
        self.command, self.files = command, files
        self.keywords = {
            name: value
            for name, value in keywords.items()
            if value is not None and (value is not False or name in ("start", "goal", "misere"))
        }
        self.host = Host()
        self.model: Model | None = None
        self._take_subject()
        self._take_functions()
        self._take_states()

    def _take_subject(self) -> None:
        subject = self.keywords.get("spec")
        if isinstance(subject, type) and issubclass(subject, Problem | Game):
            raise InputError(f"give an instance, as in {subject.__name__}(), and not the class")
        if isinstance(subject, str) and ".py:" in subject:
            subject = self.host.load(subject)
        misere = self.keywords.pop("misere", None)
        if isinstance(subject, Problem | Game):
            self.model = self.host.loaded = Model(subject)
            self.keywords["spec"] = f"python:{type(subject).__name__}"
            if misere is not None:
                self.model.misere = bool(misere)
        elif subject is not None and not isinstance(subject, str | os.PathLike):
            raise InputError(
                f"a spec is a string, a path, a Problem or a Game, not {subject!r:.200}"
            )
        elif misere:
            self.keywords["spec"] = f"{subject},misere=true"

    def _take_functions(self) -> None:
        keywords, host, model = self.keywords, self.host, self.model
        if "policy" in keywords and "solver" in keywords:
            raise InputError("give either policy or solver")
        if isinstance(keywords.get("policy"), str):
            keywords["solver"] = keywords.pop("policy")
        host.batched = bool(keywords.pop("batched", False))
        is_beam = "solver" not in keywords and "width" in keywords
        host.only_ranks = is_beam or keywords.get("solver") in RANKING_SOLVERS
        if host.batched and (model is not None or not callable(keywords.get("heuristic"))):
            raise InputError("batched is for a function that is the heuristic of a built-in puzzle")
        if model is None:
            places = {"solver": host.solvers, "heuristic": host.heuristics}
        elif model.is_game:
            places = {"strategy": model.strategies, "losing_if": {}}
        else:
            places = {"policy": model.policies, "heuristic": model.heuristics}
        for name in ("solver", "policy", "heuristic", "strategy", "losing_if"):
            if not callable(keywords.get(name)):
                continue
            if name not in places:
                raise InputError(f"only {' and '.join(places)} can be functions here, not {name}")
            function = places[name][GIVEN] = keywords.pop(name)
            if name == "losing_if" and model is not None:
                model.losing_if, keywords[name] = function, "a == 1"
            else:
                keywords["solver" if name == "policy" else name] = GIVEN
        if "policy" in keywords:
            raise InputError("policy is a function from a state to a move")

    def _take_states(self) -> None:
        keywords, model = self.keywords, self.model
        for name in ("start", "goal"):
            if name not in keywords:
                continue
            value, takes_several = keywords[name], self.command.options[name].kind == "list"
            # Only for `bfs` is a list of rows several starts, and not one board.
            may_be_rows = name == "start" and self.command.name != "bfs"
            is_set = takes_several and isinstance(value, set)
            value = sorted(value, key=repr) if is_set else value
            is_list = takes_several and isinstance(value, list)
            if model is not None:
                states = value if is_list else [value]
                model.given_starts += states if name == "start" else []
                words = [model.refer_to(state) for state in states]
            elif is_set or (is_list and not may_be_rows and all(map(_is_whole_state, value))):
                words = [_word(state) for state in value]
            else:
                words = [_word(value)]
            keywords[name] = words if takes_several else words[0]
        if _is_many(keywords.get("instances")):
            states = list(keywords["instances"])
            if model is not None:
                model.given_starts += states[:1]
            keywords["instances"] = self._file(map(model.refer_to if model else _word, states))
        if "solution" in keywords:
            moves = keywords.pop("solution")
            moves = moves.split() if isinstance(moves, str) else moves
            keywords["moves_file"] = self._file(map(model.write_move if model else str, moves))
        if model is not None and _is_many(keywords.get("scramble")):
            keywords["scramble"] = [model.write_move(move) for move in keywords["scramble"]]

    def _file(self, lines: Iterable[str]) -> Path:
        path = Path(self.files.enter_context(tempfile.TemporaryDirectory()), "list.txt")
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path

    def words(self) -> list[str]:
        named, positional = [self.command.name], []
        for name, value in self.keywords.items():
            option = self.command.options[name]
            if option.is_positional:
                positional.append(_word(value))
            else:
                named += _option_words(option, value)
        return [*named, "--json", "--", *positional]

    def run(self) -> tuple[int, bool, str]:
        has_callbacks = self.model is not None or self.host.solvers or self.host.heuristics
        # Checking an experiment may load the classes that its jobs name.
        host = self.host if has_callbacks or self.command.name == "run" else None
        progress = Progress.if_in_notebook()
        try:
            status, is_reply, text, notes = _native.call(self.words(), host, progress)
        finally:
            if progress is not None:
                progress.clear()
        for note in notes:
            warnings.warn(note, Note, stacklevel=4)
        if not is_reply and status == MACHINE_FAILED:
            raise MachineError(text)
        if not is_reply and status != STOPPED:
            raise InputError(text)
        return status, is_reply, text


def _is_whole_state(value: Any) -> bool:
    try:
        operator.index(value)
    except TypeError:
        return _is_many(value) or not str(value).lstrip("-").isdigit()
    return False


def _option_words(option: Option, value: Any) -> list[str]:
    if option.kind == "flag":
        return [f"--{option.name}"] if value else []
    values = value if option.kind == "list" and _is_many(value) else [value]
    separator = "," if option.placeholder == "LIST" else " "
    return [f"--{option.name}={_word(item, separator)}" for item in values]


def call(command: Command, keywords: dict[str, Any], kind: type[Result]) -> Any:
    name, wanted = command.name, keywords.get("format")
    if name == "graph" and wanted is None:
        keywords["format"] = wanted = "graphml"
    with ExitStack() as files:
        this = Call(command, keywords, files)
        if name == "play":
            # It talks to the terminal as it goes.
            words = [word for word in this.words() if word != "--json"]
            subprocess.run([sys.executable, "-m", "antipode", *words], check=False)
            return None
        _, is_reply, text = this.run()
    if name in TEXT_COMMANDS or (name == "export" and wanted not in (None, "json")):
        if is_reply and wanted == "graphml":
            return Graph.read(text, this.model)
        printed = Text(text if is_reply else "")
        printed.stopped = None if is_reply else text
        return printed
    fields = with_integers(json.loads(text)) if is_reply else {"stopped": text}
    if name == "schema" or isinstance(fields, list):
        return fields
    is_plain = this.model is None and not {"moves", "pattern"} & this.keywords.keys()
    result = kind(fields, this.model, _word(this.keywords.get("spec", "")) if is_plain else "")
    if name == "run" and "reused" in fields:
        chosen = {"folder": fields["out"], "filter": keywords.get("filter")}
        vars(result)["rows"] = call(COMMANDS["export"], chosen, Result)
    return result
