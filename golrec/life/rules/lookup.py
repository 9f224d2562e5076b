"""A rule that looks each neighbourhood up, as Golly's tables and trees do.

Either is read as a decision diagram: from the root, the state of one neighbour after another
leads to the next node, and the last leads to the new state. The whole diagram of a table can be
vast, so an edge is worked out only when a pattern first takes it.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from golrec.life.rules.rule import CENTER, HEXAGONAL, Colors
from golrec.util.arrays import Array, Bytes

_MOST_LISTED = 1 << 24  # neighbourhoods; up to here, a flat list of outcomes saves the walk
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
        return 0.001 * len(self.transitions.inputs)

    def offsets(self, width: int) -> list[int]:
        """The way from a cell to each input, in a grid whose rows lie end to end."""
        places = (divmod(9 - bit.bit_length(), 3) for bit in self.transitions.inputs)
        return [(row - 1) * width + column - 1 for row, column in places]

    def outcomes(self, inputs: Sequence[Bytes] | Bytes) -> Bytes:
        """The new states of many cells, from the states at [input][cell]."""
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
    not known yet, and leads to a node whose edges are all 0. So outcomes are kept plus 1."""

    def __init__(self, transitions: Transitions) -> None:
        self._transitions, self._states = transitions, transitions.states
        count = self._states ** len(transitions.inputs)
        listed = count <= _MOST_LISTED and self._states < 256
        self._listed = np.zeros(count, np.uint8) if listed else None
        self._code_type = np.min_scalar_type(count - 1)
        self._forget()

    def _forget(self) -> None:
        self._keys: list[Any] = [None, self._transitions.root]
        self._nodes: dict[tuple[int, Any], int] = {}
        self._edges = np.zeros(64 * self._states, np.intp)
        self._bytes = 0

    def outcomes(self, inputs: Sequence[Bytes] | Bytes) -> Bytes:
        if self._listed is None:
            found = self._walk(inputs, learning=False)
        else:
            codes = inputs[0].astype(self._code_type)
            for states in inputs[1:]:
                codes *= self._states
                codes += states
            found = self._listed.take(codes)
        if np.count_nonzero(found) < len(found):
            if self._bytes > _MOST_DIAGRAM_BYTES:
                self._forget()
            unknown = np.flatnonzero(found == 0)
            found[unknown] = self._walk([states[unknown] for states in inputs], learning=True)
            if self._listed is not None:
                self._listed[codes[unknown]] = found[unknown]
        found -= 1
        return found.astype(np.uint8, copy=False)

    def _walk(self, inputs: Sequence[Bytes] | Bytes, learning: bool) -> Array:
        nodes = np.full(len(inputs[0]), self._states)
        for depth, states in enumerate(inputs):
            nodes += states
            if learning:
                for edge in set(nodes[self._edges.take(nodes) == 0].tolist()):
                    self._learn(edge, depth)
            nodes = self._edges.take(nodes)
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
