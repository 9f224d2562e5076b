"""Marks as shapes: each label beside what it names, inside the picture, and clear of the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, product
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from golrec.life.cells import Cells
from golrec.render.figure import CellLayer, Frames, ShapeLayer
from golrec.render.shapes import Arrow, Outline, Point, Polygon, Rectangle, Shape, Text, Typeface
from golrec.scene.camera import Camera
from golrec.scene.marks import Mark
from golrec.scene.timeline import Moment, Sighting
from golrec.util.geometry import Box
from golrec.util.text import wrapped

_NARROWER = (1, 2, 4)  # a label may wrap to this part of the picture's width, to fit beside a box
_SPOTS = 12  # along an arrow
_SLACK = 0.01  # an edge that is this near to a whole unit lies on it
_STEPS = (0, 1, 2, 4)  # a label on a target may lie so many times its height away
# What it costs to take one such step, to cover another label, and to cover several live cells.
_STEP_COST, _LABEL_COST, _CELL_COST = 0.1, 4, 0.3
_MOST_COVERED = 4  # cells that count
_CROWDING = 10  # cells that the least outline spans, beyond which it hides its neighbours
_MOSTLY = 0.6  # of the time
_MOST_SLIDES = 400  # places that are tried


class _Label(NamedTuple):
    """A mark's text in lines, and its box."""

    box: Box
    lines: list[str]


class _Laid(NamedTuple):
    """The marks of one moment, laid out."""

    shapes: list[Shape]
    misfits: list[str]


class _Position(NamedTuple):
    """Where a label lies from the target that it is on."""

    side: int = 0  # as `_around` lists them
    steps: int = 0  # of its own height, beyond the usual gap


