"""Option values as Python programs give them."""

import json
import os
import pickle
import warnings
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest

import golrec
from golrec.exporters import FORMATS
from golrec.scene.options import OPTIONS

NESTED = []
for _ in range(3000):
    NESTED = [NESTED]
FIVE_NUMBERS = np.array([1, 2, 3, 4, 5])
BAD = [10**5000, -(10**5000), FIVE_NUMBERS, np.zeros((2, 2)), b"a", object(), NESTED]
BAD += [float("nan"), 1j, {"a": 1}, [10**5000] * 4]


def test_numpys_scalars_and_arrays_are_values_like_any_other():
    plain = {"grid": False, "age": True, "ticks": 3, "view": (0, 0, 9, 9), "fps": 29.97}
    golrec.export("glider", "a.gif", **plain)
    ours = {"grid": np.False_, "age": np.True_, "ticks": np.uint8(3), "fps": np.float32(29.97)}
    golrec.export("glider", "b.gif", view=np.array([0, 0, 9, 9]), **ours)
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()
    assert golrec.load("glider").advance(np.int64(4)).generation == 4


@pytest.mark.parametrize("name", [*OPTIONS, *FORMATS])
def test_every_bad_value_is_a_golrec_error(name):
    texts = [] if name in ("caption", "title") else ["\ud800", "a\0"]
    for value in [*BAD, *texts]:
        if name == "strip" and value is FIVE_NUMBERS:
            continue
        with pytest.raises(golrec.GolrecError):
            golrec.export("block", "out.png", **{name: value})


def test_bad_patterns_outputs_and_counts_are_golrec_errors():
    block = golrec.load("block")
    for call in (golrec.load, block.advance, lambda output: golrec.export(block, output)):
        for value in (10**5000, np.array([1, 2]), b"a", "\ud800", "a/\ud800", "a\0/b", None):
            with pytest.raises(golrec.GolrecError):
                call(value)


@pytest.mark.parametrize(
    ("call", "name", "value"),
    [
        (golrec.load, "seed", 1),
        (golrec.load, "density", 0.2),
        (golrec.frames, "max_size", "1MB"),
        (golrec.frames, "repeat", 2),
        (golrec.frames, "glyphs", "braille"),
        (golrec.animate, "cast_version", 3),
        (golrec.animate, "term", "80x24"),
        (lambda name, **options: golrec.export(name, "a.cast", **options), "shape", "circle"),
        (lambda name, **options: golrec.export(name, "a.ansi", **options), "repeat", 2),
        (lambda name, **options: golrec.frames(name, view="0,0,3,3", **options), "margin", 2),
    ],
)
def test_an_option_that_cannot_be_used_is_noted(call, name, value):
    with warnings.catch_warnings(action="error"):
        call("blinker")
    with pytest.warns(UserWarning, match=f"--{name.replace('_', '-')} has no effect"):
        call("blinker", **{name: value})


class TableReader(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.rows, self.tags = [], set()
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, _):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])

    def handle_data(self, data):
        if self.lasttag in ("td", "th"):
            self.rows[-1].append(data)


def test_results_show_as_tables_and_print_as_the_commands_do(cli):
    Path("a.rle").write_text("#N <b>{0}</b>\n2o3b2o$2o3b2o4$3o!")
    info, census = golrec.info("a.rle"), golrec.census("a.rle")
    assert f"{info}\n" == cli("info", "a.rle").stdout
    assert f"{census}\n" == cli("census", "a.rle").stdout
    assert ["Name", "<b>{0}</b>"] in TableReader(info).rows and "b" not in TableReader(info).tags
    assert TableReader(census).rows[:2] == [
        ["Count", "Name", "Kind", "Apgcode"],
        ["2", "block", "still life", "xs4_33"],
    ]
    name = "<i>.gif" if os.name == "posix" else "&lt;.gif"  # Windows allows no < in a name
    report = golrec.export("toad", name)
    assert name in {cell for row in TableReader(report).rows for cell in row}
    assert ["frames", "2"] in TableReader(report).rows and "i" not in TableReader(report).tags
    assert str(report).startswith(report.summary) and name in str(report)
    assert "0 objects" in golrec.census("empty")._repr_html_()


def test_facts_hold_only_their_fields_and_can_be_pickled(cli):
    info = golrec.info("toad")
    assert vars(info).keys() == json.loads(cli("info", "toad", "--json").stdout).keys()
    copy = pickle.loads(pickle.dumps(info))
    assert copy == info and str(copy) == str(info)
