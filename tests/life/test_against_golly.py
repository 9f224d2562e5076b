"""Cells, not just counts, compared with Golly's own engines."""

import base64
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers.decoders import decode
from helpers.golly import by_golly, golly_patterns, states_of

import golrec
from golrec.jobs.convert import convert
from golrec.life.rules.larger_than_life import LargerThanLife
from golrec.life.rules.lifelike import LifeLike
from golrec.life.world import run_to

LETTERS = ["", "ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz", "ceaiknjqry", "ceaikn", "ce", ""]
BOARDS = (
    "P13,9 T13,9 T50,53 T13+4,9 T13,9-2 T0,9 T13,0 P0,9 P13,0 "
    "K13*,9 K13,9* K14*+1,9 K13,10*+1 K13*+1,9 C13,9 S11 S50"
)


def digits(rng, least, most=8):
    return "".join(str(n) for n in range(least, most + 1) if rng.random() < 0.4)


def lettered(rng, least):
    def letters(n):
        chosen = "".join(letter for letter in LETTERS[n] if rng.random() < 0.5)
        return rng.choice(["", "-"]) + chosen if chosen else ""

    return "".join(f"{n}{letters(n)}" for n in range(least, 9) if rng.random() < 0.6)


def map_rule(rng, size):
    table = bytes([rng.randrange(128)]) + rng.randbytes(size - 1)
    return "MAP" + base64.b64encode(table).decode().rstrip("=")


FAMILIES = {
    "life-like": lambda rng: f"B{digits(rng, 1)}/S{digits(rng, 0)}",
    "isotropic": lambda rng: f"B{lettered(rng, 1)}/S{lettered(rng, 0)}",
    "von neumann": lambda rng: f"B{digits(rng, 1, 4)}/S{digits(rng, 0, 4)}V",
    "hexagonal": lambda rng: f"B{digits(rng, 1, 6)}/S{digits(rng, 0, 6)}H",
    "map": lambda rng: map_rule(rng, rng.choice([64, 4])),
    # QuickLife 3.3 reads a hexagonal MAP upside down, unlike Golly's help and its other engine.
    "map generations": lambda rng: (
        map_rule(rng, rng.choice([64, 16, 4])) + rng.choice(["/2", "/5"])
    ),
    "generations": lambda rng: (
        f"{digits(rng, 0)}/2{digits(rng, 3)}/{rng.choice([3, 4, 5, 9, 30, 256])}"
    ),
    "isotropic generations": lambda rng: (
        f"{lettered(rng, 0)}/{lettered(rng, 1)}/{rng.randint(3, 6)}"
    ),
    "hexagonal generations": lambda rng: f"{digits(rng, 0, 6)}/2{digits(rng, 3, 6)}/4H",
}


@pytest.mark.parametrize("board", ["", *BOARDS.split()])
@pytest.mark.parametrize("family", FAMILIES)
def test_rules_and_boards(program, family, board):
    rng = random.Random(family + board)
    for _ in range(2 if board else 12):
        rule = FAMILIES[family](rng) + (board and ":" + board)
        rows = ["".join(rng.choice("bo") for _ in range(8)) for _ in range(7)]
        header = rng.choice(["x = 8, y = 7", "x = 0, y = 0", "#CXRLE Pos=-3,-4\nx = 8, y = 7"])
        Path("in.rle").write_text(f"{header}, rule = {rule}\n{'$'.join(rows)}!\n")
        algorithm = "Generations" if "generations" in family else "QuickLife"
        wanted, spelled = by_golly(program("bgolly"), "in.rle", 37, algorithm)
        assert states_of(golrec.load("in.rle").advance(37)) == wanted, rule
        assert golrec.load("in.rle").rule == golrec.load("o!", rule=spelled).rule


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("extension", [".rle", ".cells", ".lif", ".mc"])
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S23:T150,90"])
def test_golly_reads_what_golrec_writes(program, extension, rule):
    rule = "B3/S23" if extension == ".cells" else rule
    convert("acorn", Path(f"out{extension}"), {"start": 700, "rule": rule})
    algorithm = "HashLife" if extension == ".mc" else "QuickLife"
    wanted, _ = by_golly(
        program("bgolly"), f"out{extension}", 764 if extension in (".rle", ".mc") else 64, algorithm
    )
    assert states_of(golrec.load("acorn", rule=rule).advance(764)) == wanted


def test_a_macrocell_lies_where_golly_puts_it(program):
    # On a board with dead edges, a cell out of place changes what happens.
    Path("in.rle").write_text("#CXRLE Pos=1,2\nx = 3, y = 3, rule = B3/S23:P12,12\nb2o$2o$bo!\n")
    subprocess.run(
        [program("bgolly"), "-a", "HashLife", "-m", "0", "-o", "out.mc", "in.rle"], check=True
    )
    assert golrec.load("out.mc").cells() == golrec.load("in.rle").cells()


def test_a_galaxy_of_metapixels_is_shown_changing_with_no_options(program, speedups):
    [path] = golly_patterns(program("bgolly")).rglob("metapixel-galaxy.mc.gz")
    report = golrec.export(path, "out.gif")
    first, *_, last = (picture[..., 1] for picture, _ in decode("out.gif"))
    assert np.count_nonzero(first != last) > first.size / 10
    generation = str(report.ticks - 1)
    command = [program("bgolly"), "-a", "HashLife", "-m", generation, "-i", generation, path]
    population = subprocess.check_output(command, text=True).split()[-1].replace(",", "")
    assert golrec.load(path).advance(report.ticks - 1).population == int(population)


def algorithm_for(rule, path):
    if not isinstance(rule, LifeLike):
        return "Larger than Life" if isinstance(rule, LargerThanLife) else "RuleLoader"
    return (
        "Generations" if rule.states > 2 else "HashLife" if ".mc" in path.suffixes else "QuickLife"
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_gollys_own_patterns_load_correctly_or_are_refused(program):
    bgolly, loaded = program("bgolly"), 0
    folder = golly_patterns(bgolly)
    for path in sorted(folder.rglob("*.*")):
        if path.stat().st_size > 40_000:
            continue  # these would take most of the time
        try:
            state = golrec.load(path)._pattern
        except golrec.GolrecError as error:
            assert re.search("not supported|zip archive holds|a script|has B0", str(error))
            continue
        if path.suffix == ".zip" or state.rule.reach > 100:
            continue  # bgolly opens no archive, and the widest rules are slow
        steps = 0 if state.body.population > 10**6 else 8
        end = state.generation + steps
        command = [bgolly, "-a", algorithm_for(state.rule, path), "-s", f"{folder.parent}/Rules/"]
        command += ["-i", "8", "-m", str(end), path]
        said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        assert run_to(state, end).body.population == int(said.split()[-1].replace(",", "")), (
            path.name
        )
        loaded += 1
    assert loaded > 250


def test_the_breeder_far_ahead(program):
    breeder = next(golly_patterns(program("bgolly")).rglob("breeder.lif"))
    assert golrec.load(breeder).advance(2**20).population == 1_432_547_841
