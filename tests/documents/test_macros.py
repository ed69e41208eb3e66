import pytest

from symbound.errors import InputError
from symbound.tex.macros import expand
from symbound.tex.tokens import tokenize, untokenize
from tests.documents.views import squeezed


def test_tokens_follow_tex():
    tokens = tokenize("a \\le  b% c\n  \\{é\n \n\\\nx")
    assert [(token.text, token.line, token.column) for token in tokens] == [
        ("a", 1, 1), (" ", 1, 2), ("\\le", 1, 3), ("b", 1, 8), ("\\{", 2, 3), ("é", 2, 5), ("\\par", 2, 6),
        ("\\ ", 4, 1), ("x", 5, 1),
    ]  # fmt: skip
    assert untokenize(tokenize("\\alpha x\\beta 2")) == "\\alpha x\\beta2"


@pytest.mark.parametrize(
    ("preamble", "formula", "expansion"),
    [
        (r"\newcommand{\t}{a+b}", r"2\t", "2a+b"),
        (r"\newcommand*\f[2][1]{#1/#2}", r"\f{n}+\f[{[3]}]m", "1/n+[3]/m"),
        (r"\newcommand{\a}{x}\providecommand{\a}{y}\providecommand{\log}{z}", r"\a\log", r"x\log"),
        (r"\newcommand{\a}{x}\renewcommand{\a}{y}", r"\a", "y"),
        (r"\def\p(#1,#2){#2-#1}", r"\p(a,{b,c})", "b,c-a"),
        (r"\def\u#1\stop{[#1]}", r"\u a+b\stop", "[a+b]"),
        (r"\def\m#1{\def\n##1{#1##1}}\m{a}", r"\n{b}", "ab"),
        (r"\def\a{1}\edef\b{\a\noexpand\a}\def\a{2}", r"\b", "12"),
        (r"\def\a{1}\let\b=\a\def\a{2}", r"\b\a", "12"),
        (r"\let\old\log\renewcommand{\log}{2\old}", r"\log x", r"2\log x"),
        (r"\def\mk#1{\expandafter\def\csname c#1\endcsname{\mathcal{#1}}}\mk F", r"\cF", r"\mathcal{F}"),
        (
            r"\def\each#1{\ifx#1\stop\else\expandafter\def\csname b#1\endcsname{#1#1}\expandafter\each\fi}"
            r"\def\stop{\stop}\each XY\stop",
            r"\bX\bY",
            "XXYY",
        ),
        (r"\DeclareMathOperator*{\am}{argmin}", r"\am_x", r"\operatorname*{argmin}_x"),
        (r"\DeclarePairedDelimiter\p{(}{)}", r"\p*{a}\p[\big]b", r"\left(a\right)\left(b\right)"),
        (r"\DeclarePairedDelimiterX\d[2](){#1\delimsize|#2}", r"\d*pq", r"\left(p\middle|q\right)"),
        (r"\DeclarePairedDelimiterXPP\n[1]{2}||{_1}{#1}", r"\n x", r"2\left|x\right|_1"),
        (r"\newcommand{\e}{\ensuremath{\epsilon}\xspace}", r"\e^2", r"\epsilon^2"),
        (r"\NewDocumentCommand\n{s O{2} m}{\IfBooleanT{#1}{-}#3^#2}", r"\n x\n*[3]y", "x^2-y^3"),
        (r"\NewDocumentCommand\E{o}{E\IfValueTF{#1}{_#1}{}}", r"\E+\E[S]", "E+E_S"),
        (r"\newcommand\n[1][]{\ifthenelse{\equal{#1}{}}{x}{x_#1}}", r"\n+\n[2]", "x+x_2"),
        (r"\newcommand\n[1]{\if\relax\detokenize{#1}\relax 0\else#1\fi}", r"\n{}+\n{ab}", "0+ab"),
        (r"\newif\iflong\longtrue\iflong\def\a{1}\else\def\a{2}\fi", r"\a\longfalse\iflong3\fi", "1"),
        (r"\def\v{2}\ifnum\v>1 \def\a{y}\else\def\a{n}\fi", r"\a", "y"),
        (r"\newtoggle{t}\toggletrue{t}", r"\iftoggle{t}{a}{b}", "a"),
        (r"\ifdefined\b\def\a{1}\else\def\a{2}\fi", r"\a\ifmmode m\else t\fi", "2m"),
        (r"\def\a{1}{\def\a{2}\gdef\b{3}\global\let\c\a}", r"\a\b\c", "132"),
        (r"\makeatletter\def\a{\@ifstar\a@s\a@n}\def\a@s{S}\def\a@n{N}\makeatother", r"\a*\a", "SN"),
        (r"\newenvironment{v}[1]{#1(}{)}", r"\begin{v}{f}x\end{v}", "f(x)"),
        (r"\def\cases{x}", r"\begin{cases}a\end{cases}", r"\begin{cases}a\end{cases}"),
        (r"\def\s{a+b}", r"\frac\s\s+\frac{1}\s+\hat\s", r"\frac{a+b}{a+b}+\frac{1}{a+b}+\hat{a+b}"),
        (r"\usepackage{physics}", r"\abs{x}", r"\left\lvert x\right\rvert"),
    ],
)
def test_expansion(preamble, formula, expansion):
    assert squeezed(expand(formula, preamble)) == expansion


@pytest.mark.parametrize(
    ("preamble", "formula", "kept"),
    [
        (r"\ifpdf\def\a{1}\else\def\a{2}\fi", r"\a", r"\a"),
        (r"\ifpdf\newcommand\a{1}\else\newcommand\a{2}\fi", r"\a", r"\a"),
        (r"\def\a{\ifodd\value{page}1\else2\fi}", r"\a", r"\ifodd"),
        (r"\def\a{\advance\n1 2}", r"\a", r"\a"),
        (r"\NewDocumentCommand\a{e{_}}{1}", r"\a", r"\a"),
    ],
)
def test_what_only_tex_can_tell_is_not_guessed(preamble, formula, kept):
    assert kept in [token.text for token in expand(formula, preamble)]


def test_arguments_keep_their_places_and_bodies_take_that_of_the_use():
    tokens = expand("x\n\\f{a\n=b}", "\n\n\n\n\\def\\f#1{#1<c}")
    assert [(token.text, token.line) for token in tokens if token.text in "=<"] == [("=", 3), ("<", 2)]


@pytest.mark.parametrize(
    ("preamble", "formula", "message"),
    [
        (r"\def\a{\b}\def\b{x\a}", r"\a", r"\a is still expanding after 10,000 steps"),
        (r"\def\a#1{\a{#1#1}}", r"\a x", r"\a expands to more than 500,000 tokens"),
        (r"\def\a{\csname\a\endcsname}", r"\a", r"\a nests more than 50 deep"),
        (r"\def\a#1#2{}", r"\a x", r"\a lacks an argument."),
        ("\n\\def\\a{{x}", "x", "preamble:2:7: This { is never closed."),
    ],
)
def test_refusals(preamble, formula, message):
    with pytest.raises(InputError) as refusal:
        expand(formula, preamble)
    assert message in str(refusal.value)
