"""Long jumps for rule files on the plane, by remembering what became of each square of cells.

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
_GENERATIONS = _STEPS * _HALF
_MOST_BLOCKS = 1 << 16
_MOST_OUTCOMES = 1_000_000
_BATCH = 256  # squares worked out at once, few enough to stay in the processor's cache
# In the units of `World.work`: a step, a look-up, and numbering a block.
_FIXED_WORK, _LOOKUP_WORK, _NUMBERING_WORK = 30, 0.01, 1
_WORK_ON_TRUST = 200_000  # beyond what stepping every cell would take

_RECENT_BITS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class _TooVariedError(Exception):
    """A pattern has more distinct blocks than can be numbered."""


class Blocks:
    """A world as a grid of numbered blocks, with the outcomes that are known so far."""

    def __init__(self, rule: LookupRule) -> None:
        self.work, self._credit = 0.0, float(_WORK_ON_TRUST)
        self._rule = rule
        self._blocks = Numbering(SIDE)  # a word a row
        self._forget_outcomes()

    def _forget_outcomes(self) -> None:
        self._keys = Numbering(1)
        self._outcomes = np.zeros(1, np.uint16)  # by the key's number

    @property
    def pays(self) -> bool:
        """Whether the pattern has not yet proved too varied, or too thinly spread."""
        return self.work < self._credit

    def run(self, states: Bytes, box: Box, generations: int, most_cells: int) -> Iterator[int]:
        """Run the states in a box that is snapped to blocks, for at most so many generations.

        Whenever there are new `cells`, it yields their age.
        """
        try:
            self._load(states, box)
            age, checked_at, earlier = 0, 0, (self._box, self._grid)
            while age + _GENERATIONS <= generations and self.pays and self._box.area <= most_cells:
                self._advance()
                age += _GENERATIONS
                if self._box == earlier[0] and np.array_equal(self._grid, earlier[1]):
                    age += (generations - age) // (age - checked_at) * (age - checked_at)
                elif age >= 2 * checked_at:
                    checked_at, earlier = age, (self._box, self._grid)
                yield age
        except _TooVariedError:
            self._credit = 0

    def cells(self) -> Cells:
        rows = np.ascontiguousarray(self._blocks.items[self._grid].swapaxes(1, 2))
        states = rows.view(np.uint8).reshape(self._box.height, self._box.width)
        return Cells.from_grid(states).moved(self._box.x, self._box.y)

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
        left, top = (start - _GENERATIONS - SIDE for start in self._box[:2])
        self._grid = cropped(grid, used)
        self._box = Box(*(SIDE * each for each in used)).moved(left, top)
        by_cells = int(np.count_nonzero(grid)) * SIDE**2 * self._rule.work_per_cell
        self._credit += _GENERATIONS * (_FIXED_WORK + by_cells)
        self._credit = min(self._credit, self.work + _WORK_ON_TRUST)

    def _step(self, flat: Array, width: int) -> Array:
        pairs = np.left_shift(flat[1:], 16, dtype=np.uint32)
        pairs |= flat[:-1]
        keys = np.left_shift(pairs[width:], 32, dtype=np.uint64)
        keys |= pairs[:-width]
        if self._keys.count > _MOST_OUTCOMES:
            self._forget_outcomes()
        known, numbers = self._keys.count, self._keys.numbers(keys[:, None])
        if len(self._outcomes) < len(self._keys.items):
            self._outcomes = np.resize(self._outcomes, len(self._keys.items))
        for first in range(known, self._keys.count, _BATCH):
            new = slice(first, min(first + _BATCH, self._keys.count))
            self._outcomes[new] = self._work_out(self._keys.items[new].ravel())
        self.work += _FIXED_WORK + _LOOKUP_WORK * len(keys)
        return self._outcomes.take(numbers)

    def _work_out(self, keys: Words) -> Ints:
        count, row = len(keys), 2 * SIDE * len(keys)
        blocks = self._blocks.items.take(keys.astype("<u8").view("<u2"), axis=0).view(np.uint8)
        # As [y, x, square] end to end, a neighbour of every cell is a plain slice.
        cells = blocks.reshape(count, 2, 2, SIDE, SIDE).transpose(1, 3, 2, 4, 0).ravel()
        for _ in range(_HALF):
            cells = self._rule.outcomes_along(cells, count, row)
            self.work += _FIXED_WORK + len(cells) * self._rule.work_per_cell
        middles = np.ndarray((count, SIDE, SIDE), np.uint8, cells, strides=(1, row, count))
        return self._number(middles.copy().view(np.uint64)[:, :, 0])

    def _number(self, blocks: Words) -> Ints:
        numbers = self._blocks.numbers(blocks)
        if self._blocks.count > _MOST_BLOCKS:
            raise _TooVariedError
        self.work += _NUMBERING_WORK * len(blocks)
        return numbers


class Numbering:
    """A number for each distinct item, in the order in which they are seen. The blank one has 0."""

    def __init__(self, words: int) -> None:
        self.count = 1
        self.items = np.zeros((1, words), np.uint64)  # by number, with room to spare
        self._numbers = {bytes(8 * words): 0}
        self._recent = np.zeros(1 << _RECENT_BITS, np.int64)  # numbers, by a hash of their item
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
        if items.shape[1] > 1:
            return self._number_one_by_one(items)
        places = (items.ravel() * _MIXER >> 64 - _RECENT_BITS).view(np.int64)
        numbers = self._recent.take(places)
        missed = (self.items.take(numbers) != items.ravel()).nonzero()[0]
        numbers[missed] = self._recent[places[missed]] = self._number_one_by_one(items[missed])
        return numbers

    def _number_in_c(self, items: Words, known: int) -> Ints:
        numbers, words = np.empty(len(items), np.int64), items.shape[1]
        self.count = native.speedups.number(self._slots, self.items, known, items, words, numbers)
        return numbers

    def _number_one_by_one(self, items: Words) -> Ints:
        known, keys = self._numbers, items.ravel().view(f"V{8 * items.shape[1]}").tolist()
        numbers = np.array([known.setdefault(key, len(known)) for key in keys], np.int64)
        self.items[numbers], self.count = items, len(known)
        return numbers
