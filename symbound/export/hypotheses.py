"""Turns a theorem's symbols and hypotheses into "Let ... Suppose that ..."."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from symbound.display.implied import INNER_TERMS, Place, implied
from symbound.display.recognition import medians, recognise
from symbound.errors import InputError
from symbound.export.printer import Style
from symbound.export.terms import is_cover, is_vector
from symbound.export.writer import Writer, capitalised, listed
from symbound.formula.nodes import ONE, Expr, Number, Relation, Variable, number
from symbound.kernel.finiteness import whole
from symbound.kernel.nodes import Binder, Bound, Symbol, fresh, subparts, symbols
from symbound.kernel.scalar import opaque_terms
from symbound.kernel.terms import (
    Class,
    Clause,
    Entry,
    Excerpt,
    Expectation,
    ForAll,
    Function,
    Member,
    Point,
    Posterior,
    Prior,
    Sample,
    Segment,
    Selection,
    Signs,
    Statement,
    Stream,
    Subsets,
    Total,
    Value,
    is_plain,
    plain,
    plain_relations,
    samples,
    size,
    unfold,
)
from symbound.terms import F, S, equal, f, for_all, label, loss, minimizes_empirical_risk, prediction, z

_DECLARATIONS_IN_A_SENTENCE = 3
_ARGUMENTS = {"Member": f, "Point": z, "Sample": S, "Expr": Variable("u")}

# A symbol, and what it is.
Declaration = tuple[str, str]


def in_order(part: object) -> list[Any]:
    """The free symbols, in order of first appearance."""
    free = symbols(part)
    return list(dict.fromkeys(p for p in subparts(part) if isinstance(p, Symbol | Variable) and p in free))


def take_range(writer: Writer, variable: Variable, pending: list[Statement]) -> str | None:
    """δ ∈ (0, 1) or t ≥ 0, from the hypotheses that compare the variable with a number. They leave `pending`."""
    ends: dict[str, Relation] = {}
    for hypothesis in list(pending):
        if isinstance(hypothesis, Clause) and is_plain(hypothesis):
            for relation in (hypothesis.relations[0], hypothesis.relations[0].mirrored()):
                is_end = (
                    relation.left == variable and not symbols(relation.right) and relation.sign[0] in "<>"
                )
                stronger = _stronger(ends.get(relation.sign[0], relation), relation) if is_end else None
                if stronger is not None:
                    ends[relation.sign[0]] = stronger
                    pending.remove(hypothesis)
    if len(ends) < 2:
        return next((writer.math(relation) for relation in ends.values()), None)
    low, high = ends[">"], ends["<"]
    return writer.markup.math(rf"{writer.printer.name(variable)} \in {_interval(writer, low, high)}")


def _stronger(first: Relation, second: Relation) -> Relation | None:
    """Of two limits on the same side, the one that implies the other, if their numbers show it."""
    if not (isinstance(first.right, Number) and isinstance(second.right, Number)):
        return first if first == second else None
    if first.right.value == second.right.value:
        return second if "=" in first.sign else first
    return first if (first.right.value > second.right.value) == (first.sign[0] == ">") else second


def _interval(writer: Writer, low: Relation, high: Relation) -> str:
    ends = ", ".join(writer.printer.latex(relation.right, Style.INLINE) for relation in (low, high))
    return f"{'(' if low.sign == '>' else '['}{ends}{')' if high.sign == '<' else ']'}"


class Setting:
    """The opening of a statement. Each hypothesis is said exactly once: it leaves `pending` when it is."""

    def __init__(
        self,
        writer: Writer,
        statement: Statement,
        failure: Expr | None,
        hypotheses: Sequence[Statement],
        *,
        is_cited: bool = False,
    ) -> None:
        self.writer, self.failure = writer, failure
        self._implied = implied(statement, failure, hypotheses, is_cited=is_cited)
        self.statement, self.pending = self._implied.statement, [*hypotheses, *self._implied.hypotheses]
        whole_claim = (statement, failure, tuple(hypotheses))
        self._symbols, self._parts = in_order(whole_claim), list(subparts(whole_claim))
        self._places = list(Place(whole_claim).everywhere(tuple(self._symbols)))
        self._coordinates = _coordinate_classes(self._parts)
        # What a sure statement speaks of may be anything. Inside a probability it is fixed in advance.
        self._fixed = "" if failure is None else "fixed "
        # Hypotheses about a sample that a probability takes as conditions, once `suppositions` has run.
        self.conditions: list[Statement] = []
        self._medians: list[tuple[Expr, str]] = []

    def _take(self, hypothesis: Statement | Relation) -> bool:
        wanted = plain(hypothesis) if isinstance(hypothesis, Relation) else hypothesis
        found = wanted in self.pending
        self.pending[:] = [own for own in self.pending if own != wanted]
        return found

    def _of_kind(self, kind: Any) -> list[Any]:
        return [symbol for symbol in self._symbols if isinstance(symbol, kind)]

    def declare(self) -> list[Declaration]:
        found = [*self._samples(), *self._classes(), *self._members(), *self._laws(), *self._functions()]
        return list(dict.fromkeys(found))

    def sentences(self) -> list[str]:
        """The declarations, then the ranges of the parameters."""
        data = self.declare()
        count = len(data) if len(data) <= _DECLARATIONS_IN_A_SENTENCE + 1 else _DECLARATIONS_IN_A_SENTENCE
        sentences = [_let(data[i : i + count]) for i in range(0, len(data), count or 1)]
        ranges = []
        for variable in self._of_kind(Variable):
            is_integer = self._take(whole(variable))
            own = take_range(self.writer, variable, self.pending)
            if own or is_integer:
                ranges.append((is_integer, "an integer " * is_integer + (own or self.writer.name(variable))))
        ranges.sort(key=lambda pair: pair[0])
        return sentences + [f"Fix {listed(text for _, text in ranges)}."] * bool(ranges)

    def _samples(self) -> Iterator[Declaration]:
        name = self.writer.name
        for index, sample in enumerate(sorted(self._of_kind(Sample), key=lambda s: s.name != "S")):
            kind = "any" if self.failure is None else "an independent" if index else "an i.i.d."
            yield name(sample), f"{kind} sample of size {self._size(sample.size)}"
        for term in () if self._of_kind(Sample) else opaque_terms(unfold(self.statement)[1].relations):
            if isinstance(term, Expectation) and term.sort == replace(S, name="") and not recognise(term):
                yield name(term.open()[0]), f"an i.i.d. sample of size {self._size(S.size)}"
                break
        for stream in self._of_kind(Stream):
            kind = (
                "any"
                if self.failure is None
                else "an independent"
                if self._of_kind(Sample | Stream) != [stream]
                else "an i.i.d."
            )
            points = ", ".join(self.writer.printer.name(Entry(stream, number(i))) for i in (1, 2))
            yield (
                self.writer.markup.math(rf"{self.writer.printer.name(stream)} = ({points}, \dots)"),
                f"{kind} sequence of examples",
            )
        for signs in self._of_kind(Signs):
            yield name(signs), f"any {self._fixed}sequence of {self._size(signs.size)} signs"

    def _size(self, count: Expr) -> str:
        # To be the size of a sample is to be a positive integer.
        self._take(whole(count))
        self._take(count >= 1)
        own = take_range(self.writer, count, self.pending) if isinstance(count, Variable) else None
        return own or self.writer.math(count)

    def _classes(self) -> Iterator[Declaration]:
        for own in sorted(filter(self._matters, self._of_kind(Class)), key=lambda c: c.within is not None):
            if own.within and isinstance((None, *own.args)[-1], Expr) and self._is_family(own):
                yield self._family(own)
                continue
            finite = "finite " * self._take(size(own) >= 1)
            what = "set of coordinates" if own in self._coordinates else "class of hypotheses"
            if own.within:
                finite, what = (
                    self._fixed * (not own.args) + finite,
                    f"subset of {self.writer.name(own.within)}",
                )
            yield self.writer.name(own), f"a {finite}{what}{self._source(own, 'built from')}"

    def _is_family(self, own: Class) -> bool:
        """Its last argument may be a bound sample instead of an index."""
        return any(isinstance(part.args[-1], Expr) for part, _ in self._uses(own))

    def _uses(self, output: Any) -> list[tuple[Any, Place]]:
        """Each application of the same name, with names for the variables that are bound around it."""
        parts: list[tuple[Any, Place]] = [(place.part, place) for place in self._places]
        return [
            (p, place) for p, place in parts if type(p) is type(output) and p.name == output.name and p.args
        ]

    def _family(self, own: Class) -> Declaration:
        is_alone = not own.reach and [c for c in self._of_kind(Class) if c.name == own.name] == [own]
        index = (
            own.args[-1]
            if is_alone
            else fresh(Variable("eps" if is_cover(own) else "k"), *self._of_kind(Variable))
        )
        sources = tuple(arg for arg in own.args if not isinstance(arg, Expr))
        one, writer = replace(own, args=(*sources, index)), self.writer
        what = f"a {self._fixed * (not sources)}subset of {writer.name(own.within)}"
        what += self._source(replace(own, args=sources), "built from")
        count = f", with {writer.math(size(one))} members" * is_cover(own)
        return writer.name(one), what + f" for each {writer.name(index)}" * (not is_alone) + count

    def _matters(self, own: Any) -> bool:
        """Whether the class is more than the home of one hypothesis, of which nothing is said."""
        if not isinstance(own, Class) or own.name == F.name or own.args or own.within:
            return True
        sorts = (part.sort for part in self._parts if isinstance(part, Binder))
        users = [s for s in (*self._symbols, *sorts) if own in (getattr(s, "of", 0), getattr(s, "within", 0))]
        return len(users) != 1 or not isinstance(users[0], Member) or users[0] not in self._symbols

    def _source(self, symbol: Any, verb: str) -> str:
        sources = (
            "the sample that it is given" if isinstance(a, Bound) else self.writer.name(a)
            for a in symbol.args
        )
        return f" {verb} {listed(sources)}" if symbol.args else ""

    def _members(self) -> Iterator[Declaration]:
        name = self.writer.name
        maps: list[Declaration] = []
        for member in self._of_kind(Member):
            home = f" in {name(member.of)}" if self._matters(member.of) else ""
            if self._is_centre(member):
                radius = fresh(Variable("eps"), *self._of_kind(Variable))
                cover = replace(member.of, args=(*member.of.args[:-1], radius))
                centre = Member(member.name, cover, (fresh(f, *self._of_kind(Member)), radius))
                maps.append((name(centre), f"a member of {name(cover)}"))
            elif self._has_many_homes(member):
                maps += (self._output(*use) for use in self._uses(member))
            elif isinstance(member.of, Subsets):
                what = f"set of {self.writer.math(member.of.count)} positions among {self.writer.math(member.of.among)}"
                yield (
                    name(member),
                    f"a {what}{self._source(member, 'chosen from')}"
                    if member.args
                    else f"any {self._fixed}{what}",
                )
            elif (
                member.args
                and all(isinstance(arg, Sample | Segment | Selection) for arg in member.args)
                and not all(isinstance(arg, Sample) for arg in member.args)
            ):
                what = f"a {self._fixed}map from samples into {name(member.of)}"
                maps.append((name(Member(member.name, member.of)), what))
            elif member.reach and any(
                own.name == member.name and own.args and not own.reach for own in self._of_kind(Member)
            ):
                continue
            elif not all(isinstance(arg, Sample) for arg in member.args):
                maps.append(
                    (name(Member(member.name, member.of)), f"a {self._fixed}map into {name(member.of)}")
                )
            elif member.args == (S,) and self._take(minimizes_empirical_risk(member)):
                risk = self.writer.markup.math(self.writer.printer.head("R_hat"))
                self.writer.printer.used.add("R_hat")
                yield name(member), f"a minimiser of {risk} over {name(member.of)}"
            elif member.args:
                yield name(member), f"a hypothesis{home}{self._source(member, 'learnt from')}"
            else:
                yield name(member), f"any {self._fixed}hypothesis{home}"
        yield from maps
        for point in self._of_kind(Point):
            yield name(point), f"any {self._fixed}example"

    def _is_centre(self, member: Member) -> bool:
        """Whether it is the usual map into a cover. It does not show the cover's samples, so they may not vary."""
        if not (member.name == "centre" and member.args and is_cover(member.of)):
            return False
        uses = [own for own, _ in self._uses(member)]
        is_usual = all(is_cover(own.of) and own.args[1:] == own.of.args[-1:] for own in uses)
        return is_usual and len({own.of.args[:-1] for own in uses}) == 1

    def _has_many_homes(self, member: Member) -> bool:
        """Whether "a map into H" would leave out a class that the outputs lie in."""
        uses = self._uses(member) if member.args else []
        if not any(
            place.binds(own) or not all(isinstance(a, Sample) for a in own.args) for own, place in uses
        ):
            return False
        if len({self.writer.name(own) for own, _ in uses}) < len({own for own, _ in uses}):
            raise InputError(f"Two different outputs of {member.name} would print alike. Rename one.")
        return len({own.of for own, _ in uses}) > 1 or any(place.binds(own.of) for own, place in uses)

    def _output(self, member: Member, place: Place) -> Declaration:
        name = self.writer.name
        each = listed(name(own) for own in place.bound if own in member.symbols)
        return name(member), f"a member of {name(member.of)}" + f" for each {each}" * bool(each)

    def _laws(self) -> Iterator[Declaration]:
        for law in (*self._of_kind(Prior), *self._of_kind(Posterior)):
            what = f"a {self._fixed * (not law.args)}distribution on {self.writer.name(law.of)}"
            finite = f" with {self.writer.finite_divergence(law)}" if isinstance(law, Posterior) else ""
            yield self.writer.name(law), what + self._source(law, "built from") + finite

    def _functions(self) -> Iterator[Declaration]:
        """The statement must say which functions the kernel takes to be bounded."""
        for median in list(medians(self.pending)):
            self.pending[:] = [own for own in self.pending if own not in median.statements]
            values = self.writer.math(median.value), self.writer.integers(median.index, median.count, "for")
            self._medians.append((median.middle, f"a median of {' '.join(values)}"))
        middles = [middle.function for middle, _ in self._medians if isinstance(middle, Value)]
        named = [prediction, label, *(function for function in middles if not function.is_bounded)]
        own = (function for function in self._of_kind(Function) if function not in named)
        for (one, many), group in groupby(own, self._kind):
            names = [self._signature(function) for function in group]
            yield listed(names), many if names[1:] else f"a {one}"
        yield from ((self.writer.math(middle), what) for middle, what in self._medians)

    def _kind(self, function: Function) -> tuple[str, str]:
        """What the function is, in the singular and the plural."""
        noun = "loss" if _is_loss(function) else "function"
        if values := self._values(function):
            before, after = "", f" with values in {values}"
        elif not function.is_bounded:
            before, after = "", " that need not be bounded"
        elif self._is_vector(function):
            before, noun, after = "", "vector", " with uniformly bounded coordinates"
        elif "Expr" in function.sorts:
            before, after = "", " bounded on bounded sets"
            after += " of reals, uniformly in the other arguments" * ({*function.sorts} != {"Expr"})
        else:
            before, after = "bounded ", ""
        return f"{before}{noun}{after}", f"{before}{noun}s{after}"

    def _is_vector(self, function: Function) -> bool:
        return is_vector(function) and bool(self._coordinates)

    def _signature(self, function: Function) -> str:
        """a(f, z), which shows what the function takes."""
        printer = self.writer.printer
        if _is_loss(function):
            return self.writer.name(function)
        args: list[Any] = []
        for sort in function.sorts:
            taken = self._of_kind(Function | Variable | Member | Point)
            args.append(fresh(_ARGUMENTS[sort], *args, *taken))
        if self._is_vector(function):
            inside = map(printer.name, args[:-1])
            return self.writer.markup.math(printer.applied(printer.name(function), inside, Style.INLINE))
        return self.writer.math(function(*args))

    def _values(self, function: Function) -> str | None:
        """[0, l], if a hypothesis gives the function that range on every class that the statement names."""
        outermost = {own for own in self._of_kind(Class) if not own.within}
        for hypothesis in self.pending:
            variables, clause = unfold(hypothesis)
            match clause:
                case Clause((Relation(low, "<=", Value() as value), Relation(same, "<=", high)), ()):
                    covers = all(outermost == {v.of} for v in variables if isinstance(v, Member))
                    ends = symbols((low, high))
                    is_fixed = all(isinstance(end, Variable) and end not in variables for end in ends)
                    if value == same == Value(function, variables) and covers and is_fixed:
                        self.pending.remove(hypothesis)
                        interval = self.writer.markup.math(
                            _interval(self.writer, value >= low, value <= high)
                        )
                        limits = (take_range(self.writer, end, self.pending) for end in in_order((low, high)))
                        where = listed(filter(None, limits))
                        return f"{interval}, where {where}" if where else interval
        return None

    def suppositions(
        self, labels: dict[Statement, str], wanted: Collection[Statement], prefix: str
    ) -> list[str]:
        """What is left, as blocks. A displayed hypothesis that is `wanted` gets an entry in `labels`."""
        writer = self.writer
        self.conditions = [
            h for h in self.pending if self.failure is not None and samples(h) and not _is_about_each_step(h)
        ]
        supposed = [hypothesis for hypothesis in self.pending if hypothesis not in self.conditions]
        short = [
            h
            for h in supposed
            if writer.is_short(unfold(h)[1].relations) and not (samples(h) and self.failure)
        ]
        scalars = plain_relations(short)
        parts = [
            *self.bounded_parts_of_a_point(),
            *[writer.relations(scalars)] * bool(scalars),
            *(writer.inline(hypothesis) for hypothesis in short if not is_plain(hypothesis)),
        ]
        blocks = [f"Suppose {listed(f'that {part}' for part in parts)}."] if parts else []
        long = [hypothesis for hypothesis in supposed if hypothesis not in short]
        for hypothesis in long:
            scope, clause = writer.scope(hypothesis)
            if samples(hypothesis) and self.failure is not None:
                scope = f"on every sample and {scope}"
            lead = "and" if hypothesis is not long[0] else "Suppose also that" if parts else "Suppose that"
            if hypothesis in wanted:
                labels[hypothesis] = f"{prefix}:h{len(labels) + 1}"
            end = "." if hypothesis is long[-1] else ","
            blocks.append(f"{lead}{',' * (lead != 'and')} {scope}," if scope else lead)
            blocks += writer.display_relations(clause.relations, end, label=labels.get(hypothesis, ""))
        return blocks + [f"Suppose that, {INNER_TERMS}."] * self._implied.has_inner_terms

    def bounded_parts_of_a_point(self) -> list[str]:
        said = [label] * (for_all(z, equal(abs(label(z)), 1)) in self.pending)
        parts = [
            f"{noun} {self.writer.math(value)}"
            for noun, value in (("predictions", prediction(f, z)), ("labels", label(z)))
            if value.function in self._symbols and value.function not in said
        ]
        # Beside one hypothesis or one example, the words would seem to be about that alone.
        extent = " over all hypotheses and examples" if prediction in self._symbols else " over all examples"
        has_one = any(symbol.is_variable for symbol in self._of_kind(Member | Point))
        return [f"the {listed(parts)} are bounded{extent * has_one}"] if parts else []


def _is_loss(function: Function) -> bool:
    return (function.name, function.sorts) == (loss.name, loss.sorts)


def _is_about_each_step(hypothesis: Statement) -> bool:
    """Such a hypothesis, as on a martingale, is supposed of every sample."""
    return isinstance(hypothesis, ForAll) and any(isinstance(part, Excerpt) for part in subparts(hypothesis))


def _let(declarations: Sequence[Declaration]) -> str:
    (name, what), *others = declarations
    return capitalised(listed([f"let {name} be {what}", *(f"{name} {what}" for name, what in others)])) + "."


def _coordinate_classes(parts: Iterable[object]) -> set[object]:
    found: set[object] = set()
    for part in parts:
        is_size = isinstance(part, Total) and part.body == ONE
        if isinstance(part, Binder) and isinstance(part.sort, Member) and not is_size:
            values = (p for p in subparts(part.body) if isinstance(p, Value) and is_vector(p.function))
            is_innermost = not any(isinstance(p, Binder) for p in subparts(part.body))
            if is_innermost and any(getattr(value.args[-1], "index", None) == 0 for value in values):
                found.add(part.sort.of)
    return found
