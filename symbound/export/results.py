"""One result: its statement, and its proof."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import chain

from symbound.export.abbreviations import abbreviate, definitions
from symbound.export.hypotheses import Setting, declarations, take_range
from symbound.export.markup import Heading, Markup
from symbound.export.outline import Outline
from symbound.export.printer import Style
from symbound.export.proofs import Narrator
from symbound.export.terms import TermPrinter
from symbound.export.writer import Writer, capitalised, chains, listed
from symbound.formula.nodes import Expr, Variable
from symbound.kernel.definitions import recognise
from symbound.kernel.nodes import symbols
from symbound.kernel.terms import Clause, Statement, Supremum, conjuncts, is_plain, samples
from symbound.kernel.theorem import Citation, Theorem
from symbound.rules.history import steps_to

Cite = Callable[[Theorem], str | None]


@dataclass(frozen=True)
class Written:
    """`printer` knows which notation the text uses."""

    text: str
    printer: TermPrinter


def write_assumption(markup: Markup, heading: Heading, citation: Citation) -> Written:
    scope = symbols((citation.statement, citation.failure, citation.hypotheses))
    writer = Writer(markup, TermPrinter(markup.notation, scope))
    setting = Setting(
        writer, (citation.statement, citation.failure), [p for h in citation.hypotheses for p in conjuncts(h)]
    )
    blocks = _statement(setting, {}, (), heading.name, [])
    return Written(
        markup.statement(heading, markup.paragraph([*_functions(writer), *blocks])), writer.printer
    )


def write_theorem(
    markup: Markup, heading: Heading, theorem: Theorem, cite: Cite, granted: list[str], *, proof: bool
) -> Written:
    """`granted` are the references to the cited facts that it rests on."""
    steps = (
        [step for step in steps_to(theorem) if step is theorem or not step.heading] if proof else [theorem]
    )
    writer = Writer(markup, TermPrinter(markup.notation, chain.from_iterable(step.symbols for step in steps)))
    setting = Setting(writer, (theorem.statement, theorem.failure), theorem.hypotheses)
    abbreviate(writer, theorem)
    labels: dict[Statement, str] = {}
    wanted = {
        part
        for step in steps
        if step.step and step.step.rule == "assume"
        for part in conjuncts(step.statement)
    }
    blocks = _statement(setting, labels, wanted, heading.name, granted)
    blocks += _families(writer, 0, "Here")
    parts = []
    if proof:
        known = len(writer.printer.families)
        paragraphs = Narrator(setting, Outline(theorem), heading.name, cite, labels).paragraphs()
        local = [h for step in steps for h in step.hypotheses if h not in theorem.hypotheses]
        paragraphs[0][:0] = [*declarations(writer, dict.fromkeys(local)), *_families(writer, known, "Write")]
        parts.append(markup.proof("\n\n".join(map(markup.paragraph, paragraphs))))
    comments = [*declarations(writer, theorem.hypotheses), *_functions(writer)]
    statement = markup.statement(heading, markup.paragraph([*comments, *blocks]))
    return Written("\n\n".join([statement, *parts]), writer.printer)


def _functions(writer: Writer) -> list[str]:
    functions = writer.printer.functions
    return [writer.markup.comment(f"symbound: function {', '.join(functions)}")] if functions else []


def _families(writer: Writer, start: int, lead: str) -> Iterator[str]:
    """The definitions of the functions that got a name to keep a complexity short."""
    equations = []
    for family, function in list(writer.printer.families.items())[start:]:
        member, inner = family.open()
        point, body = inner.open()
        equations.append(
            writer.markup.math(
                f"{writer.printer.latex(function(member, point))} := {writer.printer.latex(body, Style.INLINE)}"
            )
        )
    if equations:
        yield f"{lead} {listed(equations)}."


def _statement(
    setting: Setting,
    labels: dict[Statement, str],
    wanted: Collection[Statement],
    name: str,
    granted: list[str],
) -> list[str]:
    writer, (statement, failure) = setting.writer, setting.conclusion
    confidence = _confidence(setting)
    blocks = [*setting.sentences(), *definitions(writer), *setting.suppositions(labels, wanted, name)]
    scope, clause = writer.scope(statement)
    tail = writer.tail(statement, failure)
    qualifiers = [f"under {listed(granted)}"] * bool(granted) + [f"for any {confidence}"] * bool(confidence)
    if failure is not None and tail is None:
        qualifiers.append(writer.probability(failure))
    elif failure is None and samples(statement):
        qualifiers.append("on every sample")
    qualifiers += [scope] * bool(scope)
    opening = ", ".join(["then"] * bool(blocks) + qualifiers) + "," * bool(qualifiers)
    formulas = (
        [tail]
        if tail
        else [(_subject(writer, own[0].left), writer.links(own)) for own in chains(clause.relations)]
    )
    return [*blocks, capitalised(opening) or "We have", *writer.display(formulas, ".")]


def _confidence(setting: Setting) -> str | None:
    """δ ∈ (0, 1), if δ can wait to be introduced beside the probability."""
    failure = setting.conclusion[1]
    if not isinstance(failure, Variable):
        return None
    about = [h for h in setting.pending if failure in h.symbols]
    is_free = all(isinstance(h, Clause) and is_plain(h) and h.symbols == {failure} for h in about)
    rest = list(about)
    if is_free and take_range(setting.writer, failure, rest) and not rest:
        return take_range(setting.writer, failure, setting.pending)
    return None


def _subject(writer: Writer, left: Expr) -> str:
    """A statement spells out the gap that it bounds, so that it can be read by itself."""
    defined = recognise(left) if isinstance(left, Supremum) else None
    if defined and defined.is_of_loss:
        return writer.printer.spelt_out(left, Style.DISPLAY).text
    return writer.printer.latex(left)
