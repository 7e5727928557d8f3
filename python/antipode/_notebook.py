"""Results and progress as a notebook shows them."""

import sys
import time
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

from ._errors import InputError
from ._results import Result, brief

SHOWN_ROWS = 60
QUIET_SECONDS = 1.0
SECONDS_BETWEEN = 0.25


def _image(svg: str) -> str:
    return f'<img src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">'


def embedded(text: str) -> str | None:
    """A picture or a page that Antipode has made, kept apart from the notebook's own."""
    if text.startswith("<svg"):
        return _image(text)
    if text.startswith("<!DOCTYPE html"):
        style = "width:100%;height:40em;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(text)}"></iframe>'
    return None


def _table(rows: list[list[str]], heading: list[str]) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in heading)
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def _rows(rows: list[Any]) -> str:
    shown = [dict(row) for row in rows[:SHOWN_ROWS]]
    names = list({name: None for row in shown for name in row if row[name] is not None})
    cells = [["" if row.get(n) is None else _cell(row[n]) for n in names] for row in shown]
    more = f"<p>The first {SHOWN_ROWS} of {len(rows):,}.</p>" if len(rows) > SHOWN_ROWS else ""
    return _table(cells, names) + more


def _layers(counts: list[int]) -> str:
    most = max(counts)
    bars = "".join(
        f'<rect x="{depth}" y="{1 - count / most:.4f}" width="0.9" height="{count / most:.4f}"/>'
        for depth, count in enumerate(counts[:2000])
    )
    box = f'viewBox="0 0 {min(len(counts), 2000)} 1" preserveAspectRatio="none"'
    return (
        f'{escape(brief(counts))}<br><svg width="320" height="80" {box} fill="#0072b2">{bars}</svg>'
    )


def _cell(value: Any) -> str:
    if isinstance(value, Result):
        return html_of(value)
    if isinstance(value, list) and value and isinstance(value[0], Result | dict):
        return _rows(value)
    return escape(value[:2000] if isinstance(value, str) else brief(value))


def _picture(spec: str, state: str) -> str:
    from ._commands import position

    try:
        return "<br>" + (embedded(position(spec, start=state, format="svg")) or "")
    except InputError:
        # Not every puzzle has a picture.
        return ""


def html_of(result: Result, spec: str = "") -> str:
    rows, spec = [], spec or result._spec
    for name, value in vars(result).items():
        if name == "layers" and value:
            rows.append([name, _layers(value)])
        elif isinstance(value, Result):
            rows.append([name, html_of(value, spec)])
        elif name in ("start", "goal") and spec and isinstance(value, str):
            rows.append([name, _cell(value) + _picture(spec, value)])
        elif value is not None:
            rows.append([escape(name), _cell(value)])
    folder = vars(result).get("out")
    plots = sorted(Path(folder, "plots").glob("*.svg")) if isinstance(folder, str) else []
    return _table(rows, []) + "".join(_image(plot.read_text("utf-8")) for plot in plots[:12])


class Progress:
    """One line that appears once a call has taken a second, and goes when it ends."""

    def __init__(self) -> None:
        self._due = time.monotonic() + QUIET_SECONDS
        self._handle: Any = None

    @classmethod
    def if_in_notebook(cls) -> "Progress | None":
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        return cls() if hasattr(shell, "kernel") else None

    def __call__(self, done: int, total: int | None, unit: str, depth: int | None) -> None:
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + SECONDS_BETWEEN
        whole = "" if total is None else f" of {total:,}"
        line = f"{done:,}{whole} {unit}" + ("" if depth is None else f", at depth {depth}")
        if self._handle is None:
            display = sys.modules["IPython.display"].display
            self._handle = display({"text/plain": line}, raw=True, display_id=True)
        else:
            self._handle.update({"text/plain": line}, raw=True)

    def clear(self) -> None:
        if self._handle is not None:
            self._handle.update({"text/plain": ""}, raw=True)
