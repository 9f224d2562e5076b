"""The C module against its Python twins, and against arguments of the wrong size."""

import os
import random
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers.worlds import BOARDS, random_table, rule_named

import golrec
from golrec import native
from golrec.life.board import parse_board
from golrec.life.cells import Cells
from golrec.life.engines import hashlife
from golrec.life.pattern import Pattern
from golrec.life.quadtree import Tree, aligned
from golrec.life.rules import lookup
from golrec.life.rules.finding import find_rule
from golrec.life.rules.lifelike import LIFE, LifeLike, totalistic_table
from golrec.life.world import World, run_to
from golrec.util.geometry import Box

pytestmark = pytest.mark.native

ZOOM = {
    "start": 2000,
    "engine": "hashlife",
    "width": 93,
    "view": [0, 0, 9, 7],
    "shot": [{"to": 2030, "seconds": 1, "view": "all"}],
}


def random_rule(rng, may_fill):
    counts = (frozenset(np.flatnonzero(rng.random(9) < 0.35).tolist()) for _ in "BS")
    copied = np.arange(512) >> rng.integers(9) & 1  # a rule that only moves cells
    any_table = rng.random(512) < rng.random()
    tables = [LIFE.table, totalistic_table(*counts), bytes(copied.tolist()), any_table.tobytes()]
    table = tables[rng.integers(4)]
    return LifeLike(table if may_fill else b"\0" + table[1:], int(rng.choice([2, 2, 3, 6, 256])))


