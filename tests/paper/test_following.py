"""Steps that follow from a named fact or from the paper's own results, and their false neighbours."""

from dataclasses import replace
from pathlib import Path
from time import monotonic

import pytest

from symbound.facts.files import bundled
from symbound.facts.reading import laws_of
from symbound.reason.algebra import Variables
from symbound.reason.conditions import Budget, Fact
from symbound.reason.following.checker import Checker, Layer, Move, Rejected, Use
from symbound.reason.following.scope import Grounds, Scope
from symbound.reason.following.substitution import Drawn
from symbound.typed import operators as ops
from symbound.typed.terms import Apply, Variable
from symbound.typed.types import REAL
from tests.paper.writing import CONDITIONAL, CONFIRMED, FLAGGED, PROVED, UNCHECKED, printed

RISKS = (
    r"Let $Z_1, \dots, Z_n$ be i.i.d. and $0 \le \ell(f,z) \le 1$ for all $f, z$. "
    r"Put $R(f) := \E[\ell(f,Z_1)]$ and $\hat R(f) := \frac1n \sum_{i=1}^n \ell(f,Z_i)$."
)
LEMMA = (
    r"\begin{lemma} If $|Y| \le c$ and $\E[Y] = 0$, then for all $s > 0$, "
    r"\[ \E[e^{sY}] \le e^{s^2c^2/2}. \]\end{lemma}"
)
LINES = (Path(__file__).parents[1] / "data" / "following.txt").read_text(encoding="utf-8").splitlines()
STATUSES = {
    "confirmed": [CONDITIONAL],
    "proved": [PROVED],
    "flagged": FLAGGED,
    "unchecked": [UNCHECKED],
    "unconfirmed": [UNCHECKED, *FLAGGED],
}


@pytest.fixture
def last(whole):
    return lambda text: whole(text.replace("RISKS", RISKS).replace("LEMMA", LEMMA)).steps[-1]


@pytest.mark.parametrize("line", range(2, len(LINES) + 1))
def test_a_step_is_confirmed_and_its_false_neighbours_are_not(last, line):
    expected, text = LINES[line - 1].split(maxsplit=1)
    assert last(text).status in STATUSES[expected], text


def test_a_reason_names_each_fact_in_order_and_prints_what_was_not_supplied(last):
    step = last(RISKS + r" Fix $g \in F$. So \[ \Pr[R(g) - \hat R(g) \ge t] \le e^{-2nt^2} \]")
    assert step.reason.endswith(r"the definition of $\hat{R}(f)$, then Hoeffding's inequality.")
    origins = {premise.text: premise.origin for premise in step.premises}
    assert origins[r"the $\ell(g,Z_i)$ are independent"] == "stated"
    assert origins["Hoeffding's inequality (hoeffding-lower)"] == "fact"
    step = last(r"By Markov's inequality, \[ \Pr[X \ge t] \le \E[X] / t \]")
    assert step.status in CONFIRMED and r"X \ge 0" in printed(step)


def test_a_misquotation_is_given_its_right_form(last):
    step = last(RISKS + r" By Hoeffding's inequality, \[ \Pr[|R(g) - \hat R(g)| \ge t] \le e^{-2nt^2} \]")
    assert any(r"\le 2 \exp(-2 n t^2)$" in mend for mend in step.mends)


def test_a_choice_from_the_same_sample_is_named_as_the_cause(last):
    chosen = r" Let $g = \arg\min_{f \in F} \hat R(f)$. Then \[ \Pr[R(g) - \hat R(g) \ge t] \le e^{-2nt^2} \]"
    assert "from the same sample" in last(RISKS + chosen).reason


P, Q = Variable("p", REAL), Variable("q", REAL)
KL, BOUND = Apply(ops.BINARY_KL, Q, P), (Q - P) ** 2 * 2
PINSKER = laws_of(next(fact for fact in bundled() if fact.name == "pinsker"))[0]
MOVE = Move(Use(PINSKER, {"?p": P, "?q": Q}), (1,), (), BOUND)


def replayed(goal, move):
    variables, ranges = Variables(), [Fact(each) for each in (P > 0, P < 1, Q >= 0, Q <= 1)]
    grounds = Grounds(
        *(Budget(monotonic() + 60), lambda _: False, ranges, [], lambda _: 0, lambda _: []),
        *(None, variables, Drawn(goal, variables), frozenset()),
    )
    return Checker(grounds, lambda *_: [], lambda _: []).replay(goal, [move], Scope())


def test_the_checker_replays_a_sound_move():
    assert replayed(Q <= KL, MOVE) == (Q <= BOUND)


@pytest.mark.parametrize(
    ("goal", "changes"),
    [
        (Q >= KL, {}),
        (Q <= -KL, {"path": (1, 0)}),
        (Q <= (Q - 1) * KL, {"path": (1, 1)}),
        (Apply(ops.EQUAL, Q, KL), {}),
        (Q <= KL, {"replacement": BOUND * 2}),
        (Apply(ops.BINARY_KL, Q, P + 1) >= Q, {"use": Use(PINSKER, {"?p": P + 1, "?q": Q})}),
        (Q <= KL, {"use": Use(PINSKER, {"?p": P})}),
        (Q <= KL, {"path": (0,)}),
    ],
    ids=["sign", "negated", "factor", "equation", "constant", "hypothesis", "slot", "place"],
)
def test_the_checker_rejects_a_move_that_the_search_got_wrong(goal, changes):
    with pytest.raises(Rejected):
        replayed(goal, replace(MOVE, **changes))


def added(weight, slack=KL - BOUND):
    return replace(MOVE, path=(0,), replacement=Q + weight * slack, layers=(Layer(weight),))


