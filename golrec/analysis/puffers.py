"""Recognising a puffer or a rake: a period later, whatever is not in place has moved as one."""

from itertools import pairwise, product
from math import lcm

from golrec.analysis.findings import Findings, Kind
from golrec.analysis.recurrence import periodic_tail
from golrec.analysis.watch import Concluded, Steps, Watch
from golrec.util.geometry import Box

_STEADY_PERIODS = 3
_LEAST_STEADY_GROWTH, _LEAST_STEADY_HOME = 256, 64  # generations
_SLOWEST_ASH = 15  # the pentadecathlon's period
_BLINKER_PERIOD = 2
# The population's period is longer than the engine's if the ash has one of its own, and shorter
# if the engine passes through its mirror image. A ship's short period may hide more than that.
_MIRROR_IMAGES = 2
_SHIP_PERIOD, _MOST_HIDDEN_PERIODS = 4, 24
_CELLS_PER_MOVING_CELL = 3  # of the first generation; if fewer move, they are not the engine
_SHARE_MOVING_AS_ONE = 0.85  # the rest is the trail, still burning


def check_puffer(watch: Watch) -> Steps[None]:
    changes = [after - before for before, after in pairwise(watch.populations)]
    steady = periodic_tail(changes, _STEADY_PERIODS, _LEAST_STEADY_GROWTH)
    if steady is None or not watch.grew_in_last_two(steady.period):
        return
    home = periodic_tail(watch.home_fingerprints, _STEADY_PERIODS, _LEAST_STEADY_HOME)
    if home and home.period > _SLOWEST_ASH and home.period != steady.period:
        return  # a machine has stayed behind
    before, old_bounds, began = watch.cells(), watch.world.bounds(), watch.age
    for period in _engine_periods(steady.period):
        yield from watch.run(began + period - watch.age)
        after, new_bounds = watch.cells(), watch.world.bounds()
        lost = before.without(after)
        if not (old_bounds and new_bounds and _could_be_engine(lost.population, watch)):
            continue
        for shift in _edge_shifts(old_bounds, new_bounds):
            if lost.moved(*shift).among(after).sum() >= _SHARE_MOVING_AS_ONE * lost.population:
                kind = yield from _puffer_or_rake(
                    watch, lcm(period, steady.period, _BLINKER_PERIOD)
                )
                if kind:
                    raise Concluded(Findings(kind, period, shift))
                return


def _engine_periods(growth_period: int) -> list[int]:
    laps = _MOST_HIDDEN_PERIODS if growth_period <= _SHIP_PERIOD else _MIRROR_IMAGES
    longest = laps * growth_period
    return [period for period in range(1, longest + 1) if longest % period == 0]


def _could_be_engine(moving_cells: int, watch: Watch) -> bool:
    return _CELLS_PER_MOVING_CELL * moving_cells >= watch.populations[0]


def _puffer_or_rake(watch: Watch, period: int) -> Steps[Kind | None]:
    """A rake's ships add to what moves; a puffer's ash does not."""
    moving = yield from watch.cells_lost_in(period)
    moving_later = yield from watch.cells_lost_in(period)
    if not _could_be_engine(moving.population, watch):
        return None  # it was only a gun's stream, which a whole period puts back
    return Kind.RAKE if moving_later.population > moving.population else Kind.PUFFER


def _edge_shifts(old: Box, new: Box) -> list[tuple[int, int]]:
    """The moves that the edges of a growing pattern suggest for its front."""
    across = sorted({0, new.x - old.x, new.right - old.right})
    down = sorted({0, new.y - old.y, new.bottom - old.bottom})
    return [(dx, dy) for dx, dy in product(across, down) if dx or dy]
