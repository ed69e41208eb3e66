"""What a step is solved for, as in "the right side is at most δ as soon as n ≥ …" and "it equals δ at t = …"."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from symbound.paper.context import vocabulary as words
from symbound.paper.context.chances import only_reading
from symbound.paper.context.generality import is_a_range
from symbound.paper.context.items import Clause, Item, Math
from symbound.paper.context.survey import Survey
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.terms import Term
from symbound.typed.types import Kind

_A_BOUND = words.listed("right right-hand rhs r.h.s last expression bound this")
_STATEMENTS = words.listed("theorem lemma corollary proposition claim")
_THE_WHOLE_OF_IT = (
    _A_BOUND
    | _STATEMENTS
    | words.listed(
        "the side hand quantity probability failure upper final above of in ( ) \\ref is be will "
        "becomes falls "
        "drops and so now then hence thus therefore to for we if make makes making ensure guarantee that want require "
        "requiring need order set setting"
    )
)
_OPENING = words.listed("for given fix solving so now then hence thus therefore finally in") | {""}
_A_TARGET = words.listed(
    "a any the our some prescribed given target desired level accuracy precision tolerance"
)
_EQUATING = words.listed("equals equal equating equate setting set")
_TURNS = words.listed(", ; : and that by")
_EQUATING_REACH = 12
_LEAST = words.listed("smallest minimal minimized minimised minimum minimizer minimiser")
_BEST = words.listed("optimal optimum optimizing optimising minimizing minimising best")
_AROUND_A_MINIMUM = (
    _THE_WHOLE_OF_IT
    | _LEAST
    | _BEST
    | words.listed(
        "its it which over with respect at by when attained attains achieved achieves choice value gives yields get "
        ", : derivative zero differentiating find"
    )
    | {""}
)
_BEFORE_A_SOLUTION = words.listed(", and so then thus hence take choose up is") | {""}
_GIVING = words.listed("for in , : gives yields we get obtain find that this is which namely given by") | {""}
_A_SOLUTION = words.listed(
    "shows tells us see the right correct required desired critical explicit radius width threshold deviation level "
    "value choice sample step size expression formula"
)
_SOLVING = words.listed("solving solve solution root define defining")
_INEXACTLY = words.listed(
    "ignoring neglecting dropping order leading approximate constant constants factor factors"
)
_BELOW = ("less than", "smaller than", "below")
_AT_MOST = (
    "at most",
    "does not exceed",
    "no larger than",
    "no greater than",
    "no more than",
    "bounded by",
    *_BELOW,
)
_SUFFICIENT = _GIVING | words.listed(
    "as soon once when whenever if provided long it suffices enough sufficient to take choose have and solving"
)
_EXACT = ("if and only if", "exactly when", "precisely when", "iff", "exactly if", "precisely if")
_EQUIVALENT = (
    *("which is equivalent to", "is equivalent to", "or equivalently", "or , equivalently", "if and only if"),
    *("holds if and only if", "which holds if and only if", "which rearranges to", "which is the same as"),
)
_WANTING = words.GOALS | words.CONDITIONALS | words.listed("require requires needs condition suffices")


class Pointer(Enum):
    """Which bound the words are about."""

    LAST = auto()
    REFERENCED = auto()
    STATED = auto()
    """That of the last theorem or lemma."""


@dataclass(frozen=True)
class Aim:
    """What the text says of a bound at the value that a step gives to one of its letters."""

    target: Term | None
    """What it equals there. With none, it is least there."""
    pointer: Pointer
    is_outright: bool = True
    """An "optimal" value may be so only up to a constant."""
    is_unique: bool = False
    """No other value is said to do."""


@dataclass(frozen=True)
class Purpose:
    target: Term
    """A relation, or what a bound is to be at most."""
    is_equivalent: bool
    """The step is said to be needed for it too."""
    pointer: Pointer = Pointer.LAST
    is_about_the_left: bool = False
    """It is the bounded quantity that must be small, so any bound of a chain would do."""
    is_strict: bool = False


def solved_for(survey: Survey, sentence: Clause, math: Math) -> Purpose | None:
    """From "this is at most δ as soon as" and from "A, which is equivalent to", before the formula."""
    own = sentence.items.index(math)
    places = (at for at in range(own - 1, -1, -1) if isinstance(sentence.items[at], Math))
    at = next(
        (at for at in places if (sentence.word(at - 2), sentence.word(at - 1)) != ("solving", "for")), None
    )
    after = [item for item in sentence.items[own + 1 :] if item not in (",", ".")]
    if at is None or after[:1] not in ([], ["which"]) or any(map(_is_a_relation, after)):
        return None
    item, between = sentence.items[at], " ".join(map(sentence.word, range(at + 1, own))).strip(",: ")
    assert isinstance(item, Math)
    lead = _words_before(sentence, at)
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
    subject, target = _subject(lead), _target(term)
    is_about_the_left = "probability" in subject
    if between in _EXACT:
        is_linked = not is_about_the_left
    else:
        is_linked = bool(between) and _SUFFICIENT.issuperset(between.split())
    if not (comparing and target and is_linked and _names_a_bound(subject)):
        return None
    return Purpose(
        target, between in _EXACT, _pointer(subject), is_about_the_left, " ".join(comparing) in _BELOW
    )


def aim_of(survey: Survey, sentence: Clause, math: Math) -> Aim | None:
    """From "the right side equals δ when", "setting this to δ gives" and "it is smallest at", before the formula."""
    own = sentence.items.index(math)
    for at, item in enumerate(sentence.items[:own]):
        lead = _words_before(sentence, at)[-_EQUATING_REACH:] if isinstance(item, Math) else []
        if isinstance(item, Math) and not item.shown and lead[-1:] in (["to"], ["equals"]):
            target = _target(only_reading(survey, sentence, item))
            start = max((place + 1 for place, word in enumerate(lead) if word in _TURNS), default=0)
            subject = [word for word in lead[start:] if word not in _EQUATING]
            between = [*map(sentence.word, range(at, own))]
            is_about_the_left = "probability" in subject and "bound" not in subject
            is_unclear = "only" in between or is_about_the_left or _EQUATING.isdisjoint(lead)
            if target and not is_unclear and _names_a_bound(subject):
                return Aim(
                    target, _pointer(lead), is_unique=any(each in " ".join(between) for each in _EXACT)
                )
    lead = _words_before(sentence, own)
    has_a_relation = any(has_relation(each.atoms[2:]) for each in sentence.maths if each is not math)
    if (_LEAST | _BEST).isdisjoint(lead) or has_a_relation or not _AROUND_A_MINIMUM.issuperset(lead):
        return None
    return Aim(
        None, _pointer(lead), _BEST.isdisjoint(lead) and "" not in lead and not _A_BOUND.isdisjoint(lead)
    )


def _words_before(sentence: Clause, at: int) -> list[str]:
    """Since the last display, and without those of "a prescribed δ"."""
    start = next((p + 1 for p in range(at - 1, -1, -1) if _is_shown(sentence.items[p])), 0)
    while at > start and sentence.word(at - 1) in _A_TARGET:
        at -= 1
    return [*map(sentence.word, range(start, at))]


def _subject(lead: list[str]) -> list[str]:
    """An opening such as "given ε > 0," gives ranges, which are among the premises."""
    rest = lead[len(lead) - lead[::-1].index(",") :] if "," in lead and lead[0] in _OPENING | {","} else lead
    return rest[2:] if rest[:2] in (["for", ""], ["given", ""]) else rest


def _names_a_bound(subject: Sequence[str]) -> bool:
    return _THE_WHOLE_OF_IT.issuperset(subject) and not _A_BOUND.isdisjoint(subject)


def _pointer(subject: Sequence[str]) -> Pointer:
    if "\\ref" in subject:
        return Pointer.REFERENCED
    return Pointer.LAST if _STATEMENTS.isdisjoint(subject) else Pointer.STATED


def _target(term: Term | None) -> Term | None:
    """The δ of δ ∈ (0, 1) and of δ > 0."""
    if term is None or term.type.kind is not Kind.PROPOSITION:
        return term
    is_a_range = term.op is ops.MEMBER or (term.op is ops.GREATER and not term.args[1].free)
    return term.args[0] if is_a_range else None


def _is_a_relation(item: Item) -> bool:
    return isinstance(item, Math) and has_relation(item.atoms)


def _is_shown(item: Item) -> bool:
    return isinstance(item, Math) and item.shown is not None


def equation_solved(survey: Survey, sentence: Clause, math: Math) -> Term | None:
    """From "solving A = B for t gives" and "the solution t of A = B is", before the formula."""
    before = sentence.items[: sentence.items.index(math)]
    start = next((at for at, item in enumerate(before) if item in _SOLVING), None)
    if start is None or not (words.HEDGES | _INEXACTLY).isdisjoint(sentence.items):
        return None
    if any(atom.is_bracket("\\lfloor", "\\lceil") for atom in math.atoms):
        return None
    terms = {
        at: only_reading(survey, sentence, item)
        for at, item in enumerate(before[start:], start)
        if isinstance(item, Math) and has_relation(item.atoms)
    }
    stated = [(at, term) for at, term in terms.items() if not (term and is_a_range(term))]
    if len(stated) != 1:
        return None
    ((at, equation),) = stated
    lead = [sentence.word(start - 2), sentence.word(start - 1)]
    is_the_solution = lead[1] == "the" and lead[0] in _BEFORE_A_SOLUTION
    if not (is_the_solution or sentence.word(start).startswith(("solv", "defin"))):
        return None
    later = [*map(sentence.word, range(at + 1, len(before)))]
    is_given = (_GIVING | _A_SOLUTION).issuperset(later) and words.NEGATIONS.isdisjoint(sentence.items)
    return equation if equation and equation.op is ops.EQUAL and is_given else None
