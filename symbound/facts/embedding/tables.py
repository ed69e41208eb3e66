"""Writes the kernel's theorems as facts, with what the kernel takes for granted made a hypothesis.

The loss of f at the ith point of the sample becomes X_{f,i}, and its mean at a new point becomes μ_f. A function of
the past and of the ith point becomes X_i, and its mean given the past Y_i. The result is kept in library/theorems.toml,
so that checking a paper runs no proof. `python docs/facts.py` writes that file anew.
"""

from collections.abc import Iterable, Iterator

from symbound.facts import wordings
from symbound.facts.embedding.shapes import (
    Inexpressible,
    Setting,
    cover_of,
    is_a_size,
    is_over_a_point,
    lipschitz_of,
    median_of,
    setting_of,
    sub_gaussian_of,
    variance_of,
    with_constant_ends,
)
from symbound.facts.embedding.spelling import Spelling
from symbound.facts.files import FORMAT
from symbound.formula import nodes
from symbound.kernel import terms as kernel
from symbound.kernel.finiteness import defined, whole
from symbound.kernel.theorem import Theorem


def library_text(theorems: Iterable[Theorem]) -> str:
    tables = filter(None, map(table_of, theorems))
    head = (
        f"# Written by `python docs/facts.py` from the kernel's theorems. Do not edit it.\nformat = {FORMAT}"
    )
    return "\n\n".join((head, *tables)) + "\n"


def table_of(theorem: Theorem) -> str | None:
    """None if it cannot be expressed."""
    try:
        return "\n".join(_Embedding(theorem).lines())
    except Inexpressible:
        return None


