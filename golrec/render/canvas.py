"""Frames as pixels: indices into one palette."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from golrec.render.cell_style import CellStyle
from golrec.render.counts import count_shapes
from golrec.render.frame import Frame, Layer, Window, layers_of
from golrec.render.honeycomb import Honeycomb, slanted
from golrec.render.layout import Layout, picture_band
from golrec.render.look import TEXT, Look
from golrec.render.palette import Palette
from golrec.render.raster import Raster, difference
from golrec.render.resampling import Resampler
from golrec.render.shape_drawer import ShapeDrawer
from golrec.render.shapes import Patch, Point, Shape
from golrec.render.sprites import Sprites
from golrec.scene.camera import Exact
from golrec.scene.options import CameraOptions
from golrec.scene.timeline import Moment, Picture
from golrec.util import limits
from golrec.util.arrays import Bytes, Ints, cropped, extent
from golrec.util.font import Font
from golrec.util.geometry import Box, union

_TEXT_SHADES = 5
_NUMBERINGS = 4  # that are kept; rasters that share one are quick to compare


class Drawing(NamedTuple):
    raster: Raster
    changed: Box | None  # holds all that differs from the drawing before

    @property
    def pixels(self) -> Bytes:
        return self.raster.pixels


class _Drawn(NamedTuple):
    raster: Raster  # without what lies over the cells
    inks: Bytes
    geometry: object  # with the same again, only the dots whose inks differ need drawing
    band: list[Shape]
    has_overlay: bool


class Canvas:
    def __init__(self, look: Look, picture: Picture, asked: CameraOptions) -> None:
        self.look, self.picture, self.font = look, picture, Font(look.options.font)
        cells = picture.width, picture.height
        band, face = picture_band(look, self.font, picture.captions, asked, cells)
        self.width, self.height = asked.width or cells[0], asked.height or cells[1] + band.height
        limits.check_canvas(self.width, self.height)
        self.layout = Layout(look, face, band, (self.width, self.height), cells)
        self.palette = Palette(look.theme.dead, look.options.transparent)
        scales = [picture.scale(camera) for camera in picture.rests]
        self.style = CellStyle(look, scales)
        if look.has_own_states:  # they may be many, and matter more than any soft edge
            for color in (*look.inks[1:], *[look.theme.grid] * self.style.has_grid):
                self.palette.index(color)
        self._add_colors_of_shapes(bool(band.height))
        dots = dict.fromkeys(max(scale, Fraction(1)) for scale in scales)
        whole = [] if look.hexagons else [dot for dot in dots if dot % 1 == 0]
        self._sprites: dict[Exact, Sprites] = {
            dot: Sprites(look, self.style, self.palette, int(dot)) for dot in whole
        }
        blends = picture.glides or any(1 not in scale.as_integer_ratio() for scale in scales)
        self._resampler: Honeycomb | Resampler
        if look.hexagons:
            self._resampler = Honeycomb(look, self.style, self.palette, blends)
        elif blends:
            self._resampler = Resampler(look, self.style, self.palette)
        self._shapes = ShapeDrawer(look, self.font, self.palette)
        self._paper = np.zeros((self.height, self.width), np.uint8)  # only its band is used
        self._line_of = lru_cache(_NUMBERINGS)(self._number_lines)
        self._last: _Drawn | None = None
        self._layers: tuple[object, tuple[Layer, ...]] = None, ()

    def _add_colors_of_shapes(self, has_band: bool) -> None:
        look, palette = self.look, self.palette
        written_on = [*look.of_marks.values(), *range(len(look.inks) * look.options.counts)]
        pairs = [(ink, look.readable_on(ink)) for ink in written_on] + [(0, TEXT)] * has_band
        pairs += [(ink, 0) for ink in look.of_marks.values()]
        for ink in (ink for pair in pairs for ink in pair):
            palette.index(look.colors[ink])
        for under, over in pairs:
            palette.add_ramp(look.colors[under], look.colors[over], steps=_TEXT_SHADES)

    def layers(self, moment: Moment) -> tuple[Layer, ...]:
        if self._layers[0] != moment.camera:
            layers = layers_of(self.picture, moment.camera)
            if self.look.hexagons:
                layers = tuple(slanted(each, self.picture, moment.camera) for each in layers)
            self._layers = moment.camera, layers
        return self._layers[1]

    def windows(self, moment: Moment) -> list[Window]:
        return [layer.window for layer in self.layers(moment)]

    def overlay(self, frame: Frame) -> tuple[list[Shape], list[Shape]]:
        """What lies over the cells: their counts, and the marks."""
        layer, area = self.layers(frame.moment)[0], self.layout.area
        (box, size), (dx, dy) = layer.window, layer.offset

        def project(x: Exact, y: Exact) -> Point:
            column, row = Fraction(x - box.x, size), Fraction(y - box.y, size)
            across = column * (layer.across or layer.dot) - (2 * row - 1) * layer.across / 4
            return float(area.x + across - dx), float(area.y + row * layer.dot - dy)

        counts = count_shapes(frame, layer, area, self.style, self.look)
        return counts, self.layout.mark_shapes(frame, project)

    def draw(self, frame: Frame) -> Drawing:
        layout, last = self.layout, self._last
        layers, band = self.layers(frame.moment), layout.band_shapes(frame)
        inks = frame.inks[layers[0].window]
        geometry = inks.shape, [layer[1:] for layer in layers]
        sprites = self._sprites.get(layers[0].dot) if len(layers) == 1 else None
        dots: Box | None = extent(inks)
        if last and last.geometry == geometry and len(layers) == 1:
            raster = Raster(last.raster.lines.copy(), last.raster.line_of)
            dots = difference(inks, last.inks, extent(inks))
        else:
            line_of = self._line_of(sprites, int(layers[0].offset[1]) if sprites else 0)
            raster = Raster(np.zeros((line_of[-1] + 1, self.width), np.uint8), line_of)
        changed = self._draw_cells(raster, frame, layers, sprites, dots) if dots else None
        if layout.band_box.height:
            if not (last and last.band == band):
                self._shapes.draw(self._paper, [Patch(layout.band_box, 0), *band], layout.band_box)
                changed = union(changed, layout.band_box)
            raster.lines[-layout.band_box.height :] = cropped(self._paper, layout.band_box)
        counts, marks = self.overlay(frame) if frame.counts or frame.moment.marks else ([], [])
        self._last = _Drawn(raster, inks, geometry, band, bool(counts or marks))
        if counts or marks:
            raster = Raster(raster.part(layout.whole), self._line_of(None, 0))
            self._shapes.draw(raster.lines, counts, layout.area)
            self._shapes.draw(raster.lines, marks, layout.above_band)
        if last is None or last.has_overlay or counts or marks:
            changed = layout.whole
        return Drawing(raster, changed)

    def _number_lines(self, sprites: Sprites | None, hidden_rows: int) -> Ints:
        """A Raster's `line_of`, where so many rows of the first dots are out of view."""
        area, begins = self.layout.area, np.ones(self.height, bool)
        if sprites:
            rows = np.arange(hidden_rows + 1, hidden_rows + area.height)
            begins[area.y + 1 : area.bottom] = sprites.begins_line.take(rows % sprites.size)
        line_of: Ints = begins.cumsum() - 1
        return line_of

    def _draw_cells(
        self,
        raster: Raster,
        frame: Frame,
        layers: tuple[Layer, ...],
        sprites: Sprites | None,
        dots: Box,
    ) -> Box | None:
        """At least these `dots`. Returns where it drew."""
        area, layer = self.layout.area, layers[0]
        if not sprites:
            cropped(raster.lines, area)[:] = self._resampler.draw(frame, layers, *area[2:])
            return area
        inks, (dx, dy) = cropped(frame.inks[layer.window], dots), layer.offset
        place = Box(*(edge * sprites.size for edge in dots))
        place = place.moved(area.x - int(dx), area.y - int(dy))
        if not (seen := place.intersection(area)).area:
            return None
        target, drawn = raster.in_lines(seen), sprites.draw(inks, seen.y - place.y)
        cropped(raster.lines, target)[:] = cropped(drawn, Box(seen.x - place.x, 0, *target[2:]))
        return seen
