"""Moving, joining and comparing patterns, whether they are lists of cells or quadtrees."""

from collections.abc import Sequence

import numpy as np

from golrec.life.cells import Cells
from golrec.life.quadtree import Tree, combined
from golrec.util import limits
from golrec.util.arrays import Bytes
from golrec.util.geometry import Box

Body = Cells | Tree
_MOST_HASHED = 100_000  # cells; a larger body is hashed by its population and bounds


def expanded(body: Body) -> Cells:
    """Return a body's cells for an edit, unless it is a tree that holds too many."""
    if isinstance(body, Tree):
        advice = "a macrocell pattern so large can only stay as it is"
        limits.check(body.population, limits.EXPANDED_CELLS, "cells to move one by one", advice)
    return body.cells()


def moved(body: Body, dx: int, dy: int) -> Body:
    if not (box := body.bounds()) or dx == dy == 0:
        return body
    box = box.moved(dx, dy)
    limits.check_coordinate(box.reach)
    return expanded(body).moved(dx, dy)


def joined(bodies: Sequence[Body]) -> tuple[Body, int]:
    """Return all the cells as one body, and how many fell on another. There, the first stays."""
    bodies = [body for body in bodies if body.population]
    if len(bodies) == 1:
        return bodies[0], 0
    total = sum(body.population for body in bodies)
    limits.check(total, limits.LIVE_CELLS, "live cells")
    cells = Cells.joined([*map(expanded, bodies)]).in_reading_order()
    return cells, total - cells.population


def grid(body: Body, box: Box) -> Bytes:
    """Return the states in `box`. Of a tree, only what lies there is expanded."""
    if isinstance(body, Cells) or not box.area:
        return body.cells().to_grid(box)
    limits.check(box.area, limits.GRID_CELLS, f"cells in a {box.width:,}x{box.height:,} grid")
    return body.window(box)


def digest(body: Body) -> int:
    """Return a hash that is the same for the same cells, in either form."""
    bounds = body.bounds()
    if body.population > _MOST_HASHED or (bounds and bounds.reach > limits.COORDINATE):
        return hash((body.population, bounds))
    cells = body.cells().in_reading_order()
    return hash((cells.xs.tobytes(), cells.ys.tobytes()))


def same_cells(first: Body, second: Body) -> bool:
    if (first.population, first.bounds()) != (second.population, second.bounds()):
        return False
    if isinstance(first, Cells) or isinstance(second, Cells):
        return first.cells().same_as(second.cells())
    return not combined(np.bitwise_xor, first, second).population
