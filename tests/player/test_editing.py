"""Drawing, undo, stamps and saving in the player, without a terminal."""

import random
import tempfile
import threading
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle
from helpers.player import cells, lines, press, start

import golrec
from golrec import formats
from golrec.formats.document import Document
from golrec.life import history
from golrec.life.cells import Cells
from golrec.life.history import CLEAR, Edit
from golrec.life.pattern import Pattern
from golrec.life.world import World
from golrec.player import controls, saving
from golrec.player.keys import Paste
from golrec.player.screen import SessionScreen
from golrec.player.status import KEYS
from golrec.render.colormap import CURSOR
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.util.errors import collecting_notes
from golrec.util.geometry import Box

EMPTY = "x=0,y=0\n!"
GLIDER = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
# 2^50 blocks
HUGE = "[M2]\n#R B3/S23\n$.**$.**$\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 26))


def paste(session, text):
    with collecting_notes(session.notes):
        press(session, f"\x1b[200~{text}\x1b[201~")


def drag(session, *places):
    reports = [(0, places[0], "M"), *((32, place, "M") for place in places[1:])]
    for button, (column, row), end in [*reports, (0, places[-1], "m")]:
        press(session, f"\x1b[<{button};{column + 1};{row + 1}{end}")


def saved_message(session):
    if session.saving:
        session.saving.outcome()
        assert session.check_saving()
    return session.message


def as_set(body):
    return set(zip(body.xs.tolist(), body.ys.tolist(), strict=True))


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
@pytest.mark.parametrize("seed", range(4))
def test_history_matches_a_naive_log(engine, seed, monkeypatch):
    monkeypatch.setattr(history, "_WORK_BETWEEN", 50)
    monkeypatch.setattr(history, "_MOST_CHECKPOINTS", 4)
    chance, view = random.Random(seed), Box(-16, -16, 32, 32)
    past = history.History(Pattern(Cells.alive(*zip(*oracle.GLIDER, strict=True)), engine=engine))
    log, undoable, now = [], [], 0
    for _ in range(80):
        action = chance.choices(["edit", "seek", "undo", "clear", "drop"], [10, 8, 5, 1, 1])[0]
        if action in ("edit", "clear"):
            spread = chance.choice([3, 3, 3, 10**5])
            spots = {(chance.randint(-spread, spread), chance.randint(-3, 3)) for _ in range(45)}
            changes = {spot: chance.randint(0, 1) for spot in sorted(spots)}
            drawn = Cells(*np.array(list(changes)).T, np.array(list(changes.values()), np.uint8))
            past.edit(CLEAR if action == "clear" else Edit(drawn.cells))
            undoable.append((log, now))
            log = [*(e for e in log if e[0] <= now), (now, None if action == "clear" else changes)]
        elif action == "drop":
            past.drop_edits()
            undoable, log = undoable + [(log, now)] * bool(log), []
        elif action == "undo" and undoable:
            log, now = undoable.pop()
            assert past.undo() == now
        elif action == "seek":
            now = max(0, now + chance.randint(-3, 4))
        past.seek(now)
        wanted = set(oracle.GLIDER)
        for generation in range(now + 1):
            wanted = oracle.after(wanted, min(generation, 1))
            for changes in (changes for when, changes in log if when == generation):
                wanted = {s for s in {*wanted, *changes} if changes.get(s, 1)} if changes else set()
        world, reference = past.world, Cells.alive(*np.array(list(wanted)).reshape(-1, 2).T)
        assert as_set(world.pattern().body.cells()) == wanted
        assert (world.population, world.bounds()) == (len(wanted), reference.bounds())
        assert world.live_population == len(wanted)
        grid = reference.to_grid(view)
        assert (world.window(view) == grid).all()
        assert (world.density(view, 4) == grid.reshape(8, 4, 8, 4).sum(axis=(1, 3))).all()


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
def test_an_empty_pattern_opens_ready_to_draw(glyphs):
    session = start(EMPTY, glyphs=glyphs)
    viewport = session.viewport
    assert session.paused and session.editor.cursor
    reached = {viewport.cell_at(column, row) for column in range(80) for row in range(22)}
    assert len(reached) == viewport.box().area
    assert start(EMPTY, ticks=3).running


