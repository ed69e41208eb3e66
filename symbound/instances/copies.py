"""A part of one line of a chain that the lines before and after it both have, but for one small edit.

Such a line is a slip of the pen, whatever facts its two steps rest on.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from symbound.instances.edits import Change, Edit, places_on
from symbound.instances.triviality import is_trivial
from symbound.typed import operators as ops
from symbound.typed.terms import ONE, Apply, Binder, Constant, Term, label_of, walk

_LEAST_COPIED = 5
"""So many parts of a term must be unchanged for it to be a copy."""
_ADDITIVE = (ops.ADD, ops.SUBTRACT)
_KEEPING_SIGNS = (ops.MULTIPLY, ops.DIVIDE, ops.ADD, *ops.LINEAR)
_WRAPPERS = {
    ops.NEGATE: Change.SIGN,
    ops.SQRT: Change.POWER,
    ops.INVERSE: Change.POWER,
    ops.TRANSPOSE: Change.TRANSPOSE,
}


def miscopied(step: Term, following: Term) -> Edit | None:
    """The edit to the right side of an opened step, given the side that the next step leads to."""
    found = chain(_changed_parts(step, following), _changed_signs(step, following))
    return next((edit for edit in found if not is_trivial(edit.relation)), None)


def _changed_parts(step: Term, following: Term) -> Iterator[Edit]:
    before, own, after = (Counter(walk(side)) for side in (*step.args, following))
    lost = [part for part in before if before[part] == after[part] == own[part] + 1]
    lost = sorted((part for part in lost if part.size >= _LEAST_COPIED), key=lambda part: -part.size)
    for right in lost:
        for part, around, put in places_on(step, 1):
            is_new = before[part] == after[part] == own[part] - 1 + [*walk(right)].count(part)
            if is_new and (found := _difference(part, right, around)):
                change, old, new, inside = found
                # A line that is little more than the part may be what the chain bounds from both sides.
                is_a_part = step.args[1].size - part.size > 2
                if is_a_part and part.size >= _LEAST_COPIED and not (inside and inside.op is ops.NORM):
                    yield Edit(change, old, new, put(right), 1, inside)


def _difference(old: Term, new: Term, around: Term | None) -> tuple[Change, Term, Term, Term | None] | None:
    if (old.op, label_of(old), len(old.args)) == (new.op, label_of(new), len(new.args)):
        pairs = [pair for pair in zip(old.args, new.args, strict=True) if pair[0] != pair[1]]
        if len(pairs) == 1 and (inner := _difference(*pairs[0], around if isinstance(old, Binder) else old)):
            return inner
    change = _change(old, new) or _change(new, old)
    return (change, old, new, around) if change else None


def _change(longer: Term, shorter: Term) -> Change | None:
    if isinstance(longer, Constant) and isinstance(shorter, Constant):
        return Change.CONSTANT if None not in (longer.value, shorter.value) else None
    if longer.op is ops.ADD and shorter.op is ops.SUBTRACT and longer.args == shorter.args:
        return Change.SIGN
    if longer.args[:1] == (shorter,):
        if longer.op in _WRAPPERS:
            return _WRAPPERS[longer.op]
        if longer.op in _ADDITIVE and longer.args[1] == ONE:
            return Change.INDEX
        if longer.op is ops.POWER and not longer.args[1].free:
            return Change.POWER
    if longer.op is ops.MULTIPLY:
        kept = shorter.args if shorter.op is ops.MULTIPLY else (shorter,)
        for at, factor in enumerate(longer.args):
            if isinstance(factor, Constant) and kept == (*longer.args[:at], *longer.args[at + 1 :]):
                return Change.FACTOR
    return None


def _summands(term: Term, sign: int = 1) -> Iterator[tuple[Term, int]]:
    """Each term that is added or subtracted, with the sign that it has once brackets are multiplied out."""
    if term.op in _ADDITIVE:
        signs = [sign, sign if term.op is ops.ADD else -sign]
        yield from (pair for pair in zip(term.args, signs, strict=True) if pair[0].op not in _ADDITIVE)
    elif term.op in _KEEPING_SIGNS or isinstance(term, Binder):
        negated = sum(arg.op is ops.NEGATE for arg in term.args if term.op in (ops.MULTIPLY, ops.DIVIDE))
        signs = [sign if arg.op is ops.NEGATE else sign * (-1) ** negated for arg in term.args]
    else:
        signs = [-sign if term.op is ops.NEGATE else 1] * len(term.args)
    for arg, each in zip(term.args, signs, strict=True):
        yield from _summands(arg, each)


def _changed_signs(step: Term, following: Term) -> Iterator[Edit]:
    before, own, after = (Counter(_summands(side)) for side in (*step.args, following))
    turned = {part for part, sign in before if before[part, sign] == after[part, sign] == own[part, sign] + 1}
    for total, around, put in places_on(step, 1) if turned else ():
        if total.op in _ADDITIVE and total.args[1] in turned and total.args[1].size >= 3:
            new = Apply(ops.SUBTRACT if total.op is ops.ADD else ops.ADD, *total.args)
            mended = Counter(_summands(put(new).args[1]))
            keys = [(total.args[1], sign) for sign in (1, -1)]
            if all(before[key] == mended[key] == after[key] for key in keys):
                yield Edit(Change.SIGN, total, new, put(new), 1, around)
