"""Patterns as other programs save them and as people post them."""

import json
import pprint
import warnings

import numpy as np
import pytest
from helpers import oracle
from helpers.oracle import GLIDER
from hypothesis import given, settings
from hypothesis import strategies as st

from golrec import GolrecError, formats

GRID = ".O.\n..O\nOOO\n"
DIGITS = "010\n001\n111\n"
MATRIX = "0 1 0\n0 0 1\n1 1 1\n"
PAIRS = "1 0\n2 1\n0 2\n1 2\n2 2\n"
RLE = "x = 3, y = 3\nbo$2bo$3o!"
CELLS = "[[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]"
ROWS = "[[0, 1, 0], [0, 0, 1], [1, 1, 1]]"
BOARD = np.pad(json.loads(ROWS), ((1, 6), (2, 5)))


def board(between=""):
    return "".join(between.join(map(str, row)) + "\n" for row in BOARD)


def each(form):
    return "".join(form.format(x, y) + "\n" for x, y in sorted(GLIDER))


SIZES = ["3 3", "3\n3", "3,3", "3x3", "3 x 3", "3", "3 3 50", "3 3\n10", "rows=3 cols=3"]
SIZES += ["width: 3\nheight: 3", "Generation 1:\n3 3", "Glider\n3;3\n", "! c\n3\t3"]
SIZES += ["(3, 3)", "[3, 3]", "size = (3,3)"]
SIGNATURES = [
    "-- \nAnn",
    "- Ann",
    "~Bob",
    "Cheers, Bob",
    "\n_____\nBob42\nhttp://a.org/1",
    "Thanks!",
]
TENS = ["10", "10 10", "10\n10", "10,10", "10x10", "10 10\n100", "10\t10"]
COUNTS = ["5", "20 30\n5", "20\n30\n5", "5\n20 30", "20 30 5", "20\n30", "20x30", "size 20 30"]
COUNTS += ["width,20\nheight,30", "10\n10\n5", "Glider\n5\n", "10 10\n100\n5", "5 # cells"]
COUNTS += ["size = (20, 30)", "Board size: [20, 30]"]
POSTS = [
    "See:\n[code]{}[/code]\nNice, 2 of (1, 2)?",
    "Look [CODE=text]\n{}\n[/CODE]",
    "<pre>{}</pre>",
]
POSTS += ["# Ship\n```sh\nrun it\n```\nIt has:\n* 5 cells\n```\n{}\n```\nEnd", "~~~\n{}\n~~~"]
POSTS += ["Hello all,\nI found this in 1970.\n\n{}\n\nCheers,\nAnn", "[quote=Ann]\n{}\n[/quote]"]

