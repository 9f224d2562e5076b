from dataclasses import replace

import numpy as np
import pytest
from helpers import oracle
from hypothesis import given, settings
from hypothesis import strategies as st

import golrec
from golrec.life.board import Board
from golrec.life.cells import Cells
from golrec.life.engines import OutOfWorkError, hashlife
from golrec.life.pattern import Pattern
from golrec.life.rules.lifelike import LifeLike, parse_rule
from golrec.life.world import World, run_to
from golrec.util import progress
from golrec.util.geometry import Box

counts = st.frozensets(st.integers(0, 8))
blobs = st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=5, max_size=50)
offsets = st.integers(-70, 70)
strides = st.lists(st.integers(0, 11), min_size=1, max_size=3)


def pattern_of(cells, births=(3,), survivals=(2, 3), **rest):
    rule = parse_rule(f"B{''.join(map(str, births))}/S{''.join(map(str, survivals))}")
    return Pattern(Cells.alive([x for x, _ in cells], [y for _, y in cells]), rule, **rest)


def cells_of(world):
    cells = world.pattern().body.cells()
    return set(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True))


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
@pytest.mark.usefixtures("either_path")
@settings(max_examples=40)
@given(blobs, st.integers(38, 50), st.integers(38, 50), offsets, offsets, counts, counts, strides)
def test_the_plane_agrees_with_the_oracle(engine, blob, gx, gy, x, y, births, survivals, strides):
    cells = oracle.moved(blob | oracle.moved(blob, gx, gy), x, y)
    rule = {"births": births - {0}, "survivals": survivals}
    world = World(pattern_of(cells, **rule, engine=engine))
    for stride in strides:
        world.advance(stride)
        cells = oracle.after(cells, stride, **rule)
        assert cells_of(world) == cells
        assert world.population == len(cells)
        assert world.bounds() == pattern_of(cells).body.bounds()
    view = Box(x - 3, y + 2, 60, 51)
    window = world.window(view)
    assert {(view.x + c, view.y + r) for r, c in np.argwhere(window)} == oracle.within(cells, view)
    assert (world.density(view, 3) == window.reshape(17, 3, 20, 3).sum(axis=(1, 3))).all()


sides = st.sampled_from([1, 2, 3, 5, 7, 8, 9, 17, 47, 49, 51])


@pytest.mark.usefixtures("either_path")
@settings(max_examples=70)
@given(
    sides,
    sides,
    st.sampled_from(["dead", "wrap"]),
    st.randoms(use_true_random=True),
    counts,
    counts,
    strides,
)
def test_boards_agree_with_the_oracle(width, height, edges, random, births, survivals, strides):
    cells = {cell for cell in sorted(oracle.board_cells(width, height)) if random.random() < 0.4}
    board = Board("P" if edges == "dead" else "T", width, height)
    world = World(pattern_of(cells, births, survivals, board=board))
    for stride in strides:
        world.advance(stride)
        rule = {"births": births, "survivals": survivals, "edges": edges, "size": (width, height)}
        cells = oracle.after(cells, stride, **rule)
        assert cells_of(world) == cells


@settings(max_examples=25)
@given(blobs, st.binary(min_size=64, max_size=64), st.integers(0, 90))
def test_the_engines_agree_on_any_table(blob, bits, generations):
    table = np.unpackbits(np.frombuffer(bits, np.uint8))
    table[0] = 0
    state = replace(pattern_of(blob), rule=LifeLike(table.tobytes()))
    tiled, hashed = (
        run_to(replace(state, engine=name), generations) for name in ("tiles", "hashlife")
    )
    assert tiled.body.cells().same_as(hashed.body.cells())


@settings(max_examples=20)
@given(blobs, st.integers(100, 3000))
def test_the_engines_agree_over_long_runs_in_which_tiles_sleep(blob, generations):
    tiled, hashed = (
        run_to(pattern_of(blob, engine=name), generations) for name in ("tiles", "hashlife")
    )
    assert tiled.body.cells().same_as(hashed.body.cells())


@pytest.mark.parametrize(
    ("name", "generation", "population"),
    [
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("gosper", 300, 86),
        ("gosper", 2**40, 183_251_938_004),
        ("acorn", 2**30, 633),
    ],
)
def test_known_populations(name, generation, population):
    assert golrec.load(name).advance(generation).population == population


def test_a_glider_is_exact_beyond_64_bits():
    assert golrec.load("glider").advance(4 * 10**25).bbox == (10**25, 10**25, 3, 3)


def test_distance_costs_no_work():
    def work(distance):
        world = World(pattern_of(oracle.GLIDER | oracle.moved(oracle.GLIDER, distance, distance)))
        world.advance(60)
        return world.work

    assert work(10**9) < 1.1 * work(10)


def test_a_soup_stays_on_tiles_and_a_gun_does_not():
    engines = set()
    soup = World(golrec.load("random", size="400x400", edges="infinite")._pattern)
    with progress.watching(lambda _: engines.add(type(soup._engine).__name__)):
        soup.advance(2000)
    gun = World(golrec.load("gosper")._pattern)
    gun.advance(10**6)
    assert (engines, type(gun._engine).__name__) == ({"Tiles"}, "HashLife")


def test_a_small_cache_changes_no_result(monkeypatch):
    monkeypatch.setattr(hashlife, "CACHE_ENTRIES", 2000)
    state = golrec.load("acorn")._pattern
    engine = hashlife.HashLife(state.body, state.rule, 0, 10**8)
    engine.advance(5206)
    assert engine.population == 633
    assert engine.entries < 8000


def test_a_failed_trial_goes_back_to_tiles_even_near_the_limit(monkeypatch):
    def fail(engine, most, work_limit):
        failed_at.append(engine.bounds().area)
        assert len(failed_at) < 9
        raise OutOfWorkError

    failed_at = []
    monkeypatch.setattr(hashlife.HashLife, "leap", fail)
    soup = golrec.load("random", edges="infinite", rule="Seeds", max_world="1M")
    with pytest.raises(golrec.GolrecError, match="max-world"):
        soup.advance(10**6)
    assert max(failed_at) > 1_000_000 / 3


def test_a_board_skips_its_cycles():
    glider = golrec.load("glider", edges="wrap", size="11x7")
    assert glider.advance(4 * 77 * 10**12 + 5).cells() == glider.advance(5).cells()


@pytest.mark.parametrize(
    ("rule", "engine"),
    [
        ("Seeds", "auto"),
        ("Seeds", "hashlife"),
        ("/2/3", "auto"),
        ("/2/3", "hashlife"),
        ("SeedsHistory", "auto"),
        ("SeedsHistory", "hashlife"),
    ],
)
def test_an_explosion_stops_at_the_stated_size(rule, engine):
    soup = golrec.load("random", edges="infinite", rule=rule, max_world="200k", engine=engine)
    with pytest.raises(golrec.GolrecError, match=r"200,000 cells.*--max-world"):
        soup.advance(10**6)
