"""What the words around a formula say about whether, and when, it is claimed."""

import re

from symbound.paper.source.document import Display, Inline


def _leading_to(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b({words})( to| that| by)?[\s,:]*$", re.IGNORECASE)


_SUPPOSES = _leading_to(
    r"if|iff|when|whenever|provided|suppose|assume|assuming|such that|satisf\w+|as long as|as soon as"
    r"|condition|requires?|solve|solving|event|(choos|chose|pick|tak|select|set)\w* .*so that"
)
_MAY_SUPPOSE = _leading_to(r"so that|need|want|equivalent(ly)?")
_DEFINES = _leading_to(r"let|define[ds]?( \w+){0,4}|where|with|denote|set|setting")
_NAMES_SOMETHING = re.compile(
    r"\b(let|defin\w+|denot\w+|where|with|recall|given by|write|set)\b", re.IGNORECASE
)
_IS_A_GOAL = _leading_to(r"(to|will|shall|must|now|first) (show|prove|check|verify)")
_HOLDS_SOMETIMES = re.compile(
    r"\b((large|small|big) enough|sufficiently|(for|when|if) (\$ is )?(large|small)|contradiction)\b",
    re.IGNORECASE,
)
_GOES_ON_TO_QUALIFY = re.compile(
    r"(which |this )?(holds|is true|is satisfied|fails|has probability|by assumption|is equivalent"
    r"|(if|when|whenever|provided|as long as|as soon as|unless|iff)\b)"
)
_IS_ABSURD = re.compile(r"\b(contradict\w+|absurd|impossible)\b", re.IGNORECASE)
_DOUBTS = re.compile(
    r"\b(not|unless|contradiction|contrary|or|show|prove|claim|whether|equivalent|iff)\b|n't", re.IGNORECASE
)


def _opening(display: Display) -> str:
    """The words before the display, if they are of its sentence."""
    return "" if display.before.endswith((".", "?", "!")) else display.before


def _ending(display: Display) -> str:
    words = display.after.lstrip(" ,;")
    return words if words[:1].islower() else ""


def is_supposed(display: Display) -> bool:
    return bool(_SUPPOSES.search(display.before))


def may_be_supposed(display: Display) -> bool:
    return bool(_MAY_SUPPOSE.search(display.before))


def is_defined(display: Display) -> bool:
    return bool(_DEFINES.search(display.before))


def announces_a_definition(formula: Display | Inline) -> bool:
    in_definition = any(scope.environment.lower().startswith("def") for scope in formula.scopes)
    return in_definition or bool(_NAMES_SOMETHING.search(formula.before))


def is_a_goal(display: Display) -> bool:
    return bool(_IS_A_GOAL.search(display.before))


def is_qualified(display: Display) -> bool:
    """Whether the author says that it holds only sometimes, or never."""
    return bool(
        _HOLDS_SOMETIMES.search(f"{_opening(display)} {_ending(display)}")
        or _GOES_ON_TO_QUALIFY.match(_ending(display))
        or _IS_ABSURD.search(display.after)
    )


def is_asserted(inline: Inline) -> bool:
    return not _DOUBTS.search(inline.before[-60:]) and not inline.after.lstrip(" ,").startswith("or ")


def share_a_sentence(inline: Inline, display: Display) -> bool:
    return bool(inline.before) and _opening(display).startswith(f"{inline.before} $")
