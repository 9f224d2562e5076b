"""Clips in the player, the preview and a docs page."""

import subprocess
import sys
from itertools import islice
from pathlib import Path

import markdown
import numpy as np
import pytest
from helpers.decoders import decode
from helpers.player import lines, press

import golrec
from golrec.jobs.load import clip_of
from golrec.jobs.panels import load_content
from golrec.jobs.request import figure_request, request_for
from golrec.player.session import Session
from golrec.preview.film import Film
from golrec.preview.pointer import Pointer, Pointing, Spot

FRAMES = ["T...\n....", "T*..\n....", "TT*.\n....", "TTT*\n.T.."]
PRINTED = "".join(f"\fStep {n}\n{frame}\n" for n, frame in enumerate(FRAMES))


@pytest.fixture
def program(monkeypatch):
    """A program whose output is our standard input, and that prints what we send it."""
    echo = "import os\nwhile data := os.read(0, 999): os.write(1, data)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", echo], **pipes) as process:
        monkeypatch.setattr(sys, "stdin", process.stdout)
        yield process.stdin
        process.stdin.close()


def start(source, **given):
    request = request_for(source, given)
    session = Session(clip_of(request, is_live=True), request.scene, (60, 12))
    session.work()
    return session


def generations(session):
    while session.running and not session.finished:
        yield session.generation
        session.tick()
        session.work()


def test_the_player_stops_at_the_end_and_refuses_edits():
    Path("a.txt").write_text(PRINTED)
    session = start("frames:a.txt")
    assert [*generations(session)] == [0, 1, 2, 3]
    assert session.message.startswith("The end")
    press(session, "b")
    session.work()
    assert "Generation 2  Population 3" in lines(session)[-1]
    for key in "excs":
        press(session, key)
        assert "needs a pattern with a rule" in session.message


def test_the_player_goes_round_a_clip_that_loops():
    session = start(["###\n...", "#..\n#.."] * 2)
    assert [*islice(generations(session), 6)] == [0, 1, 2, 3, 0, 1]


def test_the_player_waits_for_a_pipe(program):
    half = PRINTED.index("Step 2")
    program.write(PRINTED[:half].encode() + b"Step 2\n")
    session = start("frames:-")
    shown = generations(session)
    assert 1 in shown
    assert {*islice(shown, 5)} == {1}
    program.write(PRINTED[half:].removeprefix("Step 2\n").encode() + b"\fTTT\n\f....\n....\n")
    program.close()
    assert max(shown) == 3
    assert "frame 4" in session.message


def test_the_preview_reads_a_pipe_once_and_tells_values(program):
    program.write(PRINTED.encode())
    program.close()
    for cell in (10, 20):
        film = Film(load_content(figure_request("frames:-", {"cell": cell})))
        spot = Spot(1, (cell + 1, 1))
        assert film.frame_count == len(FRAMES)
        assert Pointer(film).facts(Pointing(spot, spot, True))["words"] == "*"


def test_a_fence_takes_a_clip_but_no_pipe():
    Path(".git").mkdir()
    Path("a.txt").write_text(PRINTED)
    page = markdown.markdown("```golrec\nframes:a.txt\n```", extensions=["golrec"])
    assert page.count('<img alt="a: ') == 2
    page = markdown.markdown("```golrec\nframes:-\n```", extensions=["golrec"])
    assert "cannot be read here" in page


@pytest.mark.parametrize("output", ["a.apng", "a.webp"])
def test_few_changes_among_many_cells_cost_little(output):
    random = np.random.default_rng(2)
    frames = random.integers(0, 3, (1, 90, 90)).repeat(12, axis=0)
    frames[random.random(frames.shape) < 0.004] = 2
    golrec.export(frames, output, "a.gif", cell=3)
    pictures = [picture[..., :3] for picture, _ in decode(output)]
    assert np.array_equal(pictures, [*golrec.frames(frames, cell=3)])
    assert Path(output).stat().st_size < Path("a.gif").stat().st_size
