"""The populations of a run, for a chart."""

import heapq
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from golrec.life.source import Source
from golrec.util import progress
from golrec.util.geometry import ceil_div

_CHART_COLUMNS = 1000


def measure_populations(source: Source, runs: Sequence[range]) -> tuple[tuple[int, int], ...]:
    """Return generations of the runs, in order, each with its population.

    Where they are many, only the first, lowest, highest and last of each small stretch are kept.
    """
    rising = [run if run.step > 0 else run[::-1] for run in runs]
    first, last = min(run[0] for run in rising), max(run[-1] for run in rising)
    kept: list[tuple[int, int]] = []
    stretch = ceil_div(last + 1 - first, _CHART_COLUMNS)
    with progress.task("Counting", last - first, lambda: kept[-1][0] - first if kept else 0):
        for _, generations in groupby(heapq.merge(*rising), lambda at: (at - first) // stretch):
            counts = [(each, source.at(each).live_population) for each in generations]
            lowest, highest = (pick(counts, key=itemgetter(1)) for pick in (min, max))
            kept += sorted({counts[0], lowest, highest, counts[-1]})
    return tuple(kept)
