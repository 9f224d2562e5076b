"""Panels and strips, against each panel exported alone and against the oracle."""

import json
import re
import xml.etree.ElementTree as ET
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import ansi_frames, cast_events, decode, live_glyphs, live_pixels, terminal

import golrec
from golrec.exporters import FORMATS
from golrec.util.geometry import Box

LOOKS = [
    {},
    {"theme": "light", "trails": 3, "shape": "circle"},
    {"rule": "B2/S34H", "theme": "lifewiki"},
    {"rule": "/2/3", "age": True},
    {"counts": True},
    {"fates": True, "grid": False, "alive_color": "gold"},
    {"mark": [{"box": [0, 0, 3, 3], "text": "Here"}]},
]
TIMES = [
    {"ticks": 6},
    {"ticks": 9, "step": 2, "direction": "reverse"},
    {"shot": [{"to": 3}, {"to": 5, "view": (-9, -9, 31, 30)}]},
]
ZOO = ["blinker", "toad", "beacon", "pulsar", "pentadecathlon", "glider", "lwss", "hwss"]


def panels_of(*patterns):
    return [{"pattern": pattern} for pattern in patterns]


def part(picture, box):
    x, y, width, height = box
    return picture[y : y + height, x : x + width]


def words_in(path):
    return [text.text for text in ET.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize("look", LOOKS, ids=str)
@pytest.mark.parametrize("time", TIMES)
def test_each_panel_has_the_pixels_of_its_own_export(look, time):
    shared = {"view": (-4, -5, 11, 12), "cell": 14, **time}
    panels = [{"pattern": "r-pentomino"}, {"pattern": "glider", **look}]
    report = golrec.export(None, "both.gif", panel=panels, chart=True, **shared)
    pictures = [picture[..., :3] for picture, _ in decode("both.gif")]
    for box, panel in zip(report.panels, panels, strict=True):
        for both, alone in zip(pictures, golrec.frames(**panel, **shared), strict=True):
            assert np.array_equal(part(both, box), alone[: box[3]])


@pytest.mark.parametrize("transparent", [False, True])
@pytest.mark.parametrize("output", ["a.gif", "a.apng", "a.webp"])
def test_decoders_see_the_frames_of_a_figure(output, transparent):
    options = {"panel": panels_of(*ZOO[:4]), "across": 2, "chart": True, "title": "Zoo"}
    options |= {"ticks": 5, "status": True, "transparent": transparent}
    golrec.export(None, output, **options)
    for (picture, _), wanted in zip(decode(output), golrec.frames(None, **options), strict=True):
        is_opaque = wanted[..., 3] > 0 if transparent else np.ones(wanted.shape[:2], bool)
        assert np.array_equal(picture[..., 3] > 0, is_opaque)
        assert np.array_equal(picture[is_opaque, :3], wanted[is_opaque, :3])


def test_two_rules_in_pixels_glyphs_and_vectors():
    view, soup = (-8, -8, 16, 16), set(golrec.load("random", size="8x8").cells())
    wanted = [oracle.within(oracle.after(soup, 7, births=b), view) for b in ((3,), (3, 6))]
    assert wanted[0] != wanted[1]
    pattern, panel = oracle.as_text(soup), [{"rule": "Life"}, {"rule": "HighLife"}]
    look = {"view": view, "theme": "mono", "ticks": 8, "panel": panel}

    boxes = golrec.export(pattern, "a.apng", "a.svg", cell=7, **look).panels
    last, _ = decode("a.apng")[-1]
    assert [live_pixels(part(last, box), view, 7) for box in boxes] == wanted

    last = ET.parse("a.svg").findall(".//{*}g[@id='reel']/{*}g")[-1]
    for drawn, box, cells in zip(last, boxes, wanted, strict=True):
        runs = re.findall(r"h(\d+)", drawn.find(".//{*}path").get("d"))
        assert (int(drawn.get("x")), sum(map(int, runs))) == (box[0], len(cells))
    assert words_in("a.svg") == ["Life", "HighLife"]

    boxes = golrec.export(pattern, "a.ansi", glyphs="ascii", **look).panels
    screen, stream = terminal(200, 60)
    stream.feed(ansi_frames(Path("a.ansi"))[1][-1][1])
    for (x, y, width, height), cells in zip(boxes, wanted, strict=True):
        lines = [line[x : x + width] for line in screen.display[y : y + height]]
        assert oracle.moved(live_glyphs(lines, "ascii"), -8, -8) == cells
    assert re.search("Life +HighLife", "\n".join(screen.display))


def test_a_zoo_loops_over_all_its_periods_and_follows_each_ship():
    report = golrec.export(None, "zoo.svg", panel=panels_of(*ZOO))
    assert (report.loop, report.frames) == (True, 60)
    assert {"Blinker", "Glider", "Heavyweight spaceship"} < set(words_in("zoo.svg"))
    boxes = [Box(*box) for box in report.panels]
    assert len({box[2:] for box in boxes}) == 1 and len({box.y for box in boxes}) == 2
    assert not any(a.grown(1).intersection(b).area for a, b in combinations(boxes, 2))
    frames = list(golrec.frames(None, panel=panels_of(*ZOO), ticks=61))
    assert np.array_equal(frames[60], frames[0]) and not np.array_equal(frames[30], frames[0])


def test_a_common_period_that_is_too_long_gets_a_note():
    panel = panels_of("simkin", "tumbler", "loafer", "pentadecathlon", "copperhead")
    panel.append({"pattern": "blinker", "edges": "wrap", "size": "11x11"})
    panel.append({"pattern": "glider", "edges": "wrap", "size": "11x11"})
    with pytest.warns(UserWarning, match="repeat together only every 9,240 generations"):
        assert not golrec.export(None, "a.cast", panel=panel, colors="none").loop


def test_panels_of_one_pattern_share_a_view_and_a_clock():
    panel, shot = [{}, {"start": 10}], [{"to": 5}, {"to": 2}]
    options = {"panel": panel, "shot": shot, "theme": "mono", "cell": 2}
    report = golrec.export("r-pentomino", "a.apng", **options)
    cells = set(golrec.load("r-pentomino").cells())
    for (picture, _), passed in zip(decode("a.apng"), [0, 1, 2, 3, 4, 5, 4, 3], strict=True):
        shown = [live_pixels(part(picture, box), report.view, 2) for box in report.panels]
        assert shown == [oracle.after(cells, start + passed) for start in (0, 10)]


def test_a_soup_keeps_its_torus_when_a_panel_adds_a_cell():
    soup = set(golrec.load("random", size="12x12").cells())
    extra = min(oracle.board_cells(12, 12) - soup)
    panel = [{}, {"place": [{"pattern": [(0, 0)], "at": extra}]}]
    options = {"size": "12x12", "ticks": 9, "cell": 1, "theme": "mono", "panel": panel}
    report = golrec.export("random", "a.apng", **options)
    last, _ = decode("a.apng")[-1]
    for box, cells in zip(report.panels, (soup, soup | {extra}), strict=True):
        wanted = oracle.after(cells, 8, edges="wrap", size=(12, 12))
        assert live_pixels(part(last, box), report.view) == wanted


def test_a_pattern_keeps_its_place_on_a_board_when_a_panel_adds_a_piece():
    panel = [{}, {"place": [{"pattern": "block", "at": (6, 0)}]}]
    options = {"edges": "wrap", "size": "20x20", "cell": 1, "theme": "mono", "panel": panel}
    report = golrec.export("loafer", "a.png", **options)
    ((picture, _),) = decode("a.png")
    plain, more = (live_pixels(part(picture, box), report.view) for box in report.panels)
    assert more - plain == {(6, 0), (7, 0), (6, 1), (7, 1)} and plain < more


@pytest.mark.parametrize(("term", "rows"), [("200x16", 1), ("24x60", 4)])
def test_a_terminals_size_decides_the_grid(term, rows):
    boxes = golrec.export(None, "a.cast", panel=panels_of(*ZOO[:4]), term=term).panels
    assert len({y for _, y, *_ in boxes}) == rows


def test_an_empty_world_ends_the_search_for_a_loop():
    with pytest.warns(UserWarning, match="the pattern is empty"):
        golrec.export("empty", "a.gif", view=(0, 0, 10, 30), duration=1)


DWARFED = panels_of("block", [(0, 0), (2000, 900)])


@pytest.mark.parametrize("options", [{"fit": "equal"}, {"cell": 1}, {"max_size": "1MB"}])
def test_a_dwarfed_panel_gets_a_note(options):
    with pytest.warns(UserWarning, match="'Block' is too small to see"):
        golrec.export(None, "a.png", panel=DWARFED, **options)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("panels", "fit"), [(DWARFED, "fill"), (panels_of(*ZOO[:3]), "equal")])
