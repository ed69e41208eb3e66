"""A macro whose meaning may have changed is left unexpanded, and no other is."""

import pytest

from symbound import check_paper
from tests.documents.views import bodies, problems

CLASS = r"\def\tighten{\inner}\def\inner{\gdef\C{0}}\def\setname#1#2{\@namedef{#1}{#2}}"


@pytest.mark.parametrize("opening", ["", r"\begin{document}"])
@pytest.mark.parametrize(
    "change",
    [
        r"\appto\C{-2}",
        r"{\gpreto{\C}{-}}",
        r"\patchcmd{\C}{2}{0}{}{}",
        r"\makeatletter\g@addto@macro\C{-2}\makeatother",
        r"\csappto{C}{-2}",
        r"\csgdef{C}{0}",
        r"\expandafter\frob\csname C\endcsname",
        r"\AddToHook{cmd/C/after}{-2}",
        r"\pgfmathsetmacro{\C}{1-1}",
        r"\FPeval\C{0}",
        r"\StrLen{}[\C]",
        r"\frob*{a}{b}{ \C }",
        r"\frob\other\C",
        r"\frob{a=\C, b}",
        r"\ExplSyntaxOn \tl_set:Nn \C {0} \ExplSyntaxOff",
        r"\ExplSyntaxOn \tl_set:cn {C} {0} \ExplSyntaxOff",
        r"\def\mine#1{\frob#1}\mine\C",
        r"\AtBeginEnvironment{equation}{\def\C{0}}",
        r"\appto\appendix{\renewcommand\C{0}}",
        r"\def\step{\advance\n1 \xdef\C{\the\n}}\step",
        r"\tighten",
        r"\p\C",
        r"\pgfkeysgetvalue{/k}\C",
        r"\read16 to\C",
        r"\everydisplay={\def\C{0}}",
        r"\def\n{C}\csappto{\n}{0}",
        r"\frob{\csname C\endcsname}",
        r"\UseName{appto}\C{0}",
        r"\foreach \i/\j in {1/2,3/4} {\xdef\C{\C-1}}",
        r"\loop\edef\C{\C-1}\advance\n1 \ifnum\n<3 \repeat",
        r"\setname{C}{0}",
        r"$\gappto\C{-2}$",
    ],
)
def test_a_macro_that_may_have_changed(read, opening, change):
    document = read(
        rf"\documentclass{{own}}\def\C{{2}}\def\D{{3}}{opening}\[\C\]{change}\[\C+\D\]", {"own.cls": CLASS}
    )
    assert bodies(document) == ["2", r"\C\undecided+3"]


@pytest.mark.parametrize(
    "use",
    [
        r"\textbf{\C} \noindent\C \section{\C} \item \C",
        r"\frob{$\C$, $a,\C,b$} \frob{the value \C} \frob{C} \frob text {\C}",
        r"\frob{\begin{math}a=\C,\end{math}}",
        r"\begin{tikzpicture}\foreach \C in {1}{\pgfmathsetmacro\C{1}}\end{tikzpicture}",
        r"\mbox{\def\C{0}} {\frob\def\C{0}}",
        r"\appto\C{-2}\def\C{2}",
        r"\newif\ifshort \FloatBarrier\ifshort\def\C{0}\fi",
        r"\gls{x} \C",
        r"\def\C{\id2}\def\id#1{#1}\gls{x}\id{y}",
        r"\def\C{0}\ExpandArgs{c}\renewcommand{C}{2}",
        r"\let\D\C\appto\D{-2}",
    ],
)
def test_a_macro_that_keeps_its_meaning(read, use):
    document = read(rf"\def\C{{2}}\begin{{document}}{use}\[\C\]")
    assert (bodies(document), problems(document)) == (["2"], [])


@pytest.mark.parametrize(
    "preamble",
    [
        r"\def\A{2}\appto\A{-2}\let\C\A\def\A{2}",
        r"\def\A{2}\appto\A{-2}\edef\C{\A}\def\A{2}",
        r"\def\A{2}\def\B{2}\appto\A{-2}\ifx\A\B\def\C{0}\else\def\C{2}\fi",
        r"\def\A{a}\preto\A{b}\if b\A\def\C{0}\else\def\C{2}\fi",
        r"\AtEndPreamble{\renewcommand\C{0}}\newcommand\C{2}",
        r"\ifpdf\def\C{2}\fi\providecommand\C{0}",
        r"\ifpdf\def\A{}\fi\ifdefined\A\def\C{2}\else\def\C{0}\fi",
        r"\def\C{\pi}\preto\pi{-}",
        r"\def\C{\pi}\ifpdf\def\pi{0}\fi",
        r"\def\C{\pi}\def\pi{\the\zero}",
    ],
)
def test_doubt_reaches_the_step(tmp_path, preamble):
    (tmp_path / "paper.tex").write_text(preamble + r"\[ 1 \le \C \]")
    assert [str(step.status) for step in check_paper(tmp_path / "paper.tex").steps] == ["unchecked"]


def test_the_cause_is_named_once(read, tmp_path):
    message = rf"\C is left unexpanded, since \appto ({tmp_path / 'paper.tex'}:1:10) may have changed it."
    assert problems(read("\\def\\C{2}\\appto\\C{0}\n\\[\\C\\]\n\\[\\C\\]")) == [(2, False, message)]


def test_a_macro_that_opens_a_display_is_run_after_an_unknown_command(read):
    assert bodies(read(r"\def\be{\begin{equation}}\FloatBarrier\be 1\end{equation}")) == ["1"]


@pytest.mark.parametrize("definition", [r"\def\e{\[1\]}\appto\e{}", r"\def\e{\advance\n1 \[1\]}"])
def test_a_display_in_a_macro_that_is_not_expanded_is_reported(read, definition):
    document = read(definition + "\n\\e")
    [problem] = document.problems
    assert (bodies(document), "\\e " in problem.message) == ([], True)