CLEAR = [
    *(f"{size}\n{rows}" for size in SIZES for rows in (GRID, DIGITS, MATRIX)),
    *(f"{size}\n{board(between)}" for size in TENS for between in ("", " ", ",", "\t")),
    *(f"{size}\n{GRID}" for size in TENS),
    *(
        f"{size}\n{pairs}"
        for size in COUNTS
        for pairs in (PAIRS, each("({}, {})"), each("a {} {}"))
    ),
    *(post.format(text) for post in POSTS for text in (GRID, PAIRS, RLE, "bo$2bo$3o!", CELLS)),
    *(text + signature for signature in SIGNATURES for text in (GRID, MATRIX, PAIRS)),
    *map(each, ["cell {} {}", "Cell: {},{}", "set({}, {});", "- [{}, {}]", "L,{},{}", "O {} {}"]),
    "1,0,2,1,0,2,1,2,2,2",
    '"1.0","0","2","1","0","2","1","2","2","2"',
    each('"cell","{}.0","{}"'),
    "5\n1 0 2 1 0 2 1 2 2 2\n",
    "[1, 0, 2, 1, 0, 2, 1, 2, 2, 2]",
    "y,x\n0,1 1,2 2,0 2,1 2,2",
    f"5\n{PAIRS}100\n",
    f"{PAIRS}END\n",
    f"3 3\n{GRID}25\n",
    ".0.\n..0\n000",
    ".O.\n..O\nOOO\n---\n",
    "- 0 -\n- - 0\n0 0 0",
    "3 3\n_0_\n__0\n000",
    " 0\n  0\n000",
    "        *\n\t *\n       ***",
    "\t *\n\t  *\n\t***",
    "0\t1 0\n0 0 1\n1\t1\t1",
    " \tX\t \n \t \tX\nX\tX\tX",
    "False,True,False\nFalse,False,True\nTrue,True,True",
    ":ship: (c/4, p4)  It has 5 cells in\n   each phase.\n\t.*.\n\t..*\n\t***\n   It is common.",
    f"Glider\n======\n\nOne\n---\n{GRID}\n-----\nThat is all",
    "Try bo$2bo$3o! and see.",
    "Here: x = 3, y = 3, rule = B3/S23\nbo$2bo$3o! Bye",
    "Ann wrote:\n> x = 3, y = 3\n> bo$2bo$3o!\nThanks",
    f'glider = """\n{GRID}"""\n',
    f'{{"a": {{"b": [{{"size": [9, 9], "colors": [[0, 0, 0], [1, 1, 1]], "c": {ROWS}}}]}}}}',
    f'{{"bounds": [[0, 0], [9, 9]], "note": "like [[4, 4]]", "dead": [[7, 7]], "alive": {CELLS}}}',
    '{"board": [[false, true, false], [false, false, true], [true, true, true]]}',
    '{"grid": [["dead", "alive", "dead"], ["dead", "dead", "alive"], ["alive", "alive", "alive"]]}',
    '{"tags": ["ship", "small"], "rows": [" # ", "  #", "###"]}',
    '{"width": 3, "height": 3, "cells": [0, 1, 0, 0, 0, 1, 1, 1, 1]}',
    '{"cells": [1, 0, 2, 1, 0, 2, 1, 2, 2, 2], "speed": 2}',
    '{"live": ["1,0", "2,1", "0,2", "1,2", "2,2"]}',
    json.dumps({"id": 4, "data": RLE}),
    json.dumps({"id": 4, "text": GRID}),
    json.dumps([{"row": y, "col": x, "alive": (x, y) in GLIDER} for x, y in np.ndindex(3, 3)]),
    f"SIZE = (20, 20)\n# such as [(7, 7), (8, 8)]\nstart = {set(GLIDER)}\nrun(start)\n",
    f"import numpy as np\nboard = np.array({ROWS}, dtype=bool)\n",
    f"const save = {{speed: 2, grid: {ROWS}}};",
    "int g[3][3] = {\n  {0, 1, 0}, // nose\n  {0, 0, 1},\n  {1, 1, 1}\n};",
    f'title = "G"\nsize = [9, 9]\ncells = {CELLS}\n',
    "[" + ", ".join(f"Cell(y={y}, x={x})" for x, y in GLIDER) + "]",
    f"# row, col\n{[(y, x) for x, y in GLIDER]}",
    "((1 0) (2 1) (0 2) (1 2) (2 2))",
    str(BOARD.astype(bool)),
    str(BOARD.astype(float)),
    "[0, 1, 0], [0, 0, 1], [1, 1, 1]",
    "00o00\n000o0\n0ooo0\n",
    "# left part\n1 0\n0 2\n# right part\n2 1\n1 2\n2 2\n",
    "# row 0\n1 0\n# row 1\n2 1\n# row 2\n0 2\n1 2\n2 2\n",
    f"# Generation 0\n{PAIRS}# Generation 1\n",
    "(1, 0)\n[(2, 1), (0, 2), (1, 2), (2, 2)]",
    "let g = vec![vec![0, 1, 0], vec![0, 0, 1], vec![1, 1, 1]];",
    f"cell = (x, y)\ngrid = [[]]\nstart = {CELLS}\n",
    "/* int g[1][2] = {{7, 7}}; */\nint g[H][W] = {{0, 1, 0}, /* ! */ {0, 0, 1}, {1, 1, 1},};",
    "{" + each("{{.x = {}, .y = {}}},") + "}",
    "[" + each("{{x: +{}, 'y': 0x{}, state: 'alive'}},") + "]",
    "[" + each("new Point({}, {}),") + "]",
    "g = [[DEAD, ALIVE, DEAD], [DEAD, DEAD, ALIVE], [ALIVE, ALIVE, ALIVE]]",
    json.dumps({"rows": ["⬜⬛⬜", "⬜⬜⬛", "⬛⬛⬛"]}),
    f"Glider\n======\n5\n{PAIRS}",
    "size = (9, 9)\n# y x\n" + each("{1} {0}"),
    json.dumps([{"x": x, "y": y, "note": "it is: a = b"} for x, y in GLIDER]),
    "y,x\n" + each("{1},{0}") * 100,
]

