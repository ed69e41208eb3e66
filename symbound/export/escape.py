"""Keeps a user's text as text, in LaTeX and in Markdown."""

import re
import unicodedata

from symbound.formula.greek import greek_command

_SPECIALS = {
    **{character: "\\" + character for character in "_%&#${}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
    # A bare bracket would open or close the optional argument of \begin{theorem} or \item.
    "[": "{[}",
    "]": "{]}",
    **{"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "§": r"\S{}"},
    **{"ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "†": r"\dag{}"},
    **{"æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "\u00a0": "~"},
}
_MATHEMATICAL = {
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∼": r"\sim", "≡": r"\equiv", "∝": r"\propto"},
    **{"−": "-", "±": r"\pm", "×": r"\times", "·": r"\cdot", "÷": r"\div", "∘": r"\circ", "√": r"\surd"},
    **{"∈": r"\in", "∉": r"\notin", "⊂": r"\subset", "⊆": r"\subseteq", "∪": r"\cup", "∩": r"\cap"},
    **{"→": r"\to", "←": r"\leftarrow", "↦": r"\mapsto", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow"},
    **{"∞": r"\infty", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∂": r"\partial", "∇": r"\nabla"},
    **{"∀": r"\forall", "∃": r"\exists", "∅": r"\emptyset", "‖": r"\|", "⟨": r"\langle", "⟩": r"\rangle"},
    **{"⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "ℓ": r"\ell", "⁄": "/"},
    **{"°": r"{}^\circ", "′": "{}'"},
}
_FONTS = {
    "DOUBLE-STRUCK": r"\mathbb",
    "SCRIPT": r"\mathcal",
    "BLACK-LETTER": r"\mathfrak",
    "FRAKTUR": r"\mathfrak",
}
# combining mark: its command in text, and in mathematics
_ACCENTS = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030a": ("r", "mathring"),
    "\u030b": ("H", "ddot"),
    "\u030c": ("v", "check"),
    "\u0327": ("c", "underline"),
}
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
_CLUSTER = re.compile(f"(.)([{''.join(_ACCENTS)}]*)")
_MARKDOWN_SPECIALS = re.compile(r"[\\`*_{}\[\]#|~$]")


def latex_text(text: str) -> str:
    """Text that pdflatex prints as it reads. A character that its fonts lack prints as its code point."""
    return _CLUSTER.sub(lambda match: _cluster(*match.groups()), re.sub(r"[ \t\r\n]+", " ", text))


def markdown_text(text: str) -> str:
    text = re.sub(r"\s+", " ", text).replace("&", "&amp;").replace("<", "&lt;")
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", text)


def _cluster(letter: str, marks: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    if len(parts) > 1 and all(mark in _ACCENTS for mark in parts[1:]):
        letter, marks = parts[0], parts[1:] + marks
    maths = _mathematical(letter)
    text = maths or _textual(letter)
    for mark in marks:
        text = f"\\{_ACCENTS[mark][bool(maths)]}{{{text}}}"
    return rf"\ensuremath{{{text}}}" if maths else text


def _mathematical(letter: str) -> str | None:
    if letter.isascii() or letter in _MATHEMATICAL:
        return _MATHEMATICAL.get(letter)
    plain = unicodedata.normalize("NFKC", letter)
    name = unicodedata.name(letter, "").split()
    font = next((command for word, command in _FONTS.items() if word in name and "CAPITAL" in name), None)
    return f"{font}{{{plain}}}" if font and plain.isascii() else greek_command(letter)


def _textual(letter: str) -> str:
    if letter in _SPECIALS or " " <= letter <= "~":
        return _SPECIALS.get(letter, letter)
    plain = unicodedata.normalize("NFKC", letter)
    if plain == letter:
        return f"{{[}}U+{ord(letter):04X}{{]}}"
    script = _SCRIPTS.get(unicodedata.decomposition(letter).partition(" ")[0], "")
    return f"{script}{{{latex_text(plain)}}}"
