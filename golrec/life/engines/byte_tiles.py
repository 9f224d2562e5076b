"""The layout of the byte engine's data, and the ways in and out of it.

The plane is cut into squares, and only those with something in or near them exist. A tile is
such a square (the core) within a halo copied from its neighbours, a byte a cell. All tiles lie
end to end in one array, so a cell is one index there, and its neighbours are constant steps away.

A tile keeps its slot in the array until it is blank. The first and last
slots stay blank: they stand for missing tiles, and no step from a cell leads out of the array.
Coordinates here are relative to the first tile's corner; keys are as in `tiling`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from golrec.life.cells import Cells
from golrec.life.engines import tiling
from golrec.life.engines.tiling import ROW_STEP
from golrec.util.arrays import Array, Bytes, Ints
from golrec.util.geometry import Box

COPY_WORK = 0.001  # for a cell that is copied or read, in the units of `World.work`

_DIRECTIONS = [(down, across) for down, across in product((-1, 0, 1), repeat=2) if down or across]
_NEIGHBOR_STEPS = np.array([[down * ROW_STEP + across] for down, across in _DIRECTIONS])
_BATCH_CELLS = 130_000  # handled at once, few enough to stay in the processor's cache


def keys_of(cells: Cells, core: int) -> Ints:
    keys: Ints = cells.ys // core * ROW_STEP + cells.xs // core
    return keys


class ByteTiles:
    def __init__(
        self, core: int, halo: int, reach: int, field: Box, check: Callable[[int], None]
    ) -> None:
        """Only cells in `field` may change. `check` is told the area that is about to be held."""
        self.core, self.halo, self.side = core, halo, core + 2 * halo
        self._reach, self._field, self._check = reach, field, check
        self.inner = slice(halo, halo + core)
        self.states = np.zeros((2, self.side, self.side), np.uint8)
        # 255 for the cells that are stepped: those in the field whose neighbours are in the tile.
        self.stepped = np.zeros_like(self.states)
        self.clock = 1  # goes up before each round of changes
        self.changed_at = np.zeros(2, np.int64)  # by slot
        self._keys = np.zeros(2, np.int64)
        self._free = np.zeros(0, np.int64)
        self.slots: Ints
        self._use(np.zeros(0, np.int64))

    def find(self, keys: Ints) -> Ints:
        """The slot for each key, or 0."""
        slots: Ints = self._slots_then_blank[tiling.find(self._sorted_keys, keys)]
        return slots

    def neighbors(self, slots: Ints) -> Ints:
        """[direction, tile]"""
        return self.find(self._keys[slots] + _NEIGHBOR_STEPS)

    def corners(self, slots: Ints) -> tuple[Ints, Ints]:
        """The top-left cell of each core."""
        return tiling.corners(self._keys[slots], self.core)

    def overlapping(self, box: Box) -> Ints:
        return self.slots[tiling.overlapping(self._sorted_keys, box, self.core)]

    def changed_since(self, time: int) -> Ints:
        return self.slots[self.changed_at[self.slots] > time]

    def batches(self, slots: Ints) -> Iterator[Ints]:
        size = max(1, _BATCH_CELLS // self.side**2)
        return (slots[first : first + size] for first in range(0, len(slots), size))

    def not_within(self, box: Box) -> Ints:
        return self.slots[tiling.not_within(*self.corners(self.slots), self.core, box)]

    def clipped(self, slots: Ints, squares: Bytes, box: Box) -> Bytes:
        """Blank what lies outside `box`, in squares that are centred on these tiles."""
        side = squares.shape[1]
        lefts, tops = (corner - (side - self.core) // 2 for corner in self.corners(slots))
        for index in np.flatnonzero(tiling.not_within(lefts, tops, side, box)).tolist():
            square, whole = squares[index], Box(int(lefts[index]), int(tops[index]), side, side)
            rows, columns = whole.intersection(box).slices_in(whole)
            square[: rows.start] = square[rows.stop :] = 0
            square[:, : columns.start] = square[:, columns.stop :] = 0
        return squares

    def cores(self, slots: Ints, box: Box | None = None) -> Bytes:
        """A copy, blank outside `box`."""
        cores = self.states[slots, self.inner, self.inner]
        return self.clipped(slots, cores, box) if box else cores

    def cells(self, slots: Ints, cores: Bytes) -> Cells:
        places = np.flatnonzero(cores != 0)
        rows, xs = np.divmod(places, self.core)
        tiles, ys = np.divmod(rows, self.core)
        lefts, tops = self.corners(slots)
        return Cells(lefts[tiles] + xs, tops[tiles] + ys, cores.ravel()[places])

    def places(self, cells: Cells) -> tuple[Ints, Ints, Ints]:
        """The slot, row and column of each cell, whose tile must exist."""
        slots = self.find(keys_of(cells, self.core))
        return slots, cells.ys % self.core + self.halo, cells.xs % self.core + self.halo

    def add(self, keys: Ints) -> Ints:
        """Make the tiles that are missing, and give their slots."""
        keys = tiling.distinct(keys[self.find(keys) == 0])
        if not len(keys):
            return keys
        self._check((len(self.slots) + len(keys)) * self.core**2)
        if len(keys) > len(self._free):
            self._grow(len(keys) + len(self.slots) // 2)
        slots, self._free = self._free[: len(keys)], self._free[len(keys) :]
        self._keys[slots], self.changed_at[slots] = keys, self.clock
        self._use(np.concatenate([self.slots, slots]))
        trusted = slice(self._reach, -self._reach)
        everything = np.full((len(slots), *[self.side - 2 * self._reach] * 2), 255, np.uint8)
        self.stepped[slots, trusted, trusted] = self.clipped(slots, everything, self._field)
        return slots

    def drop_blank(self, slots: Ints) -> None:
        blank = slots[self.states[slots].max(axis=(1, 2)) == 0]
        if len(blank):
            self._free = np.concatenate([blank, self._free])
            self._use(np.delete(self.slots, np.searchsorted(self._sorted_keys, self._keys[blank])))

    def _use(self, slots: Ints) -> None:
        """These are the tiles now. They are kept in the order of their keys."""
        self.slots = slots[np.argsort(self._keys[slots], kind="stable")]
        self._sorted_keys = self._keys[self.slots]
        self._slots_then_blank = np.append(self.slots, 0)

    def _grow(self, count: int) -> None:
        def longer(array: Array) -> Array:
            return np.concatenate([array, np.zeros((count, *array.shape[1:]), array.dtype)])

        self._free = np.append(self._free, np.arange(count) + len(self._keys) - 1)
        self.states, self.stepped = longer(self.states), longer(self.stepped)
        self.changed_at, self._keys = longer(self.changed_at), longer(self._keys)

    def reached_keys(self, slots: Ints, neighbors: Ints) -> Ints:
        """The missing neighbours whose halos would hold a cell of these tiles."""
        keys: Ints = (self._keys[slots] + _NEIGHBOR_STEPS).ravel()
        missing = np.zeros(neighbors.shape, bool)
        missing.ravel()[tiling.overlapping(keys, self._field, self.core)] = True
        missing &= neighbors == 0
        exposed, halo = missing.any(axis=0), self.halo
        if not exposed.any():
            return keys[:0]
        slots = slots[exposed]
        cores = self.cores(slots)
        spans = {-1: slice(halo), 0: slice(None), 1: slice(-halo, None)}
        columns = {down: cores[:, rows].max(axis=1) for down, rows in spans.items()}
        reached = [columns[down][:, spans[across]].any(axis=1) for down, across in _DIRECTIONS]
        missing[:, exposed] &= reached
        return keys.compress(missing.ravel())

    def with_fresh_halos(self, slots: Ints) -> Bytes:
        tiles, core, halo = self.states[slots], self.core, self.halo
        targets = {-1: slice(halo), 0: self.inner, 1: slice(-halo, None)}
        sources = {-1: slice(core, core + halo), 0: self.inner, 1: slice(halo, 2 * halo)}
        for (down, across), beside in zip(_DIRECTIONS, self.neighbors(slots), strict=True):
            band = self.states[beside, sources[down], sources[across]]
            tiles[:, targets[down], targets[across]] = band
        return tiles
