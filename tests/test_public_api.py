"""What the package exports."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import symbound
from symbound import rules, terms


@pytest.mark.parametrize("package", [symbound, rules, terms], ids=lambda package: package.__name__)
def test_every_public_name_resolves(package):
    assert [name for name in package.__all__ if not hasattr(package, name)] == []


def test_a_type_checker_sees_the_names_that_load_at_run_time():
    tree = ast.parse(Path(symbound.__file__).read_text(encoding="utf-8"))
    block = next(node for node in tree.body if isinstance(node, ast.If))
    declared = {alias.name: line.module for line in block.body for alias in line.names}
    assert declared == {name: module for module, names in symbound._HOMES.items() for name in names}
    assert sorted(declared) == sorted(symbound.__all__)


def test_importing_the_package_in_ipython_turns_on_rich_display(tmp_path):
    program = f"""
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance(ipython_dir={str(tmp_path)!r})
from symbound.terms import n
print(shell.display_formatter.format(n**2)[0]["text/markdown"])
"""
    shown = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert "n^2" in shown.stdout.replace("{2}", "2")
