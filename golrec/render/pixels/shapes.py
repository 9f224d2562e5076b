"""Shapes as pixels."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise, product
from math import ceil, floor

import numpy as np

from golrec.render.figure import ShapeLayer
from golrec.render.pixels.cells import beyond_straight, rounded_coverage
from golrec.render.pixels.palette import WHOLE, Palette, shares
from golrec.render.shapes import (
    ARROW_HALO,
    DIGIT_MIDDLE,
    VEIL_OPACITY,
    Arrow,
    Curve,
    GridLine,
    Numbers,
    Outline,
    Polygon,
    Polyline,
    Rectangle,
    Shape,
    Text,
    Veil,
)
from golrec.util import limits
from golrec.util.arrays import Array, Bytes, Ints, cropped, extent
from golrec.util.geometry import Box
from golrec.util.values import Color

_PEN_STEP = 0.5  # pixels between the dabs that make a chart's line


class ShapeDrawer:
    """The drawer of a layer's shapes over pixels, in place."""

    def __init__(self, layer: ShapeLayer, palette: Palette, pixels: Bytes) -> None:
        self._colors, self._font = layer.colormap.colors, layer.typeface.font
        self._palette, self._pixels, self._clip = palette, pixels, layer.box

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Text(x, y, words, color_index, size):
                    self._lay(self._font.coverage(words, size) / 255, x - size, y, color_index)
                case Rectangle(box, color_index, 0) | GridLine(box, color_index):
                    self._fill(box, color_index)
                case Rectangle(box, color_index, radius):
                    self._lay(_rounded(box, radius), box.x, box.y, color_index)
                case Outline(_, color_index):
                    for side in shape.sides():
                        self._fill(side, color_index)
                case Polygon():
                    self._polygon(shape)
                case Arrow():
                    self._arrow(shape)
                case Numbers():
                    self._numbers(shape)
                case Curve(line, color_index, right):
                    xs, ys, weights = _coverage_of(line)
                    end = xs.searchsorted(right)
                    self._scatter(xs[:end], ys[:end], weights[:end], color_index)
                case Veil(box, _, color_index):
                    under = cropped(self._pixels, box)
                    self._palette.veil(under, self._colors[color_index], VEIL_OPACITY)

    def _fill(self, box: Box, color_index: int) -> None:
        if (seen := box.intersection(self._clip)).area:
            self._paint(seen, self._colors[color_index], None)

    def _lay(self, coverage: Array, x: int, y: int, color_index: int) -> None:
        place = extent(coverage).moved(x, y)
        if (seen := place.intersection(self._clip)).area:
            self._paint(seen, self._colors[color_index], shares(coverage[seen.slices_in(place)]))

    def _paint(self, box: Box, color: Color, weights: Ints | None) -> None:
        """Lay a colour over a box, by its share of each pixel; without `weights`, wholly."""
        if weights is None:
            cropped(self._pixels, box)[:] = self._palette.index(color)
        else:
            self._palette.blend(cropped(self._pixels, box), color, weights)

    def _polygon(self, polygon: Polygon) -> None:
        (corners, color_index, stroke), (xs, ys) = polygon, zip(*polygon.corners, strict=True)
        box = Box.from_edges(floor(min(xs)), floor(min(ys)), ceil(max(xs)), ceil(max(ys)))
        box = box.grown(2 * stroke).intersection(self._clip)
        if not box.area:
            return
        across, down = np.arange(box.x, box.right) + 0.5, np.arange(box.y, box.bottom) + 0.5
        outside = np.full((box.height, box.width), -np.inf)
        for (x0, y0), (x1, y1) in pairwise((*corners, corners[0])):
            dx, dy = x1 - x0, y1 - y0
            beyond = np.add.outer((y0 - down) * dx, (across - x0) * dy)
            outside = np.maximum(outside, beyond / max(np.sqrt(dx * dx + dy * dy), 1e-9))
        self._lay(0.5 + np.minimum(outside, stroke - outside), box.x, box.y, color_index)

    def _arrow(self, arrow: Arrow) -> None:
        (left, right), (top, bottom) = map(sorted, zip(arrow.tail, arrow.tip, strict=True))
        box = Box.from_edges(floor(left), floor(top), ceil(right), ceil(bottom))
        box = box.grown(4 * arrow.stroke).intersection(self._clip)
        if box.area:
            outside = _distance_to(arrow, box)
            if arrow.has_head and not self._palette.transparent:
                self._lay(0.5 + ARROW_HALO - outside, box.x, box.y, 0)
            self._lay(0.5 - outside, box.x, box.y, arrow.color_index)

    def _numbers(self, numbers: Numbers) -> None:
        size = numbers.size
        coverage = self._font.coverage(numbers.words, size)
        rows, columns = np.nonzero(coverage)
        left = size + self._font.width(numbers.words, size) // 2
        xs = np.add.outer(numbers.xs, columns - left)
        ys = np.add.outer(numbers.ys, rows - round(size * DIGIT_MIDDLE))
        weights = np.broadcast_to(shares(coverage[rows, columns] * numbers.opacity / 255), xs.shape)
        self._scatter(xs, ys, weights, numbers.color_index)

    def _scatter(self, xs: Ints, ys: Ints, weights: Ints, color_index: int) -> None:
        """Lay a colour over single pixels, by its share of each."""
        clip = self._clip
        seen = (xs >= clip.x) & (xs < clip.right) & (ys >= clip.y) & (ys < clip.bottom)
        under = self._pixels[ys[seen], xs[seen]]
        self._palette.blend(under, self._colors[color_index], weights[seen])
        self._pixels[ys[seen], xs[seen]] = under


