"""One generation of a rule as bitwise operations, on many cells at once.

A kernel takes rows of cells as bits, the lowest bit leftmost: a numpy array of words, one Python
integer, or a symbol of `program`. `rows` lines a value up with the row above it, its own row and
the row below. Bits at the borders come out wrong; callers keep a halo there.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from golrec.life.rules.rule import LIFE, Rule, totalistic_counts

Bits = Any
Rows = Callable[[Bits], tuple[Bits, Bits, Bits]]
Kernel = Callable[[Bits, Rows], Bits]


def next_layers(rule: Rule, layers: Sequence[Bits], rows: Rows) -> list[Bits]:
    """The live bits, then any bits of the time spent dying, one generation on."""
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
    """The neighbour count as one bit worth 1, and four bits worth 2 each."""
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
    """Eights, fours, twos and ones of the neighbour count, then the cell itself."""
    ones, a, b, c, d = _partial_sums(cells, rows)
    odd_ab, odd_cd, both_ab, both_cd = a ^ b, c ^ d, a & b, c & d
    fours = (both_ab ^ both_cd) | (odd_ab & odd_cd)
    return [both_ab & both_cd, fours, odd_ab ^ odd_cd, ones, rows(cells)[1]]


def _neighborhood(cells: Bits, rows: Rows) -> list[Bits]:
    columns = rows(cells << 1), rows(cells), rows(cells >> 1)
    return [column[row] for row in range(3) for column in columns]


def _circuit(table: bytes) -> Callable[[Sequence[Bits]], Bits]:
    """Any truth table as a reduced decision diagram. The first input is the index's top bit."""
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
    """`counter` has its lowest bit first. `survivors` is what two states would make of `alive`."""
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
