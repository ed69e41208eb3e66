"""Sets, matrices and events that a sentence describes: by a diameter, by their rows, or by what happens on them."""

from collections.abc import Iterator, Mapping

from symbound.elaborate.grammar.readings import Reading
from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.moments import is_an_object
from symbound.paper.source.document import Genre
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import is_symbol, shown
from symbound.typed.terms import ONE, TWO, Apply, Term, Variable, bind, binder_of, equal, label_of
from symbound.typed.types import Kind

DESCRIBING = words.listed("diameter rows event set elements cardinality")
_OF_A_SET = words.listed(
    "be is has have with of and , a an the closed bounded compact convex nonempty non-empty set domain euclidean"
)
_OF_A_FINITE_SET = words.listed("be is has a finite set of cardinality")
_AT_MOST, _MEMBERS = words.listed("at most"), words.listed("elements vectors points functions hypotheses")
_OF_A_MATRIX = words.listed(
    "be is has have with whose denote denotes a the design data feature matrix nonzero"
)
_GOING_ON = words.listed("and then so where let suppose assume")
_SIGNS = {"some": ops.EXISTS, "all": ops.FOR_ALL, "every": ops.FOR_ALL, "each": ops.FOR_ALL}
_Terms = Mapping[int, Term]
_Found = Iterator[tuple[int, Reading]]


def described(sentence: Clause, terms: _Terms, at: int) -> Iterator[tuple[Math, Reading]]:
    """What the words after the formula at this place say of it, each with the last formula that it needs."""
    is_one_case = sentence.place.genre is not Genre.CLAIM and sentence.words & words.CONDITIONALS
    if (
        sentence.words & DESCRIBING
        and not is_one_case
        and not (sentence.words & words.HEDGES - {"some"} or is_an_object(sentence, at))
    ):
        for rule in (_diameter, _size, _rows, _event):
            for place, reading in rule(sentence, terms, at):
                math = sentence.items[place]
                assert isinstance(math, Math)
                yield math, reading


def _after(sentence: Clause, start: int, skipped: frozenset[str]) -> int:
    while sentence.word(start) in skipped:
        start += 1
    return start


def _ends(sentence: Clause, at: int) -> bool:
    """Whether the description stops there, unlike in "rows x_i, each divided by n"."""
    return sentence.word(at) in (".", ";") or (
        sentence.word(at) in (",", "and") and sentence.word(at + 1) in _GOING_ON
    )


def _diameter(sentence: Clause, terms: _Terms, at: int) -> _Found:
    """From "C is convex, with diameter at most D"."""
    named, place = terms[at], _after(sentence, at + 1, _OF_A_SET)
    members = named.args[0] if named.op is ops.SUBSET else named
    end = _after(sentence, place + 1, words.listed("at most bounded by"))
    is_another_set = sentence.word(at + 1) == "with" and "set" in sentence.items[at:place]
    if is_another_set or sentence.word(place) != "diameter" or not is_symbol(members) or end not in terms:
        return
    size = terms[end].args[0] if terms[end].op is ops.GREATER else terms[end]
    if size.op in ops.COMPARISONS or not _ends(sentence, end + 1):
        return
    x, y = Variable("\\mathbf{x}"), Variable("\\mathbf{y}")
    guess = f"the diameter of ${to_latex(members)}$ is for the norm that is used"
    for subscript in ((), (TWO,)):
        near = Apply(ops.FOR_ALL, members, bind(y, Apply(ops.NORM, x - y, *subscript) <= size))
        yield end, Reading(Apply(ops.FOR_ALL, members, bind(x, near)), (guess,))


def _size(sentence: Clause, terms: _Terms, at: int) -> _Found:
    """From "A is a set of N vectors", "A has at most N elements" and "A is a set of cardinality N"."""
    named, place = terms[at], _after(sentence, at + 1, _OF_A_FINITE_SET)
    members, end = named.args[0] if named.op is ops.SUBSET else named, _after(sentence, place, _AT_MOST)
    lead, size = [*map(sentence.word, range(at + 1, place))], terms.get(end)
    if size is None or not is_symbol(members) or lead[:1] not in (["be"], ["is"], ["has"]):
        return
    is_counted = sentence.word(end + 1) in _MEMBERS and (lead[-2:] == ["set", "of"] or lead == ["has"])
    is_whole = _ends(sentence, end + 1 + is_counted)
    size = size.args[0] if size.op in (ops.AT_LEAST, ops.GREATER) and not size.args[1].free else size
    if (is_counted or lead[-1] == "cardinality") and is_whole and size.type.kind is not Kind.PROPOSITION:
        yield end, Reading(Apply(ops.AT_MOST if end > place else ops.EQUAL, Apply(ops.ABS, members), size))


def _rows(sentence: Clause, terms: _Terms, at: int) -> _Found:
    """From "X ∈ ℝ^{n×d} has rows x_1ᵀ, …, x_nᵀ", or with x_i alone."""
    named, place = terms[at], _after(sentence, at + 1, _OF_A_MATRIX)
    end = _after(sentence, place + 1, words.listed("are the"))
    if sentence.word(place) != "rows" or end not in terms or not _ends(sentence, end + 1):
        return
    matrix, space = named.args if named.op is ops.MEMBER else (named, named)
    listed = terms[end].args[0] if terms[end].op is ops.TUPLE and len(terms[end].args) == 1 else terms[end]
    index = Variable("\\cdot")
    if listed.op is ops.SEQUENCE and not label_of(listed):
        domain, row = listed.args[0], binder_of(listed).at(index)
    elif space.op is ops.SPACE and len(space.args) == 3:
        domain, row = Apply(ops.RANGE, ONE, space.args[1]), listed
    else:
        return
    row = row.args[0] if row.op is ops.TRANSPOSE else row
    if is_symbol(matrix) and row.op is ops.AT and len(shown(row)) == 1 and isinstance(row.args[1], Variable):
        squares = bind(row.args[1], row * Apply(ops.TRANSPOSE, row))
        squares.variable = Variable("i")
        yield end, Reading(equal(Apply(ops.TRANSPOSE, matrix) * matrix, Apply(ops.SUM, domain, squares)))


def _event(sentence: Clause, terms: _Terms, at: int) -> _Found:
    """From "let B be the event that X_a ≥ t for some a ∈ [N]"."""
    lead = [*map(sentence.word, range(at + 1, at + 5))]
    is_named = lead[0] in words.COPULAS | words.NAMING_VERBS and lead[1:] == ["the", "event", "that"]
    event, end = terms.get(at + 5), at + 5
    if not (is_named and is_symbol(terms[at]) and event and event.op in ops.ORDERS):
        return
    if sentence.word(end + 1) == "for" and sentence.word(end + 2) in _SIGNS and end + 3 in terms:
        op, end = _SIGNS[sentence.word(end + 2)], end + 3
        if terms[end].op is not ops.MEMBER or not isinstance(index := terms[end].args[0], Variable):
            return
        event = Apply(op, terms[end].args[1], bind(index, event))
    if sentence.word(end + 1) in (".", ";") or (sentence.word(end + 1), sentence.word(end + 2)) == (
        ",",
        "with",
    ):
        yield end, Reading(equal(terms[at], event))
