"""The tiled engine: any rule on any board, at a cost that follows the live area.

See `tiling` for the data layout.
"""

from __future__ import annotations

import numpy as np

from golrec.life.board import Board
from golrec.life.cells import Cells
from golrec.life.engines import tiling
from golrec.life.engines.kernel import age_dying, kernel_for
from golrec.life.engines.tiling import CORE, HALO, SIDE, Cores
from golrec.life.rules.rule import Rule
from golrec.util import limits, progress
from golrec.util.arrays import Array, Bytes, Ints, Words
from golrec.util.errors import JobError, WorldTooLargeError
from golrec.util.geometry import Box

_BATCH = 256  # tiles stepped at once: the kernel's temporaries then stay in the processor's cache
_CORE_ROWS = slice(HALO, HALO + CORE)
_FIXED_WORK, _TILE_WORK = 25, 0.4  # of a generation, in the units of `World.work`
_EXCHANGE_WORK = 300


def _rows(words: Words) -> tuple[Words, Words, Words]:
    return words[:-2], words[1:-1], words[2:]


def work_per_generation(tiles: float) -> float:
    return _FIXED_WORK + _TILE_WORK * tiles


def can_address(bounds: Box | None) -> bool:
    """Whether a pattern of this extent is within the reach of tile keys and 64-bit coordinates."""
    whole = Box.centered(0, 0).grown(2 * limits.COORDINATE)
    return bounds is None or (bounds.side < tiling.REACH and whole.contains(bounds))