def test_panels_share_a_cell_size_unless_one_is_dwarfed(panels, fit):
    usual, asked = (next(golrec.frames(None, panel=panels, ticks=1, fit=f)) for f in (None, fit))
    assert np.array_equal(usual, asked)


@pytest.mark.parametrize("size", [(1080, 1920), (640, 360), (333, 777)])
def test_a_set_size_is_exact(size):
    options = {"panel": panels_of(*ZOO[:3]), "chart": True, "caption": "Three"}
    first = next(golrec.frames(None, width=size[0], height=size[1], **options))
    assert first.shape[1::-1] == size


def test_a_strip_has_its_generations_on_one_view():
    strip, cells = [0, 69, 500, 69], set(golrec.load("r-pentomino").cells())
    with pytest.warns(UserWarning, match="not in order"):
        report = golrec.export("r-pentomino", "a.png", "a.svg", strip=strip, theme="mono", cell=2)
    ((picture, _),) = decode("a.png")
    for box, generation in zip(report.panels, strip, strict=True):
        wanted = oracle.within(oracle.after(cells, generation), report.view)
        assert live_pixels(part(picture, box), report.view, 2) == wanted != set()
    assert words_in("a.svg") == ["69", "431", "-431", *(f"Generation {n}" for n in strip)]


@pytest.mark.parametrize("last", [50, 60, 1103])
def test_a_strip_leaves_out_only_ships(last):
    view = golrec.export("r-pentomino", "a.png", strip=[0, last]).view
    cells = set(golrec.load("r-pentomino").advance(last).cells())
    assert len(cells - oracle.within(cells, view)) == (6 * 5 if last == 1103 else 0)


