"""What a frame tells of its cells beyond their states: fates, counts and marks."""

import numpy as np

from golrec.life.world import World
from golrec.render.frame import Frame, Window
from golrec.render.look import Look
from golrec.scene.timeline import Moment
from golrec.util.arrays import Array, Bytes, cropped
from golrec.util.geometry import Box

NO_COUNT = -1


def annotated(world: World, moment: Moment, inks: dict[Window, Bytes], look: Look) -> Frame:
    options, counts = look.options, {}
    for window in inks:
        if options.fates and window.cells_per_dot == 1:
            inks[window] = _with_fates(inks[window], world, window.box, look)
        elif moment.marks:
            inks[window] = _with_marks(inks[window], moment, window, look)
        if options.counts and window.cells_per_dot == 1:
            counts[window] = _counts(world, window.box)
    return Frame(moment, world.live_population, inks, counts)


def _alive(world: World, states: Bytes) -> Array:
    return np.isin(states, world.rule.live_states)


def _with_fates(inks: Bytes, world: World, box: Box, look: Look) -> Bytes:
    from golrec.life.neighbors import next_states

    alive, lives_on = _alive(world, world.window(box)), _alive(world, next_states(world, box))
    changing = np.where(alive, np.uint8(look.dies), np.uint8(look.born))
    return np.where(alive != lives_on, changing, inks)


def _counts(world: World, box: Box) -> Array:
    from golrec.life.neighbors import live_neighbors

    counts = live_neighbors(world, box).astype(np.int32)
    return np.where((counts > 0) | _alive(world, world.window(box)), counts, NO_COUNT)


def _with_marks(inks: Bytes, moment: Moment, window: Window, look: Look) -> Bytes:
    inks, (view, size) = inks.copy(), window
    for mark in moment.marks:
        if (cells := mark.boxed_cells) and (seen := cells.intersection(view)).area:
            dots = Box(*(edge // size for edge in seen.moved(-view.x, -view.y).snapped(size)))
            part = cropped(inks, dots)
            part[look.is_live.take(part)] = look.of_marks[mark.color]
    return inks
