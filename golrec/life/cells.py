"""A list of cells, as three parallel arrays."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from golrec.util import limits
from golrec.util.arrays import Array, Bytes, Ints
from golrec.util.geometry import Box

_ROW_FACTOR = 0x61C8864680B583EB  # odd, and such that places under 10^9 cells apart never collide
_LARGEST_IN_64_BITS = 1 << 62  # of numbers that are still to be added


class Cells:
    """Distinct cells in any order, which never change. State 1 is alive; higher ones are dying."""

    def __init__(self, xs: Ints, ys: Ints, states: Bytes) -> None:
        self.xs, self.ys, self.states = xs, ys, states
        self.population = len(xs)

    @classmethod
    def alive(cls, xs: Array | Sequence[int], ys: Array | Sequence[int]) -> Cells:
        return cls(np.asarray(xs, np.int64), np.asarray(ys, np.int64), np.ones(len(xs), np.uint8))

    @classmethod
    def from_grid(cls, grid: Array, left: int = 0, top: int = 0) -> Cells:
        used, (height, width) = grid != 0, grid.shape
        counts = np.count_nonzero(used, axis=1)
        limits.check(int(counts.sum()), limits.LIVE_CELLS, "live cells")
        rows = np.arange(height, dtype=np.int64)
        xs = np.flatnonzero(used).astype(np.int64, copy=False)
        states = grid.ravel().take(xs).astype(np.uint8, copy=False)
        xs -= (rows * width - left).repeat(counts)
        return cls(xs, (rows + top).repeat(counts), states)

    @classmethod
    def joined(cls, parts: Sequence[Cells]) -> Cells:
        parts = parts or [NO_CELLS]
        return cls(
            np.concatenate([part.xs for part in parts]),
            np.concatenate([part.ys for part in parts]),
            np.concatenate([part.states for part in parts]),
        )

    def state_counts(self) -> Array:
        """Return the number of cells in each of the 256 states."""
        return np.bincount(self.states, minlength=256)

    def restated(self, states: Bytes) -> Cells:
        """Return them with each state replaced by its entry in `states`, where 0 drops the cell."""
        replaced = states.take(self.states)
        return Cells(self.xs, self.ys, replaced).picked(replaced != 0)

    def bounds(self) -> Box | None:
        return self._bounds

    @cached_property
    def _bounds(self) -> Box | None:
        if not self.population:
            return None
        xs, ys = self.xs, self.ys
        return Box.from_edges(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)

    def cells(self) -> Cells:
        """Return itself, so that a list can stand wherever a quadtree can."""
        return self

    def picked(self, which: Array | slice) -> Cells:
        return Cells(self.xs[which], self.ys[which], self.states[which])

    def moved(self, dx: int, dy: int) -> Cells:
        if not self.population or dx == dy == 0:
            return self
        return Cells(self.xs + dx, self.ys + dy, self.states)

    def turned(self, degrees: int) -> Cells:
        """Return the cells turned clockwise by a multiple of 90. The bounds keep their corner."""
        box, xs, ys = self.bounds(), self.xs, self.ys
        for _ in range(degrees // 90 % 4):
            xs, ys = -ys, xs
        return Cells(xs, ys, self.states).placed_at(*box.corner) if box else self

    def flipped(self, axis: str) -> Cells:
        """Return the cells mirrored in place: "x" swaps left and right, "y" top and bottom."""
        box = self.bounds()
        xs, ys = (-self.xs, self.ys) if axis == "x" else (self.xs, -self.ys)
        return Cells(xs, ys, self.states).placed_at(*box.corner) if box else self

    def placed_at(self, x: int, y: int) -> Cells:
        """Return the cells moved so that the top-left corner of their bounds is at (x, y)."""
        box = self.bounds()
        return self.moved(x - box.x, y - box.y) if box else self

    def within(self, box: Box) -> Cells:
        return self.picked(self.are_within(box))

    def are_within(self, box: Box) -> Array:
        xs, ys = self.xs, self.ys
        return (xs >= box.x) & (xs < box.right) & (ys >= box.y) & (ys < box.bottom)

    def in_reading_order(self) -> Cells:
        """Return the cells sorted by row, then column. Of those at one place, the first is kept."""
        ordered = self.picked(np.lexsort((self.xs, self.ys)))
        first = np.ones(self.population, bool)
        first[1:] = (np.diff(ordered.xs) != 0) | (np.diff(ordered.ys) != 0)
        return ordered.picked(first)

    def same_as(self, other: Cells) -> bool:
        if self.population != other.population:
            return False
        a, b = self.in_reading_order(), other.in_reading_order()
        return bool((a.xs == b.xs).all() and (a.ys == b.ys).all() and (a.states == b.states).all())

    def among(self, other: Cells) -> Array:
        """Return, for each cell, whether `other` has a cell at the same place."""
        if not other.population:
            return np.zeros(self.population, bool)
        mine, theirs = self.places(), np.sort(other.places())
        found: Array = theirs.take(np.searchsorted(theirs, mine), mode="clip") == mine
        return found

    def without(self, other: Cells) -> Cells:
        return self.picked(~self.among(other))

    def places(self) -> Ints:
        """Return a number for each cell's place. That of a sum of places is the sum of theirs."""
        return self.ys * _ROW_FACTOR + self.xs  # it may wrap around

    def dots(self, box: Box, zoom: int) -> tuple[Ints, Ints]:
        """Return the row and column of each cell among the `zoom` x `zoom` squares of `box`."""
        exact = np.int64 if max(map(abs, box)) < _LARGEST_IN_64_BITS else object
        rows = (np.asarray(self.ys, exact) - box.y) // zoom
        columns = (np.asarray(self.xs, exact) - box.x) // zoom
        return np.asarray(rows, np.int64), np.asarray(columns, np.int64)

    def density(self, box: Box, zoom: int) -> Array:
        """Return the population of each `zoom` x `zoom` square of `box`, which holds them all."""
        rows, columns = self.dots(box, zoom)
        height, width = box.height // zoom, box.width // zoom
        return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)

    def highest(self, box: Box, zoom: int, ranks: Bytes) -> Bytes:
        """Return the highest rank among the cells of each square. `ranks` is indexed by state."""
        cells, dots = self.within(box), np.zeros(box.area // zoom**2, np.uint8)
        rows, columns = cells.dots(box, zoom)
        np.maximum.at(dots, rows * (box.width // zoom) + columns, ranks.take(cells.states))
        return dots.reshape(box.height // zoom, -1)

    def to_grid(self, box: Box) -> Bytes:
        limits.check(box.area, limits.GRID_CELLS, f"cells in a {box.width:,}x{box.height:,} grid")
        grid = np.zeros((box.height, box.width), np.uint8)
        inside = self.within(box).moved(-box.x, -box.y)
        grid[inside.ys, inside.xs] = inside.states
        return grid


def only(states: Collection[int]) -> Bytes:
    """Return the table for `restated` that puts cells in these states in 1, and drops the rest."""
    return np.isin(np.arange(256), [*states]).astype(np.uint8)


NO_CELLS = Cells.alive([], [])
