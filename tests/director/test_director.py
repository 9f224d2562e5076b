from math import gcd
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import cast_events, decode, live_pixels

import golrec
from golrec.analysis.findings import speed_words
from golrec.jobs.info import describe
from golrec.life.world import World
from golrec.util.errors import GolrecWarning


def export(pattern, **options):
    return golrec.export(pattern, "out.gif", **options)


def test_a_still_life_is_one_frame():
    assert export("beehive").frames == len(decode("out.gif")) == 1


@pytest.mark.parametrize("name", ["beehive", "block", "blinker", "pulsar", "pentadecathlon"])
def test_what_stays_in_place_gets_a_picture_of_its_own_shape(name):
    own = export(name, margin=0).view
    assert export(name).view == (own[0] - 2, own[1] - 2, own[2] + 4, own[3] + 4)
    assert 280 <= decode("out.gif")[0][0].shape[1] <= 680


def test_an_oscillator_is_one_period_with_all_phases_in_view():
    report = export("pentadecathlon", theme="mono", margin=0, cell=1)
    phases = oracle.generations(golrec.load("pentadecathlon").cells())
    assert (report.ticks, report.loop, report.view[2:]) == (15, True, (16, 9))
    assert all(live_pixels(p, report.view) == next(phases) for p, _ in decode("out.gif"))


def test_a_ship_is_followed_by_pixels_over_a_scrolling_grid():
    report = export("glider", cell=8, theme="lifewiki")
    grid_lines = [
        int(np.argmax(picture[0 if picture[0, :, 0].max() == 255 else 1, :, 0] < 255))
        for picture, _ in decode("out.gif")
    ]
    assert (report.frames, report.velocity, report.loop) == (4, (1, 1), True)
    assert grid_lines == [7, 5, 3, 1]


@pytest.mark.parametrize("look", [{}, {"trails": 7, "age": True}, {"step": 4}])
@pytest.mark.parametrize("name", ["gosper", "simkin", "pulsar", "loafer"])
def test_a_claimed_loop_goes_on_repeating(name, look):
    cell = 6 if name == "loafer" else 2  # a ship's grid must come round too
    report = export(name, cell=cell, **look)
    view = {} if any(report.velocity) else {"view": report.view}
    timing = {"start": report.start, "ticks": 4 * report.ticks}
    longer = list(golrec.frames(name, cell=cell, **timing, **view, **look))
    assert report.loop
    for number, (picture, _) in enumerate(decode("out.gif")):
        assert all((later == picture[..., :3]).all() for later in longer[number :: report.frames])


def test_a_gun_is_one_period_and_the_summary_says_so():
    report = export("gosper")
    assert report.summary.startswith(
        f"gun, period 30: loops from generation {report.start}, 30 frames"
    )


def test_loop_finds_the_first_generation_at_which_a_view_repeats():
    view = (0, 0, 50, 30)
    report = export("gosper", view=view, loop=True)
    run = oracle.generations(golrec.load("gosper").cells())
    seen = [oracle.within(next(run), view) for _ in range(300)]
    assert report.start == 1 + max(n for n in range(270) if seen[n] != seen[n + 30])
    assert report.ticks == 30


@pytest.mark.parametrize(
    ("pattern", "options", "reason"),
    [
        ("glider", {"view": "0,0,9,9"}, "empty from generation"),
        ("gosper", {"view": "all"}, "keep growing"),
        ("gosper", {"start": 0}, "repeats only from generation"),
        ("pulsar", {"ticks": 10}, "multiple of 3"),
        ("diehard", {}, "empty"),
    ],
)
def test_an_impossible_loop_fails_with_the_reason(pattern, options, reason):
    with pytest.raises(golrec.GolrecError, match=reason):
        export(pattern, loop=True, **options)
    assert not list(Path().iterdir())


def test_no_loop_is_claimed_from_populations_or_from_one_lap():
    assert not export("glider", view="-5,-5,40,40", ticks=4).loop
    # The blinker repeats in this view, until the glider comes into it.
    assert not export("bo$2bo$3o9$8b3o!", view="4,4,12,12", ticks=4).loop
    assert not export("2o$2o20$20b3o$20bo$21bo!", view="-2,-2,6,6", ticks=10).loop
    assert export("gosper", view="0,0,50,30", start=10**9, ticks=30).loop
    assert export("glider", ticks=8).loop
    assert export("blinker", view="-2,-2,7,7", ticks=4).loop
    assert export("blinker", view="-5000,-5000,9999,9999", ticks=4).loop


