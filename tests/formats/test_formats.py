import csv
import gzip
import json
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from helpers import ROOT, oracle
from helpers.oracle import GLIDER
from hypothesis import given, settings
from hypothesis import strategies as st

import golrec
from golrec import formats
from golrec.formats import rle
from golrec.formats.document import Document
from golrec.formats.generated import soup
from golrec.formats.library import built_ins
from golrec.life.cells import Cells
from golrec.life.pattern import Credits
from golrec.util import limits
from golrec.util.errors import GolrecWarning, InputError
from golrec.util.geometry import Box

pytestmark = pytest.mark.filterwarnings("error::golrec.util.errors.GolrecWarning")
SHARED_INPUTS = ROOT.parent / "shared/inputs"
PAIRS = "(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)\n"

GLIDERS = {
    "a long count of nothing": "x = 3, y = 3\nbo$2bo$3o" + "9" * 30 + " !",
    "home format": PAIRS,
    "spaces": "1 0\n2 1\n0 2\n1 2\n2 2",
    "quoted with a header": '"x","y"\n"1","0"\n"2","1"\n"0","2"\n"1","2"\n"2","2"\n',
    "y first": "y;x;;\n0;1;;\n1;2;;\n;;;\n2;0;;\n2;1;;\n2;2;;\n",
    "row and col": "Row\tCol\n0\t1\n1\t2\n2\t0\n2\t1\n2\t2\n",
    "a pandas index": ",x,y\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2\n",
    "decimal commas": "sep=;\n1,0;0,0\n2,0;1,0\n0,0;2,0\n1,0;2,0\n2,0;2,0\n",
    "numpy's savetxt": "1.00e+00 0.00e+00\n2.00e+00 1.00e+00\n0 2\n1 2\n2 2\n",
    "title and comments": "Glider, 1970\n\n# one\n(1, 0) # top\n2,1\n// two\n0,2\n1,2\n2,2\n2,2",
    "a Python list": "cells = [\n    (1, 0), (2, 1),\n    (0, 2), (1, 2), (2, 2),\n]\n",
    "indented JSON": json.dumps([list(cell) for cell in GLIDER], indent=2),
    "JSON objects": json.dumps({"cells": [{"y": y, "x": x} for x, y in GLIDER]}),
    "a Markdown table": "| x | y |\n|---|---|\n| 1 | 0 |\n|2|1|\n|0|2|\n|1|2|\n|2|2|\n",
    "rle": "#N G\n  x = 9, y = 0, rule = 23/3\nb o$2b\no$3o2!prose, 4 words\n",
    "rle with x and y alive": "x=3,y=3\nbx$2by$3o!",
    "rle with a quoted header": "#C x = 1, y = 1, rule = B2/S!\nx = 3, y = 3\nbo$2bo$3o!",
    "rle with no header": "#C bare\nbo$2bo$3o!",
    "rle with letters": "x = 3, y = 3, rule = LifeHistory\nDEB$2BC$3A!",
    "cells": "!Name: G\n!OOO\n.O\n..*\nOOO\n",
    "hashes": ".#.\n..#\n###\n",
    "hashes under a comment": "# a glider\n.#.\n..#\n###\n",
    "spaced and titled": "My glider\n\n. X .\n. . X\nX X X\n",
    "blank for dead": " #\n  #\n###\n",
    "digits": "010\n001\n111",
    "squares": "◌◼\ufe0f◌\n◌◌◼\n◼◼◼",
    "matrix": "0;1;0\n0;0;1\n1;1;1\n",
    "matrix with gaps": "My glider,,\n,,\n0,1,0\n\n0,0,1\n,,\n1,1,1\n",
    "matrix of floats": "0.0e+00 1.0e+00 0.0e+00\n0.0 0.0 1.0\n1.0 1.0 1.0\n",
    "fenced": f"```text\n{PAIRS}```\n",
    "a column of notes": "x,y,Note\n1,0,nose\n2,1,\n0,2,\n1,2,\n2,2,\n",
    "a header in a comment": "# row col\n0 1\n1 2\n2 0\n2 1\n2 2\n",
    "a wordy header": "cell_y,cell_x\n0,1\n1,2\n2,0\n2,1\n2,2\n",
    "rle on one line": "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
    "under a banner": "#######\n# Glider\n#######\n.O.\n..O\nOOO\n",
    "a list of rows": '[\n  ".#.",\n  "..#",\n  "###"\n]',
    "numpy's repr": "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)\n",
    "sparse matrix": ",1,\n,,1\n1,1,1\n",
    "nested lists": "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]",
    "life 1.05": "#Life 1.05\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
    "life 1.06": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2]\n.*$..*$***$\n4 0 0 0 1\n",
    "apgcode": "xq4_456\n",
}

