"""The one planner. It chooses the length, the loop, the step and the framing of a list of panels.

A plain export is a list of one. Panels share one clock, and loop together.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import cycle
from math import inf, lcm
from typing import TypeVar

from golrec.analysis.findings import SETTLING, Kind
from golrec.analysis.loops import NoLoopError
from golrec.analysis.survey import WORK
from golrec.director.adjustments import fewer_frames, smaller_cells
from golrec.director.constraints import Constraints
from golrec.director.framing import Scale, Subject
from golrec.director.growth import Growth, not_too_thin
from golrec.director.lengths import usual_timing, with_visible_motion
from golrec.director.plan import PanelPlan, Plan
from golrec.director.study import Study, targets_of
from golrec.director.timing import Timing, note_if_frozen, timing_for_loops, timing_of_shots
from golrec.scene.content import Content
from golrec.util.errors import warn
from golrec.util.geometry import Box, largest
from golrec.util.text import counted

_Answer = TypeVar("_Answer")
_SPECK, _DWARFED = 20, 4  # pixels across, margin and all; and times smaller than the largest panel
_FRAMING_WORK = 2 * WORK  # a run whose length is not set is cut short where it would take more


class Planner:
    """The maker of all choices that a scene leaves open. Making one surveys its patterns."""

    def __init__(self, content: Content, constraints: Sequence[Constraints]) -> None:
        self._content = content
        self.studies: list[Study] = []
        worlds = zip(content.panels, constraints, targets_of(content), strict=True)
        for world, its_constraints, targets in worlds:
            with world.in_messages():
                self.studies.append(Study(world, its_constraints, targets))
        period = lcm(*self._from_each(_period_to_avoid))
        for study in self.studies:  # a step that is chosen must suit them all
            study.constraints = replace(study.constraints, period=period)
        self._constraints = self.studies[0].constraints  # for the time, which is the same in all
        self._time = self._constraints.time
        scene, in_pixels = content.scene, self._constraints.requirements.pixels
        self._fit = scene.figure.fit if scene.figure.fit and in_pixels else "equal"
        # Panels give up their one cell size, if it would leave specks and nothing depends on it.
        self._may_fill = not (
            scene.figure.fit or scene.figure.strip or scene.camera.cell or scene.outputs.max_size
        )
        # Several panels keep one scale, and a lone one may zoom out as its pattern grows.
        self._may_zoom = len(self.studies) == 1 and self._constraints.may_zoom

    @property
    def description(self) -> str:
        count = len(self.studies)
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
        subjects = [panel.subject for panel in plan.panels[:: self._content.panels_per_world]]
        if specks := self._specks(subjects, plan.scale):
            which = f"{self._content.in_words(specks)} {'are' if len(specks) > 1 else 'is'}"
            warn(
                f"{which} too small to see at the cell size that the panels share; "
                "give the larger ones a closer view, or set --cell or --fit fill"
            )
        return self._with_insets(plan)

    def smaller(self, plan: Plan, excess: float, in_pixels: bool) -> Plan | None:
        """Return a plan for a file `excess` times smaller; None if the user's choices forbid it."""
        camera, is_strip = self._content.scene.camera, self._content.scene.figure.strip
        if in_pixels and self._fit != "fill" and (smaller := smaller_cells(plan, camera, excess)):
            return self._with_insets(smaller)
        if self._constraints.shots or is_strip or self._constraints.shows_its_start:
            return None
        smaller = fewer_frames(plan, self._time, excess)
        return smaller and self._with_insets(smaller)

    def _with_insets(self, plan: Plan) -> Plan:
        if not self._content.insets:
            return plan
        from golrec.director.insets import insets_of

        camera = self._content.scene.camera
        return plan._replace(insets=insets_of(plan, may_grow=not (camera.width or camera.height)))

    def _from_each(self, question: Callable[[Study], _Answer]) -> list[_Answer]:
        answers = []
        for study in self.studies:
            with study.in_messages():
                answers.append(question(study))
        return answers

    # A still of one generation.

    def _plan_of_still(self) -> Plan:
        """Return a plan that opens on each panel's `start`. Only that frame is drawn."""
        timing, animated = Timing(1, self._time.step or 1), {}  # the step is for trails
        if any(study.constraints.scene.has_envelopes_to_the_end for study in self.studies):
            animation = self._plan_of_animation()
            warm_up = max(each.start - each.study.constraints.start for each in animation.panels)
            timing = animation.timing._replace(ticks=animation.timing.ticks + warm_up)
            animated = {panel.study: panel.subject for panel in animation.panels}
        elif self._content.scene.figure.chart:
            timing = self._constraints.timing or usual_timing(self.studies, self._may_zoom)

        def subject_of(study: Study) -> Subject:
            runs_on = study.constraints.scene.has_envelopes_to_the_end
            return animated[study] if runs_on else study.subject_of_still()

        plan = self._framed(self._from_each(subject_of))
        for panel in plan.panels:
            _note_ships_beyond(panel)
        return plan._replace(timing=timing)

    # An animation without shots.

    def _plan_of_animation(self) -> Plan:
        steady = self._steady_subjects()
        if self._time.loop:
            subjects, _, _ = self._subjects_of_run(steady, None)
            return self._looping(self._framed(subjects))
        if len(self.studies) == 1 and self.studies[0].would_look_frozen:
            steady = [None]
        for number, study in enumerate(self.studies):
            steady[number] = None if study.would_leave_its_lane else steady[number]
        if all(study.shows_a_drawing for study in self.studies):
            subjects, timing, _ = self._subjects_of_run(steady, self._constraints.timing)
            return self._framed(subjects)._replace(timing=timing)
        if all(steady) and not self._time.ticks:
            with suppress(NoLoopError):
                return self._looping(self._framed([*filter(None, steady)]))
        return self._plan_of_run(steady)

    def _plan_of_run(self, steady: Sequence[Subject | None]) -> Plan:
        """Return a plan that does not loop."""
        time, moves = self._time, self._constraints.moves
        settles = any(study.findings.kind in SETTLING for study in self.studies)
        # With only a --duration, patterns that settle are paced to do so within it.
        as_set = self._constraints.timing if time.ticks or not settles else None
        subjects, timing, growth = self._subjects_of_run(steady, as_set)
        plan = self._framed(subjects)
        for study in self.studies:
            is_oscillator = study.findings.kind == Kind.OSCILLATOR
            if is_oscillator and time.step and time.ticks and timing.frames > 1:
                with study.in_messages():
                    note_if_frozen(timing.step, study.findings.period or 1)
        if growth and moves:  # a still cannot begin close and zoom out
            plan = plan._replace(panels=(plan.panels[0]._replace(growth=growth),))
        elif moves and not settles:
            widest = max(plan.panels, key=lambda panel: panel.subject.box.side)
            with widest.study.in_messages():
                timing = with_visible_motion(timing, widest)
        return plan._replace(timing=timing)

    def _subjects_of_run(
        self, steady: Sequence[Subject | None], timing: Timing | None
    ) -> tuple[list[Subject], Timing, Growth | None]:
        """Return every panel's subject in a run, its timing, and any growth to zoom out with.

        The timing is by default the usual one, and is cut short if a pattern is too costly.
        """
        timing = timing or usual_timing(self.studies, self._may_zoom)
        growth, subjects, work = None, [], inf if self._constraints.timing else _FRAMING_WORK
        for study, subject in zip(self.studies, steady, strict=True):
            if subject is None:
                with study.in_messages():
                    subject, timing, growth = study.subjects.of_run(timing, work)
            subjects.append(subject)
        if not (growth and self._may_zoom):
            return subjects, timing, None
        (study,), (subject,) = self.studies, subjects
        if not self._constraints.timing and (end := growth.too_thin_from()):
            shorter = timing._replace(ticks=end - self._constraints.start + 1)
            subject, timing, growth = study.subjects.of_run(shorter, work)
        return [subject._replace(box=not_too_thin(subject.box), widens=False)], timing, growth

    def _looping(self, plan: Plan) -> Plan:
        """Return the plan for whole periods, or raise NoLoopError if a panel has no loop."""
        framings = {panel.study: panel.framing for panel in plan.panels}
        loops = self._from_each(lambda study: study.recurrence(framings[study]))
        periods = [loop.period for loop in loops]
        timing = self._constraints.timing
        if self._time.loop or not timing:
            timing = timing_for_loops(self._time, periods)
        seams = [number for number, period in enumerate(periods) if timing.lap % period]
        panels = []
        for panel, loop in zip(plan.panels, loops, strict=True):
            with panel.study.in_messages():
                note_if_frozen(timing.step, loop.period)
                start = panel.study.start_of(loop, timing.step)
            joint_loop = None if seams else loop._replace(period=lcm(*periods))
            panels.append(panel._replace(start=start, loop=joint_loop))
        if seams and not (self._constraints.is_still or self._constraints.timing):
            warn(
                f"the panels repeat together only every {lcm(*periods):,} generations, which is "
                f"too long, so there is a seam in {self._content.in_words(seams)}; --loop insists"
            )
        return plan._replace(timing=timing, panels=tuple(panels))

    # Shots and strips, whose generations are given.

    def _plan_of_shots(self) -> Plan:
        openings, by_panel = zip(*self._from_each(Study.subjects_of_shots), strict=True)
        plan = self._framed(openings)
        by_shot = map(self._alike_in_size, zip(*by_panel, strict=True))
        panels = (
            panel._replace(start=panel.study.constraints.earliest, shot_subjects=subjects)
            for panel, subjects in zip(plan.panels, zip(*by_shot, strict=True), strict=True)
        )
        timing = timing_of_shots(self._constraints.shots, self._time)
        return plan._replace(timing=timing, panels=tuple(panels))

    def _alike_in_size(self, subjects: Sequence[Subject | None]) -> Sequence[Subject | None]:
        """Return the panels' subjects for one shot at one size, which gives them one scale."""
        if self._fit != "equal" or not any(subjects):
            return subjects
        if all(subjects):
            subjects = self._shared([*filter(None, subjects)])
        size = largest(each.box.size for each in subjects if each)
        return [each and each._replace(box=each.box.resized(*size)) for each in subjects]

    def _plan_of_strip(self, strip: Sequence[int]) -> Plan:
        if list(strip) not in (sorted(strip), sorted(strip, reverse=True)):
            warn("the strip's generations are not in order; write a thousand without a comma")
        if self._fit == "equal":
            shared = self._shared(self._from_each(lambda study: study.subject_of_strip(strip)))
            subjects = [subject for subject in shared for _ in strip]
        else:
            own = self._from_each(lambda study: [*map(study.subject_in_strip, strip)])
            subjects = [subject for of_world in own for subject in of_world]
        plan = self._framed(subjects)
        for study in self.studies:
            ship = study.subjects.steady()
            if ship and ship.drift.moves and 0 in self._specks([ship, *subjects], plan.scale):
                with study.in_messages():
                    warn("the ship is too small to see on one view; --view follow moves with it")
        starts = zip(plan.panels, cycle(strip))
        panels = tuple(panel._replace(start=start) for panel, start in starts)
        for panel in panels:
            if panel.study.findings.kind == Kind.GUN:
                _note_ships_beyond(panel)
        return plan._replace(panels=panels)

    # Views and their scale.

    def _sharing_a_view(self) -> list[list[int]]:
        """Return the groups of panels that have one pattern, and leave its view to golrec."""
        groups: dict[object, list[int]] = {}
        for number, study in enumerate(self.studies):
            constraints = study.constraints
            if self._fit == "equal" and not constraints.fixed_view:
                alike = study.world.identity, constraints.view, constraints.camera.margin
                groups.setdefault(alike, []).append(number)
        return list(groups.values())

    def _steady_subjects(self) -> list[Subject | None]:
        """Return those that need no run. Panels of one pattern follow it only if all do."""
        steady = self._from_each(lambda study: study.subjects.steady())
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
        studies = [study for study in self.studies for _ in range(self._content.panels_per_world)]
        wanted = [*map(Study.with_places, studies, subjects)]
        if self._content.is_one_panel:
            framings, across = [self._constraints.framed(wanted[0])], 1
        else:
            from golrec.director.arrangement import Arrangement  # a plain export starts without it

            if not self._content.scene.figure.strip:
                wanted = self._shared(wanted)
            constraints = [study.constraints for study in studies]
            arrangement = Arrangement(self._content, constraints, wanted, self._fit)
            if self._may_fill and self._specks(wanted, arrangement.scale):
                self._fit = "fill"
                return self._framed(subjects)
            framings, across = arrangement.framings(), arrangement.across
        starts = (study.constraints.start for study in studies)
        panels = map(PanelPlan, studies, starts, subjects, framings)
        return Plan(Timing(1, 1), tuple(panels), across)

    def _specks(self, subjects: Sequence[Subject], scale: Scale) -> list[int]:
        """Return the numbers of those too small to make out, only because another is far larger."""
        if self._fit == "fill" or not self._constraints.requirements.pixels:
            return []
        sides = [subject.box.side for subject in subjects]
        too_small = min(Fraction(max(sides), _DWARFED), _SPECK / scale.pixels_per_cell)
        return [number for number, side in enumerate(sides) if side < too_small]


def _note_ships_beyond(panel: PanelPlan) -> None:
    study, view = panel.study, panel.framing.track.at(panel.start).touched
    bounds = study.pattern_at(panel.start).body.bounds()
    if bounds and not (view.contains(bounds) or study.constraints.fixed_view):
        with study.in_messages():
            warn("ships that are far from the rest lie beyond the view; --view all has them")


def _period_to_avoid(study: Study) -> int:
    """Return a pattern's period, which a chosen step must not freeze. A shot's own gets a note."""
    if not study.constraints.skips_generations:
        return 1
    found = study.findings_for_a_step()
    period = found.period or found.final_period
    for number, shot in enumerate(replace(study.constraints, period=period).shots, 1):
        if found.kind == Kind.OSCILLATOR and len(shot.generations) > 1:
            note_if_frozen(abs(shot.generations.step), period, f"shot {number}: step")
    return period
