"""Grids of several states, inverted grids, dblife, and a rule file after an RLE."""

from pathlib import Path

import numpy as np
import pytest
from helpers.golly import by_golly, states_of

import golrec

pytestmark = pytest.mark.filterwarnings("error::golrec.util.errors.GolrecWarning")

CLOCK = [[0, 2, 1, 3, 0], [3, 0, 0, 0, 3], [0, 3, 3, 3, 0]]
GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]


def drawn(rows, marks="0123", between=""):
    return "".join(between.join(marks[state] for state in row) + "\n" for row in rows)


NUMBERED = [
    *(drawn(CLOCK, between=between) for between in ("", " ", "  ", ",", ", ", ";", "\t")),
    drawn(CLOCK, ".123"),
    drawn(CLOCK, [f"{state:.18e}" for state in range(4)], " "),
    drawn(CLOCK, ["", *"123"], ","),
    "A small clock\n5 3\n" + drawn(CLOCK, between=" ") + "\nIt has a period of eight.\n",
    "# a clock\n3\n5\n" + drawn(CLOCK),
    f"Try this:\n```\n{drawn(CLOCK)}```\n",
    f"{CLOCK}\n",
]
MARKED = [
    *(drawn(CLOCK, marks) for marks in (".@~#", " @~#", "_@~#", ".Ht#", " Ht.")),
    drawn(CLOCK, ".@~#", " "),
    drawn(CLOCK, ["", *"@~#"], ","),
    "!Name: Clock\n5 3\n" + drawn(CLOCK, ".@~#"),
    " ~@#\n#   #\n ###",
]


@pytest.mark.parametrize("text", [*NUMBERED, *MARKED, drawn(CLOCK, " 123")])
def test_wireworld_as_people_type_it(text):
    Path("a.txt").write_text(text)
    assert golrec.load("a.txt", rule="WireWorld").to_array().tolist() == CLOCK


@pytest.mark.parametrize("text", [*NUMBERED, *MARKED])
@pytest.mark.parametrize("rule", [None, "HighLife"])
def test_higher_states_are_refused_under_two(text, rule):
    with pytest.raises(golrec.GolrecError, match="--rule"):
        golrec.load(text, rule=rule)


@pytest.mark.parametrize(
    ("text", "rule", "wanted"),
    [
        ("2 1 3 3\n", "WireWorld", [[2, 1, 3, 3]]),
        ("@##\n\n###\n", "WireWorld", [[1, 3, 3], [0, 0, 0], [3, 3, 3]]),
        ("0 2 1 3\n3 0 0 0 3\n0 3 3 3\n", "WireWorld", CLOCK),
        ("213\n\n333\n", "WireWorld", [[2, 1, 3], [0, 0, 0], [3, 3, 3]]),
        ("12 13\n13 12\n", None, [[0, 1], [1, 0]]),
        ("2;3;\n3;2;\n", None, [[0, 1], [1, 0]]),
        ("#  #  @\n#  #  ~\n", "WireWorld", [[3, 0, 0, 3, 0, 0, 1], [3, 0, 0, 3, 0, 0, 2]]),
        ("!Rule: WireWorld\n#.\n.#\n", None, [[3, 0], [0, 3]]),
        ("0 0\n2 1\n1 1\n", "WireWorld", [[1, 0, 0], [0, 1, 1]]),
        ("0 17 1 0\n255 0 0 2\n", "/2/256", [[0, 17, 1, 0], [255, 0, 0, 2]]),
        ("x,y,state\n0,0,1\n2,1,3\n", "WireWorld", None),
        ("~@##\n#*.#\n", "WireWorld", None),
        ("0 1 300 0\n0 0 0 2\n", "/2/256", None),
    ],
)
def test_the_rule_tells_what_a_grid_means(text, rule, wanted):
    if wanted:
        assert golrec.load(text, rule=rule).to_array().tolist() == wanted
    else:
        with pytest.raises(golrec.GolrecError):
            golrec.load(text, rule=rule)


def test_a_second_grid_is_left_out_with_a_note():
    with pytest.warns(match="second pattern, from line 5"):
        both = golrec.load(f"Generation 0\n{drawn(CLOCK)}" * 2, rule="WireWorld")
    assert both.to_array().tolist() == CLOCK


def test_a_grid_is_inverted_within_what_it_draws():
    negative = 1 - np.pad(GLIDER, 1)
    texts = drawn(negative), drawn(negative, ".#", " "), f'{{"grid": {negative.tolist()}}}\n'
    for source in (*texts, negative):
        inverted = golrec.load(source, invert=True)
        assert (inverted.to_array().tolist(), inverted.bbox) == (GLIDER, (1, 1, 3, 3))
    for table in ("1,0,1,\n1,1,0,\n0,0,0,\n", ",,1,0,1,,\n,,1,1,0,,\n,,0,0,0,,\n"):
        assert golrec.load(table, invert=True).to_array().tolist() == GLIDER
    assert golrec.load("O.O\nOO\n.\n", invert=True).to_array().tolist() == GLIDER
    with pytest.warns(match="most of the grid's cells are alive.*--invert"):
        assert golrec.load(texts[0]).population == 20
    for text in ("bo$2bo$3o!", drawn(CLOCK)):
        with pytest.raises(golrec.GolrecError, match="--invert is for"):
            golrec.load(text, invert=True, rule="WireWorld")


DBLIFE = '! "two" (cells 17 length 14)\n! A remark\n5k10h@!\n.2O\n2O\n.O\n.\n\n2.12O\n!\n'


def test_dblife_is_read_as_golly_reads_it(program):
    Path("a.l").write_text(DBLIFE)
    pattern, facts = golrec.load("a.l"), golrec.info("a.l")
    assert states_of(pattern) == by_golly(program("bgolly"), "a.l", 0)[0]
    assert (facts.name, facts.format, facts.population) == ("two", "dblife", 17)
    assert golrec.load("!\n.O\n2.O\n3O\n").to_array().tolist() == GLIDER
    with pytest.raises(golrec.GolrecError, match="line 6 is not a dblife row"):
        golrec.load(DBLIFE.replace("\n.O\n", "\n.O3\n"))


EAST = """@RULE East
x = 1, y = 1 is all that it takes!
@TABLE
# It moves east.
n_states:3
neighborhood:oneDimensional
symmetries:none
0101
1002
1202
"""
DOT = "#C A dot\nx = 1, y = 1, rule = East\nA!\n\n"


def test_a_rule_after_the_pattern_wins_and_is_saved_with_it():
    Path("East.rule").write_text(EAST.replace("0101", "0011"))
    pattern = golrec.load(DOT + EAST)
    assert pattern.advance(2).to_array().tolist() == [[2, 2, 1]]
    assert golrec.load(DOT + EAST, rule="East:T9,9").advance(2).to_array().tolist() == [[2, 2, 1]]
    assert golrec.load(DOT + EAST, rule="Life").rule == "B3/S23"
    pattern.save("a.rle")
    assert Path("a.rle").read_text() == DOT.replace("A!", "o!") + EAST
    assert golrec.load("a.rle") == pattern
    with pytest.warns(match=r"\.rle holds the rule itself"):
        pattern.save("a.mc")


def test_a_rule_after_the_pattern_is_never_dropped_silently():
    with pytest.warns(match="@RULE 'East' is not used"):
        golrec.load(DOT.replace("East", "B3/S23") + EAST)
    with pytest.raises(golrec.GolrecError, match=r"East\.rule, line 12: a state must be"):
        golrec.load(DOT + EAST.replace("0101", "0107"))
