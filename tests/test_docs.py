"""Runs the examples in the README and the docs: each page in an empty folder, from top to bottom.

A fence marked `file=NAME` writes that file. In a `console` fence each `$ symbound` line is run, and
its output must match what follows, with `...` for any text. A `pycon` fence is a doctest.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(`{3,})(\w*)(?: +file=(\S+))?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ symbound ).*\n)*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#\s]+)(?:#[^)]*)?\)")
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def examples(page):
    return [match.groups()[1:] for match in FENCE.finditer(page.read_text(encoding="utf-8"))]


def has_examples(page):
    return any(name or language in ("console", "pycon") for language, name, _ in examples(page))


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)], ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, name, body in examples(page):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(body, encoding="utf-8")
        elif language == "console":
            assert body.startswith("$ symbound ")
            for command, expected in COMMAND.findall(body):
                run = cli(*shlex.split(command.replace("\\\n", " "))[1:])
                got = run.out + run.err
                assert doctest.OutputChecker().check_output(expected, got, LOOSELY), f"$ {command}\n{got}"
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            report = []
            doctest.DocTestRunner(optionflags=LOOSELY).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`|\$[^$]*\$", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    assert [target for target in LINK.findall(prose) if not (page.parent / target).exists()] == []
