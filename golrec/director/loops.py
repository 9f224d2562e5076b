"""Whether a view is shown as a loop, from when, and whether an animation has a seam."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from golrec.analysis.findings import BLINKER_PERIOD, CYCLIC, SETTLING, Findings, Kind
from golrec.analysis.loops import NoLoopError, dots_in, find_loop, goes_on_repeating
from golrec.analysis.survey import WORK
from golrec.analysis.watch import OutOfBudgetError, Recurrence, neutral
from golrec.director.constraints import Constraints
from golrec.director.plan import Framing, Plan, Timing
from golrec.director.timing import note_if_frozen, timing_for_loop
from golrec.life.pattern import Pattern
from golrec.life.world import World, run_to
from golrec.scene.camera import Exact
from golrec.scene.options import AGE_STEPS
from golrec.scene.timeline import Moment, Panel
from golrec.util.errors import WorldTooLargeError
from golrec.util.geometry import Box, ceil_div

if TYPE_CHECKING:
    from golrec.director.targets import Targets

_FIRST_JUMP = 64  # generations
_OUTLINE_REACH = 6  # dots; a ship that has left the view by no more may still show its outline


class LoopChooser(NamedTuple):
    """The part of the director that finds a loop and its first generation."""

    given: Constraints
    found: Findings

    def plan(self, framing: Framing, opening: Pattern, as_set: Timing | None) -> Plan:
        """Return a plan of whole periods, or raise NoLoopError with the reason."""
        loop = self.recurrence(framing, opening)
        chosen = as_set or timing_for_loop(self.given.time, loop.period)
        note_if_frozen(chosen, loop.period)
        whole = chosen.frames * chosen.step % loop.period == 0
        return Plan(self.start_of(loop, chosen.step), chosen, framing, loop if whole else None)

    def restarted(self, plan: Plan) -> Plan | None:
        """Return a plan whose step has changed, with a later start if its trails need one."""
        try:
            start = self.start_of(plan.loop, plan.timing.step) if plan.loop else plan.start
            return replace(plan, start=start)
        except NoLoopError:
            return None if self.given.time.loop else replace(plan, loop=None)

    def start_of(self, loop: Recurrence, step: int) -> int:
        """Return the generation at which to begin showing a loop."""
        # Trails and ages must be in their cycle too. Whole periods keep the file's own phase.
        ready, start = loop.onset + self.given.trail_frames * step, self.given.time.start
        if start is None:
            return loop.onset + ceil_div(ready - loop.onset, loop.period) * loop.period
        if start < ready:
            raise NoLoopError(
                f"the picture repeats only from generation {ready:,}; give --start {ready}"
            )
        return start

    def _with_history(self, loop: Recurrence) -> Recurrence:
        """Return the loop, a period later if its annotations are not yet complete."""
        if not self.given.pattern.rule.has_annotations:
            return loop
        first = run_to(self.given.pattern, loop.onset)
        later = run_to(first, loop.onset + loop.period)
        is_complete = first.body.cells().same_as(later.body.cells())
        return loop if is_complete else loop._replace(onset=later.generation)

    def recurrence(self, framing: Framing, opening: Pattern) -> Recurrence:
        """Return from when, and with what period, a view repeats; or raise NoLoopError."""
        given, found, own_view = self.given, self.found, isinstance(self.given.view, Box)
        calm_from = given.pattern.generation + found.onset
        escapes = found.kind not in CYCLIC or any(found.velocity or ())
        if given.view == "all" and not given.fixed_view and escapes:
            raise NoLoopError(
                "--view all must keep growing to hold this pattern; give a fixed view"
            )
        leaves_history = given.pattern.rule.has_annotations and escapes
        if found.kind in CYCLIC and not (own_view or leaves_history):
            return self._with_history(Recurrence(calm_from, found.period or 1))
        settled = found.kind in SETTLING and opening.generation >= calm_from
        expected = given.time.loop or found.kind in (Kind.GUN, *CYCLIC) or settled
        if not (expected or (own_view and found.kind not in SETTLING) or framing.drift.moves):
            raise NoLoopError("the pattern is better shown from its start")
        # A gun's loop is the same however late it is joined, and is cheaper to find early.
        early = given.time.start is None or (found.kind == Kind.GUN and not own_view)
        origin = given.pattern if early or given.trail_frames else opening
        size = framing.scale.cells_per_dot
        reach = _OUTLINE_REACH * size * any(mark.on for mark in given.scene.mark)
        loop = find_loop(origin, framing.track.grown(reach), size, found, calm_from)
        if not expected and loop.period <= BLINKER_PERIOD:
            raise NoLoopError("only ash is left in the view")
        return loop


def is_seamless(given: Constraints, plan: Plan, panel: Panel, targets: Targets | None) -> bool:
    """Whether a panel's last frame leads into its first, as often as it is played."""
    timeline, last = panel.timeline, panel.timeline.segments[-1]
    if timeline.holds or (timeline.frames == 1 and not (plan.loop and plan.timing.frames == 1)):
        return False
    if given.time.direction == "bounce":
        return True
    ends = timeline.segments[0].moment(0), last.moment(last.frames)
    if targets and panel.tracker and not targets.look_alike(panel.tracker, *ends):
        return False
    if given.shots:
        return _look_alike(panel, timeline.opening, last.moment(last.frames), work=inf)
    first, after = last.moment(0), last.moment(last.frames)
    if timeline.segments[0] is not last or _places_of_marks(first) != _places_of_marks(after):
        return False
    if plan.loop:
        return True
    size = plan.framing.scale.cells_per_dot
    if given.camera.view == "all" and size > 1:
        return False  # the picture is too coarse to show that it is still growing
    return _look_alike(panel, first, after, WORK) and goes_on_repeating(
        given.pattern, panel.origin, plan.generations, plan.framing.track, size
    )


