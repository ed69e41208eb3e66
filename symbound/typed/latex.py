"""Terms as LaTeX, for messages and for the comments that an author pastes."""

import re
from collections.abc import Iterable
from functools import lru_cache

from symbound.typed import operators as ops
from symbound.typed.memory import by_identity
from symbound.typed.operators import Tightness
from symbound.typed.symbols import head, is_symbol, shown
from symbound.typed.terms import OTHERWISE, Apply, Binder, Bound, Constant, Term, Variable, binder_of

_HOLE = re.compile(r"#(\d|\*)")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def to_latex(term: Term, *, as_written: bool = False) -> str:
    """With `as_written`, a term that still has its author's spelling is printed in that."""
    if as_written and isinstance(term, Apply) and term.written:
        return term.written
    return _of_compound(term) if term.args else _shortened(_latex(term))


@by_identity
def _of_compound(term: Term) -> str:
    return _shortened(_latex(term))


@lru_cache(maxsize=2048)
def _shortened(latex: str) -> str:
    return re.sub(r"([_^])\{([A-Za-z0-9*])\}", r"\1\2", latex).replace("^{'}", "'")


def _latex(term: Term) -> str:
    if isinstance(term, Constant):
        return term.text
    if isinstance(term, Bound):
        return "\\cdot"
    if isinstance(term, Binder):
        return _latex(_body(term))
    if is_symbol(term):
        return _filled(head(term).name, map(_latex, shown(term)))
    assert isinstance(term, Apply)
    if term.op.binds:
        return _binding(term)
    args = term.args
    match term.op:
        case ops.MULTIPLY:
            return _product(args)
        case ops.CALL:
            return _filled(_latex(args[0]), [_within(args[1], Tightness.POWER), *map(_latex, args[2:])])
        case ops.OTHER | ops.SPELLED | ops.ORDER_OF:
            return _filled(term.label, (_within(arg, Tightness.PRODUCT) for arg in args))
        case ops.AND | ops.OR:
            return term.op.pattern.join(_within(arg, Tightness.RELATION) for arg in args)
        case ops.RELATED:
            return f"{_latex(args[0])} {term.label} {_latex(args[1])}"
        case ops.INTERVAL:
            return f"{term.label[0]}{_latex(args[0])}, {_latex(args[1])}{term.label[1]}"
        case ops.SPACE:
            sizes = " \\times ".join(map(_latex, args[1:]))
            return f"{_within(args[0], Tightness.CLOSED)}^{{{sizes}}}"
        case ops.CASES:
            pairs = zip(args[::2], args[1::2], strict=True)
            return _table("cases", ([_latex(value), _condition(when)] for value, when in pairs))
        case ops.ARRAY | ops.COLUMN:
            width = int(term.label or 1)
            return _table(
                "pmatrix", (map(_latex, args[at : at + width]) for at in range(0, len(args), width))
            )
    return _by_pattern(term)


def _filled(pattern: str, texts: Iterable[str]) -> str:
    first, *pieces = pattern.split("#")
    for piece, text in zip(pieces, texts, strict=False):
        first = _joined(_joined(first, text), piece)
    return first


def _joined(left: str, right: str) -> str:
    return f"{left} {right}" if right[:1].isalpha() and _ENDS_IN_COMMAND.search(left) else left + right


def _within(term: Term, tightness: Tightness) -> str:
    while term.op is ops.VALUE:
        term = term.args[0]
    is_closed = term.op is None or term.op in (ops.PROBABILITY, ops.MEAN, ops.VARIANCE)
    return _latex(term) if is_closed or (term.op and term.op.tightness >= tightness) else f"({_latex(term)})"


def _by_pattern(term: Apply) -> str:
    op, texts = term.op, [_latex(arg) for arg in term.args]
    if op in (ops.POWER, ops.TRANSPOSE, ops.INVERSE):
        base = _within(term.args[0], Tightness.CLOSED)
        texts[0] = f"{{{base}}}" if is_symbol(term.args[0]) and "^" in base else base
    elif op in (ops.SUBTRACT, ops.NEGATE):
        texts[-1] = _within(term.args[-1], Tightness.PREFIX)
    elif op is ops.ADD and texts[1].startswith("-"):
        texts[1] = f"({texts[1]})"
    text = _HOLE.sub(lambda hole: ", ".join(texts) if hole[1] == "*" else texts[int(hole[1]) - 1], op.pattern)
    subscript = texts[1:] if op is ops.NORM else texts[2:] if op is ops.INNER else []
    return f"{text}_{{{subscript[0]}}}" if subscript else text or ", ".join(texts)


