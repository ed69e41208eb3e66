"""Builds the letters of a bundled result's fact so that its words are true of them, from an instance's coins."""

import math
import operator
import statistics
from functools import cache
from itertools import combinations, product

from symbound.facts import wordings
from symbound.facts.law import slots_in


def name_of(term):
    return next(slot.name for slot in slots_in(term) if not slot.name.endswith("."))


def sides(instance):
    return enumerate((1 - instance.bias, instance.bias))


def mean_given_the_past(instance, variable, mean):
    def value(step, coins=None):
        before, coins, total = instance.actual, coins or instance.actual, 0
        for coin, weight in sides(instance):
            instance.actual = (*coins[: step - 1], coin, *coins[step:])
            total += weight * instance.value(variable, (step,))
        instance.actual = before
        return total

    if mean.free:
        instance.values[name_of(mean)] = value


def any_loss(instance):
    """Of a hypothesis, which is what it has seen, at a coin."""
    scale = instance.rng.choice((1, 1, 0.125))
    return cache(lambda seen, coin: (1 - scale) * coin + scale * instance.rng.choice((0, 1)))


def risk_of(instance, loss, seen):
    return sum(weight * loss(seen, coin) for coin, weight in sides(instance))


def learnt(instance, losses, risk):
    loss = instance.tables["loss"] = any_loss(instance)
    instance.values[name_of(losses)] = lambda point: loss(instance.actual, instance.actual[point - 1])
    instance.values[name_of(risk)] = {coins: risk_of(instance, loss, coins) for coins, _ in instance.outcomes}


def stable(instance, _, most):
    loss, pairs = instance.tables["loss"], product([coins for coins, _ in instance.outcomes], repeat=2)
    near = [(a, b) for a, b in pairs if sum(map(operator.ne, a, b)) == 1]
    instance.values[name_of(most)] = max(abs(loss(a, at) - loss(b, at)) for a, b in near for at in (0, 1))


def subsets(instance, family, count, _):
    instance.values[name_of(count)] = size = instance.rng.choice((1, 2))
    instance.values[name_of(family)] = list(combinations(range(1, instance.size + 1), size))


def rebuilt(instance, losses, risk):
    loss = any_loss(instance)

    def seen(positions, coins):
        return tuple(coins[at - 1] for at in positions)

    instance.values[name_of(losses)] = lambda kept, point, coins: loss(seen(kept, coins), coins[point - 1])
    instance.values[name_of(risk)] = lambda kept, coins: risk_of(instance, loss, seen(kept, coins))


def median(instance, middle, blocks, length, mean):
    k, m = instance.rng.choice(((1, instance.size), (instance.size, 1)))
    medians = {
        coins: statistics.median(sum(coins[j * m : (j + 1) * m]) / m for j in range(k))
        for coins, _ in instance.outcomes
    }
    found = (medians, k, m, instance.bias)
    instance.values |= dict(zip(map(name_of, (middle, blocks, length, mean)), found, strict=True))


def spread(instance, _, most):
    instance.values[name_of(most)] = instance.bias * (1 - instance.bias)


def covers(instance, sizes, losses):
    loss, members = instance.values[name_of(losses)], instance.values["?F"]

    @cache
    def radii(_coins):
        rows = [[loss(f, point + 1) for point in range(instance.size)] for f in members]
        return [
            min(
                max(min(math.dist(row, c) for c in cover) for row in rows)
                for cover in combinations(rows, size)
            )
            / math.sqrt(instance.size)
            for size in range(1, len(rows) + 1)
        ]

    instance.values[name_of(sizes)] = lambda radius: 1 + sum(own > radius for own in radii(instance.actual))


SETTINGS = {
    wordings.MEAN_GIVEN_THE_PAST: mean_given_the_past,
    wordings.LEARNT: learnt,
    wordings.STABLE: stable,
    wordings.SUBSETS: subsets,
    wordings.REBUILT: rebuilt,
    wordings.MEDIAN: median,
    wordings.SPREAD: spread,
    wordings.COVERS: covers,
}
