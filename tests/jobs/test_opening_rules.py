"""Rule files, LifeHistory and Golly's other formats, as a user meets them."""

import io
import random
import subprocess
import warnings
import zipfile
from pathlib import Path

import pytest
from helpers.golly import by_golly, states_of

import golrec
from golrec.jobs.load import load_pattern
from golrec.jobs.request import request_for
from golrec.util import limits
from golrec.util.errors import GolrecWarning
from golrec.util.files import reading_only_within

pytestmark = pytest.mark.filterwarnings("error::golrec.util.errors.GolrecWarning")

# A cell in state 1 moves east, and leaves one in state 2 behind.
EAST = """@RULE East
@TABLE
n_states:3
neighborhood:oneDimensional
symmetries:none
var a={0,1,2}
var b={a}
0,1,a,1
1,a,b,2
"""
WEST = EAST.replace("0,1,a,1", "0,a,1,1")
DOT = "x = 1, y = 1, rule = East\nA!\n"
GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
MARKED = "#CXRLE Pos=-2,0\nx = 5, y = 4, rule = LifeHistory\nD2.A$3.BC$2.2AE$D!\n"
MCELL = "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 11x10\n#WRAP 0\n#D Hi\n#L .A$..A$\n#L 3A\n"
MACROCELL = "[M2]\n#R WireWorld\n1 0 1 2 3\n1 3 0 0 0\n2 1 2 0 1\n3 0 0 0 3\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True, parents=True)
        Path(name).write_text(text)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, method)
    Path("a.zip").write_bytes(data.getvalue())
    return "a.zip"


def trail(pattern):
    return pattern.advance(2).to_array().tolist()


def saved_body(pattern):
    pattern.save("saved.rle")
    return Path("saved.rle").read_text().split("rule = ")[1].split()


def test_a_pattern_keeps_its_rule_when_the_file_is_gone():
    write({"in/East.rule": EAST, "in/dot.rle": DOT})
    dot = golrec.load("in/dot.rle")
    Path("in/East.rule").unlink()
    assert trail(dot) == trail(golrec.load(dot, rule="East:T9,9")) == [[2, 2, 1]]
    pieces = [{"pattern": dot}, {"pattern": dot, "at": (0, 2)}]
    assert golrec.load("empty", place=pieces) == dot | dot.move(0, 2)
    assert golrec.export(dot, "a.gif", ticks=3).ticks == 3
    with pytest.warns(GolrecWarning, match=r"put East\.rule beside it"):
        dot.save("dot.rle")


def test_rules_of_one_name_are_told_apart():
    write({"a/East.rule": EAST, "b/East.rule": WEST})
    one, other = (golrec.load("o!", rule=Path(folder, "East.rule")) for folder in "ab")
    assert one != other and trail(other) == [[1, 2, 2]]
    with pytest.raises(golrec.GolrecError, match="East from different files"):
        one | other


@pytest.mark.parametrize("rule", ["East", "East.rule", "../in/East.rule:P9,9"])
@pytest.mark.parametrize("pattern", ['pattern = "../dot.rle"', '[[place]]\npattern = "o!"'])
def test_a_scene_finds_its_rule_from_its_own_folder(rule, pattern):
    write({"in/East.rule": EAST, "East.rule": WEST, "dot.rle": "o!"})
    write({"in/a.toml": f'rule = "{rule}"\n{pattern}'})
    assert trail(golrec.load("in/a.toml")) == [[2, 2, 1]]
    assert Path("in/East.rule").resolve() in load_pattern(request_for("in/a.toml", {})).files


def test_the_lock_covers_a_rules_content(cli):
    manifest = '[[animation]]\npattern = "random"\nrule = "East.rule"\nticks = 2\ngif = "a.gif"'
    write({"in/East.rule": EAST, "in/golrec.toml": manifest})
    cli("build", "in/golrec.toml")
    write({"in/East.rule": EAST + "# only a remark\n"})
    cli("build", "in/golrec.toml", "--check")
    write({"in/East.rule": WEST})
    cli("build", "in/golrec.toml", "--check", status=1)


@pytest.mark.posix
def test_a_confined_job_reads_only_its_own_rules_and_gollys(monkeypatch):
    write({"East.rule": EAST, "site/dot.rle": DOT, ".golly/Rules/West.rule": WEST})
    monkeypatch.setenv("HOME", str(Path.cwd()))
    Path("site/Link.rule").symlink_to("../East.rule")
    with reading_only_within(Path("site")):
        assert trail(golrec.load("site/dot.rle", rule="West")) == [[1, 2, 2]]
        for rule in (None, "Link", "East.rule", "site/Link.rule"):
            with pytest.raises(golrec.GolrecError, match=r"there is no|outside the project"):
                golrec.load("site/dot.rle", rule=rule)
        with pytest.raises(golrec.GolrecError, match=r"^(?!.*did you mean East)"):
            golrec.load("site/dot.rle", rule="Eastt")


