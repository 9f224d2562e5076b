"""From pixels of a frame to cells: the one under the pointer, and a box that is dragged."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import dist, floor
from typing import Any

import numpy as np

from golrec.analysis.objects import Catalogue, Object
from golrec.analysis.survey import WORK
from golrec.life import bodies
from golrec.life.cells import Cells
from golrec.life.lifehistory import as_life
from golrec.life.pattern import Pattern
from golrec.preview.film import Film
from golrec.render.pixels.cells import PixelCells
from golrec.render.shapes import Point
from golrec.scene.camera import Camera
from golrec.util.errors import InputError
from golrec.util.geometry import Box

_HALF = Fraction(1, 2)
_FEW_CELLS, _PATCH = 5000, 32  # of more cells, only a few patches of this side are searched
_GENERATIONS = 200  # for which active cells are watched

Pixel = tuple[int, int]


def describe_cell(pattern: Pattern, x: int, y: int) -> str:
    """Return in words what a pattern has at a cell: its state, and any object there."""
    state = int(bodies.grid(pattern.body, Box(x, y, 1, 1))[0, 0])
    words = f"state {state}" if state and pattern.rule.states > 2 else "alive" if state else "dead"
    near = Box(x, y, 1, 1).snapped(_PATCH).grown(2 * _PATCH)
    objects = _objects_in(pattern, near if pattern.live_body.population > _FEW_CELLS else None)
    around = [each for each in objects if each.bounds.contains(Box(x, y, 1, 1))]
    own = [each for each in around if each.cells.within(Box(x, y, 1, 1)).population]
    found = own if state else around
    return f"{words} ({found[0].orbit.species.in_words()})" if found else words


@lru_cache(maxsize=4)
def _objects_in(pattern: Pattern, box: Box | None) -> Sequence[Object]:
    """Return the objects in a box, or in the whole pattern; none if the rule has no objects."""
    with suppress(InputError):
        pattern = as_life(pattern)
        if box:
            ys, xs = np.nonzero(bodies.grid(pattern.body, box))
            pattern = replace(pattern, body=Cells.alive(xs + box.x, ys + box.y))
        return Catalogue(pattern).learn(pattern, _GENERATIONS, WORK / 8)[0].objects
    return ()


def pointed_at(film: Film, number: int, pixel: Pixel, start: Pixel) -> dict[str, Any] | None:
    """Return the cell at a pixel, and the box from that at `start`; None if that is in no panel."""
    layers = film.setup.figure.cell_layers
    layer = next((each for each in layers if each.box.contains(Box(*start, 1, 1))), None)
    if layer is None:
        return None
    panel, content = layer.number, film.content
    moment = film.moment(panel, number)
    cell, first = (_cell_at(layer, moment.camera, each) for each in (pixel, start))
    box = Box(*cell, 1, 1).union(Box(*first, 1, 1))
    names = [f"Panel {panel + 1}", content.panel_captions()[panel]] if content.is_grid else []
    return {
        "cell": "[{}, {}]".format(*cell),
        "panel": ": ".join(filter(None, names)),
        "words": describe_cell(film.pattern(panel, moment.generation), *cell),
        "box": "[{}, {}, {}, {}]".format(*box),
        "outline": _outline(layer, moment.camera, box),
    }


def _cell_at(layer: PixelCells, camera: Camera, pixel: Pixel) -> tuple[int, int]:
    """Return the cell whose middle is nearest to a pixel, which is first brought into the panel."""
    box = layer.box
    across = min(max(pixel[0], box.x), box.right - 1) + 0.5
    down = min(max(pixel[1], box.y), box.bottom - 1) + 0.5
    # On any lattice a row of cells is level, and both directions are linear.
    top, bottom = (layer.project(camera, camera.x, camera.y + h)[1] for h in (0, camera.height))
    y = camera.y + camera.height * Fraction((down - top) / (bottom - top))
    left, right = (layer.project(camera, camera.x + w, y)[0] for w in (0, camera.width))
    x = camera.x + camera.width * Fraction((across - left) / (right - left))

    def distance(cell: tuple[int, int]) -> float:
        return dist(layer.project(camera, cell[0] + _HALF, cell[1] + _HALF), (across, down))

    columns, rows = ([floor(at) + step for step in (0, -1, 1)] for at in (x, y))
    return min(product(columns, rows), key=distance)


def _outline(layer: PixelCells, camera: Camera, box: Box) -> tuple[Point, ...]:
    corners = (box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)
    slanted = layer.polygon_around(camera, Camera(*box))
    return slanted or tuple(layer.project(camera, *corner) for corner in corners)
