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
eps, u, v = parameter("eps"), parameter("u", "0 < alpha <= u", "2*u <= l"), parameter("v")
cover, massart = covers(F, built_from=S), theorem("massart")
g, whole = member("g", cover.at(2 * u)), empirical_rademacher(absolute=False)
rad, coarser = (empirical_rademacher(cover.at(radius), absolute=False) for radius in (2 * u, 2 * (2 * u)))
from_alpha, area, later = (integral(eps, sqrt(log(cover.number(eps))), low, l) for low in (alpha, u, 2 * u))
c = 12 / sqrt(n)
claim = whole <= 4 * alpha + c * from_alpha


def rest(radius):
    return lambda f, z: loss(f, z) - loss(cover.centre(f, radius), z)


is_cover = assume(for_all([eps, f], mean(z, rest(eps)(f, z) ** 2, S) <= eps**2, given="alpha <= eps <= l"))
shrinks = assume(for_all([v, eps], cover.number(eps) <= cover.number(v), given="alpha <= v <= eps <= l"))

slab = rectangle(area, 2 * u, shrinks)
short = generalize(take_mean(derive(loss(g, z) ** 2 <= l**2), over=S), g)
crude = instantiate(massart, {"F": g.of, "a": loss, "r": sqrt(n) * l}, short, shrinks)
top = derive(rad - c * area <= 0, crude, slab, assume(2 * u > l / 2))
links = instantiate(
    massart,
    {"F": g.of, "a": rest(2 * (2 * u)), "r": 4 * u * sqrt(n)},
    is_cover,
    shrinks,
    assume(2 * u <= l / 2),
)
link = derive(
    rad - c * area <= coarser - c * later, approximate(rad, g, cover.centre(g, 2 * (2 * u))), links, slab
)
chained = doubling(link, top, over=u, up_to=l / 2)
finest = approximate(whole, f, cover.centre(f, 2 * u), is_cover, within=2 * u)
fine = instantiate(derive(whole <= 4 * u + c * area, finest, chained), {"u": alpha}, assume(2 * alpha <= l))
exists = integrable(from_alpha, shrinks, below=sqrt(log(cover.number(alpha))))
coarse = derive(claim, in_range(whole), assume(2 * alpha > l), exists)

dudley = publish(
    cases(fine, coarse, on=2 * alpha <= l),
    "dudley",
    title="Dudley's entropy integral",
    note="The complexity of an infinite class, from its covering numbers on the sample at every radius.",
    assumes="a loss in [0, {l}], and covers of the losses on the sample at every radius from {alpha} on",
)
