"""Theorems. Only the rules in this package can make one, and nothing can change one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NoReturn

from symbound.errors import InputError, Refused
from symbound.formula.nodes import Expr, Relation, Variable
from symbound.kernel.finiteness import boundedness, conditions, in_range_of
from symbound.kernel.nodes import Binder, Symbol, require_closed, symbols
from symbound.kernel.scalar import SideCondition
from symbound.kernel.terms import Clause, Draws, Statement, conjuncts, plain, samples
from symbound.kernel.views import as_bound, as_text


@dataclass(frozen=True)
class Citation:
    """A fact that the author takes from elsewhere, as it was stated.

    The theorem that cites it may need it for all values of the symbols in `every`, within its hypotheses.
    """

    name: str
    statement: Statement
    failure: Expr | None
    hypotheses: tuple[Statement, ...]
    every: frozenset[Symbol | Variable] = frozenset()


@dataclass(frozen=True)
class Step:
    """One call of a rule in an author's proof."""

    rule: str
    premises: tuple[Theorem, ...]
    # The rule's other arguments, and what it worked out, by name.
    details: Mapping[str, object]
    # The conclusion as the rule computed it, before the author's own form.
    computed: Statement
    computed_failure: Expr | None
    reason: str | None
    file: str
    line: int


@dataclass(frozen=True)
class Heading:
    name: str
    title: str
    aliases: tuple[str, ...] = ()
    note: str = ""
    assumes: str = ""
    tighter: str = ""
    needs: tuple[str, ...] | None = None


class Theorem:
    """A statement that follows from the hypotheses, the axioms and the cited facts.

    If `failure` is None, the statement holds on every sample on which the hypotheses do. Otherwise
    the probability that the hypotheses hold and the statement does not is at most `failure`, unless
    no sample meets the hypotheses: `failure` may then be negative. Free variables other than samples
    are fixed first: a "for all" inside the probability is a ForAll.
    """

    __slots__ = (
        *("statement", "failure", "hypotheses", "axioms", "citations"),
        *("rule", "premises", "side_condition", "step", "heading"),
    )

    statement: Statement
    failure: Expr | None
    hypotheses: tuple[Statement, ...]
    axioms: frozenset[str]
    citations: tuple[Citation, ...]
    # The last inference of the kernel, and what the prover showed for it.
    rule: str
    premises: tuple[Theorem, ...]
    side_condition: SideCondition | None
    # Labels for readers: the author's step that ended here, and the name that it was published under.
    step: Step | None
    heading: Heading | None

    def __new__(cls, *_args: object, **_options: object) -> Theorem:
        raise TypeError("A Theorem is made only by a rule. To use a fact without proof, call cite or assume.")

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError("Theorem cannot be subclassed.")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A Theorem cannot be changed.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("A Theorem cannot be changed.")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("A Theorem cannot be copied or stored. Keep the file that derives it.")

    def __repr__(self) -> str:
        return as_text(self)

    @property
    def name(self) -> str | None:
        return self.heading.name if self.heading else None

    @property
    def symbols(self) -> frozenset[Symbol | Variable]:
        return symbols((self.statement, self.failure, self.hypotheses))

    @property
    def parameters(self) -> tuple[Any, ...]:
        """The names in the bound, each with its range."""
        return tuple(as_bound(self).parameters)

    @property
    def bound(self) -> Any:
        """The larger side of the last relation, as a SymPy expression in the parameters."""
        return as_bound(self).to_sympy()

    @property
    def bound_symbols(self) -> dict[str, Any]:
        """The SymPy symbols of `bound`, by name. A symbol with other assumptions is another symbol to SymPy."""
        return {symbol.name: symbol for symbol in sorted(self.bound.free_symbols, key=str)}


def require_theorems(*candidates: object) -> None:
    for candidate in candidates:
        if type(candidate) is not Theorem:
            raise InputError(f"Expected a theorem, but found {candidate!r}.")


def require_sure(*theorems: Theorem) -> None:
    require_theorems(*theorems)
    for theorem in theorems:
        if theorem.failure is not None:
            raise Refused(f"This step needs a fact that holds on every sample, not: {theorem}.")


def require_arbitrary(variables: Iterable[Any], hypotheses: Iterable[Statement]) -> None:
    for hypothesis in hypotheses:
        for variable in symbols(hypothesis).intersection(variables):
            raise Refused(
                f"This step needs a fact for every {variable}, but it is known only where {hypothesis}. "
                "A fact that holds only under a condition, or with high probability, is not enough here."
            )


def label(theorem: Theorem, *, step: Step | None = None, heading: Heading | None = None) -> Theorem:
    """The same theorem, with a label."""
    require_theorems(theorem)
    return _make("label", theorem.statement, (theorem,), failure=theorem.failure, step=step, heading=heading)


