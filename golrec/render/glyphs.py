"""Inks to characters: the one renderer behind curses, inline play, casts and ANSI files."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from golrec.render.look import DOT, Look
from golrec.util.arrays import Array, Bytes, extent, reframed
from golrec.util.geometry import Box, ceil_div
from golrec.util.text import columns

FOLLOWER = 0  # stands in the second column of a double-width character

# A screen holds one code a column, so a letter with its marks is given a private code.
_FIRST_PRIVATE = 0x100000
_PRIVATE_CODES: dict[str, str] = {}


class Screen(NamedTuple):
    """[row, column] arrays. A blank's foreground means nothing."""

    characters: Array
    foreground: Bytes
    background: Bytes

    def framed(self, box: Box) -> "Screen":
        here = extent(self.characters)
        return Screen(
            *(reframed(a, here, box, fill) for a, fill in zip(self, (32, 0, 0), strict=True))
        )


def blank(width: int, rows: int) -> Screen:
    inks = np.zeros((rows, width), np.uint8)
    return Screen(np.full(inks.shape, 32, "<u4"), inks, inks.copy())


def _codes(characters: str) -> Array:
    return np.frombuffer(characters.encode("utf-32-le"), "<u4")


def _half(inks: Bytes) -> Screen:
    top, bottom = inks[::2], inks[1::2]
    two_tone = (top != bottom) & (top != 0) & (bottom != 0)
    shapes = (top != 0) + np.uint8(2) * ((bottom != 0) & ~two_tone)
    return Screen(_codes(" ▀▄█").take(shapes), np.where(top, top, bottom), bottom * two_tone)


def _braille(inks: Bytes) -> Screen:
    dots = np.zeros((inks.shape[0] // 4, inks.shape[1] // 2), "<u4")
    for bit, (row, column) in enumerate(
        ((0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1), (3, 0), (3, 1))
    ):
        dots |= (inks[row::4, column::2] != 0) * np.uint32(1 << bit)
    strongest = pooled(inks, 2, 4)
    return Screen(np.where(dots, dots + 0x2800, 32).astype("<u4"), strongest, 0 * strongest)


def _plain(symbols: str, repeat: int = 1, dead_ink: int = 0) -> Callable[[Bytes], Screen]:
    def draw(inks: Bytes) -> Screen:
        inks = inks.repeat(repeat, axis=1)
        return Screen(
            _codes(symbols).take(inks != 0), np.where(inks, inks, np.uint8(dead_ink)), 0 * inks
        )

    return draw


class GlyphSet(NamedTuple):
    across: int  # dots in a glyph
    down: int
    columns: int  # that a glyph takes
    draw: Callable[[Bytes], Screen]

    @property
    def has_characters_for_cells(self) -> bool:
        return self.across == self.down == 1

    def dots_in(self, columns: int, rows: int) -> tuple[int, int]:
        return max(1, columns // self.columns) * self.across, rows * self.down

    def size_for(self, width: int, height: int) -> tuple[int, int]:
        return ceil_div(width, self.across) * self.columns, ceil_div(height, self.down)


GLYPH_SETS = {
    "half": GlyphSet(1, 2, 1, _half),
    "block": GlyphSet(1, 1, 2, _plain(" █", repeat=2)),
    "braille": GlyphSet(2, 4, 1, _braille),
    "dots": GlyphSet(1, 1, 1, _plain("◌◼", dead_ink=DOT)),
    "ascii": GlyphSet(1, 1, 1, _plain(" #")),
}


def _padded(inks: Bytes, across: int, down: int) -> Bytes:
    rows, width = inks.shape
    whole = Box(0, 0, ceil_div(width, across) * across, ceil_div(rows, down) * down)
    return reframed(inks, extent(inks), whole)


def pooled(inks: Bytes, across: int, down: int) -> Bytes:
    """The strongest ink of each group of dots."""
    inks = _padded(inks, across, down)
    rows: Bytes = inks.reshape(-1, down, inks.shape[1]).max(axis=1)
    return np.maximum.reduce([rows[:, column::across] for column in range(across)])  # type: ignore[no-any-return]


def draw(inks: Bytes, glyphs: str, look: Look, in_color: bool) -> Screen:
    if not in_color:  # a trail would pass for a live cell
        inks = (inks >= look.first_solid).view(np.uint8)
    glyph_set = GLYPH_SETS[glyphs]
    return glyph_set.draw(_padded(inks, glyph_set.across, glyph_set.down))


def in_columns(line: str) -> str:
    """One character for each column that the line takes. `spelled_out` undoes it."""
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
    """Other characters of no width, such as those that join emoji, widen in some terminals."""
    is_mark = unicodedata.category(character) == "Mn"
    return is_mark and not unicodedata.name(character).startswith("VARIATION SELECTOR")


def _code_of(letter: str) -> str:
    if len(letter) == 1:
        return letter
    return _PRIVATE_CODES.setdefault(letter, chr(_FIRST_PRIVATE + len(_PRIVATE_CODES)))


def spelled_out(text: str) -> str:
    letters = {ord(code): letter for letter, code in _PRIVATE_CODES.items()}
    return text.translate(letters) if letters else text


def text_rows(lines: Sequence[tuple[str, int]], width: int) -> Screen:
    """Each line in its ink, cut to `width`."""
    screen = blank(width, len(lines))
    for row, (line, ink) in enumerate(lines):
        cells = in_columns(line)
        if cells[width : width + 1] == chr(FOLLOWER):
            cells = cells[: width - 1]
        screen.characters[row, : len(cells[:width])] = _codes(cells[:width])
        screen.foreground[row] = ink
    return screen


def stacked(*screens: Screen) -> Screen:
    return Screen(*(np.vstack(layers) for layers in zip(*screens, strict=True)))