class KeptMarks(ShapeDrawer):
    """Marks that are drawn once, to be laid over many frames. Only soft edges are blended anew."""

    def __init__(
        self, layer: ShapeLayer, palette: Palette, like: Bytes, shapes: list[Shape]
    ) -> None:
        super().__init__(layer, palette, np.zeros_like(like))
        self._is_solid = np.zeros(like.shape, bool)
        self._coats: list[tuple[Box, Color, Ints]] = []
        self.draw(shapes)
        # Edges of one colour are blended together, unless one lies over another.
        depths, edges = np.zeros(like.shape, np.uint16), defaultdict(list)
        for box, color, weights in self._coats:
            ys, xs = soft = np.nonzero(weights * ~cropped(self._is_solid, box))
            cropped(depths, box)[soft] = depth = cropped(depths, box)[soft].max(initial=0) + 1
            edges[depth, color].append((ys + box.y, xs + box.x, weights[soft]))
        self._edges = [(key[1], np.hstack(edges[key])) for key in sorted(edges)]

    def _paint(self, box: Box, color: Color, weights: Ints | None) -> None:
        super()._paint(box, color, weights)
        cropped(self._is_solid, box)[...] |= weights is None or weights == WHOLE
        if weights is not None:
            self._coats.append((box, color, weights))

    def lay_over(self, pixels: Bytes) -> None:
        for color, (ys, xs, weights) in self._edges:
            self._palette.blend(under := pixels[ys, xs], color, weights)
            pixels[ys, xs] = under
        np.copyto(pixels, self._pixels, where=self._is_solid)


@lru_cache(2 * limits.CHART_LINES)
def _coverage_of(line: Polyline) -> tuple[Ints, Ints, Ints]:
    """Return the pixels that a line touches, from left to right, and its share of each."""
    xs, ys, ways = line.samples(_PEN_STEP)
    if line.dashes:
        is_dash = ways % sum(line.dashes) <= line.dashes[0] + _PEN_STEP
        xs, ys = xs[is_dash], ys[is_dash]
    reach = ceil(line.stroke / 2)
    left, top = floor(xs.min()) - reach, floor(ys.min()) - reach
    coverage = np.zeros((floor(xs.max()) + reach + 1 - left, floor(ys.max()) + reach + 1 - top))
    for dx, dy in product(range(-reach, reach + 1), repeat=2):
        columns, rows = np.floor(xs).astype(np.intp) + dx, np.floor(ys).astype(np.intp) + dy
        distance = np.sqrt((columns + 0.5 - xs) ** 2 + (rows + 0.5 - ys) ** 2)
        np.maximum.at(coverage, (columns - left, rows - top), line.stroke / 2 + 0.5 - distance)
    columns, rows = np.nonzero(coverage)
    return columns + left, rows + top, shares(coverage[columns, rows])


def _rounded(box: Box, radius: int) -> Array:
    down, across = (beyond_straight(np.arange(n) + 0.5, n, radius) for n in (box.height, box.width))
    return rounded_coverage(down, across, radius)


def _distance_to(arrow: Arrow, box: Box) -> Array:
    """Return the distance from the middle of each pixel to an arrow; below 0 within it."""
    (tip_x, tip_y), half = arrow.tip, arrow.head()[1]
    dx, dy = arrow.tail[0] - tip_x, arrow.tail[1] - tip_y
    length = max(np.sqrt(dx * dx + dy * dy), 1e-9)
    xs = np.arange(box.x, box.right) + 0.5 - tip_x
    ys = np.arange(box.y, box.bottom)[:, None] + 0.5 - tip_y
    back, aside = (xs * dx + ys * dy) / length, np.abs(xs * dy - ys * dx) / length
    along = back - np.clip(back, min(2 * half, length), length)
    shaft = np.sqrt(along * along + aside * aside) - arrow.stroke / 2
    head = np.maximum(back - 2 * half, (2 * aside - back) / np.sqrt(5))
    distance: Array = np.minimum(shaft, head)
    return distance
