"""What the director finds out about one world: its kind, the cells to show, and when they repeat.

A study chooses nothing for the picture; the planner does that for all worlds together.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import TYPE_CHECKING

from golrec.analysis.findings import BLINKER_PERIOD, CYCLIC, SETTLING, Findings, Kind
from golrec.analysis.loops import NoLoopError, find_loop
from golrec.analysis.survey import WORK, survey
from golrec.analysis.watch import Recurrence
from golrec.director.constraints import Constraints
from golrec.director.framing import Framing, Subject, with_margin
from golrec.director.subjects import SubjectFinder, closing_in, whole_clusters
from golrec.director.timing import sampled, span_of
from golrec.life.pattern import Pattern
from golrec.life.world import run_to
from golrec.scene.content import Content, PanelContent
from golrec.scene.marks import Mark, On, first_shown_at
from golrec.scene.scene import View
from golrec.util.errors import warn
from golrec.util.geometry import Box, ceil_div

if TYPE_CHECKING:
    from golrec.director.targets import Targets
    from golrec.director.tints import Tints

_GLANCE, _GLANCE_WORK = 2000, WORK / 3  # the survey, where the user has set the length
_FOR_A_PERIOD = 512, WORK / 12  # generations and work, where nothing else is asked of it
_AFTER_SETTLING = 100  # generations, in which the last ships are seen to leave
_OUTLINE_REACH = 6  # dots; a ship that has left the view by no more may still show its outline


class Study:
    """The answers to the planner's questions about one world.

    Making one surveys the pattern, if any choice depends on what it is.
    """

    def __init__(
        self, world: PanelContent, constraints: Constraints, targets: Targets | None
    ) -> None:
        self.world, self.in_messages = world, world.in_messages
        self.pattern, self.constraints, self.targets = world.pattern, constraints, targets
        timing = constraints.timing
        if constraints.scene.has_envelopes:  # one that is too long is refused before any run
            self.tints(constraints.earliest, timing.ticks if timing else 1)
        self.findings = Findings()  # which stay blank if there is no need to look
        if constraints.needs_findings and timing and not constraints.time.loop:
            self.findings = survey(self.pattern, max(_GLANCE, timing.ticks), _GLANCE_WORK)
        elif constraints.needs_findings:
            self.findings = survey(self.pattern)
        if targets:
            targets.findings = self.findings
        self.opening = self._latest = self._measurable_at(constraints.start)
        marks = first_shown_at(constraints.scene.mark, constraints.start)
        self.subjects = SubjectFinder(
            constraints, self.findings, constraints.view, self.opening, marks, self.shows_a_drawing
        )

    @property
    def description(self) -> str:
        """What the pattern is, in words; nothing if the search was too short to speak of."""
        if self.pattern.clip:
            return "clip"
        only_glanced = self.constraints.timing and not self.findings.kind
        return "" if only_glanced else self.findings.words(self.pattern.generation)

    def tints(self, start: int, ticks: int) -> Tints:
        """Return a maker of tints, for an animation of so many generations."""
        from golrec.director.tints import Tints  # most exports have none

        scene = self.constraints.scene
        end = max(scene.figure.strip, default=start + ticks - 1)
        return Tints(self.pattern, scene, self.targets, end)

    def findings_for_a_step(self) -> Findings:
        """Return findings with the period, which is looked for now if nothing else needed it."""
        if self.constraints.needs_findings or self.pattern.clip:
            return self.findings
        return survey(self.pattern, *_FOR_A_PERIOD)

    def pattern_at(self, generation: int) -> Pattern:
        """Return the pattern at a generation, from the nearest that is known."""
        known = (self._latest, self.opening, self.pattern)
        earlier = [pattern for pattern in known if pattern.generation <= generation]
        self._latest = run_to(max(earlier, key=lambda pattern: pattern.generation), generation)
        return self._latest

    def _measurable_at(self, generation: int) -> Pattern:
        if not self.constraints.needs_findings:
            return run_to(self.pattern, generation)
        # What is measured from here on is bounded by work, which depends on the form of the cells.
        later = run_to(replace(self.pattern, engine="auto"), generation)
        return replace(later, engine=self.pattern.engine)

    @property
    def shows_a_drawing(self) -> bool:
        """Whether it is words or a logo, to be framed on its first shape."""
        constraints = self.constraints
        return self.pattern.is_drawing and constraints.view == "auto" and not constraints.time.loop

    @property
    def would_look_frozen(self) -> bool:
        """Whether it is a ship of one phase, which a camera that follows would show standing."""
        constraints, found = self.constraints, self.findings
        is_set = constraints.view != "auto" or constraints.fixed_view or constraints.time.ticks
        has_one_phase = found.kind == Kind.SPACESHIP and found.period == 1
        return has_one_phase and constraints.moves and not is_set

    @property
    def would_leave_its_lane(self) -> bool:
        """Whether it is a ship whose envelope stays behind, so that no camera should follow it."""
        constraints, scene = self.constraints, self.constraints.scene
        is_free = constraints.view == "auto" and not constraints.fixed_view
        stays = scene.has_envelopes and scene.look.envelope != "past"
        return self.findings.kind == Kind.SPACESHIP and is_free and stays

    # The cells to show.

    def with_places(self, subject: Subject) -> Subject:
        """Return a subject that also has its insets' views, and what marks show of other times.

        A still with an envelope keeps the pattern's own cells, which an animation may pass over.
        """
        constraints, scene, box = self.constraints, self.constraints.scene, subject.box
        if constraints.fixed_view or subject.drift.moves:
            return subject
        own = self.pattern.body.bounds()
        shows_own = constraints.shows_its_start and constraints.start == self.pattern.generation
        if own and shows_own and scene.has_envelopes and not box.contains(own):
            box = box.union(with_margin(own, scene.camera.margin))
        for mark in first_shown_at(scene.mark, constraints.start):
            if self.targets and mark.on and mark.when is not None:
                bounds = self.targets.cells_at(mark, mark.when).bounds()
                box = box.union(bounds and with_margin(bounds, scene.camera.margin))
        for inset in scene.inset:
            box = box.union(inset.view)
        return subject._replace(box=box)

    def subject_of_still(self) -> Subject:
        """Return the cells of the start; with an envelope, as an animation of its span would."""
        born, start = self.pattern.generation, self.constraints.start
        if not (span := self.constraints.scene.look.envelope):
            return self.subjects.still()
        if (steady := self.subjects.steady()) and not steady.drift.moves:
            return steady
        ends = [max(end, born) for end in span] if isinstance(span, tuple) else [born]
        view = "all" if self.findings.kind == Kind.SPACESHIP else self.constraints.view
        marks = first_shown_at(self.constraints.scene.mark, start)
        return self._subject_of(view, sampled([*ends, start]), marks)

    def subject_of_strip(self, strip: Sequence[int]) -> Subject:
        """Return one view for all these generations. Only `--view follow` lets it move."""
        view, steady = self.constraints.view, self.subjects.steady()
        if steady and self.findings.kind == Kind.GUN and not self.constraints.fixed_view:
            # What a gun is made from may lie beyond the gun.
            built = self.pattern.generation + self.findings.onset
            if early := [self.pattern_at(each).body for each in sorted(strip) if each < built]:
                return steady._replace(box=steady.box.union(self.subjects.holding(early).box))
        if steady and (view == "follow" or not steady.drift.moves):
            return steady
        if view == "follow":
            return self._subject_of(view, sampled(strip))
        bodies = (self.pattern_at(generation).body for generation in sorted(strip))
        if view == "auto" and self.findings.kind in SETTLING:
            born = self.pattern.generation
            life = sampled([born, born + self.findings.onset + _AFTER_SETTLING])
            action = self._subject_of(view, life).box  # which ships leave
            bodies = (whole_clusters(body, action) for body in bodies)
        return self.subjects.holding(bodies)

    def subject_in_strip(self, generation: int) -> Subject:
        """Return a view for one generation of a strip alone, with the ends of its envelope."""
        scene, born = self.constraints.scene, self.pattern.generation
        ends: Sequence[int] = ()
        if isinstance(scene.look.envelope, tuple):
            ends = [max(end, born) for end in scene.look.envelope]
        elif scene.has_envelopes:
            ends = [born] if scene.look.envelope == "past" else [born, max(scene.figure.strip)]
        return self.subject_of_strip([generation, *ends])

    def subjects_of_shots(self) -> tuple[Subject, list[Subject | None]]:
        """Return the subject of the opening view, and that of each shot which moves the camera."""
        constraints, shots = self.constraints, self.constraints.scene.shot
        views = [shot.aim for shot in shots]
        if constraints.view is not constraints.camera.view:  # it is already at the first shot's
            views[0] = None
        if not (constraints.moves or constraints.time.loop):  # only the first frame will show
            views[1:] = [None] * len(views[1:])
        opening = self._subject_of_shot(constraints.view, 0) or self._subject_of_shot("auto", 0)
        assert opening
        later = [self._subject_of_shot(view, n) if view else None for n, view in enumerate(views)]
        return opening, later

    def _subject_of_shot(self, view: View, number: int) -> Subject | None:
        """Return what a shot's view must show until the next; None if its target is never there."""
        shots, segments = self.constraints.scene.shot, self.constraints.shots
        moving_on = (later for later in range(number + 1, len(shots)) if shots[later].aim)
        in_view = segments[number : next(moving_on, None)]
        first, last = span_of(each.generations for each in in_view)
        # They are sampled in no more frames than they have.
        step = max(1, ceil_div(last - first, sum(len(each.generations) for each in in_view)))
        generations = range(first, last + step, step)
        if not isinstance(view, On):
            marks = dict.fromkeys(mark for each in in_view for mark in each.marks)
            return self._subject_of(view, generations, [*marks])
        assert self.targets
        _, end = span_of(each.generations for each in segments)
        since, last = segments[number].generations.start, min(generations[-1], end)
        if course := self.targets.course(view, since, range(first, last + 1)):
            return closing_in(course, self.constraints.camera.margin)
        warn(f"shot {number + 1}: {view} is never there, so the camera stays")
        return None

    def _subject_of(self, view: View, generations: range, marks: Sequence[Mark] = ()) -> Subject:
        """Return the cells that a view must show throughout some generations."""
        if box := self.constraints.cells_of(view):
            return Subject(box)
        first = generations.start
        opening = self.opening if first == self.opening.generation else self._measurable_at(first)
        as_drawing = self.pattern.is_drawing and view == "auto" and first == self.pattern.generation
        finder = SubjectFinder(self.constraints, self.findings, view, opening, marks, as_drawing)
        return finder.throughout(generations)

    # When they repeat.

    def recurrence(self, framing: Framing) -> Recurrence:
        """Return from when, and with what period, a view repeats; or raise NoLoopError."""
        loop = self._recurrence_of_cells(framing)
        if self.constraints.scene.look.envelope != "past":
            return loop
        # The envelope is complete after a period, or once a camera that moves has left its start.
        before, after = (framing.drift.at(loop.onset + n) for n in (0, loop.period))
        way = max(abs(Fraction(after.x - before.x)), abs(Fraction(after.y - before.y)))
        laps = 1 + ceil(framing.view.side / way) if way else 1
        return loop._replace(onset=loop.onset + laps * loop.period)

    def _recurrence_of_cells(self, framing: Framing) -> Recurrence:
        constraints, found = self.constraints, self.findings
        is_view_set = isinstance(constraints.view, Box)
        calm_from = self.pattern.generation + found.onset
        escapes = found.kind not in CYCLIC or found.moves
        if constraints.view == "all" and not constraints.fixed_view and escapes:
            raise NoLoopError(
                "--view all must keep growing to hold this pattern; give a fixed view"
            )
        leaves_history = self.pattern.rule.has_annotations and escapes
        if found.kind in CYCLIC and not (is_view_set or leaves_history):
            return self._with_history(Recurrence(calm_from, found.period or 1))
        has_settled = found.kind in SETTLING and self.opening.generation >= calm_from
        is_expected = constraints.time.loop or found.kind in (Kind.GUN, *CYCLIC) or has_settled
        is_possible = (is_view_set and found.kind not in SETTLING) or framing.drift.moves
        if not (is_expected or is_possible):
            raise NoLoopError("the pattern is better shown from its start")
        # A gun's loop is the same however late it is joined, and is cheaper to find early.
        is_early = constraints.time.start is None or (found.kind == Kind.GUN and not is_view_set)
        origin = self.pattern if is_early or constraints.trail_frames else self.opening
        track, cells_per_dot = framing.track, framing.scale.cells_per_dot
        if any(mark.on for mark in constraints.scene.mark):
            track = track.grown(_OUTLINE_REACH * cells_per_dot)
        loop = find_loop(origin, track, cells_per_dot, found, calm_from)
        if not is_expected and loop.period <= BLINKER_PERIOD:
            raise NoLoopError("only ash is left in the view")
        return loop

    def _with_history(self, loop: Recurrence) -> Recurrence:
        """Return the loop, a period later if its annotations are not yet complete."""
        if not self.pattern.rule.has_annotations:
            return loop
        first = run_to(self.pattern, loop.onset)
        later = run_to(first, loop.onset + loop.period)
        is_complete = first.body.cells().same_as(later.body.cells())
        return loop if is_complete else loop._replace(onset=later.generation)

    def start_of(self, loop: Recurrence, step: int) -> int:
        """Return the generation at which to begin showing a loop; or raise NoLoopError."""
        # Trails and ages must be in their cycle too. Whole periods keep the file's own phase.
        ready = loop.onset + self.constraints.trail_frames * step
        if (start := self.constraints.time.start) is None:
            return loop.onset + ceil_div(ready - loop.onset, loop.period) * loop.period
        if start < ready:
            raise NoLoopError(
                f"the picture repeats only from generation {ready:,}; give --start {ready}"
            )
        return start


def targets_of(content: Content) -> list[Targets | None]:
    """Return the finder of each world's targets, if it colours or points at any."""
    names = {piece.name for panel in content.panels for piece in panel.pattern.pieces} - {""}
    found: list[Targets | None] = [None] * len(content.panels)
    colors = None
    for number, world in enumerate(content.panels):
        pattern, scene = world.pattern, world.scene
        has_colors = scene.look.objects or any(piece.color for piece in pattern.pieces)
        if has_colors or scene.targets or any(mark.when is not None for mark in scene.all_marks):
            from golrec.director.legend import SpeciesColors  # most exports need neither
            from golrec.director.targets import Targets

            colors = colors or SpeciesColors()
            with world.in_messages():
                found[number] = Targets(pattern, scene, names, colors)
    return found
