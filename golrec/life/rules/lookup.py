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
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from golrec import native
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.rule import CENTER, HEXAGONAL, Colors, Rule
from golrec.util.arrays import Array, Bytes

_MOST_LISTED = 16_000_000  # neighbourhoods; up to here, a flat list of outcomes saves the walk
_MOST_DIAGRAM_BYTES = 100_000_000  # past this it is forgotten, and worked out again as needed
_UNKNOWN = 255  # 0 less 1; no listed rule has so many states
_SAMPLE = 5000  # of more cells with unknown outcomes, so many are learnt first; most are alike
_LISTED_WORK, _WALKED_WORK = 0.0005, 0.002  # for each input, in the units of `World.work`
_NODE_BYTES = 200  # beside its key and its edges
_ROOT, _FIRST_EDGES = 256, 4096


class Transitions(Protocol):
    """A rule file's table or tree, as a decision diagram."""

    states: int
    inputs: tuple[int, ...]  # the cells that are asked, in order, each as its bit in rule.py
    root: Any
    ground_is_fixed: bool  # state 0 never changes

    def follow(self, node: Any, depth: int, state: int) -> Any:
        """Return the next node, which can be hashed; after the last input, the new state."""


@dataclass(frozen=True)
class LookupRule(Rule):
    """A rule that is read from a table or a tree, or that annotates another."""

    spelling: str = field()  # given, where other rules work these two out
    digest: str = field()
    transitions: Transitions = field(compare=False, repr=False)
    colors: Colors = field(compare=False, repr=False)
    live_states: tuple[int, ...] = (1,)
    base: Rule | None = None
    files: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    text: str = field(default="", compare=False, repr=False)  # if it came within a pattern's file

    reach = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "states", self.transitions.states)
        object.__setattr__(self, "has_own_states", self.states > 2)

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
        """The cost of stepping a cell, in the units of `World.work`."""
        count = len(self.transitions.inputs)
        return count * (_LISTED_WORK if self.states**count <= _MOST_LISTED else _WALKED_WORK)

    @property
    def diagram(self) -> Diagram:
        return _diagram(self)

    def stepped(self, grid: Bytes) -> Bytes:
        """Return a grid one generation on. Cells on its edges come out wrong."""
        result, margin = np.zeros(grid.size, np.uint8), grid.shape[1] + 1
        result[margin:-margin] = self.diagram.outcomes_along(grid.ravel(), grid.shape[1])
        return result.reshape(grid.shape)


class _Generations:
    """A `LifeLike` rule as a decision diagram. A node is the part of its table that can apply."""

    ground_is_fixed = False

    def __init__(self, rule: LifeLike) -> None:
        self.states = rule.states
        self.inputs = (*(1 << bit for bit in range(9) if rule.neighbors & (1 << bit)), CENTER)
        self.root = rule.table_for(self.inputs)

    def follow(self, node: bytes, depth: int, state: int) -> bytes | int:
        half = len(node) // 2
        if half > 1:
            return node[half:] if state == 1 else node[:half]
        if state < 2 and node[state]:
            return 1
        return (state + 1) % self.states if state else 0


@lru_cache(maxsize=4)
def as_lookup(rule: Rule) -> LookupRule:
    """Return a rule of range 1 in the form that runs on a byte for each cell."""
    if isinstance(rule, LookupRule):
        return rule
    assert isinstance(rule, LifeLike)
    return LookupRule(rule.spelling, rule.digest, _Generations(rule), rule.colors)


@lru_cache(maxsize=4)
def _diagram(rule: LookupRule) -> Diagram:
    return Diagram(rule.transitions)


