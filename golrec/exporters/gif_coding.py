"""The ways to code a GIF's patch, and which of them are worth trying."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from golrec import native
from golrec.exporters import lzw
from golrec.util.arrays import Bytes, run_lengths, run_starts

_PASSES = slice(0, None, 8), slice(4, None, 8), slice(2, None, 4), slice(1, None, 2)
_FULL_TABLE = 5_000  # bytes; a shorter patch has not filled the table of codes
_KEEPING_PAYS_UP_TO = 30_000  # bytes; in a longer patch, the first table goes stale
_MOST_KEEPING_GAINS = 1.25
_PATIENCE = 0.6  # a style that loses by 1% rests for this many hundredths of the patches so far
_LONGEST_REST = 40  # patches


class Style(NamedTuple):
    hides: int | None  # an unchanged stretch is left see-through if it has this many runs
    interlaced: bool  # then the table learns from the whole height before it is full


# Of 12 styles, these three did best on the built-in patterns: for sparse cells, for a grid that
# stands still, and for ash.
STYLES = Style(None, True), Style(1, True), Style(3, False)


class Coded(NamedTuple):
    style: Style
    see_through: int | None
    highest: int  # of its indices
    data: bytes


def code(pixels: Bytes, under: Bytes | None, styles: Sequence[Style], careful: bool) -> list[Coded]:
    """In each style. If `careful`, it also tries to keep a full table instead of clearing it."""
    top = int(pixels.max())
    tries = []
    for style in styles:
        flat, see_through = _in_order(pixels, style), None
        if style.hides and under is not None:
            flat = hidden(flat, _in_order(under, style), see_through := top + 1, style.hides)
        highest = see_through or top
        tries.append((flat, Coded(style, see_through, highest, _data(flat, highest))))
    results = []
    promising = _MOST_KEEPING_GAINS * min(len(coded.data) for _, coded in tries)
    for flat, coded in tries:
        if careful and _FULL_TABLE < len(coded.data) < min(promising, _KEEPING_PAYS_UP_TO):
            kept = _data(flat, coded.highest, clears=False)
            coded = coded._replace(data=min(coded.data, kept, key=len))
        results.append(coded)
    return results


def _in_order(pixels: Bytes, style: Style) -> Bytes:
    """A flat copy."""
    if style.interlaced:
        return np.concatenate([pixels[rows] for rows in _PASSES]).ravel()
    return pixels.flatten()


def _data(pixels: Bytes, highest: int, clears: bool = True) -> bytes:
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


class Contest:
    """A short animation tries every style on every patch. A long one mostly goes by the past."""

    def __init__(self) -> None:
        self._patches = 0
        self._tried = dict.fromkeys(STYLES, 0)  # when, last
        self._rest = dict.fromkeys(STYLES, 0)

    def next_entrants(self) -> list[Style]:
        self._patches += 1
        due = [style for style in STYLES if self._patches - self._tried[style] > self._rest[style]]
        self._tried.update(dict.fromkeys(due, self._patches))
        return due

    def winner(self, results: Sequence[Coded]) -> Coded:
        best = min(results, key=lambda coded: len(coded.data))
        if len(results) > 1:
            for coded in results:
                loss = len(coded.data) / len(best.data) - 1
                self._rest[coded.style] = min(int(loss * _PATIENCE * self._patches), _LONGEST_REST)
        return best
