"""What an inequality is solved for, as in "the right side is at most δ as soon as n ≥ …"."""

from collections.abc import Sequence
from dataclasses import dataclass

from symbound.paper.context import vocabulary as words
from symbound.paper.context.chances import A_BOUND, only_reading
from symbound.paper.context.items import Clause, Item, Math
from symbound.paper.context.references import Target
from symbound.paper.context.survey import Survey
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.terms import Term

_THE_LAST_BOUND = A_BOUND - {"bound", "expression"}
_THE_WHOLE_OF_IT = A_BOUND | words.listed(
    "the side hand quantity probability is be will and so now then hence thus therefore above of in ( )"
)
_OPENING = words.listed(
    ", for given solving a an any every fixed level accuracy confidence target tolerance so now then hence thus "
    "therefore finally in particular"
) | {""}
_BEFORE_A_SOLUTION = words.listed(", and so then thus hence take choose up is") | {""}
_GIVING = words.listed("for in , : gives yields we get obtain find that this is which namely given by") | {""}
_SOLVING = words.listed("solving solve solution root")
_INEXACTLY = words.listed("ignoring neglecting dropping order leading approximate")
_AT_MOST = ("at most", "does not exceed", "at most a prescribed", "at most a given", "no larger than")
_SUFFICIENT = ("as soon as", "once", "when", "whenever", "if", "provided", "provided that", "as long as")
_EXACT = ("if and only if", "exactly when", "precisely when", "iff")
_EQUIVALENT = (
    *("which is equivalent to", "is equivalent to", "or equivalently", "or , equivalently", "if and only if"),
    *("holds if and only if", "which holds if and only if", "which rearranges to", "which is the same as"),
)
_WANTING = words.GOALS | words.CONDITIONALS | words.listed("require requires needs condition suffices")


@dataclass(frozen=True)
class Purpose:
    target: Term
    """A relation, or what a bound is to be at most."""
    is_equivalent: bool
    """The step is said to be needed for it too."""
    is_referenced: bool = False
    """The bound is that of the display which the text refers to, and else that of the last."""
    is_about_the_left: bool = False
    """It is the bounded quantity that must be small, so any bound of a chain would do."""


def solved_for(survey: Survey, sentence: Clause, math: Math, cited: Sequence[Target]) -> Purpose | None:
    """From "this is at most δ as soon as" and from "A, which is equivalent to", before the formula."""
    own = sentence.items.index(math)
    at = next((at for at in range(own - 1, -1, -1) if isinstance(sentence.items[at], Math)), None)
    if at is None or sentence.word(own + 1) not in ("", ".") or math is not sentence.maths[-1]:
        return None
    item, between = sentence.items[at], " ".join(map(sentence.word, range(at + 1, own))).strip(",: ")
    assert isinstance(item, Math)
    start = next((p + 1 for p in range(at, -1, -1) if _is_shown(sentence.items[p])), 0)
    lead = [*map(sentence.word, range(start, at))]
    comparing = next((each.split() for each in _AT_MOST if " ".join(lead).endswith(each)), [])
    lead = lead[: len(lead) - len(comparing)]
    term = None if item.shown else only_reading(survey, sentence, item)
    if term is None or not (words.NEGATIONS | words.HEDGES).isdisjoint(lead):
        return None
    if term.op in ops.ORDERS and not comparing:
        is_whole = sentence.word(at - 1) not in ("and", "or", "for", "with", "")
        # After "we have A, which is equivalent to", the text claims the formula itself.
        is_claimed = between.startswith(("which", "or")) and _WANTING.isdisjoint(sentence.items[:at])
        return Purpose(term, True) if between in _EQUIVALENT and is_whole and not is_claimed else None
    # An opening such as "given ε > 0," gives ranges, which are among the premises.
    subject = lead[len(lead) - lead[::-1].index(",") :] if "," in lead else lead
    is_about_the_left = "probability" in subject
    if not _OPENING.issuperset(lead[: len(lead) - len(subject)]) or (is_about_the_left and between in _EXACT):
        return None
    is_referenced = "\\ref" in subject and len(cited) == 1 and isinstance(cited[0], Math)
    is_named = is_referenced or ("\\ref" not in lead and not _THE_LAST_BOUND.isdisjoint(subject))
    is_whole = (_THE_WHOLE_OF_IT | {"\\ref"}).issuperset(subject) and not A_BOUND.isdisjoint(subject)
    if not (comparing and is_named and is_whole and between in (*_SUFFICIENT, *_EXACT)):
        return None
    if term.op in ops.COMPARISONS:
        return None
    return Purpose(
        term.args[0] if term.op is ops.MEMBER else term, between in _EXACT, is_referenced, is_about_the_left
    )


def _is_shown(item: Item) -> bool:
    return isinstance(item, Math) and item.shown is not None


def equation_solved(survey: Survey, sentence: Clause, math: Math) -> Term | None:
    """From "solving A = B for t gives" and "the solution t of A = B is", before the formula."""
    before = sentence.items[: sentence.items.index(math)]
    start = next((at for at, item in enumerate(before) if item in _SOLVING), None)
    if start is None or not (words.NEGATIONS | words.HEDGES | _INEXACTLY).isdisjoint(sentence.items):
        return None
    stated = [each for each in before[start:] if isinstance(each, Math) and has_relation(each.atoms)]
    if len(stated) != 1 or stated[0].shown:
        return None
    lead = [sentence.word(start - 2), sentence.word(start - 1)]
    is_the_solution = lead[1] == "the" and lead[0] in _BEFORE_A_SOLUTION
    later = map(sentence.word, range(before.index(stated[0]) + 1, len(before)))
    if not (is_the_solution or sentence.word(start).startswith("solv")) or not _GIVING.issuperset(later):
        return None
    term = only_reading(survey, sentence, stated[0])
    return term if term and term.op is ops.EQUAL else None
