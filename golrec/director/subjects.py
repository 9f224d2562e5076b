"""Which cells deserve to be seen, for each kind of pattern."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import inf

from golrec.analysis.extent import Extent, densest_cell, measure_extent, measure_gun
from golrec.analysis.findings import CYCLIC, MOVING, SETTLING, SLOWEST_ASH, Findings, Kind
from golrec.analysis.survey import WORK
from golrec.director.constraints import Constraints
from golrec.director.framing import Subject, with_margin
from golrec.director.growth import Growth
from golrec.director.timing import Timing
from golrec.life.bodies import Body, expanded
from golrec.life.cells import Cells
from golrec.life.lifehistory import simplest
from golrec.life.pattern import Pattern
from golrec.scene.camera import NO_TRACK, Camera, Track, Waypoint
from golrec.scene.marks import Mark
from golrec.scene.scene import View
from golrec.util.errors import InputError
from golrec.util.geometry import Box, union

NOWHERE = Box(0, 0, 1, 1)  # stands for the bounds of an empty pattern

# In cells:
_WAKE = 60  # of a puffer's trail, that a following camera keeps in view
_AROUND_FRONT = 8  # for a puffer's sparks
_AROUND_FOLLOWED_FRONT = 12
_AROUND_DEBRIS = 3
_AROUND_MACHINE = 4
_AROUND_DRAWING = 2
_AHEAD_OF_ACTION = 10  # a front that still advances is ahead of where cells have had time to stay
_NEARBY = 5  # ships that have got no further are cheap to keep
_AROUND_TARGET = 5  # for its label and what it meets
_AROUND_MARKS = 2  # for labels
_CLUSTER_GAP = 3
# Margins grow with what they are around, by a cell for so many of its side.
_SIDE_PER_CELL, _TARGET_SIDE_PER_CELL = 10, 8

# The share of the cells that the action must hold, for the rest to be left out of the picture.
_MOST_OF_IT = 0.75
_MOST_OF_GROWTH = 0.95
_WORTH_FOLLOWING = 1.5  # times closer than a camera that stands
_WAYPOINTS = 8  # of a following camera: few, so that it drifts calmly

_LEGIBLE_STILL = 256  # cells across, within which a still keeps all its ships
_MOST_SEARCHED = 100_000  # cells, among which those ships are looked for
_GLANCE = 5, WORK / 10  # generations and work for that
_SPECK = 10  # times smaller than the whole, at which the rest would be lost in it
_NEAR_SHIPS = 1  # times the rest's side, within which ships are then kept


class SubjectFinder:
    """The finder of the cells that one view must show, from the generation of an `opening` on.

    A subject has its margin, and its marks.
    """

    def __init__(
        self,
        constraints: Constraints,
        found: Findings,
        view: View,
        opening: Pattern,
        marks: Sequence[Mark],
        as_drawing: bool,
    ) -> None:
        """Words or a logo may be framed `as_drawing`, on their first shape."""
        self._found, self._view, self._opening = found, view, opening
        self._margin, pattern = constraints.camera.margin, constraints.pattern
        self._marks = [mark for mark in marks if mark.cells or mark.on]
        self._pattern = simplest(pattern)
        self._annotated = None if self._pattern is pattern else pattern.body.bounds()
        self.given: Subject | None = None  # where it does not depend on what the pattern does
        if box := constraints.cells_of(view):
            self.given = Subject(box)
        elif as_drawing:
            box = opening.body.bounds() or NOWHERE
            margin = self._margin_or(_AROUND_DRAWING + min(box.size) // _SIDE_PER_CELL)
            self.given = self._with_marks(Subject(box.grown(margin)))

    def steady(self) -> Subject | None:
        """Return the subject, where it does not depend on how long the run is."""
        if self.given:
            return self.given
        pattern, found, view, opening = self._pattern, self._found, self._view, self._opening
        if found.kind == Kind.GUN and view != "all":
            cells, limit = measure_gun(pattern, found)
            box = with_margin(cells, self._margin)
            if self._margin is None:
                box = box.intersection(limit)
            return self._with_marks(Subject(box))
        machine = found.kind == Kind.CONSTELLATION and found.final_period > SLOWEST_ASH
        if machine and found.debris and view == "auto":  # stray ships are leaving it
            return self._around(found.debris.grown(_AROUND_MACHINE))
        if not (found.period and found.velocity) or (view == "all" and found.moves):
            return None
        drift = NO_TRACK
        if found.moves:
            drift = Track.drifting(drift.at(0), opening.generation, found.velocity, found.period)
        if found.kind in CYCLIC:
            warming = max(0, pattern.generation + found.onset - opening.generation)
            opening = simplest(opening) if drift.moves else opening
            seen = measure_extent(opening, warming + found.period, 1, drift)
            widens = drift.moves or bool(self._marks)
            return self._around(seen.everything, drift, widens)
        if found.kind in MOVING and view == "follow":
            return self._around(self._front_and_wake(drift), drift)
        return None

    def of_run(self, timing: Timing, work: float) -> tuple[Subject, Timing, Growth | None]:
        """Return the subject of a whole run, its timing, and its growth if it has any.

        The timing is cut short if measuring takes more than the `work`.
        """
        view = self._view
        opening = self._opening if view == "all" else simplest(self._opening)
        drift = NO_TRACK if view == "all" else None  # with one, no cells are compared
        seen = measure_extent(opening, timing.ticks, timing.step, drift, work)
        if seen.frames < timing.frames:
            timing = timing._replace(ticks=(seen.frames - 1) * timing.step + 1)
        if view == "follow" and seen.samples:
            return self._around(*_followed(opening, seen)), timing, None
        end = opening.generation + timing.ticks
        box = seen.everything if view == "all" else self._action(seen, end)
        has_fixed_marks = any(mark.cells for mark in self._marks)
        growth = None
        if box and view == "auto" and self._found.grows and not has_fixed_marks:
            reach = tuple((when, covered.intersection(box)) for when, covered in seen.reach)
            growth = Growth(reach, densest_cell(opening))
        return self._around(box), timing, growth

    def throughout(self, generations: range) -> Subject:
        """Return the subject of these generations, however much work that takes."""
        timing = Timing(generations[-1] - generations[0] + 1, generations.step)
        return self.steady() or self.of_run(timing, inf)[0]

    def still(self) -> Subject:
        """Return all the opening's cells, but for ships that are very far away.

        They keep their own shape, unless labels need room.
        """
        if self.given:
            return self.given
        cells = self._opening.body.bounds()
        if cells and cells.side > _LEGIBLE_STILL and self._view != "all":
            cells = self._without_far_ships(cells)
        has_labels = any(mark.text or (mark.on and mark.has_label) for mark in self._marks)
        return self._around(cells, widens=has_labels)

    def _without_far_ships(self, whole: Box) -> Box | None:
        from golrec.analysis.catalogue import Catalogue

        opening, rest = self._opening, None
        if opening.body.population <= _MOST_SEARCHED:
            with suppress(InputError):  # the rule has no objects
                census, _ = Catalogue(opening).learn(opening, *_GLANCE)
                rest = census.bounds_without_ships()
        elif self._found.kind == Kind.GUN:
            return measure_gun(self._pattern, self._found)[0]
        if not rest or whole.side <= _SPECK * rest.side:
            return whole
        return whole_clusters(opening.body, rest.grown(_NEAR_SHIPS * rest.side)).bounds()

    def holding(self, bodies: Iterable[Body]) -> Subject:
        return self._around(reduce(union, (body.bounds() for body in bodies), None))

    def _around(self, cells: Box | None, drift: Track = NO_TRACK, widens: bool = True) -> Subject:
        """Return the subject that has these cells."""
        return self._with_marks(Subject(with_margin(cells or NOWHERE, self._margin), drift, widens))

    def _margin_or(self, usual: int) -> int:
        return usual if self._margin is None else self._margin

    def _with_marks(self, subject: Subject) -> Subject:
        """Return a subject grown to hold the marks, their labels, and a pattern's annotations."""
        box, drift = subject.box, subject.drift
        if self._annotated and not drift.moves:
            box = box.union(self._annotated.grown(self._margin_or(_AROUND_DRAWING)))
        room_for_labels = _AROUND_MARKS + box.side // _SIDE_PER_CELL
        if self._margin is None and any(mark.on and mark.has_label for mark in self._marks):
            box = box.grown(room_for_labels)
        for mark in self._marks:
            if (cells := mark.cells) and (mark.moves or not drift.moves):
                x, y = drift.at(mark.since).box.corner
                room = room_for_labels if mark.text or mark.style == "outline" else 0
                box = box.union(cells.moved(-x, -y).grown(min(room, self._margin_or(room))))
        return subject._replace(box=box)

    def _front_and_wake(self, drift: Track) -> Box:
        """Return what a camera that moves with a puffer should hold."""
        x, y = drift.at(self._pattern.generation).corner
        front = self._pattern.body.bounds() or NOWHERE
        front = front.moved(-int(x), -int(y)).grown(_AROUND_FOLLOWED_FRONT)
        vx, vy = self._found.velocity or (0, 0)
        speed = max(abs(vx), abs(vy))
        return front.union(front.moved(-_WAKE * vx // speed, -_WAKE * vy // speed))

    def _action(self, seen: Extent, end: int) -> Box | None:
        """Return where things happen in a run that stops before the generation `end`."""
        pattern, found = self._pattern, self._found
        everything, action = seen.everything, seen.action
        is_past_onset = end > pattern.generation + found.onset
        if found.kind == Kind.METHUSELAH and is_past_onset and not action:
            action = found.debris  # the run was too short to tell what stays
        if not (everything and action and found.escapes):
            return everything
        if found.kind in (Kind.SPACESHIP, Kind.RAKE):
            return everything
        if found.kind in SETTLING and not found.debris and pattern.rule.reach > 1:
            return everything  # only ships are left, and they are gone in a few frames
        if found.kind == Kind.PUFFER and found.velocity and found.period:
            front = (pattern.body.bounds() or action).grown(_AROUND_FRONT)
            flight = Track.drifting(front, pattern.generation, found.velocity, found.period)
            action = action.union(flight.at(end).box)
        if found.kind in SETTLING and is_past_onset:
            action = action.grown(_AROUND_DEBRIS).union(found.debris)
        else:
            action = action.grown(_AHEAD_OF_ACTION)
        enough = _MOST_OF_GROWTH if found.kind == Kind.GROWTH and not found.debris else _MOST_OF_IT
        if found.kind not in SETTLING and seen.share_of_action < enough:
            return everything
        near = action.grown(max(_NEARBY, action.side // _SIDE_PER_CELL))
        return everything if near.contains(everything) else action.intersection(everything)


def whole_clusters(body: Body, box: Box) -> Cells:
    """Return the cells in a box, which grows until its edge cuts through no cluster."""
    cells = expanded(body)
    while (wider := box.union(cells.within(box.grown(_CLUSTER_GAP)).bounds())) != box:
        box = wider
    return cells.within(box)


def _followed(opening: Pattern, seen: Extent) -> Subject:
    """Return a subject that drifts with the action, and never loses any of it."""
    (_, first), bounds = seen.samples[0], opening.body.bounds()
    if bounds and seen.action and bounds.intersection(seen.action).area:
        first = bounds.intersection(seen.action)
    return _drifting_with([(opening.generation - 1, first), *seen.samples])


def closing_in(course: Mapping[int, Camera], margin: int | None) -> Subject:
    """Return the subject of a camera that is on a target, from its outlines by generation."""
    subject = Subject(Camera.around(course.values()).touched)
    if straight := _flying_straight(course):
        subject = straight
    elif len(course) > 1:
        drifting = _drifting_with([(when, outline.touched) for when, outline in course.items()])
        if subject.box.side > _WORTH_FOLLOWING * drifting.box.side:
            subject = drifting
    if margin is None:
        margin = _AROUND_TARGET + subject.box.side // _TARGET_SIDE_PER_CELL
    return subject._replace(box=subject.box.grown(margin))


def _flying_straight(course: Mapping[int, Camera]) -> Subject | None:
    """Return a subject that moves with a target, if that keeps one size and one velocity."""
    since, until = min(course), max(course)
    first, last = course[since], course[until]
    if first.corner == last.corner:
        return None
    start = Camera(*first.touched.corner, 0, 0)
    goal = start.moved(last.x - first.x, last.y - first.y)
    drift = Track((Waypoint(since, start), Waypoint(until, goal)))
    relative = first.moved(-start.x, -start.y)
    expected = drift.holding(relative)
    if any(expected.at(when) != outline for when, outline in course.items()):
        return None
    return Subject(relative.touched, drift)


def _drifting_with(samples: Sequence[tuple[int, Box]]) -> Subject:
    """Return a subject that holds the box of each generation, and drifts calmly."""
    last, reach = len(samples) - 1, len(samples) // _WAYPOINTS
    waypoints = []
    for stop in sorted({round(n * last / _WAYPOINTS) for n in range(_WAYPOINTS + 1)}):
        # Each waypoint is the mean of the samples around it.
        near = min(reach, stop, last - stop)
        centers = [box.center for _, box in samples[stop - near : stop + near + 1]]
        x, y = (Fraction(sum(axis), len(centers)) for axis in zip(*centers, strict=True))
        when, _ = samples[stop]
        waypoints.append(Waypoint(when, Camera(x, y, 0, 0)))
    drift, relative = Track(tuple(waypoints)), []
    for when, box in samples:
        left, top = drift.at(when).box.corner
        relative.append(box.moved(-left, -top))
    return Subject(reduce(Box.union, relative).grown(1), drift)