def random_cells(rng, states, board):
    width, height = rng.integers(1, 150, 2).tolist()
    grid = rng.integers(1, states, (height, width)) * (rng.random((height, width)) < rng.random())
    cells = Cells.from_grid(grid).moved(-width // 2, -height // 2)
    return cells.within(board.box) if board else cells.moved(int(rng.choice([0, -(10**17)])), 31)


def all_that_shows(state, strides, seed):
    """After each stride. Of fingerprints, only which are equal has a meaning."""
    rng, world, seen, prints = np.random.default_rng(seed), World(state), [], []
    home = state.body.bounds() or Box(0, 0, 1, 1)
    for stride in strides:
        world.advance(stride)
        cells, zoom = world.pattern().body.cells().in_reading_order(), int(rng.choice([2, 7, 70]))
        box = Box(*rng.integers(-60, 60, 2).tolist(), 2 * zoom, 3 * zoom).moved(*home.center)
        arrays = cells.xs, cells.ys, cells.states, world.window(box), world.density(box, zoom)
        seen += [world.population, world.bounds(), world.work, *(each.tolist() for each in arrays)]
        prints += [world.fingerprint(home.grown(margin)) for margin in (-9, 5, 40, 10**6)]
    return seen, [prints.index(each) for each in prints]


@pytest.mark.parametrize("seed", range(120))
def test_any_rule_on_any_board(both_paths, seed):
    rng = np.random.default_rng(seed)
    board = parse_board(rng.choice([*BOARDS.split(), "T130,101", "P97,140"])) if seed % 3 else None
    rule = random_rule(rng, may_fill=bool(board and board.finite))
    state = Pattern(random_cells(rng, rule.states, board), rule, board)
    in_c, in_python = both_paths(
        all_that_shows, state, [0, 1, 7, 0, 24, *rng.integers(9, size=2)], seed
    )
    assert in_c == in_python


@pytest.mark.parametrize(("board", "births"), [(None, {3}), ("T130,101", {0, 3})])
def test_indices_may_have_32_bits(either_path, monkeypatch, board, births):
    """As numpy's have on a 32-bit machine."""
    rule = LifeLike(totalistic_table(frozenset(births), frozenset({2, 3})))
    grid = np.random.default_rng(0).random((60, 60)) < 0.4

    def run():
        cells = Cells.from_grid(grid).moved(-30, -30)
        return all_that_shows(Pattern(cells, rule, board and parse_board(board)), [1, 24], 0)

    wanted, arange, nonzero = run(), np.arange, np.nonzero
    monkeypatch.setattr(np, "arange", lambda *ends, dtype=np.int32: arange(*ends, dtype=dtype))
    monkeypatch.setattr(np, "nonzero", lambda mask: np.array(nonzero(mask), np.int32))
    assert run() == wanted


@pytest.mark.parametrize("seed", range(24))
def test_hashlife(both_paths, monkeypatch, seed):
    """The table is so small that it is collected in the middle of leaps."""
    monkeypatch.setattr(hashlife, "CACHE_ENTRIES", [40, 300, 10**6][seed % 3])
    monkeypatch.setattr(hashlife, "_SQUARES_BETWEEN_PAUSES", 30)
    rng = np.random.default_rng(seed)
    rule = LifeLike(random_rule(rng, may_fill=False).table) if seed % 4 else LIFE
    state = Pattern(random_cells(rng, 2, None), rule, engine="hashlife")
    strides = [1, 38, int(rng.integers(120 if rule == LIFE else 16))]
    in_c, in_python = both_paths(all_that_shows, state, strides, seed)
    assert in_c == in_python
    on_tiles = run_to(replace(state, engine="tiles"), sum(strides))
    assert run_to(state, sum(strides)).body.cells().same_as(on_tiles.body.cells())


@pytest.mark.parametrize("zoom", [1, 2, 3, 8, 24, 32, 64, 100])
def test_repeated_nodes_are_drawn_as_their_cells_are(either_path, zoom):
    rng = np.random.default_rng(zoom)
    squares = rng.random((3, 64, 64)) < np.reshape([0, 0.02, 0.5], (3, 1, 1))
    grid = np.block([[squares[each] for each in row] for row in rng.integers(3, size=(6, 6))])
    cells = Cells.from_grid(grid).moved(-128, -127)
    tree = Tree.of_cells(cells)
    for corner in rng.integers(-200, 0, (4, 2)).tolist():
        box = Box(*corner, 300 // zoom * zoom, 400 // zoom * zoom)
        for view in (box, aligned(box, zoom)):
            assert np.array_equal(tree.density(view, zoom), cells.within(view).density(view, zoom))


def test_a_table_refuses_what_is_no_tree(speedups):
    table = speedups.NodeTable(b"")
    leaves, root = np.ones((2, 32), np.uint32), np.array([[0, 0, 0, 1]], np.uint32)
    for levels in ([leaves], [leaves, root + 1], [leaves, root[:, :3].copy()], [leaves[:0], root]):
        with pytest.raises(ValueError):
            table.load(levels)
    for exponent in (-1, 256):
        with pytest.raises(ValueError):
            table.leap(exponent, 1)


def test_a_table_of_bytes_refuses_a_faulty_rule(speedups):
    steps, leaves = np.arange(3), np.ones((1, 4), np.uint32)
    for wrong in (steps[:0], steps - 1, steps + 17, np.arange(10)):
        with pytest.raises(ValueError):
            speedups.NodeTable(wrong, print)
    for learn in (lambda _: (1, bytes(12)), lambda _: (256, bytes(4)), lambda _: int("x")):
        table = speedups.NodeTable(steps, learn)
        table.load([leaves, *[np.zeros((1, 4), np.uint32)] * 4])
        with pytest.raises((ValueError, OverflowError)):
            table.leap(0, 100)


@pytest.mark.skipif(sys.platform != "linux" or "LD_PRELOAD" in os.environ, reason="limits memory")
def test_a_table_that_cannot_grow_is_a_clear_error(speedups):
    script = (
        "import resource, golrec.cli, golrec.jobs.info, golrec.life.world\n"
        "size = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize()\n"
        "resource.setrlimit(resource.RLIMIT_AS, (size + 30_000_000,) * 2)\n"
        "golrec.cli.main()"
    )
    job = ["info", "gosper", "--rule", "Seeds", "--engine", "hashlife", "--start", "10^6"]
    done = subprocess.run([sys.executable, "-c", script, *job], capture_output=True, text=True)
    assert (done.returncode, done.stderr[:20]) == (1, "error: out of memory")


@pytest.mark.parametrize("seed", range(12))
def test_rule_files(both_paths, seed):
    rng = np.random.default_rng(seed)
    neighborhood, size = [("Moore", 8), ("vonNeumann", 4), ("hexagonal", 6)][seed % 3]
    rule, used = random_table(random.Random(seed), neighborhood, size, "none")
    cells = random_cells(rng, len(used), None)
    state = Pattern(Cells(cells.xs, cells.ys, np.uint8(used)[cells.states]), rule)

    def run():
        lookup._diagram.cache_clear()
        return all_that_shows(state, [3, 70], seed)

    in_c, in_python = both_paths(run)
    assert in_c == in_python


@pytest.mark.parametrize("seed", range(16))
def test_hashlife_with_leaves_of_bytes(both_paths, monkeypatch, seed):
    monkeypatch.setattr(hashlife, "CACHE_ENTRIES", [300, 3000, 10**6][seed % 3])
    monkeypatch.setattr(hashlife, "_SQUARES_BETWEEN_PAUSES", 200)
    rng = np.random.default_rng(seed)
    if seed % 2:
        neighborhood, size = [("Moore", 8), ("vonNeumann", 4), ("hexagonal", 6)][seed % 3]
        rule, used = random_table(random.Random(seed), neighborhood, size, "none")
    elif seed % 4:
        rule = LifeLike(random_rule(rng, may_fill=False).table, int(rng.choice([3, 6, 256])))
        used = range(rule.states)
    else:
        rule = rule_named(["LifeHistory", "B36/S23Super"][seed // 4 % 2])
        used = range(rule.states)
    cells = Cells.from_grid(rng.choice(used, (17, 23))).moved(int(rng.choice([0, 10**17])), -9)
    state, strides = Pattern(cells, rule, engine="hashlife"), [0, 1, 2, int(rng.integers(10, 30))]

    def run():
        lookup._diagram.cache_clear()
        return all_that_shows(state, strides, seed)

    in_c, in_python = both_paths(run)
    assert in_c == in_python
    on_tiles = run_to(replace(state, engine="tiles"), sum(strides))
    assert run_to(state, sum(strides)).body.cells().same_as(on_tiles.body)


@pytest.mark.parametrize("reach", [1, 2, 3, 7, 8, 21, 127, 128])
def test_larger_than_life(both_paths, reach):
    rng, side = np.random.default_rng(reach), 2 * reach + 1
    states, half = int(rng.choice([2, 3, 256])), side**2 // 2
    odd = ",".join(map(str, range(half - 3 * reach | 1, half + 3 * reach, 2)))
    rule = find_rule(f"R{reach},C{states},S{odd},{side**2 - 1},B{half}-{half + 3 * reach}")
    shape = side + 9, 2 * side + int(rng.integers(1, 70))
    grid = np.where(rng.random(shape) < 0.5, 1, rng.choice([0, 0, states - 1], shape)).astype("u1")
    grid[:side, :side] = 1
    in_c, in_python = both_paths(lambda: rule.stepped(grid)[reach:-reach, reach:-reach])
    assert np.array_equal(in_c, in_python)
    assert 0 < np.count_nonzero(in_c == 1) < in_c.size


@pytest.mark.parametrize(
    ("pattern", "options"),
    [
        ("gosper", {"trails": 3}),
        ("loafer", {}),
        ("r-pentomino", {"cell": 1}),
        ("gosper", {"start": 10**6, "view": "all", "ticks": 3}),
        ("random", {"size": "60x50", "rule": "Star Wars", "ticks": 30}),
        ("gosper", ZOOM),
        ("gosper", {**ZOOM, "shape": "circle", "trails": 2, "transparent": True}),
    ],
)
def test_the_director_decides_alike_and_the_bytes_are_the_same(both_paths, pattern, options):
    def export():
        return golrec.export(pattern, "a.gif", **options).summary, Path("a.gif").read_bytes()

    in_c, in_python = both_paths(export)
    assert in_c == in_python


@pytest.fixture
def calls(speedups, monkeypatch):
    """The arguments of the last call of each function in some real jobs."""
    found = {}

    def spy(name):
        def call(*arguments):
            found[name] = [each.copy() if hasattr(each, "copy") else each for each in arguments]
            return getattr(speedups, name)(*arguments)

        return call

    names = [name for name in dir(speedups) if not name.startswith("_")]
    monkeypatch.setattr(native, "speedups", SimpleNamespace(**{name: spy(name) for name in names}))
    golrec.export("random", "a.gif", size="60x50", ticks=40)
    golrec.export("gosper", "a.gif", **ZOOM)
    cells = random_cells(np.random.default_rng(1), 3, None).placed_at(-20, -20)
    all_that_shows(Pattern(cells, find_rule("WireWorld")), [70], 0)
    all_that_shows(Pattern(cells, find_rule("R3,C3,S9-20,B9-12")), [2], 0)
    all_that_shows(Pattern(cells, find_rule("Star Wars"), parse_board("P300,300")), [20], 0)
    assert sorted(found) == names
    del found["NodeTable"]  # which has a test of its own
    return found


def test_a_buffer_that_is_cut_short_is_never_overrun(speedups, calls):
    for name, arguments in calls.items():
        refusals = 0
        for place, whole in enumerate(arguments):
            if not isinstance(whole, np.ndarray):
                continue
            for size in {0, 1, whole.nbytes // 16 * 8, whole.nbytes - 1}:
                short = np.frombuffer(whole.tobytes()[:size], np.uint8).copy()
                try:
                    getattr(speedups, name)(*arguments[:place], short, *arguments[place + 1 :])
                except ValueError:
                    refusals += 1
        assert refusals, name


def test_wild_numbers_are_refused_or_harmless(speedups, calls):
    rng, refusals = np.random.default_rng(0), 0
    wild = [-(2**63), -(2**31), -1, 0, 1, 9, 64, 5000, 2**31 - 1, 2**62 - 1, 2**63 - 1]

    def spoiled(value):
        if isinstance(value, tuple):
            return tuple(spoiled(each) if rng.random() < 0.5 else each for each in value)
        if isinstance(value, np.ndarray) and value.size:
            value = value.copy()
            value.flat[rng.integers(value.size, size=2)] = rng.choice(wild, 2).astype(value.dtype)
        return int(rng.choice(wild)) if isinstance(value, int) else value

    for name, arguments in [*calls.items()] * 100:
        place = rng.integers(len(arguments))
        changed = [*arguments[:place], spoiled(arguments[place]), *arguments[place + 1 :]]
        refusals += 1
        with suppress(ValueError, OverflowError):
            getattr(speedups, name)(*changed)
            refusals -= 1
    assert refusals > 100


@pytest.mark.parametrize(
    ("rule", "world"),
    [("Seeds", ""), *((rule, "edges='infinite', engine='hashlife'") for rule in ("Seeds", "/2/3"))],
)
@pytest.mark.posix
def test_ctrl_c_stops_a_long_jump(speedups, rule, world):
    script = (
        "import golrec\n"
        f"soup = golrec.load('random', size='900x900', rule='{rule}', {world})\n"
        "print(flush=True)\n"
        "soup.advance(10**15)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.2)
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
