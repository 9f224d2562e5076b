"""A chart of the population: axes that stay as they are, and a line for each panel that grows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from math import floor
from typing import NamedTuple

import numpy as np

from golrec.render.colormap import TEXT, Colormap, FigureColormap
from golrec.render.figure import FixedShapes, Frames, ShapeLayer
from golrec.render.shapes import Curve, GridLine, Polyline, Rectangle, Shape, Text, Typeface
from golrec.scene.timeline import Panel
from golrec.util.errors import InputError
from golrec.util.geometry import Box, ceil_div
from golrec.util.text import wrapped

_MOST_Y_TICKS = 4
_DASHES = (None, (3, 2.5), (0.1, 2.2), (7, 2.5))  # in strokes, once the colours have run out
_SYMBOLS = "*o+x#%@=&$~^abcdefghijkl"
_LEAST_PLOT = 4  # lines of text, across
_PLAIN_STEP = 10**6  # from ticks so far apart, numbers are written as 2e6


def _round_step(span: int, most: int) -> int:
    """Return 1, 2 or 5 times a power of ten, of which at `most` so many cover the span."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return int(next(step for step in steps if step * most >= span))


def _number(value: int, step: int) -> str:
    digits = str(value)
    if step < _PLAIN_STEP or not value:
        return f"{value:,}"
    return f"{digits[0]}.{digits[1:]}".rstrip("0").rstrip(".") + f"e{len(digits) - 1}"


class _Line(NamedTuple):
    """The populations of one of the panels."""

    panel: int
    state: int | None
    points: Sequence[tuple[int, int]]


