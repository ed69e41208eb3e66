"""Means over random signs: the square of a sign is 1, two signs are uncorrelated, and -σ has the law of σ."""

import re
from collections.abc import Iterator, Sequence

from symbound.elaborate.table import Key
from symbound.reason.algebra import Algebra, over
from symbound.reason.conditions import Condition, Need
from symbound.reason.polynomials import Monomial, Polynomial, only, to_term
from symbound.typed import operators as ops
from symbound.typed.symbols import head, is_symbol, shown, stem, symbols_in
from symbound.typed.terms import ZERO, Apply, Term, Variable, binder_of, equal, label_of, rebuilt, walk

_LETTER = r"\\(?:sigma|(?:var)?epsilon|xi)(?![A-Za-z])"
_SIGN = re.compile(_LETTER)
_ALL_OF_THEM = re.compile(rf"({_LETTER})(?:_\{{?[ij]\}}?|_.*\\dots.*)?")


def _family(mean: Term, algebra: Algebra) -> str | None:
    """The letter of the signs that the mean draws, and that are all it draws unless it has no subscript."""
    if mean.op is not ops.MEAN or mean.args[0].op is ops.GIVEN:
        return None
    label, body = binder_of(mean).variable.name, binder_of(mean).body
    families = [p for p in walk(body) if p.op is ops.AT and shown(p) and _SIGN.fullmatch(stem(head(p).name))]
    named = _ALL_OF_THEM.fullmatch(label)
    if label and not named:
        return None
    name = named[1] if named else stem(head(families[0]).name) if families else None
    member = next((each for each in families if stem(head(each).name) == name), None)
    if name is None or (member is None and label != name):
        return None
    if not _has_one_use(mean, name, member, algebra):
        return None
    subject = Variable(Key(head(member).name).latex if member else name)
    is_named = bool(label or label_of(mean.args[0]))
    condition = Condition(Need.SIGNS, subject, is_named, others=(member or subject,))
    return name if algebra.assumes(condition) else None


def _has_one_use(mean: Term, name: str, member: Term | None, algebra: Algebra) -> bool:
    """Beside the signs εᵢ, a number ε or ε_max may be anything, and so may a vector ε that is not the draw."""
    variable, body = algebra.opened(mean)
    kin = {head(each).name for each in symbols_in(body) if stem(head(each).name) == name}
    if member is None:
        return not kin
    # The signs are counted from 1, and ε₀ is often another number.
    if any(ZERO in shown(each) for each in symbols_in(body) if head(each).name in kin):
        return False
    is_a_number = algebra.variables.letters[variable] == name and not variable.type.is_array
    return kin == {head(member).name} and not (is_a_number and variable in symbols_in(body))


def _is_sign(term: Term, name: str) -> bool:
    return term.op is ops.AT and stem(head(term).name) == name and term.type.is_linear


def mean_of_signs(algebra: Algebra, mean: Term, variable: Variable, body: Monomial) -> Polynomial | None:
    """None unless the monomial has a square of a sign, or is a product of one or two signs."""
    if not any(base.op is ops.AT and _SIGN.match(head(base).name) for base, _ in body.powers):
        return None
    if (name := _family(over(mean, variable, to_term(only(body))), algebra)) is None:
        return None
    signs = sorted(((b, p) for b, p in body.powers if _is_sign(b, name)), key=lambda pair: pair[0].key)
    if squares := [pair for pair in signs if pair[1] % 2 == 0]:
        return algebra.expand(over(mean, variable, to_term(only(body.without(squares)))))
    if body.word or len(signs) < len(body.powers) or any(len(shown(base)) != 1 for base, _ in signs):
        return None
    indices = [shown(base)[0] for base, _ in signs]
    is_one_family = len({head(base) for base, _ in signs}) == 1
    if not is_one_family or len(signs) > 2 or any(index.args or variable in index.free for index in indices):
        return None
    return algebra.expand(Apply(ops.INDICATOR, equal(*indices))) if indices[1:] else {}


def flip_facts(terms: Sequence[Term], algebra: Algebra) -> Iterator[Term]:
    for mean in terms:
        if name := _family(mean, algebra):
            variable, body = algebra.opened(mean)
            is_all = algebra.variables.letters[variable] == name
            if (flipped := _flipped(body, name, variable, is_all=is_all)) is not None:
                yield equal(mean, algebra.normal(over(mean, variable, flipped)))


def _flipped(term: Term, name: str, variable: Variable, *, is_all: bool) -> Term | None:
    """None if the draw shows in any other way than as the signs."""
    if term == variable:
        return -term if is_all and term.type.is_linear else None
    if is_symbol(term):
        is_drawn = variable in term.free
        if _is_sign(term, name):
            return -term if all(variable not in index.free for index in shown(term)) else None
        return None if is_drawn else term
    is_drawn_again = term.op in ops.AVERAGES and name in binder_of(term).variable.name
    if is_drawn_again or term.op in (ops.GIVEN, ops.SPELLED):
        return None
    kept = 2 if term.op is ops.CALL else 1 if term.op in ops.AVERAGES else 0
    args = [_flipped(arg, name, variable, is_all=is_all) for arg in term.args[kept:]]
    if any(arg is None for arg in args) or any(variable in arg.free for arg in term.args[:kept]):
        return None
    return rebuilt(term, [*term.args[:kept], *filter(None, args)])
