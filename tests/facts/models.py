"""What a law says on one small instance, in floats. It shares no code with the checker's reasoning.

An outcome is a few coins. A hypothesis in words decides how a letter is built, and a formula is then tested.
"""

import math
import operator
from functools import cache, reduce
from itertools import product

import mpmath
import numpy as np

from symbound.facts import wordings
from symbound.facts.law import APPLIED, DRAW, letter_of, slots_in
from symbound.typed import operators as ops
from symbound.typed.terms import TWO, Bound, Constant, Variable, binder_of, label_of, walk
from symbound.typed.types import Kind, content
from tests.facts.settings import SETTINGS

NUMBERS = (-2, -1, -0.5, 0, 0.25, 0.5, 0.5, 1, 1, 1.5, 2, 2, 3)
RANGES = ((0, 1), (0, 1), (-1, 1), (1, 3), (-2, 1), (0, 2))
_TIE, _SERIES_TIE, _SERIES_TERMS = 1e-7, 1e-2, 150
_ARITHMETIC = {
    **{"add": operator.add, "subtract": operator.sub, "negate": operator.neg, "divide": operator.truediv},
    **{"power": math.pow, "abs": abs, "exp": math.exp, "log": math.log, "sqrt": math.sqrt, "bars": len},
    **{"factorial": math.factorial, "binomial": math.comb, "Gamma": math.gamma, "trace": np.trace},
    "cosh": math.cosh,
    "determinant": np.linalg.det,
    **{"transpose": np.transpose, "inverse": np.linalg.inv, "inner product": lambda u, v: (u.T @ v).item()},
    **{"kl": lambda q, p: sum(a * math.log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if a)},
    **{"divergence": lambda q, p: sum(a * math.log(a / b) for a, b in zip(q, p, strict=True))},
    **{
        "in": lambda member, members: member in members,
        "tuple": lambda *parts: parts,
        "and": lambda *parts: all(parts),
        "min": min,
        "max": max,
    },
}
LAWS = ((0.5, 0.5), (0.125, 0.875), (0.75, 0.25))
_NORMS = {"1": 1, "2": 2, "\\infty": np.inf, "F": "fro", "\\mathrm{op}": 2}


def _times(left, right):
    if not (isinstance(left, np.ndarray) and isinstance(right, np.ndarray)):
        return left * right
    return (left @ right).item() if left.shape[0] == right.shape[1] == 1 else left @ right


