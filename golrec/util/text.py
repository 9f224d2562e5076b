"""Making text from a user's file safe to show, and numbers pleasant to read."""

import unicodedata
from collections.abc import Callable

_BIDI_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufffe\uffff")


def plain(text: str) -> str:
    """Return one line that a terminal will print and not obey."""
    return text if text.isprintable() else "".join(map(_harmless, text))


def _harmless(character: str) -> str:
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cs") or character in _BIDI_CONTROLS:
        return "\ufffd"
    return character


def excerpt(text: str, length: int = 40) -> str:
    """Return the start of `text`, quoted, for an error message."""
    text = text.strip()
    return f"'{plain(text[:length])}{'...' if len(text) > length else ''}'"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def byte_size(size: int) -> str:
    if size < 1000:
        return f"{size} B"
    return f"{size / 1e3:.0f} KB" if size < 999_500 else f"{size / 1e6:.1f} MB"


def columns(text: str) -> int:
    """Return how wide `text` is in a terminal."""
    if text.isascii():
        return len(text)
    from rich.cells import get_character_cell_size

    # One by one, as a screen holds them: it joins no emoji.
    return sum(map(get_character_cell_size, text))


def wrapped(text: str, width: int, measure: Callable[[str], int] = columns) -> list[str]:
    """Return lines no wider than `width`, broken at line breaks, and at spaces if there are any."""
    if "\n" in text:
        return [line for part in text.split("\n") for line in wrapped(part, width, measure) or [""]]
    lines, line = [], ""
    for character in text.strip():
        line += character
        if len(line) > 1 and measure(line) > width:
            head, space, tail = line.rpartition(" ")
            lines.append(head if space else line[:-1])
            line = tail if space else character
    return [*lines, line] if line else lines