def test_a_methuselah_is_framed_on_its_debris_and_paced_to_settle():
    report = export("r-pentomino", width=200)
    late = set(golrec.load("r-pentomino").advance(1200).cells())
    debris = late & oracle.after(late, 60)
    assert oracle.within(debris, report.view) == debris and report.view[2] <= 200
    assert report.ticks > 1103 and gcd(report.step, 6) == 1 and not report.loop
    delays = [milliseconds for _, milliseconds in decode("out.gif")]
    assert sum(delays) <= 30_000 and delays[-1] >= 2000


@pytest.mark.parametrize("start", [1000, 2000, 2**30])
def test_ships_that_have_already_left_are_not_framed(start):
    assert export("r-pentomino", start=start).view[2] <= 200


def test_a_gun_that_has_been_firing_is_still_framed_as_a_gun():
    report = export(golrec.load("gosper").advance(1000))
    assert report.summary.startswith("gun, period 30: loops") and report.view[2] < 100


def test_the_gliders_of_a_synthesis_are_in_view_from_the_start():
    first = next(golrec.frames("bo$2bo$3o40$43b3o$43bo$44bo!", theme="mono", cell=1))
    assert (first[..., 0] > 0).sum() == 10


def test_what_the_user_sets_is_obeyed():
    report = export("gosper", ticks=45, step=2, fps=25, width=333)
    assert (report.start, report.frames, report.fps) == (0, 23, 25)
    assert decode("out.gif")[0][0].shape[1] == 333
    assert export("acorn", duration=3).frames == 30
    assert export("gosper", ticks=100, duration=4).fps == 25


def test_a_board_is_shown_whole():
    report = export("glider", edges="wrap", size="10x8")
    assert (report.view, report.ticks, report.loop) == ((-5, -4, 10, 8), 160, True)


@pytest.mark.parametrize("name", ["gosper", "glider", "r-pentomino", "puffer-train"])
def test_view_all_loses_no_cell(name):
    report = export(name, view="all", ticks=400, step=57, theme="mono", cell=1)
    last = oracle.after(golrec.load(name).cells(), 399)
    assert live_pixels(decode("out.gif")[-1][0], report.view) == last


@pytest.mark.parametrize("name", ["gosper", "block", "diehard", "puffer-train", "random"])
def test_view_follow_keeps_life_in_every_frame(name):
    assert all(
        frame.any() for frame in golrec.frames(name, view="follow", ticks=120, theme="mono", cell=1)
    )


def test_a_lone_glider_shows_in_a_huge_view():
    Path("far.txt").write_text(
        oracle.as_text(oracle.GLIDER | oracle.moved(oracle.GLIDER, 10**9, 0))
    )
    frame = next(golrec.frames("far.txt", theme="mono"))
    bright = np.flatnonzero((frame[..., 0] > 150).any(axis=0))
    assert frame.shape[1] < 900 and bright[-1] - bright[0] > 300


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("gosper", {"margin": 10**8, "ticks": 30}),
        ("gosper", {"margin": 10**8}),
        ("glider", {"view": (-(10**8), -(10**8), 2 * 10**8, 2 * 10**8)}),
        ("glider", {"size": "1000000000x1000000000", "edges": "dead", "ticks": 4}),
    ],
)
def test_no_long_search_is_made_for_a_loop_that_a_huge_view_rules_out(name, options, monkeypatch):
    steps, advance = [], World.advance
    monkeypatch.setattr(World, "advance", lambda world, n: steps.append(n) or advance(world, n))
    assert not export(name, **options).loop and len(steps) < 2000


def test_a_gun_a_trillion_generations_on_is_the_same_gun():
    near = list(golrec.frames("gosper", start=10**12 % 30 + 300, cell=1))
    far = list(golrec.frames("gosper", start=10**12, cell=1))
    assert len(far) == 30 and np.array_equal(near, far)


def test_a_cast_repeats_a_short_loop_unless_the_length_is_set():
    for options, seconds in (({}, 9), ({"ticks": 30}, 3), ({"repeat": 2}, 6)):
        golrec.export("gosper", "out.cast", **options)
        assert cast_events(Path("out.cast"))[1][-1][0] == seconds


