"""Two-state patterns as a quadtree in which equal squares are one node.

A node of level L is a square of side 2^L. A leaf is 32x32 cells in one Python integer, with
64 bits to a row so that four leaves make a 64x64 square by shifting alone. As in a macrocell
file, a root's south-east quarter begins at (0, 1). Nodes never change, and nothing relies on
equal squares being the same object: sharing only saves time and memory.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import numpy as np

from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.arrays import Array, Bytes, spread
from golrec.util.geometry import Box

LEAF_LEVEL = 5
LEAF = 1 << LEAF_LEVEL
STRIDE = 2 * LEAF

_LEAF_BYTES = LEAF * STRIDE // 8
_QUARTER_XS, _QUARTER_YS = np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])

Quarters = tuple["Node", ...]  # north-west, north-east, south-west, south-east


@cache
def square_mask(side: int) -> int:
    return sum(((1 << side) - 1) << row * STRIDE for row in range(side))


def aligned(box: Box, zoom: int) -> Box:
    """Return `box`, grown until dots of a power-of-two `zoom` are whole nodes, quick to draw."""
    return box.moved(0, -1).snapped(zoom).moved(0, 1)


def stitch(nw: int, ne: int, sw: int, se: int, side: int) -> int:
    """Return four squares of bits as one of twice the side."""
    return nw | ne << side | (sw | se << side) << side * STRIDE


class Node:
    """A square of a quadtree: four quarters, or a leaf's bits."""

    __slots__ = ("bits", "level", "population", "quarters")

    def __init__(self, level: int, population: int, quarters: Quarters = (), bits: int = 0) -> None:
        self.level, self.population, self.quarters, self.bits = level, population, quarters, bits

    @property
    def box(self) -> Box:
        """Where it lies as a root."""
        return Box.centered(1 << self.level, 1 << self.level).moved(0, 1)

    def bounds(self) -> Box | None:
        if not self.population:
            return None
        left = self._gap((0, 2), (1, 3), 0)
        right = self._gap((1, 3), (0, 2), 2)
        top = self._gap((0, 1), (2, 3), 1)
        bottom = self._gap((2, 3), (0, 1), 3)
        box = self.box
        return Box.from_edges(box.x + left, box.y + top, box.right - right, box.bottom - bottom)

    def _gap(self, near: tuple[int, int], far: tuple[int, int], turns: int) -> int:
        """Return the empty distance from one edge, which `turns` of a leaf bring to the left."""
        gap, nodes = 0, {self}
        for level in range(self.level, LEAF_LEVEL, -1):
            closest = _occupied_quarters(nodes, near)
            if not closest:
                gap += 1 << (level - 1)
            nodes = closest or _occupied_quarters(nodes, far)
        columns = np.rot90(_leaf_grids(list(nodes)).any(axis=0), turns).any(axis=0)
        return gap + int(columns.argmax())

    def cells(self) -> Cells:
        mend = "only a macrocell file (.mc) can hold so many"
        limits.check(self.population, limits.LIVE_CELLS, "live cells", mend)
        box = self.bounds() or Box(0, 0, 1, 1)
        limits.check_coordinate(box.reach)
        parts = [Cells.alive(xs, ys) for xs, ys, _ in self._dots(box, 1)]
        return Cells.joined(parts).moved(box.x, box.y)

    def density(self, box: Box, zoom: int) -> Array:
        """Return the number of live cells in each `zoom` x `zoom` square of `box`."""
        width, height = box.width // zoom, box.height // zoom
        counts = np.zeros(width * height)
        for xs, ys, weights in self._dots(box, zoom):
            np.add.at(counts, (ys * width + xs).astype(np.int64), weights)
        return counts.reshape(height, width)

    def _dots(self, box: Box, zoom: int) -> Iterator[tuple[Array, Array, Array | float]]:
        """Yield columns, rows and populations of the nodes and cells that lie within one dot each.

        Descends a level at a time, with all the places where each distinct node stands in arrays.
        """
        if not (self.population and self.box.intersection(box).area):
            return
        exact = np.int64 if self.box.union(box).side < 1 << 62 else object
        xs, ys = np.array([self.box.x - box.x], exact), np.array([self.box.y - box.y], exact)
        nodes, which = [self], np.zeros(1, np.int64)
        for level in range(self.level, LEAF_LEVEL - 1, -1):
            side = 1 << level
            weights = np.array([float(node.population) for node in nodes])[which]
            keep = (weights > 0) & (xs > -side) & (xs < box.width)
            keep &= (ys > -side) & (ys < box.height)
            if side <= zoom:
                whole = keep & (xs % zoom + side <= zoom) & (ys % zoom + side <= zoom)
                yield xs[whole] // zoom, ys[whole] // zoom, weights[whole]
                keep &= ~whole
            if not keep.any():
                return
            xs, ys, which = xs[keep], ys[keep], which[keep]
            used = np.bincount(which, minlength=len(nodes)) > 0
            nodes = [nodes[index] for index in np.flatnonzero(used).tolist()]
            which = (np.cumsum(used) - 1)[which]
            if level > LEAF_LEVEL:
                numbers: dict[Node, int] = {}
                table = [[numbers.setdefault(q, len(numbers)) for q in n.quarters] for n in nodes]
                nodes, which = list(numbers), np.array(table)[which].ravel()
                xs = np.add.outer(xs, _QUARTER_XS.astype(exact) * (side // 2)).ravel()
                ys = np.add.outer(ys, _QUARTER_YS.astype(exact) * (side // 2)).ravel()
        for cell_xs, cell_ys in _leaf_cells(nodes, which, xs, ys):
            seen = (cell_xs >= 0) & (cell_xs < box.width) & (cell_ys >= 0) & (cell_ys < box.height)
            yield cell_xs[seen] // zoom, cell_ys[seen] // zoom, 1.0

    def distinct_nodes(self) -> list[Node]:
        """Return every node of the tree once, quarters before what they make up."""
        levels = [[self]]
        while levels[-1][0].quarters:
            levels.append(list(dict.fromkeys(q for node in levels[-1] for q in node.quarters)))
        return [node for level in reversed(levels) for node in level]


def _occupied_quarters(nodes: set[Node], places: tuple[int, int]) -> set[Node]:
    return {n.quarters[place] for n in nodes for place in places if n.quarters[place].population}


def _leaf_grids(leaves: list[Node]) -> Bytes:
    """Return the cells of leaves as [leaf, row, column]."""
    packed = b"".join(leaf.bits.to_bytes(_LEAF_BYTES, "little") for leaf in leaves)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    return bits.reshape(-1, LEAF, STRIDE)[:, :, :LEAF]


def _leaf_cells(
    leaves: list[Node], which: Array, xs: Array, ys: Array
) -> Iterator[tuple[Array, Array]]:
    places = np.flatnonzero(_leaf_grids(leaves) != 0)
    columns, rows = places & (LEAF - 1), places >> LEAF_LEVEL & (LEAF - 1)
    sizes = np.array([leaf.population for leaf in leaves])
    firsts = np.cumsum(sizes) - sizes
    for start in range(0, len(which), 4096):
        part = slice(start, start + 4096)
        counts = sizes[which[part]]
        picks = spread(firsts[which[part]], counts)
        yield xs[part].repeat(counts) + columns[picks], ys[part].repeat(counts) + rows[picks]


class Forest:
    """A maker of nodes, which hands out the same one when it is asked for an equal square."""

    def __init__(self) -> None:
        self.leaves: dict[int, Node] = {}
        self.branches: dict[Quarters, Node] = {}

    def leaf(self, bits: int) -> Node:
        node = self.leaves.get(bits)
        if node is None:
            node = self.leaves[bits] = Node(LEAF_LEVEL, bits.bit_count(), (), bits)
        return node

    def join(self, *quarters: Node) -> Node:
        node = self.branches.get(quarters)
        if node is None:
            nw, ne, sw, se = quarters
            population = nw.population + ne.population + sw.population + se.population
            node = self.branches[quarters] = Node(nw.level + 1, population, quarters)
        return node

    def empty(self, level: int) -> Node:
        node = self.leaf(0)
        while node.level < level:
            node = self.join(node, node, node, node)
        return node

    def doubled(self, node: Node) -> Node:
        """Return the same cells, in the middle of a square of twice the side."""
        join, empty = self.join, self.empty(node.level - 1)
        nw, ne, sw, se = node.quarters
        return join(
            join(empty, empty, empty, nw),
            join(empty, empty, ne, empty),
            join(empty, sw, empty, empty),
            join(se, empty, empty, empty),
        )

    def adopt(self, root: Node) -> None:
        """Share the nodes of a tree that was made elsewhere."""
        for node in root.distinct_nodes():
            if node.quarters:
                self.branches.setdefault(node.quarters, node)
            else:
                self.leaves.setdefault(node.bits, node)

    def plant(self, cells: Cells) -> Node:
        """Return the root of a tree that holds `cells`."""
        squares = self._leaves_by_place(cells.moved(0, -1))
        level, empty = LEAF_LEVEL, self.leaf(0)
        while not all(-1 <= x <= 0 and -1 <= y <= 0 for x, y in squares):
            families: dict[tuple[int, int], list[Node]] = {}
            for (x, y), node in squares.items():
                families.setdefault((x >> 1, y >> 1), [empty] * 4)[(y & 1) * 2 + (x & 1)] = node
            squares = {place: self.join(*family) for place, family in families.items()}
            level, empty = level + 1, self.join(empty, empty, empty, empty)
        return self.join(*(squares.get((x, y), empty) for y in (-1, 0) for x in (-1, 0)))

    def _leaves_by_place(self, cells: Cells) -> dict[tuple[int, int], Node]:
        columns, rows = cells.xs >> LEAF_LEVEL, cells.ys >> LEAF_LEVEL
        order = np.lexsort((columns, rows))
        columns, rows = columns[order], rows[order]
        begins = np.ones(cells.population, bool)
        begins[1:] = (columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1])
        bits = ((cells.ys & (LEAF - 1)) * STRIDE + (cells.xs & (LEAF - 1)))[order]
        packed = np.zeros((int(begins.sum()), _LEAF_BYTES), np.uint8)
        targets = np.cumsum(begins) - 1, bits >> 3
        np.bitwise_or.at(packed, targets, (1 << (bits & 7)).astype(np.uint8))
        places = zip(columns[begins].tolist(), rows[begins].tolist(), strict=True)
        return {
            place: self.leaf(int.from_bytes(row.tobytes(), "little"))
            for place, row in zip(places, packed, strict=True)
        }
