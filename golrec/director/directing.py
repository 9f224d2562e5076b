"""The choices an expert would make, around whatever the user has set."""

from __future__ import annotations

from dataclasses import replace
from math import inf

from golrec.analysis.findings import CYCLIC, MOVING, SETTLING, Findings, Kind
from golrec.analysis.recurrence import Recurrence
from golrec.analysis.survey import WORK, survey
from golrec.director import framing, subjects, timing
from golrec.director.loops import find_loop
from golrec.director.plan import Camera, Plan, Scale, Timing
from golrec.director.rehearsal import rehearse
from golrec.director.story import story_timing
from golrec.life.world import State
from golrec.scene.options import Options
from golrec.util.errors import JobError
from golrec.util.geometry import Box, ceil_div

_REPLAY_SECONDS = 10
_NOWHERE = Box(0, 0, 1, 1)  # stands for the bounds of an empty pattern

Framing = tuple[Camera, Scale]


def direct(state: State, options: Options, memory: int = 0) -> Plan:
    """`memory` is how many earlier frames show in a frame, as trails or ages."""
    return _Director(state, options, memory).plan()


def what_is_set(state: State, options: Options) -> tuple[Timing | None, Box | None]:
    """The timing and the view, where the user has settled them. Refuses what cannot be done."""
    given = None if options.loop and not options.ticks else timing.as_given(options)
    if given:
        timing.check_length(given)
    view = options.view if isinstance(options.view, Box) else None
    if state.board and state.board.finite and options.view in ("auto", "all"):
        view = state.board.box.grown(options.margin or 0)
    if view:
        framing.framed(view, options, state.board, exact=True)
    state.check_reachable(options.start)
    return given, view


