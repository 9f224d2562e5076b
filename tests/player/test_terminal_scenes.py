"""Scenes in the player, and in casts and ANSI files."""

import re
import shlex
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from helpers import oracle
from helpers.decoders import ansi_frames, live_glyphs, terminal
from helpers.player import cells, lines, press

import golrec
from golrec.exporters import Output
from golrec.jobs.load import load_pattern
from golrec.jobs.request import request_for
from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Pattern
from golrec.life.world import World
from golrec.player.app import export_advice
from golrec.player.recorder import recording_setup
from golrec.player.screen import SessionScreen
from golrec.player.session import Session
from golrec.render.colormap import Colormap
from golrec.render.text.ansi import AnsiWriter, color_numbers
from golrec.render.themes import THEMES
from golrec.scene.options import LookOptions

SHOTS = [
    {"seconds": 2, "caption": "One\nTwo", "mark": [{"text": "Ship", "box": [0, 0, 3, 3]}]},
    {"to": 8, "view": [0, 0, 6, 6]},
    {"to": 2, "step": 2, "seconds": 3},
]
LESSON = {"view": [-10, -6, 32, 18], "shot": SHOTS}


def start(name="glider", size=(80, 20), **given):
    request = request_for(name, given)
    session = Session(load_pattern(request), request.scene, size)
    session.work()
    return session


def run(session):
    """The seconds of each frame, while the session shows it."""
    while session.running and not session.finished:
        yield session.frame_seconds
        session.tick()
        session.work()


