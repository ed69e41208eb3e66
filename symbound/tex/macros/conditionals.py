"""Conditionals. Where a test cannot be decided without running TeX, both branches are read."""

import operator
import re
from collections.abc import Callable
from functools import partial

from symbound.tex.macros.interpreter import Handler, Interpreter
from symbound.tex.macros.meanings import NO_VALUE, TRUE, Macro
from symbound.tex.macros.stream import Malformed, Stream, text_of, texts_of
from symbound.tex.tokens import SPACE, Token

Test = Callable[[Interpreter], bool | None]

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_WITHOUT_COMMANDS = re.compile(r"[^\\%]+")


def looks_conditional(name: str, stream: Stream) -> bool:
    """Whether an unknown command is like \\ifpdf, which \\fi ends, and not like \\ifcsvoid{..}{..}{..}."""
    return name.startswith("\\if") and name != "\\iff" and name not in _CHOICES and stream.peek() != "{"


def _skip_branch(expander: Interpreter, *, to_else: bool) -> bool:
    """Pass over a branch, and say whether \\else ended it."""
    stream, depth = expander.stream, 0
    while True:
        stream.raw(_WITHOUT_COMMANDS)
        token = stream.next()
        if token is None:
            raise Malformed("has no \\fi, so the rest of the file is left out")
        meaning = expander.meanings.of(token.text)
        if not isinstance(meaning, str):
            continue
        if meaning in _TESTS or looks_conditional(meaning, stream):
            depth += 1
        elif meaning == "\\fi":
            if not depth:
                return False
            depth -= 1
        elif meaning == "\\else" and to_else and not depth:
            return True


def branch(test: Test, expander: Interpreter, command: Token, *, negated: bool = False) -> Token | None:
    outcome = test(expander)
    if outcome is None:
        expander.conditions.append(False)
        expander.guesses += 1
        # In a formula the command stays, so that neither branch passes for what the author wrote.
        return command if expander.stream.in_math else None
    if outcome != negated or _skip_branch(expander, to_else=True):
        expander.conditions.append(True)
    return None


def undecided(_: Interpreter) -> None:
    return None


def _unless(expander: Interpreter, _: Token) -> Token | None:
    command = expander.stream.token()
    test = _TESTS.get(str(expander.meanings.of(command.text)), undecided)
    return branch(test, expander, command, negated=True)


def _else(expander: Interpreter, _: Token) -> None:
    if expander.conditions and expander.conditions[-1]:
        expander.conditions.pop()
        _skip_branch(expander, to_else=False)


def _fi(expander: Interpreter, _: Token) -> None:
    if expander.conditions:
        expander.conditions.pop()


def _is_defined(expander: Interpreter, name: str) -> bool | None:
    return None if name in expander.maybe_defined or expander.is_obscure(name) else expander.is_defined(name)


def _negation(outcome: bool | None) -> bool | None:
    return None if outcome is None else not outcome


def _ifx(expander: Interpreter) -> bool | None:
    names = [(expander.stream.next() or Token(SPACE)).text for _ in range(2)]
    first, second = (
        expander.meanings.of(name) if name[0] != "\\" or expander.is_defined(name) else None for name in names
    )
    if names[0] == names[1]:
        return True
    for name, other in zip(names, (second, first), strict=True):
        # An obscure name beside a letter is the mark that ends a loop.
        if _is_defined(expander, name) is None and (other is None or isinstance(other, Macro)):
            return None
    return None if any(map(expander.is_unknown, names)) else first == second


def _if(expander: Interpreter) -> bool | None:
    first, second = ((expander.next_unexpandable() or Token(SPACE)).text for _ in range(2))
    return None if expander.is_obscure(first) or expander.is_obscure(second) else first[0] == second[0]


def _number(expander: Interpreter) -> int | None:
    stream, digits = expander.stream, ""
    while True:
        following = stream.next()
        if following is None or (digits and following.text == SPACE):
            break
        stream.push([following])
        # Expanding the \else or \fi that ends a number would end a conditional that has not begun.
        if following.text in ("\\else", "\\fi") or not (token := expander.next_unexpandable()):
            break
        if token.text in tuple("-0123456789"):
            digits += token.text
        elif token.text != SPACE:
            stream.push([token])
            break
    return int(digits) if re.fullmatch(r"-?\d{1,10}", digits) else None


