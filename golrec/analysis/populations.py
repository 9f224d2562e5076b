"""The populations of a run, for a chart."""

import heapq
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from golrec.life.pattern import Pattern
from golrec.life.world import World
from golrec.util import progress
from golrec.util.geometry import ceil_div

_CHART_COLUMNS = 1000


def measure_populations(pattern: Pattern, runs: Sequence[range]) -> tuple[tuple[int, int], ...]:
    """Return generations of the runs, in order, each with its population.

    Where they are many, only the first, lowest, highest and last of each small stretch are kept.
    """
    rising = [run if run.step > 0 else run[::-1] for run in runs]
    first, last = min(run[0] for run in rising), max(run[-1] for run in rising)
    world = World(pattern, last - pattern.generation)

    def counted(generation: int) -> tuple[int, int]:
        world.advance(generation - world.generation)
        return generation, world.live_population

    kept: list[tuple[int, int]] = []
    stretch = ceil_div(last + 1 - first, _CHART_COLUMNS)
    with progress.task("Counting", last - first, lambda: world.generation - first):
        for _, generations in groupby(heapq.merge(*rising), lambda at: (at - first) // stretch):
            counts = [*map(counted, generations)]
            lowest, highest = (pick(counts, key=itemgetter(1)) for pick in (min, max))
            kept += sorted({counts[0], lowest, highest, counts[-1]})
    return tuple(kept)
