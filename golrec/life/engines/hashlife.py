"""Gosper's HashLife, for two-state rules on the infinite plane. See `quadtree` for the layout.

A square of side 2^L decides its middle half for 2^(L-2) generations. That future is worked out
from nine overlapping squares of half the side, and remembered. The recursion ends at 64x64
cells, which are stepped as one tile.
"""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from golrec.life.bodies import Body
from golrec.life.engines import Engine
from golrec.life.engines.tiles import stepped_square
from golrec.life.quadtree import (
    LEAF,
    LEAF_LEVEL,
    STRIDE,
    Forest,
    Node,
    aligned,
    square_mask,
    stitch,
)
from golrec.life.rules.lifelike import LifeLike
from golrec.util import progress
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box

CACHE_NODES = 1_500_000  # about 600 MB

_LEAF_MASK = square_mask(LEAF)
_TO_MIDDLE = LEAF // 2 * (STRIDE + 1)
_NODE_WORK, _GENERATION_WORK, _LOOK_WORK = 10, 3, 50  # in the units of `World.work`
_WORK_BETWEEN_PAUSES = 10_000
_FINEST_FINGERPRINT = 1024


class OutOfWorkError(Exception):
    """A leap reached its work limit. The engine is as before, but for what it learned."""


class HashLife(Engine):
    """The engine that remembers the future of each square of a quadtree."""

    def __init__(self, body: Body, rule: LifeLike, generation: int, max_cells: int) -> None:
        self.work = 0.0
        self._work_limit = math.inf
        self._rule = rule
        self._max_cells = max_cells
        self._forest = Forest()
        self._futures: defaultdict[int, dict[Node, Node]] = defaultdict(dict)
        self._next_pause = 0.0
        self._capacity = CACHE_NODES
        self.restart(body, generation)

    def restart(self, body: Body, generation: int) -> None:
        """Take up another pattern, and keep the cache."""
        self.generation = generation
        self._leapt = 0
        if isinstance(body, Node):
            self._forest.adopt(body)
        self._root = body if isinstance(body, Node) else self._forest.plant(body)

    def advance(self, generations: int) -> None:
        while generations > 0:
            generations -= self.leap(generations)

    def leap(self, most: int, work_limit: float = math.inf) -> int:
        """Advance by a power of two that is at most `most`, and return it.

        Leaps start short and double, so that progress shows and an explosion is noticed.
        """
        self._work_limit = work_limit
        exponent = min(most, max(LEAF // 2, self._leapt)).bit_length() - 1
        root = self._root
        while root.level < max(exponent + 2, LEAF_LEVEL + 2) or not self._has_margin(root):
            root = self._forest.doubled(root)
        root = self._future(self._forest.doubled(root), exponent)
        while root.level > LEAF_LEVEL + 2 and self._has_margin(root):
            root = self._middle(root)
        self._root = root
        self.generation += 1 << exponent
        self._leapt += 1 << exponent
        progress.pulse()
        return 1 << exponent

    def _has_margin(self, node: Node) -> bool:
        return self._middle(node).population == node.population

    def _middle(self, node: Node) -> Node:
        if node.level == LEAF_LEVEL + 1:
            return self._run_leaves(node, 0)
        nw, ne, sw, se = node.quarters
        return self._forest.join(nw.quarters[3], ne.quarters[2], sw.quarters[1], se.quarters[0])

    def _run_leaves(self, node: Node, generations: int) -> Node:
        nw, ne, sw, se = node.quarters
        bits = stitch(nw.bits, ne.bits, sw.bits, se.bits, LEAF)
        bits = stepped_square(bits, self._rule, generations) if generations else bits
        return self._forest.leaf(bits >> _TO_MIDDLE & _LEAF_MASK)

    def _future(self, node: Node, exponent: int) -> Node:
        """Return the middle of `node`, 2^exponent generations on, where exponent <= level - 2."""
        if not node.population:
            return node.quarters[0]
        known = self._futures[exponent]
        result = known.get(node)
        if result is None:
            if self.work > self._next_pause:
                self._pause()
            if node.level == LEAF_LEVEL + 1:
                self.work += _NODE_WORK + (_GENERATION_WORK << exponent)
                result = self._run_leaves(node, 1 << exponent)
            else:
                self.work += _NODE_WORK
                result = self._from_ninths(node, exponent)
            known[node] = result
        return result

    def _from_ninths(self, node: Node, exponent: int) -> Node:
        join, future = self._forest.join, self._future
        nw, ne, sw, se = node.quarters
        _, nw_ne, nw_sw, nw_se = nw.quarters
        ne_nw, _, ne_sw, ne_se = ne.quarters
        sw_nw, sw_ne, _, sw_se = sw.quarters
        se_nw, se_ne, se_sw, _ = se.quarters
        north, south = join(nw_ne, ne_nw, nw_se, ne_sw), join(sw_ne, se_nw, sw_se, se_sw)
        west, east = join(nw_sw, nw_se, sw_nw, sw_ne), join(ne_sw, ne_se, se_nw, se_ne)
        ninths = nw, north, ne, west, join(nw_se, ne_sw, sw_ne, se_nw), east, sw, south, se
        if exponent == node.level - 2:
            exponent -= 1
            a, b, c, d, e, f, g, h, i = [future(ninth, exponent) for ninth in ninths]
        else:
            a, b, c, d, e, f, g, h, i = [self._middle(ninth) for ninth in ninths]
        return join(
            future(join(a, b, d, e), exponent),
            future(join(b, c, e, f), exponent),
            future(join(d, e, g, h), exponent),
            future(join(e, f, h, i), exponent),
        )

    @property
    def cached_nodes(self) -> int:
        return len(self._forest.leaves) + len(self._forest.branches)

    def _pause(self) -> None:
        if self.work > self._work_limit:
            raise OutOfWorkError
        self._next_pause = self.work + _WORK_BETWEEN_PAUSES
        if self.cached_nodes > self._capacity:
            self._forget()
        progress.pulse()

    def _forget(self) -> None:
        self._forest.leaves.clear()
        self._forest.branches.clear()
        for known in self._futures.values():
            known.clear()
        self._forest.adopt(self._root)
        if len(self._forest.leaves) * LEAF**2 > self._max_cells:
            raise WorldTooLargeError(self._max_cells, self.generation)
        self._capacity = CACHE_NODES + self.cached_nodes

    @property
    def population(self) -> int:
        return self._root.population

    def bounds(self) -> Box | None:
        return self._root.bounds()

    def snapshot(self) -> Node:
        return self._root

    def window(self, box: Box) -> Bytes:
        return self.density(box, 1).astype(np.uint8)

    def density(self, box: Box, zoom: int) -> Array:
        self.work += _LOOK_WORK * self._root.level
        return self._root.density(box, zoom)

    def fingerprint(self, box: Box) -> int:
        # A box too large to draw cell by cell is told by its shading alone.
        zoom = 1 << (box.side // _FINEST_FINGERPRINT).bit_length()
        counts = self.density(aligned(box, zoom), zoom)
        self.work += counts.size / 100 + min(counts.sum(), counts.size * LEAF) / 20
        return hash(counts.tobytes())
