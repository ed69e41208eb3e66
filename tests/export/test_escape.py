import string

import pytest

from symbound.export.escape import latex_text, markdown_text
from tests.export.tex import article, complaints


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("50% of a_b & #1 $x$", r"50\% of a\_b \& \#1 \$x\$"),
        (r"\input{x}~^", r"\textbackslash{}input\{x\}\textasciitilde{}\textasciicircum{}"),
        ("loss in [0, 1]", "loss in {[}0, 1{]}"),
        ("δ ≤ ε²", r"\ensuremath{\delta} \ensuremath{\le} \ensuremath{\varepsilon}\textsuperscript{2}"),
        ("Erdős–Rényi", r"Erd\H{o}s--R\'{e}nyi"),
        ("Re\u0301nyi", r"R\'{e}nyi"),
        ("ℜ̂", r"\ensuremath{\hat{\mathfrak{R}}}"),
        ("界", "{[}U+754C{]}"),
        ("two\n\nparagraphs", "two paragraphs"),
    ],
)
def test_text_stays_text_in_latex(text, latex):
    assert latex_text(text) == latex


def test_text_stays_text_in_markdown():
    assert markdown_text("a_b *c* $5 <b>|\n# [x](y)") == r"a\_b \*c\* \$5 &lt;b>\| \# \[x\](y)"


def test_any_character_compiles_in_a_title(tmp_path):
    codes = [*range(0x250), *range(0x300, 0x400), *range(0x2000, 0x2300), 0x1D53C, 0x1D6FF, 0x1F600]
    text = " ".join([string.punctuation, *map(chr, codes)])
    source = article(
        rf"\raggedright\begin{{theorem}}[{latex_text(string.punctuation)}] {latex_text(text)} \end{{theorem}}"
    )
    assert source.isascii()
    assert complaints(source, tmp_path) == []
