"""bgolly as the reference."""

import re
import subprocess
from pathlib import Path

import pytest


def golly_patterns(bgolly):
    folder = Path(bgolly).resolve().parents[1] / "share/golly/Patterns"
    if not folder.is_dir():
        pytest.skip("Golly's Patterns folder is not beside bgolly")
    return folder


def by_golly(bgolly, path, generations, algorithm="QuickLife"):
    """The states that Golly reaches, read without golrec and moved to the origin, and the rule."""
    command = [bgolly, "-a", algorithm, "-m", str(generations), "-o", "golly.rle", path]
    command[1:1] = ["-s", f"{golly_patterns(bgolly).parent}/Rules/"] * (algorithm == "RuleLoader")
    subprocess.run(command, check=True, capture_output=True)
    header, body = Path("golly.rle").read_text().split("\n", 1)
    states, x, y = {}, 0, 0
    for count, symbol in re.findall(r"(\d*)([p-y]?[A-X]|[bo.$])", body.replace("\n", "")):
        count = int(count or 1)
        if symbol == "$":
            x, y = 0, y + count
            continue
        state = {"b": 0, ".": 0, "o": 1}.get(symbol, ord(symbol[-1]) - 64)
        state += 24 * (ord(symbol[0]) - ord("o")) * (len(symbol) - 1)
        states |= {(x + n, y): state for n in range(count if state else 0)}
        x += count
    return states, header.partition("rule = ")[2]


def states_of(pattern):
    array = pattern.to_array()
    return {(int(x), int(y)): int(array[y, x]) for y, x in zip(*array.nonzero(), strict=True)}
