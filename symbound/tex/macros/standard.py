"""What has to be known of TeX, LaTeX and common packages, none of whose files are read."""

import re
from collections.abc import Iterable

from symbound.formula.greek import COMMAND_OF_CHARACTER
from symbound.tex.tokens import commands

DISPLAYS = frozenset(
    """displaymath equation align alignat xalignat xxalignat flalign gather multline eqnarray IEEEeqnarray
    dmath empheq""".split()  # noqa: SIM905
)
VERBATIM = frozenset(
    """verbatim Verbatim BVerbatim LVerbatim spverbatim lstlisting minted comment filecontents alltt
    luacode pycode sagesilent asy""".split()  # noqa: SIM905
)
HEADINGS = commands("part chapter section subsection subsubsection")
REFERENCES = commands("ref cref Cref autoref vref nameref")
CITATIONS = commands("eqref pageref cite citep citet citealp citealt citeauthor citeyear parencite textcite")

# Classes and packages redefine these to change their looks. What they do stays the same.
FIXED = (
    HEADINGS
    | REFERENCES
    | CITATIONS
    | commands(" ".join(f"{name} end{name} {name}* end{name}*" for name in DISPLAYS | VERBATIM))
    | commands(
        r"""begin end document enddocument input include usepackage RequirePackage documentclass label tag
        nonumber notag item par \ [ ] ( ) newtheorem spnewtheorem newcommand renewcommand def let relax verb
        url href footnote caption maketitle paragraph else fi proof endproof"""
    )
)

# The number of arguments that LaTeX takes before it expands them.
ARGUMENTS = dict.fromkeys(
    commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset stackrel"), 2
) | dict.fromkeys(
    commands(
        """hat widehat tilde widetilde bar check breve dot ddot vec mathbb mathcal mathbf mathrm mathsf mathit
        mathfrak mathscr mathtt boldsymbol bm operatorname text boxed underbrace overbrace"""
    ),
    1,
)

# Commands that exist already, so that \providecommand leaves them alone.
PREDEFINED = {*ARGUMENTS, *COMMAND_OF_CHARACTER.values()} | commands(
    """log ln lg exp sin cos tan sinh cosh tanh min max sup inf lim det dim Pr sqrt sum prod int left right
    le leq ge geq ne neq in cdot times ell infty lvert rvert lVert rVert lfloor rfloor lceil rceil"""
)

# A macro that uses one of these is a program whose effect is not followed. It is left unexpanded.
PROGRAMMING = commands(
    """futurelet afterassignment aftergroup advance multiply divide catcode lccode uccode mathcode loop setbox
    halign write read toks the meaning string @for @tfor @whilenum foreach @startsection ooalign"""
)

BUILT_IN = r"""
\let\bgroup={ \let\egroup=}
\def\xspace{} \def\protect{} \def\ignorespaces{} \def\ignorespacesafterend{} \def\unskip{}
\def\long{} \def\outer{} \def\protected{} \def\empty{} \def\@empty{} \def\space{ }
\def\@gobble#1{} \def\@gobbletwo#1#2{} \def\@firstofone#1{#1}
\def\@firstoftwo#1#2{#1} \def\@secondoftwo#1#2{#2}
\def\@namedef#1{\expandafter\def\csname#1\endcsname} \def\@nameuse#1{\csname#1\endcsname}
\def\csdef#1{\expandafter\def\csname#1\endcsname} \def\csuse#1{\csname#1\endcsname}
\def\texorpdfstring#1#2{#1} \def\mathchoice#1#2#3#4{#1} \def\detokenize#1{#1} \def\unexpanded#1{#1}
\def\mathpalette#1#2{#1\textstyle{#2}}
\def\NewCommandCopy#1#2{\let#1#2} \let\RenewCommandCopy\NewCommandCopy \let\DeclareCommandCopy\NewCommandCopy
\let\LetLtxMacro\NewCommandCopy
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname} \def\setboolean#1#2{\csname#1#2\endcsname}
\let\provideboolean\newboolean \let\newbool\newboolean \let\setbool\setboolean
\def\booltrue#1{\setbool{#1}{true}} \def\boolfalse#1{\setbool{#1}{false}}
\def\newtoggle#1{\newbool{@toggle@#1}} \def\settoggle#1{\setbool{@toggle@#1}} \let\providetoggle\newtoggle
\def\toggletrue#1{\settoggle{#1}{true}} \def\togglefalse#1{\settoggle{#1}{false}}
\def\iftoggle#1{\ifbool{@toggle@#1}}
\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}} \def\IfBooleanF#1{\IfBooleanTF{#1}{}}
\def\IfNoValueT#1#2{\IfNoValueTF{#1}{#2}{}} \def\IfNoValueF#1{\IfNoValueTF{#1}{}}
\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}} \let\IfValueT\IfNoValueF \let\IfValueF\IfNoValueT
\def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}} \def\@ifdefinable#1#2{#2}
\let\UseName\@nameuse \def\ExpandArgs#1#2#3{\ifstrequal{#1}{c}{\expandafter#2\csname#3\endcsname}{#2{#3}}}
\def\loop#1\repeat{\@repeated{#1\fi}}
\def\AtEndDocument#1{} \def\pdfstringdefDisableCommands#1{}
"""

