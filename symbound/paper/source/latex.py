"""Walking through a LaTeX paper and the files that it takes in."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from symbound.paper.source.formulas import bare_name, is_display, read_formula
from symbound.paper.source.inclusion import Inclusion
from symbound.paper.source.outline import Outline, keep_declaration
from symbound.paper.source.prose import REFERENCE
from symbound.paper.source.sources import Sources
from symbound.paper.source.theorems import is_proof
from symbound.tex.macros import standard, touching
from symbound.tex.macros.expander import Expander
from symbound.tex.macros.primitives import BEGIN, END
from symbound.tex.macros.stream import Malformed, text_of
from symbound.tex.tokens import PARAGRAPH, SPACE, Lexer, Position, Token, untokenize

_PLAIN_TEXT = re.compile(r"(?:[^\\{}$%~\n]+|\n(?![^\S\n]*\n))+")
_VERB = re.compile(r"\*?(\S)[^\n]*?\1")
_RAW_ARGUMENT = re.compile(r"\s*\{(?:[^{}\n]|\{[^{}\n]*\})*\}")
_OPTIONS = re.compile(r"\[[^\]\n]*\]")
_REST_OF_FILE = re.compile(r".*", re.DOTALL)
_PREAMBLE = re.compile(r"(?:%[^\n]*+|\\(?!begin *\{document\}).|[^%\\]++)*+(?=\\begin)", re.DOTALL)
_MARKUP = re.compile(r"\\[A-Za-z@]+ ?|\\[^ ]|[{}\\]")
_NAME_OF_A_KIND = re.compile(r"\\([a-z]+)name\b")
_HIDING = ("\\excludecomment", "\\excludeversion", "\\lstnewenvironment", "\\DefineVerbatimEnvironment")
_NUMBERING = ("\\appendix", "\\numberwithin", "\\counterwithin", "\\counterwithout", "\\setcounter")
_FLOATS = frozenset({"tikzpicture", "pgfpicture", "picture", "pspicture", "figure", "figure*", "table"})


class LatexReader:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._expander = Expander.for_latex(self._report)
        self.outline = Outline(self._expander.formula, lambda: self._expander.gap)
        self._stream = self._expander.stream
        self._inclusion = Inclusion(sources, self._expander, self._read_file)
        self._hidden: set[str] = set()
        self._titles: dict[str, list[Token]] = {}
        self._in_package = self._in_preamble = self._in_body = self._ended = False
        self._for_begin_document: list[list[Token]] = []
        self._commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(("$", "\\(", "\\["), self._formula),
            PARAGRAPH: lambda _: self.outline.paragraph(),
            "\\item": lambda _: self.outline.item(),
            **dict.fromkeys(standard.HEADINGS, self._heading),
            **dict.fromkeys(standard.REFERENCES | standard.CITATIONS, self._reference),
            **self._inclusion.commands,
            "\\documentclass": self._document_class,
            **dict.fromkeys(("\\verb", "\\Verb", "\\lstinline", "\\mintinline"), self._verb),
            **dict.fromkeys(("\\url", "\\href", "\\path"), lambda _: self._stream.raw(_RAW_ARGUMENT)),
            **dict.fromkeys(("\\newtheorem", "\\spnewtheorem", "\\declaretheorem"), self._new_theorem),
            **dict.fromkeys(_HIDING, lambda _: self._hidden.add(self._stream.name())),
            **dict.fromkeys(("\\comment", "\\verbatim"), self._verbatim_command),
            "\\label": lambda _: self.outline.name_theorem(self._stream.name()),
            "\\endinput": lambda _: self._stream.lexer.take(_REST_OF_FILE),
            "\\AtBeginDocument": lambda _: self._for_begin_document.append(self._stream.argument()),
            "\\proof": lambda command: self._begin("proof", command),
            "\\endproof": lambda _: self.outline.end("proof"),
        }

    def read(self, path: Path) -> Outline:
        with self._expander.balanced():
            self._read_file(path, self._sources.read(path), False)
        self._inclusion.report_unread()
        return self.outline

    def _report(self, position: Position, message: str, *, error: bool = False) -> None:
        # A class, or a package that changes how TeX cuts tokens, may well be right where it looks wrong.
        if not position.file.endswith(".tex") and self._is_program(position.file):
            return
        self.outline.report(position, message, error=error)

    def _is_program(self, file: str) -> bool:
        text = self._sources.texts.get(file, "")
        return file.endswith(".cls") or (file.endswith(".sty") and "\\catcode" in text)

    def _read_file(self, path: Path, text: str, is_package: bool) -> None:
        lexer = Lexer(text, Position(str(path), 1, 1), keep_declaration)
        lexer.at_is_letter = path.suffix in (".sty", ".cls") or self._stream.lexer.at_is_letter
        with self._sources.opened(path), self._expander.reading(lexer):
            if is_package:
                self._read_package()
            else:
                self._read_on()

    def _read_package(self) -> None:
        was_in_package, self._in_package = self._in_package, True
        depth = len(self.outline.scopes)
        with self._expander.balanced():
            self._read_on()
        for scope in reversed(self.outline.scopes[depth:]):
            self.outline.end(scope.environment)
        self._in_package = was_in_package

    def _read_on(self) -> None:
        while not self._ended:
            if words := self._stream.raw(_PLAIN_TEXT):
                self.outline.prose.add(words)
            token = self._expander.next()
            if token is None:
                return
            try:
                self._take(token)
            except Malformed as fault:
                self._expander.complain(token, fault)

    def _take(self, token: Token) -> None:
        text = token.text
        if text in self._commands:
            self._commands[text](token)
        elif text[0] == "%":
            if self._in_preamble:
                self._for_begin_document.append([token])  # Its macros may be defined further down.
            else:
                self.outline.declare(token)
        elif text[0] != "\\":
            self.outline.prose.add({"{": "", "}": "", "~": SPACE}.get(text, text))
        elif text.startswith(BEGIN):
            self._begin(text[len(BEGIN) : -1], token)
        elif text.startswith(END):
            self._end(text[len(END) : -1])
        elif is_display(text[1:]):
            self._formula(token)
        elif text in self.outline.theorems.named:
            self.outline.theorems.recall(text)
        else:
            if text in _NUMBERING:
                self.outline.mark(text)
            if len(text) > 2 or text in ("\\ ", "\\\\", "\\,", "\\;"):
                self.outline.prose.add(SPACE)
            if text[-1].isalpha():
                self._inclusion.watch(token)
                touching.pass_over(self._expander, token)

    def _begin(self, name: str, token: Token) -> None:
        if name == "document" and not self._in_body:
            self._in_preamble, self._in_body = False, True
            waiting, self._for_begin_document = self._for_begin_document, []
            for tokens in waiting:
                with self._expander.reading(Lexer("")), self._expander.balanced():
                    self._stream.push(tokens)
                    self._read_on()
            self.outline.paragraph()
        if name in self._titles:
            self.outline.theorems.titles[name] = self._title(name)
        if is_display(name) or name == "math":
            self._formula(token)
        elif bare_name(name) in standard.VERBATIM or name in self._hidden:
            self._skip_verbatim(name, token)
        elif bare_name(name) == "restatable":
            title = untokenize(self._stream.optional() or [])
            self.outline.theorems.titles[name] = "Theorem"
            self.outline.begin(name, token.position)
            self.outline.mark("restatable", self._stream.name(), title)
            self.outline.name_theorem("\\" + self._stream.name())
        else:
            if is_proof(name):
                self._read_title_of_proof(name)
            self.outline.begin(name, token.position)

    def _title(self, environment: str) -> str:
        """Its macros are expanded only now: LyX defines \\lemmaname after it has used it in \\newtheorem."""
        text = untokenize(self._expander.expanded(self._titles[environment]))
        words = _MARKUP.sub("", text).replace("~", SPACE).strip()
        return words or next(iter(_NAME_OF_A_KIND.findall(text)), environment)

    def _end(self, name: str) -> None:
        self.outline.end(name)
        if name == "document":
            if any(scope.environment == "document" for scope in self.outline.scopes):
                self._stream.lexer.take(_REST_OF_FILE)  # The end of a subfile.
            else:
                self._ended = True

    def _read_title_of_proof(self, environment: str) -> None:
        if environment.lower().endswith(("proofof", "proof-of", "prooffor")):
            self.outline.theorems.forget()
        if self._stream.peek() == "[":
            with suppress(Malformed):
                title = self._stream.optional() or []
                self.outline.mark("\\proof", untokenize(title))
                self.outline.theorems.follow_title(text_of(title))

    def _skip_verbatim(self, name: str, token: Token) -> None:
        # An environment of the author's that opens a verbatim one is ended by its own name.
        around = [scope.environment for scope in self.outline.scopes[-1:]]
        names = [name, *filter(self._expander.is_users_environment, around)]
        if self._stream.pending:
            with suppress(Malformed):
                self._stream.until(("\\end", "{", *name, "}"))
                self._expander.close(f"{{{name}}}")
                return
        ending = "|".join(map(re.escape, names))
        if not self._stream.lexer.take(re.compile(rf".+?(?=\\end *\{{(?:{ending})\}})", re.DOTALL)):
            self._report(token.position, f"This {name} environment never ends.")

    def _verbatim_command(self, command: Token) -> None:
        """As in \\newenvironment{draft}{\\comment}{\\endcomment}."""
        if self.outline.scopes and self.outline.scopes[-1].position == command.position:
            self._skip_verbatim(command.text[1:], command)

    def _formula(self, opening: Token) -> None:
        formula = read_formula(self._expander, opening)
        if formula is None or self._in_package:
            return
        if formula.environment:
            self.outline.mark("display", is_starred=opening.text.rstrip("}").endswith("*"))
            self.outline.display(formula.environment, formula.tokens, opening.position)
        elif _FLOATS.isdisjoint(scope.environment for scope in self.outline.scopes):
            self.outline.inline(formula.tokens, opening.position)

    def _heading(self, command: Token) -> None:
        is_starred = bool(self._stream.accept("*"))
        self._stream.optional()
        title = text_of(tokens := self._stream.argument())
        self.outline.mark(command.text, untokenize(tokens), is_starred=is_starred)
        self.outline.heading(title)
        if is_proof(title):
            self.outline.theorems.follow_title(title)

    def _reference(self, command: Token) -> None:
        self._stream.accept("*")
        while self._stream.optional() is not None:
            pass
        self.outline.mark(command.text, self._stream.name())
        self.outline.prose.add(REFERENCE)

    def _verb(self, command: Token) -> None:
        if command.text != "\\verb":
            self._stream.raw(_OPTIONS)
        if command.text == "\\mintinline":
            self._stream.raw(_RAW_ARGUMENT)
        if command.text == "\\verb" or not self._stream.raw(_RAW_ARGUMENT):
            self._stream.raw(_VERB)

    def _new_theorem(self, command: Token) -> None:
        is_starred = bool(self._stream.accept("*"))
        before = text_of(self._stream.optional() or [])
        name = self._stream.name()
        after = text_of(self._stream.optional() or [])
        if command.text == "\\declaretheorem":
            self.outline.theorems.titles[name] = name
        else:
            self._titles[name] = self._stream.argument()
        self.outline.mark(command.text, name, before or after, is_starred=is_starred)

    def _document_class(self, command: Token) -> None:
        if self._in_body:
            # The packages that take in a whole document pass over its preamble.
            self._stream.pending.clear()
            self._stream.lexer.take(_PREAMBLE)
        else:
            self._in_preamble = True
            self._inclusion.load(command)
