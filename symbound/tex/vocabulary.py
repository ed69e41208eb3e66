"""What the commands of LaTeX and its common packages mean in a formula."""

from symbound.formula.greek import COMMAND_OF_CHARACTER


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


LETTERS = frozenset(COMMAND_OF_CHARACTER.values()) | commands(
    "varsigma varpi varkappa varGamma varDelta varTheta varLambda varPi varSigma varPhi varPsi varOmega "
    "hbar aleph wp Re Im emptyset heartsuit diamondsuit clubsuit spadesuit"
)

SYNONYMS = dict(COMMAND_OF_CHARACTER) | _spellings(
    {
        "\\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        "\\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        "\\ne": r"\neq ≠",
        "<": r"\lt",
        ">": r"\gt",
        ":=": r"\coloneqq \coloneq \Coloneqq \colonequals \triangleq \defeq \eqdef \doteq \eqqcolon \eqcolon "
        r"\equiv ≔ ≜",
        ":": r"\colon \vcentcolon",
        "-": "− –",
        "*": r"\ast ∗",
        "\\cdot": r"\cdotp \centerdot · ⋅ ∙",
        "\\times": "×",
        "/": r"\div \slash ÷",
        "\\dots": r"\ldots \cdots \dotsb \dotsc \dotsm \dotso \dotsi \vdots \ddots \hdots … ⋯",
        "\\{": r"\lbrace",
        "\\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen",
        ")": r"\rparen",
        "|": r"\vert",
        "\\|": r"\Vert \parallel ‖",
        "'": r"\prime ′ ’",
        "\\top": r"\intercal ⊤",
        "\\wedge": r"\land ∧",
        "\\vee": r"\lor ∨",
        "\\implies": r"\Rightarrow \Longrightarrow \therefore \leadsto ⇒ ⟹",
        "\\iff": r"\Leftrightarrow \Longleftrightarrow ⇔",
        "\\impliedby": r"\Leftarrow \Longleftarrow ⇐",
        "\\uparrow": r"\nearrow",
        "\\downarrow": r"\searrow",
        "\\to": r"\rightarrow \longrightarrow →",
        "\\mapsto": r"\longmapsto ↦",
        "\\gets": r"\leftarrow \longleftarrow",
        "\\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac \mfrac",
        "\\binom": r"\dbinom \tbinom",
        "\\hat": r"\widehat",
        "\\tilde": r"\widetilde",
        "\\bar": r"\overline \widebar",
        "\\check": r"\widecheck",
        "\\boldsymbol": r"\bm \pmb \mathbold",
        "\\mathbf": r"\bold \symbf",
        "\\operatorname": r"\operatornamewithlimits",
        "\\dagger": r"\dag †",
        "\\ddagger": r"\ddag",
        "\\limsup": r"\varlimsup",
        "\\liminf": r"\varliminf",
        "\\mid": r"\shortmid",
        "\\eqno": r"\leqno",
        "\\mathbb": r"\mathds \mathbbm \Bbb \mathbbold",
        "\\emptyset": r"\varnothing ∅",
        "\\\\": r"\cr \newline",
        "\\neg": r"\lnot ¬",
        "\\setminus": r"\backslash \smallsetminus",
        "\\cup": "∪",
        "\\cap": "∩",
        "\\nabla": "∇",
        "\\partial": "∂",
        "\\exists": "∃",
        "\\in": "∈",
        "\\infty": "∞",
        "\\sum": "∑",
        "\\prod": "∏",
        "\\int": "∫",
        "\\pm": "±",
        "\\approx": "≈",
        "\\forall": "∀",
        "\\lfloor": "⌊",
        "\\rfloor": "⌋",
        "\\lceil": "⌈",
        "\\rceil": "⌉",
        "\\langle": "⟨",
        "\\rangle": "⟩",
        "\\surd": "√",
        "i": r"\imath",
        "j": r"\jmath",
        "\\vec": r"\Vec",
    }
)

THIN_SPACES = frozenset({"\\,", "\\;", "\\:", "\\>", "\\ ", "~"}) | commands(
    "enspace enskip thinspace medspace thickspace space nobreakspace"
)
WIDE_SPACES = commands("quad qquad hfill hfil")
INVISIBLE = frozenset({" ", "\\!", "\\/", "\\-", "\u200b", "\ufeff"}) | commands(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed par "
    "negthinspace negmedspace negthickspace allowbreak nobreak mathstrut strut relax "
    "tiny scriptsize footnotesize small normalsize large Large boldmath unboldmath noindent hline centering "
    "LARGE huge Huge normalfont displaylimits smallskip medskip bigskip m@th IEEEnonumber"
)
# Commands that leave no mathematics behind, with how many arguments each takes away.
DROPPED = {
    **dict.fromkeys(commands("label tag color phantom hphantom vphantom vspace footnote index noalign"), 1),
    **dict.fromkeys(commands("textcolor mathcolor href marginpar cancelto"), 1),
    **dict.fromkeys(commands("setlength addtocounter setcounter rule"), 2),
    **dict.fromkeys(commands("stepcounter refstepcounter"), 1),
    "\\footnotemark": 0,
    **dict.fromkeys(commands("displaybreak allowdisplaybreaks pagebreak nopagebreak"), 0),
    **dict.fromkeys(commands("linebreak nolinebreak MoveEqLeft hdashline"), 0),
    **dict.fromkeys(commands("IEEEyesnumber IEEEyessubnumber IEEEnosubnumber"), 0),
}
# Boxes of text, with how many arguments say how each is to be set.
BOXES = {"\\colorbox": 1, "\\raisebox": 1, "\\scalebox": 1, "\\resizebox": 2}
SKIPS = commands("hspace mspace hskip mskip kern mkern")
# Commands that show their argument as it is.
WRAPPERS = commands(
    "mathop mathbin mathrel mathord mathopen mathclose mathinner mathpunct boxed smash lefteqn ensuremath "
    "mathclap mathllap mathrlap shoveleft shoveright cancel bcancel mathnormal Aboxed substack cramped "
    "mathlarger mathsmaller medmath"
)
SIZES = {
    f"\\{size}{side}": size for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
} | _spellings({"left": r"\left \mleft", "right": r"\right \mright", "middle": r"\middle"})

