"""The one way from moments to frames, for exports and for the player."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from golrec.life.cells import Cells
from golrec.life.source import Source
from golrec.life.world import World
from golrec.render.colormap import Colormap
from golrec.render.ground import Ground, tint_indices
from golrec.scene.timeline import (
    ColoredCells,
    LegendEntry,
    Moment,
    Panel,
    Segment,
    Timeline,
    Tracker,
)
from golrec.util.arrays import Array, Bytes, cropped
from golrec.util.geometry import Box, Window

NO_COUNT = -1
_BLOCK_FRAMES, _BLOCK_DOTS = 128, 6_000_000  # the most that is held at once, when going backwards

Windows = Callable[[Moment], Iterable[Window]]


class Frame(NamedTuple):
    """A moment of one panel, with the colour index of each dot in the windows that are wanted."""

    moment: Moment
    population: int
    color_indices: dict[Window, Bytes]
    counts: dict[Window, Array]  # live neighbours where they are shown, or else NO_COUNT
    by_state: Array | None = None  # how many cells have each, if a legend or a chart counts them
    tints: Mapping[Window, Bytes] = {}  # the ground alone, which shows around round cells

    @property
    def shows_life(self) -> bool:
        return any(indices.any() for indices in self.color_indices.values())


class FrameMaker:
    """The maker of one panel's frames, in any order, from any source."""

    def __init__(
        self,
        source: Source,
        colormap: Colormap,
        windows: Windows,
        camera_moves: bool,
        tracker: Tracker | None,
    ) -> None:
        self._source, self._colormap, self._windows = source, colormap, windows
        self._tracker, self.ground = tracker, Ground(source, colormap, camera_moves)

    @classmethod
    def of(
        cls, panel: Panel, colormap: Colormap, windows: Windows, jumps: bool = False
    ) -> FrameMaker:
        """Return a maker with a source of its own. One that `jumps` seeks quickly."""
        moves = panel.camera_moves
        # A camera that moves on finds the trails of its new place by going back for them.
        goes_back = jumps or panel.timeline.goes_back or (moves and panel.look.trail_frames > 0)
        return cls(panel.open_source(goes_back), colormap, windows, moves, panel.tracker)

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
            dots += sum(window.dots.area for window in self._windows(moment))
            if len(block) == _BLOCK_FRAMES or dots > _BLOCK_DOTS:
                yield block
                block, dots = [], 0
        yield block

    def frame(self, moment: Moment) -> Frame:
        """Return a frame: the cells over their ground, recoloured by marks, targets and fates."""
        colormap, look, now = self._colormap, self._colormap.look, moment.generation
        by_window = self.ground.with_cells(moment, dict.fromkeys(self._windows(moment)))
        if self._tracker:
            moment = self._tracker(self.world_at(now).pattern(), moment)
        counts, tints = {}, {}
        for window, indices in by_window.items():
            if moment.tints:
                tints[window] = tint_indices(moment, window, colormap)
                if colormap.history:  # which lies wherever an envelope does, and would hide it
                    indices = indices * ((indices != colormap.history) | (tints[window] == 0))
                indices = np.maximum(indices, tints[window])
            has_fates = look.fates and window.cells_per_dot == 1
            if moment.marks:
                indices = _with_marks(indices, moment, window, colormap)
            if moment.colored:
                indices = _recolored(indices, moment.colored, window, colormap)
            if has_fates:
                indices = _with_fates(indices, self.world_at(now), window.box, colormap)
            if look.counts and window.cells_per_dot == 1:
                counts[window] = _counts(self.world_at(now), window.box)
            by_window[window] = indices
        cells, by_state = self._source.at(now), None
        if cells.caption and not moment.caption:
            moment = moment._replace(caption=cells.caption)
        if names := colormap.counted_states:
            by_state = cells.counts_by_state()
            legend = (LegendEntry(n, f"{name}: {by_state[n]:,}") for n, name in names.items())
            moment = moment._replace(legend=tuple(legend))
        return Frame(moment, cells.live_population, by_window, counts, by_state, tints)

    def world_at(self, generation: int) -> World:
        """Return a generation with its rule, which objects, fates and counts need."""
        world = self._source.at(generation)
        assert isinstance(world, World)
        return world


def _alive(world: World, states: Bytes) -> Array:
    return np.isin(states, world.rule.live_states)


def _with_fates(indices: Bytes, world: World, box: Box, colormap: Colormap) -> Bytes:
    from golrec.life.neighbors import next_states

    alive, lives_on = _alive(world, world.window(box)), _alive(world, next_states(world, box))
    changing = np.where(alive, np.uint8(colormap.dies), np.uint8(colormap.born))
    has_own_color = np.isin(indices, colormap.of_pieces)
    return np.where((alive != lives_on) & ~has_own_color, changing, indices)


def _counts(world: World, box: Box) -> Array:
    from golrec.life.neighbors import live_neighbors

    counts = live_neighbors(world, box).astype(np.int32)
    return np.where((counts > 0) | _alive(world, world.window(box)), counts, NO_COUNT)


def _with_marks(indices: Bytes, moment: Moment, window: Window, colormap: Colormap) -> Bytes:
    """Colour the live cells in the marks' boxes. Within an outline they keep their fates."""
    has_fates = colormap.look.fates and window.cells_per_dot == 1
    indices, styles = indices.copy(), ("cells",) if has_fates else ("cells", "outline")
    for mark in moment.marks:
        if (cells := mark.boxed_cells) and mark.style in styles and mark.when is None:
            part = cropped(indices, window.dots_over(cells))
            part[colormap.is_live.take(part)] = colormap.by_mark[mark.color]
    return indices


def _recolored(
    indices: Bytes, colored: Sequence[ColoredCells], window: Window, colormap: Colormap
) -> Bytes:
    colors = [
        colormap.by_species[color] if isinstance(color, int) else colormap.by_mark[color]
        for _, color in colored
    ]
    cells = Cells.joined([each.cells for each in colored])
    by_cell = np.repeat(colors, [each.cells.population for each in colored])
    indices, seen = indices.copy(), cells.are_within(window.box)
    indices[cells.picked(seen).dots(*window)] = by_cell[seen]
    return indices
