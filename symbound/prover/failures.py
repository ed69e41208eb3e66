"""Hunts for the points where a claim is false or undefined, and words what is found."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial

from flint import arb

from symbound.formula.nodes import ONE, ZERO, Expr, Relation, Variable, variables
from symbound.numeric import point as certified
from symbound.numeric.program import NoValue
from symbound.numeric.reals import precision
from symbound.prover.claim import Claim
from symbound.prover.decision import Decision, Verdict
from symbound.prover.refuter.confirm import Witness, false_relation, is_allowed, undefined_part
from symbound.prover.refuter.hunt import Budget, Hunt
from symbound.prover.refuter.isolate import solutions
from symbound.prover.refuter.readable import decimal_text, magnitude, readable
from symbound.prover.refuter.shrink import shrink
from symbound.prover.refuter.structure import all_conditions, conditions, names_in

_LEAST_DIGITS, _MOST_DIGITS = 6, 40
_SHORT_FRACTION = 10**6


class Failures:
    """The hunts for one claim. Each call goes on from where the last one stopped."""

    def __init__(self, claim: Claim, *, wants_witness: bool = True) -> None:
        self.claim, self._wants_witness = claim, wants_witness
        self._false = Hunt(claim, claim.relations, self._is_false, is_rough=not wants_witness)

    @property
    def points_tried(self) -> int:
        return self._false.points

    @property
    def operations(self) -> int:
        """A measure of the work spent on looking for a false point."""
        return self._false.operations

    @property
    def met_undefined(self) -> bool:
        return self._false.met_undefined

    @property
    def met_allowed(self) -> bool:
        """Whether some point so far satisfied the assumptions, beyond doubt."""
        return self._false.met_allowed

    @cached_property
    def _undefined(self) -> Hunt | None:
        needed = all_conditions(self.claim.relations)
        return Hunt(self.claim, needed, self._is_undefined) if needed else None

    @cached_property
    def _allowed(self) -> Hunt:
        return Hunt(self.claim, [ONE < ZERO], partial(is_allowed, self.claim))

    def false_point(
        self, budget: Budget, candidates: Iterable[Mapping[str, Fraction]] = ()
    ) -> Witness | None:
        found = self._false.run(budget, candidates)
        return found.point if found else None

    def undefined_point(
        self, budget: Budget, candidates: Iterable[Mapping[str, Fraction]] = ()
    ) -> Witness | None:
        found = self._undefined.run(budget, candidates) if self._undefined else None
        return found.point if found else None

    def allowed_point(self, budget: Budget) -> Witness | None:
        found = self._allowed.run(budget)
        return found.point if found else None

    def refutation(self) -> Decision:
        """The decision, once `false_point` has found one."""
        found = self._false.found
        assert found
        if not self._wants_witness:
            return Decision(Verdict.REFUTED, "It seems to fail.", self.claim, "counterexample")
        point = self._in_order(shrink(found, self._is_false))
        failed = false_relation(self.claim, point)
        assert failed is not None
        left, right, remark = _sides(failed, point)
        which = f"{failed} fails" if len(self.claim.relations) > 1 else "It fails"
        message = f"{which}{_at(point)}: the left side is {left} and the right side is {right}{remark}."
        return Decision(Verdict.REFUTED, message, self.claim, "counterexample", point, failed, (left, right))

    def gap(self) -> Decision:
        """The decision, once `undefined_point` has found one."""
        assert self._undefined and self._undefined.found
        found = self._undefined.found
        point = self._in_order(shrink(found, self._is_undefined) if self._wants_witness else found.point)
        part = undefined_part(self.claim, point)
        assert part
        failed, node = part
        missing = _missing_assumption(node, point)
        message = f"{node} is not a real number{_at(point)}."
        if missing is not None and names_in(missing):
            whole = missing.sign == "==" and f"that {missing.right} is an integer"
            message += f" Assume {whole or missing}."
        return Decision(
            Verdict.UNDEFINED, message, self.claim, "counterexample", point, failed, None, missing
        )

    def _is_false(self, point: Witness) -> bool:
        return false_relation(self.claim, point) is not None

    def _is_undefined(self, point: Witness) -> bool:
        return undefined_part(self.claim, point) is not None

    def _in_order(self, point: Witness) -> Witness:
        return {name: point[name] for name in variables(*self.claim.relations, *self.claim.assumptions)}


def _at(point: Witness) -> str:
    return " at " + ", ".join(f"{name} = {value}" for name, value in point.items()) if point else ""


def _missing_assumption(node: Expr, point: Witness) -> Relation | None:
    for needed in conditions(node):
        with suppress(NoValue):
            if not certified.holds(needed, point):
                return clearer(needed)
    return None


def clearer(needed: Relation) -> Relation:
    """(1 - x)**2 != 0 as x != 1."""
    if needed.sign == "!=" and len(names_in(needed)) == 1:
        (name,) = names_in(needed)
        roots = solutions(needed.left, needed.right, name) or []
        with suppress(NoValue):
            if len(roots) == 1 and (root := certified.exact_value(roots[0])) is not None:
                return Relation(Variable(name), "!=", readable(root))
    return needed


def _sides(relation: Relation, point: Witness) -> tuple[str, str, str]:
    """Both values, with the digits that tell them apart, and a remark if too many would be needed."""
    exact = [certified.exact_value(side, point) for side in (relation.left, relation.right)]
    short = [v is not None and max(abs(v.numerator), v.denominator) < _SHORT_FRACTION for v in exact]
    if all(short):
        return str(exact[0]), str(exact[1]), ""
    left, right, gap = (
        _ball(side, point) for side in (relation.left, relation.right, relation.left - relation.right)
    )
    digits, remark = _LEAST_DIGITS, ""
    with precision(4 * _MOST_DIGITS + 64):
        if gap.is_zero():
            remark = ", exactly the same"
        elif abs(gap) > 0 and (size := abs(left).max(abs(right))).is_finite():
            digits = max(digits, magnitude(size) - magnitude(gap) + 2)
            if digits > _MOST_DIGITS:
                which = "left" if gap > 0 else "right"
                digits, remark = _LEAST_DIGITS, f", the {which} larger by {decimal_text(abs(gap), 3)}"
        texts = [decimal_text(side, digits) for side in (left, right)]
    return texts[0], texts[1], remark


def _ball(formula: Expr, point: Witness) -> arb:
    try:
        return certified.value(formula, point, bits=4 * _MOST_DIGITS)
    except NoValue:  # no digit is certain only when the value is all but 0
        return arb(0, 1)
