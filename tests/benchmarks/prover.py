"""The prover beside Z3, cvc5 and SymPy: python -m tests.benchmarks.prover [FILE] [--limit 5] [--every 1]

Each tool answers one claim at a time in a process that is already running. A time runs from the
claim's text to the answer, parsing included.
"""

import argparse
import json
import multiprocessing
import sys
import time
from pathlib import Path
from statistics import median

from symbound import prove
from tests.benchmarks.rivals import RIVALS, serve

_GRACE_SECONDS = 0.2


def ours(rows, limit):
    prove("x >= 0", "x >= 1")
    for row in rows:
        start = time.perf_counter()
        decision = prove(row["claim"], row["assume"], integers=row["integers"], timeout=limit, mend=False)
        yield decision.verdict.value, time.perf_counter() - start


def theirs(name, rows, limit):
    process = pipe = None
    for row in rows:
        if process is None:
            pipe, far_end = multiprocessing.Pipe()
            process = multiprocessing.get_context("spawn").Process(target=serve, args=(name, limit, far_end))
            process.start()
            far_end.close()
            pipe.recv()
        start = time.perf_counter()
        pipe.send(row)
        try:
            verdict = pipe.recv() if pipe.poll(limit + _GRACE_SECONDS) else None
        except EOFError:
            verdict = None
        yield verdict or "unknown", min(time.perf_counter() - start, limit)
        if verdict is None or row is rows[-1]:
            process.kill()
            process.join()
            process = None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).parents[1] / "data/claims.jsonl")
    parser.add_argument("--limit", type=float, default=5, help="seconds a claim")
    parser.add_argument("--rivals", nargs="*", choices=RIVALS, default=[*RIVALS])
    parser.add_argument("--every", type=int, default=1, help="take only one claim in so many")
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.file.read_text(encoding="utf-8").splitlines()][
        :: options.every
    ]
    print(
        f"| Of {len(rows)} claims | Right | Wrong | Median time when right | Total time |\n|---|---|---|---|---|"
    )
    right, total, misses = {}, {}, []
    for name in ("symbound", *options.rivals):
        answers = list(ours(rows, options.limit) if name == "symbound" else theirs(name, rows, options.limit))
        right[name] = {
            i: seconds for i, (verdict, seconds) in enumerate(answers) if verdict in rows[i]["accept"]
        }
        total[name] = [seconds for _, seconds in answers]
        wrong = sum(verdict != "unknown" for verdict, _ in answers) - len(right[name])
        typical = 1000 * median(right[name].values() or [0])
        print(
            f"| {name} | {len(right[name])} | {wrong} | {typical:.1f} ms | {sum(total[name]):.1f} s |",
            flush=True,
        )
        misses += ["a wrong answer"] * (name == "symbound" and wrong > 0)
    if "Z3" in right:
        us, them = (median(total[name][i] for i in right["Z3"]) for name in ("symbound", "Z3"))
        print(f"\nMedian on Z3's claims: {1000 * us:.1f} ms, {us / them:.2f} times Z3's (target: at most 2).")
        misses += ["Z3's median"] * (us > 2 * them)
    if "cvc5" in right:
        share = sum(total["symbound"]) / sum(total["cvc5"])
        print(f"Whole set: {share:.3f} times cvc5's time (target: at most 0.1).")
        misses += ["cvc5's total"] * (share > 0.1)
    sys.exit(f"Missed: {', '.join(misses)}." if misses else 0)


if __name__ == "__main__":
    main()
