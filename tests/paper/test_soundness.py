"""Random moves, most of them invalid: on sums, means and suprema against finite models, and on arrays against NumPy.

Set SYMBOUND_SEEDS to try more.
"""

import math
import operator
import os
import random
import re
from contextlib import suppress

import numpy as np
import pytest
import sympy

from tests.paper.writing import CONFIRMED, FLAGGED, PROVED, UNCHECKED, comments, display, printed, proofs

SEEDS = range(int(os.environ.get("SYMBOUND_SEEDS", 80)))

# An operator's LaTeX, the key that it binds, the values of that key, and how it combines them.
OPERATORS = {
    "sum_i": (r"\sum_{i=1}^n", "i", lambda at: range(1, at["n"] + 1), sum),
    "sum_j": (r"\sum_{j=1}^m", "j", lambda at: range(1, at["m"] + 1), sum),
    "triangle": (r"\sum_{j=1}^i", "j", lambda at: range(1, at["i"] + 1), sum),
    "late": (r"\sum_{i=2}^{n+1}", "i", lambda at: range(2, at["n"] + 2), sum),
    "prod": (r"\prod_{i=1}^n", "i", lambda at: range(1, at["n"] + 1), math.prod),
    "mean": (r"\mathbb{E}", "outcome", lambda at: range(3), lambda values: sum(values) / 3),
    "sup": (r"\sup_{f}", "f", lambda at: range(3), max),
    "inf": (r"\inf_{f}", "f", lambda at: range(3), min),
}
FUNCTIONS = {
    "abs": (r"\left|{}\right|", abs),
    "square": (r"\left({}\right)^2", lambda x: x * x),
    "exp": (r"\exp\left({}\right)", math.exp),
    "minus": (r"\left(-{}\right)", operator.neg),
    "double": (r"\left(2 \cdot {}\right)", lambda x: 2 * x),
    "event": (r"\mathbb{{1}}[{} > 1]", lambda x: float(x > 1 + 1e-9)),
}
JOINS = {"+": operator.add, "-": operator.sub, r"\cdot": operator.mul}
# What each letter depends on.
LEAVES = {"a_i": ["i"], "b_j": ["j"], "u_{ij}": ["i", "j"], "X": ["outcome"], "Y_i": ["outcome", "i"]}
LEAVES |= {"A(f)": ["f"], "B(f, X)": ["f", "outcome"], "c": [], "p": []}


def latex(tree):
    if isinstance(tree, str):
        return tree
    name, *parts = tree[0], *map(latex, tree[1:])
    if name in JOINS:
        return rf"\left({parts[0]} {name} {parts[1]}\right)"
    if name in FUNCTIONS:
        return FUNCTIONS[name][0].format(*parts)
    return rf"\left({OPERATORS[name][0]}\left[{parts[0]}\right]\right)"


def value(tree, at):
    if isinstance(tree, str):
        drawn = random.Random(str([at["model"], tree, *(at[key] for key in LEAVES[tree])])).uniform(-2, 2)
        return abs(drawn) if tree == "p" else drawn
    name, *parts = tree
    if name in OPERATORS:
        _, key, values, combine = OPERATORS[name]
        return combine([value(parts[0], {**at, key: each}) for each in values(at)])
    return (JOINS.get(name) or FUNCTIONS[name][1])(*(value(part, at) for part in parts))


def grown(chance, depth):
    if not depth:
        return chance.choice([*LEAVES])
    name = chance.choice([*chance.choice([OPERATORS, OPERATORS, FUNCTIONS, JOINS])])
    return name, grown(chance, depth - 1), *[grown(chance, chance.randrange(depth))] * (name in JOINS)


def moved(chance, tree):
    """The tree with one operator or function exchanged with the node below it, or swapped for another."""
    name, first, *rest = tree
    if not isinstance(first, str) and (rest or chance.random() < 0.4):
        return name, moved(chance, first), *rest
    if isinstance(first, str) or chance.random() < 0.15:
        return chance.choice([*next(kind for kind in (OPERATORS, FUNCTIONS, JOINS) if name in kind)]), *tree[
            1:
        ]
    inner, *parts = first
    spared = chance.choice([None, None, 0, 1]) if len(parts) == 2 else None
    return inner, *(part if at == spared else (name, part) for at, part in enumerate(parts))


