"""The terminal of a recording: its size, and where the cells and the text go in it."""

import unicodedata

from golrec.render import glyphs
from golrec.render.ansi import AnsiWriter
from golrec.render.glyphs import GLYPH_SETS, TEXT, Screen
from golrec.render.lettering import status_texts
from golrec.render.look import Look
from golrec.render.painter import Frame
from golrec.util import limits
from golrec.util.arrays import extent
from golrec.util.errors import InputError
from golrec.util.geometry import Box, ceil_div
from golrec.util.text import wrapped

_USUAL_MOST = 200, 60  # for a view that the user did not give
_STATUS_COLUMNS = 34


class Console:
    def __init__(self, look: Look, dots: tuple[int, int], size: tuple[int, int] | None) -> None:
        """Without a `size`, it is just large enough for `dots`."""
        options = look.options
        self.look = look
        self.in_color = options.colors != "none"
        # A recording must not depend on the terminal in which it is made.
        self.writer = AnsiWriter(look, "truecolor" if options.colors == "auto" else options.colors)
        self._own_view = isinstance(options.view, Box)
        self._status = options.status is not False
        most = size or ((limits.TERMINAL_SIDE,) * 2 if self._own_view else _USUAL_MOST)
        limits.check(max(most), limits.TERMINAL_SIDE, "columns or rows in --term")
        glyph_set = GLYPH_SETS[options.glyphs]
        caption = unicodedata.normalize("NFC", options.caption)
        least = _STATUS_COLUMNS if self._status or caption else 1
        width = most[0] if size else min(max(glyph_set.size_for(*dots)[0], least), most[0])
        self._caption = wrapped(caption, width)
        text_rows = len(self._caption) + self._status
        if most[1] <= text_rows:
            raise InputError("--term leaves no row for the cells; add rows, or give --no-status")
        room = glyph_set.dots_in(most[0], most[1] - text_rows)
        self.zoom = max(ceil_div(dots[0], room[0]), ceil_div(dots[1], room[1]))
        needed = glyph_set.size_for(ceil_div(dots[0], self.zoom), ceil_div(dots[1], self.zoom))
        if not size and not caption:
            width = max(needed[0], least)
        self.columns, self.rows = size or (width, needed[1] + text_rows)
        self._cell_rows = self.rows - text_rows

    def draw(self, frame: Frame) -> Screen:
        inks = frame.inks[:-1, :-1] if frame.offset else frame.inks
        if self.zoom > 1:
            inks = glyphs.pooled(inks, self.zoom, self.zoom)
        cells = glyphs.draw(inks, frame.glyphs, self.look, self.in_color)
        place = extent(cells.characters).resized(self.columns, self._cell_rows)
        cells = cells.framed(place._replace(x=0, y=0) if self._own_view else place)
        lines = list(self._caption)
        if self._status:
            texts = status_texts(frame.generation, frame.population)
            lines.append(next((text for text in texts if len(text) <= self.columns), texts[-1]))
        return glyphs.stacked(
            cells, glyphs.text_rows([(line, TEXT) for line in lines], self.columns)
        )