DOUBTFUL = {
    f"!Name: A\n{GRID}!Name: B\nOOO\n": "second pattern, from line 5",
    f"Glider\n{GRID}Blinker\nOOO\n": "second pattern, from line 5",
    f"# glider\n{GRID}\n# blinker\nOOO\n": "second pattern, from line 6",
    f"{GRID}-----\nOOO\n": "second pattern, from line 4",
    f"3 3\n{GRID}1 3\nOOO\n": "second pattern, from line 5",
    f"3 3\n{MATRIX}\n1 3\n1 1 1\n": "second pattern, from line 6",
    f"Generation 0\n{DIGITS}Generation 1\n{DIGITS}": "second pattern, from line 5",
    f"{board()}\n{board()}": "second pattern, from line 12",
    f"# Name: A\n{PAIRS}# Name: B\n7 7\n": "second pattern, from line 7",
    f"# one\n{PAIRS}\n# two\n0 0\n1 0\n": "second pattern, from line 8",
    f"Glider\n{PAIRS}\nBlinker\n7 7\n": "second pattern, from line 8",
    f"5\n{PAIRS}1\n7 7\n": "second pattern, from line 7",
    f"#Life 1.06\n{PAIRS}#Life 1.06\n7 7\n": "second pattern, from line 7",
    "#Life 1.05\n.*\n..*\n***\n#Life 1.05\n***\n": "second pattern, from line 5",
    "[M2]\n.*$..*$***$\n4 0 0 0 1\n[M2]\n*$\n": "second pattern, from line 4",
    "bo$2bo$3o!\n\n3o!\n": "second pattern, from line 3",
    f"[code]{RLE}[/code]\nor\n[code]{GRID}[/code]": "second pattern, from line 4",
    f'{{"glider": {CELLS},\n"block": [[5, 5], [6, 6]]}}': "second pattern, from line 2",
    f'{{"rules": {{"born": [3, 6]}}, "cells": {CELLS}}}': "give --rule",
    f"20\n{PAIRS}": "line 1 is taken for a size or count",
    f"20 30\n100\n{PAIRS}": "line 1 is taken for a size or count",
    f"20 20\n{DIGITS}": "line 1 is taken for a size or count",
    ".O.\n! a note\n..O\nOOO\n": "after line 2 are read as more of the same",
    f"OO\nOO\n\n{RLE}": "the RLE from line 4 is read",
    f"# Generation 0\n{PAIRS}# Generation 1\n0 1\n2 1\n": "second pattern, from line 7",
    f"# Pattern 1\n{PAIRS}# Pattern 2\n7 7\n": "second pattern, from line 7",
    f"# glider\n{PAIRS}# blinker\n0 0\n1 0\n2 0\n": "second pattern, from line 7",
    "# Pattern A\n1 0\n2 1\n# Pattern B\n0 2\n1 2\n2 2\n": "after line 4 are read as more",
    "# wing 1\n1 0\n2 1\n# wing 2\n0 2\n1 2\n2 2\n": "after line 4 are read as more of the same",
    f'{{"birth": [0, 0, 0, 1], "survive": [0, 0, 1, 1], "grid": {ROWS}}}': "give --rule",
    f'{{"surviveMin": 2, "surviveMax": 4, "grid": {ROWS}}}': "give --rule",
    '{"width": 5, "height": 5, "alive": [1, 7, 10, 11, 12]}': "read as indices",
    "20 20\n1 0 2 1 0 2 1 2 2 2": "line 1 is taken for a size",
    "1 0 2 1\n0 2 1 2\n2 2\n": "read as one row of x, y",
    "1, 0, 2, 1, 0,\n2, 1, 2, 2, 2\n": "read as one row of x, y",
    "3 3\n" + ",1,\n,,1\n1,1,1\n\n" * 2: "second pattern, from line 6",
    "0O.\n..O\nOOO\n": "0 is read as dead",
}

