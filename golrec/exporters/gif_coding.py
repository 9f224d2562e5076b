"""The ways to code a GIF's patch. They all show the same pixels."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from golrec import native
from golrec.exporters import lzw
from golrec.render.raster import Raster
from golrec.util.arrays import Bytes, Ints, run_lengths, run_starts
from golrec.util.geometry import Box

_PASSES = slice(0, None, 8), slice(4, None, 8), slice(2, None, 4), slice(1, None, 2)
_FULL_TABLE = 5_300  # bytes; fewer cannot have filled the table of codes
_KEEPING_PAYS_UP_TO = 36_000  # bytes; in a longer patch, a table goes stale
_PROMISING = 1.03  # times the shortest


class Style(NamedTuple):
    hides: int | None  # an unchanged stretch is left see-through if it has this many runs
    interlaced: bool  # then the table learns from the whole height before it is full


class Coded(NamedTuple):
    style: Style
    see_through: int | None
    highest: int  # of its indices
    data: bytes
    kept: int = 0  # bytes that were coded on the way with a kept table


def code(
    raster: Raster, under: Raster | None, box: Box, styles: Sequence[Style], keepings: int
) -> list[Coded]:
    """In each style. The best also try so many ways to keep a full table instead of clearing it."""
    if under is None:
        styles = list(dict.fromkeys(style._replace(hides=None) for style in styles))
    tries = [_in_style(raster, under, box, style) for style in styles]
    promising = _PROMISING * min(len(coded.data) for _, coded in tries)
    return [
        _keeping(flat, coded, keepings) if _FULL_TABLE < len(coded.data) < promising else coded
        for flat, coded in tries
    ]


def _in_style(raster: Raster, under: Raster | None, box: Box, style: Style) -> tuple[Bytes, Coded]:
    rows = _interlaced(box.height) if style.interlaced else slice(None)
    flat = raster.part(box, rows).ravel()
    highest, see_through = int(flat.max()), None
    if style.hides and under is not None:
        highest = see_through = highest + 1
        flat = hidden(flat, under.part(box, rows).ravel(), see_through, style.hides)
    return flat, Coded(style, see_through, highest, _data(flat, highest, lzw.ALWAYS))


def _keeping(flat: Bytes, coded: Coded, keepings: int) -> Coded:
    size = len(coded.data)
    fills = size // _FULL_TABLE if size < _KEEPING_PAYS_UP_TO else 0
    clears = sorted(
        range(fills), key=lambda count: abs(count - (fills - 1) // 2)
    )  # likeliest first
    kept = [_data(flat, coded.highest, count) for count in clears[:keepings]]
    return coded._replace(data=min([coded.data, *kept], key=len), kept=sum(map(len, kept)))


@lru_cache
def _interlaced(height: int) -> Ints:
    return np.concatenate([np.arange(height)[rows] for rows in _PASSES])


def _data(pixels: Bytes, highest: int, clears: int) -> bytes:
    bits = max(2, highest.bit_length())
    return bytes([bits]) + lzw.encode(pixels, bits, clears) + b"\0"


def hidden(pixels: Bytes, under: Bytes, see_through: int, fewest_runs: int) -> Bytes:
    """With each unchanged stretch of so many runs made see-through. `pixels` may be overwritten."""
    if native.speedups:
        native.speedups.hide(pixels, under, see_through, fewest_runs)
        return pixels
    same = pixels == under
    if fewest_runs == 1:
        pixels += (np.uint8(see_through) - pixels) * same
        return pixels
    begins = np.ones(len(pixels), bool)
    begins[1:] = (pixels[1:] != pixels[:-1]) | (same[1:] != same[:-1])
    runs = np.flatnonzero(begins)
    colors, same = pixels[runs], same[runs]
    stretches = run_starts(same)
    counts = run_lengths(stretches, len(runs))
    colors[((counts >= fewest_runs) & same[stretches]).repeat(counts)] = see_through
    return colors.repeat(run_lengths(runs, len(pixels)))
