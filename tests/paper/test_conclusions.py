"""What is concluded: a theorem's statement, the probability that it claims, an inverted tail bound, a rate."""

import pytest

from tests.paper.writing import CONDITIONAL, CONFIRMED, FLAGGED, SUSPECT, UNCHECKED, display, printed


def theorem(statement, proof):
    return f"\\begin{{theorem}}{statement}\\end{{theorem}}\n\\begin{{proof}}{proof}\\end{{proof}}\n"


def likely(failure, formula, by="By Hoeffding's inequality"):
    return f"{by}, with probability at least $1 - {failure}$, {display(formula + '.')}"


@pytest.mark.parametrize(
    ("bound", "status"),
    [(r"2B \sqrt{T}", CONDITIONAL), (r"3B \sqrt{T}", CONDITIONAL), (r"B \sqrt{T}", SUSPECT), ("2B", SUSPECT)],
)
def test_a_statement_is_compared_with_the_end_of_its_proof(whole, bound, status):
    proof = display(r"R(u) \le Q(u) + B \sqrt{T} \le 2B \sqrt{T}.")
    first, *_ = whole(theorem("Let $B > 0$. Then" + display(rf"R(u) \le {bound}."), proof)).steps
    assert first.status == status
    assert status != SUSPECT or first.mends == (r"Likely, the right side should be $2 B \sqrt{T}$.",)


@pytest.mark.parametrize(
    ("definition", "reached", "stated", "is_confirmed"),
    [
        ("Let $Q(x) = x + u$, where $u = z^2$.", "Q(y)", "y + z^2", True),
        ("Let $Q(x) = x + u$, where $u = z^2$.", "Q(y)", "y + y^2", False),
        (r"Let $Q(x) = \sup_z h(x, z)$.", "Q(z)", r"\sup_z h(z, z)", False),
    ],
)
def test_a_proofs_abbreviations_are_written_out(whole, definition, reached, stated, is_confirmed):
    first, *_ = whole(theorem(display(rf"S \le {stated}."), definition + display(rf"S \le {reached}."))).steps
    assert (first.status in CONFIRMED) == is_confirmed


def test_an_argument_goes_under_a_mean_only_if_it_is_fixed_there(whole):
    proof = r"Let $Q(x) = \E[h(x, Z)]$." + display(r"S \le Q(Z).")
    first, *_ = whole(theorem(display(r"S \le \E[h(Z, Z)]."), proof)).steps
    assert "$Z$ does not vary under the expectation" in [each.text for each in first.premises]


@pytest.mark.parametrize(
    ("subject", "proof", "reached", "less"),
    [
        (
            "R",
            r"Write $a = \|w\|^2$ for short."
            + display(r"R \le B \sum_{t=1}^T \frac1t - a \le B \sum_{t=1}^T \frac1t.")
            + "Also"
            + display(r"\sum_{t=1}^T \frac1t \le 1 + \log T."),
            r"B (1 + \log T)",
            r"B \log T",
        ),
        (
            r"V^\pi(s) - U^\pi(s)",
            display(r"V^\pi(s) - U^\pi(s) \le W^\pi(s) - U^\pi(s) \le 2 B T."),
            "2 B T",
            "B T",
        ),
        ("R", display(r"\frac{B R}{2} \le B^2 T."), "2 B T", "B T"),
        (r"\|w\|", display(r"\|w\|^2 - B^2 T \le 3 B^2 T."), r"2 B \sqrt{T}", r"B \sqrt{T}"),
        ("R", display(r"R \le B / s + s B T^2.") + "At its best," + display(r"R \le 2 B T."), "2 B T", "B T"),
    ],
    ids=["an abbreviation", "an ambiguous subject", "a multiple", "a square", "two bounds"],
)
def test_a_statement_is_compared_with_the_last_bound_of_its_subject(whole, subject, proof, reached, less):
    papers = (theorem("Let $B > 0$." + display(rf"{subject} \le {each}."), proof) for each in (reached, less))
    assert [whole(paper).steps[0].status for paper in papers] == [CONDITIONAL, SUSPECT]


