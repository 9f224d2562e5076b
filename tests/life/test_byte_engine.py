"""The engine for rule files and Larger than Life, against the bit engine and against itself."""

import pickle
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from helpers.worlds import BOARDS, BOXES, rule_named

from golrec.analysis.findings import Kind
from golrec.analysis.survey import survey
from golrec.life import lifehistory
from golrec.life.board import parse_board
from golrec.life.cells import Cells
from golrec.life.engines import byte_engine, hashlife
from golrec.life.neighbors import live_neighbors, next_states
from golrec.life.pattern import Pattern
from golrec.life.rules import lookup
from golrec.life.rules.finding import find_rule
from golrec.life.rules.lifelike import LIFE
from golrec.life.rules.rule_file import read_rule
from golrec.life.world import World, run_to
from golrec.util import progress
from golrec.util.errors import InputError, WorldTooLargeError
from golrec.util.geometry import Box, Window

GLIDER = Cells.alive([1, 2, 0, 1, 2], [0, 1, 2, 2, 2])
LIFE_TABLE = read_rule(
    "LifeTable",
    "@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n"
    + "".join(f"1{'1' * n:0<8}0\n" for n in (0, 1, 4, 5, 6, 7, 8))
    + "0111000001",
)
LIFE_AT_RANGE_1 = find_rule("1,3,3,3,4")