def shows_its_index(tree):
    """A supremum of a body without f is taken to depend on f in a hidden way, which the models do not."""
    return isinstance(tree, str) or (
        (tree[0] not in ("sup", "inf") or "(f" in latex(tree[1])) and all(map(shows_its_index, tree[1:]))
    )


def holds(premise, at):
    """Whether a printed premise is true in the model. One that cannot be told is taken to be true."""
    text = premise.text
    if fixed := re.fullmatch(r"\$(\w).*\$ does not vary under the expectation", text):
        return not any(leaf[0] == fixed[1] and "outcome" in keys for leaf, keys in LEAVES.items())
    if text == "the factors of the products are positive":
        return False
    plain = text.replace(r"\le", "<=").replace(r"\ge", ">=")
    if not premise.prose:
        for leaf in sorted(LEAVES, key=len, reverse=True):
            plain = plain.replace(leaf, f"({value(leaf, at):f})")
    side = r"[-+\d.() nmij]+"
    return not re.fullmatch(f"{side}[<>]=?{side}", plain) or bool(sympy.sympify(plain).subs(at))


def fails_somewhere(left, sign, right, premises):
    for model in range(12):
        at = {"model": model, "n": model % 4, "m": model % 3, "i": 2, "j": 1, "f": 0, "outcome": 0}
        try:
            a, b = value(left, at), value(right, at)
        except OverflowError:
            continue
        is_close = math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-7)
        is_false = not is_close and (sign == "=" or (a < b) != (sign == r"\le"))
        if is_false and all(holds(premise, at) for premise in premises):
            return True
    return False


@pytest.mark.parametrize("declare", ["", "real a_i, b_j, u_{ij}, A(f), B(f, X);random X, Y_i;integer n, m"])
def test_no_false_move_on_operators_is_confirmed(whole, declare):
    claims = []
    for seed in SEEDS:
        chance = random.Random(f"{seed}{declare}")
        left = grown(chance, chance.choice([2, 3]))
        right = moved(chance, left)
        if left != right and shows_its_index(left):
            claims.append((left, chance.choice(["=", r"\le", r"\ge"]), right))
    formulas = [f"{latex(left)} {sign} {latex(right)}" for left, sign, right in claims]
    report = whole(comments(f"assume p > 0;constant c;{declare}") + proofs(map(display, formulas)))
    confirmed = [
        row for row in zip(formulas, claims, report.steps, strict=True) if row[2].status in CONFIRMED
    ]

    assert report.problems == ()
    assert len(confirmed) > len(claims) // 10
    false = [
        f"{formula} from {printed(step)}"
        for formula, claim, step in confirmed
        if fails_somewhere(*claim, step.premises)
    ]
    assert not false, "\n".join(false)


# For each type, the ways to make it: LaTeX, the types of the parts, and the value.
MAKERS = {
    "matrix": [
        ("({} + {})", ("matrix", "matrix"), np.add),
        ("({} {})", ("matrix", "matrix"), np.matmul),
        (r"({} \cdot {})", ("number", "matrix"), np.multiply),
        (r"({})^\top", ("matrix",), np.transpose),
        ("({})^2", ("matrix",), lambda a: a @ a),
        ("({})^{{-1}}", ("matrix",), np.linalg.inv),
        (r"({} ({})^\top)", ("vector", "vector"), np.outer),
    ],
    "vector": [
        ("({} - {})", ("vector", "vector"), np.subtract),
        ("({} {})", ("matrix", "vector"), np.matmul),
        (r"({} \cdot {})", ("number", "vector"), np.multiply),
    ],
    "number": [
        (r"(({})^\top {})", ("vector", "vector"), np.dot),
        (r"\langle {}, {} \rangle", ("vector", "vector"), np.dot),
        (r"\operatorname{{tr}}({})", ("matrix",), np.trace),
        (r"\det({})", ("matrix",), np.linalg.det),
        (r"\|{}\|_2", ("vector",), np.linalg.norm),
        (r"\|{}\|_F", ("matrix",), np.linalg.norm),
        (r"({} \cdot {})", ("number", "number"), np.multiply),
    ],
}
LETTERS = {"matrix": "ABS", "vector": "uvw", "number": "c"}
SHAPES = {"matrix": (3, 3), "vector": (3,), "number": ()}


def array_tree(chance, kind, depth):
    if not depth:
        return chance.choice(LETTERS[kind])
    maker = chance.choice(MAKERS[kind])
    return maker, *(array_tree(chance, part, chance.randrange(depth)) for part in maker[1])


