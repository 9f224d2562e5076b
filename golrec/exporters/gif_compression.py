"""Compressing a GIF's patch: the strategies that show the same pixels, which to try, and LZW."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from golrec import native
from golrec.render.pixels.raster import Raster
from golrec.util.arrays import Bytes, Ints, run_lengths, run_starts
from golrec.util.geometry import Box

# The ways to code a GIF's patch. They all show the same pixels.

_PASSES = slice(0, None, 8), slice(4, None, 8), slice(2, None, 4), slice(1, None, 2)
_THIN = 4  # rows; Android's Glide misdraws an interlaced patch that has no more
_FULL_TABLE = 5_300  # bytes; fewer cannot have filled the table of codes
_KEEPING_PAYS_UP_TO = 36_000  # bytes; in a longer patch, a table goes stale
_PROMISING = 1.03  # times the shortest


class Strategy(NamedTuple):
    """A way to code a patch."""

    hides: int | None  # an unchanged stretch is left see-through if it has this many runs
    interlaced: bool  # then the table learns from the whole height before it is full

    def interlaces(self, box: Box) -> bool:
        return self.interlaced and box.height > _THIN


class Coded(NamedTuple):
    """A patch as one strategy has coded it."""

    strategy: Strategy
    see_through: int | None
    highest: int  # of its indices
    data: bytes
    kept: int = 0  # bytes that were coded on the way with a kept table


def code_patch(
    raster: Raster, under: Raster | None, box: Box, strategies: Sequence[Strategy], table_tries: int
) -> list[Coded]:
    """Return a patch coded by each strategy.

    The best also try so many ways to keep a full table instead of clearing it.
    """
    if under is None:
        strategies = list(dict.fromkeys(strategy._replace(hides=None) for strategy in strategies))
    tries = [_coded_with(raster, under, box, strategy) for strategy in strategies]
    promising = _PROMISING * min(len(coded.data) for _, coded in tries)
    return [
        _with_kept_table(flat, coded, table_tries)
        if _FULL_TABLE < len(coded.data) < promising
        else coded
        for flat, coded in tries
    ]


def _coded_with(
    raster: Raster, under: Raster | None, box: Box, strategy: Strategy
) -> tuple[Bytes, Coded]:
    rows = _interlaced(box.height) if strategy.interlaces(box) else slice(None)
    flat = raster.part(box, rows).ravel()
    highest, see_through = int(flat.max()), None
    if strategy.hides and under is not None:
        highest = see_through = highest + 1
        flat = hidden(flat, under.part(box, rows).ravel(), see_through, strategy.hides)
    return flat, Coded(strategy, see_through, highest, _data(flat, highest, ALWAYS))


def _with_kept_table(flat: Bytes, coded: Coded, table_tries: int) -> Coded:
    size = len(coded.data)
    fills = size // _FULL_TABLE if size < _KEEPING_PAYS_UP_TO else 0
    clears = sorted(
        range(fills), key=lambda count: abs(count - (fills - 1) // 2)
    )  # likeliest first
    kept = [_data(flat, coded.highest, count) for count in clears[:table_tries]]
    return coded._replace(data=min([coded.data, *kept], key=len), kept=sum(map(len, kept)))


@lru_cache
def _interlaced(height: int) -> Ints:
    return np.concatenate([np.arange(height)[rows] for rows in _PASSES])


def _data(pixels: Bytes, highest: int, clears: int) -> bytes:
    bits = max(2, highest.bit_length())
    return bytes([bits]) + lzw_encode(pixels, bits, clears) + b"\0"


def hidden(pixels: Bytes, under: Bytes, see_through: int, fewest_runs: int) -> Bytes:
    """Return the pixels, maybe in place, with unchanged stretches of so many runs see-through."""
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


# Which ways to code a GIF's patch are worth trying.
#
# A short animation tries them all. Otherwise a strategy that loses sits out some patches: the more,
# the worse it lost and the larger the file is. A long animation seldom tries a loser, since there
# time counts for more than the last hundredth of the size.

_SHORT, _LONG = 12, 600  # frames
_ALL = [Strategy(hides, interlaced) for hides in (None, 1, 2, 3) for interlaced in (False, True)]
# These win most often: where all moves, twice where a grid stands still, and among ash.
_USUAL = [Strategy(None, True), Strategy(1, True), Strategy(1, False), Strategy(3, False)]
_LEAST_LOSS = 0.005  # even a tie is not worth trying forever
_BYTES_A_REST = 2_000  # a strategy sits out a patch for each so many that it would have lost so far
_LONGEST_REST = 12  # patches, for each megabyte begun
_KEEPING_BUDGET = 300_000  # bytes coded with a kept table; without C, they take half a second


class StrategyPicker:
    """A record of how the strategies have done, which picks those worth trying."""

    def __init__(self, frames: int | None, transparent: bool) -> None:
        self._strategies = (
            [strategy for strategy in _ALL if not strategy.hides] if transparent else _USUAL
        )
        self._is_short = frames is not None and frames <= _SHORT
        self._is_long = frames is None or frames > _LONG
        self._patches = 0
        self._written = self._kept = 0  # bytes
        self._rest: Counter[tuple[int, Strategy]] = Counter()
        self._tried: Counter[tuple[int, Strategy]] = Counter()  # at which patch, last

    def strategies_to_try(self, changes: int) -> list[Strategy]:
        """Return those for a patch in which about so many pixels change."""
        if self._is_short:
            return _ALL
        self._patches += 1
        entries = [(_size_class(changes), strategy) for strategy in self._strategies]
        due = [each for each in entries if self._patches - self._tried[each] > self._rest[each]]
        for each in due:
            self._tried[each] = self._patches
        return [strategy for _, strategy in due]

    def table_tries(self) -> int:
        """Return how many ways to keep a full table are worth trying."""
        return 0 if self._kept > _KEEPING_BUDGET else 3 if self._is_short else 1

    def winner(self, changes: int, results: Sequence[Coded]) -> Coded:
        best = min(results, key=lambda coded: len(coded.data))
        self._written += len(best.data)
        self._kept += sum(coded.kept for coded in results)
        longest = _LONGEST_REST * (1 + self._written // 1_000_000)
        for coded in results if len(results) > 1 else ():
            loss = len(coded.data) / len(best.data) - 1 + _LEAST_LOSS
            rest = (
                2 * longest if self._is_long else min(longest, loss * self._written / _BYTES_A_REST)
            )
            self._rest[_size_class(changes), coded.strategy] = 0 if coded is best else int(rest)
        return best


def _size_class(changes: int) -> int:
    """Return a patch's class: what suits a moving camera says nothing of the patches between."""
    return changes.bit_length()


# GIF's LZW, by the quickest coder at hand. All of them give the same bytes.
#
# Without the C module, that is Pillow's, which has every code size though its GIF writer hides
# them. Pillow promises nothing of it, so each way to it must first agree with the coder here on a
# sample.

ALWAYS = -1
LARGE = 200_000  # pixels; for fewer, it does not pay to run Pillow's coder in a thread
_WIDEST_CODE = 12  # bits
_CODES = 1 << _WIDEST_CODE
_SUB_BLOCK = 255  # bytes
_SAMPLE = 6000  # random pixels; they fill the table once


def lzw_encode(pixels: Bytes, bits: int, clears: int) -> bytes:
    """Return the codes for a flat array, in sub-blocks.

    After so many `clears`, a full table stays.
    """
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
    """Code with Pillow into a file, since only so does it let other threads run."""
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
    """Return the greedy parse, a run at a time, as native/gif.c explains it."""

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
