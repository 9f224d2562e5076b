"""Exports in which golrec chooses nearly everything: beside its imports, and its first release."""

import compileall
import os
import subprocess
from pathlib import Path

from measuring import GOLREC, HERE, PYTHON, race, timed_row, without_c

IMPORTS = [PYTHON, "-c", "import numpy, PIL.Image, typer"]
FIRST_RELEASE = "f9a2d82"
# The slowest at the first release, as `tests/lifewiki.py --sweep` finds them.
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


def release(runs):
    """LifeWiki's patterns are left out unless LIFEWIKI names a folder that holds them."""
    Path("release").mkdir()
    archive = subprocess.check_output(["git", "-C", HERE.parent, "archive", FIRST_RELEASE])
    subprocess.run(["tar", "-x", "-C", "release"], input=archive, check=True)
    compileall.compile_dir("release/golrec", quiet=1)
    folder = os.environ.get("LIFEWIKI")
    slowest = [next(Path(folder).rglob(name)) for name in SLOWEST] if folder else []
    for pattern in ("gosper", "acorn", *slowest):
        command = export(pattern)
        then = ["env", "PYTHONPATH=release", PYTHON, "-m", "golrec", *command[1:]]
        ours, slower, theirs = race(min(runs, 3), [command], [without_c(command)], [then])
        timed_row(f"`export {Path(pattern).name} --gif`", ours, "first release", theirs)
        timed_row("the same, without C", slower, "first release", theirs)
