"""HashLife in rules of many states: what is read from its trees, and when it is chosen."""

from dataclasses import replace

import numpy as np
import pytest
from helpers.worlds import rule_named

import golrec
from golrec.life.board import parse_board
from golrec.life.cells import Cells
from golrec.life.history import Edit, History
from golrec.life.pattern import Pattern
from golrec.life.quadtree import Tree, aligned
from golrec.life.world import World, run_to
from golrec.util.geometry import Box

CLOCK = Cells.from_grid(np.array([[0, 2, 1, 3, 0], [3, 0, 0, 0, 3], [0, 3, 3, 3, 0]]))
GLIDER = Cells.alive([1, 2, 0, 1, 2], [0, 1, 2, 2, 2])


def soup(name, engine):
    rule = rule_named(name)
    grid = np.random.default_rng(1).choice([0, 0, 0, 1, 1, 2, rule.states - 1], (40, 70))
    return Pattern(Cells.from_grid(grid, -50, -10), rule, engine=engine)


@pytest.mark.parametrize("name", ["WireWorld", "345/2/4", "2/23/256", "LifeHistory", "LifeSuper"])
def test_it_shows_what_tiles_show(either_path, name):
    leaping, tiled = World(soup(name, "hashlife")), World(soup(name, "tiles"))
    ranks = np.uint8([0, *np.random.default_rng(0).permutation(range(1, leaping.rule.states))])
    for generations in (0, 1, 12):
        leaping.advance(generations)
        tiled.advance(generations)
        assert leaping.population == tiled.population
        assert leaping.live_population == tiled.live_population
        assert leaping.bounds() == tiled.bounds()
        tree, cells = leaping.pattern().body, tiled.pattern().body
        assert np.array_equal(tree.state_counts(), cells.state_counts())
        assert np.array_equal(
            leaping.window(Box(-41, -15, 77, 30)), tiled.window(Box(-41, -15, 77, 30))
        )
        for zoom in (3, 64):
            box = aligned(Box(-60, -21, 70, 40), zoom)
            assert np.array_equal(leaping.density(box, zoom), tiled.density(box, zoom))
            assert np.array_equal(
                leaping.highest(box, zoom, ranks), tiled.highest(box, zoom, ranks)
            )


@pytest.mark.parametrize(
    "box", [Box(-5, -5, 20, 20), Box(0, 0, 0, 0).grown(10**6), Box(-9, -9, 1500, 1500)]
)
def test_a_fingerprint_tells_the_phases_of_a_circuit_apart(box):
    clocks = Cells.joined([CLOCK, CLOCK.moved(5000, 0)])
    world = World(Pattern(clocks, rule_named("WireWorld"), engine="hashlife"))
    seen = []
    for _ in range(16):
        seen.append(world.fingerprint(box))
        world.advance(1)
    assert len(set(seen)) == 8
    assert seen[:8] == seen[8:]


@pytest.mark.filterwarnings("error")
def test_history_is_kept_however_far_it_runs():
    plain, annotated = (golrec.load("gosper", rule=rule) for rule in ("Life", "LifeHistory"))
    far = annotated.advance(2**40)
    assert far == plain.advance(2**40)
    assert far.population == 183_251_938_004
    assert far._pattern.body.state_counts()[2] > far.population
    golrec.export(far, "far.png", view=[0, 0, 60, 40])
    with pytest.warns(match="only Golly can read the file"):
        far.save("far.mc")


def test_a_tree_of_states_is_saved_and_read_back():
    later = golrec.Pattern(soup("345/2/4", "hashlife")).advance(9)
    assert isinstance(later._pattern.body, Tree)
    for name in ("a.mc", "a.rle"):
        later.save(name)
        assert np.array_equal(golrec.load(name).to_array(), later.to_array())
    assert later.to_array().max() == 3
    assert golrec.load("a.mc") == later
    with pytest.raises(golrec.GolrecError, match="state 3"):
        golrec.load(later, rule="/2/3")


def test_a_tree_of_states_is_edited_as_a_list_is():
    stroke = Cells.from_grid(np.full((3, 30), 2), -20, 0)
    stroke.states[::3] = 0
    results = []
    for engine in ("hashlife", "tiles"):
        history = History(soup("WireWorld", engine))
        history.seek(5)
        history.edit(Edit(lambda: stroke))
        dots = history.world.highest(Box(-30, -4, 40, 10), 2, np.arange(4, dtype=np.uint8))
        results.append((dots.tolist(), history.at(8).window(Box(-60, -20, 90, 60)).tolist()))
    assert results[0] == results[1]


def test_a_long_jump_takes_little_work():
    gun = replace(golrec.load("gosper")._pattern, rule=rule_named("LifeHistory"))
    world = World(gun)
    world.advance(10**9)
    assert world.work < 100_000


@pytest.mark.parametrize("board", ["T700,640", "P700,640", "K640*,700"])
def test_on_a_board_it_leaps_only_while_the_pattern_is_inland(board):
    state = Pattern(GLIDER, rule_named("LifeHistory"), parse_board(board))
    world, engines = World(state), []
    for generations in (600, 5, 1000):
        world.advance(generations)
        engines.append(type(world._engine).__name__)
    assert engines == ["HashLife", "HashLife", "ByteEngine"]
    assert world.pattern().body.same_as(run_to(replace(state, engine="tiles"), 1605).body)


def test_a_circuit_on_a_board_skips_its_cycles():
    state = Pattern(CLOCK, rule_named("WireWorld"), parse_board("T900,900"))
    assert run_to(state, 8 * 10**20 + 3).body.cells().same_as(run_to(state, 3).body)