@pytest.mark.parametrize(
    "proof",
    [
        r"For every $n \ge 1$, \[ R \le B + \frac{B}{n}. \] Letting $n \to \infty$ proves the claim.",
        r"For every $n \ge 1$, \[ R - \frac1n \le B. \] As $n$ is arbitrary, we are done.",
        r"By Lemma 1, \[ R \le S. \] Also \[ S \le U. \] Also \[ U \le B. \] The trivial bound is \[ R/T \le B. \]",
        r"By Lemma 1, \[ 2R \le 6B, \] so it is finite. Hence \[ R = R_0. \] The right side is at most $B$.",
        r"Suppose, for contradiction, that $R > B$. Then \[ R + B \le 3B. \] This contradicts Lemma 2.",
        r"Let $0 < p < 1$. For the converse, \[ R \log p \le 2 B \log p. \]",
    ],
)
def test_a_bound_that_a_proof_only_passes_is_not_what_it_reaches(whole, proof):
    assert whole(theorem("Let $B > 0$. Then" + display(r"R \le B."), proof)).steps[0].status not in FLAGGED


def test_a_statement_follows_from_two_displays(whole):
    proof = display(r"R(u) \le Q(u) + 1.") + "Also" + display(r"Q(u) \le 2B.")
    assert whole(theorem(display(r"R(u) \le 2B + 1."), proof)).steps[0].status == CONDITIONAL
    assert whole(theorem(display(r"R(u) \le B + 1."), proof)).steps[0].status == SUSPECT


@pytest.mark.parametrize(
    "case",
    ["Suppose that $x < 1$.", "Let $x < 1$.", "Take $x = 1/2$.", "Assume first that the class is finite."],
)
def test_one_case_does_not_confirm_a_statement(whole, case):
    claim = display(r"R(x) \le x.")
    assert whole(theorem(claim, f"{case} Then {claim}")).steps[0].status == UNCHECKED


@pytest.mark.parametrize(("bound", "is_flagged"), [(r"R \sqrt{m}", False), (r"\sqrt{R m}", True)])
def test_a_statement_is_compared_after_rearranging(whole, bound, is_flagged):
    text = theorem("Let $R > 0$." + display(rf"\|v\| \le {bound}."), display(r"\|v\|^2 \le m R^2."))
    assert (whole(text).steps[0].status in FLAGGED) == is_flagged


def test_a_flagged_display_does_not_confirm_a_statement(whole):
    claim = display(r"(a + b)^2 \le a^2 + b^2.")
    assert {step.status in FLAGGED for step in whole(theorem("Let $a, b > 0$." + claim, claim)).steps} == {
        True
    }


@pytest.mark.parametrize(
    ("each", "by", "status"),
    [
        (r"\delta/2", "By Bernstein's inequality", CONDITIONAL),
        (r"\delta", "By Bernstein's inequality", SUSPECT),
        (r"\delta", "Hence", UNCHECKED),
    ],
)
def test_failure_probabilities_add_up(whole, each, by, status):
    statement = likely(r"\delta", r"U(S) + V(S) \le a + b", "Then")
    proof = likely(each, r"U(S) \le a") + likely(each, r"V(S) \le b", by)
    first, *_ = whole(theorem(statement, proof)).steps
    assert first.status == status
    assert status != SUSPECT or first.mends == (
        r"Likely, the probability should be at least $1 - 2 \delta$.",
    )


def assumption(text):
    return f"\\begin{{assumption}}{text}\\end{{assumption}}\n"


@pytest.mark.parametrize(("failure", "status"), [(r"2\delta", CONDITIONAL), (r"\delta", SUSPECT)])
def test_the_probabilities_of_assumptions_add_up(whole, failure, status):
    text = "".join(assumption(rf"With probability at least $1 - \delta$, ${x} \le 1$.") for x in "UV")
    assert whole(text + likely(failure, r"U + V \le 2", "Then")).steps[-1].status == status


