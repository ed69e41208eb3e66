"""Checks verdicts with mpmath alone. It reads the claim's text itself, and imports nothing from symbound."""

import ast
import re
from functools import lru_cache
from typing import NamedTuple

import mpmath

mp = mpmath.MPContext()
_TOKEN = re.compile(r"(\d+\.?\d*(?:e[-+]?\d+)?)|([A-Za-z]\w*)(\()?")
_SIGN = re.compile(r"(<=|>=|==|!=|<|>)")
_ACCEPTS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}
_DIGITS = (50, 400, 3000)
# Set when rounding loses a whole term, as in 1 + exp(-1e7): such a point is no evidence against a proof.
_swallowed = []


class Case(NamedTuple):
    claim: str
    assume: tuple = ()
    integers: tuple = ()
    suspects: tuple = ()  # values at which the claim is tight or was broken on purpose


class NotReal(ArithmeticError):
    pass


def _need(condition, value=lambda: None):
    if not condition:
        raise NotReal
    return value()


def _tame(x):
    if abs(x) > 1e200:
        raise OverflowError
    return x


def _sum(x, y):
    total = x + y
    return mp.zero if total and mp.mag(x) - mp.mag(total) > 0.85 * mp.prec else total


def _add(x, y):
    if x and y and abs(mp.mag(x) - mp.mag(y)) > 0.8 * mp.prec:
        _swallowed.append(True)
    return _sum(x, y)


def _felt(x):
    """An argument so small that exp(x) rounds to 1, or sinh(x) to x, is lost too."""
    if x and mp.mag(x) < -0.2 * mp.prec:
        _swallowed.append(True)
    return _tame(x)


def _tanh(x):
    if abs(x) > mp.prec / 4:
        _swallowed.append(True)
    return mp.tanh(_felt(x))


def _angle(x):
    if mp.mag(x or 1) > mp.prec / 10:
        raise OverflowError
    return _felt(x)


def _erf(x):
    if x * x > mp.prec / 4:
        raise OverflowError  # The value would round to 1, and pass for a whole number.
    return mp.erf(_felt(x))


def _snap(x):
    return x if _sum(x, -mp.nint(x)) else mp.nint(x)


def _power(base, exponent):
    _need(base > 0 or (exponent >= 0 if base == 0 else mp.isint(_snap(exponent))))
    _felt(exponent * (1 + abs(mp.mag(base or 1))))
    return base ** _snap(exponent)


def _log(x):
    return _need(x > 0, lambda: mp.log(x) if _sum(x, -1) else mp.zero)


def _natural(x):
    return _need(_snap(x) >= 0 and mp.isint(_snap(_tame(x))), lambda: _snap(x))


def _kl(q, p):
    _need(0 <= q <= 1 and 0 <= p <= 1)
    pairs = ((q, p), (_sum(1, -q), _sum(1, -p)))
    return _sum(*(a * _log(a / _need(b, lambda b=b: b)) if a else mp.zero for a, b in pairs))


def _lambert(x, branch=0):
    _need(_sum(x, mp.exp(-1)) >= 0 and (x < 0 or not branch))
    return mp.lambertw(x, int(branch)).real


_FUNCTIONS = {
    "sqrt": lambda x: _need(x >= 0, lambda: mp.sqrt(x)),
    "log": _log,
    "log2": lambda x: _log(x) / mp.ln2,
    "exp": lambda x: mp.exp(_felt(x)),
    "cosh": lambda x: mp.cosh(_felt(x)),
    "sinh": lambda x: mp.sinh(_felt(x)),
    "tanh": _tanh,
    "sin": lambda x: mp.sin(_angle(x)),
    "cos": lambda x: mp.cos(_angle(x)),
    "erf": _erf,
    "abs": abs,
    "min": min,
    "max": max,
    "floor": lambda x: mp.floor(_snap(x)),
    "ceil": lambda x: mp.ceil(_snap(x)),
    "ceiling": lambda x: mp.ceil(_snap(x)),
    "factorial": lambda n: mp.factorial(_natural(n)),
    "binomial": lambda n, k: mp.binomial(_natural(n), _natural(k)),
    "gamma": lambda x: _need(x > 0, lambda: mp.gamma(_tame(x))),
    "kl": _kl,
    "lambertw": _lambert,
}
_OPERATORS = {
    ast.Add: _add,
    ast.Sub: lambda x, y: _add(x, -y),
    ast.Mult: lambda x, y: x * y,
    ast.Div: lambda x, y: _need(y, lambda: x / y),
    ast.Pow: _power,
}


@lru_cache(maxsize=4096)
def _literal(text, precision):
    return mp.mpf(text)


