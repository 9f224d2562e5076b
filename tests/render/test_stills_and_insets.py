"""Stills, fitted panels and insets, and the finish of figures."""

import re
from pathlib import Path
from subprocess import run

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import decode, live_pixels

import golrec
from golrec.util.errors import GolrecWarning, InputError

GRID = (198, 198, 198)  # of the theme lifewiki


def picture(path="a.png"):
    return decode(path)[0][0][..., :3]


def part(frame, box):
    x, y, width, height = box
    return frame[y : y + height, x : x + width]


def texts(path="a.svg"):
    return re.findall(r"<text [^>]*>([^<]*)<", Path(path).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "start"), [("acorn", None), ("gosper", None), ("gosper", 200), ("r-pentomino", 300)]
)
def test_a_still_is_one_generation_with_all_its_cells(name, start, recwarn):
    report = golrec.export(name, "a.png", start=start, theme="mono", cell=2)
    cells = oracle.after(set(golrec.load(name).cells()), start or 0)
    assert (report.start, report.step, len(recwarn)) == (start or 0, 1, 0)
    assert live_pixels(picture(), report.view, 2) == cells
    xs = [x for x, _ in cells]
    assert report.view[2] <= 1.2 * (max(xs) - min(xs)) + 6


@pytest.mark.parametrize(("name", "start"), [("r-pentomino", 10**5), ("gosper", 10**9)])
def test_a_still_leaves_out_far_ships_and_says_so(name, start):
    with pytest.warns(GolrecWarning, match="ships that are far"):
        assert golrec.export(name, "a.png", start=start).view[2] < 140
    assert golrec.export(name, "a.png", start=start, view="all").view[2] > start // 5


def test_time_0_is_the_animations_first_frame_and_makes_an_svg_a_still():
    moving = golrec.export("gosper", "a.gif", "a.svg", time=0.3)
    still = golrec.export("gosper", "a.png", time=0)
    assert (still.start, still.view) == (moving.start, moving.view)
    assert np.array_equal(picture(), picture("a.gif"))
    assert golrec.export("gosper", "b.svg", time=0.3).start == moving.start + 3
    assert Path("a.svg").read_text() == Path("b.svg").read_text()
    assert "animation" not in Path("a.svg").read_text()


def test_a_still_with_an_envelope_is_framed_as_its_animation():
    still, moving = (golrec.export("gosper", name, envelope="all") for name in ("a.png", "a.gif"))
    assert (still.start, still.view) == (0, moving.view)


def test_a_still_has_room_for_what_a_mark_shows_of_a_later_time():
    view = golrec.export("glider", "a.png", mark=[{"on": "glider", "when": 200}]).view
    assert len(oracle.within(oracle.GLIDER | oracle.after(oracle.GLIDER, 200), view)) == 10


def test_a_still_notes_the_options_of_an_animation():
    with pytest.warns(GolrecWarning, match="--ticks has no effect on a still"):
        golrec.export("glider", "a.png", ticks=9)


def test_a_line_closes_the_grid_unless_the_view_is_set():
    golrec.export("block", "a.png", theme="lifewiki", cell=10, margin=1)
    frame = picture()
    assert (
        frame.shape[:2] == (41, 41)
        and (frame[::10] == GRID).all()
        and (frame[:, ::10] == GRID).all()
    )
    golrec.export("block", "a.png", theme="lifewiki", width=40, height=40, margin=1)
    assert picture().shape[:2] == (40, 40) and (picture()[0] == GRID).all()
    golrec.export("block", "a.png", theme="lifewiki", cell=10, view=(-1, -1, 4, 4))
    assert np.array_equal(picture(), frame[1:, 1:])
    report = golrec.export("block", "a.png", theme="lifewiki", cell=10, margin=1, strip=[0, 1])
    for x, y, *_ in report.panels:
        assert np.array_equal(part(picture(), (x - 1, y - 1, 41, 41)), frame)


def test_a_set_margin_is_kept_beside_a_label_and_an_outline_has_four_sides():
    report = golrec.export("block", "a.png", margin=0, mark=[{"at": (0, 0), "text": "b"}])
    assert report.view == (0, 0, 2, 2)
    golrec.export(
        "block", "a.png", margin=0, theme="mono", mark=[{"on": "block", "text": "", "color": "red"}]
    )
    for turns in range(4):  # from each edge inwards: the outline, a gap, and the cells
        inwards = np.rot90(picture(), turns)[:20, 50, 0].tolist()
        assert re.fullmatch("#+ +#+", "".join("#" if red else " " for red in inwards))


