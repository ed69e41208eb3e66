"""A paper as it was read: its sentences, with the formulas in them and the declarations in force."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Literal, NamedTuple

from symbound.facts.files import NamedFact
from symbound.tex.tokens import Position, Tokens

DeclarationKind = Literal["assume", "real", "integer", "random", "function", "constant", "literal", "skip"]


@dataclass(frozen=True)
class Problem:
    """Something that could not be read. The rest of the paper was read all the same."""

    position: Position
    message: str
    error: bool = False
    """True for input that was refused, which exits 2. Otherwise this is a warning."""


class Genre(Enum):
    CLAIM = auto()
    """A theorem, a lemma or the like."""
    SETTING = auto()
    """A definition or an assumption, which holds after its end."""
    ASIDE = auto()
    """A remark or an example."""
    PROOF = auto()
    LAYOUT = auto()


@dataclass(frozen=True, eq=False)
class Scope:
    """One occurrence of an environment. Scopes compare by identity."""

    environment: str
    position: Position
    genre: Genre = Genre.LAYOUT
    title: str = ""
    """What the paper prints for it, such as Lemma."""


@dataclass(frozen=True, eq=False)
class Declaration:
    """A `% symbound:` comment. `tokens` is what follows the keyword, with macros expanded."""

    kind: DeclarationKind
    tokens: Tokens
    position: Position
    offset: int = 0
    """How much text comes before it."""


@dataclass(frozen=True)
class Place:
    """Where a sentence stands."""

    scopes: tuple[Scope, ...] = ()
    """The environments around it, outermost first."""
    theorem: "Place | None" = None
    """The statement that its proof follows."""
    section: int = 0
    """How many headings came before it."""
    heading: str = ""
    paragraph: int = 0
    item: int = 0
    """How many list items have started before it."""

    @cached_property
    def units(self) -> tuple[Scope, ...]:
        """The statements and proofs that it stands in, after the statement that is being proved."""
        own = tuple(scope for scope in self.scopes if scope.genre is not Genre.LAYOUT)
        is_leaking = all(scope.genre is Genre.SETTING for scope in own) and not self.theorem
        return (
            () if is_leaking else tuple(dict.fromkeys((*(self.theorem.units if self.theorem else ()), *own)))
        )

    @cached_property
    def genre(self) -> Genre:
        return next(
            (scope.genre for scope in self.scopes[::-1] if scope.genre is not Genre.LAYOUT), Genre.LAYOUT
        )


@dataclass(frozen=True, eq=False)
class Formula:
    """Inline or displayed mathematics, with macros expanded.

    The tokens of a display lack the environment's own arguments. Spaces, ``&``, ``\\\\``, ``\\label``,
    ``\\intertext`` and inner environments such as ``split`` are still there.
    """

    tokens: Tokens
    position: Position
    environment: str | None = None
    """None for inline maths, and else the name without its star. ``\\[`` and ``$$`` are ``displaymath``."""
    declarations: tuple[Declaration, ...] = ()
    """Those in force, in the order written. A `skip` is there only if it covers this display."""
    offset: int = 0
    gap: Position | None = None
    """Where a file was left out that may have changed a macro of this formula, or of one before it."""

    @property
    def skipped(self) -> bool:
        return any(declaration.kind == "skip" for declaration in self.declarations)


@dataclass(frozen=True, eq=False)
class Sentence:
    items: tuple[str | Formula, ...]
    """Words, punctuation marks and formulas. Each reference or citation is the word ``\\ref``."""
    place: Place
    offset: int


class Mark(NamedTuple):
    """A command that gives or shows a number, such as \\section, \\label or \\ref. No verdict rests on one."""

    command: str
    arguments: tuple[str, ...] = ()
    is_starred: bool = False


@dataclass(frozen=True)
class Typescript:
    """The paper as it is printed."""

    pieces: tuple[tuple[int, str | Formula], ...] = ()
    """Each with its offset."""
    events: tuple[tuple[int, Mark | Place], ...] = ()
    """In the order in which they were met, with their offsets. A place holds for what follows it."""


@dataclass(frozen=True)
class Document:
    file: str
    sentences: tuple[Sentence, ...] = ()
    problems: tuple[Problem, ...] = ()
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The text of each file that was read, by the name that positions use."""
    typescript: Typescript = field(default=Typescript(), repr=False)
    facts: tuple[NamedFact, ...] = ()
    """Those that the user gives to check it with."""

    @property
    def displays(self) -> tuple[Formula, ...]:
        items = (item for sentence in self.sentences for item in sentence.items)
        return tuple(item for item in items if isinstance(item, Formula) and item.environment)
