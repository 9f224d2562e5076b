"""Exports in which golrec chooses nearly everything."""

import os
from pathlib import Path

from measuring import GOLREC, PYTHON, race, timed_row, without_c

IMPORTS = [PYTHON, "-c", "import numpy, PIL.Image, typer"]
# Among the slowest, as `tests/lifewiki.py --sweep` finds them.
SLOWEST = ("vgun.rle", "42883m.rle")


def export(*arguments):
    return [GOLREC, "export", *arguments, "--gif", "out.gif"]


def startup(runs):
    ours, imports, wide = race(
        3 * runs,
        [export("gosper.txt")],
        [IMPORTS],
        [export("gosper", "--margin", "10^8", "--ticks", 5)],
    )
    timed_row("`export gosper.txt --gif out.gif`", ours, "imports", imports)
    timed_row("`export gosper --margin 10^8 --ticks 5`", wide, "the default export", ours)
    large, small = race(
        runs, *([export("glider", "--edges", "wrap", "--size", f"{n}x{n}")] for n in (20000, 2000))
    )
    timed_row("a glider on a 20000×20000 torus", large, "on 2000×2000", small)


def slow_defaults(runs):
    """LifeWiki's patterns are left out unless LIFEWIKI names a folder that holds them."""
    folder = os.environ.get("LIFEWIKI")
    slowest = [next(Path(folder).rglob(name)) for name in SLOWEST] if folder else []
    for pattern in ("acorn", *slowest):
        command = export(pattern)
        ours, slower = race(min(runs, 3), [command], [without_c(command)])
        timed_row(f"`export {Path(pattern).name} --gif`", ours, "without C", slower)