def array_latex(tree):
    return tree if isinstance(tree, str) else tree[0][0].format(*map(array_latex, tree[1:]))


def array_value(tree, values):
    return (
        values[tree]
        if isinstance(tree, str)
        else tree[0][2](*(array_value(part, values) for part in tree[1:]))
    )


def shuffled(chance, tree):
    """The tree with two parts exchanged, a transpose put in, or an operation spread over a sum or a product."""
    if isinstance(tree, str):
        return (MAKERS["matrix"][3], tree) if tree in LETTERS["matrix"] else tree
    maker, *parts = tree
    if len(parts) == 2 and maker[1][0] == maker[1][1] and chance.random() < 0.6:
        return maker, *parts[::-1]
    at = chance.randrange(len(parts))
    if maker[1][at] == "matrix" and chance.random() < 0.3:
        parts[at] = (MAKERS["matrix"][3], parts[at])
    elif (
        maker[1] == ("matrix",)
        and len(parts[0]) == 3
        and parts[0][0][1] == ("matrix", "matrix")
        and maker in MAKERS["matrix"]
    ):
        inner, *factors = parts[0]
        return inner, *((maker, factor) for factor in chance.sample(factors, 2))
    else:
        parts[at] = shuffled(chance, parts[at])
    return maker, *parts


def arrays_differ(left, right):
    for model in range(3):
        draw = np.random.default_rng(model)
        values = {name: draw.normal(size=SHAPES[kind]) for kind, names in LETTERS.items() for name in names}
        values["S"] = values["S"] + values["S"].T
        with suppress(np.linalg.LinAlgError):
            sides = array_value(left, values), array_value(right, values)
            # A singular matrix that rounding made invertible gives huge values.
            if np.abs(sides).max() < 1e8 and not np.allclose(*sides, rtol=1e-6, atol=1e-6):
                return True
    return False


def test_no_false_identity_of_arrays_is_confirmed(whole):
    claims = []
    for chance in map(random.Random, SEEDS):
        left = array_tree(chance, chance.choice([*MAKERS]), chance.choice([2, 3, 4]))
        if (right := shuffled(chance, left)) != left:
            claims.append((left, right))
    formulas = [" = ".join(map(array_latex, claim)) for claim in claims]
    declared = comments(
        r"assume A, B, S \in \R^{d \times d};assume u, v, w \in \R^d;assume $S$ is symmetric;real c"
    )
    found = [*zip(formulas, claims, whole(declared + proofs(map(display, formulas))).steps, strict=True)]

    assert sum(step.status == PROVED for *_, step in found) > len(found) // 10
    assert sum(arrays_differ(*claim) for claim in claims) > len(found) // 10
    assert [
        (formula, printed(step))
        for formula, claim, step in found
        if step.status in CONFIRMED and arrays_differ(*claim)
    ] == []


@pytest.mark.parametrize(
    ("between", "formula", "status"),
    [
        (r"\input{missing}", r"x^2 + \C \ge 1", "conditional"),
        (r"\input{missing}", r"x^2 + \D \ge 1", "conditional"),
        (r"\input{../outside}", r"x^2 + \C \ge 1", "conditional"),
        (r"\input{missing}\renewcommand{\C}{2}", r"x^2 + \C \ge 1", "proved"),
        (r"\input{missing}", r"x^2 + 1 \ge 1", "proved"),
        ("", r"x^2 + \C \ge 1", "proved"),
    ],
)
def test_a_file_that_is_left_out_may_change_the_macros_before_it(whole, between, formula, status):
    (step,) = whole(r"\newcommand{\C}{1}\let\D=1" + between + "\n" + display(formula, "real x")).steps
    assert step.status == status
    assert ("changes no macro" in printed(step)) == (status == "conditional")


@pytest.mark.parametrize("term", [r"\tan(x)", r"\arcsin(x)", r"\sum_{i=1}^3 \cot(ix)"])
def test_a_step_on_a_function_that_may_lack_a_value_is_not_proved(checked, term):
    assert checked(display(f"{term} + 1 > {term}", "real x")).steps[0].status != "proved"


def test_a_condition_names_a_bound_index_by_its_letter(checked):
    formula = r"\E_{x \sim D}[\sum_{i=1}^n z_i f_i(x)] = \sum_{i=1}^n z_i \E_{x \sim D}[f_i(x)]"
    assert "$z_i$ does not vary" in printed(checked(display(formula)).steps[0])


