"""Prints `_commands.pyi`, which a test holds to the declarations."""

import re
import textwrap

from ._calls import TEXT_COMMANDS
from ._declared import COMMANDS, Command, Option
from ._results import MOVE_FIELDS, STATE_FIELDS

HEADER = """\
# Written by `python -m antipode._stubs`.
# fmt: off
import builtins
from collections.abc import Callable, Iterable
from datetime import timedelta
from os import PathLike
from typing import Any, Literal

from ._results import Graph, Result, Text
from ._yours import Game, Problem
"""
PATH = "str | PathLike[str]"
BY_NAME = {
    "spec": f"{PATH} | Problem | Game",
    "instances": f"{PATH} | Iterable[Any]",
    **dict.fromkeys(["start", "goal", "scramble", "solution"], "Any"),
    **dict.fromkeys(
        ["solver", "policy", "heuristic", "strategy", "losing_if"], "str | Callable[..., Any]"
    ),
}
BY_PLACEHOLDER = {
    "TIME": "float | str | timedelta",
    "SIZE": "int | str",
    "LIST": "str | Iterable[str]",
    "LISTS": "str",
    "W": "float",
    **dict.fromkeys(["N", "D", "S", "SEED", "L", "K"], "int"),
}
SCALARS = {"bool": "bool", "f64": "float", "String": "str", "&'staticstr": "str"} | dict.fromkeys(
    ["u64", "u128", "usize", "Count"], "int"
)
RETURNS = {"graph": "Graph", "export": "Any", "schema": "dict[str, Any]", "play": "None"}


def _option_type(name: str, option: Option) -> str:
    if option.kind == "flag":
        return "bool"
    if option.choices:
        return f"Literal[{', '.join(map(repr, option.choices))}]"
    single = BY_NAME.get(name) or BY_PLACEHOLDER.get(option.placeholder or "", PATH)
    return f"{single} | Iterable[str]" if option.kind == "list" and single == PATH else single


def _field_type(kind: str, may_be_object: bool) -> str:
    wrapper, inner = re.fullmatch(r"(?:(\w+)<)?(.*?)>?", kind).groups()  # type: ignore[union-attr]
    if wrapper == "Rc":
        return _field_type(inner, may_be_object)
    if wrapper == "Option":
        return f"{_field_type(inner, may_be_object)} | None"
    if wrapper in ("Vec", "Stream"):
        return f"builtins.list[{_field_type(inner, may_be_object)}]"
    return "Any" if may_be_object else SCALARS.get(kind, "Any")


def _stub(command: Command) -> str:
    text, returned = "", "Text" if command.name in TEXT_COMMANDS else "Result"
    if command.fields:
        text, returned = f"\nclass {command.result_name}(Result):\n", command.result_name
    for name, kind in command.fields.items():
        may_be_object = name in STATE_FIELDS | MOVE_FIELDS | {"goal"}
        text += f"    {name}: {_field_type(kind.replace(' ', ''), may_be_object)}\n"
    parameters = []
    for name, option in command.options.items():
        if not option.is_positional and "*" not in parameters:
            parameters.append("*")
        default = "" if option.is_positional and option.is_required else " | None = None"
        parameters.append(f"{name}: {_option_type(name, option)}{default}")
    text += f"\ndef {command.name}(\n" + "".join(f"    {line},\n" for line in parameters)
    docstring = textwrap.indent(f'r"""{command.docstring}\n"""', "    ")
    return f"{text}) -> {RETURNS.get(command.name, returned)}:\n{docstring}\n"


def stubs() -> str:
    results = [command.result_name for command in COMMANDS.values() if command.fields]
    return f"{HEADER}\n__all__ = {[*COMMANDS, *results]}\n" + "".join(map(_stub, COMMANDS.values()))


if __name__ == "__main__":
    print(stubs(), end="")
