"""A figure as pixels: indices into one palette. Only what has changed is drawn again."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from golrec.render.colormap import Colormap
from golrec.render.figure import Figure, Frames, Layer, ShapeLayer
from golrec.render.frames import Frame
from golrec.render.pixels.cells import PixelCells
from golrec.render.pixels.palette import Palette
from golrec.render.pixels.raster import Raster, difference
from golrec.render.shapes import VEIL_OPACITY, Rectangle, Shape
from golrec.util.arrays import Bytes, Ints, cropped, extent, run_starts
from golrec.util.geometry import Box, union

if TYPE_CHECKING:
    from golrec.render.pixels.shapes import KeptMarks

_TEXT_SHADES = 5
_NUMBERINGS = 4  # of lines that are kept; rasters that share one are quick to compare


class Drawing(NamedTuple):
    """A frame as pixels, and where it has changed."""

    raster: Raster
    changed: Box | None  # holds all that differs from the drawing before


class PixelCanvas:
    """A canvas that draws a figure's frames, one after another, as rasters."""

    def __init__(self, figure: Figure[PixelCells]) -> None:
        self.figure = figure
        self.palette = Palette(figure.colormap.theme.dead, figure.colormap.look.transparent)
        # Each panel of a grid blends with its own colours, so its pixels are as they are alone.
        in_grid = {cells.colormap for cells in figure.cell_layers} - {figure.colormap}
        self._parts = {
            colormap: self.palette.part(colormap.theme.dead)
            for colormap in figure.colormaps
            if colormap in in_grid
        }
        # Where they are many, solid colours come first: they matter more than any soft edge.
        for cells in figure.cell_layers if in_grid else ():
            self.palette.index(cells.colormap.cell_colors[cells.colormap.alive])
        for cells in figure.cell_layers:
            if in_grid or cells.colormap.has_own_states:
                palette = self._palette_of(cells) if cells.colormap.has_own_states else self.palette
                palette.ground(cells.colormap.theme.dead)
                for color in cells.solid_colors:
                    palette.index(color)
        for colormap in figure.colormaps:
            self._add_colors_of_shapes(colormap)
        self._painters = {
            cells: cells.painter(self._palette_of(cells)) for cells in figure.cell_layers
        }
        self._line_of = lru_cache(_NUMBERINGS)(self._number_lines)
        if any(layer.has_veil for layer in figure.shape_layers):
            self.palette.add_veiled(figure.colormap.theme.dead, VEIL_OPACITY)
        # All but the cells and what lies over them.
        self._paper = np.zeros((figure.height, figure.width), np.uint8)
        self._paper_starts = np.zeros(figure.height + 1, bool)
        if fixed := [layer for layer in figure.shape_layers if layer.is_fixed]:
            for layer in fixed:
                self._draw_on_paper(layer, layer.shapes(()))
            self._paper_starts[1:-1] = (self._paper[1:] != self._paper[:-1]).any(axis=1)
        self._last: Raster | None = None  # without what lies over the cells
        self._last_overlays: dict[ShapeLayer, list[Shape]] = {}
        self._kept: dict[ShapeLayer, KeptMarks] = {}
        self._last_cells: dict[PixelCells, tuple[object, Bytes]] = {}
        self._last_shapes: dict[ShapeLayer, list[Shape]] = {}

    @property
    def short_of_colors(self) -> list[PixelCells]:
        """The layers with a colour for which the palette had no room."""
        known = set(self.palette.colors)
        return [cells for cells in self._painters if not known.issuperset(cells.solid_colors)]

    def _palette_of(self, layer: Layer) -> Palette:
        is_band = isinstance(layer, ShapeLayer) and layer.is_opaque
        return self.palette if is_band else self._parts.get(layer.colormap, self.palette)

    def _add_colors_of_shapes(self, colormap: Colormap) -> None:
        marks, cells = colormap.by_mark.values(), range(len(colormap.cell_colors))
        written_on = [*marks, *(cells if colormap.look.counts else ())]
        own, colors = self._parts.get(colormap, self.palette), colormap.colors
        ramps = [(own, index, colormap.readable_on(index)) for index in written_on]
        layers = (layer for layer in self.figure.shape_layers if layer.colormap is colormap)
        ramps += dict.fromkeys(
            (self._palette_of(layer), 0, index) for layer in layers for index in layer.soft_colors
        )
        ramps += [(own, index, 0) for index in marks]
        for palette, under, over in ramps:
            palette.index(colors[under])
            palette.index(colors[over])
        for palette, under, over in ramps:
            palette.add_ramp(colors[under], colors[over], _TEXT_SHADES)

    def _number_lines(self, starts_of_cells: tuple[bytes, ...] | None) -> Ints:
        """Return a raster's `line_of`. Without the cells' line starts, no rows are shared."""
        begins = self._paper_starts | (starts_of_cells is None)
        for cells, starts in zip(self._painters, starts_of_cells or (), strict=False):
            begins[cells.box.y : cells.box.bottom] |= np.frombuffer(starts, bool)
            begins[[0, cells.box.y, cells.box.bottom]] = True
        for layer in self.figure.shape_layers:
            begins[layer.box.y : layer.box.bottom + 1] |= layer.is_opaque and not layer.is_fixed
        line_of: Ints = begins[:-1].cumsum() - 1
        return line_of

    def draw(self, frames: Frames) -> Drawing:
        is_first = self._last is None
        self._last = raster = self._next_raster(frames)
        changed: Box | None = None
        overlays: dict[ShapeLayer, list[Shape]] = {}
        for layer in self.figure.layers:
            if isinstance(layer, PixelCells):
                changed = union(changed, self._draw_cells(raster, layer, frames[layer.number]))
            elif layer.is_opaque and not layer.is_fixed:
                changed = union(changed, self._draw_opaque(raster, layer, layer.shapes(frames)))
            elif not layer.is_fixed and (shapes := layer.shapes(frames)):
                overlays[layer] = shapes
        if overlays:
            raster = Raster(raster.part(self.figure.box), self._line_of(None))
        stand_still = [self._lay_over(raster.lines, *overlay) for overlay in overlays.items()]
        if is_first or not all(stand_still) or len(overlays) < len(self._last_overlays):
            changed = self.figure.box
        self._last_overlays = overlays
        return Drawing(raster, changed)

    def _next_raster(self, frames: Frames) -> Raster:
        """Return a copy of the last raster if the same rows repeat, or else the paper."""
        starts = (
            painter.line_starts(layer.grids(frames[layer.number].moment.camera))
            for layer, painter in self._painters.items()
        )
        line_of = self._line_of(tuple(starts))
        if self._last and self._last.line_of is line_of:
            return Raster(self._last.lines.copy(), line_of)
        self._last_cells.clear()
        return Raster(self._paper[run_starts(line_of)], line_of)

    def _draw_cells(self, raster: Raster, layer: PixelCells, frame: Frame) -> Box | None:
        """Draw the dots that have changed, and return their pixels."""
        grids = layer.grids(frame.moment.camera)
        indices, geometry = frame.color_indices[grids[0].window], [g.geometry for g in grids]
        if (ground := layer.style.ground(frame, grids[0].window)) is not None:
            geometry.append(ground.tobytes())  # which may change under a cell that stays
        dots: Box | None = extent(indices)
        if (last := self._last_cells.get(layer)) and len(grids) == 1 and last[0] == geometry:
            dots = difference(indices, last[1], extent(indices))
        self._last_cells[layer] = geometry, indices
        return dots and self._painters[layer].paint(raster, frame, grids, dots)

    def _draw_opaque(self, raster: Raster, layer: ShapeLayer, shapes: list[Shape]) -> Box | None:
        if self._last_shapes.get(layer) == shapes:
            return None
        self._last_shapes[layer] = shapes
        self._draw_on_paper(layer, shapes)
        raster.put(layer.box, cropped(self._paper, layer.box))
        return layer.box

    def _draw_on_paper(self, layer: ShapeLayer, shapes: list[Shape]) -> None:
        from golrec.render.pixels.shapes import ShapeDrawer  # a picture of only cells needs none

        ground = [Rectangle(layer.box, 0)] if layer.is_opaque else []
        ShapeDrawer(layer, self._palette_of(layer), self._paper).draw([*ground, *shapes])

    def _lay_over(self, pixels: Bytes, layer: ShapeLayer, shapes: list[Shape]) -> bool:
        """Draw shapes over the cells, and return whether they are marks that stand still."""
        from golrec.render.pixels.shapes import KeptMarks, ShapeDrawer

        palette = self._palette_of(layer)
        if not (layer.is_worth_keeping and self._last_overlays.get(layer) == shapes):
            self._kept.pop(layer, None)
            ShapeDrawer(layer, palette, pixels).draw(shapes)
            return False
        if layer not in self._kept:
            self._kept[layer] = KeptMarks(layer, palette, pixels, shapes)
        self._kept[layer].lay_over(pixels)
        return True
