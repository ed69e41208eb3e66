"""Prints the kernel's terms: risks, gaps and complexities by their names, the rest with their operators."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from symbound.display.recognition import Defined, is_loss_at, recognise, shown_arguments
from symbound.display.text import ends_of
from symbound.errors import InputError
from symbound.export.measure import width
from symbound.export.names import CONVENTIONAL, script, typeset_name
from symbound.export.notation import Notation, Symbols, advice_to_rename
from symbound.export.pieces import Level, Piece, glue
from symbound.export.printer import Printer, Style, factors_of
from symbound.formula.nodes import ONE, Apply, Expr, Number, Variable, as_expr, call, number, replace, walk
from symbound.formula.tidy import tidy
from symbound.kernel.nodes import Binder, Bound, Symbol, children, fresh, reach, subparts, symbols
from symbound.kernel.terms import (
    Class,
    Definition,
    Dimension,
    Divergence,
    Entry,
    Expectation,
    Function,
    Indicator,
    Integral,
    Mean,
    Member,
    Patterns,
    Point,
    Sample,
    Segment,
    Selection,
    Sensitivity,
    Stream,
    Subsets,
    Sum,
    Supremum,
    Total,
    Value,
    classes_around,
    samples,
)
from symbound.terms import S, n

# The letter of each definition. The sample or its size is added to it as a subscript.
_DEFINED = {
    "R": "R",
    "R_hat": r"\widehat{R}",
    "Var": "V",
    "V_hat": r"\widehat{V}",
    "Phi": r"\Phi",
    "Phi_plus": r"\Phi^+",
    "Phi_minus": r"\Phi^-",
    "Rad": r"\mathfrak{R}",
    "Rad_plain": r"\mathfrak{R}^\circ",
    "Rad_S": r"\widehat{\mathfrak{R}}",
    "Rad_S_plain": r"\widehat{\mathfrak{R}}^\circ",
}
_WIDEST_SUMMAND = 85.0  # In points. A wider one gets a name before it goes into a complexity.
_INDICES = "ikpq"
# What prints with no name in the theorem: a point, its input and its label, and the first index of a mean.
UNNAMED_LETTERS = ("z", "x", "y", _INDICES[0])
COMPOSITION = r"\circ"


@dataclass(frozen=True, slots=True)
class _Sum(Expr):
    """A mean without its factor 1/n."""

    mean: Mean

    def __str__(self) -> str:
        return f"sum of {self.mean}"


class TermPrinter(Printer):
    """For one result, which says the `claims`. It notes what it printed, for the reader's sake."""

    def __init__(self, notation: Notation, claims: object) -> None:
        super().__init__(Symbols(notation, CONVENTIONAL))
        self._scope = scope = symbols(claims)
        bound = [(part.note, part.sort) for part in subparts(claims) if isinstance(part, Binder)]
        named = [*sorted(((own.name, own) for own in scope), key=_kind_of), *bound]
        # Each letter belongs to one kind of thing. Reals come first, since they are printed as they are named.
        self._owners: dict[str, str] = {}
        for name, own in sorted(named, key=lambda pair: not isinstance(pair[1], Variable)):
            self._owners.setdefault(str(name).rstrip("'"), _kind_of((name, own)))
        drawn = {name for name, sort in bound if isinstance(sort, Sample)}
        self._sources = {own.name for own in samples(claims)} | (drawn & {S.name})
        self.is_literal = False
        self._namesakes = Counter(s.name for s in scope if isinstance(s, Symbol))
        self._indexed: dict[Point, str] = {}
        self._coordinates: set[Member] = set()
        self._dimensions = {[*classes_around(own)][-1] for own in _indexing_classes(claims)}
        self._seen: dict[tuple[Expr, Style], Piece] = {}
        self.used: set[str] = set()
        self.functions: dict[str, None] = {}
        # Long parts that print as a letter: functions of a member and a point, and scalars.
        self.families: dict[Definition, Function] = {}
        self.abbreviations: dict[Expr, Expr] = {}
        self._bound_names = {str(name).rstrip("'") for name, _ in bound}
        self._looks = {
            self._look(notation.symbols.get(name) or typeset_name(name)): name for name in self._owners
        }
        self._has_samples = any(isinstance(own, Sample | Stream) for _, own in named)
        self._refuse_numbered(notation.symbols.get("z", "z"))

    def abbreviate(self, part: Expr, name: str) -> None:
        self._owners.setdefault(name, "variable")
        self.abbreviations[part] = Variable(name)
        self._seen.clear()

    def _look(self, latex: str) -> str:
        """A prime may stand before a subscript or after it."""
        look = self.symbols.look(latex)
        return look.replace("'", "") + "'" * look.count("'")

    def _marked(self, letter: str, subscript: str) -> str:
        """The letter with a subscript that the printer adds. No name may look the same."""
        text = subscripted(letter, subscript)
        if subscript and (name := self._looks.get(self._look(text))):
            raise InputError(f"{name} would print like another term, as {text}. {advice_to_rename(name)}")
        return text

    def _refuse_numbered(self, letter: str) -> None:
        """A sample is (z_1, ..., z_n), even where no formula shows its points."""
        for look, name in self._looks.items() if self._has_samples else ():
            stem, _, below = look.rstrip("'").partition("_")
            if stem == self._look(letter) and (below.isdigit() or below in ("i", "n")):
                raise InputError(f"{name} would print like a point of the sample. {advice_to_rename(name)}")

    def letter(self, kind: str, name: str, default: str | None = None, role: str = "") -> str:
        """The symbol of anything but a real. If another kind has the letter C, the class is class_C, with a tilde.

        `role` tells apart things that a notation file counts as one kind.
        """
        is_its_own = self._owners.get(name, role or kind) == (role or kind)
        if is_its_own and f"{kind}_{name}" not in self.symbols.notation.symbols:
            return self.symbols.symbol(name, default or typeset_name(name))
        return self.symbols.symbol(f"{kind}_{name}", default or typeset_name(f"{name}_tilde"))

    @contextmanager
    def literally(self) -> Iterator[None]:
        """For a hypothesis. That 1/(1/x) has a value says that x is not 0, so it may not become x."""
        before, self.is_literal = self.is_literal, True
        try:
            yield
        finally:
            self.is_literal = before

    @property
    def reserved(self) -> tuple[object, ...]:
        """What a bound variable must not be named after, or an abbreviation would seem to depend on it."""
        return tuple(self.abbreviations.items())

    def name(self, symbol: Any) -> str:
        if isinstance(symbol, Bound):
            return r"\cdot"
        if isinstance(symbol, Expr):
            return self.latex(symbol, Style.INLINE)
        if isinstance(symbol, Patterns):
            return self._patterns(symbol)
        if symbol in self._indexed or isinstance(symbol, Entry):
            return self._at_point("z", symbol)
        if isinstance(symbol, Segment | Selection):
            return self._marked(self.name(symbol.source), self._positions(symbol))
        if isinstance(symbol, Subsets):
            self.used.add("subsets")
            return rf"\binom{{[{self.name(symbol.among)}]}}{{{self.name(symbol.count)}}}"
        stem = symbol.name.rstrip("'")
        is_script = isinstance(symbol, Class) and re.fullmatch("[A-Z]", stem)
        default = (
            rf"\mathcal{{{stem}}}" if is_script else r"\ell" if stem == "loss" else CONVENTIONAL.get(stem)
        )
        text = self.letter(type(symbol).__name__.lower(), stem, default)
        if primes := symbol.name[len(stem) :]:
            self.symbols.symbol(symbol.name, text := _primed(text, primes))
        args: Any = shown_arguments(symbol)
        if isinstance(symbol, Class) and (
            indices := [arg for arg in args if isinstance(arg, Expr) and not reach(arg)]
        ):
            # The samples that a family is built from are named once, in words.
            others = [] if self._is_declared(symbol) else [arg for arg in args if arg not in indices]
            text, args = self._marked(text, ",".join(map(self.name, indices))), others
        # What an algorithm learns from a sample is said once, in words, if its name has no other use.
        is_declared = symbol in self._scope and self._namesakes[symbol.name] == 1 and not reach(symbol)
        if args and not (is_declared and all(isinstance(arg, Sample) for arg in args)):
            return self.applied(text, map(self.name, args), Style.INLINE)
        return text

    def _is_declared(self, one: Class) -> bool:
        """Whether every class of its name is built from the same samples, which the statement names."""
        namesakes = [own for own in self._scope if isinstance(own, Class) and own.name == one.name]
        return samples(one.args) <= self._scope and all(own.args[:-1] == one.args[:-1] for own in namesakes)

    def _positions(self, part: Segment | Selection) -> str:
        if isinstance(part, Selection):
            self.used.add("selection")
            return self.name(part.positions) + "^c" * part.is_rest
        match ends_of(part):
            case first, Apply("-", (step, one)) if first == one == ONE:
                self.used.add("past")
                return f"<{self.name(step)}"
        self.used.add("segment")
        return ":".join(map(self.name, ends_of(part)))

    def _patterns(self, patterns: Patterns) -> str:
        member, point, summand = self.open_family(patterns.family)
        is_of_loss = is_loss_at(summand, member, point)
        self.used.add("patterns" if is_of_loss else "patterns of a set")
        functions = "" if is_of_loss else f", {self._family(member, point, summand, Style.INLINE)}"
        return subscripted(self.name(patterns.within), self.name(patterns.sample) + functions)

    def open_family(self, family: Definition) -> tuple[Member, Point, Expr]:
        member, inner = family.open(self.reserved)
        point, summand = inner.open(self.reserved)
        return member, point, summand

    def ranging(self, variable: Any) -> str:
        text = self.name(variable)
        return rf"{text} \in {self.name(variable.of)}" if isinstance(variable, Member) else text

    def applied(self, function: str, args: Iterable[str], style: Style) -> str:
        self.functions[function] = None
        inside = ", ".join(args)
        return function + (self.fenced("(", inside, ")", style) if inside else "")

    def piece(self, expr: Expr, style: Style) -> Piece:
        if expr in self.abbreviations:
            return super().piece(self.abbreviations[expr], style)
        match expr:
            case Apply("neg", (Supremum(body=Apply("neg")) as negated,)):
                member, body = negated.open(self.reserved)
                return self._operator(self.symbols.operator("inf"), self.ranging(member), body.args[0], style)
            case Apply("sqrt", (Total() as total,)) if vector := self._vector(total, "**", style):
                return Piece(f"{vector}_2")
            case Apply("/") if self._flat(expr) != expr:
                return self.piece(self._flat(expr), style)
            case Apply("log", (inner,)) if self._flat(inner) != inner:
                return self.piece(call("log", self._flat(inner)), style)
            case Apply("*", (first, rest)) if first == ONE:
                return self.piece(rest, style)
            case Apply("*", (rest, last)) if last == ONE:
                return self.piece(rest, style)
            case Apply("*" | "/") if (arranged := _sum_last(expr, self.is_literal)) is not None:
                return super().piece(arranged, style)
        return super().piece(expr, style)

    def _flat(self, expr: Expr) -> Expr:
        """Substitution leaves fractions such as 1/(δ/2) and (δ/2)/k, which nobody would write."""
        if not isinstance(expr, Apply) or not self.abbreviations.keys().isdisjoint((expr, *expr.args)):
            return expr
        match expr:
            case Apply("/", (top, Apply("/", (above, below)))) if not self.is_literal or _is_never_zero(
                below
            ):
                times = below if top == ONE else _times(top, below)
                return times if above == ONE else self._flat(times / above)
            case Apply("/", (Apply("/", (top, first)), second)):
                return self._flat(top / _times(first, second))
        return expr

    def factors(self, expr: Expr) -> Iterator[Expr]:
        """A product that has a letter stays whole."""
        if isinstance(expr, Apply) and expr.op == "*" and expr not in self.abbreviations:
            for factor in (factor for factor in expr.args if factor != ONE or expr.args == (ONE, ONE)):
                yield from self.factors(factor)
        else:
            yield expr

    def term(self, expr: Expr, style: Style) -> Piece:
        if self._indexed or self._coordinates or self.is_literal:
            return self._term(expr, style)
        if (expr, style) not in self._seen:
            self._seen[expr, style] = self._term(expr, style)
        return self._seen[expr, style]

    def _term(self, expr: Expr, style: Style) -> Piece:
        defined = recognise(expr) if isinstance(expr, Binder) else None
        has_name = defined and (defined.is_of_loss or defined.name.startswith(("Phi", "Rad")))
        if defined and has_name and not self._coordinates & symbols(expr):
            return Piece(self._defined(defined, style))
        return self.spelt_out(expr, style)

    def spelt_out(self, expr: Expr, style: Style) -> Piece:
        """The term with its outermost operator, even if it has a name."""
        match expr:
            case Value():
                return Piece(self._value(expr, style))
            case Indicator(relation):
                return Piece(
                    r"\mathbf{1}" + self.fenced(r"\{", self.latex(relation, style), r"\}", style),
                    Level.FACTOR,
                )
            case Divergence(posterior):
                self.used.add("KL")
                pair = rf"{self.name(posterior)} \,\|\, {self.name(posterior.prior)}"
                return Piece(f"{self.symbols.operator('KL')}({pair})")
            case Dimension(family):
                self.used.add("VC")
                name = self.letter("dimension", "VC", r"\operatorname{VC}")
                return Piece(self.applied(name, [self._family(*self.open_family(family), style)], style))
            case Mean():
                return super().piece(1 / expr.sample.size * _Sum(expr), style)
            case _Sum(mean):
                return self._sum_over_sample(mean, style)
            case Expectation():
                return self._expectation(expr, style)
            case Sum():
                index, body = self._open_real(expr)
                upper = script("^", r"\infty" if expr.last is None else self.name(expr.last))
                return self._operator(r"\sum", f"{self.name(index)}=1", body, style, upper)
            case Integral():
                x, body = self._open_real(expr)
                inside = self.at_least(Level.PRODUCT, body, style).text
                limits = script("_", self.name(expr.low)) + script("^", self.name(expr.high))
                text = rf"\int{limits} {inside} \, {glue('d', self.name(x))}"
                return Piece(text, Level.PRODUCT, self.fenced("(", text, ")", style))
            case Total() if expr.body == ONE and is_cover(expr.sort.of) and self._is_declared(expr.sort.of):
                self.used.add("covering number")
                radius = self.name(expr.sort.of.args[-1])
                return Piece(self.applied(self.letter("size", "N"), [radius], Style.INLINE))
            case Total() if expr.body == ONE:
                size = f"|{self.name(expr.sort.of)}|"
                return self.named(self.letter("size", "card", size) if str(expr.sort.of) == "F" else size)
            case Supremum() | Total():
                return self._over_class(expr, style)
            case Sensitivity():
                sample, body = expr.open(self.reserved)
                self.used.add("sensitivity")
                name = subscripted(
                    self.letter("operator", "sensitivity", r"\Delta"), self._drawn(sample, None)
                )
                return Piece(self.applied(name, [self.latex(body, style)], style))
        return super().term(expr, style)

    def _open_real(self, term: Sum | Integral) -> tuple[Variable, Expr]:
        return term.open(self.reserved, *map(Variable, self._letters_in_use()))

    def _letters_in_use(self) -> list[str]:
        return [marks.rpartition(" ")[2] for marks in self._indexed.values()]

    def head(self, name: str, subscript: str = "") -> str:
        """The symbol of a definition. The author's own symbol for a complexity has its subscript already."""
        usual = "S" if "_S" in name else "n" if name.startswith("Rad") else ""
        if name in self.symbols.notation.symbols or not usual:
            return subscripted(
                self.letter("term", name, _DEFINED[name]), "" if subscript == usual else subscript
            )
        self.letter(
            "term", name, subscripted(_DEFINED[name], self.symbols.notation.symbols.get(usual, usual))
        )
        return subscripted(_DEFINED[name], subscript)

    def _defined(self, defined: Defined, style: Style) -> str:
        name, member, sample = defined.name, defined.member, defined.sample
        assert member is not None
        index = sample.size if sample and name in ("Rad", "Rad_plain") else sample
        subscript = "" if index is None else self.name(index)
        if (not name.startswith("Rad") and isinstance(sample, Sample) and sample.name == "S") or (
            name in self.symbols.notation.symbols and index in (S, n)
        ):
            subscript = ""
        head = self.head(name, subscript)
        self.used.update(["other size"] * (sample is not None and sample.size != n))
        self.used.update([name, *["other sample"] * bool(subscript and not name.startswith("Rad"))])
        if not name.startswith(("Phi", "Rad")):
            return self.applied(head, [self.name(member)], style)
        if defined.is_of_loss and str(member.of) == "F":
            self.used.add(f"{name} of the loss")
            return head
        self.used.add(f"{name} of a set")
        return self.applied(head, [self._family(member, defined.point, defined.summand, style)], style)

    def _family(self, member: Member, point: Point, summand: Expr, style: Style) -> str:
        """The set of the functions z ↦ summand, one for each member."""
        maps, inner = [], summand
        while isinstance(inner, Value) and inner.function.sorts == ("Expr",):
            maps.append(self.name(inner.function))
            inner = inner.args[0]
        if isinstance(inner, Value) and inner.args == (member, point):
            maps += [self.name(inner.function)] * (inner.function.name != "prediction")
            self.used.update(["composition"] * bool(maps) + ["maps"] * (inner is not summand))
            self.used.update(["predictions", "pairs"] * (inner.function.name == "prediction"))
            return f" {COMPOSITION} ".join([*maps, self.name(member.of)])
        member, summand = as_coordinate(member, summand)
        family = Definition.over(member, Definition.over(point, summand))
        member, point, summand = self.open_family(family)
        body = self.latex(summand, Style.INLINE)
        name = "psi" + (f"_{len(self.families) + 1}" if self.families else "")
        # A definition outside the formula cannot speak of what the formula binds.
        may_be_bound = any(own.name.rstrip("'") in self._bound_names for own in family.symbols)
        can_be_named = family.symbols <= self._scope and not may_be_bound and name not in self._owners
        if family not in self.families and (width(body) <= _WIDEST_SUMMAND or not can_be_named):
            return rf"\{{{self.name(point)} \mapsto {body} : {self.ranging(member)}\}}"
        function = self.families.setdefault(family, Function(name, ("Member", "Point")))
        return self._family(member, point, function(member, point), style)

    def _value(self, value: Value, style: Style) -> str:
        function, args = value.function, value.args
        if (function.name, function.sorts) in (("label", ("Point",)), ("prediction", ("Member", "Point"))):
            self.used.add("pairs")
            if function.name == "label":
                return self._at_point("y", args[0])
            return self.applied(self.name(args[0]), [self._at_point("x", args[1])], Style.INLINE)
        head = self.name(function)
        if is_vector(function):
            *args, coordinate = args  # type: ignore[assignment]
            head = head if coordinate in self._coordinates else self._marked(head, self.name(coordinate))
        printed = (self.latex(arg, style) if isinstance(arg, Expr) else self.name(arg) for arg in args)
        return self.applied(head, printed, style)

    def _at_point(self, letter: str, point: Point | Entry) -> str:
        """z, or its input x or label y, with the marks that tell which point it is."""
        text = self.letter("point", letter, role="" if letter == "z" else "part of a point")
        self._refuse_numbered(text)
        if isinstance(point, Entry):
            return self._marked(text, self._owner(point.source) + self.name(point.index))
        if point in self._indexed:
            primes, _, index = self._indexed[point].rpartition(" ")
            return self._marked(_primed(text, primes), index)
        stem = point.name.rstrip("'")
        return _primed(text, point.name[1:]) if stem == "z" else self._marked(text, self.name(point))

    def _owner(self, source: Any) -> str:
        """What an index says of its sample: nothing of S, or of the only stream."""
        is_usual = isinstance(source, Sample | Stream) and (
            source.name == "S" or (isinstance(source, Stream) and self._sources == {source.name})
        )
        # A space would part the primes of a point from its index.
        return "" if is_usual else f"{self.name(source).replace(' ', '{}')},"

    def _sum_over_sample(self, mean: Mean, style: Style) -> Piece:
        depth, sample = len(self._indexed), mean.sample
        # No other point has this name, so an expectation inside the sum keeps its own z.
        point = Point(f"z#{depth}")
        free = [letter for letter in _INDICES if self._owners.get(letter, "index") == "index"]
        index = self.letter("index", free[depth] if depth < len(free) else f"i{depth}")
        first, last = as_expr(1), sample.size
        if isinstance(sample, Segment) and not mean.signs:
            (first, last), sample = ends_of(sample), sample.source
        is_primed = isinstance(sample, Sample) and sample.name.rstrip("'") == "S"
        with self.indexing(point, f"{sample.name[1:]} {index}" if is_primed else self._owner(sample) + index):
            sign = self._marked(self.name(mean.signs), index) + " " if mean.signs else ""
            below, above = f"{index}={self.name(first)}", script("^", self.name(last))
            return self._operator(r"\sum", below, mean.at(point), style, above, sign)

    @contextmanager
    def indexing(self, point: Point, marks: str) -> Iterator[None]:
        self._indexed[point] = marks
        yield
        del self._indexed[point]

    def _operator(
        self, name: str, below: str, body: Expr, style: Style, above: str = "", factor: str = ""
    ) -> Piece:
        inside = self.at_least(Level.PRODUCT, body, style).text
        text = f"{name}_{{{below}}}{above} {factor}{inside}"
        return Piece(text, Level.PRODUCT, self.fenced("(", text, ")", style))

    def _expectation(self, term: Expectation, style: Style) -> Piece:
        drawn: list[tuple[Any, Any]] = []
        body: Expr = term
        while isinstance(body, Expectation) and (
            body is term or not (body.law or term.law or recognise(body))
        ):
            law = body.law
            variable, body = body.open(term, tuple(variable for variable, _ in drawn), self.reserved)
            drawn.append((variable, law))
        below = script("_", ",".join(self._drawn(variable, law) for variable, law in drawn))
        if isinstance(body, Indicator):
            event = self.fenced("(", self.latex(body.relation, style), ")", style)
            return Piece(self.symbols.operator("Pr") + below + event)
        return Piece(
            self.symbols.operator("E") + below + self.fenced("[", self.latex(body, style), "]", style),
            Level.FACTOR,
        )

    def _drawn(self, variable: Any, law: Any) -> str:
        if law is not None:
            return rf"{self.name(variable)} \sim {self.name(law)}"
        self.used.add(type(variable).__name__)
        if isinstance(variable, Sample) and self.needs_its_size(variable):
            return f"|{self.name(variable)}|={self.name(variable.size)}"
        return self.name(variable)

    def needs_its_size(self, bound: Sample) -> bool:
        """A sample that a term binds is declared nowhere, so a reader takes it to be like the others."""
        return any(own.size != n for own in (bound, *self._scope) if isinstance(own, Sample))

    def _over_class(self, term: Supremum | Total, style: Style) -> Piece:
        member, body = term.open(self.reserved)
        if vector := self._vector(term, "abs", style):
            return Piece(vector + ("_1" if isinstance(term, Total) else r"_\infty"))
        if isinstance(term, Supremum):
            return self._operator(self.symbols.operator("sup"), self.ranging(member), body, style)
        if vector := self._vector(term, "**", style):
            return Piece(f"{vector}_2^2", Level.FACTOR)
        if pair := self._vectors(member, list(factors_of(body)), 2, style):
            return Piece(self.fenced(r"\langle", pair, r"\rangle", style))
        return self._operator(r"\sum", self.ranging(member), body, style)

    def _vector(self, term: Supremum | Total, op: str, style: Style) -> str | None:
        """‖v‖, if the term ranges over |vⱼ| or vⱼ²."""
        member, body = term.open(self.reserved)
        if not (isinstance(body, Apply) and body.op == op and body.args[1:] in ((), (number(2),))):
            return None
        vector = self._vectors(member, body.args[:1], 1, style)
        return vector and self.fenced(r"\|", vector, r"\|", style)

    def _vectors(self, coordinate: Member, entries: Iterable[Expr], count: int, style: Style) -> str | None:
        entries = list(entries)
        if len(entries) != count or not all(_is_entry(entry, coordinate) for entry in entries):
            return None
        # A norm does not show its coordinates, so it must run over all that the result has.
        if self._dimensions != {coordinate.of}:
            return None
        self.used.add("vectors")
        self._coordinates.add(coordinate)
        text = ", ".join(self.latex(entry, style) for entry in entries)
        self._coordinates.remove(coordinate)
        return text


