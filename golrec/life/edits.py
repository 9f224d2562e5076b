"""Changes made by hand, at a cost that follows the change and not the size of the pattern."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from golrec.life.cells import NO_CELLS, Cells
from golrec.life.quadtree import Forest, Node
from golrec.life.world import State, World
from golrec.util.arrays import Array, Bytes, Ints
from golrec.util.geometry import Box

# An edit that is larger or more scattered than this is quicker to make by rebuilding the world.
_MOST_OVERLAID = 100_000  # cells
_MOST_WINDOWS, _WINDOW_MARGIN = 32, 200  # to look up the cells that it covers


class Edit(NamedTuple):
    """The cells are made when needed, so that a log of edits stays small. State 0 erases."""

    make_cells: Callable[[], Cells]
    clears_first: bool = False


CLEAR = Edit(lambda: NO_CELLS, clears_first=True)


def combined(edits: Sequence[Edit]) -> Edit:
    """One edit that does what these do in turn."""
    if len(edits) == 1:
        return edits[0]
    first = max((at for at, edit in enumerate(edits) if edit.clears_first), default=0)
    cells = Cells.joined([edit.make_cells() for edit in reversed(edits[first:])])
    return Edit(cells.in_reading_order, edits[first].clears_first)


def edited_state(state: State, edit: Edit) -> State:
    body, cells = NO_CELLS if edit.clears_first else state.body, edit.make_cells()
    if isinstance(body, Node) and body.quarters:
        return replace(state, body=_edited_tree(body, cells))
    drawn = cells.picked(cells.states != 0)
    return replace(state, body=Cells.joined([body.cells().without(cells), drawn]))


def overlaid(world: World, cells: Cells) -> World:
    """To look at, not to run. `world` stays as it is, and must not run while this is in use."""
    covered = _states_at(world, cells)
    if covered is None:
        return World(edited_state(world.state(), Edit(cells.cells)))
    return _OverlaidWorld(world, cells, (cells.states != 0).astype(np.int64) - (covered != 0))


def _states_at(world: World, cells: Cells) -> Bytes | None:
    """None if there is no quick way to tell."""
    if cells.population > _MOST_OVERLAID:
        return None
    states, unknown = np.zeros(cells.population, np.uint8), np.ones(cells.population, bool)
    for _ in range(_MOST_WINDOWS):
        rest = cells.picked(unknown)
        if not (bounds := rest.bounds()):
            return states
        box = Box(int(rest.xs[0]), int(rest.ys[0]), 1, 1).grown(_WINDOW_MARGIN).intersection(bounds)
        inside = cells.among(rest.within(box))
        states[inside] = world.window(box)[cells.picked(inside).dots(box, 1)]
        unknown &= ~inside
    return None


class _OverlaidWorld(World):
    """Shares another world's engine, and corrects its answers for the edited cells."""

    _overlay = _born = _died = NO_CELLS

    def __init__(self, world: World, cells: Cells, growth: Ints) -> None:
        """`growth` is what each of the cells adds to the population: 1, 0 or -1."""
        vars(self).update(vars(world))
        self._overlay = Cells.joined([self._overlay.without(cells), cells])
        born, died = cells.picked(growth > 0), cells.picked(growth < 0)
        self._born, self._died = (
            Cells.joined([self._born.without(died), born.without(self._died)]),
            Cells.joined([self._died.without(born), died.without(self._born)]),
        )

    @property
    def population(self) -> int:
        return super().population + self._born.population - self._died.population

    def bounds(self) -> Box | None:
        box = super().bounds()
        if box and self._died.within(box.grown(-1)).population < self._died.population:
            return self.state().body.bounds()  # an edge may have moved in
        return box.union(self._born.bounds()) if box else self._born.bounds()

    def window(self, box: Box) -> Bytes:
        states, seen = super().window(box).copy(), self._overlay.within(box)
        states[seen.dots(box, 1)] = seen.states
        return states

    def density(self, box: Box, zoom: int) -> Array:
        counts = super().density(box, zoom).copy()
        np.add.at(counts, self._born.within(box).dots(box, zoom), 1)
        np.add.at(counts, self._died.within(box).dots(box, zoom), -1)
        return counts

    def _cells_in(self, box: Box) -> Cells:
        return Cells.joined(
            [super()._cells_in(box).without(self._overlay), self._overlay.within(box)]
        )

    def state(self) -> State:
        return edited_state(super().state(), Edit(lambda: self._overlay))


def _edited_tree(root: Node, cells: Cells) -> Node:
    """Only the nodes on the way to the cells are made anew."""
    forest = Forest()

    def merged(node: Node, covered: Node, drawn: Node) -> Node:
        if not covered.population:
            return node
        if not node.quarters:
            return forest.leaf(node.bits & ~covered.bits | drawn.bits)
        return forest.join(*map(merged, node.quarters, covered.quarters, drawn.quarters))

    trees = [root, forest.plant(cells), forest.plant(cells.picked(cells.states != 0))]
    level = max(tree.level for tree in trees)
    while any(tree.level < level for tree in trees):
        trees = [forest.doubled(tree) if tree.level < level else tree for tree in trees]
    return merged(*trees)