class Tiles:
    def __init__(
        self, cells: Cells, rule: Rule, board: Board | None, generation: int, max_cells: int
    ) -> None:
        self.generation = generation
        self.work = 0.0
        self._rule, self._board, self._max_cells = rule, board, max_cells
        self._kernel = kernel_for(rule.table)
        self._depth = board.ghost_depth(HALO) if board else HALO
        bounds = cells.bounds()
        if not can_address(bounds):
            raise JobError(f"the tiled engine holds patterns up to {tiling.REACH:,} cells across")
        near = bounds is None or max(map(abs, bounds)) < tiling.REACH // 2
        self._x, self._y = bounds[:2] if bounds and not near else (0, 0)  # of tile keys
        self._layers = 1 if rule.states == 2 else 1 + (rule.states - 1).bit_length()
        self._pinned: Ints | None = None
        if board and rule.births_from_nothing:
            self._check_size(board.box.area // CORE**2)
            self._pinned = tiling.keys_covering(self._local(board.box))
        local = cells.moved(-self._x, -self._y)
        self._cores: Cores | None = Cores.pack(local, self._layers, self._check_size)
        self._keys = self._cores.keys
        self._tiles = self._last_input = np.zeros((self._layers, 0, SIDE), np.uint64)
        self._inside: Words | None = None
        self._awake: Array | None = None
        self._halos_last = 0  # for so many more generations
        self._watched: tuple[Box, Array, Words] | None = None

    @property
    def tile_count(self) -> int:
        return len(self._keys)

    def with_room_to_grow(self) -> Tiles:
        """Itself, if the pattern is well within the limit of the world's size."""
        self._check_size(3 * len(self._keys))
        return self

    def advance(self, generations: int) -> None:
        while generations > 0:
            if not self._halos_last:
                self._exchange_halos()
            if not len(self._keys):
                self.generation += generations
                return
            count = min(generations, self._halos_last)
            # A tile that gets the same input as last time will give the same core again.
            awake = self._awake if count == self._depth else None
            self._step(count, awake)
            self._cores = None
            self._halos_last -= count
            self.generation += count
            generations -= count
            progress.pulse()

    def _step(self, generations: int, awake: Array | None) -> None:
        total = len(self._keys) if awake is None else len(awake)
        self.work += generations * work_per_generation(total)
        for first in range(0, total, _BATCH):
            batch = slice(first, first + _BATCH) if awake is None else awake[first : first + _BATCH]
            tiles = np.ascontiguousarray(self._tiles[:, batch])
            flat = tiles.reshape(self._layers, -1)
            layers = list(flat)
            walls = None
            if self._inside is not None and self._board and self._board.kind == "P":
                walls = self._inside[batch].ravel()
            # Each generation loses a word at both ends, which is only halo.
            for lost in range(1, generations + 1):
                layers = self._next(layers)
                if walls is not None:
                    layers[0] = layers[0] & walls[lost:-lost]
            for target, layer in zip(flat, layers, strict=True):
                target[generations:-generations] = layer
            self._tiles[:, batch] = tiles

    def _next(self, layers: list[Words]) -> list[Words]:
        survivors = self._kernel(layers[0], _rows)
        if len(layers) == 1:
            return [survivors]
        alive, *counter = (layer[1:-1] for layer in layers)
        return age_dying(alive, survivors, counter, self._rule.states)

    def _exchange_halos(self) -> None:
        cores = self._whole()
        if self._board and self._board.kind != "P":
            cores = cores.merged(self._ghosts(cores, self._board))
        keys = cores.reached_keys() if self._pinned is None else self._pinned
        self._check_size(len(keys))
        tiles = cores.with_halos(keys)
        self._awake = None
        if self._last_input.size:
            before = tiling.with_blank(self._last_input)[:, tiling.find(self._keys, keys)]
            self._awake = np.flatnonzero((tiles != before).any(axis=(0, 2)))
        if self._board and (self._inside is None or not np.array_equal(keys, self._keys)):
            self._inside = tiling.mask(keys, self._local(self._board.box))
        self._keys, self._tiles, self._last_input = keys, tiles, tiles.copy()
        self._halos_last, self._watched = self._depth, None
        self.work += _EXCHANGE_WORK * bool(self._board) + _TILE_WORK * len(keys)

    def _ghosts(self, cores: Cores, board: Board) -> Cores:
        inland = tiling.mask(cores.keys, self._local(board.box.grown(-self._depth)))
        rim = Cores(cores.keys, cores.words & ~inland[:, _CORE_ROWS]).unpack()
        ghosts = board.ghosts(rim.moved(self._x, self._y), self._depth)
        return Cores.pack(ghosts.moved(-self._x, -self._y), self._layers, self._check_size)

    def _check_size(self, tiles: int) -> None:
        if tiles * CORE**2 > self._max_cells:
            raise WorldTooLargeError(self._max_cells, self.generation, bool(self._board))

    def _local(self, box: Box) -> Box:
        return box.moved(-self._x, -self._y)

    def _whole(self) -> Cores:
        if self._cores is None:
            words = self._tiles[:, :, _CORE_ROWS] & tiling.CORE_BITS
            if self._inside is not None:
                words &= self._inside[:, _CORE_ROWS]
            self._cores = Cores(self._keys, words)
        return self._cores

    def _near(self, box: Box) -> Cores:
        keys, words = self._whole()
        near = tiling.overlapping(keys, self._local(box))
        return Cores(keys[near], words[:, near])

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self._whole().occupied()).sum())

    def bounds(self) -> Box | None:
        box = self._whole().bounds()
        return box and box.moved(self._x, self._y)

    def snapshot(self) -> Cells:
        return self._whole().unpack().moved(self._x, self._y)

    def window(self, box: Box) -> Bytes:
        return self._near(box).grid(self._local(box))

    def density(self, box: Box, zoom: int) -> Array:
        local = self._local(box)
        return tiling.density(self._near(box).unpack().within(local), local, zoom)

    def fingerprint(self, box: Box) -> int:
        keys, words = self._whole()
        if self._watched is None or self._watched[0] != box:
            near = tiling.overlapping(keys, self._local(box))
            self._watched = box, near, tiling.mask(keys[near], self._local(box))[:, _CORE_ROWS]
        _, near, inside = self._watched
        seen = words[:, near] & inside
        used = seen.any(axis=(0, 2))
        return hash((keys[near[used]].tobytes(), seen[:, used].tobytes()))
