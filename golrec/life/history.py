"""A world that can go back, and be edited by hand: checkpoints, and a log of edits."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from math import inf
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from golrec.life.cells import NO_CELLS, Cells
from golrec.life.pattern import Pattern
from golrec.life.quadtree import Tree, combined
from golrec.life.world import World
from golrec.util.arrays import Array, Bytes
from golrec.util.geometry import Box

_MOST_CHECKPOINTS = 48
_MOST_CELLS = 4_000_000  # in all checkpoints but the first and the last
_TREE_CELLS = 200_000  # what a quadtree is reckoned to weigh
_WORK_BETWEEN = 20_000  # checkpoints, in the units of `World.work`
_LONG_JUMP = 10_000  # generations
_RUN_UP = 64  # a long jump leaves a checkpoint this near its end, for steps back that may follow
_FARTHEST, _NEAREST = 1024, 4  # generations before a target, for a rewind's checkpoints


class Edit(NamedTuple):
    """A change by hand: cells to put down, of which those in state 0 erase.

    The cells are made when needed, so that a log of edits stays small.
    """

    make_cells: Callable[[], Cells]
    clears_first: bool = False


CLEAR = Edit(lambda: NO_CELLS, clears_first=True)


class _LoggedEdit(NamedTuple):
    """An edit, and when it was made."""

    generation: int
    edit: Edit


_Log = list[_LoggedEdit]  # by generation; a list is only ever appended to
_generation = attrgetter("generation")


class History:
    """A world that can go to any generation, and be edited.

    `world` is the present. Its edits reach the engine only when time moves on from them.
    """

    world: World

    def __init__(self, origin: Pattern, horizon: int = 0, goes_back: bool = True) -> None:
        """`horizon` is the last generation wanted, if known.

        Without `goes_back` it spends nothing on checkpoints, and goes back by starting again.
        """
        self.origin, self._horizon = origin, horizon
        self.first_generation = origin.generation
        self._spacing = _WORK_BETWEEN if goes_back else inf
        self._log: _Log = []
        self._undoable: list[tuple[_Log, int, int]] = []  # a log, its length and the generation
        self._checkpoints = [origin]  # each before the edits of its generation
        self._restore(origin)

    def at(self, generation: int) -> World:
        if generation != self.world.generation:
            self.seek(generation)
        return self.world

    @property
    def edited(self) -> bool:
        """Whether there is an edit at or before the present generation."""
        return bool(self._log) and self._log[0].generation <= self.world.generation

    @property
    def edits_ahead(self) -> bool:
        return bool(self._log) and self._log[-1].generation > self.world.generation

    def edit(self, change: Edit, continues: bool = False) -> None:
        """Change the present, and forget the future. One undo takes back all that `continues`."""
        now = self.world.generation
        self.seek(now)
        world = self._edited_world(self.world, change)
        if not continues:
            self._undoable.append((self._log, len(self._log), now))
        if self.edits_ahead:
            self._log = self._log[: bisect_right(self._log, now, key=_generation)]
        self._log.append(_LoggedEdit(now, change))
        self._forget_after(now)
        if self._running.generation == now:
            self.world = world
        else:
            self.seek(now)

    def _edited_world(self, world: World, edit: Edit) -> World:
        """Return a world to look at and not to run. `world` must not run while that is in use."""
        if edit.clears_first:  # what was there need not be read
            return World(_edited_pattern(replace(self.origin, generation=world.generation), edit))
        cells = edit.make_cells()
        if (covered := _states_at(world, cells)) is None:
            return World(_edited_pattern(world.pattern(), Edit(cells.cells)))
        return _OverlaidWorld(world, cells, covered)

    def drop_edits(self) -> None:
        """Take back every edit, in a way that can be undone. A `seek` must follow."""
        if self._log:
            self._undoable.append((self._log, len(self._log), self.world.generation))
            self._replace_log([])

    def undo(self) -> int | None:
        """Take back the last edit, if any, and return its generation. A `seek` must follow."""
        if not self._undoable:
            return None
        log, length, generation = self._undoable.pop()
        self._replace_log(log[:length])
        return generation

    def _replace_log(self, log: _Log) -> None:
        pairs, self._log = zip_longest(self._log, log), log
        for old, new in pairs:
            if old is not new:
                self._forget_after(min(entry.generation for entry in (old, new) if entry))
                return

    def _forget_after(self, generation: int) -> None:
        """Drop what was worked out past a generation whose edits have changed."""
        self._checkpoints = [kept for kept in self._checkpoints if kept.generation <= generation]
        if self._running.generation > generation or self._edits_made_at == generation:
            self._restore(self._checkpoints[-1])
        self.world = self._running

    def _restore(self, pattern: Pattern, is_edited: bool = False) -> None:
        self._running = World(pattern, max(0, self._horizon - pattern.generation))
        self.world = self._running
        self._edits_made_at = pattern.generation if is_edited else None
        self._work_at_checkpoint = 0.0

    def seek(self, target: int) -> None:
        """Go to a generation. If this is interrupted, calling it again carries on."""
        nearest = next(kept for kept in reversed(self._checkpoints) if kept.generation <= target)
        if not nearest.generation <= self._running.generation <= target:
            self._restore(nearest)
        while True:
            running, now = self._running, self._running.generation
            first = bisect_left(self._log, now, key=_generation)
            later = bisect_right(self._log, now, key=_generation)
            edits = [edit for _, edit in self._log[first:later] if now != self._edits_made_at]
            work = running.work - self._work_at_checkpoint
            # The first test spares counting the cells at every frame.
            is_due = work > self._spacing and work > self._spacing + running.population
            if is_due and now != self._edits_made_at:
                self._work_at_checkpoint = running.work
                self._keep(running.pattern())
            if now == target:
                if edits and self.world is running:
                    self.world = self._edited_world(running, _combined(edits))
                return
            if edits:
                pattern = running.pattern()
                self._keep(pattern)
                self._restore(_edited_pattern(pattern, _combined(edits)), is_edited=True)
            stops = [target]
            if later < len(self._log):
                stops.append(self._log[later].generation)
            if target - now > _LONG_JUMP and self._spacing < inf:
                stops.append(target - _RUN_UP)
            self.world = self._running
            self._running.advance(min(stops) - now)

    def _keep(self, pattern: Pattern) -> None:
        by_generation = {kept.generation: kept for kept in (*self._checkpoints, pattern)}
        kept = [by_generation[generation] for generation in sorted(by_generation)]
        while len(kept) > _MOST_CHECKPOINTS or sum(map(_weight, kept[1:-1])) > _MOST_CELLS:
            # Drop the one whose neighbours are closest for their distance from the present.
            def loss(place: int) -> float:
                gap = kept[place + 1].generation - kept[place - 1].generation
                return gap / (abs(pattern.generation - kept[place].generation) + 1)

            del kept[min(range(1, len(kept) - 1), key=loss)]
        self._checkpoints = kept


class RewindingHistory(History):
    """A history for going back a frame at a time: its checkpoints close in on each target."""

    def seek(self, target: int) -> None:
        if target < self.world.generation:
            known = max(kept.generation for kept in self._checkpoints if kept.generation <= target)
            gap = min((target - known) // 2, _FARTHEST)
            usual, self._spacing = self._spacing, 0
            try:
                while gap >= _NEAREST:
                    super().seek(target - gap)
                    gap //= 2
            finally:
                self._spacing = usual
        super().seek(target)


def _weight(pattern: Pattern) -> int:
    return pattern.body.population if isinstance(pattern.body, Cells) else _TREE_CELLS


# Making an edit, at a cost that follows its size and not the size of the pattern.

# An edit that is larger or more scattered than this is quicker to make by rebuilding the world.
_MOST_OVERLAID = 100_000  # cells
_MOST_WINDOWS, _WINDOW_MARGIN = 32, 200  # to look up the cells that it covers


def _combined(edits: Sequence[Edit]) -> Edit:
    """Return one edit that does what these do in turn."""
    if len(edits) == 1:
        return edits[0]
    first = max((at for at, edit in enumerate(edits) if edit.clears_first), default=0)
    cells = Cells.joined([edit.make_cells() for edit in reversed(edits[first:])])
    return Edit(cells.in_reading_order, edits[first].clears_first)


def _edited_pattern(pattern: Pattern, edit: Edit) -> Pattern:
    body, cells = NO_CELLS if edit.clears_first else pattern.body, edit.make_cells()
    drawn = cells.picked(cells.states != 0)
    if isinstance(body, Tree):
        all_bits = 255 if pattern.rule.states > 2 else 1
        covered = Cells(cells.xs, cells.ys, np.full_like(cells.states, all_bits))
        trees = body, Tree.of_cells(covered), Tree.of_cells(drawn)
        return replace(pattern, body=combined(lambda old, over, new: old & ~over | new, *trees))
    return replace(pattern, body=Cells.joined([body.without(cells), drawn]))


def _states_at(world: World, cells: Cells) -> Bytes | None:
    """Return the world's states at these cells, or None if there is no quick way to tell."""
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
    """A world that shares another's engine, and corrects its answers for the edited cells."""

    _overlay = _born = _died = NO_CELLS

    def __init__(self, world: World, cells: Cells, covered: Bytes) -> None:
        """`covered` has the state that each of the cells replaces."""
        vars(self).update(vars(world))
        self._overlay = Cells.joined([self._overlay.without(cells), cells])
        born = cells.picked((cells.states != 0) & (covered == 0))
        died = cells.picked((cells.states == 0) & (covered != 0))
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
            return self.pattern().body.bounds()  # an edge may have moved in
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

    def cells_in(self, box: Box) -> Cells:
        beneath = super().cells_in(box).without(self._overlay)
        return Cells.joined([beneath, self._overlay.within(box)])

    def highest(self, box: Box, zoom: int, ranks: Bytes) -> Bytes:
        return self.pattern().body.highest(box, zoom, ranks)

    def pattern(self) -> Pattern:
        return _edited_pattern(super().pattern(), Edit(lambda: self._overlay))
