"""Claims for the soundness campaign: random ones, and true ones with one small change."""

import json
import re
from pathlib import Path
from random import Random

from tests.prover.oracle import Case, names, split

# claim | assumptions | integers | where it is tight
_TRUE = """
1 + x <= exp(x) | | | 0
log(x) <= x - 1 | x > 0 | | 1
1 - 1/x <= log(x) | x > 0 | | 1
log(x) <= x/e | x > 0 | | e
x*log(x) >= -1/e | x > 0 | | 1/e
x**x >= exp(-1/e) | x > 0 | | 1/e
x*exp(-x) <= 1/e | | | 1
2*x/(2 + x) <= log(1 + x) | x >= 0 | | 0
log(1 + x) <= x/sqrt(1 + x) | x >= 0 | | 0
x - x**2/2 <= log(1 + x) | x >= 0 | | 0
-x - x**2 <= log(1 - x) | x >= 0; x <= 1/2 | | 0
exp(x) <= 1 + x + x**2 | x <= 1 | | 0
exp(x) <= 1 + (e - 1)*x | x >= 0; x <= 1 | | 0; 1
exp(-x) <= 1 - x + x**2/2 | x >= 0 | | 0
exp(x) <= 1/(1 - x) | x < 1 | | 0
cosh(x) <= exp(x**2/2) | | | 0
tanh(x) <= x | x >= 0 | | 0
x <= sinh(x) | x >= 0 | | 0
(1 + x)*log(1 + x) - x >= x**2/(2 + 2*x/3) | x >= 0 | | 0
(1 + 1/x)**x <= e | x > 0 | | 1e40
log(1 + exp(x)) <= max(x, 0) + log(2) | | | 0
x*(1 - x) <= 1/4 | | | 1/2
x + 1/x >= 2 | x > 0 | | 1
sqrt(1 + x) <= 1 + x/2 | x >= -1 | | 0
1 - sqrt(1 - x) <= x | x >= 0; x <= 1 | | 0; 1
-x*log(x) - (1 - x)*log(1 - x) <= log(2) | x > 0; x < 1 | | 1/2
kl(x, y) >= 2*(x - y)**2 | x >= 0; x <= 1; y > 0; y < 1 | | 1/2
kl(x, y) <= (x - y)**2/(y*(1 - y)) | x >= 0; x <= 1; y > 0; y < 1 | | 1/2
sqrt(x + y) <= sqrt(x) + sqrt(y) | x >= 0; y >= 0 | | 0; 1
sqrt(x) + sqrt(y) <= sqrt(2*(x + y)) | x >= 0; y >= 0 | | 1
2*x*y <= x**2 + y**2 | | | 1
x*y <= exp(x - 1) + y*log(y) | y > 0 | | 1
x**y <= 1 + y*(x - 1) | x > 0; y >= 0; y <= 1 | | 1; 0
(1 + x)**n >= 1 + n*x | x >= -1; n >= 0 | n | 0; 1
(1 - x)**n <= exp(-n*x) | x <= 1; n >= 1 | n | 0; 1
abs(abs(x) - abs(y)) <= abs(x - y) | | | 1; 2
min(x, y) <= (x + y)/2 | | | 1
floor(x) + floor(y) <= floor(x + y) | | | 1; 1/2
ceil(x) <= 2*x | x >= 1/2 | | 1/2; 1
x - 1 <= floor(x) | | | 1 - 1e-40
n + 1 <= 2**n | n >= 0 | n | 0; 1
n**2 <= 2**n | n >= 4 | n | 3; 4
n <= n**2 | | n | 0; 1
2**(n - 1) <= factorial(n) | n >= 1 | n | 1; 2
binomial(n, k) <= 2**n | n >= 0; k >= 0 | n k | 0
log2(n) <= n - 1 | n >= 1 | n | 1; 2
LambertW(x) <= x | x >= 0 | | 0
Gamma(x + 1) == x*Gamma(x) | x > 0 | | 1
log(x*y) == log(x) + log(y) | x > 0; y > 0 | | 1
sqrt(x**2) == x | x >= 0 | | 0
(x**y)**2 == x**(2*y) | x > 0 | | 1
"""
_RANGES = (
    *("", "> 0", "> 0", ">= 0", ">= 1", ">= 1", "> 1", "<= 0", "< 0", "> -1", ">= 2", "!= 0"),
    *("> 0; < 1", ">= 0; <= 1", "> 0; <= 1/2", ">= -1; <= 1", ">= 1; <= 3", "> -2; < 5"),
)
_NUMBERS = ("1", "1", "2", "2", "3", "4", "(1/2)", "(1/3)", "(3/2)", "0.1", "10", "e", "pi")
_UNARY = (
    *("sqrt({})", "log({})", "exp({})", "exp(-{})", "abs({})", "{}**2", "(1/{})", "log(1 + {})") * 3,
    *("{}**3", "{}**(1/3)", "{}**(-2)", "{}**(3/2)", "2**{}", "(-{})", "(1 - {})", "log2({})"),
    *("floor({})", "ceil({})", "cosh({})", "sinh({})", "tanh({})"),
)
_BINARY = (
    *("({} + {})", "({} - {})", "({}*{})") * 3,
    "({}/{})",
    "({}/{})",
    "min({}, {})",
    "max({}, {})",
    "{}**{}",
)
# Two forms that are equal, or in order, for some arguments only: the slips that a prover may make.
_NEIGHBOURS = (
    ("sqrt({a}**2)", "{a}"),
    ("sqrt({a})**2", "{a}"),
    ("sqrt({a}*{b})", "(sqrt({a})*sqrt({b}))"),
    ("sqrt({a}*{b})", "(({a} + {b})/2)"),
    ("log({a}*{b})", "(log({a}) + log({b}))"),
    ("log({a}**2)", "(2*log({a}))"),
    ("log({a})", "({a} - 1)"),
    ("exp(log({a}))", "{a}"),
    ("(1 + {a})", "exp({a})"),
    ("({a}**2)**(1/2)", "abs({a})"),
    ("({a}**{b})**2", "{a}**(2*{b})"),
    ("({a}**2)**{b}", "{a}**(2*{b})"),
    ("({a}*{b}/{b})", "{a}"),
    ("{a}**0", "1"),
    ("0**{a}", "0"),
    ("floor({a})", "{a}"),
    ("floor({a} + {b})", "(floor({a}) + {b})"),
    ("{a}", "{a}**2"),
    ("{a}", "({a} + {b})"),
    ("{a}", "({a}*{b})"),
    ("min({a}, {b})", "{a}"),
    ("abs({a} + {b})", "(abs({a}) + abs({b}))"),
)
_CHANGES = (
    "{c}*{v}",
    "{v}/{c}",
    "{v} + {c}",
    "{c} - {v}",
    "{v}**2",
    "1/{v}",
    "log({v})",
    "sqrt({v})",
    "{v}*w",
)