ACCENTS = commands("hat tilde bar check vec dot ddot breve acute grave mathring underline overrightarrow")
WITH_ARGUMENTS = ACCENTS | commands("frac binom sqrt")
BOLD_FONTS = commands("mathbf boldsymbol")
FONTS = BOLD_FONTS | commands("mathcal mathscr mathfrak mathbb mathrm mathsf mathtt mathit")
FONT_SWITCHES = {"\\bf": "\\mathbf", "\\rm": "\\mathrm", "\\cal": "\\mathcal", "\\sf": "\\mathsf"} | {
    "\\it": "\\mathit",
    "\\sc": "\\mathrm",
    "\\tt": "\\mathtt",
}
TEXT = commands(
    "text textrm textnormal textup textit textsl textbf textsf texttt textsc emph mbox hbox "
    "intertext shortintertext"
)
REFERENCES = commands("ref eqref cref Cref autoref cite citep citet")

COMPARISONS = {"<": "<", "\\le": "<=", "=": "==", "\\ne": "!=", "\\ge": ">=", ">": ">"}
ASYMPTOTIC_RELATIONS = commands("approx lesssim gtrsim asymp ll gg simeq propto lessapprox gtrapprox cong")
MATRIX_ORDERS = commands("preceq succeq prec succ preccurlyeq succcurlyeq")
STEP_RELATIONS = frozenset({*COMPARISONS, ":=", *ASYMPTOTIC_RELATIONS, *MATRIX_ORDERS})
RELATIONS = STEP_RELATIONS | commands(
    "in notin ni subset subseteq supset supseteq subsetneq sim to gets mapsto nleq ngeq not "
    "xrightarrow rightsquigarrow nless ngtr npreceq nsucceq nsubseteq"
)
TIMES = ("\\cdot", "\\times", "*")
# Operations that have no meaning of their own. The first bind like a product, and the others may bind less than a sum.
OTHER_PRODUCTS = commands("circ otimes odot star bullet diamond")
OTHER_SUMS = commands("oplus ominus cup cap sqcup uplus setminus bmod mod pmod triangle")

SCALAR_FUNCTIONS = commands("log ln lg exp cosh sinh tanh")
OTHER_FUNCTIONS = commands("sin cos tan cot sec csc arcsin arccos arctan coth det dim ker deg gcd")
LARGE_SIGNS = {f"\\{name}": f"\\big{name}" for name in "cup cap vee wedge otimes oplus odot sqcup".split()}  # noqa: SIM905
"""The operator over an index for each of these operations."""
BIG_OPERATORS = commands("sum prod int iint oint sup inf max min lim limsup liminf arg") | {
    *LARGE_SIGNS.values()
}
NAMED_OPERATORS = SCALAR_FUNCTIONS | OTHER_FUNCTIONS | BIG_OPERATORS | {"\\Pr"}
COMMANDS = frozenset(
    {*SYNONYMS.values(), *LETTERS, *ACCENTS, *RELATIONS, *OTHER_PRODUCTS, *OTHER_SUMS, *NAMED_OPERATORS}
) | commands(
    "sqrt angle mid dagger ddagger perp bot sharp flat natural mp llbracket rrbracket square uparrow downarrow"
)
IMPLICATIONS = commands("implies iff impliedby")
# Names that apply to what follows even without brackets, and that authors type without a backslash.
OPERATOR_WORDS = frozenset(
    {"tr", "Tr", "trace", "Var", "var", "Cov", "diag", "sign", "sgn", "rank", "KL", "argmin", "argmax"}
)

_CONDITIONS = (
    "for if when whenever where with since because as provided given by using such "
    "s.t. s.t w.p. subject on under"
)
CONDITION_WORDS = frozenset(_CONDITIONS.split())
_OTHER_WORDS = (
    "and or so thus hence then therefore otherwise else almost a.s. is are implies that we whereas while "
    "not never no there exists fails"
)
CONNECTIVES = CONDITION_WORDS | frozenset(_OTHER_WORDS.split())

EXPECTATIONS = ("\\mathbb{E}", "\\mathrm{E}", "\\mathsf{E}", "\\mathbf{E}")
PROBABILITIES = ("P", "\\mathrm{P}", "\\mathsf{P}", "\\mathbf{P}", "Prob", "pr", "\\mathbb{P}")
INDICATORS = (
    "\\mathbb{1}",
    "\\mathbf{1}",
    "\\boldsymbol{1}",
    "\\mathbb{I}",
    "\\mathbf{I}",
    "I",
    "\\mathrm{I}",
)
TAKE_EVENTS = frozenset({"\\Pr", *EXPECTATIONS, *PROBABILITIES, *INDICATORS})
