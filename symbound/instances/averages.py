"""The rules for expectations, variances and probabilities, with or without conditions."""

from collections.abc import Callable, Mapping
from typing import Any

from symbound.elaborate import spelling
from symbound.instances import arrays
from symbound.instances.chance import Coordinate, Frame
from symbound.instances.evaluator import Evaluator, Rule
from symbound.instances.instance import spelt
from symbound.instances.operations import holds
from symbound.instances.scalars import ONE, ZERO, Unsupported, whole
from symbound.instances.setting import draw_of, drawn_letters
from symbound.instances.symbols import call
from symbound.typed import operators as ops
from symbound.typed.operators import Operator
from symbound.typed.relations import COVARIANCES
from symbound.typed.symbols import callee, head, is_symbol, shown
from symbound.typed.terms import Term, Variable, binder_of, label_of
from symbound.typed.types import Kind

Mean = Callable[[Callable[[], Any]], Any]


def _is_a_filtration(condition: Term) -> bool:
    return (
        is_symbol(condition)
        and spelling.bare(head(condition).name) in "FGH"
        and len(shown(condition)) == 1
        and (spelling.is_script(head(condition).name) or not condition.type.is_linear)
    )


def _is_past(coordinate: Coordinate, now: int) -> bool:
    return bool(coordinate.slots) and coordinate.slots[0].isdigit() and int(coordinate.slots[0]) <= now


def _averaging(ev: Evaluator, term: Term) -> Mean | None:
    """The mean that the operator takes, or None if it is not clear what it draws."""
    domain, draw = term.args[0], draw_of(term)
    letters = drawn_letters(label_of(draw))
    if draw.op not in (ops.DRAW, ops.FROM) or (draw.op is ops.DRAW and letters & ev.setting.wholes):
        return None
    stems, given = ev.setting.owned(draw), binder_of(domain).body.args if domain.op is ops.GIVEN else ()
    times = [whole(ev(shown(each)[0])) for each in given if _is_a_filtration(each)]
    conditions = [each for each in given if not _is_a_filtration(each)]
    events = [
        each
        for each in conditions
        if each.type.kind in (Kind.PROPOSITION, Kind.SET)
        or (term.op is ops.PROBABILITY and not each.type.is_linear)
    ]
    if any(
        is_symbol(each) and spelling.is_script(head(each).name)
        for each in conditions
        if each not in events or term.op is not ops.PROBABILITY
    ):
        return None
    observed = {each: spelt(ev(each)) for each in conditions if each not in events}

    def owns(coordinate: Coordinate) -> bool:
        return (stems is None or coordinate.stem in stems) and not any(
            _is_past(coordinate, now) for now in times
        )

    def happens() -> bool:
        return all(holds(ev, each) for each in events) and all(
            spelt(ev(each)) == value for each, value in observed.items()
        )

    def mean(body: Callable[[], Any]) -> Any:
        laws = dict.fromkeys(letters, draw.args[0]) if draw.op is ops.FROM and len(letters) == 1 else {}
        frame = Frame(owns, stems or frozenset(), laws)
        with ev.binding({}, without=frame.stems):
            return ev.chance.conditional(frame, body, happens) if conditions else ev.chance.mean(frame, body)

    return mean


def _average(ev: Evaluator, term: Term) -> Any:
    if (mean := _averaging(ev, term)) is None:
        return ev.any_value(term)
    body = binder_of(term).body
    if term.op is ops.PROBABILITY:
        return mean(lambda: ONE if holds(ev, body) else ZERO)
    if term.op is ops.MEAN:
        return mean(lambda: ev(body))
    return _covariance(mean, lambda: ev(body), lambda: ev(body))


def _covariance(mean: Mean, one: Callable[[], Any], other: Callable[[], Any]) -> Any:
    def outer(left: Any, right: Any) -> Any:
        return arrays.product([left, arrays.transposed(right)])

    return arrays.subtracted(mean(lambda: outer(one(), other())), outer(mean(one), mean(other)))


def _call(ev: Evaluator, term: Term) -> Any:
    function = callee(term)
    if isinstance(function, Variable) and function.name in COVARIANCES and len(term.args) in (3, 4):
        if not ev.setting.random:
            raise Unsupported
        return _covariance(
            lambda body: ev.chance.mean(Frame(lambda _: True), body),
            lambda: ev(term.args[2]),
            lambda: ev(term.args[-1]),
        )
    return call(ev, term)


RULES: Mapping[Operator | None, Rule] = {**dict.fromkeys(ops.AVERAGES, _average), ops.CALL: _call}
