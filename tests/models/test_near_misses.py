"""Each hypothesis of an axiom is needed: with it weakened, the kernel accepts a use that some model refutes."""

import pytest

from symbound.display.axioms import AXIOMS
from symbound.errors import InputError, Refused
from symbound.formula.nodes import ONE, ZERO, Relation, as_expr, call
from symbound.kernel import counts, laws, logic, moments, probability, sequences
from symbound.kernel.finiteness import defined
from symbound.kernel.terms import (
    Entry,
    Indicator,
    Integral,
    Prior,
    Sample,
    Segment,
    Sensitivity,
    Sum,
    Value,
    expectation,
    mean,
    plain,
)
from tests.models.instances import (
    F,
    G,
    Q,
    S,
    T,
    bound,
    d,
    delta,
    erratic,
    f,
    find_range,
    ghost,
    granted,
    granted_over,
    i,
    k,
    learnt,
    loss,
    n,
    risk,
    seen,
    series,
    sigma,
    signed,
    signed_loss,
    steps,
    sup,
    tight_markov,
    tilt,
    total,
    z,
)
from tests.models.judging import Violation, put_to_test
from tests.models.planting import plant

EXAMPLES = 10
all_wrong = Indicator(seen >= 1)


def assumed(relation):
    return logic.assume(plain(relation))


def within(low, high):
    return lambda summand: granted(as_expr(low) <= summand, summand <= high)


def by_cases(claim, first, second):
    return logic.by_cases(first, *(logic.algebra([claim], assumed(case)) for case in (first, second)))


def markov(variable, level, most=None):
    average = expectation(S, variable)
    premise = granted(average <= (average if most is None else most))
    return probability.markov(premise, S, as_expr(level))


def with_stated_sensitivity(state):
    def found(moved):
        return state(moved) if isinstance(moved.body, Value) else None

    return moments.bounded_differences(expectation(z, loss(erratic, z)), S, find_range, found)


def only_where(condition):
    """An event that is as likely as its bound says, and that holds the condition too."""
    event = tight_markov(all_wrong)
    both = logic.algebra(
        [*event.statement.relations, condition], logic.assume(event.statement), assumed(condition)
    )
    return probability.join_events(both, event)


def union_over_integers(event, shares):
    return sequences.union_over_integers(event, i, assumed(shares <= shares))


def union_of_first_points(share):
    rare = Indicator(mean(z, loss(f, z), T) >= 1)
    each = probability.markov(granted(expectation(T, rare) <= bound), T, ONE)
    one = logic.instantiate(each, {T: Segment(S, i - 1, ONE), k: ONE})
    ranges = granted_over(steps, *(own.relations[0] for own in one.hypotheses if i in own.symbols))
    return union_over_integers(logic.discharge(one, ranges), Sum.over(i, share(one.failure), n))


def union_over_class():
    event = only_where(risk <= 0.5)
    return probability.union_over_class(event, f, assumed(total(event.failure) <= total(event.failure)))


def tuned_on_the_data():
    hits = Indicator(Relation(seen, "==", tilt))
    tail = probability.markov(assumed(expectation(S, hits) <= bound), S, ONE)
    below = logic.algebra([-hits >= ZERO], logic.assume(tail.statement))
    return probability.tune_freely(probability.join_events(below, tail), tilt)


def overlapping_parts():
    U = Sample("U", ONE)
    fits = Indicator(Relation(mean(z, loss(f, z), U), "==", mean(z, loss(f, z), T)))
    event = probability.markov(granted(expectation(U, fits) <= bound), U, ONE)
    return logic.instantiate(event, {T: Segment(S, ZERO, k), U: Segment(S, ZERO, ONE)})


def ville_with_foresight():
    gain = 30 * loss(f, z) - 60 * Indicator(Relation(loss(f, z), "!=", loss(f, Entry(S, i))))
    moment = expectation(z, call("exp", gain))
    return sequences.ville(granted_over(steps, moment <= call("exp", call("log", moment))), S, i, n, delta)


def under_another_prior():
    moment = expectation(f, call("exp", 30 * risk), Prior("Other", F))
    return moments.change_of_measure(assumed(moment <= moment), Q)


def kl_at_a_negative_scale():
    term = expectation(S, -ONE * call("kl", seen, risk))
    return moments.kl_convexity(assumed(term <= term))


def telescope_below_zero():
    fall = (1 / 2 ** (i - ONE) - 1) - (1 / 2**i - 1)
    return sequences.telescope(granted_over(series, fall <= fall), i, 1 / 2**i - 1, None)


