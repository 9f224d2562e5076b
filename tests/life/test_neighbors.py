"""The next states and the neighbour counts of a box, against the oracle and the engines."""

import numpy as np
import pytest
from helpers import oracle
from helpers.worlds import BOARDS, BOXES

from golrec.life.board import parse_board
from golrec.life.cells import Cells
from golrec.life.neighbors import live_neighbors, next_states
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import parse_rule
from golrec.life.world import World
from golrec.util.geometry import Box


def soup(rule, board):
    board = parse_board(board)
    cells = Cells.from_grid(np.random.default_rng(1).random((16, 16)) < 0.4).moved(-8, -8)
    return World(Pattern(cells.within(board.box) if board else cells, parse_rule(rule), board))


def places(grid, box):
    return {(x + box.x, y + box.y) for y, x in zip(*grid.nonzero(), strict=True)}


@pytest.mark.parametrize(
    ("board", "edges"), [("P0,0", "infinite"), ("T13,9", "wrap"), ("P13,9", "dead")]
)
def test_next_states_and_counts_are_the_oracles(board, edges):
    world, box = soup("Life", board), BOXES[0]
    cells, where = places(world.window(box), box), {"edges": edges, "size": world.board and (13, 9)}
    assert places(next_states(world, box), box) == oracle.after(cells, 1, **where)
    for count in range(1, 9):
        wanted = oracle.after(cells, 1, births=[count], survivals=[count], **where)
        assert places(live_neighbors(world, box) == count, box) == wanted


@pytest.mark.parametrize("board", BOARDS.split())
@pytest.mark.parametrize("rule", ["B2-a3/S12k", "345/2/4", "B2/S34H", "2/23/256"])
def test_next_states_are_those_that_come(rule, board):
    world = soup(rule, board)
    for _ in range(3):
        foreseen = [next_states(world, box) for box in BOXES]
        world.advance(1)
        for box, grid in zip(BOXES, foreseen, strict=True):
            assert np.array_equal(grid, world.window(box))


@pytest.mark.parametrize(
    ("rule", "picture"),
    [("B3/S23", "111 101 111"), ("B2/S34H", "110 101 011"), ("B1/S1V", "010 101 010")],
)
def test_neighbors_are_the_rules_own(rule, picture):
    world = World(Pattern(Cells.alive([0], [0]), parse_rule(rule)))
    counts = live_neighbors(world, Box(-1, -1, 3, 3))
    assert " ".join("".join(map(str, row)) for row in counts) == picture
