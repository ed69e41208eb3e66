"""Several papers that are checked at once give the same reports, in the same order."""

from contextlib import nullcontext
from threading import enumerate as enumerate_threads

import pytest

from symbound.api import paper as api
from symbound.api.paper import check_paper, check_papers
from symbound.errors import InputError, InternalError
from symbound.paper.judge import batch, bench, helpers

PAPER = r"""\documentclass{article}\begin{document}
%% symbound: assume a > 0
\begin{align*} (a + %d)^2 &= a^2 + 4a + 4 \\ &\ge 4a \end{align*}
\end{document}"""


@pytest.fixture
def papers(tmp_path):
    paths = [tmp_path / f"{number}.tex" for number in range(1, 5)]
    for path in paths:
        path.write_text(PAPER % int(path.stem))
    return paths


@pytest.fixture
def judged_here(monkeypatch):
    """Helpers start for the shortest papers, and this process leaves all papers to them while one lives."""
    files, judge, take = set(), bench.judge, batch._Batch._take_first
    monkeypatch.setattr(
        bench, "judge", lambda site, *rest: files.add(site.link.position.file) or judge(site, *rest)
    )
    monkeypatch.setattr(batch, "DISPLAYS_FOR_A_HELPER", 1)
    monkeypatch.setattr(
        batch._Batch,
        "_take_first",
        lambda self: None if any(each.is_alive() for each in self._threads) else take(self),
    )
    yield files
    helpers.end_helpers()


def alone(papers):
    return [check_paper(path, jobs=1, cache=False) for path in papers]


def test_helpers_give_the_same_reports_and_share_the_cache(papers, judged_here):
    shared = [*check_papers(papers, jobs=3)]
    assert [*check_papers(papers, jobs=1)] == shared
    assert not judged_here
    assert shared == alone(papers)


def test_a_refusal_keeps_its_place(papers, judged_here, monkeypatch):
    monkeypatch.setattr(api, "_MOST_PAPERS_AHEAD", 3)
    first, refusal, *others = check_papers([papers[0], papers[0].with_stem("none"), *papers[1:]], jobs=2)
    assert isinstance(refusal, InputError) and "none.tex" in str(refusal)
    assert [first, *others] == alone(papers)


def test_the_paper_of_a_helper_that_dies_is_checked_here(papers, judged_here, monkeypatch):
    checked = helpers.Helper.checked

    def dying(self, document, *rest):
        if document.file == str(papers[2]):
            self.interrupt()
        return checked(self, document, *rest)

    monkeypatch.setattr(helpers.Helper, "checked", dying)
    reports = [*check_papers(papers, jobs=2, cache=False)]
    assert judged_here == set(map(str, papers[2:]))
    assert reports == alone(papers)


def test_a_paper_that_is_most_of_the_work_is_not_left_to_one_helper(papers, judged_here):
    papers[1].write_text(
        papers[1].read_text().replace(r"\end{document}", r"\[ a \le 2a \]" * 3 + r"\end{document}")
    )
    assert len([*check_papers(papers[:2], jobs=2)]) == 2
    assert judged_here == set(map(str, papers[:2]))


def test_an_error_comes_after_the_papers_before_it(papers, monkeypatch):
    def watch(name):
        def found(_):
            if name == str(papers[1]):
                raise InternalError("It broke.")

        return nullcontext((None, found))

    def last_first(self):
        paper = next(each for each in reversed(self._papers) if not each.is_taken)
        paper.is_taken = True
        return paper

    monkeypatch.setattr(batch._Batch, "_take_first", last_first)
    reports = check_papers(papers, jobs=2, watch=watch)
    assert next(reports).file == str(papers[0])
    with pytest.raises(InternalError, match="It broke"):
        next(reports)


def test_closing_the_reports_ends_the_helpers_at_work(papers, judged_here):
    alone(papers[:1])
    before = set(enumerate_threads())
    reports = check_papers(papers, jobs=2, cache=False)
    next(reports)
    reports.close()
    assert set(enumerate_threads()) <= before
