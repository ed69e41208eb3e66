"""Sample sizes beside SymPy and SciPy: python -m tests.benchmarks.sample_size

The cases are those of tests/data/numbers.jsonl that have an n. Times in a process are CPU times.
"""

import json
import math
import multiprocessing
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import sympy
from scipy.optimize import brentq, minimize_scalar

import symbound
from symbound.api.bounds import read_bounds
from symbound.formula.sympy_bridge import to_sympy

_REPEATS = 25
_SOLVE_SECONDS = 10
_FIRST_GUESS = 1000
n, eps = sympy.symbols("n eps", positive=True)


class Case(NamedTuple):
    name: str
    bound: str
    target: str
    values: dict
    answer: int

    @property
    def excess(self):
        (bound,) = read_bounds([self.bound], self.values)
        return to_sympy(bound.formula, {"n": n, "eps": eps}) - sympy.Rational(self.target)


def cases():
    for line in (Path(__file__).parents[1] / "data" / "numbers.jsonl").read_text().splitlines():
        case = json.loads(line)
        if "n" in case["expect"]:
            _, bound, _, target, *settings = case["args"]
            yield Case(
                case["id"], bound, target, dict(s.split("=") for s in settings[1::2]), case["expect"]["n"]
            )


def timed(function, repeats=_REPEATS, before=lambda: None):
    """The median CPU time of `function(round)`, and its first result. None stands for an error."""
    times, results = [], []
    for round_ in range(repeats):
        before()
        start = time.process_time()
        try:
            results.append(function(round_))
        except (ArithmeticError, NotImplementedError, TypeError, ValueError):
            results.append(None)
        times.append(time.process_time() - start)
    return median(times), results[0]


def forget():
    """Empty every cache, except those that hold checked theorems."""
    for name, module in list(sys.modules.items()):
        if name.startswith(("symbound.solve", "symbound.numeric", "symbound.api.bounds")):
            for value in vars(module).values():
                getattr(value, "cache_clear", lambda: None)()


def by_symbound(case):
    def solve(target=case.target, values=case.values):
        found = symbound.sample_size(case.bound, target, values)
        return found.n if found.certified else None

    solve()
    new, answer = timed(lambda _: solve(), before=forget)
    by_target, _ = timed(lambda k: solve(target=float(case.target) * (1 + (k + 1) / 1000)))
    by_delta = None
    if "delta" in case.values:
        delta = float(case.values["delta"])
        by_delta, _ = timed(lambda k: solve(values={**case.values, "delta": delta * (1 + (k + 1) / 1000)}))
    return answer, new, by_target, by_delta


def by_brentq(case):
    """With a tuned ε, the answer comes from a nested minimisation, and the time from one solve at fixed ε."""
    excess = case.excess.doit()
    top = 1e9 if case.answer < 1e9 else 1e50
    if not excess.has(eps):
        function = sympy.lambdify(n, excess, "math")
        return timed(lambda _: math.ceil(brentq(function, 1, top, maxiter=500)))
    function = sympy.lambdify((n, eps), sympy.expand_log(excess, force=True), "math")

    def best(size):
        return minimize_scalar(lambda x: function(size, x), bounds=(1e-9, 1), options={"xatol": 1e-12})

    answer = math.ceil(brentq(lambda size: best(size).fun, 1, top))
    choice = float(best(answer).x)
    return timed(lambda _: brentq(function, 1, top, args=(choice,)))[0], answer


def by_nsolve(case):
    excess = case.excess.doit()
    if excess.has(eps):
        system, guess = [excess, sympy.diff(excess, eps)], [_FIRST_GUESS, 0.01]
        return timed(lambda _: int(sympy.ceiling(sympy.nsolve(system, [n, eps], guess, prec=60)[0])), 3)
    return timed(lambda _: int(sympy.ceiling(sympy.nsolve(excess, n, _FIRST_GUESS, prec=60))), 3)


def _solved(excess):
    def largest_root(_):
        if excess.has(eps):
            roots = [
                found[n] for found in sympy.solve([excess, sympy.diff(excess, eps)], [n, eps], dict=True)
            ]
        else:
            roots = sympy.solve(excess, n)
        return max(int(sympy.ceiling(root.evalf(60))) for root in roots)

    return timed(largest_root, 1)


def by_solve(case):
    with multiprocessing.Pool(1) as pool:
        try:
            return pool.apply_async(_solved, [case.excess.doit()]).get(_SOLVE_SECONDS)
        except multiprocessing.TimeoutError:
            return _SOLVE_SECONDS, None


def whole_process(*arguments):
    times = []
    for _ in range(7):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return median(times)


def main():
    everything = list(cases())
    ours = {case.name: by_symbound(case) for case in everything}
    rivals = {
        name: {case.name: method(case) for case in everything}
        for name, method in [("sympy.solve", by_solve), ("sympy.nsolve", by_nsolve), ("brentq", by_brentq)]
    }
    rivals = {"symbound, a new bound": {name: (row[1], row[0]) for name, row in ours.items()}, **rivals}
    print(f"{len(everything)} cases: right, wrong, no answer, median time")
    for name, rows in rivals.items():
        answers = [(rows[case.name][1], case.answer) for case in everything]
        right, none = sum(got == want for got, want in answers), sum(got is None for got, _ in answers)
        seconds = median(row[0] for row in rows.values())
        print(f"  {name:22} {right:3} {len(answers) - right - none:3} {none:3} {seconds * 1000:10.3f} ms")

    tuned = {case.name for case in everything if case.excess.has(eps)}
    fixed = ours.keys() - tuned
    print("Time over that of one brentq solve: median, largest (target)")
    for label, names, column, target in [
        ("prepared, new target", fixed, 2, 50),
        ("prepared, new delta", fixed, 3, 50),
        ("a new bound", fixed, 1, 2000),
        ("eps tuned, a new bound", tuned, 1, 2000),
    ]:
        solved = [name for name in names if ours[name][column] and rivals["brentq"][name][1]]
        ratios = [ours[name][column] / rivals["brentq"][name][0] for name in solved]
        print(f"  {label:22} {median(ratios):7.1f} {max(ratios):7.1f} ({target})")
    long, short = ours["finite-class-size-40-digits"], ours["finite-class-size"]
    print(f"41 digits over 4 digits: {long[1] / short[1]:.2f} new, {long[2] / short[2]:.2f} prepared (10)")
    settings = ["--target", "0.05", "--set", "card=1000", "--set", "delta=0.05", "--set", "l=1"]
    command = whole_process("-m", "symbound", "sample-size", "finite-class", *settings)
    baseline = whole_process("-c", "import sympy")
    print(f"A whole process: {command:.2f} s, {command / baseline:.2f} times `import sympy` (4)")


if __name__ == "__main__":
    main()
