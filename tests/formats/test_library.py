"""Each built-in pattern is what its description claims, and is found by its names.

The oracle runs short periods. Long runs and other rules are golrec's, and bgolly confirms them.
"""

import hashlib
import re
import subprocess
import sys
from fractions import Fraction
from itertools import islice, pairwise, product
from math import ceil, lcm
from pathlib import Path

import pytest
from helpers import oracle
from helpers.golly import by_golly, states_of

import golrec
from golrec.formats import library
from golrec.formats.library import built_in, built_ins, canonical_name
from golrec.jobs.lists import pattern_list

DESCRIBED = [each for each in built_ins() if each.description]
FIRST_33 = (
    "acorn beacon beehive blinker block boat clock copperhead diehard eater figure-eight galaxy "
    "glider gosper hwss loaf loafer lwss mwss octagon pentadecathlon pi-heptomino pond "
    "puffer-train pulsar queen-bee-shuttle r-pentomino simkin switch-engine thunderbird toad tub "
    "tumbler"
)
GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
SMOKE_SETTLES = 5600  # generations, for the puffer train
SIGNS = list(product((1, -1), repeat=2))


def of_kind(*kinds, in_life=True):
    chosen = [each for each in built_ins() if each.kind in kinds and bool(each.rule) != in_life]
    return pytest.mark.parametrize("entry", chosen, ids=[each.short_name for each in chosen])


def cells_of(entry, generation=0):
    return set(golrec.load(entry.short_name).advance(generation).cells())


def number_of(entry):
    """The period or the generation that is claimed."""
    return int([1, *re.findall(r"\d+", entry.claims)][-1])


def shifts_of(entry):
    """Each way in which it may move in a period, at the speed that is claimed."""
    speed = re.search(r"(?:\((\d),(\d)\)|(\d?))c(?:/(\d+))? (\w+)", entry.claims)
    if not speed:
        return {(0, 0)}
    fast = int(speed[1] or speed[3] or 1)
    slow = {"orthogonal": 0, "diagonal": fast, "oblique": int(speed[2] or 0)}[speed[5]]
    a, b = (Fraction(each * number_of(entry), int(speed[4] or 1)) for each in (fast, slow))
    assert a.denominator == b.denominator == 1
    return {(int(x * sx), int(y * sy)) for x, y in ((a, b), (b, a)) for sx, sy in SIGNS}


def at_origin(cells):
    x, y = min(cells)
    return oracle.moved(cells, -x, -y)


def first_return(cells, longest):
    for period, later in enumerate(islice(oracle.generations(cells), 1, longest + 1), 1):
        dx, dy = (b - a for a, b in zip(min(cells), min(later), strict=True))
        if len(later) == len(cells) and oracle.moved(cells, dx, dy) == later:
            return period, (dx, dy)
    return None, None


def populations(program, entry, generations, step, algorithm="QuickLife"):
    golrec.load(entry.short_name).save("it.rle")
    options = "-a", algorithm, "-m", str(generations), "-i", str(step)
    command = [program("bgolly"), *options, "it.rle"]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [int(count.replace(",", "")) for count in re.findall(r"(?m)^[\d,]+: (\S+)$", printed)]


def test_every_kind_is_checked_below():
    assert {each.kind for each in built_ins() if not each.rule} == {
        *("Still life", "Eater", "Oscillator", "Spaceship", "Gun", "Puffer", "Rake", "Breeder"),
        *("Growth", "Sawtooth", "Methuselah", "Transient", "Reflector"),
    }
    others = {each.kind for each in built_ins() if each.rule}
    assert others == {"Oscillator", "Spaceship", "Replicator"}


@of_kind("Still life", "Eater", "Oscillator", "Spaceship")
def test_it_repeats(entry):
    period, shift = first_return(cells_of(entry), number_of(entry))
    assert period == number_of(entry) and shift in shifts_of(entry)


@of_kind("Eater")
def test_it_eats_a_glider(entry):
    cells = cells_of(entry)
    for lane, (sx, sy) in product(sorted(range(-14, 15), key=abs), SIGNS):
        glider = {(sx * (x + lane - 26) + 3, sy * (y - 26) + 3) for x, y in GLIDER}
        if set(golrec.load(list(cells | glider)).advance(160).cells()) == cells:
            break
    assert oracle.after(cells | glider, 160) == cells


@of_kind("Reflector")
def test_it_turns_a_glider(entry):
    before = cells_of(entry)
    after = oracle.after(before, 400)
    coming, going = (first_return(glider, 4)[1] for glider in (before - after, after - before))
    assert len(before - after) == len(after - before) == 5
    assert coming[0] * going[0] + coming[1] * going[1] == {90: 0, 180: -2}[number_of(entry)]


