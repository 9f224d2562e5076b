"""The cost of a census, of `--objects`, and of labels."""

import json
from pathlib import Path

from measuring import GOLREC, race, row, timed_row

import golrec


def ash(side):
    """The census of a soup that has settled, with the number of its objects."""
    soup = golrec.load("random", size=f"{side}x{side}", edges="infinite", seed=1)
    soup.advance(60_000).save(f"ash{side}.rle")
    return [GOLREC, "census", f"ash{side}.rle", "--start", 60_000, "--json"]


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
