"""What a newcomer types: a bare PATTERN, no output, {name}, help, and other programs' words."""

import json
import shlex
from pathlib import Path

import pytest
from PIL import Image

import golrec
from golrec.cli import commands
from golrec.scene import marks, scene
from golrec.scene.settings import KEYS
from golrec.util import synonyms
from golrec.util.errors import InputError


def run(line):
    """Runs a command line in this process, which is quick, and lets its errors through."""
    with pytest.raises(SystemExit) as ending:
        commands.run_command_line(shlex.split(line))
    assert ending.value.code == 0


def files():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "line", ["glider", "- --inline", "--theme light toad", "--no-grid", "mine.rle", "lst", "o!"]
)
def test_a_first_word_that_is_no_command_is_played(line):
    Path("lst").write_text("3o!")
    assert commands.with_a_command(line.split()) == ["play", *line.split()]


@pytest.mark.parametrize("line", ["", "list", "--version", "--help", "-h", "help play"])
def test_a_command_wins_over_a_file_of_its_name(line):
    Path("list").write_text("3o!")
    assert commands.with_a_command(line.split()) == line.split()


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("exprot glider", "did you mean export?"),
        ("record glider", "did you mean export?"),
        ("run glider", "did you mean play?"),
        ("version", "did you mean --version?"),
        ("glidr", "did you mean glider?"),
        ("help exprt", "did you mean export?"),
        ("soup", "did you mean random?"),
        ("export 'hello world'", "text:WORDS"),
        ("export glider --grid off", "takes no value; give only --grid or --no-grid"),
        ("export glider --loop=0", "takes no value"),
        ("export glider --trails", "needs its N after it: Fade"),
        ("export glider --wrap", "--edges? It takes NAME: infinite, dead or wrap"),
        ("export glider --size 400", "--width"),
        ("export heavyweight spaceship", "needs quotes: 'heavyweight spaceship'"),
        ("export text:Hi there", "needs quotes: 'text:Hi there'"),
        ("export wiki/Pulsar", "the built-in name, pulsar"),
        ("glider out.gif", "-o"),
        ("glider --strip 0,1", "golrec export has it"),
        ("export glider --frames 9", "did you mean --ticks?"),
        ("export glider --generations=9", "did you mean --ticks?"),
        ("export glider --speed 9", "did you mean --fps?"),
        ("export glider -framerate 9", "'-framerate' is not .* did you mean --fps?"),
        ("export glider -r 9", "did you mean --fps?"),
        ("export glider --background red", "did you mean --dead-color?"),
        ("export glider --max_size 9", "did you mean --max-size?"),
        ("export glider --xyzzy", "see golrec export -h"),
        ("export -i glider", "needs no option before it"),
        ("export --text hello", "as in: golrec export text:hello; or did you mean --caption?"),
        ("export --random", "as in: golrec export random"),
        ("export pulsar --colors red,blue", "give --alive-color red --dead-color blue"),
        ("export glider --colours red,blue", "did you mean --palette?"),
        ("screenshot pulsar --generation 2", "did you mean export?"),
        ("export acorn --generations 9 --speed 2", "--ticks?.*\n'--speed' .* --fps?"),
        ("export glider --hlep", "did you mean --help?"),
        ("info -- glider --json", "'--json' is a word too many"),
        ("--verison", "did you mean --version?"),
        ("export .", "name its files"),
        ("export glider --size 800x600", "--width 800 --height 600"),
        ("export glider --edges torus", "did you mean wrap?"),
        ("export glider -o a.mov", "did you mean .mp4?"),
        ("export glider -o a.rle", "golrec convert"),
        ("convert glider a.gif", "golrec export"),
        ("info glider --generation 4", "did you mean --start?"),
    ],
)
def test_a_wrong_word_gets_the_right_one(line, advice):
    with pytest.raises(InputError, match=advice.replace("?", r"\?")):
        run(line)
    assert files() == []


def test_a_value_may_begin_with_a_hyphen_or_be_joined_to_its_option():
    run("export glider --view -2,-2,9,9 --caption --frames --ticks=2 -oa.gif")
    assert files() == ["a.gif"]


@pytest.mark.parametrize(
    ("toml", "meant"),
    [
        ("frames = 9", "ticks"),
        ('background = "red"', "dead-color"),
        ("[[shot]]\nduration = 2", "seconds"),
        ("[[shot]]\ngeneration = 2", "to"),
        ('[[mark]]\nlabel = "a"', "text"),
        ("[[place]]\nrotate = 90", "turn"),
        ('[[panel]]\nstyle = "light"', "theme"),
    ],
)
def test_a_scene_gets_suggestions_by_meaning(toml, meant):
    Path("a.toml").write_text(f'pattern = "glider"\n{toml}\n')
    with pytest.raises(InputError, match=rf"a.toml, line \d.*did you mean {meant}\?"):
        golrec.export("a.toml", "a.gif")


