"""Words that supply a hypothesis of a fact, as "f is convex" and "f is L-smooth" do."""

from collections.abc import Iterator
from itertools import takewhile

from symbound.elaborate.grammar.readings import Reading, Readings
from symbound.elaborate.table import key_of
from symbound.facts import wordings
from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Math, gives_a_law
from symbound.paper.context.moments import SUB_GAUSSIAN, TELLING, is_an_object, moments_stated
from symbound.paper.context.objects import DESCRIBING, described
from symbound.paper.context.quantifiers import subject_names
from symbound.paper.context.statements import subjects_of
from symbound.paper.context.subgradients import has_a_subdifferential, subgradients
from symbound.paper.context.survey import Survey
from symbound.tex.atoms import has_relation
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import called, is_symbol
from symbound.typed.terms import TWO, Apply, Term, Variable, bind, binder_of, label_of, rebuilt, walk

_OF_FUNCTIONS = {
    "smooth": wordings.SMOOTH,
    "lipschitz": wordings.LIPSCHITZ,
    "strongly": wordings.STRONGLY_CONVEX,
}
_MOVING = words.listed("moves changes move change")
_OBSERVATIONS = words.listed("observation observations example point coordinate sample variable")
_SIZES = ("n", "m", "N")
_BENDS = {"convex": wordings.CONVEX, "concave": wordings.CONCAVE}
_OPTIMA = {
    **dict.fromkeys(("minimizer", "minimiser", "minimizes", "minimises"), ops.ARGMIN),
    **dict.fromkeys(("maximizer", "maximiser", "maximizes", "maximises"), ops.ARGMAX),
}
_OPTIMISING = frozenset(word for word in _OPTIMA if word.endswith("s"))
_NEARLY = words.listed(
    "local locally approximate approximately nearly almost regularized regularised penalized penalised negative "
    "expected average subject minus constrained"
)
"""With one of these, what is optimised may not be just the function that is named."""
_AFTER_AN_OBJECTIVE = words.listed(". , ; and then so we") | {""}
_SHAPES = words.listed("set subset combination hull body domain region conjugate")
_ENDS = words.listed(". ; : on over of in if when so then") | {""}
_COMPOUNDS = words.listed("strongly-convex lipschitz-continuous")
_PARTS = words.listed(
    "gradient gradients hessian hessians derivative derivatives jacobian subgradients inverse"
)
_HAVING = words.listed("with has have having whose")
_LINKING = words.COPULAS | {"has", "have"}
_TELLING = frozenset((*_OF_FUNCTIONS, *_BENDS, *_OPTIMA)) | SUB_GAUSSIAN | _MOVING | TELLING | _COMPOUNDS
_TELLING |= DESCRIBING | {"subgradient"}
_NAMING = words.COPULAS | words.NAMING_VERBS
_OCCURRING = words.listed("occurs holds happens")
_CONFINING = words.listed("on over in within inside near around along locally for when")
_REACH = 6


def stated_in_words(survey: Survey, sentence: Clause) -> Iterator[tuple[Math, Reading]]:
    """Each with the formula of its constant, or else of its subject."""
    is_telling = not sentence.words.isdisjoint(_TELLING) or any(
        gives_a_law(math) or has_a_subdifferential(math) for math in sentence.maths
    )
    if not is_telling or sentence.words & (words.NEGATIONS | words.GOALS):
        return
    terms = {
        at: readings.each[0].term
        for at, item in enumerate(sentence.items)
        if isinstance(item, Math)
        and (readings := survey.readings(sentence, item))
        and len(readings.each) == 1
    }
    yield from subgradients(survey, sentence, terms)
    for at, constant in terms.items():
        math = sentence.items[at]
        assert isinstance(math, Math)
        if constant.op not in ops.COMPARISONS and (statement := _statement(sentence, terms, at)):
            yield math, _taking(wordings.MEANINGS.get(label_of(statement)), statement)
        if statement := _bend(sentence, terms, at):
            is_confined = not _CONFINING.isdisjoint(sentence.items[at:])
            yield math, _taking(wordings.ON_ITS_DOMAIN if is_confined else None, statement)
        elif optimum := _optimum(sentence, terms, at):
            yield optimum
        yield from described(sentence, terms, at)
        moments = moments_stated(sentence, terms, at, survey.table(sentence, math))
        yield from ((math, Reading(each)) for each in moments)


