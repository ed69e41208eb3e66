"""The type of each symbol in some formulas: what the table says, then what its use shows, and last a guess."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from symbound.elaborate import spelling
from symbound.elaborate.outline import EXTREMA, Outline, mentions, operands, symbol_key
from symbound.elaborate.table import Key, Property, Source, Standing, Symbol, Table, key_of
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.memory import by_identity
from symbound.typed.symbols import letter, shown, stem, stems_in
from symbound.typed.terms import (
    ONE,
    TWO,
    ZERO,
    Apply,
    Binder,
    Term,
    Variable,
    binder_of,
    label_of,
    respelt,
    walk,
)
from symbound.typed.types import (
    INTEGER,
    MATRIX,
    REAL,
    SET,
    UNKNOWN,
    VECTOR,
    Kind,
    Type,
    content,
    function_to,
    transposed,
)

T = Variable("T")
_ADDITIVE = (ops.ADD, ops.SUBTRACT, ops.NEGATE)
_SILENT_ON_ARRAYS = frozenset((ops.AT, ops.CALL, ops.DIVIDE, ops.POWER, *_ADDITIVE, *ops.COMPARISONS))
_VALUE_FUNCTIONS = frozenset("JQUVW")
_OF_A_POLICY = ("V^{#}", "V}^{#}")
_ENTRY_INDICES = frozenset("ijkl")
_MATRIX_ORDERS = ("\\prec", "\\succ")


def bound_type(term: Term, domain: Type) -> Type:
    """The type that the domain of an operator gives its variable."""
    if term.op in ops.DERIVATIVES:
        return domain
    return content(domain) if domain.kind is Kind.SET else UNKNOWN


@dataclass(frozen=True)
class _Opening:
    typed: Sequence[tuple[Term, Term, Type]]
    """Each operator, with its opened domain and the type that this gave its variable."""
    outline: Outline


@by_identity
def _openings(_: Term) -> list[_Opening]:
    return []


class Inference:
    """`symbols` has the result. The formulas that come first have the first say."""

    def __init__(self, terms: Sequence[Term], table: Table) -> None:
        self.table = table
        self.symbols: dict[Key, Symbol] = {}
        self._types: dict[str, Type] = {}
        self._changes = 0
        self._look_up(mention for term in terms for mention in mentions(term))
        self._outlines = outlines = [self._outline(term) for term in terms]
        self._parts = [part for outline in outlines for part in outline.parts]
        self._imaginary = table.imaginary.difference(*(outline.indices for outline in outlines))
        for symbol in (self._of(key) for outline in outlines for key in outline.operands):
            if symbol.type.kind is Kind.FUNCTION and symbol.source is not Source.DECLARED:
                # Functions are added and multiplied point by point, unless they are composed.
                is_mapping = symbol.is_near and symbol.standing is Standing.FIRM
                self._set(symbol, UNKNOWN, Source.GUESSED, Standing.UNCLEAR if is_mapping else Standing.LOOSE)
        for part in self._parts:
            self._see_arrays(part)
        for key in self.symbols:
            self._follow_relatives(key)
        for outline in outlines:
            for part in outline.matching:
                if part.op in ops.ORDERS and any(map(self._is_remote, self._operands(part, outline))):
                    self._see_numbers(part)
            if self._match_all(outline):
                self._match_all(outline)
            for part in outline.parts:
                self._see_numbers(part)
        for outline in outlines:
            self._follow_definition(outline.term)
        for outline in outlines:
            self._guess(outline)
        for outline in outlines:
            self._match_all(outline)
        self._match_arguments()

    def _look_up(self, mentioned: Iterable[tuple[Key, str]]) -> None:
        described: dict[tuple[Key, str], Symbol] = {}
        for mention in mentioned:
            if (found := described.get(mention)) is None:
                found = described[mention] = self._described(*mention)
            key = mention[0]
            if (known := self.symbols.get(key)) is found:
                continue
            if known is None or (known.type.is_number and not found.type.is_number and not found.is_open):
                self.symbols[key] = found
            elif known.type == INTEGER and found.type == REAL:
                self.symbols[key] = found if known.standing is Standing.FIRM else replace(known, type=REAL)
            elif known.standing is Standing.FIRM and found.standing is not Standing.FIRM:
                self.symbols[key] = replace(known, standing=Standing.LOOSE)

    def _described(self, key: Key, instance: str) -> Symbol:
        symbol = self.table.symbol(key, instance)
        if symbol.is_open and not key.is_called and (styled := self.table.by_style(key.name)):
            standing = Standing.LOOSE if styled.standing is Standing.FIRM else styled.standing
            return replace(
                symbol,
                type=styled.type or UNKNOWN,
                source=styled.source,
                standing=standing,
                position=styled.position,
                words=styled.words,
            )
        return symbol

    def _outline(self, term: Term) -> Outline:
        for opening in (openings := _openings(term)):
            if all(self._given(operator, domain) == given for operator, domain, given in opening.typed):
                return opening.outline
        typed: list[tuple[Term, Term, Type]] = []
        outline = Outline(self._opened(term, typed))
        openings[:] = [_Opening(typed, outline), *openings[:1]]
        return outline

    def _given(self, operator: Term, domain: Term) -> Type:
        return UNKNOWN if operator.op in ops.DERIVATIVES else bound_type(operator, self.type_of(domain))

    def _opened(self, term: Term, typed: list[tuple[Term, Term, Type]]) -> Term:
        """A variable whose domain gives it a type is opened with that type, and is then no symbol."""
        if not term.has_binder:
            return term
        if term.op and term.op.binds:
            domain, binder = self._opened(term.args[0], typed), binder_of(term)
            variable = Variable(binder.variable.name, self._given(term, domain))
            typed.append((term, domain, variable.type))
            is_at_its_domain = term.op in ops.DERIVATIVES and not variable.name and key_of(domain)
            body = self._opened(binder.at(domain if is_at_its_domain else variable), typed)
            return respelt(term, [domain, Binder(variable, body)])
        return respelt(term, [self._opened(arg, typed) for arg in term.args])

    def _of(self, key: Key) -> Symbol:
        return self.symbols.get(key) or self.symbols.setdefault(key, Symbol(key))

    def _symbol(self, term: Term) -> Symbol | None:
        return self._of(key) if (key := symbol_key(term)) else None

    def _operands(self, part: Term, outline: Outline) -> Iterable[Symbol]:
        keys = outline.operands if part is outline.term else filter(None, map(symbol_key, operands(part)))
        return map(self._of, keys)

    def type_of(self, term: Term) -> Type:
        """As far as it is known by now."""
        if found := self._types.get(term.key):
            return found
        if key := symbol_key(term):
            return self._of(key).type
        given = [*map(self.type_of, term.args)]
        if term.op is None:
            found = function_to(given[0]) if given else term.type
        elif self._is_transposed(term):
            found = transposed(given[0])
        elif term.op is ops.ABS or (
            label_of(term) == "·" and [each.kind for each in given] == [Kind.VECTOR] * 2
        ):
            found = REAL
        else:
            found = term.op.rule(given)
        self._types[term.key] = found
        return found

    def _is_transposed(self, term: Term) -> bool:
        return term.op is ops.POWER and term.args[1] == T and self.type_of(term.args[0]).is_array

    def _set(self, symbol: Symbol, type: Type, source: Source, standing: Standing = Standing.LOOSE) -> None:
        key, properties, depends = symbol.key, symbol.properties, symbol.depends
        self.symbols[key] = Symbol(key, type, source, standing, None, "", properties, depends, symbol.is_near)
        self._types.clear()
        self._changes += 1

    def _is_undecided(self, term: Term) -> bool:
        return any(
            (symbol := self._symbol(part))
            and symbol.type == UNKNOWN
            and symbol.standing is not Standing.FOREIGN
            for part in operands(term)
        )

    # Arrays.

    def _see_arrays(self, term: Term) -> None:
        op, args = term.op, term.args
        if op in _SILENT_ON_ARRAYS:
            return
        if op is ops.MEMBER or (op and op.binds and op not in ops.DERIVATIVES):
            collection = self._symbol(args[op is ops.MEMBER])
            if collection and collection.type == UNKNOWN and collection.standing is not Standing.FOREIGN:
                self._set(collection, SET, Source.INFERRED)
        is_complex = op and op.binds and "\\mathbb{C}" in to_latex(args[0])
        if is_complex and (bound := self._symbol(binder_of(term).variable)):
            self._set(bound, UNKNOWN, Source.INFERRED, Standing.FOREIGN)
        if op in (ops.TRANSPOSE, ops.NORM):
            self._want_array(args[0], UNKNOWN, is_sure=op is ops.TRANSPOSE or self._is_a_length(term))
        elif op is ops.INNER:
            self._want_array(args[0], UNKNOWN)
            self._want_array(args[1], UNKNOWN)
        elif op in (ops.TRACE, ops.DETERMINANT, ops.INVERSE):
            self._want_array(args[0], MATRIX)
        elif op is ops.RELATED and label_of(term).startswith(_MATRIX_ORDERS):
            self._want_array(args[0], MATRIX)
            self._want_array(args[1], MATRIX)
        elif op in ops.DERIVATIVES and isinstance(term, Apply) and term.written.startswith("\\nabla"):
            self._want_array(args[0], UNKNOWN, is_sure=False)
        elif op is ops.MULTIPLY:
            for factor in args[:-1]:
                if factor.op is ops.POWER and factor.args[1] == T and self._may_be_transposed(factor.args[0]):
                    self._want_array(factor.args[0], UNKNOWN)
            capitals = [
                factor
                for factor in args
                if self._is_open_capital(factor.args[0] if factor.op is ops.POWER else factor)
            ]
            if len(capitals) > 1 and any(each.op is ops.POWER and each.args[1] == -ONE for each in capitals):
                # No one writes AB⁻¹ of numbers.
                self._settle_product(term, MATRIX, is_array=True)

    def _is_a_length(self, norm: Term) -> bool:
        """Whether it is the 1-norm or the 2-norm of a symbol. That of a random number would be a moment."""
        symbol = self._symbol(norm.args[0])
        return norm.args[1:] in ((ONE,), (TWO,)) and bool(symbol and Property.RANDOM not in symbol.properties)

    def _is_open_capital(self, term: Term) -> bool:
        symbol = self._symbol(term)
        return bool(
            symbol
            and symbol.is_open
            and spelling.is_capital(symbol.key.name)
            and not spelling.usually_counts(symbol.key.name)
        )

    def _may_be_transposed(self, base: Term) -> bool:
        """In w^T x the T is a transpose, and in γ^T r it is a power."""
        symbols = [symbol for part in operands(base) if (symbol := self._symbol(part))]
        return any(
            not (symbol.type.is_number or spelling.is_usually_a_scalar(symbol.key.name)) for symbol in symbols
        )

    def _want_array(self, term: Term, wanted: Type, *, is_sure: bool = True) -> None:
        """`wanted` is unknown for a vector or a matrix. A use that `is_sure` overrules a loose description."""
        if symbol := self._symbol(term):
            is_weak = symbol.standing is Standing.LOOSE and not symbol.type.is_array
            is_weak &= is_sure or not symbol.type.is_number
            if is_sure and symbol.type.is_array and self._is_remote(symbol):
                self._changes += 1
                self.symbols[symbol.key] = replace(
                    symbol,
                    is_near=True,
                    source=Source.INFERRED if symbol.source is Source.GUESSED else symbol.source,
                )
            elif symbol.is_open or symbol.standing is Standing.UNCLEAR or is_weak:
                name = symbol.key.name
                is_a_projection = symbol.key.is_called and spelling.bare(name) == "\\Pi"
                is_large = spelling.is_capital(name) or spelling.is_word(name)
                is_a_function = not symbol.key.is_called and self._is_applied(name)
                by_letter = MATRIX if is_large and not (is_a_projection or is_a_function) else VECTOR
                self._set(
                    symbol,
                    Type(wanted.kind) if wanted.kind in (Kind.VECTOR, Kind.MATRIX) else by_letter,
                    Source.INFERRED,
                )
        elif term.op in _ADDITIVE:
            for arg in term.args:
                self._want_array(arg, wanted, is_sure=is_sure)
        elif term.op is ops.TRANSPOSE or (term.op is ops.POWER and term.args[1] == T):
            self._want_array(term.args[0], VECTOR if wanted.kind is Kind.ROW else UNKNOWN, is_sure=is_sure)
        elif term.op in (ops.DIVIDE, ops.INVERSE) or (
            term.op is ops.POWER and wanted.kind is not Kind.VECTOR
        ):
            self._want_array(term.args[0], wanted if term.op is ops.DIVIDE else MATRIX, is_sure=False)
        elif term.op in (*ops.LINEAR, ops.LIMIT):
            self._want_array(binder_of(term).body, wanted, is_sure=is_sure)
        elif term.op is ops.MULTIPLY:
            self._settle_product(term, wanted, is_array=True)

    def _is_applied(self, name: str) -> bool:
        """A value function in a norm is a vector of its values, as one of its kin may show."""
        keys = (Key(each, is_called=True) for each in (name, stem(name), spelling.bare(name)))
        is_described = self.table.symbol(Key(spelling.bare(name))).type.kind is Kind.FUNCTION
        has_a_policy = spelling.bare(name) == "V" and any(k.name.endswith(_OF_A_POLICY) for k in self.symbols)
        return spelling.bare(name) in _VALUE_FUNCTIONS and (
            is_described or has_a_policy or any(map(self.symbols.__contains__, keys))
        )

    def _settle_product(self, product: Term, wanted: Type, *, is_array: bool) -> None:
        """Gives a type to each factor that has none, where the product has an array in it or is one."""
        factors = product.args
        marks = label_of(product)
        for factor in factors:
            self._see_arrays(factor)
        is_open = False
        for place, factor in enumerate(factors):
            if self.type_of(factor) == UNKNOWN and self._is_undecided(factor):
                names = [symbol.key.name for part in operands(factor) if (symbol := self._symbol(part))]
                later = [self.type_of(other) for other in factors[place + 1 :]]
                others = [self.type_of(other) for other in factors if other is not factor]
                is_scalar = all(map(spelling.is_usually_a_scalar, names)) or factor.op in (
                    ops.DIVIDE,
                    ops.SQRT,
                )
                is_last = all(each.is_number for each in later)
                is_dotted = "·" in marks and [each.kind for each in others] == [Kind.VECTOR] and not is_array
                has_capital = any(map(spelling.is_capital, names))
                lacks_one = is_array and not any(each.is_array for each in others)
                if is_open and (is_last or not (has_capital or is_scalar)):
                    self._want_array(factor, UNKNOWN if has_capital else VECTOR, is_sure=False)
                elif (
                    has_capital
                    and not is_scalar
                    and (is_open or is_array or wanted == UNKNOWN)
                    and not self._is_a_size(factor)
                ):
                    self._want_array(factor, wanted if lacks_one and is_last else MATRIX, is_sure=False)
                elif (is_last and lacks_one) or (is_dotted and not is_scalar):
                    self._want_array(factor, wanted if lacks_one else VECTOR, is_sure=False)
                elif not is_scalar and (any(map(spelling.is_bold, names)) or self._closes(factors, place)):
                    self._want_array(factor, UNKNOWN, is_sure=False)
            kind = self.type_of(factor).kind
            is_open = kind is Kind.ROW or (is_open and kind is not Kind.VECTOR)

    def _is_a_size(self, term: Term) -> bool:
        """Whether it is set equal to a norm, or bounds one."""
        return any(
            part.op in ops.COMPARISONS
            and term in part.args
            and any(side.op is ops.NORM for side in part.args)
            for part in self._parts
        )

    def _closes(self, factors: Sequence[Term], place: int) -> bool:
        """Whether the factor stands where a vector would: after a matrix, or before a row that stays open."""
        before, after = (
            self.type_of(factors[at]).kind if 0 <= at < len(factors) else None
            for at in (place - 1, place + 1)
        )
        is_outer = after is Kind.ROW and not any(self.type_of(f).kind is Kind.VECTOR for f in factors)
        return (before is Kind.MATRIX and place == len(factors) - 1) or (
            is_outer and place + 2 == len(factors)
        )

    def _follow_relatives(self, key: Key) -> None:
        """An undescribed x̂ or x_t is taken to be what x is, and the values of f from what f is."""
        symbol = self.symbols[key]
        if not symbol.is_open:
            return
        root, plain = stem(key.name), spelling.bare(key.name)
        fonts = letter(key.name).replace("\\hat", "").replace("\\tilde", "").replace("\\bar", "")
        undecorated = fonts[1:-1] if fonts.startswith("{") else fonts
        names = dict.fromkeys((key.name, root, letter(key.name), undecorated, f"{undecorated}_{{#}}"))
        keys = [
            Key(name, is_called)
            for name in names
            for is_called in ((True, False) if key.is_called else (False,))
        ]
        for other in keys[1:]:
            relative = self.symbols.get(other) or self.table.symbol(other)
            if not relative.is_open and (found := self._by_relative(key, relative)) is not None:
                standing = relative.standing if found == UNKNOWN else Standing.LOOSE
                source = relative.source if found == UNKNOWN else Source.GUESSED
                self.symbols[key] = replace(
                    symbol,
                    type=found,
                    source=source,
                    standing=standing,
                    position=relative.position,
                    words=relative.words,
                )
                self._types.clear()
                return
        if spelling.is_bold(key.name) and plain not in ("1", "0") and not key.is_called:
            self._set(symbol, MATRIX if spelling.is_capital(key.name) else VECTOR, Source.GUESSED)

    def _by_relative(self, key: Key, relative: Symbol) -> Type | None:
        """Unknown where the relative blocks a guess, and None where it says nothing."""
        if relative.standing in (Standing.UNCLEAR, Standing.FOREIGN):
            return UNKNOWN
        found = relative.type
        if key.is_called and not relative.key.is_called:
            found = (
                content(found)
                if found.kind is Kind.FUNCTION
                else found
                if found.kind is Kind.MATRIX
                else UNKNOWN
            )
            return None if found == UNKNOWN else found
        more = key.name.count("#") - relative.key.name.count("#")
        if more > 0 and found.is_array and not spelling.is_bold(key.name):
            indices = {
                index
                for part in self._parts
                if key_of(part) == key and not key.is_called
                for index in shown(part)
            }
            are_entries = all(not isinstance(i, Variable) or i.name in _ENTRY_INDICES for i in indices)
            if are_entries and more == (1 if found.kind is Kind.VECTOR else 2):
                return None
        return found if found.is_array or (found.kind is Kind.SET and not key.is_called) else None

    def _match_all(self, outline: Outline) -> bool:
        """Whether that changed anything."""
        before = self._changes
        for part in outline.matching:
            self._match_sides(part)
        return self._changes > before

    def _match_sides(self, term: Term) -> None:
        """What is added to an array, or equal to one, is one too."""
        for known in map(self.type_of, term.args):
            if known.is_array:
                break
        else:
            return
        if term.op is ops.MULTIPLY:
            is_compared = any(term.key in outline.compared for outline in self._outlines)
            self._settle_product(term, REAL if is_compared else UNKNOWN, is_array=False)
        else:
            for arg in term.args:
                if self.type_of(arg) == UNKNOWN:
                    self._want_array(arg, known, is_sure=False)
            named = self._symbol(term.args[0]) if term.op is ops.EQUAL else None
            is_by_its_letter = named and named.source is Source.INFERRED and named.type.kind is Kind.MATRIX
            if named and is_by_its_letter and self.type_of(term.args[1]).kind is Kind.VECTOR:
                self._set(named, VECTOR, Source.INFERRED)
            elif named and named.is_narrowed_in_words and all(part.op is not ops.CALL for part in walk(term)):
                # An "error" is a vector if it is defined as one. What a function gives is less sure.
                self._want_array(term.args[0], known)

    # Numbers.

    def _see_numbers(self, term: Term) -> None:
        op, args = term.op, term.args
        if op is ops.AT:
            for index in args[1:]:
                if index.op in _ADDITIVE:
                    self._want_number(index, Standing.FIRM)
        elif (op in ops.ORDERS and not any(self._is_no_number(side) for side in args)) or (
            op is ops.EQUAL and any(self._is_surely_a_number(side) for side in args)
        ):
            self._want_number(args[0])
            self._want_number(args[1])
        elif op in (ops.DIVIDE, ops.PRODUCT, ops.VARIANCE, *EXTREMA) or (
            op in ops.LINEAR and self._is_unclear(term)
        ):
            self._want_number(args[1] if op is ops.DIVIDE else binder_of(term).body)
        elif op in (ops.POWER, ops.MULTIPLY) and not self._is_transposed(term):
            # A vector has no powers and a set no multiples, so here the letter means something else.
            unfit = Kind.VECTOR if op is ops.POWER else Kind.SET
            for arg in args[:1] if op is ops.POWER else args:
                is_unfit = self.type_of(arg).kind is unfit and (op is ops.POWER or arg.op is ops.AT)
                if is_unfit and (symbol := self._symbol(arg)) and self._is_remote(symbol):
                    self._want_number(arg)
        elif op in ops.DERIVATIVES and self.type_of(args[0]).is_array:
            self._want_number(binder_of(term).body)
        elif (
            op in (ops.LOG, ops.SQRT)
            and self._is_unclear(term)
            and not any(map(spelling.is_capital, stems_in(term)))
        ):
            self._want_number(args[0])
        elif op in (ops.RANGE, ops.INTERVAL, ops.BETWEEN):
            self._want_number(args[0], Standing.FIRM)
            self._want_number(args[1], Standing.FIRM)

    @staticmethod
    def _is_remote(symbol: Symbol) -> bool:
        """Whether it is no number only by what was said elsewhere, where the letter may have meant something else."""
        is_suggested = symbol.source is Source.GUESSED or (symbol.position is not None and not symbol.is_near)
        return (
            is_suggested
            and symbol.type != UNKNOWN
            and not symbol.type.is_number
            and not spelling.is_bold(symbol.key.name)
        )

    def _is_no_number(self, term: Term) -> bool:
        if (symbol := self._symbol(term)) and self._is_remote(symbol):
            return False
        if term.op in (ops.MULTIPLY, ops.DIVIDE):
            return not self.type_of(term).is_number and any(map(self._is_no_number, term.args))
        if term.op in _ADDITIVE:
            return any(map(self._is_no_number, term.args))
        return not (self.type_of(term).is_number or self.type_of(term) == UNKNOWN)

    def _is_surely_a_number(self, term: Term) -> bool:
        if term.op in _ADDITIVE:
            return not self._is_no_number(term) and any(map(self._is_surely_a_number, term.args))
        return self.type_of(term).is_number and bool(term.free) and term != ZERO

    def _want_number(self, term: Term, standing: Standing = Standing.LOOSE, *, is_alone: bool = True) -> None:
        """A symbol in words that were not understood must stand `is_alone`: a product or a power shows nothing."""
        if symbol := self._symbol(term):
            if symbol.key.name in self._imaginary and standing is not Standing.FIRM:
                return
            is_doubtful = symbol.standing is Standing.UNCLEAR or self._is_remote(symbol)
            if symbol.is_open or (is_doubtful and is_alone):
                is_shown = standing is Standing.FIRM or not symbol.is_open
                self._set(symbol, REAL, Source.INFERRED if is_shown else Source.GUESSED, standing)
        elif term.op is ops.MULTIPLY:
            if not (self.type_of(term).is_number or any(map(self._is_no_number, term.args))):
                unclear = [
                    f
                    for f in term.args
                    if self._is_unclear(f) or not (self.type_of(f).is_number or self.type_of(f) == UNKNOWN)
                ]
                for factor in term.args:
                    self._want_number(factor, standing, is_alone=is_alone and len(unclear) < 2)
        elif term.op is ops.POWER and not self._is_transposed(term):
            self._want_number(term.args[0], is_alone=False)
            self._want_number(term.args[1], is_alone=is_alone)
        elif term.op in (*ops.LINEAR, ops.LIMIT, ops.VARIANCE):
            self._want_number(binder_of(term).body, is_alone=is_alone)
        elif term.op and term.op.plain and term.op is not ops.ABS and not self._is_no_number(term):
            for arg in term.args:
                self._want_number(arg, standing, is_alone=is_alone)

    def _is_unclear(self, term: Term) -> bool:
        return self.type_of(term) == UNKNOWN and any(
            (symbol := self._symbol(part)) and symbol.standing is Standing.UNCLEAR for part in operands(term)
        )

    # Guesses.

    def _follow_definition(self, term: Term) -> None:
        """A symbol that is equal to a term has its type, even if that is not known."""
        while term.op is ops.FOR_ALL:
            term = binder_of(term).body
        if term.op is not ops.EQUAL or not (symbol := self._symbol(term.args[0])) or symbol.type != UNKNOWN:
            return
        value = term.args[1]
        if (
            symbol.standing is Standing.FOREIGN
            or value == ZERO
            or self._symbol(value)
            or symbol.key in map(key_of, walk(value))
        ):
            return
        self._guess(Outline(value))
        found = self.type_of(value)
        if _is_imaginary(value):
            self._set(symbol, UNKNOWN, Source.INFERRED, Standing.FOREIGN)
        elif found == UNKNOWN or found.kind is Kind.PROPOSITION:
            self._set(symbol, UNKNOWN, Source.INFERRED, Standing.UNCLEAR)
        elif value.free or symbol.is_open:
            self._set(symbol, REAL if found == INTEGER else found, Source.INFERRED)

    def _match_arguments(self) -> None:
        """An argument that is never computed with is like the others in its place."""
        places: dict[tuple[Key | None, int], list[Term]] = {}
        for call in (part for part in self._parts if part.op is ops.CALL and key_of(part)):
            for place, argument in enumerate(call.args[2:]):
                places.setdefault((key_of(call), place), []).append(argument)
        for arguments in places.values():
            known = next((each for each in map(self.type_of, arguments) if each.is_linear), None)
            for symbol in map(self._symbol, arguments if known else ()):
                if known and symbol and symbol.is_open and symbol.key.name not in self._imaginary:
                    self._set(symbol, REAL if known.is_number else known, Source.GUESSED)

    def _guess(self, outline: Outline) -> None:
        unknown = [key for key in outline.operands if self._of(key).is_open]
        if any(symbol.type.kind is Kind.MATRIX for symbol in self.symbols.values()):
            for key in unknown:
                if spelling.may_be_a_matrix(key.name) and not key.is_called:
                    self._set(self.symbols[key], MATRIX, Source.GUESSED)
            self._match_all(outline)
        for key in unknown:
            if self.symbols[key].is_open and key.name not in self._imaginary:
                self._set(self.symbols[key], REAL, Source.GUESSED)


def _is_imaginary(term: Term) -> bool:
    return any(part.op is ops.SQRT and part.args[0].op is ops.NEGATE and not part.free for part in walk(term))


def infer(terms: Iterable[Term], table: Table) -> dict[Key, Symbol]:
    return Inference(list(terms), table).symbols