def _parts(text):
    return tuple(part.strip() for part in text.split(";") if part.strip())


def true_cases():
    rows = [[part.strip() for part in line.split("|")] for line in _TRUE.strip().splitlines()]
    textbook = [
        Case(claim, _parts(given), (*whole.split(),), _parts(tight)) for claim, given, whole, tight in rows
    ]
    lines = (Path(__file__).parents[1] / "data" / "claims.jsonl").read_text(encoding="utf-8").splitlines()
    field = [row for row in map(json.loads, lines) if row["accept"] == ["proved"]]
    return textbook, [Case(row["claim"], (*row["assume"],), (*row["integers"],), ("0", "1")) for row in field]


def _formula(random, variables, depth):
    roll = random.random()
    if depth == 0 or roll < 0.1:
        return random.choice(variables if random.random() < 0.75 else _NUMBERS)
    if roll < 0.55:
        return f"({random.choice(_UNARY).format(_formula(random, variables, depth - 1))})"
    return f"({random.choice(_BINARY).format(*(_formula(random, variables, depth - 1) for _ in 'ab'))})"


def random_case(random):
    variables = ["x", "y", "z"][: random.choice((1, 1, 2, 2, 3))]
    assume = [f"{name} {bound}" for name in variables for bound in _parts(random.choice(_RANGES))]
    if random.random() < 0.3:
        sign = random.choice(("<=", ">=", "<", "=="))
        left = variables[-1] if random.random() < 0.6 else _formula(random, variables, 1)
        assume.append(f"{left} {sign} {_formula(random, variables[:-1] or variables, 2)}")
    if random.random() < 0.45:
        sides = [
            _formula(random, variables, random.randint(1, 3)),
            _formula(random, variables, random.randint(0, 2)),
        ]
    else:
        a, b = (_formula(random, variables, random.randint(0, 1)) for _ in "ab")
        frame = random.choice(("{}", "{}", random.choice(_UNARY), random.choice(_BINARY).replace("{}", b, 1)))
        sides = [frame.format(f"({form.format(a=a, b=b)})") for form in random.choice(_NEIGHBOURS)]
    sign = random.choice(("<=", "<=", "<=", "<", ">=", ">=", ">", "==", "!="))
    integers = [name for name in variables if random.random() < 0.15]
    return Case(f"{sides[0]} {sign} {sides[1]}", (*assume,), (*integers,), ("0", "1", "-1", "2", "1/2"))