REFUSALS = {
    "(1, 0)\n(2, 1)\n3, o\n": "line 3 is not a pair",
    "(o, 0)\n(2, 1)\n": "line 1 is not a pair",
    "one, 0\n2, 1\n": "line 1 is not a pair",
    "1,0\n2,1\n5,6,7\n": "line 3 is not a pair",
    "1,0\n2,1\nwords\n3,3": "line 3 is not a pair",
    "4,4\n2,1\n1.5,2": "line 3 is not a pair",
    "4,4\n(2,1) 7\n": "line 2 is not a pair",
    "4,4\n2,,1\n": "line 2 is not a pair",
    "#VALUE!,0\n2,1\n": "line 1 is not a pair",
    "about 1,0\n2,1\n": "line 1 is not a pair",
    "x,y\nnone,none\n2,1\n": "line 2 is not a pair",
    "NaN,1,0\n0,0,1\n1,1,1\n": "line 1 has 'N'",
    "#REF!,1,0\n0,0,1\n1,1,1\n": "line 1 has",
    "NaN,NaN\n3,4\n": "line 1 is not a pair",
    "X,O,X\nO,X,O\n": "either O or X could be alive",
    ".-.\n..-\n---\n": "draw live cells as",
    "[[1, 1], [1, 1]]": "coordinates or a grid",
    "x,y,alive\n1,2,0\n": "column 'alive'",
    "0,1\n0,1\n0,1\n": "coordinates or a grid",
    "[[1, 2], [3]]": "item 2",
    "x=1, y=2\nx=2, y=2\n": "line 2",
    ".O.\n.Q.\nOOO\n": "line 2 has 'Q'",
    "#..\n#.Q\n###\n": "line 2 has 'Q'",
    "x = 3, y = 3\nbo$\n2b?$3o!": "line 3 has '\\?'",
    "x = 3, y = 3\n": "no cells after it",
    "x = 3, y = 3, rlue = B2/S\no!": "line 1",
    "x = 1, y = 1\n2B!": "state 2",
    "x = 1, y = 1\n99999999999o!": "limit of 20,000,000",
    "x = 1, y = 1\n" + "9" * 30 + "bo!": "coordinate limit",
    "(5, " + "9" * 30 + ")": "coordinate limit",
    "x = 5, y = 1, rule = B3/S23:T3,3\n5o!": "5x1 pattern does not fit its 3x3 board",
    "x = 1, y = 1, rule = B3/S23:K0,5\no!": "infinite side",
    "x = 1, y = 1, rule = B03/S23\no!": "--edges wrap",
    "x = 1, y = 1, rule = B3/S29\no!": "9 is no neighbour count",
    "x = 1, y = 1, rule = B2z/S\no!": "2z is no shape",
    "x = 1, y = 1, rule = R5,C0,S34..58\no!": "Larger than Life",
    "x = 1, y = 1, rule = Unheard-Of\no!": "there is no 'Unheard-Of.rule'",
    "[M2]\n*$\n5 1 0 0 0\n": "line 3 names a node of the wrong size",
    "#Life 1.06\n1 0\n2 x\n": "line 3 is not a pair",
    " \n# nothing\n": "holds no pattern",
    "<html><body>404</body></html>": "web page",
    "\x1f\0\1\2\3\4\5\6\7": "binary",
}


def load(data, **world):
    Path("pattern").write_bytes(data.encode() if isinstance(data, str) else data)
    return golrec.load("pattern", **world)


