"""Cells as hexagons, in pixels. `scene/lattice.py` says where they lie."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

import numpy as np

from golrec.render.frames import Frame
from golrec.render.pixels.cells import CellPainter, DotGrid, PixelCells
from golrec.render.pixels.palette import Palette, mixed, shares, unweighted
from golrec.render.shapes import Point
from golrec.render.themes import mix
from golrec.scene.camera import Camera, Exact
from golrec.scene.lattice import STRETCH
from golrec.scene.timeline import Panel
from golrec.util.arrays import Array, Bytes, Ints
from golrec.util.geometry import Box, Window

_OVERHANG = Fraction(1, 6)  # cells by which a hexagon's corners pass its row and its column
_EDGE_SHADES = 4
_QUARTERS = [(x, y) for x in (0.25, 0.75) for y in (0.25, 0.75)]  # of a pixel


@dataclass(frozen=True)
class HexagonGrid(DotGrid):
    """A window whose rows are `dot` apart, each half a dot to the left of the one above."""

    across: Exact = 0  # the width of a hexagon

    @property
    def geometry(self) -> object:
        return super().geometry, self.across

    def slide(self, rows: Array) -> Array:
        """Return the pixels by which these rows of dots lie to the left of the first."""
        halves: Array = rows * float(self.across) / 2
        return np.floor(halves) if self.across % 1 == 0 else halves

    def place_of(self, column: Fraction, row: Fraction) -> tuple[Exact, Exact]:
        across = column * self.across - (2 * row - 1) * self.across / 4
        return across - self.offset[0], row * self.dot - self.offset[1]

    def corners(self, columns: Array, rows: Array, gap: float) -> tuple[Array, Array]:
        across, dot = float(self.across), float(self.dot)
        lefts = columns * across - self.slide(rows) + (across - dot) / 2
        return lefts, rows * dot + gap / 2  # a hexagon's gap is all around it


class HexagonCells(PixelCells):
    """A panel's cells as hexagons."""

    def painter(self, palette: Palette) -> CellPainter:
        return _Honeycomb(self, palette)

    def _grids(self, camera: Camera) -> tuple[DotGrid, ...]:
        return tuple(_slanted(grid, self.panel, camera) for grid in super()._grids(camera))

    def polygon_around(self, camera: Camera, cells: Camera) -> tuple[Point, ...]:
        left, right = cells.x - _OVERHANG, cells.x + cells.width + _OVERHANG
        top, bottom = cells.y - _OVERHANG, cells.y + cells.height + _OVERHANG
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        return tuple(self.project(camera, *corner) for corner in corners)


def _slanted(grid: DotGrid, panel: Panel, camera: Camera) -> HexagonGrid:
    """Return the grid of hexagons that stands for this one of squares."""
    (box, size), dot, scale = grid.window, grid.dot, panel.scale(camera)
    across, top, rows = dot * _stretch(panel, scale), box.y - size, box.height // size + 2
    # From the middle of the picture to that of the first dot, in dots.
    down = Fraction(top - camera.y - Fraction(camera.height - size, 2), size)
    right = Fraction(box.x - camera.x - Fraction(camera.width - size, 2), size) - down / 2
    left = Fraction(panel.width - across, 2) + right * across
    skipped = floor(-left / across) - 1
    dx = -left - skipped * across
    if dot % 1 == across % 1 == 0:  # whole pixels stay crisp
        dx = Fraction(floor(dx))
    columns = ceil((panel.width + dx) / across + Fraction(rows, 2))
    window = Window(Box(box.x + skipped * size, top, columns * size, rows * size), size)
    return HexagonGrid(window, dot, (dx, grid.offset[1] + dot), grid.weight, across)


def _stretch(panel: Panel, scale: Fraction) -> Fraction:
    """Return a cell's width over its height: whole pixels where the camera stops, else gradual."""
    rests = panel.scales
    below = max((rest for rest in rests if rest <= scale), default=min(rests))
    above = min((rest for rest in rests if rest >= scale), default=max(rests))
    low, high = (max(floor(rest * STRETCH) / rest, Fraction(1)) for rest in (below, above))
    return low if below == above else low + (high - low) * (scale - below) / (above - below)