def test_a_conditional_probability_is_no_plain_one(whole):
    text = assumption(r"Given $G$, with probability at least $1 - \delta$, we have $Y \le 1$.")
    assert whole(text + likely(r"\delta", r"2Y \le 2", "Then")).steps[-1].status == UNCHECKED


def test_a_proof_that_narrows_a_hypothesis_shows_only_a_case(whole):
    statement = r"Let $k \ge 0$ and suppose that $k x \le k y$. Then" + display(r"x \le y.")
    proof = "For $k > 0$ we divide:" + display(r"x = \frac{k x}{k} \le \frac{k y}{k} = y.")
    assert not any(
        "display" in premise.whence for premise in whole(theorem(statement, proof)).steps[0].premises
    )


def test_one_display_is_one_event(whole):
    proof = likely(r"\delta", r"U(S) \le V(S) \le a")
    assert whole(theorem(likely(r"\delta", r"U(S) \le a", "Then"), proof)).steps[0].status == CONDITIONAL
    assert whole(theorem(likely(r"\delta/2", r"U(S) \le a", "Then"), proof)).steps[0].status == SUSPECT


@pytest.mark.parametrize(
    "statement",
    [
        r"With probability at least $1 - \delta$, for all $f \in F$," + display(r"R(f) \le a."),
        r"With probability at least $1 - \delta$," + display(r"\sup_{f \in F} R(f) \le a."),
        display(r"R(f) \le a."),
    ],
)
def test_a_likely_bound_for_one_function_is_neither_uniform_nor_sure(whole, statement):
    assert whole(theorem(statement, likely(r"\delta", r"R(f) \le a"))).steps[0].status not in CONFIRMED


TAIL = r"Let $\delta \in (0, 1)$. For $u > 0$," + display(r"\Pr(W(S) > u) \le 2 e^{-n u^2}.")


@pytest.mark.parametrize(("inside", "status"), [("2", CONDITIONAL), ("1", SUSPECT)])
@pytest.mark.parametrize(
    "words", [r"The right side equals $\delta$ when", r"Setting this to $\delta$ and solving gives"]
)
def test_a_tail_bound_is_solved_for_its_threshold(checked, words, inside, status):
    solution = display(rf"u = \sqrt{{\log({inside}/\delta)/n}}.")
    assert checked(TAIL + words + solution).steps[-1].status == status


@pytest.mark.parametrize(("inside", "status"), [("2", CONDITIONAL), ("4", CONDITIONAL), ("1", SUSPECT)])
def test_a_tail_bound_is_inverted(checked, inside, status):
    step = checked(TAIL + likely(r"\delta", rf"W(S) \le \sqrt{{\log({inside}/\delta)/n}}", "So")).steps[-1]
    assert step.status == status


def test_a_tail_bound_is_not_inverted_outside_its_range(checked):
    tail = TAIL.replace("u > 0", "0 < u < 1")
    step = checked(tail + likely(r"\delta", r"W(S) \le \sqrt{\log(2/\delta)/n}", "So")).steps[-1]
    assert step.status not in CONFIRMED


