"""Whether an animation's last frame leads into its first."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor, inf

import numpy as np

from golrec.analysis.loops import NoLoopError, dots_in, goes_on_repeating
from golrec.analysis.survey import WORK
from golrec.analysis.watch import for_searching
from golrec.director.plan import PanelPlan, Plan, Timing
from golrec.director.study import Study
from golrec.life.pattern import Pattern
from golrec.life.trails import Trails
from golrec.life.world import World, run_within
from golrec.scene.camera import Exact
from golrec.scene.options import AGE_STEPS
from golrec.scene.timeline import Moment, Panel
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box


def is_seamless(plan: Plan, panels: Sequence[Panel], studies: Sequence[Study]) -> bool:
    """Whether a figure loops. With `--loop`, any seam but a title card is an error."""
    for its_plan, panel in zip(plan.panels, panels, strict=True):
        study = studies[its_plan.world]
        if not _leads_into_its_start(panel, its_plan, plan.timing, study):
            if study.constraints.time.loop:
                with study.in_messages():
                    raise NoLoopError("the picture does not go on repeating")
            return False
    return not panels[0].timeline.has_card


def _leads_into_its_start(panel: Panel, plan: PanelPlan, timing: Timing, study: Study) -> bool:
    """Whether a panel's last frame leads into its first, as often as it is played."""
    constraints, timeline = study.constraints, panel.timeline.replay
    if timeline.holds or (timeline.frames == 1 and not (plan.loop and timing.frames == 1)):
        return False
    if constraints.time.direction == "bounce":
        return True
    opening, last = timeline.segments[0], timeline.segments[-1]
    first, after = opening.moment(0), last.moment(last.frames)
    if (
        study.targets
        and panel.tracker
        and not study.targets.look_alike(panel.tracker, first, after)
    ):
        return False
    if not constraints.shots:
        if opening is not last or _places_of_marks(first) != _places_of_marks(after):
            return False
        if plan.loop:
            return True
    if (clip := study.pattern.clip) and not (constraints.shots or panel.camera_moves):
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
    look, rule, cells_per_dot = panel.look, origin.rule, ceil(1 / panel.scale(moment.camera))
    x, y, width, height = panel.lattice.cells_drawn(moment.camera, cells_per_dot)
    dx, dy = (x % 1, y % 1) if cells_per_dot == 1 else (0, 0)
    across, down = (ceil(Fraction(side, cells_per_dot)) for side in (dx + width, dy + height))
    box = Box(floor(x), floor(y), across * cells_per_dot, down * cells_per_dot)
    world = World(for_searching(origin), moment.generation - origin.generation)
    trails, ranks = Trails(Box(0, 0, across, down)), panel.pattern.state_ranks()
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
