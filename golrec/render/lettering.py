"""Status and caption text: its wording, and its pixels."""

import gzip
import io
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from golrec.util.arrays import Array, extent, reframed
from golrec.util.errors import InputError

_BUILT_IN = Path(__file__).with_name("fonts") / "10x20.pcf.gz"
_SIZE = 20
_NO_SUCH_CHARACTER = "\U0010fffd"


class Lettering:
    padding = 6

    def __init__(self, font: str | None) -> None:
        self._path, self._name = font, font or "the built-in font"

    @cached_property
    def _font(self) -> Any:
        from PIL import ImageFont

        try:
            with open(self._path, "rb") if self._path else gzip.open(_BUILT_IN) as file:
                data = io.BytesIO(file.read())
            return ImageFont.truetype(data, _SIZE, layout_engine=ImageFont.Layout.BASIC)
        except OSError as error:
            raise InputError(
                f"cannot use {self._name} as a font: {error.strerror or error}"
            ) from None

    @property
    def line_height(self) -> int:
        return int(sum(self._font.getmetrics()))

    def check(self, text: str) -> None:
        placeholder = self.line(_NO_SUCH_CHARACTER)
        for character in dict.fromkeys(text):
            if not character.isspace() and np.array_equal(self.line(character), placeholder):
                name = unicodedata.name(character, "unnamed")
                raise InputError(
                    f"{self._name} has no '{character}' (U+{ord(character):04X}, {name}); "
                    "give a font that has it with --font FILE"
                )

    def width(self, text: str) -> int:
        return int(self._font.getlength(text, mode="1"))

    def line(self, text: str) -> Array:
        """True where there is ink."""
        from PIL import Image, ImageDraw

        image = Image.new("1", (self.width(text) + 1, self.line_height))
        ImageDraw.Draw(image).text((0, 0), text, fill=1, font=self._font)
        return np.asarray(image).astype(np.uint8) > 0

    def fitted_line(self, texts: tuple[str, ...], width: int) -> Array:
        """The first of `texts` that fits, on a strip of exactly that width."""
        line = self.line(next((text for text in texts if self.width(text) <= width), texts[-1]))
        return reframed(line, extent(line), extent(line)._replace(width=width))
