"""Python functions in, and bounds out as Python."""

import math
import sys
from importlib.util import find_spec

import pytest

import symbound
from symbound.api.latex import check_function, python_source
from tests.export.tex import article, complaints

needs_latexify = pytest.mark.skipif(not find_spec("latexify"), reason="latexify-py needs Python < 3.14")

SOURCE = '''
import math
import numpy as np
from math import log, sqrt

print("Loading.")
if __name__ == "__main__":
    raise SystemExit("This part must never be run.")

def gap(n, delta, card, l=1):
    """The gap_bound, 100% checked."""
    return l * sqrt(log(2 * card / delta) / (2 * n))

def renamed(n, δ, models):
    if n < 1:
        raise ValueError("n must be positive")
    cost = np.log(2 * models) - np.log(δ)
    return np.sqrt(cost / n / 2)

def one_sided(n, delta, card, l):
    return l * sqrt(log(card / delta) / (2 * n))

def in_bits(n, delta, card, l):
    return l * sqrt(log(2 * card / delta, 2) / (2 * n))

def clipped(n, delta, card, l):
    return gap(n, delta, card, l) if n < 10**6 else 0

def fussy(n, delta, card, l):
    assert card > 1
    return gap(n, delta, card, l)

def base(n):
    return log(n, 2) + math.log(n, 3)

def small(n):
    return 1e-5 * n

def half(n):
    return 2 * (1 / 2) * n

def ramp(x, rho):
    if x <= 0:
        return 1
    return max(0, 1 - x / rho)

def series(n, x):
    return sum(x**i / math.factorial(i) for i in range(n))

def doubling_search(delta, card, tau):
    """Doubles n, 100% of the time."""
    n = 1
    while gap(n, delta, card) > tau:
        n *= 2
    for i in range(1, n + 1):
        if i % 2 == 0:
            n -= 1e-5
    return n

def xor(n):
    return n ^ 2
'''


@pytest.fixture
def code(tmp_path):
    (tmp_path / "bounds.py").write_text(SOURCE, encoding="utf-8")
    return lambda name: f"{tmp_path / 'bounds.py'}:{name}"


@needs_latexify
@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("base", r"= \log_2 n + \frac{\log n}{\log 3}"),
        ("small", "= 10^{-5}n"),
        ("half", r"= 2 \cdot \frac{1}{2}n"),
        ("gap", r"= \ell_\infty\sqrt{\frac{\log\frac{2|\mathcal{F}|}{\delta}}{2n}}"),
        ("doubling_search", r"\For{$i \in \{1, \dots, n\}$}"),
    ],
)
def test_a_function_is_typeset_without_latexifys_misprints(code, name, latex):
    assert latex in symbound.latex(code(name))


@needs_latexify
def test_a_docstring_is_no_step_of_an_algorithm(code):
    assert "100" not in symbound.latex(code("gap"), algorithm=True) + symbound.latex(code("doubling_search"))


@needs_latexify
def test_functions_and_algorithms_compile(code, tmp_path):
    parts = [symbound.latex(code(name)) for name in ("gap", "renamed", "ramp", "series", "doubling_search")]
    routine = symbound.latex("finite-class", algorithm=True)
    assert r"\Function{SampleSize}" in routine and r"\lceil\frac{\ell_\infty^2}{2\tau^2}" in routine
    source = article("\n\n".join([*parts, routine])).replace("amsthm}", "amsthm,algpseudocode}")
    assert complaints(source, tmp_path) == []


@needs_latexify
def test_a_function_object_is_typeset_too():
    def radius(n, delta):
        return math.sqrt(math.log(1 / delta) / n)

    assert r"\mathrm{radius}(n, \delta) = \sqrt{\frac{\log\frac{1}{\delta}}{n}}" in symbound.latex(radius)


@pytest.mark.parametrize(
    ("name", "values", "verdict"),
    [
        ("gap", {}, "proved"),
        ("renamed", {"card": "models", "l": 1}, "proved"),
        ("one_sided", {}, "refuted"),
        ("in_bits", {}, "refuted"),
        ("clipped", {}, "refuted"),
        ("fussy", {}, "undefined"),
    ],
)
def test_a_function_is_compared_with_a_bound(code, name, values, verdict):
    agreement = check_function(code(name), "finite-class-tight", values)
    assert agreement.verdict == verdict
    assert (agreement.witness is None) == (verdict == "proved")


def test_a_large_class_is_no_obstacle_to_running_the_code(code):
    assert check_function(code("gap"), "finite-class-tight", {"card": "2**256"}).verdict == "proved"


def test_the_witness_is_an_input_where_they_differ(code):
    witness = check_function(code("clipped"), "finite-class-tight").witness
    assert witness.keys() == {"n", "delta", "card", "l"} and witness["n"].value >= 10**6


@needs_latexify
def test_code_that_differs_is_not_written(code, cli, tmp_path):
    run = cli("latex", code("one_sided"), "--against", "finite-class-tight", "-o", tmp_path / "out.tex")
    assert (run.code, run.out[:8]) == (1, "refuted:") and not (tmp_path / "out.tex").exists()
    run = cli("latex", code("gap"), "--against", "finite-class-tight", "--json")
    assert (run.code, run.rows[0]["verdict"], run.rows[0]["witness"]) == (0, "proved", None)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gapp", "defines no function gapp. Did you mean gap?"),
        ("renamed", "takes models, which is not a parameter"),
        ("half", "does not take l, card, delta"),
        ("doubling_search", "takes tau"),
    ],
)
def test_a_function_that_cannot_be_compared_says_why(code, name, message):
    with pytest.raises(symbound.InputError, match=message):
        check_function(code(name), "finite-class-tight")


