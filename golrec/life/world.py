"""A running pattern, and the choice of an engine for it."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from golrec.life.bodies import Body
from golrec.life.cells import Cells, only
from golrec.life.engines import Engine, OutOfWorkError, tiles, tiling
from golrec.life.engines.tiles import Tiles
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LifeLike
from golrec.util import limits, progress
from golrec.util.arrays import Array, Bytes, cropped, looked_up
from golrec.util.errors import InputError, JobError
from golrec.util.geometry import Box, Window

if TYPE_CHECKING:
    from golrec.life.engines.byte_engine import ByteEngine
    from golrec.life.engines.hashlife import HashLife

_SMALL_TREE = 2_000_000  # cells; a larger tree is not expanded unless HashLife fails at it
_SHORTEST_JUMP = 64  # generations; fewer are simply run, on the engine at hand
_LEAST_GAP = 16  # cells from a board's edges; HashLife's leaps are no longer than the gap
_ROOM_TO_GROW = 3  # times the area of its tiles; with less, a pattern starts on HashLife
_MOST_ON_TRUST = 1_000_000  # work that HashLife is lent for the generations ahead
_WORK_DONE_A_LOAN = 12  # on tiles, for each further unit that it is lent
_TILE_LOAN, _CELL_LOAN = 160, 0.5  # the least for each that is worth carrying them to HashLife


class _Terms(NamedTuple):
    """How readily HashLife is tried in place of one kind of tiles."""

    stretch: int  # generations on tiles between thoughts of it
    first_trial: float  # the work before which there is none
    worth_a_trial: float  # work that the whole run would take on tiles
    work_ahead_a_loan: float  # on tiles, for each unit that HashLife is lent


_FROM_BITS = _Terms(_SHORTEST_JUMP, first_trial=50_000, worth_a_trial=400_000, work_ahead_a_loan=48)
_FROM_BYTES = _Terms(8, first_trial=0, worth_a_trial=10_000, work_ahead_a_loan=3)  # they are slow


class World:
    """A running pattern, on whichever engine suits it.

    Every rule runs on tiles: of bits if it is `LifeLike`, and else of bytes. All but Larger than
    Life move to HashLife where that pays. It knows no edges, so on a board only the rules that
    have slow tiles use it, and only while the pattern stays inland.

    Whether HashLife pays cannot be told from the cells, so it is found by trial: a long jump
    lends it a share of the work that tiles would need, it earns more with each generation that
    it covers, and it is dropped when it has spent it all. The stretches on tiles double, so
    a soup loses little to the trials, and a short run has none.
    """

    def __init__(self, pattern: Pattern, horizon: int = 0) -> None:
        """`horizon` is how many generations it is expected to run, if that is known."""
        self.rule, self.board = pattern.rule, pattern.board
        self._origin, self._horizon = pattern, pattern.generation + horizon
        self._hashlife: HashLife | None = None
        self._retired_work = 0.0
        has_bit_tiles = isinstance(pattern.rule, LifeLike)
        self._terms = _FROM_BITS if has_bit_tiles else _FROM_BYTES
        self._next_trial = self._terms.first_trial
        self._work_per_cell = 0.0  # of a generation, when it left the tiles
        self._credit = math.inf  # the work at which HashLife will be dropped
        self._free_to_switch = pattern.engine == "auto" and pattern.rule.suits_hashlife
        if pattern.board and (has_bit_tiles or pattern.rule.births_from_nothing):
            self._free_to_switch = False
        self._engine = self._first_engine(pattern)

    def _first_engine(self, pattern: Pattern) -> Engine:
        if pattern.clip:
            return pattern.clip.engine(pattern.generation)
        if self._free_to_switch and not pattern.board:
            small = isinstance(pattern.body, Cells) or pattern.body.population <= _SMALL_TREE
            tiled = self._try_tiles(pattern.body, pattern.generation) if small else None
            if tiled and _ROOM_TO_GROW * tiled.area <= pattern.max_world:
                return tiled
        elif pattern.engine != "hashlife":
            return self._tiles(pattern.body, pattern.generation)
        return self._on_hashlife(pattern.body, pattern.generation)

    def _on_hashlife(self, body: Body, generation: int) -> HashLife:
        from golrec.life.engines.hashlife import HashLife  # a short run does without it

        if self._hashlife:
            self._hashlife.restart(body, generation)
        else:
            self._hashlife = HashLife(body, self.rule, generation, self._origin.max_world)
        return self._hashlife

    def _tiles(self, body: Body, generation: int) -> Tiles | ByteEngine:
        if isinstance(self.rule, LifeLike):
            return Tiles(body.cells(), self.rule, self.board, generation, self._origin.max_world)
        from golrec.life.engines.byte_engine import ByteEngine  # Life starts without it

        return ByteEngine(body.cells(), self.rule, self.board, generation, self._origin.max_world)

    def _try_tiles(self, body: Body, generation: int) -> Tiles | ByteEngine | None:
        if body.population > limits.LIVE_CELLS or not tiling.can_address(body.bounds()):
            return None
        try:
            return self._tiles(body, generation)
        except (JobError, InputError):
            return None

    @property
    def generation(self) -> int:
        return self._engine.generation

    @property
    def population(self) -> int:
        """The cells in any state but dead, as Golly counts."""
        return self._engine.population

    @property
    def live_population(self) -> int:
        """The population without the cells that only annotate it."""
        return self._engine.live_population if self.rule.has_annotations else self.population

    @property
    def work(self) -> float:
        """The effort so far, roughly in microseconds that tiles take without the C module.

        It is counted, never timed, and is the same with that module.
        """
        tiled = 0 if self._engine is self._hashlife else self._engine.work
        return self._retired_work + tiled + (self._hashlife.work if self._hashlife else 0)

    @property
    def caption(self) -> str:
        return self._engine.caption

    def counts_by_state(self) -> Array:
        return self._engine.counts_by_state()

    def bounds(self) -> Box | None:
        return self._engine.bounds()

    def window(self, box: Box) -> Bytes:
        """Return the state of each cell in `box`."""
        return self._engine.window(box)

    def density(self, box: Box, zoom: int) -> Array:
        """Return the population of each `zoom` x `zoom` square of `box`, which they must fill."""
        return self._engine.density(box, zoom)

    def highest(self, box: Box, zoom: int, ranks: Bytes) -> Bytes:
        """Return the highest rank among the cells of each square. `ranks` is indexed by state."""
        return self._engine.highest(box, zoom, ranks)

    def cells_in(self, box: Box) -> Cells:
        return self._engine.cells_in(box)

    def fingerprint(self, box: Box) -> int:
        """Return a number that is equal for equal cells in `box`, while it steps one by one."""
        return self._engine.fingerprint(box)

    def pattern(self) -> Pattern:
        return replace(self._origin, body=self._engine.snapshot(), generation=self.generation)

    def sweep(self, generations: int, window: Window) -> Array:
        """Advance, and return the dots that have a live cell now, or at any time on the way."""
        engine = self._engine
        if engine is not self._hashlife and not self._origin.clip:
            return cast("Tiles | ByteEngine", engine).sweep(generations, window)
        is_covered = np.zeros((window.dots.height, window.dots.width), bool)
        self._draw_live_cells(window, is_covered)
        for _ in range(generations):
            self.advance(1)
            self._draw_live_cells(window, is_covered)
        return is_covered

    def _draw_live_cells(self, window: Window, is_covered: Array) -> None:
        bounds, size = self.bounds(), window.cells_per_dot
        if not (bounds and (dots := window.dots_over(bounds)).area):
            return
        box = Box(*(edge * size for edge in dots)).moved(*window.box.corner)
        is_live = only(self.rule.live_states)
        if size == 1:
            alive = looked_up(is_live, self.window(box))
        elif self.rule.states > 2:
            alive = self.highest(box, size, is_live)
        else:
            alive = self.density(box, size)
        cropped(is_covered, dots)[...] |= alive > 0

    def advance(self, generations: int) -> None:
        target = self.generation + generations
        may_meet_edges = self.board and self._engine is self._hashlife
        if self._origin.clip or (generations < _SHORTEST_JUMP and not may_meet_edges):
            self._engine.advance(generations)
        elif self.board or self._origin.engine == "tiles" or not self.rule.suits_hashlife:
            self._advance_skipping_cycles(target)
        else:
            self._run(target, target)

    def _advance_skipping_cycles(self, target: int) -> None:
        """Advance where HashLife cannot leap far. A world that has come round need not run on."""
        everywhere = Box.centered(0, 0).grown(4 * limits.COORDINATE)
        checked_at, earlier, patience = self.generation, None, _SHORTEST_JUMP
        while target - self.generation > _SHORTEST_JUMP:
            self._run(self.generation + _SHORTEST_JUMP, target)
            since, fingerprint = self.generation - checked_at, self.fingerprint(everywhere)
            if fingerprint == earlier:
                self._engine.generation += (target - self.generation) // since * since
            elif since >= patience:
                checked_at, earlier, patience = self.generation, fingerprint, 2 * patience
        self._run(target, target)

    def _run(self, stop: int, target: int) -> None:
        """Run to a stop on the way to a target, and change engines where that pays."""
        while self.generation < stop:
            if not self._free_to_switch:
                self._engine.advance(stop - self.generation)
            elif self._hashlife and self._engine is self._hashlife:
                self._leap(self._hashlife, stop)
            else:
                self._stretch_on_tiles(stop, target)

    def _stretch_on_tiles(self, stop: int, target: int) -> None:
        engine, terms, work_before = self._engine, self._terms, self._engine.work
        stretch = min(stop - engine.generation, terms.stretch)
        engine.advance(stretch)
        if engine.work == work_before:  # nothing is left that can change
            engine.advance(stop - engine.generation)
        remaining = max(target, self._horizon) - engine.generation
        if self.work < self._next_trial or remaining <= 0:
            return
        self._next_trial, least = 2 * self.work, _CELL_LOAN * engine.population
        if isinstance(engine, Tiles):
            rate = tiles.work_per_generation(engine.tile_count)
            least = max(least, _TILE_LOAN * engine.tile_count)
        else:
            rate = max((engine.work - work_before) / stretch, tiles.FIXED_WORK)
        ahead = remaining * rate
        loan = min(ahead / terms.work_ahead_a_loan, _MOST_ON_TRUST) + self.work / _WORK_DONE_A_LOAN
        is_worth_it = loan > least and ahead + self.work > terms.worth_a_trial
        if is_worth_it and self._gap_to_edges() >= _LEAST_GAP:
            self._work_per_cell = (rate - tiles.FIXED_WORK) / max(engine.population, 1)
            self._engine = self._on_hashlife(engine.snapshot(), engine.generation)
            self._credit = self._engine.work + loan
            self._retired_work += engine.work

    def _gap_to_edges(self) -> float:
        """Return for how many generations the pattern cannot feel its board."""
        if not (self.board and (bounds := self.bounds())):
            return math.inf
        box = self.board.box
        return min(
            bounds.x - box.x, bounds.y - box.y, box.right - bounds.right, box.bottom - bounds.bottom
        )

    def _leap(self, engine: HashLife, stop: int) -> None:
        if (gap := self._gap_to_edges()) < _LEAST_GAP:
            self._engine = self._tiles(engine.snapshot(), engine.generation)
            return
        try:
            covered = engine.leap(int(min(stop - engine.generation, gap)), self._credit)
        except OutOfWorkError:
            self._credit = math.inf
            self._engine = self._try_tiles(engine.snapshot(), engine.generation) or engine
            self._next_trial = 3 * self.work
            return
        if self._credit < math.inf:  # counting the cells costs as much as a short leap
            self._credit += covered * (tiles.FIXED_WORK + self._work_per_cell * engine.population)


def run_to(pattern: Pattern, generation: int) -> Pattern:
    """Return the pattern at a later generation. Getting there is a task that shows progress."""
    pattern.check_reachable(generation)
    if generation == pattern.generation:
        return pattern
    world, first = World(pattern), pattern.generation
    label = f"Running to generation {generation:,}"
    with progress.task(label, generation - first, lambda: world.generation - first):
        world.advance(generation - first)
    return world.pattern()


def run_within(world: World, generation: int, work: float) -> bool:
    """Run to a generation unless that takes more work, and return whether it got there."""
    jump = _SHORTEST_JUMP  # which doubles, so as to stop soon after the work is spent
    while world.generation < generation:
        if world.work > work:
            return False
        world.advance(min(jump, generation - world.generation))
        jump *= 2
    return True
