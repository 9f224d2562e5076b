"""GIF's LZW, by the quickest coder at hand. All of them give the same bytes.

Without the C module, that is Pillow's, which has every code size though its GIF writer hides them.
Pillow promises nothing of it, so each way to it must first agree with the coder here on a sample.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

import numpy as np

from golrec import native
from golrec.util.arrays import Bytes, run_lengths, run_starts

ALWAYS = -1
LARGE = 200_000  # pixels; for fewer, it does not pay to run Pillow's coder in a thread
_WIDEST_CODE = 12  # bits
_CODES = 1 << _WIDEST_CODE
_SUB_BLOCK = 255  # bytes
_SAMPLE = 6000  # random pixels; they fill the table once


def encode(pixels: Bytes, bits: int, clears: int) -> bytes:
    """The codes for a flat array, in sub-blocks. After so many `clears`, a full table stays."""
    if native.speedups:
        coded: bytes = native.speedups.lzw(pixels, bits, clears)
        return coded
    if clears == ALWAYS and (coder := _pillow_coder(len(pixels) >= LARGE)):
        with suppress(OSError):  # no room for its file
            return coder(pixels, bits)
    return _in_python(pixels, bits, clears)


@cache
def _pillow_coder(for_large: bool) -> Callable[[Bytes, int], bytes] | None:
    from hashlib import shake_128

    sample = np.frombuffer(shake_128().digest(_SAMPLE), np.uint8) >> np.uint8(2)
    wanted = _in_python(sample, 6, ALWAYS)
    for coder in [_through_a_file] * for_large + [_through_tobytes]:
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


def _in_python(pixels: Bytes, bits: int, clears: int) -> bytes:
    codes = (np.array(_codes(pixels, bits, clears)) >> bits).astype("<u2")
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


def _codes(pixels: Bytes, bits: int, clears: int) -> list[int]:
    """The greedy parse, a run at a time, as native/gif.c explains it."""

    def new_table() -> list[tuple[int, ...]]:
        table: list[tuple[int, ...]] = [()] * (_CODES << bits)
        table[empty : empty + clear] = [(color << bits,) for color in range(clear)]
        return table

    # Codes are shifted, so that a stem plus a colour is where the table has those runs' codes.
    clear, starts = 1 << bits, run_starts(pixels)
    stem = empty = clear << bits
    codes, table, free = [empty], new_table(), clear + 2
    runs = pixels[starts].tolist(), run_lengths(starts, len(pixels)).tolist()
    for color, length in zip(*runs, strict=True):
        while (longest := len(chain := table[stem + color])) < length:
            codes.append(chain[-1] if longest else stem)
            if free < _CODES:
                table[stem + color] = (*chain, free << bits)
                free += 1
            elif clears:
                codes.append(empty)
                table, free, clears = new_table(), clear + 2, clears - 1
            stem, length = empty, length - longest
        stem = chain[length - 1]
    return [*codes, stem, clear + 1 << bits]
