"""Turns a theorem's symbols and hypotheses into "Let ... Suppose that ..."."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from symbound.export.printer import SIGNS, Style
from symbound.export.terms import is_vector
from symbound.export.writer import Writer, capitalised, listed
from symbound.formula.nodes import ONE, Expr, Relation, Variable
from symbound.kernel.finiteness import whole
from symbound.kernel.nodes import Binder, Symbol, subparts, symbols
from symbound.kernel.terms import (
    Class,
    Clause,
    Function,
    Member,
    Point,
    Posterior,
    Prior,
    Sample,
    Statement,
    Total,
    Value,
    is_plain,
    plain,
    samples,
    size,
    unfold,
)

_PARTS_OF_A_POINT = ("prediction", "label")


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
                if relation.left == variable and not symbols(relation.right) and relation.sign[0] in "<>":
                    if ends.setdefault(relation.sign[0], relation) == relation:
                        pending.remove(hypothesis)
    if len(ends) < 2:
        return next((writer.math(relation) for relation in ends.values()), None)
    low, high = ends[">"], ends["<"]
    return writer.markup.math(rf"{writer.printer.name(variable)} \in {_interval(writer, low, high)}")


def _interval(writer: Writer, low: Relation, high: Relation) -> str:
    ends = ", ".join(writer.printer.latex(relation.right, Style.INLINE) for relation in (low, high))
    return f"{'(' if low.sign == '>' else '['}{ends}{')' if high.sign == '<' else ']'}"


@dataclass
class Setting:
    """The opening of a statement. Each hypothesis is said exactly once: it leaves `pending` when it is."""

    writer: Writer
    conclusion: tuple[Statement, Expr | None]
    hypotheses: Sequence[Statement]
    pending: list[Statement] = field(init=False)

    def __post_init__(self) -> None:
        self.pending = list(self.hypotheses)
        self.everything = in_order((self.conclusion, tuple(self.hypotheses)))

    def take(self, relation: Relation) -> bool:
        found = plain(relation) in self.pending
        self.pending[:] = [hypothesis for hypothesis in self.pending if hypothesis != plain(relation)]
        return found

    def of_kind(self, kind: Any) -> list[Any]:
        return [symbol for symbol in self.everything if isinstance(symbol, kind)]

    def sentences(self) -> list[str]:
        """The declarations, then the ranges of the parameters."""
        data = [*self._samples(), *self._classes(), *self._members(), *self._laws(), *self._functions()]
        sentences = [_let(data[i : i + 3]) for i in range(0, len(data), 3)] if len(data) > 4 else [_let(data)]
        ranges = []
        for variable in self.of_kind(Variable):
            is_integer = self.take(whole(variable))
            own = take_range(self.writer, variable, self.pending)
            if own or is_integer:
                ranges.append((is_integer, "an integer " * is_integer + (own or self.writer.name(variable))))
        fixed = (
            f"Fix {listed(text for _, text in sorted(ranges, key=lambda pair: pair[0]))}." if ranges else ""
        )
        return [sentence for sentence in (*sentences, fixed) if sentence]

    def _samples(self) -> Iterator[tuple[str, str]]:
        for index, sample in enumerate(sorted(self.of_kind(Sample), key=lambda s: s.name != "S")):
            # To be the size of a sample is to be a positive integer.
            self.take(whole(sample.size))
            self.take(sample.size >= 1)
            size_text = self.writer.math(sample.size)
            yield (
                self.writer.name(sample),
                f"{'an independent' if index else 'an i.i.d.'} sample of size {size_text}",
            )

    def _classes(self) -> Iterator[tuple[str, str]]:
        everything = list(subparts((self.conclusion, tuple(self.hypotheses))))
        ranged = {
            part.sort.of for part in everything if isinstance(part, Binder) and isinstance(part.sort, Member)
        }
        coordinates = _coordinate_classes(everything)
        for own in sorted(self.of_kind(Class), key=lambda c: c.within is not None):
            if (
                own not in ranged
                and own.name != "F"
                and not own.args
                and not own.within
                and self._only_member(own)
            ):
                continue
            finite = "finite " * self.take(size(own) >= 1)
            what = "set of coordinates" if own in coordinates else "class of hypotheses"
            what = f"subset of {self.writer.name(own.within)}" if own.within else what
            yield self.writer.name(own), f"a {finite}{what}{self._source(own, 'built from')}"
            self.named_classes.add(own)

    named_classes: set[Class] = field(default_factory=set)

    def _only_member(self, own: Class) -> bool:
        return [symbol.of for symbol in self.of_kind(Member | Prior)].count(own) == 1

    def _source(self, symbol: Any, verb: str) -> str:
        return f" {verb} {listed(map(self.writer.name, symbol.args))}" if symbol.args else ""

    def _members(self) -> Iterator[tuple[str, str]]:
        writer, maps = self.writer, set()
        for member in self.of_kind(Member):
            home = f" in {writer.name(member.of)}" if member.of in self.named_classes else ""
            if not all(isinstance(arg, Sample) for arg in member.args):
                if member.name not in maps:
                    maps.add(member.name)
                    yield writer.name(Member(member.name, member.of)), f"a map with values{home}"
            elif member.args:
                yield writer.name(member), f"a hypothesis{home}{self._source(member, 'learnt from')}"
            else:
                yield writer.name(member), f"{'a' if home else 'any'} fixed hypothesis{home}"
        for point in self.of_kind(Point):
            yield writer.name(point), "a fixed point"

    def _laws(self) -> Iterator[tuple[str, str]]:
        name = self.writer.name
        for prior in self.of_kind(Prior):
            yield (
                name(prior),
                f"a {'fixed ' * (not prior.args)}distribution on {name(prior.of)}{self._source(prior, 'built from')}",
            )
        for law in self.of_kind(Posterior):
            source = self._source(law, "built from")
            yield name(law), f"a distribution{source} with a finite divergence from {name(law.prior)}"

    def _functions(self) -> Iterator[tuple[str, str]]:
        for function in self.of_kind(Function):
            if function.name not in _PARTS_OF_A_POINT:
                noun = "loss" if function.name == "loss" else "function"
                values = self._values(function)
                kind = "vector-valued" if is_vector(function) else "bounded"
                yield (
                    self.writer.name(function),
                    f"a {noun} with values in {values}" if values else f"a {kind} {noun}",
                )

    def _values(self, function: Function) -> str | None:
        """[0, l], if a hypothesis gives the function that range on every class that the statement names."""
        for hypothesis in self.pending:
            variables, clause = unfold(hypothesis)
            match clause:
                case Clause((Relation(low, "<=", Value() as value), Relation(same, "<=", high)), ()):
                    outermost = {c for c in self.of_kind(Class) if not c.within}
                    covers = all(outermost == {v.of} for v in variables if isinstance(v, Member))
                    is_fixed = all(
                        isinstance(s, Variable) and s not in variables for s in symbols((low, high))
                    )
                    if value == same == Value(function, variables) and covers and is_fixed:
                        self.pending.remove(hypothesis)
                        return self.writer.markup.math(_interval(self.writer, value >= low, value <= high))
        return None

    def suppositions(
        self, labels: dict[Statement, str], wanted: Collection[Statement], prefix: str
    ) -> list[str]:
        """What is left, as blocks. A displayed hypothesis that is `wanted` gets an entry in `labels`."""
        writer = self.writer
        short = [h for h in self.pending if writer.is_short(unfold(h)[1].relations)]
        blocks = []
        if short:
            scalars = [
                r
                for h in short
                if isinstance(h, Clause) and is_plain(h) and not samples(h)
                for r in h.relations
            ]
            parts = [self.inline(h) for h in short if not is_plain(h) or samples(h)]
            parts = [writer.relations(scalars)] * bool(scalars) + parts
            blocks.append(f"Suppose that {listed([parts[0], *(f'that {part}' for part in parts[1:])])}.")
        long = [hypothesis for hypothesis in self.pending if hypothesis not in short]
        for hypothesis in long:
            scope, clause = writer.scope(hypothesis)
            scope = ", ".join(filter(None, [self._everywhere(hypothesis), scope]))
            lead = "and" if hypothesis is not long[0] else "Suppose also that" if short else "Suppose that"
            if hypothesis in wanted:
                labels[hypothesis] = f"{prefix}:h{len(labels) + 1}"
            end = "." if hypothesis is long[-1] else ","
            blocks.append(f"{lead}, {scope}," if scope else lead)
            blocks += writer.display_relations(clause.relations, end, label=labels.get(hypothesis, ""))
        return blocks

    def inline(self, hypothesis: Statement) -> str:
        scope, clause = self.writer.scope(hypothesis)
        return " ".join(
            filter(None, [self.writer.relations(clause.relations), scope, self._everywhere(hypothesis)])
        )

    def _everywhere(self, hypothesis: Statement) -> str:
        """A hypothesis about a sample is a promise about all samples, not a condition to look at afterwards."""
        names = sorted(map(self.writer.name, samples(hypothesis)))
        return f"on every sample {listed(names)}" if names else ""


def _let(declarations: Sequence[tuple[str, str]]) -> str:
    if not declarations:
        return ""
    (name, what), *others = declarations
    return capitalised(listed([f"let {name} be {what}", *(f"{name} {what}" for name, what in others)])) + "."


def _coordinate_classes(parts: Iterable[object]) -> set[object]:
    found = set()
    for part in parts:
        if (
            isinstance(part, Binder)
            and isinstance(part.sort, Member)
            and not (isinstance(part, Total) and part.body == ONE)
        ):
            values = (p for p in subparts(part.body) if isinstance(p, Value) and is_vector(p.function))
            depth_zero = not any(isinstance(p, Binder) for p in subparts(part.body))
            if depth_zero and any(getattr(value.args[-1], "index", None) == 0 for value in values):
                found.add(part.sort.of)
    return found


def declarations(writer: Writer, hypotheses: Iterable[Statement]) -> list[str]:
    """Comments that tell `symbound check` the scalar hypotheses, so that the paper can be read back."""
    relations = [r for h in hypotheses if isinstance(h, Clause) and is_plain(h) for r in h.relations]
    integers = [r.left for r in relations if r == whole(r.left) and isinstance(r.left, Variable)]
    facts = [r for r in relations if r != whole(r.left) and r.left != r.right]
    lines = [
        f"assume {writer.printer.latex(r.left, Style.INLINE)} {SIGNS[r.sign]} {writer.printer.latex(r.right, Style.INLINE)}"
        for r in facts
    ]
    short = [line.removeprefix("assume ") for line in lines if len(line) < 30]
    lines = [f"assume {', '.join(short)}"] * bool(short) + [line for line in lines if len(line) >= 30]
    lines += [f"integer {', '.join(map(writer.printer.name, integers))}"] * bool(integers)
    return [writer.markup.comment(f"symbound: {line}") for line in lines]
