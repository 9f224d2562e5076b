"""A picture as a pattern: one pixel a cell, and the rarer of its two tones alive."""

import io
import warnings

import numpy as np

from golrec.formats.document import Document
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.arrays import Array
from golrec.util.errors import InputError

_SIGNATURES = (b"\x89PNG\r\n", b"GIF87a", b"GIF89a", b"\xff\xd8\xff")


def recognizes(data: bytes) -> bool:
    return data.startswith(_SIGNATURES) or (data.startswith(b"BM") and data[6:10] == bytes(4))


def read(data: bytes) -> Document:
    tones = _tones(data)
    if tones.min() == tones.max():
        raise InputError("the picture has a single tone, so it holds no pattern")
    dark = tones <= _threshold(tones)
    alive = dark if 2 * np.count_nonzero(dark) <= dark.size else ~dark
    return Document("picture", Cells.from_grid(alive))


def _tones(data: bytes) -> Array:
    import imageio.v3 as iio
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            with Image.open(io.BytesIO(data)) as header:
                limits.check(header.width * header.height, limits.CANVAS_PIXELS, "pixels")
                deep = header.mode.startswith("I")
            mode = None if deep else "RGBA"
            pixels = iio.imread(data, plugin="pillow", index=0, mode=mode, rotate=True)
    except InputError:
        raise
    except Exception as error:  # decoders raise many types for a damaged file
        raise InputError(f"the picture cannot be read: {error}") from None
    if deep:
        return np.array(pixels / max(pixels.max(), 1) * 255, np.uint8)
    red, green, blue, alpha = np.moveaxis(pixels.astype(np.uint16), 2, 0)
    gray: Array = (77 * red + 150 * green + 29 * blue) >> 8
    if gray.min() == gray.max():  # two hues of one lightness
        gray = max((red, green, blue), key=np.ptp)
    opaque = alpha >= 128
    if opaque.all() or not opaque.any():
        return gray
    # A cut-out is seen against whichever of black and white it differs from more.
    return np.where(opaque, gray, 0 if gray[opaque].mean() >= 128 else 255)


def _threshold(tones: Array) -> int:
    """Otsu's method: the split that leaves the two classes of tones farthest apart."""
    counts = np.bincount(tones.ravel(), minlength=256).astype(float)
    below, moment = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    weight = below * (below[-1] - below)
    return int(((moment[-1] * below - moment * below[-1]) ** 2 / np.maximum(weight, 1)).argmax())
