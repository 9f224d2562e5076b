"""The populations of a panel, for a chart."""

import heapq
from itertools import groupby
from operator import itemgetter

from golrec.analysis.findings import CYCLIC, SETTLING
from golrec.director.plan import PanelPlan
from golrec.director.timing import Timing, sampled, span_of
from golrec.life.history import History
from golrec.scene.timeline import Populations
from golrec.util import progress
from golrec.util.geometry import ceil_div

_CHART_COLUMNS = 1000
_LONG_STEP = 1000  # generations between the points of a strip's chart


def populations_of(plan: PanelPlan, timing: Timing) -> tuple[Populations, ...]:
    """Return the lines of a chart, at the generations that a panel shows.

    Where those are many, only the first, lowest, highest and last of each small stretch are kept.
    """
    runs, states = _rising_runs(plan, timing), plan.study.world.chart_lines
    first, last = span_of(runs)
    source = History(plan.study.pattern_at(first), last, goes_back=False)

    def counted(generation: int) -> list[tuple[int, int]]:
        world = source.at(generation)
        progress.pulse()
        if None in states:
            return [(generation, world.live_population)]
        by_state = world.counts_by_state()
        return [(generation, int(by_state[state])) for state in states]

    lines: list[list[tuple[int, int]]] = [[] for _ in states]
    stretch = ceil_div(last + 1 - first, _CHART_COLUMNS)
    with progress.task("Counting", last - first, lambda: source.world.generation - first):
        for _, generations in groupby(heapq.merge(*runs), lambda at: (at - first) // stretch):
            by_state = zip(*map(counted, generations), strict=True)
            for line, points in zip(lines, by_state, strict=True):
                lowest, highest = min(points, key=itemgetter(1)), max(points, key=itemgetter(1))
                line += sorted({points[0], lowest, highest, points[-1]})
    return tuple(map(Populations, states, map(tuple, lines)))


def _rising_runs(plan: PanelPlan, timing: Timing) -> list[range]:
    constraints = plan.study.constraints
    if strip := constraints.scene.figure.strip:
        found = plan.study.findings_for_a_step()
        run = sampled(strip, found.period or found.final_period)
        # HashLife is far quicker by powers of two. But those would freeze what oscillates, which
        # shows only in a population that stays small.
        if run.step > _LONG_STEP and found.kind not in (*CYCLIC, *SETTLING):
            run = range(run.start, run.stop, 2 ** (run.step.bit_length() - 1))
        return [run, *(range(each, each + 1) for each in strip)]
    runs = [shot.generations for shot in constraints.shots] or [timing.generations_from(plan.start)]
    return [run if run.step > 0 else run[::-1] for run in runs]