ARBITRARY = "require_arbitrary(arbitrary, premise.hypotheses)"
# The axiom and what it needs: a function of the kernel, the piece of it that asks, what is put there, and a use.
NEAR_MISSES = {
    "cases: they cover the tie": (
        *(logic.by_cases, "relation.negated()", "Relation(relation.right, relation.sign, relation.left)"),
        lambda: by_cases(abs(seen - 1) > 0, seen < 1, Relation(ONE, "<", seen)),
    ),
    "cases: the relation is defined": (
        *(logic.by_cases, "finite=relation", "finite=None"),
        lambda: by_cases(seen > 0, call("log", seen) >= 0, call("log", seen) < 0),
    ),
    "cases: they give one statement": (
        *(logic.by_cases, "if_so.statement != if_not.statement", "False"),
        lambda: logic.by_cases(seen < 1, assumed(seen < 1), assumed(seen >= 1)),
    ),
    "congruence: the numbers are equal": (
        *(logic.congruence, '"=="', '"==", "<="'),
        lambda: logic.congruence(assumed(tilt <= bound), i, Sum.over(k, -i * seen, n)),
    ),
    "congruence: the term is defined": (
        *(logic.congruence, "finite=result.left", "finite=None"),
        lambda: logic.congruence(assumed(defined(tilt)), i, mean(z, call("log", i + loss(f, z)), S)),
    ),
    "monotonicity: the mean has no signs": (
        *(laws.monotone, 'like.signs and relation.sign != "=="', "False"),
        lambda: laws.monotone(granted(loss(f, z) <= 1), z, signed),
    ),
    "monotonicity: the inequality holds at every point": (
        *(laws.monotone, "_for_each(premise, variable, like)", "{}"),
        lambda: laws.monotone(assumed(loss(f, z) <= 0), z, risk),
    ),
    "linearity: a divisor is constant": (
        *(laws._expanded, " if variable not in symbols(below)", ""),
        lambda: laws.linear(mean(z, 1 / (2 + loss(f, z)), S)),
    ),
    "exchange: both operators are linear": (
        *(laws.exchange, "and isinstance(inner_term, Linear)", ""),
        lambda: laws.exchange(expectation(S, sup(seen))),
    ),
    "finiteness: the body is defined at every point": (
        *(laws.finitely_many, "_for_each(premise, variable, like)", "{}"),
        lambda: laws.finitely_many(assumed(defined(call("log", loss(f, z)))), z, seen),
    ),
    "measure: the cut is in the range": (
        *(laws.split, "[term.low <= at, at <= term.high]", "[term.low <= at]"),
        lambda: laws.split(Integral.over(i, i**2, tilt, bound), G),
    ),
    "upper-bound: no summand is negative": (
        *(laws.upper_bound, " and is_nonnegative(term)", ""),
        lambda: laws.upper_bound(total(-risk), f),
    ),
    "least-upper-bound: the bound holds for every member": (
        *(laws.least_upper_bound, "require_arbitrary([member], premise.hypotheses)", ""),
        lambda: laws.least_upper_bound(assumed(risk <= 0.5), f),
    ),
    "unbiased-mean: the summand is free of the sample": (
        *(laws.open_mean, "(term.signs if signed else term.sample) in symbols(summand)", "False"),
        lambda: laws.unbiased(mean(z, loss(learnt, z), S)),
    ),
    "sign-swap: the samples enter by their difference": (
        *(laws.swap_signs, ".isdisjoint((sample, ghost)):", ".isdisjoint(()):"),
        lambda: laws.swap_signs(
            expectation(S, expectation(ghost, (mean(z, loss(f, z), ghost) - seen) * seen))
        ),
    ),
    "sign-symmetry: no sign is left as it was": (
        *(laws.flip_signs, "rewrite((part.body, part.sample), flip)", "(part.body, part.sample)"),
        lambda: laws.flip_signs(expectation(sigma, mean(z, loss(f, z) * signed_loss, S, sigma))),
    ),
    "patterns: the supremum is of a signed mean alone": (
        *(
            moments.restrict_to_patterns,
            "patterns_of(term)",
            "patterns_of(Supremum(term.sort, term.body.args[0], note='f'))",
        ),
        lambda: moments.restrict_to_patterns(sup(signed_loss + risk)),
    ),
    "bounded-differences: a stated sensitivity holds at every point": (
        *(moments.most_moved, ARBITRARY, ""),
        lambda: with_stated_sensitivity(lambda moved: assumed(moved <= 0)),
    ),
    "bounded-differences: a stated sensitivity has a fixed bound": (
        *(moments.most_moved, " or not symbols(relation.right).isdisjoint(arbitrary)", ""),
        lambda: with_stated_sensitivity(lambda moved: granted(moved <= moved)),
    ),
    "bounded-differences: a stated sensitivity is that of the part": (
        *(moments.most_moved, "relation.left != moved or ", ""),
        lambda: with_stated_sensitivity(lambda _: granted(Sensitivity.over(S, loss(f, z)) <= bound)),
    ),
    "bounded-differences: the range holds at every point": (
        *(moments.range_in, ARBITRARY, ""),
        lambda: moments.bounded_differences(
            seen, S, lambda own: logic.assume(plain(Relation(ZERO, "<=", own), own <= ZERO))
        ),
    ),
    "replace-one: the sensitivity holds at every point": (
        *(moments.most_moved, ARBITRARY, ""),
        lambda: moments.replace_one(
            mean(z, loss(learnt, z), S), assumed(Sensitivity.over(S, loss(learnt, z)) <= 0), z
        ),
    ),
    "mgf-bound: the tilt is free of the signs": (
        *(moments.signs_mgf, "term.signs in symbols(tilt)", "False"),
        lambda: moments.signs_mgf(signed_loss, 1 + signed_loss),
    ),
    "independence: the tilt is free of the sample": (
        *(moments.product_of_exponentials, "(point, term.sample)", "(point,)"),
        lambda: moments.product_of_exponentials(seen, seen),
    ),
    "independence: the summand is not negative": (
        *(moments.product_of_indicators, "[low >= 0]", "[]"),
        lambda: moments.product_of_indicators(mean(z, 2 * loss(f, z) - 1, S), within(-1, 1)),
    ),
    "contraction: the map is Lipschitz at every point": (
        *(moments.contraction, "require_arbitrary([f, g, z], premise.hypotheses)", "pass"),
        lambda: moments.contraction(sup(signed_loss), sup(signed), ZERO, assumed, with_zero=False),
    ),
    "sauer: there are at least d points": (
        *(moments.sauer, ", dimension <= n", ""),
        lambda: moments.sauer(sup(signed_loss), d + 3, granted),
    ),
    "kl-moment: the values are at most 1": (
        *(moments.kl_moment, ", high <= 1", ""),
        lambda: moments.kl_moment(mean(z, 2 * loss(f, z), S), within(0, 2)),
    ),
    "change-of-measure: the moment is under the prior": (
        *(moments.change_of_measure, " and moment.law == posterior.prior", ""),
        under_another_prior,
    ),
    "kl-convexity: the scale is positive": (
        moments.kl_convexity,
        "[scale > 0]",
        "[]",
        kl_at_a_negative_scale,
    ),
    "binomial-law: the values are 0 or 1": (
        *(counts.binomial_law, "result, premise)", "result)"),
        lambda: counts.binomial_law(seen, ONE, granted),
    ),
    "markov: the variable is not negative": (
        *(probability.markov, "is_nonnegative(variable) if", "True if"),
        lambda: markov(2 * all_wrong - 1, 1),
    ),
    "markov: the level is positive": (probability.markov, "[level > 0]", "[]", lambda: markov(all_wrong, -1)),
    "markov: the level c/δ is positive": (
        *(probability.markov, "[level > 0]", "[failure > 0]"),
        lambda: markov(all_wrong, ZERO / delta, ZERO),
    ),
    "markov: only the level c/δ fails with δ": (
        *(probability.markov, " and level.args[0] == relation.right", ""),
        lambda: markov(all_wrong, delta / delta),
    ),
    "variance-tail: the values are at most 1": (
        *(probability.variance_tail, "high <= 1, ", ""),
        lambda: probability.variance_tail(mean(z, 100 * loss(f, z), S), delta, within(0, 100)),
    ),
    "union-bound: the event is likely for every member": (
        *(probability.union_over_class, "require_arbitrary([member], event.hypotheses)", ""),
        union_over_class,
    ),
    "union-bound: the event is likely for every integer": (
        *(
            sequences.union_over_integers,
            "_for_each(event, index, shares)",
            "{'hypotheses': [*event.hypotheses]}",
        ),
        lambda: union_over_integers(only_where(i <= 0.5), Sum.over(i, tight_markov(all_wrong).failure, n)),
    ),
    "union-bound: the sum is of the failures at the integers": (
        *(sequences.union_over_integers, " or shares != Sum.over(index, failure, shares.last)", ""),
        lambda: union_of_first_points(lambda failure: failure / n),
    ),
    "nested-events: the bound is free of the data": (
        *(probability.tune_freely, "or samples(relation.right)", ""),
        tuned_on_the_data,
    ),
    "subsample: the parts do not overlap": (logic._independence, "needs.append(", "(", overlapping_parts),
    "telescoping: the potential is not negative": (
        sequences.telescope,
        "[signs]",
        "[]",
        telescope_below_zero,
    ),
    "ville: a step sees only the past": (
        *(sequences.ville, "if source in symbols(rewrite(", "if False and symbols(rewrite("),
        ville_with_foresight,
    ),
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_weakened_hypothesis_is_caught(name, monkeypatch):
    function, asked, weakened, use = NEAR_MISSES[name]
    try:
        guarded = use()
    except (Refused, InputError):
        pass
    else:
        put_to_test([[guarded]], EXAMPLES, shrink=False)
    plant(monkeypatch, function, asked, weakened)
    with pytest.raises(Violation):
        put_to_test([[use()]], 4 * EXAMPLES, shrink=False)


def test_every_axiom_has_a_near_miss():
    tested = {name.partition(":")[0] for name in NEAR_MISSES}
    assert tested == {*AXIOMS, "cases", "congruence"}
