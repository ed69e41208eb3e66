"""The example notebook, and rich display, in a real IPython shell."""

import sys
from pathlib import Path

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import symbound
from symbound.api.display import register

NOTEBOOK = Path(__file__).parents[2] / "docs/tour.ipynb"


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, ipython_dir=str(tmp_path))
    register()
    yield shell
    InteractiveShell.clear_instance()


def shown(shell, value):
    return shell.display_formatter.format(value)[0].get("text/markdown")


def test_the_notebook_runs_and_shows_mathematics(shell, capsys):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbformat.validate(notebook)
    runs = [shell.run_cell(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    assert all(run.success for run in runs), capsys.readouterr().out
    theorem, derivation, tail, interval, value, size, best, claim, _ = (shown(shell, r.result) for r in runs)
    assert theorem.startswith("**Theorem `finite-class`**") and "*Proof.*" not in theorem
    assert "*Proof.* By Hoeffding's inequality" in derivation and "**Status: proved.**" in derivation
    assert r"\mathbb{P}" in tail
    assert r"\sqrt{\frac{\log\frac{2}{\delta}}{2n}}" in interval
    assert "0.0429" in value
    assert r"$n \ge 4612$" in size
    assert r"x = \sqrt{\frac{a}{b}}" in best
    assert r"$\sqrt{a + b} \le \sqrt{a} + \sqrt{b}$" in claim and "proved" in claim
    assert r"\begin{theorem}[A confidence interval for the risk]" in capsys.readouterr().out


def test_a_term_shows_as_a_formula(shell):
    from symbound.terms import R, R_hat, f

    assert shown(shell, R(f) <= R_hat(f)) == "$$\nR(f) \\le \\widehat{R}(f)\n$$"


def test_a_failed_derivation_shows_where_it_stopped(shell, tmp_path):
    proof = "from symbound.rules import derive\nfrom symbound.terms import n\nderive(n <= 2)"
    (tmp_path / "wrong.py").write_text(proof)
    assert "failed.** It stops at `derive` at line 3" in shown(shell, symbound.show(tmp_path / "wrong.py"))


def test_what_cannot_be_typeset_keeps_its_plain_text(shell):
    from symbound.terms import R, f, parameter

    assert shell.display_formatter.format(R(f) + parameter("R"))[0].keys() == {"text/plain"}
