"""Every neighbourhood of Larger than Life, and History and Super, against naive ways."""

import random
import warnings
from base64 import b64encode
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle

import golrec
from golrec.life import lifehistory
from golrec.life.rules import masks
from golrec.life.rules.finding import find_rule

pytestmark = pytest.mark.filterwarnings("error::golrec.util.errors.GolrecWarning")

# At range 2, row by row.
PICTURES = {
    "M": "##### ##### ##.## ##### #####",
    "N": "..#.. .###. ##.## .###. ..#..",
    "C": ".###. ##### ##.## ##### .###.",
    "2": "..#.. .###. ##.## .###. ..#..",
    "B": ".#.#. #.#.# .#.#. #.#.# .#.#.",
    "D": "#.#.# .#.#. #...# .#.#. #.#.#",
    "+": "..#.. ..#.. ##.## ..#.. ..#..",
    "X": "#...# .#.#. ..... .#.#. #...#",
    "*": "#.#.# .###. ##.## .###. #.#.#",
    "#": ".#.#. ##### .#.#. ##### .#.#.",
    "H": "###.. ####. ##.## .#### ..###",
    "A": "#.#.. .##.. ##.## ..##. ..#.#",
    "3": "..#.. ..#.. ##... ...#. ....#",
    "@c40813": "##... #.... ...#. ..... #..##",
}


def places(picture):
    rows = enumerate(picture.split())
    return [(x - 2, y - 2) for y, row in rows for x, mark in enumerate(row) if mark == "#"]


def states_in(pattern):
    array, (left, top, *_) = pattern.to_array(), pattern.bbox
    return {(x + left, y + top): array[y, x] for y, x in np.argwhere(array).tolist()}


@pytest.mark.parametrize("shape", PICTURES)
@pytest.mark.parametrize("states", [2, 4])
def test_each_neighbourhood_runs_as_it_is_drawn(shape, states):
    rng, around = random.Random(shape), places(PICTURES[shape])
    survivals, births = ({2, *rng.sample(range(low, len(around) + 1), 3)} for low in (0, 1))
    lists = (",".join(map(str, counts)) for counts in (survivals, births))
    rule = "R2,C{},S{},B{},N{}".format(states, *lists, shape)
    cells = {(x, y): 1 for x in range(9) for y in range(8) if rng.random() < 0.5}
    later = golrec.load(list(cells), rule=rule).advance(6)
    for _ in range(6):
        alive = [place for place, state in cells.items() if state == 1]
        counts = Counter((x - dx, y - dy) for x, y in alive for dx, dy in around)
        born = {place: 1 for place, n in counts.items() if n in births and place not in cells}
        older = {p: s + (s > 1 or counts[p] not in survivals) for p, s in cells.items()}
        cells = born | {place: state for place, state in older.items() if state < states}
    assert states_in(later) == cells


