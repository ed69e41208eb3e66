"""What the kernel reads into a theorem's hypotheses, and a reader would not. It is said unless it is evident.

To the kernel a relation also says that its terms are finite, that its integrals run upwards and that its counts
and positions are whole numbers in range. docs/trust.md lists the rules by which one of these is evident.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from symbound.errors import InputError
from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, Relation, call
from symbound.kernel.finiteness import conditions, defined, in_range_of, is_nonnegative, limits, whole
from symbound.kernel.nodes import Binder, Node, children, opened, subparts, symbols
from symbound.kernel.scalar import NotProved, establish, opaque_terms, time_limit
from symbound.kernel.terms import (
    Clause,
    Dimension,
    Draws,
    Expectation,
    Integral,
    Mean,
    Statement,
    Sum,
    Supremum,
    Total,
    fold,
    plain,
    plain_relations,
    samples,
    unfold,
)

# For a condition that depends on a variable which an operator binds, and so cannot stand alone.
INNER_TERMS = (
    "in each hypothesis and condition, every inner term is finite, every series converges absolutely, "
    "every integral runs upwards, and every count or position is a whole number in its range"
)
_SECONDS = 2.0


@dataclass(frozen=True)
class Implied:
    """The statement with all its conditions, the further hypotheses, and whether INNER_TERMS must be said."""

    statement: Statement
    hypotheses: tuple[Statement, ...]
    has_inner_terms: bool


@dataclass(frozen=True)
class Place:
    """A part of a term, the variables that are bound around it, and what their ranges say of them."""

    part: object
    bound: tuple[object, ...] = ()
    ranges: tuple[Relation, ...] = ()

    def inside(self, avoid: object) -> list["Place"]:
        """The body of an operator comes first. Its variable gets a name that is new to `avoid`."""
        if not isinstance(self.part, Binder):
            return [Place(own, self.bound, self.ranges) for own in children(self.part)]
        variable, body = self.part.open(avoid, self.bound)
        within = Place(body, (*self.bound, variable), (*self.ranges, *in_range_of(self.part, variable)))
        return [within, Place((self.part.sort, *self.part.parts[2:]), self.bound, self.ranges)]

    def everywhere(self, avoid: object) -> Iterator["Place"]:
        yield self
        for place in self.inside(avoid):
            yield from place.everywhere(avoid)

    def binds(self, part: object) -> bool:
        return not symbols(part).isdisjoint(self.bound)


def implied(
    statement: Statement, failure: Expr | None, hypotheses: Sequence[Statement], *, is_cited: bool = False
) -> Implied:
    """A cited statement is supposed too, so the same is said of its own terms."""
    reader = _Reader((statement, failure, *hypotheses), list(hypotheses))
    for hypothesis in hypotheses:
        variables, clause = reader.unfold(hypothesis)
        for said in reader.unseen(clause.relations, variables, clause.given):
            further = Clause((said,), clause.given)
            reader.stated.append(fold(tuple(own for own in variables if own in further.symbols), further))
    # If no sample meets the hypotheses, they may imply anything of the probability.
    if failure is not None and samples(tuple(hypotheses)):
        reader.stated += map(plain, _not_following([failure >= ZERO], plain_relations(reader.stated)))
    variables, clause = reader.unfold(statement)
    given = (*reader.unseen(clause.given, variables, clause.given), *clause.given)
    more = reader.unseen(clause.relations, variables, given) if is_cited else []
    if more or given != clause.given:
        statement = fold(variables, Clause((*clause.relations, *more), given))
    added = tuple(own for own in dict.fromkeys(reader.stated) if own not in hypotheses)
    return Implied(statement, added, reader.has_inner_terms)


@dataclass
class _Reader:
    """Knows what is `stated`, where terms may be infinite and integrals may run either way."""

    claims: object
    stated: list[Statement]
    has_inner_terms: bool = False

    def __post_init__(self) -> None:
        self._free = tuple(symbols(self.claims))

    def unfold(self, statement: Statement) -> tuple[tuple[object, ...], Clause]:
        return unfold(statement, self._free)

    def unseen(
        self, relations: Sequence[Relation], variables: Sequence[object], given: Sequence[Relation]
    ) -> list[Relation]:
        """What must be said beside the relations, which hold for all the variables where `given` does."""
        root = Place(tuple(relations))
        if not opaque_terms(relations):
            return []
        avoid = (self._free, tuple(variables))
        known = [*relations, *given, *self._at_hand(variables, given)]
        said = self._limits(root, avoid, known)
        # What lies below another term may become evident once that one is said.
        tops = [own.left for own in _both_ways(relations) if own.sign[0] == "<"]
        while True:
            finite = self._finite([*known, *said], avoid)
            finite += [own for term in finite for own in _centres(term, {*variables} - symbols(tuple(given)))]
            doubtful = list(self._doubtful(root, avoid, finite))
            terms = [term for term, place in doubtful if not place.binds(term)]
            if not terms:
                self.has_inner_terms |= bool(doubtful)
                return said
            term = min(terms, key=lambda own: own in tops)
            said.append(term >= ONE if _is_a_size(term) else defined(term))

    def _at_hand(self, variables: Sequence[object], given: Sequence[Relation]) -> Iterator[Relation]:
        for statement in self.stated:
            own, clause = self.unfold(statement)
            if {*own} <= {*variables} and {*clause.given} <= {*given}:
                yield from clause.relations

    def _limits(self, root: Place, avoid: object, known: list[Relation]) -> list[Relation]:
        places = list(root.everywhere(avoid))
        sizes = [
            own.part.size for own in places if isinstance(own.part, Draws) and not own.binds(own.part.size)
        ]
        known = [*known, *(fact for size in dict.fromkeys(sizes) for fact in (size >= ONE, whole(size)))]
        said: list[Relation] = []
        for place in places:
            for need in _not_following(limits(place.part) or (), [*known, *said, *place.ranges]):
                self.has_inner_terms |= place.binds(need)
                said += [need] * (not place.binds(need))
        return said

    def _finite(self, relations: Sequence[Relation], avoid: object) -> list[Expr]:
        """What is said to be finite, or lies below something finite and has a floor."""
        finite = [own.left for own in relations if says_finite(own)]
        finite += [own.left for own in relations if own == defined(own.left) and isinstance(own.left, Node)]
        relations = [own for own in _both_ways(relations) if opaque_terms([own.left])]
        while True:
            bounds = [own for own in relations if not any(self._doubtful(Place(own.right), avoid, finite))]
            above = [own.left for own in bounds if own.sign in ("<", "<=", "==")]
            below = [own.left for own in bounds if own.sign in (">", ">=", "==")]
            more = [own for own in above if own not in finite and (own in below or self._has_a_floor(own))]
            if not more:
                return finite
            finite += more

    def _doubtful(
        self, place: Place, avoid: object, finite: Sequence[Expr], is_finite: bool = False
    ) -> Iterator[tuple[Expr, Place]]:
        """The terms that may be infinite. `is_finite` says that the term around this place shows it not to be."""
        part = place.part
        is_finite = is_finite or (isinstance(part, Expr) and part in finite)
        if isinstance(part, Binder | Dimension) and isinstance(part, Expr):
            # That a series with both signs has a sum does not say that it converges absolutely.
            term = self._absolute(part) if isinstance(part, Sum | Total | Integral) else part
            is_finite = term in finite or (is_finite and term is part)
            if not is_finite and not _is_finite_by_form(part, finite):
                yield term, place
        for at, inner in enumerate(place.inside(avoid)):
            yield from self._doubtful(inner, avoid, finite, is_finite and _passes_on_infinity(part, at))

    def _absolute(self, term: Sum | Total | Integral) -> Expr:
        is_series = not isinstance(term, Sum) or term.last is None
        return (
            replace(term, body=call("abs", term.body)) if is_series and not self._has_a_floor(term) else term
        )

    def _has_a_floor(self, term: Expr) -> bool:
        if not isinstance(term, Sum | Total) or is_nonnegative(term):
            return is_nonnegative(term) or isinstance(term, Supremum)
        for statement in self.stated:
            variables, clause = self.unfold(statement)
            if variables and statement.parts[0] == term.sort and variables[0] not in term.symbols:
                signs = {(own.left, own.sign[0], own.right) for own in _both_ways(clause.relations)}
                ranges = _both_ways(in_range_of(term, variables[0]))
                if {*clause.given} <= {*ranges} and (term.at(variables[0]), ">", ZERO) in signs:
                    return True
        return False


def says_finite(relation: Relation) -> bool:
    """|F| ≥ 1 is printed as "F is finite"."""
    return _is_a_size(relation.left) and relation == (relation.left >= ONE)


def _not_following(needs: Iterable[Relation], known: Sequence[Relation]) -> list[Relation]:
    """Those that are neither stated, nor proved from the relations between parameters alone."""
    scalars = [own for own in known if not opaque_terms([own])]
    left: list[Relation] = []
    for need in (own for own in needs if own not in known and own.mirrored() not in known):
        try:
            with time_limit(_SECONDS):
                establish([need], scalars)
        except (NotProved, InputError):
            left.append(need)
    return left


def _is_finite_by_form(term: Expr, finite: Sequence[Expr]) -> bool:
    """If the terms in it are: it has a bounded body, or it adds up finitely many values."""
    operators = [own for own in subparts(term) if isinstance(own, Binder | Dimension)]
    if all(isinstance(own, Mean) or (isinstance(own, Sum) and own.last is not None) for own in operators):
        return True
    needs = conditions(term, lambda own: own in finite if _is_a_size(own) else own != term)
    return needs is not None and not any(need == defined(need.left) for need in needs)


def _centres(term: Expr, reals: Container[object]) -> list[Expr]:
    """E exp(λ(m − X)) is finite for every real λ only if m is."""
    point, body = opened(term, Expectation)
    match body:
        case Apply("exp", (Apply("*", (tilt, Apply("-", sides))),)) if tilt in reals:
            return [side for side in sides if symbols(side).isdisjoint((point, tilt))]
    return []


def _passes_on_infinity(term: object, at: int) -> bool:
    """Whether the term is infinite or undefined if its part at that position is infinite."""
    match term:
        case Apply("+" | "-" | "neg" | "abs" | "sqrt" | "log"):
            return True
        case Apply("*", args):
            return isinstance(other := args[1 - at], Number) and other != ZERO
        case Apply("**", (_, Number(power))):
            return power > 0
        case Supremum():
            return at == 0 and is_nonnegative(term)
        case Apply("/") | Mean() | Expectation() | Sum() | Total() | Integral():
            return at == 0
    return False


def _both_ways(relations: Iterable[Relation]) -> list[Relation]:
    return [own for stated in relations for own in (stated, stated.mirrored())]


def _is_a_size(term: Expr) -> bool:
    return isinstance(term, Total) and term.body == ONE