def shape(pattern):
    return oracle.moved(pattern.cells(), -pattern.bbox[0], -pattern.bbox[1])


@pytest.mark.parametrize("text", GLIDERS.values(), ids=GLIDERS)
def test_each_spelling_in_each_encoding(text):
    for ending in ("\n", "\r\n", "\r"):
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
            if text.isascii() or encoding != "utf-16-be":
                data = text.replace("\n", ending).encode(encoding)
                assert shape(load(data)) == shape(load(gzip.compress(data))) == GLIDER


@pytest.mark.parametrize(("text", "cause"), REFUSALS.items())
def test_bad_input_is_refused_with_its_cause(text, cause):
    with pytest.raises(golrec.GolrecError, match=f"^pattern: .*{cause}"):
        load(text)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("x = 3, y = 3\nbo$2bo", "cut short"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "more than one pattern"),
        ("lat,lon\n3,4\n", "not one that golrec knows"),
        ("0,0\n0,1\n1,0\n1,1", "read as coordinates"),
    ],
)
def test_doubtful_input_is_read_with_a_warning(text, warning):
    with pytest.warns(GolrecWarning, match=warning):
        assert load(text).population


STRICT = {
    "macrocell": "[M2]\n.*$..*$***$\n4 0 0 0 1\n",
    "life 1.05": "#Life 1.05\n#P 0 0\n.*\n..*\n***\n",
    "life 1.06": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "mcell": "#MCell 4.20\n#GAME Life\n#L .A$..A$3A\n",
    "dblife": "! five cells\n.O\n2.O\n3O\n",
    "apgcode": "xq4_456\n",
}
HEADINGS = [
    "#N Ant\n#C It walks.\n",
    "Ant\n\nIt walks.\n",
    "Ant\n---\n",
    "#####\n# Name: Ant\n#\n#####\n",
    "// Name: Ant\n",
    "\n!Name: Ant\n",
]


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize("kind", STRICT)
def test_a_title_or_comments_may_stand_above_a_strict_format(kind, heading):
    assert shape(load(heading + STRICT[kind])) == GLIDER
    facts = golrec.info("pattern", search=0)
    assert (facts.format, facts.name) == (kind, "Ant")


def test_what_stands_above_a_strict_format_is_not_lost():
    assert load("#R B36/S23\n#G 7\n" + STRICT["macrocell"]).generation == 7
    assert load("Rule: B36/S23\n" + STRICT["life 1.06"]).rule == "B36/S23"
    assert load("OO\nOO\n\nThe code of a glider is\nxq4_153\n").population == 4
    with pytest.raises(golrec.GolrecError, match="line 5 names a node that does not exist"):
        load("A title\n\n[M2]\n*$\n4 0 0 0 2\n")


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_a_matrix_and_a_masked_array_are_arrays():
    rows = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    hidden = np.ma.masked_invalid([[np.nan, 1, 0], [0, np.inf, 1], [1, 1, 1]])
    covered = np.ma.array(np.ones((3, 3), bool), mask=np.logical_not(rows))
    for array in (np.matrix(rows), hidden, covered, list(covered), np.ma.array(np.matrix(rows))):
        assert set(golrec.load(array).cells()) == GLIDER


def test_position_generation_and_blank_rows_are_kept():
    pattern = load("#CXRLE Pos=-7,12 Gen=3480106827776\nx = 0, y = 0\n$o2$1\n1bo!")
    assert (pattern.cells(), pattern.generation) == ([(-7, 13), (4, 15)], 3480106827776)
    assert load("!c\nO\n\n\n.O\n").cells() == [(0, 0), (1, 3)]
    assert load("1\t1\t1\n\t\t\n1\t1\t1\n").bbox == (0, 0, 3, 3)
    assert load("(−3, 4)\n").cells() == [(-3, 4)]


