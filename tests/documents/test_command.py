"""`symbound check` on papers, from the file to what is printed."""

import io
import sys

import pytest

from symbound.api.paper import check_paper
from symbound.cli import app
from symbound.cli.paper_report import progress_bar

PAPER = r"""\documentclass{article}\begin{document}% symbound: literal
% symbound: assume x > 0
\[ x \le 2x \]
	Voilà: \[ 3x \le 2x \]
Fix $y > 1$. Then \[ y \le y^2 \]
% symbound: skip
\[ x < 0 \]
\end{document}
"""


@pytest.fixture
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, name="my paper.tex"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    return write


def test_text_report(cli, paper):
    run = cli("check", paper(PAPER))
    assert run.code == 1
    assert "my paper.tex:3:6: proved\n" in run.out
    assert "\n    Voilà: \\[ 3x \\le 2x \\]\n                 ^\n" in run.out
    assert ":4:15: refuted: It fails at $x$ = " in run.out
    assert "(inline maths, my paper.tex:5:5)" in run.out
    assert "      % symbound: assume y" in run.out
    assert run.out.index(":7:6: unchecked: The author skipped") < run.out.index(":4:15: refuted")
    assert run.out.endswith("1 of 4 steps (25%) went unchecked, and may be right or wrong.\n")


def test_quiet_keeps_flags_and_the_summary(cli, paper):
    out = cli("check", "--quiet", paper(PAPER)).out
    assert out.startswith("my paper.tex:4:15: refuted")
    assert "my paper.tex:3" not in out
    assert "my paper.tex: 4 steps" in out


def test_json_has_only_steps_and_problems_go_to_standard_error(cli, paper):
    run = cli("check", "--json", paper(PAPER.replace("Fix", r"\input{gone}Fix")))
    assert [(row["line"], row["status"]) for row in run.rows] == [
        (3, "proved"), (4, "refuted"), (5, "conditional"), (7, "unchecked")
    ]  # fmt: skip
    assert list(run.rows[1]["witness"]) == ["x"]
    premises = [(item["origin"], item["line"]) for item in run.rows[2]["premises"]]
    assert premises == [("inline maths", 5), ("inferred", 5)]
    assert run.err.startswith("my paper.tex:5:1: warning: Cannot find gone.tex")


def test_the_comment_to_paste_turns_conditional_into_proved(paper):
    text = r"Fix $\delta \in (0, 1)$. Then" + "\n" + r"\[ \delta^2 \le \delta \]"
    [step] = check_paper(paper(text)).steps
    [mended] = check_paper(paper(text.replace("\n", f"\n{step.comment}\n"))).steps
    assert (step.status, mended.status) == ("conditional", "proved")


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("\\[ 1 < 2 \\]\n% symbound: skip\n\\[ 2 < 1 \\]", (0, 0)),
        (r"\[ \Pr[A] \le \Pr[B] \]", (0, 3)),
        (r"\input{gone} \[ 1 < 2 \]", (0, 3)),
        (r"\[ 2 < 1 \]", (1, 1)),
        (r"\def\a{\a}\a \[ 2 < 1 \]", (2, 2)),
        ("% symbound: asume x > 0", (2, 2)),
    ],
)
def test_exit_codes(cli, paper, text, codes):
    assert (cli("check", paper(text)).code, cli("check", "--strict", paper(text)).code) == codes


def test_encoding(cli, paper):
    name = paper(PAPER.encode("latin-1"))
    unnamed = cli("check", name)
    assert (unnamed.code, unnamed.err, "Voil\ufffd" in unnamed.out) == (1, "", True)
    assert "Voilà" in cli("check", name, "--encoding", "latin-1").out
    refused = cli("check", paper(PAPER.encode("utf-16")))
    assert (refused.code, "--encoding utf-16" in refused.err) == (2, True)


def test_a_paper_without_steps_says_so(cli, paper):
    assert "nothing was checked" in cli("check", paper("Only $x = y$.")).out


def test_source_lines_cannot_drive_the_terminal(cli, paper):
    assert "\x1b" not in cli("check", paper("\x1b]0;title\x07 \\[ 2 < 1 \\]")).out


def test_a_folder_gives_one_page(cli, paper, tmp_path):
    paper(PAPER)
    paper("$$ 1 < 2 $$", "notes.md")
    cli("check", ".", "--html", "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (html.count("<section>"), html.count("<article")) == (2, 5)


def test_progress_is_drawn_on_a_terminal(paper, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar("[paper]") as (progress, found):
        check_paper(paper(PAPER), progress=progress, found=found)
    assert "[paper]" in terminal.getvalue()
    assert "4/4" in terminal.getvalue()


@pytest.mark.parametrize(
    "flags",
    [
        ["--json"],
        ["-q", "--strict"],
        ["--no-cache", "--json", "--cache"],
        ["--root", "."],
        ["--root", "none"],
    ],
)
def test_flags_mean_the_same_with_and_without_an_option_that_takes_a_value(tmp_path, capsys, flags):
    paper = tmp_path / "paper.tex"
    paper.write_text(r"\documentclass{article}\begin{document}\[ f(a) \le g(b) \]\end{document}")
    runs = []
    for more in ([], ["--timeout", "10"]):
        with pytest.raises(SystemExit) as stop:
            app.main(["check", *flags, str(paper), *more])
        runs.append((stop.value.code, capsys.readouterr()))
    assert runs[0] == runs[1]
