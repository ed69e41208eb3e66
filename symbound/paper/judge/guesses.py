"""The ranges that authors leave unsaid. Each is printed where a step needs it."""

from collections.abc import Iterator

from symbound.elaborate import spelling
from symbound.elaborate.table import Standing, key_of
from symbound.elaborate.typing import Typing
from symbound.reason.standing import domain_of
from symbound.typed import operators as ops
from symbound.typed.relations import whole
from symbound.typed.scalar import atoms
from symbound.typed.symbols import head, is_symbol
from symbound.typed.terms import ONE, ZERO, Term, walk
from symbound.typed.types import Kind


def guessed_ranges(goal: Term, ranged: frozenset[Term], typing: Typing) -> list[Term]:
    """The likeliest first. Of a symbol with a declared range it is only guessed that a limit is whole."""
    if any(map(is_symbol, goal.args)) and len(goal.free) == 1 and not all(side.free for side in goal.args):
        # The step is itself a range, and a guess would only repeat it.
        return []
    parts = [part for part in walk(goal) if not part.loose]
    limits = [atom for part in walk(goal) if part.op is ops.RANGE for atom in _counts_in(part)]
    sizes = [p for p in parts if p.op is ops.BARS and p.args[0].type.kind in (Kind.SET, Kind.UNKNOWN)]
    unsigned = {atom for part in parts if part.op is ops.ABS for atom in atoms(part)}
    ranges: list[Term] = []
    wholes = list(map(whole, limits))
    for term in dict.fromkeys((*atoms(goal), *limits, *sizes, *_positive_by_use(goal))):
        if term in ranged or not term.type.is_number:
            continue
        name = head(term).name if is_symbol(term) else ""
        if (
            term in sizes
            or term in limits
            or (spelling.usually_counts(name) and not _is_any_real(term, typing))
        ):
            ranges.append(term >= ONE)
            wholes.append(whole(term))
        elif name and term not in unsigned and not _is_any_real(term, typing):
            ranges += [term > ZERO, *([term < ONE] if _is_a_risk(term, goal) else [])]
        elif term.op is ops.DIVERGENCE:
            ranges.append(term >= ZERO)
    signed = {each.args[0] for each in ranges if each.op is not ops.LESS}
    for needed in domain_of(goal):
        if needed.op in (ops.LESS, ops.AT_MOST) or not _is_plainly_positive(needed.args[0], signed):
            is_open = needed.op is ops.UNEQUAL and not any(
                term in ranged or _is_any_real(term, typing) for term in atoms(needed)
            )
            ranges.append(needed.args[0] > ZERO if is_open else needed)
    return list(dict.fromkeys((*ranges, *wholes)))


def _is_a_risk(term: Term, goal: Term) -> bool:
    """Whether it is the δ of 1 - δ or of log(1/δ)."""
    is_used = any((part.op is ops.LOG and term in walk(part)) or part == ONE - term for part in walk(goal))
    return is_used and spelling.bare(head(term).name) == "\\delta"


def _is_any_real(term: Term, typing: Typing) -> bool:
    """Of a letter that is said to be a real number, the author has said all there is to say."""
    symbol = typing.symbol(term)
    return bool(
        symbol and symbol.position and symbol.standing is Standing.FIRM and term.type.kind is Kind.REAL
    )


def _counts_in(limits: Term) -> Iterator[Term]:
    """In a product such as αn one letter may be a share, so there each must be usual for a count."""
    for end in limits.args:
        has_product = any(part.op in (ops.MULTIPLY, ops.DIVIDE) for part in walk(end))
        for atom in atoms(end):
            is_usual = is_symbol(atom) and spelling.usually_counts(head(atom).name)
            if key_of(atom) and atom.type.is_number and not atom.loose and (is_usual or not has_product):
                yield atom


def _positive_by_use(goal: Term) -> list[Term]:
    """Inside an opaque term a letter may be random, so only parameters, divisors and thresholds get a sign."""
    found: list[Term] = []
    for part in walk(goal):
        if part.op in (ops.DIVIDE, ops.SQRT):
            factors = part.args[-1].args if part.args[-1].op is ops.MULTIPLY else part.args[-1:]
            is_scale = part.op is ops.DIVIDE
            found += [each.args[0] if each.op is ops.POWER and is_scale else each for each in factors]
        elif part.op in (ops.AT_LEAST, ops.GREATER) and part is not goal:
            found += part.args[1].args if part.args[1].op is ops.POWER else part.args[1:]
        elif part.op is ops.AT_MOST and part.args[0].op is ops.NORM:
            found.append(part.args[1])
        elif is_symbol(part) and spelling.is_usually_a_parameter(head(part).name):
            found.append(part)
    return [term for term in found if is_symbol(term) and not term.loose]


def _is_plainly_positive(term: Term, positive: set[Term]) -> bool:
    if term.op in (ops.ADD, ops.MULTIPLY, ops.DIVIDE, ops.SQRT, ops.POWER):
        parts = term.args[:1] if term.op is ops.POWER else term.args
        return all(_is_plainly_positive(part, positive) for part in parts)
    return term in positive or term.op is ops.EXP or (not term.args and not term.free and term != ZERO)
