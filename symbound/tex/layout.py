"""Turns expanded tokens into atoms, taking arguments as TeX does and dropping what is only typography."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from symbound.formula.errors import MAX_NESTING
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Gap, Shape, TexError, spell
from symbound.tex.brackets import pair_brackets
from symbound.tex.signs import as_meant
from symbound.tex.tidy import accented, in_font, join_signs, named, settle_groups
from symbound.tex.tokens import Token

_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-", strict=True))
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True))
_VULGAR = {"½": "12", "⅓": "13", "⅔": "23", "¼": "14", "¾": "34"}
_INFIX = {"\\over": "\\frac", "\\choose": "\\binom"}
_ALIGNMENTS = frozenset({"split", "aligned", "gathered", "alignedat", "multlined", "lgathered", "subarray"})
_WITH_COLUMNS = frozenset({"array", "subarray", "alignedat", "tabular"})
_DIMENSION = re.compile(r"[-+ ]*[\d.]+ ?(?:pt|em|ex|mm|cm|in|mu)")
_SKIP = re.compile(rf"{_DIMENSION.pattern}|[-+ \d.]*\\(?:jot|\w*skip|\w*amount)")
_POINTS = {"pt": 1, "em": 10, "ex": 4.3, "mm": 2.85, "cm": 28.5, "in": 72.3, "mu": 0.56, "bp": 1, "px": 1}
_WIDE_POINTS = 8
_NUDGE_POINTS = 1.5
_SMALL = re.compile("script|tiny|small|footnote|scalebox")
_ORDER_NAME = re.compile("(?![ivx]+$|def$|iid$|ind$)[a-z]{2,3}|CX|ST|ICX|LR")
_OPEN_TABLE = re.compile(r"\\begin\{(array|matrix|aligned|alignedat|split|gathered)\}")
_BEFORE_A_SYSTEM = {None, "\\\\", *known.IMPLICATIONS}
"""After anything else, a brace around rows is a value by cases."""
_OPEN_ENDS = {*"+-=<>/", *known.RELATIONS, *known.commands("leq geq leqslant geqslant cdot times")}
_GOING_ON = re.compile(r"(?:[&~]|\\q?quad|\\[,;:!\\])*(?:[-+=<>]|\\[lg]eq?|\\cdot|\\times)")
_BRACES = ("\\underbrace", "\\overbrace", "\\underbracket", "\\overbracket")
_JOINS = known.commands("cdot times circ otimes oplus cup cap wedge vee") | {*"+-,;*"}
_TAG = re.compile(r"\((?:[0-9.]+|[a-z]|[ivx]+|\*+)\)")
_UP_TO_CONSTANTS = known.commands("lesssim gtrsim asymp")
_DEFINING = re.compile(r"def|\\triangle|\\Delta|\\vartriangle|^\{?\.\}?$")
_SIDED_BARS = {"\\lvert": ("|", "left"), "\\rvert": ("|", "right")} | {
    "\\lVert": ("\\|", "left"),
    "\\rVert": ("\\|", "right"),
}


def _points(length: str) -> float | None:
    match = re.fullmatch(r"\+?(-?(?:\d+\.?\d*|\.\d+))([a-z]{2})", length.replace(" ", ""))
    return float(match[1]) * _POINTS[match[2]] if match and match[2] in _POINTS else None


def _gap_of(length: str) -> Gap:
    """A skip as long as a quad sets things apart. A length that cannot be worked out is taken to be one."""
    if (points := _points(length)) is None:
        return Gap.NONE if length.lstrip().startswith("-") else Gap.WIDE
    return Gap.WIDE if points >= _WIDE_POINTS else Gap.THIN if points > 0 else Gap.NONE


def _repeats_one_item(atoms: Sequence[Atom]) -> bool:
    """As a + … + a + b does, where nothing after the dots says how far they go."""
    runs = [run.split() for run in " ".join(spell(join_signs([*atoms]))).split("\\dots")]
    for before, after in pairwise(runs):
        has_join = after[:1] == before[-1:] and len(before) > 1 and after[0] in _JOINS
        left, right = (before[:-1], after[1:]) if has_join else (before, after)
        is_repeated = any(left[-length:] == right[:length] for length in range(1, len(right) + 1))
        if is_repeated or {*after} <= {*before, *"),]"}:
            return True
    return False


def lay_out(tokens: Sequence[Token]) -> list[Atom]:
    """The atoms of a formula or of a whole display, with brackets paired."""
    return as_meant(pair_brackets(_Layout(tokens).run("")))


def _annotate(sign: Atom, note: list[Atom], remark: str) -> None:
    """Put a note, which was typed as `remark`, over or under a relation sign."""
    if sign.text == "=" and _DEFINING.search(remark):
        sign.text = ":="
    elif sign.text == "=" and re.fullmatch(r"\W*(?:\w+\W+)?[dD]\W*", remark.replace("(", "x")):
        sign.text = "\\sim"
    else:
        sign.note = [*sign.note, *pair_brackets(note)]


def _names_an_order(sign: Atom, note: list[Atom]) -> bool:
    """A few small letters that are no tag make another order, as cx makes the convex one."""
    name = "".join(atom.text for atom in note)
    return sign.is_sign("<", "\\le", ">", "\\ge") and _ORDER_NAME.fullmatch(name) is not None


def _as_a_list(rows: list[Atom]) -> list[Atom]:
    return [replace(atom, text=",") if atom.is_sign("\\\\") else atom for atom in rows]


class _Layout:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.texts = [token.text for token in tokens]
        self.index = 0
        self.depth = 0
        self.gap = Gap.NONE

    def run(self, end: str) -> list[Atom]:
        """The atoms up to the token `end`, which is consumed, or up to the last token."""
        opened = self.index - 1
        atoms: list[Atom] = []
        while self.index < len(self.texts) and self.texts[self.index] != end:
            if font := known.FONT_SWITCHES.get(self.texts[self.index]):
                self.index += 1
                atoms += in_font(font, self.nested(end))
                break
            atoms += self.next()
        else:
            if end and self.index == len(self.texts):
                atoms.append(Atom(Shape.FAULT, f"A closing {end} is missing.", opened, opened + 1))
            self.index = min(self.index + 1, len(self.texts))
        for place, atom in enumerate(atoms):
            if atom.shape is Shape.SIGN and atom.text in _INFIX:
                parts = (self.finished(atoms[:place]), self.finished(atoms[place + 1 :]))
                return [Atom(Shape.COMMAND, _INFIX[atom.text], max(opened, 0), self.index, parts)]
        return join_signs(settle_groups(atoms))

    def nested(self, end: str) -> list[Atom]:
        self.descend()
        atoms = self.run(end)
        self.depth -= 1
        return atoms

    def descend(self) -> None:
        self.depth += 1
        if self.depth > 2 * MAX_NESTING:
            raise TexError(f"The formula is nested more than {MAX_NESTING} deep, which is the limit.")

    @staticmethod
    def finished(atoms: list[Atom]) -> list[Atom]:
        return join_signs(settle_groups(atoms))

    def peek(self) -> str:
        while self.index < len(self.texts) and self.texts[self.index] == " ":
            self.index += 1
        return self.texts[self.index] if self.index < len(self.texts) else ""

    def accept(self, text: str) -> bool:
        found = self.peek() == text
        self.index += found
        return found

    def argument(self) -> list[Atom]:
        if self.accept("{"):
            return self.nested("}")
        if self.peek() in ("", "}", "&", "\\\\", "^", "_"):
            return [Atom(Shape.FAULT, "An argument is missing.", self.index - 1, self.index)]
        return self.next()

    def verbatim(self, opening: str = "{", closing: str = "}") -> list[str]:
        """The tokens of an argument that is not mathematics."""
        if not self.accept(opening):
            self.index += bool(self.peek())
            return self.texts[self.index - 1 : self.index]
        start, level = self.index, 1
        while level and self.index < len(self.texts):
            level += (self.texts[self.index] == opening) - (self.texts[self.index] == closing)
            self.index += 1
        if level:
            raise TexError(f"A closing {closing} is missing.", Atom(Shape.SIGN, opening, start - 1, start))
        return self.texts[start : self.index - 1]

    def skip_options(self) -> None:
        self.accept("*")
        if self.peek() == "[":
            self.verbatim("[", "]")

    def next(self) -> list[Atom]:
        """The atoms that the next token stands for, with its arguments."""
        start = self.index
        written = self.texts[start]
        self.index += 1
        if self.skips_space(written):
            return []
        gap, self.gap = self.gap, Gap.NONE
        self.descend()
        atoms = self.visible(known.SYNONYMS.get(written, written), start)
        self.depth -= 1
        if atoms:
            atoms[0].gap = max(gap, atoms[0].gap)
            atoms[0].start = start
            atoms[-1].stop = self.index
        else:
            self.gap = max(gap, self.gap)
        return atoms

    def skips_space(self, text: str) -> bool:
        if text in known.THIN_SPACES:
            self.gap = Gap.WIDE if self.gap else Gap.THIN
        elif text in known.WIDE_SPACES:
            self.gap = Gap.WIDE
        elif text in known.SKIPS:
            self.accept("*")
            if length := _DIMENSION.match("".join(self.texts[self.index : self.index + 12])):
                self.index += length.end()
            self.gap = max(self.gap, _gap_of(length[0] if length else "".join(self.verbatim())))
        elif text in known.DROPPED:
            if known.DROPPED[text] or self.peek() == "[":
                self.skip_options()
            for _ in range(known.DROPPED[text]):
                self.verbatim()
        else:
            return text in known.INVISIBLE
        return True

    def visible(self, text: str, start: int) -> list[Atom]:
        def atom(shape: Shape, name: str = text, *parts: list[Atom]) -> list[Atom]:
            return [Atom(shape, name, start, self.index, parts)]

        if text in known.LETTERS or (len(text) == 1 and text.isalpha()):
            return atom(Shape.LETTER)
        if text.isdigit() and text.isascii():
            return atom(Shape.DIGIT)
        if text in ("^", "_"):
            return atom(Shape.SCRIPT, text, self.argument())
        if text == "{":
            return atom(Shape.GROUP, "", self.nested("}"))
        if text == "}":
            return atom(Shape.FAULT, "This } closes nothing.")
        if text in _RAISED or text in _LOWERED:
            return self.small_digits(_RAISED if text in _RAISED else _LOWERED, start)
        if text in _VULGAR:
            return atom(Shape.COMMAND, "\\frac", *(atom(Shape.DIGIT, digit) for digit in _VULGAR[text]))
        if text in ("\\frac", "\\binom"):
            return atom(Shape.COMMAND, text, self.argument(), self.argument())
        if text == "\\sqrt":
            degree = [self.nested("]")] if self.accept("[") else []
            return atom(Shape.COMMAND, text, self.argument(), *degree)
        if text in known.SIZES:
            return self.delimiter(text, start)
        if text in _SIDED_BARS:
            bar, side = _SIDED_BARS[text]
            return [Atom(Shape.SIGN, bar, start, self.index, size=side)]
        if text == "\\\\":
            # With amsmath, a star or a bracket belongs to the line break only if no space comes between.
            self.index += self.texts[self.index : self.index + 1] == ["*"]
            if self.texts[self.index : self.index + 1] == ["["] and _SKIP.match(
                "".join(self.texts[self.index + 1 : self.index + 12])
            ):
                self.skip_options()
            return atom(Shape.SIGN)
        if text == "\\because":
            return atom(Shape.WORD, "because")
        if text == "\\eqno":
            return atom(Shape.SIGN, "&") + atom(Shape.SIGN, "&")
        if text in known.STEP_RELATIONS:
            return self.with_tag(*atom(Shape.SIGN))
        decorated = self.decoration(text, start)
        return atom(Shape.SIGN) if decorated is None else decorated

    def with_tag(self, sign: Atom, *, is_stacked: bool = False) -> list[Atom]:
        """A script that cites something is a note. Most others make a relation of their own, as in ≤_st."""
        before, mark, start = self.index, self.peek(), self.index
        if mark not in ("^", "_"):
            self.index = before
            return [sign]
        self.index += 1
        note = self.argument()
        text = "".join(atom.text for atom in note)
        is_cited = "(ref)" in text or ((is_stacked or mark == "^") and _TAG.fullmatch(text))
        is_limit = is_stacked and any(atom.is_sign("\\to") for atom in note)
        if is_cited or is_limit or sign.text + text == "=def" or sign.text in _UP_TO_CONSTANTS:
            _annotate(sign, note, text)
            return [sign]
        return [sign, Atom(Shape.SCRIPT, mark, start, self.index, (note,))]

    def skip_note(self, mark: str) -> None:
        self.accept("\\limits")
        if self.accept(mark):
            self.argument()

    def wrapped(self, command: str) -> list[Atom]:
        if command == "\\smash":
            self.skip_options()
        shown = self.argument()
        if command == "\\substack":
            return _as_a_list(shown)
        if command == "\\mathop" and len(shown) == 1 and shown[0].is_among(known.STEP_RELATIONS):
            self.accept("\\limits")
            return self.with_tag(shown[0], is_stacked=True)
        return shown

    def braced(self, command: str, start: int) -> list[Atom]:
        """What a brace is over or under. Its note may stand after a \\mathop that holds it."""
        shown = self.argument()
        mark, end = "_" if "under" in command else "^", self.index
        after = [text for text in self.texts[end : end + 6] if text not in (" ", "\\limits")]
        if self.texts[max(start - 2, 0) : start] == ["\\mathop", "{"] and after[:2] == ["}", mark]:
            self.accept("}")
            self.skip_note(mark)
            self.index -= 1
            self.texts[self.index] = "}"  # The group of the \mathop now ends after the note.
        else:
            self.skip_note(mark)
        if _repeats_one_item(shown):
            return [Atom(Shape.FAULT, f"The count at this {command} is not read.", start, self.index)]
        return [Atom(Shape.GROUP, "", start, self.index, (shown,), size="brace")]

    def box(self, command: str, start: int) -> list[Atom]:
        """Its content, unless it is mirrored, or is moved so far that it may pass for a script."""
        self.accept("*")
        if command == "\\colorbox":
            self.skip_options()
        settings = ["".join(self.verbatim()) for _ in range(known.BOXES[command])]
        while self.peek() == "[":
            settings.append("".join(self.verbatim("[", "]")))
        has_formula = self.peek() == "{" and "$" in self.texts[self.index : self.index + 4]
        shown = self.prose(command, start) if has_formula else self.argument()
        if command == "\\raisebox":
            before = (text for text in reversed(self.texts[:start]) if text not in {"{", *known.INVISIBLE})
            is_script = next(before, "") in ("^", "_") and self.peek() == "}"
            lift = 0 if settings[0] == "\\depth" else _points(settings[0])
            is_small = any(map(_SMALL.search, self.texts[start : self.index]))
            is_layout = is_script or (lift is not None and abs(lift) < _NUDGE_POINTS and not is_small)
        else:
            is_layout = not any("-" in setting or not setting.strip("0. ") for setting in settings)
        # Small shifts and scales add up.
        is_layout &= "\\raisebox" not in self.texts[start + 1 : self.index]
        fault = Atom(Shape.FAULT, f"This {command} may change what its content means.", start, self.index)
        return [Atom(Shape.GROUP, "", start, self.index, (shown,)) if is_layout else fault]

    def decoration(self, text: str, start: int) -> list[Atom] | None:
        if text in known.FONTS:
            return in_font(text, self.argument())
        if text in known.ACCENTS:
            return accented(text, self.argument(), start)
        if text in known.TEXT:
            return self.prose(text, start)
        if text in known.REFERENCES:
            self.skip_options()
            self.verbatim()
            return [Atom(Shape.WORD, "(ref)", start, self.index)]
        if text == "\\operatorname":
            self.accept("*")
            return [replace(atom, size="operator") for atom in in_font("\\mathrm", self.argument())]
        if text in known.WRAPPERS:
            return self.wrapped(text)
        if text in known.BOXES:
            return self.box(text, start)
        if text in _BRACES:
            return self.braced(text, start)
        if text in ("\\overset", "\\stackrel", "\\underset"):
            return self.stacked(text, start)
        return self.environment(start) if text == "\\begin" else None

    def small_digits(self, table: dict[str, str], start: int) -> list[Atom]:
        while self.index < len(self.texts) and self.texts[self.index] in table:
            self.index += 1
        digits = [
            Atom(Shape.SIGN if table[text] == "-" else Shape.DIGIT, table[text], start, self.index)
            for text in self.texts[start : self.index]
        ]
        return [Atom(Shape.SCRIPT, "^" if table is _RAISED else "_", start, self.index, (digits,))]

    def delimiter(self, command: str, start: int) -> list[Atom]:
        if self.accept("."):
            return []
        size, atoms = known.SIZES[command], self.argument()
        if len(atoms) == 1 and atoms[0].shape is Shape.SIGN:
            side = {"l": "left", "r": "right", "m": "middle"}.get(command[-1], size)
            atoms[0].size = atoms[0].size or side
            atoms[0].text = {"<": "\\langle", ">": "\\rangle"}.get(atoms[0].text, atoms[0].text)
        if size == "left" and len(atoms) == 1 and atoms[0].is_sign("\\{") and self.opens_cases():
            before = (text for text in reversed(self.texts[:start]) if text not in {"&", *known.INVISIBLE})
            after = "".join(self.texts[self.index :]).replace(" ", "").partition("\\right.")[2]
            last = next(before, None)
            is_carried_over = last == "\\\\" and next((t for t in before if t != last), None) in _OPEN_ENDS
            if last in _BEFORE_A_SYSTEM and not is_carried_over and not _GOING_ON.match(after):
                return []
            self.accept("\\begin")
            return self.environment(start, is_cases=True)
        return atoms

    def opens_cases(self) -> bool:
        """Whether a table comes next, and then the invisible partner of a brace."""
        if self.peek() != "\\begin":
            return False
        rest = "".join(self.texts[self.index :]).replace(" ", "")
        table = _OPEN_TABLE.match(rest)
        return table is not None and rest.partition(f"\\end{{{table[1]}}}")[2].startswith("\\right.")

    def stacked(self, command: str, start: int) -> list[Atom]:
        note_start = self.index
        note = self.argument()
        remark = "".join(self.texts[note_start : self.index])
        base = self.argument()
        is_sign = len(base) == 1 and base[0].is_among(known.RELATIONS | known.IMPLICATIONS)
        if is_sign and not _names_an_order(base[0], note):
            _annotate(base[0], note, remark)
            return base
        return [
            *base,
            Atom(Shape.SCRIPT, "_" if command == "\\underset" else "^", start, self.index, (note,)),
        ]

    def prose(self, command: str, start: int) -> list[Atom]:
        """Words, with the formulas between their $ signs set aside."""
        opening = self.index
        tokens = self.verbatim()
        stop, words, formulas = self.index, "", []
        self.index = stop - len(tokens) - (stop - opening > len(tokens) and self.texts[stop - 1] == "}")
        last = self.index + len(tokens)
        while self.index < last:
            text = self.texts[self.index]
            self.index += 1
            if text == "$" and "$" in self.texts[self.index : last]:
                formulas.append(self.nested("$"))
                words += "$"
            elif text in known.DROPPED or text in known.REFERENCES or known.BOXES.get(text):
                self.verbatim()
            elif text in known.THIN_SPACES | known.WIDE_SPACES:
                words += " "
            elif text not in ("{", "}") and text not in known.TEXT and text not in known.FONT_SWITCHES:
                words += "" if text != " " and text in known.INVISIBLE else text
        self.index = max(stop, self.index)
        if "intertext" in command:
            return [Atom(Shape.SIGN, "\\\\", start, stop)]
        if words.strip() == "$" and formulas:
            return formulas[0]
        if not words.strip():
            return []
        if words in known.WITH_ARGUMENTS:
            return [Atom(Shape.FAULT, f"{words} has nothing to act on.", start, stop)]
        if command == "\\textbf" and len(words) == 1:
            return [Atom(Shape.LETTER, f"\\mathbf{{{words}}}", start, stop)]
        return [replace(named(words, start, stop), parts=tuple(formulas))]

    def environment(self, start: int, *, is_cases: bool = False) -> list[Atom]:
        name = "".join(self.verbatim()).rstrip("*")
        if name in _ALIGNMENTS | _WITH_COLUMNS and self.texts[self.index : self.index + 3 : 2] == ["[", "]"]:
            self.skip_options()
        if name in _WITH_COLUMNS:
            self.verbatim()
        body = self.nested("\\end")
        if self.peek() == "{":
            self.verbatim()
        if is_cases:
            return [Atom(Shape.TABLE, "cases", start, self.index, (body,))]
        if name in ("array", "subarray") and self.texts[max(start - 2, 0) : start] == ["_", "{"]:
            return _as_a_list(body)
        if name in _ALIGNMENTS or (name == "array" and start == self.first_visible()):
            return body
        return [Atom(Shape.TABLE, name, start, self.index, (body,))]

    def first_visible(self) -> int:
        return next(index for index, text in enumerate(self.texts) if text not in known.INVISIBLE)
