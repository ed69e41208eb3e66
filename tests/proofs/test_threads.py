import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import symbound
from symbound.api import ahead, find
from symbound.errors import InputError
from symbound.kernel.nodes import Bound

PATIENCE = 60
PROOF = """\
from symbound.rules import *
from symbound.terms import *
tail = hoeffding(R(f) - R_hat(f), t)
"""


@pytest.fixture
def runs(monkeypatch):
    """Each bundled file that is run from now on, with its thread. None counts as checked yet."""
    seen, run_file = [], find.run_file

    def recorded(path):
        seen.append((path.stem, threading.current_thread()))
        return run_file(path)

    monkeypatch.setattr(find, "_checked", {})
    monkeypatch.setattr(find, "run_file", recorded)
    monkeypatch.setattr(ahead, "cores", lambda: 2)
    return seen


def test_a_thread_does_not_wait_for_one_that_works_on_another_term():
    both_inside = threading.Barrier(2, timeout=PATIENCE)

    class Index(int):
        def __hash__(self):
            both_inside.wait()
            return int(self)

    with ThreadPoolExecutor(2) as threads:
        hashes = list(threads.map(hash, [Bound(Index(0)), Bound(Index(1))]))
    assert hashes == [hash(Bound(0)), hash(Bound(1))]


def test_the_report_is_the_same_on_one_core_and_on_two():
    names = [listing.name for listing in symbound.results() if listing.aliases] + [
        "vc",
        "srm",
        "freedman",
        "margin",
    ]

    def report(cores):
        code = (
            f"from symbound.api import ahead; ahead.cores = lambda: {cores};"
            f"from symbound.cli.app import main; main(['check', '--explain', *{names}])"
        )
        return subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout

    assert report(2) == report(1)


def test_two_threads_share_the_work_and_run_only_what_is_needed_once(runs):
    names = ["covering", "rademacher", "theorem-11", "empirical-rademacher"]
    reports = symbound.check(*names)
    assert [report.name for report in reports] == ["covering", "rademacher", "rademacher", names[-1]]
    assert Counter(stem for stem, _ in runs) == Counter(
        ["covering", "finite_class", "rademacher", "symmetrization", "empirical_rademacher"]
    )
    (helper,) = {thread for _, thread in runs} - {threading.current_thread()}
    assert not helper.is_alive()


def test_a_few_results_share_one_prover_and_a_plain_check_converts_no_option():
    code = (
        "import sys, atexit; from symbound.prover import pool; from symbound.cli.start import main;"
        "atexit.register(lambda: print(len(pool._idle), 'pydantic' in sys.modules)); main()"
    )
    run = subprocess.run(
        [sys.executable, "-c", code, "check", "test-set", "-q", "chebyshev"], capture_output=True
    )
    assert run.stdout.splitlines()[-2:] == [b"2 proved", b"1 False"]


def test_threads_that_want_one_result_get_the_same_theorem(runs):
    with ThreadPoolExecutor(3) as threads:
        first, *others = threads.map(symbound.theorem, ["finite-class"] * 3)
    assert all(other is first for other in others)
    assert len(runs) == 1


def test_nothing_runs_beside_a_file_of_the_user(runs, tmp_path):
    (tmp_path / "mine.py").write_text(PROOF)
    reports = symbound.check("finite-class", tmp_path / "mine.py", "test-set", "occam")
    assert [report.status for report in reports] == ["proved"] * 4
    assert {thread for _, thread in runs} == {threading.current_thread()}


def test_an_error_in_the_second_thread_is_reported_in_its_place(runs, monkeypatch, cli):
    run_file = find.run_file

    def unreadable(path):
        if path.stem == "test_set":
            raise InputError("Cannot read it.")
        return run_file(path)

    monkeypatch.setattr(find, "run_file", unreadable)
    run = cli("check", "finite-class", "test-set", "--json")
    assert (run.code, run.err) == (2, "error: Cannot read it.\n")
    assert [row["name"] for row in run.rows] == ["finite-class"]


def test_the_time_limit_holds_in_the_second_thread(runs):
    reports = symbound.check("covering", "bernstein", "test-set", timeout=1e-9)
    assert [report.status for report in reports] == ["unknown"] * 3


def test_two_threads_may_run_one_file_of_the_user(tmp_path):
    (tmp_path / "mine.py").write_text(PROOF)
    with ThreadPoolExecutor(2) as threads:
        reports = list(threads.map(symbound.show, [tmp_path / "mine.py"] * 2))
    assert [report.status for report in reports] == ["proved"] * 2


def test_a_circle_through_a_thread_is_found(tmp_path):
    (tmp_path / "circle.py").write_text(
        "import symbound\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "with ThreadPoolExecutor() as threads:\n"
        "    itself = threads.submit(symbound.theorem, __file__).result()\n"
    )
    with pytest.raises(InputError, match="uses a theorem from itself"):
        symbound.check(tmp_path / "circle.py")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_a_forked_child_does_not_wait_for_a_thread_of_its_parent():
    code = f"""
import multiprocessing, threading, symbound
from symbound.api import find
inside, run_file = threading.Event(), find.run_file
find.run_file = lambda path: (inside.set(), threading.Event().wait())
threading.Thread(target=symbound.theorem, args=["test-set"], daemon=True).start()
inside.wait()
find.run_file = run_file
child = multiprocessing.get_context("fork").Process(target=symbound.theorem, args=["test-set"], daemon=True)
child.start()
child.join({PATIENCE})
print(child.exitcode)
"""
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "0\n"
    )