def test_the_checker_adds_a_multiple_of_a_law():
    assert replayed(Q <= P, added(P)) == (Q + P * (KL - BOUND) <= P)


@pytest.mark.parametrize(
    ("goal", "move"),
    [
        (Q >= P, added(P)),
        (Q <= P, added(P - 1)),
        (Q <= P, added(P - Q)),
        (Q <= P, added(P / Q)),
        (Q <= P, added(P, KL - BOUND * 2)),
        (Apply(ops.EQUAL, Q, P), added(P)),
    ],
    ids=["sign", "negative", "either", "undefined", "slack", "equation"],
)
def test_the_checker_rejects_a_wrong_multiple(goal, move):
    with pytest.raises(Rejected):
        replayed(goal, move)


@pytest.mark.parametrize(("loss", "is_confirmed"), [("2", True), ("3", False)])
def test_a_statement_follows_from_the_ends_of_a_chain_and_a_definition(whole, loss, is_confirmed):
    report = whole(
        r"Put $r_k := \psi(x_k) - c$. "
        rf"\begin{{lemma}} We have \[ r_{{k+1}} \le r_k - {loss} g_k^2. \] \end{{lemma}}"
        r"\begin{proof} \begin{align*} \psi(x_{k+1}) &\le \psi(x_k) + \phi(x_k) \\"
        r"&\le \psi(x_k) - 2 g_k^2. \end{align*} Subtract $c$. \end{proof}"
    )
    statement = report.steps[0]
    assert (statement.status == CONDITIONAL) == is_confirmed
    assert not is_confirmed or any(premise.unchecked for premise in statement.premises)


@pytest.mark.parametrize("case", [r"In the equality case $u = 1$, so", r"In the worst case $u \le 1$. Then"])
def test_one_case_does_not_prove_a_theorem(whole, case):
    theorem = r"\begin{theorem} Let $u > 0$. Then \[ u^2 \le 2u. \] \end{theorem}"
    report = whole(theorem + r"\begin{proof} " + case + r" \[ u^2 \le u \le 2u. \] \end{proof}")
    assert report.steps[0].status not in CONFIRMED


def test_a_theorem_prints_a_range_that_was_guessed_in_its_proof(whole):
    report = whole(
        r"\begin{lemma}\label{l} If $0 \le z \le 1$ then \[ z^2 \le z. \] \end{lemma}"
        r"\begin{theorem} For all $z \ge 0$, \[ z^2 \le z + 1. \] \end{theorem}"
        r"\begin{proof} By Lemma~\ref{l}, \[ z^2 \le z \le z + 1. \] \end{proof}"
    )
    assert r"z \le 1" in printed(report.steps[1])


def test_a_claim_is_not_confirmed_by_its_equivalence_alone(last):
    step = last(r"Let $a, b$ be positive reals. Then $a + b \le a$, which is equivalent to \[ b \le 0. \]")
    assert step.status not in CONFIRMED or r"a + b \le a" in printed(step)


def test_the_law_of_a_sign_is_printed(last):
    step = last(r"Let $\sigma$ be a random sign with mean $1/2$. Then \[ \E[e^{s\sigma}] = \cosh(s). \]")
    assert step.status not in CONFIRMED or any("uniform random sign" in p.text for p in step.premises)


@pytest.mark.parametrize("claim", [r"b \le X \le a", r"X \le a, \quad i = 1, \dots, n"])
def test_a_probability_that_a_display_may_share_is_printed(last, claim):
    tails = r"Suppose $\Pr[X > a] \le \delta$ and $\Pr[X < b] \le \delta$. "
    step = last(tails + rf"With probability at least $1-\delta$, \[ {claim}. \]")
    assert step.status == CONDITIONAL and "for this relation alone" in printed(step)


@pytest.mark.parametrize(
    ("step", "status"),
    [(r"[x + 1/2] = x + 1/2", CONDITIONAL), (r"\{2x\} = 2x", CONDITIONAL), ("2[x + 1] = 2x + 2", PROVED)],
)
def test_needless_brackets_only_group_as_a_guess(last, step, status):
    assert last(f"\n% symbound: real x\n\\[ {step} \\]").status == status


@pytest.mark.parametrize(
    ("step", "guess"),
    [
        ("f[x] = f(x)", "square brackets"),
        ("f[x, x] = f(x, x)", "square brackets"),
        ("{x^2}' = (x')^2", "a mark"),
    ],
)
def test_notation_with_a_second_meaning_is_read_as_a_guess(last, step, guess):
    found = last(f"\n% symbound: real x, x'\n% symbound: function f\n\\[ {step} \\]")
    assert found.status == CONDITIONAL and guess in printed(found)


def test_sized_braces_that_are_needless_only_group_as_a_guess(last):
    assert "fractional part" in printed(last("\n% symbound: real x\n" + r"\[ \left\{ 2x \right\} = 2x \]"))


def test_a_probability_beside_a_row_may_be_shared_too(last):
    tails = r"Suppose $\Pr[X > a] \le \delta$ and $\Pr[X < b] \le \delta$. Then "
    step = last(tails + r"\[ b \le X \le a \quad \text{with probability at least } 1-\delta. \]")
    assert "for this relation alone" in printed(step)


def test_that_a_root_is_the_only_one_is_printed(last):
    text = r"Let $\delta>0$. We have \[ R \le x^2. \] The right side equals $\delta$ precisely when \[ x = %s. \]"
    assert "no other value" in printed(last(text % r"\sqrt{\delta}"))
    assert last(text % r"2\sqrt{\delta}").status in FLAGGED