class MarksLayer(ShapeLayer):
    """A panel's marks. One whose box or arrow is wholly out of the picture shows no label."""

    def __init__(
        self, box: Box, cells: CellLayer, typeface: Typeface, sightings: Sequence[Sighting] = ()
    ) -> None:
        super().__init__(box, cells.colormap, typeface, cells.number)
        self._cells, self._sightings = cells, sightings
        self._last: tuple[object, _Laid] = None, _Laid([], [])

    def shapes(self, frames: Frames) -> list[Shape]:
        return self._laid(frames[self.number].moment).shapes

    def misfits(self, moment: Moment) -> list[str]:
        """Return the texts of the labels that are cut off, or had to cover another."""
        return self._laid(moment).misfits

    def _laid(self, moment: Moment) -> _Laid:
        if (subject := (moment.camera, moment.marks)) != self._last[0]:
            self._last = subject, self._lay_out(moment)
        return self._last[1]

    def _lay_out(self, moment: Moment) -> _Laid:
        area, face = self.box, self.typeface
        project = partial(self._cells.project, moment.camera)
        marks = self._as_drawn(moment)
        outlines = [self._boxes(mark, moment.camera) for mark in marks]
        taken = [box.grown(face.stroke) for box in chain(*outlines) if not box.contains(area)]
        lines: list[Shape] = []
        labels: list[Shape] = []
        written: list[Box] = []
        misfits = []
        for mark, boxes in zip(marks, outlines, strict=True):
            color_index, arrow = self.colormap.by_mark[mark.color], None
            for cells, each in zip(mark.outlines, boxes, strict=True):
                if mark.on and not each.intersection(self._cells.box).area:
                    continue
                if corners := self._cells.polygon_around(moment.camera, cells):
                    lines.append(Polygon(corners, color_index, face.stroke))
                elif (near := each.intersection(area.grown(2 * face.stroke))).area:
                    lines.append(Outline(near, color_index, face.stroke))
            reach = box = boxes[0] if boxes else None
            if mark.arrow:
                tail, tip = (
                    project(*mark.middle_of(*end)) for end in (mark.arrow[:2], mark.arrow[2:])
                )
                arrow = Arrow(tail, tip, color_index, face.stroke)
                lines.append(arrow)
                taken += _along(arrow)
                reach = _spot(tail).union(_spot(tip)).union(box)
            if mark.text and (reach is None or reach.intersection(area).area):
                at = _spot(project(*mark.middle_of(*mark.at))) if mark.at else None
                own = box.grown(face.stroke) if box else None
                if own and mark.on:
                    home, position = self._home(mark, moment), self._positions.get(mark.identity)
                    label = self._label_beside(mark.text, home, position, at)
                    label = label._replace(box=_slid(label.box, home, written, self._inside, face))
                    lines += _leader(label.box, own, color_index, face)
                else:
                    label = _best_label(mark.text, at, arrow, own, taken, self._inside, face)
                covers = any(label.box.intersection(each).area for each in written)
                if not area.contains(label.box) or (covers and not at):
                    misfits.append(mark.text)
                taken.append(label.box)
                written.append(label.box)
                labels += _label_shapes(
                    label, color_index, self.colormap.readable_on(color_index), face
                )
        return _Laid([*lines, *labels], misfits)

    @cached_property
    def _inside(self) -> Box:
        """Where labels may lie."""
        inside = self.box.grown(-self.typeface.gap)
        return inside if inside.area else self.box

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
            first = (
                home if (home := self._homes.get(mark.identity)) in mark.found else mark.found[0]
            )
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

    def _label_beside(
        self, text: str, own: Box, position: _Position | None, at: Box | None = None
    ) -> _Label:
        face, (side, steps) = self.typeface, position or _Position()
        size, lines = _sized(text, self._inside.width, face)
        place = _around(own.intersection(self.box), size, face.gap + steps * size.height)[side]
        return _Label(_within(at.resized(*size[2:]) if at else place, self._inside), lines)

    @cached_property
    def _positions(self) -> dict[object, _Position]:
        """For each label on a target, the one position in which it covers least over time."""
        courses = defaultdict(list)
        for moment, cells in self._sightings:
            boxes = (self._boxes(mark, moment.camera) for mark in moment.marks)
            seen = [box for box in chain(*boxes) if box.intersection(self.box).area]
            around = _Surroundings(seen, [], self._spots(cells, moment.camera))
            for mark in (mark for mark in moment.marks if mark.on and mark.text and not mark.at):
                if (home := self._home(mark, moment)).intersection(self.box).area:
                    courses[mark.identity].append((mark.text, home, around))
        positions: dict[object, _Position] = {}
        for identity, course in courses.items():
            tried = []
            for steps, side in product(_STEPS, range(4)):
                places = [
                    self._label_beside(t, own, _Position(side, steps)).box for t, own, _ in course
                ]
                covered = sum(
                    a.covered_by(place) for place, (*_, a) in zip(places, course, strict=True)
                )
                tried.append((covered + steps * len(course) * _STEP_COST, steps, side, places))
            _, steps, side, places = min(tried)
            positions[identity] = _Position(side, steps)
            for place, (*_, around) in zip(places, course, strict=True):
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
        return Cells.alive(
            *(origin + np.outer(across, right - origin) + np.outer(below, down - origin)).T
        )


class _Surroundings(NamedTuple):
    """What a label might cover at one time, in the figure's units."""

    outlines: list[Box]
    labels: list[Box]
    cells: Cells

    def covered_by(self, label: Box) -> float:
        """Return how bad a place is: 1 if it covers its own area of outlined targets."""
        outlined, written = (
            sum(label.intersection(box).area for box in boxes)
            for boxes in (self.outlines, self.labels)
        )
        cells = min(self.cells.within(label).population, _MOST_COVERED) / _MOST_COVERED
        return (outlined + _LABEL_COST * written) / label.area + _CELL_COST * cells


def _slid(label: Box, own: Box, others: Sequence[Box], area: Box, face: Typeface) -> Box:
    """Return the nearest place that covers no other label; if possible, nor its own target."""
    if not any(label.intersection(box).area for box in (own, *others)):
        return label
    xs, ys, gap = {label.x}, {label.y}, face.gap
    for box in (own, *others):
        xs |= {box.x - gap - label.width, box.right + gap}
        ys |= {box.y - gap - label.height, box.bottom + gap}
    places = sorted(
        {_within(label._replace(x=x, y=y), area) for x, y in product(xs, ys)},
        key=lambda place: (abs(place.x - label.x) + abs(place.y - label.y), place),
    )
    free = [
        place
        for place in places[:_MOST_SLIDES]
        if not any(place.intersection(b).area for b in others)
    ]
    return next((place for place in free if not place.intersection(own).area), [*free, label][0])


