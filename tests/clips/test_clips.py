"""Clips from Python and from files: their values, colours, timing and mistakes."""

import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
from enum import Enum
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import ansi_frames, decode
from PIL import Image

import golrec
from golrec.render.themes import THEMES

pytestmark = pytest.mark.filterwarnings("ignore:the clip has one frame only")
DARK = THEMES["dark"]
FIRE = np.random.default_rng(1).integers(0, 3, (6, 5, 8))
COLORS = np.array([(0, 0, 0), (0, 128, 0), (255, 165, 0)])
PALETTE = {0: "black", 1: "green", 2: "orange"}


def pixels(clip, **options):
    return np.array([*golrec.frames(clip, cell=1, **options)])


def colors_of(frame, **options):
    return [tuple(color) for color in pixels([frame], **options)[0, 0].tolist()]


def grids(cells, count, **world):
    for alive in islice(oracle.generations(cells, **world), count):
        yield [[(x, y) in alive for x in range(-4, 4)] for y in range(-4, 4)]


class Cell(Enum):
    EMPTY, TREE, FIRE = range(3)


def in_place():
    grid = np.zeros_like(FIRE[0])
    for frame in FIRE:
        grid[:] = frame
        yield grid


@pytest.mark.parametrize(
    "form",
    [
        lambda: FIRE,
        lambda: list(FIRE),
        lambda: FIRE.tolist(),
        lambda: np.asfortranarray(FIRE, np.float32),
        lambda: np.ma.masked_equal(np.where(FIRE, FIRE, 7), 7),
        lambda: np.where(FIRE, FIRE, np.nan),
        in_place,
        lambda: golrec.Clip(in_place()),
        lambda: pickle.loads(pickle.dumps(golrec.Clip(FIRE))),
        lambda: [["".join(map(str, row)) for row in frame] for frame in FIRE],
        lambda: ["\n".join("".join(map(str, row)) for row in frame) for frame in FIRE],
        lambda: [[[*map(Cell, row)] for row in frame] for frame in FIRE],
        lambda: [{(x, y): value for (y, x), value in np.ndenumerate(frame)} for frame in FIRE],
        lambda: [golrec.load(frame, rule="B/S/C3") for frame in FIRE],
    ],
)
def test_every_form_gives_the_same_frames(form):
    assert np.array_equal(pixels(form(), palette=PALETTE, view=(0, 0, 8, 5)), COLORS[FIRE])


@pytest.mark.parametrize("output", ["a.gif", "a.apng", "a.webp"])
def test_a_decoder_gives_the_frames_back(output):
    report = golrec.export(FIRE, output, palette="black,green,orange", grid=False)
    assert (report.view, report.cell, report.frames, report.loop) == ((0, 0, 8, 5), 80, 6, False)
    pictures, times = zip(*decode(output), strict=True)
    assert np.array_equal(np.array(pictures)[:, ::80, ::80, :3], COLORS[FIRE])
    assert times == (100,) * 5 + (1100,)


def test_points_keep_their_coordinates():
    report = golrec.export([{(-5, 10)}, set(), {(3, 12), (0, 11)}], "a.gif", margin=0)
    assert report.view == (-5, 10, 9, 3)
    assert golrec.info([{(-5, 10)}, set(), {(3, 12), (0, 11)}], start=2).population == 2


@pytest.mark.parametrize(
    "frame",
    [[[0, 1]], [[False, True]], [[0, 255]], [[-1, 1]], [[3.0, 3.5]], [[0, -4]], [" #"], ["-*"]],
)
def test_one_value_beside_the_ground_is_alive(frame):
    assert colors_of(frame) == [DARK.dead, DARK.alive]


def test_without_a_dead_character_the_commonest_is_the_ground():
    assert colors_of(["XOO"]) == [DARK.alive, DARK.dead, DARK.dead]


@pytest.mark.parametrize("theme", THEMES)
def test_several_values_can_be_told_apart(theme):
    colors = np.array(colors_of([[*range(9)]], theme=theme), float)
    distances = np.linalg.norm(colors[:, None] - colors, axis=2) + 999 * np.eye(9)
    assert distances.min() > 45
    assert colors_of([[0, 2, 5]], theme=theme) == [tuple(colors[n]) for n in (0, 2, 5)]


