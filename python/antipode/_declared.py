"""The commands as the native module declares them, under their Python names."""

import json
import keyword
from typing import NamedTuple

from . import _native
from ._results import RENAMED


class Option(NamedTuple):
    name: str
    help: str
    kind: str = "value"
    choices: list[str] = []
    is_positional: bool = False
    is_required: bool = False
    placeholder: str | None = None


class Command(NamedTuple):
    name: str
    help: str
    options: dict[str, Option]
    fields: dict[str, str]

    @property
    def result_name(self) -> str:
        return f"{self.name.title()}Result"

    @property
    def docstring(self) -> str:
        lines = "".join(
            f"\n{name}: {option.help}".rstrip() for name, option in self.options.items()
        )
        return f"{self.help}.\n{lines}"


_POLICY = Option("policy", "For a Problem: a function from a state to the move to make", "function")
_BATCHED = Option("batched", "Give the heuristic a NumPy array with a state in each row", "flag")
_MISERE = Option("misere", "Whoever cannot move wins", "flag")
_SOLUTION = Option("solution", "The moves themselves, in the place of a file", "list")
# What only Python can give a command.
PYTHON_OPTIONS = {
    "solve": [_POLICY, _BATCHED],
    "compare": [_POLICY, _BATCHED],
    "audit": [_BATCHED, _MISERE],
    "game": [_MISERE],
    "verify": [_SOLUTION],
}


def python_name(name: str) -> str:
    name = RENAMED.get(name, name).replace("-", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def _commands() -> dict[str, Command]:
    commands = {}
    for command in json.loads(_native.declarations()):
        name = command["name"]
        options = [Option(**option) for option in command["options"]] + PYTHON_OPTIONS.get(name, [])
        options.sort(key=lambda option: not option.is_positional)
        commands[name] = Command(
            name,
            command["help"],
            {python_name(option.name): option for option in options},
            {python_name(field): kind for field, kind in command["fields"] or []},
        )
    return commands


COMMANDS = _commands()
