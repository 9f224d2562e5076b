"""Where a panel's dots lie among the characters of a terminal."""

from abc import abstractmethod
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from golrec.render.colormap import Colormap
from golrec.render.figure import CellLayer
from golrec.render.frames import NO_COUNT, Frame
from golrec.render.pixels.cells import dot_grids
from golrec.render.shapes import Point
from golrec.render.text.glyphs import BORN, DIES, GLYPH_SETS, as_glyphs, enlarged, pooled
from golrec.render.text.screen import Screen
from golrec.scene.camera import Camera, Exact
from golrec.scene.options import TerminalOptions
from golrec.scene.timeline import Moment, Panel
from golrec.util.arrays import Array, Bytes
from golrec.util.geometry import Box, Window, ceil_div

_GAP_FROM = 3  # times its usual size, from which a counted cell stands apart from the next


class GlyphGrid(NamedTuple):
    """How a camera's cells lie on the screen."""

    window: Window
    glyphs: str
    pooling: int = 1  # the window's dots along the side of a glyph's dot
    magnification: int = 1  # or the other way round

    @property
    def cells_per_dot(self) -> int:
        return self.window.cells_per_dot * self.pooling

    @property
    def size(self) -> tuple[int, int]:
        """The columns and rows that it takes."""
        dots = (ceil_div(side, self.cells_per_dot) for side in self.window.box.size)
        return GLYPH_SETS[self.glyphs].size_for(*(n * self.magnification for n in dots))


class GlyphCells(CellLayer):
    """A panel's cells in a terminal. A subclass chooses the grid for each camera."""

    def __init__(self, box: Box, colormap: Colormap, number: int, in_color: bool) -> None:
        super().__init__(box, colormap, number)
        self._in_color = in_color

    @abstractmethod
    def grid(self, camera: Camera) -> GlyphGrid: ...

    @property
    def is_centered(self) -> bool:
        """Whether a view that does not fill the box is in its middle, and not in its corner."""
        return False

    def windows(self, moment: Moment) -> list[Window]:
        return [self.grid(moment.camera).window]

    def project(self, camera: Camera, x: Exact, y: Exact) -> Point:
        grid = self.grid(camera)
        glyph_set, cells, shown = GLYPH_SETS[grid.glyphs], grid.window.box, self._shown(grid)
        dots = Fraction(grid.magnification, grid.cells_per_dot)
        column = (x - cells.x) * dots * glyph_set.columns / glyph_set.across
        row = (y - cells.y) * dots / glyph_set.down
        return float(self.box.x + column - shown.x), float(self.box.y + row - shown.y)

    def screen(self, frame: Frame) -> Screen:
        """Return the characters of its box."""
        grid = self.grid(frame.moment.camera)
        dots, counts = frame.color_indices[grid.window], frame.counts.get(grid.window)
        if grid.pooling > 1:
            dots, counts = pooled(dots, grid.pooling, grid.pooling), None
        return self._glyphs(dots, counts, grid).framed(self._shown(grid))

    def _glyphs(self, dots: Bytes, counts: Array | None, grid: GlyphGrid) -> Screen:
        """Return dots as glyphs, with any counts and fates."""
        colormap, in_color = self.colormap, self._in_color
        glyph_set, times = GLYPH_SETS[grid.glyphs], grid.magnification
        color_indices = enlarged(dots, times)
        if counts is not None:
            side = times - 1 if times >= _GAP_FROM else times
            # None shows under a cursor.
            known = np.where(dots < len(colormap.cell_colors), counts, NO_COUNT)
            counts = np.full(color_indices.shape, NO_COUNT)
            counts[side // 2 :: times, (side - 1) // 2 :: times] = known
            if side < times:
                color_indices[side::times] = color_indices[:, side::times] = 0
        screen = as_glyphs(color_indices, grid.glyphs, colormap, in_color)
        if not glyph_set.has_characters_for_cells:
            return screen
        span = glyph_set.columns
        first, last = screen.characters[:, ::span], screen.characters[:, span - 1 :: span]
        if colormap.look.fates and not in_color:
            for part in (first, last):
                part[color_indices == colormap.dies] = ord(DIES)
                part[color_indices == colormap.born] = ord(BORN)
        if counts is not None:
            counted = counts != NO_COUNT
            if in_color:
                readable = np.array([*map(colormap.readable_on, range(len(colormap.cell_colors)))])
                where = counted.repeat(span, axis=1)
                screen.background[where] = under = color_indices.repeat(span, axis=1)[where]
                screen.foreground[where] = readable[under]
                first[counted] = ord(" ")
            first[counts > 9] = ord("0") + counts[counts > 9] // 10 % 10
            last[counted] = ord("0") + counts[counted] % 10
            last[counts >= 10**span] = ord("*")
        return screen

    def _shown(self, grid: GlyphGrid) -> Box:
        """Return the part of a grid's characters that lies in the box."""
        if self.is_centered and grid.magnification == 1:
            return Box(0, 0, *grid.size).resized(*self.box.size)
        return Box(0, 0, *self.box.size)


class FittedCells(GlyphCells):
    """A panel's cells in one glyph set, with as many in a dot as the camera's view needs."""

    def __init__(
        self, box: Box, colormap: Colormap, number: int, panel: Panel, terminal: TerminalOptions
    ) -> None:
        super().__init__(box, colormap, number, terminal.colors != "none")
        self._panel, self._glyph_name = panel, terminal.glyphs
        self._zooms = len(panel.camera_stops) > 1
        self._last: tuple[Camera, GlyphGrid] | None = None

    @property
    def is_centered(self) -> bool:
        # Labels need room on all sides of a view that is set.
        return not self._zooms and bool(self._panel.marks or not self._panel.is_view_set)

    def grid(self, camera: Camera) -> GlyphGrid:
        if not self._last or self._last[0] != camera:
            self._last = camera, self._fitted(camera)
        return self._last[1]

    def _fitted(self, camera: Camera) -> GlyphGrid:
        (box, dot), name = terminal_window(self._panel, camera), self._glyph_name
        room = GLYPH_SETS[name].dots_in(*self.box.size)
        pooling = max(1, *(ceil_div(side, dot * n) for side, n in zip(box.size, room, strict=True)))
        if not self._zooms:
            return GlyphGrid(Window(box, dot), name, pooling)
        # The screen is filled, with dots that keep their place in the world as the camera moves.
        size, times = dot * pooling, magnification(camera, room)
        x, y = (
            ceil(edge + (side - Fraction(n * size, times)) / 2) // size * size
            for edge, side, n in zip(camera.corner, camera.size, room, strict=True)
        )
        across, down = (ceil_div(n, times) * size for n in room)
        if dot > 1:  # a quadtree's squares begin one row down
            y += 1
        return GlyphGrid(Window(Box(x, y, across, down), dot), name, pooling, times)


def terminal_window(panel: Panel, camera: Camera) -> Window:
    """Return a camera's cells in the dots of its picture, for which the colormap has shades."""
    box, dot = panel.terminal_view or camera.box, dot_grids(panel, camera)[0].window.cells_per_dot
    return Window(Box(box.x, box.y, *(ceil_div(side, dot) * dot for side in box.size)), dot)


def magnification(camera: Camera, room: tuple[int, int]) -> int:
    """Return how many times the camera's cells fit into so many dots, each way."""
    return max(1, min(n // max(side, 1) for side, n in zip(camera.box.size, room, strict=True)))
