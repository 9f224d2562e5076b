"""The layout of the byte engine's data, and the ways in and out of it.

The plane is cut into squares, and only those with something in or near them exist. A tile is
such a square (the core) within a halo copied from its neighbours, a byte a cell. All tiles lie
end to end in one array, so a cell is one index there, and its neighbours are constant steps away.

A tile keeps its slot in the array until it is blank. The first and last slots stay blank: they
stand for missing tiles, and no step from a cell leads out of the array.
Keys are as in `tiling`, and count from a corner near the pattern.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import product
from operator import or_

import numpy as np

from golrec.life.board import Board
from golrec.life.cells import Cells
from golrec.life.engines import Engine, tiling
from golrec.life.engines.tiling import ROW_STEP
from golrec.life.rules.rule import Rule
from golrec.util.arrays import Array, Bytes, Ints
from golrec.util.geometry import Box, Point, union

COPY_WORK = 0.001  # for a cell that is copied or read, in the units of `World.work`

_DIRECTIONS = [(down, across) for down, across in product((-1, 0, 1), repeat=2) if down or across]
_NEIGHBOR_STEPS = np.array([[down * ROW_STEP + across] for down, across in _DIRECTIONS])
_BATCH_CELLS = 130_000  # handled at once, few enough to stay in the processor's cache


def keys_of(cells: Cells, core: int) -> Ints:
    return cells.ys // core * ROW_STEP + cells.xs // core


class ByteTiles:
    """The tiles of the byte engine, each in a slot of one array."""

    def __init__(
        self,
        origin: Point,
        core: int,
        halo: int,
        reach: int,
        field: Box,
        check: Callable[[int], None],
    ) -> None:
        """Only cells in `field` may change. `check` is told the area that is about to be held."""
        self.core, self.halo, self.side = core, halo, core + 2 * halo
        self._x, self._y = origin
        self._reach, self._field, self._check = reach, field, check
        self.inner = slice(halo, halo + core)
        self.states = np.zeros((2, self.side, self.side), np.uint8)
        # 255 for the cells that are stepped: those in the field whose neighbours are in the tile.
        self.stepped = np.zeros_like(self.states)
        self.swept: Array | None = None  # during a sweep, the cells that have been alive
        self.clock = 1  # goes up before each round of changes
        self.changed_at = np.zeros(2, np.int64)  # by slot
        self._keys = np.zeros(2, np.int64)
        self._free = np.zeros(0, np.int64)
        self.slots: Ints
        self._use(np.zeros(0, np.int64))

    def keys_of(self, cells: Cells) -> Ints:
        return keys_of(cells.moved(-self._x, -self._y), self.core)

    def local(self, box: Box) -> Box:
        """Return a box as it lies among the keys."""
        return box.moved(-self._x, -self._y)

    def find(self, keys: Ints) -> Ints:
        """Return the slot for each key, or 0."""
        return self._slots_then_blank[tiling.find(self._sorted_keys, keys)]

    def neighbors(self, slots: Ints) -> Ints:
        """Return the slots of the tiles' neighbours, as [direction, tile]."""
        return self.find(self._keys[slots] + _NEIGHBOR_STEPS)

    def corners(self, slots: Ints) -> tuple[Ints, Ints]:
        """Return the top-left cell of each core."""
        lefts, tops = tiling.corners(self._keys[slots], self.core)
        return lefts + self._x, tops + self._y

    def overlapping(self, box: Box) -> Ints:
        return self.slots[tiling.overlapping(self._sorted_keys, self.local(box), self.core)]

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
        """Return a copy of these tiles' cores, blank outside `box`."""
        cores = self.states[slots, self.inner, self.inner]
        return self.clipped(slots, cores, box) if box else cores

    def cells(self, slots: Ints, cores: Bytes) -> Cells:
        places = np.flatnonzero(cores != 0)
        rows, xs = np.divmod(places, self.core)
        tiles, ys = np.divmod(rows, self.core)
        lefts, tops = self.corners(slots)
        return Cells(lefts[tiles] + xs, tops[tiles] + ys, cores.ravel()[places])

    def places(self, cells: Cells) -> tuple[Ints, Ints, Ints]:
        """Return the slot, row and column of each cell, whose tile must exist."""
        rows, columns = (cells.ys - self._y) % self.core, (cells.xs - self._x) % self.core
        return self.find(self.keys_of(cells)), rows + self.halo, columns + self.halo

    def add(self, keys: Ints) -> Ints:
        """Make the tiles that are missing, and return their slots."""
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
        if self.swept is not None:
            blank = blank[~self.swept[blank].any(axis=(1, 2))]
        if len(blank):
            self._free = np.concatenate([blank, self._free])
            self._use(np.delete(self.slots, np.searchsorted(self._sorted_keys, self._keys[blank])))

    def _use(self, slots: Ints) -> None:
        """Make these the tiles that exist. They are kept in the order of their keys."""
        self.slots = slots[np.argsort(self._keys[slots], kind="stable")]
        self._sorted_keys = self._keys[self.slots]
        self._slots_then_blank = np.append(self.slots, 0)

    def _grow(self, count: int) -> None:
        def longer(array: Array) -> Array:
            return np.concatenate([array, np.zeros((count, *array.shape[1:]), array.dtype)])

        self._free = np.append(self._free, np.arange(count) + len(self._keys) - 1)
        self.states, self.stepped = longer(self.states), longer(self.stepped)
        self.changed_at, self._keys = longer(self.changed_at), longer(self._keys)
        if self.swept is not None:
            self.swept = longer(self.swept)

    def reached_keys(self, slots: Ints, neighbors: Ints) -> Ints:
        """Return the missing neighbours whose halos would hold a cell of these tiles."""
        keys: Ints = (self._keys[slots] + _NEIGHBOR_STEPS).ravel()
        missing = np.zeros(neighbors.shape, bool)
        missing.ravel()[tiling.overlapping(keys, self.local(self._field), self.core)] = True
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


