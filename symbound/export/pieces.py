"""Pieces of LaTeX mathematics, and the rules that join them without ambiguity."""

import re
from enum import IntEnum
from typing import NamedTuple


class Level(IntEnum):
    """How tightly a piece holds together."""

    SUM = 0
    SIGNED = 1  # -ab
    SLASH = 2  # a/b
    PRODUCT = 3
    FACTOR = 4  # May stand beside another factor, but takes no exponent: x^2, \frac{a}{b}, \log(x)
    ATOM = 5


class Piece(NamedTuple):
    text: str
    level: Level = Level.ATOM
    # For a piece such as \log n or \sup_f g, which would swallow a factor after it: a form that does not.
    closed: str | None = None

    def shut(self) -> "Piece":
        return self if self.closed is None else Piece(self.closed, self.level)


# What a pair of brackets holds, from the tallest down, and the size that it then needs.
_SIZES = (
    (re.compile(r"\\sqrt\{[^{}]*\\frac|\\Bigg|\\bigg"), r"\Bigg"),
    (re.compile(r"\\(?:frac|binom|sum|prod)(?![a-z])"), r"\bigg"),
    (re.compile(r"\\(?:sup|inf|max|min)_|\\Big"), r"\Big"),
    (re.compile(r"\\big|\\widehat|\\sqrt"), r"\big"),
)
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")
_OPENS = re.compile(r"(?:\\[Bb]igg?l)?[(\[]")
_ENDS_IN_A_NUMBER = re.compile(r"(?<![_^])[0-9]$")
_ENDS_CLOSED = re.compile(r"(?:[)\]!|]|\\r(?:floor|ceil|vert))$")
_ENDS_IN_A_WORD = re.compile(r"\\(?:mathrm|text)\{[^{}]*\}$")


def fence(opening: str, text: str, closing: str, *, inline: bool = False) -> str:
    """The text between brackets that are large enough. Their size is explicit, so a line may break inside."""
    size = "" if inline else next((size for tall, size in _SIZES if tall.search(text)), "")
    if opening == "|" and not size and ("|" in text or text[0] == "-"):
        size = r"\big"
    if size:
        opening, closing = f"{size}l{opening}", f"{size}r{closing}"
    return glue(opening, text, closing)


def glue(*texts: str) -> str:
    """The texts side by side, with a space only where a command would run into a letter."""
    joined = ""
    for text in texts:
        joined += " " + text if text[:1].isalnum() and _COMMAND_AT_END.search(joined) else text
    return joined


def beside(left: str, right: str, *, may_be_call: bool) -> str:
    r"""Two factors of a product. A dot keeps them from reading as 23, as 2\frac{1}{2}, or as f(x + 1)."""
    after_number = _ENDS_IN_A_NUMBER.search(left)
    if right[0].isdigit() or (after_number and right.startswith(r"\frac")):
        return rf"{left} \cdot {right}"
    if _OPENS.match(right) and may_be_call and not after_number and not _ENDS_CLOSED.search(left):
        return rf"{left} \cdot {right}"
    if (
        _ENDS_IN_A_WORD.search(left)
        or right.startswith((r"\mathrm", r"\text"))
        or left[-1] == right[0] == "|"
    ):
        return rf"{left}\,{right}"
    return f"{left} {right}" if left[-2:-1] in ("^", "_") else glue(left, right)


def level_of(latex: str) -> Level:
    """How tightly the LaTeX that an author gave for a symbol holds together: b - a needs brackets."""
    outline = re.sub(r"\\[A-Za-z]+|\\.", "c", latex)
    while (flatter := re.sub(r"c*\{[^{}]*\}|c?\([^()]*\)|\|[^|]*\|", "x", outline)) != outline:
        outline = flatter
    raised = "^" in outline or "'" in outline
    outline = re.sub(r"[_^]\s*.|['\s]", "", outline)
    if re.search(r"[-+/]", outline) or re.search(r"\\(?:pm|vee|wedge|over)\b", latex):
        return Level.SUM
    if len(outline) > 1 and not outline.isdigit():
        return Level.PRODUCT
    return Level.FACTOR if raised or re.match(r"\\(?:[dt]?frac|sqrt)", latex) else Level.ATOM
