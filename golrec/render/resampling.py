"""Inks to pixels at any scale: a pixel is the average of all that it covers.

So an edge that lies between two pixels shades them both, and nothing jumps as the camera moves.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from golrec.render.cell_style import CellStyle, beyond_straight, rounded_coverage
from golrec.render.frame import Frame, Layer
from golrec.render.look import Look
from golrec.render.palette import SHARE_BITS, WHOLE, Palette, mixed, packed, shares, unweighted
from golrec.util.arrays import Array, Bytes, Ints, run_lengths

_GRID_SHADES = 12  # all its lines change shade at once, so a coarse step would flicker


class _Axis(NamedTuple):
    """For each row or column of pixels, as [tap, pixel]: the dots that it covers, and how much."""

    dots: Ints
    weights: Ints
    beyond: Array  # [pixel]: how far into a cell's rounded corner


class Resampler:
    def __init__(self, look: Look, style: CellStyle, palette: Palette) -> None:
        self._style, self._palette, theme = style, palette, look.theme
        self._inks = np.array([packed(ink) for ink in look.inks])
        line = theme.grid if style.has_grid else theme.dead
        self._line = packed(line)
        for color in (*look.inks[1:], *[line] * style.has_grid):
            palette.index(color)
        if not palette.transparent:  # a soft edge needs a known background
            palette.add_ramp(theme.dead, line, _GRID_SHADES)
            for color in reversed(look.inks):
                palette.add_ramp(theme.dead, color)

    def draw(self, frame: Frame, layers: Sequence[Layer], width: int, height: int) -> Bytes:
        if len(layers) > 1:
            fine, coarse = (self._colors(frame, layer, width, height)[0] for layer in layers)
            return self._palette.nearest(mixed(fine, coarse, shares(float(layers[1].weight))))
        colors, heights, widths = self._colors(frame, layers[0], width, height, merge=True)
        return self._palette.nearest(colors).repeat(widths, axis=1).repeat(heights, axis=0)

    def _colors(
        self, frame: Frame, layer: Layer, width: int, height: int, merge: bool = False
    ) -> tuple[Ints, Ints, Ints]:
        """With `merge`, equal rows and columns come once, and with the number of each."""
        inks, dot = frame.inks[layer.window], float(layer.dot)
        scale = Fraction(layer.dot, layer.window.cells_per_dot)
        side = dot - self._style.gap(scale)
        radius = side * self._style.corner_share(scale)
        across, widths = _axis(width, float(layer.offset[0]), dot, side, radius, merge)
        down, heights = _axis(height, float(layer.offset[1]), dot, side, radius, merge)
        rows = sum(
            self._inks.take(inks.take(dots, axis=1, mode="clip")) * weights
            for dots, weights in zip(across.dots, across.weights, strict=True)
        )
        sums = sum(
            np.take(rows, dots, axis=0, mode="clip") * weights[:, None]
            for dots, weights in zip(down.dots, down.weights, strict=True)
        )
        if side == dot and not radius:
            return unweighted(np.asarray(sums), 2 * SHARE_BITS), heights, widths
        body = np.multiply.outer(down.weights.sum(axis=0), across.weights.sum(axis=0))
        gaps = (WHOLE**2 - body) * self._line
        colors = unweighted(sums + gaps, 2 * SHARE_BITS)
        if radius:
            round_body = rounded_coverage(down.beyond, across.beyond, radius) * WHOLE**2
            in_corner = np.multiply.outer(down.beyond, across.beyond) > 0
            kept = np.where(in_corner, round_body / np.maximum(body, 1), 1)
            colors = mixed(
                unweighted(body * self._inks[0] + gaps, 2 * SHARE_BITS), colors, shares(kept)
            )
        return colors, heights, widths


def _axis(
    pixels: int, offset: float, dot: float, side: float, radius: float, merge: bool
) -> tuple[_Axis, Ints]:
    """`side` is what a dot's gap leaves of it."""
    count = int((pixels + offset) / dot) + 4
    starts = np.rint((np.arange(count) * dot - offset) * WHOLE).astype(np.int64)
    ends = starts[1:] - round((dot - side) * WHOLE)
    edges = np.arange(pixels) * WHOLE
    taps = np.arange(2 if dot >= 1 else 3)[:, None]
    dots = np.searchsorted(starts, edges, "right") - 1 + taps
    overlaps = np.minimum(edges + WHOLE, ends[dots]) - np.maximum(edges, starts[dots])
    weights = np.maximum(overlaps, 0)
    beyond = np.zeros(pixels)
    if radius:
        own = starts[dots[0] + weights.argmax(axis=0)]
        beyond = beyond_straight((edges - own) / WHOLE + 0.5, side, radius)
    differs = np.ones(pixels, bool)
    if merge:
        differs[1:] = np.diff(np.vstack([dots, weights, beyond])).any(axis=0)
    kept = np.flatnonzero(differs)
    return _Axis(dots[:, kept], weights[:, kept], beyond[kept]), run_lengths(kept, pixels)