def test_a_strip_may_go_down_and_without_captions():
    report = golrec.export("glider", "a.svg", "a.png", strip=[0, 1], across=1, caption="")
    (x, y, width, height), (_, lower, *_) = report.panels
    assert texts() == ["1"] and picture().shape[1] < width + 30
    between = picture()[y + height + 2 : lower - 3, x + width // 2]
    assert (between != between[0]).any(axis=1).mean() > 0.5


def test_a_strip_has_one_legend_and_a_legend_has_no_holes():
    golrec.export("glider", "a.svg", strip=[0, 1, 2], fates=True, status=True)
    assert texts().count("about to die") == 1
    options = {"objects": True, "status": True, "width": 200, "start": 0, "ticks": 301, "step": 20}
    golrec.export("pi-heptomino", "a.svg", **options)
    for frame in Path("a.svg").read_text().split('<g transform="translate(0')[1:]:
        places = re.findall(r'<text x="(\d+)" y="(\d+)"[^>]*>\d', frame)
        firsts = {y: int(x) for x, y in reversed(places)}
        assert all(x < 30 for x in firsts.values())
    assert len(places) > 2


def test_a_view_is_no_caption():
    golrec.export(
        "gosper", "a.svg", ticks=1, panel=[{"view": (0, 0, 9, 9)}, {"view": (9, 0, 9, 9)}]
    )
    assert texts() == []


def test_the_last_label_of_an_axis_covers_no_other():
    golrec.export("beacon", "a.svg", strip=[0, 10**6], chart=True)
    assert "600,000" in texts() and "800,000" not in texts() and texts().count("1,000,000") == 2


ZOO = [{"pattern": name} for name in ("block", "gosper", "pulsar")]


@pytest.mark.parametrize(
    "size", [{}, {"width": 400}, {"height": 300}, {"width": 500, "height": 300}]
)
def test_tight_panels_are_each_their_own_still(size):
    report = golrec.export(None, "a.png", panel=ZOO, fit="tight", theme="mono", **size)
    frame = picture()
    assert frame.shape[:2] == (size.get("height", len(frame)), size.get("width", frame.shape[1]))
    for panel, box in zip(ZOO, report.panels, strict=True):
        golrec.export(panel["pattern"], "b.png", theme="mono", cell=report.cell)
        assert np.array_equal(part(frame, box), picture("b.png"))


def test_filled_panels_are_equal_and_each_has_its_own_cell_size():
    report = golrec.export(None, "a.png", panel=ZOO, fit="fill", theme="mono")
    assert len({box[2:] for box in report.panels}) == 1
    for box in report.panels:
        ys, xs = np.nonzero(part(picture(), box)[..., 0])
        assert max(np.ptp(xs) / box[2], np.ptp(ys) / box[3]) > 0.3
    with pytest.raises(InputError, match="leave out --cell"):
        golrec.export(None, "a.png", panel=ZOO, fit="fill", cell=4)


@pytest.mark.parametrize(
    "options",
    [
        {"envelope": "past", "mark": [{"box": (1, 1, 3, 3), "text": "Here"}], "trails": 2},
        {"shape": "circle", "envelope": "all", "width": 500, "height": 400},
        {"rule": "B2/S34H", "envelope": "past"},
    ],
)
def test_an_inset_has_the_pixels_of_its_view_alone(options):
    close, options = {"view": (-3, -3, 10, 8), "cell": 12}, options | {"ticks": 6}
    (box,) = golrec.export("r-pentomino", "a.gif", inset=[close], **options).insets
    figure = golrec.frames("r-pentomino", inset=[close], **options)
    alone = golrec.frames("r-pentomino", **options | {"width": None, "height": None} | close)
    for whole, own in zip(figure, alone, strict=True):
        assert np.array_equal(part(whole, box), own)


def test_an_inset_follows_its_target_through_shots_and_its_frame_goes_with_it():
    shots = [{"to": 9, "step": 4}, {"seconds": 0.2, "view": (-8, -8, 30, 30)}]
    options = {"theme": "mono", "view": (-9, -9, 40, 40), "cell": 4, "shot": shots}
    options["inset"] = [{"on": "glider", "cell": 10}]
    report = golrec.export("glider", "a.gif", **options)
    frames = list(golrec.frames("glider", **options))
    closeups = [part(frame, report.insets[0]) for frame in frames]
    assert all(np.count_nonzero(each[..., 0]) == 5 * 10**2 for each in closeups)
    assert np.array_equal(closeups[0], closeups[2])
    first, third = (part(frames[n], report.panels[0])[:100, :40].any(axis=2) for n in (0, 2))
    assert np.argwhere(third)[0].tolist() == (np.argwhere(first)[0] + 2 * 4).tolist()


def test_each_panel_of_a_strip_has_its_insets():
    close = {"view": (0, 0, 6, 6), "cell": 5}
    report = golrec.export("glider", "a.png", strip=[0, 5], inset=[close], theme="mono")
    for generation, box in zip([0, 5], report.insets, strict=True):
        shown = live_pixels(part(picture(), box), close["view"], 5)
        assert shown == oracle.after(oracle.GLIDER, generation)


def test_a_figure_loops_only_if_its_insets_do():
    assert golrec.export("gosper", "a.gif", cell=2, inset=[{"view": (9, 0, 9, 9)}]).loop
    assert golrec.export("lwss", "a.gif", cell=2, inset=[{"on": "lwss"}]).loop
    assert not golrec.export("lwss", "a.gif", cell=2, inset=[{"view": (0, 0, 9, 9)}]).loop


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('caption = "a"', "line 3.*no view or on"),
        ('on = "glider"', "line 4.*never there"),
        ("view = [0, 0, 0, 1]", "line 4.*above 0"),
        ("view = [0, 0, 90, 90]\ncell = 9", "do not fit"),
    ],
)
def test_a_bad_inset_is_refused(keys, words):
    Path("a.toml").write_text(f'pattern = "block"\nwidth = 300\n[[inset]]\n{keys}\n')
    with pytest.raises(InputError, match=words):
        golrec.export("a.toml", "a.png")


