"""Marks as shapes: each label beside what it names, inside the picture, and clear of the rest."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil, floor
from typing import NamedTuple

from golrec.render.figure import CellLayer, Frames, ShapeLayer
from golrec.render.shapes import Arrow, Outline, Point, Polygon, Rectangle, Shape, Text, Typeface
from golrec.scene.camera import Camera
from golrec.scene.marks import Mark
from golrec.util.geometry import Box
from golrec.util.text import wrapped

_NARROWER = (1, 2, 4)  # a label may wrap to this part of the picture's width, to fit beside a box
_SPOTS = 12  # along an arrow
_SLACK = 0.01  # an edge that is this near to a whole unit lies on it


class _Label(NamedTuple):
    """A mark's text in lines, and its box."""

    box: Box
    lines: list[str]


class MarksLayer(ShapeLayer):
    """A panel's marks. One whose box or arrow is wholly out of the picture shows no label."""

    def __init__(self, box: Box, cells: CellLayer, typeface: Typeface) -> None:
        super().__init__(box, cells.colormap, typeface, cells.number)
        self._cells = cells

    def shapes(self, frames: Frames) -> list[Shape]:
        moment, area, face = frames[self.number].moment, self.box, self.typeface
        marks, project = moment.marks, partial(self._cells.project, moment.camera)
        outlines = [self._outline(mark, moment.camera) for mark in marks]
        taken = [box.grown(face.stroke) for box in outlines if box and not box.contains(area)]
        lines: list[Shape] = []
        labels: list[Shape] = []
        for mark, box in zip(marks, outlines, strict=True):
            color_index, arrow, reach = self.colormap.by_mark[mark.color], None, box
            if mark.outline and (
                corners := self._cells.polygon_around(moment.camera, mark.outline)
            ):
                lines.append(Polygon(corners, color_index, face.stroke))
            elif box:
                near = box.intersection(area.grown(2 * face.stroke))
                lines += [Outline(near, color_index, face.stroke)] if near.area else []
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
                label = _best_label(mark.text, at, arrow, own, taken, area, face)
                taken.append(label.box)
                labels += _label_shapes(
                    label, color_index, self.colormap.readable_on(color_index), face
                )
        return [*lines, *labels]

    def _outline(self, mark: Mark, camera: Camera) -> Box | None:
        """Return the box of the figure that a mark's cells lie in."""
        if not (cells := mark.outline):
            return None
        ends = (cells.x, cells.y), (cells.x + cells.width, cells.y + cells.height)
        corners = self._cells.polygon_around(camera, cells)
        xs, ys = zip(*corners or (self._cells.project(camera, *end) for end in ends), strict=True)
        left, top = (floor(min(edges) + _SLACK) for edges in (xs, ys))
        right, bottom = (ceil(max(edges) - _SLACK) for edges in (xs, ys))
        return Box(left, top, max(right - left, 1), max(bottom - top, 1))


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
    area: Box,
    face: Typeface,
) -> _Label:
    """Return the first place that covers nothing; or else the one that covers least, its own box
    last.
    """
    across, down = face.label_padding
    inside = area.grown(-face.gap) if area.grown(-face.gap).area else area
    best: tuple[tuple[int, int], _Label] | None = None
    for part in _NARROWER:
        lines = wrapped(text, max(1, inside.width // part - 2 * across), face.width)
        width = max(map(face.width, lines), default=0) + 2 * across
        size = Box(0, 0, width, len(lines) * face.line_height + 2 * down)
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
