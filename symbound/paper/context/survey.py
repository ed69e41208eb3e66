"""The first pass over a paper: what each sentence says of its symbols."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from symbound.elaborate.conventions import with_conventions
from symbound.elaborate.grammar.readings import Readings
from symbound.elaborate.table import Entry, Key, Property, Source, Standing, key_of
from symbound.formula.errors import FormulaError
from symbound.paper.context import customs, signs
from symbound.paper.context import vocabulary as words
from symbound.paper.context.bindings import Bindings
from symbound.paper.context.continuations import goes_on, is_left_open
from symbound.paper.context.declarations import Declared, Names, plain_names, read_declaration
from symbound.paper.context.descriptions import described, mentions
from symbound.paper.context.headings import Headings
from symbound.paper.context.items import Clause, Item, Math, clause_of
from symbound.paper.context.links import links_of
from symbound.paper.context.moods import Mood, Stance, stances
from symbound.paper.context.openings import Openings
from symbound.paper.context.parses import make_room
from symbound.paper.context.plain import ARITHMETIC_LINKS
from symbound.paper.context.reading import Formulas
from symbound.paper.context.record import PlacedTable, Record, Spot, holds_everywhere
from symbound.paper.context.redefinitions import Redefinition, defined_sides, defined_sign, described_signs
from symbound.paper.context.remarks import Remarks
from symbound.paper.context.statements import definitions_in, entries_of, subjects_of, uses_in
from symbound.paper.context.unbounded import unbounded_letters
from symbound.paper.source.document import Declaration, Document, Genre, Problem, Scope
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Shape, TexError, split_at
from symbound.tex.tokens import Position
from symbound.typed import operators as ops
from symbound.typed.symbols import symbols_in
from symbound.typed.terms import Term, walk
from symbound.typed.types import Kind

_BRIDGE = 20
"""So many words may stand between the two parts of a formula."""
_NEXT_ROUND = [(letter, "+", "1") for letter in "tksn"]
_LAST_ROUND = [(letter, "-", "1") for letter in "tk"]
_RATES = frozenset("ceqr") | known.commands("alpha gamma eta lambda rho")


class Survey:
    def __init__(self, document: Document, check: Callable[[], None] = lambda: None) -> None:
        """`check` is called often, and raises if the work is no longer wanted."""
        self.check = check
        self.problems: list[Problem] = []
        self.clauses = [clause_of(sentence, self.problems) for sentence in document.sentences]
        self._maths = [math for clause in self.clauses for math in clause.maths]
        make_room(len(self._maths))
        self.record, self.remarks = Record(), Remarks()
        self.record.following = dict(pairwise(self.clauses))
        self.preceding = {after: before for before, after in pairwise(self.clauses)}
        self.iterates: set[str] = set()
        """The letters that somewhere have an update such as w^{t+1} = w^t - g."""
        self.unbounded: set[str] = set()
        """The letters that are somewhere described as what may be infinite."""
        self._has_body = any(s.environment == "document" for c in self.clauses for s in c.place.scopes[:1])
        _mark_continued([item for clause in self.clauses for item in clause.items])
        self.ranges: dict[Math, list[Term]] = {}
        """What words such as "positive" say of the symbols of a formula."""
        self.restarts: dict[Math, frozenset[str]] = {}
        self.ranging: set[float] = set()
        """Where the text gives a letter a range of its own, as in "for all $t > 0$"."""
        self.headings = Headings(document)
        self.openings, self.bindings = Openings(self.headings), Bindings()
        self.redefinitions: dict[str, list[Redefinition]] = {}
        self.in_unit: dict[Scope, list[Clause]] = {}
        self._readings: dict[Math, Readings | None] = {}
        self._plain: set[Math] = set()
        self.refused: dict[Declaration, Problem] = {}
        self._declared: dict[Declaration, Declared] = {}
        self._names: Names | None = None
        self.formulas = Formulas()
        self._symbols: dict[Term, None] = {}
        self._formulas_seen: list[tuple[Term, Entry, Math, Clause, bool, Stance]] = []
        for clause in self.clauses:
            self._see(clause, clause)
            for unit in clause.place.units[-1:]:
                self.in_unit.setdefault(unit, []).append(clause)
        # What a use or a definition shows depends on the types that the whole paper states.
        for statement, blank, math, sentence, defines, stance in self._formulas_seen:
            table, spot = self.table(sentence, math), Spot(sentence, math.offset)
            is_inline = not math.shown and stance.mood is not Mood.DENIED
            defined = definitions_in(
                statement, replace(blank, introduces=stance.introduces), table, defines=defines or is_inline
            )
            self.record.add([*uses_in(statement, blank, table), *defined], spot)
            for side in defined_sides(statement, math, sentence.place, stance, defines=defines):
                self._redefine(defined_sign(with_conventions(side, table)), math, sentence)
        self._formulas_seen.clear()
        # The comments are read again, now that the whole paper says what their letters are.
        self._declared, self._names = {}, plain_names(list(self._symbols))
        self._symbols.clear()

    def table(self, clause: Clause, math: Math) -> PlacedTable:
        self.check()
        table = PlacedTable(self.record, Spot(clause, math.offset))
        for declaration in math.declarations:
            entries = self.declared(declaration, table).entries
            table = table.with_declared([(declaration.offset - 0.5, entry) for entry in entries])
        return table

    def readings(self, sentence: Clause, math: Math) -> Readings | None:
        """Those of inline maths or of a side condition, once the whole paper has been seen."""
        if math not in self._readings:
            self._readings[math] = self.formulas.readings(math, self.table(sentence, math))
        return self._readings[math]

    def is_plainly_described(self, math: Math) -> bool:
        """Whether all that the words beside a formula say of it was understood."""
        return math in self._plain

    def declared(self, declaration: Declaration, table: PlacedTable) -> Declared:
        if declaration not in self._declared:
            try:
                self._declared[declaration] = read_declaration(declaration, table, self._names or {})
            except FormulaError as error:
                self._declared[declaration] = Declared()
                if self._names is not None:
                    message = f"This declaration was not read. {error.reason}"
                    self.refused[declaration] = Problem(declaration.position, message, error=True)
        return self._declared[declaration]

    def _redefine(self, sign: str | None, math: Math, sentence: Clause) -> None:
        if sign:
            self.redefinitions.setdefault(sign, []).append(Redefinition(math, sentence.place))

    def _position_near(self, clause: Clause) -> Position | None:
        """Only formulas have positions, so a sentence without one takes that of the next."""
        at = bisect_left(self._maths, clause.offset, key=lambda math: math.offset)
        return self._maths[min(at, len(self._maths) - 1)].position if self._maths else None

    def _see(self, clause: Clause, sentence: Clause) -> None:
        """A clause inside a display counts as part of the display's sentence."""
        maths = clause.maths
        found = stances(clause, is_aside=clause is not sentence) if maths else []
        position = maths[0].position if maths else self._position_near(clause)
        start = Spot(sentence, clause.offset)
        self.record.add([*signs.sentence_entries(clause, position), *signs.bracket_entries(clause)], start)
        self.remarks.add(clause, position, is_preamble=self._has_body and not clause.place.scopes)
        self.unbounded.update(unbounded_letters(clause))
        self.record.add_styles(customs.styles(clause, position), start)
        terms: dict[Math, Term | None] = {}

        def read(math: Math) -> Term | None:
            if math not in terms:
                terms[math] = self.formulas.term(math, self.table(sentence, math))
            return terms[math]

        stance_of = {
            item: stance
            for item, stance in zip(clause.items, found, strict=bool(maths))
            if isinstance(item, Math)
        }
        for mention in mentions(clause, found):
            first, is_passing = mention.maths[0], mention.stance.mood is Mood.CONDITIONAL
            spot, table = Spot(sentence, first.offset), self.table(sentence, first)
            said = list(described(mention, clause, read, table, Source.STATED))
            is_plain = _lays_down(mention.stance, sentence) or (
                mention.stance.mood is Mood.ASSERTED
                and "that" not in clause.items[: clause.items.index(first)]
            )
            self.openings.add(
                mention, [each for each in said if isinstance(each, Entry)], clause, sentence, read
            )
            entries = [each if is_plain else _loosened(each) for each in said if isinstance(each, Entry)]
            self.record.add(
                [*entries, *signs.formula_entries(mention, clause, read)], spot, is_passing=is_passing
            )
            self.ranges.setdefault(first, []).extend(each for each in said if isinstance(each, Term))
            self.restarts[first] = self.restarts.get(first, frozenset()).union(
                e.key.name for e in entries if e.introduces
            )
            if entries and not any(Property.RESTRICTED in entry.properties for entry in entries):
                self._plain.update(mention.maths)
            said_words = mention.phrase.words if mention.phrase else []
            if mention.stance.quantifies or {"arbitrary", "any"} & {*said_words, *clause.words}:
                self.ranging.update(math.offset for math in mention.maths)
            for math in filter(stance_of.__contains__, mention.maths):
                self.bindings.see_words(mention, math, read(math), sentence)
                self._see_math(math, read(math), stance_of.pop(math), sentence)
                for sign in described_signs(mention, math):
                    self._redefine(sign, math, sentence)
        if customs.generic_constants(clause):
            named = [
                key.name
                for math in maths
                if (term := read(math)) and not math.shown
                for s in subjects_of(term)
                if (key := key_of(s))
            ]
            generic = Entry(Key(""), Source.STATED, position, properties=frozenset({Property.GENERIC}))
            names = dict.fromkeys((*named, *(() if named else customs.GENERIC_CONSTANTS)))
            self.record.add(
                (replace(generic, key=Key(name)) for name in names),
                Spot(sentence, maths[-1].offset if named else clause.offset),
            )

    def _see_update(self, atoms: Atoms, math: Math, spot: Spot) -> None:
        for entry in _iterates(atoms, math.position):
            self.record.add([entry], spot)
            self.iterates.add(entry.key.name)

    def _see_math(self, math: Math, term: Term | None, stance: Stance, sentence: Clause) -> None:
        spot = Spot(sentence, math.offset)
        if math.shown:
            for aside in dict.fromkeys(aside for asides in math.shown.asides.values() for aside in asides):
                self._see(aside, sentence)
            for chain in math.shown.parts.chains:
                self._see_update(chain.atoms, math, spot)
            links = links_of(math.shown, self.table(sentence, math), self.formulas)
            stated = [
                (
                    link.readings.each[0].term,
                    link.position,
                    link.left[:1] == link.chain.atoms[:1] and (stance.defines or link.sign.is_sign(":=")),
                )
                for link in links
                if not isinstance(link.readings, TexError)
            ]
        else:
            self._see_update(math.atoms, math, spot)
            stated = [(term, math.position, stance.defines)] if term else []
        table = self.table(sentence, math)
        for statement, position, defines in stated:
            blank = Entry(Key(""), Source.STATED, position)
            self.bindings.see(statement, sentence, math, stance, defines=defines)
            self._symbols.update(
                dict.fromkeys(
                    s
                    for s in (*symbols_in(statement), *(p for p in walk(statement) if p.op is ops.ABS))
                    if not s.loose
                )
            )
            self._formulas_seen.append(
                (statement, blank, math, sentence, defines and stance.mood is not Mood.DENIED, stance)
            )
            if statement.type.kind is Kind.PROPOSITION and stance.mood is not Mood.DENIED:
                is_claimed = bool(math.shown) and not stance.is_hypothesis and statement.op in ops.COMPARISONS
                blank = replace(
                    blank,
                    introduces=stance.introduces,
                    source=Source.INFERRED if is_claimed else Source.STATED,
                )
                entries = [*entries_of(statement, blank, table)]
                if not _lays_down(stance, sentence):
                    entries = [*map(_loosened, entries)]
                kept = [entry for entry in entries if not (is_claimed and entry.is_implied)]
                self.record.add(kept, spot, is_passing=stance.mood in (Mood.CONDITIONAL, Mood.GOAL))


