"""Inks to pixels at a whole number of pixels a dot: every cell of an ink is the same picture."""

import numpy as np

from golrec.render.cell_style import CellStyle, beyond_straight, rounded_coverage
from golrec.render.look import Look
from golrec.render.palette import Palette
from golrec.render.themes import mix
from golrec.util.arrays import Bytes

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
        # Each distinct row as [ink, column], and the rows where it stands.
        rows: dict[bytes, tuple[Bytes, list[int]]] = {}
        for row in range(size):
            rows.setdefault(sprites[:, row].tobytes(), (sprites[:, row].copy(), []))[1].append(row)
        self._rows, self.size = list(rows.values()), size

    def draw(self, inks: Bytes, pixels: Bytes) -> None:
        by_cell_row = pixels.reshape(len(inks), self.size, -1)
        for sprite_row, places in self._rows:
            by_cell_row[:, places] = _widened(inks, sprite_row)[:, None]


def _widened(inks: Bytes, sprite_row: Bytes) -> Bytes:
    """Each ink as its row of pixels."""
    size = sprite_row.shape[1]
    if size > _NARROW or (sprite_row != sprite_row[:, :1]).any():
        return sprite_row.take(inks, axis=0).reshape(len(inks), -1)
    # numpy is slow to copy a few bytes at a time, and quick to fill every third column.
    colors = np.frombuffer(
        inks.tobytes().translate(sprite_row[:, 0].tobytes().ljust(256)), np.uint8
    )
    return np.stack([colors.reshape(inks.shape)] * size, axis=2).reshape(len(inks), -1)
