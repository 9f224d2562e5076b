"""Recognising a pattern that dies, or whose cells all recur, in place or moved."""

from dataclasses import replace
from typing import NamedTuple

from golrec.analysis.findings import Findings, Kind
from golrec.analysis.machines import is_machine
from golrec.analysis.settling import settled
from golrec.analysis.watch import COMPARABLE_CELLS, Concluded, Watch
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.util.geometry import Box, ceil_div

# A file drawn with a spark too many or too few is still that oscillator or ship.
_SPARK_LIFETIME = 8  # generations, or one period if that is longer
_SHARE_WITHOUT_SPARKS = 0.9
_WIDEST_COMPARABLE = 1 << 60  # cells; coordinates must fit 64 bits

Shift = tuple[int, int]


class _Snapshot(NamedTuple):
    age: int
    bounds: Box
    cells: Cells


class CycleTest:
    """Compares each generation with the first and a recent one, as in Brent's search."""

    def __init__(self) -> None:
        self._snapshots: list[_Snapshot] = []

    def check(self, watch: Watch) -> None:
        age, population = watch.age, watch.populations[-1]
        if not population and not watch.pattern.rule.births_from_nothing:
            died = replace(settled(age, 1, None, escapes=False), dies=True)
            raise Concluded(died if age else Findings(Kind.EMPTY))
        if alike := [each for each in self._snapshots if each.cells.population == population]:
            bounds = watch.world.bounds() or watch.first_bounds
            for earlier in alike:
                if shift := _shift_since(earlier, bounds, watch):
                    raise Concluded(_cycle(watch, earlier.age, shift))
        if age.bit_count() <= 1:
            self.remember(watch)

    def remember(self, watch: Watch) -> None:
        """Make the present generation the recent one."""
        if watch.world.population <= COMPARABLE_CELLS:
            bounds = watch.world.bounds() or watch.first_bounds
            if bounds.side < _WIDEST_COMPARABLE:
                self._snapshots[1:] = [_Snapshot(watch.age, bounds, watch.cells())]


def _shift_since(earlier: _Snapshot, bounds: Box, watch: Watch) -> Shift | None:
    """How far the earlier generation has moved, if the present one is a copy of it."""
    board, dx, dy = watch.pattern.board, bounds.x - earlier.bounds.x, bounds.y - earlier.bounds.y
    if bounds[2:] != earlier.bounds[2:] or (board and (dx * board.width or dy * board.height)):
        return None
    prints = watch.home_fingerprints
    # A circuit never changes its population or its bounds, and comparing its cells is slow.
    if watch.pattern.rule.has_own_states and not (dx or dy) and prints[earlier.age] != prints[-1]:
        return None
    return (dx, dy) if earlier.cells.moved(dx, dy).same_as(watch.cells()) else None


def _cycle(watch: Watch, since: int, shift: Shift) -> Findings:
    """The present generation is a copy of the one at the age `since`."""
    period, moves = watch.age - since, shift != (0, 0)
    kind = Kind.SPACESHIP if moves else Kind.OSCILLATOR if period > 1 else Kind.STILL_LIFE
    if not since:
        return Findings(kind, period, shift)
    onset = _onset(watch, since, period, shift)
    is_nearly_exact = period > 1 and _differs_by_sparks(watch.pattern, onset, period, shift)
    if is_nearly_exact or (not moves and is_machine(watch.pattern, period, onset)):
        return Findings(kind, period, shift, onset=onset)
    return settled(onset, period, None if moves else watch.world.bounds(), escapes=moves)


def _differs_by_sparks(pattern: Pattern, onset: int, period: int, shift: Shift) -> bool:
    # A circuit keeps its cells, however long its wires take to fill with signals.
    too_late = onset > max(period, _SPARK_LIFETIME) and not pattern.rule.has_own_states
    if too_late or pattern.body.population > COMPARABLE_CELLS:
        return False
    laps = ceil_div(onset, period)
    first = pattern.body.cells().moved(laps * shift[0], laps * shift[1])
    later = run_to(pattern, pattern.generation + laps * period).body.cells()
    kept = int(first.among(later).sum())
    return kept >= _SHARE_WITHOUT_SPARKS * max(first.population, later.population)


def _onset(watch: Watch, latest: int, period: int, shift: Shift) -> int:
    """The first generation that returns, by bisection: no sooner than its population does."""
    earliest, counts = latest, watch.populations
    while earliest and counts[earliest - 1] == counts[earliest - 1 + period]:
        earliest -= 1
    pattern, probe = watch.pattern, earliest
    while earliest < latest:
        now = run_to(pattern, watch.pattern.generation + probe)
        if (
            now.body.cells()
            .moved(*shift)
            .same_as(run_to(now, now.generation + period).body.cells())
        ):
            latest = probe
        else:
            pattern, earliest = now, probe + 1
        probe = (earliest + latest) // 2
    return latest
