"""One planner: a lone panel is planned as a plain export, and several panels together."""

import warnings

import numpy as np
import pytest
from helpers.decoders import decode

import golrec
from golrec.jobs.export import rehearse
from golrec.jobs.panels import load_content
from golrec.jobs.request import figure_request

GROWTH = {"step": 5}


def rehearsed(pattern, **options):
    """Return the panels, and the notes."""
    with warnings.catch_warnings(record=True, action="always") as notes:
        panels, _, _ = rehearse(load_content(figure_request(pattern, options)))
    return panels, [str(note.message) for note in notes]


@pytest.mark.parametrize(
    ("pattern", "options"),
    [
        ("pulsar", {"step": 3, "ticks": 9}),
        ("gosper", {"view": (0, 0, 9000, 900)}),
        ("puffer-train", GROWTH),
        ("glider", {"trails": 3}),
        ("diehard", {"duration": 3}),
        ("text:hi", {}),
        ("lwss", {"shot": [{"to": 4}, {"to": 9, "view": "all", "seconds": 0.2}]}),
    ],
)
def test_a_lone_panel_has_the_plan_and_the_notes_of_a_plain_export(pattern, options):
    (plain,), notes = rehearsed(pattern, **options)
    (panel,), panel_notes = rehearsed(pattern, panel=[{"caption": "x"}], **options)
    assert (panel.timeline, panel.camera_stops) == (plain.timeline, plain.camera_stops)
    assert (panel.width, panel.height, panel_notes) == (plain.width, plain.height, notes)
    assert plain.glides == (options is GROWTH or "shot" in options)
    assert bool(notes) == (pattern == "pulsar")


@pytest.mark.parametrize("names", [("blinker", "tumbler"), ("tumbler", "blinker")])
def test_a_chosen_step_freezes_no_panel(names):
    options = {"ticks": 700, "duration": 2}
    assert golrec.export("blinker", "a.cast", **options).step == 7  # half the tumbler's period
    assert (
        golrec.export(None, "a.cast", panel=[{"pattern": n} for n in names], **options).step == 11
    )


@pytest.mark.parametrize("step", [1, 2, 4])
def test_a_loop_begins_once_its_trails_are_whole(step):
    look = {"trails": 5, "step": step, "cell": 1}
    report = golrec.export("pentadecathlon", "a.gif", **look)
    later = golrec.frames("pentadecathlon", start=report.start + 150, view=report.view, **look)
    assert report.loop and np.array_equal(decode("a.gif")[0][0][..., :3], next(later))
    assert report.start < 5 * step + 15


def test_a_strips_chart_keeps_every_phase_however_far_it_goes():
    (panel, _), _ = rehearsed("beacon", strip=[0, 10**6], chart=True)
    counts = [population for _, population in panel.populations[0].points]
    assert counts.count(6) > 200 and counts.count(8) > 200


@pytest.mark.filterwarnings("error")
def test_a_far_strip_keeps_the_history():
    far = {"strip": [0, 10**6], "view": "follow"}
    life, history = (next(golrec.frames("glider", rule=r, **far)) for r in ("Life", "LifeHistory"))
    assert life.shape == history.shape and (life != history).any()


@pytest.mark.parametrize("when", [20_000, 20_001, 10**9])
def test_a_piece_that_is_disturbed_before_its_when_gets_a_note(when):
    place = [
        {"pattern": "glider", "at": (0, 0), "when": when},
        {"pattern": "block", "at": (-20, -20)},
    ]
    assert any(
        "disturbed" in note
        for note in rehearsed(None, place=place, view=(-30, -30, 20, 20), ticks=1)[1]
    )


def test_a_when_that_is_too_costly_to_check_gets_a_note(monkeypatch):
    monkeypatch.setattr("golrec.jobs.load._CHECKING_WORK", 1000)
    place = [{"pattern": "block", "at": (900, 0), "when": 10**6}, {"pattern": "acorn"}]
    (note,) = rehearsed(None, place=place, view=(0, 0, 9, 9), ticks=1)[1]
    assert "too far to check" in note


def test_cells_that_return_are_no_loop_until_their_trails_do():
    look = {"ticks": 2, "trails": 3}
    assert not golrec.export("blinker", "a.gif", start=0, **look).loop
    assert golrec.export("blinker", "a.gif", start=4, **look).loop


def test_a_zoo_takes_the_length_that_closes_most_loops_and_names_the_rest():
    periods = {"blinker": 2, "pulsar": 3, "mold": 4, "octagon": 5, "airforce": 7, "galaxy": 8}
    periods |= {"rattlesnake": 11, "twin-bees-shuttle": 46}
    zoo = [{"pattern": name, "caption": name} for name in periods]
    with pytest.warns(UserWarning, match="seam in 'rattlesnake' and 'twin-bees-shuttle'; --loop"):
        panels, _, _ = rehearse(load_content(figure_request(None, {"panel": zoo})))
    assert panels[0].timeline.frames == 840


def test_notes_give_the_number_of_a_panel_that_no_caption_tells_apart():
    zoo = [{"pattern": "toad", "caption": words, "seed": 1} for words in ("a", "a", "", "b")]
    with pytest.warns(UserWarning) as notes:
        golrec.export(None, "a.png", panel=zoo)
    subjects = [str(note.message).partition(":")[0] for note in notes]
    assert subjects == ["panel 1", "panel 2", "panel 3", "'b'"]


def test_a_panel_that_grows_is_not_run_for_as_long_as_a_methuselah():
    zoo = [{"pattern": "r-pentomino"}, {"pattern": "space-rake", "caption": "rake"}]
    alone, _, _ = rehearse(load_content(figure_request("space-rake", {})))
    with pytest.warns(UserWarning, match="ends early, since 'rake' keeps growing"):
        both, _, _ = rehearse(load_content(figure_request(None, {"panel": zoo})))
    ends = [panels[0].timeline.segments[-1].closing.generation for panels in (alone, both)]
    assert ends[0] < ends[1] < 4 * ends[0] < 1103


def test_panels_of_one_pattern_share_the_view_of_a_later_shot():
    shots = [{"to": 4}, {"to": 8, "view": "all", "cut": True}]
    panels, _ = rehearsed("glider", panel=[{}, {"start": 80}], shot=shots)
    early, late = (panel.timeline.segments[-1].closing.camera for panel in panels)
    assert early == late and early.width > 20