class _Embedding:
    def __init__(self, theorem: Theorem) -> None:
        if not theorem.heading or theorem.citations:
            raise Inexpressible
        self.heading, self.failure = theorem.heading, theorem.failure
        self.statement, self.hypotheses = with_constant_ends(theorem.statement, theorem.hypotheses)
        self.variables, self.clause = kernel.unfold(self.statement)
        self.spelling = Spelling(setting_of(self.statement, self.hypotheses))
        if len(self.clause.relations) != 1:
            raise Inexpressible

    def lines(self) -> Iterator[str]:
        spelling, heading = self.spelling, self.heading
        every, conclusion, failure = self._claim()
        spelling.is_concluding = False
        stated = {kind: {*letters} for kind, letters in spelling.letters.items()}
        hypotheses = [text for each in self.hypotheses for text in self._hypotheses(each)]
        if any(
            "_" in name and name not in stated[kind] for kind in stated for name in spelling.letters[kind]
        ):
            raise Inexpressible
        if any(name.partition("_")[0] not in conclusion for name in spelling.letters["set"]):
            raise Inexpressible  # No step could give it a value.
        is_drawn = self.failure is not None or "\\mathbb{E}_X" in conclusion or bool(spelling.means)
        if is_drawn and spelling.setting is Setting.SAMPLE:
            drawn = [name for name in spelling.letters["random"] if not name.startswith("\\sigma")]
            hypotheses += [spelling.worded(wordings.IDENTICAL, name) for name in drawn]
        real = [name for name in spelling.letters["real"] if name not in spelling.letters["integer"]]
        yield f"[theorem-{heading.name}]"
        yield f'title = "the theorem “{heading.title}”"'
        if spelling.needs_citing:
            yield from _listed("aliases", dict.fromkeys((heading.name, heading.name.replace("-", " "))))
        yield f'source = "symbound show {heading.name}"'
        for kind, names in {**spelling.letters, "real": real}.items():
            yield from _listed(kind, names)
        yield from (
            "if = [",
            *(f"    '{text}'," for text in dict.fromkeys((*spelling.words, *hypotheses))),
            "]",
        )
        yield from _listed("every", every)
        yield from [f"failure = '{failure}'"] if failure else []
        yield f"then = '{conclusion}'"

    def _claim(self) -> tuple[list[str], str, str | None]:
        """The ranges of its "for all", the conclusion, and the probability of failure."""
        spelling, (claim,) = self.spelling, self.clause.relations
        every = [spelling.ranging(variable) for variable in self.variables]
        counts = [each for each in self.variables if isinstance(each, nodes.Variable)]
        ranges = [fact for count in counts for fact in (count >= 1, whole(count))]
        given = [each for each in self.clause.given if each not in ranges]
        if self.failure is None:
            if self.variables or given:
                raise Inexpressible
            return [], spelling.relation(claim), None
        if not {*ranges} <= {*self.clause.given}:
            raise Inexpressible
        if not given:
            return every, spelling.relation(_with_the_sample_first(claim)), spelling.latex(self.failure)
        # A condition on the data is part of the event, and may have letters that the claim lacks.
        event = " \\wedge ".join(map(spelling.relation, (claim.negated(), *given)))
        event = "".join(f"\\exists {each}: " for each in every) + event
        return [], f"\\Pr[{event}] \\le {spelling.latex(self.failure)}", None

    def _hypotheses(self, statement: kernel.Statement) -> Iterator[str]:
        spelling = self.spelling
        if found := lipschitz_of(statement):
            yield spelling.worded(wordings.LIPSCHITZ, spelling.function(found[0]), spelling.latex(found[1]))
        elif found := sub_gaussian_of(statement):
            yield spelling.worded(wordings.SUB_GAUSSIAN, *map(spelling.latex, found))
        elif cover := cover_of(statement, self.hypotheses):
            yield spelling.worded(wordings.COVERS, spelling.sizes(cover[0]), spelling.latex(cover[1]))
        elif not median_of([statement], self.hypotheses):
            variables, clause = kernel.unfold(statement)
            spelling.enter(variables, clause, self.variables)
            yield from filter(None, map(self._hypothesis, clause.relations))

    def _hypothesis(self, relation: nodes.Relation) -> str | None:
        spelling, left, right = self.spelling, relation.left, relation.right
        if relation == whole(left):
            spelling.letters["integer"][spelling.latex(left)] = None
            return None
        if relation == defined(left) and is_over_a_point(left) and spelling.inside(left) in spelling.means:
            return None  # The words that name its value say that it has one.
        if is_a_size(left) and (relation.sign, right) == (">=", nodes.ONE):
            return spelling.worded(wordings.FINITE, spelling.latex(left).strip("|"))
        if is_over_a_point(left) and relation.sign == "==" and left != right:
            return spelling.has_mean(spelling.inside(left), spelling.latex(right))
        if relation.sign == "<=" and (varying := variance_of(left)):
            if spelling.setting is Setting.MEDIAN:
                return spelling.worded(wordings.SPREAD, "M", spelling.latex(right))
            return f"\\mathrm{{Var}}[{spelling.latex(varying)}] \\le {spelling.latex(right)}"
        if relation.sign == "<=" and isinstance(left, kernel.Sensitivity):
            return spelling.worded(wordings.STABLE, spelling.latex(left.open()[1]), spelling.latex(right))
        return spelling.relation(relation)


def _with_the_sample_first(claim: nodes.Relation) -> nodes.Relation:
    """A fact is found by its left side, and a lone letter would match anything. So μ ≤ mean + c is mean ≥ μ − c.

    A mean over whole samples comes first of all, since it alone shows what is drawn.
    """
    parts = _summands(claim.right)
    leads = [part for part in parts if any(map(_is_over_samples, nodes.walk(part)))]
    if not leads and is_over_a_point(claim.left):
        leads = [part for part in parts if isinstance(part, kernel.Mean) and not part.signs]
    if claim.sign != "<=" or len(leads) != 1:
        return claim
    bound = claim.left
    for part in parts:
        bound = bound if part is leads[0] else bound - part
    return nodes.Relation(leads[0], ">=", bound)


def _is_over_samples(term: nodes.Expr) -> bool:
    return isinstance(term, kernel.Expectation) and isinstance(term.sort, kernel.Sample)


def _summands(term: nodes.Expr) -> list[nodes.Expr]:
    is_a_sum = isinstance(term, nodes.Apply) and term.op == "+"
    return [part for arg in term.args for part in _summands(arg)] if is_a_sum else [term]  # type: ignore[attr-defined]


def _listed(key: str, texts: Iterable[str]) -> list[str]:
    quoted = ", ".join(f"'{text}'" for text in texts)
    return [f"{key} = [{quoted}]"] * bool(quoted)
