"""Options, conference styles, and the macros of installed packages."""

import pytest

from symbound.tex.macros import expand
from tests.documents.views import bodies, problems, squeezed

OPTIONS = r"""\newif\iftight \def\D{}
\DeclareOption{tight}{\tighttrue} \DeclareOption{a}{\edef\D{\D a}} \DeclareOption{b}{\edef\D{\D b}}
\DeclareOption*{\edef\D{\D(\CurrentOption)}} \ExecuteOptions{a} \ProcessOptions STAR\relax
\iftight\def\C{0}\else\def\C{2}\fi"""


@pytest.mark.parametrize(
    ("preamble", "star", "body"),
    [
        (r"\usepackage{own}", "", "2a"),
        (r"\usepackage[ tight, ]{own}", "", "0a"),
        (r"\def\o{tight}\usepackage[\o]{amsmath,own}", "", "0a"),
        (r"\usepackage[x=1,b,a]{own}", "", "2aab(x=1)"),
        (r"\usepackage[b,a]{own}", "*", "2aba"),
        (r"\documentclass[tight,12pt]{article}\usepackage{own}", "", "0a"),
        (r"\PassOptionsToPackage{tight}{own}\usepackage{own}", "", "0a"),
        (r"\usepackage[tight]{passing}", "", "0a"),
        (r"\usepackage[tight]{wrapping}", "", "0a"),
        (r"\documentclass[b]{own}", "", "2ab"),
    ],
)
def test_options_are_followed(read, preamble, star, body):
    others = {
        **dict.fromkeys(("own.sty", "own.cls"), OPTIONS.replace("STAR", star)),
        "passing.sty": r"\DeclareOption*{\PassOptionsToPackage{\CurrentOption}{own}}\ProcessOptions\relax"
        r"\RequirePackage{own}",
        "wrapping.sty": r"\RequirePackageWithOptions{own}",
    }
    document = read(preamble + r"\[\C\D\]", others)
    assert (bodies(document), problems(document)) == ([body], [])


@pytest.mark.parametrize(
    "preamble",
    [
        r"\ifpdf\usepackage{own}\else\usepackage[tight]{own}\fi",
        r"\ifpdf\PassOptionsToPackage{tight}{own}\fi\usepackage{own}",
        r"\usepackage[\fromelsewhere]{own}",
    ],
)
def test_options_that_are_not_known_decide_nothing(read, preamble):
    assert bodies(read(preamble + r"\[\C\]", {"own.sty": OPTIONS.replace("STAR", "")})) == [r"\C\undecided"]


@pytest.mark.parametrize(
    "package",
    [
        r"\DeclareBoolOption{tight}\ProcessKeyvalOptions*\ifown@tight\def\C{0}\else\def\C{2}\fi",
        r"\DeclareStringOption{k}\ProcessKeyvalOptions*\ifx\own@k\@empty\def\C{0}\else\def\C{2}\fi",
        r"\DeclareStringOption{k}\ifthenelse{\equal{\own@k}{tight}}{\def\C{0}}{\def\C{2}}",
        r"\def\C{2}\DeclareVoidOption{tight}{\def\C{0}}\ProcessKeyvalOptions*",
        r"\define@key{own}{c}[1]{\def\C{#1}}\def\C{2}\ProcessOptionsX",
        r"\newif\ift\DeclareOptionX<own>{tight}{\ttrue}\tfalse\ProcessOptionsX\ift\def\C{0}\else\def\C{2}\fi",
        r"\DeclareKeys{c.store = \C}\def\C{2}\ProcessKeyOptions",
        r"\DeclareKeys{tight .if = t}\newif\ift\ProcessKeyOptions\ift\def\C{0}\else\def\C{2}\fi",
        r"\def\C{2}\pgfkeys{/own/c/.code={\def\C{#1}}}\ProcessPgfOptions{/own}",
        r"\def\C{2}\@ifpackagewith{own}{tight}{\def\C{0}}{}",
    ],
)
def test_what_depends_on_a_key_is_undecided(read, package):
    assert bodies(read(r"\usepackage[tight]{own}\[\C\]", {"own.sty": package})) == [r"\C\undecided"]


