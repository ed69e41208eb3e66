"""The least n when a free parameter, such as the radius of a cover, may be chosen for each n."""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx

from symbound.errors import InputError, Refused, Undecided
from symbound.formula.nodes import ZERO, Expr, Relation, Variable, number, substitute, variables
from symbound.numeric import point, reals
from symbound.numeric.interval import interval
from symbound.numeric.point import SIGNS
from symbound.numeric.program import NoValue, Program
from symbound.numeric.reals import Real
from symbound.solve import digits
from symbound.solve.bound import SIZE, Bound
from symbound.solve.clock import Clock
from symbound.solve.crossing import MAX_SIZE, bits_for, guess_crossing
from symbound.solve.curves.curve import ball_of, smoothed
from symbound.solve.curves.frontier import Level
from symbound.solve.curves.marks import Mark
from symbound.solve.curves.minimum import Search
from symbound.solve.curves.region import Region
from symbound.solve.curves.spans import INFINITY
from symbound.solve.size import VERY_LARGE, Size, least_size, out_of_reach, too_many_samples

_ROUNDS = 40
_NEWTON_STEPS = 60
_FIRST_SIZES = (1 << 20, 1 << 200)
# A choice that is best at one n may leave its range as n grows, so it may also shrink with n.
_DECAYS = (Fraction(0), Fraction(1, 2), Fraction(1))


class Tuned(NamedTuple):
    size: Size
    choice: Expr  # at size.n


