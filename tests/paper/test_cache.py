"""A verdict from the cache is the one that a cold run gives."""

import json
import sqlite3
import zlib
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import pytest

from symbound.api.paper import check_paper
from symbound.paper.cache import codec, store
from symbound.paper.judge import allowance, bench
from symbound.tex.atoms import Atom, Shape, content_of

PAPER = r"""\documentclass{article}\usepackage{amsmath,amsthm}\newtheorem{lemma}{Lemma}
\newcommand{\bound}{2ab}
\begin{document}
% symbound: assume a > 0, b > 0
\begin{proof} \[ a^2 + b^2 \ge \bound \] \end{proof}
\begin{lemma}\label{one} Let $t \ge 2$. Then \[ t^2 \ge 2t. \] \end{lemma}
\begin{proof}
\begin{align*} t^2 + t &\ge 2t + t \\ &\ge 6. \end{align*}
\end{proof}
\begin{proof} Let $x$ and $y$ be real numbers. Then
\[ x y + 1 = y x + 1. \]
\end{proof}
\begin{proof} \begin{align*} (a + b)^2 &= a^2 + 3ab + b^2 \\ &= a (a + 2b) + b^2 \end{align*} \end{proof}
\begin{proof} Let $z$ be a foo. Then \[ \sqrt{z} + 1 \le z + 2. \] \end{proof}
\end{document}
"""
EDITS = {
    "macro": ("{2ab}", "{3ab}"),
    "declaration": ("a > 0, b > 0", "a > 0"),
    "lemma": (r"Let $t \ge 2$", r"Let $t \ge 1$"),
    "type in words": ("be real numbers", "be matrices"),
    "remark far away": (r"\end{document}", r"Throughout this paper, all sums are modulo 2.\end{document}"),
    "earlier step": ("2t + t", "4t + t"),
    "skip": (r"\[ x y", "\n% symbound: skip\n\\[ x y"),
}


@pytest.fixture
def judged(monkeypatch):
    """The steps that were not taken from the cache."""
    found, judge = [], bench.judge
    monkeypatch.setattr(bench, "judge", lambda site, *rest: found.append(site.link) or judge(site, *rest))
    return found


@pytest.fixture
def check(tmp_path):
    def run(text, name="paper.tex", **options):
        (tmp_path / name).write_text(text)
        return check_paper(tmp_path / name, **options).steps

    return run


def verdicts(steps):
    return [(step.status, step.category, step.reason, step.premises) for step in steps]


@pytest.mark.parametrize("edit", EDITS)
def test_warm_and_cold_runs_agree_after_an_edit(check, edit):
    before, edited = check(PAPER), PAPER.replace(*EDITS[edit])
    warm = check(edited)
    assert warm == check(edited, cache=False)
    assert verdicts(warm) != verdicts(before)
    assert check(PAPER) == before


def test_moving_text_costs_nothing(check, judged):
    def introduced(paragraphs):
        return PAPER.replace("\\begin{document}", "\\begin{document}" + "We prove a lemma.\n\n" * paragraphs)

    check(introduced(2))
    moved = introduced(9).replace("\\begin{proof}", "% A comment.\n  \\begin{proof}")
    judged.clear()
    warm = check(moved, "renamed.tex")
    assert judged == []
    assert warm == check(moved, "renamed.tex", cache=False)
    assert any("renamed.tex:" in step.reason for step in warm)


def test_an_edit_leaves_other_proofs_alone(check, judged):
    check(PAPER)
    judged.clear()
    check(PAPER.replace("y x + 1", "1 + y x"))
    assert [link.position.line for link in judged] == [11]


def test_another_version_or_time_limit_starts_afresh(check, judged, monkeypatch):
    count = len(check(PAPER))
    check(PAPER, timeout=20)
    monkeypatch.setattr(bench, "code_version", lambda: "next")
    check(PAPER)
    assert len(judged) == 3 * count


def test_the_version_covers_each_file_of_the_package(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "__file__", str(tmp_path / "paper" / "cache" / "store.py"))
    versions = set()
    for text in ("one", "two"):
        (tmp_path / "facts.toml").write_text(text)
        versions.add(store.code_version.__wrapped__())
    assert len(versions) == 2


def test_no_cache_leaves_nothing(cli, tmp_path, cache_folder):
    (tmp_path / "paper.tex").write_text(PAPER)
    cold = cli("check", tmp_path / "paper.tex", "--no-cache")
    assert not cache_folder.exists()
    assert cli("check", tmp_path / "paper.tex") == cold
    assert [path.name for path in tmp_path.iterdir()] == ["paper.tex"]
    assert store.cache_file().is_relative_to(cache_folder) and store.cache_file().exists()