@pytest.mark.parametrize(
    ("text", "formula", "status"),
    [
        (r"As $k \to \infty$,", r"\log(3k + 1) = \Theta(\log k)", CONDITIONAL),
        (r"As $k \to \infty$,", r"k \log k = O(k)", SUSPECT),
        (r"As $x \to 0$,", r"x^2 + 2x = O(x)", CONDITIONAL),
        (r"As $x \to 0$,", r"x^2 + 2x = O(x^2)", SUSPECT),
        ("", r"\frac{3B}{\sqrt n} + \frac{\log n}{n} = O(n^{-1/2})", CONDITIONAL),
        ("", r"\sqrt{\frac{d \log n}{n}} = \tilde O(\sqrt{d/n})", CONDITIONAL),
        ("", r"\sqrt{nd} \lesssim n + d", CONDITIONAL),
        ("", r"n^2 - 5n = \Omega(n^2)", CONDITIONAL),
        ("", r"\log n = o(n)", CONDITIONAL),
        ("", r"L + \frac{2}{n} + O(1/n^2) \le L + O(1/n)", CONDITIONAL),
        (
            "",
            r"\frac{\log(1/\delta)}{\epsilon} = O\left(\frac{\log(1/\delta)}{\epsilon^2}\right)",
            CONDITIONAL,
        ),
        (r"Let $\eta = 1/\sqrt T$.", r"\frac{D^2}{\eta} + \eta G^2 T = O(\sqrt T)", CONDITIONAL),
        (r"Let $\eta = 1/T$.", r"\frac{1}{\eta} + \eta T = O(\sqrt T)", SUSPECT),
        ("", r"\sqrt{\frac{d}{n}} \lesssim \frac{d}{n}", SUSPECT),
        ("", r"\sum_{t=1}^T \frac{1}{\sqrt t} = O(\sqrt T)", CONDITIONAL),
        ("", r"\sum_{t=1}^T \frac{1}{t} = \Theta(\log T)", CONDITIONAL),
        ("", r"\sum_{t=1}^T \frac{1}{\sqrt t} = O(\log T)", SUSPECT),
        # Each of these is false as it stands, and authors mean something else by it.
        ("", r"\sqrt{dT} + d = O(\sqrt{dT})", UNCHECKED),
        ("", r"n \log n = O(n)", UNCHECKED),
        ("Suppose that", r"n^2 = O(n)", UNCHECKED),
        ("", r"x^2 = O(x)", UNCHECKED),
        ("", r"(n + 1) - n = \Omega(n)", UNCHECKED),
        ("", r"2n = o(n)", UNCHECKED),
        ("", r"\frac{1}{O(n)} = O(1/n)", UNCHECKED),
        ("", r"\Omega(n) = O(n)", UNCHECKED),
        ("", r"\tilde O(n) = O(n)", UNCHECKED),
        ("", r"\log(1 + 1/n) = \Theta(1)", UNCHECKED),
    ],
)
def test_rates(checked, text, formula, status):
    assert checked(text + display(formula)).steps[-1].status == status


@pytest.mark.parametrize(("rate", "status"), [(r"\sqrt{T}", CONDITIONAL), (r"\log T", SUSPECT)])
def test_the_rate_of_a_statement_is_that_of_its_proof(whole, rate, status):
    text = theorem(display(rf"R(u) = O({rate})."), display(r"R(u) \le 3 \sqrt{T} + 1."))
    assert whole(text).steps[0].status == status


def test_the_letters_that_grow_are_printed(checked):
    (step,) = checked(display(r"\frac{B d}{n} + \frac{1}{n^2} = O(d/n)")).steps
    assert printed(step) == "$d$, $n$ grow; $B$ is fixed and positive"


def test_each_theorem_has_a_line_in_the_summary(cli, written, whole):
    text = theorem(display(r"R(u) \le 2."), display(r"R(u) \le 1 + 1 = 2."))
    (summary,) = whole(text).theorems
    assert (summary.confirmed, summary.tested, summary.flagged, summary.unchecked) == (2, 0, 0, 1)
    assert "Theorem: 2 confirmed, 0 tested, 0 flagged, 1 unchecked" in cli("check", written(text)).out


@pytest.mark.parametrize(("second_uses", "is_circular"), [(r"By Lemma~\ref{a},", True), ("Plainly", False)])
def test_lemmas_that_use_each_other_are_said_to_rest_on_themselves(whole, second_uses, is_circular):
    last = "2 f(x)" if is_circular else "-f(x)^2"
    first, second = whole(
        r"\begin{lemma}\label{a} For all $x$, \[ f(x) \le 0. \] \end{lemma}"
        r"\begin{proof} By Lemma~\ref{b}, \[ f(x) \le 2 f(x) - f(x) \le 0. \] \end{proof}"
        r"\begin{lemma}\label{b} For all $x$, \[ 2 f(x) \le 0. \] \end{lemma}"
        rf"\begin{{proof}} {second_uses} \[ 2 f(x) = {last} \le 0. \] \end{{proof}}"
    ).theorems
    assert first.rests_on
    assert first.is_circular == second.is_circular == is_circular
    assert str(first).endswith("and so on itself") == is_circular
