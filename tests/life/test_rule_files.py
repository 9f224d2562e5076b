"""Reading and finding rule files, and the spellings of Larger than Life."""

import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from golrec.life.rules import finding
from golrec.life.rules.finding import find_rule, rule_from_file
from golrec.life.rules.lifelike import LIFE, parse_rule
from golrec.life.rules.rule_file import read_rule
from golrec.util.errors import GolrecWarning, InputError

HEAD = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"
TABLE = HEAD + "var a={1,2}\n0,a,0,0,0,a  # spreads\n"
TREE = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 0\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"
HERE = [Path()]


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def middle_after(rule, rows):
    return rule.stepped(np.array(rows, np.uint8))[1, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@RULE Mine\nprose", "neither a @TABLE nor a @TREE"),
        ("@TABLE\n0,0,0,0,0,0", "line 2: .*n_states and neighborhood and symmetries"),
        (HEAD.replace("3", "257"), "line 3: n_states must be 2 to 256"),
        (HEAD.replace("vonNeumann", "Margolus"), "line 4: neighborhood must be one of"),
        (HEAD.replace("rotate4", "rotate8"), "line 5: symmetries must be one of"),
        (TABLE + "n_states:4", "line 8: n_states is given twice"),
        (HEAD + "\n0,1,0,0,0", "line 7: a transition has 6 entries here, not 5"),
        (HEAD + "000003", "line 6: a state must be 0 to 2"),
        (HEAD + "0,b,0,0,0,1", "line 6: .b. is neither a state nor a variable"),
        (TABLE + "0,1,0,0,0,a", "line 8: the output .a. must also be among the inputs"),
        (TREE.replace("=4", "=6"), "line 3: num_neighbors must be 4 or 8"),
        (TREE.replace("=5", "=6"), "line 9: the tree has 5 nodes, not 6"),
        (TREE.replace("3 1 1", "3 1 2"), "line 7: a child must be 0 to 1"),
        (TREE.replace("3 1 1", "3 1 0"), "line 7: .* children of depth 2"),
        (TREE.replace("5 3 3", "4 2 2"), "line 9: the last node must be the root"),
    ],
)
def test_errors_name_the_line(text, message):
    with pytest.raises(InputError, match=f"^Mine.rule.*{message}"):
        read_rule("Mine", text)


@pytest.mark.filterwarnings("ignore:Mine.rule")
def test_a_mutated_file_is_a_rule_or_an_error():
    rng, read = random.Random(0), 0
    for _ in range(1500):
        text = list(rng.choice([TABLE, TREE]) + "@COLORS\n1 2 3 4\n1 2 3 4 5 6")
        for _ in range(rng.randint(1, 2)):
            text[rng.randrange(len(text))] = rng.choice(["", "²", "var ", *"0129a,:={}#@- \n"])
        with suppress(InputError):
            rule = read_rule("Mine", "".join(text))
            assert middle_after(rule, [[0, 1, 0]] * 3) < rule.states
            read += 1
    assert 100 < read < 1400


def wide_table(line):
    everything = ",".join(map(str, range(256)))
    variables = "".join(f"var {name}={{{everything}}}\n" for name in "abc")
    return f"@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n{variables}{line}"


def test_permute_is_not_expanded():
    # Listed, this line would be ten million transitions.
    rule = read_rule("Wide", wide_table("a,1,2,3,4,5,6,7,b,b"))
    assert middle_after(rule, [[7, 255, 1], [3, 9, 2], [6, 4, 5]]) == 255
    assert middle_after(rule, [[7, 255, 1], [3, 9, 2], [6, 4, 4]]) == 9


def test_a_tables_size_is_limited():
    with pytest.raises(InputError, match=r"line 8: 16,777,216 transitions is past the limit"):
        read_rule("Wide", wide_table("0,a,a,b,b,c,c,0,0,1"))


def test_the_first_of_table_and_tree_counts():
    assert (read_rule("A", TABLE + TREE).states, read_rule("A", TREE + TABLE).states) == (3, 2)


def test_the_digest_follows_the_content_and_not_its_layout():
    def digest(text):
        write("Mine.rule", text)
        return find_rule("Mine", HERE).digest

    assert digest(TABLE) == digest("\ufeff" + TABLE.replace("\n", " \r\n\r\n") + "# the end")
    assert len({*map(digest, [TABLE, TABLE + "100002", TABLE + "@COLORS\n1 1 1 1"])}) == 3


def test_colors():
    text = TABLE.replace(":3", ":4") + "@COLORS\n0 0 200  200 0 0 blue to red\n3 1 2 3 x9\n9 1 1 1"
    assert read_rule("Mine", text).colors == {1: (0, 0, 200), 2: (100, 0, 100), 3: (1, 2, 3)}


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("1 #ffcc00", "line 9 is no colour, and is skipped; write a state"),
        ("2 90", "line 9 is no colour"),
        ("1 0 0 256", "line 9 is read as 1 0 0 255;"),
        ("state 1: #ffcc00", "line 9 is no colour"),
        ("1 255 0 0 7", "line 9 is read as 1 255 0 0;"),
        ("1 1 1 0.5", "line 9 is read as 1 1 1 0;"),
    ],
)
def test_a_malformed_colour_is_never_passed_over(line, said):
    with pytest.warns(GolrecWarning, match=said):
        read_rule("Mine", f"{TABLE}@COLORS\n{line}")


def test_shared_colors_also_in_a_zip():
    with zipfile.ZipFile("rules.zip", "w") as archive:
        archive.writestr("My-own-1.rule", TABLE)
        archive.writestr("My-own-shared.rule", "@RULE My-own-shared\n@COLORS\n2 9 8 7")
    assert find_rule("My-own-1", [zipfile.Path("rules.zip")]).colors == {2: (9, 8, 7)}