@pytest.mark.parametrize("marks", [".O", ".#", "_@", "·O", "·█", " █", "⬜⬛"])
def test_small_drawings_are_not_taken_for_another_script(marks):
    for each in [each for each in built_ins() if not each.rule and len(each.rle) < 200][::7]:
        pattern = golrec.load(each.short_name)
        text = "\r\n".join("".join(marks[cell] for cell in row) for row in pattern.to_array())
        for encoding in ("utf-8", "utf-16", "utf-32", *["cp1252"] * (marks[1] < "█")):
            cells = formats.read(text.encode(encoding)).body
            assert set(zip(cells.xs, cells.ys, strict=True)) == shape(pattern)


def test_latin_1_names_survive():
    assert formats.read(b"#O Ren\xe9e\nx=1,y=1\no!").credits.author == "Renée"


@pytest.mark.parametrize(
    ("spellings", "canonical"),
    [
        (["b3s23", "23/3", "S23/B3", "B3_S23", "Life", "B3/S23/C2", "B3 / S32"], "B3/S23"),
        (["Day & Night", "B3678/S34678"], "B3678/S34678"),
        (["Star Wars", "B2/S345/C4", "B2/S345/4", "g4b2s345"], "345/2/4"),
        (["Brian's Brain", "B2/S/C3"], "/2/3"),
        (["B2cekin/S12", "b2-as12"], "B2-a/S12"),
        (["b2/s34h", "34/2H"], "B2/S34H"),
        (["B3/S23:t30", "Life:T30,30"], "B3/S23:T30,30"),
    ],
)
def test_rule_spellings(spellings, canonical):
    assert {golrec.load("block", rule=spelling).rule for spelling in spellings} == {canonical}


def test_a_zip_bomb_is_refused():
    with pytest.raises(golrec.GolrecError, match="past the limit"):
        load(gzip.compress(b"b" * (limits.FILE_BYTES + 1), 1))


def test_placement_on_a_board():
    assert golrec.load("glider", edges="dead", size="9x6").bbox == (-1, -1, 3, 3)
    assert golrec.load("glider", edges="dead", size="9x6", no_center=True).bbox == (-4, -3, 3, 3)
    assert golrec.load("60o!", edges="wrap").rule == "B3/S23:T68,49"
    assert load("x=3,y=1,rule=B3/S23:T9,9\n3o!", edges="infinite").rule == "B3/S23"


def test_a_soup_has_its_density_and_depends_only_on_its_seed():
    soups = [golrec.load("random", size="10x10", density=0.3, seed=seed) for seed in (1, 1, 2)]
    assert [each.population for each in soups] == [30, 30, 30]
    assert soups[0].cells() == soups[1].cells() != soups[2].cells()


@pytest.mark.parametrize(("side", "density"), [(1, 1), (7, 0), (7, 1), (49, 0.3), (800, 0.1)])
def test_a_soup_is_the_lowest_numbers_of_its_seed(side, density):
    order = np.argsort(np.random.PCG64(5).random_raw(side * side))
    box = Box(-3, 4, side, side)
    alive = np.flatnonzero(soup(box, density, 5).to_grid(box))
    assert np.array_equal(alive, np.sort(order[: round(side * side * density)]))


places = st.integers(-200, 200)
words = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)


@pytest.mark.parametrize("extension", formats.WRITERS)
@given(st.sets(st.tuples(places, places), max_size=40), words, words, st.integers(0, 10**20))
def test_each_writer_round_trips(extension, cells, name, comment, generation):
    body = Cells.alive([x for x, _ in cells], [y for _, y in cells])
    credits = Credits(name, "Ann", ("Note " + comment,))
    with warnings.catch_warnings(action="ignore"):
        text = formats.write(Document("", body, "B36/S23", generation, credits), extension)
    read = formats.read(text.encode())
    if extension == ".cells" and cells:
        body = body.moved(*(-edge for edge in body.bounds()[:2]))
    assert read.body.cells().same_as(body)
    assert (read.rule, read.generation, read.credits) == ("B36/S23", generation, credits)


@given(st.dictionaries(st.tuples(places, places), st.integers(1, 255), min_size=1))
def test_rle_round_trips_every_state(states):
    xs, ys = (np.array(axis) for axis in zip(*states, strict=True))
    body = Cells(xs, ys, np.array(list(states.values()), np.uint8))
    text = formats.write(Document("", body, "2/2/256"), ".rle")
    assert formats.read(text.encode()).body.same_as(body)
    assert max(map(len, text.splitlines())) <= 70