@of_kind("Gun")
def test_it_fires(entry):
    period = number_of(entry)
    first, *later = islice(oracle.generations(cells_of(entry, 2 * period)), period + 1)
    assert [first < each for each in later] == [False] * (period - 1) + [True]
    ships = later[-1] - first
    flown = oracle.after(ships, 40)
    assert len(flown) == len(ships) and flown.isdisjoint(ships)


@of_kind("Puffer", "Rake")
def test_it_moves_on_and_leaves_as_much_each_period(entry, program):
    period = number_of(entry)
    lap = lcm(period, 6)  # which brings blinkers and pulsars back too
    start = lap * ceil(SMOKE_SETTLES / lap)
    first, second, third = populations(program, entry, start + 2 * lap, lap)[-3:]
    assert third - second == second - first > 0
    pattern = golrec.load(entry.short_name).advance(start)
    before, after = set(pattern.cells()), set(pattern.advance(period).cells())
    assert len(before) == first
    moved = max(len(oracle.moved(before, *shift) & after) for shift in shifts_of(entry))
    assert moved > len(before) / 2


@of_kind("Breeder", "Growth")
def test_it_grows(entry, program):
    quadratic = "quadratic" in entry.claims
    _, *counts = populations(program, entry, 4 * 16384, 16384, "HashLife")
    early, late = counts[1] - counts[0], counts[3] - counts[1]
    assert early > 0 and late / early == pytest.approx(4 if quadratic else 2, rel=0.25)


@of_kind("Sawtooth")
def test_its_population_comes_back(entry, program):
    counts = populations(program, entry, number_of(entry), 1)
    assert counts[0] == counts[-1] == min(counts) < max(counts) / 2


@of_kind("Methuselah", "Transient")
def test_it_settles(entry, program):
    """From then on as many cells are alive, and as many stay in place, as a lap later."""
    lifespan, lap = number_of(entry), 60  # which the periods of all common ash divide

    def is_settled(pattern):
        laps = [set(pattern.advance(n * lap).cells()) for n in range(3)]
        return len({(len(now), len(now & later)) for now, later in pairwise(laps)}) == 1

    before = golrec.load(entry.short_name).advance(lifespan - 1)
    ash = before.advance(1)
    assert is_settled(ash) and not is_settled(before)
    assert populations(program, entry, lifespan, lifespan)[-1] == ash.population
    assert ("dies" in entry.claims) == (ash.population == 0)
    assert (entry.kind == "Methuselah") == (lifespan >= 100)
    assert re.findall(r"become (\d+)", entry.description) in ([], [str(ash.population)])


@of_kind("Oscillator", "Spaceship", "Replicator", in_life=False)
def test_it_repeats_in_another_rule(entry, program):
    pattern, period = golrec.load(entry.short_name), number_of(entry)
    golrec.load(entry.short_name).save("it.rle")
    algorithms = {"WireWorld": "RuleLoader", "Brian's Brain": "Generations"}
    algorithm = "Larger than Life" if "," in entry.rule else algorithms.get(entry.rule, "QuickLife")
    later, _ = by_golly(program("bgolly"), "it.rle", period, algorithm)
    run = [pattern]
    run += (run[-1].advance(1) for _ in range(period))
    first, *others = map(states_of, run)
    assert later == others[-1]
    if entry.kind == "Replicator":
        copies = [xy for xy in product(range(20), repeat=2) if oracle.moved(first, *xy) <= {*later}]
        assert len(later) == len(copies) * len(first) > len(first)
    else:
        assert others.index(first) == period - 1
        (x, y, _, _), (later_x, later_y, _, _) = pattern.bbox, run[-1].bbox
        assert (later_x - x, later_y - y) in shifts_of(entry)


def test_a_count_of_cells_is_true():
    counted = [(each, re.search(r"(\d+) cells", each.description)) for each in DESCRIBED]
    claimed = {each.short_name: int(count[1]) for each, count in counted if count}
    assert claimed and claimed == {name: golrec.load(name).population for name in claimed}


def test_an_apgcode_is_that_of_its_pattern():
    for entry in (each for each in built_ins() if each.apgcode and each.rle):
        coded = golrec.load(entry.apgcode)
        turns = [each.turn(90 * n) for each in (coded, coded.flip("x")) for n in range(4)]
        shapes = {frozenset(at_origin(each.cells())) for each in turns}
        phases = islice(oracle.generations(cells_of(entry)), number_of(entry))
        assert any(at_origin(phase) in shapes for phase in phases), entry.short_name


