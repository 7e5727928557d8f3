"""The user's part in one call: the classes and functions that the native module calls back."""

import ast
import importlib.util
import inspect
import json
import os
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from ._errors import InputError
from ._model import Function, Model, add_note
from ._yours import Game, Problem

MISTAKES = {
    "unhashable": "the state {!r:.200} is unhashable; use a tuple or a frozenset",
    "shape": "a successor must be (move, state) or (move, state, cost), not {!r:.200}",
    "cost": "a cost must be an integer from 0 and below 2**64, not negative or a float: {!r:.200}",
    "iterable": "the successors must be a list or another iterable, not {!r:.200}",
    "endless": "a state has more successors than the limit of 2**22, or there are 2**32 in all",
    "estimate": "a heuristic must give a number, not {!r:.200}",
    "numbers": "a heuristic is given the numbers of a state, and {!r:.200} is not made of any",
    "late": "a move far from the start does not cost 1; say `has_costs = True` in the class",
}


def _value(text: str) -> Any:
    """A value in a spec: a Python literal or else a word, and with `+` a tuple of those."""
    if "+" in text:
        return tuple(_value(part) for part in text.split("+") if part.strip())
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text.strip(), text.strip()))
    except (SyntaxError, ValueError):
        return text.strip()


def _imported(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"_antipode_{path.stem}", path)
    assert spec is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # As when Python runs the file, it can import its neighbours.
    if str(path.resolve().parent) not in sys.path:
        sys.path.append(str(path.resolve().parent))
    # Cached bytecode would miss an edit that keeps the size and the second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


class Host:
    def __init__(self) -> None:
        self.loaded: Model | None = None
        self.solvers: dict[str, Function] = {}
        self.heuristics: dict[str, Function] = {}
        self.batched = False
        self.only_ranks = False
        self.prints_json = False
        self._modules: dict[Path, ModuleType] = {}

    def load(self, spec: str) -> Problem | Game:
        """The object of a spec such as `coins.py:Coins,most=50`."""
        file, _, rest = spec.partition(".py:")
        name, *items = (item.strip() for item in rest.split(","))
        if not name:
            raise InputError("name a class, as in `coins.py:Coins`")
        path = Path(file + ".py")
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        if path not in self._modules:
            self._modules[path] = _imported(path)
        classes = {
            key: value
            for key, value in vars(self._modules[path]).items()
            if inspect.isclass(value) and issubclass(value, Problem | Game)
        }
        if name not in classes:
            known = ", ".join(key for key in classes if key not in ("Problem", "Game")) or "none"
            raise InputError(f"the file has no Problem or Game `{name}`; it has {known}")
        values = [_value(item) for item in items if "=" not in item]
        pairs = [item.partition("=") for item in items if "=" in item]
        keys = {key.strip().replace("-", "_"): _value(value) for key, _, value in pairs}
        if len(keys) < len(pairs):
            raise InputError("a key is given twice")
        signature = inspect.signature(classes[name])
        is_game = issubclass(classes[name], Game)
        misere = (
            keys.pop("misere", None) if is_game and "misere" not in signature.parameters else None
        )
        try:
            signature.bind(*values, **keys)
        except TypeError as error:
            raise InputError(f"{name}{signature}: {error}") from None
        subject: Problem | Game = classes[name](*values, **keys)
        if isinstance(subject, Game) and misere is not None:
            subject.misere = bool(misere)
        return subject

    # The native module calls the rest.

    def model(self, spec: str) -> Model | str:
        try:
            return self.loaded or Model(self.load(spec))
        except InputError as error:
            return str(error)

    def mistake(self, kind: str, value: object) -> InputError:
        return InputError(MISTAKES[kind].format(value))

    def note(self, error: BaseException, function: str, argument: object) -> None:
        add_note(error, function, argument)

    def solve_with(self, solver: Function, start: str, goal: str | None) -> list[str] | None:
        try:
            moves = solver(start, goal)
            if moves is None or isinstance(moves, str):
                return moves if moves is None else moves.split()
            if not isinstance(moves, Iterable):
                raise InputError(f"a solver must give a list of moves, not {moves!r:.200}")
            return [str(move) for move in moves]
        except Exception as error:
            add_note(error, "solver", (start, goal))
            raise

    def estimate_rows(self, heuristic: Function, numbers: bytearray, count: int) -> bytes:
        import numpy

        rows = numpy.frombuffer(numbers, dtype=numpy.int64).reshape(count, -1)
        try:
            estimates = numpy.asarray(heuristic(rows), dtype=numpy.float64)
            if estimates.size != count:
                raise InputError(
                    f"the heuristic gave {estimates.size} estimates for {count} states"
                )
        except Exception as error:
            add_note(error, "heuristic", rows)
            raise
        return estimates.tobytes()

    def exit_with(self, error: BaseException) -> NoReturn:
        """Ends the command line, as it would for any other bad input."""
        notes = getattr(error, "__notes__", [])
        message = "; ".join([f"{type(error).__name__}: {error}", *notes])
        if not isinstance(error, InputError):
            traceback.print_exception(error)
        if self.prints_json:
            os.write(1, (json.dumps({"error": message, "exit_code": 2}) + "\n").encode())
        print(f"antipode: {message}", file=sys.stderr, flush=True)
        os._exit(2)
