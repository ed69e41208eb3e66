"""What a reader sees in a formula and its atoms do not keep: colours, notes, and how a numeral is typed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from symbound.tex import vocabulary as known
from symbound.tex.tokens import Tokens

_PAINTING = known.commands("textcolor mathcolor colorbox")
_DROPPED_NOTES = known.commands("footnote tag marginpar intertext shortintertext")
_BRACES = known.commands("underbrace overbrace underbracket overbracket")
_BEFORE_A_NOTE = (" ", "}", "\\limits")
_CONDITION = re.compile(r"\s*\\?[A-Za-z]+\s*(?:[<>=]|\\[lg]e|\\in)")
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}\.\d\d0(?!\d)")


class Note(NamedTuple):
    words: str
    """With a $ for each formula."""
    has_mathematics: bool
    """It holds a formula that is read nowhere."""


def _argument(tokens: Tokens, command: int) -> tuple[list[str], int]:
    """The texts between the next braces, and the index after them."""
    texts: list[str] = []
    depth = 0
    for at in range(command + 1, len(tokens)):
        text = tokens[at].text
        depth -= text == "}"
        if text == "}" and depth <= 0:
            return texts, at + 1
        texts += [text] * (depth > 0)
        depth += text == "{"
    return texts, len(tokens)


def letters_in_two_colours(tokens: Tokens) -> set[str]:
    colours: dict[str, set[str]] = defaultdict(set)
    groups, pending, at = [""], "", 0
    while at < len(tokens):
        text, after = tokens[at].text, at + 1
        if text in _PAINTING or text in ("\\color", "\\label", "\\begin", "\\end"):
            name, after = _argument(tokens, at)
            pending = "".join(name) if text in _PAINTING else ""
            groups[-1] = "".join(name) if text == "\\color" else groups[-1]
        elif text == "{":
            groups.append(pending or groups[-1])
        elif text == "}" and groups[1:]:
            groups.pop()
        elif text in known.LETTERS or text.isalpha():
            colours[text].add(pending or groups[-1])
        pending = pending if text in _PAINTING or text == " " else ""
        at = after
    return {letter for letter, seen in colours.items() if len(seen) > 1}


def notes_in(tokens: Tokens) -> Iterator[Note]:
    """Footnotes, tags, text between rows, and the words under or over a brace."""
    has_braces = any(token.text in _BRACES for token in tokens)
    after = 0
    for at, token in enumerate(tokens):
        if token.text in _BRACES:
            end = _argument(tokens, at)[1]
            mark = next((on for on in range(end, len(tokens)) if tokens[on].text not in _BEFORE_A_NOTE), end)
            note = "".join(_argument(tokens, mark)[0])
            if _CONDITION.match(note):
                yield Note("$", True)
        if at >= after and (token.text in _DROPPED_NOTES or (has_braces and token.text in known.TEXT)):
            texts, after = _argument(tokens, at)
            text = re.sub(r"\\\w*ref ?\{[^{}]*\}", " ", "".join(f"{t} " if t[1:] else t for t in texts))
            formulas = re.findall(r"\$[^$]*\$", text)
            words = re.sub(r"\\[A-Za-z]+|\\.|[{}~]", " ", re.sub(r"\$[^$]*\$", " $ ", text))
            is_tag = (
                token.text == "\\tag" and words.strip() == "$" and not re.search(r"[<>=]|\\[lg]e|\\in", text)
            )
            yield Note(words, bool(formulas) and not is_tag)


def numerals_with_a_point(tokens: Tokens) -> list[str]:
    """Those such as 10.000, in which the point may part the thousands."""
    return _THOUSANDS.findall("".join(token.text for token in tokens if token.text not in ("{", "}")))
