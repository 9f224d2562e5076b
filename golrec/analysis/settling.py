"""Recognising a pattern that has become debris, and ships that fly away from it."""

from golrec.analysis.findings import GLIDER_PACE, Findings, Kind
from golrec.analysis.machines import stopped_gun
from golrec.analysis.recurrence import Recurrence, periodic_tail
from golrec.analysis.watch import Concluded, Steps, Watch
from golrec.util.geometry import Box

_METHUSELAH_AGE = 100  # generations that a pattern must last to earn the name
_CALM_PERIODS = 4  # of the population
_LEAST_CALM = 64  # generations, besides the time that a glider takes to cross the pattern
_WAITS = (60, 120, 180)  # generations, roughly; no ship covers a cell after each of them


def calm_population(watch: Watch) -> Recurrence | None:
    """Since when the population has been periodic, if that is long enough to mean something."""
    least = _LEAST_CALM + GLIDER_PACE * watch.first_bounds.side
    return periodic_tail(watch.populations, _CALM_PERIODS, least)


def check_settled(watch: Watch, calm: Recurrence) -> Steps[None]:
    staying = watch.cells()
    for wait in _WAITS:  # ships leave their cells; oscillators come back to them
        yield from watch.run(calm.period * max(1, wait // calm.period))
        staying = staying.picked(staying.among(watch.cells()))
    debris = staying.bounds()
    # A slow ship may still be crossing the debris towards something.
    yield from watch.run(calm.onset + GLIDER_PACE * (debris.side if debris else 0) - watch.age)
    tail = watch.populations[calm.onset :]
    if tail[calm.period :] == tail[: -calm.period]:
        gun = stopped_gun(watch, calm)
        raise Concluded(gun or settled(calm.onset, calm.period, debris, escapes=True))


def settled(onset: int, period: int, debris: Box | None, escapes: bool) -> Findings:
    lasting = Kind.METHUSELAH if onset >= _METHUSELAH_AGE else Kind.TRANSIENT
    kind = lasting if onset else Kind.CONSTELLATION
    return Findings(kind, onset=onset, final_period=period, escapes=escapes, debris=debris)
