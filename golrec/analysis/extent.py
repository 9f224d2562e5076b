"""Running a pattern ahead to see where its cells go, and how soon they are seen to move."""

from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil, floor, inf

import numpy as np

from golrec.analysis.findings import GLIDER_PACE, Findings
from golrec.analysis.survey import WORK
from golrec.analysis.watch import COMPARABLE_CELLS, for_searching
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.life.quadtree import aligned
from golrec.life.world import World
from golrec.scene.camera import Track
from golrec.util import progress
from golrec.util.arrays import Array
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box, ceil_div, union

# After this many generations no common ship overlaps its earlier self, while debris does
# and chaos does by chance. So the overlap shows where things happen, without what escapes.
_SHIPS_LEAVE = 16
_MOST_SAMPLES = 120
_MOST_REACHES = 600
_SPOT = 32  # cells a side
_SPOTS_ACROSS = 16  # parts that a side is searched in at a time
_FARTHEST_COMPARABLE = 1 << 58  # coordinates whose differences still fit in 64 bits


@dataclass
class Extent:
    """Where a pattern's cells were in the generations that were measured."""

    frames: int = 0  # fewer than were asked for, if the work ran out
    everything: Box | None = None
    action: Box | None = None  # where things happen, without what escapes
    share_of_action: float = 1  # of the last sample's cells, how many lie in `action`
    samples: list[tuple[int, Box]] = field(default_factory=list)  # the action, by generation
    reach: list[tuple[int, Box]] = field(default_factory=list)  # `everything`, by generation


def measure_extent(
    pattern: Pattern, ticks: int, step: int, drift: Track | None = None, work: float = inf
) -> Extent:
    """Run a pattern, and return where its cells were.

    With a `drift`, `everything` is as it is seen from a point that moves along it.
    """
    world, extent = World(for_searching(pattern) if work < inf else pattern, ticks), Extent()
    first, frames = pattern.body.bounds(), ceil_div(ticks, step)
    # Once in `every` so many frames, the cells are compared with those a `gap` later.
    gap = ceil_div(_SHIPS_LEAVE, step)
    every = max(gap, ceil_div(frames, _MOST_SAMPLES))
    reach_every = ceil_div(frames, _MOST_REACHES)
    earlier: Cells | None = None
    arriving = None
    with progress.task("Framing", frames, lambda: extent.frames):
        while extent.frames < frames and world.work <= work:
            world.advance(step if extent.frames else 0)
            frame, extent.frames = extent.frames, extent.frames + 1
            bounds = world.bounds()
            if bounds and drift:
                x, y = drift.at(world.generation).corner
                bounds = bounds.moved(-floor(x), -floor(y)).union(bounds.moved(-ceil(x), -ceil(y)))
            extent.everything = union(extent.everything, bounds)
            if extent.everything and (frame % reach_every == 0 or extent.frames == frames):
                extent.reach.append((world.generation, extent.everything))
            if frame == gap and first and bounds:
                arriving = first, bounds
            if not bounds or frame % every not in (0, gap % every):
                continue
            too_far = max(map(abs, bounds)) > _FARTHEST_COMPARABLE
            if world.population > COMPARABLE_CELLS or too_far or drift:
                extent.action, earlier = union(extent.action, bounds), None
                extent.samples.append((world.generation, bounds))
                continue
            cells = world.pattern().body.cells()
            if earlier and frame % every == gap % every:
                staying = cells.picked(cells.among(earlier)).bounds()
                extent.samples.append((world.generation, staying or bounds))
                if action := union(extent.action, staying):
                    extent.action = action
                    extent.share_of_action = cells.within(action).population / cells.population
            earlier = cells if frame % every == 0 else None
    if extent.action and arriving:
        extent.action = _with_arrivals(extent.action, *arriving)
    return extent


