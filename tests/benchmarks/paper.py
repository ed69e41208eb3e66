"""The speed and memory of reading and checking a paper, as ratios taken in one run.

    python -m tests.benchmarks.paper [--only reading|cold|scale|editing] [--jobs N] [PAPER_OR_FOLDER...]

With no paper, written-out papers of routine steps are used. Each run has a cache of its own. Memory and processor time
are measured on Linux only. `--save FILE` keeps the statuses of the cold runs, and `--against FILE` counts what has been
lost since.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from pylatexenc.latexwalker import LatexWalker

from symbound.paper.source.reader import read_document
from tests.editor.client import Client

_EDITS, _MOST_TRIED = 3, 8
CONFIRMED, FLAGGED = ("proved", "conditional"), ("suspect", "refuted")

PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amsthm,mathtools}
\newtheorem{lemma}{Lemma}
\newcommand{\eps}{\varepsilon}
\newcommand{\E}{\mathbb{E}}
\newcommand{\radius}[2]{\sqrt{\frac{\log(#1/\delta)}{#2 n}}}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}
\begin{document}
% symbound: assume 0 < \delta < 1, n \ge 1
% symbound: function R, L
% symbound: real u_i, v_i, R(f), L(f)
% symbound: integer k
"""

# Ten steps: six scalar ones, of which one is false, two under a sum, one on functions, and one cited fact.
# The capitals become numbers, which differ from lemma to lemma so that no verdict can be reused.
LEMMA = r"""
\begin{lemma}\label{lemma:<A>}
Let $\eps > 0$, and let the sample of size $n$ be drawn independently. With probability at least $1 - \delta$,
the risk of every function in the class is within the radius below of its empirical counterpart.
\end{lemma}
\begin{proof}
We follow the \emph{usual} argument~\cite{book}: a tail bound for one function, and then a union bound. First,
\begin{align*}
  \radius{<A>}{<C>} + \radius{<B>}{<C>} &\le 2\radius{<B>}{<C>} \\
    &= \sqrt{\frac{4\log(<B>/\delta)}{<C> n}} \\
    &\le \sqrt{\frac{4\log <B>}{<C> n}} + 2\radius{1}{<C>}. % by subadditivity
\end{align*}
The terms that hold $\eps$ are dealt with by completing the square, which gives
\[ <A>\eps + \frac{<A>}{\eps} \ge 2 \cdot <A> \] and \[ (\eps + <A>)^2 \le 2\eps^2 + 2 \cdot <A>^2, \]
while a careless reader might think that \[ \log\frac{<B>}{\delta} \le <C>\log\frac{1}{\delta}. \]
Term by term, as in Lemma~\ref{lemma:<A>},
\begin{align}
  \sum_{i=1}^k 2 \cdot <A> u_i v_i &\le \sum_{i=1}^k <A>\left(u_i^2 + v_i^2\right) \\
    &= <A>\sum_{i=1}^k u_i^2 + <A>\sum_{i=1}^k v_i^2.
\end{align}
It remains to pass to the nearest centre $g$, and to apply the inequality of Hoeffding:
\[ \abs{R(f) - <C> L(f)} \le \abs{R(f) - R(g)} + \abs{R(g) - <C> L(f)}, \]
\[ \E[e^{sX}] \le e^{s^2/<B>}. \]
\end{proof}
"""


def write_paper(folder, steps):
    chance, lemmas = random.Random(0), []
    for index in range(steps // 10):
        numbers = {"<A>": index + 2, "<B>": index + chance.randint(3, 50), "<C>": chance.randint(2, 99)}
        lemma = LEMMA
        for name, number in numbers.items():
            lemma = lemma.replace(name, str(number))
        lemmas.append(lemma)
    path = Path(folder, f"steps-{steps}.tex")
    path.write_text(PREAMBLE + "".join(lemmas) + "\\end{document}\n", encoding="utf-8")
    return path


def cpu_seconds(work):
    """The best of three rounds. Short work is repeated within a round, to meet as much noise as long work."""
    means = []
    for _ in range(3):
        start, runs = time.process_time(), 0
        while (spent := time.process_time() - start) < 1:
            work()
            runs += 1
        means.append(spent / runs)
    return min(means)


def compare_reading(path):
    texts = read_document(path).sources.values()
    ours = cpu_seconds(lambda: read_document(path))
    theirs = cpu_seconds(lambda: [LatexWalker(text).get_latex_nodes() for text in texts])
    size = sum(map(len, texts)) // 1000
    print(f"Reading {path.name} ({size} kB): {ours:.2f} s, {theirs / ours:.1f} times faster than pylatexenc")
    return ours


def megabytes_in_use(process, processor_seconds=None):
    """That of a process and of all that it started, a shared page counting once. The time of each is noted."""
    total = 0
    with suppress(OSError):
        if shared := re.search(r"^Pss: *(\d+) kB", Path(f"/proc/{process}/smaps_rollup").read_text(), re.M):
            total = int(shared[1]) * 1024 / 1e6
        if processor_seconds is not None:
            ticks = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
            processor_seconds[process] = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(megabytes_in_use(child, processor_seconds) for child in children.read_text().split())
    return total


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    output: bytes

    @property
    def rows(self):
        return [
            row for row in map(json.loads, self.output.splitlines()) if "column" in row and "status" in row
        ]


def run(*arguments):
    """A Python command, with all the processes that it starts."""
    with tempfile.TemporaryFile() as output:
        start, peak, work = time.perf_counter(), 0, {}
        with subprocess.Popen(
            [sys.executable, *arguments], stdout=output, stderr=subprocess.DEVNULL
        ) as process:
            while process.poll() is None:
                peak = max(peak, megabytes_in_use(process.pid, work))
                time.sleep(min(0.005 + (time.perf_counter() - start) / 100, 0.2))
        seconds = time.perf_counter() - start
        output.seek(0)
        return Run(seconds, sum(work.values()), peak, output.read())


def unit():
    """`import sympy`, as long as it takes just now."""
    return sorted(run("-c", "import sympy") for _ in range(3))[1]


def check(path):
    root = ["--root", str(path)] if path.is_dir() else []
    return run("-m", "symbound", "check", "--json", *root, str(path))


@contextmanager
def empty_cache():
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, SYMBOUND_CACHE_DIR=folder):
        yield


