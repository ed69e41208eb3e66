"""The soundness campaign: python -m tests.benchmarks.soundness [--claims 100000] [--seed 0] [--jobs N]

Every `proved`, `vacuous` and witness is checked with mpmath. The refuter answers most false claims
before the proof search sees them, so some of those are also given to the proof search alone.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice

from tests.prover.campaign import Shares, examine
from tests.prover.generate import cases

_CHUNK = 100
_COLUMNS = ("proved", "refuted", "undefined", "vacuous", "unknown", "search alone", "wrong")


def print_table(counts):
    kinds = sorted({kind for kind, _ in counts})
    print("| Claims |", " | ".join(_COLUMNS), "|\n|" + "---|" * (len(_COLUMNS) + 1))
    for label, group in (*((kind, [kind]) for kind in kinds), ("all", kinds)):
        print(f"| {label} |", " | ".join(f"{sum(counts[k, c] for k in group):,}" for c in _COLUMNS), "|")


def main():
    usual = Shares()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--routine", type=float, default=usual.routine, help="share with routine effort")
    parser.add_argument("--full", type=float, default=usual.full, help="share with full effort")
    parser.add_argument("--alone", type=float, default=usual.alone, help="share for the search alone")
    options = parser.parse_args()
    stream = islice(cases(options.seed), options.claims)
    chunks = iter(lambda: list(islice(stream, _CHUNK)), [])
    check = partial(examine, shares=Shares(options.routine, options.full, options.alone))
    counts, start = Counter(), time.perf_counter()
    processes = ProcessPoolExecutor(options.jobs)
    try:
        for done, (more, remarks) in enumerate(processes.map(check, chunks), 1):
            counts += more
            for line in remarks + [f"{done * _CHUNK:,} claims"] * (done % 10 == 0):
                print(line, file=sys.stderr, flush=True)
    finally:  # after Ctrl-C, the table so far
        print_table(counts)
        processes.shutdown(cancel_futures=True)
    print(f"\n{time.perf_counter() - start:.0f} s")
    sys.exit(any(column == "wrong" for _, column in counts))


if __name__ == "__main__":
    main()
