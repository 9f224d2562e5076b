"""The layout of the tiled engine's data, and the ways in and out of it.

The plane is cut into squares of 48x48 cells, and only those with something in them exist.
A tile is 64 words of 64 bits, a word a row, the lowest bit leftmost: its own square (the core)
with a halo of 8 cells on every side, copied from its neighbours. So a tile can run for 8
generations alone, and all tiles, end to end, are one flat array for the kernel.

Arrays are indexed [layer, tile, row]. Layer 0 holds live cells; for a Generations rule, further
layers hold the bits of the time that a cell has been dying. A tile's key is its row and column
in one integer, so sorted keys are in reading order and a neighbour's key is one addition away.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from golrec.life.cells import Cells
from golrec.util.arrays import Array, Bytes, Ints, Words, reframed, run_starts
from golrec.util.geometry import Box

SIDE, CORE, HALO = 64, 48, 8
REACH = 1 << 35  # cells from the origin that a key can address, with room to spare
CORE_BITS = np.uint64(((1 << CORE) - 1) << HALO)

_PIECE = 30_000  # cells packed at once, few enough to stay in the cache
_ROW_STEP = 1 << 32
_NEIGHBOR_STEPS = np.add.outer([-_ROW_STEP, 0, _ROW_STEP], [-1, 0, 1])[:, :, None]
_EDGE_BITS = np.array([0xFF << HALO, CORE_BITS, 0xFF << CORE], np.uint64)[None, :, None]
_LOW_BITS = np.array([(1 << count) - 1 for count in range(SIDE + 1)], np.uint64)
_ROWS = np.arange(SIDE)
_ADDRESSABLE = Box.centered(0, 0).grown(2 * REACH)


class Cores(NamedTuple):
    """Tiles without their halos: 48 rows each, with the bits where a whole tile has them."""

    keys: Ints
    words: Words

    @classmethod
    def pack(cls, cells: Cells, layers: int, check_count: Callable[[int], None]) -> Cores:
        pieces = range(0, max(cells.population, 1), _PIECE)
        words = [_words(cells.picked(slice(at, at + _PIECE)), layers) for at in pieces]
        word_keys, lines, bits = (
            np.concatenate(part, axis=-1) for part in zip(*words, strict=True)
        )
        keys = distinct(word_keys)
        check_count(len(keys))
        cores = np.zeros((layers, len(keys), CORE), np.uint64)
        places = np.searchsorted(keys, word_keys) * CORE + lines
        for layer, layer_bits in zip(cores, bits, strict=True):
            np.bitwise_or.at(layer.ravel(), places, layer_bits)
        return cls(keys, cores)

    def occupied(self) -> Words:
        """[tile, row]: the cells that are in any state but dead."""
        words: Words = self.words[0] if len(self.words) == 1 else np.bitwise_or.reduce(self.words)
        return words

    def unpack(self) -> Cells:
        used = np.flatnonzero(self.occupied() != 0)
        states = _states(self.words.reshape(len(self.words), -1)[:, used]).ravel()
        places = np.flatnonzero(states != 0)
        word, tile = places // CORE, used // CORE
        lefts, tops = corners(self.keys)
        xs = lefts[tile][word] + (places - word * CORE)
        return Cells(xs, (tops[tile] + (used - tile * CORE))[word], states[places])

    def merged(self, other: Cores) -> Cores:
        keys = distinct(np.concatenate([self.keys, other.keys]))
        words = np.zeros((len(self.words), len(keys), CORE), np.uint64)
        words[:, np.searchsorted(keys, self.keys)] = self.words
        words[:, np.searchsorted(keys, other.keys)] |= other.words
        return Cores(keys, words)

    def bounds(self) -> Box | None:
        occupied = self.occupied()
        columns = np.bitwise_or.reduce(occupied, axis=1)
        used = np.flatnonzero(columns)
        if not len(used):
            return None
        lefts, tops = corners(self.keys[used])
        left, right, top, bottom = int(lefts.min()), int(lefts.max()), int(tops[0]), int(tops[-1])
        first = int(np.bitwise_or.reduce(columns[used[lefts == left]])) >> HALO
        last = int(np.bitwise_or.reduce(columns[used[lefts == right]])) >> HALO
        return Box.from_edges(
            left + (first & -first).bit_length() - 1,
            top + int(occupied[used[tops == top]].any(axis=0).argmax()),
            right + last.bit_length(),
            bottom + CORE - int(occupied[used[tops == bottom]].any(axis=0)[::-1].argmax()),
        )

    def grid(self, box: Box) -> Bytes:
        """The states in `box`, which every tile here must overlap."""
        if not len(self.keys):
            return np.zeros((box.height, box.width), np.uint8)
        whole = box.snapped(CORE)
        lefts, tops = corners(self.keys)
        grid = np.zeros((whole.height // CORE, CORE, whole.width // CORE, CORE), np.uint8)
        grid[(tops - whole.y) // CORE, :, (lefts - whole.x) // CORE] = _states(self.words)
        return reframed(grid.reshape(whole.height, whole.width), whole, box)

    def reached_keys(self) -> Ints:
        """The tiles that have one of these cells in their core or halo."""
        occupied = self.occupied()
        bands = (occupied[:, :HALO], occupied, occupied[:, -HALO:])
        columns = np.array([np.bitwise_or.reduce(band, axis=1) for band in bands])
        return distinct((self.keys + _NEIGHBOR_STEPS)[columns[:, None] & _EDGE_BITS != 0])

    def with_halos(self, keys: Ints) -> Words:
        """Whole tiles for `keys`."""
        source = with_blank(self.words)
        tiles = np.empty((len(source), len(keys), SIDE), np.uint64)
        bands = (
            (slice(0, HALO), slice(CORE - HALO, CORE)),
            (slice(HALO, HALO + CORE), slice(0, CORE)),
            (slice(HALO + CORE, SIDE), slice(0, HALO)),
        )
        neighbors = find(self.keys, keys + _NEIGHBOR_STEPS)
        for (target, rows), (west, middle, east) in zip(bands, neighbors, strict=True):
            band = source[:, :, rows]
            tiles[:, :, target] = band[:, west] >> CORE | band[:, middle] | band[:, east] << CORE
        return tiles


def _words(cells: Cells, layers: int) -> tuple[Ints, Ints, Words]:
    """A key, a row and [layer] bits for each stretch of cells that share a word.

    Readers give cells row by row, so most words are made whole here, before any sorting.
    """
    columns = cells.xs // CORE
    bits = np.uint64(1 << HALO) << (cells.xs - columns * CORE).view(np.uint64)
    begins = np.ones(cells.population, bool)
    begins[1:] = (columns[1:] != columns[:-1]) | (cells.ys[1:] != cells.ys[:-1])
    starts = np.flatnonzero(begins)
    layered = bits[None]
    if layers > 1:
        dying = [(cells.states - 1) >> place & 1 for place in range(layers - 1)]
        layered = bits * np.array([cells.states == 1, *dying])
    rows, lines = np.divmod(cells.ys[starts], CORE)
    return (
        rows * _ROW_STEP + columns[starts],
        lines,
        np.bitwise_or.reduceat(layered, starts, axis=1),
    )


def _states(words: Words) -> Bytes:
    """[layer, ...] words as [..., 48] states."""
    core_bytes = words.astype("<u8", order="C")[..., None].view(np.uint8)[..., 1:-1]
    bits = np.unpackbits(core_bytes.ravel(), bitorder="little").reshape(*words.shape, CORE)
    states: Bytes = bits[0]
    if len(bits) > 1:
        dying = sum(bit << place for place, bit in enumerate(bits[1:]))
        states = states + dying + (dying != 0)
    return states


def distinct(keys: Ints) -> Ints:
    ordered = np.sort(keys)
    return ordered[run_starts(ordered)]


def find(keys: Ints, wanted: Ints) -> Ints:
    """The index of each wanted key, or that of the blank tile which `with_blank` adds."""
    if not len(keys):
        return np.zeros_like(wanted)
    places = np.searchsorted(keys, wanted)
    return np.where(keys.take(places, mode="clip") == wanted, places, len(keys))


def with_blank(words: Words) -> Words:
    blank = np.zeros((words.shape[0], 1, words.shape[2]), np.uint64)
    return np.concatenate([words, blank], axis=1)


def corners(keys: Ints, core: int = CORE) -> tuple[Ints, Ints]:
    """The top-left cell of each tile's core."""
    rows = (keys + _ROW_STEP // 2) >> 32
    return (keys - rows * _ROW_STEP) * core, rows * core


def keys_covering(box: Box) -> Ints:
    whole = box.snapped(CORE)
    rows = np.arange(whole.y // CORE, whole.bottom // CORE)
    columns = np.arange(whole.x // CORE, whole.right // CORE)
    keys: Ints = np.add.outer(rows * _ROW_STEP, columns).ravel()
    return keys


def overlapping(keys: Ints, box: Box, core: int = CORE) -> Array:
    lefts, tops = corners(keys, core)
    across = (lefts > box.x - core) & (lefts < box.right)
    return np.flatnonzero(across & (tops > box.y - core) & (tops < box.bottom))


def mask(keys: Ints, box: Box) -> Words:
    """[tile, row]: the bits of whole tiles that lie in `box`."""
    box = box.intersection(_ADDRESSABLE)
    if not box.area:
        return np.zeros((len(keys), SIDE), np.uint64)
    lefts, tops = corners(keys)
    before, through = (
        _LOW_BITS.take(edge + HALO - lefts, mode="clip") for edge in (box.x, box.right)
    )
    ys = (tops - HALO)[:, None] + _ROWS
    words: Words = (through ^ before)[:, None] * ((ys >= box.y) & (ys < box.bottom))
    return words


def density(cells: Cells, box: Box, zoom: int) -> Array:
    """How many of these cells, which all lie in `box`, are in each `zoom` x `zoom` square."""
    width, height = box.width // zoom, box.height // zoom
    return np.bincount(squares_of(cells, box, zoom), minlength=width * height).reshape(
        height, width
    )


def squares_of(cells: Cells, box: Box, zoom: int) -> Array:
    """The number of each cell's square, in reading order."""
    exact = np.int64 if max(map(abs, box)) < 1 << 62 else object
    xs, ys = np.asarray(cells.xs, exact) - box.x, np.asarray(cells.ys, exact) - box.y
    return np.asarray(ys // zoom * (box.width // zoom) + xs // zoom, np.int64)
