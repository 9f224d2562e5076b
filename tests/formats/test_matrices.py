"""Arrays and files of numbers: --threshold, their board, and files of the wrong kind."""

import io
import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import golrec
from golrec import GolrecError

LEVELS = np.random.default_rng(1).integers(0, 5, (7, 12))
LEVELS[:2], LEVELS[:, -3:] = 0, 0  # so that its live cells are not in its middle


def saved(array, **how):
    np.savetxt(text := io.StringIO(), array, **how)
    return text.getvalue()


SPELLINGS = {
    "csv": lambda a: saved(a, fmt="%g", delimiter=","),
    "blanks": lambda a: saved(a, fmt="%4g"),
    "exponents": saved,
    "tabs": lambda a: saved(a, fmt="%g", delimiter="\t"),
    "decimal commas": lambda a: saved(a, fmt="%.2f", delimiter=";").replace(".", ","),
    "last commas": lambda a: saved(a, fmt="%g", delimiter=",", newline=",\n"),
    "titled": lambda a: "My year\n# of work\n7 12\n" + saved(a, fmt="%g", delimiter=","),
    "json": lambda a: json.dumps(a.tolist()),
    "json rows": lambda a: json.dumps(a.tolist()).replace("],", "],\n"),
    "json indented": lambda a: json.dumps(a.tolist(), indent=1),
    "json key": lambda a: json.dumps({"name": "Year", "grid": a.tolist()}, indent=1),
    "printed": lambda a: np.array2string(a, max_line_width=200),
}


