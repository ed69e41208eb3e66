"""The prover on claims from textbooks: python -m tests.benchmarks.textbook [--scramble SEED]

With a seed, variables are renamed and terms and assumptions reordered. The table should not change.
"""

import argparse
import random
from collections import defaultdict
from statistics import median

from symbound.prover.decide import decide_all
from tests.engine.running import cases, scrambled

# So long that the prover's own budget ends each search, however busy the machine is.
_TIMEOUT = 300
_SETS = ("claims.jsonl", "textbook.jsonl")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scramble", type=int, metavar="SEED")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    shuffler = random.Random(options.scramble)
    names, rows, claims = zip(*((name, *case) for name in _SETS for case in cases(name)), strict=True)
    if options.scramble is not None:
        claims = [scrambled(claim, shuffler) for claim in claims]
    sets = defaultdict(list)
    decisions = decide_all(claims, jobs=options.jobs, timeout=_TIMEOUT)
    for name, row, decision in zip(names, rows, decisions, strict=True):
        verdict, truth = decision.verdict.value, row["accept"][0]
        sets[name].append((verdict == truth, verdict == "unknown", decision.seconds))
        if verdict != truth:
            print(f"{row['claim']}  given {', '.join(row['assume'])}\n    {decision}", flush=True)
    print("\n| Set | Claims | Right | Wrong | Median time | Longest |\n|---|---|---|---|---|---|")
    for name, results in sets.items():
        right, unknown, seconds = zip(*results, strict=True)
        counts = f"{len(results)} | {sum(right)} | {len(results) - sum(right) - sum(unknown)}"
        print(f"| {name} | {counts} | {1000 * median(seconds):.0f} ms | {max(seconds):.1f} s |")


if __name__ == "__main__":
    main()
