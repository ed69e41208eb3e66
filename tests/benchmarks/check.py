"""Whole-process time and memory of `symbound check`, beside importing SymPy."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import symbound

RUNS = 7
MAIN_SIX = [
    "risk-decomposition",
    "finite-class",
    "covering",
    "symmetrization",
    "rademacher",
    "empirical-rademacher",
]
CHECK = [sys.executable, "-m", "symbound", "check"]
CASES = {
    "import sympy": ([sys.executable, "-c", "import sympy"], None),
    "check finite-class": ([*CHECK, "finite-class"], None),
    "check, the six main results": ([*CHECK, *MAIN_SIX], 2.5),
    "check, everything bundled": (CHECK, 10),
}


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_kilobytes(pid):
    with open(f"/proc/{pid}/status") as status:
        return next((int(line.split()[1]) for line in status if line.startswith("VmHWM")), 0)


def children(pid):
    for task in os.listdir(f"/proc/{pid}/task"):
        with open(f"/proc/{pid}/task/{task}/children") as listed:
            yield from listed.read().split()


def megabytes(command):
    """The peaks of the process and of its workers, added. It reads /proc, so it needs Linux."""
    peaks = {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                for pid in (process.pid, *children(process.pid)):
                    peaks[pid] = max(peaks.get(pid, 0), peak_kilobytes(pid))
            except OSError:
                pass  # It ended between two reads.
            time.sleep(0.01)
    return sum(peaks.values()) / 1024


def main():
    # An installed package has its bytecode, as SymPy does here.
    compileall.compile_dir(Path(symbound.__file__).parent, quiet=1)
    times = {name: [] for name in CASES}
    for _ in range(RUNS):
        for name, (command, _) in CASES.items():
            times[name].append(seconds(command))
    base = statistics.median(times["import sympy"])
    print("| Process | Median seconds | Ratio | Target | Memory |\n|---|---|---|---|---|")
    for name, (command, target) in CASES.items():
        median = statistics.median(times[name])
        print(
            f"| {name} | {median:.2f} | {median / base:.1f} | {target or ''} | {megabytes(command):.0f} MB |"
        )


if __name__ == "__main__":
    main()