def test_a_huge_macrocell_is_never_expanded(cli):
    cli("convert", "gosper", "far.mc", "--start", 2**40)
    cli("convert", "far.mc", "again.mc")
    assert golrec.load("again.mc").population == 183_251_938_004
    assert "macrocell" in cli("convert", "far.mc", "far.rle", status=2).stderr


def test_a_conversion_warns_of_what_it_loses(cli):
    said = cli("convert", "random", "out.cells", "--rule", "Star Wars", "--start", 3).stderr
    assert all(loss in said for loss in ("dying states", "position", "rule"))


@pytest.mark.parametrize("extension", [".rle", ".lif"])
def test_cells_past_32_bits_come_with_a_warning(extension):
    def write(*xs):
        return formats.write(Document("", Cells.alive(xs, [0] * len(xs)), "B3/S23"), extension)

    assert formats.read_text(write(1 - 2**31, 2**31 - 1)).body.population == 2
    for xs in ([2**31], [-(2**31)], [0, 2**32]):
        with pytest.warns(GolrecWarning, match="Golly will misplace"):
            write(*xs)


def test_a_macrocell_in_larger_than_life_comes_with_a_warning():
    with pytest.warns(GolrecWarning, match="Golly cannot read"):
        golrec.load("o!", rule="5,34,45,34,58").save("a.mc")


@settings(max_examples=400)
@given(
    st.sampled_from(sorted(GLIDERS.values())),
    st.lists(
        st.tuples(
            st.integers(0, 60),
            st.integers(0, 3),
            st.text("0129-$!#\n ,.:()[]obpAxyP/é\0", max_size=4),
        ),
        max_size=4,
    ),
)
def test_mangled_text_raises_only_golrec_errors(text, changes):
    for place, removed, added in changes:
        text = text[:place] + added + text[place + removed :]
    with warnings.catch_warnings(action="ignore"):
        try:
            pattern = load(text)
        except golrec.GolrecError as error:
            assert str(error).isprintable()
        else:
            assert pattern.population == len(set(pattern.cells()))


@pytest.mark.skipif(
    not SHARED_INPUTS.is_dir(), reason="the shared inputs are not beside the project"
)
def test_the_shared_inputs():
    with open(SHARED_INPUTS / "expected.tsv", encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if row["expected"].startswith("exit 2"):
                with pytest.raises(InputError):
                    golrec.load(SHARED_INPUTS / row["file"])
                continue
            pattern = golrec.load(SHARED_INPUTS / row["file"])
            assert shape(pattern) == set(golrec.load(row["expected"].split()[1]).cells())
            assert pattern.advance(100).population == int(row["population_100"])


@given(
    st.lists(
        st.tuples(st.sampled_from("bo$"), st.sampled_from([1, 2, 9, 10, 99, 127, 300])), max_size=30
    ),
    st.sampled_from([1, 40_000, 10**15]),
    st.integers(1, 20),
)
def test_runs_of_any_length_are_read_across_pieces(tokens, stretch, piece):
    tokens = [(letter, count if letter == "o" else count * stretch) for letter, count in tokens]
    tokens = tokens[: 30 if stretch < 10**15 else 3]
    wanted, x, y = [], -7, 5
    for letter, count in tokens:
        wanted += [(x + n, y) for n in range(count)] if letter == "o" else []
        x, y = (-7, y + count) if letter == "$" else (x + count, y)
    with mock.patch.object(rle, "_BATCH", piece):
        cells = rle.read_runs("".join(f"{n if n > 1 else ''}{s}" for s, n in tokens), 1, -7, 5)
    assert list(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True)) == wanted


def test_convert_takes_a_pattern_that_is_too_long_for_a_name(cli):
    cli("convert", "text:" + "I" * 300, "a.rle", "--columns", 900)
    assert golrec.load("a.rle").bbox[2] == 900
