"""Whether a step that was not confirmed is flagged. A flag must be worth the author's time."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from symbound.elaborate.naming import is_variable
from symbound.elaborate.table import Property, Source, Standing
from symbound.paper.context.moods import Mood
from symbound.paper.judge.case import Case, Ground
from symbound.paper.judge.findings import Finding, comments, unchecked
from symbound.paper.report.step import Category, Origin, Status
from symbound.prover.decide import Effort, Verdict
from symbound.prover.decision import Mend
from symbound.reason.argument import Attempt, Reasoner
from symbound.reason.conditions import Budget, Fact
from symbound.typed import operators as ops
from symbound.typed.latex import to_latex
from symbound.typed.relations import compares_numbers, letters_in_cubes
from symbound.typed.scalar import atoms, from_formula
from symbound.typed.symbols import stem
from symbound.typed.terms import Constant, Term, as_term, walk
from symbound.typed.types import UNKNOWN

_LONGEST_QUOTE = 80
_CONDITION = unchecked(Category.DEFINITION, "It may be a condition.")
_UNDEFINED = unchecked(Category.UNDECIDED, "A side is not defined everywhere in the known ranges.")
_NEITHER = unchecked(Category.UNDECIDED, "Neither a proof nor a counterexample was found.")


def decimals(goal: Term) -> list[Constant]:
    return [part for part in walk(goal) if isinstance(part, Constant) and "." in part.text and part.value]


def may_be_rounded(goal: Term, facts: Sequence[Fact], reasoner: Reasoner) -> bool:
    """Whether an equation holds up to one unit in the last digit of its decimals."""
    if goal.op is not ops.EQUAL or not compares_numbers(goal) or not (found := decimals(goal)):
        return False
    error = sum(
        (Fraction(1, 10 ** len(each.text.partition(".")[2])) / (each.value or 1) for each in found),
        Fraction(0),
    )
    left, right = goal.args
    return reasoner.attempt(
        abs(left - right) <= as_term(error) * (abs(left) + abs(right)) / 2 * Fraction(21, 20), facts
    ).decision.proved


def _has_angles(goal: Term) -> bool:
    """The text may well measure them in degrees."""
    return any(part.op in (ops.SCALAR["sin"], ops.SCALAR["cos"]) for part in walk(goal))


class Doubter:
    def __init__(
        self, case: Case, failure: Attempt, used: Sequence[Ground], reasoner: Reasoner, budget: Budget
    ) -> None:
        """`used` are the grounds of the failed attempt."""
        self.case, self.failure, self.used, self.reasoner, self.budget = case, failure, used, reasoner, budget
        self.goal, self.site = case.goal, case.site

    def finding(self) -> Finding:
        goal, decision, link = self.goal, self.failure.decision, self.site.link
        is_named = any(self.case.typing.symbol(side) for side in goal.args)
        if goal.op is ops.EQUAL and link.is_alone and is_named:
            return unchecked(
                Category.DEFINITION, "An equation outside a chain may be a definition or a condition."
            )
        if blocked := self._blocked():
            return blocked
        if opaque := self._opaque():
            shared = {*atoms(goal.args[0])} & {*atoms(goal.args[1])}
            quotes = [
                to_latex(term, as_written=True)
                for term in (*atoms(goal), *opaque)
                if term not in shared and not is_variable(term)
            ]
            about = next(
                (f"${quote}$" for quote in quotes if len(quote) < _LONGEST_QUOTE), "one of its terms"
            )
            return unchecked(Category.NEEDS_FACT, f"It needs a fact about {about}.")
        may_be_flagged = decision.claim is not None and not self.case.is_crowded
        if decision.verdict is Verdict.UNDEFINED:
            # It may also be false where it is defined.
            return (self._flag() if may_be_flagged and not self._excuse() else None) or _UNDEFINED
        if decision.verdict is not Verdict.REFUTED or not may_be_flagged:
            return _NEITHER
        return self._excuse() or self._flag() or _NEITHER

    def _blocked(self) -> Finding | None:
        for symbol in self.case.elaborated.symbols:
            if symbol.type == UNKNOWN and symbol.standing in (Standing.UNCLEAR, Standing.FOREIGN):
                words = symbol.words if symbol.words.startswith(("$", "in $")) else f'"{symbol.words}"'
                where = f" at {symbol.position}" if symbol.position else ""
                what = (
                    "is not understood"
                    if symbol.standing is Standing.UNCLEAR
                    else "is no real number, vector or matrix"
                )
                return unchecked(
                    Category.UNDECIDED,
                    f"What is said of ${symbol.key.latex}${where} ({words}) {what}, so its type is not known.",
                )
        return None

    def _opaque(self) -> list[Term]:
        """The terms that do not cancel, and that cannot take just any value."""
        goal = self.goal
        if not compares_numbers(goal):
            return list(goal.args)
        left = atoms(self.reasoner.normaliser([]).normal(goal.args[0] - goal.args[1]))
        equations = [ground.statement for ground in self.used if ground.statement.op is ops.EQUAL]
        named = {side for each in equations for side in each.args if not all(map(is_variable, atoms(each)))}
        return [term for term in left if not is_variable(term) or term in named]

    def _excuse(self) -> Finding | None:
        """Why the counterexample may show no mistake."""
        site, link, goal = self.site, self.site.link, self.goal
        is_equivalence = link.chain.is_equivalent and bool(site.antecedents)
        if (
            site.stance.mood is not Mood.ASSERTED
            or (link.shown.parts.has_logic and not is_equivalence)
            or goal.op is ops.UNEQUAL
        ):
            return _CONDITION
        if link.chain.is_guessed or any(atom.is_sign("\\pm", "\\mp") for atom in link.chain.atoms):
            return unchecked(Category.AMBIGUOUS, "It is not clear how its rows or signs are to be read.")
        if site.hedge:
            return unchecked(Category.UNDECIDED, site.hedge)
        if may_be_rounded(goal, [ground.fact for ground in self.used], self.reasoner):
            return unchecked(Category.ASYMPTOTIC, "It holds up to the rounding of a numeral.")
        in_cubes = {name for known in site.known for name in letters_in_cubes(known.term)}
        for symbol in self.case.elaborated.symbols:
            if Property.GENERIC in symbol.properties:
                return unchecked(Category.ASYMPTOTIC, f"${symbol.key.latex}$ may change from line to line.")
            is_described = Property.RESTRICTED in symbol.properties or (
                symbol.depends and not self._is_fixed_by_equation(symbol.key.name)
            )
            is_described = is_described or stem(symbol.key.name) in in_cubes
            if symbol.is_narrowed_in_words or (is_described and symbol.source is not Source.DECLARED):
                return unchecked(
                    Category.UNDECIDED,
                    f"What the paper says of ${symbol.key.latex}$ may rule out a counterexample.",
                )
        if is_equivalence:
            return None
        left, right = ({*atoms(side)} for side in goal.args)
        tied = {
            atom
            for g in self.used
            if g.statement.op is ops.EQUAL and g.premise.origin is Origin.DECLARED
            for atom in atoms(g.statement)
        }
        if lone := [term for term in atoms(goal) if (term in left) != (term in right) and term not in tied]:
            return unchecked(
                Category.DEFINITION,
                f"${to_latex(lone[0])}$ stands on one side only, so this may be a condition or a definition.",
            )
        if goal.op is ops.EQUAL and link.is_alone and not self.case.ranged.issuperset(atoms(goal)):
            return unchecked(
                Category.DEFINITION, "An equation outside a chain may be a definition or a condition."
            )
        return None

    def _is_fixed_by_equation(self, name: str) -> bool:
        return any(g.statement.op is ops.EQUAL and g.known and name in g.known.subjects for g in self.used)

    def _flag(self) -> Finding | None:
        terms, goal = self.failure.terms, self.goal
        assert self.failure.decision.claim is not None
        decision = self.budget.ask(self.failure.decision.claim, Effort.ROUTINE, mend=True)
        decision = decision if decision.verdict is Verdict.REFUTED else self.failure.decision
        if decision.verdict is not Verdict.REFUTED or decision.witness is None:
            return None
        symbols = [term for term in atoms(goal) if is_variable(term)]
        values = {terms[name]: str(value) for name, value in decision.witness.items()}
        witness = {to_latex(term): values[term] for term in symbols if term in values}
        found = decision.mends
        point = ", ".join(f"${name}$ = {value}" for name, value in witness.items())
        is_scalar = len(symbols) == len(atoms(goal))
        sides = (
            f": the left side is {decision.sides[0]} and the right side is {decision.sides[1]}"
            if decision.sides and is_scalar
            else ""
        )
        reason = f"It fails{f' at {point}' if point else ''}{sides}"
        undeclared = {*symbols} - self.case.ranged
        ranges = [
            g.statement
            for g in self.used
            if g.is_range and undeclared.intersection(atoms(g.statement.args[0], g.statement.args[1]))
        ]
        narrower = next((mend.assumptions for mend in found if mend.assumptions), ())
        needed = [from_formula(relation, terms.__getitem__) for relation in narrower]
        ranges += [each for each in needed if {*atoms(each)} <= {*symbols}]
        mends = tuple(_in_latex(mend, terms) for mend in found)
        is_hidden = any(
            not all(is_variable(term) or term.op in (ops.CALL, ops.NORM) for term in atoms(ground.statement))
            and {*symbols} & {*atoms(ground.statement)}
            for ground in self.case.declared
            if compares_numbers(ground.statement)
        )
        is_firm = all(symbol.standing is Standing.FIRM for symbol in self.case.elaborated.symbols)
        is_sure = is_firm and not (
            undeclared
            or is_hidden
            or self.site.has_remark
            or (_has_angles(goal) and self.site.caveats.guesses(goal, frozenset()))
            or self.case.elaborated.guesses
            or self.case.reading.guesses
        )
        status, ending = (
            (Status.REFUTED, ".") if is_sure else (Status.SUSPECT, ", unless a condition excludes it.")
        )
        return Finding(status, None, reason + ending, (), witness, mends, comments((), ranges))


def _in_latex(mend: Mend, terms: Mapping[str, Term]) -> str:
    """The prover's sentence, in the author's symbols."""
    sentence = mend.sentence
    for relation in mend.assumptions or (mend.relation,):
        sentence = sentence.replace(str(relation), f"${to_latex(from_formula(relation, terms.__getitem__))}$")
    return sentence
