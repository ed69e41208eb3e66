"""Follows a Python function on symbolic arguments, through its branches and the helpers that it calls."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from symbound.errors import InputError
from symbound.export.code.arithmetic import arithmetic, operands_of
from symbound.export.code.source import Function
from symbound.formula.nodes import Expr, Relation, Sign, walk

MAX_STEPS = 2000
_MAX_CALL_DEPTH = 20
_SIGNS: Mapping[type[ast.cmpop], Sign] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.GtE: ">=",
    ast.Gt: ">",
}

Conditions = tuple[Relation, ...]


@dataclass
class Behaviour:
    """What the function does, each item with the conditions under which it does it."""

    returns: list[tuple[Conditions, Expr]] = field(default_factory=list)
    # Intermediate values: where one is not a real number, Python stops or carries NaN.
    computes: list[tuple[Conditions, Expr]] = field(default_factory=list)
    # The lines where it raises, or ends without a value.
    fails: list[tuple[Conditions, int]] = field(default_factory=list)
    libraries: set[str] = field(default_factory=set)
    steps: int = 0


def execute(function: Function, arguments: Mapping[str, Expr]) -> Behaviour:
    """A parameter that `arguments` lacks takes its default."""
    behaviour = Behaviour()
    behaviour.returns.extend(_Frame(function, behaviour, 0).call(arguments, ()))
    return behaviour


@dataclass
class _Frame:
    function: Function
    behaviour: Behaviour
    depth: int

    def refuse(
        self, node: ast.expr | ast.stmt, why: str = "is not scalar arithmetic that symbound knows"
    ) -> InputError:
        code = ast.unparse(node).partition("\n")[0]
        return InputError(f"Cannot follow {self.function.name}: line {node.lineno}, `{code}`, {why}.")

    def call(self, arguments: Mapping[str, Expr], given: Conditions) -> Iterator[tuple[Conditions, Expr]]:
        tree = self.function.tree
        if self.depth > _MAX_CALL_DEPTH:
            raise self.refuse(tree, "calls itself")
        if self.function.live and (wrapper := self.function.live.wrapper):
            raise InputError(
                f"Cannot follow {self.function.name}: it is wrapped by {wrapper}, which may change its values."
            )
        defaults = {name: node for name, node in self.function.defaults.items() if name not in arguments}
        names = {**{name: self.constant(node) for name, node in defaults.items()}, **arguments}
        return self.run(self.function.body, names, given)

    def constant(self, node: ast.expr) -> Expr:
        """The value of an expression that is evaluated outside the function."""
        if self.depth > _MAX_CALL_DEPTH:
            raise self.refuse(node, "is defined through itself")
        empty = ast.parse(f"def {self.function.name}(): pass").body[0]
        assert isinstance(empty, ast.FunctionDef)
        outside = _Frame(
            Function(empty, self.function.lookup, self.function.imported), self.behaviour, self.depth + 1
        )
        match list(outside.values(node, {}, ())):
            case [((), value)]:
                return value
        raise self.refuse(node, "is not a constant")

    def run(
        self, statements: Sequence[ast.stmt], names: Mapping[str, Expr], given: Conditions
    ) -> Iterator[tuple[Conditions, Expr]]:
        if not statements:
            self.behaviour.fails.append((given, self.function.tree.end_lineno or 0))
            return
        statement, *rest = statements
        match statement:
            case ast.Return(ast.expr() as node):
                yield from self.values(node, names, given)
            case ast.Raise() | ast.Return():
                self.behaviour.fails.append((given, statement.lineno))
            case ast.Import() | ast.ImportFrom() if statement not in self.function.body:
                raise self.refuse(statement, "is an import that only some branches reach")
            case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
                yield from self.run(rest, names, given)
            case ast.If(test, body, orelse):
                for branch, holds in self.branches(test, names, given):
                    yield from self.run([*(body if holds else orelse), *rest], names, branch)
            case ast.Assert(test):
                for branch, holds in self.branches(test, names, given):
                    yield from self.run(
                        rest if holds else [ast.copy_location(ast.Raise(), statement)], names, branch
                    )
            case _:
                targets, nodes = self.assignment(statement)
                for branch, values in self.all_values(nodes, names, given):
                    self.behaviour.computes += [(branch, value) for value in values]
                    yield from self.run(rest, {**names, **dict(zip(targets, values, strict=True))}, branch)

    def assignment(self, statement: ast.stmt) -> tuple[list[str], list[ast.expr]]:
        match statement:
            case ast.Assign([ast.Name(name)], node) | ast.AnnAssign(ast.Name(name), value=ast.expr() as node):
                return [name], [node]
            case ast.AugAssign(ast.Name(name) as target, op, node):
                return [name], [ast.copy_location(ast.BinOp(target, op, node), statement)]
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(nodes)):
                names = [target.id for target in targets if isinstance(target, ast.Name)]
                if len(names) == len(targets) == len(nodes):
                    return names, nodes
        raise self.refuse(statement, "is not an assignment, if, assert, raise or return")

    def values(
        self, node: ast.expr, names: Mapping[str, Expr], given: Conditions
    ) -> Iterator[tuple[Conditions, Expr]]:
        self.behaviour.steps += 1
        if self.behaviour.steps > MAX_STEPS:
            raise self.refuse(node, f"is past the limit of {MAX_STEPS:,} operations over all branches")
        match node:
            case ast.Name(name) if name in names:
                yield given, names[name]
            case ast.Name() | ast.Attribute() if isinstance(
                constant := self.function.meaning(node), ast.expr
            ):
                yield given, self.constant(constant)
            case ast.IfExp(test, body, orelse):
                for branch, holds in self.branches(test, names, given):
                    yield from self.values(body if holds else orelse, names, branch)
            case ast.Call(called) if isinstance(helper := self.function.meaning(called), Function):
                yield from self.call_helper(helper, node, names, given)
            case _:
                if isinstance(node, ast.Call):
                    self.note_library(node.func)
                operands = operands_of(node)
                for branch, values in self.all_values(operands, names, given):
                    value = arithmetic(
                        node, self.function, dict(zip(operands, values, strict=True)).__getitem__
                    )
                    if value is None:
                        raise self.refuse(node)
                    # Sharing can double the formula with each assignment.
                    if next(islice(walk(value), MAX_STEPS, None), None):
                        raise self.refuse(node, f"makes a formula of more than {MAX_STEPS:,} operations")
                    yield branch, value

    def note_library(self, called: ast.expr) -> None:
        meaning = self.function.meaning(called)
        if not isinstance(meaning, str):
            raise self.refuse(called, "is not defined, or is no function that symbound knows")
        self.behaviour.libraries.add(meaning.partition(".")[0])

    def all_values(
        self, nodes: Sequence[ast.expr], names: Mapping[str, Expr], given: Conditions
    ) -> Iterator[tuple[Conditions, list[Expr]]]:
        if not nodes:
            yield given, []
            return
        for branch, first in self.values(nodes[0], names, given):
            for inner, rest in self.all_values(nodes[1:], names, branch):
                yield inner, [first, *rest]

    def call_helper(
        self, helper: Function, node: ast.Call, names: Mapping[str, Expr], given: Conditions
    ) -> Iterator[tuple[Conditions, Expr]]:
        positional = [arg.arg for arg in (*helper.tree.args.posonlyargs, *helper.tree.args.args)]
        passed = [*positional[: len(node.args)], *(keyword.arg or "**" for keyword in node.keywords)]
        nodes = [*node.args, *(keyword.value for keyword in node.keywords)]
        if len(set(passed)) != len(nodes) or {*passed, *helper.defaults} != set(helper.parameters):
            raise self.refuse(node, f"does not fit the parameters of {helper.name}")
        for branch, values in self.all_values(nodes, names, given):
            self.behaviour.computes += [(branch, value) for value in values]
            frame = _Frame(helper, self.behaviour, self.depth + 1)
            yield from frame.call(dict(zip(passed, values, strict=True)), branch)

    def branches(
        self, test: ast.expr, names: Mapping[str, Expr], given: Conditions
    ) -> Iterator[tuple[Conditions, bool]]:
        """Each way that the test can go, in Python's order of evaluation."""
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                yield from ((branch, not holds) for branch, holds in self.branches(inner, names, given))
            case ast.BoolOp(op, [first, *others]):
                for branch, holds in self.branches(first, names, given):
                    if not others or holds == isinstance(op, ast.Or):
                        yield branch, holds
                    else:
                        yield from self.branches(ast.BoolOp(op, others), names, branch)
            case ast.Compare(left, [op], [right]) if type(op) in _SIGNS:
                for branch, sides in self.all_values([left, right], names, given):
                    self.behaviour.computes += [(branch, side) for side in sides]
                    relation = Relation(sides[0], _SIGNS[type(op)], sides[1])
                    yield (*branch, relation), True
                    yield (*branch, relation.negated()), False
            case ast.Compare(left, [_, _, *_] as ops, rights):
                links: list[ast.expr] = [
                    ast.copy_location(ast.Compare(a, [op], [b]), test)
                    for a, op, b in zip([left, *rights], ops, rights, strict=False)
                ]
                yield from self.branches(ast.BoolOp(ast.And(), links), names, given)
            case _:
                raise self.refuse(test, "is not a comparison of numbers")
