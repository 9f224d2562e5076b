"""Running tiles for a few generations, with numpy or with the C module."""

from functools import cache

import numpy as np

from golrec import native
from golrec.life.engines import tiling
from golrec.life.engines.kernel import kernel_for, next_layers
from golrec.life.engines.tiling import SIDE
from golrec.life.rules.rule import LIFE, Rule
from golrec.util.arrays import Array, Ints, Words

_BATCH = 256  # tiles stepped at once: the kernel's temporaries then stay in the processor's cache
_WORTH_A_THREAD = 40_000  # tiles times generations
_FIRST_TILE = np.zeros(1, np.int64)


def step(tiles: Words, awake: Ints, walls: Words | None, rule: Rule, generations: int) -> None:
    """Run the `awake` tiles in place. No cell lives outside the `walls`."""
    if native.speedups:
        awake = awake.astype(np.int64, copy=False)  # on a 32-bit machine, indices are narrower
        _step_in_c(
            tiles, awake, b"" if walls is None else walls, _program(rule, len(tiles)), generations
        )
        return
    for first in range(0, len(awake), _BATCH):
        batch = awake[first : first + _BATCH]
        some = tiles.take(batch, axis=1)
        flat = some.reshape(len(tiles), -1)
        layers, inside = list(flat), None if walls is None else walls[batch].ravel()
        # Each generation loses a word at both ends, which is only halo.
        for lost in range(1, generations + 1):
            layers = next_layers(rule, layers, _rows)
            if inside is not None:
                layers[0] = layers[0] & inside[lost:-lost]
        for target, layer in zip(flat, layers, strict=True):
            target[generations:-generations] = layer
        tiles[:, batch] = some


def _rows(words: Words) -> tuple[Words, Words, Words]:
    return words[:-2], words[1:-1], words[2:]


def _step_in_c(
    tiles: Words, awake: Ints, walls: Words | bytes, program: Array | bytes, generations: int
) -> None:
    def run(some: Ints) -> None:
        native.speedups.step(tiles, len(tiles), some, walls, program, generations)

    if len(awake) * generations < _WORTH_A_THREAD:
        run(awake)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as other_core:
        half = other_core.submit(run, awake[: len(awake) // 2])
        run(awake[len(awake) // 2 :])
        half.result()


def stepped_square(bits: int, rule: Rule, generations: int) -> int:
    """For one two-state tile as an integer. Each generation spoils a cell more at every edge."""
    if native.speedups:
        tile = bytearray(bits.to_bytes(SIDE * 8, "little"))
        native.speedups.step(tile, 1, _FIRST_TILE, b"", _program(rule, 1), generations)
        return int.from_bytes(tile, "little")
    kernel = kernel_for(rule.table)
    for _ in range(generations):
        bits = kernel(bits, _rows_of_integer) >> SIDE  # without the spoiled row, it stays short
    return bits << generations * SIDE


def _rows_of_integer(bits: int) -> tuple[int, int, int]:
    return bits << SIDE, bits, bits >> SIDE


@cache
def _program(rule: Rule, layers: int) -> Array | bytes:
    if rule == LIFE:  # which is written out in C
        return b""
    from golrec.life.engines.program import program_for

    return program_for(rule, layers)


def changed(keys: Ints, tiles: Words, old_keys: Ints, old_tiles: Words) -> Ints:
    """The tiles that differ from the old ones of the same keys. A missing one is blank."""
    if native.speedups:
        found = np.empty(len(keys), np.int64)
        return found[: native.speedups.changed(keys, tiles, old_keys, old_tiles, len(tiles), found)]
    before = tiling.with_blank(old_tiles)[:, tiling.find(old_keys, keys)]
    return np.flatnonzero((tiles != before).any(axis=(0, 2)))
