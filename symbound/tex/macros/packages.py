"""The macros of common packages, written in terms of ordinary LaTeX. Installed packages are never read."""

_PHYSICS_FORMS = r"""
\def\diffd{\mathrm{d}} \def\ordersymbol{\mathcal{O}} \newif\if@physics@trig \@physics@trigtrue
\DeclareOption{italicdiff}{\def\diffd{d}} \DeclareOption{notrig}{\@physics@trigfalse} \ProcessOptions\relax

% A star or a size changes only how large the brackets are.
\DeclareDocumentCommand\@anysize{m s t\big t\Big t\bigg t\Bigg}{#1}
\def\@between#1#2#3{\left#1#3\right#2} \def\@pair#1#2#3#4{\left#1#3,#4\right#2}
\def\@power#1{\IfValueT{#1}{^{#1}}}
\def\abs{\@anysize{\@between\lvert\rvert}} \def\norm{\@anysize{\@between\lVert\rVert}}
\def\pqty{\@anysize{\@between()}} \def\bqty{\@anysize{\@between[]}} \def\Bqty{\@anysize{\@between\{\}}}
\def\order{\ordersymbol\pqty} \def\comm{\@anysize{\@pair[]}} \def\acomm{\@anysize{\@pair\{\}}}
\def\qty{\@anysize\@quantity}
\DeclareDocumentCommand\@quantity{g}{\IfValueTF{#1}{\Bqty{#1}}{\@ifnextchar|\@bars{}}}
\def\@bars|#1|{\abs{#1}}
\DeclareDocumentCommand\eval{s g}{\IfValueTF{#2}{\left.#2\right\rvert}{\evaluatedat}}

\def\@matrix#1#2{\begin{#1matrix}#2\end{#1matrix}}
\def\pmqty{\@matrix p} \def\bmqty{\@matrix b} \def\vmqty{\@matrix v}
\def\mqty{\@ifstar\@mqty\@mqty}
\def\@mqty{\@ifnextchar(\@round{\@ifnextchar[\@square{\@ifnextchar|\@barred{\@matrix{}}}}}
\DeclareDocumentCommand\@round{r()}{\pmqty{#1}} \DeclareDocumentCommand\@square{r[]}{\bmqty{#1}}
\def\@barred|#1|{\vmqty{#1}}

\DeclareDocumentCommand\vb{s m}{\IfBooleanTF{#1}{\boldsymbol{#2}}{\mathbf{#2}}}
\DeclareDocumentCommand\va{s m}{\vec{\IfBooleanTF{#1}{\boldsymbol{#2}}{\mathbf{#2}}}}
\DeclareDocumentCommand\vu{s m}{\hat{\IfBooleanTF{#1}{\boldsymbol{#2}}{\mathbf{#2}}}}
\DeclareDocumentCommand\@before{m g}{#1\IfValueT{#2}{#2}}
\def\vdot{\cdot} \def\cross{\times} \let\divisionsymbol\div
\def\grad{\@before\nabla} \def\laplacian{\@before{\nabla^2}}
\def\div{\@before{\nabla\cdot}} \def\curl{\@before{\nabla\times}}

\DeclareDocumentCommand\dd{o}{\@before{\diffd\@power{#1}}}
\DeclareDocumentCommand\var{o}{\@before{\delta\@power{#1}}}
\DeclareDocumentCommand\@derivative{m s o m g}
  {\frac{#1\@power{#3}\IfValueT{#5}{#4}}{#1\IfValueTF{#5}{#5}{#4}\@power{#3}}}
\def\dv{\@derivative\diffd} \def\fdv{\@derivative\delta}
\DeclareDocumentCommand\pdv{s o m g g}{\IfValueTF{#5}{\frac{\partial^2#3}{\partial#4\partial#5}}
  {\frac{\partial\@power{#2}\IfValueT{#4}{#3}}{\partial\IfValueTF{#4}{#4}{#3}\@power{#2}}}}

\DeclareDocumentCommand\ket{s m}{\left\lvert#2\right\rangle}
\DeclareDocumentCommand\bra{s m t\ket}{\IfBooleanTF{#3}{\@contraction{#2}}{\left\langle#2\right\rvert}}
\DeclareDocumentCommand\@contraction{m s m}{\ip{#1}{#3}}
\DeclareDocumentCommand\ip{s m g}{\left\langle#2\middle\vert\IfValueTF{#3}{#3}{#2}\right\rangle}
\DeclareDocumentCommand\op{s m g}
  {\left\lvert#2\right\rangle\left\langle\IfValueTF{#3}{#3}{#2}\right\rvert}
\DeclareDocumentCommand\mel{s s m m m}{\left\langle#3\middle\vert#4\middle\vert#5\right\rangle}
\DeclareDocumentCommand\ev{s s m g}{\IfValueTF{#4}{\mel{#4}{#3}{#4}}{\left\langle#3\right\rangle}}

\DeclareDocumentCommand\qq{s m}{\IfBooleanF{#1}{\quad}\text{#2}\quad} \def\qc{,\quad}
\def\flatfrac#1#2{#1/#2}

\DeclareMathOperator\trace{tr} \DeclareMathOperator\Trace{Tr}
\DeclareMathOperator\rank{rank} \DeclareMathOperator\erf{erf}
\DeclareDocumentCommand\@applied{m g}{#1\IfValueT{#2}{\left(#2\right)}}
\DeclareDocumentCommand\@raised{m o d()}
  {#1\IfValueTF{#3}{\@power{#2}\left(#3\right)}{\IfValueT{#2}{[#2]}}}
\def\Re{\@applied{\operatorname{Re}}} \def\Im{\@applied{\operatorname{Im}}}
\if@physics@trig \def\tr{\@applied\trace} \def\Tr{\@applied\Trace} \else \let\tr\trace \let\Tr\Trace \fi
"""
_PHYSICS_WORDS = (
    "if then else otherwise unless given using assume since let for all even odd integer and or as in"
)
_PHYSICS_OPERATORS = {
    "@applied": "exp det Pr",
    "@raised": "log ln sin cos tan cot sec csc sinh cosh tanh coth",
}
_PHYSICS_SYNONYMS = {
    "abs": "absolutevalue vqty", "qty": "quantity", "eval": "evaluated", "comm": "commutator",
    "acomm": "anticommutator acommutator poissonbracket pb", "mqty": "matrixquantity smqty smallmatrixquantity",
    "vmqty": "mdet smdet matrixdeterminant svmqty", "pmqty": "Pmqty spmqty", "bmqty": "sbmqty",
    "vb": "vectorbold", "va": "vectorarrow", "vu": "vectorunit", "vdot": "dotproduct",
    "cross": "cp crossproduct", "grad": "gradient", "div": "divergence", "dd": "differential",
    "var": "variation", "dv": "derivative", "pdv": "pderivative partialderivative",
    "fdv": "fderivative functionalderivative", "ip": "braket innerproduct", "op": "dyad ketbra outerproduct",
    "mel": "matrixel matrixelement", "ev": "expval expectationvalue", "qq": "qqtext", "qc": "qcomma",
}  # fmt: skip

