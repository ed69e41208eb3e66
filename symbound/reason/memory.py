"""Work that is done once for a step, however many sets of premises are tried on it.

A result is kept with the questions that it asked about the premises, and serves wherever they have the same answers.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

Value = TypeVar("Value")
Question = tuple[str, Any]
Answers = dict[Question, object]
Store = dict[Hashable, list[tuple[object, Answers]]]


@dataclass
class Memory:
    """One for each set of premises. All of them share the store."""

    store: Store
    _answers: Answers = field(default_factory=dict)
    _valid: dict[Hashable, tuple[object, Answers]] = field(default_factory=dict)
    _asked: Answers = field(default_factory=dict)

    def answer(self, question: Question, find: Callable[[Question], object]) -> Any:
        if question not in self._answers:
            self._answers[question] = find(question)
        found = self._asked[question] = self._answers[question]
        return found

    def recalled(
        self, key: Hashable, compute: Callable[[], Value], find: Callable[[Question], object]
    ) -> Value:
        if (entry := self._valid.get(key)) is None:
            outer, self._asked = self._asked, {}
            try:
                entry = self._valid[key] = self._stored(key, find) or self._computed(key, compute)
            finally:
                self._asked = outer
        if entry[1]:
            self._asked.update(entry[1])
        return cast("Value", entry[0])

    def _stored(self, key: Hashable, find: Callable[[Question], object]) -> tuple[object, Answers] | None:
        for entry in self.store.get(key, ()):
            if all(self.answer(question, find) == answer for question, answer in entry[1].items()):
                return entry
        return None

    def _computed(self, key: Hashable, compute: Callable[[], object]) -> tuple[object, Answers]:
        self._asked = {}
        entry = compute(), self._asked
        self.store.setdefault(key, []).append(entry)
        return entry
