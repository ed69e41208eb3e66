import json
import subprocess
import sys

import pytest

import symbound

PROOF = """\
from symbound.rules import *
from symbound.terms import *
tail = hoeffding(R(f) - R_hat(f), t)
bound = invert(tail, delta, gives="l*sqrt(log(1/delta)/(2*n))")
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(PROOF)
    return tmp_path


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_check_without_arguments_proves_everything_bundled(cli):
    run = cli("check", "--json")
    assert run.code == 0
    assert [(row["name"], row["status"]) for row in run.rows] == [
        (r.name, "proved") for r in symbound.results()
    ]
    assert all(
        row["bound"] and row["axioms"] and row["steps"][-1]["statement"] == row["statement"]
        for row in run.rows
    )


def test_check_prints_each_step_with_its_evidence(cli):
    out = cli("check", "theorem-5").out
    for expected in (
        "2. hoeffding",
        "Phi <= t, except with",
        "- axioms:",
        "- prover:",
        "60 digits, least slack",
    ):
        assert expected in out


def test_list_and_show(cli):
    assert "Uniform convergence over a finite class (theorem-5)" in cli("list").out
    assert cli("list", "--json").rows[0]["aliases"] == ["proposition-4"]
    out = cli("show", "covering").out
    assert "|Cover| <= m" in out and "markov: If X ≥ 0" in out and "eps    the radius of the cover" in out


def test_a_file_without_publish_reports_its_last_steps(cli, folder):
    (row,) = cli("check", "mine.py", "--json").rows
    assert (row["name"], row["status"], [s["line"] for s in row["steps"]]) == ("bound", "proved", [3, 4])
    assert cli("show", "mine.py:tail", "--json").rows[0]["bound"] == "t"


def test_a_failed_step_gives_its_place_reason_and_counterexample(cli, folder):
    (folder / "mine.py").write_text(PROOF.replace("2*n", "4*n"))
    run = cli("check", "mine.py")
    assert run.code == 1 and "mine.py:4: invert is refused" in run.out and "1. hoeffding" in run.out
    (row,) = cli("check", "mine.py", "--json").rows
    assert (
        row["status"] == "failed"
        and {"n", "delta"} <= set(row["failure"]["witness"])
        and row["failure"]["mends"]
    )


def test_results_before_a_failure_are_still_reported(cli, folder):
    (folder / "mine.py").write_text(PROOF + "publish(bound, 'good')\nderive(Phi <= 0)\n")
    assert [row["status"] for row in cli("check", "mine.py", "--json").rows] == ["proved", "failed"]
    assert cli("show", "mine.py:good").code == 1


def test_a_step_that_runs_out_of_time_is_unknown(cli, folder):
    (folder / "mine.py").write_text(
        PROOF + "lemma('log(1 - p + p*exp(h)) - p*h <= h**2/8', given='0 < p < 1')"
    )
    run = cli("check", "mine.py", "--timeout", "0.0001", "--json")
    assert (run.code, run.rows[-1]["status"]) == (3, "unknown")


def test_a_cited_fact_is_conditional_and_fails_only_strict(cli, folder):
    (folder / "mine.py").write_text(PROOF + "publish(derive(Phi <= 2, cite('A book', Phi <= 1)), 'two')")
    run = cli("check", "mine.py", "-q")
    assert run.code == 0
    assert run.out.startswith("two: conditional on\n  A book: Phi <= 1 [given n >= 1")
    assert cli("check", "mine.py", "--strict").code == 3


def test_what_a_file_prints_stays_out_of_the_json(cli, folder):
    (folder / "mine.py").write_text(PROOF + "print(bound)")
    run = cli("check", "mine.py", "--json")
    assert json.loads(run.out)["status"] == "proved" and "R(f)" in run.err


def test_a_file_as_windows_saves_it(cli, folder):
    (folder / "mes épreuves.py").write_bytes(("\ufeff# δ\n" + PROOF).replace("\n", "\r\n").encode())
    assert cli("check", "mes épreuves.py", "-q").out == "bound: proved\n"


def test_a_folder_runs_only_the_files_that_import_the_rules(cli, folder):
    (folder / "train.py").write_text("import symbound\nopen('ran', 'w')")
    assert cli("check", ".", "-q").out == "bound: proved\n"
    assert not (folder / "ran").exists()


def test_a_file_uses_its_neighbour(cli, folder):
    (folder / "more").mkdir()
    (folder / "mine.py").rename(folder / "more" / "mine.py")
    source = "import symbound\nfrom symbound.rules import relax\n"
    source += "x = relax(symbound.theorem('mine.py:bound'), 'l*sqrt(log(1/delta)/n)')"
    (folder / "more" / "next.py").write_text(source)
    assert cli("check", "more/next.py", "-q").out == "x: proved\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1/0", "mine.py:1: ZeroDivisionError: division by zero"),
        ("\ndef broken(:", "mine.py:2: SyntaxError"),
        ("raise SystemExit(0)", "mine.py:1: SystemExit"),
        ("def f(): f()\nf()", "RecursionError"),
        ("x = 1", "derives no theorem"),
        ("import symbound\nsymbound.theorem('mine.py')", "from itself"),
        (PROOF + "relax(bound, 'sqr(n)')", "mine.py:5: relax: sqr is not a known function"),
        (PROOF + "relax(bound, '(' * 99 + 'n' + ')' * 99)", "nested more than 50"),
        ("#" * 1_000_001, "the limit for a proof file"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_broken_file_gets_a_short_message(cli, folder, source, message):
    (folder / "mine.py").write_text(source)
    run = cli("check", "mine.py")
    assert run.code == 2 and message in run.err and "Traceback" not in run.err and len(run.err) < 300


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "finite-clas"], "Did you mean finite-class?"),
        (["show", "radamacher"], "Did you mean rademacher?"),
        (["check", "gone.py"], "Cannot read gone.py"),
        (["check", "mine.pyy"], "Did you mean mine.py?"),
        (["check", "mine.py:bond"], "Did you mean bound?"),
        (["check", "mine.py", "--timeout", "0"], "time limit"),
        (["check", "mine.py", "--html", "mine.py"], "ends in .html"),
    ],
)
def test_bad_arguments_exit_2(cli, folder, arguments, message):
    run = cli(*arguments)
    assert run.code == 2 and message in run.err


def test_one_bad_target_does_not_stop_the_others(cli):
    run = cli("check", "nothing-here", "symmetrization", "-q")
    assert (run.code, run.out) == (2, "symmetrization: proved\n")


def test_a_command_about_one_result_checks_only_what_it_needs():
    code = (
        "import symbound.api.find as f; f.theorem('theorem-11'); print(*sorted(l.name for l in f._checked))"
    )
    assert run_python(code) == "rademacher symmetrization\n"


@pytest.mark.parametrize("targets", [(), ("finite-class",), ("mine.py",)])
def test_a_bad_time_limit_is_one_error_that_blames_no_step(cli, folder, targets):
    run = cli("check", *targets, "--timeout", "0")
    assert run.code == 2
    assert run.err == "error: The time limit must be above 0 and at most 1,000,000 seconds, not 0.0.\n"


def test_help_imports_nothing_heavy():
    code = (
        "import sys; from symbound.cli.app import app; app(['--help'], standalone_mode=False);"
        "print('loaded:', *{'sympy', 'z3', 'flint', 'numpy', 'mpmath'} & set(sys.modules))"
    )
    assert run_python(code).endswith("loaded:\n")


def test_the_version_and_the_module_entry_point():
    done = subprocess.run(
        [sys.executable, "-m", "symbound", "--version"], capture_output=True, text=True, check=True
    )
    assert done.stdout == f"symbound {symbound.__version__}\n"