def test_a_two_state_target_says_what_it_loses():
    with pytest.warns(GolrecWarning, match="states above 1: 2 cells"):
        golrec.load("ABC!", rule="WireWorld").save("a.txt")
    with pytest.warns(GolrecWarning, match="marks and history"):
        golrec.load(MARKED).save("a.cells")
    assert golrec.load("a.cells").cells() == GLIDER


def test_life_history_shows_its_live_cells_and_saves_them_all():
    marked, facts = golrec.load(MARKED), golrec.info(MARKED)
    assert marked.cells() == GLIDER and marked == golrec.load(GLIDER)
    assert (facts.rule, facts.population, facts.bbox) == ("B3/S23", 5, (0, 0, 3, 3))
    assert (facts.period, facts.velocity) == (4, (1, 1))
    assert saved_body(marked) == ["LifeHistory", MARKED.split()[-1]]
    marked.save("a.mc")
    assert saved_body(golrec.load("a.mc")) == saved_body(marked)
    assert saved_body(golrec.load(MARKED, rule="Life")) == ["B3/S23", "bo$2bo$3o!"]


def test_life_history_is_placed_and_joined_by_its_live_cells():
    marked, plain = golrec.load(MARKED), golrec.load(GLIDER)
    assert marked.turn(90) == plain.turn(90) and marked.flip("x") == plain.flip("x")
    with pytest.warns(GolrecWarning, match="2 cells of marks or history"):
        boarded = golrec.load(MARKED, edges="dead", size=(4, 4))
    assert boarded == golrec.load(GLIDER, edges="dead", size=(4, 4))
    pieces = [{"pattern": MARKED, "at": (0, 0)}, {"pattern": "o!", "at": (-2, 0)}]
    for both in (golrec.load("empty", place=pieces), marked | golrec.load([(-2, 0)])):
        assert saved_body(both) == ["LifeHistory", "A2.A$3.BC$2.2AE$D!"]


@pytest.mark.filterwarnings("error")
def test_life_history_goes_far():
    assert golrec.load(MARKED).advance(2**40).bbox == golrec.load(GLIDER).move(2**38, 2**38).bbox
    assert golrec.export(MARKED, "a.gif", start=2**40, ticks=2).start == 2**40
    by_engine = (golrec.load(MARKED, engine=name).advance(4) for name in ("auto", "hashlife"))
    assert saved_body(next(by_engine)) == saved_body(next(by_engine))


@pytest.mark.parametrize("generations", [40, 20_000])
def test_a_boundary_stops_a_glider(generations):
    walled = "x = 9, y = 6, rule = LifeHistory\n.A$2.A$3A3$9F!"
    assert golrec.load(walled).advance(generations).population == 0
    assert golrec.info(walled, start=generations).population == 0


@pytest.mark.parametrize("board", ["10x10", "11x13"])
@pytest.mark.parametrize("cells", ["AA$A", "$..3A$..A"])
def test_an_mcell_pattern_lies_where_golly_puts_it(program, board, cells):
    write({"a.mcl": f"#MCell 4.20\n#RULE 23/36\n#BOARD {board}\n#WRAP 1\n#L {cells}\n"})
    command = [program("bgolly"), "-a", "HashLife", "-m", "0", "-o", "a.mc", "a.mcl"]
    subprocess.run(command, check=True, capture_output=True)
    assert golrec.load("a.mcl") == golrec.load("a.mc")


def test_mcell_states_and_rules():
    assert golrec.load(MCELL).rule == "B3/S23:P11,10"
    assert golrec.load(MCELL.replace("3A", "ABC")) == golrec.load(MCELL)
    high = golrec.load("#MCell 2.0\n#GAME Generations\n#RULE /2/60\n#L A.X2aAbB\n")
    assert high.to_array().tolist() == [[1, 0, 24, 25, 25, 50]]
    table = "#MCell 4.00\n#GAME Rules table\n#RULE 1,0,0\n#L ABC\n"
    assert golrec.load(table + "#GOLLY WireWorld\n").rule == "WireWorld"
    with pytest.raises(golrec.GolrecError, match="'Rules table' is not supported"):
        golrec.load(table)
    with pytest.raises(golrec.GolrecError, match="line 8"):
        golrec.load(MCELL.replace("3A", "3?"))


