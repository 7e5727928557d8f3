"""The classes and marks with which you describe your own problem."""

import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ._errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])
ROLE = "_antipode_role"


class Problem:
    """A state space for one player. States are any hashable values, and moves any values."""

    has_costs = False
    """Needed only on the command line, if no move near the first start costs other than 1."""

    def starts(self) -> Iterable[Any]:
        """The instances. The first is the default start."""
        raise InputError(f"{type(self).__name__} needs a method `starts`, or give a start")

    def successors(self, state: Any, /) -> Iterable[tuple[Any, Any] | tuple[Any, Any, int]]:
        """Each `(move, state)` or `(move, state, cost)`. Costs are integers from 0."""
        raise InputError(f"{type(self).__name__} needs a method `successors`")

    def is_goal(self, state: Any, /) -> bool:
        """Whether a solution may end here."""
        raise InputError(f"{type(self).__name__} needs a method `is_goal`, or give a goal")


class Game:
    """A game for two players with the same moves. Whoever cannot move loses."""

    misere = False
    """Whether whoever cannot move wins instead."""

    def start(self) -> Any:
        """The position at which the first player moves."""
        raise InputError(f"{type(self).__name__} needs a method `start`")

    def moves(self, position: Any, /) -> Iterable[Any]:
        """The positions that a move leaves. No position may ever come back."""
        raise InputError(f"{type(self).__name__} needs a method `moves`")


def policy(method: Function) -> Function:
    """Marks a method of a `Problem` that gives the move to make. Its name is then a solver."""
    setattr(method, ROLE, "policy")
    return method


def heuristic(method: Function) -> Function:
    """Marks a method of a `Problem` that estimates the cost from a state to a goal."""
    setattr(method, ROLE, "heuristic")
    return method


def strategy(method: Function) -> Function:
    """Marks a method of a `Game` that gives the positions that it permits a move to leave."""
    setattr(method, ROLE, "strategy")
    return method


def permutations(generators: Iterable[Iterable[int]]) -> str:
    """The spec of the puzzle whose moves are these, each as the images of 0, 1, 2, ….

    Their inverses are moves too, unless a command is given `metric="forward"`.
    """
    try:
        rows = [[operator.index(image) for image in row] for row in generators]
    except TypeError as error:
        raise InputError(f"a generator is a list of integers: {error}") from None
    if not rows:
        raise InputError("there must be a generator")
    for number, row in enumerate(rows, 1):
        if sorted(row) != list(range(len(rows[0]))):
            raise InputError(f"generator {number} is no permutation of 0 to {len(rows[0]) - 1}")
    return "cycles:[" + ", ".join(f"Permutation({row})" for row in rows) + "]"
