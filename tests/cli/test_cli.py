import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from helpers.oracle import GLIDER

import golrec
from golrec.cli.commands import run_command_line

GOLREC = [sys.executable, "-m", "golrec"]


def files():
    return sorted(path.as_posix() for path in Path().rglob("*"))


def test_export_reports_on_the_right_streams(cli):
    done = cli("export", "gosper.txt", "--gif", "new/folder/a.gif", "-o", "a.cast", "--json")
    report = json.loads(done.stdout)
    assert (
        " ".join(report)
        == "start ticks step frames fps view cell loop velocity panels insets outputs"
    )
    assert report["outputs"] == [
        {"path": str(Path(path)), "bytes": Path(path).stat().st_size}
        for path in ("new/folder/a.gif", "a.cast")
    ]
    assert "built-in gosper" in done.stderr and "gun, period 30" in done.stderr


def test_info_and_convert_take_a_start_and_standard_input(cli):
    facts = json.loads(cli("info", "-", "--start", 8, "--json", input="bo$2bo$3o!").stdout)
    wanted = {"generation": 8, "bbox": [2, 2, 3, 3], "kind": "spaceship", "velocity": [1, 1]}
    assert facts.items() >= wanted.items()
    assert "spaceship, c/7 orthogonal" in cli("info", "loafer").stdout
    assert cli("convert", "xq4_456", "-", "--start", 4).stdout.startswith("#CXRLE Pos=1,1 Gen=4\n")


def test_the_same_bytes_from_any_folder_locale_and_hash_seed(cli):
    outputs = [
        word
        for kind in ("gif", "cast", "ansi", "apng", "webp", "svg")
        for word in ("-o", f"a.{kind}")
    ]
    for folder, locale in (("one", "C"), ("two", "C.UTF-8")):
        Path(folder).mkdir()
        env = {
            **os.environ,
            "LC_ALL": locale,
            "PYTHONHASHSEED": str(len(locale)),
            "NO_COLOR": locale[1:],
        }
        cli("export", "random", "--size", "20x20", *outputs, cwd=folder, env=env)
    assert all(
        path.read_bytes() == Path("two", path.name).read_bytes() for path in Path("one").iterdir()
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export gospr --gif a.gif", "did you mean gosper?"),
        ("export nowhere/gosper.txt --gif a.gif", "there is no file"),
        ("export gosper -o a.giff", "did you mean .gif?"),
        ("export gosper --gif new/", "needs a file's name"),
        ("export gosper --gif a.gif --gif a.gif", "another output"),
        ("export gosper --gif a.gif --fps 0", "--fps is '0', but must be"),
        ("export gosper --gif a.gif --fps 5 --update-rate-ms 5", "not both"),
        ("export gosper --gif a.gif --theme phosfor", "did you mean phosphor?"),
        ("export gosper --gif a.gif --size 80x80", "--edges"),
        ("export gosper --gif a.gif --ticks 10^9", "frames is past the limit"),
        ("export gosper --gif a.gif --view 0,0,9000,9000 --cell 9", "pixels is past the limit"),
        ("export gosper --gif a.gif --apng ./a.gif", "another output"),
        ("export gosper --gif a.gif --cast a.gif/b.cast", "another's folder"),
        ("export mine.txt --cast mine.txt", "overwrite the input"),
        ("export gosper --gif mine.txt/a.gif", "not a folder"),
        ("export gosper --mp4 a.mp4 --transparent", "MP4 cannot"),
        ("export gosper --gif new/a.gif --view -90,0,9,9 --ticks 5", "try --view"),
        ("export diehard --gif a.gif --start 200", "nothing is alive"),
        ("convert mine.txt mine.txt", "overwrite the input"),
        ("replay mine.txt", "golrec play"),
        ("play gosper", "golrec export gosper"),
    ],
)
def test_bad_usage_gets_one_message_and_writes_nothing(cli, arguments, message):
    Path("mine.txt").write_text("(5, 5)\n")
    done = cli(*arguments.split(), status=2)
    assert message in done.stderr and done.stderr.count("\n") == 1 and not done.stdout
    assert files() == ["mine.txt"] and Path("mine.txt").read_text() == "(5, 5)\n"


@pytest.mark.posix
def test_a_full_disk_leaves_the_old_file(cli, monkeypatch):
    import resource

    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # the limit would cut bytecode short
    Path("a.gif").write_text("old")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    done = cli(
        "export", "random", "-o", "a.gif", "-o", "new/a.png", status=1, preexec_fn=small_disk
    )
    assert "cannot write a.gif" in done.stderr
    assert files() == ["a.gif"] and Path("a.gif").read_text() == "old"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.posix
