"""One generation of a rule as bitwise operations, on many cells at once.

A kernel takes rows of cells as bits, the lowest bit leftmost: a numpy array of words, one Python
integer, or a `_Symbol`. `rows` lines a value up with the row above it, its own row and
the row below. Bits at the borders come out wrong; callers keep a halo there.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from itertools import count, permutations
from typing import Any, NamedTuple

import numpy as np

from golrec.life.rules.lifelike import LIFE, LifeLike, totalistic_counts
from golrec.util.arrays import Array

Bits = Any
Rows = Callable[[Bits], tuple[Bits, Bits, Bits]]
Kernel = Callable[[Bits, Rows], Bits]


def next_layers(rule: LifeLike, layers: Sequence[Bits], rows: Rows) -> list[Bits]:
    """Return the live bits, then any bits of the time spent dying, one generation on."""
    survivors = kernel_for(rule.table)(layers[0], rows)
    if len(layers) == 1:
        return [survivors]
    alive, *counter = (rows(layer)[1] for layer in layers)
    return _age_dying(alive, survivors, counter, rule.states)


@cache
def kernel_for(table: bytes) -> Kernel:
    if table == LIFE.table:
        return _life
    counts = totalistic_counts(table)
    if counts is None:
        by_neighbors = _circuit(table)
        return lambda cells, rows: by_neighbors(_neighborhood(cells, rows))
    # No count is above 8. Letting those repeat 1 to 7 spares most rules the bit for eights.
    every_count = *range(9), *range(1, 8)
    by_count = _circuit(bytes(count in counts[alive] for count in every_count for alive in (0, 1)))
    return lambda cells, rows: by_count(_count_bits(cells, rows))


def _partial_sums(cells: Bits, rows: Rows) -> tuple[Bits, Bits, Bits, Bits, Bits]:
    """Return the neighbour count as one bit worth 1, and four bits worth 2 each."""
    # Updating in place, where a value is finished with, keeps fewer arrays in the cache.
    pair_twos, east = cells << 1, cells >> 1
    pair_ones = pair_twos ^ east
    pair_twos &= east
    row_twos = pair_ones & cells
    row_twos |= pair_twos
    ones_above, _, ones_below = rows(pair_ones ^ cells)
    twos_above, _, twos_below = rows(row_twos)
    ones_beside = rows(pair_ones)[1]
    ones, carry = ones_above ^ ones_below, ones_above & ones_below
    carry |= ones & ones_beside
    ones ^= ones_beside
    return ones, twos_above, twos_below, rows(pair_twos)[1], carry


def _life(cells: Bits, rows: Rows) -> Bits:
    # Two or three neighbours means that exactly one of the twos is set.
    alive, a, b, c, d = _partial_sums(cells, rows)
    alive |= rows(cells)[1]
    odd, one_pair = a ^ b, a | b
    odd ^= c
    odd ^= d
    d |= c
    one_pair ^= d
    alive &= odd
    alive &= one_pair
    return alive


def _count_bits(cells: Bits, rows: Rows) -> list[Bits]:
    """Return the eights, fours, twos and ones of the neighbour count, then the cell itself."""
    ones, a, b, c, d = _partial_sums(cells, rows)
    odd_ab, odd_cd, both_ab, both_cd = a ^ b, c ^ d, a & b, c & d
    fours = (both_ab ^ both_cd) | (odd_ab & odd_cd)
    return [both_ab & both_cd, fours, odd_ab ^ odd_cd, ones, rows(cells)[1]]


def _neighborhood(cells: Bits, rows: Rows) -> list[Bits]:
    columns = rows(cells << 1), rows(cells), rows(cells >> 1)
    return [column[row] for row in range(3) for column in columns]


def _circuit(table: bytes) -> Callable[[Sequence[Bits]], Bits]:
    """Return a truth table as a reduced decision diagram. The first input is the top bit."""
    never, always = 0, 1
    gates: dict[tuple[int, int, int], int] = {}

    def build(part: bytes, depth: int) -> int:
        if len(part) == 1:
            return always if part[0] else never
        half = len(part) // 2
        off, on = build(part[:half], depth + 1), build(part[half:], depth + 1)
        return off if off == on else gates.setdefault((depth, off, on), len(gates) + 2)

    output = build(table, 0)

    def evaluate(inputs: Sequence[Bits]) -> Bits:
        if output in (never, always):
            nothing = inputs[0] ^ inputs[0]
            return ~nothing if output == always else nothing
        values: list[Bits] = [None, None]
        for depth, off, on in gates:
            switch = inputs[depth]
            if off == never:
                values.append(switch if on == always else switch & values[on])
            elif on == never:
                values.append(~switch if off == always else ~switch & values[off])
            elif off == always:
                values.append(~switch | values[on])
            elif on == always:
                values.append(switch | values[off])
            else:
                values.append(values[off] ^ (switch & (values[off] ^ values[on])))
        return values[output]

    return evaluate


def _age_dying(alive: Bits, survivors: Bits, counter: Sequence[Bits], states: int) -> list[Bits]:
    """Return the layers of a Generations rule, one generation on.

    `counter` has its lowest bit first. `survivors` is what two states would make of `alive`.
    """
    dying = counter[0]
    for bit in counter[1:]:
        dying = dying | bit
    survivors = survivors & ~dying
    carry = dying | (alive & ~survivors)
    unfinished = alive ^ alive
    counted = []
    for place, bit in enumerate(counter):
        bit, carry = bit ^ carry, bit & carry
        unfinished |= ~bit if (states - 1) >> place & 1 else bit
        counted.append(bit)
    return [survivors, *(bit & unfinished for bit in counted)]


# A rule's kernel as a list of operations for the C module, found by running it on symbols.


class _Kind(IntEnum):
    """A kind of operation, numbered as in native/tiles.c."""

    AND, OR, XOR, NOT, EAST, WEST, NOTHING = range(7)


class _Value:
    """An input of the kernel, or else (first `inner` second) `outer` third."""

    def __init__(self, inner: _Kind = _Kind.NOTHING, *inputs: _Symbol) -> None:
        self.inner, self.outer, self.inputs = inner, _Kind.NOTHING, inputs

    @property
    def is_unary(self) -> bool:
        return self.inner >= _Kind.NOT


class _Symbol(NamedTuple):
    """A stand-in for rows of bits, which records what is done with it."""

    value: _Value
    row: int = 0  # -1 for the row above, and 1 for the one below

    def _with(self, kind: _Kind, other: _Symbol) -> _Symbol:
        return _Symbol(_Value(kind, self, other, other))

    def __and__(self, other: _Symbol) -> _Symbol:
        return self._with(_Kind.AND, other)

    def __or__(self, other: _Symbol) -> _Symbol:
        return self._with(_Kind.OR, other)

    def __xor__(self, other: _Symbol) -> _Symbol:
        return self._with(_Kind.XOR, other)

    def __invert__(self) -> _Symbol:
        return self._with(_Kind.NOT, self)

    def __lshift__(self, _one: int) -> _Symbol:
        return self._with(_Kind.EAST, self)

    def __rshift__(self, _one: int) -> _Symbol:
        return self._with(_Kind.WEST, self)

    def rows(self) -> tuple[_Symbol, _Symbol, _Symbol]:
        return _Symbol(self.value, -1), self, _Symbol(self.value, 1)


def program_for(rule: LifeLike, layers: int) -> Array:
    """Return the operations that take a rule's layers one generation on.

    Each is a row: its two kinds, its target, and each input's register and row.
    The layers begin and end in the first registers. The others are reused as soon as they are free,
    so that they stay in the processor's cache.
    """
    inputs = [_Value() for _ in range(layers)]
    results = next_layers(rule, [_Symbol(value) for value in inputs], _Symbol.rows)
    # A result may be an input, or another row of a value. It then gets a register of its own.
    outputs = [
        (each | each if each.row or each.value in inputs else each).value for each in results
    ]
    _fuse(outputs)
    order = _needed_for(outputs, {})
    last_reader = {symbol.value: value for value in order for symbol in value.inputs}
    registers = {value: number for number, value in enumerate(inputs)}
    free: list[int] = []
    program, unused = [], count(layers)
    for value in order:
        registers[value] = free.pop() if free else next(unused)
        sources = [number for source, row in value.inputs for number in (registers[source], row)]
        program.append([value.inner, value.outer, registers[value], *sources])
        for source in dict.fromkeys(symbol.value for symbol in value.inputs):
            if last_reader[source] is value and source not in (*inputs, *outputs):
                free.append(registers[source])
    for layer, value in enumerate(outputs):
        program.append([_Kind.OR, _Kind.NOTHING, layer, *[registers[value], 0] * 3])
    return np.array(program, np.int32)


def _fuse(outputs: list[_Value]) -> None:
    """Let operations take in one that feeds them, as storing a result costs more than making it."""
    order = _needed_for(outputs, {})
    readers = Counter([*outputs, *(symbol.value for value in order for symbol in value.inputs[:2])])
    for value in reversed(order):
        for (feeder, row), other in permutations(value.inputs[:2]):
            is_free = feeder.inputs and not row and (feeder.is_unary or readers[feeder] == 1)
            if is_free and not value.is_unary:
                value.inner, value.outer = feeder.inner, value.inner
                value.inputs = *feeder.inputs[:2], other
                break


def _needed_for(values: list[_Value], found: dict[_Value, None]) -> dict[_Value, None]:
    """Return the operations behind these values, each after its inputs."""
    for value in values:
        if value.inputs and value not in found:
            _needed_for([symbol.value for symbol in value.inputs], found)
            found[value] = None
    return found
