"""Which premises can bear on a step, going by the means, norms and other atoms that they share with it."""

from collections.abc import Iterator, Sequence

from symbound.elaborate.table import Key
from symbound.instances.abstraction import ATOMS
from symbound.instances.premises import Constraint, Role, keys_in
from symbound.instances.setting import Setting
from symbound.typed import operators as ops
from symbound.typed.terms import Binder, Term

_MOST_EDITED_SYMBOLS = 1
_QUADRATIC = {ops.NORM, ops.INNER}


def _atoms_in(*terms: Term) -> set[Term]:
    return set().union(*({term} if term.op in ATOMS else _atoms_in(*term.args) for term in terms))


def _has_a_binder_around_atoms(term: Term) -> bool:
    return term.op not in ATOMS and (
        isinstance(term, Binder) or any(map(_has_a_binder_around_atoms, term.args))
    )


def _symbols(setting: Setting, atom: Term) -> frozenset[Key]:
    return frozenset(key for key in keys_in(atom) if key.name not in setting.wholes)


def _defining(setting: Setting) -> Iterator[Term]:
    return (each.value for group in setting.premises.definitions.values() for each in group)


def is_out_of_reach(setting: Setting) -> bool:
    """Whether one side has an atom that is like no other in the step or its premises, even after a small edit."""
    left, right = map(_atoms_in, setting.goal.args)
    premised = _atoms_in(*(each.statement for each in setting.constraints), *_defining(setting))

    def are_alike(atom: Term, other: Term) -> bool:
        is_one_kind = atom.op is other.op or {atom.op, other.op} <= _QUADRATIC
        return is_one_kind and len(_symbols(setting, atom) ^ _symbols(setting, other)) <= _MOST_EDITED_SYMBOLS

    return any(
        not any(are_alike(atom, other) for other in premised | (left | right) - {atom})
        for atom in left ^ right
    )


def idle(setting: Setting, constraints: Sequence[Constraint]) -> set[Constraint]:
    """The earlier steps with an atom that nothing else has. That atom can meet them, so they tie nothing down."""

    def outline(atom: Term) -> object:
        """All that is left of an atom that may stand for others, with other indices or arguments."""
        return atom.op, _symbols(setting, atom)

    def marks(constraint: Constraint) -> set[object]:
        may_vary = constraint.general or _has_a_binder_around_atoms(constraint.statement)
        return {outline(atom) if may_vary else atom for atom in _atoms_in(constraint.statement)}

    needed = {*map(outline, _atoms_in(setting.goal, *_defining(setting)))}
    left = {each: marks(each) for each in constraints}

    def is_idle(constraint: Constraint) -> bool:
        others = needed.union(*(found for other, found in left.items() if other is not constraint))
        return constraint.role is not Role.ASSUMED and any(
            isinstance(atom, Term) and others.isdisjoint((atom, outline(atom))) for atom in left[constraint]
        )

    while found := next(filter(is_idle, left), None):
        del left[found]
    return {*constraints} - left.keys()
