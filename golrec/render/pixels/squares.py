"""Cells on a square lattice, as pixels."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from golrec import native
from golrec.render.colormap import Colormap
from golrec.render.frames import Frame
from golrec.render.pixels.cells import (
    CellPainter,
    CellStyle,
    DotGrid,
    PixelCells,
    beyond_straight,
    rounded_coverage,
)
from golrec.render.pixels.palette import (
    SHARE_BITS,
    WHOLE,
    Palette,
    mixed,
    packed,
    shares,
    unweighted,
)
from golrec.render.pixels.raster import Raster
from golrec.render.themes import mix
from golrec.scene.camera import Exact
from golrec.scene.timeline import Panel
from golrec.util.arrays import Array, Bytes, Ints, cropped, looked_up, run_lengths
from golrec.util.geometry import Box


class SquareCells(PixelCells):
    """A panel's cells as squares, which may be rounded."""

    def __init__(self, box: Box, colormap: Colormap, number: int, panel: Panel) -> None:
        super().__init__(box, colormap, number, panel)
        self.has_open_grid = self.style.has_grid and self.style.gap(panel.scales[0]) == 1

    def painter(self, palette: Palette) -> CellPainter:
        return _SquarePainter(self, palette)


# At a whole number of pixels a dot, every cell of a colour is the same picture.

_EDGE_SHADES = 3


class _Sprites:
    """The picture of a cell in each colour, at one size."""

    def __init__(self, colormap: Colormap, style: CellStyle, palette: Palette, size: int) -> None:
        theme, side = colormap.theme, size - int(style.gap(size))
        coverage = np.ones((side, side))
        if radius := side * style.corner_share(size):
            beyond = beyond_straight(np.arange(side) + 0.5, side, radius)
            coverage = rounded_coverage(beyond, beyond, radius)
        shades = 1 if palette.transparent else _EDGE_SHADES  # a soft edge needs a known background
        levels = np.rint(coverage * shades).astype(np.uint8)
        used = sorted(set(levels.ravel().tolist()) - {0}, reverse=True)
        ground = palette.ground(theme.dead)
        tones = np.full((len(colormap.cell_colors), shades + 1), ground, np.uint8)
        # The likeliest colours come first, so that a GIF can do without the rest.
        line = palette.index(theme.grid) if style.has_grid and side < size else ground
        colors = [style.dead_color(size), *colormap.cell_colors[1:]]
        drawn = [*range(len(colors) - 1, 0, -1), *([0] if colors[0] != theme.dead else [])]
        for color_index in (colormap.alive, *drawn):
            for shade in used:
                color = mix(theme.dead, colors[color_index], shade / shades)
                tones[color_index, shade] = palette.index(color)
        sprites = np.full((len(tones), size, size), line, np.uint8)
        sprites[:, :side, :side] = tones[:, levels]
        for tint in colormap.grounds[1:] if style.is_round else ():
            sprites = np.concatenate([sprites, _on_tint(colormap, palette, tint, coverage, size)])
        self.size, self._colors = size, len(colormap.cell_colors)
        # Of a sprite's rows: those that differ from the one above, in any sprite.
        self.begins_line = np.append(True, (sprites[:, 1:] != sprites[:, :-1]).any(axis=(0, 2)))
        self._line_of = self.begins_line.cumsum() - 1
        self._lines = [sprites[:, row].copy() for row in np.flatnonzero(self.begins_line)]

    def line_at(self, row: int | Ints) -> Any:
        """Return which of the drawn lines a row of pixels is, or each of many."""
        dots, within = divmod(row, self.size)
        return dots * len(self._lines) + self._line_of[within]

    def draw(self, color_indices: Array, ground: Bytes | None) -> Bytes:
        """Return the pixels of some dots as lines: rows that repeat come once."""
        if self.size == 1:
            return looked_up(self._lines[0][: self._colors], color_indices)
        if ground is not None:
            color_indices = ground.astype(np.intp) * self._colors + color_indices
        height = len(color_indices)
        rows = [line.take(color_indices, axis=0).reshape(height, -1) for line in self._lines]
        return np.stack(rows, axis=1).reshape(-1, rows[0].shape[1]) if len(rows) > 1 else rows[0]


