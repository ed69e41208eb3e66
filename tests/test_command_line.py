"""What holds for every command: no input is dropped, and exit code 1 is only for the mathematics."""

import os
import subprocess
import sys

import pytest

from symbound import InputError, check, prove_batch


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sample-size", "1/n", "--target", "0.01", "--target=0.02"], "--target is given 2 times"),
        (["optimize", "x + y + 1/x", "--over", "x", "--over", "y"], "--over is given 2 times"),
        (["latex", "x", "-o", "a.tex", "--output", "b.tex"], "--output is given 2 times"),
        (["prove", "x**2 >= 0", "--jobs", "2"], "--jobs is for --batch"),
        (["check", "paper.tex", "--timeout", "0"], "error: The time limit must be above 0"),
        (["latex", "test-set", "--timeout", "-1"], "error: The time limit must be above 0"),
    ],
)
def test_input_that_would_be_dropped_is_an_error(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "paper.tex").write_text(r"\[ x^2 + 1 \ge 2x \]")
    run = cli(*arguments)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_check_in_python_refuses_no_time(tmp_path):
    (tmp_path / "paper.tex").write_text(r"\[ x^2 + 1 \ge 2x \]")
    with pytest.raises(InputError, match="time limit"):
        check(tmp_path / "paper.tex", timeout=0)


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        *((key, "assume") for key in ("assumptions", "assumption", "Assume", "asume", "assumes", "assume ")),
        *((key, "integers") for key in ("integer", "INTEGERS", "ints")),
        ("ID", "id"),
    ],
)
def test_a_near_miss_of_a_batch_key_is_an_error(key, meant):
    (result,) = prove_batch([{"claim": "n <= n**2", key: ["n"]}])
    assert result.decision.verdict == "error"
    assert f'Did you mean "{meant}"?' in result.decision.message


def test_a_batch_may_have_keys_of_its_own():
    own = dict.fromkeys(("claim_id", "idx", "uid", "hint", "hints", "source", "integral", "answer", 7), "x")
    (result,) = prove_batch([{"claim": "n <= n**2", "integers": ["n"], **own}])
    assert result.decision.proved


def run_into(output, *arguments):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "symbound", *arguments]
    return subprocess.run(command, env=environment, stdout=output, stderr=subprocess.PIPE, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="writes to /dev/full")
@pytest.mark.parametrize("arguments", [["list"], ["list", "--json"], ["--help"]], ids=" ".join)
def test_a_full_disk_is_an_error_that_names_it(arguments):
    with open("/dev/full", "w") as full:
        run = run_into(full, *arguments)
    assert (run.returncode, run.stderr) == (2, "error: Cannot write the output: No space left on device.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe otherwise")
def test_a_reader_that_has_gone_is_no_refutation():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        run = run_into(pipe, "list", "--json")
    assert (run.returncode, run.stderr) == (141, "")


@pytest.mark.parametrize("command", ["sample-size", "eval", "prove"])
def test_a_lone_h_asks_for_help(cli, command):
    assert cli(command, "-h").out.startswith("Usage:")


def test_a_bug_does_not_exit_as_a_refuted_step_does(cli, tmp_path, monkeypatch):
    (tmp_path / "paper.tex").write_text(r"\[ x^2 + 1 \ge 2x \]")
    monkeypatch.setattr("symbound.api.paper.read_document", lambda *_, **__: 1 / 0)
    run = cli("check", str(tmp_path / "paper.tex"))
    assert run.code == 2
    assert "ZeroDivisionError" in run.err and "bug in symbound" in run.err
