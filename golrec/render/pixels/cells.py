"""Where a panel's dots lie among the pixels, and what shape its cells have there."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

import numpy as np

from golrec.render.colormap import Colormap
from golrec.render.figure import CellLayer, Frames, ShapeLayer
from golrec.render.frames import NO_COUNT, Frame
from golrec.render.pixels.palette import Palette, packed
from golrec.render.pixels.raster import Raster
from golrec.render.shapes import Numbers, Point, Shape, Typeface
from golrec.render.themes import mix
from golrec.scene.camera import Camera, Exact
from golrec.scene.timeline import Moment, Panel
from golrec.util.arrays import Array, Bytes
from golrec.util.geometry import Box, Window
from golrec.util.values import Color

_QUADTREE_CORNER = 0, 1  # dots that line up with it are quick to count
# The fewest pixels a cell at which each shows. Below 6, gaps would drown the cells.
_GAP_FROM, _DEMANDED_GRID_FROM, CORNERS_FROM = 6, 2, 4
_CORNER_SHARE = {"rounded": 0.28, "circle": 0.5}  # radius, as a share of the side
_TILE_PARTS = 6  # the gap between tiles is one of so many parts of a cell
COUNTS_FROM = 10  # pixels a cell
_DIGIT_SIZES = (0.56, 0.5, 0.4, 0.3, 0.25, 0.2)  # of a cell's side, by the number of digits
_SMALLEST_DIGIT = 8  # pixels to the em


@dataclass(frozen=True)
class DotGrid:
    """A window as it lies in a panel."""

    window: Window
    dot: Exact  # its side, in pixels
    offset: tuple[Exact, Exact]  # pixels of the first dot that are out of view
    weight: Exact = 1  # its share in the picture, where two grids fade into each other

    @property
    def geometry(self) -> object:
        """What decides each dot's pixels, wherever in the world the window is."""
        box, size = self.window
        return box.width // size, box.height // size, self.dot, self.offset, self.weight

    def place_of(self, column: Fraction, row: Fraction) -> tuple[Exact, Exact]:
        """Return the pixels from the panel's corner to a point of the grid."""
        return column * self.dot - self.offset[0], row * self.dot - self.offset[1]

    def corners(self, columns: Array, rows: Array, gap: float) -> tuple[Array, Array]:
        """Return the top-left corners of some cells' bodies, from that of the first dot."""
        return columns * float(self.dot), rows * float(self.dot)


def dot_grids(panel: Panel, camera: Camera) -> tuple[DotGrid, ...]:
    """Return one grid, or two that fade into each other between two sizes of dot."""
    zoom = 1 / panel.scale(camera)
    if zoom <= 1:
        return (_dot_grid(panel, camera, 1, (0, 0)),)
    if zoom.denominator == 1 and (not panel.glides or camera in panel.camera_stops):
        return (_dot_grid(panel, camera, int(zoom), camera.box.corner),)
    # Dots keep their place in the world while the camera moves, or they would shimmer.
    power = 2 ** (floor(zoom).bit_length() - 1)
    corners = {power: _QUADTREE_CORNER, 2 * power: _QUADTREE_CORNER}
    for stop in panel.camera_stops:
        if (size := 1 / panel.scale(stop)).denominator == 1:
            corners[int(size)] = stop.box.corner
    fine, coarse = max(s for s in corners if s <= zoom), min(s for s in corners if s > zoom)
    share = (zoom - fine) / (coarse - fine)
    return tuple(
        replace(_dot_grid(panel, camera, size, corners[size]), weight=weight)
        for size, weight in ((fine, 1 - share), (coarse, share))
        if weight
    )


