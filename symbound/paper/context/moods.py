"""What a sentence does with each formula in it: asserts it, supposes it, sets it as a goal or denies it."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise, takewhile

from symbound.paper.context import vocabulary as words
from symbound.paper.context.items import Clause, Item, Math
from symbound.paper.context.phrases import is_open_word
from symbound.paper.source.document import Genre
from symbound.tex.atoms import Shape, bases, has_relation

_SUPPOSES_DISPLAY = re.compile(
    r"\b(if|iff|when|whenever|provided|suppose|assume|assuming|such that|s\.t|satisfy\w*|"
    r"(that|which|it) satisfies|as long as|as soon as|"
    r"conditions?|constraints?|requires?|solve|solving|(?<!on this )(?<!on that )event|case|"
    r"(choos|chose|pick|tak|select|set)\w* .*so that)"
    r"( to| that| by)?[ ,:]*$"
)
_PLURAL_CLAIM = re.compile(
    r"\b(the|these|its|their|both)( [\w$-]+){0,3} "
    r"((?!\w*(roots|values|points|solutions|zeros))[\w-]+s( \$)?|and( [\w$-]+){1,6}) satisfy[ ,:]*$"
)
"""As in "the iterates satisfy". What the roots satisfy is a condition."""
_CLAIMS_OF_A_SUBJECT = re.compile(
    r"(^|, )(every|each|any)( (?!that|which)[\w$-]+){1,8} satisfies[ ,:]*$|"
    r"(?<!that )(?<!which )\b(has|admits|contains) an?( [\w$-]+){1,5} with[ ,:]*$"
)
_DEFINES_DISPLAY = re.compile(
    r"\b(let|put|defin\w+( \S+){0,8}|where|with|denot\w+( \S+){0,6}|"
    r"set|setting|take|taking|choose|choosing|write|given by)"
    r"( as| by| that)?[ ,:]*$"
)
_AFFIRMING = (("is", "satisfied"), ("is", "true"), ("is", "at"))
_IMPOSSIBLE = words.listed("no none cannot can never impossible possible choose pick find exist exists")
_SHOWING = words.listed("show prove check verify")
_OBSERVING = words.listed("notice observe note recall")
_SHOWERS = words.listed("sanity can they inequality inequalities lemmas calculations bounds together") | {
    "\\ref"
}
_CHOICES = words.listed(
    "arm action label class expert hypothesis prediction decision guess positive negative discovery alarm rejection"
)
_NEW_SUBJECTS = (("with", "equality"), ("and", "equality"), ("the", "right-hand"), ("the", "right"))
_RESTATING = words.listed("equivalently rearranging rearranged rearrangement simplifying words")
_STAYING = words.listed("work argue remainder rest sequel throughout henceforth")
_LEAVES_AN_EVENT = re.compile(
    r"\b(outside|off|of|from|without|avoid\w*|exclud\w+) the( [\w-]+){0,2} event( that| where| in which)?( \$ and)*$"
)
_POINTING = words.listed("following this satisfy satisfies hold holds true obey obeys")


class Mood(Enum):
    ASSERTED = auto()
    SET = auto()
    """By "let", "fix", "for", "where" or "define"."""
    SUPPOSED = auto()
    """By "suppose", "assume" or "Case 1". It ends where the argument turns."""
    CONDITIONAL = auto()
    """By "if". It ends with the sentence."""
    GOAL = auto()
    DENIED = auto()
    """Negated, or one of several alternatives."""


@dataclass(frozen=True)
class Stance:
    mood: Mood = Mood.ASSERTED
    introduces: bool = False
    """The letters in it start afresh."""
    quantifies: bool = False
    defines: bool = False

    @property
    def is_hypothesis(self) -> bool:
        return self.mood in (Mood.SET, Mood.SUPPOSED, Mood.CONDITIONAL)


def stances(clause: Clause, *, is_aside: bool = False) -> list[Stance]:
    """One for each item. The conditions inside a display are set, unless their words say otherwise."""
    is_setting = clause.place.genre is Genre.SETTING
    plain = Stance(Mood.SET, defines=is_setting and not is_aside) if is_aside or is_setting else Stance()
    is_equivalence = "iff" in clause.words or "equivalent" in clause.words or _has(clause, "only", "if")
    claimed = _start_of_an_equivalence(clause) if is_equivalence else 0
    found: list[Stance] = []
    stance, brief, exists, is_in_a_reason = plain, False, False, False
    before_denial: Stance | None = None
    for at, item in enumerate(clause.items):
        word, later = clause.word(at), clause.items[at + 1 :]
        if isinstance(item, Math):
            is_alternative = (
                any(_offers_another(clause, at + side) for side in (-1, 1)) or "either" in clause.words
            )
            own = _of_display(clause, at, stance, plain) if item.shown else stance
            is_doubted = is_alternative or (is_equivalence and at >= claimed)
            is_doubted &= not (own.introduces or own.quantifies)
            is_doubted |= not item.shown and has_relation(item.atoms) and _is_not_meant(clause, at)
            is_doubted |= not item.shown and _describes_an_event(clause, at)
            found.append(Stance(Mood.DENIED) if is_doubted or _is_denied_after(clause, at) else own)
            is_listed = clause.word(at + 1) in ("and", ",") and any(isinstance(i, Math) for i in later[1:3])
            is_described = clause.word(at + 1) in ("with", "such", "satisfying", "in", "-")
            if item.shown or (brief and not (is_described or (is_listed and not _ends_list(clause, at)))):
                stance, brief = (stance if stance.mood in (Mood.GOAL, Mood.DENIED) else plain), False
            continue
        is_blocked = stance.mood in (Mood.GOAL, Mood.DENIED)
        # What is denied in a reason, or of one symbol, ends with that part of the sentence.
        is_in_a_reason = (
            word in ("since", "because") or (word == "as" and not at) or (is_in_a_reason and word != ",")
        )
        if _denies(clause, at):
            has_own_subject = any(
                isinstance(each, Math) and not has_relation(each.atoms)
                for each in clause.items[max(at - 2, 0) : at]
            )
            is_local = is_in_a_reason or has_own_subject or clause.word(at - 1) == "but"
            before_denial = stance if is_local and not is_blocked else None
            stance = Stance(Mood.DENIED)
        elif _sets_a_goal(clause, at):
            stance = Stance(Mood.GOAL)
        elif before_denial and (word == "," or (word == ":" and not clause.words & _POINTING)):
            stance, before_denial = before_denial, None
        elif word in (";", "but") or (is_blocked and _concludes(clause, at, stance.mood)):
            stance = plain
        elif word in ("exists", "exist") or (
            word == "some" and clause.place.genre is Genre.CLAIM and not stance.is_hypothesis
        ):
            exists = True
        elif _names_an_event(clause, at) and not (is_blocked or _STAYING.isdisjoint(clause.items[:at])):
            stance, brief = Stance(Mood.SUPPOSED), False
        elif word == "by" and _denotes_another(clause, at) and not is_blocked:
            stance, brief = Stance(Mood.SET, introduces=True, defines=True), False
        elif (word in words.CONDITIONALS or _names_an_event(clause, at)) and not is_blocked:
            stance, brief = Stance(Mood.CONDITIONAL), False
        elif (clause.word(at - 1), word) in words.FIXED_PHRASES or _joins(clause, at):
            pass
        elif word in words.SUPPOSERS and not is_blocked and stance.mood is not Mood.CONDITIONAL:
            stance, brief = Stance(Mood.SUPPOSED), False
        elif stance.mood in (Mood.CONDITIONAL, Mood.SUPPOSED):
            goes_on = "then" in later or (
                stance.mood is Mood.SUPPOSED and clause.word(at + 1) in ("", "and", "with", "where")
            )
            if (
                (word in ("then", ":") and not _is_label(clause, at))
                or word in words.CONCLUDERS - {"we", "it"}
                or (word == "," and not goes_on)
            ):
                stance = plain
        elif word in words.INTRODUCERS and not is_blocked and clause.word(at + 1) not in ("us", "by", "that"):
            stance, brief = Stance(Mood.SET, introduces=True, defines=True), word == "given"
        elif word in words.DEFINERS and not is_blocked:
            is_weak = word in ("with", "recall", "where")
            stance, brief = Stance(Mood.SET, introduces=not is_weak, defines=True), word == "with"
        elif word == "for" and _is_a_known_choice(clause, at + 1):
            pass
        elif (word == "for" or word in ("every", "each")) and not (is_blocked or stance.introduces):
            stance, brief = Stance(Mood.SET, quantifies=True), True
        elif word in ("such", "s.t", "satisfying") and not is_blocked:
            is_granted = not exists and (stance.is_hypothesis or any(each.is_hypothesis for each in found))
            stance, brief = (Stance(Mood.SET) if is_granted else plain), True
        elif not is_blocked and (
            word in words.CONCLUDERS or (word == "," and clause.word(at + 1) not in ("", "and"))
        ):
            stance, brief = plain, False
        found.append(stance)
    return found


def is_laid_down(sentence: Clause, at: int) -> bool:
    """What a theorem concludes is no premise of its proof, and what a proof supposes may end unseen."""
    stance, genre = stances(sentence)[at], sentence.place.genre
    if genre is Genre.CLAIM:
        return stance.is_hypothesis
    return stance.mood in (Mood.ASSERTED, Mood.SET) or (
        stance.mood is Mood.SUPPOSED and genre is not Genre.PROOF
    )


def _offers_another(clause: Clause, at: int) -> bool:
    return clause.word(at) == "or" and _RESTATING.isdisjoint(map(clause.word, range(at, at + 4)))


def _names_an_event(clause: Clause, at: int) -> bool:
    """As in "on the event $X \\le t$", which is a condition for the rest of its sentence."""
    named = next((each for each in clause.items[at + 1 : at + 3] if each not in ("that", "where")), "")
    is_on = [*map(clause.word, range(at - 2, at + 1))] == ["on", "the", "event"]
    return is_on and isinstance(named, Math) and not named.shown and has_relation(named.atoms)


def _denotes_another(clause: Clause, at: int) -> bool:
    """As the second "by" does in "denote by R the risk, and by r its estimate"."""
    is_listed = clause.word(at - 1) in (",", "and") and not clause.word(at + 1)
    return is_listed and ("denote", "by") in pairwise(map(clause.word, range(at)))


def _describes_an_event(clause: Clause, at: int) -> bool:
    """In "let A be the event that $X > t$" and "outside the event $X > t$", the relation may well fail."""
    said = " ".join(clause.word(place) or "$" for place in range(max(at - 12, 0), at))
    at -= clause.word(at - 1) in ("that", "where")
    is_named = clause.word(at - 3) in words.COPULAS | words.NAMING_VERBS | {"consider", "define", ""}
    is_named &= (clause.word(at - 2), clause.word(at - 1)) == ("the", "event") and at > 2
    return is_named or bool(_LEAVES_AN_EVENT.search(said))


def _has(clause: Clause, first: str, second: str) -> bool:
    return second in clause.words and (first, second) in pairwise(clause.text())


def _start_of_an_equivalence(clause: Clause) -> int:
    """What stands before "with equality if and only if" or "and the right side is small iff" is claimed outright."""
    end = next(at for at, item in enumerate(clause.items) if item in ("iff", "equivalent", "only"))
    pairs = enumerate(pairwise(map(clause.word, range(end))))
    return max((at for at, pair in pairs if pair in _NEW_SUBJECTS), default=0)


def _denies(clause: Clause, at: int) -> bool:
    """Not in "no loss of generality", "not only", "the wrong arm" or "makes a mistake"."""
    word, following = clause.word(at), clause.word(at + 1)
    if word == "mistake":
        return following == "to" or clause.word(at - 1) in ("common", "typical", "frequent", "tempting")
    is_either_way = (clause.word(at - 2), clause.word(at - 1)) == ("whether", "or")
    if word not in words.NEGATIONS or following == "only" or is_either_way or _has(clause, "no", "loss"):
        return False
    return not (word in ("wrong", "false", "incorrect") and following.removesuffix("s") in _CHOICES)


def _sets_a_goal(clause: Clause, at: int) -> bool:
    """Not in "the lemmas show", "one can check", "by Claim 3" or "the claim follows"."""
    before, word, after = map(clause.word, (at - 1, at, at + 1))
    is_used = clause.word(at - 2) in ("by", "from", "with", "using") or after in ("follows", "then", "now")
    is_named = after == "\\ref" or (before in ("this", "the") and is_used)
    is_done = is_named if word == "claim" else word in _SHOWING and before in _SHOWERS
    return word in words.GOALS and not is_done


def _concludes(clause: Clause, at: int, mood: Mood) -> bool:
    """After a goal, "so" may lead to what that takes."""
    before, word, after = map(clause.word, (at - 1, at, at + 1))
    is_a_purpose = after == "as" or (after == "that" and not _IMPOSSIBLE.isdisjoint(clause.items[:at]))
    is_so = word == "so" and mood is Mood.DENIED and not is_a_purpose
    is_observed = word in _OBSERVING and after == "that"
    return (before == "," and (is_so or is_observed)) or word in ("hence", "thus", "therefore")


def _is_a_known_choice(clause: Clause, at: int) -> bool:
    """As in "our choice of η", where no formula gives it anew."""
    named = clause.items[at + 3 : at + 4]
    is_pointed_to = clause.word(at) in ("our", "this", "that", "these") and clause.word(at + 2) == "of"
    return is_pointed_to and all(isinstance(each, Math) and not has_relation(each.atoms) for each in named)


def _joins(clause: Clause, at: int) -> bool:
    """Putting two bounds together defines nothing."""
    return clause.word(at) in ("put", "putting") and "together" in takewhile(
        lambda item: isinstance(item, str), clause.items[at:]
    )


def _is_label(clause: Clause, at: int) -> bool:
    """Whether a colon is that of "Case 1:"."""
    return clause.word(at) == ":" and not any(isinstance(item, Math) for item in clause.items[:at])


def _ends_list(clause: Clause, at: int) -> bool:
    """In "for $x > 0$, $f(x) < 1$." the second formula is what is claimed."""
    return (
        clause.word(at + 1) == ","
        and clause.word(at + 2) != "and"
        and clause.word(at + 3) not in (",", "and", "we")
    )


def _is_not_meant(clause: Clause, at: int) -> bool:
    """Whether a relation is only an example or one of two cases, what others assume, or true in a weaker sense."""
    before = [clause.word(place) for place in range(max(at - 6, 0), at)]
    is_by_others = any(
        verb in words.SUPPOSERS | {"assumes", "require", "requires", "need", "needs"} - {"case"}
        and (subject == "they" or (is_open_word(subject) and subject.endswith("s")))
        for subject, verb in pairwise(before)
    )
    is_weakened = clause.word(at + 1) in words.WEAKENINGS or (
        clause.word(at + 1) in ("in", "on") and clause.word(at + 2) in words.WEAKENINGS
    )
    is_example = bool({("for", "example"), ("for", "instance")}.intersection(pairwise(before[-4:])))
    is_one_case = clause.word(at + 1) == "and" and "otherwise" in clause.items[at + 2 : at + 5]
    # As in "solving 2n = m and taking the ceiling", whose result is no solution.
    later = map(clause.word, range(at + 1, len(clause.items)))
    is_altered = clause.word(at - 1) == "solving" and any(
        word in ("suffices", "enough") or (word.endswith("ing") and word not in _RESTATING) for word in later
    )
    is_altered |= clause.word(at - 1) == "solving" and any(
        atom.is_bracket("\\lfloor", "\\lceil") for math in clause.maths for atom in math.atoms
    )
    return (
        is_by_others
        or is_altered
        or is_weakened
        or is_example
        or is_one_case
        or bool(words.ASIDES.intersection(before[-3:]))
    )


def _is_denied_after(clause: Clause, at: int) -> bool:
    following = [clause.word(place) for place in range(at + 1, at + 6)]
    following = following[: following.index("")] if "" in following else following
    is_about_it = bool(following) and following[0] in (
        *words.COPULAS,
        "does",
        "need",
        "may",
        "can",
        "cannot",
        "fails",
        "would",
        "never",
    )
    item = clause.items[at]
    is_statement = isinstance(item, Math) and any(
        a.text in ("=", "<", ">", "\\le", "\\ge", "\\in") for a in item.atoms
    )
    return is_about_it and is_statement and bool(words.NEGATIONS.intersection(following))


def _of_display(clause: Clause, at: int, stance: Stance, plain: Stance) -> Stance:
    """A display is supposed or defined only by the words that lead straight to it."""
    if stance.mood in (Mood.GOAL, Mood.DENIED):
        return stance
    if _is_a_supposed_subject(clause, at):
        return Stance(Mood.SUPPOSED)
    before = " ".join(clause.word(place) or "$" for place in range(max(at - 14, 0), at))
    is_claimed = (
        clause.place.genre is Genre.CLAIM and not stance.is_hypothesis and _PLURAL_CLAIM.search(before)
    )
    if clause.place.genre is Genre.CLAIM and _is_claimed_of_a_subject(clause, at):
        return plain
    if (_SUPPOSES_DISPLAY.search(before) and not is_claimed) or (
        stance.is_hypothesis and "satisfies" in before[-12:]
    ):
        return stance if stance.is_hypothesis else Stance(Mood.GOAL)
    is_announced = any(
        clause.word(place) in words.DEFINERS - {"set", "setting", "with", "putting"} | {"let", "denoted"}
        for place in range(at)
    )
    has_result = any(
        clause.word(place) in ("then", "have", "get", "obtain", "find", "finds", "gives", "yields", "that")
        for place in range(max(at - 4, 0), at)
    )
    if _DEFINES_DISPLAY.search(before) or (
        is_announced and not has_result and _starts_with_a_name(clause.items[at])
    ):
        return replace(stance, mood=Mood.SET, quantifies=False, defines=True)
    return plain


def _is_claimed_of_a_subject(clause: Clause, at: int) -> bool:
    """As in "every estimator satisfies" and "the ball has a net $N$ with", where nothing is supposed."""
    before = [clause.word(place) or "$" for place in range(at)]
    is_supposing = not (words.SUPPOSERS | words.CONDITIONALS | words.INTRODUCERS).isdisjoint(before)
    return not is_supposing and bool(_CLAIMS_OF_A_SUBJECT.search(" ".join(before)))


def _is_a_supposed_subject(clause: Clause, at: int) -> bool:
    """As in "Suppose that, for all x, the inequality … holds"."""
    before = [clause.word(place) for place in range(at)]
    return (
        clause.word(0) in ("suppose", "assume")
        and (
            clause.word(at + 1) in ("holds", "hold")
            or (clause.word(at + 1), clause.word(at + 2)) in _AFFIRMING
        )
        and "that" in before
        and (words.CONCLUDERS | {";", ":"}).isdisjoint(before)
        and not any(isinstance(item, Math) and item.shown for item in clause.items[:at])
    )


def _starts_with_a_name(display: Item) -> bool:
    """Whether it opens with an equation for one symbol or call."""
    chains = display.shown.parts.chains if isinstance(display, Math) and display.shown else []
    sides, signs = chains[0].sides_and_signs() if chains else ([[]], [])
    shapes = [atom.shape for atom in bases(sides[0])]
    return (
        bool(signs)
        and signs[0].is_sign("=")
        and shapes[:1] in ([Shape.LETTER], [Shape.WORD])
        and shapes[1:] in ([], [Shape.BRACKET])
    )


def signposts(clause: Clause) -> list[str]:
    """Its words by place, without those of phrases such as "the second term"."""
    said = ["", *clause.text(), ""]
    is_fixed = [pair in words.FIXED_PHRASES for pair in pairwise(said)]
    return ["" if is_fixed[at] or is_fixed[at + 1] else word for at, word in enumerate(said[1:-1])]


def turns(clause: Clause) -> bool:
    """Whether the sentence leaves the case that the argument was in."""
    opening = signposts(clause)[:6]
    if _has(clause, "this", "case") or _has(clause, "that", "case"):
        return False
    is_now = "now" in opening and bool(
        clause.words & (words.SUPPOSERS | words.CONDITIONALS | {"consider", "turn", "treat"})
    )
    is_new = opening[:1] in (["if"], ["when"], ["suppose"]) or "remains" in opening or "other" in opening
    return (
        is_now
        or is_new
        or bool(clause.words & words.LIFTS)
        or bool((words.TURNS - {"now"}).intersection(opening))
    )
