"""The paragraph that defines the notation which a document uses, and no more."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from symbound.export.layout import Link
from symbound.export.printer import Style, to_latex
from symbound.export.terms import COMPOSITION, subscripted
from symbound.export.writer import Writer, listed
from symbound.formula.nodes import Expr, Variable, call
from symbound.formula.operators import MONOTONE
from symbound.kernel.definitions import Side
from symbound.kernel.terms import Function, Patterns
from symbound.terms import (
    F,
    R,
    R_hat,
    S,
    empirical_rademacher,
    f,
    gap,
    loss,
    mean,
    n,
    prediction,
    rademacher,
    sample_variance,
    variance,
    vc_dimension,
    z,
)

_SIDES: dict[str, Side] = {"Phi": "both", "Phi_plus": "above", "Phi_minus": "below"}
_NEEDS = {
    **{"Var": ["R"], "V_hat": ["R_hat"], "Rad": ["Rad_S"], "Rad_plain": ["Rad_S_plain"]},
    **{f"{name} of the loss": ["R", "R_hat"] for name in _SIDES},
    **{"Rad of the loss": ["Rad_S of the loss"], "Rad_plain of the loss": ["Rad_S_plain of the loss"]},
}
_MONOTONE_MEANINGS = {
    "binomial_cdf": "the probability of at most $k$ successes in $n$ trials of probability $p$",
    "binomial_quantile": "the $q$-quantile of the number of successes in $n$ trials of probability $p$",
    "binomial_upper": r"the largest $p$ at which at most $k$ successes in $n$ trials "
    r"have probability at least $\delta$",
    "binomial_lower": r"the least $p$ at which at least $k$ successes in $n$ trials "
    r"have probability at least $\delta$",
    "normal_cdf": "the standard normal distribution function",
    "normal_quantile": "the $x$-quantile of the standard normal law",
    "harmonic": r"$\sum_{k=1}^n k^{-s}$",
}
_ANY_FUNCTION = Function("g", ("Member", "Point"))


def glossary(writer: Writer, used: Collection[str]) -> list[str]:
    """Blocks of one paragraph. `used` is what the printers of the results noted."""
    return list(
        _Glossary(writer, {*used, *(need for name in used for need in _NEEDS.get(name, ()))}).blocks()
    )


@dataclass
class _Glossary:
    writer: Writer
    used: set[str]

    def blocks(self) -> Iterator[str]:
        for part in (self._setting, self._risks, self._complexities, self._sets, self._others):
            yield from part()

    def _math(self, latex: str) -> str:
        return self.writer.markup.math(latex)

    def _define(self, lead: str, terms: Sequence[Expr]) -> list[str]:
        printer = self.writer.printer
        formulas = [(printer.latex(t), [Link(":=", printer.spelt_out(t, Style.DISPLAY).text)]) for t in terms]
        return [lead, *self.writer.display(formulas, ".", side_by_side=True)] if terms else []

    def _setting(self) -> Iterator[str]:
        printer = self.writer.printer
        point = printer.name(z)
        sample = (
            rf"{printer.name(S)} = ({subscripted(point, '1')}, \dots, {subscripted(point, printer.name(n))})"
        )
        if "pairs" in self.used:
            point += f" = ({printer.letter('point', 'x')}, {printer.letter('point', 'y')})"
        yield (
            f"A sample {self._math(sample)} consists of independent copies of a random example {self._math(point)}. "
            "In a statement about a probability, all else is fixed before the sample is drawn, unless it is said "
            "to depend on it. Classes are not empty, and everything is measurable."
        )
        name = printer.name(S)
        meanings = {
            "past": (subscripted(name, "<t"), f"before position {self._math('t')}"),
            "segment": (subscripted(name, "a:b"), f"at positions {self._math('a')} to {self._math('b')}"),
            "selection": (subscripted(name, "I"), f"at a set {self._math('I')} of positions"),
        }
        parts = [
            f"{self._math(own)} for the points {where}"
            for kind, (own, where) in meanings.items()
            if kind in self.used
        ]
        parts += [f"{self._math(subscripted(name, 'I^c'))} for the others"] * ("selection" in self.used)
        sets = self._math(r"\binom{[n]}{k}"), self._math("k"), self._math("n")
        parts += ["{} for the sets of {} positions among {}".format(*sets)] * ("subsets" in self.used)
        yield from [f"We write {listed(parts)}."] * bool(parts)

    def _risks(self) -> Iterator[str]:
        writer, used = self.writer, self.used
        if used & {"R", "R_hat"}:
            subject = f"a hypothesis {writer.name(f)} under the loss {writer.name(loss)}"
            yield from self._define(f"The risk and the empirical risk of {subject} are", [R(f), R_hat(f)])
        if "Var" in used:
            yield f"The variance of the loss is {self._inline_definition(variance(f))}."
        if "V_hat" in used:
            unbiased = n / (n - 1) * mean(z, (loss(f, z) - R_hat(f)) ** 2, S)
            formula = (writer.printer.latex(sample_variance(f)), [Link(":=", writer.printer.latex(unbiased))])
            yield from ("The sample variance of the loss is", *writer.display([formula], "."))
        gaps = [gap(side=side) for name, side in _SIDES.items() if f"{name} of the loss" in used]
        yield from self._define(f"Over a class {writer.name(F)}, we write", gaps)
        if "other sample" in used:
            yield f"Where a sample other than {writer.name(S)} is meant, a subscript names it."
        if "other size" in used:
            yield f"For a sample of another size, that size takes the place of {writer.name(n)}."

    def _inline_definition(self, term: Expr) -> str:
        printer = self.writer.printer
        return self._math(f"{printer.latex(term)} := {printer.spelt_out(term, Style.INLINE).text}")

    def _fair_signs(self) -> str:
        letter = self.writer.printer.letter
        one = subscripted(letter("signs", "sigma"), letter("index", "i"))
        return "independent uniform signs " + self._math(one + r" \in \{-1, 1\}")

    def _of_the_loss(self, name: str, term: Callable[..., Expr]) -> list[Expr]:
        kinds = {name: True, f"{name}_plain": False}
        return [term(absolute=kinds[own]) for own in kinds if f"{own} of the loss" in self.used]

    def _complexities(self) -> Iterator[str]:
        if own := self._of_the_loss("Rad_S", empirical_rademacher):
            kind = "complexities, with and without the absolute value, are" if own[1:] else "complexity is"
            yield from self._define(f"With {self._fair_signs()}, the empirical Rademacher {kind}", own)
        elif any(name.startswith(("Rad", "Signs")) for name in self.used):
            signs = self._math(self.writer.printer.letter("signs", "sigma"))
            yield f"The sequence {signs} consists of {self._fair_signs()}."
        if means := self._of_the_loss("Rad", rademacher):
            equations = listed(map(self._inline_definition, means))
            yield f"{'Their expectations are' if means[1:] else 'On average,'} {equations}."

    def _sets(self) -> Iterator[str]:
        """The same quantities for other sets of functions than the losses."""
        writer, printer, used, g = self.writer, self.writer.printer, self.used, _ANY_FUNCTION
        sets = {
            **{name: gap(loss=g, side=side) for name, side in _SIDES.items()},
            "Rad_S": empirical_rademacher(loss=g),
            "Rad_S_plain": empirical_rademacher(loss=g, absolute=False),
            "Rad": rademacher(loss=g),
            "Rad_plain": rademacher(loss=g, absolute=False),
        }
        wanted = {name for name in sets if f"{name} of a set" in used}
        wanted |= {need for name in wanted for need in _NEEDS.get(name, ())}
        if not (wanted or used & {"composition", "patterns of a set"}):
            return
        point, family = printer.name(z), rf"{printer.name(g)} \circ {printer.name(F)}"
        members = rf"\{{{point} \mapsto {printer.latex(g(f, z))} : {printer.ranging(f)}\}}"
        yield f"We write {self._math(family)} for the set of functions {self._math(members)}."
        known = [name for name in sets if name in wanted and f"{name} of the loss" in used]
        if known:
            example = writer.math(sets[known[0]])
            yield f"A set of functions as an argument, as in {example}, takes the place of the losses."
        rest = [sets[name] for name in sets if name in wanted and name not in known]
        yield from self._define("For such a set, let", rest)
        if "maps" in used:
            yield f"A further {self._math(COMPOSITION)} applies a map to each value."
        if "predictions" in used:
            scores = self._math(rf"{point} \mapsto {printer.latex(prediction(f, z))}")
            yield f"The class {writer.name(F)} alone stands for the set of its predictions {scores}."

    def _monotone(self, name: str) -> str:
        meaning = re.sub(r"\$(.*?)\$", lambda formula: self._math(formula[1]), _MONOTONE_MEANINGS[name])
        return f"We write {self._math(to_latex(call(name, *map(Variable, MONOTONE[name].letters))))} for {meaning}."

    def _others(self) -> Iterator[str]:
        writer, printer, used = self.writer, self.writer.printer, self.used
        if "patterns" in used:
            subclass = writer.name(Patterns(vc_dimension().family, S))
            yield f"The subclass {subclass} has one member for each vector of losses on the sample."
        if "patterns of a set" in used:
            subclass = writer.name(Patterns(vc_dimension(loss=_ANY_FUNCTION).family, S))
            values = f"values of {writer.name(_ANY_FUNCTION)}"
            yield f"The subclass {subclass} has one member for each vector of {values} on the sample."
        if "VC" in used:
            yield f"The VC dimension of a set of functions is {writer.math(vc_dimension(loss=_ANY_FUNCTION))}."
        if "kl" in used:
            coins = self._math(rf"{printer.symbols.operator('kl')}(q \,\|\, p)")
            means = f"{self._math('q')} and {self._math('p')}"
            yield f"The relative entropy between the Bernoulli laws with means {means} is {coins}."
        for name in (name for name in MONOTONE if name in used):
            yield self._monotone(name)
        if "KL" in used:
            divergence = writer.markup.text("the Kullback–Leibler divergence")
            yield f"We write {self._math(printer.symbols.operator('KL'))} for {divergence}."
        if used & {"LambertW", "LambertWm1"}:
            branches = (self._math(printer.symbols.operator(name)) for name in ("LambertW", "LambertWm1"))
            yield f"The real branches of Lambert's function are {listed(branches)}."
        if "sensitivity" in used:
            moved = self._math(
                subscripted(printer.letter("operator", "sensitivity", r"\Delta"), printer.name(S))
            )
            where = f"over all samples {writer.name(S)}"
            yield f"The most that replacing one point changes a quantity, {where}, is written {moved}."