def test_a_style_may_wrap_displays_to_number_their_lines(read):
    style = r"""\newcommand\wrap[1]{\expandafter\let\csname kept#1\expandafter\endcsname\csname #1\endcsname
        \renewenvironment{#1}{\numbered\csname kept#1\endcsname}{}}\AtBeginDocument{\wrap{align}\wrap{x}}"""
    paper = r"\usepackage{own}\def\x{1}\begin{document}\begin{align}\keptx\end{align}"
    document = read(paper, {"own.sty": style})
    assert (bodies(document), problems(document)) == (["1"], [])


@pytest.mark.parametrize(
    ("formula", "expansion"),
    [
        (r"\dv{f}{x}", r"\frac{\mathrm{d}f}{\mathrm{d}x}"),
        (r"\dv*[2]{f}{x}", r"\frac{\mathrm{d}^{2}f}{\mathrm{d}x^{2}}"),
        (r"\dv{x}(x^2)", r"\frac{\mathrm{d}}{\mathrm{d}x}(x^2)"),
        (r"\pdv{f}{x}", r"\frac{\partial f}{\partial x}"),
        (r"\pdv[n]{x}", r"\frac{\partial^{n}}{\partial x^{n}}"),
        (r"\partialderivative{f}{x}{y}", r"\frac{\partial^2f}{\partial x\partial y}"),
        (r"\dd x\dd{y}\dd[3]{z}", r"\mathrm{d}x\mathrm{d}y\mathrm{d}^{3}z"),
        (r"\grad f+\grad{g}+\div{v}", r"\nabla f+\nabla g+\nabla\cdot v"),
        (r"\abs\Big{x}\norm*{y}_2", r"\left\lvert x\right\rvert\left\lVert y\right\rVert_2"),
        (r"\qty\big((a)b)\qty{c}\qty|d|", r"((a)b)\left\{c\right\}\left\lvert d\right\rvert"),
        (r"\tr{A+B}\Tr C", r"\operatorname{tr}\left(A+B\right)\operatorname{Tr}C"),
        (r"\log[2]((a)b)\log_2x\ln[y]", r"\log^{2}\left((a)b\right)\log_2x\ln[y]"),
        (r"\ev{A}", r"\left\langle A\right\rangle"),
        (r"\bra{a}\ket{b}", r"\left\langle a\middle\vert b\right\rangle"),
        (r"\vb{a}\vdot\vb*\theta", r"\mathbf{a}\cdot\boldsymbol{\theta}"),
        (r"\qq{so}\qif*x", r"\quad\text{so}\quad\text{if}\quad x"),
        (r"\order{n}", r"\mathcal{O}\left(n\right)"),
        (r"\mqty(f(a)&b)", r"\begin{pmatrix}f(a)&b\end{pmatrix}"),
        (r"\mqty[a\\b]\mdet{c}", r"\begin{bmatrix}a\\b\end{bmatrix}\begin{vmatrix}c\end{vmatrix}"),
    ],
)
def test_physics(formula, expansion):
    assert squeezed(expand(formula, r"\usepackage{physics}")) == expansion


def test_options_of_physics():
    assert (
        squeezed(expand(r"\dd{x}\log[2](x)", r"\usepackage[italicdiff,notrig]{physics}")) == r"dx\log[2](x)"
    )


@pytest.mark.parametrize(
    ("package", "formula", "expansion"),
    [
        ("breqn", r"a \hiderel{\le} b", r"a\le b"),
        ("breqn", r"a \condition{for all $i$}", r"a,\quad\text{forall$i$}"),
        ("breqn", r"a \condition*[;]{i > 0}", r"a;\quad i>0"),
        ("braket", r"\Set{x | x > 0}", r"\left\{x|x>0\right\}"),
        ("braket", r"\braket{a, b}", r"\langle a,b\rangle"),
    ],
)
def test_other_packages(package, formula, expansion):
    assert squeezed(expand(formula, rf"\usepackage{{{package}}}")) == expansion
