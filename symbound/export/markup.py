"""The two languages that a document can be written in. Prose and layout are the same for both."""

import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from symbound.errors import InputError
from symbound.export.escape import latex_text, markdown_text
from symbound.export.layout import Row
from symbound.export.notation import Notation
from symbound.export.pieces import glue

ARTICLE_WIDTH = 345.0  # The line of LaTeX's article class, in points.
PAGE_WIDTH = 400.0  # The line of a whole document, and of Markdown.
_SOURCE_WIDTH = 100


@dataclass(frozen=True)
class Heading:
    """A theorem-like block. `title` and `name` are the user's text."""

    kind: str
    name: str
    title: str = ""


class Markup(ABC):
    """Methods return text in the language; a block is a paragraph, a display or an environment."""

    side_reasons = True

    def __init__(self, notation: Notation, width: float) -> None:
        self.notation, self.width = notation, width

    @abstractmethod
    def text(self, text: str) -> str:
        """The user's text, which stays text."""

    @abstractmethod
    def code(self, text: str) -> str: ...

    @abstractmethod
    def math(self, latex: str) -> str: ...

    @abstractmethod
    def display(self, rows: Sequence[Row], *, label: str = "", ends_proof: bool = False) -> str:
        """With a label, the last row gets a number."""

    @abstractmethod
    def equation_reference(self, label: str) -> str: ...

    @abstractmethod
    def reference(self, heading: Heading) -> str: ...

    @abstractmethod
    def comment(self, text: str) -> str:
        """A line that is not printed."""

    @abstractmethod
    def paragraph(self, blocks: Iterable[str]) -> str:
        """Sentences and displays that run on."""

    @abstractmethod
    def items(self, items: Iterable[str]) -> str: ...

    @abstractmethod
    def section(self, title: str) -> str: ...

    @abstractmethod
    def statement(self, heading: Heading, body: str) -> str: ...

    @abstractmethod
    def proof(self, body: str) -> str: ...

    @abstractmethod
    def algorithm(self, environment: str) -> str: ...

    @abstractmethod
    def document(self, body: str) -> str: ...


class Latex(Markup):
    def __init__(self, notation: Notation, width: float) -> None:
        super().__init__(notation, width)
        self._labels: dict[str, str] = {}

    def label(self, prefix: str, name: str) -> str:
        """A key that is safe in \\label, and that no other name has."""
        key = f"{prefix}:{name}"
        if key not in self._labels:
            safe = f"{prefix}:" + re.sub(r"[^A-Za-z0-9:.]+", "-", name).strip("-")
            self._labels[key] = f"{safe}:{len(self._labels)}" if safe in self._labels.values() else safe
        return self._labels[key]

    def text(self, text: str) -> str:
        return latex_text(text)

    def code(self, text: str) -> str:
        return rf"\texttt{{{latex_text(text)}}}"

    def math(self, latex: str) -> str:
        return f"${latex}$"

    def display(self, rows: Sequence[Row], *, label: str = "", ends_proof: bool = False) -> str:
        end = (rf" \label{{{self.label('eq', label)}}}" if label else "") + (
            r" \qedhere" if ends_proof else ""
        )
        if len(rows) == 1 and not rows[0].reason:
            opening, closing = (r"\begin{equation}", r"\end{equation}") if label else (r"\[", r"\]")
            return f"{opening}\n  {f'{rows[0].left} {rows[0].right}'.strip()}{end}\n{closing}"
        environment = "align" if label else "align*"
        body = (" \\notag \\\\\n" if label else " \\\\\n").join(f"  {_aligned(row)}" for row in rows)
        return f"\\begin{{{environment}}}\n{body}{end}\n\\end{{{environment}}}"

    def equation_reference(self, label: str) -> str:
        return rf"\eqref{{{self.label('eq', label)}}}"

    def reference(self, heading: Heading) -> str:
        return rf"{heading.kind.capitalize()}~\ref{{{self._key(heading)}}}"

    def comment(self, text: str) -> str:
        return "% " + " ".join(text.split())

    def paragraph(self, blocks: Iterable[str]) -> str:
        lines = (
            block if "\n" in block or block.startswith("%") else _wrapped(block) for block in blocks if block
        )
        return "\n".join(lines)

    def items(self, items: Iterable[str]) -> str:
        lines = (_wrapped(rf"\item {item}", "  ") for item in items)
        return "\n".join([r"\begin{itemize}\setlength{\itemsep}{0pt}", *lines, r"\end{itemize}"])

    def section(self, title: str) -> str:
        return rf"\section*{{{title}}}"

    def statement(self, heading: Heading, body: str) -> str:
        title = f"[{latex_text(heading.title)}]" if heading.title else ""
        return f"\\begin{{{heading.kind}}}{title}\\label{{{self._key(heading)}}}\n{body}\n\\end{{{heading.kind}}}"

    def proof(self, body: str) -> str:
        return f"\\begin{{proof}}\n{body}\n\\end{{proof}}"

    def algorithm(self, environment: str) -> str:
        return f"{self.comment('Needs the package algpseudocode.')}\n{environment}"

    def document(self, body: str) -> str:
        kinds = [kind for kind in _ENVIRONMENTS if rf"\begin{{{kind}}}" in body]
        lines = [
            r"\documentclass{article}",
            r"\usepackage{amsmath,amssymb,amsthm}",
            *([r"\usepackage{algpseudocode}"] if r"\begin{algorithmic}" in body else []),
            rf"\usepackage[textwidth={self.width:g}pt,vmargin=1.1in]{{geometry}}",
            r"\setlength{\emergencystretch}{3em}",
            *(
                _ENVIRONMENTS[kind]
                for kind in _ENVIRONMENTS
                if kind in kinds or (kinds and kind == "theorem")
            ),
            # \def, so that an author's macro may take a name that LaTeX already has, such as \P.
            *(rf"\def\{name}{{{{{latex}}}}}" for name, latex in self.notation.macros.items()),
            "",
            r"\begin{document}",
        ]
        return "\n".join([*lines, "", body, "", r"\end{document}"])

    def _key(self, heading: Heading) -> str:
        return self.label(_PREFIXES[heading.kind], heading.name)


