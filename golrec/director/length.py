"""How long a run must be to show what a pattern does, when it does not loop."""

from math import ceil
from typing import NamedTuple

from golrec.analysis.findings import CYCLIC, SETTLING, Findings, Kind
from golrec.scene.options import TimeOptions
from golrec.util.geometry import Box, ceil_div

_HOLD, _HOLD_ON_NOTHING = 2, 1  # seconds
_READABLE_GROWTH, _READABLE_STREAM = 280, 120  # cells across; a rake's stream is only a line
_SHORTEST_FLIGHT = 24  # cells

# In generations:
_SHORTEST, _USUAL, _LONGEST = 60, 100, 2800  # for a pattern that does not settle
_UNSKIPPED = 500  # few enough to show every one
_LONGEST_CRAWL = 12_000  # for what is still readable after so many
_SHORTEST_TAIL, _LONGEST_TAIL = 12, 200  # after it has settled, to show that it has
_TAIL_PARTS = 16  # or one part in so many of the run
_FAREWELL = 24  # more where only ships are left, to watch them go


class Length(NamedTuple):
    generations: int
    period: int  # with which a step must share no factor
    hold: int = 0  # seconds


DISSOLVING = Length(generations=60, period=1, hold=1)  # a drawing, until it cannot be made out


def length_of_run(
    found: Findings, time: TimeOptions, view: str | Box, elapsed: int, bounds: Box, memory: int
) -> Length:
    """The run begins `elapsed` generations after the surveyed one, with the pattern in `bounds`."""
    period, speed = found.period or 1, max(map(abs, found.velocity or (0, 0)))
    if found.kind in SETTLING:
        hold = _HOLD_ON_NOTHING if found.dies else _HOLD
        return Length(_until_settled(found, elapsed), found.final_period, hold)
    if found.kind in CYCLIC and not speed:
        ticks = ceil_div(found.onset + memory * (time.step or 1) + 1, period) * period
        return Length(ticks - 1, period)
    if found.kind == Kind.SPACESHIP:
        in_view = isinstance(view, Box) and view.union(bounds).side
        way = in_view or max(_SHORTEST_FLIGHT, 2 * bounds.side)
        return Length(min(ceil_div(way * period, speed), _LONGEST), period)
    length, spread = max(found.searched, _USUAL), speed / period or found.spread
    if found.kind == Kind.GUN and view != "all":
        length = found.onset + 2 * period + _USUAL
    elif found.kind and spread > 0:
        readable = _READABLE_STREAM if found.kind == Kind.RAKE else _READABLE_GROWTH
        growth = max(readable - bounds.side, bounds.side)
        length = max(ceil(growth / spread), 2 * period, _SHORTEST)
    return Length(max(min(length, _LONGEST), _USUAL * (time.step or 0)), period, _HOLD)


def for_own_states(usual: Length, found: Findings, time: TimeOptions) -> Length:
    """A circuit's signals move a cell a generation, and a turmite's drawing grows very slowly."""
    if time.step or found.kind not in (None, Kind.GROWTH):
        return usual
    if not found.spread:
        return usual._replace(generations=min(usual.generations, _UNSKIPPED))
    if found.spread * _LONGEST_CRAWL <= _READABLE_GROWTH:
        return usual._replace(
            generations=max(usual.generations, min(found.searched, _LONGEST_CRAWL))
        )
    return usual


def _until_settled(found: Findings, elapsed: int) -> int:
    left, tail = max(0, found.onset - elapsed), 0
    if not found.dies:
        tail = max(_SHORTEST_TAIL, left // _TAIL_PARTS, min(2 * found.final_period, _LONGEST_TAIL))
        tail += _FAREWELL * (found.debris is None)
    return left + tail if left else max(_SHORTEST, tail)
