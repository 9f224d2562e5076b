"""The way from a scene to a panel: look at the pattern, choose a plan, and lay it out in time."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import inf

from golrec.analysis.findings import SETTLING, Findings, Kind
from golrec.analysis.loops import NoLoopError
from golrec.analysis.survey import WORK, survey
from golrec.director.adjustments import fewer_frames, smaller_cells, with_visible_motion
from golrec.director.constraints import Constraints
from golrec.director.framing import camera_on
from golrec.director.growth import not_too_thin, too_thin_from, zooming_out
from golrec.director.loops import LoopChooser
from golrec.director.plan import Plan, Subject, Timing
from golrec.director.segments import (
    camera_stops,
    earliest_generation,
    frame_rate,
    in_order,
    in_view_from,
)
from golrec.director.subjects import NOWHERE, SubjectFinder
from golrec.director.timing import (
    DEFAULT_FPS,
    DISSOLVING,
    length_for_kind,
    length_for_own_states,
    note_if_frozen,
    timing_for_length,
)
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.scene.lattice import Lattice
from golrec.scene.marks import Mark, first_shown_at
from golrec.scene.options import TimeOptions
from golrec.scene.timeline import Panel, Segment, Timeline
from golrec.util.geometry import Box

_REPLAY_SECONDS = 10  # for which a cast or a video repeats a short loop
_GLANCE, _GLANCE_WORK = 2000, WORK / 3  # the survey, where the user has set the length
_FOR_A_PERIOD = 512, WORK / 12  # generations and work, where nothing else is asked of it
_FRAMING_WORK = 2 * WORK  # a plan is cut short where it would take more
_CROWDED = 30  # a view with a live cell in so many


class Director:
    """The maker of all choices that a scene leaves open for one pattern.

    Making one surveys the pattern, if any choice depends on what it is.
    """

    def __init__(self, given: Constraints) -> None:
        given.check()
        self.findings = _findings(given)  # blank if there was no need to look
        self.given = given = _with_period(given, self.findings)
        self._loops = LoopChooser(given, self.findings)
        self._subjects = self._subject_finder(first_shown_at(given.scene.mark, given.start))
        self._opening = self._pattern_at(given.start)

    @property
    def description(self) -> str:
        """What the pattern is, in words; nothing if the search was too short to speak of."""
        only_glanced = self.given.timing and not self.findings.kind
        return "" if only_glanced else self.findings.words(self.given.pattern.generation)

    def plan(self) -> Plan:
        """Choose the generations to show, their pace and their framing."""
        return self._plan_of_shots() if self.given.shots else self._plan_without_shots()

    def smaller_plan(self, plan: Plan, excess: float, in_pixels: bool) -> Plan | None:
        """Return a plan for a file `excess` times smaller; None if the user's choices forbid it."""
        given = self.given
        smaller = smaller_cells(plan, given.camera, excess) if in_pixels else None
        if not (smaller or given.shots):
            smaller = fewer_frames(plan, given.time, excess, self.findings.final_period)
        return smaller and self._loops.restarted(smaller)

    def panel(self, plan: Plan) -> Panel:
        """Lay a plan out in time."""
        given, scene, time = self.given, self.given.scene, self.given.scene.time
        given.check_frames(1 if given.shots else plan.timing.frames)
        given.pattern.check_reachable(plan.generations[-1])
        forward, pixels = self._shots(plan) if given.shots else self._implicit_shot(plan)
        stops = camera_stops(forward, time)
        segments = in_order(forward, time, plan.timing.hold, given.needs.motion or time.loop)
        timeline = Timeline(tuple(segments))
        given.check_frames(timeline.frames)
        earliest = earliest_generation(segments, given.pattern.generation, given.trail_frames)
        origin = run_to(self._opening if earliest >= given.start else given.pattern, earliest)
        view = scene.camera.view if isinstance(scene.camera.view, Box) else None
        is_widened = given.needs.lattice != Lattice.SQUARE and not given.shots
        return Panel(
            given.pattern,
            origin,
            scene.look,
            *pixels,
            stops,
            timeline._replace(plays=plan.plays or _plays(plan, timeline, time)),
            scene.all_marks,
            given.needs.lattice,
            is_crowded=origin.body.population > max(stop.box.area for stop in stops) // _CROWDED,
            is_view_set=view is not None,
            terminal_view=view if is_widened else None,
        )

    def _implicit_shot(self, plan: Plan) -> tuple[list[Segment], tuple[int, int]]:
        """Return the segments of a scene without shots, going forward, and their pixels."""
        given, scene = self.given, self.given.scene
        whole = Segment(
            plan.generations,
            1 / frame_rate(plan.timing, scene.time),
            plan.framing.drift.holding(plan.framing.camera),
            caption=scene.look.caption,
            marks=first_shown_at(scene.mark, given.start),
        )
        segments = zooming_out(whole, plan, plan.growth) if plan.growth else [whole]
        return segments, plan.framing.pixels

    def _shots(self, plan: Plan) -> tuple[list[Segment], tuple[int, int]]:
        """Return the shots' segments, each with its camera, and the pixels that they fill."""
        given, first, shots = self.given, plan.framing, self.given.scene.shot
        pixels = first.room or (given.camera.width or first.pixels[0], first.pixels[1])
        camera = first.camera if pixels == first.pixels else camera_on(first.view, pixels)
        track, segments = first.drift.holding(camera), []
        is_at_first_view = given.view is not given.camera.view
        for number, (shot, segment) in enumerate(zip(shots, given.shots, strict=True)):
            previous = None
            if shot.view is not None and (number or not is_at_first_view):
                subject = self._subject_of(shot.view, in_view_from(shots, given.shots, number))
                camera = camera_on(given.needs.lattice.room_for(subject.box), pixels)
                goal = subject.drift.holding(camera)
                previous, track = None if shot.cut or goal == track else track, goal
            segments.append(replace(segment, track=track, previous_camera=previous))
        return segments, pixels

    def _pattern_at(self, generation: int) -> Pattern:
        pattern = self.given.pattern
        if not self.given.needs_findings:
            return run_to(pattern, generation)
        # What is measured from here on is bounded by work, which depends on the form of the cells.
        return replace(run_to(replace(pattern, engine="auto"), generation), engine=pattern.engine)

    def _subject_finder(self, marks: tuple[Mark, ...]) -> SubjectFinder:
        return SubjectFinder(self.given.pattern, self.findings, self.given.camera.margin, marks)

    def _plan_without_shots(self) -> Plan:
        given, opening, kind = self.given, self._opening, self.findings.kind
        time, view = given.time, given.fixed_view
        if given.pattern.is_drawing and given.view == "auto" and not time.loop:
            subject = Subject(view) if view else self._subjects.at_first(opening)
            timing = given.timing or timing_for_length(time, *DISSOLVING, lively=False)
            return Plan(given.start, timing, given.framed(subject))
        found = Subject(view) if view else self._subjects.steady(str(given.view), opening)
        steady = found and given.framed(found)
        if time.loop:
            framing = steady or self._framed_plan(self._usual_timing()).framing
            return self._loops.plan(framing, opening, None)
        if steady and not time.ticks:
            with suppress(NoLoopError):
                return self._loops.plan(steady, opening, given.timing)
        # With only a --duration, a pattern that settles is paced to do so within it.
        as_set = given.timing if time.ticks or kind not in SETTLING else None
        timing = as_set or self._usual_timing()
        plan = Plan(given.start, timing, steady) if steady else self._framed_plan(timing)
        if kind == Kind.OSCILLATOR and time.step and time.ticks and timing.frames > 1:
            note_if_frozen(timing, self.findings.period or 1)
        if kind in SETTLING or plan.growth or not given.needs.motion:
            return plan
        return with_visible_motion(plan, opening, time)

    def _framed_plan(self, timing: Timing) -> Plan:
        """Return a plan whose view holds what happens in those generations."""
        given, view = self.given, str(self.given.view)
        work = inf if given.timing else _FRAMING_WORK
        subject, timing, growth = self._subjects.of_run(view, self._opening, timing, work)
        if not (growth and given.may_zoom):
            return Plan(given.start, timing, given.framed(subject))
        if not given.timing and (end := too_thin_from(growth)):
            timing = replace(timing, ticks=end - given.start + 1)
            subject, timing, growth = self._subjects.of_run(view, self._opening, timing, work)
        # A still cannot begin close and zoom out, so it holds the whole.
        framing = given.framed(subject._replace(box=not_too_thin(subject.box), widens=False))
        return Plan(given.start, timing, framing, growth=growth if given.needs.motion else None)

    def _usual_timing(self) -> Timing:
        given, found, rule = self.given, self.findings, self.given.pattern.rule
        length = length_for_kind(
            found,
            given.time,
            given.fixed_view or given.view,
            given.start - given.pattern.generation,
            self._opening.body.bounds() or NOWHERE,
            given.trail_frames,
        )
        if rule.has_own_states and not rule.has_annotations:
            length = length_for_own_states(length, found, given.time)
        return timing_for_length(given.time, *length, lively=given.may_zoom and found.grows)

    def _plan_of_shots(self) -> Plan:
        given, shots, time = self.given, self.given.shots, self.given.time
        opening = self._subject_of(given.view, in_view_from(given.scene.shot, shots, 0))
        firsts, lasts = zip(*(shot.first_and_last for shot in shots), strict=True)
        step = next((abs(shot.generations.step) for shot in shots if not shot.is_pause), 1)
        rate, hold = time.rate or DEFAULT_FPS, time.hold or Fraction(0)
        timing = Timing(max(lasts) - min(firsts) + 1, step, rate, hold)
        return Plan(min(firsts), timing, given.framed(opening))

    def _subject_of(self, view: str | Box, segment: Segment) -> Subject:
        """Return the cells that a shot's view must show throughout a segment."""
        given = self.given
        if box := given.cells_of(view):
            return Subject(box)
        first = segment.first_and_last[0]
        opening = self._opening if first == given.start else self._pattern_at(first)
        finder = self._subject_finder(segment.marks)
        if given.pattern.is_drawing and view == "auto" and first == given.pattern.generation:
            return finder.at_first(opening)
        steady = finder.steady(str(view), opening)
        return steady or finder.of_run(str(view), opening, Timing.of(segment), inf)[0]


def _findings(given: Constraints) -> Findings:
    if not given.needs_findings:
        return Findings()
    if given.timing and not given.time.loop:
        return survey(given.pattern, max(_GLANCE, given.timing.ticks), _GLANCE_WORK)
    return survey(given.pattern)


def _with_period(given: Constraints, found: Findings) -> Constraints:
    """Add the pattern's period, which a chosen step must not freeze. A shot's own gets a note."""
    if not (given.forces_a_step or any(Timing.of(shot).step > 1 for shot in given.shots)):
        return given
    found = found if given.needs_findings else survey(given.pattern, *_FOR_A_PERIOD)
    given = replace(given, period=found.period or found.final_period)
    for number, shot in enumerate(given.shots, 1):
        if found.kind == Kind.OSCILLATOR and len(shot.generations) > 1:
            note_if_frozen(Timing.of(shot), given.period, f"shot {number}: step")
    return given


def _plays(plan: Plan, timeline: Timeline, time: TimeOptions) -> int:
    is_endless = plan.loop and timeline.frames > 1 and not (time.ticks or time.duration)
    return time.repeat or (max(1, round(_REPLAY_SECONDS / timeline.seconds)) if is_endless else 1)
