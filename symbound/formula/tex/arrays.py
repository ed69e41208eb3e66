"""Vectors and matrices. Their products are made opaque, so that nothing commutes or cancels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from symbound.formula.nodes import ONE, Apply, Expr, Number, number
from symbound.formula.tex.terms import Kind, Term, descend, free_letters, outer_terms, symbol
from symbound.tex import vocabulary as known
from symbound.tex.atoms import bare_letter, letters_in

Family = tuple[str, bool]
"""A letter, and whether it has a subscript or an argument: x may be a vector while x_i is a number."""

_USUALLY_SCALAR = frozenset("cknmtNT") | known.commands("eta lambda gamma sigma tau kappa")
_OF_A_MATRIX = frozenset(
    {"\\det", *(f"\\mathrm{{{name}}}" for name in ("tr", "Tr", "trace", "rank", "diag"))}
)
_GIVES_AN_ARRAY = frozenset({"\\nabla", "\\mathrm{diag}", "\\mathrm{Cov}", "\\mathrm{vec}"})
_GIVES_A_MATRIX = frozenset({"\\mathrm{diag}", "\\mathrm{Cov}", *known.VARIANCES})
_PASSES_ON = (Kind.SUM, Kind.EXPECTATION, Kind.INTEGRAL, Kind.PRODUCT, Kind.LIMIT)
_T = symbol("T")


def family(term: Term) -> Family:
    return term.head[0] if term.head else "", "_" in term.head or term.kind is Kind.CALL


def _is_named(expr: Expr) -> bool:
    return isinstance(expr, Term) and expr.kind in (Kind.SYMBOL, Kind.CALL)


def _is_capital(term: Term) -> bool:
    return (bare_letter(term.head[0]) or "").lstrip("\\")[:1].isupper()


def _operands(expr: Expr) -> Iterator[Term]:
    """The named terms that the value is built from by sums and products, and not as a divisor or power."""
    if isinstance(expr, Apply) and expr.op in ("+", "-", "*", "neg", "/", "**"):
        for arg in expr.args[: 1 if expr.op in ("/", "**") else 2]:
            yield from _operands(arg)
    elif isinstance(expr, Term) and _is_named(expr):
        yield expr
    elif isinstance(expr, Term) and expr.kind in (*_PASSES_ON, Kind.TRANSPOSE):
        yield from _operands(expr.args[0])


def _evident_numbers(nodes: Sequence[Expr]) -> set[Expr]:
    """No one divides by a matrix, takes the kl of one, sums up to one, or bounds a norm by one."""
    places = [
        arg
        for node in nodes
        if isinstance(node, Apply) and node.op in ("/", "kl")
        for arg in (node.args[1:] if node.op == "/" else node.args)
    ]
    limits = (
        arg for node in nodes if isinstance(node, Term) and node.kind is Kind.SUM for arg in node.args[1:]
    )
    extrema = (node for node in nodes if isinstance(node, Term) and node.kind is Kind.SUPREMUM)
    radii = (symbol(t.head[-2]) for t in extrema if t.head[3:4] == ("\\|",) and t.head[-3] == "\\le")
    return {*(factor for place in places for factor in factors(place)), *outer_terms(*limits), *radii}


def factors(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Apply) and expr.op == "*":
        for arg in expr.args:
            yield from factors(arg)
    elif isinstance(expr, Apply) and expr.op == "neg":
        yield number(-1)
        yield from factors(expr.args[0])
    elif isinstance(expr, Apply) and expr.op == "/":
        yield from factors(expr.args[0])
        yield ONE / expr.args[1]
    else:
        yield expr


@dataclass(frozen=True)
class Arrays:
    """The letters that may be vectors or matrices."""

    families: frozenset[Family] = frozenset()
    scalars: frozenset[Family] = frozenset()
    """Known to be numbers, because they were given a range."""
    wary: bool = False
    """Whether the powers A^{-1} and a^T show a matrix too. In a scalar claim they are just powers."""
    matrices: frozenset[Family] = frozenset()
    """Said to be matrices, whatever their letters."""
    confined: frozenset[Family] = frozenset()
    """Said to lie in a part of their space."""
    has_matrices: bool = False
    """The text speaks of some, so any capital may be one."""

    def seeing(self, formulas: Iterable[Expr]) -> "Arrays":
        """With what transposes, inverses, traces, norms and inner products show in these formulas."""
        nodes = list(descend(*formulas))
        regions: list[Expr] = []
        # No number is written here, and P > 0 is also said of a matrix.
        of_matrices: list[Expr] = []
        has_matrices = self.has_matrices
        for node in nodes:
            if isinstance(node, Term) and node.kind in (Kind.NORM, Kind.INNER_PRODUCT):
                regions += node.args
            elif isinstance(node, Term) and (node.kind is Kind.TRANSPOSE or _OF_A_MATRIX & {*node.head[:1]}):
                regions += node.args
                of_matrices += node.args
                has_matrices = True
            elif isinstance(node, Apply) and (self._is_transposed(node) or self._is_inverse(node)):
                regions.append(node.args[0])
                has_matrices = True
        found = {family(region) for region in regions if isinstance(region, Term) and _is_named(region)}
        for node in nodes:
            if isinstance(node, Apply) and node.op == "*":
                word = list(factors(node))
                first = next((at for at, factor in enumerate(word) if self._is_transposed(factor)), None)
                if first is not None:
                    regions += word[first:]
                    of_matrices += word[first:]
        suspects = [term for region in regions for term in _operands(region)]
        numbers = _evident_numbers(nodes)
        # What divides is a number at every argument.
        names = {term.head for term in numbers if isinstance(term, Term) and term.kind is Kind.CALL}
        numbers |= {node for node in nodes if isinstance(node, Term) and node.head in names}
        suspects = [term for term in suspects if not (term in numbers and term.kind is Kind.CALL)]
        # T and N mostly count, but one that multiplies an array may be a matrix.
        doubtful = (term for term in suspects if _is_capital(term) and term not in numbers)
        placed = {term for region in of_matrices for term in _operands(region)}
        found |= {family(term) for term in doubtful if term in placed or family(term) not in self.scalars}
        if has_matrices:
            capitals = (t for t in nodes if isinstance(t, Term) and _is_named(t) and _is_capital(t))
            suspects += [term for term in capitals if term not in numbers]
        found |= {family(term) for term in suspects if not self._is_scalar(term)}
        return replace(self, families=self.families | found)

    def _is_scalar(self, term: Term) -> bool:
        if any(isinstance(arg, Term) and arg.head == ("\\cdot",) for arg in term.args):
            return False
        return term.head[0] in _USUALLY_SCALAR or family(term) in self.scalars

    def _is_transposed(self, expr: Expr) -> bool:
        if self.wary and isinstance(expr, Apply) and expr.op == "**" and expr.args[1] == _T:
            has_numeral = any(
                isinstance(node, Apply)
                and node.op in ("+", "-")
                and any(isinstance(a, Number) for a in node.args)
                for node in descend(expr.args[0])
            )
            return not has_numeral and not all(map(self._is_scalar, _operands(expr.args[0])))
        return isinstance(expr, Term) and expr.kind is Kind.TRANSPOSE

    def _is_inverse(self, expr: Apply) -> bool:
        if not self.wary or expr.op != "**" or expr.args[1] not in (number(-1), -ONE / 2):
            return False
        return any(_is_capital(term) and not self._is_scalar(term) for term in _operands(expr.args[0]))

    def holds(self, expr: Expr) -> bool:
        """Whether the value may be a vector or a matrix."""
        return any(map(self._is_array, outer_terms(expr)))

    def _is_array(self, term: Term) -> bool:
        if term.kind in _PASSES_ON:
            return self.holds(term.args[0])
        if term.kind is Kind.ORDERED_PRODUCT:
            return not is_quadratic_form(term.args)
        if term.kind is Kind.VERBATIM:
            return "\\dots" not in term.head or term.head[0] in ("(", "[")
        if _is_named(term):
            bold = any(font in term.head[0] for font in (*known.BOLD_FONTS, "\\vec"))
            # Of an array x, x_i may be an entry, but x_t is an iterate.
            own = (family(term), *([(term.head[0], False)] if "t" in term.head[1:] else []))
            return bold or not self.families.isdisjoint(own) or term.head[0] in _GIVES_AN_ARRAY
        return term.kind is Kind.TRANSPOSE

    def protect(self, expr: Expr) -> Expr:
        """The formula, with every operation on arrays that is not linear made into an opaque term."""
        if isinstance(expr, Term):
            term = expr.with_args(*map(self.protect, expr.args))
            return Term(Kind.ORDERED_PRODUCT, ("matrix",), (term,)) if self._is_small_matrix(term) else term
        if not isinstance(expr, Apply) or not expr.args:
            return expr
        if expr.op == "*":
            return self._product(expr)
        args = tuple(map(self.protect, expr.args))
        if self._is_transposed(expr):
            return Term(Kind.ORDERED_PRODUCT, ("^", "T"), args[:1])
        linear = expr.op in ("+", "-", "neg") or (expr.op == "/" and not self.holds(args[1]))
        if linear or not any(map(self.holds, args)):
            return Apply(expr.op, args)
        if expr.op == "abs":
            return Term(Kind.CALL, ("|",), args)
        return Term(Kind.ORDERED_PRODUCT, (expr.op,), args)

    def _is_small_matrix(self, term: Term) -> bool:
        """What is said of x holds for x_t, for an accented x and for a gradient at x too."""
        if not _is_named(term) or _is_capital(term):
            return False
        is_gradient = term.head[0] == "\\nabla"
        if is_gradient and (_differentiated(term), True) in self.families:
            return True
        own = free_letters(term) if is_gradient else letters_in(term.head[:1])
        return bool(self.matrices) and not own.isdisjoint(letters_in(name for name, _ in self.matrices))

    def _product(self, expr: Apply) -> Expr:
        protected = [self.protect(factor) for factor in factors(expr)]
        ordered = [factor for factor in protected if self.holds(factor)]
        if len(ordered) < 2:
            return Apply("*", tuple(map(self.protect, expr.args)))
        if len(ordered) > 2 and any(is_vector(a) and is_vector(b) for a, b in pairwise(ordered)):
            # A dot product is not associative.
            return Term(Kind.ORDERED_PRODUCT, ("*",), tuple(map(self.protect, expr.args)))
        product: Expr = Term(Kind.ORDERED_PRODUCT, (), tuple(ordered))
        for factor in protected:
            product = product if self.holds(factor) else factor * product
        return product


def is_quadratic_form(word: tuple[Expr, ...]) -> bool:
    """Whether it is a row, matrices and a column, or several such in turn, and so is a number."""
    shapes = (
        "row "
        if isinstance(f, Term) and f.kind is Kind.TRANSPOSE and is_vector(f.args[0])
        else "column "
        if is_vector(f)
        else "matrix "
        for f in word
    )
    return re.fullmatch(r"(row (matrix )*column )+", "".join(shapes)) is not None


def is_vector(expr: Expr) -> bool:
    """Whether an array is built from small letters alone, which is how vectors are told from matrices."""
    return all(
        is_vector(term.args[0]) if term.kind in _PASSES_ON else _names_a_vector(term)
        for term in outer_terms(expr)
    )


def _names_a_vector(term: Term) -> bool:
    """The derivative of a capital may be a Jacobian, unless that is L or R, the names of risks."""
    if not _is_named(term) or _is_capital(term) or term.head[0] in _GIVES_A_MATRIX:
        return False
    if term.head[0] != "\\nabla":
        return True
    variables = [symbol(term.head[3])] if term.head[1:3] == ("_", "{") else []
    if any(_is_capital(at) for arg in (*variables, *term.args) for at in _operands(arg)):
        return False
    outside = _outside_scripts(term)
    letter = bare_letter(_differentiated(term)) or "F"
    is_second = "^" in outside[: next((at for at, piece in enumerate(outside) if bare_letter(piece)), 0)]
    return not is_second and (letter in ("L", "R") or letter.lstrip("\\")[0].islower())


def _outside_scripts(term: Term) -> list[str]:
    depths = accumulate((piece == "{") - (piece == "}") for piece in term.head)
    return [piece for piece, depth in zip(term.head, depths, strict=True) if not depth]


def _differentiated(gradient: Term) -> str:
    return next(filter(bare_letter, _outside_scripts(gradient)), "")
