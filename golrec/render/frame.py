"""A Moment's cells as inks, in the windows that its outputs look through."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from golrec.scene.camera import Camera, Exact
from golrec.scene.timeline import Moment, Picture
from golrec.util.arrays import Array, Bytes
from golrec.util.geometry import Box

_QUADTREE_CORNER = 0, 1  # dots that line up with it are quick to count


class Window(NamedTuple):
    """A rectangle of dots. A dot is a cell, or a square of cells."""

    box: Box  # in cells
    cells_per_dot: int = 1  # along its side


@dataclass(frozen=True, eq=False)
class Frame:
    moment: Moment
    population: int
    inks: dict[Window, Bytes]
    counts: dict[Window, Array]  # live neighbours, where they are shown; -1 in a cell that has none


class Layer(NamedTuple):
    """A window as it lies in a picture."""

    window: Window
    dot: Exact  # its side, in pixels
    offset: tuple[Exact, Exact]  # pixels of the first dot that are out of view
    weight: Exact = 1
    across: Exact = 0  # the width of a hexagon, whose rows are `dot` apart; 0 for a square

    def slide(self, rows: Array) -> Array:
        """Pixels by which these rows of dots lie to the left of the first."""
        halves: Array = rows * float(self.across) / 2
        return np.floor(halves) if self.across % 1 == 0 else halves


def layers_of(picture: Picture, camera: Camera) -> tuple[Layer, ...]:
    """One, or two that fade into each other where the zoom is between two sizes of dot."""
    zoom = 1 / picture.scale(camera)
    if zoom <= 1:
        return (_layer(picture, camera, 1, (0, 0)),)
    if zoom.denominator == 1 and (not picture.glides or camera in picture.rests):
        return (_layer(picture, camera, int(zoom), camera.box[:2]),)
    # Dots keep their place in the world while the camera moves, or they would shimmer.
    power = 1 << floor(zoom).bit_length() - 1
    corners = {power: _QUADTREE_CORNER, 2 * power: _QUADTREE_CORNER}
    for rest in picture.rests:
        if (size := 1 / picture.scale(rest)).denominator == 1:
            corners[int(size)] = rest.box[:2]
    fine, coarse = max(s for s in corners if s <= zoom), min(s for s in corners if s > zoom)
    share = (zoom - fine) / (coarse - fine)
    return tuple(
        _layer(picture, camera, size, corners[size])._replace(weight=weight)
        for size, weight in ((fine, 1 - share), (coarse, share))
        if weight
    )


def _layer(picture: Picture, camera: Camera, size: int, corner: tuple[int, int]) -> Layer:
    """Of dots of that `size`, one of which begins at the cell `corner`."""
    scale = picture.scale(camera)
    dot = scale * size
    x, y = (at + (edge - at) // size * size for edge, at in zip(camera[:2], corner, strict=True))
    dx, dy = (camera.x - x) * scale, (camera.y - y) * scale
    if dot.denominator == 1:  # whole pixels stay crisp
        dx, dy = Fraction(floor(dx)), Fraction(floor(dy))
    across, down = ceil((picture.width + dx) / dot), ceil((picture.height + dy) / dot)
    return Layer(Window(Box(x, y, across * size, down * size), size), dot, (dx, dy))
