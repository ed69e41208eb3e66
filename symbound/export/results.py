"""One result: its statement, and its proof."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from symbound.display.recognition import recognise
from symbound.export.abbreviations import abbreviate, definitions
from symbound.export.declarations import declarations, function_declaration, instances_used
from symbound.export.hypotheses import Setting, in_order, take_range
from symbound.export.markup import Heading, Markup
from symbound.export.outline import Outline
from symbound.export.printer import Style
from symbound.export.proofs import Narrator
from symbound.export.terms import TermPrinter
from symbound.export.writer import Writer, capitalised, chains, listed
from symbound.formula.nodes import Expr, Relation, Variable
from symbound.kernel.terms import Clause, Statement, Supremum, conjuncts, is_plain
from symbound.kernel.theorem import Citation, Theorem
from symbound.rules.history import steps_to

Cite = Callable[[Theorem], str | None]


@dataclass(frozen=True)
class Written:
    """`printer` knows which notation the text uses."""

    text: str
    printer: TermPrinter


def write_assumption(markup: Markup, heading: Heading, citation: Citation) -> Written:
    claims = citation.statement, citation.failure, citation.hypotheses
    writer = Writer(markup, TermPrinter(markup.notation, claims))
    hypotheses = dict.fromkeys(part for hypothesis in citation.hypotheses for part in conjuncts(hypothesis))
    setting = Setting(writer, citation.statement, citation.failure, list(hypotheses), is_cited=True)
    blocks = [*_statement(setting, {}, (), heading.name, []), *_families(writer, 0, "Here")]
    varying = [writer.name(s) for s in in_order(claims) if s in citation.every]
    extent = f"for every such {listed(varying)}, and otherwise only" if varying else "only"
    blocks.append(f"This is assumed {extent} in the setting of the results that cite it.")
    return Written(
        markup.statement(heading, markup.paragraph([*function_declaration(writer), *blocks])), writer.printer
    )


def write_theorem(
    markup: Markup, heading: Heading, theorem: Theorem, cite: Cite, granted: list[str], *, proof: bool
) -> Written:
    """`granted` are the references to the cited facts that it rests on."""
    steps = (
        [step for step in steps_to(theorem) if step is theorem or not step.heading] if proof else [theorem]
    )
    claims = dict.fromkeys(part for s in steps for part in (s.statement, s.failure, *s.hypotheses))
    writer = Writer(markup, TermPrinter(markup.notation, tuple(claims)))
    setting = Setting(writer, theorem.statement, theorem.failure, theorem.hypotheses)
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
        known, outline = len(writer.printer.families), Outline(theorem, partial(_is_vacuous, writer))
        paragraphs = Narrator(writer, outline, heading.name, cite, labels).paragraphs()
        moves = [move for passage in outline.passages for move in passage.moves]
        local = [h for move in moves for h in move.theorem.hypotheses if h not in theorem.hypotheses]
        local = [h for h in local if h not in outline.cases]
        paragraphs[0][:0] = [
            *declarations(writer, [*local, *instances_used(moves)]),
            *["Each claim below is about the samples that meet the condition."] * bool(setting.conditions),
            *_families(writer, known, "Write"),
        ]
        parts.append(markup.proof("\n\n".join(map(markup.paragraph, paragraphs))))
    comments = [*declarations(writer, theorem.hypotheses), *function_declaration(writer)]
    statement = markup.statement(heading, markup.paragraph([*comments, *blocks]))
    return Written("\n\n".join([statement, *parts]), writer.printer)


def _is_vacuous(writer: Writer, theorem: Theorem) -> bool:
    match theorem.statement:
        case Clause((Relation(left, "==", right),), ()) if theorem.step and theorem.step.rule == "termwise":
            return writer.printer.latex(left) == writer.printer.latex(right)
    return False


def _families(writer: Writer, start: int, lead: str) -> Iterator[str]:
    """The definitions of the functions that got a name to keep a complexity short."""
    equations = []
    for family, function in list(writer.printer.families.items())[start:]:
        member, point, body = writer.printer.open_family(family)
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
    writer, statement, failure = setting.writer, setting.statement, setting.failure
    confidence = _confidence(setting)
    with writer.printer.literally():
        blocks = [*setting.sentences(), *definitions(writer), *setting.suppositions(labels, wanted, name)]
        conditions = listed(map(writer.inline, setting.conditions))
    scope, clause = writer.scope(statement)
    tail = None if setting.conditions else writer.tail(statement, failure)
    qualifiers = [f"under {listed(granted)}"] * bool(granted) + [f"for any {confidence}"] * bool(confidence)
    if failure is not None and tail is None:
        qualifiers.append(writer.probability(failure))
    if setting.conditions:
        qualifiers.append(f"if {conditions}")
    qualifiers += [scope] * bool(scope)
    opening = ", ".join(["then"] * bool(blocks) + qualifiers) + "," * bool(qualifiers)
    formulas = (
        [tail]
        if tail
        else [(_subject(writer, own[0].left), writer.claim_links(own)) for own in chains(clause.relations)]
    )
    return [*blocks, capitalised(opening) or "We have", *writer.display(formulas, ".")]


def _confidence(setting: Setting) -> str | None:
    """δ ∈ (0, 1), if δ can wait to be introduced beside the probability."""
    failure = setting.failure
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