def _kind_of(named: tuple[str, object]) -> str:
    return type(named[1]).__name__.lower()


def _is_never_zero(expr: Expr) -> bool:
    is_a_size = isinstance(expr, Total) and expr.body == ONE
    return is_a_size or (isinstance(expr, Number) and expr.value != 0)


def _is_always_defined(expr: Expr) -> bool:
    """Whether it is a polynomial in plain letters, so that to tidy it loses no condition."""
    match expr:
        case Apply("+" | "-" | "*" | "neg", args):
            return all(map(_is_always_defined, args))
        case Apply("/", (above, below)):
            return _is_always_defined(above) and _is_never_zero(below)
    return isinstance(expr, Number | Variable)


def _times(a: Expr, b: Expr) -> Expr:
    return b * a if isinstance(b, Number) else a * b


def is_cover(members: object) -> bool:
    return (
        isinstance(members, Class) and members.name == "Cover" and isinstance((None, *members.args)[-1], Expr)
    )


def is_vector(function: Function) -> bool:
    """Whether its last argument is a coordinate, as in w(f, j) and x(z, j)."""
    return len(function.sorts) > 1 and function.sorts[-1] == "Member"


def _indexing_classes(part: object) -> Iterator[Class | Patterns]:
    """The classes that the coordinates of vectors come from."""
    if isinstance(part, Value) and is_vector(part.function):
        yield part.args[-1].of
    if not isinstance(part, Symbol):
        for inner in part.open()[1:] if isinstance(part, Binder) else children(part):
            yield from _indexing_classes(inner)