def cold(path):
    with empty_cache():
        return first_check(path)


def first_check(path):
    before, found, after = unit(), check(path), unit()
    statuses = Counter(row["status"] for row in found.rows)
    steps = max(statuses.total(), 1)
    wall = 2 * found.seconds / (before.seconds + after.seconds) / steps
    work = 2 * found.processor_seconds / (before.processor_seconds + after.processor_seconds) / steps
    print(
        f"Cold, {path.name}: {steps} steps in {found.seconds:.1f} s. A step takes {wall:.2f} imports (target: 0.2), "
        f"and {work:.2f} in processor time. {found.megabytes:.0f} MB (target: 600). {dict(statuses)}",
        flush=True,
    )
    return found


def compare(rows, earlier):
    """With the rows of an earlier run on the same files."""

    def places(rows, statuses):
        return {(row["file"], row["line"], row["column"]) for row in rows if row["status"] in statuses}

    files = {row["file"] for row in rows}
    earlier = [row for row in earlier if row["file"] in files]
    old, new = (
        100 * sum(row["status"] in CONFIRMED for row in each) / max(len(each), 1) for each in (earlier, rows)
    )
    lost = sorted(places(earlier, FLAGGED) - places(rows, FLAGGED))
    print(
        f"  Confirmed: {new:.1f}% after {old:.1f}% (target: one point less). Flags lost: {lost} (target: none)"
    )


def with_slip(row):
    """The file's text, with a stray summand after the sign of an equation."""
    lines = Path(row["file"]).read_text(encoding="utf-8").split("\n")
    line, column = lines[row["line"] - 1], row["column"]
    lines[row["line"] - 1] = f"{line[:column]} 1 + {line[column:]}"
    return "\n".join(lines) if line[column - 1] == "=" else None


def editing(main):
    """Plants a slip in each of a few confirmed equations, first in the server and then for the command line."""
    with empty_cache():
        rows = first_check(main).rows
        able = [row for row in rows if row["status"] in CONFIRMED and not row["inline"] and with_slip(row)]
        random.Random(0).shuffle(able)
        flagged, settled = zip(*in_server(main, able[_EDITS:][:_MOST_TRIED]), strict=True)
        commands = []
        for row in able[:_EDITS]:
            file = Path(row["file"])
            text = file.read_bytes()
            file.write_text(with_slip(row), encoding="utf-8")
            commands.append(check(main).seconds / unit().seconds)
            file.write_bytes(text)
        unedited = check(main).seconds / unit().seconds
    found = [each for each in flagged if each]
    print(f"After one edit among {len(rows)} steps, in imports, as the median and the most:")
    for name, ratios in (
        ("the command line (target: 4)", commands),
        ("the command line, with no edit", [unedited]),
        (f"the server's new flag, for {len(found)} of {len(flagged)} edits (target: 1)", found),
        ("the server's last word", settled),
    ):
        print(
            f"  {name}: " + (f"{statistics.median(ratios):.1f}, {max(ratios):.1f}" if ratios else "no flag")
        )


def in_server(main, rows):
    client = Client(main.parent)
    for row in rows:
        file = Path(row["file"])
        client.open(file)
        before, flagged, seconds = len(client.settled(file)), None, unit().seconds
        start = time.perf_counter()
        client.change(file, with_slip(row))
        while not client.is_checking:
            client.receive()
        while client.is_checking:
            if len(client.diagnostics.get(file.as_uri(), ())) > before and not flagged:
                flagged = (time.perf_counter() - start) / seconds
            client.receive()
        yield flagged, (time.perf_counter() - start) / seconds
        client.change(file, file.read_text(encoding="utf-8"))
        client.settled(file)
    client.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("papers", nargs="*", type=Path)
    parser.add_argument("--only", choices=["reading", "cold", "scale", "editing"])
    parser.add_argument("--jobs")
    parser.add_argument("--save", type=Path)
    parser.add_argument("--against", type=Path)
    options = parser.parse_args()
    os.environ.update({"SYMBOUND_JOBS": options.jobs} if options.jobs else {})
    files = [path for path in options.papers if path.is_file()]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        if options.only in (None, "reading"):
            short, long = (compare_reading(write_paper(folder, steps)) for steps in (1000, 10_000))
            print(f"Ten times the length takes {long / short:.1f} times as long to read (target: 12)")
            for path in files:
                compare_reading(path)
        if options.only in (None, "cold"):
            every = []
            for path in options.papers or [write_paper(folder, 200)]:
                every += (rows := cold(path.resolve()).rows)
                if options.against:
                    compare(rows, json.loads(options.against.read_text(encoding="utf-8")))
            if options.save:
                options.save.write_text(json.dumps(every), encoding="utf-8")
        if options.only in (None, "scale"):
            short, long = (cold(write_paper(folder, steps)).seconds for steps in (100, 1000))
            print(f"Ten times the length takes {long / short:.1f} times as long to check (target: 12)")
        if options.only in (None, "editing"):
            copies = [
                shutil.copytree(path.parent, folder / str(number)) / path.name
                for number, path in enumerate(files)
            ]
            for path in copies or [write_paper(folder, 200)]:
                editing(path)


if __name__ == "__main__":
    main()
