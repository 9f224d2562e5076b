"""Making patterns: from pieces, from words and in Python."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import decode
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import golrec

places = st.tuples(st.integers(-6, 6), st.integers(-6, 6))
patterns = st.builds(
    lambda cells, rule: golrec.load(cells, rule=rule),
    st.lists(places, min_size=1, max_size=40),
    st.sampled_from(["Life", "B2-a/S12", "Star Wars", "B2/S013V"]),
)


def normalized(pattern):
    return pattern.move(-pattern.bbox[0], -pattern.bbox[1]) if pattern.bbox else pattern


def scene(text, name="a.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.fixture
def huge():
    """A macrocell file of 2^40 blocks."""
    nodes = [f"{level} {' '.join([str(level - 3)] * 4)}" for level in range(4, 24)]
    Path("huge.mc").write_text("\n".join(["[M2]", "**$**$", *nodes]))
    return "huge.mc"


@settings(max_examples=40)
@given(patterns, st.sampled_from("xy"))
def test_turns_and_flips_undo_themselves_and_commute_with_time(pattern, axis):
    assert pattern.turn(90).turn(90).turn(90).turn(90) == pattern == pattern.flip(axis).flip(axis)
    assert pattern.turn(180) == pattern.flip("x").flip("y") and pattern.turn(-90) == pattern.turn(
        270
    )
    for change in (lambda p: p.turn(90), lambda p: p.flip(axis)):
        assert change(pattern).bbox[:2] == pattern.bbox[:2]
        assert normalized(change(pattern).advance(5)) == normalized(change(pattern.advance(5)))


def test_turning_is_clockwise_and_x_swaps_left_and_right():
    pattern = golrec.load([[1, 1, 1], [1, 0, 0]]).move(5, -2)
    assert pattern.turn(90).to_array().tolist() == [[1, 1], [0, 1], [0, 1]]
    assert pattern.flip("x").to_array().tolist() == [[1, 1, 1], [0, 0, 1]]
    assert pattern.to_array(view=(4, -2, 3, 3)).tolist() == [[0, 1, 1], [0, 1, 0], [0, 0, 0]]


def test_only_the_symmetries_of_hexagons_pass_without_a_note():
    ring = golrec.load("2o$obo$b2o$2bo!", rule="B2/S34H")
    with warnings.catch_warnings(action="error"):
        for change in ({"turn": 180}, {"flip": "x", "turn": 90}, {"flip": "y", "turn": 90}):
            changed = golrec.load("empty", place=[{"pattern": ring, **change}])
            assert all(
                changed.advance(n).population == ring.advance(n).population for n in range(6)
            )
    with pytest.warns(UserWarning, match="no symmetry of hexagons"):
        ring.flip("x")


def test_equality_is_by_rule_cells_and_position():
    glider = golrec.load("glider")
    glider.save("glider.mc")
    same = [golrec.load(glider.cells()), golrec.load("glider.mc"), glider.advance(4).move(-1, -1)]
    assert {glider, *same} == {glider}
    others = [glider.move(1, 0), glider.flip("y"), golrec.load(glider, rule="HighLife"), "glider"]
    assert len({glider, *others}) == 5 and glider not in others


def test_joining_needs_one_rule():
    glider = golrec.load("glider")
    assert set((glider | glider.move(1, 0)).cells()) == oracle.GLIDER | oracle.moved(
        oracle.GLIDER, 1, 0
    )
    with pytest.raises(golrec.GolrecError, match="different rules"):
        glider | golrec.load("glider", rule="Seeds")


def test_lists_are_cells_or_rows():
    assert golrec.load([(0, 1), (1, 0)]).cells() == [(1, 0), (0, 1)]
    assert golrec.load([[7, -1], [1, 0]]).cells() == [(7, -1), (1, 0)]
    assert golrec.load([[1, 1], [1, 1]]) == golrec.load("block")
    assert golrec.load({(3, 4)}).bbox == (3, 4, 1, 1) and golrec.load([]) == golrec.load("empty")
    with pytest.warns(UserWarning, match="rows of a grid"):
        assert golrec.load([[1, 1], [1, 0]]).population == 3
    for bad in ([(1, 2), (3,)], [(0.5, 1)], [(10**19, 0)], [("a", "b")], [1, 2]):
        with pytest.raises(golrec.GolrecError):
            golrec.load(bad)
    with pytest.raises(golrec.GolrecError, match=r"golrec\.load"):
        golrec.Pattern([(0, 0)])


@pytest.mark.parametrize(
    "call",
    [
        lambda p: p.turn(45),
        lambda p: p.flip("z"),
        lambda p: p.move(0.5, 0),
        lambda p: p.move(50, 0),
    ],
)
def test_a_bad_change_is_refused(call):
    with pytest.raises(golrec.GolrecError):
        call(golrec.load("glider", edges="wrap"))


def test_info_and_save_are_the_commands(cli):
    later = golrec.load("lwss").advance(6)
    later.save("ours.rle")
    cli("convert", "lwss", "theirs.rle", "--start", 6)
    assert Path("ours.rle").read_bytes() == Path("theirs.rle").read_bytes()
    told = json.loads(cli("info", "lwss", "--start", 6, "--json").stdout)
    assert json.loads(json.dumps(vars(golrec.info(later)))) == told


def test_a_piece_is_run_flipped_turned_and_placed_in_that_order(cli):
    name = scene(
        '[[place]]\npattern = "block"\nat = [-9, 0]\n'
        '[[place]]\npattern = "glider"\nphase = 1\nflip = "x"\nturn = 90\nat = [10, 20]'
    )
    cli("convert", name, "out.rle")
    cells = {(-y, -x) for x, y in oracle.after(oracle.GLIDER, 1)}
    cells = oracle.moved(cells, 10 - min(x for x, _ in cells), 20 - min(y for _, y in cells))
    assert set(golrec.load("out.rle").cells()) == cells | {(-9, 0), (-8, 0), (-9, 1), (-8, 1)}


def test_pieces_may_be_scenes_patterns_and_soups():
    Path("parts").mkdir()
    scene('[[place]]\npattern = "own.rle"\nat = [3, 3]', "parts/inner.toml")
    Path("parts/own.rle").write_text("3o!")
    blinker, soup = golrec.load("3o!"), golrec.load("random", size="4x4", seed=2, edges="infinite")
    pieces = [{"pattern": "parts/inner.toml"}, {"pattern": blinker, "at": (0, 9)}]
    whole = golrec.load("random", place=pieces, size="4x4", seed=2)
    assert whole == soup | blinker.move(3, 3) | blinker.move(0, 9)


def test_overlaps_are_noted_and_rules_must_agree():
    Path("high.rle").write_text("x = 3, y = 1, rule = B36/S23\n3o!")
    pieces = '[[place]]\npattern = "block"\n[[place]]\npattern = "high.rle"'
    with pytest.raises(golrec.GolrecError, match="different rules, B3/S23 and B36/S23"):
        golrec.load(scene(pieces))
    with pytest.warns(UserWarning, match="overlap in 2 cells"):
        both = golrec.load(scene(f'rule = "Seeds"\n{pieces}'))
    assert (both.rule, both.population) == ("B2/S", 5)


def test_pieces_keep_their_places_on_a_board():
    text = 'edges = "wrap"\nsize = "20x20"\n[[place]]\npattern = "block"\nat = [{}, 3]'
    assert golrec.load(scene(text.format(5))).bbox == (5, 3, 2, 2)
    with pytest.warns(UserWarning, match="centred"):
        assert golrec.load(scene(text.format(15))).bbox == (-1, -1, 2, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('pattern = "a.toml"', "includes itself"),
        ('[[place]]\npattern = "b.toml"', "includes itself"),
        ('[[place]]\npattern = "block"\n[[place]]\npattern = "glidr"', r"place 2: .*glider\?"),
        ('[[place]]\npattern = "block"\nturn = 45', "place 1: turn is '45'"),
        ('[[place]]\npattern = "block"\ncolumns = 9', "--columns is for a picture"),
        ("[[place]]\nat = [0, 0]", "place 1: it has no pattern"),
        ('[[place]]\npattern = "-"', "standard input"),
        ('[[place]]\npattern = "huge.mc"\nturn = 90', "macrocell pattern so large"),
        ('[[place]]\npattern = "huge.mc"\n[[place]]\npattern = "block"', "past the limit"),
    ],
)
def test_a_bad_piece_is_refused(huge, text, message):
    scene('[[place]]\npattern = "./a.toml"', "b.toml")
    with pytest.raises(golrec.GolrecError, match=message):
        golrec.load(scene(text))


def test_a_huge_pattern_is_never_expanded(huge):
    first, second = golrec.load(huge), golrec.load(scene(f'[[place]]\npattern = "{huge}"'))
    assert first == second and hash(first) == hash(second) and first.population == 2**42
    assert first.to_array(view=(0, 1, 3, 2)).tolist() == [[1, 1, 0]] * 2


def test_words_are_a_pattern():
    word = golrec.load("text:HI", columns=30)
    rows = word.to_array()
    assert word.bbox[2] == 30 and rows[0, 0] and rows[len(rows) // 2, :15].all() and not rows[0, 10]
    assert golrec.load("text:HI\nHI").bbox[3] > 2 * golrec.load("text:HI").bbox[3]
    inverse = golrec.load("text:HI", invert=True).to_array()
    assert inverse[0].all() and inverse[:, -1].all() and not inverse.all()
    for bad, message in (("text:", "no words"), ("text: ", "no words"), ("text:日", r"U\+65E5")):
        with pytest.raises(golrec.GolrecError, match=message):
            golrec.load(bad)


def test_words_take_a_font_and_a_picture_takes_columns(cli):
    fixed = Path(golrec.__file__).with_name("util") / "fonts/10x20.pcf.gz"
    assert golrec.load("text:HI", font=fixed) != golrec.load("text:HI")
    Image.fromarray(np.pad(np.zeros((20, 40), np.uint8), 30, constant_values=255)).save("a.png")
    assert "x = 4, y = 2" in cli("convert", "a.png", "-", "--columns", 10).stdout
    assert golrec.load("a.png", columns=10, invert=True).population == 72


def test_in_a_banner_chaos_resolves_into_a_name():
    golrec.export("text:golrec", "a.gif", width=1280, height=320, direction="reverse", hold=2)
    decoded = decode("a.gif")
    name, milliseconds = decoded[-1]
    columns = np.flatnonzero((name[..., 1] > 200).any(axis=0))
    assert name.shape[:2] == (320, 1280) and milliseconds > 2000 and len(decoded) > 40
    assert np.ptp(columns) > 640 and abs(columns[0] + columns[-1] - 1280) < 20
