"""Gosper's HashLife, for every rule of range 1, on the infinite plane.

`node_table` has the algorithm. Here is what is the same with and without C: the length of leaps,
the count of work, and when the table is collected.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from golrec import native
from golrec.life.bodies import Body
from golrec.life.cells import only
from golrec.life.engines import Engine, OutOfWorkError
from golrec.life.engines.tiles import program_in_c
from golrec.life.quadtree import BYTE_LEAF_LEVEL, LEAF, Tree, aligned, as_words
from golrec.life.rules.lifelike import is_two_state
from golrec.life.rules.rule import Rule
from golrec.util import progress
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box

# The table is collected each time that it has grown by so many entries. Fewer, in a small world.
CACHE_ENTRIES = 2_500_000
_FEWEST_ENTRIES, _CELLS_AN_ENTRY = 50_000, 20

_LOOK_WORK = 50  # for each level of a tree that is drawn, in the units of `World.work`
_SQUARES_BETWEEN_PAUSES = 2000
_COLLECTIONS_A_LEAP = 3
_FINEST_FINGERPRINT = 1024
_LEAST_LEVEL = 7  # of the root after a leap


class _Costs(NamedTuple):
    """What a table with one kind of leaf costs. Work is as it weighs against tiles in C."""

    square: float  # the work for a new future
    step: float  # the work for a generation of four leaves
    leaf: int  # the other nodes or futures that a leaf is as large as


_OF_BITS = _Costs(square=2.5, step=0.375, leaf=4)  # the twin takes five times as long
_OF_BYTES = _Costs(square=0.4, step=0.2, leaf=1)  # and here 30 times


class HashLife(Engine):
    """The engine that remembers the future of each square of a quadtree."""

    def __init__(self, body: Body, rule: Rule, generation: int, max_cells: int) -> None:
        self.work = 0.0
        self._rule, self._max_cells, self._table = rule, max_cells, _table_for(rule)
        self._has_bytes = not is_two_state(rule)
        self._costs = _OF_BYTES if self._has_bytes else _OF_BITS
        self._room = min(CACHE_ENTRIES, max(_FEWEST_ENTRIES, max_cells // _CELLS_AN_ENTRY))
        self._capacity, self._table_work = self._room, 0.0
        self._tree: Tree | None
        self.restart(body, generation)

    def restart(self, body: Body, generation: int) -> None:
        """Take up another pattern, and keep the cache."""
        tree = body if isinstance(body, Tree) else Tree.of_cells(body)
        self.generation, self._leapt = generation, 0
        if self._has_bytes:
            # It is as large as a leap would leave it, so that equal cells give equal arrays.
            grids, levels = tree.grown_to(_LEAST_LEVEL).pieces(BYTE_LEAF_LEVEL)
            self._table.load([as_words(grids), *levels])
            self._tree = None
        else:
            self._tree = tree.restated(only([1]))
            self._table.load(list(self._tree.levels))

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
            in_table = self._costs.square * squares + self._costs.step * steps
            self.work += in_table - self._table_work
            self._table_work = in_table
            progress.pulse()
        return 1 << exponent

    @property
    def entries(self) -> int:
        """The size of the table, without the futures that the next collection will forget."""
        *_, leaves, branches, recent = self._table.counts()
        return int(self._costs.leaf * leaves + branches + recent)

    def _collect(self) -> None:
        if (len(self.snapshot().levels[0]) - 1) * LEAF**2 > self._max_cells:
            raise WorldTooLargeError(self._max_cells, self.generation)
        self._table.collect()
        self._capacity = self.entries + self._room

    @property
    def population(self) -> int:
        return self.snapshot().population

    @property
    def live_population(self) -> int:
        return self.snapshot().restated(only(self._rule.live_states)).population

    def bounds(self) -> Box | None:
        return self.snapshot().bounds()

    def snapshot(self) -> Tree:
        if not self._tree:
            leaves, *others = (np.frombuffer(rows, np.uint32) for rows in self._table.dump()[::-1])
            levels, side = [rows.reshape(-1, 4) for rows in others], 1 << BYTE_LEAF_LEVEL
            if self._has_bytes:
                self._tree = Tree.of_pieces(leaves.view(np.uint8).reshape(-1, side, side), levels)
            else:
                self._tree = Tree([leaves.reshape(-1, LEAF), *levels])
            self.work += sum(map(len, self._tree.levels))
        return self._tree

    def _tree_to_draw(self) -> Tree:
        self.work += _LOOK_WORK * self.snapshot().level
        return self.snapshot()

    def window(self, box: Box) -> Bytes:
        return self._tree_to_draw().window(box)

    def density(self, box: Box, zoom: int) -> Array:
        return self._tree_to_draw().density(box, zoom)

    def highest(self, box: Box, zoom: int, ranks: Bytes) -> Bytes:
        return self._tree_to_draw().highest(box, zoom, ranks)

    def fingerprint(self, box: Box) -> int:
        # A box too large to draw cell by cell is told by its shading alone.
        zoom = 1 << (box.side // _FINEST_FINGERPRINT).bit_length()
        if self._has_bytes and zoom > 1:
            return self._fingerprint_of_states(box, zoom)
        counts = self.window(box) if self._has_bytes else self.density(aligned(box, zoom), zoom)
        self.work += counts.size / 100 + min(np.sum(counts), counts.size * LEAF) / 20
        return hash(counts.tobytes())

    def _fingerprint_of_states(self, box: Box, zoom: int) -> int:
        """A circuit's shading never changes. So all is compared, or else each state's shading."""
        tree = self._tree_to_draw()
        if box.contains(tree.bounds() or box):
            return hash(tuple(rows.tobytes() for rows in tree.levels))
        shadings = []
        for state in np.flatnonzero(tree.state_counts()).tolist():
            dots = tree.restated(only([state])).density(aligned(box, zoom), zoom)
            shadings += [(state, dots.tobytes())] if dots.any() else []
            self.work += dots.size / 100
        return hash(tuple(shadings))


def _table_for(rule: Rule) -> Any:
    """Return a table with leaves of bits if the rule can run on them, and else of bytes."""
    if is_two_state(rule) and native.speedups:
        return native.speedups.NodeTable(program_in_c(rule, 1))
    from golrec.life.rules.lookup import as_lookup  # Life starts without it

    if native.speedups:
        diagram, across = as_lookup(rule).diagram, 2 << BYTE_LEAF_LEVEL
        from_corner = np.array(diagram.offsets(across), np.int64) + across + 1
        return native.speedups.NodeTable(from_corner, diagram.learn)
    from golrec.life.engines.node_table import NodeTable  # with C, never needed

    return NodeTable(rule if is_two_state(rule) else as_lookup(rule))
