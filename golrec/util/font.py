"""Text as shades of coverage, at any size."""

from __future__ import annotations

import io
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np

from golrec.util import bidi
from golrec.util.arrays import Bytes, bounding_box
from golrec.util.errors import InputError
from golrec.util.files import check_readable, failing_as

_BUILT_IN = ("sans-128.pcf.gz", "10x20.pcf.gz")
_MASTER_SIZES = (128, 20)  # pixels to the em; a bitmap font opens at its own size only
_LINE_SPACING = 1.35  # ems, of which one is above the baseline
_SUBPIXELS = 4  # letters are placed more finely than pixels, or their spacing would be uneven
_STRIP = 4096  # pixels of a line that are drawn at once, since subpixels take much memory
_PICTURE_TABLES = (b"CBDT", b"sbix", b"COLR", b"SVG ")
_IN_ONE_COLOR = "golrec draws text in one colour, so give a font of outlines, such as Noto Emoji"
_ABOVE = 230  # Unicode's class of the marks that lie over their letter
_NO_SUCH_CHARACTER = "\U0010fffd"


def line_height(size: int) -> int:
    return ceil(size * _LINE_SPACING)


class Font:
    """A user's font, if there is one, and the built-in ones for whatever it lacks.

    Sizes are pixels to the em, and the baseline is that far below the top of a line.
    """

    def __init__(self, path: str | None = None) -> None:
        if path:
            check_readable(Path(path))
        self._path = path
        self._face_for = cache(self._find_face)
        self._picture_of = lru_cache(1024)(self._draw_glyph)

    def check(self, text: str) -> None:
        """Refuse a file that is no font, and a character that is missing or would be wrong."""
        if self._path:
            self._face_for(" ")
        bidi.check_drawable(unicodedata.normalize("NFC", text))
        for line in text.split("\n"):
            for glyph in _as_drawn(line):
                self._face_for(glyph.character)

    def width(self, text: str, size: int) -> int:
        letters = [each.character for each in _as_drawn(text) if not bidi.is_mark(each.character)]
        return ceil(sum(self._width_of(letter, size) for letter in letters))

    def coverage(self, text: str, size: int) -> Bytes:
        """Return one line from 0 to 255, with `size` blank pixels on either side for overhang."""
        height, width = line_height(size), self.width(text, size) + 2 * size + 2
        line, placed = np.zeros((height, width), np.uint8), list(self._placed(text, size))
        for start in range(0, width, _STRIP):
            strip = np.zeros((height, min(_STRIP, width - start) * _SUBPIXELS), np.uint8)
            for picture, left in placed:
                _paint(strip, picture, left - start * _SUBPIXELS)
            sums = sum(strip[:, part::_SUBPIXELS].astype(np.uint16) for part in range(_SUBPIXELS))
            line[:, start : start + _STRIP] = sums // _SUBPIXELS
        return line

    def _placed(self, text: str, size: int) -> Iterator[tuple[Bytes, int]]:
        """Yield each glyph's columns of subpixels, and the place of the first."""
        pen = letter_middle = 0.0
        under: list[Bytes] = []  # the last letter, and the marks on it so far
        for glyph in _as_drawn(text):
            picture, left = self._picture_of(glyph, size)
            start, width = pen, self._width_of(glyph.character, size)
            if not bidi.is_mark(glyph.character):
                letter_middle, pen, under = pen + width / 2, pen + width, []
            elif width:  # a mark without any is made to reach back over its letter by itself
                start = letter_middle - width / 2
                if under and unicodedata.combining(glyph.character) == _ABOVE:
                    picture = _raised_over(np.hstack(under), picture)
            under.append(picture)
            yield picture, left + round(start * _SUBPIXELS)

    @cached_property
    def _own_face(self) -> Any:
        with failing_as(f"cannot use {self._path} as a font"):
            # From its bytes, or Pillow would search the system's fonts for a missing file.
            return _face(Path(self._path or "").read_bytes())

    def _faces(self) -> Iterator[Any]:
        if self._path:
            yield self._own_face
        yield from map(_built_in_face, _BUILT_IN)

    def _find_face(self, character: str) -> tuple[Any, float]:
        """Return the first face that has a character, and its width there in ems."""
        for face in self._faces():
            width, pixels = _look(face, character)
            if character.isspace() or (width, pixels) != _look(face, _NO_SUCH_CHARACTER):
                is_blank = not any(pixels) and unicodedata.category(character)[0] in "LNS"
                if is_blank and _is_in_color(face.font_bytes):
                    raise InputError(
                        f"{self._path} has '{character}' only in colour; {_IN_ONE_COLOR}"
                    )
                return face, width / face.size
        raise InputError(
            f"{self._path or 'the built-in font'} has no '{character}' (U+{ord(character):04X}, "
            f"{unicodedata.name(character, 'unnamed')}); give a font that has it with --font FILE"
        )

    def _width_of(self, character: str, size: int) -> float:
        return self._face_for(character)[1] * size

    def _draw_glyph(self, glyph: bidi.Glyph, size: int) -> tuple[Bytes, int]:
        """Return a glyph's columns of subpixels, and the place of the first."""
        from PIL import Image, ImageDraw

        face, ems = self._face_for(glyph.character)
        width, height = ceil(ems * size) + 2 * size, line_height(size)
        exact = width * face.size / size, height * face.size / size
        master = Image.new("L", (ceil(exact[0]), ceil(exact[1])))
        pen = master.width - round((1 + ems) * face.size) if glyph.is_flipped else face.size
        ImageDraw.Draw(master).text((pen, face.size), glyph.character, 255, face, anchor="ls")
        if glyph.is_flipped:
            master = master.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        smooth = Image.Resampling.BOX if size <= face.size else Image.Resampling.BILINEAR
        picture = master.resize((width * _SUBPIXELS, height), smooth, (0, 0, *exact))
        left, _, right, _ = picture.getbbox() or (0, 0, 0, 0)
        return np.asarray(picture)[:, left:right].copy(), left


