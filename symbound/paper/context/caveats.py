"""What stands between a confirmed step and `proved`: prose and print that may not leave it as written."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile

from symbound.elaborate import spelling
from symbound.elaborate.table import Source, Standing, Symbol
from symbound.elaborate.typing import keeps_its_meaning
from symbound.paper.context import plain
from symbound.paper.context import vocabulary as words
from symbound.paper.context.bindings import Meaning
from symbound.paper.context.items import Clause, Math
from symbound.paper.context.links import Link
from symbound.paper.context.reading import letters_of
from symbound.paper.context.redefinitions import Redefinition
from symbound.paper.context.remarks import Remark, marks_of, operators_named, remark_on
from symbound.paper.context.survey import Survey
from symbound.paper.source.document import Declaration
from symbound.paper.source.prose import words_of
from symbound.tex import vocabulary as known
from symbound.tex.appearance import letters_in_two_colours, notes_in, numerals_with_a_point
from symbound.tex.atoms import Atoms, Shape, bases, has_relation, split_at
from symbound.typed import operators as ops
from symbound.typed.terms import Term, Variable, value_of, walk

_MOST_PRINTED = 3
_MOST_SENTENCES = 30
_USUAL_MEANING = keeps_its_meaning(None).removeprefix("the words")
_FUNCTIONALS = frozenset(("D", "H", "I", "W", "\\chi", "\\chi^{2}"))
_OF_FUNCTIONS = known.commands("frac sqrt log ln exp sin cos tanh")
_NEAR = "the words near "
_DIFFERENTIALS = frozenset(("d", "\\mathrm{d}", "\\delta", "\\partial", "\\Delta"))
_OPERATORS = frozenset(("D", "\\mathrm{D}", "\\mathcal{D}"))
_DERIVING = ("derivativ", "differentia", "leibniz", "jacobian", "rule")
_DENSITIES = words.listed("density densities pdf p.d.f likelihood posterior prior evidence")
_WIDE = words.listed("small negative real reals number numbers")
_WIDENING = {
    (kind, noun) for kind in ("general", "continuous", "real") for noun in ("case", "time", "setting")
}
_TOKEN = re.compile(r"\\[A-Za-z]+|[A-Za-z]")
_GIVING_REASONS = words.listed("since because by using as from due thanks")
_NEW_CLAIMS = words.listed("so hence thus therefore then which gives yields implies shows")
_CONDITIONS = words.QUANTIFIERS | words.CONDITIONALS | {"for", "always"}
_BEFORE_AN_OPERAND = plain.ARITHMETIC_LINKS - {"less", "over", "twice"} | {"half"}
_ANOTHER_STATEMENT = re.compile(
    r"(?P<cited>\b(?:by|from|in|with|(?<!proof )of|appl\w+|us\w+|invok\w+) )?"
    r"(?:\b(?:the|our|prov\w+|proof of|establish\w*|to|for) )+(?P<other>(?:main|next|previous|first|second) )?"
    rf"(?P<kind>{'|'.join(sorted(plain.STATEMENTS))})\b(?P<number> (?:\\ref|\d))?"
)
_TAG = re.compile(r"(?:by )?\(\w{1,4}\)|[\d.]+")
_OPERATING = words.listed("add subtract multiply divide halve double square raise scale")
_LOOKING_BACK = words.listed("here this that above it in note")
_ORDINALS = words.listed("first second third last left right other each")


@dataclass(frozen=True)
class Caveats:
    """Those of one step. They are worked out only if it is confirmed."""

    survey: Survey
    sentence: Clause
    math: Math
    link: Link
    asides: Sequence[Clause]

    @property
    def is_literal(self) -> bool:
        return any(each.kind == "literal" for each in self.math.declarations)

    def is_about_wording(self, guess: str) -> bool:
        """Whether `% symbound: literal` settles a guess of the elaborator's. It settles no meaning that was given."""
        given = map(keeps_its_meaning, self.survey.record.meanings_given())
        return guess.endswith(_USUAL_MEANING) and guess not in given

    def guesses(self, goal: Term, ranged: Set[str]) -> list[str]:
        """Those that `% symbound: literal` would settle. `ranged` holds the letters that have a declared range."""
        found = [*self._other_statement(), *self._headings(ranged)] if self.math.declarations else []
        if not self.is_literal:
            found += [
                *self._print(),
                *self._differentials(goal),
                *self._densities(goal),
                *self._powers(goal),
                *self._rest_of_sentence(ranged),
                *self._neighbours(ranged),
            ]
            found += islice(dict.fromkeys(map(_guess, self._remarks(goal))), _MOST_PRINTED + 1)
        return found

    def redefined(self, signs: frozenset[str]) -> list[str]:
        """For each of the signs that the text may have defined anew, unless a `literal` has come since."""
        found = (
            next((each for each in self.survey.redefinitions.get(sign, ()) if self._is_open(each)), None)
            for sign in sorted(signs)
        )
        return [keeps_its_meaning(each.math.position) for each in found if each]

    def _is_open(self, redefinition: Redefinition) -> bool:
        if redefinition.math is self.math:
            return False
        start = min(redefinition.math.offset, self.sentence.offset)
        return redefinition.reaches(self.sentence.place) and not self._is_literal_since(start)

    def _is_literal_since(self, offset: float) -> bool:
        return any(each.kind == "literal" and each.offset >= offset for each in self.math.declarations)

    def meanings(self, names: frozenset[str]) -> frozenset[Meaning]:
        return self.survey.bindings.at(names, self.sentence, self.math)

    def may_be_infinite(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """Those that are described so, and that only a comparison, or nothing, makes real numbers."""
        typing = (
            each
            for each in self.math.declarations
            if each.kind in ("real", "integer") or _is_membership(each)
        )
        table = self.survey.table(self.sentence, self.math)
        typed = {entry.key for each in typing for entry in self.survey.declared(each, table).entries}
        return [
            symbol
            for symbol in {symbol.key: symbol for symbol in symbols}.values()
            if symbol.type.is_number
            and symbol.key not in typed
            and not (symbol.source is Source.STATED and symbol.standing is Standing.FIRM)
            and (
                re.split(r"[_^]", symbol.key.name)[0] in self.survey.unbounded or _names_a_functional(symbol)
            )
        ]

    def _remarks(self, goal: Term) -> Iterator[Remark]:
        link, survey = self.link, self.survey
        for note in notes_in(link.shown.formula.tokens):
            said = ["" if word == "$" else word for word in words_of(note.words.lower())]
            if remark := remark_on(said, (), link.position):
                yield remark
            elif note.has_mathematics:
                yield Remark(link.position, "", frozenset())
        operators = (part.op for part in walk(goal) if part.op)
        topics = frozenset((*marks_of([*link.left, link.sign, *link.right]), *operators))
        beside = (*self.asides, self.sentence, survey.record.following.get(self.sentence))
        yield from survey.remarks.bearing_on(self.sentence.place, beside, topics)

    def _print(self) -> Iterator[str]:
        tokens, own = self.link.shown.formula.tokens, {*marks_of([*self.link.left, *self.link.right])}
        for letter in sorted(letters_in_two_colours(tokens)):
            if any(letter in mark for mark in own):
                yield f"${letter}$ is the same in each colour"
        for numeral in numerals_with_a_point(self.link.source([*self.link.left, *self.link.right])):
            yield f"the point in {numeral} is a decimal point"
        if _may_name_a_relation(self.link.sign.note):
            yield "the mark on the sign is a tag or a reason, and names no other relation"

    def _differentials(self, goal: Term) -> Iterator[str]:
        names = {variable.name for variable in goal.free} & (_DIFFERENTIALS | _OPERATORS)
        written = [*self.link.left, self.link.sign, *self.link.right] if names else []
        found = {*_before_an_operand(written, in_an_equation=goal.op is ops.EQUAL)}
        if found & _OPERATORS and not any(
            w.startswith(_DERIVING) for each in self._passage() for w in each.words
        ):
            # A D is most often a diameter.
            found -= _OPERATORS - {a.text for a, b in pairwise(bases(written)) if b.is_bracket("(", "[")}
        for name in sorted(names & found):
            yield f"${name}$ is a factor wherever it stands, and no differential"

    def _powers(self, goal: Term) -> Iterator[str]:
        """The update that makes a superscript an index may come later."""
        raised = (p.args[0] for p in walk(goal) if p.op is ops.POWER and value_of(p.args[1]) is None)
        for name in sorted(
            {each.name for each in raised if isinstance(each, Variable)} & self.survey.iterates
        ):
            yield f"the superscript of ${name}$ is a power, and no index"

    def _densities(self, goal: Term) -> Iterator[str]:
        has_one = any(part.op is ops.PROBABILITY for part in walk(goal))
        if has_one and any(clause.words & _DENSITIES for clause in self._passage()):
            yield "each probability is that of an event, and no density"

    def _headings(self, ranged: Set[str]) -> Iterator[str]:
        """As in "The case x < 0". Declarations that are made below it know of it."""
        own = ranged & {*letters_of([*self.link.left, *self.link.right])}
        for heading in self.survey.headings.over(self.sentence.place) if own else ():
            named = {each for math in heading.source.split("$")[1::2] for each in _TOKEN.findall(math)}
            is_older = any(
                each.offset < heading.offset for each in self.math.declarations if each.kind != "literal"
            )
            if is_older and not self._is_literal_since(heading.offset):
                yield from (
                    f"the heading keeps ${name}$ in its declared range" for name in sorted(own & named)
                )

    def _rest_of_sentence(self, ranged: Set[str]) -> Iterator[str]:
        sentence, at = self.sentence, self.sentence.items.index(self.math)
        if sentence.word(at - 1) in _BEFORE_AN_OPERAND or (
            sentence.word(at - 1) == "of"
            and (operators_named(sentence.word(at - 2)) or sentence.word(at - 2) == "negative")
        ):
            yield "the words before the formula are no part of it"
        rest = takewhile(lambda item: isinstance(item, str) or not item.shown, sentence.items[at + 1 :])
        tail = [item for item in rest if isinstance(item, Math) or item[0].isalnum() or item in "+\\ref"]
        tail = [*takewhile(lambda item: item not in _NEW_CLAIMS, tail)]
        if not tail:
            return
        said, maths = (
            {item for item in tail if isinstance(item, str)},
            [m for m in tail if isinstance(m, Math)],
        )
        opener = tail[0]
        is_new_clause = (
            opener in plain.SAFE_OPENERS if isinstance(opener, str) else has_relation(opener.atoms)
        )
        own = [*takewhile(lambda item: item not in _GIVING_REASONS, tail)]
        operates = any(
            isinstance(word, str) and word.endswith(("ed", "ing")) and operators_named(word) for word in own
        )
        if not is_new_clause or operates or (said & {"side", "left", "right"} and maths and own == tail):
            yield "the words after the formula are no part of it"
        letters = ranged & {*letters_of([*self.link.left, *self.link.right])}
        bare = {letter for m in maths if not has_relation(m.atoms) for letter in letters_of(m.atoms)}
        if letters and not _CONDITIONS.isdisjoint(own) and (letters & bare or not maths):
            yield "the words after the formula keep its letters in their declared ranges"

    def _passage(self) -> Iterator[Clause]:
        """The sentence after the step's own, and those back to the paragraph before, in the same environment."""
        place = self.sentence.place
        clause: Clause | None = self.survey.record.following.get(self.sentence, self.sentence)
        for _ in range(_MOST_SENTENCES):
            if clause is None or clause.place.paragraph < place.paragraph - 1:
                return
            if clause.place.units == place.units:
                yield clause
            clause = self.survey.preceding.get(clause)

    def _neighbours(self, ranged: Set[str]) -> Iterator[str]:
        """Plain words can still move a letter out of its range, give it two values, or add to one side."""
        own = {*letters_of([*self.link.left, *self.link.right])}
        is_widened = self.sentence.words & words.QUANTIFIERS and self.sentence.words & (
            {"small", "negative"} if any(not math.shown for math in self.sentence.maths) else _WIDE
        )
        if own & ranged and (is_widened or any(map(_is_an_interval, self.sentence.maths))):
            yield "its sentence keeps its letters in their declared ranges"
        for clause in self._passage():
            stems = {stem for word in clause.words for stem in plain.stems(word)}
            is_on_one_side = stems & _OPERATING and stems & {"left", "right"} and "both" not in stems
            if is_on_one_side and clause.offset > self.math.offset:
                yield "the sentence after the formula is no part of it"
            if own & ranged and clause.offset <= self.math.offset and _WIDENING & {*pairwise(clause.items)}:
                yield "the words before the formula keep its letters in their declared ranges"
            for at, math in enumerate(clause.items):
                if not isinstance(math, Math) or math.shown or len(bases(math.atoms)) != 1:
                    continue
                before, name = clause.word(at - 1), math.atoms[0].text
                is_changed = plain.stems(before) & _OPERATING and "sides" not in stems
                is_about_it = clause.offset <= self.math.offset or clause.word(0) in _LOOKING_BACK
                if name in own & ranged and is_about_it and (is_changed or stems & plain.RANGING):
                    yield f"the words near {math.position} keep ${name}$ in its declared range"
                if name in own and before in _ORDINALS and clause.word(at + 1) in words.VERBS:
                    yield f"${name}$ is the same throughout the step"

    def _other_statement(self) -> Iterator[str]:
        """A lemma's comments reach the next proof, which may say that it proves something else."""
        place = self.sentence.place
        if not (place.theorem and place.theorem.units):
            return
        clauses = self.survey.in_unit.get(place.units[-1], [])
        start = clauses[0].offset if clauses else 0
        if self._is_literal_since(start):
            return
        title = place.theorem.units[-1].title.lower()
        for clause in (self.survey.preceding.get(clauses[0]), *clauses) if clauses else ():
            if (
                clause is None
                or clause.offset > self.math.offset
                or clause.place.units == place.theorem.units
            ):
                continue
            text = " ".join(clause.word(at) or "$" for at in range(len(clause.items)))
            for named in _ANOTHER_STATEMENT.finditer(text):
                is_other = named["other"] or named["number"] or named["kind"][:3] not in (title[:3], "res")
                if is_other and not named["cited"]:
                    yield f"this proof is that of the {title} whose declarations it takes"
                    return


def _is_an_interval(math: Math) -> bool:
    """One that stands alone, and so is the range of no letter that is named."""
    atoms = math.atoms
    return (
        len(atoms) == 1
        and atoms[0].is_bracket("[", "(")
        and len(split_at(atoms[0].inside, ",")) == 2
        and not (math.shown or _has_only_letters(atoms[0].inside))
    )


def _has_only_letters(atoms: Atoms) -> bool:
    return all(atom.shape is Shape.LETTER or atom.is_sign(",") for atom in bases(atoms))


def _names_a_functional(symbol: Symbol) -> bool:
    """As KL(P‖Q), D(P‖Q) and H(X) do."""
    name = symbol.key.name
    return symbol.key.is_called and (spelling.is_word(name) or spelling.bare(name) in _FUNCTIONALS)


def _before_an_operand(atoms: Atoms, *, in_an_equation: bool) -> Iterator[str]:
    """The letters that stand as the d of dx, d²x and d(xy) does, or in an equation as that of d log x."""
    for atom, after in pairwise([each for each in atoms if each.shape is not Shape.SCRIPT]):
        if after.shape in (Shape.LETTER, Shape.BRACKET) or (in_an_equation and after.text in _OF_FUNCTIONS):
            yield atom.text
    for part in (part for atom in atoms for part in atom.parts):
        yield from _before_an_operand(part, in_an_equation=in_an_equation)


def in_one(guesses: Iterable[str]) -> list[str]:
    """With one guess for all the places whose words are taken to leave the notation alone."""
    others, places, strange = list[str](), dict[str, None](), dict[str, None]()
    for guess in dict.fromkeys(guesses):
        near, is_worded, unknown = guess.partition(_USUAL_MEANING)
        if is_worded and near.startswith(_NEAR):
            places.update(dict.fromkeys(near.removeprefix(_NEAR).split(" and ")))
            strange.update(dict.fromkeys(re.findall(r'"[^"]+"', unknown)))
        else:
            others.append(guess)
    if not places:
        return others
    listed, unknown = [*places], " and ".join([*strange][:_MOST_PRINTED])
    where = " and ".join([*listed[:_MOST_PRINTED], *["elsewhere"] * bool(listed[_MOST_PRINTED:])])
    though = f", though {unknown} {'are' if len(strange) > 1 else 'is'} not understood" if strange else ""
    return [*others, f"{_NEAR}{where}{_USUAL_MEANING}{though}"]


def _may_name_a_relation(note: Atoms) -> bool:
    """As "convex", "law" or a letter may, unlike a tag in brackets, a number or a condition."""
    bare = (atom for atom in note if atom.shape in (Shape.LETTER, Shape.WORD))
    return not has_relation(note) and any(not _TAG.fullmatch(atom.text.strip()) for atom in bare)


def _is_membership(declaration: Declaration) -> bool:
    texts = {token.text for token in declaration.tokens}
    return declaration.kind == "assume" and "\\in" in texts and "\\infty" not in texts


def _guess(remark: Remark) -> str:
    unknown = f', though "{remark.word}" is not understood' if remark.word else ""
    return keeps_its_meaning(remark.position) + unknown