def test_what_the_clock_cut_short_is_not_kept(check, judged, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(allowance, "_CHECKS_BETWEEN_CLOCKS", 1)
        patch.setattr(allowance, "thread_time", iter(range(0, 10**9, 100)).__next__)
        assert {str(step.status) for step in check(PAPER)} == {"unchecked"}
    assert check(PAPER) == check(PAPER, cache=False)


def sql(statement, *values):
    with closing(sqlite3.connect(store.cache_file())) as connection, connection:
        return connection.execute(statement, values).fetchall()


def foreign_rows():
    for (step,) in sql("SELECT step FROM verdicts"):
        entry = [[["table", "symbol", ["record", "os", "system", {}]]], "", 1]
        sql(
            "UPDATE verdicts SET entry = ? WHERE step = ?",
            zlib.compress(json.dumps([step, entry]).encode()),
            step,
        )


DAMAGE = {
    "noise": lambda file: file.write_bytes(b"noise" * 1000),
    "cut": lambda file: file.write_bytes(file.read_bytes()[:5000]),
    "swapped rows": lambda _: sql("UPDATE verdicts SET entry = (SELECT min(entry) FROM verdicts)"),
    "text rows": lambda _: sql("UPDATE verdicts SET entry = 'proved'"),
    "foreign rows": lambda _: foreign_rows(),
    "another table": lambda _: sql("ALTER TABLE verdicts RENAME COLUMN entry TO other"),
    "a folder": lambda file: (file.unlink(), file.mkdir()),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_changes_no_result(check, damage):
    before = check(PAPER)
    DAMAGE[damage](store.cache_file())
    assert check(PAPER) == before


def test_a_cache_that_cannot_be_written_changes_no_result(check, monkeypatch, tmp_path):
    before = check(PAPER)
    monkeypatch.setattr(store, "_WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(store.cache_file())) as other_run:
        other_run.execute("BEGIN EXCLUSIVE")
        assert check(PAPER, timeout=11) == before
    monkeypatch.setenv("SYMBOUND_CACHE_DIR", str(tmp_path / "paper.tex" / "cache"))
    assert check(PAPER) == before


def test_the_oldest_entries_make_room(cache_folder, monkeypatch):
    monkeypatch.setattr(store, "MAX_BYTES", 100_000)
    with closing(store.Store(store.cache_file())) as kept:
        for number in range(1500):
            kept.add(str(number), "", [number * k * k for k in range(60)])
        assert (len([*kept.entries("0")]), len([*kept.entries("1499")])) == (0, 1)
    assert sum(file.stat().st_size for file in cache_folder.iterdir()) < 120_000


@pytest.mark.parametrize(
    "data",
    [["record", "subprocess", "Popen", {}], ["record", "symbound.prover.child", "Child", {}], ["what"], {}],
)
def test_only_records_are_decoded(data):
    with pytest.raises(codec.NotData):
        codec.decode(data)


def test_the_short_cut_for_atoms_covers_each_field():
    # Its parts and its note share the last place.
    assert len(content_of(Atom(Shape.SIGN, "=", 0, 1))) == len(fields(Atom)) - 1


def test_a_whole_proof_is_cached_and_its_places_move(check, judged):
    """It fails if a site or a finding gains a field that is no data, or a message names a bare line."""
    text = (Path(__file__).parents[1] / "data" / "proofs" / "gradient-descent.tex").read_text()
    text = text.partition("\\begin{theorem}")[0]
    check(text)
    judged.clear()
    warm = check("\n" * 7 + text)
    assert judged == []
    assert warm == check("\n" * 7 + text, cache=False)


def test_a_chain_with_a_step_that_was_not_read_is_cached(check, judged):
    text = r"\begin{align*} 2a &= a + a \\ &= \unknown a \\ &= 2a \end{align*}"
    first = check(text)
    assert [str(step.category) for step in first].count("not read") == 2
    judged.clear()
    assert (check(text), judged) == (first, [])


@pytest.mark.parametrize(
    ("formula", "plainly", "otherwise"),
    [
        (
            "A B = B A",
            "% symbound: real A, B",
            r"% symbound: assume A \in \mathbb{R}^{d \times d}, B \in \mathbb{R}^{d \times d}",
        ),
        (r"\log(e^x) = x", "% symbound: real x", "% symbound: real x, e"),
        (
            r"\sum_{t=1}^n \eta = n \eta",
            "% symbound: real \\eta\n% symbound: integer n\n% symbound: assume n \\ge 1",
            "% symbound: integer n\n% symbound: assume n \\ge 1\nLet $\\eta = 1/t$.",
        ),
    ],
)
def test_a_formula_that_comes_again_is_typed_by_its_new_place(check, formula, plainly, otherwise):
    text = "".join(
        f"\\begin{{proof}}\n{said}\nThen \\[ {formula} \\]\\end{{proof}}"
        for said in (plainly, otherwise, plainly)
    )
    confirmed = [step.status in ("proved", "conditional") for step in check(text, cache=False)]
    assert confirmed == [True, False, True]
