"""Tables, trees and Larger than Life, state for state against Golly's own engines."""

import gzip
import random
import re
import subprocess
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers.golly import golly_patterns
from helpers.worlds import random_table, rule_named

from golrec.formats import rle
from golrec.life.board import parse_board
from golrec.life.cells import Cells
from golrec.life.engines import byte_engine
from golrec.life.pattern import Pattern
from golrec.life.rules.finding import find_rule
from golrec.life.rules.lifelike import LifeLike
from golrec.life.world import run_to
from golrec.util.geometry import Box

BOARDS = (
    "P13,9 T13,9 T130,121 T13+4,9 T13,9-2 T0,9 P13,0 K13*,9 K13,9* K14*+1,9 K13,10*+1 C13,9 S11"
)
SYMMETRIES = {
    ("vonNeumann", 4): "none rotate4 rotate4reflect reflect_horizontal permute",
    ("Moore", 8): "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
    ("hexagonal", 6): "none rotate2 rotate3 rotate6 rotate6reflect permute",
    ("oneDimensional", 2): "none reflect permute",
}
KINDS = [(*ring, symmetry) for ring, names in SYMMETRIES.items() for symmetry in names.split()]


@pytest.fixture
def bgolly(program):
    return program("bgolly")


@pytest.fixture(params=["large tiles", "small tiles"])
def tile_size(request, monkeypatch):
    if request.param == "small tiles":
        monkeypatch.setattr(byte_engine, "_ROOMY_CELLS", 0)
        monkeypatch.setattr(byte_engine, "_ONE_TILE_CELLS", 0)


def by_golly(bgolly, path, generation, rules="./"):
    """Golly's cells, from the corner of their bounds, and its spelling of the rule."""
    algorithm = "Larger than Life" if re.search(r"rule = R\d+,", text_of(path)) else "RuleLoader"
    command = [bgolly, "-a", algorithm, "-s", rules, "-m", str(generation), "-o", "out.rle", path]
    subprocess.run(command, check=True, capture_output=True)
    document = rle.read(Path("out.rle").read_text())
    return document.body.placed_at(0, 0), document.rule


def text_of(path):
    data = Path(path).read_bytes()
    data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    return data.decode("latin_1").replace("\r\n", "\n").replace("\r", "\n")


def assert_agrees(bgolly, rule, board, grid, generations, rules="./"):
    def symbol(state):
        high, low = divmod(int(state) - 1, 24)
        return " pqrstuvwxy"[high].strip() + chr(65 + low) if state else "."

    height, width = grid.shape
    corner = Box.centered(width, height)[:2]
    Path("in.rle").write_text(
        f"#CXRLE Pos={corner[0]},{corner[1]}\n"
        f"x = {width}, y = {height}, rule = {rule.spelling}{board and ':' + board}\n"
        + "$\n".join("".join(map(symbol, row)) for row in grid)
        + "!\n"
    )
    wanted, spelled = by_golly(bgolly, "in.rle", generations, rules)
    state = Pattern(Cells.from_grid(grid).moved(*corner), rule, parse_board(board or "P0,0"))
    assert run_to(state, generations).body.cells().placed_at(0, 0).same_as(wanted), state.rule_text
    assert spelled.partition(":")[0] == rule.spelling
    return wanted.population


def soup(rng, states, width=9, height=8):
    return np.array([rng.choices(states, k=width) for _ in range(height)], np.uint8)


def random_tree(rng, neighbors):
    states, width, nodes = rng.choice([2, 3, 7, 40]), 5, []
    for depth in range(1, neighbors + 2):
        below = range(states) if depth == 1 else range(len(nodes) - width, len(nodes))
        for place in range(width if depth <= neighbors else 1):
            children = rng.choices(below, k=states)
            children[0] = children[0] if place else below[0]  # nothing comes of nothing
            nodes.append(" ".join(map(str, [depth, *children])))
    head = f"num_states={states}\nnum_neighbors={neighbors}\nnum_nodes={len(nodes)}\n"
    Path("Random.rule").write_text("@RULE Random\n@TREE\n" + head + "\n".join(nodes) + "\n")
    return find_rule("Random", [Path()]), range(states)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: f"{kind[0]} {kind[2]}")
def test_random_tables(bgolly, kind):
    rng, population = random.Random(str(kind)), 0
    for board in ["", "", rng.choice(BOARDS.split())]:
        rule, used = random_table(rng, *kind)
        population += assert_agrees(bgolly, rule, board, soup(rng, used), 19)
    assert population


@pytest.mark.usefixtures("tile_size")
@pytest.mark.parametrize("board", ["", *BOARDS.split()])
def test_random_trees(bgolly, board):
    rng = random.Random(board)
    for neighbors in (4, 8):
        rule, used = random_tree(rng, neighbors)
        assert_agrees(bgolly, rule, board, soup(rng, used), 70)


