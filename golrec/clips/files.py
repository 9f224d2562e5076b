"""The frames in a file or a pipe: printed text, an array, an animated picture or a pattern."""

from __future__ import annotations

import codecs
import gzip
import io
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from golrec import formats
from golrec.clips.clip import GivenFrame
from golrec.clips.printed import printed_frames
from golrec.formats.decoding import encoding_of, read_bytes
from golrec.life.pattern import Pattern
from golrec.util import limits
from golrec.util.arrays import Array
from golrec.util.errors import InputError

_NPY_SIGNATURE = b"\x93NUMPY"
_PATTERN_FILES = (".rle", ".cells", ".lif", ".mc")
_PIECE = 1 << 16  # bytes that are read at once
_MAPPED = 1 << 21  # bytes of an array, after which it is mapped anew to let go of their pages


def frames_in(
    stream: io.BufferedReader, path: Path | None, sample_size: int
) -> Iterator[GivenFrame]:
    """Yield the frames of an open file. The first few tell how printed ones are written."""
    if stream.peek(2).startswith(b"\x1f\x8b"):
        stream, path = io.BufferedReader(gzip.GzipFile(fileobj=stream)), None
    head = stream.read1(_PIECE)
    if head.startswith(_NPY_SIGNATURE):
        if not (path and path.is_file()):
            raise InputError("an array is read only from a .npy file of its own")
        yield from map(GivenFrame, _frames_of_array(path))
    elif formats.is_picture(head) or head[8:12] == b"WEBP":
        file = path or io.BytesIO(head + read_bytes(stream))
        yield from map(GivenFrame, _frames_of_picture(file))
    elif b"\0\0\0\0" in head:
        raise InputError("it is neither text, a .npy array nor a picture")
    else:
        # Cut at a line's end, so that no character is cut in two.
        end = head.rfind(b"\n") + 1
        if head[end : end + 1] == b"\0":  # the rest of UTF-16's line end
            end += 1
        decoder = codecs.getincrementaldecoder(encoding_of(head[: end or None]))("replace")
        text = decoder.decode(head)
        if path and path.suffix.lower() in _PATTERN_FILES:
            yield GivenFrame(Pattern(formats.read(head + read_bytes(stream)).body))
        else:
            rest = map(decoder.decode, iter(partial(stream.read1, _PIECE), b""))
            line_end = "\r" if "\n" not in text and text.count("\r") > 1 else "\n"
            pieces = (piece.replace(line_end, "\n") for piece in chain([text], rest))
            yield from printed_frames(pieces, sample_size)


def mapped(path: Path) -> Array:
    """Return the array of a .npy file, without reading it."""
    try:
        array: Array = np.lib.format.open_memmap(path, "r")
    except (ValueError, EOFError) as error:
        if "Python objects" in str(error):
            raise InputError(
                "it holds Python objects, which golrec never unpickles; save an array of numbers"
            ) from None
        raise InputError("it is no .npy array, or is cut short") from None
    return array


def _frames_of_array(path: Path) -> Iterator[Array]:
    array = mapped(path)
    if array.ndim == 2:
        yield array
    elif array.ndim != 3:
        raise InputError(f"its shape is {array.shape}, and not [frame, row, column]")
    else:
        at_once = max(1, _MAPPED * len(array) // max(array.nbytes, 1))
        for first in range(0, len(array), at_once):
            yield from mapped(path)[first : first + at_once]


def _frames_of_picture(file: Path | io.BytesIO) -> Iterator[Any]:
    from PIL import Image, ImageOps, ImageSequence

    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(file)
        with picture:
            limits.check(picture.width * picture.height, limits.CANVAS_PIXELS, "pixels")
            yield from map(ImageOps.exif_transpose, ImageSequence.Iterator(picture))
    except InputError:
        raise
    except Exception:  # decoders raise many types for a damaged file
        raise InputError(
            "the picture cannot be read: it is damaged, cut short or too large"
        ) from None
