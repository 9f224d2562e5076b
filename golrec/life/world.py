"""A running pattern, and the choice of an engine for it."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from golrec.life.board import Board
from golrec.life.bodies import Body
from golrec.life.cells import Cells
from golrec.life.engines import Engine, OutOfWorkError, tiles
from golrec.life.engines.tiles import Tiles
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.rule import Rule
from golrec.util import limits, progress
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import InputError, WorldTooLargeError
from golrec.util.geometry import Box

if TYPE_CHECKING:
    from golrec.life.engines.hashlife import HashLife

_SMALL_TREE = 2_000_000  # cells; a larger tree is not expanded unless HashLife fails at it
_SHORTEST_JUMP = 64  # generations; fewer are simply run, on the engine at hand
_FIRST_STRETCH = 50_000  # work on tiles before HashLife is first thought of
_MOST_ON_TRUST = 1_000_000  # work that HashLife is lent for the generations ahead
_WORK_AHEAD_A_LOAN, _WORK_DONE_A_LOAN = 48, 12  # on tiles, for each unit that HashLife is lent
_WORTH_A_TRIAL = 8 * _FIRST_STRETCH  # work that the whole run would take on tiles
_TILE_LOAN, _CELL_LOAN = 160, 0.5  # the least for each that is worth carrying them to HashLife


class World:
    """A running pattern, on whichever engine suits it.

    Rule files and Larger than Life have an engine of their own. The other rules run on tiles, or
    on HashLife where it can and pays.

    Whether HashLife pays cannot be told from the cells, so it is found by trial: a long jump
    lends it a share of the work that tiles would need, it earns more with each generation that
    it covers, and it is dropped when it has spent it all. The stretches on tiles double, so
    a soup loses little to the trials, and a short run has none.
    """

    def __init__(self, pattern: Pattern, horizon: int = 0) -> None:
        """`horizon` is how many generations it is expected to run, if that is known."""
        self._origin, self._horizon = pattern, pattern.generation + horizon
        self._hashlife: HashLife | None = None
        self._retired_work = 0.0
        self._next_trial = float(_FIRST_STRETCH)
        self._tiles_per_cell = 0.0
        self._credit = math.inf  # the work at which HashLife will be dropped
        self._free_to_switch = pattern.engine == "auto" and pattern.suits_hashlife
        self._engine = self._first_engine(pattern)

    def _first_engine(self, pattern: Pattern) -> Engine:
        if pattern.clip:
            return pattern.clip.engine(pattern.generation)
        if not isinstance(pattern.rule, LifeLike):
            from golrec.life.engines.byte_engine import ByteEngine  # Life starts without it

            cells = pattern.body.cells()
            return ByteEngine(
                cells, pattern.rule, pattern.board, pattern.generation, pattern.max_world
            )
        if self._free_to_switch:
            small = isinstance(pattern.body, Cells) or pattern.body.population <= _SMALL_TREE
            tiled = self._try_tiles(pattern.body, pattern.generation) if small else None
            if tiled and tiled.has_room_to_grow:
                return tiled
        elif pattern.engine != "hashlife":
            return self._tiles(pattern.body, pattern.generation)
        self._hashlife = self._new_hashlife(pattern.body, pattern.generation)
        return self._hashlife

    def _new_hashlife(self, body: Body, generation: int) -> HashLife:
        from golrec.life.engines.hashlife import HashLife  # a short run does without it

        assert isinstance(self.rule, LifeLike)
        return HashLife(body, self.rule, generation, self._origin.max_world)

    def _tiles(self, body: Body, generation: int) -> Tiles:
        assert isinstance(self.rule, LifeLike)
        return Tiles(body.cells(), self.rule, self.board, generation, self._origin.max_world)

    def _try_tiles(self, body: Body, generation: int) -> Tiles | None:
        if body.population > limits.LIVE_CELLS or not tiles.can_address(body.bounds()):
            return None
        try:
            return self._tiles(body, generation)
        except (WorldTooLargeError, InputError):
            return None

    @property
    def rule(self) -> Rule:
        return self._origin.rule

    @property
    def board(self) -> Board | None:
        return self._origin.board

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
        cells, dots = self.cells_in(box), np.zeros(box.area // zoom**2, np.uint8)
        rows, columns = cells.dots(box, zoom)
        np.maximum.at(dots, rows * (box.width // zoom) + columns, ranks.take(cells.states))
        return dots.reshape(box.height // zoom, -1)

    def cells_in(self, box: Box) -> Cells:
        return self._engine.cells_in(box)

    def fingerprint(self, box: Box) -> int:
        """Return a number that is equal for equal cells in `box`, while it steps one by one."""
        return self._engine.fingerprint(box)

    def pattern(self) -> Pattern:
        return replace(self._origin, body=self._engine.snapshot(), generation=self.generation)

    def jump_to(self, generation: int) -> None:
        """Advance, as a task that shows progress."""
        first = self.generation
        label = f"Running to generation {generation:,}"
        with progress.task(label, generation - first, lambda: self.generation - first):
            self.advance(generation - first)

    def advance(self, generations: int) -> None:
        target = self.generation + generations
        if generations < _SHORTEST_JUMP:
            self._engine.advance(generations)
        elif not self._origin.suits_hashlife:
            self._advance_skipping_cycles(target)
        elif not self._free_to_switch:
            self._engine.advance(generations)
        while self.generation < target:
            if isinstance(self._engine, Tiles):
                self._stretch_on_tiles(self._engine, target)
            elif self._hashlife:
                self._leap(self._hashlife, target)

    def _advance_skipping_cycles(self, target: int) -> None:
        """Advance where HashLife cannot help. A world that has come round need not run on."""
        engine, everywhere = self._engine, Box.centered(0, 0).grown(4 * limits.COORDINATE)
        engine.skip_ahead(target - engine.generation)
        checked_at, earlier, patience = engine.generation, None, _SHORTEST_JUMP
        while target - engine.generation > _SHORTEST_JUMP:
            engine.advance(_SHORTEST_JUMP)
            since, fingerprint = engine.generation - checked_at, engine.fingerprint(everywhere)
            if fingerprint == earlier:
                engine.generation += (target - engine.generation) // since * since
            elif since >= patience:
                checked_at, earlier, patience = engine.generation, fingerprint, 2 * patience
        engine.advance(target - engine.generation)

    def _stretch_on_tiles(self, engine: Tiles, target: int) -> None:
        engine.advance(min(target - engine.generation, _SHORTEST_JUMP))
        if not engine.tile_count:
            engine.advance(target - engine.generation)
        remaining = max(target, self._horizon) - engine.generation
        if self.work < self._next_trial or remaining <= 0:
            return
        ahead = remaining * tiles.work_per_generation(engine.tile_count)
        loan = min(ahead / _WORK_AHEAD_A_LOAN, _MOST_ON_TRUST) + self.work / _WORK_DONE_A_LOAN
        self._next_trial = 2 * self.work
        least = max(_TILE_LOAN * engine.tile_count, _CELL_LOAN * engine.population)
        if loan > least and ahead + self.work > _WORTH_A_TRIAL:
            self._move_to_hashlife(engine, loan)

    def _move_to_hashlife(self, engine: Tiles, loan: float) -> None:
        cells = engine.snapshot()
        if self._hashlife:
            self._hashlife.restart(cells, engine.generation)
        else:
            self._hashlife = self._new_hashlife(cells, engine.generation)
        self._credit = self._hashlife.work + loan
        self._tiles_per_cell = engine.tile_count / max(cells.population, 1)
        self._retired_work += engine.work
        self._engine = self._hashlife

    def _leap(self, engine: HashLife, target: int) -> None:
        try:
            covered = engine.leap(target - engine.generation, self._credit)
        except OutOfWorkError:
            self._credit = math.inf
            self._engine = self._try_tiles(engine.snapshot(), engine.generation) or engine
            self._next_trial = 3 * self.work
            return
        if self._credit < math.inf:  # counting the cells costs as much as a short leap
            tile_count = self._tiles_per_cell * engine.population
            self._credit += covered * tiles.work_per_generation(tile_count)


def run_to(pattern: Pattern, generation: int) -> Pattern:
    """Return the pattern at a later generation."""
    pattern.check_reachable(generation)
    if generation == pattern.generation:
        return pattern
    world = World(pattern)
    world.jump_to(generation)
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