@pytest.mark.usefixtures("tile_size")
@pytest.mark.parametrize("board", ["", "T41,30", "P41,30", "T150,26"])
@pytest.mark.parametrize("shape", "MNC")
def test_random_larger_than_life(bgolly, shape, board):
    rng, population = random.Random(shape + board), 0
    for reach in (1, 2, rng.randint(3, 7), rng.randint(8, 13)):
        size = find_rule(f"R{reach},C0,M0,S0..0,B1..1,N{shape}").size
        s, b = rng.randint(0, size // 3), rng.randint(0 if board else 1, size // 3)
        rule = find_rule(
            f"R{reach},C{rng.choice([0, 2, 3, 256])},M{rng.randint(0, 1)},"
            f"S{s}..{s + size // 3},B{b}..{b + size // 4},N{shape}"
        )
        population += assert_agrees(bgolly, rule, board, soup(rng, [0, 1], 26, 25), 12)
    assert population


LOOSE = "@RULE Loose\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            LOOSE
            + "var a={1,2}\n0,a,0,0,0,a a spark: it spreads\n1,1,0,0,0,2;\n2,0,0,0,0,0// gone",
            "",
        ),
        (LOOSE + "010001 born\n110002;\n200000x", ""),
        (LOOSE.replace("n_states:3", "N_states: 3 of them") + "Var a={1,2;}\n0,a,0,0,0,a", ""),
        (LOOSE + "n_states:4\n010003\n@icons\n020002", ""),
        (LOOSE + "0,1,0,0,0,2,1", "line 6: .* the rest are passed over"),
        (LOOSE + "0100021", "line 6: .* the rest are passed over"),
        (LOOSE + "0,1x,0,0,0,2", "line 6: .* '1x' is read as 1"),
        (LOOSE + "012001\nsymmetries:permute\n110002", "line 7: .* also holds for the lines above"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_loosely_written_tables(bgolly, text, note):
    Path("Loose.rule").write_text(text + "\n")
    with pytest.warns(match=note) if note else nullcontext():
        rule = find_rule("Loose", [Path()])
    grid = soup(random.Random(0), [0, 0, 0, 1, 2], 20, 20)
    assert assert_agrees(bgolly, rule, "", grid, 3) != np.count_nonzero(grid)


@pytest.mark.parametrize("shape", "MNC")
def test_a_wide_range(bgolly, shape):
    rule = find_rule(f"R101,C3,M0,S100..200,B150..260,N{shape}")
    assert assert_agrees(bgolly, rule, "", soup(random.Random(shape), [0, 1], 26, 25), 2)


@pytest.mark.parametrize("board", ["", "T24,24", "K24*,24"])
@pytest.mark.parametrize("name", ["WireWorld", "LifeHistory"])
def test_built_in_rules(bgolly, name, board):
    rng, rule = random.Random(name + board), rule_named(name)
    rules = f"{golly_patterns(bgolly).parent}/Rules/"
    for generations in (1, 2, 30):
        grid = soup(rng, [*range(rule.states), *range(4), 0, 0], 24, 24)
        assert assert_agrees(bgolly, rule, board, grid, generations, rules)


def gollys_own(bgolly, most_bytes):
    """Each RLE pattern of Golly's in such a rule, placed as Golly places it."""
    for path in sorted(golly_patterns(bgolly).rglob("*.rle*")):
        if path.stat().st_size > most_bytes or "JvN" in path.parts:
            continue
        document = rle.read(text_of(path))
        name, _, suffix = document.rule.partition(":")
        if isinstance(rule := rule_named(name or "Life"), LifeLike):
            continue
        board, body = parse_board(suffix) if suffix else None, document.body
        if board and document.declared_size:
            body = body.moved(*Box.centered(*document.declared_size)[:2])
        yield path, Pattern(body, rule, board, document.generation)


@pytest.mark.filterwarnings("ignore::golrec.util.errors.GolrecWarning")
def test_gollys_smaller_patterns(bgolly):
    patterns = list(gollys_own(bgolly, 1500))
    assert len(patterns) > 30
    for path, state in patterns:
        rules, end = f"{golly_patterns(bgolly).parent}/Rules/", state.generation + 100
        wanted, _ = by_golly(bgolly, path, end, rules)
        can_leap = state.rule.suits_hashlife and not state.board
        for engine in ["tiles", "hashlife" if can_leap else "auto"]:
            later = run_to(replace(state, engine=engine), end)
            assert later.body.cells().placed_at(0, 0).same_as(wanted), (path.name, engine)
