"""The Greek letters that LaTeX has commands for."""

import unicodedata

_SMALL = "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
_SMALL += " upsilon phi chi psi omega"
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
_VARIANTS = "epsilon varepsilon vartheta varrho varphi ell"

GREEK = {
    **{name: "\\" + name for name in f"{_SMALL} {_CAPITAL} {_VARIANTS}".split()},
    **{"eps": r"\varepsilon", "lam": r"\lambda", "lamda": r"\lambda", "Lamda": r"\Lambda"},
}


def greek_command(character: str) -> str | None:
    """The command for a Greek character, if there is one."""
    match unicodedata.name(unicodedata.normalize("NFKC", character)[0], "").split():
        case ["GREEK", "SMALL", "LETTER", name]:
            return GREEK.get("eps" if name == "EPSILON" else name.lower())
        case ["GREEK", "CAPITAL", "LETTER", name]:
            return GREEK.get(name.capitalize())
    return None