def test_max_size_gives_up_cell_size_then_frames_then_fails():
    usual = export("random", ticks=150)
    with pytest.warns(GolrecWarning, match=r"gave up cell size \(13 px to \d px\)$"):
        report = export("random", ticks=150, max_size="200KB")
    assert report.frames == usual.frames and Path("out.gif").stat().st_size <= 200_000
    with pytest.warns(GolrecWarning, match=r"to 1 px\) and frames"):
        report = export("random", ticks=150, max_size="10KB")
    kept = Path("out.gif").read_bytes()
    assert report.ticks == 150 and len(kept) <= 10_000
    with pytest.raises(golrec.GolrecError, match="cannot be made smaller"):
        export("random", ticks=150, max_size=100)
    assert Path("out.gif").read_bytes() == kept


def test_the_search_is_bounded_and_admits_ignorance():
    assert describe("pentadecathlon", {}, 15).facts()["period"] == 15
    assert describe("r-pentomino", {}, 100).facts()["kind"] is None
    for search in (0, 14):
        facts = describe("pentadecathlon", {}, search).facts()
        assert (facts["kind"], facts["period"], facts["velocity"]) == (None, None, None)


def test_speeds_in_words():
    assert speed_words((-2, 0), 4) == "c/2 orthogonal"
    assert speed_words((0, 2), 5) == "2c/5 orthogonal"
    assert speed_words((1, -2), 6) == "(2,1)c/6 oblique"
    assert speed_words((1, 1), 1) == "c diagonal"


@pytest.mark.parametrize(
    ("name", "options"), [("r-pentomino", {}), ("gosper", {"start": 900}), ("lwss", {"trails": 2})]
)
def test_the_engine_and_the_worlds_limit_change_no_byte(name, options):
    made = set()
    for cost in ({}, {"engine": "hashlife"}, {"engine": "tiles", "max_world": "200k"}):
        made.add((export(name, cell=1, **options, **cost).summary, Path("out.gif").read_bytes()))
    assert len(made) == 1


def test_a_budget_moves_the_start_of_a_loop_with_trails():
    with pytest.warns(GolrecWarning, match="gave up"):
        report = export("gosper", trails=6, loop=True, max_size="3KB")
    assert report.loop and report.step > 1 and Path("out.gif").stat().st_size <= 3000


def test_a_budget_never_freezes_a_loop():
    with pytest.warns(GolrecWarning, match="gave up frames"):
        export("pulsar", loop=True, ticks=300, cell=1, max_size=500)
    assert len({picture.tobytes() for picture, _ in decode("out.gif")}) == 3


def test_a_loop_lasts_its_duration_or_says_why_not():
    assert export("gosper", loop=True, duration=1, fps=10).loop
    assert [milliseconds for _, milliseconds in decode("out.gif")] == [100] * 10
    with pytest.warns(GolrecWarning, match=r"lasts 0\.9 s and not 1"):
        assert export("pulsar", loop=True, duration=1, fps=10).frames == 9
    for ticks in (None, 10):
        with pytest.warns(GolrecWarning, match="stands still"):
            export("blinker", step=2, ticks=ticks)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("ticks", [None, 3, 4, 5, 100])
@pytest.mark.parametrize("fps", [51, 60, 100, 200, 1000])
def test_a_moving_pattern_moves_at_any_rate(fps, ticks):
    golrec.export("blinker", "out.gif", "out.apng", "out.webp", fps=fps, ticks=ticks, cell=1)
    for name in ("out.gif", "out.apng", "out.webp"):
        decoded = decode(name)
        assert len({picture.tobytes() for picture, _ in decoded}) == 2
        assert min(milliseconds for _, milliseconds in decoded) >= 20


def test_a_slow_engine_is_shown_at_work_without_the_gliders_that_it_threw_off():
    report = export("5x5-infinite-growth")
    assert report.ticks > 2000
    # With its gliders in view, the last frame would have less than a pixel for each cell.
    last = decode("out.gif")[-1][0]
    assert (last[..., 1] > 200).sum() > 3 * 400


def test_a_replicator_is_shown_while_its_cells_can_be_made_out():
    report = export("2o$o!", rule="B1357/S1357")
    assert report.summary.startswith("growth") and report.ticks < 200 and report.cell > 1


def test_a_ship_of_one_phase_is_seen_to_move():
    report = export("b2o$o2bo!", rule="B2/S")
    assert report.frames == len(decode("out.gif")) > 20 and not report.loop
    assert export("b2o$o2bo!", rule="B2/S", loop=True).loop
