"""The commands by which a LaTeX file takes in another. Each is followed, or else reported."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path

from symbound.errors import InputError
from symbound.paper.source.sources import Sources
from symbound.tex.macros import standard, touching
from symbound.tex.macros.expander import Expander
from symbound.tex.macros.meanings import Macro
from symbound.tex.macros.options import option_list
from symbound.tex.macros.stream import texts_of
from symbound.tex.tokens import SPACE, Token, commands, tokenize

_INPUTS = commands("input @input @@input include subfile subfileinclude includestandalone")
_IMPORTS = commands("import subimport inputfrom subinputfrom includefrom subincludefrom")
_LOADS = commands("usepackage RequirePackage RequirePackageWithOptions LoadClass LoadClassWithOptions")
_PICTURE_FILES = (".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex", ".bbl")
_NAMED_LIKE_INPUT = re.compile(r"\\(?:sub)?(?:input|include|import(?!an))")
_FILE_NAME = re.compile(r"[\w./][\w./ +-]*")
_REACH = 300  # Tokens.


class Inclusion:
    def __init__(
        self, sources: Sources, expander: Expander, read_file: Callable[[Path, str, bool], None]
    ) -> None:
        """`read_file` is given a file's path, its text, and whether it is a class or a package."""
        self._sources, self._expander, self._read_file = sources, expander, read_file
        self._stream = expander.stream
        self._import_folders: list[Path] = []
        self._packages: set[str] = set()
        self._followed: set[Path] = set()
        self._named: dict[Path, Token] = {}  # By a command that is not known.
        self.commands: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(_INPUTS, self._input),
            **dict.fromkeys(_IMPORTS, self._import),
            **dict.fromkeys(_LOADS, self.load),
            "\\InputIfFileExists": self._input_if_it_exists,
        }

    @property
    def _folder(self) -> Path:
        return self._sources.open_files[-1].parent

    def _find(self, name: str) -> Path | None:
        names = [name] if name.endswith(".tex") else [f"{name}.tex", name]
        return self._sources.find(names, [*reversed(self._import_folders), self._folder])

    def _input(self, command: Token) -> None:
        if command.text == "\\includestandalone":
            self._stream.optional()
        if self._stream.peek() == "{":
            name = self._expander.name()
        else:
            name = ""
            while (token := self._expander.next_unexpandable()) and token.text != SPACE:
                if token.text[0] in "\\}":
                    self._stream.push([token])
                    break
                name += token.text
        self._take_in(name.replace('"', ""), command)

    def _import(self, command: Token) -> None:
        self._stream.accept("*")
        folder, name = self._expander.name(), self._expander.name()
        base = self._folder if "sub" in command.text else self._sources.folder
        self._import_folders.append(base / folder)
        self._take_in(os.path.relpath(base / folder / name, self._sources.folder), command)
        self._import_folders.pop()

    def _input_if_it_exists(self, command: Token) -> None:
        name, before, otherwise = self._expander.name(), self._stream.argument(), self._stream.argument()
        try:
            # A name that was not expanded is tried too, to have it reported.
            exists = self._find(name) is not None or ("\\" in name and command.file.endswith(".tex"))
        except InputError:
            exists = True  # Taking it in names the cause.
        if exists:
            self._stream.push([*before, *command.spelt(["\\@input", "{", *name, "}"])])
        else:  # It may be installed.
            opening, middle, closing = command.spelt(["\\ifundecided", "\\else", "\\fi"])
            self._stream.push([opening, *before, middle, *otherwise, closing])

    def _take_in(self, name: str, command: Token) -> None:
        if name.endswith(_PICTURE_FILES):
            return
        try:
            path = self._find(name)
            if path is None:
                missing = name if name.endswith(".tex") else f"{name}.tex"
                self._expander.leave_out(command.position, f"Cannot find {missing}, so it is left out.")
                return
            text = self._sources.take_in(path)
        except InputError as refusal:
            self._expander.leave_out(command.position, str(refusal), error=True)
        else:
            self._followed.add(path)
            self._read_file(path, text, False)

    def load(self, command: Token) -> None:
        """Load a class or some packages, each once."""
        options = self._expander.options
        given = option_list(self._expander, self._stream.optional() or [])
        if command.text.endswith("WithOptions"):
            given += options.own
        elif command.text == "\\documentclass":
            options.of_document = given
        suffix = ".sty" if "ackage" in command.text else ".cls"
        for name in filter(None, map(str.strip, self._expander.name().split(","))):
            if name + suffix not in self._packages:
                self._packages.add(name + suffix)
                options.give(name + suffix, given)
                self._load_file(name, suffix, command)

    def _load_file(self, name: str, suffix: str, command: Token) -> None:
        try:
            path = self._sources.find([name + suffix], [self._folder])
            if path is None:
                self._expander.load_package(name)
                return
            text = self._sources.take_in(path)
        except InputError as refusal:
            self._expander.leave_out(command.position, str(refusal), error=True)
        else:
            with self._expander.options.loading(name + suffix):
                self._read_file(path, text, True)

    def watch(self, command: Token) -> None:
        """Note the LaTeX file, if any, that a command which is not known may take in."""
        if command.text in standard.HARMLESS:
            return
        arguments = list(islice(self._arguments_ahead(), 3))
        in_folders = [os.path.join(*pair) for pair in pairwise(arguments)]
        for name in (*in_folders, *arguments):
            if path := self._latex_file(name):
                self._doubt(path, command)
                return
        is_of_picture = any(name.endswith(_PICTURE_FILES) for name in arguments)
        in_package = command.file.endswith((".sty", ".cls"))
        if arguments and _NAMED_LIKE_INPUT.match(command.text) and not (is_of_picture or in_package):
            message = f"{command.text} is not known, so any file that it takes in is left out."
            self._expander.leave_out(command.position, message)

    def _arguments_ahead(self) -> Iterator[str]:
        """The text of each argument in braces, with macros that stand for plain text put in."""
        text: list[str | int] = []
        closing = ""
        for token in islice(self._stream.upcoming(), _REACH):
            if not closing:
                closing = {"{": "}", "[": "]"}.get(token.text, "")
                if not (closing or token.text in (SPACE, "*") or token.text[0] == "\\"):
                    return
            elif token.text == closing:
                if closing == "}":
                    yield "".join(map(str, text)).strip()
                text, closing = [], ""
            else:
                meaning = self._expander.meanings.of(token.text)
                text += meaning.body[:_REACH] if isinstance(meaning, Macro) else [token.text]
            if not closing and token.text[0] == "\\" and not self._expander.is_authors(token.text):
                return

    def _latex_file(self, name: str) -> Path | None:
        if not _FILE_NAME.fullmatch(name):
            return None
        name = name if name.endswith((".tex", ".ltx")) else f"{name}.tex"
        folders = {self._sources.folder, self._sources.root, self._folder, *self._import_folders}
        # Few arguments name a file, and following links to find one is slow.
        if any(self._sources.holds(folder, name) for folder in folders):
            with suppress(InputError):
                return self._find(name)
        return None

    def _doubt(self, path: Path, command: Token) -> None:
        if path not in self._named and path not in self._followed and path not in self._sources.open_files:
            self._named[path] = command
            with suppress(InputError):  # It is reported as unread in any case.
                code = texts_of(tokenize(self._sources.read(path)))
                touching.doubt_definitions(self._expander, command, code)

    def report_unread(self) -> None:
        """Report each file that an unknown command named, unless it was taken in some other way."""
        for path, command in self._named.items():
            if path not in self._followed:
                message = f"{command.text} is not known, so {path.name}, which it may take in, is left out."
                self._expander.report(command.position, message)
