"""The one planner. It chooses the length, the loop, the step and the framing of a list of panels.

A plain export is a list of one. Panels share one clock, and loop together.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import cycle
from math import lcm
from typing import TypeVar

from golrec.analysis.findings import CYCLIC, SETTLING, Kind
from golrec.analysis.loops import NoLoopError
from golrec.director.adjustments import fewer_frames, smaller_cells, with_visible_motion
from golrec.director.constraints import Constraints
from golrec.director.growth import not_too_thin, too_thin_from
from golrec.director.plan import Growth, PanelPlan, Plan, Subject, Timing
from golrec.director.study import Study, targets_of
from golrec.director.timing import (
    DEFAULT_FPS,
    Length,
    note_if_frozen,
    timing_for_length,
    timing_for_loops,
    timing_of_shots,
)
from golrec.scene.content import Content
from golrec.util.errors import warn
from golrec.util.geometry import Box, largest
from golrec.util.text import counted

_Answer = TypeVar("_Answer")
_SPECK, _DWARFED = 20, 4  # pixels across, margin and all; and times smaller than the largest panel
_LONGER_THAN_ALONE = 3  # times, at most, that a pattern which grows is run beside others


class Planner:
    """The maker of all choices that a scene leaves open. Making one surveys its patterns."""

    def __init__(self, content: Content, constraints: Sequence[Constraints]) -> None:
        self._content = content
        self.studies: list[Study] = []
        for world, its_constraints, targets in zip(
            content.panels, constraints, targets_of(content), strict=True
        ):
            with world.in_messages():
                self.studies.append(Study(world, its_constraints, targets))
        period = lcm(*self._from_each(_period_to_avoid))
        for study in self.studies:  # a step that is chosen must suit them all
            study.constraints = replace(study.constraints, period=period)
        self._constraints = self.studies[0].constraints  # for the time, which is the same in all
        self._time = self._constraints.time
        self._fit = content.scene.figure.fit if self._constraints.requirements.pixels else "equal"

    @property
    def description(self) -> str:
        count = len(self.studies)
        if count == 1 and self.studies[0].pattern.clip:
            return "clip"
        return counted(count, "panel") if count > 1 else self.studies[0].description

    def plan(self) -> Plan:
        """Choose the generations, their pace, and the framing of each panel of the picture."""
        if strip := self._content.scene.figure.strip:
            plan = self._plan_of_strip(strip)
        elif self._constraints.shots:
            plan = self._plan_of_shots()
        elif self._constraints.shows_its_start:
            plan = self._plan_of_still()
        else:
            plan = self._plan_of_animation()
        return self._with_insets(plan)

    def _plan_of_animation(self) -> Plan:
        steady = self._steady_subjects()
        if self._time.loop:
            subjects, _, _ = self._subjects_of_run(steady, None)
            return self._with_notes(self._looping(self._framed(subjects)), subjects)
        if len(self.studies) == 1 and self.studies[0].would_look_frozen:
            steady = [None]
        are_drawings = all(study.shows_a_drawing for study in self.studies)
        if all(steady) and not (self._time.ticks or are_drawings):
            subjects = [subject for subject in steady if subject]
            with suppress(NoLoopError):
                return self._with_notes(self._looping(self._framed(subjects)), subjects)
        return self._plan_of_run(steady, are_drawings)

    def smaller(self, plan: Plan, excess: float, in_pixels: bool) -> Plan | None:
        """Return a plan for a file `excess` times smaller; None if the user's choices forbid it."""
        camera, is_strip = self._content.scene.camera, self._content.scene.figure.strip
        if in_pixels and self._fit != "fill" and (smaller := smaller_cells(plan, camera, excess)):
            return self._with_insets(smaller)
        if self._constraints.shots or is_strip or self._constraints.shows_its_start:
            return None
        period = lcm(*(study.findings.final_period for study in self.studies))
        if not (timing := fewer_frames(plan, self._time, excess, period)):
            return None
        try:  # the trails of a loop need a later start at a larger step
            panels = [
                panel._replace(start=study.start_of(panel.loop, timing.step))
                if panel.loop
                else panel
                for study, panel in zip(self.studies, plan.panels, strict=True)
            ]
        except NoLoopError:
            if self._time.loop:
                return None
            panels = [panel._replace(loop=None) for panel in plan.panels]
        return self._with_insets(plan._replace(timing=timing, panels=tuple(panels)))

    def _with_insets(self, plan: Plan) -> Plan:
        if not self._content.insets:
            return plan
        from golrec.director.insets import insets_of

        camera = self._content.scene.camera
        return plan._replace(
            insets=insets_of(plan, self.studies, may_grow=not (camera.width or camera.height))
        )

    def _from_each(self, question: Callable[[Study], _Answer]) -> list[_Answer]:
        answers = []
        for study in self.studies:
            with study.in_messages():
                answers.append(question(study))
        return answers

    # A still of one generation.

    def _plan_of_still(self) -> Plan:
        """Return a plan that opens on each panel's `start`. Only that frame is drawn."""
        if any(study.constraints.scene.has_envelopes for study in self.studies):
            plan = self._from_their_starts(self._plan_of_animation())
        else:
            subjects = self._from_each(Study.subject_of_still)
            plan = self._with_notes(self._framed(subjects), subjects)
            timing = plan.timing._replace(step=self._time.step or 1)  # for trails
            if self._content.scene.figure.chart:
                timing = self._constraints.timing or self._usual_timing()
            plan = plan._replace(timing=timing)
        for study, panel in zip(self.studies, plan.panels, strict=True):
            view = panel.framing.track.at(panel.start).touched
            bounds = study.opening.body.bounds()
            if bounds and not (view.contains(bounds) or study.constraints.fixed_view):
                with study.in_messages():
                    warn(
                        "ships that are far from the rest lie beyond the view; --view all has them"
                    )
        return plan

    def _from_their_starts(self, animation: Plan) -> Plan:
        """Return an animation that ends as this does, and begins before any warm-up."""
        starts = [study.constraints.start for study in self.studies]
        pairs = list(zip(animation.panels, starts, strict=True))
        warm_up = max(panel.start - start for panel, start in pairs)
        timing = animation.timing._replace(ticks=animation.timing.ticks + warm_up)
        panels = (panel._replace(start=start, loop=None) for panel, start in pairs)
        return animation._replace(timing=timing, panels=tuple(panels))

    # A run that does not loop.

    def _plan_of_run(self, steady: Sequence[Subject | None], are_drawings: bool) -> Plan:
        time = self._time
        settles = any(study.findings.kind in SETTLING for study in self.studies)
        # With only a --duration, patterns that settle are paced to do so within it.
        is_as_set = time.ticks or are_drawings or not settles
        subjects, timing, growth = self._subjects_of_run(
            steady, self._constraints.timing if is_as_set else None
        )
        plan = self._framed(subjects)._replace(timing=timing)
        if are_drawings:
            return self._with_notes(plan, subjects)
        for study in self.studies:
            is_oscillator = study.findings.kind == Kind.OSCILLATOR
            if is_oscillator and time.step and time.ticks and timing.frames > 1:
                with study.in_messages():
                    note_if_frozen(timing, study.findings.period or 1)
        if growth and self._constraints.moves:  # a still cannot begin close and zoom out
            plan = plan._replace(panels=(plan.panels[0]._replace(growth=growth),))
        elif self._constraints.moves and not settles:
            widest = max(range(len(subjects)), key=lambda number: subjects[number].box.side)
            study, framing = self.studies[widest], plan.panels[widest].framing
            with study.in_messages():
                plan = plan._replace(
                    timing=with_visible_motion(timing, framing, study.opening, time)
                )
        return self._with_notes(plan, subjects)

    @property
    def _may_zoom(self) -> bool:
        """Whether the camera may zoom out as a pattern grows. Several panels keep one scale."""
        return len(self.studies) == 1 and self._constraints.may_zoom

    def _usual_timing(self) -> Timing:
        """Return a timing that is long enough for every pattern whose fate is known."""
        lengths = [study.usual_length() for study in self.studies]
        known = [
            length
            for length, study in zip(lengths, self.studies, strict=True)
            if study.findings.kind not in (None, *CYCLIC)
        ]
        generations = max(length.generations for length in known or lengths)
        generations = self._until_outgrown(generations, lengths)
        period, hold = lcm(*(each.period for each in lengths)), max(each.hold for each in lengths)
        first = self.studies[0]
        lively = self._may_zoom and first.findings.grows and not first.shows_a_drawing
        return timing_for_length(self._time, generations, period, hold, lively)

    def _until_outgrown(self, generations: int, lengths: Sequence[Length]) -> int:
        """Return so many generations, or fewer if a panel that grows would dwarf all the others."""
        limits = {
            number: _LONGER_THAN_ALONE * lengths[number].generations
            for number, study in enumerate(self.studies)
            if study.findings.grows and not study.constraints.fixed_view
        }
        if not limits or (limit := min(limits.values())) >= generations:
            return generations
        quickest = self._content.in_words([min(limits, key=limits.__getitem__)])
        warn(f"the run ends early, since {quickest} keeps growing; --ticks sets its length")
        return limit

    def _subjects_of_run(
        self, steady: Sequence[Subject | None], timing: Timing | None
    ) -> tuple[list[Subject], Timing, Growth | None]:
        """Return every panel's subject in a run, its timing, and any growth to zoom out with.

        The timing is by default the usual one, and is cut short if a pattern is too costly.
        """
        timing, growth, subjects = timing or self._usual_timing(), None, []
        for study, subject in zip(self.studies, steady, strict=True):
            if subject is None:
                with study.in_messages():
                    subject, timing, growth = study.subject_of_run(timing)
            subjects.append(subject)
        if not (growth and self._may_zoom):
            return subjects, timing, None
        (study,), (subject,) = self.studies, subjects
        if not self._constraints.timing and (end := too_thin_from(growth)):
            shorter = timing._replace(ticks=end - self._constraints.start + 1)
            subject, timing, growth = study.subject_of_run(shorter)
        return [subject._replace(box=not_too_thin(subject.box), widens=False)], timing, growth

    # A loop.

    def _looping(self, plan: Plan) -> Plan:
        """Return the plan for whole periods, or raise NoLoopError if a panel has no loop."""
        framings = {self.studies[panel.world]: panel.framing for panel in plan.panels}
        loops = self._from_each(lambda study: study.recurrence(framings[study]))
        periods = [loop.period for loop in loops]
        timing = self._constraints.timing
        if self._time.loop or not timing:
            timing = timing_for_loops(self._time, periods)
        seams = [number for number, period in enumerate(periods) if timing.lap % period]
        panels = []
        for study, panel, loop in zip(self.studies, plan.panels, loops, strict=True):
            with study.in_messages():
                note_if_frozen(timing, loop.period)
                start = study.start_of(loop, timing.step)
            joint_loop = None if seams else loop._replace(period=lcm(*periods))
            panels.append(panel._replace(start=start, loop=joint_loop))
        if seams and self._constraints.moves and not self._constraints.timing:
            warn(
                f"the panels repeat together only every {lcm(*periods):,} generations, which is "
                f"too long, so there is a seam in {self._content.in_words(seams)}; --loop insists"
            )
        return plan._replace(timing=timing, panels=tuple(panels))

    # Shots and strips, whose generations are given.

    def _plan_of_shots(self) -> Plan:
        found = self._from_each(Study.subjects_of_shots)
        openings = [opening for opening, _ in found]
        by_shot = [*map(self._alike_in_size, zip(*(later for _, later in found), strict=True))]
        plan, panels = self._framed(openings), []
        for panel, subjects in zip(plan.panels, zip(*by_shot, strict=True), strict=True):
            shots = self.studies[panel.world].constraints.shots
            start = min(shot.first_and_last[0] for shot in shots)
            panels.append(panel._replace(start=start, shot_subjects=subjects))
        timing = timing_of_shots(self._constraints.shots, self._time)
        return self._with_notes(plan._replace(timing=timing, panels=tuple(panels)), openings)

    def _alike_in_size(self, subjects: Sequence[Subject | None]) -> list[Subject | None]:
        """Return the panels' subjects for one shot at one size, which gives them one scale."""
        present = [subject for subject in subjects if subject]
        if not present or self._fit != "equal":
            return list(subjects)
        size = largest(subject.box.size for subject in present)
        shared = self._shared(present) if all(subjects) else subjects
        return [each and each._replace(box=each.box.resized(*size)) for each in shared]

    def _plan_of_strip(self, strip: Sequence[int]) -> Plan:
        if list(strip) not in (sorted(strip), sorted(strip, reverse=True)):
            warn("the strip's generations are not in order; write a thousand without a comma")
        if self._fit == "equal":
            shared = self._shared(self._from_each(lambda study: study.subject_of_strip(strip)))
            subjects = [subject for subject in shared for _ in strip]
        else:
            own = self._from_each(lambda study: [*map(study.subject_in_strip, strip)])
            subjects = [subject for of_world in own for subject in of_world]
        plan = self._with_notes(self._framed(subjects), subjects[:: len(strip)])
        for study in self.studies:
            ship = study.steady_subject()
            if ship and ship.drift.moves and self._is_speck(ship, plan, subjects):
                with study.in_messages():
                    warn("the ship is too small to see on one view; --view follow moves with it")
        starts = zip(plan.panels, cycle(strip))
        return plan._replace(panels=tuple(panel._replace(start=start) for panel, start in starts))

    # Views and their scale.

    def _sharing_a_view(self) -> list[list[int]]:
        """Return the groups of panels that have one pattern, and leave its view to golrec."""
        groups: dict[object, list[int]] = {}
        for number, study in enumerate(self.studies):
            if self._fit == "equal" and not study.constraints.fixed_view:
                alike = study.identity, study.constraints.view, study.constraints.camera.margin
                groups.setdefault(alike, []).append(number)
        return list(groups.values())

    def _steady_subjects(self) -> list[Subject | None]:
        """Return those that need no run. Panels of one pattern follow it only if all do."""
        steady = self._from_each(Study.steady_subject)
        for group in self._sharing_a_view():
            subjects = {number: steady[number] for number in group}
            if len({subject and subject.drift for subject in subjects.values()}) > 1:
                for number, subject in subjects.items():
                    steady[number] = None if subject and subject.drift.moves else subject
        return steady

    def _shared(self, subjects: Sequence[Subject]) -> list[Subject]:
        """Return the subjects, with one box for those of one pattern that drift alike."""
        shared = list(subjects)
        for group in self._sharing_a_view():
            for number in group:
                own = subjects[number]
                alike = (subjects[n].box for n in group if subjects[n].drift == own.drift)
                shared[number] = own._replace(box=reduce(Box.union, alike))
        return shared

    def _framed(self, subjects: Sequence[Subject]) -> Plan:
        """Return the plan of a still, with a subject for each panel of the picture."""
        worlds = [number // self._content.panels_per_world for number in range(len(subjects))]
        studies = [self.studies[world] for world in worlds]
        subjects = [*map(Study.with_places, studies, subjects)]
        if self._content.is_one_panel:
            framings, across = [self._constraints.framed(subjects[0])], 1
        else:
            from golrec.director.arrangement import Arrangement  # a plain export starts without it

            if not self._content.scene.figure.strip:
                subjects = self._shared(subjects)
            constraints = [study.constraints for study in studies]
            arrangement = Arrangement(self._content, constraints, subjects, self._fit)
            framings, across = arrangement.framings(), arrangement.across
        starts = (study.constraints.start for study in studies)
        return Plan(
            Timing(1, 1, DEFAULT_FPS), tuple(map(PanelPlan, worlds, starts, framings)), across
        )

    def _is_speck(self, subject: Subject, plan: Plan, subjects: Sequence[Subject]) -> bool:
        """Whether a subject is too small to make out, only because others are far larger."""
        side = subject.box.side
        is_dwarfed = _DWARFED * side < max(each.box.side for each in subjects)
        is_small = side * plan.scale.pixels_per_cell < _SPECK
        shares_scale = self._constraints.requirements.pixels and self._fit != "fill"
        return shares_scale and is_dwarfed and is_small

    def _with_notes(self, plan: Plan, subjects: Sequence[Subject]) -> Plan:
        specks = [n for n, each in enumerate(subjects) if self._is_speck(each, plan, subjects)]
        if specks:
            which = f"{self._content.in_words(specks)} {'are' if len(specks) > 1 else 'is'}"
            warn(
                f"{which} too small to see at the cell size that the panels share; "
                "give the larger ones a closer view, or set --cell or --fit fill"
            )
        return plan


def _period_to_avoid(study: Study) -> int:
    """Return a pattern's period, which a chosen step must not freeze. A shot's own gets a note."""
    shots = study.constraints.shots
    if not (study.constraints.forces_a_step or any(Timing.of(shot).step > 1 for shot in shots)):
        return 1
    found = study.findings_for_a_step()
    period = found.period or found.final_period
    for number, shot in enumerate(replace(study.constraints, period=period).shots, 1):
        if found.kind == Kind.OSCILLATOR and len(shot.generations) > 1:
            note_if_frozen(Timing.of(shot), period, f"shot {number}: step")
    return period