@pytest.mark.parametrize(
    ("rule", "algorithm"), [("WireWorld", "RuleLoader"), ("345/2/4", "Generations")]
)
def test_golly_reads_a_multi_state_macrocell(program, rule, algorithm):
    rng = random.Random(rule)
    grid = [[rng.randrange(4) for _ in range(13)] for _ in range(9)]
    pattern = golrec.load(golrec.load(grid, rule=rule).move(-3, -2), rule=f"{rule}:P20,14")
    pattern.save("a.mc")
    assert golrec.load("a.mc") == pattern
    assert by_golly(program("bgolly"), "a.mc", 9, algorithm)[0] == states_of(pattern.advance(9))


def test_a_multi_state_macrocell_is_placed_and_bounded():
    assert golrec.load(MACROCELL).bbox == (0, 1, 4, 4)
    full = "[M2]\n#R WireWorld\n1 3 3 3 3\n"
    full += "".join(f"{n + 1} {n} {n} {n} {n}\n" for n in range(1, 40))
    with pytest.raises(golrec.GolrecError, match="past the limit of 20,000,000"):
        golrec.load(full)


def test_an_archive_brings_its_rule_and_runs_no_script():
    write({"East.rule": WEST})
    files = {"a/dot.rle": DOT, "b/East.rule": EAST, "notes.txt": "Hi", "__MACOSX/._dot.rle": ""}
    assert trail(golrec.load(zipped(files))) == [[2, 2, 1]]
    with pytest.warns(GolrecWarning, match=r"'init\.py' is not run"):
        golrec.load(zipped({**files, "init.py": "open('ran', 'w')"}))
    assert sorted(path.name for path in Path().iterdir()) == ["East.rule", "a.zip"]


def test_an_archive_says_what_it_leaves_out():
    with pytest.warns(GolrecWarning, match=r"'b/East\.rule' is used, and not its 'a/East"):
        files = {"a/East.rule": WEST, "b/East.rule": EAST, "c/East.rule": EAST, "b/dot.rle": DOT}
        assert trail(golrec.load(zipped(files))) == [[2, 2, 1]]
    with pytest.warns(GolrecWarning, match=r"unpack it to open 'b\.txt'"):
        assert golrec.load(zipped({"a.rle": "o!", "b.txt": "(1, 2)\n(3, 4)"})).population == 1
    files = {"a.txt": "(1, 2)\n(3, 4)", "LICENSE": "Free", "notes.txt": "Two cells"}
    assert golrec.load(zipped(files)).population == 2


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_rule_file_in_wide_characters_is_told_so(encoding):
    Path("East.rule").write_text(EAST, encoding)
    with pytest.raises(golrec.GolrecError, match="save it as UTF-8"):
        golrec.load("o!", rule="East.rule")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.rle": "o!", "b.cells": "O"}, "2 patterns, 'a.rle', 'b.cells'"),
        ({"a.lua": "", "East.rule": EAST}, "no pattern, only 'a.lua', 'East.rule'"),
        ({}, "no pattern"),
        ({"[Content_Types].xml": ""}, "spreadsheet"),
        ({"a.rle": "o!" + " " * 600, "a.rule": " " * 600}, "past the limit"),
    ],
)
def test_an_archive_is_refused_with_its_cause(files, cause, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(golrec.GolrecError, match=cause):
        golrec.load(zipped(files))


@pytest.mark.parametrize("kind", ["mcell", "macrocell", "zip", "rule"])
def test_a_mutated_file_gives_a_pattern_or_an_error(kind):
    archive = Path(zipped({"dot.rle": DOT, "East.rule": EAST})).read_bytes()
    texts = {"mcell": MCELL, "macrocell": MACROCELL, "rule": EAST + "@COLORS\n1 9 9 9\n"}
    rng, opened = random.Random(kind), 0
    for _ in range(300):
        data = bytearray(archive if kind == "zip" else texts[kind].encode())
        for _ in range(rng.randint(1, 2)):
            at, added = rng.randrange(len(data)), rng.choices(b"01239 \n#$.,{}=AXaj\0\xff", k=2)
            data[at : at + rng.randint(0, 2)] = added[: rng.randint(0, 2)]
        Path("m.rule").write_bytes(data)
        with warnings.catch_warnings(action="ignore"):
            try:
                pattern = golrec.load("o!", rule="m.rule") if kind == "rule" else None
                pattern = (pattern or golrec.load("m.rule")).advance(1)
            except golrec.GolrecError as error:
                assert str(error).isprintable()
            else:
                assert pattern.population == len(set(pattern.cells()))
                opened += 1
    assert 0 < opened < 300


def test_life_imports_none_of_this(cli, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    said = cli("convert", "glider", "a.mc").stderr
    imported = {line.rpartition("golrec.")[2] for line in said.splitlines() if "golrec." in line}
    rare = {"formats.archive", "formats.picture", "life.engines.byte_engine"}
    rare |= {"life.rules.rule_file", "life.rules.larger_than_life"}
    assert "life.rules.finding" in imported and not imported & rare
