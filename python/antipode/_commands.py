"""A function for each command, and a class for its result, made from their declarations.

`python -m antipode._stubs` writes `_commands.pyi` from the same.
"""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from ._calls import call
from ._declared import COMMANDS, Command
from ._results import Result


def _function(command: Command, kind: type[Result]) -> Callable[..., Any]:
    positional = [name for name, option in command.options.items() if option.is_positional]

    def function(*values: Any, **keywords: Any) -> Any:
        given = dict(zip(positional, values, strict=False))
        if len(values) > len(given) or given.keys() & keywords or keywords.keys() - command.options:
            # For Python's own message.
            signature.bind(*values, **keywords)
        return call(command, given | keywords, kind)

    signature = Signature(
        [
            Parameter(
                name,
                Parameter.POSITIONAL_OR_KEYWORD if option.is_positional else Parameter.KEYWORD_ONLY,
                default=Parameter.empty if option.is_required and option.is_positional else None,
            )
            for name, option in command.options.items()
        ]
    )
    function.__name__ = function.__qualname__ = command.name
    function.__doc__, function.__module__ = command.docstring, "antipode"
    vars(function)["__signature__"] = signature
    return function


def _members() -> dict[str, Any]:
    members: dict[str, Any] = {}
    for command in COMMANDS.values():
        kind = Result
        if command.fields:
            # A field that only some answers have is None in the others.
            body = dict.fromkeys(command.fields) | {"__module__": "antipode"}
            kind = members[command.result_name] = type(command.result_name, (Result,), body)
        members[command.name] = _function(command, kind)
    return members


_MEMBERS = _members()
__all__ = [*_MEMBERS]
globals().update(_MEMBERS)
