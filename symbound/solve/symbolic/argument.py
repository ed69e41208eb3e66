"""The assumptions of a closed form, and the claims that the prover has shown under them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from fractions import Fraction

from symbound.errors import InputError
from symbound.formula.nodes import ZERO, Apply, Expr, Relation, Variable, variables
from symbound.prover.decide import Claim, Effort, Verdict, decide
from symbound.solve.symbolic.plans import Sample, Stone
from symbound.solve.symbolic.setting import draw_samples, holds, usual_signs


class Argument:
    """`known` are conditions on the parameters, and `added` those of them that the user did not state."""

    def __init__(
        self,
        formulas: Sequence[Expr],
        variable: str,
        stated: Sequence[Relation],
        seconds: float,
        numbers: dict[str, Expr | Fraction] | None = None,
    ) -> None:
        self.seconds = seconds
        self.known = [c for c in stated if variable not in variables(c)]
        self.added: list[Relation] = []
        self.unproved: Relation | None = None
        self.disproved = False  # Whether `unproved` is false.
        names = [name for name in variables(*formulas, *stated) if name != variable]
        wanted = [*(Variable(name) > 0 for name in names), *dict.fromkeys(usual_signs(formulas, variable))]
        self.samples: tuple[Sample, ...] = (tuple(numbers.items()),) if numbers else ()
        self.samples = (
            self.samples or draw_samples(names, [*self.known, *wanted]) or draw_samples(names, self.known)
        )
        if not self.samples:
            raise InputError(f"No values were found that meet {', '.join(map(str, self.known))}.")
        usual = [c for c in wanted if all(holds(c, sample) for sample in self.samples)]
        for condition in reversed(usual):  # The stronger ones come last: N > 1 makes N > 0 idle.
            if not self.implies(condition):
                self.known.append(condition)
                self.added.insert(0, condition)
        self.positive = tuple(c.left.name for c in usual if isinstance(c.left, Variable) and c.right == ZERO)

    def lenient(self) -> Argument | None:
        """The same without each added x > y where the user stated x >= y; None if there is none."""
        other = copy(self)
        other.known = [c for c in self.known if c not in self.added]
        idle = [
            c for c in self.added if other.implies(Relation(c.left, ">=" if c.sign == ">" else "<=", c.right))
        ]
        other.added = [c for c in self.added if c not in idle]
        other.known += other.added
        return other if idle else None

    def implies(self, *relations: Relation, given: Iterable[Relation] = ()) -> bool:
        """Whether the relations are proved to be defined and to hold. Failure here is no fault."""
        return self._verdict(relations, tuple(given), Effort.ROUTINE) is Verdict.PROVED

    def sign_by_factors(self, product: Expr, given: Sequence[Relation]) -> int:
        """1 if it is proved to be at least 0 wherever it is defined, -1 if at most 0, and otherwise 0."""
        match product:
            case Apply("*" | "/", (first, second)):
                sign = self.sign_by_factors(first, given)
                return sign and sign * self.sign_by_factors(second, given)
            case Apply("neg", (inner,)):
                return -self.sign_by_factors(inner, given)
        if self.implies(product >= 0, given=given):
            return 1
        return -1 if self.implies(product <= 0, given=given) else 0

    def _verdict(self, relations: Sequence[Relation], given: Sequence[Relation], effort: int) -> Verdict:
        wanted = tuple(r for r in relations if r not in (*self.known, *given))
        if not wanted:
            return Verdict.PROVED
        verdict = decide(Claim(wanted, (*self.known, *given)), timeout=self.seconds, effort=effort).verdict
        # The samples show that `known` can hold, so a contradiction only empties the case at hand.
        return Verdict.PROVED if verdict is Verdict.VACUOUS and given else verdict

    def step_on(self, stone: Stone, given: Sequence[Relation]) -> Relation:
        """Prove the stone, as `needs` does, and return what it says."""
        claim = stone.instance(stone.claim)
        if not stone.values:
            self.needs(claim, given=given)
        elif self.needs(*map(stone.instance, stone.premises), given=given):
            general = Claim((stone.claim,), stone.premises)
            self.unproved = None if decide(general, timeout=self.seconds).proved else claim
        return claim

    def needs(self, *relations: Relation, given: Iterable[Relation] = ()) -> bool:
        """As `implies`, with every effort, for claims without which the closed form is not certified."""
        given = tuple(given)
        for relation in relations:
            verdict = (
                self._verdict([relation], given, Effort.FULL) if self.unproved is None else Verdict.PROVED
            )
            if verdict is not Verdict.PROVED:
                self.unproved, self.disproved = relation, verdict in (Verdict.REFUTED, Verdict.UNDEFINED)
        return self.unproved is None