@pytest.mark.parametrize("fit", ["equal", "tight"])
def test_a_strip_shows_all_that_becomes_a_gun(fit):
    place = [{"pattern": "o!", "at": [10, -40]}]
    view = golrec.export("gosper", "a.png", place=place, strip=[0, 30], fit=fit).view
    assert Box(*view).contains(Box(10, -40, 1, 1))


@pytest.mark.filterwarnings("error")
def test_a_still_of_panels_has_no_seam():
    panel = panels_of("gosper", "twin-bees-shuttle", "figure-eight")
    with pytest.warns(UserWarning, match="a seam in"):
        golrec.export(None, "a.gif", panel=panel)
    golrec.export(None, "a.png", panel=panel, envelope="all")


def test_a_long_strip_wraps_and_each_pattern_begins_a_row():
    boxes = golrec.export("pentadecathlon", "a.png", strip=range(16)).panels
    assert len({y for _, y, *_ in boxes}) == 4 and decode("a.png")[0][0].shape[1] < 1000
    options = {"panel": panels_of("glider", "toad"), "strip": "0,1,2", "across": 2}
    lefts = [x for x, *_ in golrec.export(None, "a.png", **options).panels]
    assert [x == lefts[0] for x in lefts] == [True, False, True] * 2


@pytest.mark.parametrize("kind", FORMATS)
def test_every_output_takes_a_figure(kind, program):
    if kind in ("mp4", "webm"):
        program("ffmpeg")
    options = {"panel": panels_of("blinker", "toad"), "title": "Two", "chart": True, "ticks": 2}
    options |= {"time": 2.1} if kind == "png" else {}
    report = golrec.export(None, **{kind: f"out{FORMATS[kind].extension}"}, **options)
    assert len(report.panels) == 2 and report.outputs[0]["bytes"] > 500


