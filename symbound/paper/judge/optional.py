"""The premises and guessed ranges that a step may draw on, and what each costs."""

from collections.abc import Sequence

from symbound.paper.judge.case import Case, Ground
from symbound.paper.judge.guesses import guessed_ranges
from symbound.paper.judge.history import History
from symbound.paper.report.step import Origin, Premise
from symbound.reason.conditions import Fact
from symbound.typed.latex import to_latex
from symbound.typed.relations import compares_numbers
from symbound.typed.scalar import atoms

_COSTS = {Origin.SIDE_CONDITION: 0, Origin.INLINE: 1, Origin.GUESSED: 2}


class OptionalGrounds:
    def __init__(self, case: Case, replaced: Sequence[Ground], history: History) -> None:
        """`replaced` are the declared ranges that no longer hold."""
        self._history = history
        given = [ground.fact for ground in case.declared]
        ranged = case.ranged.union(
            *(atoms(ground.statement) for ground in replaced if compares_numbers(ground.statement))
        )
        guessed = [
            Ground(Fact(each), Premise(to_latex(each), Origin.GUESSED))
            for each in guessed_ranges(case.goal, ranged, case.typing)
        ]
        self._grounds: dict[Fact, Ground] = {}
        for ground in (*case.picked, *guessed):
            if ground.fact not in given:
                self._grounds.setdefault(ground.fact, ground)
        self.facts = list(self._grounds)

    def grounds(self, facts: Sequence[Fact]) -> list[Ground]:
        return [self._grounds[fact] for fact in facts]

    def cost(self, fact: Fact) -> int:
        """A range is cheap, and the author's own is cheaper than a guess."""
        ground = self._grounds[fact]
        if ground.is_range or ground.known is None:
            return _COSTS.get(ground.premise.origin, 3)
        return 3 + self._history.is_unchecked(ground)
