"""Standard streams that are closed, full or left by their reader, and files that stay untouched."""

import errno
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import golrec
from golrec.util import files
from golrec.util.text import columns

ANSWERING = ["--help", "list", "info block", "convert block -", "export block --gif -"]


def run(arguments, redirection="", **streams):
    command = ["sh", "-c", f'exec "$0" -m golrec {arguments} {redirection}', sys.executable]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    env = {**os.environ, "PYTHONUNBUFFERED": ""}
    return subprocess.run(command, timeout=120, env=env, **streams)


@pytest.fixture
def unread_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.fixture(autouse=True)
def recording(in_empty_folder):
    Path("a.cast").write_text('{"version": 2, "width": 9, "height": 2}\n[0, "o", "hello"]\n')


@pytest.mark.parametrize("arguments", [*ANSWERING, "replay a.cast --loop"])
@pytest.mark.posix
def test_a_closed_pipe_ends_quietly(arguments, unread_pipe):
    done = run(arguments, stdout=unread_pipe)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("stream", ["-", "/dev/stdout"])
@pytest.mark.posix
def test_a_closed_pipe_costs_no_other_output(stream, unread_pipe):
    assert run(f"export glider --gif {stream} --svg keep.svg", stdout=unread_pipe).returncode == 0
    golrec.export("glider", "whole.svg")
    assert Path("keep.svg").read_bytes() == Path("whole.svg").read_bytes()


@pytest.mark.parametrize("arguments", [*ANSWERING, "replay a.cast"])
@pytest.mark.posix
def test_an_answer_to_a_closed_stdout_is_an_error(arguments):
    done = run(arguments, ">&-")
    assert done.returncode in (1, 2) and done.stderr.count(b"\n") == 1
    assert b"standard output is closed" in done.stderr


@pytest.mark.parametrize("arguments", ["list", "convert block -", "replay a.cast"])
@pytest.mark.linux
def test_a_full_stdout_is_an_error(arguments):
    done = run(arguments, ">/dev/full")
    assert done.returncode == 1 and done.stderr.count(b"\n") == 1 and b"No space" in done.stderr


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "<&- >&- 2>&-"])
@pytest.mark.linux
def test_a_job_needs_no_stream(redirection):
    done = run("export glider -o a.gif", redirection)
    golrec.export("glider", "whole.gif")
    assert (done.returncode, done.stdout) == (0, b"")
    assert Path("a.gif").read_bytes() == Path("whole.gif").read_bytes()


@pytest.mark.parametrize("arguments", ["list --no-such-flag", "build nowhere.toml"])
@pytest.mark.posix
def test_an_error_that_nobody_can_read_keeps_its_status(arguments, unread_pipe):
    for done in (run(arguments, "2>&-"), run(arguments, stderr=unread_pipe)):
        assert (done.returncode, done.stdout) == (2, b"")


def test_a_dead_pipe_on_windows_costs_no_other_output(monkeypatch):
    stdout = Mock(**{"buffer.write.side_effect": OSError(errno.EINVAL, "Invalid argument")})
    monkeypatch.setattr(files, "sys", Mock(platform="win32", stdout=stdout))
    with pytest.raises(OSError) as caught, files.staging() as stage:
        for name in ("-", "kept"):
            stage.draft(Path(name)).write_text("new")
    assert Path("kept").read_text() == "new" and files.is_closed_pipe(caught.value)
    assert not files.is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "what?.gif"))


def test_a_drive_that_does_not_exist_is_named(monkeypatch):
    target = Path("/films/a.gif")
    with monkeypatch.context() as patch, pytest.raises(golrec.GolrecError) as caught:
        patch.setattr(Path, "exists", lambda _: False)  # as on Windows, where a root can be missing
        golrec.export("glider", target)
    assert (
        str(caught.value) == f"cannot write {target}: there is no drive {target.resolve().anchor}"
    )


@pytest.mark.parametrize("keep_unchanged", [True, False])
def test_only_what_changed_is_rewritten_if_so_asked(keep_unchanged):
    frames = [f"frames/frame-00000{number}.ansi" for number in range(3)]
    Path("frames").mkdir()
    for name in ("same", "other", *frames):
        Path(name).write_text("old")
        os.utime(name, (1, 1))
    wanted = {"same": "old", "other": "new", "fresh": "new", frames[0]: "old", frames[1]: "new"}
    with files.staging(keep_unchanged=keep_unchanged) as stage:
        folder = stage.draft(Path("frames"), is_folder=True)
        for name, text in wanted.items():
            draft = folder / Path(name).name if name in frames else stage.draft(Path(name))
            draft.write_text(text)
    left = {path.as_posix() for path in Path().rglob("*")} - {"a.cast", "frames"}
    assert {name: Path(name).read_text() for name in left} == wanted
    untouched = {name for name in left if Path(name).stat().st_mtime == 1}
    assert untouched == ({"same", frames[0]} if keep_unchanged else set())


def test_text_is_measured_in_a_terminals_columns():
    assert [columns(text) for text in ("life", "生命", "e\u0301", "◼◌⠿", "🙂")] == [4, 4, 1, 3, 2]
