"""The engine for rule files and Larger than Life, on any board. See `byte_tiles` for its layout.

A cell can change only if a neighbour just did. Where few cells change, as in a circuit, they are
kept in a list and only their neighbours are looked up. Otherwise the tiles in which anything
changed are stepped whole.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from golrec.life.board import Board
from golrec.life.cells import Cells
from golrec.life.engines import tiling
from golrec.life.engines.byte_tiles import ByteTiles, keys_of
from golrec.life.engines.tiles import can_address
from golrec.life.rules.larger_than_life import LargerThanLife
from golrec.life.rules.lookup import LookupRule
from golrec.life.rules.rule import AnyRule
from golrec.util import progress
from golrec.util.arrays import Array, Bytes, Ints, bounding_box, run_starts
from golrec.util.errors import JobError, WorldTooLargeError
from golrec.util.geometry import Box, union

# Large tiles spend least on halos; small ones hold a long tape or scattered cells in least room.
_CORES = (112, 56, 28, 14)
_CORE_PER_HALO = 14
_CORE_PER_REACH = 4  # at least
_ROOMY_CELLS = 4_000_000  # the largest tiles are taken that hold the pattern in this area
_BATCH_CELLS = 130_000  # handled at once, few enough to stay in the processor's cache
_CELLS_PER_LISTED = 12  # a listed change costs as much as stepping this many cells
# In the units of `World.work`: a generation, an exchange of halos, and a cell copied or read.
_FIXED_WORK, _EXCHANGE_WORK, _COPY_WORK = 30, 250, 0.001


class ByteEngine:
    def __init__(
        self, cells: Cells, rule: AnyRule, board: Board | None, generation: int, max_cells: int
    ) -> None:
        assert isinstance(rule, LookupRule | LargerThanLife)
        self.generation, self.work = generation, 0.0
        self._rule, self._board, self._max_cells = rule, board, max_cells
        self._cell_work, self._fills_board = rule.work_per_cell, rule.births_from_nothing
        bounds = cells.bounds() or Box(0, 0, 0, 0)
        if not can_address(bounds) or bounds.side > tiling.REACH // 4:
            raise JobError(f"this rule runs patterns up to {tiling.REACH // 4:,} cells across")
        core = _core_side(cells.moved(-bounds.x, -bounds.y), rule.reach)
        depth = max(1, core // _CORE_PER_HALO // rule.reach)
        self._depth = board.ghost_depth(depth) if board else depth  # generations to an exchange
        if board:
            self._depth = min(self._depth, max(1, min(board.box[2:]) // rule.reach))
        halo = self._depth * rule.reach
        # A pattern or a board that fits in one tile is put in one.
        home = board.box if board and board.finite and board.box.side < 4 * core else bounds
        self._x, self._y = (
            start - max(halo, (core - size) // 2) for start, size in (home[::2], home[1::2])
        )
        self._inside = self._local(board.box) if board else None
        field = self._inside or Box(0, 0, 0, 0).grown(2 * tiling.REACH)
        if board and board.kind != "P":
            field = field.grown(halo - rule.reach)
        self._tiles = tiles = ByteTiles(core, halo, rule.reach, field, self._check_size)
        local = cells.moved(-self._x, -self._y)
        tiles.add(keys_of(local, core))
        if self._inside and self._fills_board:
            self._check_size(self._inside.area)
            whole = self._inside.snapped(core)
            ys, xs = np.mgrid[whole.y : whole.bottom : core, whole.x : whole.right : core]
            tiles.add(keys_of(Cells.alive(xs.ravel(), ys.ravel()), core))
        tiles.states[tiles.places(local)] = local.states
        self._clock = 1  # counts steps and exchanges; `generation` may be set from outside
        tiles.changed_at[tiles.slots] = self._clock
        self._stepped_at = self._exchanged_at = self._counted_at = self._hashed_at = 0
        self._fuel = 0  # generations for which the halos are still good
        self._changed: Ints | None = None  # cells, while they are few
        self._counts = np.zeros((0, 2), np.int64)  # by slot: all cells, and live ones
        self._watched: Box | None = None
        self._hashes: dict[int, int] = {}  # by slot, of what lies in the watched box
        if isinstance(rule, LookupRule):
            self._offsets = np.array(rule.offsets(tiles.side))[:, None]

    def _check_size(self, area: int) -> None:
        if area > self._max_cells:
            raise WorldTooLargeError(self._max_cells, self.generation, bool(self._board))

    def _local(self, box: Box) -> Box:
        return box.moved(-self._x, -self._y)

    def _changed_since(self, time: int) -> Ints:
        slots = self._tiles.slots
        return slots[self._tiles.changed_at[slots] > time]

    def _batches(self, slots: Ints) -> Iterator[Ints]:
        size = max(1, _BATCH_CELLS // self._tiles.side**2)
        return (slots[first : first + size] for first in range(0, len(slots), size))

    def advance(self, generations: int) -> None:
        for left in range(generations, 0, -1):
            if not self._fuel and not self._exchange_halos():
                self.generation += left
                return
            self._clock += 1
            if self._changed is None:
                self._step_tiles()
            else:
                self._step_listed(self._changed)
            self._stepped_at = self._clock - 1
            self._fuel -= 1
            self.generation += 1
            progress.pulse()

    def _step_tiles(self) -> None:
        tiles, awake = self._tiles, self._changed_since(self._stepped_at)
        area = len(awake) * tiles.side**2
        room = area // _CELLS_PER_LISTED // 2 if isinstance(self._rule, LookupRule) else -1
        listed = [awake[:0]]
        for slots in self._batches(awake):
            before = tiles.states[slots]
            flips = self._rule.stepped(before.reshape(-1, tiles.side)).reshape(before.shape)
            flips ^= before
            flips &= tiles.stepped[slots]
            tiles.states[slots] = before ^ flips
            tiles.changed_at[slots[flips.max(axis=(1, 2)) > 0]] = self._clock
            if room >= 0 and (room := room - int(np.count_nonzero(flips))) >= 0:
                listed.append(self._indices(slots, flips != 0))
        self._changed = np.concatenate(listed) if room >= 0 else None
        self.work += _FIXED_WORK + area * self._cell_work

    def _indices(self, slots: Ints, mask: Array) -> Ints:
        places, area = np.flatnonzero(mask), self._tiles.side**2
        indices: Ints = places + ((slots - np.arange(len(slots))) * area)[places // area]
        return indices

    def _step_listed(self, changed: Ints) -> None:
        rule, tiles = self._rule, self._tiles
        assert isinstance(rule, LookupRule)
        self.work += _FIXED_WORK + len(changed) * _CELLS_PER_LISTED * self._cell_work
        states = tiles.states.ravel()
        near = (changed + self._offsets).ravel()
        if rule.transitions.ground_is_fixed:
            near = near.compress(states.take(near) != 0)
        if len(states) < 1 << 31:
            near = near.astype(np.int32)  # sorts twice as fast
        near.sort()
        near = near.take(run_starts(near)).astype(np.int64)
        after = rule.outcomes(states.take(near + self._offsets))
        flipped = ((after ^ states.take(near)) & tiles.stepped.take(near) != 0).nonzero()[0]
        self._changed = changed = near.take(flipped)
        states[changed] = after.take(flipped)
        tiles.changed_at[changed // tiles.side**2] = self._clock

    def _exchange_halos(self) -> bool:
        """Whether anything can still change."""
        tiles, active = self._tiles, self._changed_since(self._exchanged_at)
        if not len(active):
            return False
        self._clock += 1
        if self._changed is not None:
            crowded = len(self._changed) * _CELLS_PER_LISTED > len(active) * tiles.side**2
            self._changed = None if crowded else self._changed
        if self._board and self._board.kind != "P":
            self._draw_ghosts(self._board)
            active = self._changed_since(self._exchanged_at)
        neighbors = tiles.neighbors(active)
        added = tiles.add(tiles.reached_keys(active, neighbors))
        stale = tiling.distinct(np.concatenate([[0], active, added, neighbors.ravel()]))[1:]
        for slots in self._batches(stale):
            self._overwrite(slots, tiles.with_fresh_halos(slots))
        if not self._fills_board:
            tiles.drop_blank(stale)
        self._exchanged_at, self._fuel = self._clock, self._depth
        self.work += _EXCHANGE_WORK + len(stale) * tiles.side**2 * _COPY_WORK
        return True

    def _overwrite(self, slots: Ints, fresh: Bytes) -> None:
        tiles = self._tiles
        differs = fresh != tiles.states[slots]
        tiles.states[slots] = fresh
        tiles.changed_at[slots[differs.any(axis=(1, 2))]] = self._clock
        if self._changed is not None:
            self._changed = np.concatenate([self._changed, self._indices(slots, differs)])

    def _draw_ghosts(self, board: Board) -> None:
        """Put the images of the cells near each edge outside the edge that it is joined to."""
        tiles, inside = self._tiles, self._local(board.box)
        inland = inside.grown(-tiles.halo)
        coast = tiles.not_within(inland)
        if not (tiles.changed_at[coast] > self._exchanged_at).any():
            return
        rim = tiles.cells(coast, tiles.cores(coast, inside) * ~tiles.mask(coast, inland))
        ghosts = board.ghosts(rim.moved(self._x, self._y), tiles.halo).moved(-self._x, -self._y)
        tiles.add(keys_of(ghosts, tiles.core))
        outer = np.sort(tiles.not_within(inside))
        fresh = tiles.states[outer]
        fresh[:, tiles.inner, tiles.inner] = tiles.cores(outer, inside)
        slots, rows, columns = tiles.places(ghosts)
        fresh[np.searchsorted(outer, slots), rows, columns] = ghosts.states
        self._overwrite(outer, fresh)
        self.work += _EXCHANGE_WORK + 4 * fresh.size * _COPY_WORK

    def _cores(self, slots: Ints, box: Box | None = None) -> Iterator[tuple[Ints, Bytes]]:
        """A batch at a time, blank off the board and outside `box`."""
        if box and self._inside:
            box = box.intersection(self._inside)
        return (
            (some, self._tiles.cores(some, box or self._inside)) for some in self._batches(slots)
        )

    def _tallies(self) -> Array:
        """[tile, (all, live)]. Only the tiles that have changed are counted again."""
        tiles, live_states = self._tiles, self._rule.live_states
        if missing := len(tiles.states) - len(self._counts):
            self._counts = np.pad(self._counts, ((0, missing), (0, 0)))
        for slots, cores in self._cores(self._changed_since(self._counted_at)):
            self._counts[slots] = [[np.count_nonzero(core)] for core in cores]
            if live_states:
                alive = np.logical_or.reduce([cores == state for state in live_states])
                self._counts[slots, 1] = [np.count_nonzero(core) for core in alive]
            self.work += cores.size * _COPY_WORK
        self._counted_at = self._clock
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
            for core, x, y in zip(cores, *tiles.corners(slots), strict=True):
                box = bounding_box(core)
                whole = union(whole, box and box.moved(int(x) + self._x, int(y) + self._y))
        return whole

    def _cells(self, box: Box | None) -> Iterator[Cells]:
        tiles = self._tiles
        slots = tiles.overlapping(box) if box else tiles.slots
        return (tiles.cells(some, cores) for some, cores in self._cores(slots, box))

    def snapshot(self) -> Cells:
        return Cells.joined(list(self._cells(None))).moved(self._x, self._y)

    def window(self, box: Box) -> Bytes:
        tiles, local = self._tiles, self._local(box)
        grid = np.zeros((box.height, box.width), np.uint8)
        shown = local.intersection(self._inside or local)
        slots = tiles.overlapping(shown) if shown.area else tiles.slots[:0]
        for slot, x, y in zip(slots, *tiles.corners(slots), strict=True):
            core = Box(int(x), int(y), tiles.core, tiles.core)
            part, whole = core.intersection(shown), core.grown(tiles.halo)
            grid[part.slices_in(local)] = tiles.states[slot][part.slices_in(whole)]
        return grid

    def density(self, box: Box, zoom: int) -> Array:
        local = self._local(box)
        return tiling.density(Cells.joined(list(self._cells(local))), local, zoom)

    def fingerprint(self, box: Box) -> int:
        tiles, local = self._tiles, self._local(box)
        if box != self._watched:
            self._watched, self._hashes, self._hashed_at = box, {}, 0
        near = tiles.overlapping(local)
        for slots, cores in self._cores(near[tiles.changed_at[near] > self._hashed_at], local):
            for slot, core, x, y in zip(slots.tolist(), cores, *tiles.corners(slots), strict=True):
                self._hashes[slot] = hash((f"{x} {y}", core.tobytes())) if core.any() else 0
            self.work += cores.size * _COPY_WORK
        self._hashed_at = self._clock
        return sum(self._hashes.get(slot, 0) for slot in near.tolist())


def _core_side(cells: Cells, reach: int) -> int:
    for core in _CORES:
        core = max(core, _CORE_PER_REACH * reach)
        if len(tiling.distinct(keys_of(cells, core))) * core**2 <= _ROOMY_CELLS:
            break
    return core
