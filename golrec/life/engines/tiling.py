"""The layout of the tiled engine's data.

The plane is cut into squares of 48x48 cells, and only those with something in them exist.
A tile is 64 words of 64 bits, a word a row, the lowest bit leftmost: its own square (the core)
with a halo of 8 cells on every side, copied from its neighbours. So a tile can run for 8
generations alone, and all tiles, end to end, are one flat array for the kernel.

Arrays are indexed [layer, tile, row]. Layer 0 holds live cells; for a Generations rule, further
layers hold the bits of the time that a cell has been dying. A tile's key is its row and column
in one integer, so sorted keys are in reading order and a neighbour's key is one addition away.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from golrec.util import limits
from golrec.util.arrays import Array, Ints, Words, run_starts
from golrec.util.geometry import Box

SIDE, CORE, HALO = 64, 48, 8
REACH = 1 << 35  # cells from the origin that a key can address, with room to spare
ROW_STEP = 1 << 32  # between the keys of a tile and the one below it
EVERYWHERE = Box.centered(0, 0).grown(2 * REACH)

_LOW_BITS = np.array([(1 << count) - 1 for count in range(SIDE + 1)], np.uint64)
_ROWS = np.arange(SIDE)


def can_address(bounds: Box | None, widest: int = REACH) -> bool:
    """Whether a pattern of this extent is within the reach of tile keys and 64-bit coordinates."""
    whole = Box.centered(0, 0).grown(2 * limits.COORDINATE)
    return bounds is None or (bounds.side < widest and whole.contains(bounds))


def distinct(keys: Ints) -> Ints:
    ordered = np.sort(keys)
    return ordered[run_starts(ordered)]


def find(keys: Ints, wanted: Ints) -> Ints:
    """Return the index of each wanted key, or that of the blank tile which `with_blank` adds."""
    if not len(keys):
        return np.zeros_like(wanted)
    places = np.searchsorted(keys, wanted)
    return np.where(keys.take(places, mode="clip") == wanted, places, len(keys))


def with_blank(words: Words) -> Words:
    blank = np.zeros((words.shape[0], 1, words.shape[2]), np.uint64)
    return np.concatenate([words, blank], axis=1)


def corners(keys: Ints, core: int = CORE) -> tuple[Ints, Ints]:
    """Return the top-left cell of each tile's core."""
    rows = (keys + ROW_STEP // 2) >> 32
    return (keys - rows * ROW_STEP) * core, rows * core


def keys_covering(box: Box, core: int = CORE) -> Ints:
    whole = box.snapped(core)
    rows = np.arange(whole.y // core, whole.bottom // core, dtype=np.int64)
    columns = np.arange(whole.x // core, whole.right // core)
    return np.add.outer(rows * ROW_STEP, columns).ravel()


def overlapping(keys: Ints, box: Box, core: int = CORE) -> Array:
    lefts, tops = corners(keys, core)
    across = (lefts > box.x - core) & (lefts < box.right)
    return np.flatnonzero(across & (tops > box.y - core) & (tops < box.bottom))


def not_within(lefts: Ints, tops: Ints, side: int, box: Box) -> Array:
    """Return which of the squares at these corners reach out of `box`."""
    across = (lefts < box.x) | (lefts > box.right - side)
    return across | (tops < box.y) | (tops > box.bottom - side)


def mask(keys: Ints, box: Box) -> Words:
    """Return the bits of whole tiles that lie in `box`, as [tile, row]. It must not be changed."""
    return _mask(keys.tobytes(), box)


@lru_cache(maxsize=4)
def _mask(packed_keys: bytes, box: Box) -> Words:
    keys, box = np.frombuffer(packed_keys, np.int64), box.intersection(EVERYWHERE)
    if not box.area:
        return np.zeros((len(keys), SIDE), np.uint64)
    lefts, tops = corners(keys)
    before, through = (
        _LOW_BITS[(edge + HALO - lefts).clip(0, SIDE)] for edge in (box.x, box.right)
    )
    ys = (tops - HALO)[:, None] + _ROWS
    words: Words = (through ^ before)[:, None] * ((ys >= box.y) & (ys < box.bottom))
    return words
