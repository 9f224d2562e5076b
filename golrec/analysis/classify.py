"""The tests that tell what kind a pattern is. One that is sure raises `Concluded`."""

from dataclasses import replace
from itertools import pairwise, product
from math import gcd, lcm

from golrec.analysis.findings import BLINKER_PERIOD, GLIDER_PACE, SLOWEST_ASH, Findings, Kind
from golrec.analysis.watch import (
    COMPARABLE_CELLS,
    PHASE_MARGIN,
    Concluded,
    Recurrence,
    Steps,
    Watch,
    periodic_tail,
)
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.util.geometry import Box, ceil_div

Shift = tuple[int, int]

_STEADY_PERIODS = 3  # for which a series must repeat, to suggest a gun or a puffer

# Recognising a pattern that dies, or whose cells all recur, in place or moved.

# A file drawn with a spark too many or too few is still that oscillator or ship.
_SPARK_LIFETIME = 8  # generations, or one period if that is longer
_SHARE_WITHOUT_SPARKS = 0.9


def check_cycle(watch: Watch) -> None:
    """Conclude if a generation copies the first or a recent one, as in Brent's search."""
    age, population = watch.age, watch.populations[-1]
    if not population and not watch.pattern.rule.births_from_nothing:
        died = replace(_settled(age, 1, None, escapes=False), dies=True)
        raise Concluded(died if age else Findings(Kind.EMPTY))
    for then, earlier in watch.snapshots:
        if earlier.population == population and (shift := _shift_since(then, earlier, watch)):
            raise Concluded(_cycle(watch, then, shift))
    if age.bit_count() <= 1:  # 0, or a power of two
        watch.take_snapshot()


def _shift_since(age: int, earlier: Cells, watch: Watch) -> Shift | None:
    """Return how far the cells of an earlier age have moved, if the present ones are a copy."""
    old, new = earlier.bounds() or watch.first_bounds, watch.world.bounds() or watch.first_bounds
    if old.size != new.size:
        return None
    dx, dy = new.x - old.x, new.y - old.y
    if board := watch.pattern.board:
        nears_an_edge = (dx and board.width) or (dy and board.height)
        # A plain torus is alike everywhere, so what has moved goes on until it is back.
        comes_round = age == 0 and board.kind == "T" and board.finite and not board.shift
        if nears_an_edge and not comes_round:
            return None
    prints = watch.home_fingerprints
    # A circuit never changes its population or its bounds, and comparing its cells is slow.
    if watch.pattern.rule.has_own_states and not (dx or dy) and prints[age] != prints[-1]:
        return None
    return (dx, dy) if earlier.moved(dx, dy).same_as(watch.cells()) else None