def _lays_down(stance: Stance, sentence: Clause) -> bool:
    """Whether what it says of a type lasts, unlike a case in a proof or what is only spoken of."""
    is_stated = sentence.place.genre in (Genre.CLAIM, Genre.SETTING) or holds_everywhere(sentence)
    is_general = stance.mood is Mood.SUPPOSED and not sentence.words & words.PASSING
    return stance.mood in (Mood.SET, Mood.CONDITIONAL) or is_general or (is_stated and stance.is_hypothesis)


def _loosened(entry: Entry) -> Entry:
    return replace(entry, standing=Standing.LOOSE) if entry.standing is Standing.FIRM else entry


def _mark_continued(items: Sequence[Item]) -> None:
    """A display whose formula goes on outside it lacks its start or its end."""
    for at, math in enumerate(items):
        if not (isinstance(math, Math) and math.shown and (chains := math.shown.parts.chains)):
            continue
        before, after = items[max(at - 1, 0)], [*items[at + 1 : at + _BRIDGE], "."]
        chains[0].lacks_start |= (
            isinstance(before, Math) and before is not math and is_left_open(before.atoms)
        )
        is_closed = any(token.text == "," for token in math.shown.formula.tokens[math.atoms[-1].stop :])
        chains[-1].lacks_end |= after[0] in ARITHMETIC_LINKS or after[0] == "+"
        for gap, item in enumerate(takewhile(lambda item: item != ".", after)):
            if isinstance(item, Math):
                is_adjacent = not (gap or is_closed)
                if item.shown or not gap:
                    chains[-1].lacks_end |= goes_on(item.atoms, is_adjacent=is_adjacent)
                break


def _iterates(atoms: Atoms, position: Position) -> Iterator[Entry]:
    """The letter of an update rule such as w^{t+1} = w^t - g, where the superscript is no power."""
    if len(atoms) < 4 or not any(atom.text == "^" for atom in atoms[1:3]) or atoms[0].text in _RATES:
        return
    first, *others = split_at(atoms, "=", ":=", "\\gets")
    if not (others and 1 < len(first) <= 3 and all(atom.shape is Shape.SCRIPT for atom in first[1:])):
        return
    is_next = any(_above(atom) in _NEXT_ROUND for atom in first[1:])
    right = [*others[0], *(each for atom in others[0] if atom.shape is Shape.BRACKET for each in atom.inside)]
    is_from_last = any(a.text == first[0].text and _above(b) in _LAST_ROUND for a, b in pairwise(right))
    if (is_next or is_from_last) and any(atom.is_sign("+", "-") for atom in right):
        yield Entry(
            Key(first[0].text), Source.STATED, position, properties=frozenset({Property.INDEXED_ABOVE})
        )


def _above(atom: Atom) -> tuple[str, ...]:
    return tuple(each.text for each in atom.inside) if atom.text == "^" else ()
