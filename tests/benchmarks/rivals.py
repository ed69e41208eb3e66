"""Z3, cvc5 and SymPy, each asked directly about one claim. They are not asked whether it is defined."""

from fractions import Fraction
from functools import reduce

from symbound.api.prove import read_claim
from symbound.formula.nodes import Apply, Number, Variable, call, variables


class Unsupported(Exception):
    pass


class SmtProblem:
    """The negated claim in SMT-LIB. Without `has_exp`, exp is a function about which nothing is known."""

    def __init__(self, claim, has_exp):
        self.has_exp, self.exact = has_exp, True
        self.integers = claim.integers
        names = variables(*claim.relations, *claim.assumptions)
        self.lines = [f"(declare-const v_{n} {'Int' if n in claim.integers else 'Real'})" for n in names]
        self.known = {}
        facts = [self.relation(assumption) for assumption in claim.assumptions]
        facts.append(f"(not (and true {' '.join(map(self.relation, claim.relations))}))")
        self.lines += [f"(assert {fact})" for fact in facts]
        if not self.exact:
            self.lines.insert(0, "(declare-fun unknown_exp (Real) Real)")
        self.text = "\n".join(self.lines)

    def relation(self, relation):
        sign = {"==": "=", "!=": "distinct"}.get(relation.sign, relation.sign)
        return f"({sign} {self.term(relation.left)} {self.term(relation.right)})"

    def defined_by(self, fact):
        name = f"aux{len(self.lines)}"
        self.lines += [f"(declare-const {name} Real)", f"(assert {fact.format(name)})"]
        return name

    def exp(self, term):
        self.exact &= self.has_exp
        return f"({'exp' if self.has_exp else 'unknown_exp'} {term})"

    def term(self, node):
        if node not in self.known:
            self.known[node] = self.translated(node)
        return self.known[node]

    def translated(self, node):
        match node:
            case Number(value):
                return f"(/ {value.numerator}.0 {value.denominator}.0)"
            case Variable(name):
                return f"(to_real v_{name})" if name in self.integers else f"v_{name}"
            case Apply("+" | "-" | "*" | "/" | "neg" as op, args):
                return f"({'-' if op == 'neg' else op} {' '.join(map(self.term, args))})"
            case Apply("**", (x, Number(power))) if power.denominator == 1 and power <= 64:
                return f"(* 1.0 1.0 {' '.join([self.term(x)] * int(power))})"
            case Apply("**", (x, Apply("/", (Number(p), Number(q))))) if (p / q).denominator <= 10:
                power = Fraction(p, q)
                root = self.root(x, power.denominator)
                return f"(* 1.0 {' '.join([root] * power.numerator)})"
            case Apply("**", (x, y)):
                return self.term(call("exp", y * call("log", x)))
            case Apply("sqrt", (x,)):
                return self.root(x, 2)
            case Apply("exp", (x,)):
                return self.exp(self.term(x))
            case Apply("e"):
                return self.exp("1.0")
            case Apply("pi") if self.has_exp:
                return "real.pi"
            case Apply("log", (x,)):
                return self.defined_by(f"(= {self.exp('{0}')} {self.term(x)})")
            case Apply("log2", (x,)):
                return self.term(call("log", x) / call("log", 2))
            case Apply("cosh" | "sinh" as op, (x,)):
                return self.term((call("exp", x) + (1 if op == "cosh" else -1) * call("exp", -x)) / 2)
            case Apply("tanh", (x,)):
                return self.term(call("sinh", x) / call("cosh", x))
            case Apply("abs", (x,)):
                return self.term(call("max", x, -x))
            case Apply("min" | "max" as op, args):
                sign = "<" if op == "min" else ">"
                return reduce(lambda a, b: f"(ite ({sign} {a} {b}) {a} {b})", map(self.term, args))
            case Apply("floor", (x,)):
                return f"(to_real (to_int {self.term(x)}))"
            case Apply("ceil", (x,)):
                return self.term(-call("floor", -x))
        raise Unsupported

    def root(self, x, degree):
        return self.defined_by(f"(and (>= {{0}} 0.0) (= (* 1.0{' {0}' * degree}) {self.term(x)}))")


def ask_z3(claim, limit):
    import z3

    problem = SmtProblem(claim, has_exp=False)
    solver = z3.Solver()
    solver.set("timeout", int(limit * 1000))
    solver.from_string(problem.text)
    return {"unsat": "proved", "sat": "refuted" if problem.exact else None}.get(str(solver.check()))


def ask_cvc5(claim, limit):
    import cvc5

    terms = cvc5.TermManager()
    solver = cvc5.Solver(terms)
    solver.setOption("tlimit-per", str(int(limit * 1000)))
    parser = cvc5.InputParser(solver)
    text = f"(set-logic ALL)\n{SmtProblem(claim, has_exp=True).text}"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    result = solver.checkSat()
    return "proved" if result.isUnsat() else "refuted" if result.isSat() else None


def ask_sympy(claim, limit):
    import sympy

    from symbound.formula.sympy_bridge import to_sympy

    names = variables(*claim.relations, *claim.assumptions)
    symbols = {n: sympy.Symbol(n, **{"integer" if n in claim.integers else "real": True}) for n in names}

    def lowered(relations):
        sides = ((to_sympy(r.left, symbols), to_sympy(r.right, symbols), r.sign) for r in relations)
        return sympy.And(*(sympy.Rel(*parts) for parts in sides))

    return {True: "proved", False: "refuted"}.get(
        sympy.ask(lowered(claim.relations), lowered(claim.assumptions))
    )


RIVALS = {"Z3": ask_z3, "cvc5": ask_cvc5, "SymPy": ask_sympy}


def serve(name, limit, pipe):
    """Answer rows until the pipe closes. The first answer, to a trivial claim, says that imports are done."""
    pipe.send(RIVALS[name](read_claim("x >= 0", "x >= 1"), limit))
    while row := pipe.recv():
        try:
            verdict = RIVALS[name](read_claim(row["claim"], row["assume"], row["integers"]), limit)
        except Exception:  # whatever a rival cannot take is undecided
            verdict = None
        pipe.send(verdict or "unknown")