class Diagram:
    """The part of a rule's diagram that is known so far.

    A node is the place in `_edges` where its edges begin, one for each state. An edge of 0 is not
    known yet, so outcomes are kept plus 1. No node lies before `_ROOT`, so a walk that has met such
    an edge stays at 0.
    """

    def __init__(self, transitions: Transitions) -> None:
        self._transitions, self._states = transitions, transitions.states
        self.places = [divmod(9 - bit.bit_length(), 3) for bit in transitions.inputs]  # y, x
        count = self._states ** len(self.places)
        self._listed = np.zeros(count if count <= _MOST_LISTED else 0, np.uint8)
        self._code_type = np.min_scalar_type(count - 1)
        # A neighbourhood's place in the list has its states as digits, in reading order.
        self._ranks = [sorted(self.places).index(place) for place in self.places]
        self._rows = [tuple(x for y, x in sorted(self.places) if y == row) for row in range(3)]
        self._forget()

    def _forget(self) -> None:
        self._keys: list[Any] = [self._transitions.root]
        self._nodes: dict[tuple[int, Any], int] = {}
        self._edges = np.zeros(_FIRST_EDGES, np.uint32)  # always a power of two
        self._bytes = 0

    def offsets(self, width: int) -> list[int]:
        """Return the way from a cell to each input, in a grid whose rows lie end to end."""
        return [(y - 1) * width + x - 1 for y, x in self.places]

    def outcomes(self, inputs: Bytes) -> Bytes:
        """Return the new states of some cells, from the states at [input, cell]."""
        if native.speedups or not len(self._listed):
            count = inputs.shape[1]
            return self._follow(inputs.ravel(), [count * row for row in range(len(inputs))], count)
        return self._listed_outcomes(inputs)

    def _listed_outcomes(self, inputs: Bytes) -> Bytes:
        weights = [[self._states ** (len(inputs) - 1 - rank)] for rank in self._ranks]
        return self._look_up((inputs * np.array(weights, np.int32)).sum(axis=0, dtype=np.int32))

    def outcomes_along(self, cells: Bytes, width: int) -> Bytes:
        """Return the new states in rows that lie end to end, but for `width + 1` at each end."""
        size = len(cells) - 2 * (width + 1)
        offsets = [y * width + x for y, x in self.places]
        if not len(self._listed):
            return self._follow(cells, offsets, size)
        if native.speedups:
            found, digits = np.empty(size, np.uint8), np.array(sorted(offsets), np.int64)
            while native.speedups.look_up(digits, self._states, self._listed, cells, found):
                unknown = (found == _UNKNOWN).nonzero()[0]
                some = unknown[:: 1 + len(unknown) // _SAMPLE]
                found[some] = self._listed_outcomes(cells.take(np.add.outer(offsets, some)))
                if len(some) == len(unknown):
                    break
            return found
        # The digits of one row serve the cells above and below it too.
        lines = {xs: self._digits(cells, xs) for xs in set(self._rows) if xs}
        codes = None
        for y, xs in enumerate(self._rows):
            if xs:
                line = lines[xs][y * width : y * width + size]
                codes = line if codes is None else codes * self._states ** len(xs) + line
        assert codes is not None
        return self._look_up(codes)

    def _digits(self, cells: Bytes, xs: tuple[int, ...]) -> Array:
        """Return, from each place on, the states in these columns as one number."""
        size = len(cells) - 2
        if self._states ** len(xs) > 256:
            cells = cells.astype(self._code_type)
        number, *others = (cells[x : x + size] for x in xs)
        for states in others:
            number = number * self._states
            number += states
        return number.astype(self._code_type, copy=False)

    def _look_up(self, codes: Array) -> Bytes:
        found: Bytes = self._listed.take(codes)
        if np.count_nonzero(found) < len(found):
            unknown = (found == 0).nonzero()[0]
            codes = codes.take(unknown)
            digits = np.unravel_index(codes, [self._states] * len(self.places))
            self._listed[codes] = self._walk([digits[rank] for rank in self._ranks]) + 1
            found[unknown] = self._listed.take(codes)
        found -= 1
        return found

    def _follow(self, cells: Bytes, offsets: list[int], size: int) -> Bytes:
        """Return the outcomes of the inputs that lie at these offsets from each place in turn."""
        if not native.speedups:
            return self._walk([cells[offset : offset + size] for offset in offsets])
        found, missed = np.empty(size, np.uint8), np.empty(size, np.int64)
        steps = np.array(offsets, np.int64)
        if count := native.speedups.follow(steps, self._edges, cells, found, missed):
            found[missed[:count]] = self._walk(cells.take(np.add.outer(steps, missed[:count])))
        return found

    def _walk(self, inputs: Sequence[Array] | Array) -> Bytes:
        if self._bytes > _MOST_DIAGRAM_BYTES:
            self._forget()
        nodes: Array = np.array([_ROOT])
        for depth, states in enumerate(inputs):
            edges = np.add(nodes, states, dtype=np.intp)
            nodes = self._edges.take(edges)
            if np.count_nonzero(nodes) < nodes.size:
                for edge in set(edges[nodes == 0].tolist()):
                    self._add_edge(edge, depth)
                nodes = self._edges.take(edges)
        return (nodes - 1).astype(np.uint8)

    def learn(self, inputs: Sequence[int]) -> tuple[int, Array]:
        """Return one cell's new state, and the edges, which now lead to it."""
        if self._bytes > _MOST_DIAGRAM_BYTES:
            self._forget()
        node = _ROOT
        for depth, state in enumerate(inputs):
            node = self._edges.item(node + state) or self._add_edge(node + state, depth)
        return node - 1, self._edges

    def _add_edge(self, edge: int, depth: int) -> int:
        """Work out where an edge leads, and return that."""
        number, state = divmod(edge - _ROOT, self._states)
        key = self._transitions.follow(self._keys[number], depth, state)
        if depth == len(self.places) - 1:
            node: int = key + 1
        elif not (node := self._nodes.get((depth, key), 0)):
            node = _ROOT + len(self._keys) * self._states
            if node + self._states > len(self._edges):
                self._edges = np.concatenate([self._edges, np.zeros_like(self._edges)])
            self._keys.append(key)
            self._nodes[depth, key] = node
            self._bytes += _NODE_BYTES + sys.getsizeof(key) + self._states * self._edges.itemsize
        self._edges[edge] = node
        return node
