"""From pixels of a frame to cells: the one under the pointer, and a box that is dragged."""

from fractions import Fraction
from itertools import product
from math import dist, floor
from typing import Any

from golrec.life import bodies
from golrec.life.pattern import Pattern
from golrec.preview.film import Film
from golrec.render.pixels.cells import PixelCells
from golrec.render.shapes import Point
from golrec.scene.camera import Camera
from golrec.util.geometry import Box

_HALF = Fraction(1, 2)

Pixel = tuple[int, int]


def describe_cell(pattern: Pattern, x: int, y: int) -> str:
    """Return in words what a pattern has at a cell."""
    state = int(bodies.grid(pattern.body, Box(x, y, 1, 1))[0, 0])
    if state and pattern.rule.states > 2:
        return f"state {state}"
    return "alive" if state else "dead"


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
