import json
import signal
import subprocess
import sys
from itertools import count, islice

import pytest
import sympy

from symbound import InputError, prove_batch
from symbound.api.rows import MAX_LINE_LENGTH
from tests.prover.asking import HARD, NO_HURRY

ROWS = [
    {
        "id": "slower",
        "claim": "log(1 + x) >= 2*x/(2 + x)",
        "assume": ["x >= 0"],
        "integers": None,
        "note": "x",
    },
    {"id": 7, "claim": "δ² ≤ δ", "assume": "δ > 0"},
    {"claim": "n <= n**2", "integers": ["n"], "assume": ""},
]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]


@pytest.fixture
def batch(cli, tmp_path):
    def run(content, *options):
        path = tmp_path / "rows.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        jobs = [] if "--jobs" in options else ["--jobs", 2]
        return cli("prove", "--batch", path, "--timeout", NO_HURRY, *jobs, *options)

    return run


@pytest.mark.parametrize(
    "content",
    ["\n".join(LINES) + "\n", "\ufeff" + "\r\n".join(LINES), "\r".join(LINES), " \n".join(LINES) + "\n\n\n"],
    ids=["clean", "BOM and CRLF", "CR", "blank lines and spaces"],
)
def test_results_come_in_the_order_of_the_rows(batch, content):
    run = batch(content, "--json")
    found = [(row["id"], row["line"], row["verdict"]) for row in run.rows]
    assert found == [("slower", 1, "proved"), (7, 2, "refuted"), (None, 3, "proved")]
    assert (run.code, run.err) == (1, "2 proved, 1 refuted\n")


def test_text_output_and_mends(batch):
    assert [line.split(": ")[:2] for line in batch("\n".join(LINES)).out.splitlines()] == [
        ["slower", "proved"],
        ["7", "refuted"],
        ["line 3", "proved"],
    ]
    assert "\n  It holds for delta <= 1.\n" in batch(LINES[1], "--mend").out


BAD_ROWS = [
    (b'{"claim": "x >= 0"', "Not JSON"),
    (b'"x >= 0"', "A row is an object"),
    (b'{"id": 1}', 'no "claim"'),
    (b'{"claim": 3}', '"claim" takes text'),
    (b'{"claim": "x > 0", "assume": [1]}', '"assume" takes a list of texts'),
    (b'{"claim": "x > 0", "integers": ["2"]}', "not the name of a variable"),
    (b'{"claim": "x > 0", "claim": "x < 0"}', '"claim" twice'),
    (b'{"claim": "x >="}', "Expected a number"),
    (rb'{"claim": "\sqrt{x} > 0"}', "a backslash is written"),
    (rb'{"claim": "\frac{1}{2} > 0"}', r"LaTeX needs \\f"),
    ('{"claim": "x² >= 0"}'.encode("latin-1"), "not UTF-8"),
    (b'{"id": ' + b"[" * 100_000, "nested too deeply"),
    (b" " * MAX_LINE_LENGTH + b"{}", "longer than"),
]


def test_a_bad_row_gets_its_line_number_and_the_others_still_run(batch):
    good = LINES[2].encode()
    run = batch(b"\n".join([good, b"", *(row for row, _ in BAD_ROWS), good]), "--json")
    first, *errors, last = run.rows
    assert (run.code, first["verdict"], last["verdict"]) == (2, "proved", "proved")
    for line, (row, (_, reason)) in enumerate(zip(errors, BAD_ROWS, strict=True), 3):
        assert (row["verdict"], row["line"]) == ("error", line)
        assert row["message"].startswith(f"Line {line}: ")
        assert reason in row["message"]


@pytest.mark.parametrize(
    ("content", "options", "reason"),
    [
        ("", [], "has no rows"),
        (json.dumps(ROWS, indent=2), [], "is one JSON array"),
        (LINES[2].encode("utf-16"), [], "Save it as UTF-8"),
        (LINES[2], ["--jobs", 0], "The number of jobs must be"),
        (LINES[2], ["--assume", "n > 0"], "each row has its own"),
        (LINES[2], ["--lemma", "u < u"], "The lemma u < u cannot be used"),
    ],
)
def test_a_batch_that_cannot_run_says_why(batch, content, options, reason):
    run = batch(content, "--json", *options)
    assert (run.code, run.out) == (2, "")
    assert reason in run.err


def test_rows_in_python_may_hold_sympy_relations():
    x = sympy.Symbol("x")
    rows = [{"claim": x**2 >= x, "assume": x >= 1}, {"claim": x}, "x >= 0"]
    results = prove_batch(rows, jobs=1, lemmas="u <= u**2 if u >= 1", timeout=NO_HURRY)
    assert [result.decision.verdict for result in results] == ["proved", "error", "error"]


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        next(prove_batch(tmp_path / "none.jsonl"))


def test_results_stream_from_an_endless_source():
    rows = ({"id": index, "claim": f"x**2 + {index} >= 0"} for index in count())
    results = prove_batch(rows, jobs=2, timeout=NO_HURRY)
    assert [result.id for result in islice(results, 5)] == [0, 1, 2, 3, 4]
    results.close()
    assert next(rows)["id"] < 300


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_keeps_the_rows_so_far_and_stops_cleanly(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text("\n".join([LINES[2], *[json.dumps(HARD)] * 1000]), encoding="utf-8")
    # A shell that runs the tests in the background has them ignore the signal.
    program = "import signal as s; s.signal(s.SIGINT, s.default_int_handler); import symbound.cli.app as a; a.main()"
    command = [sys.executable, "-c", program, "prove", "--batch", path, "--json", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert json.loads(process.stdout.readline())["line"] == 1
            process.send_signal(signal.SIGINT)
            rest, errors = process.communicate(timeout=NO_HURRY)
        finally:
            process.kill()
    assert process.returncode == 130
    assert errors.startswith("Interrupted after ")
    assert len(errors.splitlines()) == 1
    assert all(json.loads(line)["verdict"] == "unknown" for line in rest.splitlines())