def _make(
    rule: str,
    statement: Statement,
    premises: tuple[Theorem, ...] = (),
    *,
    failure: Expr | None = None,
    hypotheses: Iterable[Statement] | None = None,
    needs: Iterable[Any] = (),
    finite: object = None,
    bounded: Iterable[Binder] = (),
    axiom: bool = False,
    citation: Citation | None = None,
    varied: tuple[Symbol | Variable, ...] = (),
    side_condition: SideCondition | None = None,
    step: Step | None = None,
    heading: Heading | None = None,
) -> Theorem:
    """The one constructor. The hypotheses are those of the premises unless they are given.

    Side conditions become hypotheses too, which later rules must discharge: the relations in
    `needs`, and whatever makes the terms in `finite` real numbers and the bodies in `bounded` bounded.
    `varied` are the symbols that the rule gives other values, which cited facts must then allow.
    """
    require_theorems(*premises)
    if hypotheses is None:
        hypotheses = [hypothesis for premise in premises for hypothesis in premise.hypotheses]
    kept = [part for hypothesis in hypotheses for part in conjuncts(hypothesis)]
    require_closed(statement, failure, finite, tuple(kept))
    if samples(failure):
        raise Refused(
            f"A probability of failure must be fixed before the data are seen, but {failure} depends on "
            f"{', '.join(sorted(map(str, samples(failure))))}. Choose δ first, or share it among the choices."
        )

    wanted = _finiteness(finite, bounded, premises, kept)
    extra = [need if isinstance(need, Statement) else plain(need) for need in (*wanted, *needs)]
    cited = [own for premise in premises for own in premise.citations] + ([citation] if citation else [])
    theorem = object.__new__(Theorem)
    for name, value in {
        "statement": statement,
        "failure": failure,
        "hypotheses": tuple(dict.fromkeys(kept + extra)),
        "axioms": frozenset([rule] * axiom).union(*(premise.axioms for premise in premises)),
        "citations": _merged(cited, varied),
        "rule": rule,
        "premises": premises,
        "side_condition": side_condition,
        "step": step,
        "heading": heading,
    }.items():
        object.__setattr__(theorem, name, value)
    return theorem


def _axiom(name: str, relation: Relation, *premises: Theorem, **options: Any) -> Theorem:
    """An axiom that holds on every sample. Unless the caller says otherwise, all its terms must be finite."""
    require_sure(*premises)
    return _make(name, plain(relation), premises, axiom=True, **{"finite": relation, **options})


def _for_each(premise: Theorem, variable: Symbol | Variable, like: Binder) -> dict[str, Any]:
    """The options of a rule that uses the premise at every value that the operator of `like` ranges over."""
    require_theorems(premise)
    granted = set(map(plain, in_range_of(like, variable)))
    hypotheses = [hypothesis for hypothesis in premise.hypotheses if hypothesis not in granted]
    require_arbitrary([variable], hypotheses)
    return {"hypotheses": hypotheses, "varied": (variable,) if isinstance(variable, Variable) else ()}


def _merged(citations: Iterable[Citation], varied: Iterable[Symbol | Variable]) -> tuple[Citation, ...]:
    every: dict[Citation, set[Symbol | Variable]] = {}
    for citation in citations:
        # A symbol whose sort changes is another from then on, and a later change of it would be missed.
        own = [
            symbol
            for symbol in symbols((citation.statement, citation.failure, citation.hypotheses))
            if not symbols(symbol).isdisjoint(varied)
            and getattr(symbol, "is_variable", True)
            and not isinstance(symbol, Draws)
        ]
        every.setdefault(replace(citation, every=frozenset()), set()).update(citation.every, own)
    return tuple(replace(citation, every=frozenset(own)) for citation, own in every.items())


def _finiteness(
    finite: object, bounded: Iterable[Binder], premises: tuple[Theorem, ...], hypotheses: list[Statement]
) -> list[Relation]:
    @cache
    def facts() -> list[Clause]:
        sure = [p.statement for p in premises if p.failure is None and set(p.hypotheses) <= set(hypotheses)]
        return [fact for fact in (*sure, *hypotheses) if isinstance(fact, Clause) and not fact.given]

    def is_known(term: Expr) -> bool:
        return any(term in fact.closed_parts for fact in facts())

    wanted: list[Relation] = []
    for term, found in [
        (finite, conditions(finite, is_known)),
        *((b, boundedness(b, is_known)) for b in bounded),
    ]:
        if found is None:
            raise Refused(
                f"This step needs {term} to be bounded, and its form does not show that. Under a mean, an "
                "expectation or a supremum, use bounded functions, and do not divide by what varies or take "
                "its logarithm."
            )
        wanted += found
    return wanted
