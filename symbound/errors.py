"""The errors that users see. Each class has the exit code that the command line gives it."""

from collections.abc import Iterable
from difflib import get_close_matches


class SymboundError(Exception):
    """Base of every error that symbound raises on purpose."""

    exit_code = 2


class InputError(SymboundError, ValueError):
    """The input is malformed, missing, outside its range or past a limit."""


class Refused(SymboundError):
    """The mathematics says no: a step does not follow, or a target is out of reach."""

    exit_code = 1


class Undecided(SymboundError):
    """Neither an answer nor a refutation was established."""

    exit_code = 3


class InternalError(SymboundError):
    """Two independent checks disagree. This is a bug in symbound, and never a pass."""


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """A sentence, with its leading space, that suggests the nearest choice; empty if none is near."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(name.lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[nearest[0]]}?" if nearest else ""