def test_fractions_are_on_one_ramp_in_all_frames():
    heat = np.linspace(1, 3, 600).reshape(2, 1, 300)
    shades = pixels(heat, palette="grey")[..., 0].ravel()
    assert np.abs(shades - np.linspace(0, 255, 600)).max() <= 2
    assert golrec.info(heat).population == 299


@pytest.mark.parametrize(
    ("frame", "palette", "expected"),
    [
        ([".T*"], "T=green,*=rgb(255, 0, 0)", [DARK.dead, (0, 128, 0), (255, 0, 0)]),
        (["=,."], "==red,,=blue", [(255, 0, 0), (0, 0, 255), DARK.dead]),
        ([[-1, 0, 1]], ["red", "white", "blue"], [(255, 0, 0), (255, 255, 255), (0, 0, 255)]),
        ([[False, True]], {True: "red"}, [DARK.dead, (255, 0, 0)]),
        ([[0, 1, 2]], "viridis", [(68, 1, 84), (33, 145, 140), (253, 231, 37)]),
        (["⬛🟥🟩"], None, [DARK.dead, (221, 46, 68), (120, 177, 89)]),
    ],
)
def test_a_palette(frame, palette, expected):
    assert colors_of(frame, palette=palette) == expected


def test_a_picture_keeps_its_colours():
    frames = np.random.default_rng(2).integers(0, 256, (40, 3), np.uint8)[FIRE * 13]
    first, *others = map(Image.fromarray, frames)
    assert np.array_equal(pixels([first, *others]), frames)
    first.save("a.webp", save_all=True, append_images=others, lossless=True)
    assert np.array_equal(pixels("frames:a.webp"), frames)
    smooth = np.dstack([*np.indices((32, 32), np.uint8) * 8, np.zeros((32, 32), np.uint8)])
    assert np.abs(pixels([Image.fromarray(smooth)])[0] - smooth.astype(int)).max() < 25


@pytest.mark.parametrize(
    ("pattern", "rule"), [("ABC!", "WireWorld"), ("ABC!", "LifeHistory"), ("ABC!", "B2/S/C4")]
)
def test_a_palette_and_names_serve_real_rules(pattern, rule):
    look = {"rule": rule, "view": (0, 0, 4, 1), "ticks": 1}
    frame = pixels(pattern, palette="0=white,1=red,2=lime,3=blue", **look)[0, 0]
    assert frame.tolist() == [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]]
    golrec.export(pattern, "a.svg", state_names="1=head,3=wire", **look)
    assert ">head: 1<" in Path("a.svg").read_text() and ">wire: 1<" in Path("a.svg").read_text()
    with pytest.raises(golrec.GolrecError, match="names '9', but the rule's states are 0 to"):
        pixels(pattern, palette="9=red", **look)


def test_the_legend_and_the_chart_count_each_value():
    golrec.export(FIRE, "a.ansi", "a.svg", state_names={1: "tree", 2: "<fire>"}, chart=True)
    for (_, text), frame in zip(ansi_frames(Path("a.ansi"))[1], FIRE, strict=True):
        assert f"tree: {(frame == 1).sum()}" in text and f"<fire>: {(frame == 2).sum()}" in text
    svg = Path("a.svg").read_text()
    assert svg.count('<path id="line') == 4 and "&lt;fire&gt;" in svg  # and two in the key


def test_frames_have_captions_unless_the_scene_has_one():
    clip = golrec.Clip()
    for number, frame in enumerate(FIRE):
        clip.add(frame, caption=f"T = {number}\x1b[31m")
    golrec.export(clip, "a.ansi", "a.gif")
    texts = [text for _, text in ansi_frames(Path("a.ansi"))[1]]
    assert all(f"T = {number}\ufffd[31m" in text for number, text in enumerate(texts))
    golrec.export(clip, "a.ansi", caption="")
    assert "T = " not in Path("a.ansi").read_text()
    assert (len(clip), repr(clip)) == (6, "<Clip: 6 frames of 8x5>")
    assert clip._repr_html_().startswith("<img")


