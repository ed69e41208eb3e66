"""The value of an opened term on one instance. The rule for each operator is in a table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from symbound.elaborate.table import Key
from symbound.instances.calculus import Calculus
from symbound.instances.chance import Chance
from symbound.instances.instance import Instance, Leaf, spelt
from symbound.instances.laws import Law
from symbound.instances.scalars import Unsupported, apply
from symbound.instances.work import Work
from symbound.typed.latex import to_latex
from symbound.typed.operators import Operator
from symbound.typed.terms import OTHERWISE, PI, Constant, E, Term

Rule: TypeAlias = Callable[["Evaluator", Any], Any]
OPAQUE = "?"
"""The name of a leaf that stands for a whole term."""


_numeral = lru_cache(maxsize=256)(fmpq)


class Shown(NamedTuple):
    """A symbol at some indices and arguments."""

    key: Key
    slots: tuple[str, ...]


class Evaluator:
    def __init__(self, instance: Instance, rules: Mapping[Operator | None, Rule], work: Work) -> None:
        self.instance, self.setting, self.rules, self.work = instance, instance.setting, rules, work
        self.calculus = Calculus(work)
        self.chance = Chance(instance, self.calculus)
        self.names: dict[str, Any] = {}
        """The values of the bound letters. A definition sees them too, as η = 1/√t does under a sum over t."""
        self.seen: dict[Key, dict[tuple[str, ...], Sequence[Any]]] = {}
        """The indices and arguments at which each symbol was used."""
        self.shown: dict[Shown, Any] = {}
        """The values that a reader needs, to check the instance by hand."""
        self.laws: dict[Shown, Law] = {}
        self.formulas: dict[Shown, int] = {}
        """The functions that are formulas, each with the count of the numbers that it takes."""
        self.opaque: set[Term] = set()
        """The terms that were given any value at all."""
        self.is_sketch = False
        """Some notation was given one of several meanings that it may have."""
        self.is_coupled = False
        """The random variables with two outcomes take their first ones together."""
        self.remembered: dict[object, Any] = {}
        self.is_showing = False
        """The value is computed for a witness, and no longer for a search."""
        self.depth = 0

    def __call__(self, term: Term) -> Any:
        work = self.work
        work.done += 1
        if work.done >= work.next_check:
            work.spend(0)
        if type(term) is Constant:
            return _numeral(term.key) if term.value is not None else self._constant(term)
        if not (rule := self.rules.get(op := term.op)):
            return self.any_value(term)
        if op is None or not op.binds or self.names or self.chance.frames:
            return rule(self, term)
        # An edit leaves most sums and means of a step as they were.
        if (value := self.remembered.get(term)) is None:
            value = self.remembered[term] = rule(self, term)
        return value

    def forget(self) -> None:
        """After a number of the instance has changed, or to learn which ones a term uses."""
        self.remembered.clear()
        self.shown.clear()
        self.laws.clear()
        self.formulas.clear()
        self.chance.outcome.clear()
        self.instance.touched.clear()

    @contextmanager
    def binding(self, values: Mapping[str, Any], without: frozenset[str] = frozenset()) -> Iterator[None]:
        before = self.names
        self.names = {name: value for name, value in before.items() if name not in without} | dict(values)
        try:
            yield
        finally:
            self.names = before

    def at(self, term: Term, name: str, value: Any) -> Any:
        before, self.names = self.names, {**self.names, name: value}
        try:
            return self(term)
        finally:
            self.names = before

    def _constant(self, term: Constant) -> Any:
        if term in (E, PI):
            return apply("e" if term == E else "pi")
        if term == OTHERWISE:
            return True
        if term.text == "\\infty":
            raise Unsupported
        return self.instance.scalar(Leaf(Key(term.text)))

    def any_value(self, term: Term) -> Any:
        """A term with no rule is a number that depends on the bound letters in it, and on nothing else."""
        if term in self.setting.premises.spelt_out:
            return self(self.setting.premises.spelt_out[term])
        if term.type.is_array:
            raise Unsupported
        self.opaque.add(term)
        letters = sorted(variable.name for variable in term.free if variable.name in self.names)
        slots = tuple(f"{name} = {spelt(self.names[name])}" for name in letters)
        value = self.instance.scalar(Leaf(Key(OPAQUE), slots, term.key))
        self.shown[Shown(Key(to_latex(term)), slots)] = value
        return value
