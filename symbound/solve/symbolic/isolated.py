"""Runs a search with SymPy in a child process, since nothing else can stop SymPy in time."""

import faulthandler
import os
import pickle
import subprocess
import sys
from functools import lru_cache
from pathlib import Path

from symbound.prover.child import Child
from symbound.solve.symbolic.plans import Found, Question

_BOOT = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_START_SECONDS = 5


@lru_cache(maxsize=64)
def search(question: Question, seconds: float) -> Found:
    """What the search finds in that time. It may find nothing, and none of it is to be trusted."""
    limit = seconds + _START_SECONDS
    with Child(
        [sys.executable, "-P", "-c", _BOOT, str(Path(__file__).parents[3]), *filter(None, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONHASHSEED": "0"},
    ) as child:
        try:
            output, errors = child.communicate(pickle.dumps((question, limit)), timeout=limit)
        except subprocess.TimeoutExpired:
            return Found(trouble=f"The search for one was stopped after {seconds:g} seconds.")
        finally:
            child.end()
    if child.returncode:
        last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
        return Found(trouble=f"The search for one failed ({last_words}).")
    found: Found = pickle.loads(output)
    return found


def serve() -> None:
    question, limit = pickle.load(sys.stdin.buffer)
    # Ends the child even if its parent has gone.
    faulthandler.dump_traceback_later(limit + 1, exit=True)
    from symbound.solve.symbolic.proposals import answer

    sys.stdout.buffer.write(pickle.dumps(answer(question)))
