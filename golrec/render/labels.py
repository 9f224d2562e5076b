"""The one placer of labels: of some candidate places, it takes the first that covers least."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from math import floor
from typing import NamedTuple

from golrec.render.shapes import Arrow, Point, Rectangle, Shape, Typeface
from golrec.util.geometry import Box
from golrec.util.text import wrapped

ABOVE, BELOW, LEFT, RIGHT = SIDES = range(4)
_NARROWER = (1, 2, 4)  # a label may wrap to this part of the picture's width, to fit beside a box
_MOST_SLIDES = 400  # places that are tried


class Label(NamedTuple):
    """A mark's text in lines, and its box."""

    box: Box
    lines: list[str]

    def shapes(self, face: Typeface, color_index: int, text_index: int) -> Iterator[Shape]:
        box, (side_padding, top_padding) = self.box, face.label_padding
        yield Rectangle(box, color_index, side_padding // 2)
        yield from face.centered(self.lines, box.moved(0, top_padding), text_index)


def best_of(candidates: Iterable[Label], cost: Callable[[Box], tuple[float, ...]]) -> Label:
    """Return the first candidate that costs nothing, or else the first that costs least."""
    tried = []
    for label in candidates:
        if not any(its_cost := cost(label.box)):
            return label
        tried.append((its_cost, label))
    return min(tried, key=lambda pair: pair[0])[1]


def covered(box: Box, others: Iterable[Box]) -> int:
    """Return the area that a box covers of others."""
    return sum(box.intersection(other).area for other in others)


def spot(point: Point) -> Box:
    x, y = point
    return Box(floor(x), floor(y), 1, 1)


def moved_into(box: Box, area: Box) -> Box:
    x, y = min(box.x, area.right - box.width), min(box.y, area.bottom - box.height)
    return box._replace(x=max(x, area.x), y=max(y, area.y))


class Places:
    """The candidate places of labels, all within a picture, and the best first."""

    def __init__(self, picture: Box, face: Typeface) -> None:
        inside = picture.grown(-face.gap)
        self._picture, self._inside, self._face = picture, inside if inside.area else picture, face

    def near(
        self, text: str, at: Box | None, arrow: Arrow | None, own: Box | None
    ) -> Iterator[Label]:
        """Yield the places on a cell, at an arrow's tail, around a box, or else along the top."""
        inside, gap = self._inside, self._face.gap
        for part in _NARROWER:
            size, lines = self._sized(text, inside.width // part)
            if part > 1 and size.height > inside.height:
                return
            boxes = [at.resized(*size.size)] if at else []
            if arrow:
                sides = _side_behind(arrow), *SIDES
                boxes += [_beside(spot(arrow.tail), side, size, 0) for side in sides]
            if own:
                seen = own.intersection(inside.grown(gap + size.side))
                boxes += [_beside(seen, side, size, gap) for side in SIDES]
            if not boxes:
                top = inside.resized(*size.size)._replace(y=inside.y)
                boxes = [top.moved(0, y) for y in range(0, inside.height, size.height + gap)]
            yield from (Label(moved_into(box, inside), lines) for box in boxes)

    def beside(self, text: str, own: Box, side: int, steps: int, at: Box | None = None) -> Label:
        """Return the place at one side of a box, so many times its height further away."""
        size, lines = self._sized(text, self._inside.width)
        gap = self._face.gap + steps * size.height
        seen = own.intersection(self._picture)
        place = at.resized(*size.size) if at else _beside(seen, side, size, gap)
        return Label(moved_into(place, self._inside), lines)

    def slid(self, label: Label, obstacles: Sequence[Box]) -> Iterator[Label]:
        """Yield a label's own place, and then the nearest that lie just past some obstacle."""
        yield label
        box, gap = label.box, self._face.gap
        xs, ys = {box.x}, {box.y}
        for obstacle in obstacles:
            xs |= {obstacle.x - gap - box.width, obstacle.right + gap}
            ys |= {obstacle.y - gap - box.height, obstacle.bottom + gap}
        places = {moved_into(box._replace(x=x, y=y), self._inside) for x, y in product(xs, ys)}
        nearest = sorted(places, key=lambda at: (abs(at.x - box.x) + abs(at.y - box.y), at))
        yield from (label._replace(box=place) for place in nearest[:_MOST_SLIDES])

    def _sized(self, text: str, room: int) -> Label:
        """Return a label at the origin, wrapped to fit a width."""
        face, (across, down) = self._face, self._face.label_padding
        lines = wrapped(text, max(1, room - 2 * across), face.width)
        width = max(map(face.width, lines), default=0) + 2 * across
        return Label(Box(0, 0, width, len(lines) * face.line_height + 2 * down), lines)


def _side_behind(arrow: Arrow) -> int:
    """Return the side of its tail at which a label seems to send an arrow out."""
    (x0, y0), (x1, y1) = arrow.tail, arrow.tip
    if abs(x1 - x0) > abs(y1 - y0):
        return LEFT if x1 > x0 else RIGHT
    return ABOVE if y1 > y0 else BELOW


def _beside(box: Box, side: int, size: Box, gap: int) -> Box:
    middle = box.resized(*size.size)
    if side in (ABOVE, BELOW):
        return middle._replace(y=box.y - gap - size.height if side == ABOVE else box.bottom + gap)
    return middle._replace(x=box.x - gap - size.width if side == LEFT else box.right + gap)