_PREFIXES = {"theorem": "thm", "corollary": "cor", "assumption": "asm"}
_ENVIRONMENTS = {
    "theorem": r"\newtheorem{theorem}{Theorem}",
    "corollary": r"\newtheorem{corollary}[theorem]{Corollary}",
    "assumption": r"\newtheorem{assumption}{Assumption}",
}


def _aligned(row: Row) -> str:
    return f"{row.left} &{row.right}".lstrip() + (rf" && \text{{{row.reason}}}" if row.reason else "")


def _wrapped(text: str, indent: str = "") -> str:
    """Lines of source that an editor shows whole. A formula stays on one line."""
    text = text.replace("i.i.d. ", "i.i.d.\\ ")  # No sentence ends there.
    kept = re.sub(r"\\ |(?<!\\)\$.*?(?<!\\)\$", lambda math: math[0].replace(" ", "\0"), text)
    lines = textwrap.fill(
        kept, _SOURCE_WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return lines.replace("\0", " ")


# Markdown takes a backslash before punctuation as an escape, | as the end of a cell, and < as a tag.
_FOR_MARKDOWN = {
    **{r"\{": r"\lbrace", r"\}": r"\rbrace", r"\|": r"\Vert", "|": r"\vert", "<": r"\lt", ">": r"\gt"},
    **{r"\,": r"\thinspace", r"\;": r"\thickspace", "*": r"\ast", r"\operatorname": r"\mathrm"},
}


class Markdown(Markup):
    """Markdown with $ mathematics, as GitHub and Jupyter read it."""

    side_reasons = False  # A link cannot stand inside a formula.

    def __init__(self, notation: Notation, width: float) -> None:
        super().__init__(notation, width)
        self._numbers: dict[str, int] = {}

    def text(self, text: str) -> str:
        return markdown_text(text)

    def code(self, text: str) -> str:
        return markdown_text(text) if re.search(r"[`|$\n]", text) else f"`{text}`"

    def math(self, latex: str) -> str:
        return f"${self._formula(latex)}$"

    def _formula(self, latex: str) -> str:
        tokens = re.findall(r"\\text\{[^{}]*\}|\\[A-Za-z]+|\\.|.", self.notation.expand(latex))
        # An underscore after a brace would open emphasis.
        return glue(*(_FOR_MARKDOWN.get(token, token) for token in tokens)).replace("}_", "} _ ")

    def display(self, rows: Sequence[Row], *, label: str = "", ends_proof: bool = False) -> str:
        if len(rows) == 1:
            body = self._formula(f"{rows[0].left} {rows[0].right}".strip())
        else:
            lines = " \\\\\n".join(self._formula(_aligned(row)) for row in rows)
            body = f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"
        number = rf" \qquad {self.equation_reference(label)}" if label else ""
        return f"$$\n{body}{number}\n$$"

    def equation_reference(self, label: str) -> str:
        return f"({self._numbers.setdefault(label, len(self._numbers) + 1)})"

    def reference(self, heading: Heading) -> str:
        return f"{heading.kind.capitalize()} {self.code(heading.name)}"

    def comment(self, text: str) -> str:
        return ""

    def paragraph(self, blocks: Iterable[str]) -> str:
        runs = groupby(filter(None, blocks), lambda block: block.startswith("$$"))
        return "\n\n".join(("\n\n" if are_displays else "\n").join(run) for are_displays, run in runs)

    def items(self, items: Iterable[str]) -> str:
        return "\n".join(f"- {item}" for item in items)

    def section(self, title: str) -> str:
        return f"## {title}"

    def statement(self, heading: Heading, body: str) -> str:
        title = f" ({markdown_text(heading.title)})" if heading.title else ""
        return f"**{self.reference(heading)}**{title}. {body}"

    def proof(self, body: str) -> str:
        return f"*Proof.* {body}" + ("\n\n∎" if body.endswith("$$") else " ∎")

    def algorithm(self, environment: str) -> str:
        raise InputError("Markdown has no pseudo-code. Use LaTeX, or --python for the routine itself.")

    def document(self, body: str) -> str:
        return body
