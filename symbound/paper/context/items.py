"""Sentences as the rest of this folder sees them: words in lower case, and mathematics as atoms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from sys import intern

from symbound.paper.context.continuations import joined
from symbound.paper.source.document import Declaration, Formula, Genre, Place, Problem, Sentence
from symbound.paper.source.prose import words_of
from symbound.tex.atoms import Atom, Atoms, Shape, TexError, has_relation, is_prose, without_punctuation
from symbound.tex.layout import lay_out
from symbound.tex.splitting import Chain, Parts, split_display
from symbound.tex.tokens import Position, Tokens


@dataclass(eq=False, slots=True)
class Math:
    """Inline maths, a side condition, or a whole display."""

    atoms: Atoms
    position: Position
    offset: float
    declarations: tuple[Declaration, ...] = ()
    shown: "Shown | None" = None
    inline: "Shown | None" = None
    """Inline maths with a relation, split into chains as a display is."""


Item = str | Math


@dataclass(eq=False, slots=True)
class Clause:
    """A sentence, or the words and conditions inside a display."""

    items: Sequence[Item]
    place: Place
    offset: float
    words: frozenset[str] = field(init=False)
    maths: list[Math] = field(init=False)

    def __post_init__(self) -> None:
        # A set that is built from a dictionary has its size from the start, and takes less room.
        self.words = frozenset({item: None for item in self.items if isinstance(item, str)})
        self.maths = [item for item in self.items if isinstance(item, Math)]

    def text(self) -> list[str]:
        """Each `word` in turn."""
        return [item if type(item) is str else "" for item in self.items]

    def word(self, at: int) -> str:
        """It is empty for a formula, and beyond either end."""
        return item if 0 <= at < len(self.items) and type(item := self.items[at]) is str else ""


@dataclass(eq=False)
class Shown:
    formula: Formula
    parts: Parts
    asides: dict[Chain, list[Clause]]


def clause_of(sentence: Sentence, problems: list[Problem]) -> Clause:
    items: list[Item] = []
    for item in joined(sentence.items):
        if isinstance(item, str):
            items.append(intern(item.lower()))
            continue
        try:
            atoms = lay_out(item.tokens)
            items.append(Math(without_punctuation(atoms), item.position, item.offset, item.declarations))
            if item.environment and isinstance(math := items[-1], Math):
                math.shown = _shown(item, atoms, sentence.place)
                continue
            if (
                sentence.place.genre is Genre.PROOF
                and has_relation(atoms)
                and isinstance(math := items[-1], Math)
            ):
                math.inline = _shown(item, atoms, sentence.place)
            if atoms and atoms[-1].is_sign(",", ";"):
                items.append(",")
        except TexError as error:
            items.append(Math((), item.position, item.offset, item.declarations))
            if item.environment:
                problems.append(Problem(item.position, f"This display was not read. {error.reason}"))
    return Clause(items, sentence.place, sentence.offset)


def _shown(formula: Formula, atoms: Atoms, place: Place) -> Shown:
    parts = split_display(atoms, is_one_formula=formula.environment == "multline")
    offset, made = formula.offset + 0.5, dict[int, Clause]()
    for aside in (aside for chain in parts.chains for aside in chain.asides):
        if id(aside) not in made:
            items = list(items_in(aside, formula.tokens, offset, formula.declarations))
            made[id(aside)] = Clause(items, place, offset)
    return Shown(
        formula, parts, {chain: [made[id(aside)] for aside in chain.asides] for chain in parts.chains}
    )


def items_in(
    atoms: Atoms, tokens: Tokens, offset: float, declarations: tuple[Declaration, ...]
) -> Iterator[Item]:
    """Mathematics with words in it, as words with mathematics in them."""

    def math(run: Atoms) -> Iterator[Item]:
        while run and run[0].is_sign(",", ";", ":"):
            yield ","
            run = run[1:]
        if kept := without_punctuation(run[:-1] if run and run[-1].is_sign(":") else run):
            yield Math(kept, tokens[min(kept[0].start, len(tokens) - 1)].position, offset, declarations)
        yield from "," * (len(kept) < len(run))

    run: list[Atom] = []
    for atom in atoms:
        is_bracketed = (
            atom.is_bracket("(", "[") and not run and (has_relation(atom.inside) or _has_words(atom.inside))
        )
        is_words = atom.shape is Shape.WORD and (is_prose(atom) or " " in atom.text or len(atoms) == 1)
        if not (is_words or is_bracketed or atom.is_sign("\\forall", "\\exists")):
            run.append(atom)
            continue
        yield from math(run)
        run = []
        if is_bracketed:
            yield from items_in(atom.inside, tokens, offset, declarations)
        elif is_words:
            formulas = iter(atom.parts)
            for word in words_of(atom.text.lower().replace("(ref)", " \\ref ")):
                yield from math(next(formulas, [])) if word == "$" else [word]
        else:
            yield from ("for", "all" if atom.text == "\\forall" else "some")
    yield from math(run)


def _has_words(atoms: Atoms) -> bool:
    return any(atom.shape is Shape.WORD for atom in atoms)


def gives_a_law(math: Math) -> bool:
    return not math.shown and any(atom.is_sign("\\sim") for atom in math.atoms)
