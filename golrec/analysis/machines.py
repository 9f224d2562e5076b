"""Telling a machine that warms up from a pattern that burns down.

Both end by repeating. But a machine runs from the first generation: its cells are already where
the loop will have them, and the warm-up only fills its streams of ships. A methuselah, a synthesis
or a collision uses up the cells that it began with, and leaves ash.
"""

from dataclasses import replace
from math import lcm

from golrec.analysis.findings import Findings, Kind
from golrec.analysis.recurrence import Recurrence, periodic_tail
from golrec.analysis.watch import COMPARABLE_CELLS, PHASE_MARGIN, Watch
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.util.geometry import Box, ceil_div

_ASH_RETURNS = 12  # generations after which common ash is in place again, and no common ship is
_FEWEST_CELLS = 20  # fewer may be in place by chance, or be the seed of an oscillator
_SMALLEST_STREAM = 5  # cells: one glider
_RUNNING_PER_CHANGED = 2  # cells; this allows for sparks, a ship out of step, and a little ash
_STEADY_PERIODS = 2  # enough to suggest a period, which the cells then confirm


def is_machine(pattern: Pattern, period: int, onset: int, home: Box | None = None) -> bool:
    """For a pattern that repeats from `onset`: wholly, or else in `home`, while ships escape."""
    if (
        _ASH_RETURNS % period == 0
        or not _FEWEST_CELLS <= pattern.body.population <= COMPARABLE_CELLS
    ):
        return False
    in_phase = run_to(pattern, pattern.generation + ceil_div(onset, period) * period)
    first, loop = pattern.body.cells(), in_phase.body.cells()
    lost = first.without(loop)
    has_strays = home and _flies_away_untouched(replace(pattern, body=lost), in_phase)
    loop = loop.within(home) if home else loop
    moving = loop.without(_cells_after(in_phase, _ASH_RETURNS))
    new_ships = moving.without(first).population
    new_ash = loop.without(first).population - new_ships
    already_running = moving.population - new_ships
    changed = new_ash + (0 if has_strays else lost.population)
    # Otherwise the point of the pattern is a ship that hits the machine, or passes by it.
    only_fills_up = new_ships >= _SMALLEST_STREAM + changed or not (home or lost.population)
    return only_fills_up and already_running > _RUNNING_PER_CHANGED * changed


def stopped_gun(watch: Watch, calm: Recurrence) -> Findings | None:
    """For a pattern that has settled: a gun, if it is a machine whose first ships got away.

    It is no oscillator, as the pattern never recurs as a whole.
    """
    steady = periodic_tail(watch.home_fingerprints, _STEADY_PERIODS, _ASH_RETURNS)
    if steady is None:
        return None
    onset = max(steady.onset, calm.onset)
    if not is_machine(watch.pattern, steady.period, onset, watch.home):
        return None
    # Streams may meet away from home, with a longer period that only the population shows.
    now, longest = watch.world.pattern(), lcm(steady.period, calm.period)
    cells = now.body.cells()
    # A train of escaping ships takes less than its age to leave the cells that it covers.
    much_later = _cells_after(now, ceil_div(watch.age, longest) * longest)
    machine = cells.picked(cells.among(much_later)).bounds()
    whole = watch.home.union(machine and machine.grown(PHASE_MARGIN))
    for period in (steady.period, longest):
        if cells.within(whole).same_as(_cells_after(now, period).within(whole)):
            return Findings(Kind.GUN, period, onset=onset, debris=machine)
    return None


def _flies_away_untouched(part: Pattern, whole_later: Pattern) -> bool:
    """Whether `part`, run by itself, does not grow and ends up just where it does in company."""
    alone = run_to(part, whole_later.generation).body.cells()
    is_in_whole = bool(alone.among(whole_later.body.cells()).all())
    return 0 < alone.population <= part.body.population and is_in_whole


def _cells_after(pattern: Pattern, generations: int) -> Cells:
    return run_to(pattern, pattern.generation + generations).body.cells()
