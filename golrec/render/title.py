"""A title: large words over dimmed cells."""

from bisect import bisect_left
from functools import cache

from golrec.render.colormap import ON_DARK, ON_LIGHT, Colormap
from golrec.render.figure import Frames, ShapeLayer
from golrec.render.shapes import Shape, Typeface, Veil
from golrec.util.geometry import Box
from golrec.util.text import wrapped

_TITLE_WIDTH, _TITLE_HEIGHT = 0.8, 0.5  # shares of the box; phone apps cover the top and the bottom
_TITLE_EMS = 10  # across the picture, at least
_SMALLEST_TITLE = 10  # pixels to the em


class TitleLayer(ShapeLayer):
    """Large words in the middle of a box, over a veil, in the moments that have a title."""

    has_veil = True

    def __init__(self, box: Box, colormap: Colormap, typeface: Typeface) -> None:
        super().__init__(box, colormap, typeface)
        self._color_index = ON_DARK if colormap.theme.is_dark else ON_LIGHT
        self.soft_colors = (self._color_index,)
        self._shapes_of = cache(self._laid_out)

    def shapes(self, frames: Frames) -> list[Shape]:
        return self._shapes_of(title) if (title := frames[0].moment.title) else []

    def _laid_out(self, title: str) -> list[Shape]:
        """Return the title as large as fits without breaking a word, in lines of even length."""
        width = max(1, int(self.box.width * _TITLE_WIDTH))
        height = max(1, int(self.box.height * _TITLE_HEIGHT))
        size = min(self.box.width // _TITLE_EMS, self.box.height // 4)
        while True:
            face = self.typeface.resized(max(size, _SMALLEST_TITLE))
            lines = wrapped(title, width, face.width)
            widest_word = max(map(face.width, title.split()))
            fits = widest_word <= width and len(lines) * face.line_height <= height
            if fits or face.size <= _SMALLEST_TITLE:
                break
            size = size * 9 // 10
        widths = range(min(widest_word, width), width + 1)
        as_few = bisect_left(
            widths, True, key=lambda at: len(wrapped(title, at, face.width)) <= len(lines)
        )
        lines = wrapped(title, widths[as_few], face.width)
        block = self.box.resized(max(map(face.width, lines)), len(lines) * face.line_height)
        texts = face.centered(lines, block, self._color_index)
        return [Veil(self.box, block.resized(block.width + 4, block.height + 2)), *texts]
