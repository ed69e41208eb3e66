"""Means that are equal since they draw the same, or since what they draw has one law. Also means given an event,
and means of independent factors.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice, product

from symbound.elaborate import spelling
from symbound.reason.algebra import FRESH, is_fresh, over
from symbound.reason.conditions import Condition, Need
from symbound.reason.normal import Normaliser
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.scalar import atoms
from symbound.typed.symbols import head, is_spelt_alike, is_symbol, shown, stem, symbols_in
from symbound.typed.terms import (
    ZERO,
    Apply,
    Binder,
    Term,
    Variable,
    binder_of,
    equal,
    label_of,
    rebuilt,
    walk,
)
from symbound.typed.types import INTEGER, UNKNOWN, content, function_to

_MOST_PAIRS = 10
_TIMES = frozenset("ijknstT")
"""Below an 𝔼, such a letter says what is given and not what is drawn."""
_A_TIME = re.compile(r"[kt](?: ?[-+] ?1)?")
_POWER = re.compile(r"\^(?:\{(?:\\otimes ?)?[nmNT]\}|[nmNT])$")
_ONE_OF_MANY = re.compile(r"[_^](?!\{?\(?[ij]\b)")
_ALIKE, _FIXED = "# has the law of #", ", with # fixed before the draw"


@dataclass
class _Flat:
    """Means one inside the other, as one mean with a body that does not show them."""

    body: Term
    drawn: dict[str, str | None] = field(default_factory=dict)
    """The stems that it says it draws, each with its law if that is named."""
    laws: set[str] = field(default_factory=set)
    sizes: set[str] = field(default_factory=set)
    """The powers of those laws."""
    is_whole: bool = False
    """One of them is bare, or draws a sample that the body does not show."""
    is_partial: bool = False
    """One of them may draw one member of a family, as that over z_n does."""
    shows_a_draw: bool = False


def draw_facts(terms: Sequence[Term], algebra: Normaliser) -> Iterator[Term]:
    means = [term for term in terms if term.op is ops.MEAN]
    yield from filter(None, (_given_an_event(mean, terms, algebra) for mean in means))
    yield from filter(None, (_as_a_product(mean, terms, algebra) for mean in means if means[1:]))
    flats = [(mean, flat) for mean in means if means[1:] and (flat := _flattened(mean, algebra))]
    pairs = (pair for pair in combinations(flats, 2) if _differences(pair[0][1].body, pair[1][1].body, {}))
    for (first, one), (second, other) in islice(pairs, _MOST_PAIRS):
        if _are_alike(one, other, algebra):
            yield equal(first, second)


def is_at_a_time(domain: Term) -> bool:
    return domain.op is ops.DRAW and len(domain.args) == 1 and bool(_A_TIME.fullmatch(label_of(domain)))


def without_its_condition(mean: Term) -> tuple[Term, Term] | None:
    """The X and the F of E[X | F]. Below an 𝔼, a time t stands for what is known by then."""
    if mean.op is not ops.MEAN:
        return None
    domain, binder = mean.args[0], binder_of(mean)
    if domain.op is ops.GIVEN:
        is_bare = domain.args[0] == Apply(ops.DRAW) and binder.is_vacuous and binder_of(domain).is_vacuous
        return (binder.at(ZERO), binder_of(domain).at(ZERO)) if is_bare else None
    if not is_at_a_time(domain):
        return None
    (time,), variable = domain.args, Variable(FRESH, binder.variable.type)
    past = Apply(ops.AT, Variable("\\mathcal{F}_{#}", function_to(UNKNOWN)), time)
    return _undrawn(binder.at(variable), variable, time), past


def _given_an_event(mean: Term, terms: Sequence[Term], algebra: Normaliser) -> Term | None:
    """E[X | B]·Pr[B] = E[X·1[B]], where the step has Pr[B] and so B is an event."""
    if mean.args[0].op is not ops.GIVEN:
        return None
    draw = mean.args[0].args[0]
    variable, body = algebra.opened(mean)
    given = binder_of(mean.args[0]).at(variable).args
    happens = Apply(ops.INDICATOR, Apply(ops.AND, *given) if given[1:] else given[0])
    chance = algebra.normal(over(mean, variable, happens, draw))
    if not atoms(chance) or any(atom not in terms or atom.op is not ops.MEAN for atom in atoms(chance)):
        return None
    return equal(mean * chance, algebra.normal(over(mean, variable, body * happens, draw)))


def _as_a_product(mean: Term, terms: Sequence[Term], algebra: Normaliser) -> Term | None:
    """E[XY] = E[X]·E[Y] for independent factors, where one of those means is wanted."""
    if mean.args[0] != Apply(ops.DRAW) or (body := binder_of(mean).body).op is not ops.MULTIPLY or body.loose:
        return None
    if len(body.args) != 2 or not all(factor.type.is_number for factor in body.args):
        return None
    one, other = (algebra.normal(rebuilt(mean, [mean.args[0], Binder(Variable(""), f)])) for f in body.args)
    if one not in terms and other not in terms:
        return None
    for first, second in product(*(symbols_in(factor) for factor in body.args)):
        if head(first) == head(second) and first.args and not _differ(shown(first), shown(second), algebra):
            return None
        if first == second and not (
            first.type == INTEGER or spelling.is_usually_a_parameter(head(first).name)
        ):
            return None
    words = Apply(ops.OTHER, *body.args, label="# and # are independent")
    return equal(mean, one * other) if algebra.assumes(Condition(Need.INDEPENDENT, words)) else None


def _differ(first: Sequence[Term], second: Sequence[Term], algebra: Normaliser) -> bool:
    if len(first) != 1 or len(second) != 1:
        return False
    return bool(algebra.decides(first[0] < second[0]) or algebra.decides(second[0] < first[0]))


def _flattened(mean: Term, algebra: Normaliser) -> _Flat | None:
    flat, outside = _Flat(mean), set[str]()
    while flat.body.op is ops.MEAN:
        domain, name = flat.body.args[0], binder_of(flat.body).variable.name
        if domain.op not in (ops.DRAW, ops.FROM):
            return None
        variable, body = algebra.opened(flat.body)
        law = _POWER.sub("", to_latex(domain.args[0])) if domain.op is ops.FROM else None
        stems = {stem(head(s).name) for s in walk(body) if s.op is ops.AT and variable in s.args}
        flat.body = _undrawn(body, variable, Variable(name, variable.type))
        if Variable(name, variable.type) in flat.body.free - body.free:
            stems, flat.shows_a_draw = {stem(name)}, True
        is_taken = name in outside or (flat.shows_a_draw and name in {each.name for each in body.free})
        outside |= {each.name for each in domain.free if law}
        is_conditional = domain.op is ops.DRAW and not stems.isdisjoint(_TIMES)
        if is_taken or is_conditional or not stems.isdisjoint(flat.drawn):
            return None
        flat.drawn |= dict.fromkeys(stems, law)
        flat.sizes.update(_POWER.findall(to_latex(domain.args[0])) if law else ())
        flat.laws |= {law} if law else set()
        flat.is_whole |= not stems and (not name or spelling.bare(name) in ("S", "D"))
        flat.is_partial |= "\\dots" not in name and bool(_ONE_OF_MANY.search(name))
        if not (stems or flat.is_whole):
            return None
    if flat.body.op is ops.MULTIPLY and flat.body.type.is_number:
        # The order of its factors went by what they showed of the draw.
        flat.body = algebra.normal(flat.body)
    return flat


def _undrawn(term: Term, variable: Variable, letter: Term) -> Term:
    if variable not in term.free:
        return term
    if term == variable:
        return letter
    if term.op is ops.AT and head(term).hidden:
        old, indices = head(term), [_undrawn(index, variable, letter) for index in shown(term)]
        unseen = zip(old.hidden, term.args[1 + len(indices) :], strict=True)
        kept = {name: at for name, at in unseen if at != variable}
        if not (indices or kept):
            return Variable(old.name, content(old.type))
        return Apply(ops.AT, Variable(old.name, old.type, tuple(kept)), *indices, *kept.values())
    return rebuilt(term, [_undrawn(arg, variable, letter) for arg in term.args])


def _differences(first: Term, second: Term, found: dict[Term, Term]) -> bool:
    """Whether they differ only in members of families with one letter, such as Z_i and z."""
    if is_spelt_alike(first, second):
        return True
    if is_symbol(first) and is_symbol(second):
        is_kin = stem(head(first).name).lower() == stem(head(second).name).lower()
        is_plain = not any(each.loose or is_fresh(each) or head(each).hidden for each in (first, second))
        return is_kin and is_plain and found.setdefault(first, second) == second
    shapes = [(each.op, label_of(each), len(each.args), isinstance(each, Binder)) for each in (first, second)]
    pairs = zip(first.args, second.args, strict=False)
    return bool(first.args) and shapes[0] == shapes[1] and all(_differences(a, b, found) for a, b in pairs)


def _are_alike(one: _Flat, other: _Flat, algebra: Normaliser) -> bool:
    pairs: dict[Term, Term] = {}
    if not _differences(one.body, other.body, pairs):
        return False
    has_two_laws = any(
        law and other.drawn.get(name) not in (None, law) for name, law in one.drawn.items()
    ) or (one.laws and other.laws and not (one.laws <= other.laws or other.laws <= one.laws))
    drawn = [{name.lower() for name in each.drawn} for each in (one, other)]
    is_same = drawn[0] == drawn[1] and one.is_whole == other.is_whole
    is_covered = (one.is_whole and drawn[0] < drawn[1]) or (other.is_whole and drawn[1] < drawn[0])
    if (
        has_two_laws
        or (one.sizes and other.sizes and one.sizes != other.sizes)
        or not (is_same or is_covered)
    ):
        return False
    if pairs:
        return _have_one_law(one, other, pairs, algebra)
    is_partial = any(each.is_partial and _has_several_members(each) for each in (one, other))
    is_reordered = drawn[0] == drawn[1] and [*map(str.lower, one.drawn)] != [*map(str.lower, other.drawn)]
    needs = [Condition(Need.SAME_DRAW), *[Condition(Need.JOINTLY)] * is_reordered]
    return not is_partial and algebra.assumes(*needs)


def _has_several_members(flat: _Flat) -> bool:
    """Whether one draws z_n, say, and the body has other members of that family."""
    members = [symbol for symbol in symbols_in(flat.body) if stem(head(symbol).name) in flat.drawn]
    return len({shown(each) for each in members}) > 1 or any(each.loose for each in members)


def _have_one_law(one: _Flat, other: _Flat, pairs: dict[Term, Term], algebra: Normaliser) -> bool:
    """One observation stands in the place of another, and nothing else in the body is one."""
    sides = [list(pairs), list(pairs.values())]
    stems = {stem(head(symbol).name).lower() for side in sides for symbol in side}
    shared: list[Term] = []
    for flat, side in zip((one, other), sides, strict=True):
        indices = {index for symbol in side for index in symbols_in(*shown(symbol))}
        shared += [s for s in symbols_in(flat.body) if s not in side and s not in indices]
        is_one_draw = len({shown(symbol) for symbol in side}) == 1 and len({*side}) == len(side)
        if not is_one_draw or (flat.drawn and {name.lower() for name in flat.drawn} != stems):
            return False
    if any(stem(head(each).name).lower() in stems or each in algebra.variables.drawn for each in shared):
        return False
    if len(stems) < len(pairs) or any(_count(one.body, a) != _count(other.body, b) for a, b in pairs.items()):
        return False
    groups = [*sides, *filter(None, [list(dict.fromkeys(shared))])]
    subjects = [Apply(ops.TUPLE, *group) if group[1:] else group[0] for group in groups]
    words = Apply(ops.OTHER, *subjects, label=_ALIKE + _FIXED * bool(shared))
    is_drawn = bool((one.laws or other.laws) and (one.drawn or other.drawn))
    return algebra.assumes(Condition(Need.ALIKE, words, is_drawn))


def _count(term: Term, symbol: Term) -> int:
    return sum(part == symbol for part in symbols_in(term))