def _ifnum(expander: Interpreter) -> bool | None:
    left = _number(expander)
    if left is None or expander.stream.peek() not in _COMPARISONS:
        return None
    compare = _COMPARISONS[expander.stream.token().text]
    right = _number(expander)
    return None if right is None else bool(compare(left, right))


def _flag(expander: Interpreter, name: str) -> bool | None:
    return {"\\iftrue": True, "\\iffalse": False}.get(str(expander.meanings.of(f"\\if{name}")))


def _ifthen(expander: Interpreter) -> bool | None:
    """The simple tests of the ifthen and xifthen packages."""
    test = Stream()
    test.push(expander.stream.argument())
    negated = test.accept("\\not") or test.accept("\\NOT")
    outcome: bool | None = None
    if test.accept("\\equal"):
        left, right = (texts_of(expander.expanded(test.argument())) for _ in range(2))
        outcome = None if any(map(expander.is_obscure, left + right)) else left == right
    elif test.accept("\\isempty"):
        outcome = not test.name()
    elif test.accept("\\isundefined"):
        outcome = _negation(_is_defined(expander, test.name()))
    elif test.accept("\\boolean"):
        outcome = _flag(expander, test.name())
    elif match := re.fullmatch(
        r"(\d{1,10}) ?([<=>]) ?(\d{1,10})", text_of(expander.expanded(test.pending[::-1]))
    ):
        return bool(_COMPARISONS[match[2]](int(match[1]), int(match[3]))) != negated
    return None if outcome is None or test.peek() else outcome != negated


def _about_installation(expander: Interpreter) -> None:
    expander.stream.argument()


def _choose(test: Test, expander: Interpreter, command: Token) -> None:
    outcome = test(expander)
    yes, no = expander.stream.argument(), expander.stream.argument()
    if outcome is None:
        opening, middle, closing = command.spelt(["\\ifundecided", "\\else", "\\fi"])
        expander.stream.push([opening, *yes, middle, *no, closing])
    else:
        expander.stream.push(yes if outcome else no)


def _if_next_character(expander: Interpreter, _: Token) -> None:
    stream = expander.stream
    wanted, yes, no = stream.name(), stream.argument(), stream.argument()
    stream.push(yes if stream.peek() == expander.meanings.of(wanted) else no)


# \if... \else ... \fi
_TESTS: dict[str, Test] = {
    "\\iftrue": lambda _: True,
    "\\iffalse": lambda _: False,
    "\\ifmmode": lambda expander: expander.stream.in_math,
    "\\ifdefined": lambda expander: _is_defined(expander, expander.stream.token().text),
    "\\ifcsname": lambda expander: _is_defined(expander, expander.command_name()),
    "\\ifx": _ifx,
    "\\if": _if,
    "\\ifnum": _ifnum,
    "\\ifundecided": undecided,
}

# \if...{test}{yes}{no}
_CHOICES: dict[str, Test] = {
    "\\ifthenelse": _ifthen,
    "\\ifstrempty": lambda expander: not expander.stream.argument(),
    "\\ifblank": lambda expander: not expander.stream.name(),
    "\\ifstrequal": lambda expander: expander.stream.name() == expander.stream.name(),
    "\\ifbool": lambda expander: _flag(expander, expander.stream.name()),
    "\\ifdef": lambda expander: _is_defined(expander, expander.stream.name()),
    "\\ifundef": lambda expander: _negation(_is_defined(expander, expander.stream.name())),
    "\\ifcsdef": lambda expander: _is_defined(expander, "\\" + expander.name()),
    "\\ifcsundef": lambda expander: _negation(_is_defined(expander, "\\" + expander.name())),
    "\\@ifundefined": lambda expander: _negation(_is_defined(expander, "\\" + expander.name())),
    "\\IfBooleanTF": lambda expander: expander.stream.name() == TRUE,
    "\\IfNoValueTF": lambda expander: expander.stream.name() == NO_VALUE,
    "\\IfFileExists": _about_installation,
    "\\@ifpackageloaded": _about_installation,
    "\\@ifclassloaded": _about_installation,
}

CONDITIONALS: dict[str, Handler] = {
    **{name: partial(branch, test) for name, test in _TESTS.items()},
    **{name: partial(_choose, test) for name, test in _CHOICES.items()},
    "\\unless": _unless,
    "\\else": _else,
    "\\fi": _fi,
    "\\@ifnextchar": _if_next_character,
}
