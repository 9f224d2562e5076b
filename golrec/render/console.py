"""Frames as the screens of a recording's terminal."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from golrec.render import glyphs
from golrec.render.band import Band, legend_of
from golrec.render.characters import CharacterDrawer, cell_screen
from golrec.render.frame import Frame, Window, layers_of
from golrec.render.glyphs import GLYPH_SETS
from golrec.render.labels import Projection
from golrec.render.layout import Characters, Layout
from golrec.render.look import Look
from golrec.render.screen import Screen
from golrec.render.shapes import Point
from golrec.scene.camera import Camera, Exact
from golrec.scene.options import TerminalOptions
from golrec.scene.timeline import Moment, Picture
from golrec.util import limits
from golrec.util.arrays import extent
from golrec.util.errors import InputError
from golrec.util.geometry import Box, ceil_div

_USUAL_MOST = 200, 60  # for a view that the user did not give
_LEAST_FOR_TEXT = 34  # columns
_LEAST_FOR_MARKS = 64, 12  # columns and rows


class Fit(NamedTuple):
    """How a camera's cells lie on the screen."""

    window: Window
    glyphs: str
    pooling: int = 1  # the window's dots along the side of a glyph's dot
    magnification: int = 1  # or the other way round

    @property
    def cells_per_dot(self) -> int:
        return self.window.cells_per_dot * self.pooling


def terminal_band(look: Look, width: int, captions: Sequence[str], in_color: bool) -> Band:
    status = look.options.status is not False
    return Band((Characters(), Characters()), width, captions, status, legend_of(look, in_color))


