"""A picture as a pattern: what stands out from its ground is alive."""

from __future__ import annotations

import io
import warnings
from typing import TYPE_CHECKING

import numpy as np

from golrec.formats.document import Document
from golrec.util import limits
from golrec.util.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_JPEG = b"\xff\xd8\xff"
_PIXELS_PER_CELL, _DETAIL = 8, 2000  # across; more of either would only cost time
_SIGNATURES = (b"\x89PNG\r\n", b"GIF87a", b"GIF89a", _JPEG)


def recognizes(data: bytes) -> bool:
    return data.startswith(_SIGNATURES) or (data.startswith(b"BM") and data[6:10] == bytes(4))


def read(data: bytes, columns: int | None = None, invert: bool = False) -> Document:
    from golrec.formats import ink  # which imports Pillow

    image = _upright_rgba(data)
    size = ink.scaled_size(image.size, columns)  # refuses a size past the limit before any work
    if (finest := max(size[0] * _PIXELS_PER_CELL, _DETAIL)) < image.width:
        image = image.resize((finest, max(1, finest * size[1] // size[0])), ink.AVERAGING)
    coverage = ink.coverage(image, lossy=data.startswith(_JPEG), is_logo=columns is not None)
    return Document("picture", ink.cells_from_coverage(coverage, columns, invert))


def _upright_rgba(data: bytes) -> Image:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as image:
            limits.check(image.width * image.height, limits.CANVAS_PIXELS, "pixels")
            ImageOps.exif_transpose(image, in_place=True)
            if not image.mode.startswith("I"):
                return image.convert("RGBA")
            deep = np.asarray(image)  # Pillow would clip 16 bits to 8
            gray = Image.fromarray(np.array(deep / max(deep.max(), 1) * 255, np.uint8))
            gray.putalpha(Image.fromarray(deep != image.info.get("transparency", -1)))
            return gray.convert("RGBA")
    except InputError:
        raise
    except Exception as error:  # decoders raise many types for a damaged file
        raise InputError(f"the picture cannot be read: {error}") from None