def as_coordinate(member: Any, body: Expr) -> tuple[Any, Expr]:
    """A variable that serves as a coordinate is called j, whatever the theorem that bound it called it."""
    if not (isinstance(member, Member) and _is_entry(body, member)):
        return member, body
    binder = Definition.over(member, body)
    coordinate = fresh(Member("j", member.of), binder)
    return coordinate, binder.at(coordinate)


def _is_entry(expr: Expr, coordinate: Member) -> bool:
    if isinstance(expr, Mean):
        return coordinate not in symbols(expr.sample) and _is_entry(expr.open()[1], coordinate)
    if not (isinstance(expr, Value) and is_vector(expr.function)):
        return False
    return expr.args[-1] == coordinate and coordinate not in symbols(expr.args[:-1])


def _sum_last(expr: Expr, is_literal: bool) -> Expr | None:
    """λ·mean as (λ/n)·Σ, so that no sum stands in a fraction and no n cancels on the page."""
    top = expr.args[0] if isinstance(expr, Apply) and expr.op == "/" else expr
    sums = [
        f for f in factors_of(top) if isinstance(f, Mean | Sum) or (isinstance(f, Total) and f.body != ONE)
    ]
    if len(sums) != 1 or (top is expr and isinstance(sums[0], Total | Sum)):
        return None
    (found,) = sums
    if isinstance(found, Mean) and (defined := recognise(found)) and defined.is_of_loss:
        return None
    rest = [factor for factor in factors_of(top) if factor is not found]
    if any(found in walk(factor) for factor in rest) or (top is not expr and found in walk(expr.args[1])):  # type: ignore[attr-defined]
        return None
    count = found.sample.size if isinstance(found, Mean) else ONE
    if is_literal and not _is_always_defined(replace(expr, {found: ONE, count: ONE})):
        return None
    coefficient = tidy(replace(expr, {found: 1 / found.sample.size if isinstance(found, Mean) else ONE}))
    operator = _Sum(found) if isinstance(found, Mean) else found
    return operator if coefficient == ONE else coefficient * operator


def subscripted(latex: str, subscript: str) -> str:
    if not subscript:
        return latex
    outside = re.sub(r"\{[^{}]*\}", "", re.sub(r"\{[^{}]*\}", "", latex))
    return glue(f"{{{latex}}}" if "_" in outside else latex, script("_", subscript))


def _primed(latex: str, primes: str) -> str:
    return f"{{{latex}}}{primes}" if primes and "^" in latex else latex + primes
