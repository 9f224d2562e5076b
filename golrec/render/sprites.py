"""Inks to pixels at a whole number of pixels a dot: every cell of an ink is the same picture."""

from collections.abc import Callable

import numpy as np

from golrec.render.cell_style import CellStyle, beyond_straight, rounded_coverage
from golrec.render.colors import mix
from golrec.render.look import Look
from golrec.render.palette import Palette
from golrec.util.arrays import Bytes, looked_up

_EDGE_SHADES = 3
_NARROW = 3  # pixels


class Sprites:
    def __init__(self, look: Look, style: CellStyle, palette: Palette, size: int) -> None:
        theme, side = look.theme, size - int(style.gap(size))
        coverage = np.ones((side, side))
        if radius := side * style.corner_share(size):
            beyond = beyond_straight(np.arange(side) + 0.5, side, radius)
            coverage = rounded_coverage(beyond, beyond, radius)
        shades = 1 if palette.transparent else _EDGE_SHADES  # a soft edge needs a known background
        levels = np.rint(coverage * shades).astype(np.uint8)
        used = sorted(set(levels.ravel().tolist()) - {0}, reverse=True)
        tones = np.zeros((len(look.inks), shades + 1), np.uint8)
        # The likeliest colours come first, so that a GIF can do without the rest.
        line = palette.index(theme.grid) if style.has_grid and side < size else 0
        for ink in (look.alive, *range(len(look.inks) - 1, 0, -1)):
            for shade in used:
                tones[ink, shade] = palette.index(mix(theme.dead, look.inks[ink], shade / shades))
        sprites = np.full((len(tones), size, size), line, np.uint8)
        sprites[:, :side, :side] = tones[:, levels]
        self.size = size
        # Of a sprite's rows: those that differ from the one above, in any sprite.
        self.begins_line = np.append(True, (sprites[:, 1:] != sprites[:, :-1]).any(axis=(0, 2)))
        self._wideners = [
            _widener(sprites[:, row].copy()) for row in np.flatnonzero(self.begins_line)
        ]

    def draw(self, inks: Bytes, skipped: int) -> Bytes:
        """The lines of a Raster, from the one that holds the row after so many."""
        rows = [widened(inks).reshape(len(inks), -1) for widened in self._wideners]
        lines = np.stack(rows, axis=1).reshape(-1, rows[0].shape[1]) if len(rows) > 1 else rows[0]
        return lines[np.count_nonzero(self.begins_line[1 : skipped + 1]) :] if skipped else lines


def _widener(sprite_row: Bytes) -> Callable[[Bytes], Bytes]:
    """Gives each ink's pixels, from a row as [ink, column]. numpy is slow to copy a few bytes at a
    time, so narrow cells go eight at a time, or else a column at a time."""
    kinds, size = sprite_row.shape
    if size > _NARROW or (kinds > 2 and (sprite_row != sprite_row[:, :1]).any()):
        return lambda inks: sprite_row.take(inks, axis=0)
    if kinds == 2:
        eights = sprite_row[np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)]
        return lambda inks: eights.take(np.packbits(inks, axis=1), axis=0)
    return lambda inks: np.stack([looked_up(sprite_row[:, 0], inks)] * size, axis=2)
