r"""What a command that is not carried out may have done to the author's macros.

After ``\appto\C{-2}``, ``\csappto{C}{-2}`` or ``\AtEndPreamble{\def\C{0}}``, the meaning of ``\C`` is not known.
No such command is listed: a command is trusted only if it is known to leave macros alone.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from symbound.tex.macros import standard
from symbound.tex.macros.definitions import DEFINITIONS
from symbound.tex.macros.interpreter import Interpreter
from symbound.tex.macros.meanings import UNDECIDED, Body, Macro, Unknown
from symbound.tex.tokens import PARAGRAPH, SPACE, Token

_REACH = 1_000  # Tokens of one argument.
_CLOSINGS = {"{": "}", "[": "]", "<": ">"}
_BETWEEN_ARGUMENTS = "*=/0123456789"
_KEYWORDS = {"\\foreach": "in", "\\read": "to"}
_TYPESET = frozenset({"$", "\\(", "\\[", "\\begin", "\\ensuremath"})
_PICTURES = ("{tikzpicture}", "{pgfpicture}", "{pspicture}", "{picture}")

# A command so named is taken to change even a standard command, and even from within a formula.
_CHANGES = re.compile(r"(?:app|pre)to|addto(?!length|counter)|patch|undef$|set.*macro|_g?(?:set|put)")
_TAKES_NAMES = re.compile(r"^\\(?:cs|@name)|[^i]cs$|:c")
_MAKES_KEYS = re.compile("key|option", re.IGNORECASE)
_CSNAME = re.compile(r"\\csname(\w+)\\endcsname")
_HOOK = re.compile(r"(?:cmd|env)/([^/]+)/\w+")
_KEY_THAT_STORES = re.compile(r".*\.[\w ]*(?:store|set|if)[\w :]*")
_DEFINES = frozenset(DEFINITIONS)


def changes_commands(name: str) -> bool:
    return _CHANGES.search(name) is not None


def pass_over(expander: Interpreter, command: Token) -> None:
    """Allow for all that a command which is not carried out may have done. Nothing is taken from the stream."""
    if command.text in standard.HARMLESS or command.text == UNDECIDED or not command.text[-1].isalpha():
        return
    meaning = expander.meanings.of(command.text)
    if not isinstance(meaning, str):
        doubt_definitions(expander, command, meaning.body)
    look_at_arguments(expander, command)


def look_at_arguments(expander: Interpreter, command: Token, *, after_braces: bool = False) -> None:
    """Look as far as the command's next argument in braces. The brace that closes it leads here again."""
    changes = changes_commands(command.text)
    between = _BETWEEN_ARGUMENTS + _KEYWORDS.get(command.text, "")
    takes_macros = not (after_braces and expander.is_authors(command.text))
    upcoming = expander.stream.upcoming()
    for token in islice(upcoming, 12):
        text = token.text
        if text in _CLOSINGS:
            _touch_items(expander, command, _inside(upcoming, _CLOSINGS[text]))
            if text == "{":
                expander.argument_ahead = token, command
                return
        elif text == SPACE and command.text not in _KEYWORDS:
            # In running text, a macro after a space is the next word.
            takes_macros = takes_macros and not expander.meanings.is_open("{document}")
        elif text[0] == "\\" and text != UNDECIDED:
            is_next_command = text in standard.HARMLESS or _is_in_use(expander, text) or not takes_macros
            if text in expander.handlers or text in _TYPESET or (is_next_command and not changes):
                return
            meaning = expander.meanings.of(text)
            if after_braces and not changes and isinstance(meaning, Macro) and meaning.parameters:
                return
            _touch(expander, command, text)
        elif text not in (SPACE, UNDECIDED) and text not in between:
            return