REFUSED = {
    "1 0\n2\n0 2\n1 2\n2 2\n": "line 2 is not a pair",
    "1 0\n3\n0 2\n1 2\n2 2\n": "line 2 is not a pair",
    "5\n1 0\n2 1\n0\n1 2\n2 2\n": "line 4 is not a pair",
    f"{PAIRS}7\n": "line 6 is not a pair",
    f"{PAIRS}oops\n": "line 6 is not a pair",
    "1,0,4\n2,1,4\n0,2,4\n": "line 1 .* is not a pair",
    "5\n,0\n2,1\n0,2\n": "line 2 is not a pair",
    "x,y\n7,\n2,\n12,\n": "line 2 is not a pair",
    "5 2\n , ,3, , \n ,1, , , \n": "line 2",
    "vec![vec![0, 0], vec![0, 0], vec![1, 1]]": "coordinates or a grid",
    "1,0,2,1,5": "line 1 is not a pair",
    "1,0,2,1,5,5\n3,3,4,4,6,6": "line 1 .* is not a pair",
    "alive 1 0\nalive 2 1\ndead 0 2\nalive 1 2\n": "line 3 is not a pair",
    "cel 1 0\ncell 2 1\ncell 0 2\n": "line 1 is not a pair",
    "020\n001\n111\n": "line 1 has '2'",
    "1 2 0\n0 0 1\n1 1 1\n": "line 1 has '2'",
    "3 3\n0 1 0\n0 2 1\n1 1 1\n": "line 3 has '2'",
    f"Title\n{MATRIX}1 2 1\n{MATRIX}": "line 5 has '2'",
    f"{MATRIX}1 2 1\n": "line 4 has '2'",
    ".O.\nthis is a very bad line\nOOO\n": "line 2 has 't'",
    "-X-\n--X\n--\nXQX\n": "line 4 has 'Q'",
    "-X-\n--X\n-Qx\n": "line 3 has 'Q'",
    f"{GRID}OQQ\n": "line 4 has 'Q'",
    "Hi\n[code]\n.O.\n.Q.\nOOO\n[/code]": "line 4 has 'Q'",
    "Try this:\nbo$2q\nbo$3o!": "no pattern|line",
    '{"cells": [[1, 0],\n[2, 1.5], [3, 3]]}': "item 2 on line 2 is not a pair",
    '{"cells": [[1, 0], null, [3, 3]]}': "item 2 on line 1 is not a pair",
    '{"grid": [[0, 1, 0],\n[0, 7, 1],\n[1, 1, 1]]}': "item 2 on line 2 has '7'",
    "x = 3, y = ?, rule = B36/S23\nbo$2bo$3o!": "line 1",
    "cells = [(1, 0), (2, 1),\n?, (0, 2)]": "line 2 is not a pair",
    "[[0, 1, 0],\n[0, 0, 1],\n[(1, 1, 1]]": "line 3",
    "3 3\n0 1 0 0 0 1 1 1 1": "3x3 board is on one line",
    "3 3\n0 1 0\n0 1\n1 1 1": "line 3 is not the stated 3 cells wide",
    "3,3\n0,1,0\n0,0,1\n1,1,1,1": "line 4 is not the stated 3 cells wide",
    "1 0 2 1\n0 2\n1 2\n2 2\n": "line 1 is not a pair",
    "b-2bo$3o!": "line 1|no pattern",
    '{"cells": [0, 1, 0, 1, 1, 1]}': "needs a 'width'",
    '{"size": [20, 20], "speed": 3}': "holds no list",
    f'{{"old": {CELLS}, "cells": [[1, 0], [2': "cut short",
    '[{"x": 1, "y": 2, "age": 0}]': "column 'age'",
    '{"cells": [[1, 0], [], [3, 3]]}': "item 2 on line 1 is not a pair",
    "rows = ['.#.',\n- '..#', '###']": "item 2 on line 2 is not a row",
    '{"grid": ["a name", ".#.", "..#", "###"]}': "item 1 on line 1 is not a row",
    "cells = [{x: 1, y: 0}, {x: f, y: 1}]": "item 2 on line 1 is not a cell",
    "1.0 0.0\n2.0 1.0\n0.0 2.0 1.0 2.0\n": "line 3 is not a pair",
    f"{PAIRS * 100}\n7 x\n": "line 502 is not a pair",
}


