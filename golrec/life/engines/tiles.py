"""The tiled engine: any `LifeLike` rule on any board, at a cost that follows the live area.

See `tiling` for the data layout.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from golrec import native
from golrec.life.board import Board
from golrec.life.cells import Cells
from golrec.life.engines import Engine, tiling
from golrec.life.engines.cores import Cores, cores_of, pack
from golrec.life.engines.tiling import CORE, EVERYWHERE, HALO, SIDE
from golrec.life.rules.lifelike import LIFE, LifeLike
from golrec.util import progress
from golrec.util.arrays import Array, Bytes, Ints, Words
from golrec.util.errors import JobError, WorldTooLargeError
from golrec.util.geometry import Box

FIXED_WORK, _TILE_WORK = 25, 0.4  # of a generation, in the units of `World.work`
_EXCHANGE_WORK = 300  # for the edges of a board


def work_per_generation(tiles: float) -> float:
    return FIXED_WORK + _TILE_WORK * tiles


class Tiles(Engine):
    """The engine that keeps a bit for each cell, in tiles."""

    def __init__(
        self, cells: Cells, rule: LifeLike, board: Board | None, generation: int, max_cells: int
    ) -> None:
        self.generation = generation
        self.work = 0.0
        self._rule, self._board, self._max_cells = rule, board, max_cells
        self._depth = board.ghost_depth(HALO) if board else HALO
        bounds = cells.bounds()
        if not tiling.can_address(bounds):
            raise JobError(f"the tiled engine holds patterns up to {tiling.REACH:,} cells across")
        near = bounds is None or max(map(abs, bounds)) < tiling.REACH // 2
        self._x, self._y = bounds.corner if bounds and not near else (0, 0)  # of tile keys
        self._layers = 1 if rule.states == 2 else 1 + (rule.states - 1).bit_length()
        self._inside = self._local(board.box).intersection(EVERYWHERE) if board else EVERYWHERE
        self._pinned: Ints | None = None
        if board and rule.births_from_nothing:
            self._check_size(board.box.area // CORE**2)
            self._pinned = tiling.keys_covering(self._inside)
        self._cores = pack(cells.moved(-self._x, -self._y), self._layers, self._check_size)
        self._keys = self._cores.keys
        self._awake = self._everyone = np.arange(0)  # tiles, by their place
        self._tiles = self._last_input = np.zeros((self._layers, 0, SIDE), np.uint64)
        self._walls: Words | None = None
        self._halos_last = 0  # for so many more generations

    @property
    def tile_count(self) -> int:
        return len(self._keys)

    @property
    def area(self) -> int:
        return len(self._keys) * CORE**2

    def advance(self, generations: int) -> None:
        while generations > 0:
            if not self._halos_last:
                self._exchange_halos()
            if not len(self._keys):
                self.generation += generations
                return
            count = min(generations, self._halos_last)
            # A tile that gets the same input as last time will give the same core again.
            awake = self._awake if count == self._depth else self._everyone
            _step_tiles(self._tiles, awake, self._walls, self._rule, count)
            self.work += count * work_per_generation(len(awake))
            self._cores = cores_of(self._keys, self._tiles, self._inside)
            self._halos_last -= count
            self.generation += count
            generations -= count
            progress.pulse()

    def sweep(self, generations: int, box: Box) -> Cells:
        """Advance, and return the cells of `box` that were alive at any generation on the way."""
        local, parts = self._local(box).intersection(self._inside), []
        while generations > 0 and local.area:
            self.advance(1)
            swept, rest = self._tiles.copy(), min(self._halos_last, generations - 1)
            for _ in range(rest):  # the tiles keep their places until the next exchange
                self.advance(1)
                swept |= self._tiles
            near = tiling.overlapping(self._keys, local)
            parts.append((self._keys[near], swept[:, near]))
            generations -= 1 + rest
        self.advance(generations)
        keys = tiling.distinct(np.concatenate([self._keys[:0], *(keys for keys, _ in parts)]))
        tiles = np.zeros((self._layers, len(keys), SIDE), np.uint64)
        for its_keys, swept in parts:
            tiles[:, keys.searchsorted(its_keys)] |= swept
        return cores_of(keys, tiles, local).unpack().moved(self._x, self._y)

    def _exchange_halos(self) -> None:
        board, cores = self._board, self._cores
        ghosts = self._ghosts(board) if board and board.kind != "P" else None
        keys = cores.reached_keys() if self._pinned is None else self._pinned
        if ghosts and self._pinned is None:
            keys = tiling.distinct(np.concatenate([keys, ghosts.reached_keys()]))
        self._check_size(len(keys))
        tiles = cores.with_halos(keys)
        if ghosts:
            tiles |= ghosts.with_halos(keys)
        self._awake = self._everyone = np.arange(len(keys))
        if self._last_input.size:
            self._awake = _changed_tiles(keys, tiles, self._keys, self._last_input)
        if board and board.kind == "P":
            self._walls = tiling.mask(keys, self._inside)
        self._keys, self._tiles, self._last_input = keys, tiles, tiles.copy()
        self._halos_last = self._depth
        self.work += (_EXCHANGE_WORK if board else 0) + _TILE_WORK * len(keys)

    def _ghosts(self, board: Board) -> Cores | None:
        rim = self._cores.outside(self._local(board.box.grown(-self._depth)))
        if not rim.population:
            return None
        ghosts = board.ghosts(rim.moved(self._x, self._y), self._depth)
        return pack(ghosts.moved(-self._x, -self._y), self._layers, self._check_size)

    def _check_size(self, tiles: int) -> None:
        if tiles * CORE**2 > self._max_cells:
            raise WorldTooLargeError(self._max_cells, self.generation, bool(self._board))

    def _local(self, box: Box) -> Box:
        return box.moved(-self._x, -self._y)

    @property
    def population(self) -> int:
        return self._cores.population()

    def bounds(self) -> Box | None:
        box = self._cores.bounds()
        return box and box.moved(self._x, self._y)

    def snapshot(self) -> Cells:
        return self._cores.unpack().moved(self._x, self._y)

    def cells_in(self, box: Box) -> Cells:
        return self._cores.within(self._local(box)).unpack().moved(self._x, self._y)

    def window(self, box: Box) -> Bytes:
        return self._cores.grid(self._local(box))

    def density(self, box: Box, zoom: int) -> Array:
        return self._cores.density(self._local(box), zoom)

    def fingerprint(self, box: Box) -> int:
        return self._cores.within(self._local(box)).fingerprint()


# Running tiles for a few generations, with numpy or with the C module.

_BATCH = 256  # tiles stepped at once: the kernel's temporaries then stay in the processor's cache
_WORTH_A_THREAD = 40_000  # tiles times generations


def _step_tiles(
    tiles: Words, awake: Ints, walls: Words | None, rule: LifeLike, generations: int
) -> None:
    """Run the `awake` tiles in place. No cell lives outside the `walls`."""
    if native.speedups:
        awake = awake.astype(np.int64, copy=False)  # on a 32-bit machine, indices are narrower
        program = program_in_c(rule, len(tiles))
        _step_in_c(tiles, awake, b"" if walls is None else walls, program, generations)
        return
    from golrec.life.engines.kernel import next_layers

    for first in range(0, len(awake), _BATCH):
        batch = awake[first : first + _BATCH]
        some = tiles.take(batch, axis=1)
        flat = some.reshape(len(tiles), -1)
        layers, inside = list(flat), None if walls is None else walls[batch].ravel()
        # Each generation loses a word at both ends, which is only halo.
        for lost in range(1, generations + 1):
            layers = next_layers(rule, layers, lambda words: (words[:-2], words[1:-1], words[2:]))
            if inside is not None:
                layers[0] = layers[0] & inside[lost:-lost]
        for target, layer in zip(flat, layers, strict=True):
            target[generations:-generations] = layer
        tiles[:, batch] = some


def _step_in_c(
    tiles: Words, awake: Ints, walls: Words | bytes, program: Array | bytes, generations: int
) -> None:
    def run(some: Ints) -> None:
        native.speedups.step(tiles, len(tiles), some, walls, program, generations)

    if len(awake) * generations < _WORTH_A_THREAD:
        run(awake)
        return
    from golrec.util.threads import Threads

    with Threads(1) as other_core:
        half = other_core.start(lambda: run(awake[: len(awake) // 2]))
        run(awake[len(awake) // 2 :])
        half()


@cache
def program_in_c(rule: LifeLike, layers: int) -> Array | bytes:
    """Return a rule as the C module takes it."""
    if rule == LIFE:  # which is written out in C
        return b""
    from golrec.life.engines.kernel import program_for

    return program_for(rule, layers)


def _changed_tiles(keys: Ints, tiles: Words, old_keys: Ints, old_tiles: Words) -> Ints:
    """Return the tiles that differ from the old ones of the same keys. A missing one is blank."""
    if native.speedups:
        found = np.empty(len(keys), np.int64)
        return found[: native.speedups.changed(keys, tiles, old_keys, old_tiles, len(tiles), found)]
    before = tiling.with_blank(old_tiles)[:, tiling.find(old_keys, keys)]
    return np.flatnonzero((tiles != before).any(axis=(0, 2)))
