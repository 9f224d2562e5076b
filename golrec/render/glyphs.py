"""Inks to characters: the one renderer behind curses, inline play, casts and ANSI files."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from golrec.render.look import DOT, Look
from golrec.render.screen import Screen, code_points
from golrec.util.arrays import Bytes, extent, reframed
from golrec.util.geometry import Box, ceil_div


def _half(inks: Bytes) -> Screen:
    top, bottom = inks[::2], inks[1::2]
    two_tone = (top != bottom) & (top != 0) & (bottom != 0)
    shapes = (top != 0) + np.uint8(2) * ((bottom != 0) & ~two_tone)
    return Screen(code_points(" ▀▄█").take(shapes), np.where(top, top, bottom), bottom * two_tone)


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
            code_points(symbols).take(inks != 0), np.where(inks, inks, np.uint8(dead_ink)), 0 * inks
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
