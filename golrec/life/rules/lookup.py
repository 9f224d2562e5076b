"""A rule that looks each neighbourhood up, as Golly's tables and trees do.

Either is read as a decision diagram: from the root, the state of one neighbour after another
leads to the next node, and the last leads to the new state. The whole diagram of a table can be
vast, so an edge is worked out only when a pattern first takes it.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import log2
from typing import Any, Protocol

import numpy as np

from golrec.life.rules.rule import CENTER, HEXAGONAL, Colors
from golrec.util.arrays import Array, Bytes, run_starts

_MOST_LISTED = 16_000_000  # neighbourhoods; up to here, a flat list of outcomes saves the walk
_MOST_DIAGRAM_BYTES = 100_000_000  # past this it is forgotten, and worked out again as needed
_NODE_BYTES = 200  # beside its key and its edges


class Transitions(Protocol):
    states: int
    inputs: tuple[int, ...]  # the cells that are asked, in order, as the bits of `rule`
    root: Any
    ground_is_fixed: bool  # state 0 never changes

    def follow(self, node: Any, depth: int, state: int) -> Any:
        """The next node, which can be hashed; after the last input, the new state."""


@dataclass(frozen=True)
class LookupRule:
    spelling: str
    digest: str
    transitions: Transitions = field(compare=False, repr=False)
    colors: Colors = field(compare=False, repr=False)
    live_states: tuple[int, ...] | None = None

    reach = 1

    @property
    def states(self) -> int:
        return self.transitions.states

    @property
    def births_from_nothing(self) -> bool:
        node = self.transitions.root
        for depth in range(len(self.transitions.inputs)):
            node = self.transitions.follow(node, depth, 0)
        return bool(node)

    @property
    def neighbors(self) -> int:
        return sum(self.transitions.inputs) - CENTER

    @property
    def hexagonal(self) -> bool:
        return self.neighbors == HEXAGONAL

    @property
    def work_per_cell(self) -> float:
        """In the units of `World.work`."""
        count = len(self.transitions.inputs)
        return 0.0005 * count if self.states**count <= _MOST_LISTED else 0.002 * count

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """The row and column of each input in the 3x3 neighbourhood."""
        return [divmod(9 - bit.bit_length(), 3) for bit in self.transitions.inputs]

    def offsets(self, width: int) -> list[int]:
        """The way from a cell to each input, in a grid whose rows lie end to end."""
        return [(row - 1) * width + column - 1 for row, column in self.places]

    def outcomes(self, inputs: Sequence[Bytes] | Bytes) -> Bytes:
        """The new states of many cells, from an array of states for each input."""
        return _diagram(self).outcomes(inputs)

    def stepped(self, grid: Bytes) -> Bytes:
        """One generation on. Cells on the grid's edges come out wrong."""
        cells, margin = grid.ravel(), grid.shape[1] + 1
        result, count = np.zeros_like(cells), len(cells) - 2 * margin
        inputs = [cells[margin + offset :][:count] for offset in self.offsets(grid.shape[1])]
        result[margin:-margin] = self.outcomes(inputs)
        return result.reshape(grid.shape)


@lru_cache(maxsize=4)
def _diagram(rule: LookupRule) -> _Diagram:
    return _Diagram(rule.transitions)


class _Diagram:
    """A node is the place in `_edges` where its edges begin, one for each state. An edge of 0 is
    not known yet, so outcomes are kept plus 1."""

    def __init__(self, transitions: Transitions) -> None:
        self._transitions, self._states = transitions, transitions.states
        count = self._states ** len(transitions.inputs)
        listed = count <= _MOST_LISTED
        self._listed = np.zeros(count, np.uint8) if listed else None
        self._code_type = np.min_scalar_type(count - 1)
        self._inputs_per_byte = int(8 / log2(self._states))
        self._forget()

    def _forget(self) -> None:
        self._keys: list[Any] = [self._transitions.root]
        self._nodes: dict[tuple[int, Any], int] = {}
        self._edges = np.zeros(64 * self._states, np.intp)
        self._bytes = 0

    def outcomes(self, inputs: Sequence[Bytes] | Bytes) -> Bytes:
        if self._bytes > _MOST_DIAGRAM_BYTES:
            self._forget()
        if self._listed is None:
            found = self._walk(inputs)
        else:
            found = self._listed.take(codes := self._codes(inputs))
            if np.count_nonzero(found) < found.size:
                new = np.sort(codes[found == 0])
                new = new[run_starts(new)]
                digits = np.unravel_index(new, [self._states] * len(inputs))
                self._listed[new] = self._walk(digits)
                found = self._listed.take(codes)
        found -= 1
        return found.astype(np.uint8, copy=False)

    def _codes(self, inputs: Sequence[Bytes] | Bytes) -> Array:
        """Places in the flat list. Bytes are the quickest to work on, so they are filled first."""
        codes: Array | None = None
        for first in range(0, len(inputs), self._inputs_per_byte):
            byte, *others = inputs[first : first + self._inputs_per_byte]
            for states in others:
                byte = byte * self._states
                byte += states
            if codes is None:
                codes = byte.astype(self._code_type)
            else:
                codes *= self._states ** (1 + len(others))
                codes += byte
        assert codes is not None
        return codes

    def _walk(self, inputs: Sequence[Array] | Array) -> Array:
        nodes = np.zeros(inputs[0].shape, np.intp)
        for depth, states in enumerate(inputs):
            nodes += states
            ends = self._edges.take(nodes)
            if not ends.all():
                for edge in set(nodes[ends == 0].tolist()):
                    self._learn(edge, depth)
                ends = self._edges.take(nodes)
            nodes = ends
        return nodes

    def _learn(self, edge: int, depth: int) -> None:
        number, state = divmod(edge, self._states)
        key = self._transitions.follow(self._keys[number], depth, state)
        if depth == len(self._transitions.inputs) - 1:
            self._edges[edge] = key + 1
            return
        if (node := self._nodes.get((depth, key))) is None:
            node = len(self._keys) * self._states
            if node == len(self._edges):
                self._edges = np.concatenate([self._edges, np.zeros_like(self._edges)])
            self._keys.append(key)
            self._nodes[depth, key] = node
            self._bytes += _NODE_BYTES + sys.getsizeof(key) + self._states * self._edges.itemsize
        self._edges[edge] = node
