"""The way from a scene to a plan: look at the pattern, choose a run, and lay it out in time."""

from dataclasses import replace
from functools import cached_property

from golrec.analysis.findings import Findings, Kind
from golrec.analysis.survey import WORK, survey
from golrec.director import editing, framing, shots, timing
from golrec.director.constraints import Constraints
from golrec.director.growth import zooming_out
from golrec.director.plan import Plan, Run
from golrec.director.runs import RunChooser
from golrec.life.world import run_to
from golrec.scene.marks import first_shown_at
from golrec.scene.timeline import Passage, Picture, Timeline

_REPLAY_SECONDS = 10  # for which a cast or a video repeats a short loop
_GLANCE, _GLANCE_WORK = 2000, WORK / 3  # the survey, where the user has set the length
_FOR_A_PERIOD = 512, WORK / 12  # generations and work, where nothing else is asked of it
_CROWDED = 30  # a view with a live cell in so many


class Director:
    """Making one refuses what cannot be done, and runs nothing."""

    def __init__(self, given: Constraints) -> None:
        given.check()
        self._given = given

    @cached_property
    def _chooser(self) -> RunChooser:
        found = _findings(self._given)
        return RunChooser(_with_period(self._given, found), found)

    def plan(self) -> Plan:
        return self._planned(self._chooser.run())

    def smaller_plan(self, plan: Plan, excess: float, in_pixels: bool) -> Plan | None:
        """For a file that is `excess` times too large. None if only the user's choices are left."""
        run = self._chooser.smaller(plan.run, excess, in_pixels)
        return self._planned(run, plan.plays) if run else None

    def _planned(self, run: Run, plays: int | None = None) -> Plan:
        given, found = self._chooser.given, self._chooser.found
        time, born = given.time_as_asked, given.pattern.generation
        given.check_frames(1 if given.spans else run.timing.frames)
        given.pattern.check_reachable(run.generations[-1])
        passages, pixels = self._passages_of_shots(run) if given.spans else self._passages(run)
        rests = editing.rests(passages, time)
        passages = editing.edited(passages, time, run.timing.hold, given.needs.motion or time.loop)
        earliest = editing.earliest_generation(passages, born, given.needs.memory)
        pattern = run_to(
            self._chooser.opening if earliest >= given.start else given.pattern, earliest
        )
        picture = Picture(
            *pixels,
            rests,
            glides=any(passage.leaving for passage in passages),
            crowded=pattern.body.population > max(rest.box.area for rest in rests) // _CROWDED,
            captions=given.script.captions,
        )
        timeline = Timeline(tuple(passages), picture)
        given.check_frames(timeline.frames)
        if plays is None:
            endless = run.loop and timeline.frames > 1 and not (time.ticks or time.duration)
            plays = time.repeat or (
                max(1, round(_REPLAY_SECONDS / timeline.seconds)) if endless else 1
            )
        glanced = given.timing and not found.kind  # too short a search to speak of
        words = "" if glanced else found.words(born)
        return Plan(timeline, run, pattern, plays, found, words)

    def _passages(self, run: Run) -> tuple[list[Passage], tuple[int, int]]:
        """Forward and without holds; and the pixels that they fill."""
        given, script = self._given, self._given.script
        marks = first_shown_at(script.marks, given.start)
        seconds = 1 / editing.rate(run.timing, given.time_as_asked)
        track = run.framing.drift.holding(run.framing.camera)
        whole = Passage(run.generations, seconds, track, caption=script.caption, marks=marks)
        return zooming_out(whole, run, run.growth) if run.growth else [whole], run.framing.pixels

    def _passages_of_shots(self, run: Run) -> tuple[list[Passage], tuple[int, int]]:
        given, first, script = self._chooser.given, run.framing, self._given.script
        pixels = first.room or (given.camera.width or first.pixels[0], first.pixels[1])
        camera = first.camera if pixels == first.pixels else framing.camera_on(first.view, pixels)
        if given.view is not given.camera.view:  # the camera is already at the first shot's
            script = shots.without_first_view(script)
        opening, subject_of = first.drift.holding(camera), self._chooser.subject_of_shot
        return list(shots.passages_of(script, given.spans, opening, pixels, subject_of)), pixels


def _findings(given: Constraints) -> Findings:
    if not given.needs_findings:
        return Findings()
    if given.timing and not given.time.loop:
        return survey(given.pattern, max(_GLANCE, given.timing.ticks), _GLANCE_WORK)
    return survey(given.pattern)


def _with_period(given: Constraints, found: Findings) -> Constraints:
    """A step that golrec chooses must not freeze the pattern. A shot's own gets a note."""
    if not (given.forces_a_step or any(span.timing.step > 1 for span in given.spans)):
        return given
    found = found if given.needs_findings else survey(given.pattern, *_FOR_A_PERIOD)
    given = replace(given, period=found.period or found.final_period)
    for number, span in enumerate(given.spans, 1):
        if found.kind == Kind.OSCILLATOR and len(span.generations) > 1:
            timing.note_if_frozen(span.timing, given.period, f"shot {number}: step")
    return given
