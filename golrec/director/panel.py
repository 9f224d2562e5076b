"""The way from a scene to a panel: look at the pattern, choose a plan, and lay it out in time."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import compress, count
from math import ceil, inf
from typing import TYPE_CHECKING

from golrec.analysis.findings import SETTLING, Findings, Kind
from golrec.analysis.loops import NoLoopError
from golrec.analysis.populations import measure_populations
from golrec.analysis.survey import WORK, survey
from golrec.director.adjustments import with_visible_motion
from golrec.director.constraints import Constraints
from golrec.director.framing import camera_on
from golrec.director.growth import not_too_thin, too_thin_from, zooming_out
from golrec.director.loops import LoopChooser
from golrec.director.plan import Framing, Growth, Plan, Subject, Timing
from golrec.director.segments import (
    camera_stops,
    earliest_generation,
    frame_rate,
    in_order,
    in_view_from,
    only_frame,
    title_card,
)
from golrec.director.subjects import NOWHERE, SubjectFinder, closing_in
from golrec.director.timing import (
    DEFAULT_FPS,
    DISSOLVING,
    Length,
    length_for_kind,
    length_for_own_states,
    note_if_frozen,
    sampled,
    timing_for_length,
)
from golrec.life.bodies import expanded
from golrec.life.cells import Cells
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.scene.lattice import Lattice
from golrec.scene.marks import Mark, On, first_shown_at
from golrec.scene.scene import View
from golrec.scene.timeline import Panel, Segment, Timeline
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box

if TYPE_CHECKING:
    from golrec.director.targets import Targets

_REPLAY_SECONDS = 10  # for which a cast or a video repeats a short loop
_GLANCE, _GLANCE_WORK = 2000, WORK / 3  # the survey, where the user has set the length
_FOR_A_PERIOD = 512, WORK / 12  # generations and work, where nothing else is asked of it
_FRAMING_WORK = 2 * WORK  # a plan is cut short where it would take more
_LONG_STEP = 1000  # generations between the points of a strip's chart
_AFTER_A_CARD = 3  # seconds of a loop, at least
_AFTER_SETTLING = 100  # generations, in which the last ships are seen to leave
_CATCHING_UP = Fraction(1)  # seconds
_CLUSTER_GAP = 3  # cells
_CROWDED = 30  # a view with a live cell in so many


class PanelDirector:
    """The maker of the choices that depend on one pattern.

    Making one surveys the pattern, if any choice depends on what it is.
    """

    def __init__(self, given: Constraints, targets: Targets | None) -> None:
        self.targets = targets
        self.findings = _findings(given)  # blank if there was no need to look
        if targets:
            targets.findings = self.findings
        self.given = given = _with_period(given, self.findings)
        self.loops = LoopChooser(given, self.findings)
        self.subjects = self._subject_finder(first_shown_at(given.scene.mark, given.start))
        self.opening = self._last_origin = self._pattern_at(given.start)

    @property
    def description(self) -> str:
        """What the pattern is, in words; nothing if the search was too short to speak of."""
        only_glanced = self.given.timing and not self.findings.kind
        return "" if only_glanced else self.findings.words(self.given.pattern.generation)

    def plan(self) -> Plan:
        """Choose the generations to show, their pace and their framing."""
        if not self.given.shots:
            return self._plan_without_shots()
        opening, subjects = self.subjects_of_shots()
        return self.plan_of_shots(self.given.framed(opening), subjects)

    def panel(self, plan: Plan, keeps_pace: Sequence[bool] = ()) -> Panel:
        """Lay a plan out in time. Shots true in `keeps_pace` get frames between generations."""
        given, scene, time = self.given, self.given.scene, self.given.scene.time
        given.check_frames(1 if given.shots else plan.timing.frames)
        given.pattern.check_reachable(plan.generations[-1])
        forward, pixels = self.shots(plan) if given.shots else self._implicit_shot(plan)
        for number in compress(count(), keeps_pace):
            forward[number] = replace(forward[number], keeps_pace=True)
        stops, timeline = camera_stops(forward, time), self._timeline(plan, forward)
        is_still = not (given.needs.motion or time.loop)
        shown = only_frame(timeline, timeline.still_frame) if is_still else timeline
        given.check_frames(shown.frames)
        # A still from a --time is drawn just as it is in the animation.
        segments = (timeline if time.time is not None else shown).segments
        born = given.pattern.generation
        origin = self._origin_at(earliest_generation(segments, born, given.trail_frames))
        view = scene.camera.view if isinstance(scene.camera.view, Box) else None
        is_widened = given.needs.lattice != Lattice.SQUARE and not given.shots
        planned = self.targets.plan(segments) if self.targets else None
        tracker, legend, sightings = planned or (None, (), ())
        return Panel(
            given.pattern,
            origin,
            scene.look,
            *pixels,
            stops,
            shown,
            scene.all_marks,
            given.needs.lattice,
            glides=any(segment.previous_camera for segment in segments),
            is_crowded=origin.body.population > max(stop.box.area for stop in stops) // _CROWDED,
            is_view_set=view is not None,
            terminal_view=view if is_widened else None,
            slot=plan.slot,
            tracker=tracker,
            legend=legend,
            sightings=sightings,
        )

    def populations(self, plan: Plan) -> tuple[tuple[int, int], ...]:
        """Return the populations for a chart, at the generations that a plan shows."""
        runs = [shot.generations for shot in self.given.shots] or [plan.generations]
        if strip := self.given.scene.figure.strip:
            run = sampled(strip)
            if run.step > _LONG_STEP:  # HashLife is far quicker by powers of two
                run = range(run.start, run.stop, 1 << run.step.bit_length() - 1)
            runs = [run, *(range(each, each + 1) for each in strip)]
        return measure_populations(self._origin_at(min(min(r[0], r[-1]) for r in runs)), runs)

    def _timeline(self, plan: Plan, forward: Sequence[Segment]) -> Timeline:
        time, title = self.given.scene.time, self.given.scene.figure.title
        timeline = Timeline(tuple(in_order(forward, time, plan.timing.hold)))
        is_endless = plan.loop and timeline.frames > 1 and not (time.ticks or time.duration)
        if title and is_endless and not timeline.holds:  # a short lap would be lost beside the card
            timeline = Timeline(timeline.segments * ceil(_AFTER_A_CARD / timeline.seconds))
        plays = max(1, round(_REPLAY_SECONDS / timeline.seconds)) if is_endless else 1
        card = [title_card(timeline.segments[0], title)] if title else []
        timeline = Timeline(
            (*card, *timeline.segments), plan.plays or time.repeat or plays, bool(card)
        )
        if (number := timeline.frame_at(time.time or Fraction(0))) is None:
            raise InputError(
                f"--time {float(time.time or 0):g} is past the end of the animation, "
                f"which lasts {float(timeline.seconds):g} s"
            )
        return timeline._replace(still_frame=number)

    def _origin_at(self, generation: int) -> Pattern:
        """Return the pattern at a generation, from the nearest that is known."""
        known = (self.given.pattern, self.opening, self._last_origin)
        earlier = [pattern for pattern in known if pattern.generation <= generation]
        self._last_origin = run_to(max(earlier[::-1], key=lambda p: p.generation), generation)
        return self._last_origin

    def _implicit_shot(self, plan: Plan) -> tuple[list[Segment], tuple[int, int]]:
        """Return the segments of a scene without shots, going forward, and their pixels."""
        given, scene = self.given, self.given.scene
        opening = plan.generations[-1 if scene.time.direction == "reverse" else 0]
        opening = scene.figure.strip[0] if scene.figure.strip else opening
        whole = Segment(
            plan.generations,
            1 / frame_rate(plan.timing, scene.time),
            plan.framing.drift.holding(plan.framing.camera),
            caption=scene.look.caption,
            marks=tuple(
                mark._replace(since=opening if mark.on else given.start) for mark in scene.mark
            ),
        )
        segments = zooming_out(whole, plan, plan.growth) if plan.growth else [whole]
        return segments, plan.framing.pixels

    def shots(self, plan: Plan) -> tuple[list[Segment], tuple[int, int]]:
        """Return the shots' segments, each with its camera, and the pixels that they fill."""
        given, first = self.given, plan.framing
        pixels = first.room or (given.camera.width or first.pixels[0], first.pixels[1])
        camera = first.camera if pixels == first.pixels else camera_on(first.view, pixels)
        track, segments = first.drift.holding(camera), []
        for shot, segment, subject in zip(
            given.scene.shot, given.shots, plan.shot_subjects, strict=True
        ):
            previous = None
            if subject:
                goal = subject.drift.holding(
                    camera_on(given.needs.lattice.room_for(subject.box), pixels)
                )
                previous, track = None if shot.cut or goal == track else track, goal
            # What moves on would be lost in a glide that took all the time.
            glide = _CATCHING_UP if shot.on and track.moves else None
            segments.append(
                replace(segment, track=track, previous_camera=previous, longest_glide=glide)
            )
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
        given, opening, kind = self.given, self.opening, self.findings.kind
        time, subject = given.time, self.steady_subject()
        steady = subject and given.framed(subject)
        if steady and self._shows_a_drawing:
            return Plan(given.start, given.timing or self._usual_timing(), steady)
        if time.loop:
            framing = steady or self._framed_plan(self._usual_timing()).framing
            return self.loops.plan(framing, opening, None)
        if steady and not time.ticks:
            with suppress(NoLoopError):
                return self.loops.plan(steady, opening, given.timing)
        # With only a --duration, a pattern that settles is paced to do so within it.
        as_set = given.timing if time.ticks or kind not in SETTLING else None
        timing = as_set or self._usual_timing()
        plan = Plan(given.start, timing, steady) if steady else self._framed_plan(timing)
        if kind == Kind.OSCILLATOR and time.step and time.ticks and timing.frames > 1:
            note_if_frozen(timing, self.findings.period or 1)
        if kind in SETTLING or plan.growth or not given.moves:
            return plan
        return with_visible_motion(plan, opening, time)

    def _framed_plan(self, timing: Timing) -> Plan:
        """Return a plan whose view holds what happens in those generations."""
        given = self.given
        subject, timing, growth = self.subject_of_run(timing)
        if not (growth and given.may_zoom):
            return Plan(given.start, timing, given.framed(subject))
        if not given.timing and (end := too_thin_from(growth)):
            timing = replace(timing, ticks=end - given.start + 1)
            subject, timing, growth = self.subject_of_run(timing)
        # A still cannot begin close and zoom out, so it holds the whole.
        framing = given.framed(subject._replace(box=not_too_thin(subject.box), widens=False))
        return Plan(given.start, timing, framing, growth=growth if given.moves else None)

    def _usual_timing(self) -> Timing:
        lively = self.given.may_zoom and self.findings.grows and not self._shows_a_drawing
        return timing_for_length(self.given.time, *self.usual_length(), lively=lively)

    def usual_length(self) -> Length:
        """Return how long a run must be to show what the pattern does."""
        given, found, rule = self.given, self.findings, self.given.pattern.rule
        if self._shows_a_drawing:
            return DISSOLVING
        length = length_for_kind(
            found,
            given.time,
            given.fixed_view or str(given.view),
            given.start - given.pattern.generation,
            self.opening.body.bounds() or NOWHERE,
            given.trail_frames,
        )
        if rule.has_own_states and not rule.has_annotations:
            return length_for_own_states(length, found, given.time)
        return length

    def plan_of_shots(self, framing: Framing, subjects: Sequence[Subject | None]) -> Plan:
        shots, time = self.given.shots, self.given.time
        firsts, lasts = zip(*(shot.first_and_last for shot in shots), strict=True)
        step = next((abs(shot.generations.step) for shot in shots if not shot.is_pause), 1)
        rate, hold = time.rate or DEFAULT_FPS, time.hold or Fraction(0)
        timing = Timing(max(lasts) - min(firsts) + 1, step, rate, hold)
        return Plan(min(firsts), timing, framing, shot_subjects=tuple(subjects))

    def subjects_of_shots(self) -> tuple[Subject, list[Subject | None]]:
        """Return the subject of the opening view, and that of each shot which moves the camera."""
        given, shots = self.given, self.given.scene.shot
        views = [shot.aim for shot in shots]
        if given.view is not given.camera.view:  # the camera is already at the first shot's
            views[0] = None
        if not (given.moves or given.time.loop):  # only the first frame will show
            views[1:] = [None] * len(views[1:])
        first = self._subject_of_shot(given.view, 0)
        first = first or self._subject_of("auto", in_view_from(shots, given.shots, 0))
        return first, [
            self._subject_of_shot(view, number) if view else None
            for number, view in enumerate(views)
        ]

    def _subject_of_shot(self, view: View, number: int) -> Subject | None:
        """Return what a shot's view must show until the next; None if its target is never there."""
        given = self.given
        segment = in_view_from(given.scene.shot, given.shots, number)
        if not isinstance(view, On):
            return self._subject_of(view, segment)
        assert self.targets
        since, (first, last) = given.shots[number].generations.start, segment.first_and_last
        last = min(last, max(shot.first_and_last[1] for shot in given.shots))
        if course := self.targets.course(view, since, range(first, last + 1)):
            return closing_in(course, given.camera.margin)
        warn(f"shot {number + 1}: {view} is never there, so the camera stays")
        return None

    def steady_subject(self) -> Subject | None:
        """Return the cells to show, if they do not depend on how long the run is."""
        if view := self.given.fixed_view:
            return Subject(view)
        if self._shows_a_drawing:
            return self.subjects.at_first(self.opening)
        return self.subjects.steady(str(self.given.view), self.opening)

    def subject_of_run(self, timing: Timing) -> tuple[Subject, Timing, Growth | None]:
        """Return the cells to show in a run, and its timing: one that golrec chose may be cut."""
        work = inf if self.given.timing else _FRAMING_WORK
        return self.subjects.of_run(str(self.given.view), self.opening, timing, work)

    def subject_of_strip(self, strip: Sequence[int]) -> Subject:
        """Return one view for all these generations. Only `--view follow` lets it move."""
        view, steady = str(self.given.view), self.steady_subject()
        if steady and (view == "follow" or not steady.drift.moves):
            return steady
        if view == "follow":
            return self._subject_of(view, Segment(sampled(strip), Fraction(1)))
        bodies = (self._origin_at(generation).body for generation in sorted(strip))
        if view == "auto" and self.findings.kind in SETTLING:
            born = self.given.pattern.generation
            life = sampled([born, born + self.findings.onset + _AFTER_SETTLING])
            action = self._subject_of(view, Segment(life, Fraction(1))).box  # which ships leave
            bodies = (_whole_clusters(expanded(body), action) for body in bodies)
        return self.subjects.holding(bodies)

    @property
    def _shows_a_drawing(self) -> bool:
        given = self.given
        return given.pattern.is_drawing and given.view == "auto" and not given.time.loop

    def _subject_of(self, view: str | Box, segment: Segment) -> Subject:
        """Return the cells that a shot's view must show throughout a segment."""
        given = self.given
        if box := given.cells_of(view):
            return Subject(box)
        first = segment.first_and_last[0]
        opening = self.opening if first == given.start else self._pattern_at(first)
        finder = self._subject_finder(segment.marks)
        if given.pattern.is_drawing and view == "auto" and first == given.pattern.generation:
            return finder.at_first(opening)
        steady = finder.steady(str(view), opening)
        return steady or finder.of_run(str(view), opening, Timing.of(segment), inf)[0]


def _whole_clusters(cells: Cells, box: Box) -> Cells:
    """Return the cells in a box, which grows until its edge cuts through no cluster."""
    while (wider := box.union(cells.within(box.grown(_CLUSTER_GAP)).bounds())) != box:
        box = wider
    return cells.within(box)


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
