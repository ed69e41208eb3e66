"""Walking through a Markdown file whose mathematics is LaTeX between dollar signs."""

import re
from bisect import bisect_right

from symbound.paper.source.outline import Outline, keep_declaration
from symbound.tex.macros import standard
from symbound.tex.macros.expander import Expander
from symbound.tex.tokens import Lexer, Position, Token

_DISPLAYS = "|".join(sorted(standard.DISPLAYS))
_PIECE = re.compile(
    rf"""
      ^[ \t>]*(?P<fence>`{{3,}}+|~{{3,}}+)(?P<language>[^\n`]*)\n
        (?P<fenced>.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
    | <!--(?P<comment>.*?)(?:-->|\Z)
    | ^[ \t]*(?P<declaration>%[^\n]*)
    | ^(?P<heading>\#{{1,6}}[ \t][^\n]*)
    | ^[ \t>]*[*_]{{1,3}}(?P<statement>(?i:proof|theorem|lemma|proposition|corollary|claim))\b
    | (?<!`)(?P<ticks>`++)[^\n]{{1,1000}}?(?<!`)(?P=ticks)(?!`)
    | (?P<display>\$\$|^[ \t]*\\\[|(?=\\begin\{{(?P<environment>(?:{_DISPLAYS})\*?)\}})\\)
    | \$(?!\d(?:[^$\\]|\\.){{0,1000}}+(?<=\s)\$)  # Not a price.
        `?(?P<inline>(?:[^$\\\n`]|\\.|\n(?![ \t]*\n)){{1,1000}}+)`?\$(?![\d$])
    | \\\((?P<bracketed>[^\n]{{1,1000}}?)\\\)
    | (?P<qed>[∎□■]|\bQ\.?E\.?D\b)
    | (?P<blank>\n[ \t>]*(?=\n))
    | \\[\\$`]
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)
_WRAPPED = re.compile(rf"\s*\\begin\{{({_DISPLAYS})(\*?)\}}(?:\{{\d+\}})?(.*)\\end\{{\1\2\}}\s*", re.DOTALL)
_END_MARKS = (["\\square"], ["\\blacksquare"], ["\\Box"], ["\\qed"])
_SECTION_START = re.compile(r"\n[ \t]*\n#{1,6}[ \t]")


class MarkdownReader:
    def __init__(self, file: str, text: str) -> None:
        self.outline = Outline(lambda lexer: self._expander.formula(lexer))
        self._file, self._text = file, text
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._expander: Expander = Expander.for_latex(self.outline.report)

    def read(self) -> Outline:
        index = 0
        while piece := _PIECE.search(self._text, index):
            self.outline.prose.add(self._text[index : piece.start()])
            if piece["display"]:
                index = self._display(piece)
            else:
                self._take(piece)
                index = piece.end()
        self.outline.prose.add(self._text[index:])
        return self.outline

    def _position(self, index: int) -> Position:
        line = bisect_right(self._line_starts, index)
        return Position(self._file, line, index - self._line_starts[line - 1] + 1)

    def _take(self, piece: re.Match[str]) -> None:
        if piece["fence"] and piece["language"].strip(" {}") == "math":
            self._add_display(piece.start("fence"), *piece.span("fenced"))
        elif piece["comment"]:
            for line in re.finditer(r"[^\n]+", piece["comment"]):
                self._declare("%" + line[0], piece.start("comment") + line.start() - 1)
        elif piece["declaration"]:
            self._declare(piece["declaration"], piece.start("declaration"))
        elif piece["heading"]:
            self._end_statement()
            self.outline.heading(piece["heading"])
        elif piece["statement"]:
            self._end_statement()
            self.outline.begin(piece["statement"].lower(), self._position(piece.start("statement")))
        elif piece.lastgroup in ("inline", "bracketed"):
            start = self._position(piece.start(piece.lastgroup))
            tokens = self._expander.formula(Lexer(piece[piece.lastgroup], start))
            if [token.text for token in tokens] in _END_MARKS:
                self._end_statement()
            else:
                self.outline.inline(tokens, self._position(piece.start()))
        elif piece["qed"]:
            self._end_statement()
        elif piece["blank"]:
            self.outline.paragraph()

    def _end_statement(self) -> None:
        for scope in self.outline.scopes:
            self.outline.end(scope.environment)

    def _declare(self, comment: str, index: int) -> None:
        if token := keep_declaration(Token(comment, *self._position(index))):
            self.outline.declare(token)

    def _display(self, piece: re.Match[str]) -> int:
        """Add the display that opens here, and return where it ends."""
        name = piece["environment"]
        opener = f"\\begin{{{name}}}" if name else piece["display"].strip()
        closer = f"\\end{{{name}}}" if name else {"$$": "$$", "\\[": "\\]"}[opener]
        end = self._text.find(closer, piece.end())
        if end < 0 or _SECTION_START.search(self._text, piece.end(), end):
            message = f"This {opener} has no {closer}, so the formula is left out."
            self.outline.report(self._position(piece.start()), message)
            return piece.end()
        span = (piece.start(), end + len(closer)) if name else (piece.end(), end)
        self._add_display(piece.start(), *span)
        return end + len(closer)

    def _add_display(self, opening: int, start: int, end: int) -> None:
        position, body, environment = self._position(opening), self._text[start:end], "displaymath"
        if _QUOTE_MARKS.match(self._text, self._line_starts[position.line - 1]):
            body = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), body)
        if (wrapped := _WRAPPED.fullmatch(body)) and f"\\end{{{wrapped[1]}" not in wrapped[3]:
            environment, body, start = wrapped[1], wrapped[3], start + wrapped.start(3)
        tokens = self._expander.formula(Lexer(body, self._position(start), keep_declaration))
        self.outline.display(environment, tokens, position)
