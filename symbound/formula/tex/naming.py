"""Plain names for symbols and opaque terms. A name depends only on the term, so formulas read apart agree."""

import re
from hashlib import blake2s

from symbound.formula.nodes import FUNCTIONS, Expr, Variable
from symbound.formula.tex.terms import Kind, Term, map_terms
from symbound.formula.text import to_text
from symbound.tex.atoms import as_latex, bare_letter

_CONVENTIONAL = {"\\ell_{\\infty}": "l", "|\\mathcal{F}|": "card", "\\varepsilon": "eps"}
_RESERVED = frozenset({"e", "E", "pi", *FUNCTIONS})
_STEMS = {
    **{Kind.PROBABILITY: "Pr", Kind.INDICATOR: "ind", Kind.NORM: "norm", Kind.INNER_PRODUCT: "inner"},
    **{Kind.EXPECTATION: "mean", Kind.SUM: "sum", Kind.PRODUCT: "prod", Kind.INTEGRAL: "int"},
    **{Kind.SUPREMUM: "sup", Kind.INFIMUM: "inf", Kind.CARDINALITY: "card"},
}
_LETTER = r"(?:[A-Za-z]|\\[A-Za-z]+)"
# A letter, an accent, a subscript and a mark, each of a kind that the name gives back.
_SIMPLE = re.compile(
    rf"(?:\\(?P<accent>hat|bar|tilde)\{{(?P<under>{_LETTER})\}}|(?P<letter>{_LETTER}))"
    r"(?:_(?P<index>[A-Za-z0-9]|\{(?:[0-9]+|[A-Za-z]{2}|\\[a-z]{3,}|\\mathrm\{[A-Za-z]{3,}\})\}))?"
    r"(?P<mark>'|\^\*)?"
)
_SUFFIXES = frozenset({"hat", "bar", "tilde", "prime", "star"})
_WORD = re.compile(r"\\mathrm\{([A-Za-z]{3,})\}")


def _simple_name(latex: str) -> str | None:
    if match := _SIMPLE.fullmatch(latex):
        index = (match["index"] or "").replace("\\mathrm", "").strip("{}\\")
        upright = "\\mathrm" in (match["index"] or "")
        if index in _SUFFIXES or (
            upright and (bare_letter(f"\\{index}") or index in ("min", "max", "infty"))
        ):
            return None
        stem = (match["under"] or match["letter"]).lstrip("\\")
        mark = {"'": "prime", "^*": "star"}.get(match["mark"] or "")
        return "_".join(filter(None, (stem, match["accent"], index, mark)))
    if (word := _WORD.fullmatch(latex)) and not bare_letter(f"\\{word[1]}"):
        return None if word[1] in _CONVENTIONAL.values() else word[1]
    return None


def _canonical(term: Term) -> str:
    args = (
        to_text(arg, lambda leaf: _canonical(leaf) if isinstance(leaf, Term) else str(leaf))
        for arg in term.args
    )
    return f"{term.kind.name}<{' '.join(term.head)}|{term.index}|{';'.join(args)}>"


def has_readable_name(term: Term) -> bool:
    latex = as_latex(term.head)
    return term.is_variable and bool(_CONVENTIONAL.get(latex) or _simple_name(latex))


def plain_name(term: Term) -> str:
    """Readable where that is safe. Otherwise a digest of the whole term keeps different terms apart."""
    latex = as_latex(term.head)
    if term.is_variable:
        if name := _CONVENTIONAL.get(latex):
            return name
        if name := _simple_name(latex):
            return f"{name}_" if name in _RESERVED or name in ("inf", "and", "infinity") else name
    words = re.findall(r"[A-Za-z0-9]+", re.sub(r"\\math[a-z]+", "", latex))
    stem = "_".join([_STEMS[term.kind]] if term.kind in _STEMS else words[:2]) or "term"
    digest = blake2s(_canonical(term).encode(), digest_size=4).hexdigest()
    return f"{stem if stem[0].isalpha() else f'term_{stem}'}_{digest}"


class Names:
    """The names in formulas that are read together."""

    def __init__(self, terms: tuple[Term, ...]) -> None:
        self.terms: dict[str, Term] = {}
        # The letter l keeps its own name, and \ell_\infty then takes a longer one.
        for term in sorted(terms, key=lambda term: len(term.head)):
            name = plain_name(term)
            while self.terms.setdefault(name, term) != term:
                name += "_"
        self._variables = {term: Variable(name) for name, term in self.terms.items()}

    def plain(self, expr: Expr) -> Expr:
        return map_terms(expr, self._variables.__getitem__)
