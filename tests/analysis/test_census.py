"""The census, against the definition of an object run on the naive oracle."""

import json
import random
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from helpers import oracle

import golrec
from golrec.analysis import catalogue
from golrec.analysis.species import names
from golrec.jobs import census as census_job

HIGHLIFE = {"births": (3, 6)}


def counts(found):
    return Counter(each.name or each.apgcode for each in found.objects)


def soup(seed):
    rng = random.Random(seed)
    return [(x, y) for x in range(12) for y in range(12) if rng.random() < 0.45]


def shape(cells):
    return oracle.moved(cells, *(-min(axis) for axis in zip(*cells, strict=True)))


def cells_of(each, cells, rule):
    """The phase of its apgcode that lies in its box, in any of the eight directions."""
    first, (x, y, *size) = set(golrec.load(each.apgcode).cells()), each.bbox
    for phase in islice(oracle.generations(first, **rule), each.period):
        for _ in range(4):
            phase = {(-b, a) for a, b in phase}
            for way in (shape(phase), shape({(-a, b) for a, b in phase})):
                fits = [max(axis) + 1 for axis in zip(*way, strict=True)] == size
                if fits and oracle.moved(way, x, y) <= cells:
                    return oracle.moved(way, x, y)
    pytest.fail(f"{each} is not among the cells")


@pytest.mark.parametrize("start", [40, 400])
@pytest.mark.parametrize("seed", range(8))
def test_each_object_repeats_alone_and_does_the_same_in_the_pattern(seed, start):
    name, rule = ("HighLife", HIGHLIFE) if seed % 4 == 3 else ("Life", {})
    found = golrec.census(soup(seed), start=start, rule=name)
    cells, claimed = oracle.after(soup(seed), start, **rule), set()
    for each in found.objects:
        own = cells_of(each, cells, rule)
        assert own.isdisjoint(claimed)
        claimed |= own
        assert oracle.after(own, each.period, **rule) == oracle.moved(own, *each.velocity)
        runs = zip(oracle.generations(own, **rule), oracle.generations(cells, **rule), strict=True)
        assert all(alone <= together for alone, together in islice(runs, each.period + 1))
        assert name == "Life" or each.name is None
    assert (found.population, found.active) == (len(cells), len(cells - claimed))


@pytest.mark.parametrize(
    ("rle", "wanted"),
    [
        ("2ob2o$2ob2o!", {"block": 2}),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", {"blinker": 4}),
        ("o2bo$4o2$4o$o2bo!", {"xs12_raar": 1}),  # neither table stands alone
        ("2o$o2bo$2b2o!", {"aircraft carrier": 1}),
        ("2o$2o2$3b2o$3b2o!", {"block": 2}),
        ("bo$2bo$3o8$9b2o$9b2o!", {"glider": 1, "block": 1}),
    ],
)
def test_neighbours_are_split_only_where_each_part_stands_alone(rle, wanted):
    found = golrec.census(rle, start=0)
    named = {names().get(name, [name])[0]: count for name, count in wanted.items()}
    assert (counts(found), found.active) == (named, 0)