@lru_cache(maxsize=4096)
def _compiled(text):
    """Python's own grammar reads the text, once names and numbers are quoted."""

    def build(node):
        match node:
            case ast.Constant("e" | "E" | "pi" as name):
                return lambda point: +(mp.pi if name == "pi" else mp.e)
            case ast.Constant(word) if word[0].isdigit():
                return lambda point: _literal(word, mp.prec)
            case ast.Constant(name):
                return lambda point: point[name]
            case ast.UnaryOp(ast.USub(), operand):
                inner = build(operand)
                return lambda point: -inner(point)
            case ast.BinOp(left, op, right):
                operation, first, second = _OPERATORS[type(op)], build(left), build(right)
                return lambda point: operation(first(point), second(point))
        function, arguments = _FUNCTIONS[node.func.id], [*map(build, node.args)]
        return lambda point: function(*(argument(point) for argument in arguments))

    quoted = _TOKEN.sub(lambda token: token[0].lower() if token[3] else repr(token[0]), text.strip())
    return build(ast.parse(quoted, mode="eval").body)


def value(formula, point, digits):
    """The value of a formula at a point of fractions. Raises NotReal, or OverflowError if it is huge."""
    mp.dps = digits
    return _compiled(formula)({name: mp.mpf(x.numerator) / x.denominator for name, x in point.items()})


def names(*texts):
    tokens = (token for text in texts for token in _TOKEN.finditer(text))
    return [*dict.fromkeys(t[2] for t in tokens if t[2] and not t[3] and t[2] not in ("e", "E", "pi"))]


def split(relation):
    return [part.strip() for part in _SIGN.split(relation)]


def _order(relation, point):
    left, _, right = split(relation)
    return int(mp.sign(_sum(_compiled(left)(point), -_compiled(right)(point))))


def outcome(case, point, digits):
    """What happens at a point given as text: excluded, undefined, false, tie (if strict), true or huge."""
    mp.dps = digits
    values = {}
    _swallowed.clear()
    try:
        try:
            for name, text in point.items():
                values[name] = _compiled(text)(values)
            allowed = all(mp.isint(_snap(values[name])) for name in case.integers if name in values)
            if not (allowed and all(_order(a, values) in _ACCEPTS[split(a)[1]] for a in case.assume)):
                return "excluded"
        except NotReal:
            return "excluded"
        order = _order(case.claim, values)
    except NotReal:
        return "undefined"
    except OverflowError:
        return "huge"
    return "true" if order in _ACCEPTS[split(case.claim)[1]] else "false" if order else "tie"


def sample(case, random):
    """A point, as text, that may satisfy the assumptions. Values lean towards edges and suspects."""
    bounds = [split(assumption) for assumption in case.assume]
    point = {}
    tied = {left for left, _, right in bounds if names(right)}
    for name in sorted(names(case.claim, *case.assume), key=lambda name: name in tied):
        own = [(sign, right) for left, sign, right in bounds if left == name and {*names(right)} <= {*point}]
        ends = {sign[0]: f"({right})" for sign, right in own}
        step = random.choice(
            ["1", "2", f"{random.uniform(0, 4):.3f}", f"{random.uniform(1, 9):.2f}e{random.randint(-6, 6)}"]
        )
        roll = random.random()
        if "=" in ends:
            text = ends["="]
        elif roll < 0.3 and case.suspects:
            text = random.choice(case.suspects)
        elif roll < 0.45 and own:
            text = f"({random.choice(own)[1]})"
        elif ">" in ends and "<" in ends:
            text = f"{ends['>']} + ({ends['<']} - {ends['>']})*{step}/(1 + {step})"
        elif ">" in ends or "<" in ends:
            text = f"{ends['>']} + {step}" if ">" in ends else f"{ends['<']} - {step}"
        else:
            text = random.choice([step, step, f"-{step}", "0"])
        point[name] = f"ceil({text})" if name in case.integers else text
    return point


def objection(case, verdict, witness, random, points=16):
    """Why the verdict is wrong, or None."""
    if verdict in ("refuted", "undefined"):
        wanted = ("false", "tie") if verdict == "refuted" else ("undefined",)
        if {*witness} != {*names(case.claim, *case.assume)}:
            return f"the witness {witness} does not name the variables"
        for digits in _DIGITS[1:]:
            if (found := outcome(case, witness, digits)) in wanted:
                return None
        return f"the witness {witness} is {found}"
    if verdict in ("proved", "vacuous"):
        bad = ("false", "tie", "undefined") + (("true",) if verdict == "vacuous" else ())
        for _ in range(points):
            point = sample(case, random)
            if all(outcome(case, point, digits) in bad for digits in _DIGITS) and not _swallowed:
                return f"it is {outcome(case, point, _DIGITS[-1])} at {point}"
    return None