def read(text):
    """The cells, and what was said."""
    with warnings.catch_warnings(record=True, action="always") as said:
        cells = formats.read(text.encode()).body.cells()
    places = set(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True))
    assert len(places) == cells.population
    return places, "\n".join(str(warning.message) for warning in said)


def shape(cells):
    return oracle.moved(cells, -min(x for x, _ in cells), -min(y for _, y in cells))


@pytest.mark.parametrize("text", CLEAR)
def test_clear_forms_are_read_without_a_word(text):
    for spelling in (text, "\ufeff" + text.replace("\n", "\r\n")):
        cells, said = read(spelling)
        assert (shape(cells), said) == (GLIDER, "")


@pytest.mark.parametrize(("text", "warning"), DOUBTFUL.items())
def test_doubtful_forms_say_which_reading_was_taken(text, warning):
    cells, said = read(text)
    assert shape(cells) == GLIDER and warning in said


@pytest.mark.parametrize(("text", "cause"), REFUSED.items())
def test_a_bad_line_is_still_an_error(text, cause):
    with pytest.raises(GolrecError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "population", "warning"),
    [
        (f"40 40\n{PAIRS}", 6, "line 1 is read as a cell, but may be a size; # before it"),
        ('{"width":5,"height":5,"alive":[1,7,10,11,12,13]}', 6, "read as indices"),
        ('{"width":5,"height":5,"alive":[0,1,2,3]}', 2, "read as x, y, x, y"),
        ('{"cells":[[0,0,1],[1,0,1],[0,1,1],[1,1,0]]}', 7, "if they are x, y, state"),
        ("0,0,1,0,0,1,1,1", 4, "the one row is read as a grid"),
        (f"40 40\nx,y\n{PAIRS}", 6, "line 1 is read as a cell, but may be a size"),
        (f"{PAIRS}-1 -1\n", 6, "if it marks the end"),
        ("100\n1111\n1111\n", 9, "line 1 is read as cells"),
        ("100\n01\n0011\n1111\n", 8, "line 1 is read as cells"),
        (f"# glider\n{PAIRS}# blinker\n7 7\n8 7\n9 7\n", 8, "after line 7 are read as more"),
        (f"101\n{board()}", 7, "line 1 is read as cells"),
        (f"{GRID}\n{GRID}", 10, "from line 5 are read as more of the same"),
    ],
)
def test_what_could_be_cells_stays_cells(text, population, warning):
    cells, said = read(text)
    assert len(cells) == population and warning in said


def test_the_rule_and_name_beside_a_value_are_kept():
    document = formats.read_text(f'{{"name": "G, 2", "cells": {CELLS}, "rule": "B36\\/S23"}}')
    assert (document.rule, document.credits.name) == ("B36/S23", "G, 2")
    assert formats.read_text("Rule: B36/S23\n[code]bo$2bo$3o![/code]").rule == "B36/S23"