class _Director:
    def __init__(self, state: State, options: Options, memory: int) -> None:
        self.state, self.options, self.memory = state, options, memory
        self.given, self.fixed_view = what_is_set(state, options)
        self.opening = state.at(state.generation if options.start is None else options.start)
        self.findings = self._survey()

    def _survey(self) -> Findings:
        if self.options.loop or not self.given:
            return survey(self.state)
        if self.fixed_view or self.options.view == "all":
            return Findings()
        return survey(self.state, max(2000, self.given.ticks), WORK / 3)

    def plan(self) -> Plan:
        options, steady = self.options, self._steady_framing()
        if options.loop or (steady and not options.ticks):
            loop = self._loop(steady or self._framing_for_run(self._story())[0])
            if isinstance(loop, Plan):
                return loop
            if options.loop:
                raise JobError(f"--loop cannot be met: {loop}")
        # With only a --duration, a pattern that settles is paced to do so within it.
        paced = self.findings.kind in SETTLING and not options.ticks
        chosen = self.given if self.given and not paced else self._story()
        shot, chosen = (steady, chosen) if steady else self._framing_for_run(chosen)
        return self._plan(self.opening.generation, chosen, shot, loops=False)

    def _plan(self, start: int, chosen: Timing, shot: Framing, loops: bool) -> Plan:
        timing.check_length(chosen)
        past = min(self.memory, (start - self.state.generation) // chosen.step) * chosen.step
        nearest = self.opening if start - past >= self.opening.generation else self.state
        plays = self.options.repeat or 1
        length_is_set = self.options.repeat or self.options.ticks or self.options.duration
        if loops and chosen.frames > 1 and not length_is_set:
            plays = max(1, round(_REPLAY_SECONDS / (chosen.frames / chosen.fps + chosen.hold)))
        glanced = self.given and not self.findings.kind  # too short a search to speak of
        words = "" if glanced else self.findings.words(self.state.generation)
        period = self.findings.final_period
        return Plan(nearest.at(start - past), start, chosen, *shot, loops, plays, words, period)

    def _framed(self, camera: Camera) -> Framing:
        box, scale = framing.framed(
            camera.box, self.options, self.state.board, bool(self.fixed_view)
        )
        return replace(camera, box=box), scale

    def _steady_framing(self) -> Framing | None:
        """The camera, where it does not depend on how long the run is."""
        found, view, begun = self.findings, self.options.view, self.opening.generation
        if self.fixed_view:
            return self._framed(Camera(self.fixed_view))
        if found.kind == Kind.GUN and view != "all":
            return self._framed(Camera(subjects.gun_view(self.state, found, self.options)))
        if not (found.period and found.velocity) or (view == "all" and any(found.velocity)):
            return None
        camera = Camera(_NOWHERE)
        if any(found.velocity):
            camera = Camera.gliding(camera.box, begun, found.velocity, found.period)
        if found.kind in CYCLIC:
            lap = Timing(found.onset + found.period, 1, timing.DEFAULT_FPS)
            subject = rehearse(self.opening, lap, camera).everything or camera.box
        elif found.kind in MOVING and view == "follow":
            subject = subjects.front_and_wake(self.state, found, camera)
        else:
            return None
        return self._framed(replace(camera, box=framing.with_margin(subject, self.options)))

    def _loop(self, shot: Framing) -> Plan | str:
        """A looping plan, or the reason that there is none."""
        options, start = self.options, self.opening.generation
        loop = self._recurrence(*shot)
        if isinstance(loop, str):
            return loop
        chosen = (
            self.given if self.given and not options.loop else timing.for_loop(options, loop.period)
        )
        if chosen is None:
            return f"one period of {loop.period:,} generations is too long"
        # Trails and ages must be in their cycle too. Whole periods keep the file's own phase.
        ready = loop.onset + self.memory * chosen.step
        if options.start is None:
            start = loop.onset + ceil_div(ready - loop.onset, loop.period) * loop.period
        elif start < ready:
            return f"the picture repeats only from generation {ready:,}; give --start {ready}"
        return self._plan(start, chosen, shot, loops=chosen.frames * chosen.step % loop.period == 0)

    def _recurrence(self, camera: Camera, scale: Scale) -> Recurrence | str:
        found, born = self.findings, self.state.generation
        own_view = isinstance(self.options.view, Box)
        escapes = found.kind not in CYCLIC or any(found.velocity or ())
        if self.options.view == "all" and not self.fixed_view and escapes:
            return "--view all must keep growing to hold this pattern; give a fixed view"
        if found.kind in CYCLIC and not own_view:
            return Recurrence(born + found.onset, found.period or 1)
        wanted = self.options.loop or found.kind in (Kind.GUN, *CYCLIC)
        wanted = wanted or (own_view and found.kind not in SETTLING) or bool(camera.path)
        settled = found.kind in SETTLING and self.opening.generation >= born + found.onset
        if not (wanted or settled):
            return "the pattern has a story to tell"
        # A gun's loop is the same however late it is joined, and is cheaper to find early.
        early = self.options.start is None or (found.kind == Kind.GUN and not own_view)
        origin = self.state if early or self.memory else self.opening
        loop = find_loop(origin, camera, scale.zoom, found, born + found.onset)
        if (
            isinstance(loop, str)
            or self.options.loop
            or found.kind in (Kind.GUN, *CYCLIC)
            or settled
        ):
            return loop
        return loop if loop.period > 2 else "only ash is left in the view"

    def _framing_for_run(self, chosen: Timing) -> tuple[Framing, Timing]:
        """A camera for these frames, and the timing, cut short if they are too costly."""
        seen = rehearse(self.opening, chosen, work=inf if self.given else 2 * WORK)
        if seen.frames < chosen.frames:
            chosen = replace(chosen, ticks=(seen.frames - 1) * chosen.step + 1)
        if self.options.view == "follow" and seen.track:
            camera = subjects.followed(self.opening, seen)
        elif self.options.view == "all":
            camera = Camera(seen.everything or _NOWHERE)
        else:
            end = self.opening.generation + chosen.ticks
            camera = Camera(subjects.of_run(self.state, self.findings, seen, end) or _NOWHERE)
        box = framing.with_margin(camera.box, self.options)
        return self._framed(replace(camera, box=box)), chosen

    def _story(self) -> Timing:
        elapsed, bounds = (
            self.opening.generation - self.state.generation,
            self.opening.body.bounds(),
        )
        return story_timing(
            self.findings, self.options, elapsed, bounds or _NOWHERE, self.fixed_view, self.memory
        )
