"""Closed forms of constants, to settle the exact ties that no ball can: log(8)/log(2) is 3.

A form is a sum of rational multiples of monomials; a monomial is a product of rational powers of
atoms; every atom is a positive real. Equal forms are equal numbers. Different forms prove nothing.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import floor
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpz

from symbound.formula.operators import TABLE
from symbound.numeric import reals
from symbound.numeric.program import Unsure
from symbound.numeric.reals import Real

Atom: TypeAlias = tuple[Any, ...]  # ("whole", n), ("exp", monomial), ("sum", terms), or (name, *arguments)
Monomial: TypeAlias = frozenset[tuple[Atom, Fraction]]
Form: TypeAlias = dict[Monomial, Fraction]

_UNIT: Monomial = frozenset()
_MOST_PRODUCTS = 4000
_LARGEST_EXPANDED_POWER = 16
_MOST_TRIAL_QUOTIENTS = 8
_ONE = Fraction(1)


class Constant(NamedTuple):
    value: Real
    form: Form


def _rational(value: Fraction | int) -> Form:
    return {_UNIT: Fraction(value)} if value else {}


def _atom(*parts: Any) -> Form:
    return {frozenset({(parts, _ONE)}): _ONE}


def _frozen(form: Form) -> frozenset[tuple[Monomial, Fraction]]:
    return frozenset(form.items())


def _scale(form: Form, factor: Fraction | int) -> Form:
    return {monomial: weight * factor for monomial, weight in form.items()} if factor else {}


def _add(*forms: Form) -> Form:
    total: Form = {}
    for form in forms:
        for monomial, weight in form.items():
            total[monomial] = total.get(monomial, 0) + weight
    return {monomial: weight for monomial, weight in total.items() if weight}


def _term(weight: Fraction, *powers: tuple[Atom, Fraction]) -> Form:
    """A product, with the whole powers of whole numbers and of sums multiplied out."""
    exponents: dict[Atom, Fraction] = {}
    for atom, exponent in powers:
        exponents[atom] = exponents.get(atom, 0) + exponent
    sums: list[Form] = []
    for atom, exponent in exponents.items():
        whole = floor(exponent)
        if atom[0] == "whole" and abs(whole) * atom[1].bit_length() <= reals.EXACT_BITS:
            weight *= Fraction(atom[1]) ** whole
            exponents[atom] -= whole
        elif atom[0] == "sum" and 0 < whole <= _LARGEST_EXPANDED_POWER:
            sums += [dict(atom[1])] * whole
            exponents[atom] -= whole
    product = {frozenset(power for power in exponents.items() if power[1]): weight}
    for factor in sums:
        product = _multiply(product, factor)
    return product


def _multiply(x: Form, y: Form) -> Form:
    if len(x) * len(y) > _MOST_PRODUCTS:
        raise Unsure
    return _add(*(_term(a * b, *first, *second) for first, a in x.items() for second, b in y.items()))


def _factors(form: Form) -> list[tuple[Atom, Fraction]]:
    """A positive form as a product of powers of atoms."""
    if len(form) == 1:
        ((monomial, weight),) = form.items()
        powers = list(monomial)
    else:
        weight = min(map(abs, form.values()))
        powers = [(("sum", _frozen(_scale(form, 1 / weight))), _ONE)]
    for whole, direction in ((weight.numerator, 1), (weight.denominator, -1)):
        parts = fmpz(whole).factor_smooth(12, 0) if whole.bit_length() < 2000 else [(whole, 1)]
        powers += [(("whole", int(part)), Fraction(direction * int(count))) for part, count in parts]
    return powers


def _raise(form: Form, exponent: Fraction) -> Form:
    return _term(_ONE, *((atom, power * exponent) for atom, power in _factors(form)))


def _log(form: Form) -> Form:
    logs = []
    for atom, power in _factors(form):
        if atom[0] == "exp":
            logs.append({atom[1]: power})
        elif atom[0] in ("whole", "pi"):
            logs.append(_scale(_atom("log", atom), power))
        else:
            # The logarithm of any other atom may be negative, so it is a difference of positive atoms.
            logs += [_scale(_atom("log1p", atom), power), _scale(_atom("log1p of inverse", atom), -power)]
    return _add(*logs)


def _exp(form: Form) -> Form:
    powers = []
    for monomial, weight in form.items():
        atom: Atom = ("exp", monomial)
        if len(monomial) == 1:
            (((name, *inner), power),) = monomial
            if power == 1 and name in ("log", "log1p"):
                atom = inner[0]
            if power == 1 and name in ("log1p", "log1p of inverse"):
                # exp(w·log(1 + a)) is a**w · exp(w·log(1 + 1/a)).
                powers.append((("exp", frozenset({(("log1p of inverse", inner[0]), _ONE)})), weight))
                if name != "log1p":
                    continue
        powers.append((atom, weight))
    return _term(_ONE, *powers)


def _is_zero(form: Form) -> bool:
    for _ in range(_LARGEST_EXPANDED_POWER):
        below = [(atom, power) for monomial in form for atom, power in monomial if power < 0]
        sums = [(atom, power) for atom, power in below if atom[0] == "sum"]
        if not sums:
            break
        atom, power = min(sums, key=lambda item: item[1])
        form = _multiply(form, {frozenset({(atom, -power)}): _ONE})
    return not form


def _size(x: Constant) -> Form:
    return _scale(x.form, reals.sign_of(x.value))


def _divide(x: Constant, y: Constant) -> Form:
    if len(y.form) > 1 and len(x.form) <= _MOST_TRIAL_QUOTIENTS:
        # The quotient of two sums is often a single term.
        below, divisor = min(y.form.items(), key=lambda term: len(term[0]))
        for above, weight in x.form.items():
            guess = _term(weight / divisor, *above, *((atom, -power) for atom, power in below))
            if _is_zero(_add(_multiply(guess, y.form), _scale(x.form, -1))):
                return guess
    return _multiply(x.form, _scale(_raise(_size(y), -_ONE), reals.sign_of(y.value)))


def _power(base: Constant, exponent: Constant) -> Form:
    if type(exponent.value) is fmpq:
        size = _raise(_size(base), reals.fraction(exponent.value))
    else:
        size = _exp(_multiply(exponent.form, _log(_size(base))))
    return size if base.value > 0 or reals.is_whole(exponent.value / 2) else _scale(size, -1)


def _hyperbolic(x: Constant, sign: int) -> Form:
    return _scale(_add(_exp(x.form), _scale(_exp(_scale(x.form, -1)), sign)), Fraction(1, 2))


def _extreme(x: Constant, y: Constant, direction: int) -> Form:
    return x.form if reals.sign_of(OPERATIONS["-"](x, y).value) == direction else y.form


def _kl(q: Constant, p: Constant) -> Form:
    apply, one = OPERATIONS, OPERATIONS["number"](_ONE)
    pairs = ((q, p), (apply["-"](one, q), apply["-"](one, p)))
    return _add(*(_multiply(a.form, _log(_divide(a, b))) for a, b in pairs if a.form))


_RULES: Mapping[str, Callable[..., Form]] = {
    "e": lambda: _atom("exp", _UNIT),
    "pi": lambda: _atom("pi"),
    "+": lambda x, y: _add(x.form, y.form),
    "-": lambda x, y: _add(x.form, _scale(y.form, -1)),
    "*": lambda x, y: _multiply(x.form, y.form),
    "/": _divide,
    "**": _power,
    "neg": lambda x: _scale(x.form, -1),
    "abs": _size,
    "sqrt": lambda x: _raise(_size(x), Fraction(1, 2)),
    "log": lambda x: _log(x.form),
    "log2": lambda x: _multiply(_log(x.form), _raise(_log(_rational(2)), -_ONE)),
    "exp": lambda x: _exp(x.form),
    "cosh": lambda x: _hyperbolic(x, 1),
    "sinh": lambda x: _hyperbolic(x, -1),
    "tanh": lambda x: _multiply(_hyperbolic(x, -1), _raise(_hyperbolic(x, 1), -_ONE)),
    "min": lambda x, y: _extreme(x, y, -1),
    "max": lambda x, y: _extreme(x, y, 1),
    "kl": _kl,
}


def _exact(value: Real) -> Constant:
    return Constant(value, _rational(reals.fraction(value)))


def _quarter_turns(form: Form) -> int | None:
    """The whole number k, if the form is that of kπ/2."""
    if form.keys() != _atom("pi").keys():
        return None
    [weight] = form.values()
    return int(2 * weight) if weight.denominator <= 2 else None


def _operation(name: str) -> Callable[..., Constant]:
    turns = TABLE[name].quarter_turns

    def apply(*args: Constant) -> Constant:
        if name.startswith("LambertW") and args[0].form == _scale(_exp(_rational(-1)), -1):
            return _exact(fmpq(-1))
        if turns and (quarters := _quarter_turns(args[0].form)) is not None:
            return _exact(fmpq(turns[quarters % 4]))
        value = reals.OPERATIONS[name](*(arg.value for arg in args))
        if type(value) is fmpq:
            return _exact(value)
        if value.is_zero():
            return _exact(fmpq(0))
        if name in _RULES:
            form = _RULES[name](*args)
        else:
            form = _scale(_atom("size of", name, *(_frozen(arg.form) for arg in args)), reals.sign_of(value))
        if any(reals.rational(weight).height_bits() > reals.EXACT_BITS for weight in form.values()):
            raise Unsure
        if form.keys() <= {_UNIT}:
            return _exact(reals.rational(form.get(_UNIT, 0)))
        # Not `unique_fmpz`, which aborts the process on a ball with a huge exponent.
        if abs(value) < 2**52 and value.contains_integer():
            near = round(float(value))
            if _is_zero(_add(form, _rational(-near))):
                return _exact(fmpq(near))
        return Constant(value, form)

    return apply


OPERATIONS: Mapping[str, Callable[..., Constant]] = {
    **{name: _operation(name) for name in TABLE},
    "number": lambda value: _exact(reals.rational(value)),
}