def _leader(label: Box, own: Box, color_index: int, face: Typeface) -> list[Shape]:
    """Return a line from a label to its target, unless they lie side by side."""
    if label.grown(face.gap + face.stroke).intersection(own).area:
        return []
    tip = _nearest_in(own, label.center)
    tail = _nearest_in(label, own.center)
    return [
        Arrow(
            (tail[0] + 0.5, tail[1] + 0.5),
            (tip[0] + 0.5, tip[1] + 0.5),
            color_index,
            max(1, face.stroke * 2 // 3),
        )
    ]


def _nearest_in(box: Box, point: tuple[int, int]) -> tuple[int, int]:
    return _within(Box(*point, 1, 1), box)[:2]


def _sized(text: str, room: int, face: Typeface) -> _Label:
    """Return a label at the origin, wrapped to fit a width."""
    across, down = face.label_padding
    lines = wrapped(text, max(1, room - 2 * across), face.width)
    width = max(map(face.width, lines), default=0) + 2 * across
    return _Label(Box(0, 0, width, len(lines) * face.line_height + 2 * down), lines)


def _spot(point: Point) -> Box:
    return Box(floor(point[0]), floor(point[1]), 1, 1)


def _along(arrow: Arrow) -> list[Box]:
    """Return spots that stand for an arrow, but for its tail, where its own label goes."""
    (x0, y0), (x1, y1) = arrow.tail, arrow.tip
    shares = (number / _SPOTS for number in range(_SPOTS // 4, _SPOTS + 1))
    return [_spot((x0 + (x1 - x0) * share, y0 + (y1 - y0) * share)) for share in shares]


def _best_label(
    text: str,
    at: Box | None,
    arrow: Arrow | None,
    own: Box | None,
    taken: Sequence[Box],
    inside: Box,
    face: Typeface,
) -> _Label:
    """Return the first place that covers nothing; or else the one that covers least, its own box
    last.
    """
    best: tuple[tuple[int, int], _Label] | None = None
    for part in _NARROWER:
        size, lines = _sized(text, inside.width // part, face)
        if best and size.height > inside.height:
            break
        for place in _places(size, at, arrow, own, inside, face.gap):
            place = _within(place, inside)
            covered = sum(place.intersection(box).area for box in taken if not at)
            cost = place.intersection(own).area if own else 0, covered
            if not any(cost):
                return _Label(place, lines)
            if best is None or cost < best[0]:
                best = cost, _Label(place, lines)
    assert best
    return best[1]


def _places(
    size: Box, at: Box | None, arrow: Arrow | None, own: Box | None, area: Box, gap: int
) -> Iterator[Box]:
    """Yield the places for a label, the best first."""
    if at:
        yield at.resized(*size[2:])
    if arrow:
        # Behind the tail, so that the arrow seems to come out of the label.
        dx, dy = (end - start for start, end in zip(arrow.tail, arrow.tip, strict=True))
        side = (2 if dx > 0 else 3) if abs(dx) > abs(dy) else (0 if dy > 0 else 1)
        around = _around(_spot(arrow.tail), size, 0)
        yield from (around[side], *around)
    if own:
        yield from _around(own.intersection(area.grown(gap + max(size[2:]))), size, gap)
    if not (at or arrow or own):
        top = area.resized(*size[2:])._replace(y=area.y)
        yield from (top.moved(0, y) for y in range(0, area.height, size.height + gap))


def _around(box: Box, size: Box, gap: int) -> list[Box]:
    """Return the boxes above, below, to the left and to the right of another."""
    middle = box.resized(*size[2:])
    return [
        middle._replace(y=box.y - gap - size.height),
        middle._replace(y=box.bottom + gap),
        middle._replace(x=box.x - gap - size.width),
        middle._replace(x=box.right + gap),
    ]


def _within(box: Box, area: Box) -> Box:
    x, y = min(box.x, area.right - box.width), min(box.y, area.bottom - box.height)
    return box._replace(x=max(x, area.x), y=max(y, area.y))


def _label_shapes(
    label: _Label, color_index: int, text_index: int, face: Typeface
) -> Iterator[Shape]:
    box = label.box
    yield Rectangle(box, color_index, face.label_padding[0] // 2)
    for row, words in enumerate(label.lines):
        x, y = (box.width - face.width(words)) // 2, face.label_padding[1] + row * face.line_height
        yield Text(box.x + x, box.y + y, words, text_index, face.size)