def test_a_strip_is_its_own_first_frame_and_is_never_dropped_in_silence():
    Path("s.toml").write_text('pattern = "glider"\nstrip = [0, 4]')
    golrec.export("s.toml", "a.svg")
    golrec.export("s.toml", "b.svg", time=0)
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()
    with pytest.warns(GolrecWarning, match="strip is put aside"):
        golrec.export("s.toml", "a.gif", ticks=3)


def test_a_caption_stays_centred_in_a_renderer_with_other_fonts(program):
    panels = [{"pattern": "block", "caption": "Wide words, wide words"}]
    golrec.export(None, "a.svg", panel=panels * 2, across=1, time=0, theme="lifewiki", cell=60)
    run([program("rsvg-convert"), "a.svg", "-o", "a.png"], check=True)
    is_ink = (picture()[-45:] < 100).all(axis=2).any(axis=0)
    assert is_ink.any() and abs(is_ink.argmax() - is_ink[::-1].argmax()) <= 3


def test_cells_too_small_to_be_round_get_a_note():
    with pytest.warns(GolrecWarning, match="--shape needs cells of 4 pixels"):
        golrec.export("glider", "a.png", shape="circle", cell=2)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "start", "span", "last"),
    [
        ("glider", 0, "0..60", 60),
        ("glider", 0, "all", 60),
        ("acorn", 20, "past", 20),
        ("diehard", 130, "past", 130),
    ],
)
def test_a_still_is_framed_on_its_envelope(name, start, span, last):
    first = golrec.load(name)
    covered = {cell for n in range(last + 1) for cell in first.advance(n).cells()}
    x, y, width, height = golrec.export(name, "a.png", start=start, envelope=span).view
    assert all(x <= a < x + width and y <= b < y + height for a, b in covered)
    assert height < 3 * len({b for _, b in covered})


def test_the_envelope_of_one_panel_leaves_the_others_their_size():
    panels = [{"pattern": "acorn"}, {"pattern": "pulsar"}]
    plain = golrec.export(None, "a.png", panel=panels)
    panels[1]["envelope"] = "all"
    assert golrec.export(None, "a.png", panel=panels).view[2] < 2 * plain.view[2]


def test_an_inset_of_a_strip_waits_where_its_target_will_be():
    assert (
        len(golrec.export("gosper", "a.png", strip=[0, 30], inset=[{"on": "glider"}]).insets) == 2
    )


def test_a_strip_of_a_gun_tells_of_the_ships_that_it_leaves_out():
    with pytest.warns(GolrecWarning, match="beyond the view"):
        golrec.export("gosper", "a.png", strip=[0, 200])


@pytest.mark.parametrize(
    ("options", "words"),
    [({"caption": ""}, []), ({"strip": [3], "status": True}, ["Glider", "3", "Block", "3"])],
)
def test_panels_say_nothing_twice_or_unasked(options, words):
    golrec.export(None, "a.svg", panel=[{"pattern": "glider"}, {"pattern": "block"}], **options)
    texts = " ".join(re.findall(">([^<]*)</text>", Path("a.svg").read_text()))
    assert re.findall(r"Glider|Block|\b3\b", texts) == words


def test_a_tint_covers_the_trail_of_history_and_lies_under_wires():
    options = {"start": 20, "envelope": "0..8", "view": (0, 0, 9, 9), "cell": 1, "theme": "light"}
    golrec.export("glider", "a.png", **options)
    golrec.export("glider", "b.png", rule="LifeHistory", **options)
    assert (picture("a.png")[:3] == picture("b.png")[:3]).all()
    with pytest.warns(GolrecWarning, match="other states cover it"):
        golrec.export("wireworld-clock", "a.png", envelope="all")