def _product(factors: tuple[Term, ...]) -> str:
    text = _within(factors[0], Tightness.PRODUCT)
    for place, factor in enumerate(factors[1:], 2):
        written = _within(factor, Tightness.PREFIX if place == len(factors) else Tightness.PRODUCT)
        # A bracket after a letter would be read as an argument, and a numeral as more digits.
        needs_a_dot = written.startswith((*"0123456789([", "\\frac")) and not text[-1:].isdigit()
        text += f" \\cdot {written}" if needs_a_dot or written[:1].isdigit() else f" {written}"
    return text


def _table(name: str, rows: Iterable[Iterable[str]]) -> str:
    body = " \\\\ ".join(" & ".join(row) for row in rows)
    return f"\\begin{{{name}}} {body} \\end{{{name}}}"


def _condition(when: Term) -> str:
    return _latex(when) if when == OTHERWISE else f"\\text{{if }} {_latex(when)}"


def _body(binder: Binder) -> Term:
    return binder.body if binder.loose else binder.at(Variable(binder.variable.name, binder.variable.type))


def _scripts(name: str, domain: Term) -> str:
    if domain.op in (ops.RANGE, ops.BETWEEN):
        start = f"{name}=" if domain.op is ops.RANGE else ""
        return f"_{{{start}{_latex(domain.args[0])}}}^{{{_latex(domain.args[1])}}}"
    below = _ranging(name, domain)
    return f"_{{{below}}}" if below else ""


def _ranging(name: str, domain: Term) -> str:
    match domain.op:
        case ops.UNSTATED | ops.DRAW:
            return name or ", ".join(map(_latex, domain.args))
        case ops.FROM:
            return f"{name} \\sim {_latex(domain.args[0])}"
        case ops.TENDING:
            return f"{name} \\to {_latex(domain.args[0])}"
        case ops.GIVEN | ops.AGAINST:
            return _ranging(name, domain.args[0])
        case ops.WHERE:
            return f"{_ranging(name, domain.args[0])} : {_latex(domain.args[1])}"
    return f"{name} \\in {_latex(domain)}"


def _binding(term: Apply) -> str:
    op, domain, binder = term.op, term.args[0], binder_of(term)
    name, body = binder.variable.name, _body(binder)
    if op is ops.WHERE:
        return f"\\{{{_ranging(name, term)}\\}}"
    if op is ops.SEQUENCE:
        domain = Apply(ops.RANGE, *domain.args[::-1]) if term.label == ops.DESCENDING else domain
        return f"({_latex(body)}){_scripts(name, domain)}"
    if op in (ops.FOR_ALL, ops.EXISTS):
        return f"{op.pattern} {_ranging(name, domain)}: {_latex(body)}"
    if op in ops.AVERAGES:
        given = f" \\mid {_latex(domain.args[1])}" if domain.op is ops.GIVEN else ""
        return f"{op.pattern}{_scripts(name, domain)}[{_latex(body)}{given}]"
    inside = _within(body, Tightness.PREFIX)
    if op in ops.DERIVATIVES:
        if not name and not (binder.loose or domain.loose):
            return f"{op.pattern} {_within(binder.at(domain), Tightness.PREFIX)}"
        text, point = f"{op.pattern}_{{{name}}} {inside}", _latex(domain)
        is_elsewhere = name and not domain.loose and _shortened(point) != _shortened(name)
        return f"\\left. {text} \\right|_{{{name} = {point}}}" if is_elsewhere else text
    if op is ops.INTEGRAL:
        region = domain.args[0] if domain.op is ops.AGAINST else domain
        measure = f"{_latex(domain.args[1])}{name and f'({name})'}" if domain.op is ops.AGAINST else name
        limits = "" if region.op is ops.UNSTATED else f"_{{{_latex(region)}}}"
        return (
            f"\\int{_scripts(name, region) if region.op is ops.BETWEEN else limits} {inside} \\, d{measure}"
        )
    return f"{term.label or op.pattern}{_scripts(name, domain)} {inside}"
