"""One order for the variables, terms and assumptions of a claim, whatever their names and places.

The search is deterministic, so in this order its verdict depends on the claim alone.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from zlib import crc32

from symbound.formula.nodes import Apply, Expr, Number, Relation, Variable
from symbound.prover.claim import Claim

_COMMUTATIVE = ("sum", "product", "min", "max", "==", "!=")
_CHAINS = {"+": "sum", "-": "sum", "*": "product", "/": "product"}
_INVERSES = {"-": "neg", "/": "reciprocal"}


@dataclass(slots=True, eq=False)
class Node:
    """A formula or a relation, with chains of + and -, and of * and /, as one "sum" or "product"."""

    op: str
    written: Expr | Relation
    children: list[Node] = field(default_factory=list)
    shape: int = 0
    size: int = 1


@dataclass(frozen=True, slots=True)
class Ordered:
    variables: list[str]
    assumptions: list[Node]
    relations: list[Node]


def node_of(formula: Expr | Relation) -> Node:
    match formula:
        case Relation(_, ">" | ">=", _):
            return node_of(formula.mirrored())
        case Relation(left, sign, right):
            return Node(sign, formula, [node_of(left), node_of(right)])
        case Apply(op, _) if op in _CHAINS:
            return Node(_CHAINS[op], formula, _links(formula))
        case Apply(op, args):
            return Node(op, formula, [node_of(arg) for arg in args])
    return Node("number" if isinstance(formula, Number) else "variable", formula)


def _links(chain: Apply) -> list[Node]:
    links: list[Node] = []
    pending: list[Expr] = [chain]
    while pending:
        link = pending.pop()
        if not isinstance(link, Apply) or _CHAINS.get(link.op) != _CHAINS[chain.op]:
            links.append(node_of(link))
        elif link.op in _INVERSES:
            pending.append(link.args[0])
            links.append(Node(_INVERSES[link.op], link.args[1], [node_of(link.args[1])]))
        else:
            pending.extend(link.args)
    return links


def _arrange(node: Node, colours: dict[str, int]) -> None:
    """Sort commuting children by shape. Only integers are hashed: their hash is the same in every process."""
    if isinstance(node.written, Variable) and not node.children:
        node.shape = colours[node.written.name]
    elif isinstance(node.written, Number) and not node.children:
        node.shape = hash((node.written.value.numerator, node.written.value.denominator))
    else:
        for child in node.children:
            _arrange(child, colours)
        if node.op in _COMMUTATIVE:
            node.children.sort(key=_rank)
        node.shape = hash((crc32(node.op.encode()), *(child.shape for child in node.children)))
        node.size = 1 + sum(child.size for child in node.children)


def _rank(node: Node) -> tuple[int, int]:
    return node.size, node.shape


def _places(roots: list[tuple[Node, int]]) -> dict[str, int]:
    """For each variable, a digest of the paths that lead to it."""
    digests: dict[str, int] = {}
    pending = list(roots)
    while pending:
        node, path = pending.pop()
        path = hash((path, node.shape))
        if node.op == "variable":
            name = str(node.written)
            digests[name] = digests.get(name, 0) + path
        commutes = node.op in _COMMUTATIVE
        pending.extend((child, path if commutes else path + i) for i, child in enumerate(node.children))
    return digests


def ordered(claim: Claim, names: tuple[str, ...]) -> Ordered:
    assumptions, relations = list(map(node_of, claim.assumptions)), list(map(node_of, claim.relations))
    roots = [*((node, 0) for node in assumptions), *((node, 1) for node in relations)]
    colours = {name: int(name in claim.integers) for name in names}
    distinct = 0
    while True:
        for node, _ in roots:
            _arrange(node, colours)
        if distinct == len(names):
            break
        places = _places(roots)
        colours = {name: hash((colour, places[name])) for name, colour in colours.items()}
        if len(set(colours.values())) == distinct:
            # Variables that no place tells apart are symmetric, so any of them may go first.
            shades = list(colours.values())
            tied = min((name for name in names if shades.count(colours[name]) > 1), key=colours.__getitem__)
            colours[tied] += 1
        distinct = len(set(colours.values()))
    return Ordered(sorted(names, key=colours.__getitem__), sorted(assumptions, key=_rank), relations)