def drawn_anew(survey: Survey, sentence: Clause) -> Iterator[str]:
    """The letters that the sentence gives a law."""
    for math in filter(gives_a_law, sentence.maths):
        if readings := survey.readings(sentence, math):
            yield from subject_names(readings.each[0].term)


def _taking(meaning: str | None, statement: Term) -> Reading:
    return Reading(statement, (meaning.replace("#", f"${to_latex(statement.args[0])}$"),) if meaning else ())


def _names_another_norm(sentence: Clause, at: int) -> bool:
    """As in "is L-smooth with respect to the ℓ₁ norm"."""
    later = [
        each for each in sentence.items[at + 1 : at + 2 * _REACH] if isinstance(each, Math) and not each.shown
    ]
    named = (each.atoms for each in later if not has_relation(each.atoms))
    return any(
        len(atoms) == 2
        and (atoms[0].text == "\\ell" or atoms[0].is_bracket("\\|"))
        and [each.text for each in atoms[1].inside] in (["1"], ["\\infty"])
        for atoms in named
    )


def _bend(sentence: Clause, terms: dict[int, Term], at: int) -> Term | None:
    """From "f is convex", "φ(w; z) is convex in w" and "a convex, differentiable function f"."""
    subjects = subjects_of(terms[at])
    if len(subjects) != 1 or not key_of(subject := subjects[0]):
        return None
    if sentence.word(at + 1) in words.COPULAS:
        places = takewhile(lambda place: sentence.word(place) not in _ENDS, range(at + 2, at + _REACH))
    else:
        before = range(at - 2, at - _REACH, -1) if sentence.word(at - 1) in ("function", "loss") else ()
        places = takewhile(lambda place: sentence.word(place) not in (*_ENDS, *words.DETERMINERS), before)
    place = next((place for place in places if sentence.word(place) in _BENDS), None)
    if place is None or sentence.word(place + 1) in _SHAPES:
        return None
    if subject.op is ops.CALL:
        named = terms.get(place + 2) if sentence.word(place + 1) == "in" else None
        point = named or (subject.args[2] if len(subject.args) == 3 else None)
        if point not in subject.args[2:]:
            return None
        subject = rebuilt(subject, [wordings.HOLE if arg == point else arg for arg in subject.args])
    else:
        subject = called(subject, wordings.HOLE)
    where = [*sentence.items, ""][place + 2] if sentence.word(place + 1) in ("on", "over", "for") else ""
    is_partial = isinstance(where, Math) and (
        has_relation(where.atoms) or any(a.is_bracket("[", "(") for a in where.atoms[:1])
    )
    return Apply(
        ops.OTHER, subject, label=wordings.PARTLY_BENT if is_partial else _BENDS[sentence.word(place)]
    )


def _optimum(sentence: Clause, terms: dict[int, Term], at: int) -> tuple[Math, Reading] | None:
    """From "let g ∈ H be a minimizer of R" and "g minimizes the empirical risk R over H"."""
    place = next((p for p in range(at + 1, at + _REACH) if sentence.word(p) in _OPTIMA), None)
    if place is None or not _NEARLY.isdisjoint(sentence.items):
        return None
    is_a_verb = sentence.word(place) in _OPTIMISING
    is_named = (
        sentence.word(at + 1) in words.COPULAS | {"denote", "denotes"} and sentence.word(place + 1) == "of"
    )
    if not (place == at + 1 and not is_an_object(sentence, at) if is_a_verb else is_named):
        return None
    start = place + (1 if is_a_verb else 2)
    nouns = map(sentence.word, range(start, start + _REACH - 2))
    end = start + len([*takewhile(lambda word: word.isalpha() and word not in words.PREPOSITIONS, nouns)])
    named, objective, point = terms[at], terms.get(end), Variable("\\cdot")
    subject, domain = named.args if named.op is ops.MEMBER else (named, Apply(ops.UNSTATED))
    if sentence.word(end + 1) in ("over", "in", "on", "among", "within"):
        end = next((p for p in range(end + 2, end + 5) if p in terms), -1)
        given = terms.get(end)
        if given is None or not is_symbol(domain := given.args[1] if given.op is ops.MEMBER else given):
            return None
    if sentence.word(end + 1) not in _AFTER_AN_OBJECTIVE:
        return None
    if objective and objective.op is ops.CALL and len(objective.args) == 3 and not objective.args[2].args:
        objective = objective.args[1]
    if objective is None or not (is_symbol(subject) and is_symbol(objective)):
        return None
    best = Apply(_OPTIMA[sentence.word(place)], domain, bind(point, called(objective, point)))
    # It holds from its last formula on, since the words before that may open a letter anew.
    last = sentence.items[end]
    assert isinstance(last, Math)
    return last, Reading(Apply(ops.MEMBER, subject, best))