def test_python_gets_suggestions_by_meaning():
    for wrong, meant in ("interval", "update_rate_ms"), ("facecolor", "dead_color"), ("out", "gif"):
        with pytest.raises(InputError, match=rf"did you mean {meant}\?"):
            golrec.export("glider", **{wrong: 1})


def test_every_word_that_is_suggested_exists():
    keys = [*KEYS, *scene._SHOT_KEYS, *scene._PIECE_KEYS, *marks._MARK_KEYS]
    words = {*commands._COMMANDS, *(key.replace("_", "-") for key in keys)}
    words |= {"version", "output", "gif", ".png", ".svg", ".mp4", "light", "mono", "phosphor"}
    words |= {"random", "empty"}
    words |= {word for option in commands.OPTIONS.values() for word in option.metavar.split("|")}
    assert synonyms._OTHER_WORDS_FOR.keys() - words == set()


@pytest.mark.parametrize("name", ["", *commands._COMMANDS])
def test_short_help_fits_a_screen_and_is_the_same_by_either_way(name, capsys):
    run(f"help {name}")
    shown = capsys.readouterr().out
    run(f"{name} -h")
    assert capsys.readouterr().out == shown and "Examples:" in shown
    assert len(shown.splitlines()) <= 40 and max(map(len, shown.splitlines())) <= 80


def test_an_export_names_its_own_file_and_replaces_none(capsys):
    Path("toad-2.gif").mkdir()
    for options, name in ("", "toad"), ("--theme light", "toad-3"), ("", "toad"):
        run(f"export Toad {options} --json")
        out, err = capsys.readouterr()
        assert f"Wrote {name}.gif" in err and json.loads(out)["outputs"][0]["path"] == f"{name}.gif"
    run("export toad --theme light")
    assert files() == ["toad-3.gif", "toad.gif"]
    golrec.export("toad", "wanted.gif")
    assert Path("toad.gif").read_bytes() == Path("wanted.gif").read_bytes()


@pytest.mark.parametrize(
    ("patterns", "name"),
    [
        ("in/My.Ship.rle", "My.Ship.gif"),
        ("'text:../a b'", "text-a-b.gif"),
        ("block toad", "block-toad.gif"),
        ("2o$" * 200 + "!", "2o-" * 20 + ".gif"),
    ],
)
def test_the_name_is_safe_and_in_the_working_folder(patterns, name):
    Path("in").mkdir()
    Path("in/My.Ship.rle").write_text("#N ../other\nbo$2bo$3o!")
    run(f"export {patterns} --ticks 2")
    assert set(files()) == {"in/My.Ship.rle", name}


def test_a_failed_export_leaves_no_file_of_its_own_name():
    with pytest.raises(InputError, match="nothing is alive"):
        run("export diehard --start 200")
    assert files() == []


def test_name_gives_a_file_for_each_pattern(capsys):
    Path("ships").mkdir()
    for name in ("glider", "lwss"):
        golrec.load(name).save(f"ships/{name}.rle")
    run("export 'ships/*.rle' toad -o img/{name}-{theme}.gif --png {name}.png --json")
    assert len([*map(json.loads, capsys.readouterr().out.splitlines())]) == 3
    for pattern in ("ships/glider.rle", "ships/lwss.rle", "toad"):
        name = Path(pattern).stem
        golrec.export(pattern, "alone/{name}.gif")
        assert Path(f"img/{name}-dark.gif").read_bytes() == Path(f"alone/{name}.gif").read_bytes()
        assert Image.open(f"{name}.png").format == "PNG"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a/x.rle b/x.rle -o {name}.gif", "a/x.rle and b/x.rle would both be written to x.gif"),
        ("toad block -o {name}.gif -o all.svg", "would both be written to all.svg"),
        ("toad a/x.rle --ansi a/{name}.rle", "would overwrite the input"),
        ("toad b/x.rle a/toad.rle --ansi a/{name}.rle", "would overwrite the input"),
        ("toad nothing -o {name}.gif", "there is no file"),
        ("toad block -o {name}-{rule}.gif", "not a placeholder"),
        ("'c/*.rle' -o {name}.gif", "matches no file"),
    ],
)
def test_all_the_files_are_checked_before_any_is_written(arguments, message):
    for name in ("a/x.rle", "b/x.rle", "a/toad.rle"):
        golrec.load("toad").save(name)
    with pytest.raises(InputError, match=message):
        run(f"export {arguments}")
    assert files() == ["a/toad.rle", "a/x.rle", "b/x.rle"]


def test_clips_are_named_after_their_files_and_take_no_threshold():
    for name in ("toad", "beacon"):
        golrec.export(name, "in/{name}.gif", cell=1)
    run("export frames:in/toad.gif")
    run("export frames:in/toad.gif frames:in/beacon.gif -o {name}.webp")
    assert files() == ["beacon.webp", "in/beacon.gif", "in/toad.gif", "toad.gif", "toad.webp"]
    with pytest.raises(InputError, match="--threshold needs a pattern"):
        run("export frames:toad.gif --threshold 1")
