"""Finding where a series of observations begins to repeat."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

# Looking at a series at growing intervals keeps the total cost linear.
_SHORTEST_INTERVAL = 16
_LENGTH_PER_INTERVAL = 6


class Recurrence(NamedTuple):
    onset: int
    period: int


def periodic_tail(series: Sequence[Hashable], repeats: int, least: int) -> Recurrence | None:
    """The longest ending that is `repeats` periods long and has recurred for `least` items.

    This is Knuth, Morris and Pratt's table of borders, over the series read backwards.
    """
    backwards = series[::-1]
    borders = [0] * len(backwards)
    found, border = None, 0
    for last in range(1, len(backwards)):
        while border and backwards[last] != backwards[border]:
            border = borders[border - 1]
        border += backwards[last] == backwards[border]
        borders[last] = border
        period = last + 1 - border
        if border >= least and last + 1 >= repeats * period:
            found = Recurrence(len(backwards) - last - 1, period)
    return found


def next_checkpoint(length: int) -> int:
    """The length at which a growing series is next worth looking at."""
    return length + max(_SHORTEST_INTERVAL, length // _LENGTH_PER_INTERVAL)
