"""A rule's kernel as a list of operations for the C module, found by running it on symbols."""

from __future__ import annotations

from collections import Counter
from enum import IntEnum
from itertools import count, permutations
from typing import NamedTuple

import numpy as np

from golrec.life.engines.kernel import next_layers
from golrec.life.rules.rule import Rule
from golrec.util.arrays import Array


class _Kind(IntEnum):
    AND, OR, XOR, NOT, EAST, WEST, NOTHING = range(7)  # as in native/tiles.c


class _Value:
    """An input of the kernel, or else (first `inner` second) `outer` third."""

    def __init__(self, inner: _Kind = _Kind.NOTHING, *inputs: _Symbol) -> None:
        self.inner, self.outer, self.inputs = inner, _Kind.NOTHING, inputs

    @property
    def is_unary(self) -> bool:
        return self.inner >= _Kind.NOT


class _Symbol(NamedTuple):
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


def program_for(rule: Rule, layers: int) -> Array:
    """A row for each operation: its two kinds, its target, and each input's register and row.

    The layers begin and end in the first registers. The others are reused as soon as they are
    free, so that they stay in the processor's cache.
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
    """The operations behind these values, each after its inputs."""
    for value in values:
        if value.inputs and value not in found:
            _needed_for([symbol.value for symbol in value.inputs], found)
            found[value] = None
    return found
