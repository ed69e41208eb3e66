"""The paragraph that defines the notation which a document uses, and no more."""

from collections.abc import Collection

from symbound.export.layout import Link
from symbound.export.printer import Style
from symbound.export.terms import subscripted
from symbound.export.writer import Writer, listed
from symbound.formula.nodes import Expr
from symbound.kernel.terms import Class, Function, Member, Patterns
from symbound.terms import F, R, R_hat, S, empirical_rademacher, f, gap, loss, n, rademacher, vc_dimension, z
from symbound.terms import sample_variance as sample_variance_of
from symbound.terms import variance as variance_of

_SIDES = {"Phi": "both", "Phi_plus": "above", "Phi_minus": "below"}
_NEEDS = {"Rad": ["Rad_S"], "Rad_plain": ["Rad_S_plain"], "Var": ["R"], "V_hat": ["R_hat"]}
_NEEDS |= {f"{name} of the loss": ["R", "R_hat"] for name in _SIDES}
_NEEDS |= {"Rad of the loss": ["Rad_S of the loss"], "Rad_plain of the loss": ["Rad_S_plain of the loss"]}


def glossary(writer: Writer, used: Collection[str]) -> list[str]:
    """Blocks of one paragraph. `used` is what the printers of the results noted."""
    used = {*used, *(need for name in used for need in _NEEDS.get(name, ()))}
    used |= {need for name in used for need in _NEEDS.get(name, ())}
    printer, math = writer.printer, writer.markup.math
    point = printer.name(z)
    ends = (subscripted(point, "1"), subscripted(point, printer.name(n)))
    pair = f" = ({printer.letter('point', 'x')}, {printer.letter('point', 'y')})" if "pairs" in used else ""
    sample = rf"{printer.name(S)} = ({ends[0]}, \dots, {ends[1]})"
    blocks = [
        f"A sample {math(sample)} consists of independent copies of a random point {math(point + pair)}. "
        "Classes, functions and parameters are fixed before it is drawn, unless stated otherwise."
    ]

    def define(lead: str, terms: list[Expr], end: str = ".") -> None:
        if terms:
            formulas = [
                (printer.latex(t), [Link(":=", printer.spelt_out(t, Style.DISPLAY).text)]) for t in terms
            ]
            blocks.extend([lead, *writer.display(formulas, end, side_by_side=True)])

    def among(terms: dict[str, Expr]) -> list[Expr]:
        return [term for name, term in terms.items() if name in used]

    if used & {"R", "R_hat"}:
        lead = f"The risk and the empirical risk of a hypothesis {writer.name(f)} under the loss {writer.name(loss)} are"
        define(lead, [R(f), R_hat(f)])
    if "other sample" in used:
        blocks.append("A subscript names the sample where it is another one.")
    if used & {"Var", "V_hat"}:
        define(
            "The variance of its loss and the sample variance are", [variance_of(f), sample_variance_of(f)]
        )
    gaps = among({f"{name} of the loss": gap(side=side) for name, side in _SIDES.items()})  # type: ignore[arg-type]
    define(f"Over a class {writer.name(F)}, we write", gaps)

    signs = fair = ""
    if any(name.startswith(("Rad", "Signs")) for name in used):
        signs = printer.letter("signs", "sigma")
        one = subscripted(signs, printer.letter("index", "i")) + r" \in \{-1, 1\}"
        fair = f"independent uniform signs {math(one)}"
    own = among(
        {
            "Rad_S of the loss": empirical_rademacher(),
            "Rad_S_plain of the loss": empirical_rademacher(absolute=False),
        }
    )
    kind = "complexities, with and without the absolute value, are" if len(own) > 1 else "complexity is"
    define(f"With {fair}, the empirical Rademacher {kind}", own)
    means = among({"Rad of the loss": rademacher(), "Rad_plain of the loss": rademacher(absolute=False)})
    if means:
        equations = (math(f"{printer.latex(t)} := {printer.spelt_out(t, Style.INLINE).text}") for t in means)
        blocks.append(
            f"{'Their expectations are' if len(means) > 1 else 'Its expectation is'} {listed(equations)}."
        )

    general = Function("g", ("Member", "Point"))
    sets = {
        **{name: gap(loss=general, side=side) for name, side in _SIDES.items()},  # type: ignore[arg-type]
        "Rad_S": empirical_rademacher(loss=general),
        "Rad_S_plain": empirical_rademacher(loss=general, absolute=False),
        "Rad": rademacher(loss=general),
        "Rad_plain": rademacher(loss=general, absolute=False),
    }
    wanted = {name for name in sets if f"{name} of a set" in used}
    wanted |= {need for name in wanted for need in _NEEDS.get(name, ())}
    if wanted or "composition" in used:
        members = rf"\{{{point} \mapsto {printer.latex(general(f, z))} : {printer.ranging(f)}\}}"
        composition = rf"{printer.name(general)} \circ {printer.name(F)}"
        lead = f"We write {math(composition)} for the set of functions {math(members)}"
        rest = [sets[name] for name in sets if name in wanted and f"{name} of the loss" not in used]
        if same := [writer.math(sets[name]) for name in sets if name in wanted and sets[name] not in rest]:
            lead += f", and {listed(same)} for the same {'quantities' if len(same) > 1 else 'quantity'} with {writer.name(general)} in place of the loss"
        blocks.append(f"{lead}.")
        needs_signs = not own and any(name.startswith("Rad") for name in wanted)
        define(f"For such a set, and {fair}, let" if needs_signs else "For such a set, let", rest)
    elif fair and not own:
        blocks.append(f"The sequence {math(signs)} consists of {fair}.")
    if "patterns" in used:
        subclass = writer.name(Patterns(vc_dimension().family, S))
        blocks.append(f"The subclass {subclass} has one member for each vector of values on the sample.")
    if "vectors" in used:
        entry = printer.name(Member("j", Class("J")))
        blocks.append(f"Norms and inner products are taken over the coordinates {math(entry)}.")
    if "kl" in used:
        coins = math(rf"{printer.symbols.operator('kl')}(q \,\|\, p)")
        blocks.append(f"The relative entropy between two Bernoulli laws is {coins}.")
    if used & {"LambertW", "LambertWm1"}:
        branches = [math(printer.symbols.operator(name)) for name in ("LambertW", "LambertWm1")]
        blocks.append(f"The real branches of Lambert's function are {listed(branches)}.")
    if "sensitivity" in used:
        delta = math(subscripted(printer.letter("operator", "sensitivity", r"\Delta"), printer.name(S)))
        blocks.append(
            f"The most that replacing one point of {writer.name(S)} changes a quantity is written {delta}."
        )
    return blocks