def _as_drawn(line: str) -> list[bidi.Glyph]:
    return bidi.as_drawn(unicodedata.normalize("NFC", line))


def _raised_over(letter: Bytes, mark: Bytes) -> Bytes:
    """Return a mark moved up until it is clear of the letter, as far as the line has room."""
    letter_box, mark_box = bounding_box(letter), bounding_box(mark)
    if not (letter_box and mark_box):
        return mark
    overlap = max(mark_box.bottom - letter_box.y, 0)
    return np.roll(mark, -min(overlap, mark_box.y), axis=0)


def _paint(strip: Bytes, picture: Bytes, left: int) -> None:
    """Add as much of a picture as falls within the strip."""
    start, end = max(left, 0), min(left + picture.shape[1], strip.shape[1])
    if start < end:
        place = strip[:, start:end]
        np.maximum(place, picture[:, start - left : end - left], out=place)


def _face(data: bytes) -> Any:
    from PIL import ImageFont

    for size in _MASTER_SIZES:
        with suppress(OSError):
            return ImageFont.truetype(io.BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)
    if _is_in_color(data):
        raise OSError(f"it is a colour emoji font; {_IN_ONE_COLOR}")
    raise OSError("it is in no known format, or is a bitmap font of another size than 20 or 128")


def _is_in_color(data: bytes) -> bool:
    """Whether a font's list of tables, which comes first, names one of coloured glyphs."""
    return any(table in data[:1024] for table in _PICTURE_TABLES)


@cache
def _built_in_face(name: str) -> Any:
    import gzip

    # Unzipped here, or FreeType would do so again for every letter.
    return _face(gzip.decompress((Path(__file__).with_name("fonts") / name).read_bytes()))


def _look(face: Any, character: str) -> tuple[float, bytes]:
    from PIL import Image, ImageDraw

    image = Image.new("1", (2 * face.size, 2 * face.size))
    ImageDraw.Draw(image).text((face.size // 2, 0), character, 1, face)
    return face.getlength(character), image.tobytes()
