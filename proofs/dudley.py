"""Chaining: Massart's lemma compares each cover with the one at twice its radius."""

from symbound import theorem
from symbound.rules import (
    approximate,
    assume,
    cases,
    derive,
    doubling,
    generalize,
    in_range,
    instantiate,
    integrable,
    publish,
    rectangle,
    take_mean,
)
from symbound.terms import (
    F,
    S,
    covers,
    empirical_rademacher,
    f,
    for_all,
    integral,
    l,
    log,
    loss,
    mean,
    member,
    n,
    parameter,
    sqrt,
    z,
)

alpha = parameter("alpha", "0 < alpha <= l", meaning="the finest radius of the covers")
eps, u, eta = parameter("eps"), parameter("u"), parameter("eta", "0 < 2*alpha <= eta <= l")
cover, massart, c = covers(F, built_from=S), theorem("massart"), 12 / sqrt(n)
g = member("g", cover.at(eta))
whole, rad, coarser = (empirical_rademacher(own, absolute=False) for own in (F, g.of, cover.at(2 * eta)))
area, later, total = (integral(eps, sqrt(log(cover.number(eps))), low, l) for low in (eta / 2, eta, alpha))


def rest(radius):
    return lambda f, z: loss(f, z) - loss(cover.centre(f, radius), z)


is_cover = assume(for_all([eps, f], mean(z, rest(eps)(f, z) ** 2, S) <= eps**2, given="alpha <= eps <= l"))
shrinks = assume(for_all([u, eps], cover.number(eps) <= cover.number(u), given="alpha <= u <= eps <= l"))
slab = rectangle(area, eta, shrinks)

# The coarsest cover, then one link of the chain, then all of them.
short = generalize(take_mean(derive(loss(g, z) ** 2 <= l**2), over=S), g)
alone = instantiate(massart, {"F": g.of, "a": loss, "r": sqrt(n) * l}, short, shrinks)
top = derive(rad - c * area <= 0, alone, slab, assume(2 * eta > l))
differences = {"F": g.of, "a": rest(2 * eta), "r": 2 * eta * sqrt(n)}
links = instantiate(massart, differences, is_cover, shrinks, assume(2 * eta <= l))
link = derive(
    rad - c * area <= coarser - c * later, approximate(rad, g, cover.centre(g, 2 * eta)), links, slab
)
chained = doubling(link, top, over=eta, up_to=l)

# What the finest cover misses, if there is room for one.
missed = approximate(whole, f, cover.centre(f, eta), is_cover, within=eta)
finest = instantiate(
    derive(whole <= eta + c * area, missed, chained), {"eta": 2 * alpha}, assume(2 * alpha <= l)
)
exists = integrable(total, shrinks, below=sqrt(log(cover.number(alpha))))
fine = derive(whole <= 4 * alpha + c * total, finest, exists)
coarse = derive(fine.statement, in_range(whole), assume(2 * alpha > l), exists)

dudley = publish(
    cases(fine, coarse, on=2 * alpha <= l),
    "dudley",
    title="Dudley's entropy integral",
    note="The complexity of an infinite class, from its covering numbers on the sample at every radius.",
    assumes="a loss in [0, {l}], and covers of the losses on the sample at every radius from {alpha} on",
)