def _statement(sentence: Clause, terms: dict[int, Term], at: int) -> Term | None:
    constant, before = terms[at], [sentence.word(place) for place in range(max(at - _REACH, 0), at)]
    if before[-3:] == ["by", "at", "most"] and sentence.word(at - 5) in _MOVING and at - 4 in terms:
        sizes = [part for part in walk(constant) if isinstance(part, Variable) and part.name in _SIZES]
        is_one_observation = sentence.words & _OBSERVATIONS and sentence.words & {"one", "single", "each"}
        if is_one_observation and len({*sizes}) == 1:
            return Apply(ops.OTHER, sizes[0], terms[at - 4], constant, label=wordings.BOUNDED_DIFFERENCES)
        return None
    adjective = sentence.word(at + 2) if sentence.word(at + 1) == "-" else ""
    adjective = adjective.removesuffix("-convex").removesuffix("-continuous")
    is_a_parameter = before[-1:] in (["parameter"], ["proxy"], ["factor"]) and not SUB_GAUSSIAN.isdisjoint(
        before
    )
    subject = _subject(sentence, terms, at)
    if subject is not None and (adjective in SUB_GAUSSIAN or is_a_parameter):
        if constant.op is ops.POWER and constant.args[1] == TWO:
            constant = constant.args[0]
        elif "variance" in before[-2:] or before[-1] == "proxy":
            constant = Apply(ops.SQRT, constant)
        return Apply(ops.OTHER, subject, constant, label=wordings.SUB_GAUSSIAN)
    is_concave = "concave" in (sentence.word(at + 3), sentence.word(at + 4))
    is_of_a_function = adjective in _OF_FUNCTIONS and not (is_concave or _names_another_norm(sentence, at))
    return _of_a_function(sentence, terms, at, _OF_FUNCTIONS[adjective]) if is_of_a_function else None


