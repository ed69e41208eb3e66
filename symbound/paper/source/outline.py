"""Putting a `Document` together from what a reader meets, in the order in which it meets it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import cast, get_args

from symbound.errors import InputError, did_you_mean
from symbound.paper.source.document import (
    Declaration,
    DeclarationKind,
    Display,
    Document,
    Inline,
    Problem,
    Scope,
)
from symbound.paper.source.prose import BOUNDARY, BREAK, FORMULA, Prose
from symbound.paper.source.theorems import Theorems, is_proof
from symbound.tex.tokens import PARAGRAPH, Lexer, Position, Token, Tokens

MAX_DEPTH = 255  # TeX's own limit on groups.
MAX_NEARBY = 60
MAX_DECLARATIONS = 1_000
MAX_DISPLAY_TOKENS = 50_000
MAX_PROBLEMS = 200

_DECLARATION = re.compile(r"%+\s*(?P<name>symbound)\s*(?P<colon>:?)\s*(?P<kind>[^\W\d]*)\s*:?", re.IGNORECASE)
_KINDS: tuple[str, ...] = get_args(DeclarationKind)
_ENDS_SENTENCE = re.compile(
    r"(?<!\\right)\.(?:[\s}&]|\\(?:\W|nonumber|notag|qedhere)|\\(?:label|tag|end)\{[^{}]*\})*$"
)


def keep_declaration(comment: Token) -> Token | None:
    """The comment itself, if it is meant as a declaration."""
    match = _DECLARATION.match(comment.text)
    return comment if match and (match["colon"] or match["kind"] in _KINDS) else None


@dataclass(eq=False)
class _Frame:
    """An environment, or the paper itself."""

    scopes: tuple[Scope, ...] = ()
    declarations: tuple[Declaration, ...] = ()
    inherited: int = 0  # How many of the declarations came from outside.
    proof: Scope | None = None
    theorem: "_Frame | None" = None
    is_claim: bool = False
    stated: list[int] = field(default_factory=list)  # Inline maths of the statements around, by index.
    recent: list[int] = field(default_factory=list)  # Inline maths of the innermost statement or proof.
    setting: list[int] = field(default_factory=list)  # Inline maths of the running text that leads to them.


class Outline:
    def __init__(self, expand: Callable[[Lexer], Tokens]) -> None:
        self._expand = expand
        self.prose = Prose()
        self.theorems: Theorems[_Frame] = Theorems()
        self._frames = [_Frame()]
        self._spent_skips: set[Declaration] = set()
        self._section = 0
        self._paragraph_starts = (0, 0)  # Of the paragraph before and of this one, as counts of inline maths.
        self._paragraph_offset = 0
        self._inlines: list[tuple[Tokens, Position, tuple[Scope, ...]]] = []
        self._offsets: list[int] = []
        self._displays: list[tuple[Display, int, list[int], list[int]]] = []
        self._problems: dict[tuple[Position, str], Problem] = {}

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return self._frames[-1].scopes

    def report(self, position: Position, message: str, *, error: bool = False) -> None:
        self._problems.setdefault((position, message), Problem(position, message, error))
        if len(self._problems) > MAX_PROBLEMS:
            first = next(iter(self._problems.values()))
            raise InputError(
                f"{first.position}: {first.message} Reading stopped after {MAX_PROBLEMS} more problems."
            )

    def paragraph(self) -> None:
        if self.prose.length > self._paragraph_offset:
            self.prose.add(BREAK)
            self._paragraph_offset = self.prose.length
            self._paragraph_starts = (self._paragraph_starts[1], len(self._inlines))

    def item(self) -> None:
        self.paragraph()

    def heading(self, title: str) -> None:
        self.prose.add(BOUNDARY)
        self._section += 1
        self._paragraph_starts = (len(self._inlines),) * 2
        self.theorems.forget()

    def begin(self, environment: str, position: Position) -> None:
        if len(self._frames) > MAX_DEPTH:
            raise InputError(f"{position}: environments are nested more than {MAX_DEPTH} deep.")
        outer, scope = self._frames[-1], Scope(environment, position)
        frame = replace(
            outer, scopes=(*outer.scopes, scope), inherited=len(outer.declarations), is_claim=False
        )
        self._frames.append(frame)
        frame.is_claim = self.theorems.is_claim(environment)
        if not (self.theorems.is_statement(environment) or is_proof(environment)):
            return
        self.prose.add(BOUNDARY)
        frame.recent = []
        if outer.proof or outer.theorem:
            frame.stated = (outer.stated + outer.recent[-MAX_NEARBY:])[-MAX_NEARBY:]
        else:
            frame.setting = self._in_last_paragraphs(outer)
        if not is_proof(environment):
            frame.theorem = frame
            return
        frame.proof = scope
        theorem = self.theorems.take()
        if theorem and not (outer.theorem and outer.theorem.scopes[-1] in outer.scopes):
            frame.theorem = theorem
            frame.stated = frame.stated + theorem.recent[:MAX_NEARBY]
            frame.setting = theorem.setting + frame.setting
            frame.declarations += theorem.declarations[theorem.inherited :]

    def end(self, environment: str) -> None:
        """Close the innermost environment of this name, if there is one."""
        if all(scope.environment != environment for scope in self.scopes):
            return
        while True:
            frame = self._frames.pop()
            if frame.recent is not self._frames[-1].recent:
                self.prose.add(BOUNDARY)
                if frame.is_claim:
                    self.theorems.stated(frame, frame.scopes[-1].environment)
                elif frame.proof is frame.scopes[-1]:
                    self.theorems.forget()
            if frame.scopes[-1].environment == environment:
                return

    def name_theorem(self, name: str) -> None:
        """Give the theorem being stated a label, or a command that restates it."""
        theorem = self._frames[-1].theorem
        if theorem and theorem.scopes[-1] in self.scopes:
            self.theorems.named[name] = theorem

    def declare(self, comment: Token) -> None:
        match = _DECLARATION.match(comment.text)
        assert match is not None
        kind, rest = match["kind"].lower(), comment.text[match.end() :]
        kind = kind if kind in _KINDS else kind.removesuffix("s")
        start = Position(comment.file, comment.line, comment.column + match.end())
        tokens = self._expand(Lexer(rest, start)) if kind != "skip" else ()
        frame = self._frames[-1]
        if not match["colon"]:
            fault = f'A declaration needs a colon: "% symbound: {kind}".'
        elif kind not in _KINDS:
            fault = f'"{match["kind"]}" is not a declaration: those are {", ".join(_KINDS)}.'
            fault += did_you_mean(kind, _KINDS)
        elif kind != "skip" and all(token.text.isspace() for token in tokens):
            fault = f'Nothing follows "{kind}".'
        elif len(frame.declarations) >= MAX_DECLARATIONS:
            fault = f"More than {MAX_DECLARATIONS:,} declarations are in force."
        else:
            frame.declarations += (Declaration(cast(DeclarationKind, kind), tokens, comment.position),)
            return
        self.report(comment.position, fault, error=True)

    def inline(self, tokens: Tokens, position: Position) -> None:
        tokens = self._without_declarations(tokens)
        self._frames[-1].recent.append(len(self._inlines))
        self._inlines.append((tokens, position, self.scopes))
        self._offsets.append(self.prose.length)
        self._stand_in(tokens)

    def display(self, environment: str, tokens: Tokens, position: Position) -> None:
        """Add a display. Declarations among its tokens hold for it alone."""
        self._frames.append(replace(self._frames[-1]))
        tokens = self._without_declarations(tokens)
        if any(not token.text.isspace() for token in tokens):
            self._add_display(environment, tokens, position)
        self._frames.pop()

    def _without_declarations(self, tokens: Tokens) -> Tokens:
        for token in tokens:
            if token.text[0] == "%":
                self.declare(token)
        return tuple(token for token in tokens if token.text[0] != "%" and token.text != PARAGRAPH)

    def _add_display(self, environment: str, tokens: Tokens, position: Position) -> None:
        frame = self._frames[-1]
        declarations = frame.declarations
        if skips := {declaration for declaration in declarations if declaration.kind == "skip"}:
            declarations = tuple(item for item in declarations if item not in self._spent_skips)
            self._spent_skips |= skips
            self._forget(skips)
        if len(tokens) > MAX_DISPLAY_TOKENS:
            self.report(position, f"This display has more than {MAX_DISPLAY_TOKENS:,} tokens.", error=True)
            return
        nearby = (
            frame.recent[-MAX_NEARBY:] if frame.proof or frame.theorem else self._in_last_paragraphs(frame)
        )
        display = Display(
            tokens,
            position,
            environment,
            scopes=frame.scopes,
            proof=frame.proof,
            theorem=frame.theorem.scopes[-1] if frame.theorem else None,
            section=self._section,
            declarations=declarations,
        )
        self._displays.append((display, self.prose.length, frame.stated + nearby, frame.setting))
        self._stand_in(tokens)

    def _in_last_paragraphs(self, frame: _Frame) -> list[int]:
        return [index for index in frame.recent[-MAX_NEARBY:] if index >= self._paragraph_starts[0]]

    def _forget(self, skips: set[Declaration]) -> None:
        for frame in self._frames:
            frame.inherited -= len(skips.intersection(frame.declarations[: frame.inherited]))
            frame.declarations = tuple(item for item in frame.declarations if item not in skips)

    def _stand_in(self, formula: Tokens) -> None:
        ending = "".join(token.text for token in formula[-60:])
        self.prose.add(f"{FORMULA}. " if _ENDS_SENTENCE.search(ending) else FORMULA)

    def document(self, file: str, sources: Mapping[str, str]) -> Document:
        inlines: dict[int, Inline] = {}

        def inline(index: int) -> Inline:
            if index not in inlines:
                tokens, position, scopes = self._inlines[index]
                offset = self._offsets[index]
                before, after = self.prose.before(offset), self.prose.after(offset + len(FORMULA))
                inlines[index] = Inline(tokens, position, before, after, scopes)
            return inlines[index]

        displays = []
        for display, offset, earlier, setting in self._displays:
            after = offset + len(FORMULA)
            # Authors leave out the full stop of a display, so a capital letter shows a new sentence too.
            end = after if self.prose.after(after)[:1].isupper() else self.prose.sentence_end(after)
            later = range(bisect_left(self._offsets, after), bisect_left(self._offsets, end))
            displays.append(
                replace(
                    display,
                    nearby=tuple(inline(index) for index in (*earlier, *later)),
                    setting=tuple(map(inline, setting)),
                    before=self.prose.before(offset, across_breaks=True),
                    after=self.prose.after(self.prose.next_words(after)),
                )
            )
        return Document(file, tuple(displays), tuple(self._problems.values()), sources)