def test_the_order_of_looking(monkeypatch):
    monkeypatch.setattr(finding, "golly_folders", lambda: [Path("golly")])
    for name in ("golly/Mine", "golly/WireWorld", "golly/Seeds"):
        write(f"{name}.rule", TREE)
    assert [find_rule(name, HERE).states for name in ("Mine", "WireWorld")] == [2, 4]
    assert find_rule("Seeds", HERE) == parse_rule("B2/S")
    for name in ("Mine", "WireWorld", "Seeds", "Life"):
        write(f"{name}.rule", TABLE)
    assert [find_rule(name, HERE).states for name in ("Mine", "WireWorld", "Seeds")] == [3, 3, 3]
    assert find_rule("Life", HERE) == find_rule("LifeHistory") == LIFE
    assert rule_from_file(Path("Mine.rule")) == find_rule("Mine", HERE)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Mines", "no .Mines.rule. in the working folder or golly; did you mean Mine"),
        ("golly/Mine", "there is no"),
        ("JvN29", "not supported: it is one of von Neumann's"),
        ("B9/S", "9 is no neighbour count"),
        ("R501,C0,M1,S1..1,B1..1,NM", "range must be 1 to 500"),
        ("R1,C257,M1,S1..1,B1..1,NM", "at most 256"),
        ("R1,C0,M1,S1..6,B1..1,NN", "past the 5 cells"),
        ("R1,C0,M1,S2..1,B1..1,NN", "lesser count"),
        ("R2,C2,S6-9,B7-8,NZ", "write it as"),
        ("R2,C2,S6-10,B7-8,N+", "past the 9 cells"),
        ("R2,C2,S1,B1,N@8918", "N@ takes 6 hexadecimal digits here, not 4"),
        ("R1,C2,S1,B1,NW111101111", "weighted"),
        ("R3,C2,M0,S24..31,B24..28,NG", "weighted"),
        ("R1,C2,S1,B1,10,NL", "triangular"),
        ("R1,C2,S1,B1,N@ffL", "triangular"),
        ("B4X/S345LV", "triangular"),
        ("B2o/S2m34H", "isotropic non-totalistic hexagonal"),
        ("2-p34/2o/3H", "isotropic non-totalistic hexagonal"),
        ("B2a/S2H", "isotropic non-totalistic hexagonal"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("LifeInvestigator", "Investigator"),
        ("Mine.table", "put its text in a .rule file"),
    ],
)
def test_refusals(monkeypatch, name, message):
    monkeypatch.setattr(finding, "golly_folders", lambda: [Path("golly")])
    write("golly/Mine.rule", TABLE)
    with pytest.raises(InputError, match=message):
        find_rule(name, HERE)


def test_larger_than_life_has_one_spelling():
    spellings = {
        find_rule(t).spelling for t in ("5,34,45,33,58", "r5, c2, m1, s33..58, b34..45, nm")
    }
    assert spellings == {"R5,C0,M1,S33..58,B34..45,NM"}


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("r2, c0, s7,4-6,11, b8,6-7, nn", "R2,C2,S4-7,11,B6-8,NN"),
        ("R1,C0,S2,3,B3,NM", "R1,C2,S2-3,B3"),
        ("R2,C5,S,B,N#", "R2,C5,S,B,N#"),
        ("R2,C2,S1,B2,N@A9189Fh", "R2,C2,S1,B2,N@a9189fH"),
        ("R3,C2,M0,S2..3,B3..3,N+", "R3,C0,M0,S2..3,B3..3,N+"),
        # Counts that cannot occur, which Golly 5 refuses.
        ("R1,C0,M1,S0..4,B3..3,NM", "R1,C0,M1,S1..4,B3..3,NM"),
        ("R1,C0,M0,S2..9,B3..9,NM", "R1,C0,M0,S2..8,B3..8,NM"),
        ("R1,C0,M1,S0..0,B3..3,NM", "R1,C2,S,B3"),
        # The neighbourhood stays, even where the counts would do in another.
        ("b/s01234v", "B/S01234V"),
        ("/0123456/3h", "/0123456/3H"),
        ("MAPFmgWaA==", "MAPFmgWaA"),
        ("MAPARYBFxZpF38WaRd/aZZ//g/3", "MAPARYBFxZpF38WaRd/aZZ//g/3"),
    ],
)
def test_a_rule_is_spelled_as_golly_reads_it(text, spelling):
    assert find_rule(text).spelling == spelling and find_rule(spelling) == find_rule(text)


def test_which_rules_are_hexagonal():
    table = read_rule("Hex", "@TABLE\nn_states:2\nneighborhood:hexagonal\nsymmetries:none")
    assert all(rule.hexagonal for rule in (table, find_rule("B2/S34H"), find_rule("/2/3H")))
    assert all(find_rule(f"R1,C2,S1,B1,N{shape}").hexagonal for shape in ("H", "A", "3", "@dbH"))
    assert not any(find_rule(t).hexagonal for t in ("B/S", "B1/S1V", "WireWorld", "1,3,3,3,4"))


def test_life_needs_none_of_this():
    script = (
        "import sys, golrec; from golrec.life.rules.finding import find_rule; find_rule('Life');"
        "golrec.load('glider').advance(99); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    loaded = {name.rpartition(".")[2] for name in done.stdout.split() if name.startswith("golrec")}
    assert "tiles" in loaded
    assert not loaded & {"byte_engine", "lookup", "rule_file", "larger_than_life", "hashlife"}
