"""Choosing the generations and the framing that the user has left open."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import inf

from golrec.analysis.findings import SETTLING, Findings, Kind
from golrec.analysis.loops import NoLoopError
from golrec.analysis.survey import WORK
from golrec.director import shots, size_budget, timing
from golrec.director.constraints import Constraints
from golrec.director.growth import not_too_thin, too_thin_from
from golrec.director.length import DISSOLVING, for_own_states, length_of_run
from golrec.director.looping import Looping
from golrec.director.plan import Run, Subject, Timing
from golrec.director.subjects import NOWHERE, SubjectFinder
from golrec.director.visible_motion import with_visible_motion
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.scene.hexagons import room_for
from golrec.scene.marks import Mark, first_shown_at
from golrec.util.geometry import Box

_FRAMING_WORK = 2 * WORK  # a run is cut short where it would take more


class RunChooser:
    def __init__(self, given: Constraints, found: Findings) -> None:
        self.given, self.found = given, found
        self._looping = Looping(given, found)
        self._subjects = self._finder(first_shown_at(given.script.marks, given.start))
        self.opening = self._at(given.start)

    def run(self) -> Run:
        return self._run_of_shots() if self.given.spans else self._single_run()

    def smaller(self, run: Run, excess: float, in_pixels: bool) -> Run | None:
        given = self.given
        smaller = size_budget.smaller_cells(run, given.camera, excess) if in_pixels else None
        if not (smaller or given.spans):
            smaller = size_budget.fewer_frames(run, given.time, excess, self.found.final_period)
        return smaller and self._looping.restarted(smaller)

    def subject_of_shot(self, view: str | Box, span: shots.Span) -> Subject:
        """With room for the slant of hexagons."""
        subject = self._subject_of(view, span)
        return subject._replace(box=room_for(subject.box)) if self.given.needs.hexagons else subject

    def _at(self, generation: int) -> Pattern:
        pattern = self.given.pattern
        if not self.given.needs_findings:
            return run_to(pattern, generation)
        # What is measured from here on is bounded by work, which depends on the form of the cells.
        return replace(run_to(replace(pattern, engine="auto"), generation), engine=pattern.engine)

    def _finder(self, marks: tuple[Mark, ...]) -> SubjectFinder:
        return SubjectFinder(self.given.pattern, self.found, self.given.camera.margin, marks)

    def _single_run(self) -> Run:
        given, opening = self.given, self.opening
        time, view = given.time, given.fixed_view
        if given.is_drawing and given.view == "auto" and not time.loop:
            subject = Subject(view) if view else self._subjects.at_first(opening)
            chosen = given.timing or timing.for_run(time, *DISSOLVING, lively=False)
            return Run(given.start, chosen, given.framed(subject))
        found = Subject(view) if view else self._subjects.steady(str(given.view), opening)
        steady = found and given.framed(found)
        if time.loop:
            framing = steady or self._framed_run(self._usual_timing()).framing
            return self._looping.run(framing, opening, None)
        if steady and not time.ticks:
            with suppress(NoLoopError):
                return self._looping.run(steady, opening, given.timing)
        # With only a --duration, a pattern that settles is paced to do so within it.
        settles = self.found.kind in SETTLING
        chosen = (
            given.timing if given.timing and (time.ticks or not settles) else self._usual_timing()
        )
        run = Run(given.start, chosen, steady) if steady else self._framed_run(chosen)
        if self.found.kind == Kind.OSCILLATOR and time.step and time.ticks and chosen.frames > 1:
            timing.note_if_frozen(chosen, self.found.period or 1)
        if settles or run.growth or not given.needs.motion:
            return run
        return with_visible_motion(run, opening, time)

    def _framed_run(self, chosen: Timing) -> Run:
        given, view = self.given, str(self.given.view)
        work = inf if given.timing else _FRAMING_WORK
        subject, chosen, growth = self._subjects.of_run(view, self.opening, chosen, work)
        if not (growth and given.may_zoom):
            return Run(given.start, chosen, given.framed(subject))
        if not given.timing and (end := too_thin_from(growth)):
            chosen = replace(chosen, ticks=end - given.start + 1)
            subject, chosen, growth = self._subjects.of_run(view, self.opening, chosen, work)
        # A still cannot begin close and zoom out, so it holds the whole.
        framing = given.framed(subject._replace(box=not_too_thin(subject.box), widens=False))
        return Run(given.start, chosen, framing, growth=growth if given.needs.motion else None)

    def _usual_timing(self) -> Timing:
        given, found, rule = self.given, self.found, self.given.pattern.rule
        length = length_of_run(
            found,
            given.time,
            given.fixed_view or given.view,
            given.start - given.pattern.generation,
            self.opening.body.bounds() or NOWHERE,
            given.needs.memory,
        )
        if rule.has_own_states and not rule.has_annotations:
            length = for_own_states(length, found, given.time)
        return timing.for_run(given.time, *length, lively=given.may_zoom and found.grows)

    def _run_of_shots(self) -> Run:
        given, spans, time = self.given, self.given.spans, self.given.time
        opening = self._subject_of(given.view, shots.in_view_from(given.script.shots, spans, 0))
        firsts, lasts = zip(*(span.first_and_last for span in spans), strict=True)
        step = next((abs(span.generations.step) for span in spans if not span.is_pause), 1)
        rate, hold = time.rate or timing.DEFAULT_FPS, time.hold or Fraction(0)
        chosen = Timing(max(lasts) - min(firsts) + 1, step, rate, hold)
        return Run(min(firsts), chosen, given.framed(opening))

    def _subject_of(self, view: str | Box, span: shots.Span) -> Subject:
        given = self.given
        if box := given.cells_of(view):
            return Subject(box)
        first = span.first_and_last[0]
        opening = self.opening if first == given.start else self._at(first)
        finder = self._finder(span.marks)
        if given.is_drawing and view == "auto" and first == given.pattern.generation:
            return finder.at_first(opening)
        return (
            finder.steady(str(view), opening)
            or finder.of_run(str(view), opening, span.timing, inf)[0]
        )
