"""Recognising a gun: a period later, all of it and its stream is in place, and there is more."""

from golrec.analysis.findings import Findings, Kind
from golrec.analysis.recurrence import periodic_tail
from golrec.analysis.watch import Concluded, Steps, Watch

# The place where the pattern began must repeat for long enough to be crossed at half the speed
# of light, unless a long stream makes that too costly.
_STEADY_PERIODS = 3
_LEAST_STEADY, _STEADY_PER_CELL, _MOST_STEADY = 64, 2, 1500  # generations
_SHORTEST_PERIOD = 3  # anything quicker is ash
# A gun's file may hold a few ships that are not part of its stream. They may yet hit it,
# so such a gun is watched for longer.
_STRAY_CELLS, _CELLS_PER_FURTHER_STRAY = 15, 20
_TRIAL_GENERATIONS, _TRIAL_PERIODS = 2000, 8


class GunTest:
    def __init__(self) -> None:
        self.likely: Findings | None = None  # a gun, but for some stray ships

    def check(self, watch: Watch) -> Steps[None]:
        least = min(_LEAST_STEADY + _STEADY_PER_CELL * watch.first_bounds.side, _MOST_STEADY)
        home = periodic_tail(watch.home_fingerprints, _STEADY_PERIODS, least)
        if not home or home.period < _SHORTEST_PERIOD or not watch.grew_in_last_two(home.period):
            self.likely = None
            return
        lost = yield from watch.cells_lost_in(home.period)
        gun = Findings(Kind.GUN, home.period, onset=home.onset)
        if not lost.population:
            raise Concluded(gun)
        most_strays = _STRAY_CELLS + watch.populations[0] // _CELLS_PER_FURTHER_STRAY
        if lost.population <= most_strays and not lost.within(watch.home).population:
            if self.likely and watch.age > _TRIAL_GENERATIONS + _TRIAL_PERIODS * home.period:
                raise Concluded(gun)
            self.likely = gun