def soup(rule, board="P0,0", side=16):
    board = parse_board(board)
    cells = Cells.from_grid(np.random.default_rng(2).random((side, side)) < 0.4)
    cells = cells.moved(-side // 2, -side // 2)
    return Pattern(cells.within(board.box) if board else cells, rule, board)


def assert_look_alike(world, wanted):
    box = Box(-36, -20, 60, 48)
    assert (world.population, world.bounds()) == (wanted.population, wanted.bounds())
    assert world.pattern().body.cells().same_as(wanted.pattern().body.cells())
    assert np.array_equal(world.window(box), wanted.window(box))
    assert np.array_equal(world.density(box, 4), wanted.density(box, 4))


@pytest.mark.parametrize("board", [*BOARDS.split(), "T2000,40", "K40,2000*", "T1,1"])
@pytest.mark.parametrize("rule", [LIFE_TABLE, LIFE_AT_RANGE_1], ids=["table", "range"])
@pytest.mark.parametrize("one_tile_cells", [0, 10_000])
def test_life_runs_as_on_the_bit_engine(monkeypatch, rule, board, one_tile_cells):
    monkeypatch.setattr(byte_engine, "_ONE_TILE_CELLS", one_tile_cells)
    monkeypatch.setattr(byte_engine, "_CORES", (28,))
    world, wanted = World(soup(rule, board, 40)), World(soup(LIFE, board, 40))
    for generations in (0, 1, 2, 9, 100, 1):
        world.advance(generations)
        wanted.advance(generations)
        assert_look_alike(world, wanted)


@pytest.mark.parametrize("board", ["P0,0", "T70,61", "P70,61", "K700*,61"])
@pytest.mark.parametrize("rule", ["Life", "Star Wars", "LifeHistory", "R2,C3,S6-11,B7-8"])
@pytest.mark.parametrize("size", [1, 3])
def test_a_sweep_has_the_live_cells_of_every_generation(
    either_path, monkeypatch, rule, board, size
):
    monkeypatch.setattr(byte_engine, "_CORES", (14,))
    pattern, window = soup(rule_named(rule), board, 30), Window(Box(-75, -33, 120, 90), size)
    world, stepped = World(pattern), World(pattern)
    for generations in (0, 3, 70, 1, 40):
        alive = np.isin(stepped.window(window.box), pattern.rule.live_states)
        for _ in range(generations):
            stepped.advance(1)
            alive |= np.isin(stepped.window(window.box), pattern.rule.live_states)
        wanted = alive.reshape(90 // size, size, -1, size).any(axis=(1, 3))
        assert np.array_equal(world.sweep(generations, window), wanted)
        assert_look_alike(world, stepped)


@pytest.mark.parametrize("rule", [LIFE, LIFE_TABLE], ids=["bits", "bytes"])
def test_a_sweep_has_what_sleeps_and_what_has_left(either_path, monkeypatch, rule):
    monkeypatch.setattr(byte_engine, "_CORES", (14,))
    blinker = Cells.alive([-30, -29, -28], [60, 60, 60])
    world = World(Pattern(Cells.joined([GLIDER, blinker]), rule, engine="tiles"))
    world.advance(40)
    is_covered = world.sweep(400, Window(Box(-40, 0, 160, 120)))
    assert is_covered[:, :20].sum() == 5
    assert is_covered[10:113].any(axis=1).sum() >= 102


@pytest.mark.parametrize("board", ["P0,0", "T300,250", "K250*,300", "T0,150", "C260,260"])
def test_a_lone_glider_crosses_tiles_and_edges(monkeypatch, board):
    monkeypatch.setattr(byte_engine, "_CORES", (56,))
    monkeypatch.setattr(byte_engine, "_ONE_TILE_CELLS", 0)
    state = Pattern(GLIDER.moved(100, 70), LIFE, parse_board(board))
    world, wanted = World(replace(state, rule=LIFE_TABLE, max_world=12 * 70**2)), World(state)
    for _ in range(7):
        world.advance(53)
        wanted.advance(53)
        assert_look_alike(world, wanted)


@pytest.mark.parametrize("board", ["P200,160", "T200,160", "K160*,200"])
def test_a_long_jump_on_a_board_meets_its_edges(either_path, board):
    state = Pattern(GLIDER, LIFE, parse_board(board))
    assert (
        run_to(replace(state, rule=LIFE_TABLE), 503).body.cells().same_as(run_to(state, 503).body)
    )


def test_births_from_nothing_fill_a_board():
    table = "@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0002\n2220"
    world = World(Pattern(Cells.alive([], []), read_rule("Flash", table), parse_board("T1000,7")))
    populations = [world.advance(1) or world.population for _ in range(3)]
    assert populations == [7000, 0, 7000]


@pytest.mark.parametrize("rule", [LIFE_TABLE, LIFE_AT_RANGE_1], ids=["table", "range"])
def test_far_apart_and_far_away(rule):
    cells = Cells.joined([GLIDER, GLIDER.moved(10**9, -(10**9))]).moved(10**17, 5)
    assert run_to(Pattern(cells, rule), 200).body.cells().same_as(cells.moved(50, 50))


@pytest.mark.parametrize(
    ("module", "limit"),
    [(hashlife, "CACHE_ENTRIES"), (lookup, "_MOST_DIAGRAM_BYTES")],
)
def test_full_memories_change_nothing(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 256)
    state = soup(lifehistory.rule())
    later = run_to(state, 70)
    assert later.live_body.cells().same_as(run_to(soup(LIFE), 70).body.cells())
    assert World(later).live_population == later.live_body.population < later.body.population


def test_a_jump_can_be_watched_and_interrupted():
    world, wanted = World(soup(LIFE_TABLE, side=30)), World(soup(LIFE, side=30))

    def watch(_):
        with progress.watching(lambda _: None):
            wanted.advance(world.generation - wanted.generation)
        assert_look_alike(world, wanted)
        if world.generation > 50:
            raise TimeoutError

    with suppress(TimeoutError), progress.watching(watch):
        world.advance(1000)
    assert 50 < world.generation < 100
    world.advance(100)
    wanted.advance(100)
    assert_look_alike(world, wanted)


@pytest.mark.parametrize("board", ["P0,0", "T12,12"])
def test_a_wireworld_clock_has_a_period(board):
    ring = Cells.from_grid(np.array([[0, 2, 1, 3, 0], [3, 0, 0, 0, 3], [0, 3, 3, 3, 0]]))
    state = pickle.loads(pickle.dumps(Pattern(ring, find_rule("WireWorld"), parse_board(board))))
    assert run_to(state, 8 * 10**20 + 3).body.cells().same_as(run_to(state, 3).body)
    world, box, seen = World(state), Box(-3, -3, 500, 500), []
    for _ in range(24):
        seen.append(world.fingerprint(box))
        world.advance(1)
    assert len(set(seen)) == 8
    assert seen == seen[:8] * 3
    findings = survey(state)
    assert (findings.kind, findings.period) == (Kind.OSCILLATOR, 8)


def test_an_explosion_meets_the_limit():
    with pytest.raises(WorldTooLargeError):
        run_to(Pattern(GLIDER, find_rule("R9,C0,M0,S0..0,B1..9,NM"), max_world=500_000), 200)


def test_a_board_must_span_the_range():
    with pytest.raises(InputError, match="at least 10"):
        Pattern(GLIDER, find_rule("5,34,45,34,58"), parse_board("T9,40"))


@pytest.mark.parametrize("board", BOARDS.split())
@pytest.mark.parametrize("rule", ["LifeHistory", "R4,C4,M0,S9..30,B12..20,NC"])
def test_next_states_are_those_that_come(rule, board):
    world = World(soup(rule_named(rule), board))
    for _ in range(3):
        foreseen = [next_states(world, box) for box in BOXES]
        world.advance(1)
        for box, grid in zip(BOXES, foreseen, strict=True):
            assert np.array_equal(grid, world.window(box))


@pytest.mark.parametrize("shape", "MNC")
@pytest.mark.parametrize("middle", [0, 1])
def test_counts_cover_the_range(shape, middle):
    world = World(
        Pattern(Cells.alive([0], [0]), find_rule(f"R6,C0,M{middle},S1..1,B1..1,N{shape}"))
    )
    ys, xs = abs(np.mgrid[-8:9, -8:9])
    distance = {"M": np.maximum(xs, ys), "N": xs + ys, "C": np.hypot(xs, ys)}[shape]
    wanted = (distance < 6.5) & (distance >= 1 - middle)
    assert np.array_equal(live_neighbors(world, Box(-8, -8, 17, 17)), wanted)
