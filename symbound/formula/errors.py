"""The error for a formula that cannot be read, and the limits on what is read."""

from symbound.errors import InputError

MAX_LENGTH = 10_000
MAX_NESTING = 50
MAX_DEPTH = 150
MAX_DIGITS = 1_000
MAX_DECIMAL_EXPONENT = 2_000

_CONTEXT = 35


class FormulaError(InputError):
    """A formula cannot be read. Given the text and a position in it, the message points there."""

    def __init__(self, reason: str, text: str = "", position: int = 0) -> None:
        self.reason = reason
        self.position = position
        super().__init__(f"{reason}\n{_pointer(text, position)}" if text.strip() else reason)


def _pointer(text: str, position: int) -> str:
    start, end = max(0, position - _CONTEXT), position + _CONTEXT
    before = ("…" if start else "") + text[start:position]
    excerpt = before + text[position:end] + ("…" if end < len(text) else "")
    one_line = "".join(character if character.isprintable() else " " for character in excerpt)
    return f"  {one_line}\n  {' ' * len(before)}^"
