"""The glyph sets, which draw dots as characters in curses, inline play, casts and ANSI files."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from golrec.render.colormap import DOT, Colormap
from golrec.render.text.screen import Screen, code_points
from golrec.util.arrays import Bytes, extent, reframed
from golrec.util.geometry import Box, ceil_div

BRAILLE = 0x2800  # with no dots
BRAILLE_DOTS = (0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 1), (3, 0), (3, 1)  # row, column by bit
DIES, BORN = "x+"  # where there are no colours


def _half(color_indices: Bytes) -> Screen:
    top, bottom = color_indices[::2], color_indices[1::2]
    two_tone = (top != bottom) & (top != 0) & (bottom != 0)
    shapes = (top != 0) + np.uint8(2) * ((bottom != 0) & ~two_tone)
    return Screen(code_points(" ▀▄█").take(shapes), np.where(top, top, bottom), bottom * two_tone)


def _braille(color_indices: Bytes) -> Screen:
    dots = np.zeros((color_indices.shape[0] // 4, color_indices.shape[1] // 2), "<u4")
    for bit, (row, column) in enumerate(BRAILLE_DOTS):
        dots |= (color_indices[row::4, column::2] != 0) * np.uint32(1 << bit)
    strongest = pooled(color_indices, 2, 4)
    return Screen(np.where(dots, dots + BRAILLE, 32).astype("<u4"), strongest, 0 * strongest)


def _plain(symbols: str, repeat: int = 1, dead_index: int = 0) -> Callable[[Bytes], Screen]:
    def draw(color_indices: Bytes) -> Screen:
        color_indices = color_indices.repeat(repeat, axis=1)
        return Screen(
            code_points(symbols).take(color_indices != 0),
            np.where(color_indices, color_indices, np.uint8(dead_index)),
            0 * color_indices,
        )

    return draw


class GlyphSet(NamedTuple):
    """A way to draw dots as characters."""

    across: int  # dots in a glyph
    down: int
    columns: int  # that a glyph takes
    draw: Callable[[Bytes], Screen]
    is_solid: bool = False  # a dot fills its share of the glyph

    @property
    def has_characters_for_cells(self) -> bool:
        return self.across == self.down == 1

    def dots_in(self, columns: int, rows: int) -> tuple[int, int]:
        return max(1, columns // self.columns) * self.across, rows * self.down

    def size_for(self, width: int, height: int) -> tuple[int, int]:
        return ceil_div(width, self.across) * self.columns, ceil_div(height, self.down)


GLYPH_SETS = {
    "half": GlyphSet(1, 2, 1, _half, is_solid=True),
    "block": GlyphSet(1, 1, 2, _plain(" █", repeat=2), is_solid=True),
    "braille": GlyphSet(2, 4, 1, _braille),
    "dots": GlyphSet(1, 1, 1, _plain("◌◼", dead_index=DOT)),
    "ascii": GlyphSet(1, 1, 1, _plain(" #")),
}


def _padded(color_indices: Bytes, across: int, down: int) -> Bytes:
    rows, width = color_indices.shape
    whole = Box(0, 0, ceil_div(width, across) * across, ceil_div(rows, down) * down)
    return reframed(color_indices, extent(color_indices), whole)


def pooled(color_indices: Bytes, across: int, down: int) -> Bytes:
    """Return the highest colour index of each group of dots."""
    color_indices = _padded(color_indices, across, down)
    rows: Bytes = color_indices.reshape(-1, down, color_indices.shape[1]).max(axis=1)
    return np.maximum.reduce([rows[:, column::across] for column in range(across)])  # type: ignore[no-any-return]


def as_glyphs(color_indices: Bytes, glyphs: str, colormap: Colormap, in_color: bool) -> Screen:
    if not in_color:  # a trail would pass for a live cell
        color_indices = (color_indices >= colormap.first_solid).view(np.uint8)
    glyph_set = GLYPH_SETS[glyphs]
    color_indices = _padded(color_indices, glyph_set.across, glyph_set.down)
    if glyph_set.is_solid or not in_color or len(colormap.grounds) == 1:
        return glyph_set.draw(color_indices)
    # A tint would pass for cells, so it lies behind the glyphs.
    tints = color_indices * (color_indices < len(colormap.grounds))
    behind = pooled(tints, glyph_set.across, glyph_set.down)
    return glyph_set.draw(color_indices - tints)._replace(background=behind)


def enlarged(dots: Bytes, times: int) -> Bytes:
    return dots.repeat(times, axis=0).repeat(times, axis=1) if times > 1 else dots
