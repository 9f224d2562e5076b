"""The populations of a run, for a chart."""

import heapq
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import itemgetter

from golrec.life.source import Source
from golrec.scene.timeline import Populations
from golrec.util import progress
from golrec.util.geometry import ceil_div

_CHART_COLUMNS = 1000


def measure_populations(
    source: Source, runs: Sequence[range], states: Collection[int | None]
) -> tuple[Populations, ...]:
    """Return the populations of some states at the generations of the runs, in order.

    Where those are many, only the first, lowest, highest and last of each small stretch are kept.
    """
    rising = [run if run.step > 0 else run[::-1] for run in runs]
    first, last = min(run[0] for run in rising), max(run[-1] for run in rising)
    reached = first

    def counted(generation: int) -> list[tuple[int, int]]:
        nonlocal reached
        cells, reached = source.at(generation), generation
        progress.pulse()
        if None in states:
            return [(generation, cells.live_population)]
        by_state = cells.counts_by_state()
        return [(generation, int(by_state[state])) for state in states]

    lines: list[list[tuple[int, int]]] = [[] for _ in states]
    stretch = ceil_div(last + 1 - first, _CHART_COLUMNS)
    with progress.task("Counting", last - first, lambda: reached - first):
        for _, generations in groupby(heapq.merge(*rising), lambda at: (at - first) // stretch):
            for line, points in zip(
                lines, zip(*map(counted, generations), strict=True), strict=True
            ):
                lowest, highest = (pick(points, key=itemgetter(1)) for pick in (min, max))
                line += sorted({points[0], lowest, highest, points[-1]})
    return tuple(map(Populations, states, map(tuple, lines)))
