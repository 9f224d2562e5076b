"""The engine for rule files and Larger than Life, on any board. See `byte_tiles` for its layout.

A cell can change only if a neighbour just did. Where few cells change, as in a circuit, they are
kept in a list and only their neighbours are looked up. Otherwise the tiles in which anything
changed are stepped whole.
"""

from __future__ import annotations

import numpy as np

from golrec.life.board import Board
from golrec.life.cells import Cells
from golrec.life.engines import tiling
from golrec.life.engines.byte_tiles import COPY_WORK, ByteReader, ByteTiles, keys_of
from golrec.life.rules.larger_than_life import LargerThanLife
from golrec.life.rules.lookup import LookupRule
from golrec.life.rules.rule import Rule
from golrec.util import progress
from golrec.util.arrays import Array, Bytes, Ints, run_starts
from golrec.util.errors import JobError, WorldTooLargeError
from golrec.util.geometry import Box, Window, ceil_div

# Large tiles spend least on halos; small ones hold a long tape or scattered cells in least room.
_CORES = (112, 56, 28, 14)
_WIDEST = tiling.REACH // 4  # cells, since these tiles may be narrow
_CORE_PER_HALO = 14
_CORE_PER_REACH = 4  # at least
_ROOMY_CELLS = 4_000_000  # the largest tiles are taken that hold the pattern in this area
_FITTED_TILES = 8  # on a board narrower than this many, tiles are sized to divide it evenly
_ONE_TILE_CELLS = 400_000
_CELLS_PER_LISTED = 30  # a listed change costs as much as stepping this many cells
_FIXED_WORK, _EXCHANGE_WORK = 30, 250  # of a generation and an exchange, as in `World.work`


