"""Frames as pixels: indices into one palette."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from golrec.render.cell_style import CellStyle
from golrec.render.frame import Frame, Layer, Window, layers_of
from golrec.render.layout import Band, Layout, Text
from golrec.render.lettering import Lettering
from golrec.render.look import Look
from golrec.render.palette import Palette
from golrec.render.resampling import Resampler
from golrec.render.sprites import Sprites
from golrec.scene.options import CameraOptions
from golrec.scene.timeline import Moment, Picture
from golrec.util import limits
from golrec.util.arrays import Bytes, bounding_box, extent
from golrec.util.geometry import Box, union


class Drawing(NamedTuple):
    pixels: Bytes
    changed: Box | None  # holds all that differs from the drawing before


class _Drawn(NamedTuple):
    pixels: Bytes
    inks: Bytes
    geometry: object  # with the same again, only the dots whose inks differ need drawing
    texts: list[Text]


class Canvas:
    def __init__(self, look: Look, picture: Picture, size: CameraOptions) -> None:
        options, theme = look.options, look.theme
        self.look, self.picture = look, picture
        self.lettering = Lettering(options.font)
        width = size.width or picture.width
        band = Band(self.lettering, width, picture.captions, bool(options.status))
        self.layout = Layout((picture.width, picture.height), width, picture.height, band)
        self.width, self.height = self.layout.whole[2:]
        limits.check_canvas(self.width, self.height)
        self.palette = Palette(theme.dead, options.transparent)
        scales = [picture.scale(camera) for camera in picture.rests]
        self.style = CellStyle(look, scales)
        dots = dict.fromkeys(max(scale, Fraction(1)) for scale in scales)
        self._sprites = {
            int(dot): Sprites(look, self.style, self.palette, int(dot))
            for dot in dots
            if dot.denominator == 1
        }
        if band.height:
            self._band_colors = np.array(
                [*map(self.palette.index, (theme.dead, theme.text))], np.uint8
            )
        if picture.glides or any(1 not in scale.as_integer_ratio() for scale in scales):
            self._resampler = Resampler(look, self.style, self.palette)
        self._last: _Drawn | None = None
        self._layers: tuple[object, tuple[Layer, ...]] = None, ()

    def layers(self, moment: Moment) -> tuple[Layer, ...]:
        if self._layers[0] != moment.camera:
            self._layers = moment.camera, layers_of(self.picture, moment.camera)
        return self._layers[1]

    def windows(self, moment: Moment) -> list[Window]:
        return [layer.window for layer in self.layers(moment)]

    def draw(self, frame: Frame) -> Drawing:
        whole, area, last = self.layout.whole, self.layout.area, self._last
        layers, texts = self.layers(frame.moment), self.layout.texts(frame)
        inks = frame.inks[layers[0].window]
        geometry = inks.shape, [layer[1:] for layer in layers]
        pixels = last.pixels.copy() if last else np.zeros((self.height, self.width), np.uint8)
        dots: Box | None = extent(inks)
        if last and last.geometry == geometry and len(layers) == 1:
            dots = bounding_box(inks != last.inks)
        changed = None
        if dots and len(layers) == 1 and layers[0].dot in self._sprites:
            changed = self._draw_sprites(pixels, inks, dots, layers[0])
        elif dots:
            pixels[area.slices_in(whole)] = self._resampler.draw(frame, layers, *area[2:])
            changed = area
        if self.layout.band_box.height and not (last and last.texts == texts):
            pixels[self.layout.band_box.slices_in(whole)] = self._band_colors.take(self.band(texts))
            changed = union(changed, self.layout.band_box)
        self._last = _Drawn(pixels, inks, geometry, texts)
        return Drawing(pixels, changed if last else whole)

    def _draw_sprites(self, pixels: Bytes, inks: Bytes, dots: Box, layer: Layer) -> Box | None:
        size, area = int(layer.dot), self.layout.area
        dx, dy = map(int, layer.offset)
        place = Box(*(edge * size for edge in dots)).moved(area.x - dx, area.y - dy)
        seen = place.intersection(area)
        drawn = self._sprites[size].draw(inks[dots.slices_in(extent(inks))])
        pixels[seen.slices_in(self.layout.whole)] = drawn[seen.slices_in(place)]
        return seen if seen.area else None

    def band(self, texts: list[Text]) -> Bytes:
        """The strip below the cells, 1 where there is text."""
        box = self.layout.band_box
        mask = np.zeros((box.height, box.width), np.uint8)
        for x, y, words in texts:
            line = self.lettering.fitted_line((words,), max(1, box.width - 2 * x))
            mask[y - box.y :, x:][: len(line), : line.shape[1]] = line
        return mask