_PHYSICS = "\n".join(
    [
        _PHYSICS_FORMS,
        *(rf"\def\q{word}{{\@ifstar{{\qq*{{{word}}}}}{{\qq{{{word}}}}}}}" for word in _PHYSICS_WORDS.split()),
        *(rf"\let\{other}\{name}" for name, others in _PHYSICS_SYNONYMS.items() for other in others.split()),
        r"\if@physics@trig",
        *(
            rf"\let\@plain{name}\{name} \def\{name}{{\{form}\@plain{name}}}"
            for form, names in _PHYSICS_OPERATORS.items()
            for name in names.split()
        ),
        r"\fi",
    ]
)

PACKAGES = {
    "physics": _PHYSICS,
    "commath": r"""
        \DeclarePairedDelimiter\abs\lvert\rvert \DeclarePairedDelimiter\norm\lVert\rVert
        \DeclarePairedDelimiter\del() \DeclarePairedDelimiter\sbr[] \DeclarePairedDelimiter\cbr\{\}
    """,
    "esdiff": r"""
        \DeclareDocumentCommand\@quotient{m o m m}
          {\frac{#1\IfValueT{#2}{^{#2}}#3}{#1#4\IfValueT{#2}{^{#2}}}}
        \def\diff{\@ifstar\evaluatedat{\@quotient{\mathrm{d}}}}
        \def\diffp{\@ifstar\evaluatedat{\@quotient\partial}}
    """,
    "breqn": r"""
        \def\hiderel#1{#1}
        \DeclareDocumentCommand\condition{s O{,} m}{#2\quad\IfBooleanTF{#1}{#3}{\text{#3}}}
    """,
    "braket": r"""
        \def\set#1{\{#1\}} \def\Set#1{\left\{#1\right\}}
        \def\braket#1{\langle#1\rangle} \def\Braket#1{\left\langle#1\right\rangle}
    """,
    "mleftright": r"\let\mleft\left \let\mright\right",
}
