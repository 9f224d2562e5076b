"""From pixels of a frame to cells: the one under the pointer, and a box that is dragged."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from math import dist, floor
from typing import Any, NamedTuple

import numpy as np

from golrec.analysis.catalogue import Catalogue
from golrec.analysis.findings import Kind
from golrec.analysis.objects import Object
from golrec.analysis.pieces import PieceFinder
from golrec.analysis.species import Species
from golrec.analysis.survey import WORK
from golrec.life import bodies
from golrec.life.cells import Cells
from golrec.life.lifehistory import as_life
from golrec.life.pattern import Pattern
from golrec.preview.film import Film
from golrec.render.pixels.cells import PixelCells
from golrec.scene.camera import Camera
from golrec.util import limits
from golrec.util.errors import InputError, collecting_notes
from golrec.util.geometry import Box, Point

_HALF = Fraction(1, 2)
_FEW_CELLS, _PATCH = 5000, 32  # of more cells, only a few patches of this side are searched
# Generations for which active cells are watched for objects, and the work allowed for it.
_GLANCE, _CLOSE_LOOK = (5, WORK / 100), (200, WORK / 8)


class Spot(NamedTuple):
    """A pixel of one frame."""

    frame: int
    pixel: Point


class Pointing(NamedTuple):
    """Where a drag began, and where the pointer is. Without a drag, the two are the same."""

    start: Spot
    end: Spot
    closely: bool  # there is time to search for objects, as nothing plays


class Pointer:
    """The teller of what a film has under the pointer."""

    def __init__(self, film: Film) -> None:
        self._film = film
        self._inspectors = [_Inspector(panel.pattern) for panel in film.panels]

    def facts(self, pointing: Pointing) -> dict[str, Any] | None:
        """Return what the page shows of the cell and the box; None if it began in no panel."""
        film, (start, end, closely) = self._film, pointing
        pressed, layers = Box(*start.pixel, 1, 1), film.setup.figure.cell_layers
        layer = next((each for each in layers if each.box.contains(pressed)), None)
        if layer is None:
            return None
        panel = layer.number
        moment = film.moment(panel, end.frame)
        first = _cell_at(layer, film.moment(panel, start.frame).camera, start.pixel)
        cell = _cell_at(layer, moment.camera, end.pixel)
        box = Box(*cell, 1, 1).union(Box(*first, 1, 1))
        pattern = film.pattern(panel, moment.generation)
        corners = (box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)
        slanted = layer.polygon_around(moment.camera, Camera(*box))
        return {
            "cell": str(list(cell)),
            "box": str(list(box)),
            "panel": film.panel_name(panel),
            "words": self._inspectors[panel].describe(pattern, cell, closely),
            "outline": slanted or [layer.project(moment.camera, *corner) for corner in corners],
        }


class _Inspector:
    """The finder of the object and the piece at a cell, in any generation of one pattern."""

    def __init__(self, pattern: Pattern) -> None:
        self._catalogue: Catalogue | None = None
        self._objects = lru_cache(maxsize=4)(self._search)
        named = [piece for piece in pattern.pieces if piece.name]
        self._pieces = cache(lambda: PieceFinder(pattern, named[: limits.COLORED_PIECES]))

    def describe(self, pattern: Pattern, cell: Point, closely: bool) -> str:
        """Return such words as "alive (glider), piece A"."""
        place = Box(*cell, 1, 1)
        state = int(bodies.grid(pattern.body, place)[0, 0])
        if pattern.clip:
            return pattern.clip.values[state].name or pattern.clip.values[state].key or "ground"
        words = "dead"
        if state:
            words = f"state {state}" if pattern.rule.states > 2 else "alive"
        is_large = pattern.live_body.population > _FEW_CELLS
        near = place.snapped(_PATCH).grown(2 * _PATCH) if is_large else None
        with suppress(InputError):  # the rule has no objects
            for each in self._objects(pattern, near, closely):
                if each.bounds.contains(place) and (not state or _has(each.cells, place)):
                    words += f" ({_name_or_kind(each.species, each.cells.population)})"
                    break
        with suppress(InputError), collecting_notes([]):  # too many cells; notes are the load's
            for piece, cells in self._pieces().at(pattern) if state else ():
                if _has(cells, place):
                    words += f", piece {piece.name}"
        return words

    def _search(self, pattern: Pattern, box: Box | None, closely: bool) -> Sequence[Object]:
        """Return the objects in a box, or in the whole pattern."""
        pattern = as_life(pattern)
        if box:
            ys, xs = np.nonzero(bodies.grid(pattern.body, box))
            pattern = replace(pattern, body=Cells.alive(xs + box.x, ys + box.y))
        catalogue = self._catalogue or Catalogue(pattern)
        self._catalogue = None  # if it is interrupted, it may have missed a species for good
        generations, work = _CLOSE_LOOK if closely else _GLANCE
        census, _ = catalogue.learn(pattern, generations, work)
        self._catalogue = catalogue
        return census.objects


def _has(cells: Cells, place: Box) -> bool:
    return cells.within(place).population > 0


def _name_or_kind(species: Species, population: int) -> str:
    if species.name:
        return species.name
    if species.kind == Kind.STILL_LIFE:
        return f"still life of {population:,} cells"
    return f"{species.kind.value} of period {species.period:,}"


def _cell_at(layer: PixelCells, camera: Camera, pixel: Point) -> Point:
    """Return the cell whose middle is nearest to a pixel, which is first brought into the panel."""
    box, (across, down) = layer.box, pixel
    middle_x = min(max(across, box.x), box.right - 1) + 0.5
    middle_y = min(max(down, box.y), box.bottom - 1) + 0.5
    # On any lattice a row of cells is level, and both directions are linear.
    _, top = layer.project(camera, camera.x, camera.y)
    _, bottom = layer.project(camera, camera.x, camera.y + camera.height)
    y = camera.y + camera.height * Fraction((middle_y - top) / (bottom - top))
    left, _ = layer.project(camera, camera.x, y)
    right, _ = layer.project(camera, camera.x + camera.width, y)
    x = camera.x + camera.width * Fraction((middle_x - left) / (right - left))

    def distance(cell: Point) -> float:
        column, row = cell
        return dist(layer.project(camera, column + _HALF, row + _HALF), (middle_x, middle_y))

    around = [(floor(x) + dx, floor(y) + dy) for dx, dy in product((0, -1, 1), repeat=2)]
    return min(around, key=distance)