def _on_tint(colormap: Colormap, palette: Palette, tint: int, coverage: Array, size: int) -> Bytes:
    """Return the picture of a round cell in each colour, on a tint that fills its whole square."""
    under, side = colormap.cell_colors[tint], len(coverage)
    sprites = np.full((len(colormap.cell_colors), size, size), palette.index(under), np.uint8)
    levels = np.rint(coverage * _EDGE_SHADES).astype(np.uint8)
    for index in range(len(colormap.grounds), len(colormap.cell_colors)):
        color = colormap.cell_colors[index]
        shades = (mix(under, color, n / _EDGE_SHADES) for n in range(_EDGE_SHADES + 1))
        sprites[index, :side, :side] = np.take([*map(palette.index, shades)], levels)
    return sprites


# At any other scale, a pixel is the average of all that it covers.
#
# So an edge that lies between two pixels shades them both, and nothing jumps as the camera moves.

_GRID_SHADES = 12  # all its lines change shade at once, so a coarse step would flicker
_MOST_TAPS = 3  # dots under a pixel, each way


class _Axis(NamedTuple):
    """The dots that each row or column of pixels covers, and how much of each, as [tap, pixel]."""

    dots: Ints
    weights: Ints
    beyond: Array  # [pixel]: how far into a cell's rounded corner
    repeats: Ints  # [pixel]: how many equal ones it stands for

    def own_dots(self, dots: int) -> Ints:
        """Return the dot that each pixel has most of, where there are so many."""
        own: Ints = (self.dots[0] + self.weights.argmax(axis=0)).clip(0, dots - 1)
        return own

    def in_c(self, dots: int) -> Array:
        """Return it as [pixel, dots or weights, tap], where there are so many dots."""
        taps = np.zeros((len(self.repeats), 2, _MOST_TAPS), np.int32)
        taps.T[: len(self.dots)] = np.stack([self.dots.clip(0, dots - 1), self.weights], axis=1)
        return taps


