"""Frames as screens of characters: the terminal of a recording, or the player's cells."""

from collections.abc import Sequence
from math import ceil

from golrec.render import glyphs
from golrec.render.frame import Frame, Window
from golrec.render.glyphs import GLYPH_SETS, TEXT, Screen
from golrec.render.layout import Band, Layout
from golrec.render.look import Look
from golrec.scene.camera import Camera
from golrec.scene.options import TerminalOptions
from golrec.scene.timeline import Moment, Picture
from golrec.util import limits
from golrec.util.arrays import extent
from golrec.util.errors import InputError
from golrec.util.geometry import Box, ceil_div
from golrec.util.text import columns

_USUAL_MOST = 200, 60  # for a view that the user did not give
_STATUS_COLUMNS = 34


class _Characters:
    line_height, padding = 1, 0

    def width(self, text: str) -> int:
        return columns(text)


class Console:
    def __init__(
        self,
        look: Look,
        picture: Picture,
        options: TerminalOptions,
        own_view: bool,
        finer_glyphs: Sequence[str] = (),
    ) -> None:
        """Without `options.term`, it is just large enough for the picture's dots."""
        self.look, self._picture, self._own_view = look, picture, own_view
        self._in_color = options.colors != "none"
        self._ladder = finer_glyphs or (options.glyphs,)
        status, size, glyph_set = (
            look.options.status is not False,
            options.term,
            GLYPH_SETS[options.glyphs],
        )
        most = size or ((limits.TERMINAL_SIDE,) * 2 if own_view else _USUAL_MOST)
        opening = picture.rests[0]
        dot = ceil(1 / picture.scale(opening))
        dots = int(opening.width // dot), int(opening.height // dot)
        least = _STATUS_COLUMNS if status or any(picture.captions) else 1
        width = most[0] if size else min(max(glyph_set.size_for(*dots)[0], least), most[0])
        band = Band(_Characters(), width, picture.captions, status)
        if most[1] <= band.height:
            raise InputError("--term leaves no row for the cells; add rows, or give --no-status")
        room = glyph_set.dots_in(most[0], most[1] - band.height)
        self._pooling = max(ceil_div(dots[0], room[0]), ceil_div(dots[1], room[1]))
        self._pooling = 1 if len(picture.rests) > 1 else self._pooling
        self.cells_per_dot = self._pooling * dot
        needed = glyph_set.size_for(*(ceil_div(side, self._pooling) for side in dots))
        if not size and not any(picture.captions):
            width = max(needed[0], least)
            band = Band(_Characters(), width, picture.captions, status)
        self.columns, self.rows = size or (width, needed[1] + band.height)
        cell_rows = self.rows - band.height
        self.layout = Layout((self.columns, cell_rows), self.columns, cell_rows, band)

    def _fit(self, camera: Camera) -> tuple[Window, str]:
        if len(self._ladder) == 1 and len(self._picture.rests) == 1:
            return Window(camera.box, self.cells_per_dot // self._pooling), self._ladder[0]
        box = camera.box
        for name in self._ladder:
            across, down = GLYPH_SETS[name].dots_in(*self.layout.area[2:])
            if (size := max(ceil_div(box.width, across), ceil_div(box.height, down))) == 1:
                break
        return Window(box, size), name

    def windows(self, moment: Moment) -> list[Window]:
        return [self._fit(moment.camera)[0]]

    def draw(self, frame: Frame) -> Screen:
        window, glyph_set = self._fit(frame.moment.camera)
        inks = frame.inks[window]
        if self._pooling > 1:
            inks = glyphs.pooled(inks, self._pooling, self._pooling)
        cells = glyphs.draw(inks, glyph_set, self.look, self._in_color)
        place = extent(cells.characters).resized(*self.layout.area[2:])
        cells = cells.framed(Box(0, 0, *place[2:]) if self._own_view else place)
        lines = [("", TEXT)] * self.layout.band_box.height
        for _, row, words in self.layout.texts(frame):
            lines[row - self.layout.band_box.y] = words, TEXT
        return glyphs.stacked(cells, glyphs.text_rows(lines, self.columns))
