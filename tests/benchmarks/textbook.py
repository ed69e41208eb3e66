"""How many true textbook claims the proof search proves, as written and scrambled.

python -m tests.benchmarks.textbook
"""

import random
import statistics
import time
from collections import Counter

from symbound.prover.engine.outcome import Proved
from tests.engine.running import cases, outcome_of, scrambled


def main():
    shuffler = random.Random(0)
    methods, seconds, changed = Counter(), [], 0
    for row, claim in cases("textbook.jsonl"):
        started = time.process_time()
        outcome = outcome_of(claim)
        seconds.append(time.process_time() - started)
        proved = isinstance(outcome, Proved)
        methods[outcome.method if proved else "not proved"] += 1
        if not proved:
            print(f"not proved: {row['claim']}  given {', '.join(row['assume'])}", flush=True)
        if isinstance(outcome_of(scrambled(claim, shuffler)), Proved) != proved:
            changed += 1
            print(f"changed when scrambled: {row['claim']}", flush=True)
    print(f"{len(seconds) - methods['not proved']} of {len(seconds)} proved: {dict(methods.most_common())}")
    print(f"CPU seconds: median {statistics.median(seconds):.3f}, most {max(seconds):.1f}")
    print(f"verdicts changed by renaming and reordering: {changed}")


if __name__ == "__main__":
    main()
