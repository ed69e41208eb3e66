"""Neither the number of processes nor the machine's load changes a verdict."""

from threading import Event, current_thread
from threading import enumerate as enumerate_threads

import pytest

from symbound.api.paper import check_paper
from symbound.errors import InputError
from symbound.formula.nodes import Variable, number
from symbound.paper.judge import allowance, bench, helpers, proof_search, schedule
from symbound.paper.judge.checker import Checker
from symbound.paper.judge.findings import Finding
from symbound.paper.report.step import Status
from symbound.paper.source.reader import read_document
from symbound.prover.decide import Cancelled, Claim, Effort, Verdict
from symbound.reason.conditions import OutOfTime, Share
from symbound.reason.confirm import Confirmer

PROOF = r"\begin{proof}\begin{align*} (a + %d)^2 &= a^2 + 4a + 4 \\ &\ge 4a \end{align*}\end{proof}"


@pytest.fixture
def paper(written):
    return written(
        "\n% symbound: assume a > 0\n\\[ 3a \\le 2a \\]" + "".join(PROOF % k for k in (2, 3, 2, 1))
    )


@pytest.fixture
def judged_here(monkeypatch):
    """Helpers start at once, and this process then leaves all runs to them while one lives."""
    found, judge, take = [], bench.judge, schedule.Schedule._take
    monkeypatch.setattr(bench, "judge", lambda site, *rest: found.append(site.link) or judge(site, *rest))
    monkeypatch.setattr(schedule.Schedule, "_is_worth_helpers", lambda _: True)

    def patient_take(self, choose):
        is_helper = current_thread() in self._threads
        return take(self, choose) if is_helper or not any(each.is_alive() for each in self._threads) else None

    monkeypatch.setattr(schedule.Schedule, "_take", patient_take)
    yield found
    helpers.end_helpers()


def test_helpers_give_the_same_verdicts_and_share_the_cache(paper, judged_here):
    shared = check_paper(paper, jobs=3)
    assert len(judged_here) == 1
    assert check_paper(paper, jobs=1) == shared
    assert len(judged_here) == 1
    assert check_paper(paper, jobs=1, cache=False) == shared


def test_the_work_of_a_helper_that_dies_is_done_here(paper, judged_here, monkeypatch):
    findings = helpers.Helper.judged

    def dying(self, run, earlier):
        yield next(findings(self, run, earlier))
        self.interrupt()
        raise EOFError

    monkeypatch.setattr(helpers.Helper, "judged", dying)
    report = check_paper(paper, jobs=2, cache=False)
    assert len(judged_here) == len(report.steps) - 1
    assert report == check_paper(paper, jobs=1, cache=False)


def test_a_short_paper_starts_no_helper(paper, monkeypatch):
    started = []
    monkeypatch.setattr(bench, "perf_counter", iter(range(10**6)).__next__)
    monkeypatch.setattr(schedule, "_SECONDS_TO_START", 10)
    monkeypatch.setattr(schedule, "take_helper", lambda: started.append(1))
    check_paper(paper, jobs=4)
    assert started == []


def test_helpers_start_at_once_only_for_a_paper_that_is_new_to_the_cache(paper, judged_here, monkeypatch):
    monkeypatch.setattr(schedule, "DISPLAYS_FOR_A_HELPER", 3)
    monkeypatch.setattr(schedule.Schedule, "_is_worth_helpers", lambda _: False)
    shared = check_paper(paper, jobs=2)
    assert judged_here == []
    helpers.end_helpers()
    assert check_paper(paper, jobs=2) == shared
    assert not helpers.has_idle_helper()


