"""Run golrec beside its peers, and print the tables of docs/performance.md.

    python benchmarks/run.py [--runs N] [SECTION ...]

Needs matplotlib, and Debian's golly, gifsicle, ffmpeg and time.
golpy is installed into a venv of its own.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import tempfile
import venv
from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np
from defaults import IMPORTS, slow_defaults, startup
from engines import engines, envelopes, hashlife, population_at, rules, zooms
from gif_sizes import gif_sizes, size_and_best
from measuring import (
    GOLREC,
    HERE,
    PYTHON,
    in_terminal,
    once,
    race,
    row,
    stated,
    timed_row,
    without_c,
)
from objects import census_memory, labels, objects
from PIL import Image, ImageSequence
from previews import previews
from sites import sites

import golrec

EDGES = {"gosper": "dead", "random": "wrap"}  # golpy has only dead edges
SMALL_ANIMATIONS = (
    "blinker toad beacon clock pulsar octagon figure-eight galaxy tumbler pentadecathlon glider "
    "lwss mwss hwss loafer copperhead queen-bee-shuttle gosper block beehive"
)


def save_board(pattern, width, height):
    """As RLE for golrec and bgolly, as an array for the script, and as a drawing for golpy."""
    board = np.zeros((height, width), np.uint8)
    xs, ys = np.array(pattern.cells()).T
    board[ys + height // 2, xs + width // 2] = 1
    np.save("board.npy", board)
    Path("board.txt").write_text(
        "\n".join("".join(".O"[cell] for cell in r) for r in board.tolist())
    )


def assert_same_pictures(first, second):
    frames = (ImageSequence.Iterator(Image.open(path)) for path in (first, second))
    for a, b in zip_longest(*frames):
        assert np.array_equal(a.convert("L"), b.convert("L")), f"{first} and {second} differ"


def export(name, size, cell, ticks, *outputs):
    world = ["--size", size, "--edges", EDGES[name], "--theme", "mono"]
    return [GOLREC, "export", name, *world, "--cell", cell, "--ticks", ticks, *outputs]


def scripts(name, frames, cell):
    command = [PYTHON, HERE / "pillow_script.py", "board.npy", EDGES[name], frames, cell]
    return [[[*command, f"{tuning}.gif", tuning]] for tuning in ("plain", "tuned")]


def script_rows(runs, work, name, size, cell, frames):
    ours, slower, plain, tuned = race(
        runs,
        [export(name, size, cell, frames, "--gif", "ours.gif")],
        [without_c(export(name, size, cell, frames, "--gif", "slower.gif"))],
        *scripts(name, frames, cell),
    )
    assert Path("ours.gif").read_bytes() == Path("slower.gif").read_bytes()
    for tuning in ("plain", "tuned"):
        assert_same_pictures("ours.gif", f"{tuning}.gif")
    timed_row(work, ours, "script", plain)
    timed_row("the same", ours, "script, `optimize=False`", tuned)
    timed_row("the same, without C", slower, "script", plain)
    ours, best = size_and_best("ours.gif")
    row("the same: size", f"{ours:,} B", f"gifsicle: {best:,} B", ours / best)


def gifs(runs):
    venv.create("golpy", with_pip=True)
    subprocess.run(
        ["golpy/bin/pip", "install", "-q", "golpy==0.3.0"], check=True, capture_output=True
    )
    save_board(golrec.load("gosper", edges="dead", size="80x60"), 80, 60)
    golpy = "golpy/bin/life -i board.txt -W 80 -H 60 -M 300 --ppc 8 -o golpy.gif"
    gun = export("gosper", "80x60", 8, 300, "--gif", "ours.gif")
    ours, theirs = race(runs, [gun], [golpy.split()])
    assert_same_pictures("ours.gif", "golpy.gif")
    timed_row("Gosper gun, 80×60 cells of 8 px, 300 frames", ours, "golpy", theirs)
    script_rows(runs, "the same gun, 1,000 frames", "gosper", "80x60", 8, 1000)
    save_board(golrec.load("random", size="256x256"), 256, 256)
    script_rows(runs, "256×256 soup, 3 px cells, 300 frames", "random", "256x256", 3, 300)


def video(runs):
    gun = [GOLREC, "export", "gosper", "--width", 1920, "--height", 1080, "--repeat", 3]
    plain = "ffmpeg -v error -y -ignore_loop 0 -i gun.gif -r 30 -pix_fmt yuv420p plain.mp4"
    ours, theirs = race(runs, [[*gun, "-o", "gun.mp4"]], [[*gun, "-o", "gun.gif"], plain.split()])
    timed_row("Gosper gun as a 1920×1080 MP4, 9 s", ours, "its GIF through ffmpeg", theirs)
    ours, theirs = (Path(name).stat().st_size for name in ("gun.mp4", "plain.mp4"))
    row("the same: size", f"{ours:,} B", f"{theirs:,} B", ours / theirs)
    webm, mp4 = race(
        runs, *([[GOLREC, "export", "gosper", "-o", f"gun.{x}"]] for x in ("webm", "mp4"))
    )
    timed_row("Gosper gun as WebM", webm, "MP4", mp4)
    ours, theirs = (Path(name).stat().st_size for name in ("gun.webm", "gun.mp4"))
    row("the same: size", f"{ours:,} B", f"{theirs:,} B", ours / theirs)


def memory(_runs):
    for kind in ("gif", "apng", "cast", "ansi", "mp4"):
        short, long = (
            once(export("gosper", "80x60", 8, n, f"--{kind}", f"out.{kind}", "--status"))
            for n in (300, 3000)
        )
        row(
            f"{kind}: memory at 3,000 frames",
            long,
            f"300 frames: {short}",
            long.megabytes / short.megabytes,
        )


def backwards(runs):
    for work, name, size, cell, look in (
        ("gun", "gosper", "80x60", 8, ["--status"]),
        ("256×256 soup with trails", "random", "256x256", 1, ["--trails", 6]),
    ):
        forward, long, short = race(
            min(runs, 3),
            *(
                [export(name, size, cell, frames, *look, "--direction", way, "--gif", "out.gif")]
                for frames, way in ((3000, "forward"), (3000, "reverse"), (300, "reverse"))
            ),
        )
        timed_row(f"{work}, 3,000 frames in reverse", long, "forward", forward)
        row(
            "the same: memory",
            stated(long),
            f"300 frames: {short}",
            long.megabytes / short.megabytes,
        )


def figures(runs):
    soup = export("random", "128x128", 3, 300)
    rules = [f"B3{births}/S23" for births in ("", "6", "8", "68")]
    panels = [word for rule in rules for word in ("--panel", f"rule={rule}")]
    for kind in ("gif", "apng", "webp", "svg", "cast"):
        output = ["-o", f"out.{kind}"]
        alone = [[*soup, "--rule", rule, *output] for rule in rules]
        together, apart = race(runs, [[*soup, *panels, *output]], alone)
        timed_row(f"four 128×128 soups as panels, 300 frames: {kind}", together, "apart", apart)
    short, long = (
        once(export("random", "64x64", 3, frames, *panels, "--chart", "-o", "out.gif"))
        for frames in (300, 3000)
    )
    ratio = long.megabytes / short.megabytes
    row("four panels and a chart: memory at 3,000 frames", long, f"300 frames: {short}", ratio)


def clips(runs):
    def fire(tool, frames=300, extension="gif"):
        return [PYTHON, HERE / "forest_fire.py", tool, frames, f"{tool}.{extension}"]

    peers = {"optimizing_pillow": "Pillow", "pillow": "Pillow, `optimize=False`"}
    ours, *others = race(runs, *([fire(tool)] for tool in ("golrec", *peers)))
    work = "a clip: forest fire, 200×200 cells of 3 px, 300 frames"
    timed_row(work, ours, "matplotlib", once(fire("matplotlib")))
    size = Path("golrec.gif").stat().st_size
    for (tool, peer), measured in zip(peers.items(), others, strict=True):
        assert_same_pictures("golrec.gif", f"{tool}.gif")
        timed_row("the same", ours, peer, measured)
        theirs = Path(f"{tool}.gif").stat().st_size
        row("the same: size", f"{size:,} B", f"{peer}: {theirs:,} B", size / theirs)
    for extension in ("apng", "webp"):
        once(fire("golrec", extension=extension))
        other = Path(f"golrec.{extension}").stat().st_size
        row(f"the same as {extension}: size", f"{other:,} B", "its GIF", other / size)
    long = once(fire("golrec", 3000))
    row("the same: memory at 3,000 frames", long, "300 frames", long.megabytes / ours.megabytes)


def building(runs):
    names = SMALL_ANIMATIONS.split()
    entries = (
        f'[[animation]]\npattern = "{name}"\noutputs = ["built/{name}.gif"]\n' for name in names
    )
    Path("golrec.toml").write_text("\n".join(entries))
    separately = [[GOLREC, "export", name, "--gif", f"own/{name}.gif"] for name in names]
    built, exported = race(runs, [[GOLREC, "build", "--force"]], separately)
    assert all(
        path.read_bytes() == Path("own", path.name).read_bytes() for path in Path("built").iterdir()
    )
    timed_row("build of 20 animations", built, "20 exports", exported)
    idle, imports = race(3 * runs, [[GOLREC, "build"]], [IMPORTS])
    timed_row("build with nothing to do", idle, "imports", imports)


def terminal(runs):
    ways, frames = ("addch", "half", "block", "braille", "dots", "ascii"), 300
    rounds = [
        [in_terminal([PYTHON, HERE / "terminal_frames.py", way, frames]) for way in ways]
        for _ in range(runs)
    ]
    seconds = {way: statistics.median(r[n][0] for r in rounds) for n, way in enumerate(ways)}
    said = {
        way: f"{frames / seconds[way]:.0f} frames/s, {rounds[0][n][1] // frames:,} B/frame"
        for n, way in enumerate(ways)
    }
    row(
        "200×50 terminal, half",
        said["half"],
        f"addch: {said['addch']}",
        seconds["half"] / seconds["addch"],
    )
    for way in ways[2:]:
        print(f"| 200×50 terminal, {way} | {said[way]} | | |")


def scaling(runs):
    print("\n| Ten times the… | From | To |\n|---|---|---|")

    def soup(side, generations):
        return [
            *population_at("random", generations),
            "--size",
            f"{side}x{side}",
            "--edges",
            "infinite",
        ]

    pairs = {
        "cells: soup of 648² and 2048², 1,000 generations": (soup(648, 1000), soup(2048, 1000)),
        "generations: 648² soup, 1,000 and 10,000": (soup(648, 1000), soup(648, 10_000)),
        "generations: Gosper gun, 10^11 and 10^12": (
            population_at("gosper", 10**11),
            population_at("gosper", 10**12),
        ),
        "frames: 256×256 soup GIF, 300 and 3,000": [
            export("random", "256x256", 3, n, "-o", "a.gif") for n in (300, 3000)
        ],
        "pixels: soup GIF of 256² and 810² cells": [
            export("random", f"{n}x{n}", 3, 300, "-o", "a.gif") for n in (256, 810)
        ],
    }
    measure = cache(lambda command: race(min(runs, 3), [command])[0])
    for what, commands in pairs.items():
        small, large = (stated(measure(tuple(command))) for command in commands)
        print(f"| {what} | {small} | {large} |", flush=True)


def main():
    comparisons = (
        gifs,
        gif_sizes,
        video,
        memory,
        backwards,
        figures,
        clips,
        startup,
        slow_defaults,
        engines,
        hashlife,
        zooms,
        rules,
        envelopes,
        objects,
        census_memory,
        labels,
        building,
        previews,
    )
    sections = {each.__name__: each for each in (*comparisons, terminal, scaling, sites)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=", ".join(sections))
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(golrec.__file__).parent, quiet=1)
    print("| Work | golrec | Compared with | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in arguments.sections or sections:
            sections[name](arguments.runs)


if __name__ == "__main__":
    main()
