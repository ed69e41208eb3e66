"""What exporting costs beyond checking: python -m tests.benchmarks.export [--runs 3]

Times `symbound latex --proof --standalone`, which checks first, against `symbound check` on the same
results. It is processor time (Unix), and the best run of each counts. The target is a ratio of at most 1.2.
"""

import argparse
import os
import subprocess
import sys

# A label, then the arguments of check and of latex. A whole document holds what its results use.
CASES = [
    ("All bundled results", [], ["--all"]),
    ("`finite-class`", ["finite-class"], ["finite-class"]),
    ("`vc` and what it uses", ["vc"], ["vc"]),
]


def seconds(*arguments):
    before = os.times()
    subprocess.run([sys.executable, "-m", "symbound", *arguments], stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = range(parser.parse_args().runs)
    print("| Results | `check` | `latex --proof --standalone` | Ratio |\n|---|---|---|---|")
    for label, checked, exported in CASES:
        pairs = [
            (seconds("check", *checked), seconds("latex", *exported, "--proof", "--standalone")) for _ in runs
        ]
        check, export = map(min, zip(*pairs, strict=True))
        print(f"| {label} | {check:.2f} s | {export:.2f} s | {export / check:.2f} |", flush=True)


if __name__ == "__main__":
    main()
