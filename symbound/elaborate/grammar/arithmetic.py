"""The grammar of arithmetic: sums, products, powers and numerals. It hands the rest to the other modules."""

from collections.abc import Iterator
from fractions import Fraction

from symbound.elaborate.grammar import binders, calculus, chance, enclosures, functions, letters, propositions
from symbound.elaborate.grammar.cursor import (
    PREFIXES,
    SIGNS,
    Cursor,
    Operand,
    Pass,
    other,
    starts_factor,
    unexpected,
    with_spelling,
    written,
)
from symbound.elaborate.grammar.joining import as_pattern, multiplied, summed, without_dots
from symbound.elaborate.grammar.names import inner, is_label, is_transpose, spelled
from symbound.formula.errors import MAX_DIGITS, MAX_NESTING
from symbound.tex import vocabulary as known
from symbound.tex.atoms import Atom, Atoms, Gap, Shape, TexError, bases, is_prose, spell, split
from symbound.tex.signs import REPEATED
from symbound.typed import operators as ops
from symbound.typed.terms import (
    DOTS,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Constant,
    Term,
    Variable,
    binder_of,
    has_dots,
    numeral,
)
from symbound.typed.types import SET

EITHER_SIGN = "±"
_OF_SETS = {"\\cup": ops.UNION, "\\cap": ops.INTERSECTION}
_LATTICE = {"\\wedge": ops.MIN, "\\vee": ops.MAX}


