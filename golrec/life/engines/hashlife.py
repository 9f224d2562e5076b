"""Gosper's HashLife, for two-state rules on the infinite plane.

`node_table` has the algorithm. Here is what is the same with and without C: the length of leaps,
the count of work, and when the table is collected.
"""

from __future__ import annotations

import math

import numpy as np

from golrec import native
from golrec.life.bodies import Body
from golrec.life.engines import Engine, OutOfWorkError
from golrec.life.engines.tiles import program_in_c
from golrec.life.quadtree import LEAF, Tree, aligned
from golrec.life.rules.lifelike import LifeLike
from golrec.util import progress
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box

# The table is collected each time that it has grown by so many entries. Fewer, in a small world.
CACHE_ENTRIES = 2_500_000
_FEWEST_ENTRIES, _CELLS_AN_ENTRY = 50_000, 20
_LEAF_ENTRIES = 4  # a leaf is as large as so many other nodes or futures

# In the units of `World.work`, as they weigh against tiles in C. The twin takes five times as long.
_SQUARE_WORK, _STEP_WORK, _LOOK_WORK = 2.5, 0.375, 50
_SQUARES_BETWEEN_PAUSES = 2000
_COLLECTIONS_A_LEAP = 3
_FINEST_FINGERPRINT = 1024


class HashLife(Engine):
    """The engine that remembers the future of each square of a quadtree."""

    def __init__(self, body: Body, rule: LifeLike, generation: int, max_cells: int) -> None:
        self.work = 0.0
        self._max_cells = max_cells
        if native.speedups:
            self._table = native.speedups.NodeTable(program_in_c(rule, 1))
        else:
            from golrec.life.engines.node_table import NodeTable  # with C, never needed

            self._table = NodeTable(rule)
        self._room = min(CACHE_ENTRIES, max(_FEWEST_ENTRIES, max_cells // _CELLS_AN_ENTRY))
        self._capacity, self._table_work = self._room, 0.0
        self._tree: Tree | None
        self.restart(body, generation)

    def restart(self, body: Body, generation: int) -> None:
        """Take up another pattern, and keep the cache."""
        tree = body if isinstance(body, Tree) else Tree.of_cells(body)
        self._table.load(list(tree.levels))
        self._tree, self.generation, self._leapt = tree, generation, 0

    def advance(self, generations: int) -> None:
        while generations > 0:
            generations -= self.leap(generations)

    def leap(self, most: int, work_limit: float = math.inf) -> int:
        """Advance by a power of two that is at most `most`, and return it.

        Leaps start short and double, so that progress shows and an explosion is noticed. For
        the same reason, one that fills the table again and again is halved.
        """
        exponent = min(most, max(LEAF // 2, self._leapt)).bit_length() - 1
        has_landed, collections = False, 0
        while not has_landed:
            if self.work > work_limit:
                raise OutOfWorkError
            if self.entries > self._capacity:
                self._collect()
                collections += 1
                if collections % _COLLECTIONS_A_LEAP == 0 and exponent:
                    exponent -= 1
                    self._leapt = (1 << exponent) // 2
            if has_landed := self._table.leap(exponent, _SQUARES_BETWEEN_PAUSES):
                self._tree = None
                self.generation += 1 << exponent
                self._leapt += 1 << exponent
            squares, steps, *_ = self._table.counts()
            in_table = _SQUARE_WORK * squares + _STEP_WORK * steps
            self.work += in_table - self._table_work
            self._table_work = in_table
            progress.pulse()
        return 1 << exponent

    @property
    def entries(self) -> int:
        """The size of the table, without the futures that the next collection will forget."""
        *_, leaves, branches, recent = self._table.counts()
        return int(_LEAF_ENTRIES * leaves + branches + recent)

    def _collect(self) -> None:
        if (len(self.snapshot().levels[0]) - 1) * LEAF**2 > self._max_cells:
            raise WorldTooLargeError(self._max_cells, self.generation)
        self._table.collect()
        self._capacity = self.entries + self._room

    @property
    def population(self) -> int:
        return self.snapshot().population

    def bounds(self) -> Box | None:
        return self.snapshot().bounds()

    def snapshot(self) -> Tree:
        if not self._tree:
            leaves, *others = (np.frombuffer(rows, np.uint32) for rows in self._table.dump()[::-1])
            self._tree = Tree([leaves.reshape(-1, LEAF), *(rows.reshape(-1, 4) for rows in others)])
            self.work += sum(map(len, self._tree.levels))
        return self._tree

    def window(self, box: Box) -> Bytes:
        return self.density(box, 1).astype(np.uint8)

    def density(self, box: Box, zoom: int) -> Array:
        self.work += _LOOK_WORK * self.snapshot().level
        return self.snapshot().density(box, zoom)

    def fingerprint(self, box: Box) -> int:
        # A box too large to draw cell by cell is told by its shading alone.
        zoom = 1 << (box.side // _FINEST_FINGERPRINT).bit_length()
        counts = self.density(aligned(box, zoom), zoom)
        self.work += counts.size / 100 + min(counts.sum(), counts.size * LEAF) / 20
        return hash(counts.tobytes())
