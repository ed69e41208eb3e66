"""How a batch scales: python -m tests.benchmarks.batch [--rows 1000] [--jobs N]

Runs `symbound prove --batch` on some rows and on ten times as many. Memory is read from /proc (Linux).
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

_DISTINCT_CLAIMS = 100
_SHORT_RUNS = 3


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def measure(rows, jobs):
    """Seconds, and the peak memory of the main process and of the largest worker."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        command = [sys.executable, "-m", "symbound", "prove", "--batch", path, "--json"]
        start, main, worker = time.perf_counter(), 0, 0
        process = subprocess.Popen([*command, *(["--jobs", jobs] if jobs else [])], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(OSError, TypeError):  # a process has just ended
                main = peak_megabytes(process.pid)
                for children in Path(f"/proc/{process.pid}/task").glob("*/children"):
                    worker = max([worker, *map(peak_megabytes, children.read_text().split())])
            time.sleep(0.05)
    return time.perf_counter() - start, main, worker


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--jobs")
    options = parser.parse_args()
    lines = (Path(__file__).parents[1] / "data/claims.jsonl").read_text(encoding="utf-8").splitlines()
    claims = [row for row in map(json.loads, lines) if row["tier"] == 1][:_DISTINCT_CLAIMS]

    def rows(count):
        # Each row has an assumption of its own, so that no cache can answer it.
        for index, row in enumerate(islice(cycle(claims), count)):
            yield row | {"assume": [*row["assume"], f"unused > {index}"]}

    # A machine's speed drifts over minutes, so short runs stand on both sides of the long one.
    counts = [options.rows] * _SHORT_RUNS + [10 * options.rows] + [options.rows] * _SHORT_RUNS
    runs = [measure(rows(count), options.jobs) for count in counts]
    long_run = runs.pop(_SHORT_RUNS)
    results = [tuple(map(fmean, zip(*runs, strict=True))), long_run]
    print("| Rows | Time | Main process | Largest worker |\n|---|---|---|---|")
    for count, result in zip((options.rows, 10 * options.rows), results, strict=True):
        print("| {:,} | {:.1f} s | {:.0f} MB | {:.0f} MB |".format(count, *result))
    (short, small, _), (long, large, worker) = results
    print(f"\nTen times the rows: {long / short:.1f} times as long (target: at most 11).")
    sys.exit(long > 11 * short or large > 1.2 * small or worker > 300)


if __name__ == "__main__":
    main()
