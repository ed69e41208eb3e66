"""The kernel's terms in the LaTeX of a fact, with the letters and the words that this takes."""

from collections.abc import Sequence
from typing import Any

from symbound.facts import wordings
from symbound.facts.embedding.shapes import Inexpressible, Setting, is_a_size, is_over_a_point
from symbound.formula import nodes
from symbound.formula.greek import CHARACTER_OF_COMMAND
from symbound.kernel import terms as kernel
from symbound.kernel.finiteness import whole
from symbound.kernel.nodes import subparts, symbols
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.scalar import from_formula
from symbound.typed.terms import Apply, Constant, Term, numeral
from symbound.typed.types import REAL

_RANDOM, _MEANS = "XYZ", ("\\mu", "\\nu")
_WRITTEN_ALIKE = (
    "+",
    "-",
    "neg",
    "*",
    "/",
    "**",
    "abs",
    "sqrt",
    "exp",
    "log",
    "min",
    "max",
    "binomial",
    "kl",
)
"""The operations that every paper writes in one way."""
_SIGNS = {"<=": "\\le", "<": "<", ">=": "\\ge", ">": ">", "==": "=", "!=": "\\ne"}
_OF_A_MEAN = {
    Setting.SAMPLE: wordings.MEAN,
    Setting.STEPS: wordings.MEAN_GIVEN_THE_PAST,
    Setting.LEARNT: wordings.LEARNT,
    Setting.REBUILT: wordings.REBUILT,
}


