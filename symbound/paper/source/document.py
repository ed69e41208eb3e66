"""A paper as it was read: its displays, with what was declared and said around each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from symbound.tex.tokens import Position, Tokens

DeclarationKind = Literal["assume", "integer", "function", "constant", "skip"]


@dataclass(frozen=True)
class Problem:
    """Something that could not be read. The rest of the paper was read all the same."""

    position: Position
    message: str
    error: bool = False
    """True for input that was refused, which exits 2. Otherwise this is a warning."""


@dataclass(frozen=True, eq=False)
class Scope:
    """One occurrence of an environment. Scopes compare by identity."""

    environment: str
    position: Position


@dataclass(frozen=True, eq=False)
class Declaration:
    """A `% symbound:` comment. `tokens` is what follows the keyword, with macros expanded."""

    kind: DeclarationKind
    tokens: Tokens
    position: Position


@dataclass(frozen=True, eq=False)
class Inline:
    """Inline mathematics, with macros expanded.

    `before` and `after` are the rest of its sentence on each side, up to some 200 characters. In them, as in
    all prose here, a single ``$`` stands for each other formula and ``\\ref`` for each reference or citation.
    """

    tokens: Tokens
    position: Position
    before: str = ""
    after: str = ""
    scopes: tuple[Scope, ...] = ()


@dataclass(frozen=True, eq=False)
class Display:
    """Displayed mathematics.

    `tokens` is its body with macros expanded, and without the environment's own arguments. Spaces, ``&``,
    ``\\\\``, ``\\label``, ``\\intertext`` and inner environments such as ``split`` are still there.
    """

    tokens: Tokens
    position: Position
    environment: str = "displaymath"
    """The name without its star. ``\\[`` and ``$$`` are ``displaymath``."""
    scopes: tuple[Scope, ...] = ()
    """The environments around it, outermost first."""
    proof: Scope | None = None
    """The innermost proof around it."""
    theorem: Scope | None = None
    """The theorem, lemma or the like that it stands in, or that its proof follows."""
    section: int = 0
    """How many headings came before it."""
    declarations: tuple[Declaration, ...] = ()
    """Those in force, in the order written. A `skip` is there only if it covers this display."""
    nearby: tuple[Inline, ...] = ()
    """In the order written: from its proof and the theorem's statement, or else from its paragraph and the
    one before; then from the rest of its own sentence, as in "where $x > 0$"."""
    setting: tuple[Inline, ...] = ()
    """From the two paragraphs before its theorem or proof. They give no premises, but may say what a letter is."""
    before: str = ""
    """The sentence that leads to the display."""
    after: str = ""
    """The prose that follows, to the end of its first sentence."""

    @property
    def scope(self) -> Scope | int:
        """How far what it says reaches: through its theorem and proof, or else its section."""
        return self.theorem or self.proof or self.section

    @property
    def skipped(self) -> bool:
        return any(declaration.kind == "skip" for declaration in self.declarations)


@dataclass(frozen=True)
class Document:
    file: str
    displays: tuple[Display, ...] = ()
    problems: tuple[Problem, ...] = ()
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The text of each file that was read, by the name that positions use."""
