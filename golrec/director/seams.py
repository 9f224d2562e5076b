"""Whether an animation's last frame leads into its first."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor, inf

import numpy as np

from golrec.analysis.loops import NoLoopError, dots_in, goes_on_repeating
from golrec.analysis.survey import WORK
from golrec.analysis.watch import for_searching
from golrec.director.plan import PanelPlan, Plan
from golrec.director.timing import Timing
from golrec.life.pattern import Pattern
from golrec.life.trails import Trails
from golrec.life.world import World, run_within
from golrec.scene.camera import Exact
from golrec.scene.options import AGE_STEPS
from golrec.scene.timeline import Moment, Panel, Tint
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box, Window


def is_seamless(plan: Plan, panels: Sequence[Panel]) -> bool:
    """Whether a figure loops. With `--loop`, any seam but a title card is an error."""
    for its_plan, panel in zip((*plan.panels, *plan.insets), panels, strict=True):
        host = None if its_plan.host is None else panels[its_plan.host]
        if not _leads_into_its_start(panel, its_plan, plan.timing, host):
            if its_plan.study.constraints.time.loop:
                with its_plan.study.in_messages():
                    raise NoLoopError("the picture does not go on repeating")
            return False
    return not panels[0].timeline.has_card


def _leads_into_its_start(
    panel: Panel, plan: PanelPlan, timing: Timing, host: Panel | None
) -> bool:
    """Whether a panel's last frame leads into its first, as often as it is played.

    An inset has a `host`, in which its place must come round too.
    """
    study, timeline = plan.study, panel.timeline.replay
    constraints, may_stand = study.constraints, (plan.loop or host) and timing.frames == 1
    if timeline.holds or (timeline.frames == 1 and not may_stand):
        return False
    if constraints.time.direction == "bounce":
        return True
    first, after = _ends_of(panel)
    if (host and _way_of(host) != _way_of(panel)) or not _have_same_tints(panel, first, after):
        return False
    targets, tracker = study.targets, panel.tracker
    if targets and tracker and not targets.look_alike(tracker, first, after):
        return False
    if not constraints.shots:
        is_one_run = timeline.segments[0] is timeline.segments[-1]
        if not is_one_run or _places_of_marks(first) != _places_of_marks(after):
            return False
        if plan.loop:
            return True
        if (clip := study.pattern.clip) and not panel.camera_moves:
            has_whole_trails = plan.start >= panel.look.trail_frames * timing.step
            return bool(clip.period and timing.lap % clip.period == 0 and has_whole_trails)
    origin = study.pattern_at(panel.open_source(False).first_generation)
    if constraints.shots:
        return _look_alike(panel, origin, timeline.opening, after, work=inf)
    cells_per_dot = plan.framing.scale.cells_per_dot
    if constraints.camera.view == "all" and cells_per_dot > 1:
        return False  # the picture is too coarse to show that it is still growing
    generations = timing.generations_from(plan.start)
    return _look_alike(panel, origin, first, after, WORK) and goes_on_repeating(
        study.pattern, origin, generations, plan.framing.track, cells_per_dot
    )


def _ends_of(panel: Panel) -> tuple[Moment, Moment]:
    """Return a panel's first moment, and the one that would follow its last."""
    segments = panel.timeline.replay.segments
    return segments[0].moment(0), segments[-1].moment(segments[-1].frames)


def _way_of(panel: Panel) -> tuple[Exact, Exact]:
    """Return how far its camera moves in one play."""
    first, after = _ends_of(panel)
    return after.camera.x - first.camera.x, after.camera.y - first.camera.y


def _have_same_tints(panel: Panel, first: Moment, second: Moment) -> bool:
    """Whether the tints that two moments share lie alike in their views."""

    def dots(tint: Tint, moment: Moment) -> bytes:
        return tint.dots(_window_of(panel, moment), moment.generation).tobytes()

    shared = (tint for tint in first.tints if tint in second.tints)
    return all(dots(tint, first) == dots(tint, second) for tint in shared)


def _window_of(panel: Panel, moment: Moment) -> Window:
    """Return the dots that a moment's picture is made from."""
    size = ceil(1 / panel.scale(moment.camera))
    x, y, width, height = panel.lattice.cells_drawn(moment.camera, size)
    dx, dy = (x % 1, y % 1) if size == 1 else (0, 0)
    across, down = (ceil(Fraction(side, size)) for side in (dx + width, dy + height))
    return Window(Box(floor(x), floor(y), across * size, down * size), size)


def _places_of_marks(moment: Moment) -> list[tuple[Exact, Exact]]:
    x, y = moment.camera.corner
    return [(mark.shift[0] - x, mark.shift[1] - y) for mark in moment.marks if mark.cells]


def _look_alike(panel: Panel, origin: Pattern, first: Moment, second: Moment, work: float) -> bool:
    """Whether two moments show the same cells, trails and ages. Not if that takes more work."""
    if first.camera.size != second.camera.size or second.generation < origin.generation:
        return False
    with suppress(WorldTooLargeError):
        appearance = _appearance(panel, origin, first, work)
        return appearance is not None and appearance == _appearance(panel, origin, second, work)
    return False


def _appearance(panel: Panel, origin: Pattern, moment: Moment, work: float) -> object:
    """Return a moment's dots, with the ages and trails that they show; None if out of work."""
    look, rule = panel.look, origin.rule
    box, cells_per_dot = window = _window_of(panel, moment)
    dx, dy = (moment.camera.x % 1, moment.camera.y % 1) if cells_per_dot == 1 else (0, 0)
    world = World(for_searching(origin), moment.generation - origin.generation)
    trails, ranks = Trails(window.dots), panel.pattern.state_ranks()
    for generation in (*moment.past(look.trail_frames, origin.generation), moment.generation):
        if not run_within(world, generation, work):
            return None
        dots = dots_in(world, box, cells_per_dot, ranks)
        if not look.trail_frames:
            return dx, dy, dots.tobytes()
        alive = np.isin(dots, rule.live_states) if cells_per_dot == 1 else None
        occupied = alive if alive is not None and rule.has_annotations else dots != 0
        trails.update(occupied, alive if look.age else None, time_passed=True)
    age_colors = np.searchsorted(AGE_STEPS, trails.age, "right")
    faded = np.minimum(trails.since_death, look.trails + 1)
    return dx, dy, dots.tobytes(), age_colors.tobytes(), faded.tobytes()