@pytest.mark.parametrize(
    "rule",
    [
        '"birth": [3, 6], "survive": [2, 3]',
        '"ruleset": "B36/S23"',
        '"born": "36", "survive": "23"',
        '"rules": {"stayAlive": [2, 3], "born": [3, 6]}',
    ],
)
def test_a_rule_is_read_as_a_save_spells_it(rule):
    text = f'{{{rule}, "grid": {ROWS}}}'
    assert read(text) == (GLIDER, "") and formats.read_text(text).rule == "B36/S23"


def test_strings_are_read_with_their_escapes():
    name = 'René\'s "ship"'
    for spelled in (json.dumps, repr):
        assert formats.read_text(spelled({"name": name, "grid": GRID})).credits.name == name


def test_a_matrix_of_states_is_read_among_other_values():
    text = json.dumps({"rule": "WireWorld", "grid": [[2, 1, 3, 3], [0, 0, 0, 3]]})
    assert formats.read_text(text).body.states.tolist() == [2, 1, 3, 3, 3]


def test_the_rule_of_a_second_pattern_is_not_the_first_ones():
    with pytest.warns(match="second pattern"):
        assert formats.read_text(f"# one\n{PAIRS}# Rule: Seeds\n{PAIRS}").rule == ""


@pytest.mark.parametrize(
    "text",
    [
        "[" * 20_000 + "]" * 20_000,
        '{"a":' * 20_000 + "1" + "}" * 20_000,
        "cells = [{x: " + "-" * 9_000 + "1, y: 2}]",
        "cells = [{x: " + "1+" * 4_000 + "1, y: 2}]",
        '{"cells": [[' + "9" * 20_000 + ", 1]]}",
    ],
    ids=["lists", "objects", "signs", "a sum", "digits"],
)
def test_what_would_exhaust_a_parser_is_refused(text):
    with pytest.raises(GolrecError):
        read(text)


boards = st.integers(3, 12).flatmap(
    lambda width: st.lists(
        st.lists(st.booleans(), min_size=width, max_size=width), min_size=3, max_size=12
    ).filter(lambda rows: 2 < np.sum(rows) < np.size(rows))
)


@settings(max_examples=150, derandomize=True)
@given(boards, st.sampled_from(["01", ".O", "-X", ".0"]), st.sampled_from(["", " ", ",", "\t"]))
def test_any_board_is_read_in_any_wrapping(rows, marks, between):
    cells = sorted((int(x), int(y)) for y, x in np.argwhere(rows))
    height, width = np.shape(rows)
    drawn = "\n".join(between.join(marks[cell] for cell in row) for row in rows)
    listed = "\n".join(f"{x} {y}" for x, y in cells)
    for text in (
        f"{height} {width}\n{drawn}",
        f"{width}\n{height}\n{drawn}",
        f"Some words:\n[code]{drawn}[/code]",
        f"{width} {height}\n{len(cells)}\n{listed}",
        json.dumps({"size": [width, height], "save": {"board": rows}}, indent=1),
        pprint.pformat({"speed": 0.5, "world": [{"live": cells}]}),
    ):
        found, said = read(text)
        assert found == set(cells), text
        assert not said or ("--invert" in said and np.mean(rows) > 0.7), text


@settings(max_examples=400, derandomize=True)
@given(
    st.sampled_from([*CLEAR, *DOUBTFUL, *REFUSED]),
    st.lists(
        st.tuples(
            st.integers(0, 120),
            st.integers(0, 9),
            st.text("012-$!#\n\t ,.:=\"'()[]{}xO", max_size=4),
        ),
        max_size=4,
    ),
)
def test_any_mutation_gives_a_pattern_or_a_clear_error(text, changes):
    for place, removed, added in changes:
        place %= len(text) + 1
        text = text[:place] + added + text[place + removed :]
    try:
        said = read(text)[1]
    except GolrecError as error:
        said = str(error)
    assert said.replace("\n", "").isprintable()
