"""Compressing a GIF's patch: the strategies that show the same pixels, and which to try."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from golrec import native
from golrec.render.pixels.raster import Raster
from golrec.util.arrays import Bytes, Ints, run_lengths, run_starts
from golrec.util.geometry import Box

_INTERLACING_PASSES = slice(0, None, 8), slice(4, None, 8), slice(2, None, 4), slice(1, None, 2)
_THIN = 4  # rows; Android's Glide misdraws an interlaced patch that has no more
_LEAST_CODE_SIZE = 2  # bits


class Strategy(NamedTuple):
    """A way to compress a patch."""

    fewest_runs: int | None  # an unchanged stretch is left transparent if it has this many runs
    interlaced: bool  # then LZW's table learns from the whole height before it is full

    def interlaces(self, box: Box) -> bool:
        return self.interlaced and box.height > _THIN


class Compressed(NamedTuple):
    """A patch as one strategy has compressed it."""

    strategy: Strategy
    highest_color: int
    transparent_index: int | None
    data: bytes


def compress(
    raster: Raster, under: Raster | None, box: Box, strategies: Sequence[Strategy]
) -> list[Compressed]:
    """Return a box of the raster, compressed by each strategy. `under` shows through it."""
    if under is None:
        opaque = [strategy._replace(fewest_runs=None) for strategy in strategies]
        strategies = list(dict.fromkeys(opaque))
    return [_compress_with(strategy, raster, under, box) for strategy in strategies]


def _compress_with(
    strategy: Strategy, raster: Raster, under: Raster | None, box: Box
) -> Compressed:
    rows = _interlaced_rows(box.height) if strategy.interlaces(box) else slice(None)
    pixels = raster.part(box, rows).ravel()
    highest_color, transparent_index = int(pixels.max()), None
    if strategy.fewest_runs and under:
        transparent_index = highest_color + 1
        before = under.part(box, rows).ravel()
        pixels = hide_unchanged(pixels, before, transparent_index, strategy.fewest_runs)
    bits = max(_LEAST_CODE_SIZE, (transparent_index or highest_color).bit_length())
    data = bytes([bits]) + lzw_encode(pixels, bits) + b"\0"
    return Compressed(strategy, highest_color, transparent_index, data)


@lru_cache
def _interlaced_rows(height: int) -> Ints:
    return np.concatenate([np.arange(height)[rows] for rows in _INTERLACING_PASSES])


def hide_unchanged(pixels: Bytes, under: Bytes, transparent_index: int, fewest_runs: int) -> Bytes:
    """Return the pixels, maybe in place, with unchanged stretches of so many runs transparent."""
    if native.speedups:
        native.speedups.hide(pixels, under, transparent_index, fewest_runs)
        return pixels
    same = pixels == under
    if fewest_runs == 1:
        pixels += (np.uint8(transparent_index) - pixels) * same  # far quicker than a masked store
        return pixels
    begins = np.ones(len(pixels), bool)
    begins[1:] = (pixels[1:] != pixels[:-1]) | (same[1:] != same[:-1])
    runs = np.flatnonzero(begins)
    colors, same = pixels[runs], same[runs]
    stretches = run_starts(same)
    run_counts = run_lengths(stretches, len(runs))
    is_hidden = same[stretches] & (run_counts >= fewest_runs)
    colors[is_hidden.repeat(run_counts)] = transparent_index
    return colors.repeat(run_lengths(runs, len(pixels)))


def lzw_encode(pixels: Bytes, bits: int) -> bytes:
    """Return GIF's LZW codes for a flat array, in sub-blocks."""
    if native.speedups:
        coded: bytes = native.speedups.lzw(pixels, bits)
        return coded
    from PIL import Image

    # Pillow's coder takes any code size, though its GIF writer always asks for 8 bits.
    return Image.fromarray(pixels[None]).tobytes("gif", "L", bits, 0)


_SHORT, _LONG = 12, 600  # frames
_ALL = [Strategy(runs, interlaced) for runs in (None, 1, 2, 3) for interlaced in (False, True)]
_OPAQUE = [Strategy(None, False), Strategy(None, True)]
# These win most often: where all moves, twice where a grid stands still, and among ash.
_USUAL = [Strategy(None, True), Strategy(1, True), Strategy(1, False), Strategy(3, False)]
_LEAST_LOSS = 0.005  # even a tie is not worth trying forever
_BYTES_A_REST = 2_000  # a strategy sits out a patch for each so many that it would have lost so far
_LONGEST_REST = 12  # patches, for each megabyte begun
_MEGABYTE = 1_000_000


class StrategyPicker:
    """A record of how the strategies have done, which picks those worth trying.

    A short animation tries them all. Otherwise a strategy that loses sits out some patches: the
    more, the worse it lost and the larger the file is. A long animation seldom tries a loser, since
    there time counts for more than the last hundredth of the size.
    """

    def __init__(self, frames: int | None, is_transparent: bool) -> None:
        self._strategies = _OPAQUE if is_transparent else _USUAL
        self._is_short = frames is not None and frames <= _SHORT
        self._is_long = frames is None or frames > _LONG
        self._patches = 0
        self._bytes_written = 0
        # By a patch's size class, and strategy.
        self._rest: Counter[tuple[int, Strategy]] = Counter()
        self._last_tried: Counter[tuple[int, Strategy]] = Counter()

    def strategies_to_try(self, changes: int) -> list[Strategy]:
        """Return those for a patch in which about so many pixels change."""
        if self._is_short:
            return _ALL
        self._patches += 1
        due = []
        for strategy in self._strategies:
            key = _size_class(changes), strategy
            if self._patches - self._last_tried[key] > self._rest[key]:
                self._last_tried[key] = self._patches
                due.append(strategy)
        return due

    def winner(self, changes: int, results: Sequence[Compressed]) -> Compressed:
        """Return the shortest result, and give the strategies that lost a rest."""
        best = min(results, key=lambda result: len(result.data))
        self._bytes_written += len(best.data)
        if len(results) > 1:
            for result in results:
                rest = 0 if result is best else self._rest_after(result, best)
                self._rest[_size_class(changes), result.strategy] = rest
        return best

    def _rest_after(self, loser: Compressed, best: Compressed) -> int:
        longest = _LONGEST_REST * (1 + self._bytes_written // _MEGABYTE)
        if self._is_long:
            return 2 * longest
        loss = len(loser.data) / len(best.data) - 1 + _LEAST_LOSS
        return min(longest, int(loss * self._bytes_written / _BYTES_A_REST))


def _size_class(changes: int) -> int:
    """Return a patch's class: what suits a moving camera says nothing of the patches between."""
    return changes.bit_length()