BLINKER = {(-1, 0), (0, 0), (1, 0)}
WAVE = np.sin(np.linspace(0, 2 * np.pi, 30, endpoint=False)[:, None, None] + np.arange(20) / 3)


@pytest.mark.parametrize(
    ("clip", "frames", "loops"),
    [
        ([*grids(BLINKER, 2)], 2, True),
        ([*grids(BLINKER, 5)], 4, True),
        ([*grids(oracle.GLIDER, 32, edges="wrap", size=(8, 8))], 32, True),
        ([*grids(oracle.GLIDER, 28, edges="wrap", size=(8, 8))], 28, False),
        ([*FIRE, *FIRE], 12, True),
        (FIRE[:2], 2, False),
        (WAVE, 30, True),
        (WAVE[:25], 25, False),
    ],
)
def test_a_clip_whose_end_leads_into_its_start_loops_with_no_hold(clip, frames, loops):
    report = golrec.export(clip, "a.gif", cell=1)
    assert (report.frames, report.loop) == (frames, loops)
    assert (decode("a.gif")[-1][1] == 100) == loops
    assert golrec.export(clip, "a.gif", cell=1, trails=2).loop == loops
    if not loops:
        with pytest.raises(golrec.GolrecError, match="does not lead into its first"):
            golrec.export(clip, "a.gif", loop=True)


def test_time_means_what_it_does_for_a_pattern():
    def shown(**options):
        return pixels(FIRE, palette=PALETTE, **options).tolist()

    assert shown(start=1, ticks=4, step=2) == COLORS[FIRE[[1, 3]]].tolist()
    assert shown(direction="reverse") == COLORS[FIRE[::-1]].tolist()
    assert shown(shot=[{"to": 3}, {}, {"to": 1}]) == COLORS[FIRE[[0, 1, 2, 3, 3, 2]]].tolist()
    with pytest.warns(match="the clip ends after 6 frames"):
        assert len(shown(ticks=100)) == 6
    for options in ({"start": 6}, {"strip": [0, 6]}, {"shot": [{"to": 7}]}):
        with pytest.raises(golrec.GolrecError, match="frames 0 to 5, and no frame 6"):
            shown(**options)


def test_a_strip_has_no_caption_of_one_frame():
    clip = golrec.Clip()
    for frame in FIRE:
        clip.add(frame, caption="Step")
    assert np.array_equal(pixels(clip, strip=[0, 1]), pixels(FIRE, strip=[0, 1]))


def test_a_clip_may_be_drawn_in_hexagons():
    squares, hexagons = (next(golrec.frames(FIRE, cell=9, shape=s)) for s in (None, "hexagon"))
    assert hexagons.shape[1] > squares.shape[1]


def test_a_mark_on_a_part_of_a_clip():
    report = golrec.export(FIRE, "a.gif", mark=[{"box": (3, 2, 2, 2), "text": "Here"}])
    assert report.frames == len(FIRE)


def test_a_clip_beside_another_look_and_a_real_pattern():
    panel = [{"palette": PALETTE}, {"theme": "light"}, {"pattern": "glider"}]
    report = golrec.export(in_place(), "a.gif", panel=panel, cell=1, chart=True)
    x, y, width, height = report.panels[0]
    seen = [picture[y : y + height, x : x + width, :3] for picture, _ in decode("a.gif")]
    assert np.array_equal(seen, COLORS[FIRE])


def test_an_endless_generator_is_ended_by_ticks_or_by_the_limit(monkeypatch):
    numbers = count()
    assert golrec.export(([[1, n % 2]] for n in numbers), "a.gif", start=2, ticks=3).frames == 3
    assert next(numbers) == 5
    monkeypatch.setattr("golrec.util.limits.FRAMES", 50)
    with pytest.raises(golrec.GolrecError, match="limit of 50; --ticks"):
        golrec.export(([[1]] for _ in count()), "a.gif")


