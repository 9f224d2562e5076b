"""A world that can go back: checkpoints, and a log of edits to make again on the way forward."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import zip_longest
from math import inf
from operator import itemgetter

from golrec.life.cells import Cells
from golrec.life.edits import Edit, combined, edited_state, overlaid
from golrec.life.world import State, World

_MOST_CHECKPOINTS = 48
_MOST_CELLS = 4_000_000  # in all checkpoints but the first and the last
_TREE_CELLS = 200_000  # what a quadtree is reckoned to weigh
_WORK_BETWEEN = 20_000
_LONG_JUMP = 10_000
_RUN_UP = 64  # a long jump leaves a checkpoint this near its end, for steps back that may follow
_FARTHEST, _NEAREST = 1024, 4  # generations before a target, for a rewind's checkpoints

_Log = list[tuple[int, Edit]]  # by generation; a list is only ever appended to
_generation = itemgetter(0)


class History:
    """`world` is the present. Its edits reach the engine only when time moves on from them."""

    world: World

    def __init__(self, origin: State, horizon: int = 0, goes_back: bool = True) -> None:
        """`horizon` is the last generation wanted, if known. Unless it `goes_back`, going back
        starts again from the origin, and going forward takes no snapshots."""
        self.origin, self._horizon = origin, horizon
        self._spacing = _WORK_BETWEEN if goes_back else inf
        self._log: _Log = []
        self._undoable: list[tuple[_Log, int, int]] = []  # a log, its length and the generation
        self._checkpoints = [origin]  # each before the edits of its generation
        self._restore(origin)

    @property
    def edited(self) -> bool:
        """Whether any edit has had a hand in the present generation."""
        return bool(self._log) and self._log[0][0] <= self.world.generation

    @property
    def edits_ahead(self) -> bool:
        return bool(self._log) and self._log[-1][0] > self.world.generation

    @property
    def checkpoint_count(self) -> int:
        return len(self._checkpoints)

    def edit(self, change: Edit, continues: bool = False) -> None:
        """Change the present, and forget the future. One undo takes back all that `continues`."""
        self.seek(now := self.world.generation)
        world = self._edited_world(self.world, change)
        if not continues:
            self._undoable.append((self._log, len(self._log), now))
        if self.edits_ahead:
            self._log = self._log[: bisect_right(self._log, now, key=_generation)]
        self._log.append((now, change))
        self._forget_after(now)
        if self._running.generation == now:
            self.world = world
        else:
            self.seek(now)

    def _edited_world(self, world: World, edit: Edit) -> World:
        if edit.clears_first:  # what was there need not be read
            return World(edited_state(replace(self.origin, generation=world.generation), edit))
        return overlaid(world, edit.make_cells())

    def drop_edits(self) -> None:
        """It can be undone. A `seek` must follow."""
        if self._log:
            self._undoable.append((self._log, len(self._log), self.world.generation))
            self._replace_log([])

    def undo(self) -> int | None:
        """The generation of what was undone, if anything was. A `seek` must follow."""
        if not self._undoable:
            return None
        log, length, generation = self._undoable.pop()
        self._replace_log(log[:length])
        return generation

    def _replace_log(self, log: _Log) -> None:
        pairs, self._log = zip_longest(self._log, log), log
        if differing := next((pair for pair in pairs if pair[0] is not pair[1]), None):
            self._forget_after(min(entry[0] for entry in differing if entry))

    def _forget_after(self, generation: int) -> None:
        """The edits of that generation have changed."""
        self._checkpoints = [kept for kept in self._checkpoints if kept.generation <= generation]
        if self._running.generation > generation or self._edits_made_at == generation:
            self._restore(self._checkpoints[-1])
        self.world = self._running

    def _restore(self, state: State, is_edited: bool = False) -> None:
        self._running = World(state, max(0, self._horizon - state.generation))
        self.world = self._running
        self._edits_made_at = state.generation if is_edited else None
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
                self._keep(running.state())
            if now == target:
                if edits and self.world is running:
                    self.world = self._edited_world(running, combined(edits))
                return
            if edits:
                self._keep(state := running.state())
                self._restore(edited_state(state, combined(edits)), is_edited=True)
            stops = [target, *map(_generation, self._log[later : later + 1])]
            if target - now > _LONG_JUMP and self._spacing < inf:
                stops.append(target - _RUN_UP)
            self.world = self._running
            self._running.advance(min(stops) - now)

    def _keep(self, state: State) -> None:
        by_generation = {kept.generation: kept for kept in (*self._checkpoints, state)}
        kept = [by_generation[generation] for generation in sorted(by_generation)]
        while len(kept) > _MOST_CHECKPOINTS or sum(map(_weight, kept[1:-1])) > _MOST_CELLS:
            # Drop the one whose neighbours are closest for their distance from the present.
            def loss(place: int) -> float:
                gap = kept[place + 1].generation - kept[place - 1].generation
                return gap / (abs(state.generation - kept[place].generation) + 1)

            del kept[min(range(1, len(kept) - 1), key=loss)]
        self._checkpoints = kept


class RewindingHistory(History):
    """For going back a frame at a time: it leaves checkpoints ever closer to each target."""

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


def _weight(state: State) -> int:
    return state.body.population if isinstance(state.body, Cells) else _TREE_CELLS
