"""Splits plain text into tokens, and gives each thing that people type one spelling."""

import re
import unicodedata
from fractions import Fraction
from typing import Literal, NamedTuple

from symbound.formula.errors import MAX_DECIMAL_EXPONENT, MAX_DIGITS, MAX_LENGTH, FormulaError
from symbound.formula.greek import greek_name
from symbound.formula.nodes import Number


class Token(NamedTuple):
    kind: Literal["number", "name", "mark", "end"]
    text: str
    start: int
    end: int


_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_DIGITS = r"[0-9]+(?:_[0-9]+)*"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff]+)
      | (?P<number>(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+−]?[0-9]+)?(?:%(?![\w(]))?)
      | (?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
      | (?P<name>[A-Za-z][A-Za-z0-9_]*+(?![^\W⁰¹²³⁴⁵⁶⁷⁸⁹]|[\u0300-\u036f])
          | (?:[A-Za-z][A-Za-z0-9]*|[^\W\d_⁰¹²³⁴⁵⁶⁷⁸⁹¼½¾⅐-⅞])\u0302?(?:[0-9₀-₉]|_[^\W⁰¹²³⁴⁵⁶⁷⁸⁹]+)*)
      | (?P<mark>\*\*|<=|>=|==|!=|=<|&&|[-+*/^()\[\]{{}}|,<>=!−–·×⋅∗∙÷≤≥⩽⩾≦≧≠√∈∞⌊⌋⌈⌉])""",
    re.VERBOSE,
)
_MARKS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("·×⋅∗∙", "*"),
    **dict.fromkeys(("≤", "⩽", "≦", "=<"), "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **{"^": "**", "÷": "/", "=": "==", "≠": "!=", "∈": "in", "&&": "and"},
}
_WORD_MARKS = {"in": "in", "and": "and", "inf": "∞", "infinity": "∞", "oo": "∞"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def scan(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"The formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    require_plain_letters(text)
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise FormulaError(f"The character {text[position]!r} has no meaning here.", text, position)
        found, span = match[0], match.span()
        position = match.end()
        if match.lastgroup == "number":
            tokens.append(Token("number", found.replace("−", "-"), *span))
        elif match.lastgroup == "raised":
            digits = found.translate(_RAISED)
            sign = [Token("mark", "-", *span)] if digits[0] == "-" else []
            tokens += [Token("mark", "raised", *span), *sign, Token("number", digits.lstrip("-"), *span)]
        elif found in _WORD_MARKS:
            tokens.append(Token("mark", _WORD_MARKS[found], *span))
        elif match.lastgroup == "name":
            tokens.append(Token("name", spell_out(found), *span))
        elif match.lastgroup == "mark":
            tokens.append(Token("mark", _MARKS.get(found, found), *span))
    return [*tokens, Token("end", "", len(text), len(text))]


def require_plain_letters(text: str) -> None:
    """Refuses letters that would change their meaning as names: the ˣ of eˣ, and ϕ beside φ."""
    if text.isascii():
        return
    spellings: dict[str, str] = {}
    for position, letter in enumerate(text):
        if not letter.isalpha():
            continue
        if mark := _SCRIPTS.get(unicodedata.decomposition(letter).partition(" ")[0]):
            usual = unicodedata.normalize("NFKC", letter)
            raise FormulaError(f"Write {mark}{usual} in place of {letter}.", text, position)
        name = _spell_letter(letter)
        if (other := spellings.setdefault(name, letter)) != letter:
            raise FormulaError(f"{other} and {letter} are both read as {name}. Rename one.", text, position)


def spell_out(name: str) -> str:
    """δ is delta, x₁ is x1 and R̂ is R_hat. Letters of other fonts stay distinct: ℓ is not l."""
    return name if name.isascii() else "".join(map(_spell_letter, name))


def _spell_letter(letter: str) -> str:
    if letter == "\u0302":
        return "_hat"
    if unicodedata.name(letter, "").endswith("PI SYMBOL"):
        return "varpi"
    if "₀" <= letter <= "₉":
        return unicodedata.normalize("NFKC", letter)
    return greek_name(letter) or letter


def read_number(token: Token, text: str) -> Number:
    spelling = token.text.replace("_", "")
    digits, _, exponent = spelling.rstrip("%").lower().partition("e")
    if len(digits) > MAX_DIGITS:
        raise FormulaError(f"A number may have at most {MAX_DIGITS:,} digits.", text, token.start)
    if len(exponent) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DECIMAL_EXPONENT:
        reason = f"The exponent of a decimal may be at most {MAX_DECIMAL_EXPONENT:,}; write 10**k instead."
        raise FormulaError(reason, text, token.start)
    if spelling.endswith("%"):
        value = Fraction(spelling[:-1]) / 100
        return Number(value, _hundredth(digits) + (f"e{exponent}" if exponent else ""))
    return Number(Fraction(spelling), spelling)


def _hundredth(digits: str) -> str:
    whole, _, part = digits.partition(".")
    whole = whole.rjust(3, "0")
    return f"{whole[:-2]}.{whole[-2:]}{part}"
