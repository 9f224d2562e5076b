"""The choices an expert would make, around whatever the user has set."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import inf

from golrec.analysis.findings import SETTLING, Findings
from golrec.analysis.loops import NoLoopError
from golrec.analysis.survey import WORK, survey
from golrec.director import editing, framing, shots, size_budget, timing
from golrec.director.growth import not_too_thin, too_thin_from, zooming_out
from golrec.director.length import DISSOLVING, for_own_states, length_of_run
from golrec.director.looping import Looping
from golrec.director.plan import Framing, Needs, Plan, Run, Subject, Timing
from golrec.director.subjects import NOWHERE, SubjectFinder
from golrec.director.visible_motion import with_visible_motion
from golrec.life.prominence import has_own_states
from golrec.life.world import State
from golrec.scene.hexagons import room_for
from golrec.scene.marks import Mark, placed
from golrec.scene.options import CameraOptions, TimeOptions
from golrec.scene.shots import Script
from golrec.scene.timeline import Passage, Picture, Timeline
from golrec.util import limits
from golrec.util.geometry import Box

_REPLAY_SECONDS = 10  # for which a cast or a video repeats a short loop
_GLANCE, _GLANCE_WORK = 2000, WORK / 3  # the survey, where the user has set the length
_FOR_A_PERIOD = 512, WORK / 12  # generations and work, where nothing else is asked of it
_FRAMING_WORK = 2 * WORK  # a run is cut short where it would take more
_CROWDED = 30  # a view with a live cell in so many


class Director:
    """Making one refuses what cannot be done, and runs nothing."""

    def __init__(
        self,
        state: State,
        time: TimeOptions,
        camera: CameraOptions,
        script: Script,
        needs: Needs,
        is_drawing: bool = False,
    ) -> None:
        """A pattern that `is_drawing`, such as a word, is shown for its shape and not its fate."""
        if not needs.pixels and _is_wide_for_pictures(camera):
            camera = camera._replace(cell=1)
        self._state, self._camera, self._script, self._needs = state, camera, script, needs
        self._asked, self._is_drawing = time, is_drawing
        self._time = time = editing.one_way(time)
        self._start = state.generation if time.start is None else time.start
        state.check_reachable(self._start)
        self._spans, self._given = self._timed(period=1)
        if self._given and not self._spans:
            self._check_frames(editing.frames_shown(self._given.frames, time))
            state.check_reachable(self._start + (self._given.frames - 1) * self._given.step)
        self._view = camera.view
        if script.shots and script.shots[0].view and camera.view == "auto":
            self._view = script.shots[0].view
        if view := self._set(self._view):
            self._framed(Subject(view))

    def _timed(self, period: int) -> tuple[list[shots.Span], Timing | None]:
        """The shots, and the timing where the user has set the length."""
        time = self._time
        if spans := list(shots.spans_of(self._script, self._state, self._start, time, period)):
            return spans, shots.overall(spans).timing
        return [], None if time.loop and not time.ticks else timing.as_given(time, period)

    @property
    def _chose_a_step(self) -> bool:
        """To fit the generations into the seconds that were asked for."""
        time, pairs = self._time, zip(self._script.shots, self._spans, strict=True)
        if self._spans:
            hurried = any(span.timing.step > 1 and not shot.step for shot, span in pairs)
        else:
            hurried = bool(self._given and self._given.step > 1 and not time.rate)
        return hurried and not time.step

    def plan(self) -> Plan:
        if self._chose_a_step:
            found = self._findings if self._needs_findings else survey(self._state, *_FOR_A_PERIOD)
            self._spans, self._given = self._timed(found.period or found.final_period)
        return self._planned(self._run_of_shots() if self._spans else self._run())

    def smaller_plan(self, plan: Plan, excess: float, in_pixels: bool) -> Plan | None:
        """For a file that is `excess` times too large. None if only the user's choices are left."""
        run = size_budget.smaller_cells(plan.run, self._camera, excess) if in_pixels else None
        if not (run or self._spans):
            run = size_budget.fewer_frames(
                plan.run, self._time, excess, self._findings.final_period
            )
        run = run and self._looping.restarted(run)
        return self._planned(run, plan.plays) if run else None

    def _set(self, view: str | Box) -> Box | None:
        """The cells of a view that leaves nothing to choose."""
        board = self._state.board
        if isinstance(view, Box):
            return view
        whole = board and board.finite and view != "follow"
        return board.box.grown(self._camera.margin or 0) if board and whole else None

    @cached_property
    def _needs_findings(self) -> bool:
        views = [self._view, *(shot.view for shot in self._script.shots if shot.view)]
        open_view = any(view != "all" and not self._set(view) for view in views)
        seeks_loop = self._time.loop and not self._spans
        if self._is_drawing and all(view == "auto" for view in views) and not seeks_loop:
            return False
        return seeks_loop or open_view or not self._given

    @cached_property
    def _findings(self) -> Findings:
        if not self._needs_findings:
            return Findings()
        if self._given and not self._time.loop:
            return survey(self._state, max(_GLANCE, self._given.ticks), _GLANCE_WORK)
        return survey(self._state)

    def _at(self, generation: int) -> State:
        if not self._needs_findings:
            return self._state.at(generation)
        # What is measured from here on is bounded by work, which depends on the form of the cells.
        chosen = replace(self._state, engine="auto").at(generation)
        return replace(chosen, engine=self._state.engine)

    @cached_property
    def _opening(self) -> State:
        return self._at(self._start)

    def _finder(self, marks: tuple[Mark, ...]) -> SubjectFinder:
        return SubjectFinder(self._state, self._findings, self._camera.margin, marks)

    @cached_property
    def _subjects(self) -> SubjectFinder:
        return self._finder(placed(self._script.marks, self._start))

    @cached_property
    def _looping(self) -> Looping:
        memory, is_set = self._needs.memory, bool(self._set(self._view))
        return Looping(self._state, self._findings, self._time, self._view, is_set, memory)

    def _framed(self, subject: Subject) -> Framing:
        is_set = bool(self._set(self._view))
        return framing.framed(subject, self._camera, self._state.board, is_set, self._needs)

    def _run(self) -> Run:
        time, view = self._time, self._set(self._view)
        if self._is_drawing and self._view == "auto" and not time.loop:
            subject = Subject(view) if view else self._subjects.at_first(self._opening)
            chosen = self._given or timing.for_run(time, *DISSOLVING, lively=False)
            return Run(self._start, chosen, self._framed(subject))
        found = Subject(view) if view else self._subjects.steady(str(self._view), self._opening)
        steady = found and self._framed(found)
        if time.loop:
            shot = steady or self._framed_run(self._usual_timing()).framing
            return self._looping.run(shot, self._opening, None)
        if steady and not time.ticks:
            with suppress(NoLoopError):
                return self._looping.run(steady, self._opening, self._given)
        # With only a --duration, a pattern that settles is paced to do so within it.
        paced = self._findings.kind in SETTLING and not time.ticks
        chosen = self._given if self._given and not paced else self._usual_timing()
        run = Run(self._start, chosen, steady) if steady else self._framed_run(chosen)
        if self._findings.kind in SETTLING or run.growth or not self._needs.motion:
            return run
        return with_visible_motion(run, self._opening, time)

    def _framed_run(self, chosen: Timing) -> Run:
        work = inf if self._given else _FRAMING_WORK
        view, opening = str(self._view), self._opening
        subject, chosen, growth = self._subjects.of_run(view, opening, chosen, work)
        if not (growth and self._may_zoom):
            return Run(self._start, chosen, self._framed(subject))
        if not self._given and (end := too_thin_from(growth)):
            chosen = replace(chosen, ticks=end - self._start + 1)
            subject, chosen, growth = self._subjects.of_run(view, opening, chosen, work)
        # A still cannot begin close and zoom out, so it holds the whole.
        shot = self._framed(subject._replace(box=not_too_thin(subject.box), widens=False))
        return Run(self._start, chosen, shot, growth=growth if self._needs.motion else None)

    @property
    def _may_zoom(self) -> bool:
        camera = self._camera
        is_free = not (camera.cell or self._time.loop) and camera.margin is None
        return self._view == "auto" and is_free

    def _usual_timing(self) -> Timing:
        length = length_of_run(
            self._findings,
            self._time,
            self._set(self._view) or self._view,
            self._start - self._state.generation,
            self._opening.body.bounds() or NOWHERE,
            self._needs.memory,
        )
        if has_own_states(self._state.rule) and not self._state.rule.live_states:
            length = for_own_states(length, self._findings, self._time)
        return timing.for_run(self._time, *length, lively=self._may_zoom and self._findings.grows)

    def _subject_of(self, view: str | Box, span: shots.Span) -> Subject:
        if box := self._set(view):
            return Subject(box)
        first = span.first_and_last[0]
        opening = self._opening if first == self._start else self._at(first)
        finder = self._finder(span.marks)
        if self._is_drawing and view == "auto" and first == self._state.generation:
            return finder.at_first(opening)
        return (
            finder.steady(str(view), opening)
            or finder.of_run(str(view), opening, span.timing, inf)[0]
        )

    def _roomy_subject_of(self, view: str | Box, span: shots.Span) -> Subject:
        subject = self._subject_of(view, span)
        return subject._replace(box=room_for(subject.box)) if self._needs.hexagons else subject

    def _run_of_shots(self) -> Run:
        spans, time = self._spans, self._time
        opening = self._subject_of(self._view, shots.in_view_from(self._script.shots, spans, 0))
        firsts, lasts = zip(*(span.first_and_last for span in spans), strict=True)
        step = next((abs(span.generations.step) for span in spans if not span.is_pause), 1)
        rate, hold = time.rate or timing.DEFAULT_FPS, time.hold or Fraction(0)
        chosen = Timing(max(lasts) - min(firsts) + 1, step, rate, hold)
        return Run(min(firsts), chosen, self._framed(opening))

    def _passages(self, run: Run) -> tuple[list[Passage], tuple[int, int]]:
        """Forward and without holds; and the pixels that they fill."""
        shot, script = run.framing, self._script
        if self._spans:
            pixels = shot.room or (self._camera.width or shot.pixels[0], shot.pixels[1])
            opening = shot.drift.holding(shot.camera)
            if pixels != shot.pixels:
                opening = shot.drift.holding(framing.camera_on(shot.view, pixels))
            given = script if self._view is self._camera.view else shots.without_first_view(script)
            return list(
                shots.passages_of(given, self._spans, opening, pixels, self._roomy_subject_of)
            ), pixels
        marks = placed(script.marks, self._start)
        seconds = 1 / editing.rate(run.timing, self._asked)
        track = shot.drift.holding(shot.camera)
        whole = Passage(run.generations, seconds, track, caption=script.caption, marks=marks)
        return zooming_out(whole, run, run.growth) if run.growth else [whole], shot.pixels

    def _planned(self, run: Run, plays: int | None = None) -> Plan:
        time, born = self._asked, self._state.generation
        self._check_frames(1 if self._spans else run.timing.frames)
        self._state.check_reachable(run.generations[-1])
        passages, pixels = self._passages(run)
        rests = editing.rests(passages, time)
        passages = editing.edited(passages, time, run.timing.hold, self._needs.motion or time.loop)
        earliest = editing.earliest_generation(passages, born, self._needs.memory)
        state = self._opening.at(earliest) if earliest >= self._start else self._state.at(earliest)
        picture = Picture(
            *pixels,
            rests,
            glides=any(passage.leaving for passage in passages),
            crowded=state.body.population > max(rest.box.area for rest in rests) // _CROWDED,
            captions=self._script.captions,
        )
        timeline = Timeline(tuple(passages), picture)
        self._check_frames(timeline.frames)
        if plays is None:
            endless = run.loop and timeline.frames > 1 and not (time.ticks or time.duration)
            plays = time.repeat or (
                max(1, round(_REPLAY_SECONDS / timeline.seconds)) if endless else 1
            )
        glanced = self._given and not self._findings.kind  # too short a search to speak of
        words = "" if glanced else self._findings.words(born)
        return Plan(timeline, run, state, plays, self._findings, words)

    def _check_frames(self, frames: int) -> None:
        mend = "shorten the shots' glides" if self._spans else "show fewer --ticks, or raise --step"
        limits.check(frames, limits.FRAMES, "frames", mend)
        if self._needs.replays:
            mend = "a cast or a video holds every play, so lower --repeat"
            limits.check(frames * self._time.repeat, limits.FRAMES, "frames", mend)


def _is_wide_for_pictures(camera: CameraOptions) -> bool:
    """A terminal can show such a view cell for cell, though a picture of it would be zoomed out."""
    view = camera.view
    wide = isinstance(view, Box) and framing.WIDTH < view.side <= limits.TERMINAL_SIDE
    return wide and not (camera.cell or camera.width or camera.height)
