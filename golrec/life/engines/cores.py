"""The ways in and out of tiles, with numpy and with the C module. See `tiling` for the layout."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from golrec import native
from golrec.life.cells import NO_CELLS, Cells
from golrec.life.engines import tiling
from golrec.life.engines.tiling import CORE, EVERYWHERE, HALO, ROW_STEP, SIDE, corners, distinct
from golrec.util.arrays import Array, Bytes, Ints, Words, reframed
from golrec.util.geometry import Box

_CORE_ROWS = slice(HALO, HALO + CORE)
_CORE_BITS = np.uint64(((1 << CORE) - 1) << HALO)
_EDGE_BITS = np.array([0xFF << HALO, _CORE_BITS, 0xFF << CORE], np.uint64)[None, :, None]
_NEIGHBOR_STEPS = np.add.outer([-ROW_STEP, 0, ROW_STEP], [-1, 0, 1])[:, :, None]
_BATCH = 30_000  # cells packed at once, few enough to stay in the cache
_FARTHEST_IN_C, _WIDEST_DOT_IN_C = 1 << 61, 1 << 15  # it has 64 bits for a place, 32 for a count


def cores_of(keys: Ints, tiles: Words, box: Box = EVERYWHERE) -> Cores:
    return (_CoresInC if native.speedups else Cores)(keys, tiles, box)


def pack(cells: Cells, layers: int, check_count: Callable[[int], None]) -> Cores:
    starts = range(0, max(cells.population, 1), _BATCH)
    words = [_words(cells.picked(slice(at, at + _BATCH)), layers) for at in starts]
    word_keys, lines, bits = (np.concatenate(part, axis=-1) for part in zip(*words, strict=True))
    keys = distinct(word_keys)
    check_count(len(keys))
    tiles = np.zeros((layers, len(keys), SIDE), np.uint64)
    places = np.searchsorted(keys, word_keys) * SIDE + lines + HALO
    for layer, layer_bits in zip(tiles, bits, strict=True):
        np.bitwise_or.at(layer.ravel(), places, layer_bits)
    return cores_of(keys, tiles)


class Cores:
    """The cells in the cores of some tiles, as far as they lie in a box.

    It reads the tiles where they are, so it is spent once they change.
    """

    def __init__(self, keys: Ints, tiles: Words, box: Box) -> None:
        self.keys, self._tiles, self._box = keys, tiles, box

    @cached_property
    def _words(self) -> Words:
        """The cores as [layer, tile, row]: 48 rows each, with the bits where a tile has them."""
        words = self._tiles[:, :, _CORE_ROWS] & _CORE_BITS
        if self._box != EVERYWHERE:
            words &= tiling.mask(self.keys, self._box)[:, _CORE_ROWS]
        return words

    def _occupied(self) -> Words:
        """Return the cells that are in any state but dead, as [tile, row]."""
        words = self._words
        occupied: Words = words[0] if len(words) == 1 else np.bitwise_or.reduce(words)
        return occupied

    def within(self, box: Box) -> Cores:
        box = box.intersection(self._box)
        near = tiling.overlapping(self.keys, box) if box.area else slice(0)
        return Cores(self.keys[near], self._tiles[:, near], box)

    def outside(self, box: Box) -> Cells:
        near = tiling.not_within(*corners(self.keys), CORE, box).nonzero()[0]
        if not len(near):
            return NO_CELLS
        keys = self.keys[near]
        tiles = self._tiles.take(near, axis=1) & ~tiling.mask(keys, box)
        return cores_of(keys, tiles, self._box).unpack()

    def population(self) -> int:
        return int(np.bitwise_count(self._occupied()).sum())

    def fingerprint(self) -> int:
        used = self._words.any(axis=(0, 2))
        return hash((self.keys[used].tobytes(), self._words[:, used].tobytes()))

    def unpack(self) -> Cells:
        used = np.flatnonzero(self._occupied() != 0)
        states = _states(self._words.reshape(len(self._words), -1)[:, used]).ravel()
        places = np.flatnonzero(states != 0)
        word, tile = places // CORE, used // CORE
        lefts, tops = corners(self.keys)
        xs = lefts[tile][word] + (places - word * CORE)
        return Cells(xs, (tops[tile] + (used - tile * CORE))[word], states[places])

    def bounds(self) -> Box | None:
        occupied = self._occupied()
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
        """Return the states in `box`."""
        near = self.within(box)
        if not len(near.keys):
            return np.zeros((box.height, box.width), np.uint8)
        whole = box.snapped(CORE)
        lefts, tops = corners(near.keys)
        grid = np.zeros((whole.height // CORE, CORE, whole.width // CORE, CORE), np.uint8)
        grid[(tops - whole.y) // CORE, :, (lefts - whole.x) // CORE] = _states(near._words)
        return reframed(grid.reshape(whole.height, whole.width), whole, box)

    def density(self, box: Box, zoom: int) -> Array:
        return self.within(box).unpack().density(box, zoom)

    def reached_keys(self) -> Ints:
        """Return the tiles that have one of these cells in their core or halo."""
        occupied = self._occupied()
        bands = (occupied[:, :HALO], occupied, occupied[:, -HALO:])
        columns = np.array([np.bitwise_or.reduce(band, axis=1) for band in bands])
        return distinct((self.keys + _NEIGHBOR_STEPS)[columns[:, None] & _EDGE_BITS != 0])

    def with_halos(self, keys: Ints) -> Words:
        """Return whole tiles for `keys`."""
        source = tiling.with_blank(self._words)
        tiles = np.empty((len(source), len(keys), SIDE), np.uint64)
        bands = (
            (slice(0, HALO), slice(CORE - HALO, CORE)),
            (slice(HALO, HALO + CORE), slice(0, CORE)),
            (slice(HALO + CORE, SIDE), slice(0, HALO)),
        )
        neighbors = tiling.find(self.keys, keys + _NEIGHBOR_STEPS)
        for (target, rows), (west, middle, east) in zip(bands, neighbors, strict=True):
            band = source[:, :, rows]
            tiles[:, :, target] = band[:, west] >> CORE | band[:, middle] | band[:, east] << CORE
        return tiles


class _CoresInC(Cores):
    """The same cores, read by the C module."""

    def _read(self, reader: Any, *more: object) -> int:
        x, y, width, height = self._box
        edges = x, y, x + width, y + height
        result: int = reader(self.keys, self._tiles, len(self._tiles), edges, *more)
        return result

    def within(self, box: Box) -> _CoresInC:
        box = box.intersection(self._box)
        return _CoresInC(self.keys, self._tiles, box if box.area else Box(0, 0, 0, 0))

    def population(self) -> int:
        return self._read(native.speedups.population)

    def fingerprint(self) -> int:
        return self._read(native.speedups.fingerprint)

    def unpack(self) -> Cells:
        count = self.population()
        coordinate_bytes = 2 * 8 * count  # all xs and all ys, before the states
        out = np.empty(coordinate_bytes + count, np.uint8)
        self._read(native.speedups.unpack, out)
        xs, ys = out[:coordinate_bytes].view(np.int64).reshape(2, count)
        return Cells(xs, ys, out[coordinate_bytes:])

    def bounds(self) -> Box | None:
        edges = np.empty(4, np.int64)
        has_cells = self._read(native.speedups.bounds, edges)
        return Box.from_edges(*edges.tolist()) if has_cells else None

    def grid(self, box: Box) -> Bytes:
        return self._painted(np.zeros((box.height, box.width), np.uint8), box, zoom=0)

    def density(self, box: Box, zoom: int) -> Array:
        if max(map(abs, box)) > _FARTHEST_IN_C or zoom > _WIDEST_DOT_IN_C:
            return super().density(box, zoom)
        return self._painted(np.zeros((box.height // zoom, box.width // zoom), np.int32), box, zoom)

    def _painted(self, dots: Array, box: Box, zoom: int) -> Array:
        if (near := self.within(box))._box.area:
            near._read(native.speedups.paint, dots, b"", (box.x, box.y, dots.shape[1], zoom))
        return dots

    def reached_keys(self) -> Ints:
        room = np.empty(2 * 9 * (len(self.keys) + 1), np.int64)  # 3x3 keys each, and scratch
        return room[: self._read(native.speedups.reached_keys, room)].copy()

    def with_halos(self, keys: Ints) -> Words:
        tiles = np.empty((len(self._tiles), len(keys), SIDE), np.uint64)
        self._read(native.speedups.with_halos, tiles, keys)
        return tiles


def _words(cells: Cells, layers: int) -> tuple[Ints, Ints, Words]:
    """Return a key, a row and [layer] bits for each stretch of cells that share a word.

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
        rows * ROW_STEP + columns[starts],
        lines,
        np.bitwise_or.reduceat(layered, starts, axis=1),
    )


def _states(words: Words) -> Bytes:
    """Return [layer, ...] words as [..., 48] states."""
    core_bytes = words.astype("<u8", order="C")[..., None].view(np.uint8)[..., 1:-1]
    bits = np.unpackbits(core_bytes.ravel(), bitorder="little").reshape(*words.shape, CORE)
    states: Bytes = bits[0]
    if len(bits) > 1:
        dying = sum(bit << place for place, bit in enumerate(bits[1:]))
        states = states + dying + (dying != 0)
    return states
