"""How long a run must be to tell a pattern's story, when it does not loop."""

from math import ceil

from golrec.analysis.findings import CYCLIC, SETTLING, Findings, Kind
from golrec.director import timing
from golrec.director.plan import Timing
from golrec.scene.options import Options
from golrec.util.geometry import Box, ceil_div

_HOLD_SECONDS = 2
_READABLE_GROWTH = 200  # cells across
_LONGEST = 2800  # generations, for a pattern that does not settle


def story_timing(
    found: Findings, options: Options, elapsed: int, bounds: Box, view: Box | None, memory: int
) -> Timing:
    """The run begins `elapsed` generations after the surveyed one, with the pattern in `bounds`."""
    period, speed = found.period or 1, max(map(abs, found.velocity or (0, 0)))
    if found.kind in SETTLING:
        hold = 1 if found.dies else _HOLD_SECONDS
        return timing.for_run(options, _until_settled(found, elapsed), found.final_period, hold)
    if found.kind in CYCLIC and not speed:
        ticks = ceil_div(found.onset + memory * (options.step or 1) + 1, period) * period
        return timing.for_run(options, ticks - 1, period, 0)
    if found.kind == Kind.SPACESHIP:
        way = view.union(bounds).side if view else max(24, 2 * bounds.side)
        return timing.for_run(options, min(ceil_div(way * period, speed), _LONGEST), period, 0)
    length, spread = max(found.searched, 100), speed / period or found.spread
    if found.kind == Kind.GUN and options.view != "all":
        length = found.onset + 2 * period + 100
    elif found.kind and spread > 0:
        growth = max(_READABLE_GROWTH - bounds.side, bounds.side)
        length = max(ceil(growth / spread), 2 * period, 60)
    length = max(min(length, _LONGEST), 100 * (options.step or 0))
    return timing.for_run(options, length, period, _HOLD_SECONDS)


def _until_settled(found: Findings, elapsed: int) -> int:
    left = max(0, found.onset - elapsed)
    tail = 0 if found.dies else max(12, left // 16, min(2 * found.final_period, 200))
    if not found.dies and found.debris is None:
        tail += 24  # only ships are left: watch them go
    return left + tail if left else max(60, tail)
