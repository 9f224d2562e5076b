"""The ground: what lies under a panel's cells.

Its colours have lower indices than any cell's, so a frame is the highest index of each dot.
History's dead states come from the source with such indices; trails and tints are added here.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

import numpy as np

from golrec.life.source import Generation, Source
from golrec.life.trails import Trails
from golrec.render.colormap import Colormap
from golrec.scene.timeline import Moment
from golrec.util.arrays import Bytes, looked_up, reframed
from golrec.util.geometry import Window

_LEAST_FRINGE = 16  # dots around a moving window that are remembered too; or an eighth of its side


def cell_indices(cells: Generation, window: Window, colormap: Colormap) -> Bytes:
    """Return the colour index of each dot, by its state or its density."""
    box, size = window
    if size > 1 and colormap.has_own_states:
        return cells.highest(box, size, colormap.by_state)
    if size > 1:
        return colormap.by_density(cells.density(box, size), size)
    states = cells.window(box)
    return looked_up(colormap.by_state, states) if len(colormap.cell_colors) > 2 else states


def tint_indices(moment: Moment, window: Window, colormap: Colormap) -> Bytes:
    """Return the colour index of each dot's tint, or 0 where it has none."""
    indices = np.zeros((window.dots.height, window.dots.width), np.uint8)
    for tint in moment.tints:
        index = colormap.by_tint[tint.mark.color] if tint.mark else colormap.envelope
        indices[tint.dots(window, moment.generation)] = index
    return indices


class Ground:
    """The ground of one panel, with the memory of earlier frames that trails and ages need."""

    def __init__(self, source: Source, colormap: Colormap, camera_moves: bool) -> None:
        self._source, self._colormap, self._camera_moves = source, colormap, camera_moves
        self._trails: dict[Window, Trails] = {}  # by the region that each remembers
        self._updated_at = source.first_generation

    def with_cells(self, moment: Moment, windows: Iterable[Window]) -> dict[Window, Bytes]:
        """Return the colour indices of each window: the cells of a moment, over their ground."""
        colormap, now = self._colormap, moment.generation
        if not colormap.look.trail_frames:
            cells = self._source.at(now)
            return {window: cell_indices(cells, window, colormap) for window in windows}
        if now < self._updated_at:
            self.forget()
        known = self._trails.copy()
        regions = {window: self._region_for(window) for window in windows}
        new = [region for region in self._trails if region not in known]
        if moment.step:
            past = moment.past(colormap.look.trail_frames, self._source.first_generation)
            for generation, region in product(past, new):
                self._update(region, generation, time_passed=True)
        elif known:  # there is no going back, as in the player
            last_region, last_trails = next(iter(known.items()))
            for region in new:
                if region.cells_per_dot == last_region.cells_per_dot:
                    self._trails[region].inherit(last_trails)
        self._trails = {region: self._trails[region] for region in regions.values()}
        drawn = {}
        for region, trails in self._trails.items():
            time_passed = now > self._updated_at or (region in new and moment.step > 0)
            indices = self._update(region, now, time_passed)
            if colormap.look.age:
                indices = np.where(trails.age, looked_up(colormap.by_age, trails.age), indices)
            drawn[region] = np.maximum(indices, looked_up(colormap.by_death, trails.since_death))
        self._updated_at = now
        return {
            window: reframed(drawn[region], region.dots, window.dots)
            for window, region in regions.items()
        }

    def forget(self) -> None:
        """Drop the trails, since the next frame does not follow from the last."""
        self._trails = {}

    def _region_for(self, window: Window) -> Window:
        """Return a remembered region that covers a window. A camera smears nothing within one."""
        for region in self._trails:
            if region.covers(window):
                return region
        box, size = window
        fringe = max(_LEAST_FRINGE, box.side // size // 8) if self._camera_moves else 0
        region = Window(box.grown(fringe * size), size)
        self._trails[region] = Trails(region.dots)
        return region

    def _update(self, region: Window, generation: int, time_passed: bool) -> Bytes:
        """Let a region's trails take in a generation, and return its cells' colour indices."""
        colormap = self._colormap
        indices = cell_indices(self._source.at(generation), region, colormap)
        has_ages = colormap.look.age and region.cells_per_dot == 1
        alive = looked_up(colormap.has_age, indices) if has_ages else None
        self._trails[region].update(indices >= colormap.first_solid, alive, time_passed)
        return indices
