"""Charts, titles, and stills from a later time, read back from the pictures."""

import re
import xml.etree.ElementTree as ET
from itertools import combinations, islice
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import ansi_frames, decode, terminal

import golrec
from golrec.render.themes import THEMES

SHOTS = [{"to": 20}, {"seconds": 1}, {"to": 5}]


def words_in(path):
    return {text.text: text for text in ET.parse(path).iterfind(".//{*}text")}


def colored(picture):
    """Where a picture in the mono theme is not grey: the lines of its chart."""
    return np.ptp(picture[..., :3], axis=2) > 60


def test_a_line_is_at_the_oracles_populations_by_its_own_axis():
    golrec.export("r-pentomino", "a.svg", "a.apng", ticks=41, chart=True, theme="mono")
    cells = golrec.load("r-pentomino").cells()
    populations = [len(each) for each in islice(oracle.generations(cells), 41)]
    assert 40 < max(populations) <= 60
    assert {"Population", "Generation", "0", "20", "40", "60"} <= words_in("a.svg").keys()
    pictures = [picture for picture, _ in decode("a.apng")]
    chart = pictures[0][colored(pictures[-1]).any(axis=1).argmax() - 60 :]
    rules = np.flatnonzero((chart[:, -100:-30, 0] > 0).all(axis=1)) + len(pictures[0]) - len(chart)
    top, bottom = rules[0], rules[-1]
    assert len(rules) == 4
    for picture, population in zip(pictures, populations, strict=True):
        ys, xs = colored(picture).nonzero()
        end_of_dot = ys[xs == xs.max()].mean()
        assert (bottom - end_of_dot) / (bottom - top) * 60 == pytest.approx(population, abs=0.7)


def test_a_line_pauses_and_goes_back_with_the_shots():
    frames = list(golrec.frames("r-pentomino", shot=SHOTS, chart=True, theme="mono"))
    ends = [colored(frame).nonzero()[1].max() for frame in frames]
    assert ends[:21] == sorted(set(ends[:21])) and ends[21:] == ends[20:5:-1]
    assert np.array_equal(frames[10], frames[-5])


@pytest.mark.parametrize("theme", THEMES)
def test_lines_can_be_told_apart(theme):
    panel = [{"seed": seed} for seed in range(6)]
    golrec.export("random", "a.svg", panel=panel, size="8x8", ticks=2, chart=True, theme=theme)
    strokes = re.findall(r'stroke="#(\w{6})"[^>]*stroke-linejoin', Path("a.svg").read_text())
    colors = [np.array([*bytes.fromhex(color)]) for color in set(strokes)]
    assert len(colors) == 6
    for a, b in combinations([*colors, np.array(THEMES[theme].dead)], 2):
        assert np.linalg.norm(a - b) > 60


def test_a_terminal_without_colours_has_a_symbol_for_each_line():
    panel = [{"pattern": "block"}, {"pattern": "pulsar"}]
    golrec.export(None, "a.ansi", panel=panel, chart=True, colors="none", ticks=6)
    screen, stream = terminal(200, 60)
    stream.feed(ansi_frames(Path("a.ansi"))[1][-1][1])
    text = "\n".join(screen.display)
    assert re.search(r"\*\* Block +oo Pulsar", text) and text.index("ooo") < text.index("*" * 30)


def test_a_title_card_dims_the_first_frame_for_two_seconds():
    options = {"ticks": 3, "theme": "mono", "view": (-30, -4, 60, 40)}
    golrec.export("r-pentomino", "plain.gif", **options)
    assert not golrec.export("r-pentomino", "a.gif", "a.svg", title="<R> & co", **options).loop
    (card, milliseconds), *rest = decode("a.gif")
    assert milliseconds == 2000 and "<R> & co" in words_in("a.svg")
    for (picture, _), (plain, _) in zip(rest, decode("plain.gif"), strict=True):
        assert np.array_equal(picture, plain)
    (dimmed,) = np.unique(card[rest[0][0][..., 0] == 255][:, 0])
    _, xs = (card[..., 0] == 255).nonzero()
    assert 0 < dimmed < 100 and len(xs) > 1000
    assert (xs.min() + xs.max()) / 2 == pytest.approx(card.shape[1] / 2, abs=6)


def test_a_shots_title_shows_during_that_shot_alone():
    shot = [{"to": 1}, {"to": 3, "title": "Part two"}, {"to": 4}]
    golrec.export("glider", "a.ansi", shot=shot)
    texts = [re.sub(r"\x1b\[[\d;]*m", "", text) for _, text in ansi_frames(Path("a.ansi"))[1]]
    assert ["Part two" in text for text in texts] == [False, True, True, False]


def test_words_keep_clear_of_a_phones_controls():
    words = {"title": "A very long title " * 8, "caption": "And a caption", "status": True}
    golrec.export("block", "a.svg", width=1080, height=1920, theme="mono", **words)
    heights = [float(text.get("y")) for text in ET.parse("a.svg").iterfind(".//{*}text")]
    assert len(heights) > 6 and min(heights) > 1920 * 0.14 and max(heights) < 1920 * 0.82


def test_a_title_may_come_before_a_demanded_loop():
    assert golrec.export("gosper", "a.cast", title="A gun", loop=True).frames == 31


@pytest.mark.parametrize(("seconds", "number"), [(0, 0), (1.99, 0), (2, 1), (4.5, 21), (6.5, -1)])
def test_a_still_from_a_time_is_that_frame_of_the_animation(seconds, number):
    options = {"shot": SHOTS, "title": "R", "chart": True, "trails": 3}
    golrec.export("r-pentomino", "a.png", time=seconds, **options)
    wanted = list(golrec.frames("r-pentomino", **options))[number]
    assert np.array_equal(decode("a.png")[0][0][..., :3], wanted)


def test_a_time_that_cannot_be_shown():
    with pytest.raises(golrec.GolrecError, match=r"past the end .* lasts 0\.4 s"):
        golrec.export("glider", "a.png", time=1)
    with pytest.warns(UserWarning, match="--time has no effect"):
        golrec.export("glider", "a.gif", time=0.1)


def test_a_contact_sheet_shows_every_shot():
    colors = [(255, 0, 20 * number) for number in range(13)]
    marks = ([{"box": [0, 0, 3, 3], "color": "#" + bytes(color).hex()}] for color in colors)
    shot = [{"to": 100}, *({"seconds": 0.1, "mark": mark} for mark in marks), {"to": 200}]
    golrec.export("blinker", sheet="a.png", shot=shot, width=200)
    assert set(colors) < set(map(tuple, decode("a.png")[0][0][..., :3].reshape(-1, 3).tolist()))
