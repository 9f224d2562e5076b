"""HashLife's nodes and their futures. This is the twin of native/node_table.c.

A node is a number, which equal squares share. An empty square of any size is 0. Four nodes that
make a square of side 2^L decide its middle half for 2^(L-2) generations. That future is worked out
from nine overlapping squares of half the side, and remembered. The recursion ends at four leaves,
which are stepped together. A leaf has 32 bits in each row: it is 32x32 cells of a bit each, as in a
`Tree`, or 4x4 cells of a byte each.

A leap stops after a given number of new futures, and is then simply begun again: all that it had
finished is remembered, so it is soon back where it was. A collection keeps the futures that were
used since the one before. Those include that way back, so a leap ends however little is kept.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, count
from operator import itemgetter

import numpy as np

from golrec.life.engines.kernel import kernel_for
from golrec.life.quadtree import BYTE_LEAF_LEVEL, LEAF, LEAF_LEVEL
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.lookup import LookupRule
from golrec.util.arrays import Array

# A leaf is one integer. With so many bits to a row, four make a square by shifting alone.
_STRIDE = 2 * LEAF
_BYTES_ACROSS = 2 << BYTE_LEAF_LEVEL  # four leaves
_REMEMBERED_NEIGHBORHOODS = 200_000
_INNER_SIXTEENTHS = 3, 6, 9, 12  # the quarters of quarters that touch the middle

_Nodes = tuple[int, ...]
_Stepper = Callable[[int, int], int]  # takes four leaves' bits so many generations on


class _Stopped(Exception):
    """A leap has worked out as many futures as it may."""


class NodeTable:
    """A root, and all that is known of the squares that it has been made of."""

    def __init__(self, rule: LifeLike | LookupRule) -> None:
        if isinstance(rule, LifeLike):
            self._leaf_level, self._step = LEAF_LEVEL, _bit_stepper(rule)
        else:
            self._leaf_level, self._step = BYTE_LEAF_LEVEL, _byte_stepper(rule)
        self._rows = 1 << self._leaf_level  # of a leaf
        self._leaf_mask = sum(((1 << LEAF) - 1) << row * _STRIDE for row in range(self._rows))
        self._root, self._level = 0, LEAF_LEVEL + 1
        self._bits, self._leaves = {0: 0}, {0: 0}
        self._quarters: dict[int, _Nodes] = {0: (0, 0, 0, 0)}
        self._branches: dict[_Nodes, int] = {(0, 0, 0, 0): 0}
        self._unused = count(1)
        # By four quarters and an exponent.
        self._recent: dict[_Nodes, int] = {}
        self._older: dict[_Nodes, int] = {}
        self._squares = self._steps = self._last_square = 0

    def counts(self) -> tuple[int, int, int, int, int]:
        """Return the futures ever worked out, and the generations that tiles ran for them.

        Then follow the leaves, the other nodes and the recent futures that it holds.
        """
        held = len(self._leaves) - 1, len(self._branches) - 1, len(self._recent)
        return self._squares, self._steps, *held

    def load(self, levels: Sequence[Array]) -> None:
        """Make the root that of a tree."""
        leaves = map(np.ndarray.tobytes, levels[0].astype("<u8"))
        nodes = [self._leaf(int.from_bytes(rows, "little")) for rows in leaves]
        for table in levels[1:]:
            nodes = [self._join(*quarters) for quarters in np.take(nodes, table).tolist()]
        self._root, self._level = nodes[-1], self._leaf_level + len(levels) - 1

    def dump(self) -> list[bytes]:
        """Return the arrays of the root's tree, from the top down."""
        levels, nodes = [], dict.fromkeys([0, self._root], 0)
        for _ in range(self._leaf_level, self._level):
            quarters, nodes = self._quarters_of(nodes), {}
            places = [nodes.setdefault(quarter, len(nodes)) for quarter in quarters]
            levels.append(np.array(places, np.uint32).tobytes())
        size = self._rows * _STRIDE // 8
        leaves = b"".join(self._bits[node].to_bytes(size, "little") for node in nodes)
        return [*levels, np.frombuffer(leaves, "<u8").astype(np.uint32).tobytes()]

    def leap(self, exponent: int, squares: int) -> bool:
        """Run the root for 2^exponent generations, unless that takes more new futures than this."""
        self._last_square = self._squares + squares
        root, level = self._root, self._level
        around = self._surrounded(root)
        while level < max(exponent, LEAF_LEVEL) + 2 or not self._has_margin(root):
            root, level = self._join(*around), level + 1
            around = self._surrounded(root)
        try:
            [root] = self._futures([(*around, exponent)], level + 1)
        except _Stopped:
            return False
        while level > LEAF_LEVEL + 2 and self._has_margin(root):
            root, level = self._middle(self._quarters[root], level), level - 1
        self._root, self._level = root, level
        return True

    def collect(self) -> None:
        """Forget the futures that are not recent, and the nodes that nothing needs."""
        self._older, self._recent = self._recent, {}
        kept = {0, self._root, *self._older.values()}
        kept.update(chain.from_iterable(square[:4] for square in self._older))
        for node, quarters in reversed(self._quarters.items()):
            if node in kept:
                kept.update(quarters)
        self._bits = {node: bits for node, bits in self._bits.items() if node in kept}
        self._quarters = {node: four for node, four in self._quarters.items() if node in kept}
        self._leaves = {bits: node for node, bits in self._bits.items()}
        self._branches = {four: node for node, four in self._quarters.items()}

    def _leaf(self, bits: int) -> int:
        node = self._leaves.get(bits)
        if node is None:
            node = self._leaves[bits] = next(self._unused)
            self._bits[node] = bits
        return node

    def _join(self, *quarters: int) -> int:
        node = self._branches.get(quarters)
        if node is None:
            node = self._branches[quarters] = next(self._unused)
            self._quarters[node] = quarters
        return node

    def _quarters_of(self, nodes: Iterable[int]) -> list[int]:
        return [quarter for node in nodes for quarter in self._quarters[node]]

    def _has_margin(self, node: int) -> bool:
        sixteenths = self._quarters_of(self._quarters[node])
        return not any(each for at, each in enumerate(sixteenths) if at not in _INNER_SIXTEENTHS)

    def _surrounded(self, node: int) -> _Nodes:
        """Return the quarters of a square that has the node in its middle."""
        join, (nw, ne, sw, se) = self._join, self._quarters[node]
        return join(0, 0, 0, nw), join(0, 0, ne, 0), join(0, sw, 0, 0), join(se, 0, 0, 0)

    def _middle(self, square: _Nodes, level: int) -> int:
        if level == self._leaf_level + 1:
            return self._run_leaves(square, 0)
        of = self._quarters
        return self._join(of[square[0]][3], of[square[1]][2], of[square[2]][1], of[square[3]][0])

    def _run_leaves(self, square: _Nodes, generations: int) -> int:
        of, rows, (nw, ne, sw, se, *_) = self._bits, self._rows, square
        bits = of[nw] | of[ne] << LEAF | (of[sw] | of[se] << LEAF) << rows * _STRIDE
        if generations:
            bits = self._step(bits, generations)
        return self._leaf(bits >> (rows * _STRIDE + LEAF) // 2 & self._leaf_mask)

    def _futures(self, squares: list[_Nodes], level: int) -> list[int]:
        """Return the middles of squares, 2^exponent generations on, where exponent <= level - 2."""
        results, recent = [], self._recent
        for square in squares:
            result = recent.get(square)
            if result is None and (square[0] or square[1] or square[2] or square[3]):
                result = self._older.get(square)
                if result is None:
                    result = self._work_out(square, level)
                recent[square] = result
            results.append(result or 0)
        return results

    def _work_out(self, square: _Nodes, level: int) -> int:
        if self._squares >= self._last_square:
            raise _Stopped
        if level == self._leaf_level + 1:
            result = self._run_leaves(square, 1 << square[4])
            self._steps += 1 << square[4]
        else:
            result = self._from_ninths(square, level)
        self._squares += 1
        return result

    def _from_ninths(self, square: _Nodes, level: int) -> int:
        of, (nw, ne, sw, se, exponent) = self._quarters, square
        n = min(exponent, level - 3)  # a whole leap is taken in two halves
        # A letter for each row of the sixteen parts, and a digit for each column.
        (a1, a2, b1, b2), (a3, a4, b3, b4) = of[nw], of[ne]
        (c1, c2, d1, d2), (c3, c4, d3, d4) = of[sw], of[se]
        ninths: list[_Nodes] = [
            (a1, a2, b1, b2, n), (a2, a3, b2, b3, n), (a3, a4, b3, b4, n),
            (b1, b2, c1, c2, n), (b2, b3, c2, c3, n), (b3, b4, c3, c4, n),
            (c1, c2, d1, d2, n), (c2, c3, d2, d3, n), (c3, c4, d3, d4, n),
        ]  # fmt: skip
        if n < exponent:
            a, b, c, d, e, f, g, h, i = self._futures(ninths, level - 1)
        else:
            a, b, c, d, e, f, g, h, i = [self._middle(ninth, level - 1) for ninth in ninths]
        quarters: list[_Nodes] = [
            (a, b, d, e, n), (b, c, e, f, n),
            (d, e, g, h, n), (e, f, h, i, n),
        ]  # fmt: skip
        return self._join(*self._futures(quarters, level - 1))


def _bit_stepper(rule: LifeLike) -> _Stepper:
    kernel = kernel_for(rule.table)

    def step(bits: int, generations: int) -> int:
        for _ in range(generations):
            bits = kernel(bits, _rows) >> _STRIDE  # without the spoiled row, it stays short
        return bits << generations * _STRIDE

    return step


def _byte_stepper(rule: LookupRule) -> _Stepper:
    outcome = lru_cache(_REMEMBERED_NEIGHBORHOODS)(lambda inputs: rule.diagram.learn(inputs)[0])
    offsets = rule.diagram.offsets(_BYTES_ACROSS)

    def cells_within(margin: int) -> list[tuple[int, Callable[[bytes], object]]]:
        """Return the place of each such cell, and what picks its inputs out of the square."""
        inner = range(margin, _BYTES_ACROSS - margin)
        places = [y * _BYTES_ACROSS + x for y in inner for x in inner]
        return [(at, itemgetter(*(at + offset for offset in offsets))) for at in places]

    by_generation = cells_within(1), cells_within(2)

    def step(bits: int, generations: int) -> int:
        square = bytearray(bits.to_bytes(_BYTES_ACROSS**2, "little"))
        for cells in by_generation[-generations:]:
            before = bytes(square)
            for place, inputs in cells:
                square[place] = outcome(inputs(before))
        return int.from_bytes(square, "little")

    return step


def _rows(bits: int) -> tuple[int, int, int]:
    return bits << _STRIDE, bits, bits >> _STRIDE