def _dot_grid(panel: Panel, camera: Camera, size: int, corner: tuple[int, int]) -> DotGrid:
    """Return a grid of dots of that `size`, one of which begins at the cell `corner`."""
    scale = panel.scale(camera)
    dot = scale * size
    x, y = (at + (edge - at) // size * size for edge, at in zip(camera.corner, corner, strict=True))
    dx, dy = (camera.x - x) * scale, (camera.y - y) * scale
    if dot.denominator == 1:  # whole pixels stay crisp
        dx, dy = Fraction(floor(dx)), Fraction(floor(dy))
    across, down = ceil((panel.width + dx) / dot), ceil((panel.height + dy) / dot)
    return DotGrid(Window(Box(x, y, across * size, down * size), size), dot, (dx, dy))


class CellStyle:
    """The shape of a cell at any size: the gap beside it, and its corners."""

    def __init__(self, panel: Panel, colormap: Colormap) -> None:
        look = panel.look
        self._stops: Sequence[Exact] = panel.scales
        shape = look.shape or panel.lattice.value
        self._corner = _CORNER_SHARE.get(shape, 0)
        self.is_round = bool(self._corner)
        usual = colormap.theme.show_grid and not self._corner and not look.transparent
        # Lines would cut up a smooth ramp; and where there are none, their colour costs a bit.
        if (clip := panel.pattern.clip) and (clip.is_ramp or max(panel.scales) < _GAP_FROM):
            usual = False
        self.has_tiles, self._theme = look.has_tiles, colormap.theme
        self.has_grid = usual if look.grid is None else look.grid and not self.has_tiles
        self._has_gap = self.has_grid or shape != "square"
        self._gap_from = _DEMANDED_GRID_FROM if look.grid else _GAP_FROM

    def gap(self, size: Exact) -> float:
        """Return the pixels right of a cell and below it, for the grid or to part shapes."""
        width = 1.0
        if self.has_tiles:  # whole pixels where the camera stops, and gradual between
            stops = np.array(sorted(self._stops), float)
            width = float(np.interp(float(size), stops, np.maximum(stops // _TILE_PARTS, 1)))
        return width * self.fade(self._gap_from, size) if self._has_gap else 0

    def dead_color(self, size: Exact) -> Color:
        """Return the colour of a dead cell's body. Tiles fade with the gaps between them."""
        share = self.fade(self._gap_from, size) if self.has_tiles else 0
        return mix(self._theme.dead, self._theme.grid, share)

    def ground(self, frame: Frame, window: Window) -> Bytes | None:
        """Return the tints of a window, if they show around its cells."""
        return frame.tints.get(window) if self.is_round else None

    def corner_share(self, size: Exact) -> float:
        return self._corner * self.fade(CORNERS_FROM, size)

    def fade(self, threshold: int, size: Exact) -> float:
        """Return 1 from `threshold` up and 0 below it at the camera's stops; gradual between."""
        full = min([2 * threshold, *(stop for stop in self._stops if stop >= threshold)])
        none = max([threshold / 2, *(stop for stop in self._stops if stop < threshold)])
        return min(max(float((size - none) / (full - none)), 0), 1)


def beyond_straight(middles: Array, side: float, radius: float) -> Array:
    """Return how far into a corner each pixel along a rounded square's side lies."""
    beyond: Array = np.maximum(np.abs(middles - side / 2) - (side / 2 - radius), 0)
    return beyond


def rounded_coverage(down: Array, across: Array, radius: float) -> Array:
    """Return how much of each pixel the square covers, given each axis's `beyond_straight`."""
    inside: Array = np.clip(radius + 0.5 - np.sqrt(np.add.outer(down**2, across**2)), 0, 1)
    return inside


class PixelCells(CellLayer):
    """A panel's cells in a picture. A subclass knows how the cells of one lattice are drawn."""

    def __init__(self, box: Box, colormap: Colormap, number: int, panel: Panel) -> None:
        super().__init__(box, colormap, number)
        self.panel, self.style = panel, CellStyle(panel, colormap)
        self.grids = lru_cache(1)(self._grids)

    @abstractmethod
    def painter(self, palette: Palette) -> "CellPainter":
        """Return a painter, whose colours are then in the palette."""

    @property
    def solid_colors(self) -> list[Color]:
        """The colours of its cells but the dead ones, and of its grid."""
        style = self.style
        grid = [self.colormap.theme.grid] if style.has_grid or style.has_tiles else []
        return [*self.colormap.cell_colors[1:], *grid]

    @property
    def blends(self) -> bool:
        """Whether the edges of dots ever lie between pixels."""
        return self.panel.glides or any(1 not in s.as_integer_ratio() for s in self.panel.scales)

    def _grids(self, camera: Camera) -> tuple[DotGrid, ...]:
        return dot_grids(self.panel, camera)

    def windows(self, moment: Moment) -> list[Window]:
        return [grid.window for grid in self.grids(moment.camera)]

    def project(self, camera: Camera, x: Exact, y: Exact) -> Point:
        grid = self.grids(camera)[0]
        box, size = grid.window
        across, down = grid.place_of(Fraction(x - box.x, size), Fraction(y - box.y, size))
        return float(self.box.x + across), float(self.box.y + down)


class CellPainter(ABC):
    """The drawer of a layer's cells into a raster. As it stands, it draws them all each time."""

    def __init__(self, layer: PixelCells, palette: Palette) -> None:
        self._box, self._style, self._palette = layer.box, layer.style, palette
        self._packed_colors = np.array([packed(color) for color in layer.colormap.cell_colors])
        theme = layer.colormap.theme
        self._line_color = theme.grid if layer.style.has_grid else theme.dead

    def line_starts(self, grids: Sequence[DotGrid]) -> bytes:
        """Return, for each row of the layer, whether it may differ from the row above."""
        return b"\1" * self._box.height

    def paint(
        self, raster: Raster, frame: Frame, grids: Sequence[DotGrid], dots: Box
    ) -> Box | None:
        """Draw at least these dots of the first grid, and return the pixels that were drawn."""
        raster.put(self._box, self._pixels(frame, grids))
        return self._box

    @abstractmethod
    def _pixels(self, frame: Frame, grids: Sequence[DotGrid]) -> Bytes: ...


class CountsLayer(ShapeLayer):
    """The digits of `--counts`, each in the middle of its cell."""

    def __init__(self, cells: PixelCells, typeface: Typeface) -> None:
        super().__init__(cells.box, cells.colormap, typeface, cells.number)
        self._cells = cells

    def shapes(self, frames: Frames) -> list[Shape]:
        frame, style = frames[self.number], self._cells.style
        grid = self._cells.grids(frame.moment.camera)[0]
        if grid.window not in frame.counts or not (fade := style.fade(COUNTS_FROM, grid.dot)):
            return []
        counts, dot, gap = frame.counts[grid.window], float(grid.dot), style.gap(grid.dot)
        rows, columns = np.nonzero(counts != NO_COUNT)
        xs, ys = (
            np.rint(corners + (dot - gap) / 2 - float(offset)).astype(np.int64) + edge
            for corners, edge, offset in zip(
                grid.corners(columns, rows, gap), self.box.corner, grid.offset, strict=True
            )
        )
        kinds = counts[rows, columns] * 256 + frame.color_indices[grid.window][rows, columns]
        shapes: list[Shape] = []
        for kind in np.unique(kinds).tolist():
            count, under = divmod(kind, 256)
            words, color, here = str(count), self.colormap.readable_on(under), kinds == kind
            size = round(max(dot * _DIGIT_SIZES[len(words) - 1], min(_SMALLEST_DIGIT, dot)))
            shapes.append(Numbers(xs[here], ys[here], words, color, size, fade))
        return shapes