class _SquarePainter(CellPainter):
    """The painter of squares: by sprites where a dot is whole pixels, or else by resampling."""

    def __init__(self, layer: SquareCells, palette: Palette) -> None:
        super().__init__(layer, palette)
        colormap, style, theme = layer.colormap, layer.style, layer.colormap.theme
        dots = dict.fromkeys(max(scale, Fraction(1)) for scale in layer.panel.scales)
        self._sprites: dict[Exact, _Sprites] = {
            dot: _Sprites(colormap, style, palette, int(dot)) for dot in dots if dot % 1 == 0
        }
        self._line = packed(self._line_color)
        if layer.blends:
            palette.ground(theme.dead)
            for color in layer.solid_colors:
                palette.index(color)
        if layer.blends and not palette.transparent:  # a soft edge needs a known background
            gap_color = theme.grid if style.has_tiles else self._line_color
            palette.add_ramp(theme.dead, gap_color, _GRID_SHADES)
            for color in reversed(colormap.cell_colors):
                palette.add_ramp(theme.dead, color)

    def _sprites_for(self, grids: Sequence[DotGrid]) -> _Sprites | None:
        return self._sprites.get(grids[0].dot) if len(grids) == 1 else None

    def line_starts(self, grids: Sequence[DotGrid]) -> bytes:
        if not (sprites := self._sprites_for(grids)):
            return super().line_starts(grids)
        hidden, height = int(grids[0].offset[1]), self._box.height
        return (sprites.begins_line.tobytes() * (height // sprites.size + 2))[hidden:][:height]

    def paint(
        self, raster: Raster, frame: Frame, grids: Sequence[DotGrid], dots: Box
    ) -> Box | None:
        box, (dx, dy) = self._box, grids[0].offset
        if not (sprites := self._sprites_for(grids)):
            return super().paint(raster, frame, grids, dots)
        place = Box(*(edge * sprites.size for edge in dots)).moved(box.x - int(dx), box.y - int(dy))
        if not (seen := place.intersection(box)).area:
            return None
        indices = cropped(frame.color_indices[grids[0].window], dots)
        ground = self._style.ground(frame, grids[0].window)
        lines = sprites.draw(indices, None if ground is None else cropped(ground, dots))
        lines, target = lines[:, seen.x - place.x :][:, : seen.width], raster.in_lines(seen)
        first, last = (sprites.line_at(row - place.y) for row in (seen.y, seen.bottom - 1))
        if last + 1 - first == target.height:
            raster.put(seen, lines[first : last + 1])
        else:  # a layer beside this one has split some of its lines
            rows = raster.line_of.searchsorted(np.arange(target.y, target.bottom)) - place.y
            raster.put(seen, lines[sprites.line_at(rows)])
        return seen

    def _pixels(self, frame: Frame, grids: Sequence[DotGrid]) -> Bytes:
        width, height = self._box.size
        colors = None
        for grid in grids:
            dot, scale = float(grid.dot), Fraction(grid.dot, grid.window.cells_per_dot)
            self._packed_colors[0] = packed(self._style.dead_color(scale))
            side = dot - self._style.gap(scale)
            radius = side * self._style.corner_share(scale)
            across, down = (
                _axis(pixels, float(offset), dot, side, radius, merge=len(grids) == 1 and dot > 1)
                for pixels, offset in zip((width, height), grid.offset, strict=True)
            )
            share = WHOLE if colors is None else int(shares(float(grid.weight)))
            indices = frame.color_indices[grid.window]
            colors = self._averaged(indices, across, down, colors, share)
            if radius:  # so cells are large, and there is one grid
                colors = self._rounded(colors, across, down, radius)
            ground = self._style.ground(frame, grid.window)
            if ground is not None and side < dot + radius:
                colors = self._on_tints(colors, indices, ground, across, down, radius)
        assert colors is not None
        pixels = self._palette.nearest(colors)
        if pixels.shape == (height, width):
            return pixels
        return pixels.repeat(across.repeats, axis=1).repeat(down.repeats, axis=0)

    def _averaged(
        self, color_indices: Bytes, across: _Axis, down: _Axis, under: Ints | None, share: int
    ) -> Ints:
        """Return the pixels' packed colours, by a `share` over any `under`, which is used up."""
        if native.speedups:
            shape, (height, width) = (len(down.repeats), len(across.repeats)), color_indices.shape
            colors = np.empty(shape, np.int64) if under is None else under
            dots = np.ascontiguousarray(color_indices), width, self._packed_colors, self._line
            native.speedups.resample(*dots, across.in_c(width), down.in_c(height), share, colors)
            return colors
        beyond_line = self._packed_colors - self._line  # what no dot covers is a line
        rows = sum(
            beyond_line.take(color_indices.take(dots, axis=1, mode="clip")) * weights
            for dots, weights in zip(across.dots, across.weights, strict=True)
        )
        sums = sum(
            np.take(rows, dots, axis=0, mode="clip") * weights[:, None]
            for dots, weights in zip(down.dots, down.weights, strict=True)
        )
        colors = unweighted(np.asarray(sums + WHOLE**2 * self._line), 2 * SHARE_BITS)
        return colors if under is None else mixed(under, colors, np.asarray(share))

    def _on_tints(
        self, colors: Ints, indices: Bytes, ground: Bytes, across: _Axis, down: _Axis, radius: float
    ) -> Ints:
        """Return the colours with any tinted dots drawn anew: a round cell on a full square."""
        own = np.ix_(down.own_dots(len(ground)), across.own_dots(ground.shape[1]))
        body = np.multiply.outer(down.weights.sum(axis=0), across.weights.sum(axis=0)) / WHOLE**2
        if radius:
            body = np.minimum(body, rounded_coverage(down.beyond, across.beyond, radius))
        under, over = (self._packed_colors[each[own]] for each in (ground, indices))
        return np.where(ground[own], mixed(under, over, shares(body)), colors)

    def _rounded(self, colors: Ints, across: _Axis, down: _Axis, radius: float) -> Ints:
        body = np.multiply.outer(down.weights.sum(axis=0), across.weights.sum(axis=0))
        round_body = rounded_coverage(down.beyond, across.beyond, radius) * WHOLE**2
        in_corner = np.multiply.outer(down.beyond, across.beyond) > 0
        kept = np.where(in_corner, round_body / np.maximum(body, 1), 1)
        return mixed(self._line, colors, shares(kept))


def _axis(pixels: int, offset: float, dot: float, side: float, radius: float, merge: bool) -> _Axis:
    """Return an axis, whose equal pixels may `merge`. `side` is a dot without its gap."""
    count = int((pixels + offset) / dot) + 4
    starts = np.rint((np.arange(count) * dot - offset) * WHOLE).astype(np.int64)
    ends = starts[1:] - round((dot - side) * WHOLE)
    edges = np.arange(pixels) * WHOLE
    taps = np.arange(2 if dot >= 1 else _MOST_TAPS)[:, None]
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
    return _Axis(dots[:, kept], weights[:, kept], beyond[kept], run_lengths(kept, pixels))
