"""Finds the values at which a 'for all' might be of use. They are only proposals."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from symbound.formula.nodes import Apply, Expr, Relation, Variable, walk
from symbound.kernel.nodes import Symbol, admits, subparts
from symbound.kernel.terms import Statement, Value, unfold

_MAX_CASES = 256


def objects_in(relations: Sequence[Relation]) -> list[object]:
    """The named things, and the real arguments of functions."""
    found: dict[object, None] = {}
    for part in subparts(tuple(relations)):
        if isinstance(part, Symbol) and part.name and not part.reach:
            found[part] = None
        elif isinstance(part, Value) and not part.reach:
            found.update(dict.fromkeys(part.args))
    return list(found)


def is_scalar_lemma(statement: Statement) -> bool:
    variables, clause = unfold(statement)
    return bool(variables) and all(isinstance(symbol, Variable) for symbol in clause.symbols)


def by_sort(statement: Statement, objects: Sequence[object]) -> Iterator[tuple[object, ...]]:
    choices = [[value for value in objects if admits(variable, value)] for variable in unfold(statement)[0]]
    return islice(product(*choices), _MAX_CASES)


def by_shape(lemma: Statement, relations: Sequence[Relation]) -> Iterator[tuple[object, ...]]:
    """The values at which a relation of the lemma, or a side of one, occurs in the relations."""
    variables, clause = unfold(lemma)
    own = (*clause.relations, *clause.given)
    patterns = [_as_term(relation) for relation in own]
    patterns += [side for relation in own for side in (relation.left, relation.right)]
    targets = [_as_term(turned) for relation in relations for turned in (relation, relation.mirrored())]
    targets += [node for relation in relations for node in walk(relation)]
    found: dict[tuple[object, ...], None] = {}
    for pattern, target in product(patterns, dict.fromkeys(targets)):
        values: dict[Expr, Expr] = {}
        if (
            isinstance(pattern, Apply)
            and _match(pattern, target, variables, values)
            and len(values) == len(variables)
        ):
            found[tuple(values[variable] for variable in variables)] = None
    return islice(found, _MAX_CASES)


def _as_term(relation: Relation) -> Expr:
    return Apply(relation.sign, (relation.left, relation.right))


def _match(pattern: Expr, target: Expr, variables: tuple[Expr, ...], values: dict[Expr, Expr]) -> bool:
    if pattern in variables:
        return values.setdefault(pattern, target) == target
    if isinstance(pattern, Apply) and isinstance(target, Apply):
        pairs = zip(pattern.args, target.args, strict=False)
        same_shape = (pattern.op, len(pattern.args)) == (target.op, len(target.args))
        return same_shape and all(_match(own, other, variables, values) for own, other in pairs)
    return pattern == target