class Parser(Cursor):
    def expression(self, atoms: Atoms, owner: Atom | None = None) -> Term:
        return self.within(atoms, owner)._whole()

    def statement(self, atoms: Atoms) -> Term:
        return propositions.statement(self, atoms)

    def collection(self, atoms: Atoms) -> Term:
        return enclosures.collection(self, atoms)

    def function(self, atoms: Atoms) -> Term:
        return enclosures.function(self, atoms)

    def _whole(self) -> Term:
        atoms = self.atoms
        if len(atoms) == 2 and atoms[0].is_sign("+", "-") and atoms[1].text == "0":
            # F(-0) is a limit from one side.
            return spelled(atoms)
        if len(atoms) > 1 and any(atom.is_among(known.OTHER_SUMS) for atom in atoms):
            runs, signs = split(atoms, lambda atom: atom.is_among(known.OTHER_SUMS) or atom.is_sign(*SIGNS))
            values = [self.expression(run, signs[0]) if run else Constant("") for run in runs]
            for at, value in enumerate(values):
                index = {binder_of(value).variable.name} if value.op in _OF_SETS.values() else set()
                if any(each.name in index for later in values[at + 1 :] for each in later.free):
                    raise TexError("It is not clear how far a union or an intersection reaches.", signs[0])
            joins = ["", *(sign.text for sign in signs)]
            operands = [Operand(sign, value, 0) for sign, value in zip(joins, values, strict=True)]
            for sign, op in _OF_SETS.items():
                operands = without_dots(self.reading, operands, op, (sign,))
            return as_pattern(operands) if operands[1:] else operands[0].value
        runs, lattice = split(atoms, lambda atom: atom.is_sign(*_LATTICE))
        if lattice and any(atom.is_sign(*SIGNS) for atom in atoms):
            doubt = f"It is not clear whether {lattice[0].text} binds more tightly than + and -."
            if not self.reading.choose(lattice[0], doubt):
                return _lattice(self.reading, [self.expression(run, lattice[0]) for run in runs], lattice)
        value = summed(self.reading, [Operand("+", self._summand(), 0), *self.more_summands()])
        if self.at_sign("|"):
            value = calculus.evaluated(self, value)
        if leftover := self.peek():
            raise unexpected(leftover)
        return value

    def _is_minus(self) -> bool:
        sign = self.take().text
        if sign in ("+", "-"):
            return sign == "-"
        return self.reading.choose(EITHER_SIGN, f"{sign} stands for two formulas.") == (sign == "\\mp")

    def _summand(self) -> Term:
        values, signs = [multiplied(self.reading, self.factors())], []
        while self.at_sign(*_LATTICE):
            signs.append(self.take())
            values.append(multiplied(self.reading, self.factors()))
        return _lattice(self.reading, values, signs)

    def more_summands(self) -> Iterator[Operand]:
        while self.at_sign(*SIGNS):
            place = self.place
            sign = "-" if self._is_minus() else "+"
            if sign == "+" and self.at_sign("+"):
                # A sum that is broken over two rows may repeat its sign.
                self.take()
            elif sign == "-" and (again := self._repeated()):
                self.place += self.reading.choose(again, "A - that ends a row may be repeated in the next.")
            yield Operand(sign, self._summand(), place)

    def _repeated(self) -> Atom | None:
        return atom if (atom := self.peek()) and atom.size == REPEATED else None

    def factors(self) -> Iterator[Operand]:
        place = self.place
        yield Operand("", self._signed_factor(), place)
        while True:
            place = self.place
            if self.at_sign(*known.TIMES, *known.OTHER_PRODUCTS):
                sign = self.take().text
                self.place += bool(self._repeated())
                yield Operand(sign, self._signed_factor(), place)
            elif self.at_sign("/"):
                yield Operand("/", self.denominator(), place)
            elif starts_factor(self.peek()):
                yield Operand("", self.factor(), place)
            else:
                return

    def denominator(self) -> Term:
        slash = self.take()
        below = [Operand("", self._signed_factor(), 0)]
        if starts_factor(self.peek()) and self.reading.choose(slash, "It is not clear how far a / reaches."):
            while starts_factor(self.peek()):
                below.append(Operand("", self.factor(), 0))
        return multiplied(self.reading, below)

    def _signed_factor(self) -> Term:
        if self.at_sign(*SIGNS) and self._is_minus():
            return -self.factor()
        return self.factor()

    def factor(self) -> Term:
        reading, start = self.reading, self.place
        key = (start, reading.bound)
        if key not in self.seen:
            if reading.depth >= MAX_NESTING:
                raise TexError(f"The formula is nested more than {MAX_NESTING} deep, which is the limit.")
            reading.depth += 1
            try:
                is_enclosed = self.atoms[start:] and self.atoms[start].text in ("(", "[", "\\{", "")
                primary = self._primary()
                primary = primary if is_enclosed else with_spelling(primary, self.since(start))
                self.seen[key] = (self._with_postfixes(primary, start), self.place)
            finally:
                reading.depth -= 1
        value, self.place = self.seen[key]
        return value

    def _with_postfixes(self, value: Term, start: int) -> Term:
        for _ in range(MAX_NESTING):
            if self.at_sign("!"):
                mark = self.take()
                if self.at_sign("!"):
                    raise TexError("The double factorial is not supported.", mark)
                value = Apply(ops.SCALAR["factorial"], value)
            elif self.at_sign("\\%"):
                self.take()
                value = value / 100
            elif self.at_shape(Shape.SCRIPT):
                base = self.since(start)
                for script in self.scripts():
                    value = self._scripted(value, base, script)
                    base = [*base, script]
            else:
                return value
        raise TexError(f"A term may have at most {MAX_NESTING} scripts.", self.peek())

    def _scripted(self, value: Term, base: list[Atom], script: Atom) -> Term:
        if spell(script.inside) == ("+",) and base[-1].is_bracket("(", "[", "\\{", "|") and len(base) == 1:
            return Apply(ops.MAX, value.args[0] if base[0].text == "|" else value, ZERO)
        if not script.inside:
            return value
        if script.text == "_" or (is_label(script.inside) and not is_transpose(script.inside)):
            if base[0].shape is Shape.DIGIT and script.text == "_":
                raise TexError("A number cannot have a subscript.", script)
            return letters.labelled(self, value, script)
        return letters.raised(self, value, script.inside, script)

    def _primary(self) -> Term:
        following = self.peek(1)
        if self.at_shape(Shape.DIGIT) or (self.at_sign(".") and following and following.shape is Shape.DIGIT):
            return chance.numeral_indicator(self) or self._with_tail(self._numeral())
        atom = self.take()
        match atom.shape:
            case Shape.LETTER | Shape.WORD:
                return self._named(atom)
            case Shape.COMMAND:
                return self._command(atom)
            case Shape.BRACKET if letters.is_applied_bracket(self, atom):
                return letters.with_more_arguments(
                    self, letters.applied(self, inner(self, atom.inside), self.take())
                )
            case Shape.BRACKET:
                return enclosures.bracketed(self, atom)
            case Shape.GROUP:
                return self._group(atom)
            case Shape.TABLE:
                return enclosures.table(self, atom)
        if not atom.is_among(PREFIXES):
            raise unexpected(atom)
        return self._prefixed(atom)

    def _named(self, atom: Atom) -> Term:
        if is_prose(atom):
            raise unexpected(atom)
        if atom.text == "\\emptyset":
            return Constant(atom.text, SET)
        if (word := atom.text.replace(" ", "").lower()) in binders.OPERATORS:
            return binders.big_operator(self, atom, word)
        if atom.text in binders.TYPED_AS_LETTERS and (operator := binders.typed_as_a_letter(self, atom)):
            return operator
        if special := chance.probabilistic(self, atom):
            return special
        is_operator = (
            atom.size == "operator" or atom.text in known.OPERATOR_WORDS or atom.text in ("\\Re", "\\Im")
        )
        is_operator |= "\\mathbb{V}" in atom.text or "\\mathbb{E}" in atom.text
        operand = next((other for other in self.atoms[self.place :] if other.shape is not Shape.SCRIPT), None)
        if is_operator and starts_factor(operand) and (atom.shape is Shape.WORD or atom.size != "operator"):
            return functions.unbracketed_call(self, atom)
        return letters.named(self, atom)

    def _prefixed(self, atom: Atom) -> Term:
        name = atom.text
        if name in ("\\infty", "\\dots"):
            return INFINITY if name == "\\infty" else DOTS
        if name == "\\angle":
            if not self.bracket("("):
                raise TexError("The sides of an angle need brackets.", atom)
            return letters.applied(self, Variable("\\mathrm{angle}"), self.take())
        if name == "\\surd":
            return Apply(ops.SQRT, self.factor())
        if name == "\\#":
            return Apply(ops.BARS, other("\\sharp #", self.factor()))
        if name in known.SCALAR_FUNCTIONS:
            return functions.scalar_function(self, atom)
        if name == "\\Pr":
            return chance.probability(self, atom)
        if name in ("\\nabla", "\\partial"):
            return calculus.gradient(self, atom)
        if name.endswith("int"):
            return calculus.integral(self, atom)
        if name == "\\arg" and self.at_sign("\\min", "\\max"):
            name = f"arg{self.take().text[1:]}"
        if name in binders.OPERATORS:
            return binders.big_operator(self, atom, name)
        return functions.unbracketed_call(self, atom)

    def _digits(self) -> str:
        digits = ""
        while (atom := self.peek()) and atom.shape is Shape.DIGIT and not (digits and atom.gap):
            digits += self.take().text
        return digits

    def _numeral(self) -> Constant:
        first = self.atoms[self.place]
        text = self._digits()
        while atom := self.peek():
            place = self.place
            comma = atom.is_sign(",") and atom.size == "braced"
            if not (comma or atom.is_sign(".") or (atom.shape is Shape.DIGIT and atom.gap is Gap.THIN)):
                break
            self.place += atom.shape is Shape.SIGN
            digits = self._digits()
            thousands = len(digits) == 3 and atom.text != "." and not (comma and text == "0")
            if thousands and not self.at_shape(Shape.SCRIPT):
                text += digits
            elif digits and atom.shape is Shape.SIGN and "." not in text:
                text += f".{digits}"
            else:
                self.place = place
                break
        if len(text) > MAX_DIGITS:
            raise TexError(f"A number may have at most {MAX_DIGITS:,} digits.", first)
        if self.at_shape(Shape.DIGIT) or (self.at_sign("\\dots") and "." in text):
            raise TexError("It is not clear where this numeral ends.", first)
        return numeral(Fraction(text), text.lstrip("0") if text.isdigit() else text)

    def _with_tail(self, number: Constant) -> Term:
        """A mixed number or scientific notation, each of which prints just like a product."""
        atom, ahead = self.peek(), [self.peek(1), self.peek(2)]
        if atom and atom.shape is Shape.COMMAND and atom.text == "\\frac" and "." not in number.text:
            numerals = all(part and all(a.shape is Shape.DIGIT for a in part) for part in atom.parts)
            if numerals and not self.reading.choose(
                atom, "A numeral before a fraction may be a mixed number."
            ):
                return number + self.factor()
        if atom and atom.shape is Shape.LETTER and atom.text in ("e", "E", "\\mathrm{E}") and ahead[0]:
            is_signed = ahead[0].is_sign("-", "+")
            digit = ahead[is_signed]
            is_spaced = is_signed and ahead[0].start > atom.stop and digit and digit.start > ahead[0].stop
            may_be = digit and digit.shape is Shape.DIGIT and not is_spaced
            if may_be and not self.reading.choose(atom, "An e between numerals may be a power of ten."):
                self.place += 1 + is_signed
                power = self._numeral()
                return number * numeral(10) ** (-power if ahead[0].is_sign("-") else power)
        return number

    def _command(self, atom: Atom) -> Term:
        if atom.text in known.ACCENTS:
            return letters.with_more_arguments(self, other(f"{atom.text}{{#}}", inner(self, atom.inside)))
        if atom.text == "\\frac" and calculus.is_derivative(*atom.parts):
            return calculus.quotient_of_differentials(self, atom)
        first, *second = (self.expression(part, atom) for part in atom.parts)
        if atom.text == "\\sqrt":
            return first ** (ONE / second[0]) if second else Apply(ops.SQRT, first)
        return first / second[0] if atom.text == "\\frac" else Apply(ops.SCALAR["binomial"], first, second[0])

    def _group(self, atom: Atom) -> Term:
        value = self.expression(atom.inside, atom)
        is_compound = value.op in (ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.DIVIDE, ops.NEGATE)
        if is_compound and len(bases(atom.inside)) > 1:
            doubt = f"It is not clear whether {written(atom.inside)} is meant to be in brackets."
            if not self.reading.choose(atom, doubt):
                self.unwrap(atom)
                return self._signed_factor()
        return value


def _lattice(reading: Pass, values: list[Term], signs: list[Atom]) -> Term:
    if len({sign.text for sign in signs}) > 1:
        raise TexError("Brackets are needed where \\wedge and \\vee meet.", signs[-1])
    if not signs:
        return values[0]
    sign, op = signs[0].text, _LATTICE[signs[0].text]
    operands = [Operand(sign, value, 0) for value in values]
    operands = without_dots(reading, operands, ops.SUPREMUM if op is ops.MAX else ops.INFIMUM, (sign,))
    if not operands[1:]:
        return operands[0].value
    return as_pattern(operands) if any(map(has_dots, values)) else Apply(op, *values)
