"""What the commands return."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any
from xml.etree import ElementTree

from ._model import Model

RENAMED = {"from": "start", "to": "goal"}
STATE_FIELDS = frozenset(
    {"from", "to", "state", "next", "antipodes", "start", "leaves", "move", "winning_moves"}
    | {"false_positive", "false_negative"}
)
MOVE_FIELDS = frozenset({"moves", "optimal_moves", "solutions", "scrambles"})
# The digits in these are names and not numbers.
TEXT_FIELDS = STATE_FIELDS | MOVE_FIELDS | {"name", "output", "judge_input", "code"}
SHOWN_ITEMS = 12


def with_integers(value: Any, field: str = "") -> Any:
    """JSON has its integers past 2**53 as strings."""
    if isinstance(value, dict):
        return {key: with_integers(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [with_integers(item, field) for item in value]
    is_number = isinstance(value, str) and len(value) > 15 and value.isascii() and value.isdigit()
    # `int` refuses a string of thousands of digits.
    return int(Decimal(value)) if is_number and field not in TEXT_FIELDS else value


def _attribute(value: Any, field: str, model: Model | None) -> Any:
    if isinstance(value, dict):
        return value if field == "verdicts" else Result(value, model)
    if isinstance(value, list):
        return [_attribute(item, field, model) for item in value]
    if model is not None and isinstance(value, str) and field in STATE_FIELDS | MOVE_FIELDS:
        return (model.states if field in STATE_FIELDS else model.moves).get(value, value)
    return value


def brief(value: Any) -> str:
    if isinstance(value, list):
        more = [f"… {len(value)} in all"] if len(value) > SHOWN_ITEMS else []
        return "[" + ", ".join([*map(brief, value[:SHOWN_ITEMS]), *more]) + "]"
    if isinstance(value, int) and value.bit_length() > 200:
        return f"{Decimal(value):.6e}"
    return repr(value)


class Result:
    """The JSON fields of a command as attributes, with `start` and `goal` for `from` and `to`.

    A limit is no error: `stopped` then says which, and the other fields hold what is known.
    """

    __slots__ = ("__dict__", "_json", "_spec")

    def __init__(self, fields: dict[str, Any], model: Model | None = None, spec: str = "") -> None:
        self._json, self._spec = fields, spec
        for field, value in fields.items():
            setattr(self, RENAMED.get(field, field), _attribute(value, field, model))

    def to_dict(self) -> dict[str, Any]:
        """The JSON object, with every integer an `int`."""
        copy: dict[str, Any] = with_integers(self._json)
        return copy

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this result has no field {name!r}")

    def __getitem__(self, name: str) -> Any:
        return vars(self)[RENAMED.get(name, name)]

    def keys(self) -> Iterator[str]:
        return iter(vars(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and vars(self) == vars(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self), self._json, self._spec, vars(self))

    def __repr__(self) -> str:
        told = (f"{key}={brief(value)}" for key, value in vars(self).items() if value is not None)
        return f"{type(self).__name__}({', '.join(told)})"

    def _repr_html_(self) -> str:
        from ._notebook import html_of

        return html_of(self)


def _restored(
    kind: type[Result], fields: dict[str, Any], spec: str, values: dict[str, Any]
) -> Result:
    result = kind({}, None, spec)
    result._json = fields
    vars(result).update(values)
    return result


class Text(str):
    """What a command prints in a format of its own."""

    stopped: str | None = None
    """The limit that left it empty, if one did."""

    def _repr_html_(self) -> str | None:
        from ._notebook import embedded

        return embedded(self)


class Graph(Text):
    """GraphML, with its `nodes`, and its `edges` as `(state, state, {"move": …})`."""

    nodes: list[Any]
    edges: list[tuple[Any, Any, dict[str, Any]]]
    directed: bool

    @classmethod
    def read(cls, text: str, model: Model | None) -> "Graph":
        graph, root = cls(text), ElementTree.fromstring(text)
        states = {
            node.get("id"): _attribute(node[0].text or "", "state", model)
            for node in root.iterfind(".//{*}node")
        }
        graph.nodes = list(states.values())
        graph.edges = [
            (
                states[edge.get("source")],
                states[edge.get("target")],
                {"move": _attribute(edge[0].text or "", "moves", model)},
            )
            for edge in root.iterfind(".//{*}edge")
        ]
        graph.directed = root[-1].get("edgedefault") == "directed"
        return graph

    def to_networkx(self) -> Any:
        """A `networkx.DiGraph`, or a `networkx.Graph` if every move can be undone."""
        import networkx

        graph = networkx.DiGraph() if self.directed else networkx.Graph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from(self.edges)
        return graph

    def _repr_html_(self) -> str:
        return f"<p>A graph of {len(self.nodes):,} states and {len(self.edges):,} edges.</p>"