def seen(session):
    """The cells on the screen, which must be whole squares of block glyphs."""
    viewport, times = session.viewport, session.viewport.magnification
    dots = live_glyphs(lines(session, 4)[: viewport.size[1]], "block")
    found = Counter((x // times, y // times) for x, y in dots)
    assert set(found.values()) == {times**2}
    return oracle.moved(found, *viewport.box()[:2])


def counts_of(alive):
    around = Counter((x + dx, y + dy) for x, y in alive for dx, dy in oracle.AROUND)
    return {cell: around[cell] for cell in {*around, *alive}}


def digits(rows, corner):
    found = ((m, y) for y, row in enumerate(rows) for m in re.finditer(r"\d", row))
    return {(corner[0] + m.start() // 2, corner[1] + y): int(m[0]) for m, y in found}


def screens(pattern, **options):
    golrec.export(pattern, "out.ansi", **options)
    header, frames = ansi_frames(Path("out.ansi"))
    for _, text in frames:
        screen, stream = terminal(header["cols"], header["rows"])
        stream.feed(text)
        yield screen


def test_shots_run_on_time_and_hand_over_at_the_last_to():
    session, shown = start(**LESSON), Counter()
    assert lines(session, 4)[20:22] == ["One", "Two"] and "Ship" in "".join(lines(session, 4))
    for seconds in run(session):
        shown[session.scripted.segment, session.generation] += seconds
        assert seen(session) == oracle.after(oracle.GLIDER, session.generation)
    forward = {(2, generation): Fraction(1, 10) for generation in range(8)}
    assert shown == {(1, 0): 2, **forward, (3, 8): 1, (3, 6): 1, (3, 4): 1}
    assert (session.generation, session.paused, session.finished) == (2, True, False)
    assert session.viewport.magnification > 1 and seen(session) == oracle.after(oracle.GLIDER, 2)
    press(session, "r")
    assert sum(run(session)) == Fraction(58, 10)


@pytest.mark.parametrize("key", ["l", "[", "n", "e", "\x1b", "\x1b[<0;5;2M"])
def test_a_key_that_takes_control_ends_the_shots(key):
    session = start(**LESSON)
    next(_ for _ in run(session) if session.generation == 3)
    press(session, " zt? ")
    assert session.scripted and session.paused
    press(session, " " + key)
    assert not session.scripted and session.paused and session.generation == 3 + (key == "n")


def test_the_mouse_draws_on_magnified_cells():
    session = start(**LESSON)
    list(run(session))
    column, row = session.viewport.character_at(5, 5)
    press(session, f"e\x1b[<0;{column + 3};{row + 2}M")
    assert cells(session) == oracle.after(oracle.GLIDER, 2) | {(5, 5)}


@pytest.mark.parametrize(
    ("direction", "order"), [("reverse", [3, 2, 1, 0]), ("bounce", [0, 1, 2, 3, 2, 1])]
)
def test_directions(direction, order):
    session = start(ticks=4, direction=direction, trails=2)
    assert [session.generation for _ in run(session) if lines(session)] == order
    assert session.ran_out


def test_going_back_does_not_run_from_the_start_for_each_frame(monkeypatch):
    session, steps, advance = start("r-pentomino", start=200, shot=[{"to": 100}]), [], World.advance
    monkeypatch.setattr(World, "advance", lambda world, n: (steps.append(n), advance(world, n)))
    assert len(list(run(session))) == 100 and sum(steps) < 3000  # from the start, 15,000
    assert cells(session) == oracle.after(golrec.load("r-pentomino").cells(), 100)


def test_the_first_frame_is_held_again_after_a_restart():
    session = start(ticks=2, hold_first=3)
    session.tick()
    session.work()
    assert session.frame_seconds == Fraction(1, 10)
    press(session, "r")
    assert list(run(session)) == [Fraction(31, 10), Fraction(1, 10)]


def test_live_counts_and_the_legend():
    session = start("gosper", (60, 20), counts=True, fates=True)  # too narrow for all its blocks
    rows, box = lines(session, 3), session.viewport.box()
    wanted = counts_of(golrec.load("gosper").cells())
    assert digits(rows[:20], box) == {cell: wanted[cell] for cell in oracle.within(wanted, box)}
    assert "about to die" in rows[20]
    press(session, "[")
    assert "] for counts" in lines(session, 3)[-1]


def test_a_mark_travels_with_its_ship_without_shots():
    session = start(glyphs="block", mark=[{"box": [0, 0, 3, 3], "moves": [1, 1, 4]}])
    press(session, "g16\r")
    column, row = session.viewport.character_at(4, 4)
    assert lines(session)[row - 1][column - 1 :] == "┌──────┐"
    assert seen(session) == oracle.after(oracle.GLIDER, 16)


@pytest.mark.parametrize("more", ["", "[[shot]]\nto = 4"])
def test_the_advice_for_a_scene_works(cli, more):
    Path("a.toml").write_text(f'pattern = "glider"\ntheme = "light"\n{more}')
    session = start("a.toml", (20, 8), fates=True)
    words = shlex.split(export_advice("a.toml", {"fates": True}, session, (49, 49))[1])
    assert "--fates" in words and ("--ticks" in words) != bool(more)
    cli(*words[1:])


@pytest.mark.parametrize("glyphs", ["half", "block", "braille", "dots", "ascii"])
def test_a_box_and_its_label_leave_its_cells_in_sight(glyphs):
    mark = {"text": "Gun", "box": [0, 0, 36, 9]}
    (screen,) = screens("gosper", ticks=1, glyphs=glyphs, colors="none", mark=[mark])
    (top, left), *_, (bottom, right) = (
        (y, m.start()) for y, row in enumerate(screen.display) for m in re.finditer("[┌┘+]", row)
    )
    found = live_glyphs([row[left + 1 : right] for row in screen.display[top + 1 : bottom]], glyphs)
    corner = min(x for x, _ in found), min(y for _, y in found)
    assert found == oracle.moved(golrec.load("gosper").cells(), *corner)
    assert "Gun" in "".join(screen.display[:top] + screen.display[bottom + 1 :])


def test_counts_and_fates_without_colours():
    (screen,) = screens(
        "glider", ticks=1, view=(-1, -1, 5, 5), counts=True, fates=True, colors="none"
    )
    rows, later = screen.display[:5], oracle.after(oracle.GLIDER, 1)
    assert digits(rows, (-1, -1)) == counts_of(oracle.GLIDER)
    for symbol, wanted in (("x", oracle.GLIDER - later), ("+", later - oracle.GLIDER)):
        marked = [row.replace(symbol, "#")[::2].replace("█", " ") for row in rows]
        assert oracle.moved(live_glyphs(marked, "ascii"), -1, -1) == wanted


@pytest.mark.parametrize("tail", [(-20, 1), (20, 9), (1, -9), (9, 9), (-(10**9), 1)])
def test_an_arrow_is_unbroken_and_stops_before_its_cell(tail):
    options = {"view": (-30, -12, 64, 24), "glyphs": "ascii", "status": False}
    (screen,) = screens("o!", ticks=1, mark=[{"arrow": [*tail, 0, 0]}], **options)
    rows = screen.display
    drawn = {(x - 30, y - 12) for y, row in enumerate(rows) for x, c in enumerate(row) if c != " "}
    assert rows[12][30] == "#" and sum(map("".join(rows).count, "<>^v")) == 1
    assert len(drawn) == min(max(map(abs, tail)), 30) + 1


def test_labels_keep_their_letters_and_their_columns():
    words = "日本 ที่ x\u0302 \x1b[2J"
    marks = [{"text": words, "at": [0, -4]}, {"text": "日本語", "at": [0, 6]}]
    marks.append({"text": "a", "at": [0, 6]})  # it cuts two wide characters in half
    options = {"view": (-32, -8, 64, 20), "glyphs": "ascii", "colors": "none"}
    (screen,) = screens("glider", ticks=1, mark=marks, **options)
    text = ansi_frames(Path("out.ansi"))[1][0][1]
    assert words.replace("\x1b", "\ufffd") in text
    (row,) = (row for row in text.split("\r\n") if " a " in row)
    assert len(row) + sum(map(row.count, "日本語")) == screen.columns


@pytest.mark.parametrize("count", [8, 16, 256])
def test_fates_differ_in_every_theme_with_few_colours(count):
    for theme in THEMES:
        look = Colormap(LookOptions(theme=theme, fates=True), Pattern(NO_CELLS))
        numbers = color_numbers(look, count)
        assert len({numbers[ink] for ink in (0, look.alive, look.dies, look.born)}) == 4


def test_a_zoom_keeps_the_whole_view_on_the_screen():
    shots = [{"seconds": 0.1}, {"seconds": 0.2, "view": [-2000, -1000, 4000, 2000]}]
    options = {"view": (0, 0, 3, 3), "glyphs": "block", "term": "40x14", "status": False}
    first, *_, last = screens("glider", shot=shots, **options)
    dots = live_glyphs(first.display, "block")
    left, top = min(x for x, _ in dots), min(y for _, y in dots)
    found = Counter(((x - left) // 4, (y - top) // 4) for x, y in dots)
    assert found == dict.fromkeys(oracle.GLIDER, 16)
    assert 1 <= len(live_glyphs(last.display, "block")) <= 4


def test_a_shots_title_shows():
    session = start("glider", shot=[{"title": "Part one"}, {"to": 4}])
    screen = SessionScreen(session, in_color=True, unicode=True).draw(2)
    assert "Part one" in AnsiWriter([session.colormap], "256").whole(screen)
    next(_ for _ in run(session) if session.generation == 1)
    assert "Part one" not in "".join(lines(session))


@pytest.mark.parametrize("shots", [[], [{"to": 4, "caption": "Short"}]])
def test_a_recording_has_room_for_the_scenes_own_caption_and_names_it_once(shots):
    session = start(caption="One\nTwo", shot=shots, status=False)
    session.outputs = [Output("svg", Path("a.svg")), Output("cast", Path("a.cast"))]
    setup = recording_setup(session)
    assert setup.scene.captions.count("One\nTwo") == 1
    assert setup.text_figure.height == session.viewport.size[1] + 2
