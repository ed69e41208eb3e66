import pytest

from tests.documents.views import bodies, declared, inline_premises, places, problems, sentences


@pytest.mark.parametrize(
    ("text", "environment"),
    [
        (r"\[a=b\]", "displaymath"),
        ("$$a=b$$", "displaymath"),
        *(
            (rf"\begin{{{name}{star}}}a=b\end{{{name}{star}}}", name)
            for name in ("equation", "align", "flalign", "gather", "multline", "eqnarray")
            for star in ("", "*")
        ),
        (r"\begin{alignat*}{2}a=b\end{alignat*}", "alignat"),
        (r"\begin{IEEEeqnarray}{rCl}a=b\end{IEEEeqnarray}", "IEEEeqnarray"),
        (r"\begin{empheq}[box=\fbox]{align*}a=b\end{empheq}", "align"),
        (r"\begin{subequations}\begin{align}a=b\end{align}\end{subequations}", "align"),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a=b\ee", "equation"),
        (r"\def\[#1\]{\begin{align}#1\end{align}}\[a=b\]", "displaymath"),
        (r"\newenvironment{e}{\begin{align}}{\end{align}}\begin{e}a=b\end{e}", "align"),
        (r"\newenvironment{e}{\align}{\endalign}\begin{e}a=b\end{e}", "align"),
        (r"\newenvironment{e}{$$}{$$}\begin{e}a=b\end{e}", "displaymath"),
        (r"\NewEnviron{e}{\begin{gather}\BODY\end{gather}}\begin{e}a=b\end{e}", "gather"),
        (r"\NewDocumentEnvironment{e}{b}{\[#1\]}{}\begin{e}a=b\end{e}", "displaymath"),
    ],
)
def test_displays(read, text, environment):
    document = read(f"Before $x$$y$. {text} after \\[c\\]")
    assert (bodies(document), problems(document)) == (["a=b", "c"], [])
    assert document.displays[0].environment == environment


@pytest.mark.parametrize(
    "hidden",
    [
        "% \\[a\\]\n",
        r"\iffalse \[a\] \ifx ab \[a\]\else\fi $\iff$ { \fi",
        r"\iftrue\else\[a\]\fi",
        r"\if0 \[a\] \fi",
        "\\begin{verbatim}\\[a\\] % { \\end{verbatim}",
        r"\begin{comment}\[a\]\end{comment}",
        r"\begin{lstlisting}[language=sh]echo $$ \end{lstlisting}",
        r"\excludecomment{old}\begin{old}\[a\]\end{old}",
        r"\newenvironment{old}{\comment}{\endcomment}\begin{old}\[a\]\end{old}",
        r"\newcommand{\cut}[1]{}\cut{\[a\]}",
        r"\newcommand{\unused}{\[a\]}",
        r"\verb|\[a\] {%| \url{x.org/a%20$b} \lstinline{$$}",
        r"50\% of \$3 \\[2ex]",
        r"\titleformat{\section}{}",
    ],
)
def test_what_is_not_typeset_as_a_display_is_left_out(read, hidden):
    document = read(f"\\begin{{document}}{hidden} \\[b\\]\\end{{document}}\\[c\\]")
    assert (bodies(document), problems(document)) == (["b"], [])


def test_environments_limit_definitions(read):
    assert bodies(read(r"\def\a{1}\begin{proof}\def\a{2}\[\a\]\end{proof}\[\a\def\a{3}\]\[\a\]")) == [*"211"]


def test_a_class_s_own_machinery_is_not_followed_in_prose(read):
    layout = r"\def\keywords{\if@twocolumn\keywords\fi}\def\auth{\egroup}\def\R{\mathbb R}\def\equation{x}"
    document = read(r"\documentclass{own}\keywords\auth\begin{equation}\R\end{equation}", {"own.cls": layout})
    assert (bodies(document), problems(document)) == ([r"\mathbb R"], [])


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (r"text {\bf bold", "This { is never closed."),
        ("text } more", "This } closes nothing."),
        (r"\[ \frac{a}{b \]", "This { is never closed."),
        (r"\[ \f{a \]", "This { is never closed."),
        (r"\begin{align} a} \end{align}", "This } closes nothing."),
        (r"$\f{a$", "This { is never closed."),
        (r"\newcommand{\g}{\frac{a}{b}", "This { is never closed."),
        ("costs $5", "This $ has no $, so the formula is left out."),
        (r"\[ a", r"This \[ has no \], so the formula is left out."),
        (r"\begin{align} a", r"This \begin{align} has no \end{align}, so the formula is left out."),
        (r"\input{absent}", "Cannot find absent.tex, so it is left out."),
    ],
)
def test_a_fault_is_reported_with_its_line_and_the_rest_is_read(read, broken, message):
    document = read(f"\\def\\f#1{{#1}}\\begin{{document}}\n{broken}\n\\[\\f z\\]\n\\end{{document}}")
    assert problems(document) == [(2, False, message)]
    assert bodies(document)[-1] == "z"


def test_a_recursive_macro_is_refused_once_and_gives_no_steps(read):
    document = read("\\def\\r{x={\\r}}\n\\[a\\r\\]\n\\[\\r\\]\\[b\\]")
    [(line, error, message)] = problems(document)
    assert (line, error) == (2, True)
    assert "10,000" in message
    assert bodies(document) == [r"a\r", r"\recursive", "b"]


