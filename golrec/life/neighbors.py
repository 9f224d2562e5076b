"""What the rule sees around each cell of a box, and what it will make of it."""

from itertools import product

import numpy as np

from golrec.life.cells import Cells
from golrec.life.rules.larger_than_life import LargerThanLife
from golrec.life.rules.lifelike import LifeLike
from golrec.life.rules.lookup import LookupRule
from golrec.life.world import World
from golrec.util.arrays import Array, Bytes, reframed
from golrec.util.geometry import Box


def next_states(world: World, box: Box) -> Bytes:
    """Return the states in `box` one generation from now. The world stays as it is."""
    rule, outer = world.rule, box.grown(world.rule.reach)
    grid = _with_surroundings(world, box)
    if isinstance(rule, LargerThanLife | LookupRule):
        return _on_board(world, box, rule.stepped(grid)[box.slices_in(outer)])
    assert isinstance(rule, LifeLike)
    blocks = sum(view.astype(np.intp) << bit for bit, view in _shifted(grid == 1))
    alive, now = np.frombuffer(rule.table, np.uint8)[blocks], grid[1:-1, 1:-1].astype(np.intp)
    older = np.where(now > 0, (now + 1) % rule.states, 0)
    return _on_board(world, box, np.where((now < 2) & (alive == 1), 1, older).astype(np.uint8))


def live_neighbors(world: World, box: Box) -> Array:
    """Return how many live neighbours each cell in `box` has, as the rule counts them.

    In Larger than Life with M1, that includes the cell itself.
    """
    rule, outer = world.rule, box.grown(world.rule.reach)
    alive = np.isin(_with_surroundings(world, box), rule.live_states)
    if isinstance(rule, LargerThanLife):
        return _on_board(world, box, rule.counts(alive)[box.slices_in(outer)].astype(np.int64))
    assert isinstance(rule, LifeLike | LookupRule)
    neighbors = rule.neighbors
    counts = np.sum([view for bit, view in _shifted(alive) if neighbors >> bit & 1], axis=0)
    return _on_board(world, box, counts)


def _shifted(grid: Array) -> list[tuple[int, Array]]:
    """Return each bit of a 3x3 neighbourhood, with what the grid's inner cells have there."""
    height, width = grid.shape[0] - 2, grid.shape[1] - 2
    places = product(range(3), repeat=2)
    return [(8 - 3 * y - x, grid[y : y + height, x : x + width]) for y, x in places]


def _on_board(world: World, box: Box, grid: Array) -> Array:
    inside = box.intersection(world.board.box) if world.board else box
    return grid if inside == box else reframed(reframed(grid, box, inside), inside, box)


def _with_surroundings(world: World, box: Box) -> Bytes:
    """Return the states in `box` and within the rule's reach of it, across any joined edge."""
    depth, board = world.rule.reach, world.board
    outer = box.grown(depth)
    grid = world.window(outer)
    if not board or board.kind == "P" or board.box.contains(outer):
        return grid
    x, y, width, height = board.box
    rims = [Box(x, top, width, depth) for top in (y, y + height - depth)]
    rims += [Box(left, y, depth, height) for left in (x, x + width - depth)]
    return grid | board.ghosts(Cells.joined([*map(world.cells_in, rims)]), depth).to_grid(outer)
