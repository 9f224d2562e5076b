"""What the byte engine's tiles hold. A survey asks at every generation, so counts and hashes are
kept for each tile, and taken again only when it has changed."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from golrec.life.cells import Cells
from golrec.life.engines.byte_tiles import COPY_WORK, ByteTiles
from golrec.util.arrays import Array, Bytes, Ints
from golrec.util.geometry import Box, union


class ByteReader:
    def __init__(
        self,
        tiles: ByteTiles,
        board: Box | None,
        live_states: tuple[int, ...] | None,
        spend: Callable[[float], None],
    ) -> None:
        self._tiles, self._board, self._live_states, self._spend = tiles, board, live_states, spend
        self._counts = np.zeros((0, 2), np.int64)  # by slot: all cells, and live ones
        self._watched: Box | None = None
        self._hashes: dict[int, int] = {}  # by slot, of what lies in the watched box
        self._counted_at = self._hashed_at = 0

    def _cores(self, slots: Ints, box: Box | None = None) -> Iterator[tuple[Ints, Bytes]]:
        """A batch at a time, blank off the board and outside `box`."""
        box = box.intersection(self._board or box) if box else self._board
        return ((some, self._tiles.cores(some, box)) for some in self._tiles.batches(slots))

    def _tallies(self) -> Array:
        """[tile, (all, live)]"""
        tiles = self._tiles
        if missing := len(tiles.states) - len(self._counts):
            self._counts = np.pad(self._counts, ((0, missing), (0, 0)))
        for slots, cores in self._cores(tiles.changed_since(self._counted_at)):
            self._counts[slots] = [[np.count_nonzero(core)] for core in cores]
            if self._live_states:
                alive = np.logical_or.reduce([cores == state for state in self._live_states])
                self._counts[slots, 1] = [np.count_nonzero(core) for core in alive]
            self._spend(cores.size * COPY_WORK / 4)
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
            self._spend(cores.size * COPY_WORK)
        return whole

    def cells(self, box: Box | None = None) -> Cells:
        tiles = self._tiles
        slots = tiles.overlapping(box) if box else tiles.slots
        return Cells.joined([tiles.cells(some, cores) for some, cores in self._cores(slots, box)])

    def window(self, box: Box) -> Bytes:
        tiles, grid = self._tiles, np.zeros((box.height, box.width), np.uint8)
        shown = box.intersection(self._board or box)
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
            self._spend(cores.size * COPY_WORK)
        self._hashed_at = tiles.clock
        return sum(map(self._hashes.__getitem__, near.tolist()))
