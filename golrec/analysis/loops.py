"""Finding from when, and with what period, the cells in a view repeat."""

import numpy as np

from golrec.analysis.findings import CYCLIC, GLIDER_PACE, SETTLING, Findings, Kind
from golrec.analysis.survey import SHORT_WORK, WORK, survey
from golrec.analysis.watch import Recurrence, for_searching, next_checkpoint, periodic_tail
from golrec.life.pattern import Pattern
from golrec.life.world import World, run_to
from golrec.scene.camera import Track
from golrec.util import progress
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import JobError, WorldTooLargeError
from golrec.util.geometry import Box

_SHORTEST_WAIT, _LONGEST_WAIT = 64, 2000  # generations for which a loop must have held
_LAPS = 3  # and the periods
_GUN_WORK = 4 * WORK  # a gun is known to have a loop


class NoLoopError(JobError):
    """A view does not repeat, or is better not shown as a loop."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"--loop cannot be met: {reason}", "loop")


def find_loop(
    pattern: Pattern, track: Track, cells_per_dot: int, findings: Findings, calm_from: int
) -> Recurrence:
    """Return from which generation, and with what period, the cells in a view repeat.

    The pattern is known to be in upheaval until `calm_from`.
    """
    world, view = World(for_searching(pattern)), track.at(pattern.generation).box
    is_gun = findings.kind == Kind.GUN
    # Repeating for a while proves little if a ship is still on its way in. A gun's only leave.
    journey = view.side if is_gun else GLIDER_PACE * view.union(pattern.body.bounds()).side
    period = findings.period or findings.final_period
    least = max(_SHORTEST_WAIT + min(journey, _LONGEST_WAIT), period)
    budget = _GUN_WORK if is_gun else WORK
    ranks, wait = pattern.state_ranks(), _least_wait(pattern, track, findings)
    series: list[int] = []
    with progress.task("Looking for the loop", budget, lambda: int(world.work)):
        # It stops early where, at the cost so far, the wait alone would pass the budget.
        while world.work < budget and world.work * wait <= budget * max(len(series), 1):
            try:
                for _ in range(next_checkpoint(len(series)) - len(series)):
                    series.append(_fingerprint(world, track, cells_per_dot, ranks))
                    world.advance(1)
                    if world.work >= budget:
                        break
            except WorldTooLargeError:
                break
            is_calm = world.generation > calm_from + least
            tail = periodic_tail(series, _LAPS, least) if is_calm else None
            if tail is None:
                continue
            onset = pattern.generation + tail.onset
            shows_life = world.density(track.at(world.generation).box, cells_per_dot).any()
            if shows_life or tail.period > 1:
                return Recurrence(onset, tail.period)
            if not is_gun and (tail.onset or findings.kind or not world.population):
                raise NoLoopError(f"the view is empty from generation {onset:,}")
    raise NoLoopError(f"the view does not repeat within {max(len(series), wait):,} generations")


def goes_on_repeating(
    pattern: Pattern, nearer: Pattern, lap: range, track: Track, cells_per_dot: int
) -> bool:
    """Whether the cells in a view repeat for good, after a `lap` that ends as it began.

    `nearer` is the same as `pattern`, at any generation up to the lap's first.
    """
    span = len(lap) * lap.step
    if cells_per_dot > 1 and _changes_in_full_view(run_to(nearer, lap.start), span, track):
        return False
    findings = survey(pattern, work=SHORT_WORK)
    calm_from = pattern.generation + findings.onset
    if findings.kind in CYCLIC and findings.period and span % findings.period == 0:
        follows = track.at(lap.start + span).box != track.at(lap.start).box
        if follows == findings.moves:
            return lap.start >= calm_from
    origin = pattern if findings.kind == Kind.GUN else nearer
    try:
        loop = find_loop(origin, track, cells_per_dot, findings, calm_from)
    except NoLoopError:
        return False
    return loop.onset <= lap.start and span % loop.period == 0


def _changes_in_full_view(first: Pattern, span: int, track: Track) -> bool:
    """Whether the pattern's bounds or population show a change that coarse dots hide."""
    view, before = track.at(first.generation).box, first.body.bounds()
    if track.moves or not (before and view.contains(before)):
        return False
    later = run_to(first, first.generation + span).body
    after = later.bounds()
    is_same = (before, first.body.population) == (after, later.population)
    return not is_same and (after is None or view.contains(after))


def _least_wait(pattern: Pattern, track: Track, findings: Findings) -> int:
    """Return the generations before a view can repeat: what travels must first reach an edge."""
    travels = findings.kind == Kind.SPACESHIP or (findings.kind in SETTLING and findings.escapes)
    endless = findings.grows or findings.kind == Kind.GUN or (travels and not track.moves)
    view, cells = track.at(pattern.generation).box, pattern.body.bounds()
    if not (endless and cells):
        return 0
    gaps = cells.x - view.x, cells.y - view.y, view.right - cells.right, view.bottom - cells.bottom
    speed_of_light = pattern.rule.reach * (2 if track.moves else 1)  # an edge may come to meet it
    return max(0, min(gaps)) // speed_of_light


def dots_in(world: World, box: Box, cells_per_dot: int, ranks: Bytes | None) -> Array:
    """Return what each dot of a view shows: a state, a density, or the highest of the `ranks`."""
    if cells_per_dot == 1:
        return world.window(box)
    if ranks is None:
        return world.density(box, cells_per_dot).astype(np.int64)
    return world.highest(box, cells_per_dot, ranks)


def _fingerprint(world: World, track: Track, cells_per_dot: int, ranks: Bytes | None) -> int:
    camera = track.at(world.generation)
    if not track.moves:
        return world.fingerprint(camera.box)
    margin = 1 if cells_per_dot == 1 else 0  # the camera may be between cells
    dots = dots_in(world, camera.box.grown(margin), cells_per_dot, ranks)
    return hash((dots.tobytes(), camera.x % 1, camera.y % 1))