def test_declarations_last_to_the_end_of_their_environment_and_its_proof(read):
    document = read(
        r"""\documentclass{article}
        % symbound: assume \n > 0
        \newcommand\n{N}\newtheorem{res}{Lemma}
        \begin{document}
        \begin{res}\label{first}
        % symbound: integer k
        \[1\]\end{res}
        \begin{remark}\[2\]\end{remark}
        \begin{proof}\[3\]
        %symbound: function f
        \[4\]\end{proof}
        \begin{proof}\[5\]\end{proof}
        \begin{res}
        % symbound: constant c
        \end{res}
        \begin{proof}[Proof of Lemma~\ref{first}]\[6\]\end{proof}
        \begin{align}7 % symbound: assume x < 1
        \end{align}
        % symbound: skip
        \begin{proof}\[8\]\end{proof}\[9\]
        \end{document}"""
    )
    assert [items[1:] for items in declared(document)] == [
        ["k"], [], ["k"], ["k", "f"], [], ["k"], ["x<1"], ["skip"], []
    ]  # fmt: skip
    assert {items[0] for items in declared(document)} == {"N>0"}
    assert places(document)[2].theorem.scopes == places(document)[0].scopes


@pytest.mark.parametrize(
    ("opening", "declarations"),
    [
        (r"\begin{proof}[Sketch]", ["b"]),
        (r"\begin{proof}[Proof of Lemma 2]", ["b"]),
        (r"\begin{proof}[Proof using \cref{first}]", ["b"]),
        (r"\begin{proof}[Proof of \cref{first} by \ref{other}]", ["a"]),
        (r"\section{Proof of Theorem~\ref{first}}\begin{proof}", ["a"]),
        (r"\begin{proof}[Proof of the main theorem]", []),
        (r"\begin{proof}[Proof of Lemma~\ref{later}]", []),
        (r"\begin{proofof}{Theorem 1}", []),
    ],
)
def test_a_title_says_which_theorem_is_proved(read, opening, declarations):
    theorem = "\\begin{theorem}\\label{first}% symbound: integer a\n\\end{theorem}"
    lemma = "\\begin{lemma}% symbound: integer b\n\\end{lemma}"
    assert declared(read(theorem + lemma + opening + r"\[1\]")) == [declarations]


def test_a_restated_theorem_covers_its_proof(read):
    document = read(
        "\\begin{restatable}[Name]{theorem}{main}\n% symbound: assume a>0\n\\end{restatable}"
        r"\section{Proofs}\begin{proof}\[1\]\end{proof}\main*\begin{proof}\[2\]\end{proof}"
    )
    assert declared(document) == [[], ["a>0"]]


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("% symbound: asume x > 0", "Did you mean assume?"),
        ("% symbound assume x > 0", "needs a colon"),
        ("% symbound: assume", 'Nothing follows "assume".'),
        ("% symbound: x > 0", '"x" is not a declaration'),
    ],
)
def test_a_misspelt_declaration_is_an_error(read, comment, message):
    document = read(f"% symbound checks this paper\n{comment}\n\\[a\\]")
    [(line, error, text)] = problems(document)
    assert (line, error, declared(document)) == (2, True, [[]])
    assert message in text


def test_the_inline_statements_in_force_at_a_step(read):
    document = read(
        r"""Clearly $a > 0$.

        Some words.

        Clearly $b > 0$.

        \begin{lemma}Let $c > 0$.\end{lemma} Then $d > 0$ and \[x < 1\] where $u > 0$. Also $f > 0$.
        \begin{proof}Fix $g > 0$. \begin{claim}If $h > 0$ then \[x < 2\]\end{claim} So \[x < 3.\]
        Now $i > 0$.\end{proof}
        \section{Next} \[x < 4\]"""
    )
    first, claim, proof, later = ({text[0] for text in texts} for texts in inline_premises(document))
    assert (first, later) == ({*"bdu"}, set())
    assert (claim - {*"abduf"}, proof - {*"abduf"}) == ({*"cgh"}, {*"cg"})


def test_prose_is_cut_into_sentences(read):
    document = read(
        r"First. Let, e.g. \emph{now}, $x>0$ or~$y$. By \eqref{a.b}, \[x=y\] where $z$ is small. Last."
    )
    assert sentences(document) == [
        "First .",
        "Let , e.g now , $x>0$ or $y$ .",
        r"By \ref , $x=y$ where $z$ is small .",
        "Last .",
    ]


@pytest.mark.parametrize(
    ("title", "later", "printed"),
    [
        (r"\protect\lemmaname", r"\providecommand{\lemmaname}{Lemma}", "Lemma"),
        (r"\protect\lemmaname", "", "lemma"),
        (r"{\bf Main~Lemma}", "", "Main Lemma"),
        (r"\textsc{Lemma}", "", "Lemma"),
    ],
)
def test_the_title_of_a_theorem_is_its_words(read, title, later, printed):
    document = read(rf"\newtheorem{{aid}}{{{title}}}{later}\begin{{aid}}\[ x = x \]\end{{aid}}")
    (scope,) = document.sentences[-1].place.units
    assert (scope.title, scope.genre.name) == (printed, "CLAIM")
