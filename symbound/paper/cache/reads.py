"""All that the judgement of one step reads.

That is the step's site, the findings of the steps that it builds on, and the answers of three oracles: its table of
symbols, its caveats, and the findings of the results that it may cite. Little of what those know is ever asked for,
so the questions are recorded. A finding is used again only if they give the same answers to the same questions.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache, partial
from typing import Any

from symbound.elaborate.table import Key
from symbound.paper.cache.codec import NotData, decode, encode
from symbound.paper.cache.places import Places, Spelling
from symbound.paper.cache.prints import Print, Printer, joint_digest
from symbound.paper.context.links import Link
from symbound.paper.context.sites import Site
from symbound.typed.operators import Operator

_ORACLES = ("table", "caveats")
_CITED = ("results",)
_FOR_SCHEDULING = ("argument",)
_Arguments = tuple[tuple[Any, ...], dict[str, Any]] | None
"""None for an attribute that is only read."""
_Report = Callable[[str, _Arguments, Any], None]


@dataclass(frozen=True)
class SitePrint:
    whole: Print
    built_on: list[Link]
    cited: list[Link]
    """The steps that it refers to only as results that it may cite."""

    @classmethod
    def of(cls, site: Site, printer: Printer) -> "SitePrint":
        names = [each.name for each in fields(site) if each.name not in (*_ORACLES, *_FOR_SCHEDULING)]
        own, cited = (
            printer.of([getattr(site, name) for name in names if (name in _CITED) is is_cited])
            for is_cited in (False, True)
        )
        built_on, whole = dict.fromkeys(own.links), Print()
        whole.digest = whole.take_in(own) + whole.take_in(cited)
        return cls(whole, [*built_on], [link for link in dict.fromkeys(cited.links) if link not in built_on])


class Cited:
    """The findings of the results that a step may cite."""

    def __init__(self, findings: Mapping[Link, object]) -> None:
        self.links, self._findings = [*findings], [*findings.values()]
        self.asked: set[tuple[Link, str]] = set()

    def attribute(self, number: int, name: str) -> Any:
        self.asked.add((self.links[number], name))
        return getattr(self._findings[number], name)


class _CitedFinding:
    def __init__(self, cited: Any, number: int) -> None:
        self.__cited, self.__number = cited, number

    def __getattr__(self, name: str) -> Any:
        return self.__cited.attribute(self.__number, name)


class _Watched:
    """Stands in for an object, and reports each attribute that is read and each call."""

    def __init__(self, target: object, report: _Report) -> None:
        self.__target, self.__report = target, report

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.__target, name)
        if callable(found):
            found = _watched(name, found, self.__report)
        else:
            self.__report(name, None, found)
        setattr(self, name, found)
        return found


def _watched(name: str, method: Callable[..., Any], report: _Report) -> Callable[..., Any]:
    seen: set[object] = set()

    def call(*args: Any, **named: Any) -> Any:
        answer = method(*args, **named)
        try:
            if (key := (args, *named.items())) in seen:
                return answer
            seen.add(key)
        except TypeError:
            pass
        report(name, (args, named), answer)
        return answer

    return call


def _is_a_name(argument: object) -> bool:
    """Such arguments hold no position, and the same ones are asked about at step after step."""
    return type(argument) in (Key, Operator) or (type(argument) is str and ":" not in argument)


@lru_cache(maxsize=4096)
def _as_text(oracle: str, name: str, args: tuple[object, ...]) -> str:
    return json.dumps([oracle, name, encode((args, {}))])


@lru_cache(maxsize=4096)
def _from_text(text: str) -> tuple[str, str, _Arguments]:
    return _read(json.loads(text), None)


def _read(question: Sequence[Any], places: Places | None) -> tuple[str, str, _Arguments]:
    oracle, name, arguments = question
    return oracle, name, decode(arguments, places)


class Reads:
    def __init__(
        self, site: Site, own: SitePrint, earlier: Mapping[Link, Any], printer: Printer, spelling: Spelling
    ) -> None:
        self._site, self._printer, self._spelling = site, printer, spelling
        self._earlier = earlier
        self.cited = Cited({link: earlier[link] for link in own.cited if link in earlier})
        self._oracles = {"cited": self.cited, **{name: getattr(site, name) for name in _ORACLES}}
        built_on = [earlier.get(link) for link in own.built_on]
        self._fixed = [own.whole, printer.of([built_on, [link in earlier for link in own.cited]])]
        self._asked: list[tuple[str, str, _Arguments, Any]] = []
        self.digest = joint_digest(self._fixed)

    def watched(self) -> tuple[Site, Mapping[Link, Any]]:
        """The site and the earlier findings to judge it with."""

        def report(oracle: str, name: str, arguments: _Arguments, answer: Any) -> None:
            self._asked.append((oracle, name, arguments, answer))

        oracles: dict[str, Any] = {
            name: _Watched(each, partial(report, name)) for name, each in self._oracles.items()
        }
        cited = oracles.pop("cited")
        stand_ins = {link: _CitedFinding(cited, number) for number, link in enumerate(self.cited.links)}
        return replace(self._site, **oracles), {**self._earlier, **stand_ins}

    def _places(self) -> Places:
        return Places(self._spelling, (position for each in self._fixed for position in each.positions))

    def entry(self, finding: object) -> tuple[str, object]:
        """A digest of the answers, and the data to keep. Raises NotData."""
        places, prints, questions = self._places(), [*self._fixed], list[object]()
        for oracle, name, arguments, answer in self._asked:
            if arguments and not arguments[1] and all(map(_is_a_name, arguments[0])):
                questions.append(_as_text(oracle, name, arguments[0]))
            else:
                questions.append([oracle, name, encode(arguments, places)])
            prints.append(self._printer.of_answer(answer))
            places.extend(prints[-1].positions)
        if not all(each.is_complete for each in prints):
            raise NotData
        context = joint_digest(prints)
        return context, [questions, context, encode(finding, places)]

    def finding_in(self, entry: Sequence[Any]) -> object:
        """None if an answer has changed."""
        places, prints = self._places(), [*self._fixed]
        try:
            questions, context, finding = entry
            for question in questions:
                oracle, name, arguments = (
                    _from_text(question) if type(question) is str else _read(question, places)
                )
                if name.startswith("_"):
                    return None
                answer = getattr(self._oracles[oracle], name)
                if arguments is not None:
                    args, named = arguments
                    answer = answer(*args, **named)
                prints.append(self._printer.of_answer(answer))
                places.extend(prints[-1].positions)
            is_same = all(each.is_complete for each in prints) and joint_digest(prints) == context
            return decode(finding, places) if is_same else None
        except Exception:  # After an answer has changed, the later questions may make no sense.
            return None
