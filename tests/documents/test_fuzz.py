"""Any text gives a document or a clear refusal, and any display gives well-formed MathML."""

import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from symbound.errors import InputError
from symbound.paper.context.sites import read_sites
from symbound.paper.report.mathml import mathml
from symbound.tex.macros.expander import Expander

PIECES = [
    # Sorted, since the order of a set changes from run to run, and the texts would change with it.
    *sorted({*Expander.for_latex(print).handlers, *Expander.for_latex(print).meanings.current}),
    *r"""{ } { } { } [ ] $ $$ \[ \] \( \) # #1 #2 ## & \\ ^ _ ' * % ~ = < > 1 ² x é \a \b {\a} {\b} {a} {m}
    {b} \begin{align} \end{align} \begin{proof} \end{proof} \begin{lemma} \end{lemma} \begin{a} \end{a}
    \begin{verbatim} \end{verbatim} \begin{document} \end{document} \begin{restatable} \begin{cases}
    \end{cases} \input{paper} \input \import \usepackage \documentclass \section \label \ref \verb \url
    \newtheorem \comment \AtBeginDocument \endinput \endcsname \def\a \def\b#1 \left \right \over \big
    \not \substack \sqrt \mathbb \ ``` <!-- --> ::: ```{math} :::{prf:proof} {math}`x` <pre> @a !!!
    **Proof** \proof \endproof \align \endalign""".split(),  # noqa: SIM905
    *[" ", "\n", "\n\n", "\n# ", "\n% symbound: assume ", "\n% symbound: skip\n"] * 4,
]
MATHS = r"""x i e \pi 1 2 , . : ; ( ) [ ] { } \{ \} | \| ^ _ ' ! + - / = \le \in \sim & \\ \quad \sum \sup \int d
    \prod \Pr \mathbb{E} \mathbb{1} \log \frac \sqrt \forall \text{if} \text{} \dots \langle \rangle \top \nabla
    _{i=1}^n _{x\sim D} ^{t+1} ^{} _{} f(x) \infty \min \left \right \underbrace \hat \mathbb{R} \unknown""".split()  # noqa: SIM905
SAMPLES = [path.read_text() for path in sorted((Path(__file__).parents[1] / "data/papers").iterdir())]


def soup(chance):
    return "".join(chance.choice(PIECES) + chance.choice(["", " "]) for _ in range(chance.randrange(60)))


def damaged_paper(chance):
    text = SAMPLES[0] + chance.choice(SAMPLES[1:])
    for _ in range(chance.randrange(1, 12)):
        start = chance.randrange(len(text))
        text = text[:start] + chance.choice(PIECES) + text[start + chance.randrange(8) :]
    return text


def display_of_soup(chance):
    return f"\\begin{{align}}{soup(chance)}\\end{{align}}"


def maths(chance):
    return " ".join(chance.choices(MATHS, k=chance.randrange(1, 14)))


def proof_of_maths(chance):
    inline, first, second = (maths(chance) for _ in range(3))
    return f"Let ${inline}$.\n% symbound: assume {first}\n\\[ {second} = {maths(chance)} \\]"


def exercise(read, text, name):
    try:
        document = read(text, name=name)
    except InputError:
        return
    lines = text.count("\n") + 1
    assert all(1 <= problem.position.line <= lines for problem in document.problems)
    read_sites(document)
    for display in document.displays:
        assert all(1 <= token.line <= lines and token.column >= 1 for token in display.tokens)
        ElementTree.fromstring(f"<p>{mathml(display.tokens).replace('<wbr>', '')}</p>")


@pytest.mark.parametrize("name", ["paper.tex", "paper.md"])
@pytest.mark.parametrize("make", [soup, damaged_paper, display_of_soup, proof_of_maths])
def test_fuzz(read, make, name):
    for seed in range(40 if make is damaged_paper else 150):
        exercise(read, make(random.Random(seed)), name)
