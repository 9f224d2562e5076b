"""A GIF's coders against each other, and its pixels as four decoders see them."""

import ctypes
import re
import subprocess
from base64 import b64decode, b64encode
from hashlib import sha256
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest
from helpers.decoders import decode
from PIL import Image

import golrec
from golrec.exporters import gif, gif_compression
from golrec.render.pixels.raster import Raster, difference
from golrec.util.geometry import Box


def random_runs(seed, bits, runs, longest):
    random = np.random.default_rng(seed)
    return random.integers(0, 1 << bits, runs, np.uint8).repeat(
        random.integers(1, longest + 1, runs)
    )


def read_by_pillow(coded, bits, count):
    return np.asarray(Image.frombytes("L", (count, 1), coded + b"\0", "gif", bits, 0, -1))[0]


def assert_coders_agree(both_paths, pixels, bits):
    in_c, in_pillow = both_paths(gif_compression.lzw_encode, pixels, bits)
    assert in_c == in_pillow
    assert (read_by_pillow(in_c, bits, len(pixels)) == pixels).all()


@pytest.mark.parametrize("bits", range(2, 9))
@pytest.mark.native
def test_both_coders_give_the_same_codes_and_they_decode(both_paths, bits):
    samples = [random_runs(runs, bits, runs, 2) for runs in range(1, 600, 13)]
    samples += [random_runs(1, bits, 60_000 // bits, longest) for longest in (1, 30)]
    for pixels in samples:
        assert_coders_agree(both_paths, pixels, bits)


@pytest.mark.native
def test_the_coders_agree_at_every_length_around_a_wider_code_and_a_clear(both_paths):
    noise = random_runs(2, 8, 4000, 1)
    for count in (*range(220, 265), *range(3930, 3990)):
        assert_coders_agree(both_paths, noise[:count], 8)


@pytest.mark.native
def test_one_run_can_fill_the_table(both_paths):
    assert_coders_agree(both_paths, np.full(9_000_000, 3, np.uint8), 2)


@pytest.mark.parametrize("fewest_runs", [1, 3])
@pytest.mark.native
def test_unchanged_stretches_are_hidden(either_path, fewest_runs):
    for seed in range(40):
        pixels = random_runs(seed, 2, 1 + seed, 20)
        under = pixels ^ np.resize(random_runs(seed + 99, 2, 9, 60) == 0, len(pixels))
        wanted = []
        for same, pairs in groupby(zip(pixels, under, strict=True), lambda two: two[0] == two[1]):
            stretch = [pixel for pixel, _ in pairs]
            hides = same and len(list(groupby(stretch))) >= fewest_runs
            wanted += [4] * len(stretch) if hides else stretch
        assert gif_compression.hide_unchanged(pixels, under, 4, fewest_runs).tolist() == wanted


@pytest.mark.native
def test_a_difference_is_the_smallest_box_around_what_differs(either_path):
    random = np.random.default_rng(4)
    for count in list(range(6)) * 40:
        picture, other = np.zeros((2, 9, 40), np.uint8)
        xs, ys = random.integers(0, 40, count), random.integers(0, 9, count)
        other[ys, xs] = random.integers(1, 256, count)
        within, wanted = (
            Box.from_edges(*random.integers((0, 0, 9, 3), (9, 3, 41, 10)).tolist()),
            None,
        )
        for dot in (Box(x, y, 1, 1) for x, y in zip(xs, ys, strict=True)):
            wanted = dot.union(wanted) if within.contains(dot) else wanted
        assert difference(picture, other, within) == wanted


def test_rasters_differ_where_their_pixels_do_however_their_lines_are_numbered():
    line_of, lines = np.array([0, 0, 1, 1, 1, 2]), np.zeros((3, 5), np.uint8)
    other = Raster(lines.copy(), line_of)
    other.lines[1, 2:4] = 7
    for raster in Raster(lines, line_of), Raster(lines[:2], np.array([0, 1, 1, 1, 1, 1])):
        assert raster.difference(other, Box(0, 0, 5, 6)) == Box(2, 2, 2, 3)
        assert raster.difference(raster, Box(0, 0, 5, 6)) is None
    assert other.part(Box(1, 1, 2, 3)).tolist() == [[0, 0], [0, 7], [0, 7]]


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        ("lzw", (b"\0\4", 2), "does not fit"),
        ("lzw", (b"", 2), "wrong size"),
        ("lzw", (b"\0", 1), "2 to 8"),
        ("lzw", (b"\0", 9), "2 to 8"),
        ("lzw", (np.zeros(8, np.uint8)[::2], 2), "contiguous"),
        ("hide", (bytearray(4), bytes(3), 1, 1), "wrong size"),
        ("difference", (bytes(6), bytes(5), (2, 3), (0, 0, 1, 1)), "wrong size"),
        ("difference", (bytes(5), bytes(5), (2, 3), (0, 0, 1, 1)), "wrong size"),
        ("difference", (bytes(6), bytes(6), (2, 3), (1, 0, 3, 1)), "not within"),
        ("difference", (bytes(6), bytes(6), (2, 3), (0, 1, 1, 2)), "not within"),
        ("difference", (bytes(6), bytes(6), (2, 3), (-1, 0, 1, 1)), "not within"),
    ],
)
@pytest.mark.native
def test_c_checks_what_it_is_given(speedups, function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(speedups, function)(*arguments)


GLIDER_AMONG_BLINKERS = "3o30b3o12$16b3o$16bo$17bo10$3o30b3o!"
SCENES = {
    "among blinkers": {
        "pattern": GLIDER_AMONG_BLINKERS,
        "view": "-2,-2,40,30",
        "ticks": 16,
        "cell": 3,
    },
    "the default gun": {"pattern": "gosper"},
    "full tables": {"pattern": "random", "ticks": 2},
    "many colours": {"pattern": "gosper", "ticks": 9, "trails": 9, "shape": "circle", "cell": 7},
    "a blinker": {"pattern": "blinker", "ticks": 5, "cell": 1, "margin": 0, "theme": "mono"},
    "see-through": {
        "pattern": "diehard",
        "start": 120,
        "ticks": 12,
        "transparent": True,
        "cell": 2,
    },
    "a trimmed palette": {"pattern": "beacon", "trails": 12, "ticks": 2, "cell": 6},
}


def gif_of(scene):
    golrec.export(**SCENES[scene], gif="out.gif", hold=0)
    return Path("out.gif").read_bytes()


def shown(scene):
    """As RGBA, with see-through pixels all zero."""
    return [
        visible(np.asarray(Image.fromarray(f).convert("RGBA")))
        for f in golrec.frames(**SCENES[scene])
    ]


def visible(picture):
    return picture * (picture[..., 3:] > 0)


def digests(pictures):
    """Equal neighbours count once, since a GIF merges them."""
    return [
        digest for digest, _ in groupby(sha256(each.tobytes()).hexdigest() for each in pictures)
    ]


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.native
def test_both_paths_write_the_same_file_and_pillow_and_ffmpeg_show_it(both_paths, program, scene):
    in_c, in_python = both_paths(gif_of, scene)
    assert in_c == in_python
    wanted = shown(scene)
    assert digests(visible(picture) for picture, _ in decode("out.gif")) == digests(wanted)
    twice = "-ignore_loop 0 -i out.gif -fps_mode passthrough -f rawvideo -pix_fmt rgba -frames:v"
    command = [program("ffmpeg"), *twice.split(), str(2 * len(digests(wanted))), "-"]
    raw = subprocess.run(command, capture_output=True, check=True).stdout
    pictures = np.frombuffer(raw, np.uint8).reshape(-1, *wanted[0].shape)
    assert digests(map(visible, pictures)) == digests(wanted * 2)


@pytest.mark.native
def test_threads_change_no_byte(either_path, monkeypatch):
    golrec.export("random", "alone.gif", ticks=14)
    monkeypatch.setattr(gif, "_WORTH_IMPORTING_THREADS", 0)
    golrec.export("random", "threaded.gif", ticks=14)
    assert Path("threaded.gif").read_bytes() == Path("alone.gif").read_bytes()


@pytest.mark.parametrize("pattern", ["blinker", "glider", "gosper"])
@pytest.mark.parametrize("look", [{"theme": "mono"}, {"trails": 2}], ids=["two", "four"])
def test_nothing_that_discord_or_glide_would_misdraw(program, pattern, look):
    golrec.export(pattern, "out.gif", cell=1, ticks=20, **look)
    facts = subprocess.check_output([program("gifsicle"), "-I", "out.gif"], text=True)
    patches = re.findall(r"image #\d+ \d+x(\d+)(.*)", facts)
    assert patches and not any(int(rows) <= 4 and "interlaced" in rest for rows, rest in patches)
    colors = {tuple(c) for picture, _ in decode("out.gif") for c in picture.reshape(-1, 4)[:, :3]}
    data = Path("out.gif").read_bytes()
    end = 13 + (6 << (data[10] & 7))
    Path("out.gif").write_bytes(data[: end - 3] + b"\1\2\3" + data[end:])
    after = {tuple(c) for picture, _ in decode("out.gif") for c in picture.reshape(-1, 4)[:, :3]}
    assert after == colors


_DECODE_TWICE = """async base64 => {
    const data = Uint8Array.from(atob(base64), character => character.charCodeAt(0));
    const decoder = new ImageDecoder({data, type: "image/gif"});
    await decoder.tracks.ready;
    const count = decoder.tracks.selectedTrack.frameCount, digests = [];
    for (let number = 0; number < 2 * count; number++) {
        const {image} = await decoder.decode({frameIndex: number % count});
        const size = [image.displayWidth, image.displayHeight];
        const context = new OffscreenCanvas(...size).getContext("2d");
        context.drawImage(image, 0, 0);
        image.close();
        const sum = await crypto.subtle.digest("SHA-256", context.getImageData(0, 0, ...size).data);
        digests.push(btoa(String.fromCharCode(...new Uint8Array(sum))));
    }
    return digests;
}"""


def test_chromium_shows_the_same_pixels_lap_after_lap(open_page):
    Path("blank.html").touch()
    page = open_page("blank.html")
    for scene in SCENES:
        seen = page.evaluate(_DECODE_TWICE, b64encode(gif_of(scene)).decode())
        assert [b64decode(digest).hex() for digest in seen] == digests(shown(scene)) * 2, scene


@pytest.fixture(scope="module")
def read_by_stb(library):
    """Gives the RGBA pictures and the milliseconds that stb_image finds in a GIF."""
    stb = library("stb")
    stb.stbi_load_gif_from_memory.restype = ctypes.POINTER(ctypes.c_uint8)

    def read(data):
        delays = ctypes.POINTER(ctypes.c_int)()
        width, height, count, channels = (ctypes.c_int() for _ in range(4))
        results = map(ctypes.byref, (delays, width, height, count, channels))
        pixels = stb.stbi_load_gif_from_memory(data, len(data), *results, 4)
        pictures = np.ctypeslib.as_array(pixels, (count.value, height.value, width.value, 4))
        found = pictures.copy(), delays[: count.value]
        stb.stbi_image_free(pixels)
        stb.stbi_image_free(delays)
        return found

    return read


@pytest.mark.parametrize("scene", SCENES)
def test_stb_image_shows_every_frame(read_by_stb, scene):
    pictures, delays = read_by_stb(gif_of(scene))
    assert digests(map(visible, pictures)) == digests(shown(scene))
    assert delays == [delay for _, delay in decode("out.gif")]


@pytest.mark.parametrize(
    ("scene", "told"),
    [
        ("the default gun", "disposal asis"),
        ("full tables", "2 images"),
        ("many colours", "transparent"),
        ("a trimmed palette", "global color table [8]"),
    ],
)
def test_gifsicle_can_hardly_make_it_smaller(program, scene, told):
    ours, gifsicle = gif_of(scene), program("gifsicle")
    best = subprocess.check_output([gifsicle, "-O3", "--careful", "out.gif"])
    assert len(ours) <= 1.01 * len(best)
    facts = subprocess.run([gifsicle, "-I", "out.gif"], capture_output=True, text=True)
    assert told in facts.stdout and "disposal previous" not in facts.stdout and not facts.stderr