def test_a_generators_exception_arrives_unchanged():
    error = OSError("mine")

    def failing():
        yield FIRE[0]
        raise error

    with pytest.raises(OSError) as caught:
        golrec.export(failing(), "a.gif")
    assert caught.value is error and not Path("a.gif").exists()


@pytest.mark.parametrize(
    ("clip", "message"),
    [
        ([FIRE[0], FIRE[1].T], "frame 1: it has 5x8 cells, and those before it 8x5"),
        ([FIRE[0], {(0, 0)}], "frame 1: it is points with numbers, and .* a grid of numbers"),
        ([[[0, 1]], [".#"]], "frame 1: it is a grid of characters"),
        ([[[0, 1], [1]]], "frame 0: row 1 has 1 cells"),
        ([FIRE[0], None], "frame 1: it is NoneType, but must be a 2-D array"),
        ([{(0.5, 1)}], "frame 0: a point is two whole numbers"),
        ([np.zeros((4, 4, 3))], r"frame 0: .*PIL.Image.fromarray"),
        (iter(()), "no frame"),
        (np.ones((9, 9, 3)), r"golrec.Clip\(array\), and for a picture"),
    ],
)
def test_a_bad_frame_is_named(clip, message):
    with pytest.raises(golrec.GolrecError, match=message):
        golrec.export(clip, "a.gif")


@pytest.mark.parametrize(
    ("options", "name"),
    [
        *(({key: True}, f"--{key}") for key in ("fates", "counts", "objects")),
        ({"rule": "Life"}, "--rule"),
        ({"edges": "wrap"}, "--edges"),
        ({"mark": [{"on": [0, 0]}]}, "mark 1: on"),
        ({"shot": [{"to": "settled"}]}, 'shot 1: to = "settled"'),
        ({"place": [{"pattern": "block"}]}, "place"),
        ({"panel": [{}, {"fates": True}]}, "panel 2: --fates"),
    ],
)
def test_what_needs_a_rule_is_refused_by_name(options, name):
    with pytest.raises(golrec.GolrecError, match=f"^{name} needs a pattern with a rule"):
        golrec.export(FIRE, "a.gif", **options)


def test_info_convert_and_census(cli):
    np.save("run.npy", FIRE)
    facts = json.loads(cli("info", "run.npy", "--start", 2, "--json").stdout)
    assert (facts["kind"], facts["frames"], facts["population"]) == ("clip", 6, (FIRE[2] > 0).sum())
    cli("convert", "run.npy", "a.rle", "--start", 2)
    assert np.array_equal(golrec.load("a.rle").to_array((0, 0, 8, 5)), FIRE[2])
    with pytest.raises(golrec.GolrecError, match="census needs a pattern with a rule"):
        golrec.census("run.npy")


def test_an_array_file_of_two_axes_is_a_pattern_and_none_is_unpickled():
    np.save("a.npy", np.ones((1, 3), bool))
    assert golrec.info("a.npy").period == 2
    np.save("a.npy", np.array([[{}]]))
    with pytest.raises(golrec.GolrecError, match="never unpickles"):
        golrec.info("a.npy")


def test_a_manifest_takes_a_glob_in_the_order_of_its_numbers(cli):
    for number, frame in zip((1, 2, 9, 10, 11, 100), FIRE, strict=True):
        np.savetxt(f"step{number}.txt", frame, "%d")
    entry = 'pattern = "frames:step*.txt"\nthemes = ["dark", "light"]\noutputs = ["{theme}.gif"]'
    look = 'cell = 1\npalette = { 0 = "black", 1 = "green", 2 = "orange" }'
    Path("golrec.toml").write_text(f"[[animation]]\n{entry}\n{look}")
    cli("build", "-j", 2)
    assert np.array_equal([picture[..., :3] for picture, _ in decode("light.gif")], COLORS[FIRE])
    np.savetxt("step9.txt", FIRE[0], "%d")
    assert "the pattern changed" in cli("build", "--check", status=1).stderr


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only forked processes share a file")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_processes_read_one_clip_at_once():
    spool = golrec.Clip(np.arange(400).reshape(-1, 1, 1))._spool

    def is_read_right():
        return all(spool[n][0].values.item() == n for n in [*range(400)] * 20)

    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(not is_read_right())
    )
    child.start()
    assert is_read_right()
    child.join()
    assert child.exitcode == 0


