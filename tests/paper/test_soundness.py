"""Random moves on sums, expectations and suprema, most of them invalid, against small finite models.

Set SYMBOUND_SEEDS to try more.
"""

import math
import operator
import os
import random

from symbound.paper.case import BROKE_DOWN
from symbound.paper.checker import check_steps
from symbound.paper.source.reader import read_document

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


def fails_somewhere(left, sign, right):
    for model in range(12):
        at = {"model": model, "n": model % 4, "m": model % 3, "i": 2, "j": 1, "f": 0, "outcome": 0}
        try:
            a, b = value(left, at), value(right, at)
        except OverflowError:
            continue
        if not math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-7) and (
            sign == "=" or (a < b) != (sign == r"\le")
        ):
            return True
    return False


def test_no_false_step_is_proved(tmp_path):
    steps = []
    for seed in range(int(os.environ.get("SYMBOUND_SEEDS", 120))):
        chance = random.Random(seed)
        left = grown(chance, chance.choice([2, 3]))
        right = moved(chance, left)
        if left != right and shows_its_index(left):
            steps.append((left, chance.choice(["=", r"\le", r"\ge"]), right))
    proofs = (f"\\begin{{proof}}\\[ {latex(a)} {sign} {latex(b)} \\]\\end{{proof}}" for a, sign, b in steps)
    paper = tmp_path / "paper.tex"
    paper.write_text("% symbound: assume p > 0\n% symbound: constant c\n" + "\n".join(proofs))
    found = list(zip(steps, check_steps(read_document(paper)).steps, strict=True))

    assert not [step.position for _, step in found if BROKE_DOWN in step.reason]
    confirmed = [
        claim
        for claim, step in found
        if step.status in ("proved", "conditional") and all(premise.prose for premise in step.premises)
    ]
    assert len(confirmed) > len(steps) // 10
    assert [(latex(a), sign, latex(b)) for a, sign, b in confirmed if fails_somewhere(a, sign, b)] == []
