"""The example notebooks are stored without outputs, and run."""

import ast
import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
#: Words that each notebook's outputs must hold, in order.
EXPECTED = {
    "first_descent": ["Good.", "Too small.", "Too large.", "At rate", "Momentum"],
    "debug_your_loop": ["Going uphill", "params - rate * gradient", "Your loop is right"],
    "torch_path": ["Your loop is right", "zero_grad()"],
}


def cells_of(name):
    cells = json.loads((EXAMPLES / f"{name}.ipynb").read_text(encoding="utf-8"))["cells"]
    return [cell for cell in cells if cell["cell_type"] == "code"]


def test_all_are_listed_and_none_has_outputs():
    assert {file.stem for file in EXAMPLES.glob("*.ipynb")} == set(EXPECTED)
    assert not [cell for name in EXPECTED for cell in cells_of(name) if cell["outputs"]]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_runs_and_shows_what_it_says(name, capsys):
    if name == "torch_path":
        pytest.importorskip("torch", reason="torch is too large to be among the test tools")
    names = {}
    for cell in cells_of(name):
        # An interactive interpreter prints the value of an expression, as a cell does.
        exec(compile(ast.Interactive(ast.parse("".join(cell["source"])).body), name, "single"), names)
    printed = capsys.readouterr().out
    for words in EXPECTED[name]:
        assert words in printed
        printed = printed.partition(words)[2]
