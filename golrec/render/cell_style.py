"""The shape of a cell at any size: the gap beside it, and its corners."""

from collections.abc import Sequence

import numpy as np

from golrec.render.look import Look
from golrec.scene.camera import Exact
from golrec.util.arrays import Array

# The fewest pixels a cell at which each shows. Below 6, gaps would drown the cells.
_GAP_FROM, _DEMANDED_GRID_FROM, _CORNERS_FROM = 6, 2, 4
_CORNER_SHARE = {"rounded": 0.28, "circle": 0.5}  # radius, as a share of the side


class CellStyle:
    def __init__(self, look: Look, resting_sizes: Sequence[Exact]) -> None:
        options, self._resting = look.options, resting_sizes
        self._corner = _CORNER_SHARE.get(look.shape, 0)
        usual = look.theme.show_grid and not self._corner and not options.transparent
        self.has_grid = usual if options.grid is None else options.grid
        self._has_gap = self.has_grid or look.shape != "square"
        self._gap_from = _DEMANDED_GRID_FROM if options.grid else _GAP_FROM

    def gap(self, size: Exact) -> float:
        """Pixels to the right of a cell and below it: the grid's line, or room between shapes."""
        return self.fade(self._gap_from, size) if self._has_gap else 0

    def corner_share(self, size: Exact) -> float:
        return self._corner * self.fade(_CORNERS_FROM, size)

    def fade(self, threshold: int, size: Exact) -> float:
        """1 from `threshold` up and 0 below it wherever the camera rests; gradual on the way."""
        full = min([2 * threshold, *(rest for rest in self._resting if rest >= threshold)])
        none = max([threshold / 2, *(rest for rest in self._resting if rest < threshold)])
        return min(max(float((size - none) / (full - none)), 0), 1)


def beyond_straight(middles: Array, side: float, radius: float) -> Array:
    """For pixels along one side of a rounded square: how far into a corner their middles are."""
    beyond: Array = np.maximum(np.abs(middles - side / 2) - (side / 2 - radius), 0)
    return beyond


def rounded_coverage(down: Array, across: Array, radius: float) -> Array:
    """How much of each pixel the square covers, from `beyond_straight` for rows and columns."""
    inside: Array = np.clip(radius + 0.5 - np.sqrt(np.add.outer(down**2, across**2)), 0, 1)
    return inside
