import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from symbound import prove_batch
from symbound.prover import pool
from tests.prover.asking import HARD, NO_HURRY, prove

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def has_ended(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


@pytest.fixture
def sabotage(monkeypatch):
    """Sends a signal to the worker that is given a claim about `doomed`. Returns those workers' ids."""

    def arrange(number):
        send, victims = pool.Worker._send, []

        def send_after_signal(worker, request):
            if "doomed" in str(request.claim):
                victims.append(worker.pid)
                os.kill(worker.pid, number)
            send(worker, request)

        monkeypatch.setattr(pool.Worker, "_send", send_after_signal)
        return victims

    return arrange


@posix_only
def test_the_time_limit_ends_the_process_that_does_the_work(sabotage):
    workers = sabotage(0)
    decision = prove(HARD["claim"], [*HARD["assume"], "doomed > 0"], integers=HARD["integers"], timeout=0.01)
    assert decision.verdict == "unknown"
    assert decision.message.startswith("The time limit of 0.01 s ended the search.")
    assert [has_ended(pid) for pid in workers] == [True]
    assert prove("x**2 >= 0").proved


@posix_only
def test_a_batch_survives_a_worker_that_dies(sabotage):
    sabotage(signal.SIGKILL)
    rows = [{"claim": f"{name}**2 >= 0"} for name in ("x", "doomed", "y")]
    decisions = [result.decision for result in prove_batch(rows, jobs=1, timeout=NO_HURRY)]
    assert [decision.verdict for decision in decisions] == ["proved", "unknown", "proved"]
    assert "process ended early" in decisions[1].message


@posix_only
def test_a_batch_survives_a_worker_that_hangs(sabotage):
    workers = sabotage(signal.SIGSTOP)
    results = list(prove_batch([{"claim": "doomed**2 >= 0"}] * 2, jobs=1, timeout=0.05))
    assert ["time limit" in result.decision.message for result in results] == [True, True]
    assert len(set(workers)) == 2
    assert all(map(has_ended, workers))


@posix_only
def test_closing_a_batch_ends_the_work_in_hand(sabotage):
    workers = sabotage(signal.SIGSTOP)

    def rows():
        yield {"claim": "doomed**2 >= 0"}
        while not workers:
            os.sched_yield()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(prove_batch(rows(), jobs=1, timeout=NO_HURRY))
    assert [has_ended(pid) for pid in workers] == [True]


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the limits and the lifeline are Linux's")
ENVIRONMENT = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}


@linux_only
def test_a_large_stack_limit_leaves_the_worker_its_memory():
    command = 'ulimit -s 131072 && exec "$0" -m symbound prove "1 + x <= exp(x)" --timeout 600'
    run = subprocess.run(["sh", "-c", command, sys.executable], env=ENVIRONMENT, capture_output=True)
    assert run.stdout.startswith(b"proved"), run


# The child inherits the output pipe, and heeds nothing for ten minutes.
ABANDONING = """
import sys
from symbound.prover.child import Child
Child([sys.executable, "-c", "import time; print('up', flush=True); time.sleep(600); print('alive')"]).wait()
"""


@linux_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_busy_child_ends_with_its_parent(name):
    with subprocess.Popen(
        [sys.executable, "-c", ABANDONING], env=ENVIRONMENT, stdout=subprocess.PIPE
    ) as parent:
        assert parent.stdout.readline() == b"up\n"
        parent.send_signal(getattr(signal, name))
        assert parent.stdout.read() == b""


def test_threads_each_get_their_own_answer():
    with ThreadPoolExecutor(3) as threads:
        decisions = list(threads.map(lambda k: prove(f"(x - {k})**2 > 0"), range(12)))
    assert [str(decision.witness["x"]) for decision in decisions] == [str(k) for k in range(12)]


PROGRAM = f"""
import symbound
print("started")
print(symbound.prove("1 + x <= exp(x)", timeout={NO_HURRY}).verdict)
"""


@pytest.mark.parametrize("arguments", [["script.py"], ["-c", PROGRAM]], ids=["script", "python -c"])
def test_a_program_needs_no_main_guard(arguments, tmp_path):
    (tmp_path / "script.py").write_text(PROGRAM, encoding="utf-8")
    run = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=ENVIRONMENT, capture_output=True)
    assert (run.returncode, run.stdout.split(), run.stderr) == (0, [b"started", b"proved"], b"")
