"""Patterns as a quadtree in which equal squares are one node.

A node of level L is a square of side 2^L. A tree has an array for each level, with a row for each
node. A leaf is 32x32 cells. Its row is 32 words with a bit for each cell, the lowest bit leftmost;
or, in a tree that `has_states`, 256 words with a byte for each. Any other row is the places of its
quarters in the array below: north-west, north-east, south-west, south-east. Place 0 is the empty
square, and no other is empty. The root is the last row of the last array and, as in a macrocell
file, its south-east quarter begins at (0, 1).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from golrec import native
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.arrays import Array, Bytes, Ints, looked_up, spread
from golrec.util.geometry import Box

LEAF_LEVEL = 5
LEAF = 1 << LEAF_LEVEL
BYTE_LEAF_LEVEL = 2  # HashLife cuts leaves of bytes finer, since they are slow to step

_QUARTER_XS, _QUARTER_YS = np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])
_NORTHERN, _SOUTHERN, _WESTERN, _EASTERN = (0, 1), (2, 3), (0, 2), (1, 3)  # quarters
_BATCH = 4096  # leaves whose cells are listed at once
_FAR = 1 << 61  # cells; sums of anything less fit 64 bits
_WIDE_DOT = 1 << 15  # cells; the population of anything narrower fits 32 bits


def aligned(box: Box, zoom: int) -> Box:
    """Return `box`, grown until dots of a power-of-two `zoom` are whole nodes, quick to draw."""
    return box.moved(0, -1).snapped(zoom).moved(0, 1)


class Tree:
    """A quadtree, which never changes."""

    def __init__(self, levels: Sequence[Array]) -> None:
        self.levels = levels  # of 32-bit words, from the leaves up; at least two
        self.level, self.root = LEAF_LEVEL + len(levels) - 1, len(levels[-1]) - 1
        self.has_states = levels[0].shape[1] > LEAF

    @classmethod
    def of_rows(cls, levels: Iterable[Array]) -> Tree:
        """Return the tree of such arrays, in which squares may be repeated or empty anywhere."""
        tables: list[Array] = []
        places = None
        for rows in levels:
            table, places = _distinct(rows if places is None else places[rows])
            tables.append(table)
        assert places is not None
        return cls([*tables[:-1], tables[-1][sorted({0, places[-1]})]])

    @classmethod
    def of_cells(cls, cells: Cells) -> Tree:
        xs, ys = cells.xs, cells.ys - 1
        squares, which = _squares_of(xs >> LEAF_LEVEL, ys >> LEAF_LEVEL)
        if (cells.states > 1).any():
            grids = np.zeros((len(squares) + 1, LEAF, LEAF), np.uint8)
            grids[which, ys % LEAF, xs % LEAF] = cells.states
            levels = [as_words(grids)]
        else:
            levels = [np.zeros((len(squares) + 1, LEAF), np.uint32)]
            np.bitwise_or.at(levels[0], (which, ys % LEAF), (1 << xs % LEAF).astype(np.uint32))
        while True:
            if is_root := ((squares >= -1) & (squares <= 0)).all():
                squares = squares + 1
            corners = (squares & 1) @ (1, 2)
            squares, which = _squares_of(*(squares >> 1).T)
            levels.append(np.zeros((len(squares) + 1, 4), np.uint32))
            levels[-1][which, corners] = np.arange(len(which)) + 1
            if is_root:
                return cls.of_rows(levels)

    @classmethod
    def of_pieces(cls, grids: Bytes, levels: Sequence[Array]) -> Tree:
        """Return the tree whose leaves have been cut into `pieces`, of bytes or of packed bits."""
        while grids.shape[1] < LEAF:
            _, height, width = grids.shape
            rows = grids.view(f"V{width}")[levels[0]].reshape(-1, 2, 2, height).swapaxes(2, 3)
            grids = np.ascontiguousarray(rows).view(np.uint8).reshape(-1, 2 * height, 2 * width)
            levels = levels[1:]
        return cls([as_words(grids), *levels])

    def pieces(self, level: int) -> tuple[Bytes, list[Array]]:
        """Return the states in its squares of a level below a leaf's, and the arrays above them."""
        grids, levels = self.grids, [*self.levels[1:]]
        while (half := grids.shape[1] // 2) >= 1 << level:
            quarters = grids.reshape(-1, 2, half, 2, half).swapaxes(2, 3)
            grids = np.ascontiguousarray(quarters).reshape(-1, half, half)
            levels.insert(0, np.arange(len(grids), dtype=np.uint32).reshape(-1, 4))
        return grids, levels

    @property
    def grids(self) -> Bytes:
        """The states in its leaves, as [leaf, row, column]."""
        return _grids(self.levels[0])

    def restated(self, states: Bytes) -> Tree:
        """Return it with each state replaced by its entry in `states`, where 0 drops the cell."""
        if not self.has_states and states[1] == 1:
            return self
        grids = looked_up(states, self.grids)
        leaves = as_words(grids) if states.max() > 1 else self._marked(grids).levels[0]
        return Tree.of_rows([leaves, *self.levels[1:]])

    def _marked(self, cells: Array) -> Tree:
        """Return a tree of bits with other leaves. It may repeat squares, so is only to be read."""
        leaves = np.packbits(cells.ravel(), bitorder="little").view("<u4").reshape(-1, LEAF)
        return Tree([leaves, *self.levels[1:]])

    @cached_property
    def _occupied(self) -> Tree:
        return self._marked(self.grids)

    @property
    def box(self) -> Box:
        return Box.centered(1 << self.level, 1 << self.level).moved(0, 1)

    @property
    def population(self) -> int:
        return int(self._populations[-1][-1])

    @cached_property
    def _populations(self) -> list[Array]:
        if self.has_states:
            return self._occupied._populations
        found = [np.bitwise_count(self.levels[0]).sum(axis=1, dtype=np.int64)]
        for level, quarters in enumerate(self.levels[1:], LEAF_LEVEL + 1):
            below = found[-1] if 4**level < _FAR else found[-1].astype(object)
            found.append(below[quarters].sum(axis=1))
        return found

    def state_counts(self) -> Array:
        """Return the cells in each of the 256 states, roughly if they are vast. None is in 0."""
        if not self.has_states:
            return np.bincount([1], [float(self.population)], 256)
        copies: Array = np.arange(self.root + 1, dtype=float)  # of each node
        for table, below in zip(self.levels[:0:-1], self.levels[-2::-1], strict=True):
            copies = np.bincount(table.ravel(), copies.repeat(4), len(below))
        places = np.flatnonzero(self.grids)
        return np.bincount(self.grids.take(places), copies[places // LEAF**2], 256)

    def bounds(self) -> Box | None:
        return self._bounds

    @cached_property
    def _bounds(self) -> Box | None:
        if not self.root:
            return None
        left = self._gap(_WESTERN, _EASTERN, turns=0)
        top = self._gap(_NORTHERN, _SOUTHERN, turns=1)
        right = self._gap(_EASTERN, _WESTERN, turns=2)
        bottom = self._gap(_SOUTHERN, _NORTHERN, turns=3)
        box = self.box
        return Box.from_edges(box.x + left, box.y + top, box.right - right, box.bottom - bottom)

    def _gap(self, near: tuple[int, int], far: tuple[int, int], turns: int) -> int:
        """Return the empty distance from one edge, which `turns` of a leaf bring to the left."""
        gap, nodes = 0, [self.root]
        for table in reversed(self.levels[1:]):
            rows = table.take(nodes, axis=0).tolist()
            closest = {row[corner] for row in rows for corner in near} - {0}
            gap *= 2
            if not closest:
                gap += 1
                closest = {row[corner] for row in rows for corner in far} - {0}
            nodes = list(closest)
        overlaid = _grids(np.bitwise_or.reduce(self.levels[0][nodes]))[0]
        return gap * LEAF + int(np.rot90(overlaid, turns).any(axis=0).argmax())

    def cells(self) -> Cells:
        advice = "only a macrocell file (.mc) can hold so many"
        limits.check(self.population, limits.LIVE_CELLS, "live cells", advice)
        box = self.bounds() or Box(0, 0, 1, 1)
        limits.check_coordinate(box.reach)
        parts = [
            Cells(xs.astype(np.int64), ys.astype(np.int64), states)
            for xs, ys, states in self._dots(box, 1)
        ]
        return Cells.joined(parts).moved(box.x, box.y)

    def window(self, box: Box) -> Bytes:
        """Return the state of each cell in `box`."""
        if not self.has_states:
            return self.density(box, 1).astype(np.uint8)
        states = np.zeros((box.height, box.width), np.uint8)
        for bit in range(int(self.grids.max()).bit_length()):
            states |= self._marked(self.grids & (1 << bit)).window(box) << bit
        return states

    def highest(self, box: Box, zoom: int, ranks: Bytes) -> Bytes:
        """Return the highest rank among the cells of each square. `ranks` is indexed by state."""
        dots = np.zeros((box.height // zoom, box.width // zoom), np.uint8)
        for state in np.argsort(ranks, kind="stable").tolist():
            if state and (cells := self.grids == state).any():
                dots[self._marked(cells).density(box, zoom) > 0] = ranks[state]
        return dots

    def density(self, box: Box, zoom: int) -> Array:
        """Return the population of each `zoom` x `zoom` square of `box`."""
        if self.has_states:
            return self._occupied.density(box, zoom)
        width, height = box.width // zoom, box.height // zoom
        counts = np.zeros((height, width), np.int32 if zoom < _WIDE_DOT else float)
        if native.speedups and zoom < _WIDE_DOT and self.box.union(box).side < _FAR:
            corner = self.box.x - box.x, self.box.y - box.y
            native.speedups.draw_tree(*self._end_to_end, self.level, corner, zoom, counts, width)
            return counts
        for xs, ys, weights in self._dots(box, zoom):
            places = (ys * width + xs).astype(np.int64)
            np.add.at(counts.ravel(), places, np.asarray(weights, counts.dtype))
        return counts

    @cached_property
    def _end_to_end(self) -> tuple[Array, Array, Array]:
        """The leaves, the other nodes and all populations, with places that count on by level."""
        starts = np.cumsum([0, *map(len, self.levels[:-2])], dtype=np.uint32)
        tables = zip(self.levels[1:], starts, strict=True)
        branches = np.concatenate([table + start for table, start in tables])
        weights = np.minimum(np.concatenate(self._populations), _WIDE_DOT**2).astype(np.int32)
        return self.levels[0], branches, weights

    def _dots(self, box: Box, zoom: int) -> Iterator[tuple[Array, Array, Array]]:
        """Yield the column and row of what lies within one dot, and its population or cell's state.

        Descends a level at a time, with all the places where nodes stand in arrays.
        """
        if not self.box.intersection(box).area:
            return
        exact = np.int64 if self.box.union(box).side < _FAR else object
        xs, ys = np.array([self.box.x - box.x], exact), np.array([self.box.y - box.y], exact)
        nodes = np.array([self.root])
        for height in reversed(range(len(self.levels))):
            side = LEAF << height
            keep = (nodes > 0) & (xs > -side) & (xs < box.width) & (ys > -side) & (ys < box.height)
            if side <= zoom:
                whole = keep & (xs % zoom + side <= zoom) & (ys % zoom + side <= zoom)
                yield xs[whole] // zoom, ys[whole] // zoom, self._populations[height][nodes[whole]]
                keep &= ~whole
            if not keep.any():
                return
            xs, ys, nodes = xs[keep], ys[keep], nodes[keep]
            if height:
                nodes = self.levels[height][nodes].ravel()
                xs = np.add.outer(xs, _QUARTER_XS.astype(exact) * (side // 2)).ravel()
                ys = np.add.outer(ys, _QUARTER_YS.astype(exact) * (side // 2)).ravel()
        for cell_xs, cell_ys, states in self._leaf_cells(nodes, xs, ys):
            seen = (cell_xs >= 0) & (cell_xs < box.width) & (cell_ys >= 0) & (cell_ys < box.height)
            yield cell_xs[seen] // zoom, cell_ys[seen] // zoom, states[seen]

    def _leaf_cells(self, leaves: Array, xs: Array, ys: Array) -> Iterator[tuple[Array, ...]]:
        used = np.bincount(leaves.astype(np.intp), minlength=len(self.levels[0])) > 0
        grids = _grids(self.levels[0][used])
        places = np.flatnonzero(grids != 0)
        states = grids.take(places)
        columns, rows = places & (LEAF - 1), places >> LEAF_LEVEL & (LEAF - 1)
        sizes = self._populations[0] * used
        firsts = np.cumsum(sizes) - sizes
        for start in range(0, len(leaves), _BATCH):
            part = slice(start, start + _BATCH)
            counts = sizes[leaves[part]]
            picks = spread(firsts[leaves[part]], counts)
            lefts, tops = xs[part].repeat(counts), ys[part].repeat(counts)
            yield lefts + columns[picks], tops + rows[picks], states[picks]

    def grown_to(self, level: int) -> Tree:
        """Return the same cells, in the middle of a larger square."""
        if level <= self.level:
            return self
        levels = list(self.levels)
        for _ in range(level - self.level):
            quarters = np.vstack([(0, 0, 0, 0), np.fliplr(np.diag(levels.pop()[-1]))])
            levels += quarters.astype(np.uint32), np.array([(0, 0, 0, 0), (1, 2, 3, 4)], np.uint32)
        return Tree.of_rows(levels)


def combined(operation: Callable[..., Array], *trees: Tree) -> Tree:
    """Return the tree whose leaves are a bitwise operation on the leaves of others."""
    level = max(tree.level for tree in trees)
    if any(tree.has_states for tree in trees):
        trees = tuple(Tree([as_words(tree.grids), *tree.levels[1:]]) for tree in trees)
    grown = [tree.grown_to(level) for tree in trees]
    *tables, leaves = zip(*(tree.levels[::-1] for tree in grown), strict=True)
    nodes, levels = np.array([[tree.root for tree in grown]]), []
    for of_each in tables:
        pairs = zip(of_each, nodes.T, strict=True)
        quarters = np.stack([table[places] for table, places in pairs], axis=2)
        nodes, places = _distinct(quarters.reshape(-1, len(trees)))
        levels.append(places.reshape(-1, 4))
    rows = operation(*(table[places] for table, places in zip(leaves, nodes.T, strict=True)))
    return Tree.of_rows([rows, *levels[::-1]])


def _distinct(rows: Array) -> tuple[Array, Ints]:
    """Return the distinct rows, after one of zeros, and the place of each row among them."""
    padded = np.zeros((len(rows) + 1, rows.shape[1]), np.uint32)
    padded[1:] = rows
    table, places = np.unique(padded.view(f"V{padded[0].nbytes}").ravel(), return_inverse=True)
    return table.view(np.uint32).reshape(len(table), -1), places[1:]


def _squares_of(columns: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Return the distinct pairs of a column and a row, and which each is, counted from 1."""
    order = np.lexsort((columns, rows))
    columns, rows = columns[order], rows[order]
    begins, which = np.ones(len(order), bool), np.empty_like(order)
    begins[1:] = (columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1])
    which[order] = np.cumsum(begins)
    return np.stack([columns[begins], rows[begins]], axis=1), which


def _grids(leaves: Array) -> Bytes:
    """Return the states in leaves as [leaf, row, column]."""
    states = np.asarray(leaves, "<u4").view(np.uint8)
    if leaves.shape[-1] == LEAF:
        states = np.unpackbits(states, bitorder="little")
    return states.reshape(-1, LEAF, LEAF)


def as_words(grids: Bytes) -> Array:
    """Return squares of states as leaves of bytes."""
    return grids.reshape(len(grids), -1).view("<u4")