class Chart:
    """The layout of a chart of some width. Its height does not depend on its numbers."""

    def __init__(
        self, face: Typeface, width: int, names: Sequence[str], rows: int, margin: int
    ) -> None:
        """`names` are for the legend, and may be empty. `rows` are the plot's."""
        self._face, self._rows, self._margin = face, rows, max(margin, face.padding)
        self._room = width - 2 * self._margin
        self._key = 2 * max(face.size, 1)  # the length of a line in the legend
        space, x, row = face.width(" "), face.width("Population    "), 0
        self._legend: list[tuple[int, int, str]] = []
        for name in filter(None, names):
            room = max(1, self._room - self._key - space)
            words = wrapped(name.replace("\n", " "), room, face.width)[0]
            if x + self._key + space + face.width(words) > self._room:
                x, row = 0, row + 1
            self._legend.append((x, row, words))
            x += self._key + face.width(f" {words}    ")
        self._plot_top = face.padding + (row + 1) * face.line_height + face.line_height // 2
        self.height = self._plot_top + (rows + 2) * face.line_height + max(face.padding, 1)

    def layers(
        self, box: Box, colormap: FigureColormap, panels: Sequence[Panel], of_first: Colormap
    ) -> list[ShapeLayer]:
        """Return the axes with their words, and the plot. `of_first` has a lone panel's colours."""
        face = self._face
        lines = [_Line(number, *each) for number, p in enumerate(panels) for each in p.populations]
        highest = max(1, *(population for line in lines for _, population in line.points))
        step = _round_step(highest, _MOST_Y_TICKS if face.size else 2)
        levels = range(0, ceil_div(highest, step) * step + 1, step)
        labels = [_number(level, step) for level in levels]
        left = box.x + self._margin + max(map(face.width, labels)) + max(face.padding, 1)
        width = box.right - self._margin - face.padding - 1 - left
        if width < _LEAST_PLOT * face.line_height:
            raise InputError(
                "the picture is too narrow for --chart; give a larger --width or --term", "chart"
            )
        area = Box(left, box.y + self._plot_top, width, self._rows * face.line_height)
        colors = colormap.lines
        if lines[-1].panel == 0 and lines[0].state is not None:  # the states of one world
            indices = (of_first.by_state[line.state] for line in lines)
            colors = [colormap.line_in(of_first.cell_colors[index]) for index in indices]
        is_strip = not all(panel.populations for panel in panels)
        plot = _Plot(area, colormap, face, levels, lines, colors, is_strip)
        shapes: list[Shape] = [Rectangle(box, 0)] if face.size else []
        for level, words in zip(levels, labels, strict=True):
            x = left - max(face.padding, 1) - face.width(words)
            shapes.append(self._text(x, floor(plot.y_of(level)) - face.line_height // 2, words))
        starts_differ = any(line.points[0][0] != plot.first for line in lines)
        shapes += self._generation_axis(plot, box, starts_differ)
        shapes += self._heading(box, plot)
        return [FixedShapes(box, colormap, face, shapes), plot]

    def _text(self, x: int, y: int, words: str) -> Text:
        return Text(x, y, words, TEXT, self._face.size)

    def _generation_axis(self, plot: _Plot, box: Box, starts_differ: bool) -> Iterator[Shape]:
        face, area, first, last = self._face, plot.area, plot.first, plot.last
        top = plot.box.bottom
        for most in range(8, 0, -1):
            step = _round_step(last - first, most)
            widest = face.width(f"{_number(last // step * step, step)}    ")
            if step * area.width >= widest * (last - first):
                break
        labels: list[Text] = []
        for tick in range(ceil_div(first, step) * step, last + 1, step) or [first]:
            words = _number(tick, step)
            rightmost = box.right - face.padding - face.width(words)
            x = max(min(round(plot.x_of(tick)) - face.width(words) // 2, rightmost), box.x)
            if labels and labels[-1].x + face.width(f"{labels[-1].words} ") > x:
                labels.pop()  # the last is pushed onto it by the picture's edge
            labels.append(self._text(x, top, words))
        yield from labels
        label = "Generation of the first panel" if starts_differ else "Generation"
        middle = area.x + (area.width - face.width(label)) // 2
        yield self._text(max(middle, box.x), top + face.line_height, label)

    def _heading(self, box: Box, plot: _Plot) -> Iterator[Shape]:
        face = self._face
        left, top = box.x + self._margin, box.y + face.padding
        yield self._text(left, top, "Population")
        for (x, row, words), curve in zip(self._legend, plot.curves, strict=False):
            x, y = left + x, top + row * face.line_height
            xs, ys = np.array([x, x + self._key - 0.5]), np.full(2, y + face.line_height / 2)
            yield curve._replace(line=replace(curve.line, xs=xs, ys=ys), right=box.right)
            yield self._text(x + self._key + face.width(" "), y, words)


class _Plot(ShapeLayer):
    """The grid and the lines of a chart, up to the generation that shows."""

    is_opaque = True

    def __init__(
        self,
        area: Box,
        colormap: FigureColormap,
        face: Typeface,
        levels: range,
        lines: Sequence[_Line],
        colors: Sequence[int],
        is_whole: bool,
    ) -> None:
        """A strip has no one time, so its plot `is_whole`."""
        self._lines, self._colors, self._is_whole = lines, colors, is_whole
        self._radius = face.stroke + 2 if face.size else 0  # of the dot at a line's end
        super().__init__(area.grown(self._radius), colormap, face)
        self.area, self._top = area, levels[-1]
        # Each panel has its own start, and the axis counts as the first does.
        self.first = lines[0].points[0][0]
        self.last = max(lines[0].points[-1][0], self.first + 1)
        self._grid: list[Shape] = [
            GridLine(Box(area.x, floor(self.y_of(level)), area.width, 1), colormap.faint)
            for level in (levels if face.size else levels[:1])
        ]
        self._grid.append(GridLine(area._replace(width=1), colormap.faint))
        self.curves = [self._curve(number, line.points) for number, line in enumerate(lines)]
        self.soft_colors = [colormap.faint, *(curve.color_index for curve in self.curves)]

    def x_of(self, generation: int) -> float:
        first, last = self.first, self.last
        return self.area.x + 0.5 + (generation - first) * (self.area.width - 1) / (last - first)

    def y_of(self, population: int) -> float:
        return self.area.bottom - 0.5 - population * (self.area.height - 1) / self._top

    def _curve(self, number: int, points: Sequence[tuple[int, int]]) -> Curve:
        shift = self.first - points[0][0]
        xs = np.array([self.x_of(generation + shift) for generation, _ in points])
        ys = np.array([self.y_of(population) for _, population in points])
        lap, color = divmod(number, len(self._colors))
        stroke, dashes = max(2, self.typeface.size / 8), _DASHES[lap % len(_DASHES)]
        pattern = dashes and (dashes[0] * stroke, dashes[1] * stroke)
        line = Polyline(xs.round(2), ys.round(2), stroke, pattern, _SYMBOLS[number])
        return Curve(line, self._colors[color], self.box.right)

    def shapes(self, frames: Frames) -> list[Shape]:
        if self._is_whole:
            return [*self._grid, *self.curves]
        x = floor(self.x_of(frames[0].moment.generation))
        shapes = [*self._grid, *(curve._replace(right=x + 1) for curve in self.curves)]
        if not self._radius:  # a terminal has no dots
            return shapes
        for curve, (panel, state, _) in zip(self.curves, self._lines, strict=True):
            by_state = frames[panel].by_state
            count = frames[panel].population if by_state is None else int(by_state[state])
            dot = Box(x, floor(self.y_of(count)), 1, 1).grown(self._radius)
            shapes.append(Rectangle(dot, curve.color_index, self._radius))
        return shapes
