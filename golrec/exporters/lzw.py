"""GIF's LZW, by the quickest coder at hand. All of them give the same bytes.

Without the C module, that is Pillow's, which has every code size though its GIF writer hides them.
Pillow promises nothing of it, so each way to it must first agree with the coder here on a sample.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

import numpy as np

from golrec import native
from golrec.util.arrays import Bytes, run_lengths, run_starts

_WIDEST_CODE = 12  # bits
_SUB_BLOCK = 255  # bytes
_SAMPLE = 6000  # random pixels; they fill the table once


def encode(pixels: Bytes, bits: int, clears: bool = True) -> bytes:
    """The codes for a flat array, in sub-blocks. Unless it `clears`, a full table stays in use."""
    if native.speedups:
        coded: bytes = native.speedups.lzw(pixels, bits, clears)
        return coded
    if clears and (coder := _pillow_coder()):
        with suppress(OSError):  # no room for its file
            return coder(pixels, bits)
    return _in_python(pixels, bits, clears)


@cache
def _pillow_coder() -> Callable[[Bytes, int], bytes] | None:
    from hashlib import shake_128

    sample = np.frombuffer(shake_128().digest(_SAMPLE), np.uint8) >> np.uint8(2)
    wanted = _in_python(sample, 6, clears=True)
    for coder in _through_a_file, _through_tobytes:
        with suppress(Exception):
            if coder(sample, 6) == wanted:
                return coder
    return None


def _through_a_file(pixels: Bytes, bits: int) -> bytes:
    """Only so does Pillow let other threads run."""
    import tempfile

    from PIL import Image

    image, encoder = Image.fromarray(pixels[None]), Image._getencoder("L", "gif", ("L", bits, 0))
    encoder.setimage(image.im, (0, 0, *image.size))
    with tempfile.TemporaryFile(buffering=0) as file:
        if encoder.encode_to_file(file.fileno(), 1 << 16) < 0:
            raise OSError("Pillow's GIF encoder failed")
        file.seek(0)
        return file.readall()


def _through_tobytes(pixels: Bytes, bits: int) -> bytes:
    from PIL import Image

    return Image.fromarray(pixels[None]).tobytes("gif", "L", bits, 0)


def _in_python(pixels: Bytes, bits: int, clears: bool) -> bytes:
    codes = np.fromiter(_codes(pixels, 1 << bits, clears), "<u2")
    # A code is as wide as the newest in the table, which has grown by one with each since a clear.
    places = np.arange(len(codes))
    cleared = np.maximum.accumulate(places * (codes == 1 << bits))
    newest = (1 << bits) + places - np.append(0, cleared[:-1])
    newest[-1] -= 1  # the last string adds none
    widths = np.frexp(newest)[1]
    digits = np.unpackbits(codes.view(np.uint8), bitorder="little").reshape(-1, 16)
    used = np.arange(16) < np.minimum(widths, _WIDEST_CODE)[:, None]
    data = np.packbits(digits[used], bitorder="little").tobytes()
    blocks = (data[at : at + _SUB_BLOCK] for at in range(0, len(data), _SUB_BLOCK))
    return b"".join(bytes([len(block)]) + block for block in blocks)


def _codes(pixels: Bytes, clear: int, clears: bool) -> Iterator[int]:
    """The greedy parse, a run at a time. A string is known by its stem, which is the code of all
    before its last run, and by that run's colour and length. `clear` is also the empty stem."""

    def new_table() -> dict[int, list[int]]:
        return {clear << 8 | color: [color] for color in range(clear)}

    yield clear
    starts, stem, table, free = run_starts(pixels), clear, new_table(), clear + 2
    runs = pixels[starts].tolist(), run_lengths(starts, len(pixels)).tolist()
    for color, length in zip(*runs, strict=True):
        while len(by_length := table.get(stem << 8 | color, ())) < length:
            yield by_length[-1] if by_length else stem
            length -= len(by_length)
            if free < 1 << _WIDEST_CODE:
                table.setdefault(stem << 8 | color, []).append(free)
                free += 1
            elif clears:
                yield clear
                table, free = new_table(), clear + 2
            stem = clear
        stem = by_length[length - 1]
    yield from (stem, clear + 1)