@pytest.mark.parametrize("reach", [1, 3, 12, 33])
@pytest.mark.parametrize("shape", [*"MNC2BD+X*#HA3", "@"])
def test_counts_are_the_sums_under_the_mask(shape, reach, monkeypatch):
    rng, side = np.random.default_rng(reach), 2 * reach + 1
    shape += rng.bytes(side**2 // 8).hex() * (shape == "@")
    rule, lone = find_rule(f"R{reach},C2,S,B,N{shape}"), np.pad([[True]], 2 * reach)
    mask = rule.counts(lone)[reach:-reach, reach:-reach][::-1, ::-1]
    alive = rng.random((side + 6, side + 9)) < 0.7
    wanted = (np.lib.stride_tricks.sliding_window_view(alive, mask.shape) * mask).sum(axis=(2, 3))
    assert mask.max() == 1 and mask.sum() == rule.size - 1
    for cost in (-99, 999):
        monkeypatch.setattr(masks, "_RUNNING_SUM_COST", cost)
        assert np.array_equal(rule.counts(alive)[reach:-reach, reach:-reach], wanted)


def test_long_lists_of_counts():
    odd = ",".join(map(str, range(1, 49, 2)))
    later = golrec.load("o!", rule=f"R3,C2,S{odd},B{odd}").advance(2)
    copies = {(x, y) for x in range(-6, 7, 2) for y in range(-6, 7, 2) if x or y}
    assert set(later.cells()) == copies


def test_the_notation_is_no_part_of_a_rule():
    old, new = (golrec.load("3o!", rule=text) for text in ("5,34,45,34,58", "R5,C2,S33-57,B34-45"))
    assert old == new and hash(old) == hash(new) and (old | new).population == 3
    assert (old.rule, new.rule) == ("R5,C0,M1,S34..58,B34..45,NM", "R5,C2,S33-57,B34-45")


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.lif", "a.cells", "a.txt"])
def test_every_format_keeps_the_rule(name):
    for rule in ("R2,C2,S,B3,5,N#", "R2,C2,S1-2,B", "R2,C2,S1,B2,N*", "R1,C2,S1,B2,N@a5H"):
        with warnings.catch_warnings(action="ignore"):  # of what Golly makes of such a file
            golrec.load("3o!", rule=rule).save(name)
        assert golrec.load(name).rule == rule


def test_a_board_that_golly_lacks_is_noted():
    golrec.load("3o!", rule="R2,C2,S1,B3:T20,20").save("a.rle")
    with pytest.warns(match="Golly has no board :K20"):
        golrec.load("3o!", rule="R2,C2,S1,B3:K20*,20").save("a.rle")


@pytest.mark.parametrize("base", ["B36/S23", "B2-a/S12", "B2/S34H", "B13/S012V", "tlife"])
@pytest.mark.parametrize(("suffix", "states"), [("History", 7), ("Super", 26)])
def test_annotations_leave_the_live_cells_alone(base, suffix, states):
    grid = np.random.default_rng(states).integers(0, states, (12, 12))
    grid[grid == 6] = 0
    annotated, plain = golrec.load(grid, rule=base + suffix), golrec.load(grid % 2, rule=base)
    assert annotated.rule == plain.rule and annotated.advance(9) == plain.advance(9)
    annotated.advance(4).save("a.rle")
    assert f"rule = {plain.rule}{suffix}\n" in Path("a.rle").read_text()
    assert golrec.load("a.rle").advance(5) == plain.advance(9)
    assert golrec.load("a.rle", rule=base) == plain.advance(4)


VON_NEUMANN = {(0, -1), (-1, 0), (1, 0), (0, 1)}
HEXAGONAL = VON_NEUMANN | {(-1, -1), (1, 1)}
MOORE = HEXAGONAL | {(1, -1), (-1, 1)}


@pytest.mark.parametrize("suffix", ["History", "Super"])
@pytest.mark.parametrize(
    ("base", "neighbors"),
    [
        ("B/S01234V", VON_NEUMANN),
        ("B/S0123456H", HEXAGONAL),
        ("B/S012345678", MOORE),
        # A cell lives if it did, or if its northern neighbour did.
        ("MAPDw///w", VON_NEUMANN),
        ("MAPAP8A//////8A/wD//////w", HEXAGONAL),
        ("MAP" + b64encode(bytes(([0, 0, 255, 255] * 4 + [255] * 16) * 2)).decode()[:86], MOORE),
    ],
)
def test_a_boundary_acts_within_the_neighbourhood_that_is_spelled(base, neighbors, suffix):
    for x, y in MOORE:
        grid = np.zeros((3, 3), int)
        grid[1, 1], grid[1 + y, 1 + x] = 1, 6
        pattern = golrec.load(grid, rule=base + suffix)
        assert (pattern.cells()[0] in pattern.advance(1).cells()) == ((x, y) not in neighbors)
    pattern.save("a.rle")
    assert f"rule = {base}{suffix}\n" in Path("a.rle").read_text()


@pytest.mark.parametrize(
    ("refused", "taken", "warning"),
    [
        ("B03/S23History:T9,9", "B03/S23:T9,9", "B0 with History"),
        ("R2,C3,S1,B0-1:T9,9", "R2,C2,S1,B0-1:T9,9", "B0 in Larger than Life"),
        ("R45,C2,S1,B1,N@" + "f" * 2070, "R44,C2,S1,B1,N@" + "f" * 1980, "2,085 characters"),
    ],
    ids=["history", "states", "length"],
)
def test_a_rule_that_golly_refuses_is_noted(refused, taken, warning):
    golrec.load("3o!", rule=taken).save("a.rle")
    with pytest.warns(match=f"Golly refuses .*{warning}"):
        golrec.load("3o!", rule=refused).save("a.rle")


def test_super_begins_with_the_states_of_history():
    grid = np.random.default_rng(1).integers(0, 7, (40, 40), np.uint8)
    history, wider = (lifehistory.rule(suffix=suffix) for suffix in ("History", "Super"))
    assert np.array_equal(history.stepped(grid), wider.stepped(grid))


@pytest.mark.parametrize(
    ("cell", "around", "wanted"),
    [
        *[(cell, [], wanted) for cell, wanted in [(7, 8), (9, 10), (11, 12), (13, 0), (25, 0)]],
        *[(cell, [], wanted) for cell, wanted in [(8, 8), (10, 10), (14, 0), (16, 16), (24, 24)]],
        *[(cell, [1, 1, 6], wanted) for cell, wanted in [(7, 0), (9, 10), (15, 0), (18, 0)]],
        (17, [1, 9], 17),
        (0, [9, 9, 9], 9),
        (10, [21, 21, 21], 21),
        (0, [9, 11, 11], 1),
        (0, [15, 17, 17], 13),
        (0, [1, 17, 17], 1),
        (0, [3, 17, 17], 17),
        (0, [3, 9, 9], 1),
        (0, [7, 9, 9], 9),
        (0, [7, 17, 17], 13),
        (4, [17, 17, 17], 3),
        (8, [1, 1, 1], 7),
        (16, [14], 14),
        (18, [22], 22),
        (22, [20], 20),
        (20, [18], 18),
        (24, [5], 18),
    ],
)
def test_the_further_states_of_super(cell, around, wanted):
    ring = [*around, *[0] * (8 - len(around))]
    grid = np.array([*ring[:4], cell, *ring[4:]], np.uint8).reshape(3, 3)
    assert lifehistory.rule(suffix="Super").stepped(grid)[1, 1] == wanted


def test_annotated_rules_are_joined_and_go_far():
    both = golrec.load("E!", rule="HighLifeHistory") | golrec.load(".Q!", rule="B36/S23Super")
    both.save("a.rle")
    assert Path("a.rle").read_text().endswith("rule = B36/S23Super\nEQ!\n")
    far = golrec.load(sorted(oracle.GLIDER), rule="b36s23history").advance(2**30)
    assert set(far.cells()) == oracle.moved(oracle.GLIDER, 2**28, 2**28)


def test_what_a_suffix_cannot_follow():
    with pytest.warns(match="History is kept only for rules of the 3x3"):
        assert golrec.load("x = 3, y = 1, rule = R2,C2,S1,B2History\nABC!").population == 2
    for rule, cause in [("/2/3Super", "two-state"), ("B2o/S2HHistory", "hexagonal")]:
        with pytest.raises(golrec.GolrecError, match=cause):
            golrec.load("o!", rule=rule)
    table = "@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none"
    Path("SeedsHistory.rule").write_text(table)
    assert golrec.load("x = 2, y = 1, rule = SeedsHistory\nAB!").advance(1).population == 2
