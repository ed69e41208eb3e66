"""What the first line of a fence or a division says, in MyST, Quarto and R Markdown."""

import re
from dataclasses import dataclass
from enum import Enum, auto

OPTION = re.compile(r":(?P<key>[\w-]+):(?:[ \t]+(?P<value>[^\n]*))?(?:\n|$)")

_NAMED = re.compile(r"\{(?P<name>=?[\w:-]+)(?P<chunk>[ ,][^\n]*)?\}\s*(?P<argument>.*)")
_ATTRIBUTE = re.compile(r"""(?P<key>[\w-]+)\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s,}]*)|[#.]?[\w:-]+""")
_KINDS = {
    "thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "cnj": "conjecture",
    "def": "definition", "exm": "example", "exr": "exercise", "sol": "solution", "rem": "remark",
}  # fmt: skip
_STATEMENTS = frozenset({*_KINDS.values(), "proof", "claim", "assumption", "hypothesis", "fact"})
_CODE = re.compile(
    r"code(?:-block|-cell)?|sourcecode|literalinclude|raw(?:-cell)?|eval-rst|doctest|test(?:code|output)|toctree"
    r"|mermaid|graphviz|dot|tikz|python|ipython3?|r|julia|ojs|bash|sh|sql|stan"
)


class Content(Enum):
    MARKDOWN = auto()
    MATHS = auto()
    CODE = auto()
    FILE = auto()


@dataclass(frozen=True)
class Directive:
    content: Content
    environment: str = ""
    """The theorem, proof or the like that it holds, if any."""
    argument: str = ""
    """A title, a file's name, or the start of a formula."""
    label: str = ""


def parse_directive(info: str, *, is_fence: bool, runs_code: bool = False) -> Directive:
    """`runs_code` is for Quarto and R Markdown, where a name in braces after backticks is a language."""
    info = info.strip()
    if info.strip("{} .") == "math":
        return Directive(Content.MATHS)
    if named := _NAMED.fullmatch(info):
        if named["chunk"] and not is_fence:
            return _division(info)
        return _named(named["name"], named["chunk"] or "", named["argument"], is_fence and runs_code)
    return Directive(Content.CODE) if is_fence else _division(info)


def _named(name: str, chunk: str, argument: str, is_language: bool) -> Directive:
    """As in MyST's {prf:lemma} Title, and knitr's {lemma, label, name="Title"}."""
    words, values = _attributes(chunk)
    if name in ("math", "include"):
        return Directive(Content.MATHS if name == "math" else Content.FILE, argument=argument)
    if "child" in values:
        return Directive(Content.FILE, argument=values["child"])
    if name.startswith("prf:") or name in _STATEMENTS:
        label = values.get("label", words[0] if words else "")
        return Directive(Content.MARKDOWN, name.removeprefix("prf:"), values.get("name", argument), label)
    if name in ("=latex", "=tex"):
        return Directive(Content.MARKDOWN)
    if is_language or chunk or name[0] == "=" or _CODE.fullmatch(name.lower()):
        return Directive(Content.CODE)
    return Directive(
        Content.MARKDOWN, statement_named(argument) if name in ("admonition", "dropdown") else "", argument
    )


def _division(info: str) -> Directive:
    """As in Pandoc's {#thm-main}, {.proof name="Of the lemma"} and a bare word."""
    words, values = _attributes(info)
    label = next((word[1:] for word in words if word[0] == "#"), "")
    classes = [word.lstrip(".").lower() for word in words]
    environment = next((name for name in classes if name in _STATEMENTS), _KINDS.get(label.split("-")[0], ""))
    return Directive(Content.MARKDOWN, environment, values.get("name", ""), label)


def _attributes(text: str) -> tuple[list[str], dict[str, str]]:
    found = list(_ATTRIBUTE.finditer(text[:1000]))
    values = {item["key"]: item["value"].strip("\"'") for item in found if item["key"]}
    return [item[0] for item in found if not item["key"]], values


def statement_named(title: str) -> str:
    """The environment that a title such as "Lemma 2" announces, if any."""
    word = re.match(r"[\W_]*([A-Za-z]*)", title)
    return word[1].lower() if word and word[1].lower() in _STATEMENTS else ""