def test_a_quick_drag_has_no_gaps_and_is_one_undo():
    session = start(EMPTY, glyphs="ascii")
    drag(session, (40, 11), (50, 11), (55, 16), (55, 40))
    stroke = {(x, 0) for x in range(10)} | {(10 + n, n) for n in range(5)}
    stroke |= {(15, y) for y in range(5, 11)}
    assert cells(session) == stroke
    drag(session, (43, 11), (30, 11))
    assert cells(session) == stroke - {(x, 0) for x in range(4)}
    for wanted in (stroke, set(), set()):
        press(session, "u")
        assert cells(session) == wanted
    assert session.message == "Nothing to undo"


def test_a_stroke_stops_at_the_edge_of_the_board():
    session = start("x=0,y=0,rule=B3/S23:T10,10\n!", glyphs="ascii")
    drag(session, (40, 11), (70, 11))
    assert cells(session) == {(x, 0) for x in range(5)}


def test_undo_brings_back_a_clearing_and_a_restart():
    session = start("glider")
    press(session, "nnxn")
    before = cells(session)
    for typed in ("c", "cnn", "r"):
        press(session, typed)
        assert cells(session) != before
        press(session, "u")
        assert (cells(session), session.generation) == (before, 3)


@pytest.mark.parametrize(
    "text", [GLIDER, ".O.\r..O\rOOO", "xq4_153", "x=3,y=3,rule=LifeHistory\nBAB$2BA$3A!"]
)
def test_a_paste_is_a_stamp(text):
    session = start(EMPTY)
    paste(session, text)
    assert not cells(session) and not session.notes
    press(session, "\r")
    assert len(cells(session)) == 5 and len(oracle.after(cells(session), 40)) == 5


def test_a_stamp_is_moved_turned_flipped_put_down_and_dropped():
    session, centred = start(EMPTY), oracle.moved(oracle.GLIDER, -1, -1)
    for typed, wanted in {
        "llj\r": oracle.moved(centred, 2, 1),
        "o\r": {(-y, x) for x, y in centred},
        "O ": {(y, -x) for x, y in centred},
        "m\r": {(-x, y) for x, y in centred},
        "M\r": {(x, -y) for x, y in centred},
        "\x1b[<35;1;1M\x1b[<0;51;15M\x1b[<0;51;15m": oracle.moved(centred, 5, 3),
        "\x1b": set(),
    }.items():
        paste(session, GLIDER)
        press(session, typed)
        assert cells(session) == wanted and session.editor.cursor and not session.editor.stamp
        press(session, "u")


def test_stamps_by_name():
    session = start(EMPTY)
    press(session, "spu")
    best, _, question, _ = lines(session)[-4:]
    assert best.startswith("pulsar puffer-train ") and question == "Stamp: pu_"
    press(session, "l\t")
    assert session.prompt.typed == "pulsar"
    press(session, "\r\rcs\r\r")
    assert len(cells(session)) == 48
    press(session, "sKok's Galaxy\r")
    assert session.editor.stamp
    press(session, "\r")
    press(session, "sglidr\r")
    assert "did you mean glider" in session.message and not session.editor.stamp


@pytest.mark.parametrize("in_color", [True, False])
@pytest.mark.parametrize("glyphs", GLYPH_SETS)
def test_the_preview_is_where_the_stamp_lands(glyphs, in_color):
    session = start("block", glyphs=glyphs)
    drawing = SessionScreen(session, in_color, unicode=True)
    before = drawing.draw(2).characters[:22]
    press(session, "slwss\r" + "l" * 11 + "jo")
    preview = drawing.draw(2)
    press(session, "\r")
    after = drawing.draw(2).characters[:22]
    corners = np.isin(preview.characters[:22], [*map(ord, "┌┐└┘")])
    assert (((preview.characters[:22] != before) & ~corners) == (after != before)).all()
    assert corners.sum() == 4 * (not in_color)
    assert not in_color or set(preview.foreground[:22][after != before]) == {CURSOR}


@pytest.mark.parametrize(
    ("text", "words", "held"),
    [
        ("x=1,y=1,rule=HighLife\no!", "B36/S23 pattern, but here it will run in B3/S23", True),
        ("x=2,y=1,rule=345/2/4\nAC!", "state 3, but B3/S23 has 2 states", False),
        ("x=21,y=1\n21o!", "21x1 stamp does not fit the 20x10 board", False),
        (HUGE, "cells in a stamp is past the limit", False),
        (EMPTY, "no cells", False),
        ("quit now", "Cannot paste 'quit now'", False),
        ("x=3,y=1,rule=LifeHistory\nAFA!", "boundary cells", True),
    ],
    ids=range(7),
)
def test_what_a_paste_says(text, words, held):
    session = start("x=1,y=1,rule=B3/S23:T20,10\no!")
    paste(session, text)
    assert words in " ".join(lines(session)) and bool(session.editor.stamp) == held
    controls.handle(session, Paste("", too_large=True))
    assert "50,000,000 bytes" in session.message