def test_an_interruption_leaves_the_old_file(number):
    Path("a.gif").write_text("old")
    command = [*GOLREC, "export", "random", "--size", "300x300", "--ticks", "90000", "-o", "a.gif"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while not any(path.stat().st_size for path in Path().glob(".golrec*")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read()) == (128 + number, b"")
    assert files() == ["a.gif"] and Path("a.gif").read_text() == "old"


@pytest.mark.posix
def test_an_output_is_written_through_a_link():
    Path("link.gif").symlink_to("real.gif")
    golrec.export("block", "link.gif")
    assert Path("link.gif").is_symlink() and Path("real.gif").read_bytes().startswith(b"GIF89a")


@pytest.mark.parametrize("arguments", ["--version", "--help", "export --help", "", "help export"])
def test_help_needs_no_heavy_import(cli, arguments):
    done = cli(*arguments.split(), env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "golrec" in done.stdout and "typer" in imported
    assert not imported & {"numpy", "PIL", "imageio"}


def test_an_export_imports_only_what_it_needs(cli):
    arguments = "export", "block", "-o", "a.gif", "-o", "a.cast", "--caption", "A block"
    done = cli(*arguments, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported and not imported & {"pydantic", "rich", "imageio", "curses"}


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", "--install-completion"),
        ("play", "PATTERN is a file"),
        ("export", "--no-grid"),
        ("replay", "FILE is an ANSI-frame file"),
        ("info", "PATTERN is a file"),
        ("convert", "OUT is a .rle"),
        ("list", "--themes"),
        ("build", "MANIFEST is by default"),
    ],
)
def test_help_describes_the_arguments_and_shows_no_python_type(command, words, capsys):
    with pytest.raises(SystemExit):
        run_command_line([*command.split(), "--help"])
    shown = capsys.readouterr().out
    assert words in shown and not re.search(r"<\w+>|<list", shown)


def test_the_shell_completes_options(cli):
    shell = {
        "_GOLREC_COMPLETE": "complete_bash",
        "COMP_WORDS": "golrec export --gl",
        "COMP_CWORD": "2",
    }
    assert cli(env={**os.environ, **shell}).stdout.split() == ["--glyphs"]


def test_the_python_interface():
    assert sorted(golrec.__all__) == [
        "Clip",
        "GolrecError",
        "Pattern",
        "animate",
        "census",
        "export",
        "frames",
        "info",
        "load",
    ]
    array = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], bool)
    glider = golrec.load(array)
    later = glider.advance(4)
    assert set(glider.cells()) == GLIDER and (later.to_array() == array).all()
    assert (later.bbox, later.generation, later.population, later.rule) == (
        (1, 1, 3, 3),
        4,
        5,
        "B3/S23",
    )
    assert golrec.export(later, Path("a.gif"), ticks=3).start == 4
    assert next(golrec.frames(later, ticks=100_000, view="0,0,8,5", cell=2)).shape == (10, 16, 3)
    assert later._repr_html_() == golrec.animate(later)._repr_html_()
    assert 'src="data:image/gif;base64,R0lGOD' in later._repr_html_()
    with pytest.raises(golrec.GolrecError, match="did you mean ticks"):
        golrec.export(later, "a.gif", tick=3)


def test_world_options_leave_a_loaded_pattern_where_it_is():
    drifted = golrec.load("glider", edges="wrap", size="20x20").advance(12)
    assert golrec.load(drifted, rule="HighLife").cells() == drifted.cells()
    assert golrec.load(drifted, rule="HighLife").rule == "B36/S23:T20,20"


@pytest.mark.parametrize(
    ("arguments", "has_c", "seconds_a_look", "notes"),
    [
        ("export glider --gif a.gif --ticks 40", False, 1, 1),
        ("info acorn --start 300 --search 0", False, 2, 1),
        ("build -j 2", False, 2, 1),
        ("export glider --gif a.gif --ticks 40", False, 0.001, 0),
        ("export glider --gif a.gif --ticks 40", True, 1, 0),
    ],
)
def test_a_long_job_without_c_says_once_that_it_could_be_quicker(
    arguments, has_c, seconds_a_look, notes, request
):
    entries = (f'[[animation]]\npattern = "glider"\ngif = "{name}.gif"\n' for name in "abc")
    Path("golrec.toml").write_text("".join(entries))
    if has_c:
        request.getfixturevalue("speedups")
    hide = "sys.modules['golrec.native._speedups'] = None"
    code = f"""
import itertools, sys
{"" if has_c else hide}
from golrec.cli import main, messages
messages.monotonic = itertools.count(0, {seconds_a_look}).__next__
main()
"""
    done = subprocess.run([sys.executable, "-c", code, *arguments.split()], capture_output=True)
    assert done.returncode == 0 and b"C compiler" not in done.stdout
    assert done.stderr.count(b"install a C compiler") == notes


@pytest.mark.parametrize(
    ("arguments", "spared"),
    [
        ("info a.rle --start 4 --search 0 --json", "formats.picture analysis.survey director"),
        ("export a.rle --gif a.gif", "formats.picture exporters.webp build player"),
        ("export gosper --gif a.gif", "life.engines.hashlife life.engines.kernel util.threads"),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, spared, speedups):
    Path("a.rle").write_text("#N Glider\nx = 3, y = 3\nbo$2bo$3o!\n")
    code = """
import atexit, sys
from golrec.cli import main
atexit.register(lambda: print(*sys.modules))
main()
"""
    done = subprocess.run([sys.executable, "-c", code, *arguments.split()], capture_output=True)
    imported = {name.removeprefix("golrec.") for name in done.stdout.decode().split()}
    assert done.returncode == 0 and "formats.rle" in imported
    assert not imported & {"PIL", "rich", "imageio", *spared.split()}