@pytest.mark.parametrize(
    "name", ["toad", "beacon", "pulsar", "pentadecathlon", "queen-bee-shuttle", "hwss", "loafer"]
)
def test_an_object_is_whole_in_every_phase(name):
    period = golrec.info(name).period
    phases = [golrec.census(name, start=start) for start in range(0, period, 1 + period // 8)]
    assert {(len(found.objects), found.active) for found in phases} == {(1, 0)}
    assert len({found.objects[0].apgcode for found in phases}) == 1
    assert phases[0].objects[0].period == period


def test_the_command_counts_where_a_pattern_settles(cli):
    lines = cli("census", "r-pentomino").stdout.splitlines()
    assert lines[0].startswith("Generation 1103") and lines[3].split()[:2] == ["8", "block"]
    facts = json.loads(cli("census", "glider", "--json").stdout)
    glider = {"name": "glider", "apgcode": "xq4_153", "kind": "spaceship", "period": 4}
    glider |= {"velocity": [1, 1], "bbox": [0, 0, 3, 3]}
    assert facts == {"generation": 0, "population": 5, "active": 0, "objects": [glider]}


@pytest.mark.parametrize("rle", ["3o$bo!", "4o!", "2o$o!", "3o$obo$obo!", "5o!"])
def test_a_lifespan_is_exact_by_cells(rle):
    run = list(islice(oracle.generations(golrec.load(rle).cells()), 200))
    first = next(n for n in range(198) if run[n] == run[n + 2])
    assert golrec.census(rle).generation == first


def test_a_gun_has_finished_gliders_and_active_cells():
    found = golrec.census("gosper", start=300)
    gliders = [each for each in found.objects if each.name == "glider"]
    assert len(gliders) == 10 and found.active > 20
    assert {each.velocity for each in gliders} == {(1, 1)}


@pytest.mark.parametrize(
    ("rule", "start"), [("Life", 135), ("Life", 132), ("Life", 222), ("B38/S23", 135)]
)
def test_a_census_does_not_depend_on_what_lies_far_away(rule, start, monkeypatch):
    monkeypatch.setattr(census_job, "_GENERATIONS", 40)
    far = ["blinker", "pond", "loaf", "boat", "tub", "beehive", "toad", "glider"]
    place = [{"pattern": name, "at": (1000, 100 * n)} for n, name in enumerate(far)]
    alone = golrec.census("r-pentomino", start=start, rule=rule)
    both = golrec.census(golrec.load("r-pentomino", place=place, rule=rule), start=start)
    near = [each for each in both.objects if each.bbox[0] < 500]
    assert sorted(near, key=repr) == sorted(alone.objects, key=repr)


def test_a_machine_is_one_object_with_its_ships():
    place = [{"pattern": "gosper", "at": (0, 0)}, {"pattern": "eater", "at": (38, 24)}]
    found = golrec.census(golrec.load("empty", place=place))
    assert [(each.kind, each.period) for each in found.objects] == [("oscillator", 30)]


def test_an_oscillator_is_whole_in_a_phase_that_looks_like_ash():
    code = "xp11_xg8k8x33x8k8gzw121ow111111wo121z33xfy6fx33zw25ak8022222208ka52zy633"
    for start in range(11):
        assert counts(golrec.census(code, start=start)) == {"Achim's p11": 1}


def test_many_cells_are_watched_in_patches_that_lose_no_object(monkeypatch):
    monkeypatch.setattr(catalogue, "_MOST_WATCHED", 150)
    names = ["tumbler", "loafer", "octagon", "figure-eight", "pentadecathlon", "copperhead"]
    place = [{"pattern": name, "at": (27 * n, 0)} for n, name in enumerate(names * 2)]
    found = golrec.census(golrec.load("empty", place=place), start=0)
    assert (sorted(counts(found).values()), found.active) == ([2] * 6, 0)


def test_an_object_larger_than_a_patch_is_found_by_the_patterns_period(monkeypatch):
    monkeypatch.setattr(catalogue, "_MOST_WATCHED", 150)
    boat = [(0, 0), *((n + 1, n) for n in range(100)), *((n, n + 1) for n in range(100))]
    (found,) = golrec.census(boat, start=0).objects
    assert found.apgcode.startswith("xs201_")


def test_an_object_across_the_edge_of_a_torus_is_one():
    for start in range(0, 40, 3):
        found = golrec.census("glider", size="10x10", edges="wrap", start=start)
        assert (counts(found), found.active) == ({"glider": 1}, 0)


def test_in_a_rule_without_neighbours_each_cell_is_an_object():
    assert len(golrec.census("block", rule="R1,C2,S0,B1,N@00").objects) == 4


def test_it_says_when_it_gives_up(monkeypatch):
    monkeypatch.setattr(census_job.Inventory.of.__func__, "__defaults__", (0,))
    with pytest.warns(UserWarning, match="gave up on .* at the limit of work"):
        assert golrec.census("random", start=3).active


@pytest.mark.parametrize(
    ("rule", "cause"), [("Star Wars", "two states"), ("B03/S23", "empty space")]
)
def test_other_rules_are_refused(rule, cause):
    with pytest.raises(golrec.GolrecError, match=cause):
        golrec.census("random", rule=rule)


def test_info_tells_a_clean_meal_from_a_wreck(cli):
    assert "glider (xq4_153)" in cli("info", "glider").stdout
    for x, verdict in ((9, "back in place"), (10, "lost 1 of the 1 object")):
        pieces = [{"pattern": "glider"}, {"pattern": "eater", "at": (x, 9)}]
        golrec.load("empty", place=pieces).save("a.rle")
        assert verdict in cli("info", "a.rle").stdout


@pytest.mark.parametrize("command", [["info"], ["census"], ["convert", "-"]])
def test_a_scenes_start_is_not_passed_over_in_silence(cli, command):
    Path("a.toml").write_text('pattern = "r-pentomino"\nstart = 100')
    name, *rest = command
    assert "--start 100" in cli(name, "a.toml", *rest).stderr
    assert cli(name, "a.toml", *rest, "--start", "100").stderr == ""


def test_a_plain_export_imports_nothing_about_objects():
    code = "import golrec, sys; golrec.export('gosper', 'a.gif'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = {name.removeprefix("golrec.") for name in done.stdout.split()}
    needed = {"classify", "extent", "findings", "loops", "populations", "survey", "watch"}
    of_analysis = {name.split(".")[1] for name in loaded if name.startswith("analysis.")}
    assert "survey" in of_analysis and of_analysis <= needed
    assert loaded.isdisjoint({"director.targets", "director.legend"})