def test_every_door_gives_the_same_bytes(cli):
    tables = '[[panel]]\nrule = "Life"\n[[panel]]\nrule = "HighLife"\n'
    keys = 'pattern = "acorn"\nticks = 9\nchart = true\ntitle = "Acorns"\nacross = 1\n'
    Path("scene.toml").write_text(keys + tables)
    manifest = f'[[animation]]\noutputs = ["built.gif"]\n{keys}{tables}'
    Path("golrec.toml").write_text(manifest.replace("[[panel]]", "[[animation.panel]]"))
    flags = ["--ticks", 9, "--chart", "--title", "Acorns", "--across", 1, "--json"]
    rules = ["--panel", "rule=Life", "--panel", " --rule = HighLife"]
    done = cli("export", "acorn", *flags, *rules, "-o", "typed.gif")
    cli("build")
    report = golrec.export("scene.toml", "scene.gif")
    assert len({Path(f"{name}.gif").read_bytes() for name in ("typed", "built", "scene")}) == 1
    assert json.loads(done.stdout)["panels"] == [list(box) for box in report.panels]


def test_a_build_notices_a_change_in_a_panels_file(cli):
    Path("a.cells").write_text("OOO")
    panels = 'panel = [{pattern = "block"}, {pattern = "a.cells"}]'
    Path("golrec.toml").write_text(f'[[animation]]\noutputs = ["a.gif"]\n{panels}')
    cli("build")
    cli("build", "--check")
    Path("a.cells").write_text("OO\nOO")
    cli("build", "--check", status=1)


def test_several_patterns_and_standard_input(cli):
    cli("export", "-", "block", "--panel", "grid=TRUE", "-o", "a.cast", input="#N Mine\n3o!")
    header, events = cast_events(Path("a.cast"))
    screen, stream = terminal(header["width"], header["height"])
    stream.feed(events[0][2])
    assert re.search("Mine +Block", "\n".join(screen.display))


def test_a_repeated_option_points_to_panels(cli):
    done = cli("export", "glider", "--rule", "Life", "--rule", "HighLife", "-o", "a.png")
    assert "--panel rule=Life --panel rule=HighLife" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("out.gif", "write -o out.gif"),
        ("out.gif -o a.gif", "write -o out.gif"),
        ("nothing -o a.gif", "panel 2: there is no file"),
        ("--panel rul=Life -o a.gif", "panel 1: 'rul' is not a key of a panel; did you mean rule"),
        ("toad --panel pattern=block -o a.gif", "several PATTERNs or --panel pattern"),
        ("--panel Life -o a.gif", "must be KEY=VALUE"),
    ],
)
def test_mistyped_commands(cli, arguments, message):
    assert message in cli("export", "glider", *arguments.split(), status=2).stderr
    assert not [*Path().iterdir()]


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("a.gif", {"panel": [{}, {"fps": 3}]}, "panel 2: fps belongs to the whole figure"),
        ("a.gif", {"panel": [{}, {"trails": "x"}]}, "panel 2: --trails"),
        ("a.gif", {"panel": [{}, {"transparent": True}]}, "panel 2: transparent must be the same"),
        ("a.gif", {"panel": [{}] * 101}, "limit of 100"),
        ("a.gif", {"panel": [{}] * 25, "chart": True}, "limit of 24"),
        ("a.gif", {"panel": [{}, {}], "width": 20}, "--width 20 leaves no room for 2 panels"),
        (
            "a.gif",
            {"panel": [{}, {"pattern": "gosper", "view": "all"}], "loop": True},
            "panel 2: --loop",
        ),
        ("a.png", {"panel": [{}] * 11, "strip": range(10)}, "limit of 100"),
        ("a.png", {"strip": range(10**20)}, "at most 100 generations"),
        ("a.png", {"strip": "0,1,000"}, "without commas inside them"),
        ("a.png", {"strip": [0, 1], "ticks": 5}, "--strip or --ticks"),
        ("a.png", {"strip": [0, 1], "title": "A"}, "--caption"),
        ("a.mp4", {"strip": [0, 1]}, "--strip makes a still, and a.mp4 must move"),
    ],
)
def test_bad_figures(output, options, message):
    with pytest.raises(golrec.GolrecError, match=message):
        golrec.export("glider", output, **options)


def test_jobs_with_one_world_take_the_first_panel_and_say_so():
    Path("a.toml").write_text('[[panel]]\npattern = "toad"\n[[panel]]\npattern = "block"')
    with pytest.warns(UserWarning, match="2 panels, and only the first is taken"):
        assert golrec.load("a.toml") == golrec.load("toad")
