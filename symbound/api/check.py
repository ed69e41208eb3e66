"""Checking derivations and papers."""

from __future__ import annotations

import ast
import os
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from symbound.api.ahead import checking_ahead
from symbound.api.catalogue import listing_named, results
from symbound.api.derivation import Derivation, derivation_of, stopped_derivation
from symbound.api.find import Reference, bundled_file, split_reference, unknown_name
from symbound.api.proof_files import run_file
from symbound.errors import InputError, did_you_mean
from symbound.files import PAPER_SUFFIXES, is_archive
from symbound.kernel.scalar import time_limit
from symbound.kernel.theorem import Theorem
from symbound.prover.decide import checked_timeout

if TYPE_CHECKING:
    from symbound.api.facts import FactFiles
    from symbound.api.paper import PaperReport


def check(
    *targets: Reference,
    timeout: float = 10.0,
    encoding: str = "utf-8",
    root: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
    jobs: int | None = None,
    cache: bool = True,
    facts: FactFiles = (),
) -> tuple[Derivation | PaperReport, ...]:
    """Check bundled results, proof files, papers, or folders of them. With no target, everything bundled.

    A step that fails is reported in the result, not raised. The options after `timeout` are those of `check_paper`.
    """
    timeout = checked_timeout(timeout)
    reports: list[Derivation | PaperReport] = []
    targets = targets or tuple(listing.name for listing in results())
    with checking_ahead(targets, timeout):
        for target in targets:
            for are_papers, items in groupby(members_of(target), is_paper):
                if not are_papers:
                    reports += (each for item in items for each in derivations_in(item, timeout))
                    continue
                from symbound.api.paper import check_papers

                checked = check_papers(
                    map(str, items),
                    timeout=timeout,
                    encoding=encoding,
                    root=root,
                    watch=lambda _: nullcontext((progress, None)),
                    jobs=jobs,
                    cache=cache,
                    facts=facts,
                )
                with closing(checked):
                    for report in checked:
                        if isinstance(report, InputError):
                            raise report
                        reports.append(report)
    return tuple(reports)


def show(result: Reference, *, timeout: float = 10.0) -> Derivation:
    """One result: its statement, hypotheses, parameters and steps, and the axioms and cited facts it rests on."""
    first, *others = derivations_in(result, timeout)
    if others and not others[-1].failure:
        names = ", ".join(f"{result}:{derivation.name}" for derivation in (first, *others))
        raise InputError(f"{result} has several results. Name one of: {names}.")
    return others[-1] if others else first


def is_paper(target: Reference) -> bool:
    return not isinstance(target, Theorem) and Path(target).suffix.lower() in PAPER_SUFFIXES


def members_of(target: Reference) -> list[Reference]:
    """A folder stands for its papers, and for the Python files directly in it that import the rules.

    An archive stands for its papers alone, so no program in it is run.
    """
    if not isinstance(target, Theorem | str | os.PathLike):
        raise InputError(f"Expected a name, a file or a theorem, but found {target!r}.")
    if not isinstance(target, Theorem) and is_archive(Path(target)):
        from symbound.paper.source.reader import papers_in_archive

        return [*papers_in_archive(Path(target))]
    if (
        isinstance(target, Theorem)
        or (isinstance(target, str) and listing_named(target))
        or not os.path.isdir(target)
    ):
        return [target]
    from symbound.api.paper import root_documents

    folder = Path(target)
    found: list[Reference] = [*filter(_is_proof_file, sorted(folder.glob("*.py"))), *root_documents(folder)]
    if not found:
        raise InputError(f"{folder} has no paper, and no Python file that imports symbound.rules.")
    return found


def _is_proof_file(path: Path) -> bool:
    try:
        source = path.read_bytes()
        nodes = list(ast.walk(ast.parse(source))) if b"symbound" in source else []
    except (OSError, SyntaxError, ValueError):
        return True  # Checking it reports the cause.
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    names = [f"{getattr(node, 'module', '')}.{alias.name}" for node in imports for alias in node.names]
    return any("symbound.rules" in name for name in names)


def derivations_in(target: Reference, timeout: float) -> Iterator[Derivation]:
    if isinstance(target, Theorem):
        yield derivation_of(target, target.name or "theorem")
        return
    text = os.fspath(target)
    with time_limit(timeout):
        if listing := listing_named(text):
            file, name = bundled_file(listing), listing.name
        elif located := split_reference(text):
            file, name = run_file(located[0]), located[1] or ""
        else:
            raise _not_a_target(text)
    found = {name: file.pick(name)} if name and not file.stop else file.conclusions()
    if not (found or file.stop):
        raise InputError(f"{file.path} derives no theorem. Keep its last step in a variable, or publish it.")
    yield from (derivation_of(theorem, theorem.name or own) for own, theorem in found.items())
    if file.stop:
        yield stopped_derivation(file.stop, name or file.path.stem)


def _not_a_target(text: str) -> InputError:
    path = Path(text)
    if os.path.exists(path):
        return InputError(f"{path} is neither a proof (.py) nor a paper ({', '.join(PAPER_SUFFIXES)}).")
    if path.suffix or len(path.parts) > 1:
        neighbours = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        return InputError(f"There is no file or folder {path}.{did_you_mean(path.name, neighbours)}")
    return unknown_name(text)
