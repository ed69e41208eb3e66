import json

from symbound.api.explain import explain
from tests.export.tex import article, complaints
from tests.prover.asking import NO_HURRY, prove


def test_a_proof_in_text(cli):
    arguments = ("sqrt(a + n) <= sqrt(a) + sqrt(n)", "--assume", "a >= 0, n >= 1", "--integer", "n")
    first, *steps, last = cli("prove", *arguments, "--explain", "--timeout", NO_HURRY).out.splitlines()
    assert first == "Claim. If a >= 0, n >= 1, n is an integer, then sqrt(a + n) <= sqrt(a) + sqrt(n)."
    assert steps[0].startswith("  1. ")
    assert any(step.startswith("    1.1. ") for step in steps)
    assert last.startswith("proved: ")


def test_json_carries_the_explanation(cli):
    (row,) = cli("prove", "x**2 >= 0", "--latex", "--json", "--timeout", NO_HURRY).rows
    assert row["explanation"].startswith(r"\textbf{Claim.} $x^2 \ge 0$.")


def test_every_verdict_compiles(tmp_path):
    decisions = [
        prove("log(1 + x) >= 2*x/(2 + x)", "x >= 0"),
        prove("x**(1/x) <= 1.45", "1 <= x <= 4"),
        prove("t_max >= 0", ["t_max == sqrt(log(1/δ))", "0 < δ < 1"]),
        prove("log(2/δ) <= 2*log(1/δ)", "0 < δ < 1", mend=True),
        prove("sqrt(a) >= 0", mend=True),
        prove("n <= 0", ["n > 1", "n < 1"]),
        prove("Gamma(1/3)*Gamma(2/3) == 2*pi/sqrt(3)"),
    ]
    texts = [explain(decision, latex=True) for decision in decisions]
    assert r"\begin{enumerate}" in texts[0]
    assert r"fails at $\delta = 3/4$" in texts[3]
    assert r"holds for $\delta \le 1/2$" in texts[3]
    assert r"It needs $a \ge 0$" in texts[4]
    problems = complaints(article("\n\n".join(texts)), tmp_path)
    assert [problem for problem in problems if not problem.startswith("Overfull")] == []


def test_the_text_of_a_row_stays_text_in_latex(cli, tmp_path):
    rows = [{"id": "one\n\\nosuchcommand", "claim": "x**2 >= 0"}, {"claim": "x & y # $ \\nosuch{ <= 1"}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    run = cli("prove", "--batch", tmp_path / "rows.jsonl", "--latex", "--jobs", 1, "--timeout", NO_HURRY)
    assert r"\textbf{Error.}" in run.out
    assert [problem for problem in complaints(article(run.out), tmp_path) if problem.startswith("!")] == []