class Tuner:
    """Follows local minima as n moves, by Newton's method. Nothing trusts it."""

    def __init__(self, bound: Bound, name: str) -> None:
        self._name = name
        conditions = [c for c in bound.conditions_on(name, SIZE) if name in variables(c)]
        self._allowed = [SIGNS[condition.sign] for condition in conditions]
        self._formula = Program([bound.formula], reals.OPERATIONS)
        # Newton's method sees only one step of a staircase, so it follows the slope that the steps climb.
        smooth = smoothed(bound.formula, name, lambda: ZERO)
        self._smooth = None if smooth == bound.formula else Program([smooth], reals.OPERATIONS)
        self._differences = Program([c.left - c.right for c in conditions], reals.OPERATIONS)
        self.seeds: list[Mark] = []

    def best(self, n: Real) -> tuple[Real, Mark] | None:
        """The least value found from any seed, and its place."""
        found = []
        for index, seed in enumerate(self.seeds):
            exact = None if seed.formula is None else point.exact_value(seed.formula)
            value = self._value(
                n, seed.ball if exact is None else reals.rational(exact), on_edge=seed.excluded
            )
            if value is not None and not seed.excluded:
                x = self._descend(n, seed.ball)
                if (lower := self._value(n, x)) is not None and lower < value:
                    value, self.seeds[index] = lower, Mark(x)
            if value is not None:
                found.append((value, self.seeds[index]))
        return min(found, key=lambda pair: pair[0].mid(), default=None)

    def _value(self, n: Real, x: Real, *, on_edge: bool = False, smooth: bool = False) -> Real | None:
        values = {SIZE: n, self._name: x}
        try:
            for difference, allowed in zip(self._differences(values), self._allowed, strict=True):
                if not (on_edge and arb(difference).contains(0)) and reals.sign_of(difference) not in allowed:
                    return None
            return arb(((smooth and self._smooth) or self._formula)(values)[0])
        except NoValue:
            return None

    def _descend(self, n: Real, x: Real) -> Real:
        value = self._value(n, x, smooth=True)
        nudge = arb(2) ** -(ctx.prec // 3)
        for _ in range(_NEWTON_STEPS):
            left, right = (self._value(n, (x * (way * nudge).exp()).mid(), smooth=True) for way in (-1, 1))
            if value is None or left is None or right is None:
                break
            slope, bend = (right - left) / (2 * nudge), (right + left - 2 * value) / nudge**2
            step = (-slope / bend if bend > 0 else -slope.sgn()).mid()
            # Far from the minimum of a sum of powers, Newton's steps in log x are all about the same size.
            for length in (8, 1, 0.25, 1 / 64) if abs(step) > 0.2 else (1, 0.25):
                moved = (x * (step.max(arb(-2)).min(arb(2)) * length).exp()).mid()
                lower = self._value(n, moved, smooth=True)
                if lower is not None and lower < value:
                    x, value = moved, lower
                    break
            else:
                break
            if abs(step) < arb(2) ** (12 - ctx.prec // 4):
                break
        return x


def region_at(bound: Bound, name: str, values: dict[str, Expr]) -> Region:
    """The bound as a curve in the tuned parameter."""
    conditions = [c.map(lambda side: substitute(side, values)) for c in bound.conditions_on(name, *values)]
    return Region(substitute(bound.formula, values), name, conditions, whole=name in bound.integers)


def tuned_size(bound: Bound, name: str, target: Expr, clock: Clock) -> Tuned:
    """Every size from n on meets the target with some admissible choice; if `least`, n - 1 does with none."""
    tuner = Tuner(bound, name)
    tuner.seeds.append(_first_choice(bound, name, clock))
    suggestion = _suggestion(bound, name, target, tuner, clock)
    if suggestion is None:
        raise _no_crossing(bound, name, target, clock)
    found = _for_all_larger(bound, name, target, *suggestion, clock)
    for _ in range(_ROUNDS):
        before = found.size.n - 1
        if before == 0:
            return found
        with reals.precision(bits_for(before)):
            search = _search_at(bound, name, before, target, clock)
            if search.all_above_ceiling:
                return found._replace(size=found.size._replace(least=True))
            if search.best is None or not Level(search.region, target).met_at(search.best):
                break
            tuner.seeds = [*tuner.seeds[-2:], _seed(bound, name, search.best)]
            choices = [_shortest(search.best, bound, name, before, target)]
        if suggestion := _suggestion(bound, name, target, tuner, clock):
            choices.append(suggestion[1])
        for choice in choices:
            size = least_size(*_chosen(bound, name, choice), target, clock, below=found.size.n)
            found = Tuned(size, choice) if size.n < found.size.n else found
    return found._replace(size=found.size._replace(least=False))


def _search_at(bound: Bound, name: str, n: int, target: Expr, clock: Clock) -> Search:
    search = Search(
        region_at(bound, name, {SIZE: number(n)}), clock, bits=n.bit_length() + 40, ceiling=ball_of(target)
    )
    search.run()
    return search


def _seed(bound: Bound, name: str, mark: Mark) -> Mark:
    """The tuner leaves a seed that has a formula where it is."""
    return Mark.at(mark.exactly) if name in bound.integers else mark


def _first_choice(bound: Bound, name: str, clock: Clock) -> Mark:
    for n in _FIRST_SIZES:
        with reals.precision(bits_for(n)):
            search = Search(region_at(bound, name, {SIZE: number(n)}), clock, bits=4)
            search.run(polish=False)
            if search.best is not None:
                return _seed(bound, name, search.best)
    raise InputError(f"No value of {name} was found that meets the conditions of {bound.name}.")


def _suggestion(bound: Bound, name: str, target: Expr, tuner: Tuner, clock: Clock) -> tuple[int, Expr] | None:
    """The n at which the tuner's best value crosses the target, and its choice there."""

    def value_at(n: int) -> Real | None:
        clock.check()
        best = tuner.best(arb(n))
        return best and best[0]

    n = guess_crossing(value_at, target)
    if n is None:
        return None
    with reals.precision(bits_for(n)):
        best = tuner.best(arb(n))
        return best and (n, _shortest(best[1], bound, name, n, target))


def _for_all_larger(bound: Bound, name: str, target: Expr, n: int, choice: Expr, clock: Clock) -> Tuned:
    for decay in _DECAYS:
        family = choice * (n / Variable(SIZE)) ** number(decay) if decay else choice
        with suppress(Refused, Undecided):
            size = least_size(*_chosen(bound, name, family), target, clock)
            return Tuned(size, choice if size.n == n else substitute(family, {SIZE: number(size.n)}))
    clock.check()
    raise Undecided(
        f"{name} = {choice} seems to meet the target at n = {n}, but no choice was proved to for all larger n."
    )


def _chosen(bound: Bound, name: str, choice: Expr) -> tuple[Expr, tuple[Relation, ...]]:
    def put(side: Expr) -> Expr:
        return substitute(side, {name: choice})

    return put(bound.formula), tuple(condition.map(put) for condition in bound.conditions_on(name, SIZE))


def _shortest(mark: Mark, bound: Bound, name: str, n: int, target: Expr) -> Expr:
    """A choice that is easy to write down and still meets the target at n."""
    if mark.formula is not None:
        return mark.formula
    level = Level(region_at(bound, name, {SIZE: number(n)}), target)
    for count in (3, 6, 12, 24, ctx.prec // 6):
        choice = digits.as_formula(digits.nearest(mark.ball, count))
        if level.met_at(Mark.at(choice)):
            return choice
    return mark.exactly


def _no_crossing(bound: Bound, name: str, target: Expr, clock: Clock) -> Exception:
    with reals.precision(256):
        large = {SIZE: interval(VERY_LARGE, INFINITY)}
        limits = [c for c in bound.conditions_on(name, SIZE) if name in variables(c)]
        region = Region(bound.formula, name, limits, whole=name in bound.integers, others=large)
        search = Search(region, clock, bits=40, ceiling=ball_of(target))
        search.run()
        if search.all_above_ceiling:
            farthest = Search(region_at(bound, name, {SIZE: number(MAX_SIZE)}), clock, bits=40)
            farthest.run()
            floor = "0" if abs(farthest.bottom) < 1e-30 else digits.about(farthest.bottom)
            return out_of_reach(
                target, f"as n grows, with the best {name}, the bound tends to its floor {floor}"
            )
    with reals.precision(bits_for(MAX_SIZE)):
        if _search_at(bound, name, MAX_SIZE, target, clock).all_above_ceiling:
            return too_many_samples()
    advice = "" if limits else f' To limit {name}, assume a range, as in --assume "{name} > 0".'
    return Undecided(f"No n was found that meets the target for any {name}, and none was ruled out.{advice}")
