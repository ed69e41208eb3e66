"""Runs pdflatex, and reports what a careful author would not accept."""

import os
import re
import shutil
import subprocess

import pytest

_COMPLAINTS = re.compile(
    r"^(?:!|Overfull|Missing character|LaTeX Warning|Package \w+ Warning).*", re.MULTILINE
)


def compile_tex(source, folder):
    """The log of the last run. Without TeX the test skips, or fails if SYMBOUND_REQUIRE_TEX is set."""
    needs = "pdflatex" if not shutil.which("pdflatex") else None
    if not needs and "algpseudocode" in source:
        found = subprocess.run(["kpsewhich", "algpseudocode.sty"], capture_output=True, check=False)
        needs = None if found.stdout else "algpseudocode.sty (texlive-science)"
    if needs:
        (pytest.fail if os.environ.get("SYMBOUND_REQUIRE_TEX") else pytest.skip)(f"{needs} is not installed")
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    for _ in range(2 if r"\label" in source else 1):
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "-draftmode", "paper.tex"]
        subprocess.run(command, cwd=folder, capture_output=True, timeout=120, check=False)
    return (folder / "paper.log").read_text(encoding="latin-1")


def complaints(source, folder):
    return _COMPLAINTS.findall(compile_tex(source, folder))


def article(body):
    """A bare paper that the body is pasted into."""
    kinds = "".join(rf"\newtheorem{{{kind}}}{{{kind}}}" for kind in ("theorem", "corollary", "assumption"))
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}" + kinds
    return f"{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def prose(source):
    """On one line, without comments."""
    return " ".join(re.sub(r"(?m)^%.*", "", source).split())


def environment(source, kind):
    return prose(re.search(rf"\\begin{{{kind}}}.*?\\end{{{kind}}}", source, re.DOTALL)[0])