def test_every_name_that_the_census_gives_loads_that_object():
    objects = [each for each in built_ins() if each.apgcode and number_of(each) <= 8]
    place = [{"pattern": each.names[0], "at": (n * 150, 0)} for n, each in enumerate(objects)]
    found = golrec.census(golrec.load("empty", place=place), start=0).objects
    names = {each.apgcode: each.name for each in found}
    # In a crowd, one that is all still lifes in this phase is counted as those.
    for entry in (each for each in objects if each.apgcode not in names):
        names |= {o.apgcode: o.name for o in golrec.census(entry.names[0], start=0).objects}
    assert names == {each.apgcode: each.names[0] for each in objects}


def test_the_first_33_keep_their_cells():
    names = FIRST_33.split()
    cells = repr([golrec.load(name).cells() for name in names])
    assert hashlib.sha256(cells.encode()).hexdigest()[:16] == "9baa40559588c17b"
    assert [*map(canonical_name, names)] == names


def test_a_name_belongs_to_one_pattern_and_a_short_name_is_safe():
    for entry in built_ins():
        assert {canonical_name(name) for name in entry.names} == {entry.short_name}
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", entry.short_name)
    keys = sorted(key for entry in built_ins() for key in {*entry.name_keys})
    assert [key for key, following in pairwise(keys) if key == following] == []
    assert not any(map(built_in, ["", "-", "random", "empty", "spaceship", "a/glider", "bo$!"]))


@pytest.mark.parametrize("name", ["Kok's galaxy", "KOKS_GALAXY", "kok’s-galaxy", "koksgalaxy"])
def test_spelling_does_not_count(name):
    assert golrec.load(name).cells() == golrec.load("galaxy").cells()


def test_a_file_wins_over_a_name():
    Path("snark").write_text("3o!")
    assert golrec.load("snark").population == 3 < golrec.load("Sn_ark").population


def test_a_built_in_pattern_imports_no_reader_but_its_own():
    code = "import golrec, sys; golrec.load('gosper'); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    imported = {name.removeprefix("golrec.formats.") for name in done.stdout.split()}
    spared = "archive dblife lif macrocell mcell picture informal charset_normalizer"
    assert "library" in imported and imported.isdisjoint(spared.split())


def test_one_name_parses_one_line(monkeypatch):
    parsed, parse = [], library.BuiltIn.from_line
    monkeypatch.setattr(library.BuiltIn, "from_line", lambda x: parsed.append(x) or parse(x))
    built_ins.cache_clear()
    golrec.export("gosper", "a.gif")
    assert len(set(parsed)) == 1


@pytest.mark.parametrize(
    ("word", "meant"),
    [("sir robbin", "sir-robin"), ("gospergun2", "gosper"), ("gun", "gosper"), ("randm", "random")],
)
def test_a_near_miss_gets_a_suggestion(word, meant):
    with pytest.raises(golrec.GolrecError, match=f"did you mean {meant}\\?"):
        golrec.load(word)


def test_a_near_miss_of_a_file_gets_the_file():
    Path("snarks.rle").write_text("3o!")
    with pytest.raises(golrec.GolrecError, match=r"did you mean snarks\.rle"):
        golrec.load("snarkz.rle")


def test_names_serve_in_scenes_and_manifests(cli):
    Path("golrec.toml").write_text(
        '[[animation]]\npattern = "Figure 8"\noutputs = ["{name}.png"]\n'
        'place = [{pattern = "Canada_Goose", at = [30, 0]}]\nmark = [{on = "canada-goose"}]\n'
    )
    cli("build")
    assert Path("figure-eight.png").exists()


@pytest.mark.parametrize(
    ("typed", "first"),
    [("pi", "pi-heptomino"), ("Kok's", "galaxy"), ("eater", "eater"), ("sir r", "sir-robin")],
)
def test_part_of_any_name_is_completed(typed, first):
    assert library.completions(typed)[0] == first


def test_the_list_has_them_all_by_kind(cli):
    text = cli("list").stdout
    assert {each.short_name for each in built_ins()} <= set(re.split(r"[\s,]+", text))
    assert max(map(len, text.splitlines())) <= 80 and len(DESCRIBED) >= 200
    assert text.index("\nGun (") < text.index("\n  gosper ") < text.index("\nPuffer (")


@pytest.mark.parametrize(
    ("words", "among", "not_among"),
    [
        ("guns", "ak94", "glider"),
        ("still life", "block", "blinker"),
        ("p3", "pulsar", "gosper"),
        ("30", "gosper", "30p25"),
        ("GOSPER", "centinal", "simkin"),
        ("c/7", "loafer", "lwss"),
        ("highlife", "bomber", "b-52-bomber"),
    ],
)
def test_the_list_is_searched(words, among, not_among):
    names = re.findall(r"(?m)^  (\S+) ", pattern_list(words))
    assert among in names and not_among not in names


def test_a_search_in_vain_says_what_to_try(cli):
    assert "try weekender, a kind" in cli("list", "week", "endr", status=2).stderr
    assert "takes no WORD" in cli("list", "gun", "--themes", status=2).stderr
