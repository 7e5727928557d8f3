"""Exact state-space search: true optima, farthest states and smallest counterexamples.

Every command of the `antipode` program is a function here, and its options are keywords:

>>> import antipode
>>> antipode.solve("hanoi:3", start="ACC", goal="CAA").length
5

A `Problem` or a `Game` of your own takes the place of a spec such as "hanoi:3".
"""

from ._commands import *  # noqa: F403
from ._errors import InputError as InputError
from ._errors import MachineError as MachineError
from ._errors import Note as Note
from ._native import __version__ as __version__
from ._results import Graph as Graph
from ._results import Result as Result
from ._results import Text as Text
from ._yours import Game as Game
from ._yours import Problem as Problem
from ._yours import heuristic as heuristic
from ._yours import permutations as permutations
from ._yours import policy as policy
from ._yours import strategy as strategy
