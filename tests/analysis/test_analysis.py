"""What a pattern is found to be."""

from itertools import islice

import pytest
from helpers import oracle
from helpers.oracle import GLIDER, moved

import golrec
from golrec.analysis.findings import SETTLING, Kind
from golrec.jobs.info import describe


def built_in(name):
    return set(golrec.load(name).cells())


def findings(cells):
    return describe(oracle.as_text(cells), {}, None).findings


GOSPER, SHUTTLE = built_in("gosper"), built_in("queen-bee-shuttle")
# These lie in the path of the gun's gliders, and stay in it when moved along the diagonal.
EATER = {(37, 23), (37, 24), (38, 23), (39, 24), (39, 25), (39, 26), (40, 26)}
PAST_THE_EATER = moved(GLIDER, 48, 34)


def facing_guns(right_edge, down):
    return GOSPER | {(right_edge - x, y + down) for x, y in GOSPER}


def first_recurrence(cells):
    """The onset and the period, the naive way."""
    seen, run = {}, map(frozenset, oracle.generations(cells))
    while (now := next(run)) not in seen:
        seen[now] = len(seen)
    return seen[now], len(seen) - seen[now]


@pytest.mark.parametrize("given", [{"engine": "hashlife"}, {"max_world": 20_000}])
def test_findings_depend_on_the_pattern_alone(given):
    found = describe("r-pentomino", given, None).findings
    assert found.onset == 1103 and found == describe("r-pentomino", {}, None).findings


@pytest.mark.parametrize(
    "cells",
    [GOSPER | EATER, GOSPER | moved(EATER, 80, 80), facing_guns(120, 0)],
    ids=["near eater", "far eater", "streams that annihilate"],
)
def test_a_machine_that_warms_up_is_an_oscillator_and_loops(cells):
    found, (onset, period) = findings(cells), first_recurrence(cells)
    assert (found.kind, found.onset, found.period) == (Kind.OSCILLATOR, onset, period)
    report = golrec.export(oracle.as_text(cells), "out.gif", cell=1)
    assert report.loop and report.ticks == period and report.start >= onset


@pytest.mark.parametrize(
    ("cells", "period"),
    [(GOSPER | EATER | PAST_THE_EATER, 30), (facing_guns(120, 30), 60)],
    ids=["a glider past the eater", "one stream arrives first"],
)
def test_a_machine_whose_first_ships_escape_is_a_gun_and_loops(cells, period):
    found = findings(cells)
    assert (found.kind, found.period) == (Kind.GUN, period)
    report = golrec.export(oracle.as_text(cells), "out.gif", cell=1)
    run = islice(oracle.generations(cells), report.start, report.start + 3 * period)
    seen = [oracle.within(now, report.view) for now in run]
    assert report.loop and seen[report.ticks :] == seen[: -report.ticks]


@pytest.mark.parametrize(
    "cells",
    [
        {(x, 0) for x in range(10)},
        SHUTTLE | moved({(x, 0) for x in range(10)}, 0, 30),
        SHUTTLE | moved({(0, 0), (1, 0), (2, 0), (1, 1)}, 0, 30),
        SHUTTLE | moved(EATER, 0, 20) | moved(GLIDER, 23, 29),
        SHUTTLE | moved(GLIDER, 30, 20),
        GOSPER | EATER | moved(built_in("r-pentomino"), -150, 100),
    ],
    ids=[
        "a pentadecathlon's seed",
        "that seed beside a shuttle",
        "a traffic light's seed beside a shuttle",
        "a glider that is eaten beside a shuttle",
        "a glider that leaves a shuttle",
        "a methuselah beside a machine",
    ],
)
def test_what_burns_down_or_flies_apart_is_no_machine(cells):
    assert findings(cells).kind in SETTLING


@pytest.mark.parametrize("seed", range(4))
def test_a_soup_on_a_board_is_no_machine(seed):
    assert describe("random", {"size": "16x16", "seed": seed}, None).findings.kind in SETTLING


def test_a_gun_is_sure_at_once_unless_a_stray_ship_may_hit_it():
    clean, leaving = (
        findings(GOSPER),
        findings(GOSPER | moved({(-x, -y) for x, y in GLIDER}, -9, -9)),
    )
    assert (clean.kind, leaving.kind) == (Kind.GUN, Kind.GUN)
    assert clean.searched < 500 and leaving.searched > 2000


@pytest.mark.parametrize(
    ("name", "period"), [("blinker-puffer", 8), ("backrake", 8), ("pufferfish", 12)]
)
def test_a_puffers_period_is_the_least_with_which_its_trail_moves(name, period):
    found = describe(name, {}, None).findings
    assert (found.period, max(map(abs, found.velocity))) == (period, period // 2)
    cells, (dx, dy) = oracle.after(built_in(name), 100), found.velocity
    assert moved(cells, dx, dy) <= oracle.after(cells, period)
    assert not moved(cells, dx // 2, dy // 2) <= oracle.after(cells, period // 2)
