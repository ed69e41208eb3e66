"""A quick search for a counterexample among simple rationals. It is safe to run outside a worker.

Most claims that the steps of a paper lead to are false, with many assumptions that are nearly linear. So the
variables get their values one at a time, and each meets the relations in which it is the last. The arithmetic is
that of `numeric.reals`, so a point that is found is certain. An equation that can be solved for a variable may
also give it an irrational value. That equation then holds by construction, which balls could not show.
Any other equation counts as met where its sides agree to many digits, as those of an identity do. Such a point is no
witness, but it shows that a search for a proof would be in vain.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from random import Random

from flint import fmpq

from symbound.formula.nodes import (
    ZERO,
    Apply,
    Expr,
    Relation,
    Variable,
    call,
    number,
    substitute,
    variables,
    walk,
)
from symbound.numeric import reals
from symbound.numeric.point import SIGNS
from symbound.numeric.program import NoValue, Program, Undefined
from symbound.numeric.reals import Real
from symbound.prover.claim import Claim
from symbound.prover.decision import Decision, Verdict
from symbound.prover.refuter.structure import all_conditions

_SIMPLE = tuple(map(fmpq, "1 2 3 1/2 1/3 4 3/2 1/4 9 1/10 0 -1 -2 -1/2 -3 30".split()))  # noqa: SIM905
_OFFSETS = tuple(map(fmpq, "1 -1 1/8 -1/8 0".split()))  # noqa: SIM905
_EVALUATIONS, _EVALUATIONS_PER_RELATION = 150, 25
_ONE = fmpq(1)
_TRIES = 5
_EXACT_AT = {"log": fmpq(1), "exp": fmpq(0), "sqrt": fmpq(1)}
_SHARE_KEPT_EXACT = 0.85
_BITS = 96
_MOST_HEIGHT = 64
_LARGEST = 10**9
_MOST_NODES = 400
_MOST_GROWTHS = 6
_MOST_CONDITIONS = 4
_NEGLIGIBLE = 1e-20
_GROWING = frozenset(("**", "exp", "sinh", "cosh", "Gamma", "factorial", "binomial"))


class _Requirement:
    def __init__(self, relation: Relation) -> None:
        self.names = variables(relation)
        self.is_equation = relation.sign == "==" and relation.left != relation.right
        self._signs = SIGNS[relation.sign]
        self._program = Program([relation.left - relation.right], reals.OPERATIONS)
        self.exact_at = {
            name: _EXACT_AT[node.op]
            for node in (walk(relation) if self.is_equation else ())
            if isinstance(node, Apply) and node.op in _EXACT_AT
            for name in variables(node)
        }
        """Balls cannot show that an equation holds, so it is worth trying values that keep it rational."""
        growths = sum(_grows(node) for node in walk(relation))
        self.is_costly = len(self._program) > _MOST_NODES or growths > _MOST_GROWTHS
        self.simple_values = frozenset(
            at
            for at, value in enumerate(_SIMPLE if len(self.names) == 1 and not self.is_costly else ())
            if self.holds({self.names[0]: value})
        )
        """The places in `_SIMPLE` of those that meet it, if it has one variable."""

        self.solutions = {
            name: solution
            for name in (self.names if self.is_equation and not self.is_costly else ())
            if (solution := _solution(relation.left - relation.right, name))
        }

    def gap(self, point: dict[str, Real]) -> Real | None:
        try:
            return self._program(point)[0]
        except NoValue:
            return None

    def holds(self, point: dict[str, Real]) -> bool:
        try:
            return reals.sign_of(self._program(point)[0]) in self._signs
        except NoValue:
            return False

    def seems_to_hold(self, point: dict[str, Real]) -> bool:
        if (gap := self.gap(point)) is None:
            return False
        try:
            return reals.sign_of(gap) in self._signs
        except NoValue:
            return self._signs == SIGNS["=="] and bool(abs(gap) < _NEGLIGIBLE)

    def is_undefined(self, point: dict[str, Real]) -> bool:
        try:
            self._program(point)
        except NoValue as stop:
            return isinstance(stop, Undefined)
        return False


class _Solution:
    def __init__(self, formula: Expr) -> None:
        self.formula = formula

    @cached_property
    def _program(self) -> Program[Real]:
        return Program([self.formula], reals.OPERATIONS)

    def at(self, point: dict[str, Real]) -> Real | None:
        try:
            return self._program(point)[0]
        except NoValue:
            return None


def _solution(gap: Expr, name: str) -> _Solution | None:
    """The value of the variable at which the gap is 0, if the variable occurs once and can be laid bare."""
    if sum(node == Variable(name) for node in walk(gap)) != 1:
        return None
    value: Expr = ZERO
    while isinstance(gap, Apply):
        op, first, other = gap.op, gap.args[0], gap.args[-1]
        is_first = name in variables(first)
        gap, other = (first, other) if is_first else (other, first)
        match op:
            case "+":
                value = value - other
            case "-":
                value = value + other if is_first else other - value
            case "*":
                value = value / other
            case "/":
                value = value * other if is_first else other / value
            case "neg":
                value = -value
            case "log" | "exp":
                value = call("exp" if op == "log" else "log", value)
            case _:
                return None
    return _Solution(value)


def _grows(node: object) -> bool:
    is_power = isinstance(node, Apply) and node.op == "**"
    return isinstance(node, Apply) and node.op in _GROWING and not (is_power and str(node.args[1]) == "2")


_requirement = lru_cache(maxsize=256)(_Requirement)


def refuted_at_rationals(claim: Claim) -> Decision | None:
    """None says nothing. The work is counted and the choices are seeded, so the answer is always the same.

    Only a decision with a witness is certain. One that says `undefined` may be of a claim that is false elsewhere.
    """
    if len(claim.relations) != 1:
        return None
    (goal,) = claim.relations
    with reals.precision(_BITS):
        contrary, *assumed = map(_requirement, (goal.negated(), *claim.assumptions))
        if any(each.is_costly for each in (contrary, *assumed)):
            return None
        if (search := _Search(contrary, assumed, claim.integers)).succeeds():
            return Decision(Verdict.REFUTED, "It fails.", claim, "counterexample", search.witness(), goal)
        conditions = [each for each in all_conditions([goal]) if each not in claim.assumptions]
        for condition in [*filter(variables, conditions)][:_MOST_CONDITIONS]:
            search = _Search(_requirement(condition.negated()), assumed, claim.integers)
            if search.succeeds() and contrary.is_undefined(
                dict.fromkeys(contrary.names, _ONE) | search.point
            ):
                return Decision(Verdict.UNDEFINED, "A side is not a real number.", claim, "counterexample")
    return None


def _in_order(needed: Sequence[_Requirement], integers: frozenset[str]) -> dict[str, list[_Requirement]]:
    """Each variable, with the requirements in which it comes last. Those that are tied least come last."""
    ties: dict[str, list[_Requirement]] = {name: [] for each in needed for name in each.names}
    loads = {name: 2.5 * (name in integers) for name in ties}
    own: dict[str, list[_Requirement]] = {name: [] for name in ties}

    def weight(requirement: _Requirement, name: str) -> int:
        return 1 if not requirement.is_equation else 4 if name in requirement.solutions else 6

    for each in needed:
        for name in each.names:
            if len(each.names) == 1:
                own[name].append(each)
                loads[name] += 100 if each.is_equation else 0.5
            else:
                ties[name].append(each)
                loads[name] += weight(each, name)
    last_first = []
    while loads:
        name = min(loads, key=loads.__getitem__)
        del loads[name]
        last_first.append(name)
        for each in ties[name]:
            for other in each.names:
                if other != name:
                    ties[other].remove(each)
                    loads[other] -= weight(each, other)
    return {
        name: sorted((*own[name], *ties[name]), key=lambda each: not each.is_equation)
        for name in reversed(last_first)
    }


class _Search:
    def __init__(
        self, target: _Requirement, assumed: Sequence[_Requirement], integers: frozenset[str]
    ) -> None:
        needed = [target, *assumed]
        self._target, self._needed, self._integers = target, list(dict.fromkeys(needed)), integers
        self._order = _in_order(self._needed, integers)
        self._random = Random(0)
        self._kept_exact = {name: value for each in needed for name, value in each.exact_at.items()}
        self.point: dict[str, Real] = {}
        self._simple: dict[str, list[Real]] = {}
        self._solved: dict[str, _Requirement] = {}
        """The variables that are irrational, each with the equation that gives it."""
        self._left = _EVALUATIONS + _EVALUATIONS_PER_RELATION * len(needed)

    def witness(self) -> dict[str, Expr] | None:
        """The point is computed and checked afresh, so nothing rests on the bookkeeping of the search."""
        point: dict[str, Real] = {}
        witness: dict[str, Expr] = {}
        for name in self._order:
            if equation := self._solved.get(name):
                point[name] = equation.solutions[name].at(point)
                witness[name] = substitute(equation.solutions[name].formula, witness)
            else:
                point[name] = self.point[name]
                witness[name] = number(reals.fraction(point[name]))
            if point[name] is None:
                return None
        return witness if all(self._is_met(each, point) for each in self._needed) else None

    def _is_met(self, requirement: _Requirement, point: dict[str, Real]) -> bool:
        """An equation that was solved holds wherever its sides are defined."""
        return (
            requirement.gap(point) is not None
            if requirement in self._solved.values()
            else requirement.holds(point)
        )

    def succeeds(self) -> bool:
        if not all(each.holds({}) for each in self._needed if not each.names):
            return False
        names, point = list(self._order), self.point
        stale, at = set(names), 0
        while at < len(names):
            name = names[at]
            requirements = self._order[name]
            is_touched = name in stale or any(not stale.isdisjoint(each.names) for each in requirements)
            if not is_touched or (name in point and name not in self._solved and self._meets(name)):
                at += 1
                continue
            stale.add(name)
            if self._settle(name):
                at += 1
                continue
            causes = [other for each in requirements for other in each.names if other != name]
            if self._left <= 0 or not causes:
                return False
            at = names.index(self._root_cause(self._random.choice(causes)))
            # What was settled before the failure needs a new look only where it depends on the cause.
            stale = {names[at], *names[names.index(name) :]}
            del point[names[at]]
        return True

    def _root_cause(self, name: str) -> str:
        """A variable that an equation gives its value moves only with another."""
        while self._order[name] and (first := self._order[name][0]).is_equation and len(first.names) > 1:
            name = self._random.choice([other for other in first.names if other != name])
        return name

    def _meets(self, name: str) -> bool:
        for each in self._order[name]:
            self._left -= 1
            is_exact = each is self._target or each in self._solved.values()
            if not (self._is_met(each, self.point) if is_exact else each.seems_to_hold(self.point)):
                return False
        return True

    def _settle(self, name: str) -> bool:
        self._left -= 1
        self._solved.pop(name, None)
        solved: list[Real] = []
        for equation in (each for each in self._order[name][:1] if name in each.solutions):
            value = equation.solutions[name].at(self.point)
            if (
                value is not None
                and type(value) is not fmpq
                and name not in self._integers
                and abs(value) < _LARGEST
            ):
                self.point[name], self._solved[name] = value, equation
                if self._meets(name):
                    return True
                del self._solved[name]
            elif type(value) is fmpq:
                solved = [value]
        for value in solved or self._values(name):
            if value.height_bits() <= _MOST_HEIGHT and (value.q == 1 or name not in self._integers):
                self.point[name] = value
                if self._meets(name):
                    return True
        self.point.pop(name, None)
        return False

    def _values(self, name: str) -> Iterator[Real]:
        requirements = self._order[name]
        if (simple := self._simple.get(name)) is None:
            simple = self._simple[name] = [
                value
                for at, value in enumerate(_SIMPLE)
                if (value.q == 1 or name not in self._integers)
                and all(at in each.simple_values for each in requirements if len(each.names) == 1)
            ]
        if requirements and requirements[0].is_equation:
            root = self._root(name, requirements[0])
            yield from [root] if type(root) is fmpq else []
        if name in self._kept_exact and self._random.random() < _SHARE_KEPT_EXACT:
            yield from (value for value in simple if value == self._kept_exact[name])
        yield from self._random.sample(simple, min(len(simple), _TRIES))
        for each in requirements:
            is_worthwhile = len(each.names) > 1 or not simple
            if is_worthwhile and (root := self._root(name, each)) is not None and abs(root) < _LARGEST:
                root = (
                    root if type(root) is fmpq else reals.rational(reals.fraction(root).limit_denominator(64))
                )
                root = fmpq(root.floor()) if name in self._integers else root
                yield from (root + offset for offset in _OFFSETS)
                yield root / 2

    def _root(self, name: str, requirement: _Requirement) -> Real | None:
        """That of the line through two values."""
        gaps = []
        for value in _SIMPLE[:2]:
            self.point[name] = value
            gaps.append(requirement.gap(self.point))
        self._left -= 2
        first, second = gaps
        if first is None or second is None or not (second > first or second < first):
            return None
        return 1 - first / (second - first)
