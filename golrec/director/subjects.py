"""Which cells deserve to be seen, for each kind of pattern."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce

from golrec.analysis.extent import Extent, densest_cell, measure_extent, measure_gun
from golrec.analysis.findings import CYCLIC, MOVING, SETTLING, SLOWEST_ASH, Findings, Kind
from golrec.director.framing import with_margin
from golrec.director.plan import Growth, Subject, Timing
from golrec.life.bodies import Body
from golrec.life.lifehistory import simplest
from golrec.life.pattern import Pattern
from golrec.scene.camera import NO_TRACK, Camera, Track, Waypoint
from golrec.scene.marks import Mark
from golrec.util.geometry import Box, union

NOWHERE = Box(0, 0, 1, 1)  # stands for the bounds of an empty pattern

# In cells:
_WAKE = 60  # of a puffer's trail, that a following camera keeps in view
_AROUND_FOLLOWED_FRONT, _AROUND_FRONT = 12, 8  # for a puffer's sparks
_AROUND_DEBRIS, _AROUND_MACHINE, _AROUND_DRAWING = 3, 4, 2
_AHEAD_OF_ACTION = 10  # a front that still advances is ahead of where cells have had time to stay
_NEARBY = 5  # or a tenth of the action's side: ships that have got no further are cheap to keep
_AROUND_TARGET = 5  # and an eighth of its side, for its label and what it meets
_AROUND_MARKS = 2  # and a tenth of the subject's side, for labels

# The share of the cells that the action must hold, for the rest to be left out of the picture.
_MOST_OF_IT, _MOST_OF_GROWTH = 0.75, 0.95
_WORTH_FOLLOWING = 1.5  # times closer than a camera that stands
_WAYPOINTS = 8  # of a following camera: few, so that it drifts calmly


class SubjectFinder:
    """The part of the director that finds the cells for the views auto, all and follow.

    A subject has its margin, and its marks.
    """

    def __init__(
        self, pattern: Pattern, found: Findings, margin: int | None, marks: Sequence[Mark]
    ) -> None:
        self._found, self._margin = found, margin
        self._marks = [mark for mark in marks if mark.cells or mark.on]
        self._pattern = simplest(pattern)
        self._annotated = None if self._pattern is pattern else pattern.body.bounds()

    def steady(self, view: str, opening: Pattern) -> Subject | None:
        """Return the subject, where it does not depend on how long the run is."""
        pattern, found = self._pattern, self._found
        if found.kind == Kind.GUN and view != "all":
            cells, limit = measure_gun(pattern, found)
            box = with_margin(cells, self._margin)
            return self._with_marks(
                Subject(box.intersection(limit) if self._margin is None else box)
            )
        machine = found.kind == Kind.CONSTELLATION and found.final_period > SLOWEST_ASH
        if machine and found.debris and view == "auto":  # stray ships are leaving it
            return self._finished(Subject(found.debris.grown(_AROUND_MACHINE)))
        if not (found.period and found.velocity) or (view == "all" and any(found.velocity)):
            return None
        drift = NO_TRACK
        if any(found.velocity):
            drift = Track.drifting(drift.at(0), opening.generation, found.velocity, found.period)
        if found.kind in CYCLIC:
            warming = max(0, pattern.generation + found.onset - opening.generation)
            opening = simplest(opening) if drift.moves else opening
            seen = measure_extent(opening, warming + found.period, 1, drift)
            widens = drift.moves or bool(self._marks)
            return self._finished(Subject(seen.everything or NOWHERE, drift, widens))
        if found.kind in MOVING and view == "follow":
            return self._finished(Subject(self._front_and_wake(drift), drift))
        return None

    def of_run(
        self, view: str, opening: Pattern, timing: Timing, work: float
    ) -> tuple[Subject, Timing, Growth | None]:
        """Return the subject of a whole run, its timing, and its growth if it has any.

        The timing is cut short if measuring takes more than the `work`.
        """
        # Given a drift, it measures only bounds, and spares the comparing of cells.
        opening, drift = (opening, NO_TRACK) if view == "all" else (simplest(opening), None)
        seen = measure_extent(opening, timing.ticks, timing.step, drift, work)
        if seen.frames < timing.frames:
            timing = timing._replace(ticks=(seen.frames - 1) * timing.step + 1)
        if view == "follow" and seen.samples:
            return self._finished(_followed(opening, seen)), timing, None
        box = (
            seen.everything
            if view == "all"
            else self._action(seen, opening.generation + timing.ticks)
        )
        growth = None
        if box and view == "auto" and self._found.grows and not any(m.cells for m in self._marks):
            reach = tuple((when, covered.intersection(box)) for when, covered in seen.reach)
            growth = Growth(reach, densest_cell(opening))
        return self._finished(Subject(box or NOWHERE)), timing, growth

    def at_first(self, opening: Pattern) -> Subject:
        """Return a drawing's first shape, with a margin that follows its shorter side."""
        box = opening.body.bounds() or NOWHERE
        margin = _AROUND_DRAWING + min(box[2:]) // 10 if self._margin is None else self._margin
        return self._with_marks(Subject(box.grown(margin)))

    def holding(self, bodies: Iterable[Body]) -> Subject:
        """Return a subject that has all these cells."""
        box = reduce(union, (body.bounds() for body in bodies), None)
        return self._finished(Subject(box or NOWHERE))

    def _finished(self, subject: Subject) -> Subject:
        return self._with_marks(subject._replace(box=with_margin(subject.box, self._margin)))

    def _with_marks(self, subject: Subject) -> Subject:
        if self._annotated and not subject.drift.moves:
            margin = _AROUND_DRAWING if self._margin is None else self._margin
            subject = subject._replace(box=subject.box.union(self._annotated.grown(margin)))
        box, drift = subject.box, subject.drift
        if any(mark.on and mark.has_label for mark in self._marks):
            box = box.grown(_AROUND_MARKS + box.side // 10 if self._margin is None else 0)
        for mark in self._marks:
            if (cells := mark.cells) and (mark.moves or not drift.moves):
                x, y, *_ = drift.at(mark.since).box
                box = box.union(cells.moved(-x, -y).grown(_AROUND_MARKS + subject.box.side // 10))
        return subject._replace(box=box)

    def _front_and_wake(self, drift: Track) -> Box:
        """Return what a camera that moves with a puffer should hold."""
        x, y, *_ = drift.at(self._pattern.generation)
        front = self._pattern.body.bounds() or NOWHERE
        front = front.moved(-int(x), -int(y)).grown(_AROUND_FOLLOWED_FRONT)
        vx, vy = self._found.velocity or (0, 0)
        speed = max(abs(vx), abs(vy))
        return front.union(front.moved(-_WAKE * vx // speed, -_WAKE * vy // speed))

    def _action(self, seen: Extent, end: int) -> Box | None:
        """Return where things happen in a run that stops before the generation `end`."""
        pattern, found, everything, action = (
            self._pattern,
            self._found,
            seen.everything,
            seen.action,
        )
        if found.kind == Kind.METHUSELAH and not action and end > pattern.generation + found.onset:
            action = found.debris  # the run was too short to tell what stays
        if found.kind in (Kind.SPACESHIP, Kind.RAKE) or not (
            everything and action and found.escapes
        ):
            return everything
        if found.kind in SETTLING and not found.debris and pattern.rule.reach > 1:
            return everything  # only ships are left, and they are gone in a few frames
        if found.kind == Kind.PUFFER and found.velocity and found.period:
            front = (pattern.body.bounds() or action).grown(_AROUND_FRONT)
            flight = Track.drifting(front, pattern.generation, found.velocity, found.period)
            action = action.union(flight.at(end).box)
        if found.kind in SETTLING and end > pattern.generation + found.onset:
            action = action.grown(_AROUND_DEBRIS).union(found.debris)
        else:
            action = action.grown(_AHEAD_OF_ACTION)
        enough = _MOST_OF_GROWTH if found.kind == Kind.GROWTH else _MOST_OF_IT
        if found.kind not in SETTLING and seen.share_of_action < enough:
            return everything
        near = action.grown(max(_NEARBY, action.side // 10))
        return everything if near.contains(everything) else action.intersection(everything)


def _followed(opening: Pattern, seen: Extent) -> Subject:
    """Return a subject that drifts with the action, and never loses any of it."""
    first, bounds = seen.samples[0][1], opening.body.bounds()
    if bounds and seen.action and bounds.intersection(seen.action).area:
        first = bounds.intersection(seen.action)
    return _drifting_with([(opening.generation - 1, first), *seen.samples])


def closing_in(course: Mapping[int, Camera], margin: int | None) -> Subject:
    """Return the subject of a camera that is on a target, from its outlines by generation."""
    (since, first), *later = course.items()
    subject = Subject(Camera.around(course.values()).touched)
    if later:
        until, last = later[-1]
        corner = Camera(*first.touched[:2], 0, 0)
        goal = corner.moved(last.x - first.x, last.y - first.y)
        straight = Track((Waypoint(since, corner), Waypoint(until, goal)))
        relative = first.moved(-corner.x, -corner.y)
        if goal != corner and all(straight.holding(relative).at(at) == each for at, each in later):
            subject = Subject(relative.touched, straight)
        else:
            drifting = _drifting_with([(at, each.touched) for at, each in course.items()])
            is_closer = subject.box.side > _WORTH_FOLLOWING * drifting.box.side
            subject = drifting if is_closer else subject
    box = subject.box.grown(_AROUND_TARGET + subject.box.side // 8 if margin is None else margin)
    return subject._replace(box=box)


def _drifting_with(samples: Sequence[tuple[int, Box]]) -> Subject:
    """Return a subject that holds the box of each generation, and drifts calmly."""
    last, reach = len(samples) - 1, len(samples) // _WAYPOINTS
    waypoints = []
    for stop in sorted({round(n * last / _WAYPOINTS) for n in range(_WAYPOINTS + 1)}):
        near = min(reach, stop, last - stop)
        centers = [box.center for _, box in samples[stop - near : stop + near + 1]]
        x, y = (Fraction(sum(axis), len(centers)) for axis in zip(*centers, strict=True))
        waypoints.append(Waypoint(samples[stop][0], Camera(x, y, 0, 0)))
    drift = Track(tuple(waypoints))
    relative = (box.moved(*(-edge for edge in drift.at(when).box[:2])) for when, box in samples)
    return Subject(reduce(Box.union, relative).grown(1), drift)
