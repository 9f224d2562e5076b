"""The player's keys, without a terminal."""

from pathlib import Path

import pytest
from helpers import oracle
from helpers.player import cells, events, lines, press, start

import golrec
from golrec.life import history
from golrec.player import controls, status
from golrec.player.keys import Mouse
from golrec.player.screen import SessionScreen
from golrec.util import progress


def test_what_terminals_send():
    assert events("q\x1b[A\x1bOD\x1b[1;5C\x1b[15~\r\x7f\x1b") == [
        "q", "up", "left", "right", "enter", "backspace", "escape",
    ]  # fmt: skip
    assert events("\x1b[<0;5;2M\x1b[<65;1;1M\x1b[M#%\"") == [
        Mouse("press", 4, 1), Mouse("wheel-down", 0, 0), Mouse("release", 4, 1),
    ]  # fmt: skip


def test_stepping_back_is_exact_across_sprinkles_and_edits():
    session = start("r-pentomino")
    past = []
    for typed in ["n", "n", "nx", "n", "ne l e", "n", "nxx", "n"]:
        press(session, typed)
        past.append(cells(session))
    assert past[3] == oracle.after(past[2], 1) and past[2] > oracle.after(past[1], 1)
    for wanted in past[-2::-1]:
        press(session, "b")
        assert cells(session) == wanted
    press(session, "g8\r")
    assert cells(session) == past[-1]
    press(session, "rg8\r")
    assert cells(session) == oracle.after(golrec.load("r-pentomino").cells(), 8)


def test_checkpoints_stay_few(monkeypatch):
    monkeypatch.setattr(history, "_WORK_BETWEEN", 0)
    session = start("r-pentomino")
    press(session, "n" * 600 + "g37\r")
    assert 10 < len(session.history._checkpoints) <= 48
    assert cells(session) == oracle.after(golrec.load("r-pentomino").cells(), 37)


def test_a_sprinkle_covers_a_tenth_of_the_view():
    session = start("x=0,y=0\n!")
    press(session, "x")
    view = session.viewport.box()
    assert len(oracle.within(cells(session), view)) == len(cells(session)) == view.area // 10


def test_speed_goes_past_the_screens_rate_without_freezing_blinkers():
    session = start("blinker")
    press(session, "++")
    assert session.pace.fps == session.pace.speed == 40
    press(session, "++++")
    shown = []
    for _ in range(60):
        session.tick()
        session.work()
        shown.append(session.generation)
    assert (session.pace.fps, shown[-1]) == (60, 640) and {n % 6 for n in shown} == set(range(6))
    press(session, "-------")
    assert session.pace.fps == 5


def test_zooming_out_without_end_and_odd_file_names_are_harmless():
    session = start("glider")
    press(session, "[" * 200)
    assert "".join(lines(session)[:-2]).strip()
    press(session, "w~nobody-at-all\r")
    assert Path("~nobody-at-all.rle").exists()


def test_ticks_end_the_run():
    session, shown = start("glider", start=10, ticks=5, step=2), []
    while not session.finished:
        shown.append(session.generation)
        session.tick()
        session.work()
    assert shown == [10, 12, 14]


def test_a_long_jump_can_be_cancelled():
    session = start("random", size=(80, 22), edges="infinite", engine="tiles")
    for event in events("g10^9\r"):
        controls.handle(session, event)

    def key_waits(_):
        if session.generation > 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.watching(key_waits):
        session.work()
    press(session, "\x1b")
    assert session.paused and 100 < session.generation < 200
    assert cells(session) == set(
        golrec.load("random", edges="infinite").advance(session.generation).cells()
    )


def test_zoom_pan_fit_and_follow():
    session = start("glider")
    viewport, levels = session.viewport, []
    press(session, "]]")
    for _ in range(5):
        levels.append((viewport.glyphs, viewport.zoom))
        press(session, "[")
    assert levels == [("block", 1), ("half", 1), ("braille", 1), ("braille", 2), ("braille", 4)]
    press(session, "flll\x1b[B")
    assert viewport.center == (13, 5) and not viewport.following
    press(session, "fg4000\r")
    assert oracle.within(cells(session), viewport.box()) == cells(session)
    assert viewport.glyphs == "half"


def test_a_large_pattern_opens_zoomed_to_fit():
    session = start("gosper", start=4000)
    assert session.viewport.zoom > 1
    assert oracle.within(cells(session), session.viewport.box()) == cells(session)


def test_the_mouse_drags_zooms_and_toggles():
    session = start("block", glyphs="block")
    held = session.viewport.cell_at(10, 5)
    press(session, "\x1b[<0;11;6M\x1b[<32;21;9M\x1b[<0;21;9m\x1b[<65;21;9M\x1b[<64;21;9M")
    assert session.viewport.cell_at(20, 8) == held and len(cells(session)) == 4
    press(session, "e\x1b[<0;21;9M\x1b[<0;21;9m")
    assert held in cells(session)


def test_saving_asks_before_it_overwrites():
    session = start("glider")
    press(session, "nwmine\r")
    assert golrec.load("mine.rle").generation == 1
    press(session, "nwmine.rle\rn")
    assert golrec.load("mine.rle").generation == 1
    press(session, "wmine.rle\ry")
    assert set(golrec.load("mine.rle").cells()) == cells(session)
    press(session, "wmine.rle/inside\r")
    assert "not a folder" in session.message and len(list(Path().iterdir())) == 1


def test_the_status_line_shortens():
    session = start("gosper")
    assert session.recognition.work_until(lambda: False)
    wide = lines(session)[-1]
    assert all(
        part in wide
        for part in ("Generation 0", "Population 36", "B3/S23", "10/s", "gun, period 30")
    )
    session.viewport.size = 20, 4
    assert lines(session, 1)[-1] == "Gen 0  Pop 36  10/s"


@pytest.mark.parametrize("size", [(1, 1), (2, 1), (5, 2), (20, 4), (80, 8), (200, 48)])
def test_every_mode_fills_a_window_of_any_size(size):
    session = start("gosper", size, caption="A gun")
    text_rows = status.text_row_count(None, size[1] + 2) + (size[1] >= 6)
    for typed in ["t", "?", "?e", "]]]", "s", "gos\r", "w", "\x1b[[[[[[", "f"]:
        press(session, typed)
        screen = SessionScreen(session, in_color=False, unicode=False).draw(text_rows)
        assert screen.characters.shape == (size[1] + text_rows, size[0])
