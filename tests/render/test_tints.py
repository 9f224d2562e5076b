"""Envelopes, and marks that tint the ground or show another generation, against a naive oracle."""

from itertools import islice
from pathlib import Path
from subprocess import run

import numpy as np
import pytest
from helpers import oracle, player
from helpers.decoders import ansi_frames, decode, terminal

import golrec
from golrec.life import envelope
from golrec.life.history import CLEAR
from golrec.util.errors import GolrecWarning, InputError
from golrec.util.geometry import Box, Window

VIEW, CELL = (-12, -10, 30, 24), 4
BLACK, WHITE, RED, BLUE = (0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 0, 255)
PALE_RED = (76, 0, 0)
R_PENTOMINO = set(golrec.load("r-pentomino").cells())


@pytest.fixture(autouse=True)
def blue_envelopes(in_empty_folder):
    Path("blue.toml").write_text('base = "mono"\nenvelope = "#0000ff"\n')


def frames(pattern, **options):
    return list(
        golrec.frames(pattern, **{"theme": "blue.toml", "view": VIEW, "cell": CELL} | options)
    )


def cells_in(frame, color, view=VIEW, cell=CELL):
    ys, xs = np.nonzero((frame[cell // 2 :: cell, cell // 2 :: cell, :3] == color).all(axis=2))
    return {(view[0] + x, view[1] + y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)}


def ever_alive(cells, first, last, **world):
    return set().union(*islice(oracle.generations(cells, **world), first, last + 1))


def around(cells):
    return {(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
@pytest.mark.parametrize("direction", ["forward", "reverse"])
@pytest.mark.parametrize("span", ["past", "all", "3..40"])
def test_an_envelope_has_every_generation_of_its_span(span, direction, engine, either_path):
    options = {"start": 5, "ticks": 28, "step": 9, "direction": direction, "engine": engine}
    shown = frames("r-pentomino", envelope=span, **options)
    for now, frame in zip(
        [5, 14, 23, 32], shown[:: 1 if direction == "forward" else -1], strict=True
    ):
        first, last = {"past": (0, now), "all": (0, 32), "3..40": (3, 40)}[span]
        alive = oracle.after(R_PENTOMINO, now)
        assert cells_in(frame, WHITE) == oracle.within(alive, VIEW)
        assert cells_in(frame, BLUE) == oracle.within(
            ever_alive(R_PENTOMINO, first, last) - alive, VIEW
        )


@pytest.mark.parametrize("edges", ["wrap", "dead"])
def test_an_envelope_on_a_board_over_several_batches(edges, monkeypatch):
    monkeypatch.setattr(envelope, "_BATCH", 128)
    world, view = {"edges": edges, "size": (13, 9)}, (-8, -6, 16, 12)
    cells = set(golrec.load("glider", **world).cells())
    (frame,) = frames("glider", envelope="290..300", view=view, ticks=1, **world)
    assert cells_in(frame, BLUE, view) == ever_alive(cells, 290, 300, **world) - cells
    (frame,) = frames("glider", envelope="0..300", view=view, ticks=1, **world)
    assert cells_in(frame, BLUE, view) == ever_alive(cells, 0, 300, **world) - cells


def test_dying_states_are_not_in_an_envelope():
    options = {"rule": "Brian's Brain", "view": VIEW}
    later = frames("2o!", start=3, ticks=2, **options)
    (frame,) = frames("2o!", envelope="3..4", ticks=1, **options)
    alive = cells_in(later[0], WHITE) | cells_in(later[1], WHITE)
    assert cells_in(frame, BLUE) == alive - {(0, 0), (1, 0)}


def test_zoomed_out_a_dot_is_tinted_if_any_of_its_cells_is():
    view = (-40, -40, 120, 120)
    (frame,) = frames("glider", envelope="0..200", view=view, cell=None, width=40, ticks=1)
    dots = {((x + 40) // 3, (y + 40) // 3) for x, y in ever_alive(oracle.GLIDER, 0, 200)}
    assert (
        cells_in(frame, BLACK, (0, 0), 1) == {(x, y) for x in range(40) for y in range(40)} - dots
    )


def test_a_camera_that_moves_keeps_the_envelope_and_runs_it_few_times(monkeypatch):
    regions, make_region = [], envelope._Region
    monkeypatch.setattr(
        envelope, "_Region", lambda *given: regions.append(given) or make_region(*given)
    )
    shots = [{"to": 1, "view": (0, 0, 10, 10)}, {"seconds": 2, "view": (60, 60, 10, 10)}]
    *_, last = frames("glider", envelope="0..300", shot=shots, view=None)
    view = (60, 60, 10, 10)
    assert cells_in(last, BLUE, view) == oracle.within(ever_alive(oracle.GLIDER, 0, 300), view)
    assert len(regions) < 6


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"envelope": "0..10^9"}, "100,000"),
        ({"envelope": "past", "start": 10**12}, "100,000"),
        ({"envelope": "all", "ticks": 10**9, "step": 10**7}, "100,000"),
        ({"mark": [{"on": "active", "style": "envelope"}], "ticks": 20_000, "step": 999}, "10,000"),
        ({"envelope": "9..3"}, "such as 0..120"),
        ({"mark": [{"text": "a", "style": "area"}]}, "needs a box or on"),
        ({"mark": [{"text": "a", "when": 3}]}, "needs a box or on"),
    ],
)
def test_what_cannot_be_tinted_is_refused_before_any_run(options, words):
    with pytest.raises(InputError, match=words):
        golrec.export("random", "a.gif", rule="Seeds", edges="infinite", **options)


@pytest.mark.parametrize("pattern", ["gosper", "pulsar", "glider"])
def test_a_loop_begins_once_its_past_is_complete(pattern):
    options = {"envelope": "past", "cell": 2}
    report = golrec.export(pattern, "a.gif", **options)
    longer = list(golrec.frames(pattern, start=report.start, ticks=report.ticks + 1, **options))
    assert report.loop and np.array_equal(longer[0], longer[-1])


def test_an_envelope_that_grows_or_is_left_behind_is_no_loop():
    assert golrec.export("pulsar", "a.gif", envelope="all", start=0, ticks=3).loop
    assert not golrec.export("pulsar", "a.gif", envelope="past", start=0, ticks=3).loop
    assert not golrec.export("glider", "a.gif", envelope="all").loop


def test_an_area_is_the_box_or_the_cells_within_one_of_its_target():
    marks = [{"box": (-9, -9, 3, 2), "style": "area"}, {"on": "glider", "style": "area"}]
    box = {(x, y) for x in (-9, -8, -7) for y in (-9, -8)}
    for now, frame in enumerate(
        frames("glider", mark=[m | {"color": "red"} for m in marks], ticks=5)
    ):
        alive = oracle.after(oracle.GLIDER, now)
        assert (cells_in(frame, WHITE), cells_in(frame, RED)) == (alive, set())
        assert cells_in(frame, PALE_RED) == box | around(alive) - alive


def test_a_mark_tints_the_envelope_in_its_box_or_its_targets_lane():
    place = [{"pattern": "glider"}, {"pattern": "blinker", "at": (-8, 0)}]
    mark = {"style": "envelope", "color": "red"}
    lane = ever_alive(oracle.GLIDER, 0, 29) - oracle.GLIDER
    first, _ = frames(None, place=place, mark=[mark | {"on": "glider"}], ticks=30, step=15)
    assert cells_in(first, PALE_RED) == lane and not cells_in(first, BLUE)
    first, _ = frames(
        None, place=place, mark=[mark | {"box": (-20, -9, 25, 30)}], ticks=30, step=15
    )
    assert cells_in(first, PALE_RED) == {(x, y) for x, y in lane if x < 5} | {(-7, -1), (-7, 1)}


@pytest.mark.parametrize(
    "target", [{"on": "glider"}, {"on": (0, 0, 3, 3)}, {"on": (5, 5, 3, 3)}, {"box": (4, 4, 6, 6)}]
)
def test_when_draws_another_generation_in_every_frame(target):
    mark = {"when": 22, "style": "cells", "color": "red", **target}
    for now, frame in enumerate(frames("glider", mark=[mark], ticks=3)):
        assert cells_in(frame, RED) == oracle.after(oracle.GLIDER, 22)
        assert cells_in(frame, WHITE) == oracle.after(oracle.GLIDER, now)


def test_a_box_takes_whole_objects_and_follows_them_and_active_takes_the_rest():
    place = [{"pattern": "glider"}, {"pattern": "block", "at": (-4, -4)}]
    place += [{"pattern": "block", "at": (-10, 8)}, {"pattern": "r-pentomino", "at": (11, -6)}]
    marks = [{"on": (-3, -3, 5, 4), "color": "red"}, {"on": "active", "color": "blue"}]
    *_, frame = frames(None, place=place, mark=[m | {"style": "cells"} for m in marks], ticks=5)
    block = {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert cells_in(frame, RED) == oracle.after(oracle.GLIDER, 4) | oracle.moved(block, -4, -4)
    assert cells_in(frame, BLUE) == oracle.after(oracle.moved(R_PENTOMINO, 11, -6), 4)
    assert cells_in(frame, WHITE) == oracle.moved(block, -10, 8)
    assert (frame.reshape(-1, 3) == RED).all(axis=1).sum() == 9 * CELL**2  # and no outline


@pytest.mark.parametrize(
    "shots", [[], [{"seconds": 0.1}, {"seconds": 0.1, "view": (-1, -1, 7, 7)}]]
)
def test_a_tint_lies_under_round_cells(shots, either_path):
    options = {"view": (0, 0, 3, 3), "cell": 30, "shape": "circle", "shot": shots}
    frame = frames("block", envelope="all", **options)[-1]
    ys, xs = np.nonzero((frame == BLUE).all(axis=2))
    block = frame[ys.min() : ys.max(), xs.min() : xs.max()]
    assert (block[..., 2] > 240).all() and (block == WHITE).all(axis=2).mean() > 0.5


@pytest.mark.parametrize("shape", ["square", "circle"])
def test_an_svg_still_matches_the_png_in_a_renderer(shape, program):
    options = {"theme": "lifewiki", "envelope": "all", "cell": 12, "shape": shape, "time": 1}
    marks = [{"box": (0, 2, 5, 6), "style": "area"}, {"on": "glider", "style": "cells"}]
    golrec.export("gosper", "a.png", "a.svg", mark=marks, inset=[{"view": (9, 0, 9, 9)}], **options)
    run([program("rsvg-convert"), "a.svg", "-o", "b.png"], check=True)
    ours, theirs = (decode(name)[0][0][..., :3].astype(int) for name in ("a.png", "b.png"))
    assert (np.abs(ours - theirs).max(axis=2) > 60).mean() < 0.01
    text = Path("a.svg").read_text()
    assert "animation" not in text and text.count("<path") < 25


@pytest.mark.parametrize("glyphs", ["block", "ascii"])
def test_a_terminal_shows_tints_that_do_not_pass_for_cells(glyphs):
    options = {"theme": "blue.toml", "view": (0, -1, 3, 3), "ticks": 1, "status": False}
    golrec.export("3o!", "a.ansi", envelope="0..1", glyphs=glyphs, **options)
    screen, stream = terminal(6, 3)
    _, [(_, text)] = ansi_frames(Path("a.ansi"))
    stream.feed(text)
    above = screen.buffer[0][2 if glyphs == "block" else 1]
    assert (above.data, above.fg) == ("█", "0000ff") or (above.data, above.bg) == (" ", "0000ff")


def test_a_terminal_says_what_it_leaves_out():
    with pytest.warns(GolrecWarning) as notes:
        golrec.export("toad", "a.ansi", envelope="all", colors="none", inset=[{"on": "toad"}])
    assert [str(note.message).split("leaves out ")[1] for note in notes] == [
        "envelopes and tints",
        "the insets",
    ]


def test_the_player_tints_the_past_until_cells_are_edited():
    session = player.start("blinker", envelope="past", start=1)
    camera = session.viewport.camera(session.viewport.size)
    (tint,) = session.moment(camera).tints
    assert tint.dots(Window(Box(-5, -5, 10, 10)), session.generation).sum() == 5
    session.edit(CLEAR)
    assert not session.moment(camera).tints
