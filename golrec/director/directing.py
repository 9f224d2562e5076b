"""The choices an expert would make, around whatever the user has set."""

from __future__ import annotations

from dataclasses import replace
from math import ceil, inf

from golrec.director import framing, timing
from golrec.director.findings import CYCLIC, MOVING, SETTLING, Findings
from golrec.director.loops import find_loop
from golrec.director.plan import Camera, Plan, Scale, Timing
from golrec.director.recurrence import Recurrence
from golrec.director.rehearsal import Rehearsal, rehearse, tracking
from golrec.director.survey import WORK, survey
from golrec.errors import JobError
from golrec.geometry import Box, ceil_div, union
from golrec.life.world import State, World
from golrec.options import Options

_REPLAY_SECONDS = 10
_HOLD_SECONDS = 2
_READABLE_GROWTH = 200  # cells across
_LONGEST_GROWTH = 2800  # generations
_WAKE = 60  # cells of a puffer's trail that a following camera keeps in view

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


def _overlap(first: Box | None, second: Box | None) -> Box | None:
    shared = first and second and first.intersection(second)
    return shared if shared and shared.area else None


def _machine(gun: State) -> Box:
    """A gun's bounds, less its stream if it has been firing for long."""
    whole, world, fixed = gun.body.bounds() or Box(0, 0, 1, 1), World(gun), gun.body.cells()
    for wait in (2, 6, 10, 14):
        world.advance(wait)
        fixed = fixed.picked(fixed.among(world.state().body.cells()))
    parts = fixed.bounds()
    machine = parts and parts.grown(6 + parts.side // 8).intersection(whole)
    return machine if machine and 2 * machine.side < whole.side else whole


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
            loop = self._loop(steady or self._framing_for_run(self._natural_run())[0])
            if isinstance(loop, Plan):
                return loop
            if options.loop:
                raise JobError(f"--loop cannot be met: {loop}")
        # With only a --duration, a pattern that settles is paced to do so within it.
        paced = self.findings.kind in SETTLING and not options.ticks
        chosen = self.given if self.given and not paced else self._natural_run()
        shot, chosen = (steady, chosen) if steady else self._framing_for_run(chosen)
        return self._plan(self.opening.generation, chosen, shot, loops=False)

    def _plan(self, start: int, chosen: Timing, shot: Framing, loops: bool) -> Plan:
        timing.check_length(chosen)
        past = min(self.memory, (start - self.state.generation) // chosen.step) * chosen.step
        nearest = self.opening if start - past >= self.opening.generation else self.state
        plays = self.options.repeat or 1
        if (
            loops
            and chosen.frames > 1
            and not (self.options.repeat or self.options.ticks or self.options.duration)
        ):
            plays = max(1, round(_REPLAY_SECONDS / (chosen.frames / chosen.fps + chosen.hold)))
        words = self.findings.words(self.state.generation)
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
        if found.kind == "gun" and found.period and view != "all":
            return self._framed(Camera(self._gun_view(found.period)))
        if not (found.period and found.velocity) or (view == "all" and any(found.velocity)):
            return None
        camera = Camera(Box(0, 0, 1, 1))
        if any(found.velocity):
            camera = Camera.gliding(camera.box, begun, found.velocity, found.period)
        if found.kind in CYCLIC:
            lap = Timing(found.onset + found.period, 1, timing.DEFAULT_FPS)
            subject = rehearse(self.opening, lap, camera).everything or camera.box
        elif found.kind in MOVING and view == "follow":
            subject = self._front_and_wake(camera)
        else:
            return None
        return self._framed(replace(camera, box=framing.with_margin(subject, self.options)))

    def _gun_view(self, period: int) -> Box:
        """The machine, and its stream for a few ships' length."""
        home = _machine(self.state)
        reach = min(max(20, period * 3 // 4), max(32, home.side // 2))
        limit = home.grown(max(reach, home.side // 8))
        world = World(self.state)
        world.advance(self.findings.onset + 4 * limit.side // period * period)
        seen = None
        for _ in range(0, period, stride := ceil_div(period, 16)):
            seen = union(seen, world.state().body.cells().within(limit).bounds())
            world.advance(stride)
        view = framing.with_margin(seen or home, self.options)
        return view.intersection(limit) if self.options.margin is None else view

    def _front_and_wake(self, camera: Camera) -> Box:
        dx, dy = camera.shift(self.state.generation)
        front = (self.state.body.bounds() or camera.box).moved(-int(dx), -int(dy)).grown(12)
        vx, vy = self.findings.velocity or (0, 0)
        speed = max(abs(vx), abs(vy))
        return front.union(front.moved(-_WAKE * vx // speed, -_WAKE * vy // speed))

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
        wanted = self.options.loop or found.kind in ("gun", *CYCLIC)
        wanted = wanted or (own_view and found.kind not in SETTLING) or bool(camera.path)
        settled = found.kind in SETTLING and self.opening.generation >= born + found.onset
        if not (wanted or settled):
            return "the pattern has a story to tell"
        # A gun's loop is the same however late it is joined, and is cheaper to find early.
        early = self.options.start is None or (found.kind == "gun" and not own_view)
        origin = self.state if early or self.memory else self.opening
        loop = find_loop(origin, camera, scale.zoom, found, born + found.onset)
        if isinstance(loop, str) or self.options.loop or found.kind in ("gun", *CYCLIC) or settled:
            return loop
        return loop if loop.period > 2 else "only ash is left in the view"

    def _natural_run(self) -> Timing:
        """A length that tells the pattern's story."""
        found, options = self.findings, self.options
        elapsed = self.opening.generation - self.state.generation
        bounds = self.opening.body.bounds() or Box(0, 0, 1, 1)
        if found.kind in SETTLING:
            left = max(0, found.onset - elapsed)
            tail = 0 if found.dies else max(12, left // 16, min(2 * found.final_period, 200))
            if not found.dies and found.debris is None:
                tail += 24  # only ships are left: watch them go
            length = left + tail if left else max(60, tail)
            hold = 1 if found.dies else _HOLD_SECONDS
            return timing.for_run(options, length, found.final_period, hold)
        if found.kind in CYCLIC and not any(found.velocity or ()):
            period, step = found.period or 1, options.step or 1
            ticks = ceil_div(found.onset + self.memory * step + 1, period) * period
            return timing.for_run(options, ticks - 1, period, 0)
        if found.kind == "spaceship" and found.period and found.velocity:
            way = (
                self.fixed_view.union(bounds).side if self.fixed_view else max(24, 2 * bounds.side)
            )
            length = ceil(way * found.period / max(map(abs, found.velocity)))
            return timing.for_run(options, min(length, _LONGEST_GROWTH), found.period, 0)
        length = max(found.searched, 100)
        spread = found.spread
        if found.period and found.velocity and any(found.velocity):
            spread = max(map(abs, found.velocity)) / found.period
        if found.kind and spread > 0:
            growth = max(_READABLE_GROWTH - bounds.side, bounds.side, 100)
            length = max(ceil(growth / spread), 2 * (found.period or 0), 60)
        length = max(min(length, _LONGEST_GROWTH), 100 * (options.step or 0))
        return timing.for_run(options, length, found.period or 1, _HOLD_SECONDS)

    def _framing_for_run(self, chosen: Timing) -> tuple[Framing, Timing]:
        """A camera for these frames, and the timing, cut short if they are too costly."""
        seen = rehearse(self.opening, chosen, work=inf if self.given else 2 * WORK)
        if seen.frames < chosen.frames:
            chosen = replace(chosen, ticks=(seen.frames - 1) * chosen.step + 1)
        if self.options.view == "follow" and seen.track:
            first = _overlap(self.opening.body.bounds(), seen.action) or seen.track[0][1]
            camera = tracking([(self.opening.generation - 1, first), *seen.track])
        else:
            camera = Camera(self._subject(seen, chosen) or Box(0, 0, 1, 1))
        return self._framed(
            replace(camera, box=framing.with_margin(camera.box, self.options))
        ), chosen

    def _subject(self, seen: Rehearsal, chosen: Timing) -> Box | None:
        found, everything, action = self.findings, seen.everything, seen.action
        whole = self.options.view == "all" or found.kind in ("spaceship", "rake")
        if whole or not (everything and action and found.escapes):
            return everything
        if found.kind == "puffer" and found.velocity and found.period:
            front = self.state.body.bounds() or action
            flight = Camera.gliding(
                front.grown(8), self.state.generation, found.velocity, found.period
            )
            action = action.union(flight.box_at(self.opening.generation + chosen.ticks))
        ends = self.opening.generation + chosen.ticks > self.state.generation + found.onset
        settles = found.kind in SETTLING and ends
        # A front that is still advancing is ahead of where cells have had time to stay.
        action = action.grown(3).union(found.debris) if settles else action.grown(10)
        enough = 0.95 if found.kind == "growth" else 0.75
        if found.kind not in SETTLING and seen.share_of_action < enough:
            return everything
        # Ships that have not got far are cheap to keep.
        near = action.grown(max(5, action.side // 10))
        return everything if near.contains(everything) else action.intersection(everything)