class _Honeycomb(CellPainter):
    """The painter of hexagons: a pixel belongs to the nearest cell, or to the line around it."""

    def __init__(self, layer: HexagonCells, palette: Palette) -> None:
        super().__init__(layer, palette)
        colormap, style, line = layer.colormap, layer.style, self._line_color
        theme = colormap.theme
        # A soft edge needs a known background.
        self._shades = shades = 1 if palette.transparent else _EDGE_SHADES
        self._tones = np.zeros((len(colormap.cell_colors), shades + 1), np.uint8)
        self._tones[:, 0] = palette.index(line) if style.has_grid else palette.ground(theme.dead)
        for shade in range(shades, 0, -1):
            for index, color in enumerate(colormap.cell_colors):
                if index or not palette.transparent:
                    self._tones[index, shade] = palette.index(mix(line, color, shade / shades))
        if layer.blends and not palette.transparent:
            for color in reversed(colormap.cell_colors):
                palette.add_ramp(theme.dead, color)
        self._last: tuple[object, Ints, Bytes] | None = None

    def _pixels(self, frame: Frame, grids: Sequence[DotGrid]) -> Bytes:
        grid, color_indices = grids[0], frame.color_indices[grids[0].window]
        gap = self._style.gap(Fraction(grid.dot, grid.window.cells_per_dot))
        if len(grids) > 1 or not (gap or grid.dot % 1 == 0):
            colors = [self._averaged(frame, each) for each in grids]
            share = shares(float(grids[-1].weight))
            return self._palette.nearest(mixed(colors[0], colors[-1], share))
        geometry = grid.geometry
        if not (self._last and self._last[0] == geometry):
            # A line a pixel wide is crisp if it lies on the middles of pixels.
            dots, depth = _nearest(grid, self._box, 0.5 + gap / 2, 0.5)
            coverage = 1 - gap * (1 - np.minimum(depth, 1))
            self._last = geometry, dots, np.rint(coverage * self._shades).astype(np.uint8)
        _, dots, levels = self._last
        pixels: Bytes = self._tones[color_indices.take(dots), levels]
        return pixels

    def _averaged(self, frame: Frame, grid: DotGrid) -> Ints:
        colors = self._packed_colors.take(frame.color_indices[grid.window])
        samples = (colors.take(_nearest(grid, self._box, *at)[0]) for at in _QUARTERS)
        return unweighted(np.asarray(sum(samples)), 2)


def _nearest(grid: DotGrid, pixels: Box, x: float, y: float) -> tuple[Ints, Array]:
    """Return, for that point of each pixel, its dot's place among all and the way to its edge."""
    assert isinstance(grid, HexagonGrid)
    across, dot, (box, size) = float(grid.across), float(grid.dot), grid.window
    xs = np.arange(pixels.width) + x + float(grid.offset[0])
    ys = (np.arange(pixels.height)[:, None] + y + float(grid.offset[1])) / dot - 0.5
    above = np.floor(ys).astype(np.int64)
    # Sideways, a point's place in a row of dots does not depend on its height.
    rows = np.arange(box.height // size)[:, None]
    places = (xs + grid.slide(rows)) / across
    columns = np.floor(places)
    aside = np.abs(places - columns - 0.5)
    dots = columns.astype(np.int64) + rows * (box.width // size)
    upper, lower = above.ravel(), above.ravel() + 1
    # How far out the point is towards the slanted sides of the dots above and below.
    outward = [2 * aside[row] + 3 * np.abs(ys - row[:, None]) for row in (upper, lower)]
    is_upper = outward[0] <= outward[1]
    to_slanted = np.abs(outward[0] - outward[1]) / 2 / np.sqrt(4 / across**2 + 9 / dot**2)
    to_upright = (0.5 - np.where(is_upper, aside[upper], aside[lower])) * across
    return np.where(is_upper, dots[upper], dots[lower]), np.minimum(to_slanted, to_upright)
