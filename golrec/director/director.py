"""Directing a figure: its panels share one clock and one cell size, and loop together."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import reduce
from itertools import product
from math import lcm
from typing import TYPE_CHECKING, TypeVar

from golrec.analysis.findings import CYCLIC, SETTLING, Findings
from golrec.analysis.loops import NoLoopError
from golrec.director.adjustments import fewer_frames, smaller_cells
from golrec.director.constraints import Constraints
from golrec.director.framing import framed_at
from golrec.director.grid import Grid
from golrec.director.loops import is_seamless
from golrec.director.panel import PanelDirector
from golrec.director.plan import Framing, Plan, Subject, Timing
from golrec.director.timing import (
    DEFAULT_FPS,
    LONGEST_LOOP,
    note_if_frozen,
    timing_for_length,
    timing_for_loop,
)
from golrec.scene.content import Content
from golrec.scene.timeline import Panel
from golrec.util.errors import speaking_of, warn
from golrec.util.geometry import Box, ceil_div, largest
from golrec.util.text import counted

if TYPE_CHECKING:
    from golrec.director.targets import Targets

_Answer = TypeVar("_Answer")
_LEAST_FRAMES = 100  # where only some panels loop, so that the seam comes seldom


class Director:
    """The maker of all choices that a scene leaves open. Making one surveys its patterns."""

    def __init__(self, content: Content, constraints: Sequence[Constraints]) -> None:
        self._content, self._needs = content, constraints[0].needs
        self._directors: list[PanelDirector] = []
        for number, (given, targets) in enumerate(
            zip(constraints, targets_of(content), strict=True)
        ):
            with speaking_of(content.label_of(number)):
                self._directors.append(PanelDirector(given, targets))
        period = lcm(*(each.given.period for each in self._directors))
        for each in self._directors:  # a step that is chosen must suit them all
            each.given = replace(each.given, period=period)
        self._given = self._directors[0].given  # for the time, which is the same in all

    @property
    def findings(self) -> Findings:
        """What the first pattern is; blank if there was no need to look."""
        return self._directors[0].findings

    @property
    def description(self) -> str:
        if (count := len(self._directors)) > 1:
            return counted(count, "panel")
        return self._directors[0].description

    def plans(self) -> list[Plan]:
        """Choose the generations, the pace and the framing of each panel of the picture."""
        if not self._content.is_grid:
            return [self._directors[0].plan()]
        if strip := self._content.scene.figure.strip:
            return self._plans_of_strip(strip)
        return self._plans_of_shots() if self._given.shots else self._plans_without_shots()

    def panels(self, plans: Sequence[Plan]) -> list[Panel]:
        """Lay the plans out in time."""
        paces = self._paces(plans) if self._given.shots and len(plans) > 1 else []
        panels, charted = [], set()
        for number, director, plan in self._with_directors(plans):
            with self._speaking_of(number):
                panel = director.panel(plan, paces)
                if self._content.scene.figure.chart and number not in charted:
                    panel = replace(panel, populations=director.populations(plan))
                    charted.add(number)  # a strip has one line
            panels.append(panel)
        return panels

    def is_seamless(self, plans: Sequence[Plan], panels: Sequence[Panel]) -> bool:
        """Whether the figure loops. With `--loop`, any seam but a title card is an error."""
        directors = self._with_directors(plans)
        for (number, director, plan), panel in zip(directors, panels, strict=True):
            after_card = replace(panel, timeline=panel.timeline.replay)
            if not is_seamless(director.given, plan, after_card, director.targets):
                if self._given.time.loop:
                    with self._speaking_of(number):
                        raise NoLoopError("the picture does not go on repeating")
                return False
        return not panels[0].timeline.has_card

    def smaller(self, plans: Sequence[Plan], excess: float, in_pixels: bool) -> list[Plan] | None:
        """Return plans for a file `excess` times smaller; None if the user's choices forbid it."""
        camera = self._content.scene.camera if self._content.is_grid else self._given.camera
        smaller = [smaller_cells(plan, camera, excess) if in_pixels else None for plan in plans]
        if not (smaller[0] or self._given.shots or self._content.scene.figure.strip):
            period = lcm(*(each.findings.final_period for each in self._directors))
            thinned = fewer_frames(plans[0], self._given.time, excess, period)
            smaller = [thinned and replace(plan, timing=thinned.timing) for plan in plans]
        directors = (director for _, director, _ in self._with_directors(plans))
        restarted = [
            plan and d.loops.restarted(plan) for d, plan in zip(directors, smaller, strict=True)
        ]
        return [*filter(None, restarted)] if all(restarted) else None

    def _paces(self, plans: Sequence[Plan]) -> list[bool]:
        """Return, for each shot, whether any panel needs frames between its generations."""
        shots = (director.shots(plan)[0] for _, director, plan in self._with_directors(plans))
        return [any(s.frames_per_generation > 1 for s in same) for same in zip(*shots, strict=True)]

    def _speaking_of(self, number: int) -> AbstractContextManager[None]:
        return speaking_of(self._content.label_of(number))

    def _with_directors(self, plans: Sequence[Plan]) -> Iterator[tuple[int, PanelDirector, Plan]]:
        """Yield each plan with the number and the director of its world. A strip has several."""
        for place, plan in enumerate(plans):
            number = place * len(self._directors) // len(plans)
            yield number, self._directors[number], plan

    def _plans_without_shots(self) -> list[Plan]:
        time, steady = self._given.time, self._steady_subjects()
        if time.loop:
            subjects = self._subjects(steady, self._usual_timing())[0]
            return self._looping(*self._framed(subjects))
        if all(steady) and not time.ticks:
            framings, grid = self._framed([*filter(None, steady)], quietly=True)
            with suppress(NoLoopError):
                plans = self._looping(framings, grid)
                self._note_specks([*filter(None, steady)], grid)
                return plans
        # With only a --duration, patterns that settle are paced to do so within it.
        settles = any(each.findings.kind in SETTLING for each in self._directors)
        as_set = self._given.timing if time.ticks or not settles else None
        subjects, timing = self._subjects(steady, as_set or self._usual_timing())
        framings, grid = self._framed(subjects)
        return [
            Plan(director.given.start, timing, framing, slot=slot)
            for director, framing, slot in zip(self._directors, framings, grid.slots(), strict=True)
        ]

    def _steady_subjects(self) -> list[Subject | None]:
        """Return those that need no run. Panels of one pattern follow it only if all do."""
        steady = [director.steady_subject() for director in self._directors]
        for group in self._sharing_a_view():
            if len({subject and subject.drift for subject in map(steady.__getitem__, group)}) > 1:
                for n in group:
                    steady[n] = None if (subject := steady[n]) and subject.drift.moves else subject
        return steady

    def _sharing_a_view(self) -> list[list[int]]:
        """Return the groups of panels that have one pattern, and leave its view to golrec."""
        groups: dict[object, list[int]] = {}
        for number, (panel, each) in enumerate(
            zip(self._content.panels, self._directors, strict=True)
        ):
            if not each.given.fixed_view:
                alike = panel.source, each.given.view, each.given.camera.margin
                groups.setdefault(alike, []).append(number)
        return list(groups.values())

    def _usual_timing(self) -> Timing:
        """Return a timing that is long enough for every pattern whose fate is known."""
        lengths = [director.usual_length() for director in self._directors]
        known = [
            length
            for length, director in zip(lengths, self._directors, strict=True)
            if director.findings.kind not in (None, *CYCLIC)
        ]
        generations = max(length.generations for length in known or lengths)
        period, hold = lcm(*(each.period for each in lengths)), max(each.hold for each in lengths)
        return timing_for_length(self._given.time, generations, period, hold, lively=False)

    def _subjects(
        self, steady: Sequence[Subject | None], timing: Timing
    ) -> tuple[list[Subject], Timing]:
        """Return every panel's subject in a run, and the timing, cut short if one is too costly."""
        subjects = []
        for number, (director, subject) in enumerate(zip(self._directors, steady, strict=True)):
            if subject is None:
                with self._speaking_of(number):
                    subject, timing, _ = director.subject_of_run(timing)
            subjects.append(subject)
        return subjects, timing

    def _shared(self, subjects: Sequence[Subject]) -> list[Subject]:
        """Return the subjects, with one box for those of one pattern that drift alike."""
        shared = list(subjects)
        for group in self._sharing_a_view():
            for n in group:
                alike = (subjects[m].box for m in group if subjects[m].drift == subjects[n].drift)
                shared[n] = subjects[n]._replace(box=reduce(Box.union, alike))
        return shared

    def _framed(
        self, subjects: Sequence[Subject], quietly: bool = False
    ) -> tuple[list[Framing], Grid]:
        """Return the framings at one scale. Views that golrec chose have one size too."""
        pairs = list(zip((d.given for d in self._directors), self._shared(subjects), strict=True))
        boxes = [given.needs.lattice.room_for(subject.box) for given, subject in pairs]
        grid = Grid(self._content, self._needs, boxes)
        if not quietly:
            self._note_specks(subjects, grid)
        return [
            framed_at(
                subject, grid.scale, None if given.fixed_view else grid.size, given.needs.lattice
            )
            for given, subject in pairs
        ], grid

    def _note_specks(self, subjects: Sequence[Subject], grid: Grid) -> None:
        specks = [str(n) for n, subject in enumerate(subjects, 1) if grid.is_speck(subject.box)]
        if specks and self._needs.pixels:
            which = f"panels {', '.join(specks)} are" if specks[1:] else f"panel {specks[0]} is"
            warn(
                f"{which} too small to see at the cell size that the panels share; "
                "give the larger ones a closer view, or set --cell"
            )

    def _from_each(self, question: Callable[[PanelDirector], _Answer]) -> list[_Answer]:
        answers = []
        for number, director in enumerate(self._directors):
            with self._speaking_of(number):
                answers.append(question(director))
        return answers

    def _looping(self, framings: Sequence[Framing], grid: Grid) -> list[Plan]:
        """Return plans that loop together, or raise NoLoopError if a panel has no loop."""
        loops = []
        for number, (director, framing) in enumerate(zip(self._directors, framings, strict=True)):
            with self._demanding(number):
                loops.append(director.loops.recurrence(framing, director.opening))
        periods = [loop.period for loop in loops]
        timing = self._loop_timing(periods)
        lap, plans = timing.frames * timing.step, []
        together = not any(lap % period for period in periods)
        for number, (director, loop) in enumerate(zip(self._directors, loops, strict=True)):
            with self._demanding(number):
                start = director.loops.start_of(loop, timing.step)
                note_if_frozen(timing, loop.period)
            joint = loop._replace(period=lcm(*periods)) if together else None
            plans.append(Plan(start, timing, framings[number], joint, slot=grid.slots()[number]))
        if not (together or self._given.timing):
            jumping = [str(number) for number, period in enumerate(periods, 1) if lap % period]
            warn(
                f"the panels repeat together only every {lcm(*periods):,} generations, which is "
                f"too long, so there is a seam in panel {' and '.join(jumping)}; --loop insists"
            )
        return plans

    def _demanding(self, number: int) -> AbstractContextManager[None]:
        """Return a context that names the panel, where the lack of a loop is the user's error."""
        return speaking_of(self._content.label_of(number) if self._given.time.loop else "")

    def _loop_timing(self, periods: Sequence[int]) -> Timing:
        """Return whole periods of all panels, or of as many as fit, at the pace of the quickest."""
        time = self._given.time
        if time.duration or time.ticks:
            return (
                timing_for_loop(time, lcm(*periods))
                if time.loop
                else self._given.timing or self._usual_timing()
            )
        alone = timing_for_loop(time, max(periods))
        lap = alone.ticks
        for period in sorted(periods):
            if time.loop or lcm(lap, period) // alone.step <= max(LONGEST_LOOP, alone.frames):
                lap = lcm(lap, period)
        if any(lap % period for period in periods):
            lap *= ceil_div(_LEAST_FRAMES * alone.step, lap)
        return replace(alone, ticks=lap)

    def _plans_of_shots(self) -> list[Plan]:
        found = self._from_each(PanelDirector.subjects_of_shots)
        framings, grid = self._framed([opening for opening, _ in found])
        # At the same size in cells, the views of a shot have the same scale.
        by_shot = []
        for same in zip(*(subjects for _, subjects in found), strict=True):
            size = largest(s.box[2:] for s in same if s) if any(same) else (0, 0)
            shared = self._shared([*filter(None, same)]) if all(same) else same
            by_shot.append([s and s._replace(box=s.box.resized(*size)) for s in shared])
        return [
            replace(director.plan_of_shots(framing, subjects), slot=slot)
            for director, framing, subjects, slot in zip(
                self._directors, framings, zip(*by_shot, strict=True), grid.slots(), strict=True
            )
        ]

    def _plans_of_strip(self, strip: Sequence[int]) -> list[Plan]:
        if list(strip) != sorted(strip) != list(strip)[::-1]:
            warn("the strip's generations are not in order; write a thousand without a comma")
        subjects = self._from_each(lambda director: director.subject_of_strip(strip))
        framings, grid = self._framed(subjects)
        for number, director in enumerate(self._directors):
            ship = director.steady_subject()
            if ship and ship.drift.moves and self._needs.pixels and grid.is_speck(ship.box):
                with self._speaking_of(number):
                    warn("the ship is too small to see on one view; --view follow moves with it")
        still = Timing(1, 1, DEFAULT_FPS)
        return [
            Plan(generation, still, framing, slot=slot)
            for (framing, generation), slot in zip(
                product(framings, strip), grid.slots(), strict=True
            )
        ]


def targets_of(content: Content) -> list[Targets | None]:
    """Return the finder of each panel's targets, if it colours or points at any."""
    pieces = [piece for panel in content.panels for piece in panel.pattern.pieces]
    wanted = [
        scene.look.objects or scene.targets or any(piece.color for piece in pattern.pieces)
        for pattern, scene, *_ in content.panels
    ]
    if not any(wanted):
        return [None] * len(wanted)
    from golrec.director.targets import SpeciesColors, Targets  # a plain export starts without them

    names, colors, found = {piece.name for piece in pieces} - {""}, SpeciesColors(), []
    for number, (pattern, scene, *_) in enumerate(content.panels):
        with speaking_of(content.label_of(number)):
            found.append(Targets(pattern, scene, names, colors) if wanted[number] else None)
    return found
