"""Estimates the width of a formula in Computer Modern at 10 points, so that lines break without TeX."""

import re
from collections.abc import Iterator

from symbound.formula.operators import SMOOTH

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")

_CASES = re.compile(r"\\begin\{cases\}(.*)\\end\{cases\}")
_SCALES = (1.0, 1.0, 0.8, 0.68)  # By style: display, text, script, and a script's script.
_RELATIONS = {*"<>=", r"\le", r"\ge", r"\ne", r"\in", r"\sim", r"\subseteq", r"\gets", r"\mapsto", r"\to"}
_BINARY = {*"+-", r"\cdot", r"\times", r"\circ", r"\cup", r"\pm"}
_WORDS = {"\\" + word for word in ("log", "ln", "Pr", *SMOOTH)}
_WITH_LIMITS = {r"\sup": 15.1, r"\inf": 12.2, r"\max": 18.6, r"\min": 16.7, r"\sum": 14.5, r"\prod": 12.8}
_DECORATIONS = re.compile(
    r"\\(?:math[a-z]+|wide[a-z]+|hat|bar|tilde|overline|operatorname|boldsymbol|displaystyle|left|right)"
)
_SIZES = {"big": 1.0, "Big": 2.2, "bigg": 3.6, "Bigg": 4.2}
_WIDTHS = {
    **dict.fromkeys("()[]", 3.9),
    **dict.fromkeys("|.!'", 2.8),
    **dict.fromkeys("ijlt", 3.8),
    **dict.fromkeys("0123456789/ceorsgz", 5.0),
    **dict.fromkeys("mw", 8.8),
    **dict.fromkeys("MW", 10.8),
    **{",": 4.5, r"\,": 1.7, r"\;": 2.8, r"\ ": 3.4, r"\quad": 10.0, r"\qquad": 20.0, r"\ell": 4.2},
    **{r"\infty": 10.0, r"\dots": 13.5, r"\{": 5.0, r"\}": 5.0, r"\|": 5.0, r"\delta": 4.9},
}


def width(latex: str) -> float:
    """In points, in display style. It errs on the wide side."""
    latex = _CASES.sub(lambda cases: r"\{\quad " + max(cases[1].split(r"\\[1ex]"), key=width), latex)
    tokens = TOKEN.findall(re.sub(r"(\\text\{[^{}]*\})", lambda text: text[0].replace(" ", "."), latex))
    return _row(iter([*tokens, "}"]), 0)


def text_width(text: str) -> float:
    return 4.7 * len(text)


def _row(tokens: Iterator[str], style: int) -> float:
    """The width up to the closing brace."""
    total = scripts = limits = 0.0
    for token in tokens:
        if token == "}":
            break
        if token in "^_":
            # Two scripts share a column, and the limits of a large operator sit above and below it.
            script = _item(next(tokens), tokens, max(2, min(style + 1, 3))) + 0.5
            total += max(0.0, script - max(scripts, limits))
            scripts = max(scripts, script)
        else:
            total += _item(token, tokens, style)
            scripts, limits = 0.0, _WITH_LIMITS.get(token, 0.0) if style == 0 else 0.0
    return total


def _item(token: str, tokens: Iterator[str], style: int) -> float:
    if token == "{":
        return _row(tokens, style)
    if token in (r"\frac", r"\dfrac", r"\tfrac", r"\binom"):
        parts = [_item(next(tokens, "}"), tokens, min(style + 1, 3)) for _ in range(2)]
        return max(parts) + (15.0 if token == r"\binom" else 2.4)
    if token == r"\text":
        return 0.9 * _item(next(tokens, "}"), tokens, style)
    if _DECORATIONS.fullmatch(token):
        return 0.0
    if token[1:-1] in _SIZES:
        return _SIZES[token[1:-1]]
    return _glyph(token, spaced=style < 2) * _SCALES[style]


def _glyph(token: str, *, spaced: bool) -> float:
    if token in _RELATIONS or token in _BINARY:
        return 7.8 + spaced * (5.6 if token in _RELATIONS else 4.5)
    if token in _WORDS:
        return 4.9 * (len(token) - 1) + 2.5
    if token in _WITH_LIMITS:
        return _WITH_LIMITS[token] + 3.3
    if token == r"\sqrt":
        return 10.0
    return _WIDTHS.get(token, 8.2 if token.lstrip("\\")[:1].isupper() else 5.9)