def doubt_definitions(expander: Interpreter, command: Token, code: Body) -> None:
    """Forget each meaning that this code, or a macro that it calls, may change."""
    seen: set[str | int] = set()
    waiting = [code]
    while waiting:
        body = [item for item in waiting.pop() if item not in (SPACE, "{", "*")]
        expander.stream.charge(len(body) // 10)
        for item, following in zip(body, [*body[1:], 0], strict=False):
            if isinstance(item, int) or item[0] != "\\":
                continue
            if isinstance(following, str) and (item in _DEFINES or changes_commands(item)):
                _forget(expander, command, following, if_known=True)
                if expander.is_authors(following):
                    note_definition(expander, following)
            if item not in seen and not isinstance(meaning := expander.meanings.of(item), str):
                seen.add(item)
                waiting.append(meaning.body)


def note_definition(expander: Interpreter, name: str) -> None:
    """A definition in an argument of an unknown command may be carried out at any time, or never."""
    if (command := expander.meanings.argument_of) and not _in_picture(expander):
        if expander.meanings.is_open("{document}"):
            _forget(expander, command, name, if_known=True)
        else:
            _forget_for_good(expander, command, name)


def _inside(upcoming: Iterator[Token], closing: str) -> list[str]:
    """An argument's text, without what stands in inner braces, and up to the first formula in it."""
    texts: list[str] = []
    depth = 0
    for token in islice(upcoming, _REACH):
        depth += (token.text == "{") - (token.text == "}")
        if depth < 0 or (token.text == closing and closing != "}" and not depth):
            break
        if token.text in _TYPESET:
            return [*texts, token.text]
        if not depth and token.text not in (SPACE, PARAGRAPH) and token.text[0] != "%":
            texts.append(token.text)
    return texts


def _touch_items(expander: Interpreter, command: Token, texts: Sequence[str]) -> None:
    r"""Touch each macro that stands alone in an argument or in a list, as in {\C} and {key.store=\C}."""
    meaning = expander.meanings.of(command.text)
    body = () if isinstance(meaning, str) else meaning.body
    takes_names = _TAKES_NAMES.search(command.text) or "\\csname" in body or "\\@namedef" in body
    for entry in "".join(texts).split(","):
        key, _, value = entry.partition("=")
        if value and _KEY_THAT_STORES.fullmatch(key):
            _forget_for_good(expander, command, value if value[0] == "\\" else f"\\if{value}")
            continue
        for item in filter(None, (key, value)):
            if spelt := _CSNAME.fullmatch(item):
                _touch(expander, command, f"\\{spelt[1]}")
            elif item[0] == "\\":
                if takes_names and isinstance(name := expander.meanings.of(item), Macro):
                    _touch(expander, command, "\\" + "".join(map(str, name.body[:_REACH])))
                _touch(expander, command, item)
            elif hook := _HOOK.fullmatch(item):
                for prefix in ("\\", "\\end"):
                    _forget(expander, command, prefix + hook[1], if_known=True)
            elif takes_names:
                _touch(expander, command, f"\\{item}")
            if _MAKES_KEYS.search(command.text) and expander.is_authors(f"\\if{item}"):
                _forget_for_good(expander, command, f"\\if{item}")


def _is_in_use(expander: Interpreter, name: str) -> bool:
    r"""Whether a macro that follows a command is there to be run, as in \FloatBarrier\beq."""
    meaning = expander.meanings.of(name)
    if isinstance(meaning, str):
        return meaning in expander.handlers
    return any(item in _DEFINES or item in ("\\begin", "\\end", "\\[", "\\input") for item in meaning.body)


def _touch(expander: Interpreter, command: Token, name: str) -> None:
    if expander.is_authors(name) or (name in standard.PREDEFINED and changes_commands(command.text)):
        _forget(expander, command, name, locally=command.text == "\\foreach")


def _forget(
    expander: Interpreter, command: Token, name: str, *, if_known: bool = False, locally: bool = False
) -> None:
    meaning = expander.meanings.of(name)
    if name in standard.FIXED or (isinstance(meaning, Unknown) and meaning.cause):
        return
    if if_known and not (expander.is_authors(name) or name in standard.PREDEFINED):
        return
    body = () if isinstance(meaning, str) else meaning.body
    unknown = "\\ifundecided" if name.startswith("\\if") and not body else Unknown(body, command)
    everywhere = not (locally or _in_picture(expander))
    expander.stream.charge(len(expander.meanings.groups))
    expander.meanings.define(name, unknown, everywhere=everywhere)


def _forget_for_good(expander: Interpreter, command: Token, name: str) -> None:
    if name not in expander.handlers and name not in standard.FIXED:
        _forget(expander, command, name)
        expander.unsettled.add(name)


def _in_picture(expander: Interpreter) -> bool:
    return any(map(expander.meanings.is_open, _PICTURES))
