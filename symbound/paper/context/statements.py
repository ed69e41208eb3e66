"""What a formula says of the symbols in it: their types, their properties, and what they depend on."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from symbound.elaborate import spelling
from symbound.elaborate.conventions import USUAL, with_conventions
from symbound.elaborate.grammar.propositions import DEFINING
from symbound.elaborate.inference import T, infer
from symbound.elaborate.outline import operands
from symbound.elaborate.table import (
    Entry,
    Key,
    Property,
    Said,
    Source,
    Standing,
    Table,
    instance_of,
    key_of,
    sign_key,
)
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.symbols import callee, head, is_symbol, opened, shown, stem
from symbound.typed.terms import (
    PI,
    ZERO,
    Binder,
    Constant,
    E,
    Term,
    Variable,
    bind,
    binder_of,
    label_of,
    rebuilt,
    replaced,
    value_of,
    walk,
)
from symbound.typed.types import INTEGER, MATRIX, REAL, UNKNOWN, Kind, Type, content, function_to, set_of

_COMPLEX = re.compile(r"\\math(?:bb|bf)\{C\}|\\mathbb\{[ZF]\}_|\\mathrm\{GF\}")
_MATRICES = re.compile(
    r"\\mathbb\{S\}.*\+|^(?:\\math\w+\{)?(?:M|GL|SO|O|Sym)\}?(?:_.*\(\\mathbb\{R\}\)|\(\w\))|\^\{.*\\times"
)
_ARRAY_USES = (ops.TRANSPOSE, ops.NORM, ops.INNER, ops.TRACE, ops.DETERMINANT, ops.INVERSE)
_WELL_KNOWN: dict[Term, str] = {E: "2.7", PI: "3.1"}
_DEFINABLE = (ops.ABS, ops.NORM, ops.INNER, ops.LOG, ops.SQRT, ops.ADD, ops.MULTIPLY, *ops.SCALAR.values())


def parts_of(statement: Term) -> Iterator[Term]:
    """The simple statements in it, under any "for all"."""
    if statement.op is ops.AND:
        for part in statement.args:
            yield from parts_of(part)
    elif statement.op is ops.FOR_ALL:
        yield from parts_of(binder_of(statement).at(binder_of(statement).variable))
    else:
        yield statement


def named_in(term: Term) -> list[Term]:
    """The symbols that a term lists, as x, (x, y), (X_t)_{t ≥ 0} and x_1, …, x_n do."""
    if term in (E, PI):
        assert isinstance(term, Constant)
        return [Variable(term.text)]
    if key_of(term):
        return [term]
    if term.op is ops.SEQUENCE:
        return named_in(binder_of(term).at(Variable("i")))
    if term.op in (ops.TUPLE, ops.LISTED):
        return [symbol for arg in term.args for symbol in named_in(arg)]
    is_family = term.op is ops.OTHER and re.match(r"#_|\\\{#\\\}", label_of(term))
    return named_in(term.args[0]) if is_family else []


def subjects_of(term: Term) -> list[Term]:
    """The symbols that a formula is about: those that it lists, or those on the left of its relations."""
    if term.type.kind is not Kind.PROPOSITION:
        return named_in(term)
    found: list[Term] = []
    for part in parts_of(term):
        if len(part.args) == 2:
            found += named_in(part.args[part.op in ops.ORDERS and not part.args[0].free])
    return list(dict.fromkeys(found))


def member_type(collection: Term, table: Table) -> tuple[Type | None, Standing]:
    if _COMPLEX.search(latex := to_latex(collection)):
        return None, Standing.FOREIGN
    if collection.op is ops.WHERE:
        return member_type(collection.args[0], table)
    if collection.op is ops.SPACE:
        entries, standing = member_type(collection.args[0], table)
        if entries and entries.is_number and len(collection.args) <= 3:
            kind = Kind.VECTOR if len(collection.args) == 2 else Kind.MATRIX
            return Type(kind, tuple(map(to_latex, collection.args[1:]))), standing
    elif (members := content(collection.type)).is_number:
        has_numeral = not collection.args or any(not end.free for end in collection.args)
        return members, Standing.FIRM if has_numeral else Standing.LOOSE
    elif _MATRICES.search(latex):
        return MATRIX, Standing.LOOSE
    elif (
        (key := key_of(collection))
        and (known := table.symbol(key).type).kind is Kind.SET
        and content(known) != UNKNOWN
    ):
        return content(known), Standing.LOOSE
    return None, Standing.UNCLEAR


def is_definition(statement: Term, *, defines: bool) -> bool:
    return statement.op is ops.EQUAL and (defines or label_of(statement) == DEFINING)


def entries_of(statement: Term, blank: Entry, table: Table) -> Iterator[Entry]:
    """`blank` has the source and the place for each entry."""

    def about(subject: Term, **fields: Any) -> Entry:
        key = key_of(subject)
        assert key
        return replace(blank, key=key, instance=instance_of(subject), **fields)

    for part in parts_of(statement):
        op, subjects = part.op, named_in(part.args[0]) if part.args else []
        if op is ops.MEMBER:
            tupled, product = part.args[0].op is ops.TUPLE, part.args[1].args
            is_paired = tupled and "\\times" in label_of(part.args[1]) and len(product) == len(subjects)
            for at, subject in enumerate(subjects):
                found, standing = member_type(product[at] if is_paired else part.args[1], table)
                if tupled and not is_paired:
                    found, standing = None, Standing.UNCLEAR if standing is not Standing.FOREIGN else standing
                if found == INTEGER and subject.args:
                    # That a_k is whole may be said of one k alone.
                    found, standing = (
                        (REAL, standing) if blank.source is Source.DECLARED else (found, Standing.LOOSE)
                    )
                unlisted = {Property.RESTRICTED} if standing is Standing.UNCLEAR else set()
                yield about(
                    subject,
                    type=found,
                    standing=standing,
                    properties=frozenset(unlisted),
                    words=f"in ${to_latex(part.args[1])}$",
                )
        elif op is ops.SUBSET:
            members = member_type(part.args[1], table)[0] or UNKNOWN
            yield from (about(subject, type=set_of(members)) for subject in subjects)
        elif op is ops.MAPS:
            found, standing = member_type(part.args[1].args[1], table)
            for subject in subjects:
                yield (entry := about(subject, type=function_to(found or UNKNOWN), standing=Standing.FIRM))
                yield replace(entry, key=Key(entry.key.name, is_called=True), type=found, standing=standing)
        elif op is ops.FOLLOWS:
            yield from (
                about(s, properties=frozenset({Property.RANDOM, Property.RESTRICTED})) for s in subjects
            )
        elif op is ops.RELATED and label_of(part).startswith(("\\prec", "\\succ")):
            is_signed = part.args[label_of(part).startswith("\\succ")] == ZERO
            strength = (
                {Property.SEMIDEFINITE}
                if "eq" in label_of(part)
                else {Property.DEFINITE, Property.INVERTIBLE}
            )
            for subject in (*named_in(part.args[0]), *named_in(part.args[1])):
                yield about(
                    subject,
                    type=MATRIX,
                    properties=frozenset({Property.SYMMETRIC, *strength} if is_signed else ()),
                )
        elif op in ops.COMPARISONS:
            yield from (about(s, **fields) for s, fields in _compared(part, blank.source, table))


def definitions_in(statement: Term, blank: Entry, table: Table, *, defines: bool) -> Iterator[Entry]:
    for part in parts_of(statement):
        if is_definition(part, defines=defines):
            yield from _defined(part, blank, table)


def _compared(comparison: Term, source: Source, table: Table) -> Iterator[tuple[Term, dict[str, object]]]:
    for side, bound in (comparison.args, comparison.args[::-1]):
        if side in _WELL_KNOWN and not bound.free and source is not Source.INFERRED:
            is_usual = isinstance(bound, Constant) and bound.text.startswith(_WELL_KNOWN[side])
            yield (
                named_in(side)[0],
                {"words": USUAL}
                if is_usual
                else {
                    "type": REAL,
                    "is_implied": True,
                    "standing": Standing.FIRM if source is Source.DECLARED else Standing.LOOSE,
                },
            )
    if source is Source.DECLARED:
        inferred = infer([with_conventions(comparison, table)], table)
        is_anchored = comparison.op in ops.ORDERS or any(
            not side.free and side != ZERO for side in comparison.args
        )
        is_anchored |= any(
            symbol.type.is_number and symbol.source is Source.DECLARED for symbol in inferred.values()
        )
        arrays = {key for key, symbol in inferred.items() if symbol.type.is_array}
        if is_anchored and arrays.isdisjoint(map(key_of, _outside_bars(comparison))):
            for subject in _outside_bars(comparison):
                yield subject, {"type": REAL, "standing": Standing.FIRM, "is_implied": True}
    elif comparison.op in ops.ORDERS:
        for side, bound in (comparison.args, comparison.args[::-1]):
            if key_of(side) and (value_of(bound) is not None or bound.op is ops.NORM):
                yield side, {"type": REAL, "is_implied": True, "source": Source.INFERRED}


def _outside_bars(term: Term) -> Iterator[Term]:
    if key_of(term):
        yield term
    elif term.op and term.op.plain and term.op is not ops.ABS:
        for arg in term.args:
            yield from _outside_bars(arg)


def parameters_of(subject: Term) -> list[Term]:
    """The indices and the arguments of a symbol or a call."""
    function = callee(subject) or subject
    arguments = [
        arg
        for part in walk(subject)
        if part.op is ops.CALL and callee(part) == function
        for arg in part.args[2:]
    ]
    return [*(shown(function) if is_symbol(function) else ()), *arguments]


def _defined(equation: Term, blank: Entry, table: Table) -> Iterator[Entry]:
    subject, value = equation.args
    if (
        subject.op in _DEFINABLE
        and all(isinstance(arg, Variable) and not spelling.is_word(arg.name) for arg in subject.args)
        and label_of(equation)
    ):
        if subject.op not in (ops.NORM, ops.INNER) or len(subject.args) == (
            1 if subject.op is ops.NORM else 2
        ):
            mark = label_of(subject) if subject.op is ops.MULTIPLY else ""
            yield replace(blank, key=sign_key(subject.op, mark), standing=Standing.UNCLEAR)
        return
    if not (key := key_of(subject) or (subject in (E, PI) and Key(to_latex(subject)))):
        return
    own = (
        {variable.name for parameter in parameters_of(subject) for variable in parameter.free}
        if key_of(subject)
        else set()
    )
    depends = frozenset(
        name
        for variable in with_conventions(value, table).free
        if (name := variable.name) not in own and name != key.name
    )
    entry = replace(
        blank,
        key=key,
        instance=instance_of(subject) if key_of(subject) else "",
        depends=depends,
        binds=_bound_throughout(value),
        words=f"${to_latex(equation)}$",
    )
    is_random = not any(part.op in ops.AVERAGES for part in walk(value)) and any(
        Property.RANDOM in table.symbol(Key(variable.name)).properties for variable in value.free
    )
    entry = replace(entry, properties=frozenset({Property.RANDOM} if is_random else ()))
    found = infer([with_conventions(equation, table)], _Without(table, key)).get(key)
    if found is None or found.source is Source.GUESSED:
        yield entry
    else:
        source = (
            blank.source if blank.source is Source.DECLARED and found.type == UNKNOWN else Source.INFERRED
        )
        yield replace(
            entry,
            type=None if found.type == UNKNOWN else found.type,
            source=source,
            is_implied=found.type.is_number and bool(value.free),
            standing=Standing.LOOSE if found.standing is Standing.FIRM else found.standing,
        )


def _bound_throughout(value: Term) -> frozenset[tuple[str, str]]:
    """Each letter under the operators that stand around all of it, with each of their indices."""
    indices, outside = set[str](), set[Variable]()
    while value.op and value.op.binds and value.op not in (*ops.DERIVATIVES, *ops.AVERAGES):
        indices.add(binder_of(value).variable.name)
        outside |= value.args[0].free
        value = binder_of(value).body
    names = {variable.name for variable in value.free} - {variable.name for variable in outside}
    return frozenset((name, index) for name in names for index in indices)


class _Without(Table):
    """The table as it would be if nothing were said of one symbol."""

    def __init__(self, table: Table, key: Key) -> None:
        self._table, self._key = table, key
        self.imaginary = table.imaginary

    def said(self, key: Key) -> Said:
        return Said() if key == self._key else self._table.said(key)

    def by_style(self, name: str) -> Entry | None:
        return self._table.by_style(name)


def _may_be_a_product(call: Term) -> bool:
    """The first reading of μ(1 + s) is a call, which must not settle the others."""
    is_of_a_sum = [each.op for each in call.args[2:]] in ([ops.ADD], [ops.SUBTRACT])
    return is_of_a_sum and isinstance(letter := call.args[1], Variable) and not spelling.is_bold(letter.name)


def uses_in(formula: Term, blank: Entry, table: Table) -> Iterator[Entry]:
    """What a formula shows by how it uses its symbols, whether or not it is asserted."""
    blank = replace(blank, source=Source.INFERRED, introduces=False)
    parts = list(walk(opened(formula)))
    for part in parts:
        if part.op is ops.CALL and (function := callee(part)) and not _may_be_a_product(part):
            yield replace(blank, key=Key(stem(head(function).name), is_called=True))
        is_naming = part.op in (ops.AT, ops.FROM, ops.FOLLOWS) or (part.op is ops.CALL and len(part.args) > 3)
        if (is_naming and PI in part.args) or (part.op is ops.CALL and part.args[1] == Variable("\\pi")):
            yield replace(blank, key=Key("\\pi"))
    plain = with_conventions(formula, table)
    has_arrays = any(
        part.op in _ARRAY_USES or (part.op is ops.POWER and part.args[1] == T) for part in walk(plain)
    )
    keys = {key for part in operands(opened(plain)) if (key := key_of(part))} if plain.args else set()
    unclear = {key for key in keys if table.symbol(key).standing is Standing.UNCLEAR}
    if not (has_arrays or unclear):
        return
    bound = {part.variable.name for part in parts if isinstance(part, Binder)}
    for key, symbol in infer([plain], table).items():
        is_shown = symbol.source is Source.INFERRED and not symbol.position and key.name not in bound
        if is_shown and (symbol.type.is_array or (symbol.type.is_number and key in unclear)):
            yield replace(blank, key=key, type=symbol.type, is_implied=symbol.type.is_number)


def unfolded(term: Term, definition: Term) -> Term:
    """With the value in the place of each use of the letter or the family that is defined."""
    subject, value = definition.args
    if head(callee(subject) or subject) not in term.free:
        return term
    if isinstance(term, Binder):
        if term.variable in term.free:
            return term
        # As in the table of symbols, a value that has the bound letter varies with it.
        return bind(term.variable, unfolded(term.at(term.variable), definition))
    if (values := _arguments_for(subject, term)) is not None:
        # A mean in the value would also average over an argument that is random.
        means = (part for part in walk(value) if part.op in ops.AVERAGES and subject.op is ops.CALL)
        is_safe = values.keys() <= value.free and all(mean.free.isdisjoint(values) for mean in means)
        return replaced(value, values) if is_safe else term
    start = int(term.op is ops.AT)
    return rebuilt(term, [*term.args[:start], *(unfolded(arg, definition) for arg in term.args[start:])])


def _arguments_for(subject: Term, use: Term) -> dict[Term, Term] | None:
    """Those of the subject's letters that this use of it changes."""
    if subject.op is not use.op or (subject.op is ops.CALL and subject.args[0] != use.args[0]):
        return None
    name, used = (callee(each) or each for each in (subject, use))
    if not is_symbol(used) or head(name) != head(used):
        return None
    own, given = shown(name), shown(used)
    if subject.op is ops.CALL:
        own, given = (*own, *subject.args[2:]), (*given, *use.args[2:])
    is_plain = all(isinstance(each, Variable) for each in own) and len({*own}) == len(own)
    return {old: new for old, new in zip(own, given, strict=True) if old != new} if is_plain else None