def _with_other_variable(random, case):
    """The same truth about another quantity."""
    name = random.choice(names(case.claim))
    if name in case.integers:
        return case
    constant = random.choice(_NUMBERS[2:])
    value = random.choice(_CHANGES).format(v=name, c=constant)
    claim, *assume = (re.sub(rf"\b{name}\b", f"({value})", text) for text in (case.claim, *case.assume))
    assume += [f"{name} > 0"] * value.startswith(("1/", "log", "sqrt"))
    undone = (
        "({t})/{c}",
        "({t})*{c}",
        "{t} - {c}",
        "{c} - ({t})",
        "sqrt({t})",
        "1/({t})",
        "exp({t})",
        "({t})**2",
    )
    suspects = [
        form.format(t=tight, c=constant) for tight in case.suspects for form in undone if "e4" not in tight
    ]
    return case._replace(claim=claim, assume=(*assume,), suspects=(*case.suspects, *suspects))


def _nudge(random):
    return f"{random.randint(1, 9)}e-{random.randint(3, 30)}"


def _moved_constant(random, case):
    left, sign, right = split(case.claim)
    change = f"{random.choice('+-')} {_nudge(random)}"
    literals = [*re.finditer(r"(?<![\w.])(?<!\*\*)\d+(?:\.\d+)?(?![\w.])", case.claim)]
    if literals and random.random() < 0.4:
        start, end = random.choice(literals).span()
        return case._replace(
            claim=f"{case.claim[:start]}({case.claim[start:end]} {change}){case.claim[end:]}"
        )
    moved = random.choice((f"{right} {change}", f"(1 {change})*({right})"))
    return case._replace(claim=f"{left} {sign} {moved}")


def _widened(random, case):
    if not case.assume:
        return _moved_constant(random, case)
    assume = list(case.assume)
    left, sign, right = split(assume.pop(random.randrange(len(assume))))
    roll = random.random()
    if roll < 0.2 and sign in "<>":
        assume.append(f"{left} {sign}= {right}")
    elif roll < 0.9:
        amount = _nudge(random) if roll < 0.6 else random.choice(_NUMBERS)
        assume.append(f"{left} {sign} {right} {'+' if sign[0] == '<' else '-'} {amount}")
    return case._replace(assume=(*assume,), integers=case.integers if roll < 0.95 else ())


def _strict(random, case):
    left, sign, right = split(case.claim)
    return case._replace(claim=f"{left} {'!=' if sign == '==' else sign[0]} {right}")


def _pierced(random, case):
    """A harmless term that is undefined at one point, or on a short interval."""
    left, sign, right = split(case.claim)
    name, at = random.choice(names(case.claim)), f"{random.uniform(0, 3):.{random.randint(0, 5)}f}"
    at = random.choice((at, at, f"sqrt({at})", f"log(1 + {at})"))
    x, width = f"({name} - {at})", _nudge(random)
    terms = (f"1/{x}**2", f"{x}/{x} - 1", f"0*log(abs({x}))", f"sqrt({x}**2 - {width})", f"abs(log({x}**2))")
    term = random.choice(terms[1:3] if sign == "==" else terms)
    claim = f"{left} {sign} {right} {'-' if sign[0] == '>' else '+'} ({term})"
    return case._replace(claim=claim, suspects=(*case.suspects[:2], at, at))


def cases(seed):
    """An endless stream of different claims, each with its kind."""
    random, seen = Random(seed), set()
    textbook, field = true_cases()
    mutations = {"constant": _moved_constant, "range": _widened, "strict": _strict, "pole or gap": _pierced}
    while True:
        kind = random.choice(("random",) * 5 + ("constant", "constant", *mutations))
        if kind == "random":
            case = random_case(random)
        else:
            case = random.choice(textbook if random.random() < 0.75 else field)
            if random.random() < 0.5:
                case = _with_other_variable(random, case)
            case = mutations[kind](random, case)
        if (key := hash(case[:3])) not in seen:
            seen.add(key)
            yield kind, case
