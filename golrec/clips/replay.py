"""A clip in the place of a rule and its engine: generation n is frame n."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy, deepcopy
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from golrec.clips.clip import Clip
from golrec.clips.states import states_of
from golrec.life.cells import Cells
from golrec.life.engines import Engine
from golrec.life.pattern import Credits, Pattern
from golrec.life.rules.rule import ClipRule, Colors
from golrec.util import limits
from golrec.util.arrays import Array, Bytes, extent, looked_up, reframed
from golrec.util.errors import GolrecError, InputError
from golrec.util.geometry import Box

_SAMPLED_FRAMES = 8
_MOST_UNIQUE = 0.9  # of the neighbourhoods; where none recurs, none can disagree
# Their sums tell how many cells have each state.
_WEIGHTS = np.uint64(11) ** np.arange(256, dtype=np.uint64)


class Replay(ClipRule):
    """The rule of a clip, which knows only what its frames say."""

    spelling, reach, suits_hashlife = "clip", 1, False

    def __init__(
        self, clip: Clip, files: Sequence[Path], has_captions: bool, expected: Sequence[str] | None
    ) -> None:
        """Only if the frames to come are `expected` to have some values does it wait for any."""
        if not len(clip):
            raise InputError("there is no frame at all")
        self._spool, tally = clip._spool, deepcopy(clip._tally)
        self._count, self.files = len(clip) if expected is None else None, tuple(files)
        self.has_ended, self.farthest_seen = expected is None, 0
        self.failure: GolrecError | None = None  # by which a pipe has ended
        self.has_captions, self.has_points = has_captions, tally.has_points
        self.captions: Sequence[str] = tally.longest_captions if has_captions else []
        self.caption_characters = "".join(sorted(tally.caption_characters)) if has_captions else ""
        self.view = tally.box or Box(0, 0, 1, 1)
        sample = (self._spool[number][0].values for number in self._spread())
        self._states = states_of(tally, sample, expected)
        self.values, self.is_ramp = self._states.values, self._states.is_ramp
        self.keeps_colors, self.states = self._states.keeps_colors, len(self.values)
        self.has_own_states = self.states > 2
        self.live_states = tuple(range(1, self.states))
        self.colors: Colors = {n: each.color for n, each in enumerate(self.values) if each.color}

    def pattern(self, name: str) -> Pattern:
        body = self.engine(0).snapshot()
        return Pattern(body, self, format="clip", credits=Credits(name), files=self.files)

    def without_captions(self) -> Self:
        silent = copy(self)
        silent.has_captions, silent.captions, silent.caption_characters = False, [], ""
        return silent

    def engine(self, generation: int) -> _ReplayEngine:
        return _ReplayEngine(self, generation)

    @property
    def frames(self) -> int:
        return self._count or len(self._spool)

    @cached_property
    def digest(self) -> str:
        return self._spool.digest(self.frames)

    def frame(self, generation: int) -> tuple[Bytes | Cells, str]:
        """Return a frame's states and its caption. Past the end it stays, unless it loops."""
        self.farthest_seen = max(self.farthest_seen, generation)
        if generation >= self.frames:
            generation = generation % self.period if self.period else self.frames - 1
        frame, caption = self._spool[generation]
        states = self._states.of(frame.values)
        if frame.indices is not None:
            states = looked_up(states, frame.indices)
        caption = caption if self.has_captions else ""
        if frame.points is None:
            return states, caption
        xs, ys = frame.points
        return Cells(xs, ys, states).picked(states != 0).in_reading_order(), caption

    def _spread(self) -> range:
        return range(0, self.frames, max(1, self.frames // _SAMPLED_FRAMES))

    @cached_property
    def period(self) -> int | None:
        """The frames after which it begins again, if its end leads into its start.

        A last frame that only repeats the first is no part of that.
        """
        count = self._count
        if not count or count < 2 or self.view.area > limits.GRID_CELLS // _SAMPLED_FRAMES:
            return None

        def grid(number: int) -> Bytes:
            return self.engine(number).window(self.view)

        first, last = grid(0), grid(count - 1)
        if np.array_equal(first, last):
            return count if np.array_equal(last, grid(count - 2)) else count - 1
        for lap in (lap for lap in range(2, count // 2 + 1) if count % lap == 0):
            if np.array_equal(grid(lap), first) and np.array_equal(grid(lap - 1), last):
                return count
        starts = sorted({*self._spread(), count - 2} - {count - 1})
        steps = [(grid(number), grid(number + 1)) for number in starts]
        # As in a wave: the clip goes far from its start, and comes back to within a step of it.
        longest = max(_distance(*step) for step in steps)
        farthest = max(_distance(first, later) for _, later in steps)
        comes_back = _distance(last, first) <= 1.1 * longest and farthest > 2 * longest
        if comes_back or (min(first.shape) > 2 and _follow_one_rule([*steps, (last, first)])):
            return count
        return None


def _distance(first: Bytes, second: Bytes) -> int:
    return int(np.abs(first.astype(np.int16) - second).sum())


def _follow_one_rule(steps: Sequence[tuple[Bytes, Bytes]]) -> bool:
    """Whether, away from the edges, a cell's fate always follows from its neighbours' states."""
    known = np.zeros(0, np.uint64)  # a neighbourhood in the high bits, and its outcome in the low
    for before, after in steps:
        (height, width), weights = before.shape, _WEIGHTS.take(before)
        sums = sum(weights[y : y + height - 2, x : x + width - 2] for y, x in np.ndindex(3, 3))
        known = np.union1d(known, (sums * 256 + before[1:-1, 1:-1]) * 256 + after[1:-1, 1:-1])
        if (np.diff(known // 256) == 0).any():
            return False
    cells = len(steps) * (height - 2) * (width - 2)
    return 2 < len(known) < cells * _MOST_UNIQUE


class _ReplayEngine(Engine):
    """The engine of a clip. It reads a frame only when it is looked at."""

    work = 0.0

    def __init__(self, rule: Replay, generation: int) -> None:
        self._frame, self.generation = lru_cache(maxsize=1)(rule.frame), generation

    @property
    def _states(self) -> Bytes | Cells:
        states, _ = self._frame(self.generation)
        return states

    @property
    def caption(self) -> str:
        _, caption = self._frame(self.generation)
        return caption

    def counts_by_state(self) -> Array:
        states = self._states.states if isinstance(self._states, Cells) else self._states
        return np.bincount(states.ravel(), minlength=256)

    def advance(self, generations: int) -> None:
        self.generation += generations

    @property
    def population(self) -> int:
        states = self._states
        return states.population if isinstance(states, Cells) else int(np.count_nonzero(states))

    def bounds(self) -> Box | None:
        return self.snapshot().bounds()

    def snapshot(self) -> Cells:
        states = self._states
        return states if isinstance(states, Cells) else Cells.from_grid(states)

    def window(self, box: Box) -> Bytes:
        states = self._states
        if isinstance(states, Cells):
            return states.to_grid(box)
        return reframed(states, extent(states), box)

    def fingerprint(self, box: Box) -> int:
        cells = self.cells_in(box)
        return hash((cells.xs.tobytes(), cells.ys.tobytes(), cells.states.tobytes()))