def densest_cell(pattern: Pattern) -> tuple[int, int]:
    """Return the middle of the most crowded spot."""
    world, box = World(for_searching(pattern)), pattern.body.bounds() or Box(0, 0, 1, 1)
    while True:
        size = max(_SPOT, 2 ** (box.side // _SPOTS_ACROSS).bit_length())
        box = aligned(box, size)
        row, column = divmod(int(world.density(box, size).argmax()), box.width // size)
        box = Box(box.x + column * size, box.y + row * size, size, size)
        if size == _SPOT:
            return box.center


def _with_arrivals(action: Box, first: Box, later: Box) -> Box:
    """Return the action, grown to each edge of the first frame that is not on its way out."""
    return action.union(
        Box.from_edges(
            first.x if later.x >= first.x else action.x,
            first.y if later.y >= first.y else action.y,
            first.right if later.right <= first.right else action.right,
            first.bottom if later.bottom <= first.bottom else action.bottom,
        )
    )


# Where a gun's machine and its stream lie.

_WAITS = (2, 6, 10, 14)  # generations; no ship covers a cell after each of them
_SPARK_REACH = 8  # cells by which a working machine may pass the bounds of its file
_MOVING_PARTS = 6  # cells by which it passes its fixed parts
_SIDE_PER_FURTHER_CELL = 8  # a large gun gets more, for those and for its stream
_SHORT_STREAM, _LONG_STREAM = 20, 32  # cells that hold one ship, and a few
_PHASES = 16  # looked at in one period


def measure_gun(pattern: Pattern, found: Findings) -> tuple[Box, Box]:
    """Return where a gun's cells are in a period, and the box at which its stream was cut."""
    world, period = World(for_searching(pattern)), found.period or 1
    world.advance(found.onset)
    home = found.debris or _machine(world, pattern.body.bounds() or Box(0, 0, 1, 1))
    three_ships = max(_SHORT_STREAM, 3 * period // GLIDER_PACE)
    reach = min(three_ships, max(_LONG_STREAM, home.side // 2))
    limit = home.grown(max(reach, home.side // _SIDE_PER_FURTHER_CELL))
    world.advance(GLIDER_PACE * limit.side)
    seen, stride = None, ceil_div(period, _PHASES)
    for _ in range(0, period, stride):
        seen = union(seen, world.pattern().body.cells().within(limit).bounds())
        world.advance(stride)
    return seen or home, limit


def _machine(running: World, whole: Box) -> Box:
    """Return the pattern's bounds, unless they are mostly a stream or the gun's makings."""
    fixed = running.pattern().body.cells().within(whole.grown(_SPARK_REACH))
    for wait in _WAITS:
        running.advance(wait)
        fixed = fixed.picked(fixed.among(running.pattern().body.cells()))
    if not (parts := fixed.bounds()):
        return whole
    machine = parts.grown(_MOVING_PARTS + parts.side // _SIDE_PER_FURTHER_CELL)
    return machine if 2 * machine.side < whole.side else whole


# How long a pattern must run for a change to show, when many cells share a dot.

_MOTION_WORK = 2 * WORK
_LONGEST_WAIT = 1 << 40  # generations
_CHANGED_SHARE = 0.05  # of the occupied dots, that must have filled or emptied
_MANY_DOTS = 100
_LONG_WAY = 256  # generations in which a few dots, being ships, have moved far enough instead


def first_visible_change(pattern: Pattern, view: Box, cells_per_dot: int, least: int) -> int | None:
    """Return the generations after which the view has visibly changed.

    They are a power of two from about `least` up; or None if the work ran out.
    """
    generations: int = 2 ** (max(least, 2).bit_length() - 1)
    world, reached = World(for_searching(pattern), _LONGEST_WAIT), 0
    ranks = pattern.state_ranks()

    def dots() -> Array:
        if ranks is None:
            return world.density(view, cells_per_dot) > 0
        return world.highest(view, cells_per_dot, ranks)

    first = dots()
    # Signals catch the eye by their colour, however few they are among the wires.
    enough = _CHANGED_SHARE * np.count_nonzero(first) if ranks is None else 0
    with (
        progress.task("Looking for motion", _MOTION_WORK, lambda: int(world.work)),
        suppress(WorldTooLargeError),
    ):
        # The next doubling may cost as much again as all before it.
        while 2 * world.work < _MOTION_WORK and generations <= _LONGEST_WAIT:
            world.advance(generations - reached)
            reached, generations = generations, 2 * generations
            changed = np.count_nonzero(first != dots())
            striking = changed >= _MANY_DOTS or reached >= _LONG_WAY * cells_per_dot
            if striking and changed > enough:
                return reached
    return None
