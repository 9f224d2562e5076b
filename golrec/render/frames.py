"""The one way from moments to frames, for exports and for the player."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from golrec.life.cells import Cells
from golrec.life.history import History
from golrec.life.pattern import Pattern
from golrec.life.world import World
from golrec.render.colormap import Colormap
from golrec.scene.timeline import Moment, Panel, Segment, Timeline, Tint, Tracker
from golrec.util.arrays import Array, Bytes, cropped, looked_up, reframed
from golrec.util.geometry import Box


class Window(NamedTuple):
    """A rectangle of dots. A dot is a cell, or a square of cells."""

    box: Box  # in cells
    cells_per_dot: int = 1  # along its side


@dataclass(frozen=True, eq=False)
class Frame:
    """A moment of one panel, with the colour index of each dot in the windows that are wanted."""

    moment: Moment
    population: int
    color_indices: dict[Window, Bytes]
    counts: dict[Window, Array]  # live neighbours, where they are shown; -1 in a cell that has none

    @property
    def shows_life(self) -> bool:
        return any(indices.any() for indices in self.color_indices.values())


_LEAST_FRINGE = 16  # dots around a moving window that are remembered too; or an eighth of its side
_BLOCK_FRAMES, _BLOCK_DOTS = 128, 6_000_000  # the most that is held at once, when going backwards

Windows = Callable[[Moment], Iterable[Window]]


class FrameSource:
    """The maker of one panel's frames, in any order."""

    def __init__(
        self,
        history: History,
        colormap: Colormap,
        windows: Windows,
        camera_moves: bool,
        tracker: Tracker | None,
    ) -> None:
        self._tracker = tracker
        self._history, self._colormap, self._windows = history, colormap, windows
        self._trail_frames, self._camera_moves = colormap.look.trail_frames, camera_moves
        self._memories: list[_TrailMemory] = []
        self._updated_at = history.origin.generation

    @classmethod
    def of(
        cls, panel: Panel, colormap: Colormap, windows: Windows, jumps: bool = False
    ) -> FrameSource:
        """Return a source that runs a panel's pattern by itself. One that `jumps` seeks quickly."""
        segments, moves = panel.timeline.segments, panel.camera_moves
        # A camera that moves on finds the trails of its new place by going back for them.
        goes_back = jumps or panel.timeline.goes_back or (moves and panel.look.trail_frames > 0)
        last = max(segment.first_and_last[1] for segment in segments)
        return cls(History(panel.origin, last, goes_back), colormap, windows, moves, panel.tracker)

    def frames(self, timeline: Timeline) -> Iterator[tuple[Frame, Fraction]]:
        for segment in timeline.segments:
            if not segment.goes_back:
                yield from ((self.frame(moment), seconds) for moment, seconds in segment)
                continue
            # Life runs only forward, so each block is made from its end and shown from its start.
            for block in self._blocks(segment):
                made = [(self.frame(moment), seconds) for moment, seconds in reversed(block)]
                while made:
                    yield made.pop()

    def _blocks(self, segment: Segment) -> Iterator[list[tuple[Moment, Fraction]]]:
        block, dots = [], 0
        for moment, seconds in segment:
            block.append((moment, seconds))
            dots += sum(box.area // size**2 for box, size in self._windows(moment))
            if len(block) == _BLOCK_FRAMES or dots > _BLOCK_DOTS:
                yield block
                block, dots = [], 0
        yield block

    def frame(self, moment: Moment) -> Frame:
        windows = dict.fromkeys(self._windows(moment))
        if self._trail_frames:
            color_indices = self._indices_with_trails(moment, windows)
        else:
            self._seek(moment.generation)
            color_indices = {
                each: _plain_indices(self._history.world, each, self._colormap) for each in windows
            }
        if self._tracker:
            moment = self._tracker(self._history.world.pattern(), moment)
        return _with_fates_counts_and_marks(
            self._history.world, moment, color_indices, self._colormap
        )

    def pattern_at(self, generation: int) -> Pattern:
        self._seek(generation)
        return self._history.world.pattern()

    def forget(self) -> None:
        """Drop the trails, since the next frame does not follow from the last."""
        self._memories = []

    def _seek(self, generation: int) -> None:
        if generation != self._history.world.generation:
            self._history.seek(generation)

    def _indices_with_trails(
        self, moment: Moment, windows: Iterable[Window]
    ) -> dict[Window, Bytes]:
        now = moment.generation
        if now < self._updated_at:
            self.forget()
        new: list[_TrailMemory] = []
        chosen = {}
        for window in windows:
            if not any(memory.covers(window) for memory in (*self._memories, *new)):
                new.append(_TrailMemory(self._colormap, self._region_around(window)))
            chosen[window] = next(p for p in (*self._memories, *new) if p.covers(window))
        if new:
            self._give_a_past(new, moment)
        self._seek(now)
        self._memories = list(dict.fromkeys(chosen.values()))
        for memory in self._memories:
            memory.update(
                self._history.world, now > self._updated_at or (memory in new and moment.step > 0)
            )
        self._updated_at = now
        return {window: memory.color_indices(window) for window, memory in chosen.items()}

    def _give_a_past(self, memories: list[_TrailMemory], moment: Moment) -> None:
        if not moment.step:
            for memory in memories if self._memories else ():
                memory.inherit(self._memories[0])
            return
        known = (moment.generation - self._history.origin.generation) // moment.step
        for frames_ago in range(min(self._trail_frames, known), 0, -1):
            self._seek(moment.generation - frames_ago * moment.step)
            for memory in memories:
                memory.update(self._history.world, time_passed=True)

    def _region_around(self, window: Window) -> Window:
        box, size = window
        fringe = max(_LEAST_FRINGE, box.side // size // 8) if self._camera_moves else 0
        return Window(box.grown(fringe * size), size)


# Cells to colour indices, with the memory that trails and ages need.

_LONG_AGO = 254  # frames


def _plain_indices(world: World, window: Window, colormap: Colormap) -> Bytes:
    box, size = window
    if size > 1 and colormap.has_own_states:
        return world.highest(box, size, colormap.by_state)
    if size > 1:
        return colormap.by_density(world.density(box, size), size)
    states = world.window(box)
    return looked_up(colormap.by_state, states) if len(colormap.cell_colors) > 2 else states


class _TrailMemory:
    """The trails and ages of one region. A camera that moves within it smears nothing."""

    def __init__(self, colormap: Colormap, region: Window) -> None:
        self._colormap, self._region = colormap, region
        self._dots = _in_dots(region)
        self._since_death = np.full((self._dots.height, self._dots.width), _LONG_AGO, np.uint8)
        self._age = self._color_indices = np.zeros_like(self._since_death)

    def covers(self, window: Window) -> bool:
        (box, size), own = window, self._region.box
        lined_up = (box.x - own.x) % size == (box.y - own.y) % size == 0
        return size == self._region.cells_per_dot and lined_up and own.contains(box)

    def inherit(self, other: _TrailMemory) -> None:
        """Take over what it remembers of this region."""
        if other._region.cells_per_dot == self._region.cells_per_dot:
            self._since_death = reframed(other._since_death, other._dots, self._dots, _LONG_AGO)
            self._age = reframed(other._age, other._dots, self._dots)

    def update(self, world: World, time_passed: bool) -> None:
        colormap, color_indices = (
            self._colormap,
            _plain_indices(world, self._region, self._colormap),
        )
        occupied = color_indices >= colormap.first_solid
        self._since_death = _later(self._since_death, time_passed) * ~occupied
        if colormap.look.age and self._region.cells_per_dot == 1:
            alive = looked_up(colormap.is_live, color_indices)
            self._age = _later(self._age, time_passed)
            self._age = (self._age + (self._age == 0)) * alive
            color_indices = color_indices * ~alive + looked_up(colormap.by_age, self._age) * alive
        self._color_indices = np.maximum(
            color_indices, looked_up(colormap.by_death, self._since_death)
        )

    def color_indices(self, window: Window) -> Bytes:
        return reframed(self._color_indices, self._dots, _in_dots(window))


def _later(frames: Bytes, time_passed: bool) -> Bytes:
    return frames + (frames < _LONG_AGO) if time_passed else frames


def _in_dots(window: Window) -> Box:
    return Box(*(edge // window.cells_per_dot for edge in window.box))


# What a frame tells of its cells beyond their states: fates, counts and marks.

NO_COUNT = -1


def _with_fates_counts_and_marks(
    world: World, moment: Moment, color_indices: dict[Window, Bytes], colormap: Colormap
) -> Frame:
    options, counts = colormap.look, {}
    for window in color_indices:
        has_fates = options.fates and window.cells_per_dot == 1
        if moment.marks and not has_fates:
            color_indices[window] = _with_marks(color_indices[window], moment, window, colormap)
        if moment.tints:
            color_indices[window] = _tinted(color_indices[window], moment.tints, window, colormap)
        if has_fates:
            color_indices[window] = _with_fates(color_indices[window], world, window.box, colormap)
        if options.counts and window.cells_per_dot == 1:
            counts[window] = _counts(world, window.box)
    return Frame(moment, world.live_population, color_indices, counts)


def _alive(world: World, states: Bytes) -> Array:
    return np.isin(states, world.rule.live_states)


def _with_fates(color_indices: Bytes, world: World, box: Box, colormap: Colormap) -> Bytes:
    from golrec.life.neighbors import next_states

    alive, lives_on = _alive(world, world.window(box)), _alive(world, next_states(world, box))
    changing = np.where(alive, np.uint8(colormap.dies), np.uint8(colormap.born))
    return np.where(alive != lives_on, changing, color_indices)


def _counts(world: World, box: Box) -> Array:
    from golrec.life.neighbors import live_neighbors

    counts = live_neighbors(world, box).astype(np.int32)
    return np.where((counts > 0) | _alive(world, world.window(box)), counts, NO_COUNT)


def _with_marks(color_indices: Bytes, moment: Moment, window: Window, colormap: Colormap) -> Bytes:
    color_indices, (view, size) = color_indices.copy(), window
    for mark in moment.marks:
        if (cells := mark.boxed_cells) and (seen := cells.intersection(view)).area:
            dots = Box(*(edge // size for edge in seen.moved(-view.x, -view.y).snapped(size)))
            part = cropped(color_indices, dots)
            part[colormap.is_live.take(part)] = colormap.by_mark[mark.color]
    return color_indices


def _tinted(
    color_indices: Bytes, tints: Sequence[Tint], window: Window, colormap: Colormap
) -> Bytes:
    indices = [
        colormap.by_species[c] if isinstance(c, int) else colormap.by_mark[c] for _, c in tints
    ]
    cells = Cells.joined([tint.cells for tint in tints])
    by_cell = np.repeat(indices, [tint.cells.population for tint in tints])
    color_indices, seen = color_indices.copy(), cells.are_within(window.box)
    color_indices[cells.picked(seen).dots(*window)] = by_cell[seen]
    return color_indices