class ByteEngine(ByteReader):
    """The engine that keeps a byte for each cell."""

    _rule: LookupRule | LargerThanLife

    def __init__(
        self, cells: Cells, rule: Rule, board: Board | None, generation: int, max_cells: int
    ) -> None:
        assert isinstance(rule, LookupRule | LargerThanLife)
        if not tiling.can_address(cells.bounds(), _WIDEST):
            raise JobError(f"on tiles, this rule runs patterns up to {_WIDEST:,} cells across")
        self.generation, self._max_cells, self._board = generation, max_cells, board
        core, self._depth, home = _layout(cells, rule.reach, board, max_cells)
        halo = self._depth * rule.reach
        x = home.x - max(halo, (core - home.width) // 2)
        y = home.y - max(halo, (core - home.height) // 2)
        if is_one_tile := board is not None and _is_one_tile(board, max_cells):
            core, (x, y) = board.box.side, board.box.corner
        field = board.box if board else Box(x, y, 0, 0).grown(2 * tiling.REACH)
        if board and board.kind != "P":
            field = field.grown(halo - rule.reach)
        tiles = ByteTiles((x, y), core, halo, rule.reach, field, self._check_size)
        super().__init__(tiles, rule, board)
        self._cell_work, self._fills_board = rule.work_per_cell, rule.births_from_nothing
        tiles.add(tiles.keys_of(cells))
        if board and (self._fills_board or is_one_tile):
            self._check_size(board.box.area)
            tiles.add(tiling.keys_covering(tiles.local(board.box), core))
        tiles.states[tiles.places(cells)] = cells.states
        self._ghost_sources = _ghost_sources(board, halo) if board and is_one_tile else None
        self._stepped_at = self._exchanged_at = 0  # on the tiles' clock
        self._halos_last = 0  # for so many more generations
        self._changed: Ints | None = None  # cells, while they are few
        if isinstance(rule, LookupRule):
            self._offsets = np.array(rule.diagram.offsets(tiles.side))[:, None]

    def _check_size(self, area: int) -> None:
        if area > self._max_cells:
            raise WorldTooLargeError(self._max_cells, self.generation, bool(self._board))

    @property
    def area(self) -> int:
        return len(self._tiles.slots) * self._tiles.core**2

    def advance(self, generations: int) -> None:
        for left in range(generations, 0, -1):
            if not self._halos_last and not self._exchange_halos():
                self.generation += left
                return
            self._tiles.clock += 1
            if self._changed is None:
                self._step_tiles()
            else:
                self._step_listed(self._changed)
            self._stepped_at = self._tiles.clock - 1
            self._halos_last -= 1
            self.generation += 1
            progress.pulse()

    def sweep(self, generations: int, window: Window) -> Array:
        """Advance, and return the dots that have a live cell now, or at any time on the way."""
        tiles = self._tiles
        tiles.swept = self._alive(tiles.states)
        self._exchanged_at = 0  # so the blank tiles that the last sweep kept are dropped
        self.advance(generations)
        box = window.box.intersection(self._board.box) if self._board else window.box
        is_covered = np.zeros((window.dots.height, window.dots.width), bool)
        for slots in tiles.batches(tiles.overlapping(box)):
            cells = tiles.cells(slots, tiles.swept[slots, tiles.inner, tiles.inner])
            is_covered[cells.within(box).dots(*window)] = True
        tiles.swept = None
        return is_covered

    def _step_tiles(self) -> None:
        tiles, awake = self._tiles, self._tiles.changed_since(self._stepped_at)
        area = len(awake) * tiles.side**2
        # So many changes may be listed. It is negative where there is to be no list.
        room = area // _CELLS_PER_LISTED // 2 if isinstance(self._rule, LookupRule) else -1
        listed = [awake[:0]]
        for slots in tiles.batches(awake):
            # A slice is worked on in place, which saves copying a large tile out and back.
            batch = slice(slots[0], slots[0] + 1) if len(slots) == 1 else slots
            states = tiles.states[batch]
            flips = self._rule.stepped(states.reshape(-1, tiles.side)).reshape(states.shape)
            flips ^= states
            flips &= tiles.stepped[batch]
            states ^= flips
            tiles.states[batch] = states
            if tiles.swept is not None:
                tiles.swept[batch] |= self._alive(states)
            tiles.changed_at[slots[flips.max(axis=(1, 2)) > 0]] = tiles.clock
            if room >= 0:
                room -= int(np.count_nonzero(flips))
            if room >= 0:
                listed.append(self._indices(slots, flips != 0))
        self._changed = np.concatenate(listed) if room >= 0 else None
        self.work += _FIXED_WORK + area * self._cell_work

    def _indices(self, slots: Ints, mask: Array) -> Ints:
        places, area = np.flatnonzero(mask), self._tiles.side**2
        return places + ((slots - np.arange(len(slots))) * area)[places // area]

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
        after = rule.diagram.outcomes(states.take(near + self._offsets))
        flipped = ((after ^ states.take(near)) & tiles.stepped.take(near) != 0).nonzero()[0]
        self._changed = changed = near.take(flipped)
        states[changed] = after = after.take(flipped)
        if tiles.swept is not None:
            tiles.swept.put(changed[self._alive(after)], True)
        tiles.changed_at[changed // tiles.side**2] = tiles.clock

    def _exchange_halos(self) -> bool:
        """Renew the halos, and return whether anything can still change."""
        tiles, active = self._tiles, self._tiles.changed_since(self._exchanged_at)
        if not len(active):
            return False
        tiles.clock += 1
        if self._changed is not None:
            crowded = len(self._changed) * _CELLS_PER_LISTED > len(active) * tiles.side**2
            self._changed = None if crowded else self._changed
        if self._ghost_sources:
            (ghosts, sources), fresh = self._ghost_sources, tiles.states[active]
            fresh.ravel()[ghosts] = fresh.take(sources)
            self._overwrite(active, fresh)
            self.work += _FIXED_WORK + fresh.size * COPY_WORK
        else:
            self._copy_halos()
        self._exchanged_at, self._halos_last = tiles.clock, self._depth
        return True

    def _copy_halos(self) -> None:
        if self._board and self._board.kind != "P":
            self._draw_ghosts(self._board)
        tiles, active = self._tiles, self._tiles.changed_since(self._exchanged_at)
        neighbors = tiles.neighbors(active)
        added = tiles.add(tiles.reached_keys(active, neighbors))
        stale = tiling.distinct(np.concatenate([[0], active, added, neighbors.ravel()]))[1:]
        for slots in tiles.batches(stale):
            self._overwrite(slots, tiles.with_fresh_halos(slots))
        if not self._fills_board:
            tiles.drop_blank(stale)
        self.work += _EXCHANGE_WORK + len(stale) * tiles.side**2 * COPY_WORK

    def _overwrite(self, slots: Ints, fresh: Bytes) -> None:
        tiles = self._tiles
        differs = fresh != tiles.states[slots]
        tiles.states[slots] = fresh
        tiles.changed_at[slots[differs.any(axis=(1, 2))]] = tiles.clock
        if self._changed is not None:
            self._changed = np.concatenate([self._changed, self._indices(slots, differs)])

    def _draw_ghosts(self, board: Board) -> None:
        """Put the images of the cells near each edge outside the edge that it is joined to."""
        tiles, inside = self._tiles, board.box
        inland = inside.grown(-tiles.halo)
        coast = tiles.not_within(inland)
        if not (tiles.changed_at[coast] > self._exchanged_at).any():
            return
        cores = tiles.cores(coast, inside)
        rim = tiles.cells(coast, cores ^ tiles.clipped(coast, cores.copy(), inland))
        ghosts = board.ghosts(rim, tiles.halo)
        tiles.add(tiles.keys_of(ghosts))
        outer = np.sort(tiles.not_within(inside))
        fresh = tiles.states[outer]
        fresh[:, tiles.inner, tiles.inner] = tiles.cores(outer, inside)
        slots, rows, columns = tiles.places(ghosts)
        fresh[np.searchsorted(outer, slots), rows, columns] = ghosts.states
        self._overwrite(outer, fresh)
        self.work += _EXCHANGE_WORK + 4 * fresh.size * COPY_WORK


def _is_one_tile(board: Board, max_cells: int) -> bool:
    """Whether a board is small and square enough to be a tile, whose halo is then its ghosts."""
    return board.box.side**2 <= min(_ONE_TILE_CELLS, 2 * board.box.area, max_cells)


def _ghost_sources(board: Board, halo: int) -> tuple[Ints, Ints]:
    """Return the places of the ghosts in a board that is one tile, and of the cells they show."""
    box, side = board.box, board.box.side + 2 * halo
    is_on_rim = np.full((box.height, box.width), board.kind != "P")
    is_on_rim[halo:-halo, halo:-halo] = False
    rim = Cells.from_grid(is_on_rim, *box.corner)

    def places(cells: Cells) -> Array:
        return (cells.ys - box.y + halo) * side + cells.xs - box.x + halo

    ghosts = board.ghosts(Cells(rim.xs, rim.ys, places(rim)), halo)  # each carries its source
    return places(ghosts), ghosts.states.astype(np.int64)


def _layout(cells: Cells, reach: int, board: Board | None, max_cells: int) -> tuple[int, int, Box]:
    """Return a core's side, the generations that a halo lasts, and the box to lay the tiles on."""
    home = cells.bounds() or Box(0, 0, 0, 0)
    local, roomy = cells.moved(-home.x, -home.y), min(_ROOMY_CELLS, max_cells // 16)
    for core in _CORES:
        core = max(core * min(reach, 2), _CORE_PER_REACH * reach)
        if len(tiling.distinct(keys_of(local, core))) * core**2 <= roomy:
            break
    depth = max(1, core // _CORE_PER_HALO // reach)
    if board:
        depth = min(board.ghost_depth(depth), min(board.box.size) // reach)
        if (span := board.box.side + 2 * depth * reach) < _FITTED_TILES * core:
            return ceil_div(span, max(1, round(span / core))), depth, board.box
    return core, depth, home
