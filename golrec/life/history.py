"""A world that can go back: checkpoints, and a log of edits to make again on the way forward."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from golrec.life.cells import Cells
from golrec.life.world import State, World

Edit = Callable[[Cells], Cells]

_MOST_CHECKPOINTS = 48
_MOST_CELLS = 4_000_000  # in all checkpoints but the first and the last
_TREE_CELLS = 200_000  # what a quadtree is reckoned to weigh
_WORK_BETWEEN = 20_000
_LONG_JUMP = 10_000
_RUN_UP = (
    64  # a long jump leaves a checkpoint this near its end, for the steps back that may follow
)


class History:
    def __init__(self, origin: State, horizon: int = 0, goes_back: bool = True) -> None:
        """`horizon` is the last generation wanted, if known. Unless it `goes_back`, going back
        starts again from the origin, and going forward takes no snapshots."""
        self.origin, self._horizon = origin, horizon
        self._spacing = _WORK_BETWEEN if goes_back else inf
        self.restart()

    def restart(self) -> None:
        self._edits: dict[int, list[Edit]] = {}
        self._checkpoints = [self.origin]  # each with the edits of its generation made
        self._restore(self.origin)

    @property
    def edited(self) -> bool:
        """Whether any edit has had a hand in the present generation."""
        return any(generation <= self.world.generation for generation in self._edits)

    @property
    def checkpoint_count(self) -> int:
        return len(self._checkpoints)

    def _restore(self, state: State) -> None:
        self.world = World(state, max(0, self._horizon - state.generation))
        self._edits_made_at = state.generation
        self._work_at_checkpoint = 0.0

    def edit(self, change: Edit) -> None:
        """Change the present. Whatever future was known is forgotten."""
        self.seek(now := self.world.generation)
        state = _edited(self.world.state(), [change])
        self._restore(state)
        self._edits = {when: edits for when, edits in self._edits.items() if when <= now}
        self._edits.setdefault(now, []).append(change)
        self._checkpoints = [kept for kept in self._checkpoints if kept.generation < now]
        self._keep(state)

    def seek(self, target: int) -> None:
        """Go to a generation. If this is interrupted, calling it again carries on."""
        nearest = next(kept for kept in reversed(self._checkpoints) if kept.generation <= target)
        if not nearest.generation <= self.world.generation <= target:
            self._restore(nearest)
        while True:
            now = self.world.generation
            if now in self._edits and now != self._edits_made_at:
                self._restore(_edited(self.world.state(), self._edits[now]))
            if self.world.work - self._work_at_checkpoint > self._spacing + self.world.population:
                self._work_at_checkpoint = self.world.work
                self._keep(self.world.state())
            if now == target:
                return
            stops = [*self._edits, target]
            if target - now > _LONG_JUMP and self._spacing < inf:
                stops.append(target - _RUN_UP)
            self.world.advance(min(stop for stop in stops if stop > now) - now)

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


def _weight(state: State) -> int:
    return state.body.population if isinstance(state.body, Cells) else _TREE_CELLS


def _edited(state: State, edits: list[Edit]) -> State:
    cells = state.body.cells()
    for change in edits:
        cells = change(cells)
    return replace(state, body=cells)


def toggle(x: int, y: int) -> Edit:
    spot = Cells.alive([x], [y])

    def change(cells: Cells) -> Cells:
        rest = cells.picked((cells.xs != x) | (cells.ys != y))
        return rest if rest.population < cells.population else Cells.joined([cells, spot])

    return change


def add(make_cells: Callable[[], Cells]) -> Edit:
    """The cells are made when needed, so that the log stays small."""
    return lambda cells: Cells.joined([cells, make_cells().without(cells)])
