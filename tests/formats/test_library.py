"""Each built-in pattern is what its description claims.

The oracle runs the generations that show it. Only the long way there is left to golrec.
"""

import re
import subprocess
import sys
from itertools import islice

import pytest
from helpers import oracle

import golrec
from golrec.formats.generated import built_in
from golrec.jobs.info import describe

REQUIRED = (
    "block beehive boat tub blinker toad beacon pulsar pentadecathlon glider lwss mwss hwss "
    "gosper simkin r-pentomino diehard acorn"
)


def first_return(cells):
    for period, later in enumerate(islice(oracle.generations(cells), 1, 40), 1):
        dx, dy = (b - a for a, b in zip(min(cells), min(later), strict=True))
        if oracle.moved(cells, dx, dy) == later:
            return period, dx, dy
    return None


def test_list_shows_the_classics(cli):
    names = [line.split()[0] for line in cli("list").stdout.splitlines()]
    assert set(REQUIRED.split()) <= set(names)
    assert len(names) >= 30


@pytest.mark.parametrize("name", built_in())
def test_the_description_is_true(name):
    pattern = golrec.load(name)
    cells = set(pattern.cells())
    description = describe(name, {}, None)
    claim = description.pattern.credits.comments[0].partition(":")[0].lower()
    kind, number = claim.split(",")[0], int([1, *re.findall(r"\d+", claim)][-1])
    assert description.findings.kind == kind
    if kind in ("still life", "oscillator"):
        assert first_return(cells) == (number, 0, 0)
    elif kind == "spaceship":
        period, dx, dy = first_return(cells)
        assert max(abs(dx), abs(dy)) * number == period
        assert ("diagonal" in claim) == (abs(dx) == abs(dy))
        assert description.findings.words() == claim
    elif kind == "gun":
        first, second = (oracle.after(cells, laps * number) for laps in (2, 3))
        assert first < second
        assert description.findings.period == number
    elif kind == "methuselah":
        run = list(islice(oracle.generations(pattern.advance(number - 1).cells()), 91))
        counts = [(len(now), len(now & later)) for now, later in zip(run, run[30:], strict=False)]
        assert counts[0] != counts[6] and counts[1:-6] == counts[7:]
        assert ("dies" in claim) == (not run[-1])
        assert description.findings.words() == claim
    else:
        # The front of a puffer, deep enough to hold its engine, returns displaced.
        (dx, dy), before = description.findings.velocity, pattern.advance(4 * number).cells()
        front = sorted(before, key=lambda cell: cell[0] * dx + cell[1] * dy)[-40:]
        assert oracle.moved(front, dx, dy) <= oracle.after(before, number)
        assert description.findings.period == number


def test_a_built_in_pattern_imports_no_reader_but_its_own():
    code = "import golrec, sys; golrec.load('gosper'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    imported = {name.removeprefix("golrec.formats.") for name in done.stdout.split()}
    spared = "archive dblife lif macrocell mcell picture informal.pipeline charset_normalizer"
    assert "informal.coordinates" in imported and imported.isdisjoint(spared.split())
