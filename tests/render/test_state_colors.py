"""Rules whose states each mean something: their colours, and what the director makes of them."""

from itertools import combinations
from math import dist
from pathlib import Path

import numpy as np
import pytest
from helpers.decoders import decode
from PIL import Image

import golrec
from golrec.render.themes import THEMES

CLOCK = "x = 8, y = 3, rule = WireWorld\n.BAC$C3.{}C$.3C!"
HEAD, TAIL, WIRE = (70, 150, 255), (235, 70, 60), (205, 150, 40)

pytestmark = pytest.mark.filterwarnings("ignore:--theme has no effect")


def written(text, name="p.rle"):
    Path(name).write_text(text)
    return name


def row_of_states(count, colors=""):
    """Each state once, in a rule in which nothing changes."""
    table = f"@TABLE\nn_states:{count}\nneighborhood:vonNeumann\nsymmetries:none\n"
    written(f"@RULE Row\n{table}@COLORS\n{colors}", "Row.rule")
    letters = (" pqrstuvwxy"[n // 24].strip() + chr(65 + n % 24) for n in range(count - 1))
    return written(f"x = {count}, y = 1, rule = Row\n.{''.join(letters)}!")


def colors_of(source, cells, output="a.png", **options):
    """Of the first cells of the top row."""
    golrec.export(source, output, view=(0, 0, cells, 1), cell=7, ticks=1, **options)
    return list(map(tuple, np.array(Image.open(output).convert("RGB"))[3, 3::7].tolist()))


@pytest.mark.parametrize("output", ["a.png", "a.gif", "a.webp"])
def test_states_have_the_rules_colours_or_else_the_themes(output):
    source = row_of_states(4, "0 90 90 90\n2 200 10 30\n3 1 2 250")
    theme = THEMES["dark"]
    assert colors_of(source, 4, output) == [theme.dead, theme.alive, (200, 10, 30), (1, 2, 250)]


def test_svg_and_terminals_have_them_too():
    golrec.export(written(CLOCK.format(4)), "a.svg", "a.ansi", ticks=1)
    for color in (HEAD, TAIL, WIRE):
        assert bytes(color).hex() in Path("a.svg").read_text()
        assert "2;{};{};{}".format(*color) in Path("a.ansi").read_text("utf-8")


@pytest.mark.parametrize("theme", THEMES)
def test_no_state_is_lost_on_any_theme(theme):
    colors = colors_of(row_of_states(8, "2 255 255 255\n3 0 0 0\n4 20 20 30"), 8, theme=theme)
    assert colors[0] == THEMES[theme].dead
    assert min(dist(colors[0], color) for color in colors[1:]) >= 50
    assert len(set(colors)) == 8 or theme in ("mono", "lifewiki")  # whose live cells are 2 and 3


def test_the_background_gives_way_unless_it_was_chosen():
    source = row_of_states(3, "0 255 255 255\n1 0 0 0\n2 200 0 0")
    assert colors_of(source, 3) == [(255, 255, 255), (0, 0, 0), (200, 0, 0)]
    colors = colors_of(source, 3, dead_color="#c80000", alive_color="#00ff00")
    assert colors[:2] == [(200, 0, 0), (0, 255, 0)]
    assert min(dist(*pair) for pair in combinations(colors, 2)) >= 50


def test_a_theme_says_what_it_leaves_to_the_rule():
    with pytest.warns(UserWarning, match="colours that the rule gives"):
        golrec.export(written(CLOCK.format(4)), "a.png", theme="light")


def test_256_states_are_all_near_their_colours():
    source = row_of_states(256, "255 0 0 0 255 255")
    colors = colors_of(source, 256, "a.gif", shape="rounded", trails=3)[1:]
    assert len(set(colors)) > 240
    assert all(dist(color, (255 - n, n, n)) < 30 for n, color in enumerate(colors))


def test_annotations_show_but_are_not_alive():
    source = written("x = 6, y = 1, rule = LifeHistory\nABCDEF!")
    plain = colors_of(source, 7)
    assert len(set(plain)) == 7
    for options in ({"age": True}, {"fates": True}, {"mark": [{"box": [-5, -5, 20, 20]}]}):
        changed = [a != b for a, b in zip(plain, colors_of(source, 7, **options), strict=True)]
        assert changed == [True, False, True, False, True, False, False]
    golrec.export(source, "a.ansi", ticks=1, glyphs="ascii", colors="none")
    assert "# # #" in Path("a.ansi").read_text("utf-8")
    assert "Population 3" in Path("a.ansi").read_text("utf-8")


def test_signals_show_when_zoomed_out():
    report = golrec.export(
        written(CLOCK.format(200)), "a.png", start=300, ticks=1, view="all", width=40
    )
    assert report.cell < 1 / 4
    seen = {color for _, color in Image.open("a.png").convert("RGB").getcolors()}
    assert HEAD in seen


def test_a_clock_loops_once_its_wire_is_full():
    report = golrec.export(written(CLOCK.format(90)), "a.gif")
    assert (report.loop, report.frames) == (True, 8)
    assert report.summary.startswith("oscillator, period 8")


@pytest.mark.parametrize(
    ("name", "kind"), [("glider", "spaceship"), ("pulsar", "oscillator"), ("gosper", "gun")]
)
def test_history_does_not_change_what_a_pattern_is(name, kind):
    report = golrec.export(name, "a.cast", rule="LifeHistory")
    assert report.summary.startswith(kind)
    assert report.loop


def test_an_ant_on_its_highway_is_no_puffer(program):
    program("bgolly")  # the rule comes with it
    ant = golrec.load(written("x = 1, y = 1, rule = Langtons-Ant\nB!"))
    assert golrec.info(ant.advance(10_000), search=1500).kind is None


def test_fast_ships_stay_in_the_picture():
    corner = np.triu(np.random.default_rng(14).random((16, 16)) < 0.42)
    soup = np.pad(corner | corner.T, (0, 16), "symmetric")  # it becomes four bugs
    bugs = golrec.load(soup.astype(int), rule="5,34,45,34,58")
    golrec.export(bugs, "a.gif", width=100, theme="mono")
    assert all(picture[..., :3].any() for picture, _ in decode("a.gif"))


def test_a_trail_lies_over_history():
    source = written("x = 3, y = 1, rule = LifeHistory\nAB!")
    died, history = colors_of(source, 2, start=1, trails=2)
    assert died != history
    assert colors_of(source, 2, start=3, trails=2) == [history, history]
