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
from golrec.util.geometry import Box, Window

FIXED_WORK, _TILE_WORK = 25, 0.4  # of a generation, in the units of `World.work`
_EXCHANGE_WORK = 300  # for the edges of a board
_NO_TILES = np.zeros((0, SIDE), np.uint64)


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
        self._walls = _NO_TILES
        self._halos_last = 0  # for so many more generations

    @property
    def tile_count(self) -> int:
        return len(self._keys)

    @property
    def area(self) -> int:
        return len(self._keys) * CORE**2

    def advance(self, generations: int, swept: _Swept | None = None) -> None:
        while generations > 0:
            if not self._halos_last:
                self._exchange_halos()
            if not len(self._keys):
                self.generation += generations
                return
            count = min(generations, self._halos_last)
            # A tile that gets the same input as last time will give the same core again.
            awake = self._awake if count == self._depth else self._everyone
            if swept:
                swept.follow(self._keys)
            _step_tiles(self._tiles, awake, self._walls, self._rule, count, swept)
            self.work += count * work_per_generation(len(awake))
            self._cores = cores_of(self._keys, self._tiles, self._inside)
            self._halos_last -= count
            self.generation += count
            generations -= count
            progress.pulse()

    def sweep(self, generations: int, window: Window) -> Array:
        """Advance, and return the dots that have a live cell now, or at any time on the way."""
        # A tile that sleeps repeats its last generations, so each must first be seen awake.
        self._last_input = self._last_input[:, :0]
        self._exchange_halos()
        box = self._local(window.box)
        near = tiling.overlapping(self._keys, box)
        swept = _Swept(box, self._keys[near], self._tiles[0, near])
        self.advance(generations, swept)
        cores = cores_of(swept.keys, swept.tiles[None], self._inside)
        return cores.density(box, window.cells_per_dot) > 0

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


class _Swept:
    """Tiles of the cells that have been alive, as far as they overlap a box."""

    places: Ints  # among them, of each tile that is running

    def __init__(self, box: Box, keys: Ints, tiles: Words) -> None:
        self._box, self.keys, self.tiles = box, keys, tiles

    def follow(self, running: Ints) -> None:
        """Find the places of the tiles with these keys, and add any that are missing."""
        self.places = tiling.find(self.keys, running)
        missing = running[self.places == len(self.keys)]
        if len(missing) and len(new := missing[tiling.overlapping(missing, self._box)]):
            before = np.searchsorted(self.keys, new)
            self.keys = np.insert(self.keys, before, new)
            self.tiles = np.insert(self.tiles, before, 0, axis=0)
            self.follow(running)


# Running tiles for a few generations, with numpy or with the C module.

_BATCH = 256  # tiles stepped at once: the kernel's temporaries then stay in the processor's cache
_WORTH_A_THREAD = 40_000  # tiles times generations


def _step_tiles(
    tiles: Words, awake: Ints, walls: Words, rule: LifeLike, generations: int, swept: _Swept | None
) -> None:
    """Run the `awake` tiles in place. No cell lives outside the `walls`, if there are any."""
    if native.speedups:
        awake = awake.astype(np.int64, copy=False)  # on a 32-bit machine, indices are narrower
        targets = (swept.tiles, swept.places.astype(np.int64)) if swept else (_NO_TILES, b"")
        rest = walls, program_in_c(rule, len(tiles)), generations, *targets
        if len(awake) * generations < _WORTH_A_THREAD:
            native.speedups.step(tiles, len(tiles), awake, *rest)
            return
        from golrec.util.threads import Threads

        first, second = np.array_split(awake, 2)
        with Threads(1) as other_core:
            wait = other_core.start(lambda: native.speedups.step(tiles, len(tiles), first, *rest))
            native.speedups.step(tiles, len(tiles), second, *rest)
            wait()
        return
    from golrec.life.engines.kernel import next_layers

    for start in range(0, len(awake), _BATCH):
        batch = awake[start : start + _BATCH]
        some = tiles.take(batch, axis=1)
        flat = some.reshape(len(tiles), -1)
        layers, inside = list(flat), walls[batch].ravel() if len(walls) else None
        lived = np.zeros_like(flat[0])
        # Each generation loses a word at both ends, which is only halo.
        for lost in range(1, generations + 1):
            layers = next_layers(rule, layers, lambda words: (words[:-2], words[1:-1], words[2:]))
            if inside is not None:
                layers[0] = layers[0] & inside[lost:-lost]
            if swept:
                lived[lost:-lost] |= layers[0]
        for target, layer in zip(flat, layers, strict=True):
            target[generations:-generations] = layer
        tiles[:, batch] = some
        if swept:
            is_swept = swept.places[batch] < len(swept.tiles)
            swept.tiles[swept.places[batch[is_swept]]] |= lived.reshape(-1, SIDE)[is_swept]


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
