"""A terminal's screen as arrays, and text on it."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from golrec.util.arrays import Array, extent, reframed
from golrec.util.geometry import Box
from golrec.util.text import columns

COLORMAP_SIZE = 256  # a screen's colours are those of its figure's colormaps, end to end
FOLLOWER = 0  # stands in the second column of a double-width character

# A screen holds one code a column, so a letter with its accents is given a private code.
_FIRST_PRIVATE = 0x100000
_PRIVATE_CODES: dict[str, str] = {}


class Screen(NamedTuple):
    """The characters of a terminal, as [row, column] arrays. A blank's foreground means nothing."""

    characters: Array
    foreground: Array
    background: Array

    def framed(self, box: Box) -> "Screen":
        here = extent(self.characters)
        arrays = zip(self, (ord(" "), 0, 0), strict=True)
        return Screen(*(reframed(array, here, box, fill) for array, fill in arrays))


def blank(width: int, rows: int) -> Screen:
    color_indices = np.zeros((rows, width), np.uint16)
    return Screen(np.full(color_indices.shape, 32, "<u4"), color_indices, color_indices.copy())


def code_points(characters: str) -> Array:
    return np.frombuffer(characters.encode("utf-32-le"), "<u4")


def in_columns(line: str) -> str:
    """Return one character for each column that the line takes. `spelled_out` undoes it."""
    if line.isascii():
        return line
    letters: list[str] = []
    for character in unicodedata.normalize("NFC", line):
        if columns(character):
            letters.append(character)
        elif letters and _is_accent(character):
            letters[-1] += character
    return "".join(_code_of(each) + chr(FOLLOWER) * (columns(each) - 1) for each in letters)


def _is_accent(character: str) -> bool:
    """Whether a character is an accent. Others of no width widen in some terminals."""
    is_combining = unicodedata.category(character) == "Mn"
    return is_combining and not unicodedata.name(character).startswith("VARIATION SELECTOR")


def _code_of(letter: str) -> str:
    if len(letter) == 1:
        return letter
    return _PRIVATE_CODES.setdefault(letter, chr(_FIRST_PRIVATE + len(_PRIVATE_CODES)))


def spelled_out(text: str) -> str:
    letters = {ord(code): letter for letter, code in _PRIVATE_CODES.items()}
    return text.translate(letters) if letters else text


def lines_of_text(lines: Sequence[tuple[str, int]], width: int) -> Screen:
    """Return a screen with each line in its colour, cut to `width`."""
    screen = blank(width, len(lines))
    for row, (line, color_index) in enumerate(lines):
        cells = in_columns(line)
        if cells[width : width + 1] == chr(FOLLOWER):
            cells = cells[: width - 1]
        screen.characters[row, : len(cells[:width])] = code_points(cells[:width])
        screen.foreground[row] = color_index
    return screen


def stacked(*screens: Screen) -> Screen:
    return Screen(*(np.vstack(layers) for layers in zip(*screens, strict=True)))