# Commands that neither change a macro handed to them, nor keep an argument to run later, nor read a LaTeX file.
HARMLESS = (
    (FIXED - commands("input include"))
    | PREDEFINED
    | commands(
        """textbf textit textsl textsc textrm textsf texttt textup textmd textnormal textsuperscript
        textsubscript emph underline uline sout hl MakeUppercase MakeLowercase uppercase lowercase
        bf it sl sc rm sf tt em bfseries mdseries itshape slshape scshape upshape rmfamily sffamily ttfamily
        normalfont boldmath unboldmath selectfont fontsize tiny scriptsize footnotesize small normalsize large
        Large LARGE huge Huge color textcolor colorbox fcolorbox cellcolor rowcolor definecolor colorlet
        mbox makebox fbox framebox parbox raisebox resizebox scalebox rotatebox hbox vbox vtop llap rlap
        phantom hphantom vphantom smash centerline centering raggedright raggedleft noindent indent leavevmode
        newline linebreak pagebreak nopagebreak newpage clearpage cleardoublepage smallskip medskip bigskip
        hspace vspace hskip vskip kern hfill vfill hfil vfil quad qquad enspace nobreak allowbreak sloppy rule
        hline cline toprule midrule bottomrule cmidrule multicolumn multirow tabularnewline
        title author date thanks and And AND subparagraph subcaption captionof subfloat subfigure footnotetext
        footnotemark marginpar todo index appendix tableofcontents markboth markright addcontentsline
        hyperref hyperlink hypertarget hypersetup ldots dots LaTeX TeX qed qedhere bibitem newblock
        State Statex If ElsIf Else For ForAll While Return Require Ensure Comment STATE IF ELSIF ELSE FOR
        FORALL WHILE RETURN REQUIRE ENSURE COMMENT KwIn KwOut KwData KwResult KwRet
        setlength addtolength setcounter addtocounter stepcounter refstepcounter newcounter numberwithin
        pagestyle thispagestyle theoremstyle robustify MakeRobust show typeout message num SI si
        PackageWarning PackageInfo PackageError ClassWarning ClassInfo ClassError ProvidesPackage ProvidesClass
        ProvidesFile DeclareMathSymbol DeclareMathAlphabet SetMathAlphabet DeclareSymbolFontAlphabet
        DeclareUnicodeCharacter newunicodechar bibliography bibliographystyle addbibresource externaldocument
        includegraphics includepdf includesvg includeonly includecomment includeversion inputencoding
        lstinputlisting verbatiminput VerbatimInput inputminted tikzsetnextfilename"""
    )
)

_OPENS_DISPLAY = rf"\$\$|\\[\[\]]|\\(?:begin|end)\{{(?:{'|'.join(DISPLAYS)})"
_HOLDS_MATHS = re.compile(rf"{_OPENS_DISPLAY}|\\(?:input|include|subfile|(?:sub)?import)\{{")
_MATTERS_IN_PROSE = re.compile(
    rf"^\\(?:let|@ifstar)|{_HOLDS_MATHS.pattern}"
    r"|\\(?:ensuremath|(?:re)?newcommand|DeclareMathOperator|csname)"
)


def holds_displays(body: Iterable[str | int]) -> bool:
    """Whether a macro with this body opens or closes a display, or takes in a file that may hold one."""
    return _HOLDS_MATHS.search("".join(item for item in body if isinstance(item, str))) is not None


def is_layout(body: Iterable[str | int], file: str) -> bool:
    """Whether a macro with this body, defined in this file, is a class's or a package's own machinery."""
    if not file.endswith((".cls", ".sty")):
        return False
    text = "".join(item for item in body if isinstance(item, str))
    return (file.endswith(".cls") or "@" in text) and not _MATTERS_IN_PROSE.search(text)