def test_a_stamp_stays_in_hand_until_it_is_on_the_board():
    session = start("x=0,y=0,rule=B3/S23:T20,10\n!")
    paste(session, "10o!")
    press(session, "oj\r")
    assert "on the board" in session.message and not cells(session)
    press(session, "k\r")
    assert cells(session) == {(0, y) for y in range(-5, 5)}


def test_a_paste_into_a_prompt_is_typed_text():
    session = start("glider")
    press(session, "g1")
    paste(session, "2\n")
    paste(session, "3" * 2000)
    assert "past the limit" in " ".join(lines(session))
    press(session, "\r")
    assert session.generation == 12


def test_edits_to_a_large_pattern_never_take_it_apart(monkeypatch):
    session = start("random", edges="infinite", seed=1, density=0.5)
    monkeypatch.setattr("golrec.player.session._MOST_SURVEYED", 0)
    before = cells(session)
    with monkeypatch.context() as patch:
        patch.delattr(World, "pattern")
        press(session, "e")
        drag(session, (3, 3), (70, 20))
        press(session, "xsgosper\r\r")
        lines(session)
        press(session, "uuu")
    assert cells(session) == before


def test_a_huge_macrocell_is_edited_run_and_saved():
    session = start(HUGE)
    session.viewport.center = 5, 6  # between four blocks
    press(session, "e")
    paste(session, "3o!")
    press(session, "\rnw\r")
    assert saved_message(session) == "Saved pattern-1.mc"
    saved = formats.read(Path("pattern-1.mc").read_bytes()).body
    assert saved.population == session.history.world.population == 4 * 2**50 + 3
    blinker = Cells.from_grid(saved.density(Box(4, 5, 3, 3), 1))
    assert as_set(blinker) == {(1, 0), (1, 1), (1, 2)}
    press(session, "wa.rle\r")
    assert ".mc" in saved_message(session) and not Path("a.rle").exists()


def test_keys_work_during_a_long_save(monkeypatch):
    session, may_end, write = start("glider"), threading.Event(), formats.write
    monkeypatch.setattr(saving, "_SAVED_AT_ONCE", 0)
    monkeypatch.setattr(formats, "write", lambda *saved: may_end.wait(60) and write(*saved))
    before = cells(session)
    press(session, "wa\rnx")
    assert lines(session)[-2] == "Saving a.rle" and session.generation == 1
    may_end.set()
    assert saved_message(session) == "Saved a.rle"
    assert set(golrec.load("a.rle").cells()) == before


@pytest.mark.parametrize(
    ("typed", "population"),
    [
        ("ll", None),
        (" l ", 2),
        (" l ennn", 2),  # though it has died since
        (" l r", 2),
        (" l rru", 2),
        (" l u", 1),
        (" u", None),
        (" l c", None),
        (" l wa\r", None),
        (" l ennwa\r", None),
        (" wa\rl ", 2),
        (" l rwa\r", 2),
        (" l wfile/a\r", 2),
    ],
)
def test_the_drawing_that_no_file_holds(typed, population):
    Path("file").touch()
    session = start(EMPTY)
    press(session, typed)
    drawing = session.unsaved_drawing()
    assert (drawing and drawing.body.population) == population


def test_a_large_drawing_goes_to_a_file(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(Path.cwd()))
    session = start(EMPTY, size=(500, 200))
    press(session, "x")
    said = saving.kept_drawing(Document.of(session.unsaved_drawing()), on_screen=True)
    assert set(golrec.load(said.partition("kept in ")[2]).cells()) == cells(session)


def test_every_key_is_listed_at_80_by_24():
    session = start("glider")
    press(session, "?")
    shown = "\n".join(lines(session))
    assert all(f"{key}  {action}" in shown for key, action in KEYS)
    listed = {key for keys, _ in KEYS for key in keys.split()} | {" ", "escape", *"=_Q?"}
    assert {*controls._ACTIONS, *controls._STAMP_ACTIONS} <= listed
