"""Picture and video outputs, decoded by others and compared with the oracle."""

import errno
import json
import re
import subprocess
from fractions import Fraction
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from unittest.mock import Mock
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import decode, live_pixels
from PIL import Image

import golrec
from golrec.exporters import video
from golrec.render.themes import THEMES
from golrec.util import files

VIEW = (-2, -3, 45, 27)
MONO = {"theme": "mono", "view": VIEW, "cell": 3}
ANIMATED = ["out.gif", "out.apng", "out.webp"]


def gun_frames(count):
    cells = golrec.load("gosper").cells()
    return [oracle.within(each, VIEW) for each in islice(oracle.generations(cells), count)]


@pytest.mark.parametrize("name", ANIMATED)
def test_every_frame_matches_the_oracle(name):
    golrec.export("gosper", name, ticks=70, **MONO)
    decoded = decode(name)
    assert decoded[0][0].shape[:2] == (81, 135)
    assert [live_pixels(picture, VIEW, 3) for picture, _ in decoded] == gun_frames(70)
    assert {milliseconds for _, milliseconds in decoded} == {100}


@pytest.mark.parametrize(
    "options",
    [
        {"pattern": "random", "size": "120x90", "theme": "mono", "cell": 3, "ticks": 30},
        {"pattern": "random", "rule": "Star Wars", "trails": 5, "age": True, "ticks": 30},
        {"pattern": "lwss", "shape": "circle", "caption": "A ship", "status": True},
        {"pattern": "r-pentomino", "transparent": True, "ticks": 20, "shape": "rounded"},
        {"pattern": "random", "size": "900x700", "width": 201, "ticks": 4},
    ],
)
def test_all_formats_show_the_same_frames(options):
    golrec.export(**options, gif="out.gif", apng="out.apng", webp="out.webp", png="out.png")
    wanted = list(golrec.frames(**options))
    for name in [*ANIMATED, "out.png"]:
        pictures = [picture for picture, _ in decode(name)]
        for picture, frame in zip(
            pictures, wanted[: 1 if name == "out.png" else None], strict=True
        ):
            seen = frame[..., 3] > 0 if frame.shape[2] == 4 else np.ones(frame.shape[:2], bool)
            assert ((picture[..., 3] > 0) == seen).all()
            assert (picture[seen][:, :3] == frame[seen][:, :3]).all()


@pytest.mark.parametrize("fps", ["0.01", "7", "29.97", "50", "60", "144", "1000"])
@pytest.mark.parametrize("name", ANIMATED)
def test_total_time_is_right_and_no_delay_is_too_short(name, fps):
    golrec.export("gosper", name, ticks=62, fps=fps, **MONO)
    decoded = decode(name)
    assert abs(sum(ms for _, ms in decoded) - 62_000 / Fraction(fps)) <= 5
    assert min(ms for _, ms in decoded) >= 20
    assert live_pixels(decoded[-1][0], VIEW, 3) == gun_frames(62)[-1]


def test_equal_frames_merge_and_the_hold_is_added():
    golrec.export("2o$o!", "out.gif", ticks=50, hold=700, **MONO)
    delays = [ms for _, ms in decode("out.gif")]
    assert (delays[0], sum(delays), len(delays)) == (100, 705_000, 3)  # one delay cannot hold it


@pytest.mark.parametrize(("repeat", "gif_field"), [(0, 0), (1, None), (3, 2)])
def test_repeat_counts_plays(repeat, gif_field):
    golrec.export("blinker", *ANIMATED, repeat=repeat)
    assert [Image.open(name).info.get("loop") for name in ANIMATED] == [gif_field, repeat, repeat]


def test_a_two_colour_apng_has_one_bit_a_pixel():
    golrec.export("blinker", "out.apng", theme="mono")
    assert Path("out.apng").read_bytes()[24] == 1