class ByteReader(Engine):
    """The half of the byte engine that reads its tiles, as counts, bounds, cells and hashes.

    A survey asks at every generation, so counts and hashes are kept for each tile, and taken again
    only when it has changed.
    """

    def __init__(self, tiles: ByteTiles, rule: Rule, board: Board | None) -> None:
        self._tiles, self._rule, self._board, self.work = tiles, rule, board, 0.0
        self._counts = np.zeros((0, 2), np.int64)  # by slot: all cells, and live ones
        self._watched: Box | None = None
        self._hashes: dict[int, int] = {}  # by slot, of what lies in the watched box
        self._counted_at = self._hashed_at = 0

    def _cores(self, slots: Ints, box: Box | None = None) -> Iterator[tuple[Ints, Bytes]]:
        """Yield cores a batch at a time, blank off the board and outside `box`."""
        if self._board:
            box = self._board.box.intersection(box or self._board.box)
        return ((some, self._tiles.cores(some, box)) for some in self._tiles.batches(slots))

    def _alive(self, states: Bytes) -> Array:
        alive: Array = reduce(or_, (states == state for state in self._rule.live_states))
        return alive

    def _tallies(self) -> Array:
        """Return the cells in each tile, as [tile, (all, live)]."""
        tiles = self._tiles
        if missing := len(tiles.states) - len(self._counts):
            self._counts = np.pad(self._counts, ((0, missing), (0, 0)))
        for slots, cores in self._cores(tiles.changed_since(self._counted_at)):
            self._counts[slots] = [[np.count_nonzero(core)] for core in cores]
            if self._rule.has_annotations:
                self._counts[slots, 1] = [np.count_nonzero(core) for core in self._alive(cores)]
            self.work += cores.size * COPY_WORK / 4
        self._counted_at = tiles.clock
        return self._counts[tiles.slots]

    @property
    def population(self) -> int:
        return int(self._tallies()[:, 0].sum())

    @property
    def live_population(self) -> int:
        return int(self._tallies()[:, 1].sum())

    def bounds(self) -> Box | None:
        tiles, whole = self._tiles, None
        used = tiles.slots[self._tallies()[:, 0] > 0]
        if not len(used):
            return None
        corners = np.array(tiles.corners(used))
        outermost = (corners == corners.min(1)[:, None]) | (corners == corners.max(1)[:, None])
        for slots, cores in self._cores(used[outermost.any(axis=0)]):
            lefts, tops = tiles.corners(slots)
            steps = np.arange(tiles.core)
            xs = (lefts[:, None] + steps)[cores.max(axis=1) > 0]
            ys = (tops[:, None] + steps)[cores.max(axis=2) > 0]
            edges = xs.min(), ys.min(), xs.max() + 1, ys.max() + 1
            whole = union(whole, Box.from_edges(*map(int, edges)))
            self.work += cores.size * COPY_WORK
        return whole

    def snapshot(self) -> Cells:
        return self.cells_in(None)

    def cells_in(self, box: Box | None) -> Cells:
        tiles = self._tiles
        slots = tiles.overlapping(box) if box else tiles.slots
        return Cells.joined([tiles.cells(some, cores) for some, cores in self._cores(slots, box)])

    def window(self, box: Box) -> Bytes:
        tiles, grid = self._tiles, np.zeros((box.height, box.width), np.uint8)
        shown = box.intersection(self._board.box) if self._board else box
        slots = tiles.overlapping(shown) if shown.area else tiles.slots[:0]
        for slot, x, y in zip(slots, *tiles.corners(slots), strict=True):
            core = Box(int(x), int(y), tiles.core, tiles.core)
            part, whole = core.intersection(shown), core.grown(tiles.halo)
            grid[part.slices_in(box)] = tiles.states[slot][part.slices_in(whole)]
        return grid

    def fingerprint(self, box: Box) -> int:
        tiles, near = self._tiles, self._tiles.overlapping(box)
        if box != self._watched:
            self._watched, self._hashes, self._hashed_at = box, {}, 0
        for slots, cores in self._cores(near[tiles.changed_at[near] > self._hashed_at], box):
            for slot, core, x, y in zip(slots.tolist(), cores, *tiles.corners(slots), strict=True):
                self._hashes[slot] = hash((f"{x} {y}", core.tobytes())) if core.max() else 0
            self.work += cores.size * COPY_WORK
        self._hashed_at = tiles.clock
        return sum(map(self._hashes.__getitem__, near.tolist()))