def _cycle(watch: Watch, since: int, shift: Shift) -> Findings:
    """Return the findings, given that the present generation copies the one at the age `since`."""
    period, moves = watch.age - since, shift != (0, 0)
    kind = Kind.of_cycle(period, shift)
    if moves and (board := watch.pattern.board) and board.finite:
        laps = (side // gcd(side, way) for side, way in zip(board.box.size, shift, strict=True))
        return Findings(Kind.OSCILLATOR, period * lcm(*laps), (0, 0))
    if not since:
        return Findings(kind, period, shift)
    onset = _onset(watch, since, period, shift)
    is_nearly_exact = period > 1 and _differs_by_sparks(watch.pattern, onset, period, shift)
    if is_nearly_exact or (not moves and _is_machine(watch.pattern, period, onset)):
        return Findings(kind, period, shift, onset=onset)
    return _settled(onset, period, None if moves else watch.world.bounds(), escapes=moves)


def _differs_by_sparks(pattern: Pattern, onset: int, period: int, shift: Shift) -> bool:
    """Whether a pattern that repeats from `onset` began nearly as it then is."""
    # A circuit keeps its cells, however long its wires take to fill with signals.
    too_late = onset > max(period, _SPARK_LIFETIME) and not pattern.rule.has_own_states
    if too_late or pattern.body.population > COMPARABLE_CELLS:
        return False
    laps = ceil_div(onset, period)
    dx, dy = shift
    first = pattern.body.cells().moved(laps * dx, laps * dy)
    later = _cells_after(pattern, laps * period)
    kept = int(first.among(later).sum())
    return kept >= _SHARE_WITHOUT_SPARKS * max(first.population, later.population)


def _onset(watch: Watch, latest: int, period: int, shift: Shift) -> int:
    """Return the first age whose cells recur, by bisection from where the population does."""
    earliest, counts = latest, watch.populations
    while earliest and counts[earliest - 1] == counts[earliest - 1 + period]:
        earliest -= 1
    pattern, probe = watch.pattern, earliest
    while earliest < latest:
        now = run_to(pattern, watch.pattern.generation + probe)
        if now.body.cells().moved(*shift).same_as(_cells_after(now, period)):
            latest = probe
        else:
            pattern, earliest = now, probe + 1
        probe = (earliest + latest) // 2
    return latest


# Recognising a gun: a period later, all of it and its stream is in place, and there is more.

# The place where the pattern began must repeat for long enough to be crossed at half the speed
# of light, unless a long stream makes that too costly.
_LEAST_STEADY, _STEADY_PER_CELL, _MOST_STEADY = 64, 2, 1500  # generations
_SHORTEST_PERIOD = 3  # anything quicker is ash
# A gun's file may hold a few ships that are not part of its stream. They may yet hit it,
# so such a gun is watched for longer.
_STRAY_CELLS, _CELLS_PER_FURTHER_STRAY = 15, 20
_TRIAL_GENERATIONS, _TRIAL_PERIODS = 2000, 8


def check_gun(watch: Watch, likely: Findings | None) -> Steps[Findings | None]:
    """Conclude if it is a gun. Return a `likely` one, which only some stray ships put in doubt."""
    least = min(_LEAST_STEADY + _STEADY_PER_CELL * watch.first_bounds.side, _MOST_STEADY)
    home = periodic_tail(watch.home_fingerprints, _STEADY_PERIODS, least)
    if not home or home.period < _SHORTEST_PERIOD or not watch.grew_in_last_two(home.period):
        return None
    before = watch.cells()
    yield from watch.run(home.period)
    lost = before.without(watch.cells())
    most_strays = _STRAY_CELLS + watch.populations[0] // _CELLS_PER_FURTHER_STRAY
    if lost.population > most_strays or lost.within(watch.home).population:
        return likely
    gun = Findings(Kind.GUN, home.period, onset=home.onset)
    has_stood_trial = likely and watch.age > _TRIAL_GENERATIONS + _TRIAL_PERIODS * home.period
    if has_stood_trial or not lost.population:
        raise Concluded(gun)
    return gun


# Recognising a puffer or a rake: a period later, whatever is not in place has moved as one.

_LEAST_STEADY_GROWTH, _LEAST_STEADY_HOME = 256, 64  # generations
# The population's period is longer than the engine's if the ash has one of its own, and shorter
# if the engine passes through its mirror image. A ship's short period may hide more than that.
_MIRROR_IMAGES = 2
_SHIP_PERIOD, _MOST_HIDDEN_PERIODS = 4, 24
_CELLS_PER_MOVING_CELL = 3  # of the first generation; if fewer move, they are not the engine
_SHARE_MOVING_AS_ONE = 0.85  # the rest is the trail, still burning
_LEEWAY_FOR_STRAYS = 1.5  # what the engine left as it started may match by chance


def check_puffer(watch: Watch) -> Steps[None]:
    """Conclude if the pattern grows steadily, behind an engine that moves as one."""
    changes = [after - before for before, after in pairwise(watch.populations)]
    steady = periodic_tail(changes, _STEADY_PERIODS, _LEAST_STEADY_GROWTH)
    if steady is None or not watch.grew_in_last_two(steady.period):
        return
    home = periodic_tail(watch.home_fingerprints, _STEADY_PERIODS, _LEAST_STEADY_HOME)
    if home and home.period > SLOWEST_ASH and home.period != steady.period:
        return  # a machine has stayed behind
    before, old_bounds, began = watch.cells(), watch.world.bounds(), watch.age
    laps = _MOST_HIDDEN_PERIODS if steady.period <= _SHIP_PERIOD else _MIRROR_IMAGES
    for period in _divisors(laps * steady.period):
        yield from watch.run(began + period - watch.age)
        after, new_bounds = watch.cells(), watch.world.bounds()
        lost = before.without(after)
        if not (old_bounds and new_bounds and _could_be_engine(lost.population, watch)):
            continue
        for shift in _edge_shifts(old_bounds, new_bounds):
            if lost.moved(*shift).among(after).sum() >= _SHARE_MOVING_AS_ONE * lost.population:
                lap = lcm(period, steady.period, BLINKER_PERIOD)
                yield from _check_trail(watch, period, shift, lap)
                return


def _divisors(number: int) -> list[int]:
    return [each for each in range(1, number + 1) if number % each == 0]


def _could_be_engine(moving_cells: int, watch: Watch) -> bool:
    return _CELLS_PER_MOVING_CELL * moving_cells >= watch.populations[0]


def _check_trail(watch: Watch, period: int, shift: Shift, lap: int) -> Steps[None]:
    """Conclude if an engine goes on for two laps, after each of which its ash is back in place.

    A puffer's period is the least multiple of its engine's with which the trail moves too.
    """
    (dx, dy), began = shift, watch.age
    first = halfway = last = watch.cells()
    strays = {}  # by the engine's periods, the cells that have not moved with it
    for times in _divisors(2 * lap // period):
        yield from watch.run(began + times * period - watch.age)
        halfway, last = last, watch.cells()
        strays[times] = first.moved(times * dx, times * dy).without(last).population
    moving = first.without(halfway).population
    if not _could_be_engine(moving, watch):
        return  # it was only a gun's stream, which a whole period puts back
    # A rake's ships add to what moves, and ash does not.
    is_rake = halfway.without(last).population > moving
    times = next(n for n in strays if strays[n] <= _LEEWAY_FOR_STRAYS * min(strays.values()))
    kind = Kind.RAKE if is_rake else Kind.PUFFER
    raise Concluded(Findings(kind, times * period, (times * dx, times * dy)))


def _edge_shifts(old: Box, new: Box) -> list[Shift]:
    """Return the moves that the edges of a growing pattern suggest for its front."""
    across = sorted({0, new.x - old.x, new.right - old.right})
    down = sorted({0, new.y - old.y, new.bottom - old.bottom})
    return [(dx, dy) for dx, dy in product(across, down) if dx or dy]


# Recognising a pattern that has become debris, and ships that fly away from it.

_METHUSELAH_AGE = 100  # generations that a pattern must last to earn the name
_CALM_PERIODS = 4  # of the population
_LEAST_CALM = 64  # generations, besides the time that a glider takes to cross the pattern
_HIDDEN_PERIODS = 60  # a multiple of those of common objects whose population never changes
_WAITS = (60, 120, 180)  # generations, roughly; no ship covers a cell after each of them


def check_settled(watch: Watch) -> Steps[None]:
    """Conclude if the population stays periodic for as long as a ship takes to cross the debris."""
    least = _LEAST_CALM + GLIDER_PACE * watch.first_bounds.side
    if not (calm := periodic_tail(watch.populations, _CALM_PERIODS, least)):
        return
    watch.take_snapshot()  # if nothing escapes, it is met again
    staying = watch.cells()
    for wait in _WAITS:  # ships leave their cells; oscillators come back to them
        yield from watch.run(calm.period * max(1, wait // calm.period))
        staying = staying.picked(staying.among(watch.cells()))
    debris = staying.bounds()
    # A slow ship may still be crossing the debris towards something.
    yield from watch.run(calm.onset + GLIDER_PACE * (debris.side if debris else 0) - watch.age)
    tail = watch.populations[calm.onset :]
    if tail[calm.period :] == tail[: -calm.period]:
        if gun := _stopped_gun(watch, calm):
            raise Concluded(gun)
        raise Concluded(_settled(_exact_onset(watch, calm), calm.period, debris, escapes=True))


def _exact_onset(watch: Watch, calm: Recurrence) -> int:
    """Return the first age whose shapes recur. The last of them may form at an even population."""
    from golrec.analysis.islands import island_shapes  # a gun or a ship starts without it

    if watch.populations[-1] * (2 * watch.pattern.rule.reach) ** 2 > COMPARABLE_CELLS:
        return calm.onset
    later = calm.onset + lcm(_HIDDEN_PERIODS, _MIRROR_IMAGES * calm.period)
    one, other = watch.world_at(calm.onset), watch.world_at(later)
    for age in range(calm.onset, calm.onset + _LEAST_CALM):
        if island_shapes(one.pattern()) == island_shapes(other.pattern()):
            return age
        one.advance(1)
        other.advance(1)
    return calm.onset


def _settled(onset: int, period: int, debris: Box | None, escapes: bool) -> Findings:
    if onset >= _METHUSELAH_AGE:
        kind = Kind.METHUSELAH
    else:
        kind = Kind.TRANSIENT if onset else Kind.CONSTELLATION
    return Findings(kind, onset=onset, final_period=period, escapes=escapes, debris=debris)


# Telling a machine that warms up from a pattern that burns down.
#
# Both end by repeating. But a machine runs from the first generation: its cells are already where
# the loop will have them, and the warm-up only fills its streams of ships. A methuselah, a
# synthesis or a collision uses up the cells that it began with, and leaves ash.

_ASH_RETURNS = 12  # generations after which common ash is in place again, and no common ship is
_FEWEST_CELLS = 20  # fewer may be in place by chance, or be the seed of an oscillator
_SMALLEST_STREAM = 5  # cells: one glider
_RUNNING_PER_CHANGED = 2  # cells; this allows for sparks, a ship out of step, and a little ash
_SUGGESTIVE_PERIODS = 2  # enough to suggest a period, which the cells then confirm


def _is_machine(pattern: Pattern, period: int, onset: int, home: Box | None = None) -> bool:
    """Whether a pattern is a machine that has warmed up by `onset`.

    From then on it repeats: wholly, or else in `home`, while ships escape.
    """
    is_comparable = _FEWEST_CELLS <= pattern.body.population <= COMPARABLE_CELLS
    if _ASH_RETURNS % period == 0 or not is_comparable:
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


def _stopped_gun(watch: Watch, calm: Recurrence) -> Findings | None:
    """Return a gun's findings, if a settled pattern is a machine whose first ships got away.

    It is no oscillator, as the pattern never recurs as a whole.
    """
    steady = periodic_tail(watch.home_fingerprints, _SUGGESTIVE_PERIODS, _ASH_RETURNS)
    if steady is None:
        return None
    onset = max(steady.onset, calm.onset)
    if not _is_machine(watch.pattern, steady.period, onset, watch.home):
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
