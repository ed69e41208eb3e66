"""Terms and statements as plain text."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from symbound.display.implied import INNER_TERMS, implied, says_finite
from symbound.display.recognition import Defined, integer_range, medians, recognise, shown_arguments
from symbound.formula.nodes import ONE, ZERO, Apply, Expr, Number, Relation, Variable, replace, walk
from symbound.kernel.finiteness import whole
from symbound.kernel.nodes import Binder, Bound, Node, Symbol, subparts, symbols
from symbound.kernel.terms import (
    Clause,
    Definition,
    Dimension,
    Divergence,
    Entry,
    Expectation,
    ForAll,
    Indicator,
    Integral,
    Mean,
    Member,
    Patterns,
    Point,
    Posterior,
    Sample,
    Segment,
    Selection,
    Sensitivity,
    Signs,
    Statement,
    Stream,
    Subsets,
    Sum,
    Supremum,
    Total,
    Value,
    conjuncts,
    samples,
    unfold,
)
from symbound.kernel.theorem import Citation


def describe(node: Node) -> str:
    # The text is kept on the term, as the kernel keeps its other attributes: it is asked for often.
    if "_text" not in vars(node):
        vars(node)["_text"] = _described(node)
    return str(vars(node)["_text"])


def _described(node: Node) -> str:
    if node.reach:
        return f"#{node.index}" if isinstance(node, Bound) else f"<inside of a {type(node).__name__}>"
    match node:
        case Symbol():
            return _applied(node.name, *shown_arguments(node))
        case Value(function, args):
            return _applied(function.name, *args)
        case Indicator(relation):
            return f"1[{relation}]"
        case Divergence(posterior):
            return f"KL({posterior} || {posterior.prior})"
        case Dimension(family):
            return f"VC({_family(family)})"
        case Patterns(family, sample):
            return f"patterns({_family(family)}, {sample})"
        case Entry(source, index):
            return f"{source}[{index}]"
        case Segment(source):
            return "{}[{}..{}]".format(source, *ends_of(node))
        case Selection(source, positions, is_rest):
            return f"{source}[{'not ' * is_rest}{positions}]"
        case Subsets(among, count):
            return f"subsets({among}, {count})"
        case Clause() | ForAll():
            return _statement(node)
    assert isinstance(node, Binder)
    parts = list(subparts(node))
    names = (part.note for part in parts if isinstance(part, Binder))
    return _binder(node, (*names, *(part.spelling for part in parts if isinstance(part, Number))))


def ends_of(segment: Segment) -> tuple[Expr, Expr]:
    """Its first and last positions."""
    match segment.start:
        case start if start == ZERO:
            return ONE, segment.size
        case Apply("*", (Apply("-", (number, one)), width)) if (one, width) == (ONE, segment.size):
            return segment.start + ONE, number * width
    match segment.size:
        case Apply("-", (last, start)) if start == segment.start:
            return start + ONE, last
    return segment.start + ONE, segment.start + segment.size


def describe_judgement(statement: Statement, failure: Expr | None) -> str:
    return str(statement) if failure is None else f"{statement}, except with probability {failure}"


def describe_hypothesis(hypothesis: Statement) -> str:
    """One that mentions a sample is a promise about every sample, not a condition to look at afterwards."""
    names = ", ".join(sorted(map(str, samples(hypothesis))))
    return f"on every sample {names}: {hypothesis}" if names else str(hypothesis)


def describe_hypotheses(hypotheses: Iterable[Statement]) -> tuple[str, ...]:
    """One line for the range of each parameter, then the other hypotheses."""
    ranges: dict[Symbol | Variable, list[Relation]] = {}
    others, hypotheses = [], list(hypotheses)
    for own in list(medians(hypotheses)):
        hypotheses = [hypothesis for hypothesis in hypotheses if hypothesis not in own.statements]
        others.append(f"{own.middle} is a median of {own.value} over {own.index} = 1..{own.count}")
    for hypothesis in hypotheses:
        subject, *more = hypothesis.symbols or [None]
        if (
            isinstance(hypothesis, Clause)
            and not hypothesis.given
            and isinstance(subject, Variable)
            and not more
        ):
            ranges.setdefault(subject, []).extend(hypothesis.relations)
        else:
            others.append(describe_hypothesis(hypothesis))
    return (*(_relations(tuple(own)) for own in ranges.values()), *others)


def describe_in_full(
    statement: Statement, failure: Expr | None, hypotheses: Sequence[Statement], *, is_cited: bool = False
) -> tuple[str, tuple[str, ...]]:
    """The claim and its hypotheses, with what the kernel reads into them."""
    more = implied(statement, failure, hypotheses, is_cited=is_cited)
    lines = describe_hypotheses([*hypotheses, *more.hypotheses])
    return describe_judgement(more.statement, failure), (*lines, *[INNER_TERMS] * more.has_inner_terms)


def describe_citation(citation: Citation) -> str:
    every = ", ".join(sorted(map(ranging, citation.every)))
    hypotheses = [part for own in citation.hypotheses for part in conjuncts(own)]
    claim, lines = describe_in_full(citation.statement, citation.failure, hypotheses, is_cited=True)
    given = "; ".join(lines)
    return f"{citation.name}: {f'for each {every}: ' * bool(every)}{claim}{f' [given {given}]' * bool(given)}"


def _applied(name: str, *args: object) -> str:
    return f"{name}({', '.join(map(str, args))})" if args else name


def _family(family: Definition) -> str:
    member, inner = family.open()
    point, value = inner.open()
    return f"{f'{point} -> ' * _has_free_point(family)}{value} for {ranging(member)}"


def _has_free_point(term: Node) -> bool:
    """The short forms do not say which point they bind, so they are for terms with no other."""
    return any(isinstance(symbol, Point) for symbol in term.symbols)


def ranging(variable: object) -> str:
    if isinstance(variable, Member):
        return f"{variable} in {variable.of}"
    return (
        f"{variable} with {Divergence(variable)} finite" if isinstance(variable, Posterior) else str(variable)
    )


def _statement(statement: Statement) -> str:
    variables, clause = unfold(statement)
    text, given, names = _relations(clause.relations), list(clause.given), []
    for at, variable in enumerate(variables):
        if found := integer_range(variable, given, variables[at:]):
            last, given = found
            names.append(f"{variable} = 1, 2, ..." if last is None else f"{variable} = 1..{last}")
        else:
            names.append(ranging(variable))
    if given:
        text = f"if {_relations(tuple(given))} then {text}"
    return f"for all {', '.join(names).replace('..., ', '... and ')}: {text}" if variables else text


def _relations(relations: tuple[Relation, ...]) -> str:
    text = ""
    for previous, relation in zip((None, *relations), relations, strict=False):
        if (
            previous is not None
            and text.endswith(str(with_infima(previous.right)))
            and previous.right == relation.left
            and previous.sign[0] == relation.sign[0] != "="
            and not any(map(says_finite, (previous, relation)))
        ):
            text += f" {relation.sign} {with_infima(relation.right)}"
        else:
            text += " and " * bool(text) + _relation(relation)
    return text


def _relation(relation: Relation) -> str:
    if relation == whole(relation.left):
        return f"{relation.left} is an integer"
    if isinstance(relation.left, Total) and says_finite(relation):
        return f"{relation.left.sort.of} is finite"
    if relation.sign == "==" and relation.left == relation.right:
        return f"{relation.left} is {'defined' if isinstance(relation.left, Apply | Variable) else 'finite'}"
    return str(relation.map(with_infima))


def with_infima(expr: Expr) -> Expr:
    """The infimum is defined as -sup(-x)."""
    infima: dict[Expr, Expr] = {}
    for part in walk(expr):
        match part:
            case Apply("neg", (Supremum(body=Apply("neg")) as negated,)):
                member, body = negated.open()
                infima[part] = Variable(f"inf[{ranging(member)}]({body.args[0]})")
    return replace(expr, infima)


@lru_cache(maxsize=4096)
def _binder(term: Binder, _spellings: tuple[str, ...]) -> str:
    """Equal terms may spell their variables and numbers differently, so the cache is keyed by those too."""
    defined = recognise(term) if isinstance(term, Expr) and not _has_free_point(term) else None
    if (
        defined
        and (defined.is_of_loss or defined.name not in ("R", "R_hat"))
        and not _hides_its_draw(defined)
    ):
        return _defined(defined)
    variable, body = term.open()
    match term:
        case Total() if body == ONE:
            return f"|{variable.of}|"
        case Mean():
            signed = f", signs {term.signs}" if term.signs else ""
            return f"mean[{variable} in {term.sample}{signed}]({body})"
        case Expectation():
            return f"E[{variable} ~ {term.law}]({body})" if term.law else f"E[{_drawn(variable)}]({body})"
        case Supremum() | Total():
            return f"{'sup' if isinstance(term, Supremum) else 'sum'}[{ranging(variable)}]({body})"
        case Sum(last=last):
            return f"sum[{variable} {'>= 1' if last is None else f'= 1..{last}'}]({body})"
        case Integral(low=low, high=high):
            return f"integral[{variable} = {low}..{high}]({body})"
        case Sensitivity():
            return f"sensitivity[{_drawn(variable)}]({body})"
    return f"({variable} -> {body})"


def _hides_its_draw(defined: Defined) -> bool:
    """Var is over a new point alone, which a reader would not guess of a term that a sample makes random too."""
    is_other = defined.name == "Var" and not defined.is_of_loss
    return is_other and any(isinstance(each, Sample | Stream | Signs) for each in symbols(defined.summand))


def _drawn(variable: Symbol) -> str:
    if isinstance(variable, Sample | Signs) and str(variable.size) != "n":
        return f"{variable} of size {variable.size}"
    return str(variable)


def _defined(defined: Defined) -> str:
    """The usual F, S, n and loss are left out: Phi is the gap of F on S."""
    member, sample = defined.member, defined.sample
    subject: list[object] = [member if defined.is_of_loss else defined.summand]
    if defined.name.startswith(("Phi", "Rad")):
        assert member is not None
        if not defined.is_of_loss:
            subject = [f"{defined.summand} for {ranging(member)}"]
        else:
            subject = [] if str(member.of) == "F" else [member.of]
    data, usual = (sample.size, "n") if sample and defined.name in ("Rad", "Rad_plain") else (sample, "S")
    return _applied(defined.name, *subject, *([] if data is None or str(data) == usual else [data]))