class Console:
    def __init__(
        self,
        look: Look,
        picture: Picture,
        options: TerminalOptions,
        from_corner: bool,
        ladder: Sequence[str] = (),
        only_view: Box | None = None,
    ) -> None:
        """The cells are centred, unless they begin `from_corner`. With a `ladder` of glyph sets,
        a wider camera gets a finer set, as in the player. The `only_view` stands for a camera
        that was widened for hexagons."""
        self._only_view = only_view
        self._fitted: tuple[Camera, Fit] | None = None
        self._look, self._picture, self._ladder = look, picture, ladder
        self._in_color, self._glyphs = options.colors != "none", options.glyphs
        self._zooms = len(picture.rests) > 1 and not ladder
        self._from_corner = self._zooms or (from_corner and not look.of_marks)  # labels need room
        self.columns, self.rows = options.term or self._size_needed(from_corner)
        band = terminal_band(look, self.columns, picture.captions, self._in_color)
        if self.rows <= band.height:
            raise InputError("--term leaves no row for the cells; add rows, or give --no-status")
        cells = self.columns, self.rows - band.height
        self._layout = Layout(look, Characters(), band, (self.columns, self.rows), cells)
        self._shapes = CharacterDrawer(look, self._in_color, options.glyphs != "ascii")

    def _size_needed(self, own_view: bool) -> tuple[int, int]:
        """Just enough for the widest view."""
        look, picture, glyph_set = self._look, self._picture, GLYPH_SETS[self._glyphs]
        camera = max(picture.rests, key=lambda rest: rest.width)
        dot = self._dot_for(camera)
        box = self._only_view or camera.box
        dots = ceil_div(box.width, dot), ceil_div(box.height, dot)
        most = (limits.TERMINAL_SIDE,) * 2 if own_view and not self._zooms else _USUAL_MOST
        has_text = look.options.status is not False or any(picture.captions)
        least = _LEAST_FOR_MARKS if look.of_marks else (_LEAST_FOR_TEXT if has_text else 1, 1)
        columns = most[0]
        for _ in range(2):  # the text's rows depend on the columns, which depend on the rows left
            text_rows = terminal_band(look, columns, picture.captions, self._in_color).height
            room = glyph_set.dots_in(most[0], max(most[1] - text_rows, 1))
            pooling = max(map(ceil_div, dots, room))
            needed = glyph_set.size_for(*(ceil_div(side, pooling) for side in dots))
            columns, rows = map(max, needed, least)
        rows += terminal_band(look, columns, picture.captions, self._in_color).height
        limits.check(rows, limits.TERMINAL_SIDE, "rows in the terminal", "shorten the caption")
        return columns, rows

    def _dot_for(self, camera: Camera) -> int:
        """The picture's, whose inks the look has. A terminal pools them further."""
        return layers_of(self._picture, camera)[0].window.cells_per_dot

    def fit(self, camera: Camera) -> Fit:
        if not self._fitted or self._fitted[0] != camera:
            self._fitted = camera, self._fit(camera)
        return self._fitted[1]

    def _fit(self, camera: Camera) -> Fit:
        if self._ladder:
            return self._fit_on_ladder(camera)
        box, dot, name = self._only_view or camera.box, self._dot_for(camera), self._glyphs
        room = GLYPH_SETS[name].dots_in(*self._layout.area[2:])
        pooling = max(1, *(ceil_div(side, dot * n) for side, n in zip(box[2:], room, strict=True)))
        if not self._zooms:
            sides = (ceil_div(side, dot) * dot for side in box[2:])
            return Fit(Window(Box(box.x, box.y, *sides), dot), name, pooling)
        # The screen is filled, with dots that keep their place in the world as the camera moves.
        size, times = dot * pooling, magnification(camera, room)
        x, y = (
            ceil(edge + (side - Fraction(n * size, times)) / 2) // size * size
            for edge, side, n in zip(camera[:2], camera[2:], room, strict=True)
        )
        across, down = (ceil_div(n, times) * size for n in room)
        # A quadtree's squares begin one row down.
        return Fit(Window(Box(x, y + (dot > 1), across, down), dot), name, pooling, times)

    def _fit_on_ladder(self, camera: Camera) -> Fit:
        for name in self._ladder:
            room = GLYPH_SETS[name].dots_in(*self._layout.area[2:])
            if (size := max(map(ceil_div, camera.box[2:], room))) <= 1:
                break
        box, times = camera.box, max(1, room[1] // camera.height)
        if times > 1:
            box = Box(box.x, box.y, *(ceil_div(n, times) for n in room))
        return Fit(Window(box, max(size, 1)), name, 1, times)

    def windows(self, moment: Moment) -> list[Window]:
        return [self.fit(moment.camera).window]

    def draw(self, frame: Frame) -> Screen:
        layout, fit = self._layout, self.fit(frame.moment.camera)
        inks, counts = frame.inks[fit.window], frame.counts.get(fit.window)
        if fit.pooling > 1:
            inks, counts = glyphs.pooled(inks, fit.pooling, fit.pooling), None
        cells = cell_screen(inks, counts, fit.glyphs, self._look, self._in_color, fit.magnification)
        place = extent(cells.characters).resized(*layout.area[2:])
        if self._from_corner or fit.magnification > 1:
            place = place._replace(x=0, y=0)
        screen = cells.framed(place).framed(layout.whole)
        if frame.moment.marks:
            screen = Screen(*(layer.copy() for layer in screen))
            marks = layout.mark_shapes(frame, projection(fit, place[:2]))
            self._shapes.draw(screen, marks, layout.above_band)
        if band := layout.band_shapes(frame):
            self._shapes.draw(screen, band, layout.band_box)
        return screen


def magnification(camera: Camera, room: tuple[int, int]) -> int:
    """How many times the camera's cells fit into so many dots, each way."""
    return max(1, min(n // max(side, 1) for side, n in zip(camera.box[2:], room, strict=True)))


def projection(fit: Fit, corner: tuple[int, int] = (0, 0)) -> Projection:
    """From the world to a screen that begins at that character of the cells."""
    glyph_set, box = GLYPH_SETS[fit.glyphs], fit.window.box
    dots = Fraction(fit.magnification, fit.cells_per_dot)

    def project(x: Exact, y: Exact) -> Point:
        column = (x - box.x) * dots * glyph_set.columns / glyph_set.across
        return float(column - corner[0]), float((y - box.y) * dots / glyph_set.down - corner[1])

    return project