def board_of(pattern, shape):
    height, width = shape
    assert pattern.rule.endswith(f"{width},{height}")
    return pattern.to_array((-(width // 2), -(height // 2), width, height))


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(
    ("array", "threshold"), [(LEVELS, 2), (LEVELS * 111, 222), (LEVELS / 4 - 0.5, 0)]
)
def test_cells_of_the_threshold_or_more_are_alive_on_a_board_of_that_shape(
    spelling, array, threshold
):
    Path("a.txt").write_text(SPELLINGS[spelling](array))
    np.save("a.npy", array)
    for source in ("a.txt", "a.npy", array, array.tolist()):
        pattern = golrec.load(source, threshold=threshold, edges="wrap")
        assert (board_of(pattern, array.shape) == (LEVELS >= 2)).all()


@pytest.mark.parametrize("spelling", sorted(SPELLINGS.keys() - {"decimal commas", "last commas"}))
def test_a_matrix_of_states_is_a_whole_board(spelling):
    for array, rule in ((LEVELS >= 2).astype(int), "Life"), (LEVELS, "B2/S/C5"):
        Path("a.txt").write_text(SPELLINGS[spelling](array))
        for source in ("a.txt", array):
            assert (board_of(golrec.load(source, rule=rule, edges="dead"), (7, 12)) == array).all()


def test_rows_of_states_in_brackets_are_no_flat_list_of_pairs():
    Path("a.txt").write_text("".join(f"{row},\n" for row in LEVELS.tolist()))
    assert (board_of(golrec.load("a.txt", rule="B2/S/C5", edges="dead"), (7, 12)) == LEVELS).all()


def test_an_array_runs_as_numpy_runs_it():
    grid = LEVELS >= 2
    later = golrec.load(grid, edges="wrap").advance(5)
    for _ in range(5):
        near = sum(np.roll(grid, (y, x), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1))
        grid = (near == 3) | (grid & (near == 4))
    assert grid.any() and (board_of(later, grid.shape) == grid).all()


def test_another_size_or_a_drawing_keeps_the_usual_board():
    assert golrec.load(LEVELS > 0, edges="wrap", size="20x20").rule == "B3/S23:T20,20"
    same = golrec.load(LEVELS > 0, edges="wrap", size="12x7")
    assert same == golrec.load(LEVELS > 0, edges="wrap")
    assert golrec.load(".O.\n..O\nOOO", edges="wrap").rule == "B3/S23:T49,49"
    assert golrec.load(LEVELS > 0).rule == "B3/S23"


def test_what_is_missing_is_dead_and_invert_comes_after():
    masked = np.ma.array([[1.0, np.nan, 5, -2]], mask=[[0, 0, 1, 0]])
    for source in (masked, list(masked), "1,,NA,-2\n-9,nan,-9,-9\n"):
        assert golrec.load(source, threshold=-1).cells() == [(0, 0)]
    assert golrec.load("012\n210", threshold=2, invert=True).population == 4


def test_pieces_and_panels_take_a_threshold(cli):
    Path("a.csv").write_text(text := SPELLINGS["csv"](LEVELS))
    pieces = [{"pattern": "a.csv", "threshold": n, "at": [20 * n, 0]} for n in (0, 4)]
    assert golrec.load(None, place=pieces).population == LEVELS.size + (LEVELS == 4).sum()
    panels = "--panel", "threshold=1", "--panel", "threshold=4", "--ticks", 1
    cli("export", "-", *panels, "-o", "piped.png", input=text)
    cli("export", "a.csv", *panels, "-o", "file.png")
    assert Path("piped.png").read_bytes() == Path("file.png").read_bytes()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("glider", "--threshold is for a grid of numbers"),
        ("random", "--threshold is for a grid of numbers"),
        ("x = 3, y = 1\n3o!", "--threshold is for a grid of numbers"),
        ([(1, 2), (3, 4)], "--threshold is for a grid of numbers"),
        (".O.\nO.O\n", "as --threshold needs"),
        ("(1, 2)\n(3, 4)\n", "--threshold"),
        ("1,2,3\n4,5,6\n7,8\n1,2,3\n", "line 3 is not 3 wide"),
        ("1,2,3\n4,5,6\n7,8-1,9\n", "line 3 is not a row of numbers"),
    ],
)
def test_a_threshold_is_never_ignored(source, message):
    with pytest.raises(GolrecError, match=message):
        golrec.load(source, threshold=2)


@pytest.mark.parametrize("rule", [None, "Life"])
def test_levels_without_a_threshold_lead_to_one(rule):
    for source in (SPELLINGS["csv"](LEVELS), LEVELS):
        with pytest.raises(GolrecError, match="--threshold 1"):
            golrec.load(source, rule=rule)


def test_a_recording_given_as_a_pattern_says_what_to_do():
    golrec.export("toad", "a.cast", "a.ansi", "a.gif", "a.apng", "still.png")
    golrec.export("toad", "b.cast", cast_version=3)
    Path("run.txt").write_text("\x1b[2J.O.\n.O.\n\x1b[2JOOO\n...\n")
    for name in ("a.cast", "b.cast", "a.ansi"):
        with pytest.raises(GolrecError, match="golrec replay"):
            golrec.load(name)
    with pytest.raises(GolrecError, match="frames:FILE"):
        golrec.load("run.txt")
    for name in ("a.gif", "a.apng"):
        with pytest.warns(UserWarning, match="only the first frame.*frames:FILE"):
            assert golrec.load(name) == golrec.load("still.png")
    Image.open("still.png").save("still.gif")
    with warnings.catch_warnings(action="error"):
        golrec.load("still.gif")


@pytest.mark.parametrize(
    ("sheet", "threshold"),
    [
        ("3,,4,\n,,,\n3,,4,\n", 1),
        ("3;;4;\n;;;\n3;;4;\n", 1),
        ("1,,1,\n,,,\n1,,1,\n", None),
        ("1,0,1,0,\n0,0,0,0,\n1,0,1,0,\n", None),
        (",0,1,2,3\n0,3,0,4,0\n1,0,0,0,0\n2,3,0,4,0\n", 1),
    ],
)
def test_a_sheet_keeps_its_empty_rows_and_columns(sheet, threshold):
    Path("a.csv").write_text(sheet)
    pattern = golrec.load("a.csv", threshold=threshold, edges="wrap")
    assert pattern.rule == "B3/S23:T4,3"
    assert pattern.cells() == [(-2, -1), (0, -1), (-2, 1), (0, 1)]


def test_a_header_that_may_be_levels_gets_a_note():
    Path("a.csv").write_text("0,1,2,3\n0,3,0,0\n")
    with pytest.warns(match="line 1 is taken for cells"):
        golrec.load("a.csv", threshold=1)