class Spelling:
    def __init__(self, setting: tuple[Setting, Any]) -> None:
        self.setting, self._subject = setting
        self.letters: dict[str, dict[str, None]] = {
            kind: {} for kind in ("random", "real", "integer", "set", "any")
        }
        self.words: dict[str, None] = {}
        self.means: dict[str, str] = {}
        self.is_concluding, self.needs_citing = True, False
        self._families: dict[kernel.Function, str] = {}
        self._steps: set[nodes.Variable] = set()

    def worded(self, wording: str, *texts: str) -> str:
        self.needs_citing |= wording in wordings.CITED
        first, *pieces = wording.split("#")
        return first + "".join(f"${text}${piece}" for text, piece in zip(texts, pieces, strict=True))

    def has_mean(self, variable: str, mean: str) -> str:
        return self.worded(_OF_A_MEAN[self.setting], variable, mean)

    def ranging(self, variable: Any) -> str:
        """A variable of the conclusion's "for all", with its range."""
        if isinstance(variable, nodes.Variable):
            return f"{self._listed('integer', _letter(variable.name))} \\in \\{{1, 2, \\dots\\}}"
        if isinstance(variable, kernel.Posterior):
            return self._law(variable)
        if not isinstance(variable, kernel.Member):
            raise Inexpressible
        if not isinstance(variable.of, kernel.Subsets):
            return f"{self._listed('any', self._index(variable))} \\in {self._class(variable.of)}"
        sizes = map(self.latex, (variable.of.count, variable.of.among))
        self.words[self.worded(wordings.SUBSETS, self._listed("set", "J"), *sizes)] = None
        return "I \\in J"

    def enter(self, variables: Sequence[Any], clause: kernel.Clause, every: Sequence[Any]) -> None:
        """A hypothesis may be for each step, or for each value of a variable of the conclusion's "for all"."""
        counts = [each for each in variables if isinstance(each, nodes.Variable)]
        if counts and self.setting is Setting.STEPS:
            self._steps.add(counts[0])
        elif not {*counts} <= {*every}:
            raise Inexpressible
        for fact in clause.given:
            is_a_range = any(fact in (own >= 1, whole(own)) for own in counts)
            if not (is_a_range or (fact.sign == "<=" and fact.left in self._steps)):
                raise Inexpressible

    def relation(self, relation: nodes.Relation) -> str:
        return f"{self.latex(relation.left)} {_SIGNS[relation.sign]} {self.latex(relation.right)}"

    def latex(self, expression: object) -> str:
        return to_latex(self._term(expression))

    def inside(self, operator: Any) -> str:
        return self.latex(operator.open()[1])

    def function(self, function: kernel.Function) -> str:
        self._listed("real", f"{_letter(function.name)}(x)")
        return _letter(function.name)

    def sizes(self, covers: kernel.Class) -> str:
        if not (covers.within and [type(arg) for arg in covers.args[:-1]] == [kernel.Sample]):
            raise Inexpressible
        self._listed("real", "N(x)")
        return "N"

    def _term(self, part: Any) -> Term:
        if isinstance(part, nodes.Number):
            return numeral(part.value)
        if type(part) is nodes.Apply and part.op in _WRITTEN_ALIKE:
            holes = {f"#{place}": self._term(arg) for place, arg in enumerate(part.args)}
            term = from_formula(nodes.Apply(part.op, tuple(map(nodes.Variable, holes))), holes.__getitem__)
            is_a_product = term.op is ops.MULTIPLY
            return Apply(ops.MULTIPLY, *(f for a in term.args for f in _factors(a))) if is_a_product else term
        return Constant(self._structured(part), REAL)

    def _listed(self, kind: str, name: str) -> str:
        self.letters[kind][name] = None
        return name

    def _structured(self, part: Any) -> str:
        if isinstance(part, nodes.Variable) and part not in self._steps:
            return self._listed("real", _letter(part.name))
        if isinstance(part, kernel.Value):
            return self._value(part)
        if isinstance(part, kernel.Divergence):
            return f"\\mathrm{{KL}}({self._law(part.posterior)} \\| {self._law(part.posterior.prior)})"
        if is_a_size(part):
            of = part.sort.of
            is_built = bool(kernel.samples(of)) and isinstance(of, kernel.Class)
            return f"{self.sizes(of)}({self.latex(of.args[-1])})" if is_built else f"|{self._class(of)}|"
        if isinstance(part, kernel.Sum | kernel.Integral):
            return self._over_numbers(part)
        if type(part) not in (kernel.Supremum, kernel.Total, kernel.Mean, kernel.Expectation):
            raise Inexpressible
        variable, body = part.open()
        if isinstance(part, kernel.Supremum | kernel.Total):
            sign = "\\sup" if isinstance(part, kernel.Supremum) else "\\sum"
            return (
                f"({sign}_{{{self._index(variable)} \\in {self._class(variable.of)}}} ({self.latex(body)}))"
            )
        if sum(isinstance(each, kernel.Point) for each in symbols(body)) > 1:
            # There is one index for the points.
            raise Inexpressible
        if isinstance(part, kernel.Mean):
            return self._average(part, f"({self.latex(body)})")
        if isinstance(variable, kernel.Member):
            return (
                f"\\mathbb{{E}}_{{{self._index(variable)} \\sim {self._law(part.law)}}}[{self.latex(body)}]"
            )
        if not is_over_a_point(part):
            drawn = "X" if isinstance(variable, kernel.Sample) else "\\sigma"
            return f"\\mathbb{{E}}_{drawn}[{self.latex(body)}]"
        if self.is_concluding:
            return self._mean(body)
        if self.setting is not Setting.SAMPLE:
            raise Inexpressible
        return f"\\mathbb{{E}}[{self.latex(body)}]"

    def _over_numbers(self, part: kernel.Sum | kernel.Integral) -> str:
        variable, body = part.open()
        if isinstance(part, kernel.Integral):
            ends = f"_{{{self.latex(part.low)}}}^{{{self.latex(part.high)}}}"
            return f"(\\int{ends} {self._with_a_bound_letter(body, variable, 'x')} \\, dx)"
        last = "\\infty" if part.last is None else self.latex(part.last)
        if self.setting is Setting.STEPS:
            self._steps.add(variable)
            return f"(\\sum_{{i=1}}^{{{last}}} ({self.latex(body)}))"
        return f"(\\sum_{{j=1}}^{{{last}}} ({self._with_a_bound_letter(body, variable, 'j')}))"

    def _with_a_bound_letter(self, body: nodes.Expr, variable: nodes.Variable, letter: str) -> str:
        if any(symbol.name == letter for symbol in symbols(body) - {variable}):
            raise Inexpressible
        text = self.latex(kernel.Definition.over(variable, body).at(nodes.Variable(letter)))
        self.letters["real"].pop(letter, None)
        return text

    def _average(self, mean: kernel.Mean, summand: str) -> str:
        size = self.latex(mean.sample.size)
        match mean.sample:
            case kernel.Sample() | kernel.Segment(kernel.Stream(), nodes.ZERO):
                positions = f"_{{i=1}}^{{{size}}}"
            case kernel.Selection(source, _, True) if self.setting is Setting.REBUILT:
                positions = f"_{{i \\in [{self.latex(source.size)}] \\setminus I}}"
            case _:
                raise Inexpressible
        if mean.signs:
            self.words[self.worded(wordings.SIGNS, self._listed("random", "\\sigma_i"))] = None
            summand = f"\\sigma_i \\cdot {summand}"
        return f"(\\frac{{1}}{{{size}}} \\sum{positions} {summand})"

    def _mean(self, body: nodes.Expr) -> str:
        """Papers write the risk in many ways, so it is any term that is said to be the mean."""
        if self.setting is Setting.MEDIAN:
            _, value, *sizes = self._subject
            if body != value:
                raise Inexpressible
            self.words[self.worded(wordings.MEDIAN, "M", *map(self.latex, sizes), "\\mu")] = None
            return self._listed("real", "\\mu")
        inside = self.latex(body)
        if inside not in self.means:
            if len(self.means) == (len(_MEANS) if self.setting is Setting.SAMPLE else 1):
                raise Inexpressible
            members = {
                self._index(each) for each in subparts(body) if type(each) is kernel.Member and each.name
            }
            indices = ",".join(sorted(members - {""}) + ["i"] * (self.setting is Setting.STEPS))
            letter = _MEANS[len(self.means)] if self.setting is Setting.SAMPLE else "Y"
            self.means[inside] = letter + f"_{{{indices}}}" * bool(indices)
            self.words[self.has_mean(inside, self.means[inside])] = None
        return self._listed("real" if self.setting is Setting.SAMPLE else "random", self.means[inside])

    def _value(self, value: kernel.Value) -> str:
        function, letter = value.function, _letter(value.function.name)
        if self.setting is Setting.MEDIAN:
            if value != self._subject[0]:
                raise Inexpressible
            return self._listed("random", "M")
        if function.sorts == ("Expr",):
            return f"{self.function(function)}({self.latex(value.args[0])})"
        indices = sorted(filter(None, map(self._index, value.args)))
        if len({*indices}) < len(indices) or not indices:
            raise Inexpressible
        if "i" in indices:
            letter = self._families.setdefault(function, _RANDOM[len(self._families) % len(_RANDOM)])
        return self._listed("random" if "i" in indices else "real", f"{letter}_{{{','.join(indices)}}}")

    def _index(self, symbol: Any) -> str:
        """A result about one hypothesis is one about any random variable, so that hypothesis needs no index."""
        match symbol:
            case kernel.Point():
                return "i"
            case kernel.Entry(_, index) if index in self._steps:
                return "i"
            case kernel.Segment(_, nodes.ZERO, size) if any(size == step - 1 for step in self._steps):
                return ""
            case kernel.Member() if self.setting is Setting.REBUILT:
                return "I"
            case kernel.Member(args=(kernel.Segment() as past,)):
                return self._index(past)
            case kernel.Member() if self._subject is not None:
                return ""
            case kernel.Member(name, kernel.Class() as of, ()) if "'" not in name:
                return self._name([*kernel.classes_around(of)][-1]).lower()
        raise Inexpressible

    def _class(self, members: Any) -> str:
        name = self._name(members)
        match members.args:
            case () if not members.within:
                return self._listed("set", name)
            case (nodes.Variable() as index,):
                return self._listed("set", f"{name}_{{{self.latex(index)}}}")
        raise Inexpressible

    def _name(self, symbol: Any) -> str:
        if not isinstance(symbol, kernel.Class | kernel.Prior | kernel.Posterior) or len(symbol.name) > 1:
            raise Inexpressible
        return symbol.name

    def _law(self, law: Any) -> str:
        if law.args:
            raise Inexpressible
        return self._listed("any", self._name(law))


def _factors(term: Term) -> tuple[Term, ...]:
    return term.args if term.op is ops.MULTIPLY else (term,)


def _letter(name: str) -> str:
    if f"\\{name}" in CHARACTER_OF_COMMAND:
        return f"\\{name}"
    return name if len(name) == 1 else f"\\mathrm{{{name.replace('_', '')}}}"
