"""Breaks a formula, or a chain of relations with reasons, into lines that fit the page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from string import ascii_lowercase

from symbound.export.measure import TOKEN, text_width, width

_GAP = 22.0  # Between a formula and its reason, in points.
_INDENT = 10.0
_SIGN = 14.0
_OPENING = re.compile(r"[(\[]|\\\{|\\l(?:floor|ceil|angle)|\\[Bb]igg?l")
_CLOSING = re.compile(r"[)\]]|\\\}|\\r(?:floor|ceil|angle)|\\[Bb]igg?r")
_BREAK_BEFORE = ("+", "-", "=", ">", "<", r"\le", r"\ge", r"\cdot")


@dataclass(frozen=True)
class Link:
    """One relation of a chain: its sign, its right side, and why it holds."""

    sign: str
    right: str
    reason: str = ""


@dataclass(frozen=True)
class Row:
    """A line of an alignment: what is left of the alignment point, what is right of it, and a remark."""

    left: str
    right: str
    reason: str = ""


@dataclass(frozen=True)
class Layout:
    rows: tuple[Row, ...]
    # Reasons that did not fit beside their lines, by the letter that marks each sign.
    notes: tuple[tuple[str, str], ...] = ()


def lay_out(
    left: str, links: Sequence[Link], room: float, *, side_reasons: bool = True, flush: bool = False
) -> Layout:
    """The chain within `room` points. Reasons stand beside their lines if they fit there.

    With `flush` the alignment point is at the left margin, so that unlike chains can share a display.
    """
    if flush:
        lines = break_line(
            " ".join([left, *(f"{link.sign} {link.right}" for link in links)]), room - 2 * _INDENT
        )
        return Layout(tuple(Row("", r"\qquad " * bool(i) + line) for i, line in enumerate(lines)))
    reasons = max((_reason_width(link.reason) + _GAP for link in links if link.reason), default=0.0)
    widest = max((width(link.right) + _SIGN for link in links), default=0.0)
    if not reasons or (side_reasons and min(width(left), _INDENT) + widest + reasons <= room):
        return Layout(tuple(_rows(left, links, room - reasons)))
    letters = {
        reason: _letter(i) for i, reason in enumerate(dict.fromkeys(k.reason for k in links if k.reason))
    }
    marked = [
        Link(rf"\overset{{\text{{({letters[link.reason]})}}}}{{{link.sign}}}", link.right)
        if link.reason
        else link
        for link in links
    ]
    notes = tuple((letter, reason) for reason, letter in letters.items())
    return Layout(tuple(_rows(left, marked, room - 4)), notes)


def _letter(index: int) -> str:
    return ascii_lowercase[index % 26] * (index // 26 + 1)


def _reason_width(reason: str) -> float:
    parts = re.sub(r"\\(?:eq)?ref\{[^{}]*\}", "(00)", reason).split("$")
    return sum(map(text_width, parts[::2])) + sum(map(width, parts[1::2]))


def _rows(left: str, links: Sequence[Link], room: float) -> Iterator[Row]:
    beside = room - width(left) - _SIGN
    fits = all(width(link.right) <= beside for link in links)
    # A short left side keeps its place even if the right sides must then be broken.
    if links and (fits or (width(left) < room / 3 and all(_breaks_to(link.right, beside) for link in links))):
        indent, heads = "", [left]
    else:
        indent, heads, beside = r"\quad ", [], room - _INDENT - _SIGN
        first, *others = break_line(left, room)
        yield Row("", first)
        yield from (Row("", rf"\qquad {line}") for line in others)
    for link in links:
        first, *others = break_line(link.right, beside)
        rows = [Row(heads.pop() if heads else "", f"{indent}{link.sign} {first}")]
        rows += [Row("", (r"\qquad " if indent else r"\quad ") + line) for line in others]
        yield from (*rows[:-1], replace(rows[-1], reason=link.reason))


def _breaks_to(latex: str, room: float) -> bool:
    return _break_at_depth(latex, room, 0) is not None


def break_line(latex: str, room: float) -> list[str]:
    """The formula in lines, broken inside as few brackets as possible. A fraction or radical stays whole."""
    depths = sorted({0, *(depth for _, depth in _break_points(latex))})
    attempts = (_break_at_depth(latex, room, depth) for depth in depths)
    return next(filter(None, attempts), None) or _fill(latex, room, depths[-1])


def _break_at_depth(latex: str, room: float, depth: int) -> list[str] | None:
    lines = _fill(latex, room, depth)
    return lines if all(width(line) <= room for line in lines) else None


def _fill(latex: str, room: float, depth: int) -> list[str]:
    points = [0, *(position for position, own in _break_points(latex) if own <= depth), len(latex)]
    lines = [""]
    for start, end in pairwise(points):
        if lines[-1] and width(lines[-1] + latex[start:end]) > room:
            lines.append("")
        lines[-1] += latex[start:end]
    return [line.strip() for line in lines]


def _break_points(latex: str) -> Iterator[tuple[int, int]]:
    """Where a line may end, and inside how many brackets."""
    braces = depth = 0
    in_bars = sized = False
    for token in TOKEN.finditer(latex):
        text = token[0]
        braces += (text in ("{", r"\left", r"\begin")) - (text in ("}", r"\right", r"\end"))
        if not (braces or sized):
            depth += bool(_OPENING.fullmatch(text)) - bool(_CLOSING.fullmatch(text))
            in_bars ^= text == "|"
            if (
                text in _BREAK_BEFORE
                and latex[token.start() - 1] == " " == latex[token.end() : token.end() + 1]
            ):
                yield token.start(), depth + in_bars + (text == r"\cdot")
        sized = text.lower().startswith(r"\big")