def test_cancelling_the_reading_ends_the_helpers_that_have_started(paper, monkeypatch):
    monkeypatch.setattr(schedule, "DISPLAYS_FOR_A_HELPER", 3)
    (cancel := Event()).set()
    before = set(enumerate_threads())
    with pytest.raises(Cancelled):
        Checker(read_document(paper), jobs=2, cancel=cancel)
    assert set(enumerate_threads()) <= before


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"\sum_{i=1}^n 2 a_i b_i \le \sum_{i=1}^n (a_i^2 + b_i^2)", "conditional"),
        (r"f(a) \le g(b)", "unchecked"),
    ],
)
def test_only_a_step_that_holds_on_instances_gets_the_long_search(written, monkeypatch, claim, status):
    searches, thoroughly = [], proof_search.ProofSearch.thoroughly
    monkeypatch.setattr(proof_search, "_FOR_PREMISES", Share(0, 0))
    monkeypatch.setattr(proof_search, "_FOR_FACTS", Share(0, 0))
    monkeypatch.setattr(
        proof_search.ProofSearch, "thoroughly", lambda self: searches.append(1) or thoroughly(self)
    )
    (step,) = check_paper(written(rf"Then \[ {claim} \]")).steps
    assert (step.status, len(searches)) == (status, status == "conditional")


def test_a_share_is_charged_only_for_its_own_work():
    budget, outer = allowance.Allowance(10, Event()), Share(0.01)
    with budget.limited(outer):
        with budget.limited(inner := Share(0.02)), pytest.raises(OutOfTime):
            for _ in range(1000):
                budget.check()
        budget.check()
    assert inner.has_run_out and not outer.has_run_out


def test_a_spent_share_ends_its_stage_rather_than_miss_a_contradiction():
    budget, x = allowance.Allowance(10, Event()), Variable("x")
    claim = Claim((number(1) <= 0,), (x > 1, x < 0))
    with budget.limited(Share(proving=0)), pytest.raises(OutOfTime):
        budget.ask(claim, Effort.QUICK)
    assert budget.ask(claim, Effort.QUICK).verdict is Verdict.VACUOUS


def test_each_step_is_reported_as_it_is_found(paper):
    found, counts = [], []
    report = check_paper(paper, found=found.append, progress=lambda *pair: counts.append((len(found), *pair)))
    assert found == list(report.steps)
    assert counts == [(done, done, 9) for done in range(1, 10)]


def test_cancelling_ends_the_reading_and_the_judging(paper):
    checker = Checker(read_document(paper), cancel=(cancel := Event()))
    with pytest.raises(Cancelled):
        checker.checked(found=lambda _: cancel.set())
    with pytest.raises(Cancelled):
        Checker(read_document(paper), cancel=cancel)


def test_work_runs_out_by_count_though_the_clock_stands_still(monkeypatch):
    monkeypatch.setattr(allowance, "thread_time", lambda: 0)
    budget = allowance.Allowance(1, Event())
    with pytest.raises(OutOfTime):
        for _ in range(10**6):
            budget.check()
    assert not budget.is_cut_short


def test_a_search_for_a_proof_that_runs_out_hides_no_slip(written, monkeypatch):
    def endless(self, *_):
        while True:
            self.budget.check()

    monkeypatch.setattr(Confirmer, "confirm", endless)
    (step,) = check_paper(
        written(r"Let $a, b$ be real numbers. Then \[ (a + b)^2 = a^2 + 3ab + b^2 \]")
    ).steps
    assert (step.status, bool(step.mends)) == ("suspect", True)


@pytest.mark.parametrize("jobs", [0, -1, 1.5, 1000])
def test_a_bad_number_of_jobs_is_refused(paper, jobs):
    with pytest.raises(InputError, match="number of jobs"):
        check_paper(paper, jobs=jobs)


@pytest.mark.parametrize("guess", [Status.REFUTED, Status.PROVED])
def test_a_draft_that_guessed_a_lemma_wrongly_is_judged_again(written, monkeypatch, guess):
    paper = written(
        r"""\begin{lemma} For all $x > 0$, \[ g(x) \le 2x. \] \end{lemma}
        \begin{lemma} Let $t > 0$. \end{lemma}
        \begin{proof} By the lemma, \[ g(t) + 1 \le 2t + 1. \] \end{proof}"""
    )
    in_order = check_paper(paper, cache=False)
    assert any(premise.unchecked for premise in in_order.steps[-1].premises)

    def last_first(self, _):
        return self._waiting.pop() if self._waiting else None

    monkeypatch.setattr(schedule.Schedule, "_take", last_first)
    monkeypatch.setattr(schedule, "_GUESS", Finding(guess))
    assert check_paper(paper) == in_order == check_paper(paper)
