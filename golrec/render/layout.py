"""Where the cells, the band and the marks go, in pixels or in characters."""

from collections.abc import Sequence
from math import isqrt

from golrec.render.band import Band, legend_of
from golrec.render.frame import Frame
from golrec.render.labels import Projection, mark_shapes
from golrec.render.look import Look
from golrec.render.shapes import Shape, Typeface
from golrec.scene.options import CameraOptions
from golrec.util.font import Font, line_height
from golrec.util.geometry import Box
from golrec.util.text import columns

_SMALLEST_TEXT, _LINES_ACROSS = 16, 28  # pixels to the em; ems across a square picture
_SMALL_PRINT = 0.8  # of the status line and the legend, beside a caption


class Characters:
    """A terminal's text."""

    size = padding = gap = 0
    line_height = stroke = 1
    label_padding, swatch = (1, 0), (1, 1)

    def width(self, text: str) -> int:
        return columns(text)


class Pixels:
    """A picture's text, at one size."""

    def __init__(self, font: Font, size: int) -> None:
        self._font, self.size, self.line_height = font, size, line_height(size)
        self.padding, self.gap, self.stroke = size // 2, size // 4, max(2, round(size / 7))
        self.label_padding, self.swatch = (size // 2, size // 10), (3 * size // 4,) * 2

    def width(self, text: str) -> int:
        return self._font.width(text, self.size)


class Layout:
    def __init__(
        self, look: Look, face: Typeface, band: Band, size: tuple[int, int], cells: tuple[int, int]
    ) -> None:
        """The `cells` are centred in what the band leaves of the `size`."""
        self._look, self._face, self._band = look, face, band
        self.whole = Box(0, 0, *size)
        self.band_box = Box(0, size[1] - band.height, size[0], band.height)
        self.above_band = Box(0, 0, size[0], self.band_box.y)
        self.area = Box((size[0] - cells[0]) // 2, (self.band_box.y - cells[1]) // 2, *cells)

    def band_shapes(self, frame: Frame) -> list[Shape]:
        return self._band.shapes(frame, self.band_box.y) if self._band.height else []

    def mark_shapes(self, frame: Frame, project: Projection) -> list[Shape]:
        marks = frame.moment.marks
        return mark_shapes(marks, project, self.above_band, self._face, self._look) if marks else []


def picture_band(
    look: Look, font: Font, captions: Sequence[str], asked: CameraOptions, cells: tuple[int, int]
) -> tuple[Band, Pixels]:
    """The band and the typeface of a picture. Its text grows with it."""
    width, height = asked.width or cells[0], asked.height or cells[1]
    # A width that follows from the height would follow from the text's size too.
    area = height * (width if asked.width or not asked.height else height * 4 // 3)
    face = Pixels(font, max(_SMALLEST_TEXT, round(isqrt(area) / _LINES_ACROSS)))
    small = Pixels(font, max(_SMALLEST_TEXT - 2, round(face.size * _SMALL_PRINT)))
    return Band((face, small), width, captions, bool(look.options.status), legend_of(look)), face