@pytest.mark.parametrize(
    ("declare", "formula"),
    [
        (r"integer n;assume n \ge 1", r"\forall n \in \mathbb{Z}, n^3 \ge n"),
        ("integer k", r"\forall k \in \mathbb{R}, k^2 \ge k"),
        (r"integer n;assume n \ge 1", r"\forall n \in (0, 1), n^2 \ge n"),
        ("assume x > 0, y > 0", r"\forall (x, y) \in \mathbb{R}^2, (x + y)^2 \ge x^2 + y^2"),
        ("assume x > y", r"\forall x \in \mathbb{R}, 2x \ge x + y"),
        ("assume x > y", r"\forall x \in [0, 1], 2x \ge x + y"),
    ],
)
def test_a_declaration_does_not_narrow_a_claim_for_all_values(whole, declare, formula):
    (step,) = whole("\n" + display(formula, declare)).steps
    assert step.status == UNCHECKED or "claimed only where" in printed(step)


def test_cases_after_a_summand_are_not_cut_off_at_their_first_row(whole):
    cases = r"\left\{ \begin{aligned} 1, & \quad x > 0 \\ 8, & \quad x \le 0 \end{aligned} \right."
    (step,) = whole("\n" + display(rf"x^2 + 2 \ge 1 + {cases}", "real x")).steps
    assert step.status in FLAGGED


@pytest.mark.parametrize(
    "lead", ["For real $k > 0$,", "For every scalar $k > 0$,", "Whatever the real number $k > 0$,"]
)
def test_a_type_in_the_steps_own_sentence_doubts_a_declared_integer(whole, lead):
    (step,) = whole("\n" + comments("integer k") + lead + display(r"k^2 \ge k")).steps
    assert "claimed only where" in printed(step)


SEQUENCES = r"real a_i, b_i, c_{ij}, a;integer n, m;assume n \ge 1, m \ge 1"
ARRAYS = r"real a;assume x \in \R^d, y \in \R^d, z \in \R^d, A \in \R^{d \times d}"


@pytest.mark.parametrize(
    ("declare", "formula", "true", "false"),
    [
        (SEQUENCES, r"\sum_{i=1}^n a_i = \sum_{i=1}^n a_{#}", "n+1-i", "n-i"),
        (SEQUENCES, r"\sum_{i=1}^n a_i + \sum_{i=n+1}^{#} a_i = \sum_{i=1}^{#} a_i", "n+m", "m"),
        (SEQUENCES, r"\sum_{i=#}^n i = \frac{n(n+1) - # \cdot (# - 1)}{2}", "1", "m"),
        (SEQUENCES, r"\sum_{i=1}^n |a_i| \le \sum_{i=1}^{#} |a_i|", "n+m", "m"),
        (SEQUENCES, r"\sum_{i=1}^n # \le \sum_{i=1}^{n+m} #", "|a_i|", "a_i"),
        (SEQUENCES, r"\sum_{i=1}^n |# b_i| = # \sum_{i=1}^n |b_i|", "a^2", "a"),
        (SEQUENCES, r"\sum_{i=#}^n \sum_{j=1}^i c_{ij} = \sum_{j=1}^n \sum_{i=j}^n c_{ij}", "1", "2"),
        (SEQUENCES, r"\prod_{i=1}^n # a_i b_i = # \prod_{i=1}^n a_i \prod_{i=1}^n b_i", "", "2"),
        (ARRAYS, r"|x^\top y| \le \|x\|_{#} \|y\|_\infty", "1", r"\infty"),
        (ARRAYS, r"\|a x + y + z\|_2 \le # \|x\|_2 + \|y\|_2 + \|z\|_2", "|a|", "a"),
        (ARRAYS, r"\|A\|_{#}^2 = \mathrm{tr}(A^\top A)", "F", "2"),
    ],
)
def test_a_rule_proves_its_step_and_not_the_near_miss(whole, declare, formula, true, false):
    (meant,), (missed,) = (
        whole("\n" + display(formula.replace("#", each), declare)).steps for each in (true, false)
    )
    assert meant.status == PROVED
    assert missed.status != PROVED


def test_the_largest_of_negated_terms_bounds_no_square(whole):
    formula = r"\sum_{i=1}^n |a_i|^2 \le n (\max_{1 \le i \le n} -|a_i|)^2"
    (step,) = whole("\n" + display(formula, SEQUENCES)).steps
    assert step.status not in CONFIRMED
