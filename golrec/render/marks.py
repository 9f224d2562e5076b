"""Marks as shapes: each label beside what it names, inside the picture, and clear of the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, product
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from golrec.life.cells import Cells
from golrec.render.figure import CellLayer, Frames, ShapeLayer
from golrec.render.labels import ABOVE, SIDES, Label, Places, best_of, covered, moved_into, spot
from golrec.render.shapes import Arrow, Outline, Point, Polygon, Shape, Typeface
from golrec.scene.camera import Camera
from golrec.scene.marks import Mark
from golrec.scene.timeline import Moment, Sighting
from golrec.util.geometry import Box

_SPOTS = 12  # along an arrow
_SLACK = 0.01  # an edge that is this near to a whole unit lies on it
_STEPS = (0, 1, 2, 4)  # a label on a target may lie so many times its height away
# What it costs to take one such step, to cover another label, and to cover several live cells.
_STEP_COST, _LABEL_COST, _CELL_COST = 0.1, 4, 0.3
_MOST_COVERED = 4  # cells that count
_CROWDING = 10  # cells that the least outline spans, beyond which it hides its neighbours
_SMALLEST_DRAWN_INSIDE = 4  # strokes across cells whose outline may lie over them
_MOSTLY = 0.6  # of the time


class _Drawn(NamedTuple):
    """The marks of one moment, laid out."""

    shapes: list[Shape]
    misfits: list[str]


class MarksLayer(ShapeLayer):
    """A panel's marks. One whose box or arrow is wholly out of the picture shows no label."""

    is_worth_keeping = True

    def __init__(
        self, box: Box, cells: CellLayer, typeface: Typeface, sightings: Sequence[Sighting] = ()
    ) -> None:
        super().__init__(box, cells.colormap, typeface, cells.number)
        self._cells, self._sightings, self._places = cells, sightings, Places(box, typeface)
        self._last: tuple[object, _Drawn] = None, _Drawn([], [])

    def shapes(self, frames: Frames) -> list[Shape]:
        return self._drawn(frames[self.number].moment).shapes

    def misfits(self, moment: Moment) -> list[str]:
        """Return the texts of the labels that are cut off, or had to cover another."""
        return self._drawn(moment).misfits

    def _drawn(self, moment: Moment) -> _Drawn:
        if (subject := (moment.camera, moment.marks)) != self._last[0]:
            self._last = subject, self._lay_out(moment)
        return self._last[1]

    def _lay_out(self, moment: Moment) -> _Drawn:
        picture, face, camera = self.box, self.typeface, moment.camera
        marks = self._as_drawn(moment)
        outlines = [self._boxes(mark, camera) for mark in marks]
        taken = [box.grown(face.stroke) for box in chain(*outlines) if not box.contains(picture)]
        lines, labels, written, misfits = list[Shape](), list[Shape](), list[Box](), []
        for mark, boxes in zip(marks, outlines, strict=True):
            color_index = self.colormap.by_mark[mark.color]
            if mark.style == "outline":
                lines += self._outlines(mark, boxes, camera)
            reach, arrow = boxes[0] if boxes else None, None
            if mark.arrow:
                tail, tip = (self._point(mark, cell, camera) for cell in mark.ends)
                arrow = Arrow(tail, tip, color_index, face.stroke)
                lines.append(arrow)
                taken += _along(arrow)
                reach = spot(tail).union(spot(tip)).union(reach)
            if not mark.text or (reach and not reach.intersection(picture).area):
                continue
            own = boxes[0].grown(face.stroke) if boxes else None
            label = self._label(mark, moment, arrow, own, taken, written)
            if own and mark.on:
                lines += _leader(label.box, own, color_index, face)
            if not picture.contains(label.box) or (covered(label.box, written) and not mark.at):
                misfits.append(mark.text)
            taken.append(label.box)
            written.append(label.box)
            labels += label.shapes(face, color_index, self.colormap.readable_on(color_index))
        return _Drawn([*lines, *labels], misfits)

    def _point(self, mark: Mark, cell: tuple[int, int], camera: Camera) -> Point:
        return self._cells.project(camera, *mark.middle_of(*cell))

    def _outlines(self, mark: Mark, boxes: Sequence[Box], camera: Camera) -> Iterator[Shape]:
        color_index, stroke = self.colormap.by_mark[mark.color], self.typeface.stroke
        for cells, box in zip(mark.outlines, boxes, strict=True):
            if mark.on and not box.intersection(self._cells.box).area:
                continue
            if corners := self._cells.polygon_around(camera, cells):
                yield Polygon(corners, color_index, stroke)
            elif self._is_cut_off(box, cells, camera):
                inner = box.intersection(self.box.grown(-stroke))
                yield Outline(inner.grown(-stroke), 0, stroke)  # parts it from cells of its colour
                yield Outline(inner, color_index, stroke)
            elif (near := box.intersection(self.box.grown(2 * stroke))).area:
                yield Outline(near, color_index, stroke)

    def _is_cut_off(self, outline: Box, cells: Camera, camera: Camera) -> bool:
        """Whether the picture has all of some cells, but no room for the outline around them."""
        inside, own = self.box.grown(-self.typeface.stroke), self._box(cells, camera)
        is_large = min(own.size) > _SMALLEST_DRAWN_INSIDE * self.typeface.stroke
        return is_large and self.box.contains(own) and not inside.contains(outline)

    def _label(
        self,
        mark: Mark,
        moment: Moment,
        arrow: Arrow | None,
        own: Box | None,
        taken: Sequence[Box],
        labels: Sequence[Box],
    ) -> Label:
        """Return a mark's label. What is `taken` includes the other `labels`."""
        at = spot(self._point(mark, mark.at, moment.camera)) if mark.at else None
        if not (own and mark.on):
            own_boxes, others = [own] if own else [], [] if at else taken
            candidates = self._places.near(mark.text, at, arrow, own)
            return best_of(candidates, lambda box: (covered(box, own_boxes), covered(box, others)))
        # On a target it keeps its side from frame to frame, and slides only to get wholly clear.
        home = self._home(mark, moment)
        side, steps = self._positions.get(mark.identity, (ABOVE, 0))
        usual = self._places.beside(mark.text, home, side, steps, at)

        def cost(box: Box) -> tuple[bool, bool]:
            covers_a_label = any(box.intersection(label).area for label in labels)
            return covers_a_label, not covers_a_label and box.intersection(home).area > 0

        return best_of(self._places.slid(usual, [home, *labels]), cost)

    def _as_drawn(self, moment: Moment) -> list[Mark]:
        """Return the marks with the outlines that are drawn. Each label's own comes first.

        Where they are far larger than their objects, outlines that crowd would hide them.
        """
        origin, unit = (self._cells.project(moment.camera, moment.camera.x + n, 0) for n in (0, 1))
        side = ceil(4 * (self.typeface.gap or 1) / max(unit[0] - origin[0], 1e-30))  # in cells
        found = (each for mark in moment.marks for each in mark.found if side > _CROWDING)
        squares = Counter((each.x // side, each.y // side) for each in found)

        def is_apart(cells: Camera) -> bool:
            around = product((-1, 0, 1), repeat=2)
            return sum(squares[cells.x // side + x, cells.y // side + y] for x, y in around) < 2

        def thinned(mark: Mark) -> Mark:
            home = self._homes.get(mark.identity)
            first = home if home and home in mark.found else mark.found[0]
            others = (each for each in mark.found if each != first and is_apart(each))
            return mark._replace(found=(first, *others))

        return [thinned(mark) if mark.found else mark for mark in moment.marks]

    @cached_property
    def _homes(self) -> dict[object, Camera]:
        """For a label on several targets, one that mostly stands, and with which it then stays."""
        courses, homes = defaultdict(list), dict[object, Camera]()
        for mark in (mark for moment, _ in self._sightings for mark in moment.marks if mark.found):
            courses[mark.identity].append(mark.found)
        for identity, course in courses.items():
            ((home, count),) = Counter(chain(*course)).most_common(1)
            if count > _MOSTLY * len(course) and max(map(len, course)) > 1:
                homes[identity] = home
        return homes

    def _home(self, mark: Mark, moment: Moment) -> Box:
        """Return the box beside which the label of a target lies."""
        home = self._homes.get(mark.identity)
        is_seen = home and home.touched.intersection(moment.camera.box).area
        around = mark._replace(found=(home,) if home and is_seen else mark.found[:1])
        return self._boxes(around, moment.camera)[0].grown(self.typeface.stroke)

    def _boxes(self, mark: Mark, camera: Camera) -> list[Box]:
        """Return the boxes of the figure that a mark's outlines lie in."""
        clearance = self.typeface.gap if mark.on else 0  # the cells have the outline's colour
        return [self._box(cells, camera).grown(clearance) for cells in mark.outlines]

    def _box(self, cells: Camera, camera: Camera) -> Box:
        ends = (cells.x, cells.y), (cells.x + cells.width, cells.y + cells.height)
        corners = self._cells.polygon_around(camera, cells)
        xs, ys = zip(*corners or (self._cells.project(camera, *end) for end in ends), strict=True)
        left, top = (floor(min(edges) + _SLACK) for edges in (xs, ys))
        right, bottom = (ceil(max(edges) - _SLACK) for edges in (xs, ys))
        return Box(left, top, max(right - left, 1), max(bottom - top, 1))

    @cached_property
    def _positions(self) -> dict[object, tuple[int, int]]:
        """For each label on a target, the side and the steps at which it covers least over time."""
        courses = defaultdict(list)
        for moment, cells in self._sightings:
            boxes = (self._boxes(mark, moment.camera) for mark in moment.marks)
            seen = [box for box in chain(*boxes) if box.intersection(self.box).area]
            around = _Surroundings(seen, [], self._spots(cells, moment.camera))
            for mark in (mark for mark in moment.marks if mark.on and mark.text and not mark.at):
                if (home := self._home(mark, moment)).intersection(self.box).area:
                    courses[mark.identity].append((mark.text, home, around))
        positions: dict[object, tuple[int, int]] = {}
        for identity, course in courses.items():
            tried = []
            for steps, side in product(_STEPS, SIDES):
                pairs = [
                    (around, self._places.beside(text, own, side, steps).box)
                    for text, own, around in course
                ]
                cost = sum(around.cost_of(place) for around, place in pairs)
                tried.append((cost + steps * len(course) * _STEP_COST, steps, side, pairs))
            _, steps, side, pairs = min(tried)
            positions[identity] = side, steps
            for around, place in pairs:
                around.labels.append(place)
        return positions

    def _spots(self, cells: Cells, camera: Camera) -> Cells:
        """Return about where in the figure the middles of some cells lie."""
        x, y, width, height = view = camera.touched
        origin, right, down = (
            np.array(self._cells.project(camera, *corner), float)
            for corner in ((x, y), (view.right, y), (x, view.bottom))
        )
        across, below = (cells.xs - x + 0.5) / width, (cells.ys - y + 0.5) / height
        places = origin + np.outer(across, right - origin) + np.outer(below, down - origin)
        return Cells.alive(*places.T)


class _Surroundings(NamedTuple):
    """What a label might cover at one time, in the figure's units."""

    outlines: list[Box]
    labels: list[Box]
    cells: Cells

    def cost_of(self, label: Box) -> float:
        """Return how bad a place is: 1 if it covers its own area of outlined targets."""
        area = covered(label, self.outlines) + _LABEL_COST * covered(label, self.labels)
        cells = min(self.cells.within(label).population, _MOST_COVERED) / _MOST_COVERED
        return area / label.area + _CELL_COST * cells


def _leader(label: Box, own: Box, color_index: int, face: Typeface) -> list[Shape]:
    """Return a line from a label to its target, unless they lie side by side."""
    if label.grown(face.gap + face.stroke).intersection(own).area:
        return []
    tail, tip = moved_into(spot(own.center), label), moved_into(spot(label.center), own)
    stroke = max(1, face.stroke * 2 // 3)
    return [Arrow((tail.x + 0.5, tail.y + 0.5), (tip.x + 0.5, tip.y + 0.5), color_index, stroke)]


def _along(arrow: Arrow) -> list[Box]:
    """Return spots that stand for an arrow, but for its tail, where its own label goes."""
    (x0, y0), (x1, y1) = arrow.tail, arrow.tip
    shares = (number / _SPOTS for number in range(_SPOTS // 4, _SPOTS + 1))
    return [spot((x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)) for share in shares]