def test_an_endless_pipe(cli):
    program = [sys.executable, "-uc", "while True: print('.#\\n##\\n\\n#.\\n..\\n')"]
    with subprocess.Popen(program, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as source:
        said = cli("export", "frames:-", "--ticks", 5, "-o", "a.gif", stdin=source.stdout).stderr
    assert "5 frames" in said


@pytest.mark.posix
def test_ctrl_c_on_a_pipe_writes_nothing_and_names_ticks(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-m", "golrec", "export", "frames:-", "-o", "a.gif"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as export:
        export.stdin.write((b"#." * 500 + b"\n\n") * 400)  # returns once most of it is read
        export.stdin.flush()
        export.send_signal(signal.SIGINT)
        assert b"--ticks" in export.stderr.read()
    assert export.returncode == 130 and not [*tmp_path.iterdir()]


@pytest.mark.posix
def test_a_full_disk_names_the_frame(cli):
    import resource

    np.save("run.npy", np.random.default_rng(0).random((9, 30, 30)))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    said = cli("info", "run.npy", status=1, preexec_fn=limit).stderr
    assert "frame 2 cannot be kept" in said and "TMPDIR" in said


def test_something_between_the_cells_of_a_text_is_no_cell():
    expected = pixels([".#.\n.#.\n.#."])
    for between in (" ", ",", ", "):
        assert np.array_equal(pixels([[between.join(".#.")] * 3]), expected)


def test_a_picture_of_16_bits_keeps_its_levels():
    levels = np.array([[0, 300, 600, 60_000]], np.uint16)
    assert colors_of(Image.fromarray(levels)) == colors_of(levels)


def test_a_float32_is_found_by_its_digits():
    frame = np.array([[0, 0.1]], np.float32)
    assert colors_of(frame, palette={0.1: "red"})[1] == (255, 0, 0)


@pytest.mark.parametrize("names", ["0 0.25 0.5 1 1.25 10", "1.1 1.2 1.9 1.10 1.11 2.1"])
def test_files_follow_the_numbers_in_their_names(names):
    for count_of_cells, name in enumerate(names.split(), 1):
        Path(f"t{name}.txt").write_text(("#" * count_of_cells).ljust(7, ".") + "\n.......\n")
    first = golrec.load("frames:t*.txt")
    assert [first.advance(n).population for n in range(6)] == [1, 2, 3, 4, 5, 6]


def test_a_clip_that_loops_closes_the_loop_of_a_pattern_beside_it():
    blinker = [np.eye(3), 1 - np.eye(3)] * 2
    panels = [{"pattern": blinker}, {"pattern": "pulsar"}]
    assert golrec.export(None, "a.gif", panel=panels).frames % 6 == 0


def test_noise_does_not_loop():
    assert not golrec.export(np.random.default_rng(0).random((9, 20, 20)), "a.gif").loop


def test_a_duration_at_a_rate_ends_an_endless_clip():
    frames = (np.full((2, 3), n % 3) for n in count())
    assert golrec.export(frames, "a.gif", duration=1, fps=7).frames == 7


def test_age_leaves_other_values_their_colours():
    assert colors_of([[0, 1, 2]], palette=PALETTE, age=True)[2] == (255, 165, 0)


def test_what_may_be_meant_otherwise_gets_a_note():
    with pytest.warns(match="two cells wide"):
        golrec.info([[[1, 0], [1, 1], [1, 2]]] * 2)
    with pytest.warns(match="numbers the clip's values from 0 to 2"):
        golrec.load(golrec.Clip([[[0, 2, 5]]])).save("a.rle")
    with pytest.warns(match="names '2', which is in no frame"):
        panels = [{"pattern": FIRE}, {"pattern": "glider"}]
        golrec.export(None, "a.gif", panel=panels, palette=PALETTE)
