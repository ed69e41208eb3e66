"""What the rules of the normal form share: the facts and conditions in force, and fresh variables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from math import ceil
from typing import cast

from symbound.elaborate import spelling
from symbound.elaborate.table import Key
from symbound.reason.conditions import Budget, Condition, Fact, Need, Permit
from symbound.reason.extents import NOT_NEGATIVE, Extent, extent, stated_extents
from symbound.reason.memory import Memory, Question, Store, Value
from symbound.reason.polynomials import Polynomial, to_term
from symbound.typed import operators as ops
from symbound.typed.relations import compares_numbers, conjuncts, is_infinite, says_whole, whole
from symbound.typed.scalar import is_arithmetic
from symbound.typed.symbols import callee, head, is_symbol, shown
from symbound.typed.terms import (
    INFINITY,
    INTEGERS,
    REALS,
    Apply,
    Term,
    Variable,
    bind,
    binder_of,
    label_of,
    replaced,
    value_of,
)
from symbound.typed.types import INTEGER, UNKNOWN, Type

FRESH = "\\#"
"""How the name of a variable starts that stands for a bound one."""


@dataclass
class Variables:
    """Makes the variables with which binders are opened. A later one sorts after an earlier one."""

    _numbers: Iterator[int] = field(default_factory=count)
    drawn: set[Variable] = field(default_factory=set)
    """Those that a mean binds."""
    letters: dict[Term, str] = field(default_factory=dict)
    """The author's letter for each."""
    store: Store = field(default_factory=dict)
    """What has been computed of terms in these variables."""
    _by_depth: dict[object, Variable] = field(default_factory=dict)

    def at_depth(self, operator: Term, depth: int) -> Variable:
        """For a comparison inside so many operators. Those around it have others, so it need not be new."""
        key = binder_of(operator).variable.name, bound_type(operator), operator.op in ops.AVERAGES, depth
        if key not in self._by_depth:
            self._by_depth[key] = self.fresh(operator)
        return self._by_depth[key]

    def fresh(self, operator: Term) -> Variable:
        variable = self.named_as(Variable(binder_of(operator).variable.name, bound_type(operator)))
        if operator.op in ops.AVERAGES:
            self.drawn.add(variable)
        return variable

    def named_as(self, letter: Variable) -> Variable:
        variable = Variable(f"{FRESH}{next(self._numbers):07}", letter.type)
        self.letters[variable] = letter.name
        return variable

    def named(self, condition: Condition) -> Condition:
        """With the author's letters for the bound variables in it."""
        subject = condition.subject
        fresh = [variable for variable in subject.free if variable in self.letters] if subject else []
        if not (subject and fresh):
            return condition
        letters: dict[Term, Term] = {
            each: Variable(self.letters[each] or "\\cdot", each.type) for each in fresh
        }
        others = tuple(letters.get(other, other) for other in condition.others)
        return replace(condition, subject=replaced(subject, letters), others=others)


def bound_type(operator: Term) -> Type:
    """A sample S and its copy S' may be described in different words, and no law needs their types."""
    own = binder_of(operator).variable.type
    return UNKNOWN if operator.op in ops.AVERAGES and not own.is_linear else own


def is_fresh(term: Term) -> bool:
    return isinstance(term, Variable) and term.name.startswith(FRESH)


def is_finite_range(domain: Term) -> bool:
    return domain.op is ops.RANGE and all(end.type.is_number for end in domain.args)


def is_finite_domain(domain: Term) -> bool:
    return is_finite_range(domain.args[0] if domain.op is ops.WHERE else domain)


def has_members(domain: Term) -> bool:
    """Whether its form alone shows that it is not empty."""
    if domain.op is ops.RANGE:
        low, high = map(value_of, domain.args)
        return domain.args[1] == INFINITY or (low is not None and high is not None and ceil(low) <= high)
    return domain in (REALS, INTEGERS) or (domain.op is ops.UNSTATED and not domain.args)


