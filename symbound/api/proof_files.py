"""Running a proof file, and keeping what it derived."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from symbound.errors import InputError, InternalError, Refused, SymboundError, did_you_mean
from symbound.kernel.theorem import Theorem
from symbound.prover.decide import start_workers
from symbound.rules.history import steps_to
from symbound.rules.publishing import publications
from symbound.rules.step import FailedStep, StepError, StepRefused

MAX_BYTES = 1_000_000

_running: ContextVar[tuple[Path, ...]] = ContextVar("running", default=())
# A circle that passes through a new thread shows only as ever more runs of one file.
_MOST_RUNS_AT_ONCE = 100
_running_anywhere: list[Path] = []


@dataclass(frozen=True)
class ProofFile:
    """`theorems` are the file's variables that hold one. `stop` is the step at which it ended, if one failed."""

    path: Path
    theorems: dict[str, Theorem]
    published: tuple[Theorem, ...]
    stop: StepError | None

    def conclusions(self) -> dict[str, Theorem]:
        """What the file publishes. If it publishes nothing, what it derives and does not go on to use."""
        if self.published or self.stop:
            return {found.heading.name: found for found in self.published if found.heading}
        everything = steps_to(*self.theorems.values())
        used = {premise for step in everything if step.step for premise in step.step.premises}
        return {
            name: found
            for name, found in self.theorems.items()
            if found not in used and not found.heading and found.step and found.step.rule != "assume"
        }

    def pick(self, name: str | None) -> Theorem:
        """The theorem that the file publishes under the name, or keeps in a variable of that name."""
        if self.stop:
            raise self.stop
        ends = self.conclusions()
        if name is None and len(ends) == 1:
            return next(iter(ends.values()))
        aliases = {
            alias: found for found in ends.values() if found.heading for alias in found.heading.aliases
        }
        named = {**self.theorems, **aliases, **ends}
        if name in named:
            return named[name]
        if not ends:
            raise InputError(f"{self.path} derives no theorem.")
        problem = f"has no theorem {name}.{did_you_mean(name, named)}" if name else "has several results."
        raise InputError(
            f"{self.path} {problem} Name one of: {', '.join(f'{self.path}:{end}' for end in ends)}."
        )


def run_file(path: Path) -> ProofFile:
    """Run the file as a module. It is a program, and can do whatever its author wrote."""
    stop = None
    published: list[Theorem] = []
    with _as_module(path) as (module, execute):
        start_workers()
        try:
            with publications(published):
                execute()
        except StepError as error:
            if isinstance(error, InputError):
                raise
            stop = error
        except InternalError:
            raise
        except Refused as error:
            stop = StepRefused(FailedStep("", (), str(path), _line(error, path), str(error), None))
        except (Exception, SystemExit) as error:
            raise _failure(error, path) from error
    variables = {name: value for name, value in vars(module).items() if isinstance(value, Theorem)}
    return ProofFile(path, variables, tuple(published), stop)


@contextmanager
def imported(path: Path) -> Iterator[ModuleType]:
    """The file, run as by `import`. Meanwhile its functions can import its neighbours too."""
    with _as_module(path) as (module, execute):
        try:
            execute()
        except (Exception, SystemExit) as error:
            raise _failure(error, path) from error
        yield module


@contextmanager
def _as_module(path: Path) -> Iterator[tuple[ModuleType, Callable[[], None]]]:
    """An empty module, and the function that runs the file in it."""
    resolved = path.resolve()
    if resolved in _running.get() or _running_anywhere.count(resolved) >= _MOST_RUNS_AT_ONCE:
        raise InputError(f"{path} uses a theorem from itself, directly or through other files.")
    try:
        if not path.is_file() and path.exists():
            raise InputError(f"{path} is not a regular file.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES:,} bytes, the limit for a proof file.")
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    module = ModuleType(f"symbound_proof:{path}")
    module.__file__ = str(path)
    folder = str(resolved.parent)
    # As for a script, the file can import its neighbours. They come last, so that none hides a package.
    sys.path.append(folder)
    sys.modules[module.__name__] = module
    outer = _running.set((*_running.get(), resolved))
    _running_anywhere.append(resolved)
    try:
        yield module, lambda: exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    finally:
        _running.reset(outer)
        _running_anywhere.remove(resolved)
        sys.modules.pop(module.__name__, None)
        sys.path.remove(folder)


def _failure(error: BaseException, path: Path) -> InputError:
    return InputError(f"{path}:{_line(error, path)}: {_described(error)}")


def _line(error: BaseException, path: Path) -> int:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(path)]
    return lines[-1] if lines else getattr(error, "lineno", None) or 1


def _described(error: BaseException) -> str:
    if isinstance(error, SymboundError):
        return str(error)
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