@needs_latexify
def test_typesetting_alone_does_not_run_the_file(tmp_path):
    (tmp_path / "script.py").write_text("raise SystemExit\ndef half(n):\n    return n / 2\n")
    assert r"\frac{n}{2}" in symbound.latex(f"{tmp_path / 'script.py'}:half")


@pytest.fixture
def against(tmp_path):
    """Compares `f` with log(n)/3 + sqrt(n), beside a module whose `log` has base 2."""
    (tmp_path / "helpers.py").write_text("import math\nTHREE = 3\ndef log(x):\n    return math.log2(x)\n")

    def compare(source):
        (tmp_path / "mine.py").write_text(f"import functools, math, numpy as np\n{source}\n")
        return check_function(f"{tmp_path / 'mine.py'}:f", "log(n)/3 + sqrt(n)", assume="n >= 1")

    yield compare
    sys.modules.pop("helpers", None)


RIGHT = "def f(n): return math.log(n) / 3 + math.sqrt(n)"


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("from math import log\nfrom helpers import *\ndef f(n): return log(n) / 3 + n**0.5", "refuted"),
        ("def f(n):\n from helpers import log\n return log(n) / 3 + n**0.5", "refuted"),
        ("c = 4\ndef f(n, c=c): return math.log(n) / c + n**0.5\nc = 3", "refuted"),
        ("c = 1 / 3\nglobals().update(c=0.25)\ndef f(n): return c * math.log(n) + n**0.5", "refuted"),
        (f"{RIGHT} + 0 * math.factorial(4 / 2)", "undefined"),
        (f"{RIGHT} + np.power(2, 70) / 2**70 - 1", "refuted"),
        (f"{RIGHT} + (0 if n != 7 else math.comb(2.0, 0) - 1)", "undefined"),
        ("c = 3\ndef f(n, c=c): return math.log(n) / c + n**0.5\nc = 4", "proved"),
        ("THIRD = 1 / 3\ndef f(n, p=1 / 2): return THIRD * np.log(n) + n**p", "proved"),
        ("LN2 = math.log(2)\nfrom helpers import *\ndef f(n): return log(n) * LN2 / 3 + n**0.5", "proved"),
        ("import helpers\ndef f(n, /): return math.log(n) / helpers.THREE + n**0.5", "proved"),
        ("import mpmath as m, sympy as s\ndef f(n): return m.log(n) / 3 + s.sqrt(n) * s.log(s.E)", "proved"),
        (f"@functools.cache\n{RIGHT}", "proved"),
        (f"{RIGHT}\nf = np.vectorize(f, otypes=[float])", "proved"),
    ],
)
def test_code_is_judged_by_what_python_would_run(against, source, verdict):
    assert against(source).verdict == verdict


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(n): return np.ln(n) / 3 + np.sqrt(n)", "line 2, `np.ln`, is not defined"),
        ("def f(n): return np.log(n) / 3 + sqrt(n)", "`sqrt`, is not defined"),
        (f"@np.vectorize(otypes=[int])\n{RIGHT}", "numpy.vectorize with otypes"),
        (f"{RIGHT}\ng = f\n@functools.wraps(g)\ndef f(n): return g(n) + (n > 10**9)", "it is wrapped by f"),
        (f"raise OSError('no data')\n{RIGHT}", "mine.py:2: OSError: no data"),
    ],
)
def test_code_that_cannot_be_followed_is_not_proved(against, source, message):
    with pytest.raises(symbound.InputError, match=message):
        against(source)


def test_a_caret_is_not_taken_for_a_power(code):
    with pytest.raises(symbound.InputError, match="exclusive or"):
        check_function(code("xor"), "n**2")


def function_in(source):
    names = {}
    exec(source, names)
    return list(names.values())[-1]


@pytest.mark.parametrize("name", ["finite-class", "covering", "empirical-bernstein", "vc", "mcallester"])
def test_the_python_of_a_bound_computes_it(name, tmp_path):
    function = function_in(source := python_source(name))
    usual = {"n": 500, "delta": 0.05, "R_hat": 0.25, "V_hat": 0.125}
    values = {p.name: usual.get(p.name, 3) for p in symbound.theorem(name).parameters}
    assert function(**values) == pytest.approx(float(symbound.evaluate(name, values)), rel=1e-12)
    (tmp_path / "bound.py").write_text(source)
    assert check_function(f"{tmp_path / 'bound.py'}:{function.__name__}", name).verdict == "proved"


@pytest.mark.parametrize("seen", ["0.03", "0", "1"])
def test_the_python_of_a_kl_bound_gives_the_risk(cli, seen):
    function = function_in(cli("latex", "pac-bayes-kl", "--python", "--set", f"R_hat={seen}").out)
    values = {"n": 800, "delta": 0.05, "KL": 5}
    expected = float(symbound.evaluate("pac-bayes-kl", {**values, "R_hat": seen}))
    assert function(**values) == pytest.approx(expected, rel=1e-12)


def test_no_other_export_drops_the_empirical_risk(code):
    assert "(0.03" in symbound.latex("pac-bayes-kl", {"R_hat": 0.03}, proof=True)
    with pytest.raises(symbound.InputError, match="is a kl inverse"):
        check_function(code("gap"), "pac-bayes-kl", {"R_hat": 0.03})


def test_the_python_of_a_sample_size_gives_the_least_n(cli):
    function = function_in(cli("latex", "finite-class", "--python", "--target", "tau").out)
    assert function(delta=0.05, l=1, tau=0.05, card=1000) == 4029