@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
def test_video_is_padded_and_shows_every_frame(program, name):
    ffmpeg = program("ffmpeg")
    golrec.export("gosper", name, ticks=20, hold=0.5, **MONO)
    first = Path(name).read_bytes()
    command = [ffmpeg, "-i", name, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    raw = subprocess.run(command, capture_output=True, check=True).stdout
    middles = np.frombuffer(raw, np.uint8).reshape(-1, 82, 136)[:, 1:81:3, 1:135:3]
    seen = [{(x + VIEW[0], y + VIEW[1]) for y, x in np.argwhere(frame > 128)} for frame in middles]
    shown = gun_frames(20) + gun_frames(20)[-1:] * 5
    assert seen == [frame for frame in shown for _ in range(3)]  # 10 frames a second, as 30
    golrec.export("gosper", name, ticks=20, hold=0.5, **MONO)
    assert Path(name).read_bytes() == first


def test_video_repeats_a_short_loop(program):
    program("ffmpeg")
    golrec.export("pulsar", "out.mp4", cell=4)
    command = [program("ffprobe"), "-of", "json", "-show_format", "out.mp4"]
    told = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert float(told["format"]["duration"]) == pytest.approx(9.9)


@pytest.mark.posix
def test_a_missing_or_failing_encoder_is_an_error(monkeypatch):
    monkeypatch.setattr(video, "_ffmpeg", lambda: None)
    with pytest.raises(golrec.GolrecError, match="pip install"):
        golrec.export("blinker", "out.gif", "out.mp4")
    broken = Path("ffmpeg").absolute()
    broken.write_text(
        '#!/bin/sh\necho libx264; [ "$2" = -encoders ] || { echo no room >&2; exit 1; }'
    )
    broken.chmod(0o755)
    monkeypatch.setattr(video, "_ffmpeg", lambda: str(broken))
    with pytest.raises(golrec.GolrecError, match="ffmpeg failed: no room"):
        golrec.export("blinker", "out.gif", "out.mp4")
    assert [path.name for path in Path().iterdir()] == ["ffmpeg"]


def test_svg_strokes_match_the_oracle_and_text_stays_text():
    hostile = "</title><script>alert(1)</script> & co"
    Path("gun.txt").write_text(
        f"# Name: {hostile}\n" + oracle.as_text(golrec.load("gosper").cells())
    )
    golrec.export("gun.txt", "out.svg", ticks=12, caption=hostile, **MONO)
    root = ElementTree.parse("out.svg").getroot()
    assert root.find("{*}title").text == root.find("{*}desc").text == hostile
    assert not root.findall(".//{*}script")
    frames = []
    for path in root.findall(".//{*}svg/{*}g/{*}path"):
        cells, x, y = set(), *VIEW[:2]
        for dx, dy, length in re.findall(r"m(-?\d+) (\d+)h(\d+)", path.get("d")):
            x, y = x + int(dx) + int(length), y + int(dy)
            cells |= {(x - n - 1, y) for n in range(int(length))}
        frames.append(cells)
    assert frames == gun_frames(12)
    assert "reel 1200ms" in root.find("{*}style").text


def test_a_sheet_holds_the_first_and_the_last_frame():
    golrec.export("gosper", sheet="sheet.png", ticks=40, **MONO)
    sheet = np.asarray(Image.open("sheet.png"))
    corner = sheet[12:, 12:][:81, :135]
    last = sheet[12 + 2 * 119 :, 12 + 3 * 212 :][:81, :135]
    assert [live_pixels(corner, VIEW, 3), live_pixels(last, VIEW, 3)] == gun_frames(40)[::39]


def test_text_has_a_band_of_its_own():
    plain = next(golrec.frames("gosper", ticks=1, **MONO))
    lettered = next(golrec.frames("gosper", ticks=1, status=True, caption="Ж → é " * 9, **MONO))
    assert (lettered[:81] == plain).all() and lettered[81:].any()
    with pytest.raises(golrec.GolrecError, match=r"U\+65E5.*--font"):
        golrec.export("block", "out.png", caption="日本")


def test_trails_stay_in_the_world_under_a_moving_camera():
    look = {"trails": 6, "age": True, "cell": 1, "start": 24, "ticks": 9}
    report = golrec.export("lwss", "out.gif", margin=1, **look)
    x, y, width, height = report.view
    still = list(golrec.frames("lwss", view=(x, y, width + 4, height), **look))
    followed = list(golrec.frames("lwss", margin=1, **look))
    assert (followed[8] == still[8][:, 4:]).all()
    assert len(np.unique(followed[8].reshape(-1, 3), axis=0)) > 6


def test_each_dying_state_has_its_own_colour():
    (frame,) = golrec.frames(
        "x=6,y=1,rule=2/2/6\n.ABCDE!", ticks=1, view="0,0,6,1", cell=1, theme="mono"
    )
    levels = frame[0, :, 0].tolist()
    assert levels[0] == 0 and levels[1:] == sorted(set(levels[1:]), reverse=True) and levels[-1] > 0


@pytest.mark.parametrize("name", THEMES)
def test_a_theme_shows_its_own_colours(name):
    frame = next(golrec.frames("block", theme=name))
    runs = [color for color, _ in groupby(map(tuple, frame[len(frame) // 2 + 3].tolist()))]
    assert {THEMES[name].dead, THEMES[name].alive} <= set(runs)
    assert (THEMES[name].grid in runs) == THEMES[name].show_grid


def test_a_bad_theme_file_names_the_key():
    Path("mine.toml").write_text('aliv = "red"')
    with pytest.raises(golrec.GolrecError, match=r"mine.toml, line 1: .*did you mean alive"):
        golrec.export("block", "out.png", theme="mine.toml")


def decode_video(ffmpeg, name, width, height):
    command = [ffmpeg, "-i", name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3)


@pytest.mark.parametrize("name", [*ANIMATED, "out.png", "out.mp4", "out.webm"])
@pytest.mark.parametrize(
    ("alive", "dead"), [((0, 255, 0), (200, 0, 40)), ((255, 140, 0), (0, 0, 255))]
)
def test_every_format_has_the_true_colours(program, name, alive, dead):
    look = {"alive_color": alive, "dead_color": dead, "view": "0,0,4,2", "cell": 32}
    ffmpeg = name in ("out.mp4", "out.webm") and program("ffmpeg")
    golrec.export("block", name, ticks=2, **look)
    if ffmpeg:
        picture, tolerance = decode_video(ffmpeg, name, 128, 64)[0], 4
    else:
        picture, tolerance = decode(name)[0][0][..., :3], 0
    assert np.abs(picture[16, [16, 112]].astype(int) - [alive, dead]).max() <= tolerance


def test_text_formats_have_the_true_colours():
    golrec.export("block", "out.svg", "out.cast", "out.ansi", alive_color="#00ff01")
    assert 'stroke="#00ff01"' in Path("out.svg").read_text(encoding="utf-8")
    for name in ("out.cast", "out.ansi"):
        assert "38;2;0;255;1" in Path(name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
@pytest.mark.parametrize(
    ("time", "seconds"), [({"duration": 400_000}, 400_000), ({"fps": 0.5, "hold": 0.5}, 4.5)]
)
def test_video_of_long_frames_lasts_as_long_as_asked(program, name, time, seconds):
    program("ffmpeg")
    golrec.export("blinker", name, ticks=2, cell=4, **time)
    command = [program("ffprobe"), "-of", "json", "-show_format", name]
    told = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert float(told["format"]["duration"]) == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("name", "fps", "rate"),
    [
        *(("out.mp4", *each) for each in ((1, 24), (7.5, 30), (23, 46), (25, 25), (100, 100))),
        ("out.webm", 12, 24),
    ],
)
def test_video_repeats_slow_frames_evenly(program, name, fps, rate):
    program("ffmpeg")
    look = {"view": "-3,-3,9,9", "cell": 4, "theme": "lifewiki", "ticks": 3, "repeat": 1}
    golrec.export("glider", name, fps=fps, **look)
    command = [program("ffprobe"), "-of", "json", "-show_streams", "-show_format", name]
    told = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert told["streams"][0]["avg_frame_rate"] == f"{rate}/1"
    assert float(told["format"]["duration"]) == pytest.approx(3 / fps, abs=0.002)
    wanted = np.repeat([*golrec.frames("glider", **look | {"repeat": None})], round(rate / fps), 0)
    _, height, width, _ = wanted.shape
    seen = decode_video(program("ffmpeg"), name, width + width % 2, height + height % 2)
    assert np.abs(seen[:, :height, :width].astype(int) - wanted).max() < 40


@pytest.mark.parametrize(
    "look",
    [
        {"cell": 3, "view": "-5,-5,45,27", "status": True},
        {"cell": 5, "trails": 4, "shape": "circle", "transparent": True},
        {"width": 101, "height": 77, "shot": [{"to": 4, "view": [0, 0, 9, 9], "title": "A"}]},
    ],
)
@pytest.mark.posix
def test_the_planes_that_ffmpeg_gets_are_bt709_of_each_whole_frame(monkeypatch, look):
    recorder = Path("ffmpeg").absolute()
    recorder.write_text(
        "#!/bin/sh\nfor last; do :; done; echo libvpx-vp9\n"
        '[ "$2" = -encoders ] || cat >"${last#file:}"'
    )
    recorder.chmod(0o755)
    monkeypatch.setattr(video, "_ffmpeg", lambda: str(recorder))
    look = look if "shot" in look else {**look, "ticks": 5}
    golrec.export("gosper", "out.webm", repeat=1, **look)
    wanted = []
    for frame in golrec.frames("gosper", **look):
        sides = [(0, side % 2) for side in frame.shape[:2]]
        padded = np.dstack(
            [np.pad(c, sides, constant_values=c[0, 0]) for c in np.moveaxis(frame, 2, 0)]
        )
        rgb, alpha = padded[..., :3] / 255, padded[..., 3:]
        means = (rgb[::2, ::2] + rgb[1::2, ::2] + rgb[::2, 1::2] + rgb[1::2, 1::2]) / 4
        luma = 16 + 219 * rgb @ [0.2126, 0.7152, 0.0722]
        blue, red = (
            128 + 224 * means @ w for w in ([-0.1146, -0.3854, 0.5], [0.5, -0.4542, -0.0458])
        )
        wanted += [plane.ravel() for plane in (luma, blue, red, alpha)]
    assert np.abs(np.fromfile("out.webm", np.uint8) - np.concatenate(wanted)).max() < 0.55


@pytest.mark.posix
def test_a_file_size_limit_is_named_for_video(program, cli, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would cut bytecode short
    program("ffmpeg")
    resource = pytest.importorskip("resource")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (2000, 2000))
    done = cli("export", "gosper", "--mp4", "a.mp4", status=1, preexec_fn=limit)
    assert "cannot write a.mp4: File too large" in done.stderr


@pytest.mark.parametrize(("kind", "name"), [("sheet", "x.svg"), ("png", "x.JPG"), ("gif", "x.mp4")])
def test_a_name_must_not_promise_another_format(kind, name):
    with pytest.raises(golrec.GolrecError, match=f"--{kind} writes (PNG|GIF), and not"):
        golrec.export("block", **{kind: name})
    golrec.export("block", apng="a.png", sheet="b.sheet")
    assert sorted(path.name for path in Path().iterdir()) == ["a.png", "b.sheet"]


def test_on_windows_ffmpeg_is_spared_ctrl_c_and_its_death_is_explained(program, monkeypatch):
    program("ffmpeg")
    process, popen = Mock(**{"wait.return_value": 3}), subprocess.Popen
    process.stdin.write.side_effect = OSError(errno.EINVAL, "Invalid argument")
    flags = []

    def start(command, creationflags=0, **settings):
        flags.append(creationflags)
        return process if creationflags else popen(command, **settings)

    monkeypatch.setattr(subprocess, "Popen", start)
    monkeypatch.setattr(video, "_ffmpeg", lambda: program("ffmpeg"))
    for module in (video, files):
        monkeypatch.setattr(module, "sys", Mock(platform="win32"))
    with pytest.raises(golrec.GolrecError, match="ffmpeg failed: exit status 3"):
        golrec.export("blinker", "out.mp4")
    assert flags[-1] == 0x200  # CREATE_NEW_PROCESS_GROUP


def test_hiding_unchanged_pixels_never_makes_an_apng_larger(monkeypatch):
    golrec.export("random", "hiding.apng")
    monkeypatch.setattr("golrec.exporters.png.Apng.thinned", lambda *_: None)
    golrec.export("random", "whole.apng")
    assert Path("hiding.apng").stat().st_size < Path("whole.apng").stat().st_size
