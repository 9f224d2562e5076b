"""Long jumps for rule files, by remembering what became of each square of cells.

Circuits and loops are made of a few shapes over and over. Here the world is a grid of 8x8 blocks,
each known by a 16-bit number. Four blocks, whose numbers make one 64-bit key, decide the block in
their middle four generations later. So a step is one look-up for each block, after which the grid
lies half a block further on. It is one level of HashLife, done for the whole grid at once.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from golrec import native
from golrec.life.cells import Cells
from golrec.life.rules.lookup import LookupRule
from golrec.util.arrays import Array, Bytes, Ints, Words, bounding_box, cropped, extent, reframed
from golrec.util.geometry import Box

SIDE, _HALF = 8, 4
MOST_CELLS = 16_000_000  # in the bounding box, all of which the grid covers

_STEPS = 4  # between trimmings of the grid
GENERATIONS = _STEPS * _HALF
_MOST_BLOCKS = 1 << 16
_MOST_OUTCOMES = 1_000_000
_BATCH = 256  # squares worked out at once, few enough to stay in the processor's cache
# In the units of `World.work`: a step, a look-up, and numbering a block.
_FIXED_WORK, _LOOKUP_WORK, _NUMBERING_WORK = 30, 0.01, 1
_CELLS_STEPPED = 684  # to work out one outcome
_WORK_ON_TRUST = 200_000  # beyond what stepping every cell would take

# A key is mixed, without loss. Its top bits are then its place among the recent outcomes, and the
# entry there holds its other bits, a bit that says it is in use, and its outcome.
_RECENT_BITS, _IN_USE = 18, 1 << 16
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _TooVariedError(Exception):
    """A pattern has more distinct blocks than can be numbered."""


class Blocks:
    """A world as a grid of numbered blocks, with the outcomes that are known so far."""

    def __init__(self, rule: LookupRule, board: Box | None) -> None:
        self.work, self._credit = 0.0, float(_WORK_ON_TRUST)
        self._rule = rule
        self._inland = board and board.grown(-GENERATIONS - 1)  # where no edge can be felt
        self._blocks = Numbering(SIDE)  # a word a row
        self._recent = np.zeros(1 << _RECENT_BITS, np.uint64)
        self._forget_outcomes()

    def _forget_outcomes(self) -> None:
        self._keys = Numbering(1)
        self._outcomes = np.zeros(1, np.uint16)  # by the key's number
        self._recent[:] = 0

    @property
    def pays(self) -> bool:
        """Whether the pattern has not yet proved too varied, or too thinly spread."""
        return self.work < self._credit

    def can_run(self, box: Box, most_cells: int) -> bool:
        """Whether a world in this box is small enough, and cannot feel an edge for a while."""
        is_inland = self._inland is None or self._inland.contains(box)
        return is_inland and self.pays and box.area <= most_cells

    def run(self, states: Bytes, box: Box, generations: int, most_cells: int) -> Iterator[int]:
        """Run the states in a box that is snapped to blocks, for at most so many generations.

        Whenever there are new `cells`, it yields their age.
        """
        try:
            self._load(states, box)
            age, checked_at, earlier_box, earlier_grid = 0, 0, self._box, self._grid
            while age + GENERATIONS <= generations and self.can_run(self._box, most_cells):
                self._advance()
                age += GENERATIONS
                if self._box == earlier_box and np.array_equal(self._grid, earlier_grid):
                    period = age - checked_at
                    age += (generations - age) // period * period
                elif age >= 2 * checked_at:
                    checked_at, earlier_box, earlier_grid = age, self._box, self._grid
                yield age
        except _TooVariedError:
            self._credit = 0

    def cells(self) -> Cells:
        rows = np.ascontiguousarray(self._blocks.items[self._grid].swapaxes(1, 2))
        states = rows.view(np.uint8).reshape(self._box.height, self._box.width)
        return Cells.from_grid(states, *self._box.corner)

    def _load(self, states: Bytes, box: Box) -> None:
        rows = states.view(np.uint64).reshape(box.height // SIDE, SIDE, -1).swapaxes(1, 2)
        used = rows.any(axis=2)
        self._grid, self._box = np.zeros(used.shape, np.uint16), box
        self._grid[used] = self._number(rows[used])

    def _advance(self) -> None:
        # Rows lie end to end. Each step loses the last, and spreads the pattern up and left.
        padded = extent(self._grid).grown(_STEPS + 1)
        flat, width = reframed(self._grid, extent(self._grid), padded).ravel(), padded.width
        for _ in range(_STEPS):
            flat = self._step(flat, width)
        grid = flat[: len(flat) // width * width].reshape(-1, width)
        used = bounding_box(grid != 0) or Box(0, 0, 1, 1)
        left, top = (start - GENERATIONS - SIDE for start in self._box.corner)
        self._grid = cropped(grid, used)
        self._box = Box(*(SIDE * each for each in used)).moved(left, top)
        by_cells = int(np.count_nonzero(grid)) * SIDE**2 * self._rule.work_per_cell
        self._credit += GENERATIONS * (_FIXED_WORK + by_cells)
        self._credit = min(self._credit, self.work + _WORK_ON_TRUST)

    def _step(self, flat: Array, width: int) -> Array:
        if self._keys.count > _MOST_OUTCOMES:
            self._forget_outcomes()
        outcomes, missed, keys = _recalled(flat, width, self._recent)
        if len(missed):
            outcomes[missed] = found = self._outcomes_of(keys)
            mixed = keys * _MIXER
            self._recent[mixed >> 64 - _RECENT_BITS] = mixed << _RECENT_BITS | _IN_USE | found
            self._recent[0] = _IN_USE  # the blank key, which is far the commonest
        self.work += _FIXED_WORK + _LOOKUP_WORK * len(outcomes)
        return outcomes

    def _outcomes_of(self, keys: Words) -> Array:
        known, numbers = self._keys.count, self._keys.numbers(keys[:, None])
        if len(self._outcomes) < len(self._keys.items):
            self._outcomes = np.resize(self._outcomes, len(self._keys.items))
        for first in range(known, self._keys.count, _BATCH):
            new = slice(first, min(first + _BATCH, self._keys.count))
            self._outcomes[new] = self._work_out(self._keys.items[new].ravel())
        return self._outcomes.take(numbers)

    def _work_out(self, keys: Words) -> Ints:
        quads = self._blocks.items.take(keys.astype("<u8").view("<u2").reshape(-1, 4), axis=0)
        self.work += _HALF * _FIXED_WORK + len(keys) * _CELLS_STEPPED * self._rule.work_per_cell
        return self._number(self._rule.middles(quads))

    def _number(self, blocks: Words) -> Ints:
        numbers = self._blocks.numbers(blocks)
        if self._blocks.count > _MOST_BLOCKS:
            raise _TooVariedError
        self.work += _NUMBERING_WORK * len(blocks)
        return numbers


def _recalled(flat: Array, width: int, recent: Words) -> tuple[Array, Ints, Words]:
    """Return the outcome of each four blocks, and the places and keys of those not in `recent`."""
    if native.speedups:
        size = len(flat) - width - 1
        outcomes, missed = np.empty(size, np.uint16), np.empty(size, np.int64)
        keys: Words = np.empty(size, np.uint64)
        count = native.speedups.recall(flat, width, recent, outcomes, missed, keys)
        return outcomes, missed[:count], keys[:count]
    pairs = np.left_shift(flat[1:], 16, dtype=np.uint32)
    pairs |= flat[:-1]
    keys = np.left_shift(pairs[width:], 32, dtype=np.uint64)
    keys |= pairs[:-width]
    mixed = keys * _MIXER
    entries = recent.take((mixed >> 64 - _RECENT_BITS).view(np.int64))
    entries ^= mixed << _RECENT_BITS | _IN_USE
    missed = (entries >= _IN_USE).nonzero()[0]
    return entries.astype(np.uint16), missed, keys.take(missed)


class Numbering:
    """A number for each distinct item, in the order in which they are seen. The blank one has 0."""

    def __init__(self, words: int) -> None:
        self.count = 1
        self.items = np.zeros((1, words), np.uint64)  # by number, with room to spare
        self._numbers = {bytes(8 * words): 0}
        self._slots = np.zeros(0, np.uint32)  # the C module's hash table

    def numbers(self, items: Words) -> Ints:
        """Return the numbers of items that are given as [item, word]."""
        if (most := self.count + len(items)) > len(self.items):
            roomy = np.empty((2 * most, items.shape[1]), np.uint64)
            roomy[: self.count], self.items = self.items[: self.count], roomy
        if native.speedups:
            if 2 * most > len(self._slots):
                self._slots = np.zeros(1 << (4 * most).bit_length(), np.uint32)
                self._number_in_c(self.items[: self.count], known=0)
            return self._number_in_c(items, self.count)
        return self._number_one_by_one(items)

    def _number_in_c(self, items: Words, known: int) -> Ints:
        numbers, words = np.empty(len(items), np.int64), items.shape[1]
        self.count = native.speedups.number(self._slots, self.items, known, items, words, numbers)
        return numbers

    def _number_one_by_one(self, items: Words) -> Ints:
        known, keys = self._numbers, items.ravel().view(f"V{8 * items.shape[1]}").tolist()
        numbers = np.array([known.setdefault(key, len(known)) for key in keys], np.int64)
        self.items[numbers], self.count = items, len(known)
        return numbers