def draw_of(mean: Term) -> Term:
    domain = mean.args[0]
    return domain.args[0] if domain.op is ops.GIVEN else domain


def _follows_from(term: Term, given: Sequence[Term]) -> bool:
    """Whether it is arithmetic on the given terms alone."""
    if term in given:
        return term.type.is_linear
    is_computed = is_arithmetic(term) or term.op is ops.TRANSPOSE
    return value_of(term) is not None or (is_computed and all(_follows_from(arg, given) for arg in term.args))


def _is_a_bound_event(event: Term) -> bool:
    """Under a supremum over events A, the set A is fixed, but whether it happens is not."""
    if event.op in (*ops.COMPARISONS, ops.MEMBER):
        return False
    return any(is_fresh(each) and each.type != INTEGER for each in event.free)


def over(operator: Term, variable: Variable, body: Term, domain: Term | None = None) -> Term:
    """The operator, on another body."""
    assert operator.op
    binder = bind(variable, body)
    binder.variable = binder_of(operator).variable
    return Apply(operator.op, domain or operator.args[0], binder, label=label_of(operator))


class Algebra(ABC):
    """It uses a rule that needs a condition only if that is permitted, and records it in `conditions`."""

    def __init__(
        self,
        facts: Sequence[Fact],
        permit: Permit,
        budget: Budget,
        variables: Variables,
        decides: Callable[[Term], bool | None],
    ) -> None:
        self.permit, self.budget, self.variables, self._decides = permit, budget, variables, decides
        self.conditions: dict[Condition, None] = {}
        self._memory = Memory(variables.store)
        self._stated = stated_extents(fact.statement for fact in facts if fact.is_sure and not fact.call)
        self._members = {fact.statement for fact in facts if fact.statement.op in (ops.MEMBER, ops.SUBSET)}

    @abstractmethod
    def expand(self, term: Term) -> Polynomial: ...

    @abstractmethod
    def times(self, *factors: Polynomial) -> Polynomial: ...

    def recalled(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """`compute` may learn of the premises only through this algebra."""
        return self._memory.recalled(key, compute, self._find)

    def _find(self, question: Question) -> object:
        match question:
            case "assumes", conditions:
                is_permitted = all(map(self.permit, conditions))
                self.conditions.update(dict.fromkeys(conditions if is_permitted else ()))
                return is_permitted
            case "permits", condition:
                return self.permit(condition)
            case "decides", comparison:
                return self._decides(comparison)
            case "stated", term:
                return self._stated.get(term)
        return question[1] in self._members

    def normal(self, term: Term) -> Term:
        if not (term.args or term.free):
            return to_term(self.expand(term))
        return self.recalled(("normal", term.key), lambda: to_term(self.expand(term))) if term.args else term

    def assumes(self, *conditions: Condition) -> bool:
        """Records the conditions, if all of them are permitted."""
        named = tuple(map(self.variables.named, conditions))
        return not named or bool(self._memory.answer(("assumes", named), self._find))

    def may_assume(self, condition: Condition) -> bool:
        """Whether it is permitted. It is not recorded."""
        return bool(self._memory.answer(("permits", self.variables.named(condition)), self._find))

    def decides(self, comparison: Term) -> bool | None:
        """Whether the facts prove it, or its contrary, or neither."""
        return cast("bool | None", self._memory.answer(("decides", comparison), self._find))

    def requires(self, comparison: Term) -> bool:
        """Whether the comparison is proved, or may be assumed."""
        if (known := self.decides(comparison)) is not None:
            return known
        return not any(map(is_fresh, comparison.free)) and self.assumes(Condition(Need.HOLDS, comparison))

    def contains(self, domain: Term, point: Term, name: str) -> bool:
        """Whether the point is in the domain of the letter, or may be assumed to be."""
        if domain.op is ops.UNSTATED and not domain.args and self.variables.letters.get(point) == name:
            return self.assumes(Condition(Need.ONE_RANGE))
        if any(map(is_fresh, (domain + point).free)):
            is_exact = domain.op in (ops.RANGE, ops.INTERVAL) or is_symbol(domain)
            return is_exact and all(map(self._is_known, conjuncts(Apply(ops.MEMBER, point, domain))))
        if domain.op is ops.UNSTATED:
            return not domain.args and self.assumes(Condition(Need.IN_DOMAIN, point))
        parts = list(conjuncts(Apply(ops.MEMBER, point, domain)))
        return all(
            self.requires(part) if compares_numbers(part) else self.assumes(Condition(Need.HOLDS, part))
            for part in parts
        )

    def _is_stated(self, membership: Term) -> bool:
        return bool(self._memory.answer(("member", membership), self._find))

    def is_within(self, part: Term, whole: Term) -> bool:
        """Whether a set is said to lie in another, or is cut out of it."""
        return (part.op is ops.WHERE and part.args[0] == whole) or self._is_stated(
            Apply(ops.SUBSET, part, whole)
        )

    def _is_known(self, statement: Term) -> bool:
        if says_whole(statement):
            return self.is_whole(statement.args[0])
        return self.decides(statement) is True if compares_numbers(statement) else self._is_stated(statement)

    def opened(self, operator: Term) -> tuple[Variable, Term]:
        variable = self.variables.fresh(operator)
        return variable, binder_of(operator).at(variable)

    def extent(self, term: Term) -> Extent:
        return self.recalled(
            ("extent", term.key), lambda: extent(term, self._stated_extent, self.is_monotone)
        )

    def has_no_negative_term(self, operator: Term) -> bool:
        """The stated sign of a sum or a mean says nothing of this."""
        return operator.type.is_number and self.extent(binder_of(operator).body).low >= 0

    def _stated_extent(self, term: Term) -> Extent | None:
        stated = None if term.loose else self._memory.answer(("stated", term), self._find)
        return cast("Extent | None", stated or (NOT_NEGATIVE if self.is_weight(term, Need.WEIGHTS) else None))

    def is_weight(self, term: Term, need: Need) -> bool:
        """Whether it is a value of a distribution, as p_i and q(x) may be."""
        family = callee(term) or term
        if not (term.args and is_symbol(family) and term.type.is_number):
            return False
        name = head(family).name
        if not spelling.may_be_a_distribution(name):
            return False
        return self.assumes(Condition(need, Variable(Key(name).latex), others=(family,)))

    def is_whole(self, term: Term) -> bool:
        if (
            term.type == INTEGER
            or self._is_stated(whole(term))
            or (term.op is ops.BARS and not term.args[0].type.is_array)
        ):
            return True
        return term.op in (ops.ADD, ops.SUBTRACT, ops.NEGATE, ops.MULTIPLY) and all(
            map(self.is_whole, term.args)
        )

    def count(self, domain: Term) -> Term | None:
        """How many members a domain has."""
        if is_finite_range(domain):
            low, high = domain.args
            is_counted = (
                self.is_whole(low) and self.is_whole(high) and self.requires(self.normal(low - 1) <= high)
            )
            return high - low + 1 if is_counted else None
        return Apply(ops.BARS, domain) if is_symbol(domain) or domain.op is ops.CALL else None

    def is_inhabited(self, domain: Term) -> bool:
        """Whether it has a member, or may be assumed to."""
        if has_members(domain):
            return True
        is_counted = is_finite_range(domain) and not domain.loose and self.is_whole(domain.args[0])
        known = self.decides(domain.args[0] <= domain.args[1]) if is_counted else None
        return self.assumes(Condition(Need.INHABITED)) if known is None else known

    def converges(self, series: Term) -> bool:
        """Whether that is stated, or may be assumed. It may be one part of a series that does."""
        is_stated = self._is_stated(Apply(ops.MEMBER, series, REALS))
        return is_stated or self.assumes(Condition(Need.CONVERGES, series))

    def has_logarithm(self, product: Term) -> bool:
        """Infinitely many positive factors may have the product 0."""
        return is_finite_domain(product.args[0]) or self.assumes(Condition(Need.NOT_VANISHING))

    def is_monotone(self, operator: Term) -> bool:
        """An integral is not if its limits may be in either order, or if it is against a process."""
        if operator.op is not ops.INTEGRAL:
            return operator.op in (ops.SUM, ops.MEAN, ops.SUPREMUM)
        region = operator.args[0]
        if region.op is ops.AGAINST:
            if region.loose or not self.assumes(Condition(Need.MEASURE, region.args[1])):
                return False
            region = region.args[0]
        elif not self._has_a_positive_measure(binder_of(operator).variable, region):
            return False
        if region.op is not ops.BETWEEN:
            return True
        low, high = region.args
        if is_infinite(low) or is_infinite(high):
            return not (is_infinite(low) and not low.args) and not (is_infinite(high) and high.args)
        return (
            not region.loose
            and low.type.is_number
            and high.type.is_number
            and self.decides(low <= high) is True
        )

    def _has_a_positive_measure(self, variable: Variable, region: Term) -> bool:
        is_a_process = region.op is ops.BETWEEN and spelling.is_capital(variable.name)
        need = Condition(Need.MEASURE, variable) if is_a_process else Condition(Need.POSITIVE_INTEGRALS)
        return variable.type.is_linear and self.assumes(need)

    def may_exchange(self, outer: Term, inner: Term, body: Term) -> bool:
        """A finite sum changes places with anything. Two other operators need Tonelli's theorem or Fubini's."""
        if any(each.op is ops.SUM and is_finite_range(each.args[0]) for each in (outer, inner)):
            return True
        is_signed = body.type.is_number and self.extent(body).low >= 0
        return (is_signed and self.is_monotone(outer) and self.is_monotone(inner)) or self.assumes(
            Condition(Need.JOINTLY)
        )

    def leaves(self, operator: Term, variable: Variable, factor: Term) -> bool:
        """Whether a factor or a summand may be taken out of the operator, which was opened with the variable."""
        if variable in factor.free:
            return False
        if operator.op is not ops.MEAN:
            return True
        if operator.args[0].op is ops.GIVEN and _follows_from(factor, binder_of(operator.args[0]).body.args):
            return True
        needs = list(self._fixed(draw_of(operator), factor))
        return None not in needs and self.assumes(*filter(None, needs))

    def _fixed(self, draw: Term, term: Term) -> Iterator[Condition | None]:
        """What it takes for the term not to vary with the draw. None is what nothing can grant."""
        # A list such as z_1, …, z_n is what is drawn. One letter may be a parameter of the draw.
        is_named = draw.op is not ops.DRAW or "\\dots" in label_of(draw)
        if is_fresh(term):
            yield from [None] if term in self.variables.drawn and not is_named else []
        elif (
            term.op is ops.MEAN
            and term.args[0].op is not ops.GIVEN
            and term.args[0] in (draw, Apply(ops.DRAW))
        ):
            yield from [Condition(Need.INNER_MEAN)] if not is_named else self._fixed(draw, term.args[1])
        elif (
            (term.op is ops.INDICATOR and _is_a_bound_event(term.args[0]))
            or term.op in (ops.SPELLED, ops.ORDER_OF)
            or (term.op is ops.MEAN and not (is_named or label_of(draw)))
        ):
            yield None
        elif is_symbol(term):
            yield Condition(Need.NOT_RANDOM, term, is_named)
            yield from (
                need
                for index in term.args[1:]
                if index.free
                for need in self._fixed(draw, index)
                if index not in shown(term) or need is None or is_named
            )
        elif value_of(term) is None:
            yield from (need for arg in term.args if arg.free for need in self._fixed(draw, arg))
