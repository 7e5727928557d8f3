"""The examples of the manual and the notebook."""

import doctest
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run_and_print_what_they_show(page):
    names = {}
    blocks = re.findall(r"```(python|pycon)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
    assert blocks
    for kind, code in blocks:
        if kind == "python":
            exec(code, names)
        else:
            example = doctest.DocTestParser().get_doctest(code, names, page, page, 0)
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            names = example.globs


def test_the_notebook_runs_and_shows_plots_and_progress():
    notebook = nbformat.read(ROOT / "examples/coins.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    slow = 'antipode.bfs("tiles:5x5", max_depth=99, time_limit=2);'
    notebook.cells.append(nbformat.v4.new_code_cell(slow))
    NotebookClient(notebook, timeout=120).execute()
    shown = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    # On a busy machine, progress is shown before the result.
    assert "<img" in shown[-2][-1].data["text/html"]
    assert shown[-1][0].output_type == "display_data"