class Instance:
    def __init__(self, law, rng):
        self.law, self.rng, self.tie = law, rng, _TIE
        self.size, self.bias = rng.choice((1, 2, 2, 3)), rng.choice((0.5, 0.5, 0.25, 0.875))
        self.words = {}
        for part in walk(*law.hypotheses):
            for slot in slots_in(*part.args[: 1 + (label_of(part) == wordings.BOUNDED_DIFFERENCES)]):
                if part.op is ops.OTHER:
                    self.words.setdefault(slot.name, []).append(part)
        if any(label_of(part) in (wordings.SIGN, wordings.SIGNS) for part in walk(*law.hypotheses)):
            self.bias = 0.5
        coins = product((0, 1), repeat=self.size)
        self.outcomes = [(each, math.prod(self.bias if c else 1 - self.bias for c in each)) for each in coins]
        self.actual, self.tables = self.outcomes[0][0], {}
        self.values = {name: self._built(slot) for name, slot in law.slots.items() if not name.endswith(".")}
        self.values |= self._every()[0]
        for hypothesis in law.hypotheses:
            self._meet(hypothesis)

    def _every(self):
        """All the values of the letters for which the conclusion must hold on one event."""
        ranges = {each.args[0].name: each.args[1] for each in self.law.hypotheses if each.op is ops.MEMBER}
        cases = [{}]
        for name in (*ranges, *sorted(self.law.every - {*ranges})) if self.law.every else ():
            earlier, cases = cases, []
            for case in earlier:
                self.values |= case
                members = self._members(ranges[name], (), self.size) if name in ranges else LAWS
                cases += [{**case, name: member} for member in members]
        return cases

    def _said(self, name, *labels):
        return any(label_of(part) in labels for part in self.words.get(name, ()))

    def _plain(self, kind, name=""):
        rng = self.rng
        if kind is Kind.VECTOR:
            return np.array([[rng.choice((-1.0, 0.0, 1.0, 2.0))] for _ in range(2)])
        if kind is Kind.MATRIX:
            matrix = np.array([[rng.choice((-1.0, 0.0, 1.0, 2.0)) for _ in range(2)] for _ in range(2)])
            return matrix.T @ matrix if self._said(name, wordings.SEMIDEFINITE) else matrix
        return rng.choice(NUMBERS)

    def _built(self, slot):
        name, rng, letter = slot.name, self.rng, letter_of(slot.name)
        if name.startswith(DRAW):
            return self.outcomes
        if name.endswith(APPLIED) and name in self.law.random:
            return self._random(slot)
        if name.endswith(APPLIED) and content(slot.type).kind is Kind.SET:
            return lambda size: range(1, size + 1)
        if letter == "w" and self.law.every:
            return lambda at: 2.0**-at
        if name.endswith(APPLIED) and "#" in name:
            is_positive = rng.random() < 0.6
            values = cache(lambda *_: self._plain(content(slot.type).kind))
            return lambda *at: abs(values(*at)) + 0.25 * is_positive if is_positive else values(*at)
        if name.endswith(APPLIED):
            return self._function(name)
        if slot.type.kind is Kind.SET:
            return list(range(1, rng.randint(1, self.size) + 1))
        if slot.type.kind is Kind.INTEGER:
            return self.size if letter == "n" and self.law.random else rng.randint(-2, 4)
        if slot.type.kind is Kind.UNKNOWN:
            return rng.randint(1, 3) if letter == "k" else rng.choice(LAWS)
        return (
            rng.choice((0.05, 0.3, 0.55, 0.9, 1.5, -1))
            if letter == "\\delta"
            else self._plain(slot.type.kind, name)
        )

    def _random(self, slot):
        name, rng, arity = slot.name, self.rng, slot.name.count("#")
        kind, ends = content(slot.type).kind, rng.choice(RANGES)
        is_a_sign = self._said(name, wordings.SIGN, wordings.SIGNS)
        is_own = is_a_sign or self._said(name, wordings.INDEPENDENT, wordings.IDENTICAL, wordings.COPY)
        is_own |= any(
            name in {s.name for s in slots_in(p)}
            for p in walk(*self.law.hypotheses)
            if label_of(p) == wordings.COPY
        )
        steps = [part for part in self.words.get(name, ()) if label_of(part) == wordings.MEAN_GIVEN_THE_PAST]
        is_martingale = any("martingale" in label_of(part) for part in self.words.get(name, ()))
        is_martingale |= any(not part.args[1].free for part in steps)
        is_shared = rng.random() < 0.5

        @cache
        def table(*_):
            return self._plain(kind) if kind is Kind.VECTOR else rng.choice(ends)

        def value(*at):
            indices, coins = at[:arity], at[arity] if at[arity:] else self.actual
            point = (indices[-1] if "{i," not in name else indices[0]) if indices else 1
            coin = coins[(point - 1) % len(coins)]
            if is_a_sign:
                return 2 * coin - 1
            if is_martingale:
                return table(point, coins[: point - 1]) * (coin - self.bias)
            if steps:
                return table(coins[:point])
            if is_own:
                return self.tables.setdefault("copied", table)(indices[:-1], coin)
            return ends[coins[0]] if is_shared and kind is not Kind.VECTOR else table(indices, coins)

        return value

    def _function(self, name):
        """A quadratic, whose curvature the words about it decide."""
        rng = self.rng
        if letter_of(name) == "P":
            return (
                (lambda x: np.clip(x, -1, 1)) if self._said(name, wordings.PROJECTION) else (lambda x: 2 * x)
            )
        bends = [rng.choice((-2, -1, 0, 1, 3)) for _ in range(2)]
        if self._said(name, wordings.CONVEX, wordings.CONCAVE):
            bends = [abs(bend) * (-1 if self._said(name, wordings.CONCAVE) else 1) for bend in bends]
        bends = [0, 0] if self._said(name, wordings.LIPSCHITZ) else bends
        slopes = [rng.choice((-1, 0, 2)), rng.choice((0, 0, 1))]
        self.tables[name] = {
            wordings.SMOOTH: max(map(abs, bends)),
            wordings.STRONGLY_CONVEX: min(bends),
            wordings.LIPSCHITZ: math.hypot(*slopes),
        }
        return lambda x: sum(
            a * t * t / 2 + b * t for a, b, t in zip(bends, slopes, np.ravel(x), strict=False)
        )

    def _meet(self, hypothesis):
        """Sets the constant that words give, a conjugate exponent, and weights that must add up to one."""
        domains = []
        while hypothesis.op is ops.FOR_ALL:
            domains.insert(0, hypothesis.args[0])
            hypothesis = binder_of(hypothesis).body
        depth = len(domains)
        label, args = label_of(hypothesis), hypothesis.args
        if hypothesis.op is ops.EQUAL and args[0].op is ops.SUM:
            (slot,) = slots_in(binder_of(args[0]).body)
            weights, total = self.values[slot.name], self.value(args[0])
            self.values[slot.name] = lambda at: weights(at) / total
        elif (
            hypothesis.op is ops.EQUAL
            and args[0].op is ops.ADD
            and {*map(letter_of, self.values)} >= {"p", "q"}
        ):
            self.values["?q"] = self.values["?p"] / (self.values["?p"] - 1)
        elif label == wordings.ROWS:
            self.values[args[1].name] = 2
        elif hypothesis.op is ops.AT_MOST and {slot.name for slot in hypothesis.free} & self.law.random:
            self._tighten(hypothesis, domains)
        elif label in (wordings.SMOOTH, wordings.STRONGLY_CONVEX, wordings.LIPSCHITZ):
            self.values[args[1].name] = self.tables[args[0].args[1].name][label]
        elif label in SETTINGS:
            SETTINGS[label](self, *args)
        elif label == wordings.PROJECTION:
            self.values[args[1].name] = np.clip(self.values[args[1].name], -1, 1)
        elif label == wordings.LEAST:
            point, function, other = args[0].name, self.values[args[1].args[1].name], args[2].name
            start, end = self.values[point], self.values[other]
            # The function is quadratic along the segment.
            first, middle, last = (function(start + (end - start) * t) for t in (0, 0.5, 1))
            bend, slope = 2 * (first - 2 * middle + last), 4 * middle - 3 * first - last
            shares = (0, 1, *([min(max(-slope / bend / 2, 0), 1)] if bend > 0 else []))
            self.values[point] = min((start + (end - start) * t for t in shares), key=function)
        elif label == wordings.STOCHASTIC:
            weights = abs(self.values[args[0].name]) + 0.25
            self.values[args[0].name] = weights / weights.sum(axis=1, keepdims=True)
        elif label == wordings.DETERMINED:
            known, given = (self.values[each.args[0].name] for each in args)
            self.values[args[0].args[0].name] = lambda coins: known(self.outcomes[given(coins) > 0][0])
        elif label == wordings.BOUNDED_DIFFERENCES:
            function = self.values[args[1].args[0].name]
            pairs = (
                (a, b)
                for (a, _), (b, _) in product(self.outcomes, repeat=2)
                if sum(map(operator.ne, a, b)) == 1
            )
            self.values[args[2].name] = max(abs(function(a) - function(b)) for a, b in pairs)
        elif label == wordings.SUB_GAUSSIAN:
            spreads = ([v for v, _ in self._law_of(args[0], (i,) * depth)] for i in range(1, self.size + 1))
            self.values[args[1].name] = max(max(each) - min(each) for each in spreads) / 2
        elif label == wordings.MEAN and args[1].free:
            slot = next(slots_in(args[1]))
            order = [index.index for index in args[1].args[1:]]

            def mean(*at):
                bound = [at[order.index(place)] if place in order else 1 for place in range(depth)]
                return sum(value * weight for value, weight in self._law_of(args[0], tuple(bound)))

            self.values[slot.name] = mean if order else mean()

    def _tighten(self, comparison, domains):
        """A letter that bounds a random variable gets its best value, where a false constant shows."""
        for place, pick in ((0, min), (1, max)):
            if isinstance(letter := comparison.args[place], Variable):
                points = [()]
                for domain in reversed(domains):
                    points = [
                        (at, *outer) for outer in points for at in self._members(domain, outer, self.size)
                    ]
                laws = (self._law_of(comparison.args[1 - place], bound) for bound in points)
                self.values[letter.name] = pick(value for each in laws for value, _ in each)

    def _law_of(self, term, bound):
        before, found = self.actual, []
        for outcome, weight in self.outcomes:
            self.actual = outcome
            found.append((self.value(term, bound), weight))
        self.actual = before
        return found

    def value(self, term, bound=()):
        """`bound` has the value of the innermost bound variable first."""
        if isinstance(term, Bound):
            return bound[term.index]
        if isinstance(term, Variable):
            value = self.actual if term.name.endswith(".") else self.values[term.name]
            return value[self.actual] if isinstance(value, dict) else value
        if isinstance(term, Constant):
            named = {"e": math.e, "\\pi": math.pi, "\\infty": math.inf}
            return named.get(term.text) or (int if term.value.denominator == 1 else float)(term.value)
        if term.op.binds:
            return self._operator(term, bound)
        if term.op is ops.RANGE:
            return self._members(term, bound, self.size)
        if label_of(term) == "# \\setminus #":
            last, left_out = self.value(term.args[0].args[0], bound), self.value(term.args[1], bound)
            return [at for at in range(1, last + 1) if at not in left_out]
        if term.op is ops.OTHER:
            return self._is_true_in_words(term, bound)
        if term.op is ops.NORM:
            inside, mark = self.value(term.args[0], bound), term.args[1] if term.args[1:] else TWO
            if mark.free:
                order = self.value(mark)
                return math.pow(sum(math.pow(abs(entry), order) for entry in inside.ravel()), 1 / order)
            order = _NORMS[mark.text]
            return np.linalg.norm(inside.ravel() if term.args[0].type.kind is Kind.VECTOR else inside, order)
        args = [self.value(arg, bound) for arg in term.args[term.op is ops.CALL :]]
        if term.op in (ops.AT, ops.CALL):
            return args[0](*args[1:])
        if term.op in ops.COMPARISONS:
            return self._compared(term.op, *args)
        return reduce(_times, args) if term.op is ops.MULTIPLY else _ARITHMETIC[term.op.name](*args)

    def _is_true_in_words(self, statement, bound):
        if label_of(statement) == wordings.INVERTIBLE:
            return abs(np.linalg.det(self.value(statement.args[0]))) > _TIE
        if label_of(statement) == wordings.MEAN:
            mean = sum(value * weight for value, weight in self._law_of(statement.args[0], bound))
            return abs(mean - self.value(statement.args[1], bound)) < _TIE
        return True

    def _compared(self, sign, left, right):
        tie = self.tie * (1 + np.max(np.abs(left)) + np.max(np.abs(right)))
        if sign in (ops.EQUAL, ops.UNEQUAL):
            return (np.max(np.abs(left - right)) <= tie) == (sign is ops.EQUAL)
        gap = right - left if sign in (ops.LESS, ops.AT_MOST) else left - right
        return gap > tie if sign in (ops.LESS, ops.GREATER) else gap >= -tie

    def _members(self, domain, bound, most=_SERIES_TERMS):
        if domain.op is ops.UNSTATED:
            return range(self.size + 1)
        if domain.op is not ops.RANGE:
            return [each for each, _ in self.outcomes] if _is_a_draw(domain) else self.value(domain, bound)
        low, high = (self.value(end, bound) for end in domain.args)
        self.tie = _SERIES_TIE if high == math.inf and most == _SERIES_TERMS else self.tie
        return range(low, (most if high == math.inf else high) + 1)

    def _operator(self, term, bound):
        op, domain, body = term.op, term.args[0], binder_of(term).body

        def at(point):
            return self.value(body, (point, *bound))

        if op is ops.DERIVATIVE:
            point, steps = self.value(domain, bound), np.eye(2)[:, :, None]
            return np.array([[(at(point + step) - at(point - step)) / 2] for step in steps])
        if op is ops.INTEGRAL:
            low, high = (self.value(end, bound) for end in domain.args)
            if any(part.op is ops.PROBABILITY for part in walk(body)):
                # The random variables take whole values, up to 3, and the limits are in quarters.
                return sum(at(start + 0.125) for start in np.arange(low, 4, 0.25)) / 4
            self.tie = _SERIES_TIE
            return mpmath.fp.quad(at, [low, 1, high] if high == math.inf and low < 1 else [low, high])
        if op in ops.AVERAGES:
            return self._average(term, bound)
        values = [at(member) for member in self._members(domain, bound, *[self.size] * (op is ops.FOR_ALL))]
        combine = {
            ops.SUM: sum,
            ops.PRODUCT: math.prod,
            ops.SUPREMUM: max,
            ops.INFIMUM: min,
            ops.FOR_ALL: all,
        }
        return combine[op](values) if op in combine else any(value > 0 for value in values)

    def _average(self, term, bound):
        domain, body, before = term.args[0], binder_of(term).body, self.actual
        outcomes = list(enumerate(self.value(domain.args[0]))) if domain.op is ops.FROM else self.outcomes
        if domain.op is ops.GIVEN:
            given = binder_of(domain).body
            seen = self.value(given, (before, *bound))
            outcomes = [pair for pair in outcomes if self.value(given, (pair[0], *bound)) == seen]
        total, pairs = sum(weight for _, weight in outcomes), []
        for outcome, weight in outcomes:
            is_of_the_sample = domain.op is not ops.FROM and not any(
                "sigma" in slot.name for slot in domain.free
            )
            self.actual = outcome if is_of_the_sample else before
            pairs.append((self.value(body, (outcome, *bound)), weight / total))
        self.actual = before
        mean = sum((value > 0 if term.op is ops.PROBABILITY else value) * weight for value, weight in pairs)
        return (
            sum((value - mean) ** 2 * weight for value, weight in pairs) if term.op is ops.VARIANCE else mean
        )

    def meets_the_hypotheses(self):
        return all(value for each in self.law.hypotheses for value, _ in self._at_each_outcome(each))

    def _at_each_outcome(self, term):
        def varies(part):
            is_random = (
                isinstance(part, Variable) and part.name in self.law.random and not part.name.startswith(DRAW)
            )
            is_fixed = part.op in ops.AVERAGES and part.args[0].op is not ops.GIVEN
            return not is_fixed and part.op is not ops.OTHER and (is_random or any(map(varies, part.args)))

        return self._law_of(term, ()) if varies(term) else [(self.value(term), 1)]

    def holds(self):
        failing = {}
        for case in self._every():
            self.values |= case
            found = enumerate(self._at_each_outcome(self.law.conclusion))
            failing |= {outcome: weight for outcome, (value, weight) in found if not value}
        failure = sum(failing.values())
        return failure <= (self.value(self.law.failure) if self.law.failure else 0) + _TIE


def _is_a_draw(domain):
    return isinstance(domain, Variable) and domain.name.startswith(DRAW)
