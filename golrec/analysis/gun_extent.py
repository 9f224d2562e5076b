"""Where a gun's machine and its stream lie."""

from typing import NamedTuple

from golrec.analysis.findings import GLIDER_PACE, Findings
from golrec.analysis.neutral import neutral
from golrec.life.pattern import Pattern
from golrec.life.world import World
from golrec.util.geometry import Box, ceil_div, union

_WAITS = (2, 6, 10, 14)  # generations; no ship covers a cell after each of them
_SPARK_REACH = 8  # cells by which a working machine may pass the bounds of its file
_MOVING_PARTS = 6  # cells, and an eighth of its side, by which it passes its fixed parts
_SHORT_STREAM, _LONG_STREAM = 20, 32  # cells that hold one ship, and a few
_PHASES = 16  # looked at in one period


class GunExtent(NamedTuple):
    cells: Box  # the machine, and its stream for a few ships' length
    limit: Box  # where that stream was cut


def measure_gun(pattern: Pattern, found: Findings) -> GunExtent:
    world, period = World(neutral(pattern)), found.period or 1
    world.advance(found.onset)
    home = found.debris or _machine(world, pattern.body.bounds() or Box(0, 0, 1, 1))
    three_ships = max(_SHORT_STREAM, 3 * period // GLIDER_PACE)
    reach = min(three_ships, max(_LONG_STREAM, home.side // 2))
    limit = home.grown(max(reach, home.side // 8))
    world.advance(GLIDER_PACE * limit.side)
    seen = None
    for _ in range(0, period, stride := ceil_div(period, _PHASES)):
        seen = union(seen, world.pattern().body.cells().within(limit).bounds())
        world.advance(stride)
    return GunExtent(seen or home, limit)


def _machine(running: World, whole: Box) -> Box:
    """The pattern's bounds, unless most of them is a long stream or the makings of the gun."""
    fixed = running.pattern().body.cells().within(whole.grown(_SPARK_REACH))
    for wait in _WAITS:
        running.advance(wait)
        fixed = fixed.picked(fixed.among(running.pattern().body.cells()))
    parts = fixed.bounds()
    machine = parts and parts.grown(_MOVING_PARTS + parts.side // 8)
    return machine if machine and 2 * machine.side < whole.side else whole
