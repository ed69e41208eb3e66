"""The soundness campaign: python -m tests.benchmarks.soundness [--claims 100000] [--seed 0] [--jobs N]

Every `proved`, `vacuous` and witness is checked with mpmath. The refuter answers most false claims
before the proof search sees them, so some of those are also given to the proof search alone.
"""

import argparse
import sys
import time
from collections import Counter
from itertools import islice
from random import Random

from symbound.api.prove import read_claim
from symbound.prover.decide import Effort, decide_all
from symbound.prover.engine.outcome import Proved
from symbound.prover.engine.search import Search
from tests.prover.generate import cases
from tests.prover.oracle import objection

_CHUNK = 20


def campaign(
    claims, seed=0, jobs=None, routine_every=10, full_every=100, alone_every=5, log=lambda line: None
):
    """Counts by kind and outcome, and a line for each wrong answer."""
    counts, wrong = Counter(), []
    stream, random = islice(cases(seed), claims), Random(seed)
    for index, chunk in enumerate(iter(lambda: list(islice(stream, _CHUNK)), [])):
        effort = Effort.FULL if (index + 1) % full_every == 0 else Effort((index + 1) % routine_every == 0)
        parsed = [read_claim(*case[:3]) for _, case in chunk]
        decisions = decide_all(parsed, jobs=jobs, effort=effort)
        for (kind, case), claim, decision in zip(chunk, parsed, decisions, strict=True):
            counts[kind, decision.verdict.value] += 1
            witness = {name: str(value) for name, value in (decision.witness or {}).items()}
            problem = objection(case, decision.verdict, witness, random)
            if decision.witness is not None and not problem and random.randrange(alone_every) == 0:
                counts[kind, "search alone"] += 1
                if _search_proves(claim, effort):
                    problem = f"the proof search alone proves it, yet it fails at {witness}"
            if problem:
                counts[kind, "WRONG"] += 1
                wrong.append(f"WRONG {decision.verdict}: {case[:3]}: {problem}")
                log(wrong[-1])
            elif "broke down" in decision.message or "ended" in decision.message:
                log(f"note: {case[:3]}: {decision.message}")
        if (index + 1) * _CHUNK % 5000 == 0:
            log(f"{(index + 1) * _CHUNK:,} claims, {len(wrong)} wrong")
    return counts, wrong


def _search_proves(claim, effort):
    search = Search(claim)
    return any(isinstance(search.attempt(level), Proved) for level in range(effort + 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--routine-every", type=int, default=10, help="one claim in so many gets more effort")
    parser.add_argument("--full-every", type=int, default=100, help="one claim in so many gets full effort")
    parser.add_argument("--alone-every", type=int, default=5, help="one false claim in so many is searched")
    start = time.perf_counter()
    counts, wrong = campaign(**vars(parser.parse_args()), log=lambda line: print(line, flush=True))
    columns = ("proved", "refuted", "undefined", "vacuous", "unknown", "search alone", "WRONG")
    kinds = sorted({kind for kind, _ in counts})
    print("| Claims |", " | ".join(columns), "|\n|" + "---|" * (len(columns) + 1))
    for label, group in (*((kind, [kind]) for kind in kinds), ("all", kinds)):
        print(f"| {label} |", " | ".join(f"{sum(counts[k, c] for k in group):,}" for c in columns), "|")
    print(f"{time.perf_counter() - start:.0f} s")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
