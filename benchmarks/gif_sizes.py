"""The sizes of golrec's GIFs, against what `gifsicle -O3 --careful` makes of them."""

import statistics
import subprocess
import tempfile
import warnings
from pathlib import Path

import golrec

GIFSICLE = "gifsicle -O3 --careful"  # without --careful, some decoders fail on what it writes
CLASSICS = (
    "acorn beacon beehive blinker block boat clock copperhead diehard eater figure-eight galaxy "
    "glider gosper hwss loaf loafer lwss mwss octagon pentadecathlon pi-heptomino pond "
    "puffer-train pulsar queen-bee-shuttle r-pentomino simkin switch-engine thunderbird toad tub "
    "tumbler"
)
LOOKS = {
    "trails": {"trails": 6},
    "circles": {"shape": "circle"},
    "rounded cells": {"shape": "rounded"},
    "mono": {"theme": "mono"},
    "lifewiki": {"theme": "lifewiki"},
}


def size_and_best(path):
    best = subprocess.run([*GIFSICLE.split(), path], capture_output=True, check=True).stdout
    return Path(path).stat().st_size, len(best)


def sizes(pattern, **look):
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        path = Path(scratch, "ours.gif")
        golrec.export(pattern, path, **look)
        return size_and_best(path)


def ratio(pair):
    return pair[0] / pair[1]


def row(work, pair):
    print(f"| {work} | {pair[0]:,} B | gifsicle: {pair[1]:,} B | {ratio(pair):.3f} |", flush=True)


def summary(work, pairs):
    worst = max(pairs, key=lambda name: ratio(pairs[name]))
    row(f"{work}: the worst of {len(pairs)} ({worst})", pairs[worst])
    print(f"| the same: the median | | | {statistics.median(map(ratio, pairs.values())):.3f} |")


def gif_sizes(_runs):
    """Sizes are the same in every run."""
    patterns = CLASSICS.split()
    summary("default GIFs of classic patterns", {name: sizes(name) for name in patterns})
    summary(
        "with trails, shapes and themes",
        {f"{name}, {look}": sizes(name, **LOOKS[look]) for name in patterns for look in LOOKS},
    )
    row("the default `random` GIF", sizes("random"))
