"""The cost of a census in time and memory, of `--objects`, and of labels."""

import json
from pathlib import Path

from measuring import GOLREC, race, row, timed_row

import golrec


def ash(side):
    """The census of a soup that has settled, with the number of its objects."""
    soup = golrec.load("random", size=f"{side}x{side}", edges="infinite", seed=1)
    soup.advance(60_000).save(f"ash{side}.rle")
    return [GOLREC, "census", f"ash{side}.rle", "--start", 60_000, "--json"]


def blocks(side):
    """A file of so many blocks a side, four cells apart."""
    line = "2o2b" * side
    Path(f"blocks{side}.rle").write_text("x = 0, y = 0\n" + f"{line}$\n{line}3$\n" * side + "!")
    return f"blocks{side}.rle"


def census_memory(runs):
    """Bytes a cell beyond those of one block, against a ceiling of 300."""
    for command in ("info", "census"):
        for side in (224, 707):
            one, many = race(runs, *([[GOLREC, command, blocks(n)]] for n in (1, side)))
            each = (many.megabytes - one.megabytes) * 1.024e6 / (4 * side**2)
            work = f"`{command}` of {4 * side**2:,} cells in blocks"
            row(work, f"{many}, {each:.0f} bytes a cell", "300 bytes", each / 300)


def objects(runs):
    soup = ["random", "--size", "16x16", "--edges", "infinite"]
    started, *soups = race(
        runs,
        [[GOLREC, "census", "block"]],
        *([[GOLREC, "census", *soup, "--seed", seed]] for seed in range(10)),
    )
    slowest = max(soups)
    timed_row("census of a 16×16 soup, the slowest of 10", slowest, "a block", started)
    small, large = race(runs, [ash(600)], [ash(2056)])
    few, many = (len(json.loads(each.output)["objects"]) for each in (small, large))
    ratio = (large.seconds - started.seconds) / (small.seconds - started.seconds)
    row(f"census of {many:,} objects, beyond start-up", large, f"{few:,}: {small}", ratio)
    acorn = [GOLREC, "export", "acorn", "--gif", "out.gif"]
    colored, plain = race(runs, [[*acorn, "--objects"]], [acorn])
    timed_row("`export acorn --objects`", colored, "without", plain)


def labels(runs):
    marks = (
        f'{{ text = "Label {n}", box = [{n % 6 * 16 - 44}, {n // 6 * 10 - 26}, 3, 3] }}'
        for n in range(36)
    )
    Path("labels.toml").write_text(
        f'pattern = "random"\nsize = "96x64"\nwidth = 960\nmark = [{", ".join(marks)}]'
    )
    export = [GOLREC, "export", "--ticks", 30, "-o", "a.gif"]
    labelled, bare = race(
        runs, [[*export, "labels.toml"]], [[*export, "random", "--size", "96x64", "--width", 960]]
    )
    timed_row("36 labels that stand still on a soup, 30 frames", labelled, "no labels", bare)
