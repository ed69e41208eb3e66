"""Probabilities over several draws, which authors also write as nested means of indicators."""

from symbound.formula.tex.terms import Kind, Term
from symbound.paper.polynomials import Polynomial, sort_key
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Spelling


def as_one_indicator(body: Polynomial) -> Term | None:
    """The product of the indicators of single relations is the indicator of their list."""
    if len(body) != 1:
        return None
    ((monomial, coefficient),) = body.items()
    events = []
    for base, power in monomial:
        match base:
            case Term(Kind.INDICATOR, ("1", "(", ")"), (Term(Kind.EVENT, head) as event,)) if power > 0:
                events += [event] if {*head} <= known.RELATIONS else []
    if coefficient != 1 or len(events) != len(monomial) or len(events) < 2:
        return None
    return Term(
        Kind.INDICATOR, ("1", "(", *[","] * (len(events) - 1), ")"), tuple(sorted(events, key=sort_key))
    )


def is_list_of_events(term: Term) -> bool:
    """Relations with commas between them, whose order does not matter."""
    marks = term.head[-len(term.args) - 1 :]
    are_relations = all(isinstance(arg, Term) and arg.kind is Kind.EVENT for arg in term.args)
    return are_relations and marks == ("(", *[","] * (len(term.args) - 1), ")")


def joint_probability(mean: Term, inner: Term) -> Term | None:
    """The mean over x ∼ D of a probability over h ∼ Q is a probability over x ∼ D, h ∼ Q."""
    if (mean.kind, inner.kind) != (Kind.EXPECTATION, Kind.PROBABILITY) or "|" in mean.head + inner.head:
        return None
    if not is_list_of_events(inner):
        return None
    opening = len(inner.head) - len(inner.args) - 1
    first, second = _draws(mean.head), _draws(inner.head[:opening])
    if not (first and second) or inner.head[opening] != "(" or _redraws(first, second):
        return None
    head = ("\\Pr", "_", "{", *first, ",", *second, "}", *inner.head[opening:])
    return Term(Kind.PROBABILITY, head, inner.args, mean.binds | inner.binds)


def _draws(operator: Spelling) -> Spelling:
    """Its subscript, if that is its only script and names a law."""
    depths = [operator[:at].count("{") - operator[:at].count("}") for at in range(3, len(operator))]
    is_subscript = operator[1:3] == ("_", "{") and operator[-1] == "}" and 0 not in depths
    return operator[3:-1] if is_subscript and "\\sim" in operator else ()


def _redraws(first: Spelling, second: Spelling) -> bool:
    """Whether the inner draws may take the name of an outer one, which a list of draws cannot say."""
    return first[: first.index("\\sim")] == second[: second.index("\\sim")]
