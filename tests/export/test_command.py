import errno
import os
from pathlib import Path

import pytest

import symbound


def test_the_command_prints_what_the_function_returns(cli):
    assert cli("latex", "theorem-5", "--proof").out == symbound.latex("finite-class", proof=True) + "\n"
    assert cli("latex", "-x/2", "--json").rows == [{"text": r"-\frac{x}{2}"}]
    assert cli("latex", "0 < delta <= 1").out == "0 < \\delta \\le 1\n"


def test_the_suffix_md_chooses_markdown(cli, tmp_path):
    assert cli("latex", "finite-class", "-o", tmp_path / "bound.md").out == ""
    assert (
        (tmp_path / "bound.md")
        .read_text(encoding="utf-8")
        .startswith(symbound.markdown("finite-class") + "\n\n<!--")
    )


def test_a_target_or_a_parameter_makes_a_corollary(cli):
    run = cli(
        "latex",
        "finite-class-tight",
        "--target",
        "0.05",
        *(f"--set={v}" for v in ("l=1", "delta=0.05", "card=1000")),
    )
    assert r"\begin{corollary}" in run.out and r"n \ge 2120" in run.out and "$0.95$" in run.out
    ranges = [part for name in "abx" for part in ("--assume", f"{name} > 0")]
    assert r"x = \sqrt{\frac{a}{b}}" in cli("latex", "a/x + b*x", "--over", "x", *ranges).out


def test_a_failed_export_leaves_the_file_as_it_was(cli, tmp_path):
    (tmp_path / "out.tex").write_text("earlier work")
    assert cli("latex", "finite-class", "--symbol", "l=n", "-o", tmp_path / "out.tex").code == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.tex", "earlier work")]


def test_a_full_disk_leaves_the_file_as_it_was(cli, tmp_path, monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[:10])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    cli("latex", "x + 1", "-o", tmp_path / "out.tex")
    earlier = (tmp_path / "out.tex").read_text()
    monkeypatch.setattr(Path, "write_bytes", write_half)
    run = cli("latex", "finite-class", "-o", tmp_path / "out.tex")
    assert run.code == 2 and "No space left" in run.err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.tex", earlier)]


def test_an_input_is_not_overwritten(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def f(x): return x")
    run = cli("latex", f"{tmp_path / 'mine.py'}:f", "-o", tmp_path / "mine.py")
    assert run.code == 2 and (tmp_path / "mine.py").read_text() == "def f(x): return x"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "or else --all"),
        ("finite-clas", "Did you mean finite-class?"),
        ("finite-class --prof", "no option --prof"),
        ("finite-class --python --proof", "--python cannot go with --proof"),
        ("finite-class --symbol q=B", "Nothing here is named q"),
        ("finite-class --set delta=2", "delta"),
        ("finite-class --width 10", "from 200 to 600"),
        ("finite-class --notation absent.toml", "Cannot read absent.toml"),
        ("x+y --proof", "Only a theorem has a proof"),
        ("x+y --assume x>0", "Assumptions are for a theorem"),
        ("x+y finite-class", "Only theorems can be exported together"),
    ],
)
def test_bad_input_names_the_cause(cli, arguments, message):
    run = cli("latex", *arguments.split())
    assert (run.code, run.out) == (2, "") and message in run.err


FORMS = [[], ["--standalone"], ["--python"], ["--markdown", "--standalone"]]


@pytest.mark.parametrize("options", FORMS, ids=str)
@pytest.mark.parametrize("text", ["\\documentclass{article} % Chervonénkis", "\\section{Theory}"])
def test_an_export_does_not_replace_a_paper(cli, tmp_path, options, text):
    paper, written = tmp_path / "paper.tex", text.encode("latin-1")
    paper.write_bytes(written)
    run = cli("latex", "x + 1", *options, "-o", paper)
    assert (run.code, paper.read_bytes()) == (2, written)
    assert "symbound did not write" in run.err


@pytest.mark.parametrize("options", FORMS, ids=str)
def test_an_export_replaces_an_earlier_one_until_that_is_edited(cli, tmp_path, options):
    out = tmp_path / "out.tex"
    assert cli("latex", "x + 1", *options, "-o", out).code == 0
    out.write_bytes(out.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("latex", "x + 7", *options, "-o", out).code == 0
    assert "x + 7" in out.read_text()
    out.write_text(edited := "My remark.\n" + out.read_text())
    assert (cli("latex", "x + 1", *options, "-o", out).code, out.read_text()) == (2, edited)
