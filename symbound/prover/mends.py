"""Single changes that make a failed relation hold. Hunts pick the change; only a proof lets it be shown."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import permutations, takewhile

from symbound.formula.nodes import (
    ONE,
    E,
    Expr,
    Relation,
    Sign,
    Variable,
    call,
    number,
    substitute,
    variables,
)
from symbound.numeric import point as certified
from symbound.numeric.program import NoValue
from symbound.prover.claim import Claim
from symbound.prover.decision import Decision, Mend, Verdict
from symbound.prover.edits import literals, nearby, says_nothing, scaled
from symbound.prover.failures import Failures, clearer
from symbound.prover.refuter.confirm import Witness, false_relation, undefined_part
from symbound.prover.refuter.hunt import BUDGETS, GLANCE, Budget
from symbound.prover.refuter.readable import readable
from symbound.prover.refuter.structure import all_conditions, names_in, upright
from symbound.prover.request import Effort

Prover = Callable[[Claim, Effort], bool]

# For all the mends of one claim, by effort: operations spent on hunts, and the proofs that may fail.
_OPERATIONS = (30_000, 150_000, 900_000)
_ATTEMPTS = ((Effort.QUICK,) * 2, (Effort.ROUTINE,) * 2, (Effort.FULL, Effort.ROUTINE, Effort.ROUTINE))
_PER_CHECK = 200
_MOST_RANGES = 2
_THOROUGH = Budget(samples=120, descent=250, doubts=8, reach=150, layouts=1)


def _ladder(text: str, *others: Expr) -> list[Expr]:
    values = [*(readable(Fraction(item)) for item in text.split()), *others]
    return sorted(values, key=lambda value: float(certified.value(value)))


_FACTORS = _ladder(
    "1.01 11/10 6/5 5/4 4/3 3/2 2 5/2 3 4 5 6 8 10 12 16 24 32 64 100 1000",
    call("sqrt", 2),
    2 * call("sqrt", 2),
    E,
)
_THRESHOLDS = _ladder(
    "-100 -10 -3 -2 -1 -1/2 0 1e-6 0.001 1/100 1/20 1/10 1/8 1/5 1/4 1/3 1/2 2/3 3/4 9/10 1 3/2 2 5/2 "
    "3 4 5 6 7 8 9 10 12 16 20 30 50 100 1000 1e4 1e6 1e9 1e12 1e16 1e20 1e30",
    ONE / E,
    E,
)
_WHOLE_THRESHOLDS = [*map(number, range(-10, 100)), *_THRESHOLDS[_THRESHOLDS.index(number(100)) :]]


def mends(decision: Decision, proves: Prover, effort: Effort) -> Iterator[Mend]:
    assert decision.claim and decision.failed is not None and decision.witness is not None
    mender = _Mender(decision.claim, decision.failed, decision.witness, proves, effort)
    if decision.verdict is Verdict.UNDEFINED:
        yield from mender.domain() or mender.ranges()
        return
    if found := list(mender.signs()):
        yield from found
        if found[0].kind == "non-strict":
            return
    yield from mender.constant() or mender.factor()
    yield from mender.ranges()


class _Mender:
    def __init__(
        self, claim: Claim, failed: Relation, witness: Witness, proves: Prover, effort: Effort
    ) -> None:
        self._claim, self._relation, self._proves = claim, failed, proves
        self._witness, self._effort = witness, effort
        self._known = [witness]
        self._operations, self._attempts = _OPERATIONS[effort], list(_ATTEMPTS[effort])
        self._survivors: set[Claim] = set()

    def signs(self) -> Iterator[Mend]:
        sign = self._relation.sign
        choices: Sequence[Sign] = _OTHER_SIGNS.get(sign, ())
        for other in choices:
            changed = replace(self._relation, sign=other)
            if self._holds(changed):
                if other == sign + "=":
                    yield Mend("non-strict", f"The non-strict form holds: {changed}.", changed)
                else:
                    which = "One direction" if sign == "==" else "The reverse"
                    yield Mend("direction", f"{which} holds: {changed}.", changed)
                return

    def constant(self) -> list[Mend]:
        """The least change to one number in the relation."""
        options = []
        for site, (old, rebuild) in enumerate(literals(self._relation)):
            options += [(size, site, old, new, rebuild) for size, new in nearby(old)]
        failed_sites: set[int] = set()
        for _, site, old, new, rebuild in sorted(options, key=lambda option: option[:2]):
            changed = rebuild(new)
            if site not in failed_sites and self._survives(changed):
                # Past a number that makes the relation trivial, each further one does so too.
                if not says_nothing(changed) and self._proved(changed):
                    sentence = f"It holds with {new} in place of {old}: {changed}."
                    return [Mend("constant", sentence, changed, constant=new)]
                failed_sites.add(site)
        return []

    def factor(self) -> list[Mend]:
        """The least factor on the larger side."""
        relation = self._relation
        if relation.sign == "!=":
            return []
        if relation.sign == "==":
            factors = [*_FACTORS, *(ONE / factor for factor in _FACTORS), -ONE]
            options = [
                (factor, replace(relation, right=scaled(factor, relation.right))) for factor in factors
            ]
            options = [option for option in options if self._survives(option[1])]
        else:
            flipped = upright(relation)
            options = [(factor, replace(flipped, right=scaled(factor, flipped.right))) for factor in _FACTORS]
            if flipped is not relation:
                options = [(factor, changed.mirrored()) for factor, changed in options]
            options = options[bisect_left(options, True, key=lambda option: self._survives(option[1])) :]
        for factor, changed in options[:3]:
            if self._holds(changed):
                return [
                    Mend(
                        "factor", f"It holds with a factor of {factor}: {changed}.", changed, constant=factor
                    )
                ]
        return []

    def domain(self) -> list[Mend]:
        """Just what the claim needs to be defined."""
        needed = [
            condition
            for condition in map(clearer, all_conditions(self._claim.relations))
            if names_in(condition) and not self._follows(condition)
        ]
        for condition in list(needed):
            others = tuple(other for other in needed if other is not condition)
            if self._follows(condition, others):
                needed.remove(condition)
        simple = all(isinstance(condition.left, Variable) for condition in needed)
        if needed and (len(needed) > 1 or simple) and self._holds(self._relation, tuple(needed)):
            return [self._assuming(tuple(needed))]
        return []

    def ranges(self) -> Iterator[Mend]:
        """The widest ranges of single variables, then an order between two."""
        # A range is the likeliest mend, so other kinds must not have used up its budget.
        self._operations = max(self._operations, _OPERATIONS[self._effort] // 3)
        self._attempts = self._attempts or [_ATTEMPTS[self._effort][-1]]
        found = 0
        for options in self._narrowings():
            start = bisect_left(options, True, key=lambda extra: self._survives(self._relation, (extra,)))
            for extra in options[start : start + 2]:
                if self._leaves_room(extra) and self._holds(self._relation, (extra,)):
                    yield self._assuming((extra,))
                    found += 1
                    break
            if found == _MOST_RANGES:
                return

    def _narrowings(self) -> Iterator[list[Relation]]:
        """Lists of assumptions that exclude the witness, each from the weakest to the strongest."""
        names = variables(self._relation, *self._claim.assumptions, *self._claim.relations)
        for name in names:
            x = Variable(name)
            marks = _WHOLE_THRESHOLDS if name in self._claim.integers else _THRESHOLDS
            for sign, ladder in ((">", marks), ("<", marks[::-1])):
                options: list[Relation] = []
                for mark in takewhile(partial(self._has_room_beyond, x, sign), ladder):
                    options.append(x >= mark if sign == ">" else x <= mark)
                    if name not in self._claim.integers and str(mark) in ("0", "1", "-1"):
                        options.append(x > mark if sign == ">" else x < mark)
                yield [extra for extra in options if self._excludes(extra)]
        for first, second in permutations(variables(self._relation), 2):
            extra = Variable(first) <= Variable(second)
            if self._own_range(first) == self._own_range(second) and self._excludes(extra):
                yield [extra]

    def _has_room_beyond(self, x: Variable, sign: str, mark: Expr) -> bool:
        """Going by the variable's own bounds. A hunt in a range that is empty uses up its whole budget."""
        for given in map(upright, self._claim.assumptions):
            own, end = (given.left, given.right) if sign == ">" else (given.right, given.left)
            if given.sign in ("<", "<=") and own == x and not names_in(end):
                with suppress(NoValue):
                    if certified.holds(end <= mark if sign == ">" else mark <= end, {}):
                        return False
        return True

    def _own_range(self, name: str) -> set[Relation]:
        """The assumptions on this variable alone, without its name. Only like quantities are compared."""
        own = (upright(given) for given in self._claim.assumptions if names_in(given) == {name})
        return {given.map(lambda side: substitute(side, {name: Variable("")})) for given in own}

    def _excludes(self, extra: Relation) -> bool:
        with suppress(NoValue):
            return not certified.holds(extra, self._witness)
        return False

    def _leaves_room(self, extra: Relation) -> bool:
        """A range that is empty or one point mends nothing."""
        interior = replace(extra, sign="<" if extra.sign[0] == "<" else ">")
        narrowed = replace(self._claim, assumptions=(*self._claim.assumptions, interior))
        return Failures(narrowed).allowed_point(BUDGETS[0]) is not None

    def _assuming(self, extra: tuple[Relation, ...]) -> Mend:
        return Mend("assumption", f"It holds for {' and '.join(map(str, extra))}.", self._relation, extra)

    def _changed(self, relation: Relation, extra: tuple[Relation, ...]) -> Claim:
        """The whole chain, with another relation for the link that failed."""
        links = tuple(relation if link == self._relation else link for link in self._claim.relations)
        return Claim(links, (*self._claim.assumptions, *extra), self._claim.integers)

    def _holds(self, relation: Relation, extra: tuple[Relation, ...] = ()) -> bool:
        return self._survives(relation, extra) and self._proved(relation, extra)

    def _survives(self, relation: Relation, extra: tuple[Relation, ...] = ()) -> bool:
        return self._never_fails(self._changed(relation, extra))

    def _follows(self, condition: Relation, extra: tuple[Relation, ...] = ()) -> bool:
        return self._never_fails(replace(self._changed(condition, extra), relations=(condition,)))

    def _never_fails(self, claim: Claim) -> bool:
        """Whether no failure is known or found. Failures are kept, as they often rule out the next change."""
        if claim in self._survivors:
            return True
        if self._operations < 0 or not self._attempts:
            return False
        for known in reversed(self._known):
            self._operations -= _PER_CHECK
            if (false_relation(claim, known), undefined_part(claim, known)) != (None, None):
                return False
        failures = Failures(claim)
        point = _some_failure(failures)
        self._operations -= failures.operations
        if point is None:
            self._survivors.add(claim)
        else:
            self._known.append({**self._witness, **point})
        return point is None

    def _proved(self, relation: Relation, extra: tuple[Relation, ...] = ()) -> bool:
        if self._attempts and self._proves(self._changed(relation, extra), self._attempts[0]):
            return True
        del self._attempts[:1]
        return False


def _some_failure(failures: Failures) -> Witness | None:
    for budget in (GLANCE, BUDGETS[0], _THOROUGH):
        point = failures.false_point(budget)
        if point is None and (failures.met_undefined or budget is BUDGETS[0]):
            point = failures.undefined_point(budget)
        if point is not None or (budget is BUDGETS[0] and not failures.points_tried):
            break
    return point


_OTHER_SIGNS: dict[Sign, tuple[Sign, ...]] = {
    "<": ("<=", ">", ">="),
    ">": (">=", "<", "<="),
    "<=": (">=",),
    ">=": ("<=",),
    "==": ("<=", ">="),
}
