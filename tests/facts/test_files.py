"""A user's own facts, and the command that lists them."""

import json
import subprocess
import sys

import pytest

from symbound import InputError, check_paper, list_facts

OWN = r"""format = 1

[hardy]
title = "Hardy's inequality"
aliases = ["Hardy"]
source = "Hardy, Littlewood and Pólya, Inequalities (1934)"
real = ['a_i']
integer = ['n']
if = ['a_i > 0']
then = '\sum_{i=1}^n (\frac{1}{i} \sum_{j=1}^i a_j)^2 \le 4 \sum_{i=1}^n a_i^2'
"""
STEP = r"\[ \sum_{t=1}^T (\frac1t \sum_{s=1}^t g_s)^2 \le FACTOR \sum_{t=1}^T g_t^2 \]"


@pytest.fixture
def file(tmp_path):
    def write(text, name="facts.toml", **options):
        (tmp_path / name).write_text(text, **{"encoding": "utf-8", **options})
        return tmp_path / name

    return write


def symbound(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "symbound", *map(str, arguments)], capture_output=True, text=True
    )


def test_a_step_follows_from_a_users_fact_only_as_it_is_stated(file):
    def step(factor, facts):
        paper = file(
            "Suppose that $g_t > 0$ for all $t$. Then " + STEP.replace("FACTOR", factor), "paper.tex"
        )
        return check_paper(paper, facts=facts).steps[0]

    assert step("4", ()).status == "unchecked"
    assert step("4", file(OWN)).reason == "By Hardy's inequality."
    assert step("", [file(OWN)]).status != "conditional"
    # The cache must not keep the verdict of another file.
    assert step("4", file(OWN.replace(r"\le 4", r"\le 5"))).status != "conditional"


def test_a_file_saved_on_windows_is_the_same(file):
    saved = file(OWN, "other.toml", encoding="utf-8-sig", newline="\r\n")
    assert (
        list_facts("hardy", files=saved)[0].conclusion == list_facts("hardy", files=file(OWN))[0].conclusion
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "must start with the line `format = 1`"),
        ("format = 1", "format = 2", "has format 2"),
        ("[hardy]", "", "stands outside a fact"),
        ("[hardy]", "[markov]", "another fact is named"),
        ("then =", "than =", "`than` is no key"),
        ("integer = ['n']", "", "n has no type"),
        ("integer = ['n']", "integer = ['n', 'a_i']", "two types"),
        ("integer = ['n']", "integer = ['n + 1']", "is no letter"),
        ("integer = ['n']", "integer = 3", "must be a list"),
        ("'a_i > 0'", r'"a_i \ge 0"', "single quotes"),
        ("'a_i > 0'", r'"\frac12 < a_i"', "single quotes"),
        ("'a_i > 0'", "'a_i'", "states nothing"),
        ("'a_i > 0'", "'$a_i is large'", "odd number"),
        ("'a_i > 0'", "'a_i > (0'", "was not read"),
        (r"\le 4", "+ 4", "one equation or inequality"),
        ("integer = ['n']", "integer = ['n']\nrandom = 'a_i'\nvector = 'a_i'", "two types"),
        ("if = ['a_i > 0']", "if = ['a_i > 0', 'k > n']\nany = 'k'", "k stands only in a hypothesis"),
    ],
)
def test_a_mistake_in_a_file_is_named(file, old, new, message):
    with pytest.raises(InputError, match=message) as raised:
        list_facts(files=file(OWN.replace(old, new)))
    assert "facts.toml" in str(raised.value)


def test_the_command_lists_facts_and_shows_one_in_full(file):
    rows = [
        json.loads(line) for line in symbound("facts", "--json", "--facts", file(OWN)).stdout.splitlines()
    ]
    trust = {row["name"]: row["trust"] for row in rows}
    assert [trust[name] for name in ("hardy", "markov", "theorem-finite-class")] == [
        *("taken on trust", "tested on instances", "proved by the kernel")
    ]
    assert r"then \Pr[X \ge t] \le \frac{\mathbb{E}[X]}{t}" in symbound("facts", "Markov").stdout
    missing = symbound("facts", "zorn")
    assert (missing.returncode, missing.stdout) == (2, "") and "No fact has 'zorn'" in missing.stderr
