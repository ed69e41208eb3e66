"""What convention suggests from how a letter is spelt. It only ever makes a guess, which is printed."""

from functools import lru_cache

from symbound.tex.atoms import bare_letter
from symbound.tex.vocabulary import commands
from symbound.typed.symbols import head, is_symbol, letter
from symbound.typed.terms import Term

_SCALARS = frozenset("cdkmnt") | commands("alpha gamma delta epsilon varepsilon eta lambda kappa tau rho")
_INCREMENT = "\\Delta{"
_COUNTS = frozenset("nmdkKNT")
_PARAMETERS = frozenset("nmNT") | commands("lambda eta delta epsilon varepsilon gamma")
_DISTRIBUTIONS = frozenset("pqwDPQ") | commands("pi rho nu mu")
_RANDOM = frozenset("SUVWXYZ")


def bare(name: str) -> str:
    return bare_letter(letter(name)) or name


def is_capital(name: str) -> bool:
    plain = bare_letter(letter(name[len(_INCREMENT) :] if name.startswith(_INCREMENT) else name))
    return plain is not None and plain.lstrip("\\").removeprefix("var")[0].isupper()


def is_word(name: str) -> bool:
    return bare_letter(letter(name)) is None


def is_bold(name: str) -> bool:
    return any(font in letter(name) for font in ("\\mathbf", "\\boldsymbol", "\\vec", "\\overrightarrow"))


def is_script(name: str) -> bool:
    return any(font in letter(name) for font in ("\\mathcal", "\\mathscr", "\\mathbb"))


def is_usually_a_scalar(name: str) -> bool:
    """Among vectors and matrices."""
    return not is_bold(name) and (bare(name) in _SCALARS or (bare(name) in ("\\sigma", "y") and "#" in name))


def usually_counts(name: str) -> bool:
    return letter(name) in _COUNTS


def may_be_a_matrix(name: str) -> bool:
    return is_capital(name) and not (usually_counts(name) or is_script(name))


def is_spelt_as_an_identity(term: Term) -> bool:
    return is_symbol(term) and bare(head(term).name) == "I"


def is_usually_random(name: str) -> bool:
    return bare(name) in _RANDOM or "\\hat" in letter(name) or "\\bar" in letter(name)


def is_usually_a_parameter(name: str) -> bool:
    """A positive number that is fixed in advance."""
    return name in _PARAMETERS


@lru_cache(maxsize=1024)
def may_be_a_distribution(name: str) -> bool:
    return bare(name) in _DISTRIBUTIONS
