"""A `Problem` or a `Game` as the native module takes it."""

import ast
import re
from collections.abc import Callable, Iterable
from typing import Any

from ._errors import InputError
from ._yours import ROLE, Game, Problem

Function = Callable[..., Any]


def add_note(error: BaseException, function: str, argument: object) -> None:
    """Python 3.10 keeps the note, and later ones also print it."""
    if isinstance(error, Exception):
        note = f"while Antipode called `{function}` on {argument!r:.500}"
        error.__notes__ = [*getattr(error, "__notes__", []), note]


def _is_same(known: Any, value: Any) -> bool:
    try:
        return known is value or bool(known == value)
    except ValueError:
        # An array has no truth value.
        return False


class Words(dict[str, Any]):
    """The objects that have been written, each under a text of its own."""

    def add(self, text: str, value: Any) -> str:
        unique, count = text, 1
        while not _is_same(self.setdefault(unique, value), value):
            count += 1
            unique = f"{text}~{count}"
        return unique


def _counts(position: Any) -> list[int] | None:
    values = list(position) if isinstance(position, tuple) else [position]
    return values if all(isinstance(n, int) and 0 <= n < 2**63 for n in values) else None


class Model:
    def __init__(self, subject: Problem | Game) -> None:
        self.subject = subject
        self.states, self.moves = Words(), Words()
        self.given: list[Any] = []
        self.given_starts: list[Any] = []
        self.losing_if: Function | None = None
        self.policies, self.heuristics, self.strategies = (
            self._marked(role) for role in ("policy", "heuristic", "strategy")
        )
        self.is_game = isinstance(subject, Game)
        self.expand: Function
        if isinstance(subject, Game):
            self.expand, self.misere = subject.moves, bool(subject.misere)
        else:
            self.expand, self.is_goal = subject.successors, subject.is_goal
            self.has_costs = bool(subject.has_costs)

    def _marked(self, role: str) -> dict[str, Function]:
        members = {
            name: member
            for owner in reversed(type(self.subject).__mro__)
            for name, member in vars(owner).items()
        }
        return {
            name: getattr(self.subject, name)
            for name, member in members.items()
            if getattr(getattr(member, "__func__", member), ROLE, None) == role
        }

    def start(self) -> Any:
        if self.given_starts:
            return self.given_starts[0]
        if isinstance(self.subject, Game):
            return self.subject.start()
        for state in self.subject.starts():
            return state
        raise InputError("`starts` gives no state")

    def starts(self) -> Iterable[Any]:
        assert isinstance(self.subject, Problem)
        if type(self.subject).starts is Problem.starts and self.given_starts:
            return self.given_starts
        # `starts` may hand out one iterator every time, which has then lost its first state.
        starts = self.subject.starts()
        if starts is iter(starts) and starts is self.subject.starts():
            raise InputError("`starts` must begin afresh each time; return a list")
        return starts

    def refer_to(self, state: Any) -> str:
        """A text that `read_state` turns back into this very object."""
        self.given.append(state)
        return f"@{len(self.given) - 1}"

    def read_state(self, text: str) -> Any:
        text = text.strip()
        if text[:1] == "@" and text[1:].isdecimal() and int(text[1:]) < len(self.given):
            return self.given[int(text[1:])]
        if text in self.states:
            return self.states[text]
        try:
            state = ast.literal_eval(text)
            hash(state)
        except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            advice = "write a state as a hashable Python literal, such as (1, 2) or 'ab'"
            raise InputError(advice) from None
        return state

    def write_state(self, state: Any) -> str:
        text = re.sub(r"\s*\n\s*", " ", repr(state))
        if self.is_game:
            text = re.sub(r"\s", "_", text.replace(", ", ","))
        return self.states.add(text, state)

    def write_move(self, move: Any) -> str:
        word = re.sub(r"[^\w+\-.<>=!?]+", "_", str(move)).strip("_")
        return self.moves.add(word or "move", move)

    def variables(self, position: Any) -> list[int] | None:
        """What a rule may speak of. A function has spoken already, as `a`."""
        counts = _counts(position)
        if self.losing_if is None:
            return counts
        try:
            return [int(bool(self.losing_if(position))), min(sum(counts or []), 2**62)]
        except Exception as error:
            add_note(error, "losing_if", position)
            raise
