"""The choices an expert would make, around whatever the user has set."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from math import inf

from golrec.analysis.extent import measure_extent
from golrec.analysis.findings import CYCLIC, MOVING, SETTLING, Findings, Kind
from golrec.analysis.loops import NoLoopError, find_loop
from golrec.analysis.recurrence import Recurrence
from golrec.analysis.survey import WORK, survey
from golrec.director import framing, size_budget, subjects, timing
from golrec.director.length import length_of_run
from golrec.director.plan import NO_DRIFT, Framing, Needs, Plan, Run, Subject, Timing
from golrec.director.subjects import NOWHERE
from golrec.life.world import State
from golrec.scene.camera import Track
from golrec.scene.options import CameraOptions, TimeOptions
from golrec.scene.timeline import Passage, Picture, Timeline
from golrec.util import limits
from golrec.util.errors import warn
from golrec.util.geometry import Box, ceil_div

_REPLAY_SECONDS = 10  # for which a cast or a video repeats a short loop
_GLANCE, _GLANCE_WORK = 2000, WORK / 3  # the survey, where the user has set the length
_FRAMING_WORK = 2 * WORK  # a run is cut short where it would take more
_ASH_PERIOD = 2
_CROWDED = 30  # a view with a live cell in so many


class Director:
    """Making one refuses what cannot be done, and runs nothing."""

    def __init__(
        self, state: State, time: TimeOptions, camera: CameraOptions, caption: str, needs: Needs
    ) -> None:
        if not needs.pixels and _is_wide_for_pictures(camera):
            camera = replace(camera, cell=1)
        self._state, self._time, self._camera = state, time, camera
        self._caption, self._needs = caption, needs
        self._start = state.generation if time.start is None else time.start
        state.check_reachable(self._start)
        self._given = None if time.loop and not time.ticks else timing.as_given(time)
        if self._given:
            self._check_length(self._start, self._given)
        self._set_view = camera.view if isinstance(camera.view, Box) else None
        if state.board and state.board.finite and camera.view in ("auto", "all"):
            self._set_view = state.board.box.grown(camera.margin or 0)
        if self._set_view:
            self._framed(Subject(self._set_view))

    def plan(self) -> Plan:
        steady = self._steady_framing()
        if self._time.loop:
            return self._planned(
                self._loop(steady or self._framed_run(self._usual_timing()).framing)
            )
        if steady and not self._time.ticks:
            with suppress(NoLoopError):
                return self._planned(self._loop(steady))
        # With only a --duration, a pattern that settles is paced to do so within it.
        paced = self._findings.kind in SETTLING and not self._time.ticks
        chosen = self._given if self._given and not paced else self._usual_timing()
        return self._planned(
            Run(self._start, chosen, steady) if steady else self._framed_run(chosen)
        )

    def smaller_plan(self, plan: Plan, excess: float, in_pixels: bool) -> Plan | None:
        """For a file that is `excess` times too large. None if only the user's choices are left."""
        run = size_budget.smaller_cells(plan.run, self._camera, excess) if in_pixels else None
        period = self._findings.final_period
        run = run or size_budget.fewer_frames(plan.run, self._time, excess, period)
        if run and run.loop:  # trails that reach further back may need a later start
            try:
                run = replace(run, start=self._loop_start(run.loop, run.timing.step))
            except NoLoopError:
                run = None if self._time.loop else replace(run, loop=None)
        return self._planned(run) if run else None

    @cached_property
    def _opening(self) -> State:
        if self._given and (self._set_view or self._camera.view == "all") and not self._time.loop:
            return self._state.at(self._start)
        # What is measured from here on is bounded by work, which depends on the form of the cells.
        chosen = replace(self._state, engine="auto").at(self._start)
        return replace(chosen, engine=self._state.engine)

    @cached_property
    def _findings(self) -> Findings:
        if self._time.loop or not self._given:
            return survey(self._state)
        if self._set_view or self._camera.view == "all":
            return Findings()
        return survey(self._state, max(_GLANCE, self._given.ticks), _GLANCE_WORK)

    def _planned(self, run: Run) -> Plan:
        self._check_length(run.start, run.timing)
        time, born = self._time, self._state.generation
        if not (self._needs.motion or time.loop):
            run = replace(run, timing=replace(run.timing, ticks=1), loop=None)
        chosen = run.timing
        earliest = (
            run.start - min(self._needs.memory, (run.start - born) // chosen.step) * chosen.step
        )
        plays = time.repeat or 1
        if run.loop and chosen.frames > 1 and not (time.repeat or time.ticks or time.duration):
            plays = max(1, round(_REPLAY_SECONDS / (chosen.frames / chosen.fps + chosen.hold)))
        glanced = self._given and not self._findings.kind  # too short a search to speak of
        words = "" if glanced else self._findings.words(born)
        state = (self._opening if earliest >= self._start else self._state).at(earliest)
        track = run.framing.track
        passage = Passage(
            run.generations, 1 / chosen.fps, track, caption=self._caption, hold_last=chosen.hold
        )
        picture = Picture(
            *run.framing.pixels,
            rests=(track.at(run.start),),
            pans=track.moves,
            crowded=state.body.population > run.framing.view.area // _CROWDED,
            captions=(self._caption,),
        )
        return Plan(
            Timeline((passage,), picture), run, state, earliest, plays, self._findings, words
        )

    def _check_length(self, start: int, chosen: Timing) -> None:
        limits.check(chosen.frames, limits.FRAMES, "frames", "show fewer --ticks, or raise --step")
        if self._needs.replays:
            mend = "a cast or a video holds every play, so lower --repeat"
            limits.check(chosen.frames * self._time.repeat, limits.FRAMES, "frames", mend)
        self._state.check_reachable(start + (chosen.frames - 1) * chosen.step)

    def _framed(self, subject: Subject) -> Framing:
        return framing.framed(subject, self._camera, self._state.board, bool(self._set_view))

    def _framed_with_margin(self, subject: Subject) -> Framing:
        return self._framed(subject._replace(box=framing.with_margin(subject.box, self._camera)))

    def _steady_framing(self) -> Framing | None:
        """The framing, where it does not depend on how long the run is."""
        found, view = self._findings, self._camera.view
        if self._set_view:
            return self._framed(Subject(self._set_view))
        if found.kind == Kind.GUN and view != "all":
            return self._framed(Subject(subjects.gun(self._state, found, self._camera)))
        if not (found.period and found.velocity) or (view == "all" and any(found.velocity)):
            return None
        drift = NO_DRIFT
        if any(found.velocity):
            drift = Track.drifting(drift.at(0), self._start, found.velocity, found.period)
        if found.kind in CYCLIC:
            box = measure_extent(self._opening, found.onset + found.period, 1, drift).everything
        elif found.kind in MOVING and view == "follow":
            box = subjects.front_and_wake(self._state, found, drift)
        else:
            return None
        return self._framed_with_margin(Subject(box or NOWHERE, drift))

    def _framed_run(self, chosen: Timing) -> Run:
        """A run of these frames, cut short if they are too costly."""
        work = inf if self._given else _FRAMING_WORK
        seen = measure_extent(self._opening, chosen.ticks, chosen.step, work=work)
        if seen.frames < chosen.frames:
            chosen = replace(chosen, ticks=(seen.frames - 1) * chosen.step + 1)
        if self._camera.view == "follow" and seen.samples:
            subject = subjects.followed(self._opening, seen)
        elif self._camera.view == "all":
            subject = Subject(seen.everything or NOWHERE)
        else:
            box = subjects.of_run(self._state, self._findings, seen, self._start + chosen.ticks)
            subject = Subject(box or NOWHERE)
        return Run(self._start, chosen, self._framed_with_margin(subject))

    def _usual_timing(self) -> Timing:
        length = length_of_run(
            self._findings,
            self._time,
            self._set_view or self._camera.view,
            self._start - self._state.generation,
            self._opening.body.bounds() or NOWHERE,
            self._needs.memory,
        )
        return timing.for_run(self._time, *length)

    def _loop(self, shot: Framing) -> Run:
        time, loop = self._time, self._recurrence(shot)
        chosen = (
            self._given if self._given and not time.loop else timing.for_loop(time, loop.period)
        )
        whole = chosen.frames * chosen.step % loop.period == 0
        if loop.period > 1 and chosen.step % loop.period == 0:
            warn(f"--step {chosen.step} is a multiple of the period, so the picture stands still")
        return Run(self._loop_start(loop, chosen.step), chosen, shot, loop if whole else None)

    def _loop_start(self, loop: Recurrence, step: int) -> int:
        # Trails and ages must be in their cycle too. Whole periods keep the file's own phase.
        ready = loop.onset + self._needs.memory * step
        if self._time.start is None:
            return loop.onset + ceil_div(ready - loop.onset, loop.period) * loop.period
        if self._start < ready:
            raise NoLoopError(
                f"the picture repeats only from generation {ready:,}; give --start {ready}"
            )
        return self._start

    def _recurrence(self, shot: Framing) -> Recurrence:
        found, view = self._findings, self._camera.view
        calm_from, own_view = self._state.generation + found.onset, isinstance(view, Box)
        escapes = found.kind not in CYCLIC or any(found.velocity or ())
        if view == "all" and not self._set_view and escapes:
            raise NoLoopError(
                "--view all must keep growing to hold this pattern; give a fixed view"
            )
        if found.kind in CYCLIC and not own_view:
            return Recurrence(calm_from, found.period or 1)
        settled = found.kind in SETTLING and self._start >= calm_from
        expected = self._time.loop or found.kind in (Kind.GUN, *CYCLIC) or settled
        if not (expected or (own_view and found.kind not in SETTLING) or shot.drift.moves):
            raise NoLoopError("the pattern is better shown from its start")
        # A gun's loop is the same however late it is joined, and is cheaper to find early.
        early = self._time.start is None or (found.kind == Kind.GUN and not own_view)
        origin = self._state if early or self._needs.memory else self._opening
        loop = find_loop(origin, shot.track, shot.scale.cells_per_dot, found, calm_from)
        if not expected and loop.period <= _ASH_PERIOD:
            raise NoLoopError("only ash is left in the view")
        return loop


def _is_wide_for_pictures(camera: CameraOptions) -> bool:
    """A terminal can show such a view cell for cell, though a picture of it would be zoomed out."""
    view = camera.view
    wide = isinstance(view, Box) and framing.WIDTH < view.side <= limits.TERMINAL_SIDE
    return wide and not (camera.cell or camera.width)
