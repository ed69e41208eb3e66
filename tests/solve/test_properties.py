"""Random parameters, checked with formulas that are typed out again for mpmath."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from symbound import optimize, sample_size
from tests.solve.formulas import mp

few = settings(max_examples=15)
COVERS = {
    "(C/eps)**d": lambda eps, C, d: d * mp.log(C / eps),
    "(1 + 2*C/eps)**d": lambda eps, C, d: d * mp.log(1 + 2 * C / eps),
    "exp((C/eps)**(d/10))": lambda eps, C, d: (C / eps) ** (d / 10),
}


def scale(low, high):
    """Rationals spread over the decades from 10**low to 10**high."""
    return st.builds(
        lambda m, k: Fraction(m, 10) * Fraction(10) ** k, st.integers(10, 99), st.integers(low, high - 1)
    )


def real(x):
    return mp.mpf(x.numerator) / x.denominator


covers = st.fixed_dictionaries(
    {"m": st.sampled_from(list(COVERS)), "C": scale(-1, 1), "d": st.integers(1, 40), "G": scale(-1, 1)}
    | {"l": scale(-1, 1), "delta": scale(-8, -1)}
)


def covering(values, n, eps):
    C, d, G, l, delta = (real(values[name]) for name in ("C", "d", "G", "l", "delta"))
    entropy = mp.log(2) + COVERS[values["m"]](eps, C, d)
    return 2 * G * eps + l * (mp.sqrt(entropy) + mp.sqrt(mp.log(1 / delta))) / mp.sqrt(2 * n)


def grid(values, centre):
    """Admissible radii: evenly over 14 decades, and ever closer to the centre."""
    top = real(values["C"]) * (1 if values["m"] == "(C/eps)**d" else 1000)
    near = [centre * (1 + way * mp.mpf(2) ** -k) for k in range(1, 40) for way in (-1, 1)]
    return [eps for eps in near if eps <= top] + [top * mp.mpf(10) ** (-k / mp.mpf(20)) for k in range(280)]


@few
@given(covers, st.integers(0, 9))
def test_no_point_of_a_dense_grid_beats_the_optimum(values, digits):
    n = 10**digits
    best = optimize("covering", "eps", {**values, "n": n}, closed_form=False)
    argmin, lower, value = (mp.mpf(str(x)) for x in (best.argmin, best.lower, best.value))
    assert min(covering(values, n, eps) for eps in grid(values, argmin)) >= lower
    assert covering(values, n, argmin) <= value <= lower * (1 + mp.mpf("1e-18"))


@few
@given(covers, scale(-3, 0))
def test_a_tuned_size_holds_and_the_one_before_fails_for_every_radius(values, target):
    found = sample_size("covering", target, values)
    eps = mp.mpf(str(found.tuned["eps"]))
    assert found.certified
    assert all(covering(values, n, eps) <= real(target) for n in (found.n, found.n + 1, 10 * found.n))
    assert found.n == 1 or min(covering(values, found.n - 1, x) for x in grid(values, eps)) > real(target)


@settings(max_examples=60)
@given(st.integers(1, 10**30), scale(-40, -1), scale(-1, 2), scale(-20, 0))
def test_the_size_for_a_finite_class_is_the_least(card, delta, l, target):
    found = sample_size("finite-class", target, {"card": card, "delta": delta, "l": l})
    exact = (real(l) * (mp.sqrt(mp.log(2 * card)) + mp.sqrt(mp.log(1 / real(delta)))) / real(target)) ** 2 / 2
    assert (found.n, found.certified) == (int(mp.ceil(exact)), True)


@settings(max_examples=60)
@given(st.integers(1, 10**4), scale(-9, -1), scale(-4, 0))
def test_a_bound_that_dips_early_is_solved_past_its_hump(d, delta, target):
    def bound(n):
        return mp.sqrt(2 * d * mp.log(mp.e * n / d) / n) + mp.sqrt(mp.log(1 / real(delta)) / (2 * n))

    found = sample_size("sqrt(2*d*log(e*n/d)/n) + sqrt(log(1/delta)/(2*n))", target, {"d": d, "delta": delta})
    assert found.certified
    assert found.n > d
    assert bound(found.n) <= real(target) < bound(found.n - 1)
