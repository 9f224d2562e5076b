"""Inks to pixels as hexagons: each pixel belongs to the nearest cell, or to the line around it."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor

import numpy as np

from golrec.render.cell_style import CellStyle
from golrec.render.colors import mix
from golrec.render.frame import Frame, Layer, Window
from golrec.render.look import Look
from golrec.render.palette import Palette, mixed, packed, shares, unweighted
from golrec.scene.camera import Camera
from golrec.scene.hexagons import STRETCH
from golrec.scene.timeline import Picture
from golrec.util.arrays import Array, Bytes, Ints
from golrec.util.geometry import Box

_EDGE_SHADES = 4
_QUARTERS = [(x, y) for x in (0.25, 0.75) for y in (0.25, 0.75)]  # of a pixel


def slanted(layer: Layer, picture: Picture, camera: Camera) -> Layer:
    """The layer of hexagons that stands for this one of squares."""
    (box, size), dot, scale = layer.window, layer.dot, picture.scale(camera)
    across, top, rows = dot * _stretch(picture, scale), box.y - size, box.height // size + 2
    # From the middle of the picture to that of the first dot, in dots.
    down = Fraction(top - camera.y - Fraction(camera.height - size, 2), size)
    right = Fraction(box.x - camera.x - Fraction(camera.width - size, 2), size) - down / 2
    left = Fraction(picture.width - across, 2) + right * across
    skipped = floor(-left / across) - 1
    dx = -left - skipped * across
    if dot % 1 == across % 1 == 0:  # whole pixels stay crisp
        dx = Fraction(floor(dx))
    columns = ceil((picture.width + dx) / across + Fraction(rows, 2))
    window = Window(Box(box.x + skipped * size, top, columns * size, rows * size), size)
    return Layer(window, dot, (dx, layer.offset[1] + dot), layer.weight, across)


def _stretch(picture: Picture, scale: Fraction) -> Fraction:
    """Where the camera rests, a cell is a whole number of pixels wide; between, it is gradual."""
    rests = [picture.scale(rest) for rest in picture.rests]
    below = max((rest for rest in rests if rest <= scale), default=min(rests))
    above = min((rest for rest in rests if rest >= scale), default=max(rests))
    low, high = (max(floor(rest * STRETCH) / rest, Fraction(1)) for rest in (below, above))
    return low if below == above else low + (high - low) * (scale - below) / (above - below)


class Honeycomb:
    def __init__(self, look: Look, style: CellStyle, palette: Palette, blends: bool) -> None:
        """Where it `blends`, cells are not always a whole number of pixels apart."""
        self._style, self._palette, theme = style, palette, look.theme
        self._inks = np.array([packed(ink) for ink in look.inks])
        line = theme.grid if style.has_grid else theme.dead
        # A soft edge needs a known background.
        self._shades = shades = 1 if palette.transparent else _EDGE_SHADES
        self._tones = np.zeros((len(look.inks), shades + 1), np.uint8)
        self._tones[:, 0] = palette.index(line) if style.has_grid else 0
        for shade in range(shades, 0, -1):
            for number, ink in enumerate(look.inks):
                if number or not palette.transparent:
                    self._tones[number, shade] = palette.index(mix(line, ink, shade / shades))
        for color in reversed(look.inks) if blends and not palette.transparent else ():
            palette.add_ramp(theme.dead, color)
        self._last: tuple[object, Ints, Bytes] | None = None

    def draw(self, frame: Frame, layers: Sequence[Layer], width: int, height: int) -> Bytes:
        layer, inks = layers[0], frame.inks[layers[0].window]
        gap = self._style.gap(Fraction(layer.dot, layer.window.cells_per_dot))
        if len(layers) > 1 or not (gap or layer.dot % 1 == 0):
            colors = [self._averaged(frame, each, width, height) for each in layers]
            share = shares(float(layers[-1].weight))
            return self._palette.nearest(mixed(colors[0], colors[-1], share))
        geometry = inks.shape, layer[1:]
        if not (self._last and self._last[0] == geometry):
            # A line a pixel wide is crisp if it lies on the middles of pixels.
            dots, depth = _nearest(layer, width, height, 0.5 + gap / 2, 0.5)
            coverage = 1 - gap * (1 - np.minimum(depth, 1))
            self._last = geometry, dots, np.rint(coverage * self._shades).astype(np.uint8)
        _, dots, levels = self._last
        pixels: Bytes = self._tones[inks.take(dots), levels]
        return pixels

    def _averaged(self, frame: Frame, layer: Layer, width: int, height: int) -> Ints:
        colors = self._inks.take(frame.inks[layer.window])
        samples = (colors.take(_nearest(layer, width, height, *at)[0]) for at in _QUARTERS)
        return unweighted(np.asarray(sum(samples)), 2)


def _nearest(layer: Layer, width: int, height: int, x: float, y: float) -> tuple[Ints, Array]:
    """For that point of each pixel: its dot's place among all, and the pixels to the dot's edge."""
    across, dot, (box, size) = float(layer.across), float(layer.dot), layer.window
    xs = np.arange(width) + x + float(layer.offset[0])
    ys = (np.arange(height)[:, None] + y + float(layer.offset[1])) / dot - 0.5
    above = np.floor(ys).astype(np.int64)
    # Sideways, a point's place in a row of dots does not depend on its height.
    rows = np.arange(box.height // size)[:, None]
    places = (xs + layer.slide(rows)) / across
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
