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
from golrec.util.arrays import Bytes
from golrec.util.errors import InputError
from golrec.util.files import check_readable, reason

_BUILT_IN = ("sans-128.pcf.gz", "10x20.pcf.gz")
_MASTER_SIZES = (128, 20)  # pixels to the em; a bitmap font opens at its own size only
_LINE_SPACING = 1.35  # ems, of which one is above the baseline
_SUBPIXELS = 4  # letters are placed more finely than pixels, or their spacing would be uneven
_STRIP = 4096  # pixels of a line that are drawn at once, since subpixels take much memory
_PICTURE_TABLES = (b"CBDT", b"sbix", b"COLR", b"SVG ")
_IN_ONE_COLOR = "golrec draws text in one colour, so give a font of outlines, such as Noto Emoji"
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
        self._glyph = lru_cache(1024)(self._draw_glyph)

    def check(self, text: str) -> None:
        """Refuse a file that is no font, and a character that is missing or would be wrong."""
        if self._path:
            self._face_for(" ")
        bidi.check_drawable(unicodedata.normalize("NFC", text))
        for character in "".join(map(_as_drawn, text.split("\n"))):
            self._face_for(character)

    def width(self, text: str, size: int) -> int:
        return ceil(sum(self._advance(character, size) for character in _as_drawn(text)))

    def coverage(self, text: str, size: int) -> Bytes:
        """Return one line from 0 to 255, with `size` blank pixels on either side for overhang."""
        height, width = line_height(size), self.width(text, size) + 2 * size + 2
        line, pen, placed = np.zeros((height, width), np.uint8), 0.0, []
        for character in _as_drawn(text):
            glyph, left = self._glyph(character, size)
            placed.append((glyph, left + round(pen * _SUBPIXELS)))
            pen += self._advance(character, size)
        for start in range(0, width, _STRIP):
            strip = np.zeros((height, min(_STRIP, width - start) * _SUBPIXELS), np.uint8)
            for glyph, left in placed:
                left -= start * _SUBPIXELS
                if -glyph.shape[1] < left < strip.shape[1]:
                    place = strip[:, max(left, 0) : left + glyph.shape[1]]
                    np.maximum(place, glyph[:, max(-left, 0) :][:, : place.shape[1]], out=place)
            sums = sum(strip[:, part::_SUBPIXELS].astype(np.uint16) for part in range(_SUBPIXELS))
            line[:, start : start + _STRIP] = sums // _SUBPIXELS
        return line

    @cached_property
    def _own_face(self) -> Any:
        try:
            # From its bytes, or Pillow would search the system's fonts for a missing file.
            return _face(Path(self._path or "").read_bytes())
        except OSError as error:
            raise InputError(f"cannot use {self._path} as a font: {reason(error)}") from None

    def _faces(self) -> Iterator[Any]:
        if self._path:
            yield self._own_face
        yield from map(_built_in_face, _BUILT_IN)

    def _find_face(self, character: str) -> tuple[Any, float]:
        """Return the first face that has a character, and its width there in ems."""
        for face in self._faces():
            look = _look(face, character)
            if character.isspace() or look != _look(face, _NO_SUCH_CHARACTER):
                is_blank = not any(look[1]) and unicodedata.category(character)[0] in "LNS"
                if is_blank and _is_in_color(face.font_bytes):
                    raise InputError(
                        f"{self._path} has '{character}' only in colour; {_IN_ONE_COLOR}"
                    )
                return face, face.getlength(character) / face.size
        raise InputError(
            f"{self._path or 'the built-in font'} has no '{character}' (U+{ord(character):04X}, "
            f"{unicodedata.name(character, 'unnamed')}); give a font that has it with --font FILE"
        )

    def _advance(self, character: str, size: int) -> float:
        return self._face_for(character)[1] * size

    def _draw_glyph(self, character: str, size: int) -> tuple[Bytes, int]:
        """Return a character's columns of subpixels, and the place of the first."""
        from PIL import Image, ImageDraw

        face = self._face_for(character)[0]
        width, height = ceil(self._advance(character, size)) + 2 * size, line_height(size)
        exact = width * face.size / size, height * face.size / size
        master = Image.new("L", (ceil(exact[0]), ceil(exact[1])))
        ImageDraw.Draw(master).text((face.size, face.size), character, 255, face, anchor="ls")
        smooth = Image.Resampling.BOX if size <= face.size else Image.Resampling.BILINEAR
        glyph = master.resize((width * _SUBPIXELS, height), smooth, (0, 0, *exact))
        left, _, right, _ = glyph.getbbox() or (0, 0, 0, 0)
        return np.asarray(glyph)[:, left:right].copy(), left


def _as_drawn(line: str) -> str:
    return bidi.as_drawn(unicodedata.normalize("NFC", line))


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