def _of_a_function(sentence: Clause, terms: dict[int, Term], at: int, label: str) -> Term | None:
    """A function whose gradient is L-Lipschitz is L-smooth. Of a Hessian or the like, nothing is kept."""
    if (place := _place_of_the_subject(sentence, terms, at)) is None:
        return None
    subject, end = terms[place], at + 3 + (sentence.word(at + 3) in ("continuous", "convex"))
    parts = [sentence.word(place - 2)] if sentence.word(place - 1) == "of" else []
    if (
        not parts
        and sentence.word(place - 1) in ("and", ",")
        and not _PARTS.isdisjoint(sentence.items[:place])
    ):
        # As in "the gradients of f and g".
        return None
    if sentence.word(end) in _PARTS or not _HAVING.isdisjoint(sentence.items[place:at][-_REACH // 2 :]):
        parts.append(sentence.word(end))
    if subject.op is ops.DERIVATIVE:
        written, body = to_latex(subject), [v.name for v in binder_of(subject).body.free]
        name = written.removeprefix("\\nabla ")
        if len(body) != 1 or name == written or not name.isalpha():
            return None
        subject, parts = Variable(name), [*parts, "gradient"]
    if parts and (parts not in (["gradient"], ["gradients"]) or label != wordings.LIPSCHITZ):
        return None
    function = _in_one_argument(sentence, terms, subjects_of(subject), end + (sentence.word(end) in _PARTS))
    return function and Apply(ops.OTHER, function, terms[at], label=wordings.SMOOTH if parts else label)


def _in_one_argument(sentence: Clause, terms: dict[int, Term], subjects: list[Term], end: int) -> Term | None:
    """From f, f(x), ℓ(·, z), and ℓ(w, z) with "in w" at the `end` of the adjective."""
    if len(subjects) != 1 or not key_of(subject := subjects[0]):
        return None
    if subject.op is not ops.CALL:
        return called(subject, wordings.HOLE) if is_symbol(subject) else None
    after = [sentence.word(place) for place in range(end, end + 3)]
    named = terms.get(end + 1 if after[0] == "in" else end + 3 if after == ["with", "respect", "to"] else -1)
    holes = [arg for arg in subject.args[2:] if to_latex(arg) == wordings.HOLE.name]
    only = [*filter(is_symbol, subject.args[2:])] if len(subject.args) == 3 else []
    points = holes or (subjects_of(named) if named else []) or only
    if len(points) != 1 or subject.args[2:].count(points[0]) != 1:
        return None
    return rebuilt(subject, [wordings.HOLE if arg == points[0] else arg for arg in subject.args])


def _place_of_the_subject(sentence: Clause, terms: dict[int, Term], at: int) -> int | None:
    """The formula before "is", "be" or "has", or else the one after the adjective and its noun."""
    verb = next((p for p in range(at - 1, max(at - 2 * _REACH, 0), -1) if sentence.word(p) in _LINKING), None)
    following = [place for place in (at + 4, at + 5) if sentence.word(place - 1) in ("function", "variable")]
    if verb and sentence.word(verb - 1) == "and":
        return _place_of_the_subject(sentence, terms, verb)
    return next((place for place in ([verb - 1] if verb else following) if place in terms), None)


def _subject(sentence: Clause, terms: dict[int, Term], at: int) -> Term | None:
    """The formula before "is" or "be", or else the one after the adjective and its noun."""
    copula = next(
        (p for p in range(at - 1, max(at - 2 * _REACH, 0), -1) if sentence.word(p) in words.COPULAS), None
    )
    following = [place for place in (at + 4, at + 5) if sentence.word(place - 1) in ("function", "variable")]
    for place in [copula - 1] if copula else following:
        if place in terms and len(subjects := subjects_of(terms[place])) == 1 and key_of(subjects[0]):
            subject = subjects[0]
            return subject.args[1] if subject.op is ops.CALL and len(subject.args) == 3 else subject
    return None


def _lone_letter(survey: Survey, sentence: Clause, at: int) -> str | None:
    item = sentence.items[at] if 0 <= at < len(sentence.items) else ""
    readings = survey.readings(sentence, item) if isinstance(item, Math) else None
    return readings.each[0].term.name if readings and isinstance(readings.each[0].term, Variable) else None


def event_defined(survey: Survey, sentence: Clause) -> tuple[str, Math, Readings] | None:
    """From "let G be the event that |X - μ| < w for all i"."""
    if "event" not in sentence.words or sentence.words & (words.NEGATIONS | {"some", "or", "exists"}):
        return None
    at = sentence.items.index("event")
    start = next((p for p in range(at - 2, at - 4, -1) if sentence.word(p) in _NAMING), None)
    name = _lone_letter(survey, sentence, start - 1) if start else None
    math = next((item for item in sentence.items[at + 1 : at + 4] if isinstance(item, Math)), None)
    readings = survey.readings(sentence, math) if math else None
    return (
        (name, math, readings)
        if name and math and readings and readings.each[0].term.op in ops.ORDERS
        else None
    )


def events_assumed(survey: Survey, sentence: Clause) -> Iterator[str]:
    """From "assume that G occurs" and "on the event G"."""
    if sentence.words.isdisjoint(_OCCURRING | {"on", "under"}) or sentence.words & words.NEGATIONS:
        return
    for at in range(len(sentence.items)):
        before = sentence.word(at - 1)
        is_on = before in ("on", "under") or (
            before == "event" and "on" in sentence.items[max(at - 4, 0) : at]
        )
        is_supposed = sentence.word(at + 1) in _OCCURRING and bool(sentence.words & words.SUPPOSERS)
        if (is_on or is_supposed) and (name := _lone_letter(survey, sentence, at)):
            yield name
