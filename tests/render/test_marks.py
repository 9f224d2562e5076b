"""Marks, fates and counts in pictures."""

from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import decode

import golrec

CELL, VIEW = 20, (-5, -4, 18, 12)
MONO = {"theme": "mono", "view": VIEW, "cell": CELL, "ticks": 1}
RED = (255, 0, 0)


def tiles(frame):
    """Each cell's pixels, by its place in the world."""
    x0, y0, width, height = VIEW
    return {
        (x0 + x, y0 + y): frame[y * CELL :, x * CELL :][:CELL, :CELL]
        for y in range(height)
        for x in range(width)
    }


def red_cells(frame):
    return {place for place, tile in tiles(frame).items() if (tile[4:-4, 4:-4] == RED).all()}


def test_a_box_outlines_its_cells_and_colours_the_live_ones():
    (frame,) = golrec.frames("glider", mark=[{"box": (1, 1, 2, 2), "color": "red"}], **MONO)
    assert red_cells(frame) == {(2, 1), (1, 2), (2, 2)}
    assert (frame[99, 120:160] == RED).all() and (frame[100:140, 160] == RED).all()
    assert not tiles(frame)[1, 1].any()


def test_a_mark_travels_with_a_ship_from_where_its_shot_begins():
    mark = {"box": (1, 1, 3, 3), "moves": (1, 1, 4), "color": "red"}
    shots = [{"to": 4}, {"to": 17, "mark": [mark]}]
    frames = list(golrec.frames("glider", shot=shots, **{**MONO, "ticks": None}))
    assert not red_cells(frames[3])
    assert all(red_cells(frames[n]) == oracle.after(oracle.GLIDER, n) for n in range(4, 17))


def test_an_arrow_runs_from_cell_to_cell():
    (frame,) = golrec.frames("block", mark=[{"arrow": (10, 5, 3, 5), "color": "red"}], **MONO)
    thickness = (frame == RED).all(axis=2).sum(axis=0)
    columns = np.flatnonzero(thickness)
    assert abs(columns[0] - 170) <= 3 and abs(columns[-1] - 310) <= 1
    assert thickness[178] > 2 * thickness[250] > 0


@pytest.mark.parametrize(
    "text", ["Here", "A label of so many words that it has to be wrapped twice"]
)
@pytest.mark.parametrize(
    "box", [(-5, -4, 3, 3), (10, 5, 3, 3), (-5, -4, 18, 3), (-5, -4, 6, 12), (11, -9, 9, 7)]
)
def test_a_label_is_whole_and_clear_of_its_box(box, text):
    def drawn(**mark):
        return next(golrec.frames("random", mark=[{"box": box, "color": "red", **mark}], **MONO))

    label = np.argwhere((drawn(text=text) != drawn()).any(axis=2))
    (top, left), (bottom, right) = label.min(axis=0), label.max(axis=0)
    assert 0 < left < right < 359 and 0 < top < bottom < 239 and len(label) > 700
    x, y = (box[0] + 5) * CELL, (box[1] + 4) * CELL
    assert right < x or left >= x + box[2] * CELL or bottom < y or top >= y + box[3] * CELL


def test_labels_keep_clear_of_each_other():
    def area(count):
        marks = [{"text": "The same", "box": (3, 1, 1, 1), "color": "red"}] * count
        return (next(golrec.frames("block", mark=marks, **MONO)) == RED).all(axis=2).sum()

    assert area(3) - area(2) == area(2) - area(1) > 500


def test_a_mark_that_is_never_seen_is_noted():
    with pytest.warns(UserWarning, match="shot 1: mark 1 never comes into the view"):
        shot = {"to": 2, "mark": [{"box": (90, 0, 1, 1)}]}
        golrec.export("glider", "a.gif", view=VIEW, shot=[shot])


def test_a_label_stays_text_in_svg():
    hostile = '</text><script>alert("1")</script> & ]]>'
    golrec.export("block", "a.svg", width=900, mark=[{"text": hostile, "arrow": (3, 0, 1, 0)}])
    root = ElementTree.parse("a.svg").getroot()
    assert " ".join(text.text for text in root.findall(".//{*}text")) == hostile
    assert not root.findall(".//{*}script")


@pytest.mark.parametrize("world", [{}, {"edges": "wrap", "size": (8, 6)}])
def test_fates_and_counts_agree_with_the_oracle(world):
    pattern = golrec.load("r-pentomino", **world).advance(7)
    now = set(pattern.cells())
    following = oracle.after(now, 1, **world)
    (frame,) = golrec.frames(pattern, fates=True, **MONO)
    looks = {(p in now, p in following, tile.tobytes()) for p, tile in tiles(frame).items()}
    assert len(looks) == len({look for *_, look in looks}) == 4
    if not world:
        counts = Counter((x + dx, y + dy) for x, y in now for dx, dy in oracle.AROUND)
        (frame,) = golrec.frames(pattern, counts=True, **MONO)
        looks = {(p in now, counts[p], tile.tobytes()) for p, tile in tiles(frame).items()}
        assert len(looks) == len({look[:2] for look in looks}) == len({look[2] for look in looks})
        assert not tiles(frame)[12, 7].any()


def test_a_lone_cell_shows_its_count_of_none():
    (frame,) = golrec.frames([(0, 0)], counts=True, **MONO)
    assert tiles(frame)[0, 0].min() < 50 and tiles(frame)[1, 1].max() > 200


def test_the_legend_shows_with_the_status_line():
    def words(**options):
        golrec.export("glider", "a.svg", **options)
        return Path("a.svg").read_text(encoding="utf-8")

    assert "about to be born" in words(fates=True, status=True)
    assert "young to old" in words(age=True, status=True)
    assert "<text" not in words(fates=True, age=True)


def test_counts_that_cannot_be_read_are_noted_or_refused():
    with pytest.warns(UserWarning, match="--counts needs cells of 10 pixels"):
        golrec.export("glider", "a.gif", counts=True, cell=4)
    with pytest.raises(golrec.GolrecError, match="--glyphs block"):
        golrec.export("glider", "a.cast", counts=True, glyphs="braille")


def test_text_grows_with_the_picture():
    def band(height):
        frame = next(golrec.frames("block", width=height * 16 // 9, height=height, caption="H"))
        return np.ptp(
            np.flatnonzero((frame[:, : height // 10] == (170, 182, 200)).all(axis=2).any(axis=1))
        )

    assert band(1080) == pytest.approx(2 * band(540), abs=3)


@pytest.mark.parametrize(
    "look", [{}, {"shape": "circle", "transparent": True}, {"rule": "B2/S34H"}]
)
def test_marks_that_stand_still_are_as_when_drawn_anew(look):
    marks = [
        {"text": "One", "box": (-9, -5, 6, 4)},
        {"text": "Two", "arrow": (8, 6, -8, -4), "color": "red"},
        {"arrow": (-8, 6, 8, -4), "color": "blue"},
    ]
    settings = {"size": "24x16", "cell": 9, "mark": marks, **look}
    golrec.export("random", "a.apng", ticks=5, **settings)
    for start, (picture, _) in enumerate(decode("a.apng")):
        (alone,) = golrec.frames("random", start=start, ticks=1, **settings)
        assert (picture[..., : alone.shape[2]] == alone).all()
