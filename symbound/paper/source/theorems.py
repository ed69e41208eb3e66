"""Which environments state something, and which statement a proof belongs to."""

import re
from typing import Generic, TypeVar

_CLAIM = re.compile(
    r"theo|th[eé]?m|^th$|lem|prop(?!er)|cor(?:o|$)|claim|fact|observ|satz|exerc|problem", re.I
)
_STATEMENT = re.compile(r"def(?:in|n|$)|remark|^re?mk?$|example|assum|conjecture|hypothesis", re.I)
_PROOF = re.compile(r"proof|^pf|^prf|preuve|beweis|^solution|d[eé]monstration", re.I)
_NAMES_LABEL = re.compile(r"(?:\b(?:of|for|du|de)\b|^)[^\\]*\\(?:ref|[cC]ref|autoref)\*?\{([^{}]*)\}")
_NAMES_KIND = re.compile(r"\bof (?:\w+ ){0,2}?(theorem|lemma|proposition|corollary|claim)", re.I)
_AIDED_BY = re.compile(r"(?:^|[ (])(?:using|via|by|from|with|assuming|given) ", re.I)
_TITLE_LENGTH = 300

Theorem = TypeVar("Theorem")


def is_proof(name: str) -> bool:
    return _PROOF.search(name) is not None


class Theorems(Generic[Theorem]):
    def __init__(self) -> None:
        self.titles: dict[str, str] = {}
        """By environment, as \\newtheorem gives them."""
        self.named: dict[str, Theorem] = {}
        """By label, or by the command that restates them."""
        self._unproved: Theorem | None = None
        self._kind = ""

    def is_claim(self, environment: str) -> bool:
        """Whether a proof may follow."""
        names = (environment, self.titles.get(environment, ""))
        return not is_proof(environment) and any(map(_CLAIM.search, names))

    def is_statement(self, environment: str) -> bool:
        return (
            environment in self.titles or self.is_claim(environment) or bool(_STATEMENT.search(environment))
        )

    def stated(self, theorem: Theorem, environment: str) -> None:
        self._unproved, self._kind = theorem, self.titles.get(environment, environment).lower()

    def recall(self, name: str) -> None:
        """Make the next proof that of the named theorem, and of no theorem if the name is unknown."""
        self._unproved, self._kind = self.named.get(name), ""

    def forget(self) -> None:
        self._unproved = None

    def take(self) -> Theorem | None:
        """The theorem that a proof beginning here proves."""
        theorem, self._unproved = self._unproved, None
        return theorem

    def follow_title(self, title: str) -> None:
        """Heed "Proof of Theorem~\\ref{label}", and "Proof of Theorem 2" where a lemma came last."""
        subject = _AIDED_BY.split(title[:_TITLE_LENGTH])[0]
        if label := _NAMES_LABEL.search(subject):
            self.recall(label[1])
        elif (kind := _NAMES_KIND.search(subject)) and self._kind and self._kind[:2] != kind[1][:2].lower():
            self.forget()