def _places_of_marks(moment: Moment) -> list[tuple[Exact, Exact]]:
    x, y, *_ = moment.camera
    return [(mark.shift[0] - x, mark.shift[1] - y) for mark in moment.marks if mark.cells]


def _look_alike(panel: Panel, first: Moment, second: Moment, work: float) -> bool:
    """Whether two moments show the same cells, trails and ages. Not if that takes more work."""
    if first.camera[2:] != second.camera[2:] or second.generation < panel.origin.generation:
        return False
    with suppress(WorldTooLargeError, OutOfBudgetError):
        return _appearance(panel, first, work) == _appearance(panel, second, work)
    return False


def _appearance(panel: Panel, moment: Moment, work: float) -> object:
    """Return a moment's dots, with the ages and the trails that they show."""
    origin, look, size = panel.origin, panel.look, ceil(1 / panel.scale(moment.camera))
    x, y, width, height = panel.lattice.cells_drawn(moment.camera, size)
    dx, dy = (x % 1, y % 1) if size == 1 else (0, 0)
    sides = (ceil(Fraction(side, size)) * size for side in (dx + width, dy + height))
    box, ranks = Box(floor(x), floor(y), *sides), panel.pattern.state_ranks()
    world = World(neutral(origin), moment.generation - origin.generation)
    age, since_death = np.array(0, np.uint8), np.array(look.trails + 1, np.uint16)  # in frames
    for frames_ago in range(look.trail_frames, -1, -1):
        if (generation := moment.generation - frames_ago * moment.step) >= origin.generation:
            _run_within(world, generation, work)
            dots = dots_in(world, box, size, ranks)
            if not look.trail_frames:
                break
            alive = np.isin(dots, origin.rule.live_states) & (size == 1)
            occupied = alive if origin.rule.has_annotations and size == 1 else dots != 0
            age = (age + 1) * (alive & look.age)
            since_death = np.minimum(since_death + 1, look.trails + 1) * ~occupied
    return (
        dx,
        dy,
        dots.tobytes(),
        np.searchsorted(AGE_STEPS, age, "right").tobytes(),
        since_death.tobytes(),
    )


def _run_within(world: World, generation: int, work: float) -> None:
    """Run in ever longer jumps, so as to stop soon after the work is spent."""
    jump = _FIRST_JUMP
    while world.generation < generation:
        if world.work > work:
            raise OutOfBudgetError
        world.advance(min(jump, generation - world.generation))
        jump *= 2
