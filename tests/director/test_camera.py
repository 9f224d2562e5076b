"""A camera that glides and zooms, whether a scene or the director moves it."""

from itertools import pairwise

import numpy as np
import pytest
from helpers.decoders import decode

import golrec
from golrec.analysis.findings import Findings

SIZE = {"width": 192, "height": 128}


def lit(frame):
    """The left, top, right and bottom of what is not background."""
    ys, xs = np.nonzero(np.abs(frame[..., :3].astype(int) - frame[0, 0, :3]).sum(axis=2) > 120)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


@pytest.mark.parametrize("look", [{}, {"shape": "circle", "trails": 3}, {"transparent": True}])
@pytest.mark.parametrize(
    "view", [(8, 0, 3, 2), (0, -3, 24, 16), (-9, -9, 96, 64), (-301, -99, 576, 384)]
)
def test_at_rest_the_pixels_are_those_of_the_view(view, look):
    shots = [{"to": 6, "view": view}, {"to": 9}]
    last = list(golrec.frames("gosper", view=(0, 0, 48, 32), shot=shots, **SIZE, **look))[-3:]
    wanted = golrec.frames("gosper", view=view, start=6, ticks=3, **SIZE, **look)
    assert all(np.array_equal(a, b) for a, b in zip(last, wanted, strict=True))


def test_a_zoom_is_geometric_eased_and_never_jumps():
    shot = [{"seconds": 4, "view": (-95, -63, 192, 128)}]
    frames = list(golrec.frames("block", theme="mono", view=(-2, -1, 6, 4), shot=shot, **SIZE))
    sides = np.sqrt([frame[..., 0].sum() / 255 for frame in frames])
    shares = np.linspace(0, 1, 120)
    wanted = 64 / 32 ** (shares**2 * (3 - 2 * shares))
    assert np.abs(sides - wanted).max() < 0.1


@pytest.mark.parametrize("shape", ["square", "rounded"])
def test_the_light_of_a_field_changes_gradually_from_64_pixels_a_cell_to_a_quarter(shape):
    blocks = np.tile([[1, 1, 0], [1, 1, 0], [0, 0, 0]], (180, 260))
    shot = [{"seconds": 5, "view": (6, 14, 768, 512)}]
    frames = golrec.frames(blocks, view=(389, 269, 3, 2), shot=shot, shape=shape, **SIZE)
    # Once the picture holds many blocks, their places no longer matter.
    light = [frame[..., 1].mean() for frame in frames][60:]
    assert max(abs(b - a) for a, b in pairwise(light)) < 6


def test_the_grid_does_not_flicker():
    shot = [{"seconds": 3, "view": (-900, -900, 96, 64)}]
    with pytest.warns(UserWarning, match="empty"):
        golrec.export("empty", "a.gif", view=(0, 0, 12, 8), theme="lifewiki", shot=shot, **SIZE)
    ink = [255 - picture[..., 0].mean() for picture, _ in decode("a.gif")]
    # A grid that came or went at once would make a step of 16.
    assert ink[0] > 5 and ink[-1] == 0 and max(abs(b - a) for a, b in pairwise(ink)) < 2.5


def test_a_view_that_does_not_divide_the_picture_rests_still_and_whole():
    view = (-62, -40, 125, 83)
    frames = list(golrec.frames("block", view=view, theme="mono", shot=[{"to": 5}], **SIZE))
    assert len({frame.tobytes() for frame in frames}) == 1
    assert frames[0][..., 0].sum() / 255 == pytest.approx(4 * (192 / 125) ** 2, rel=0.1)


def test_the_camera_moves_between_slow_generations_and_a_cut_does_not_glide():
    slow = {"to": 2, "seconds": 2, "view": (-20, -2, 24, 16)}
    options = {"theme": "mono", "view": (-2, -2, 24, 16), **SIZE}
    lefts = [lit(frame)[0] for frame in golrec.frames("block", shot=[slow], **options)]
    assert (len(lefts), lefts[0], lefts[-1]) == (60, 16, 160)
    assert 0 <= min(np.diff(lefts)) <= max(np.diff(lefts)) <= 4
    cut = golrec.frames("block", shot=[{**slow, "cut": True}], **options)
    assert [lit(frame)[0] for frame in cut] == [160, 160]


def test_a_shot_can_follow_a_ship_or_hold_everything():
    shots = [{"to": 4}, {"to": 8, "view": "follow"}, {"to": 208, "step": 4}]
    frames = list(golrec.frames("glider", view=(0, 0, 24, 16), theme="mono", shot=shots, **SIZE))
    assert len({frame.tobytes() for frame in frames[-50:]}) == 1 and frames[-1].any()
    shots = [{"to": 4}, {"to": 200, "step": 49, "view": "all", "cut": True}]
    frames = list(golrec.frames("glider", view=(0, 0, 24, 16), theme="mono", shot=shots, **SIZE))
    assert {frame[..., 0].sum() // 255 for frame in frames[4:]} == {5 * 2**2}


def test_growth_starts_close_and_fills_the_picture_at_both_ends():
    puffer = golrec.load("puffer-train")
    frames = [frame[..., :1].copy() for frame in golrec.frames(puffer, theme="mono", width=320)]
    height, width, _ = frames[0].shape
    for frame in (frames[0], frames[-1]):
        left, top, right, bottom = lit(frame)
        assert max((right - left) / width, (bottom - top) / height) > 0.6
    cells = [22, len(puffer.advance(len(frames) - 1).cells())]
    first, last = (frames[n].sum() / 255 / cells[n] for n in (0, -1))
    assert first > 25 and last < 4
    # Its engine, which leads, is never lost off the edge.
    assert not any(frame[:, -1].any() for frame in frames)


def test_where_nothing_would_show_the_step_is_raised(monkeypatch):
    monkeypatch.setattr("golrec.director.study.survey", lambda pattern: Findings())  # it is slow
    apart = golrec.load("glider").turn(180) | golrec.load("glider").move(10**6, 10**6)
    assert golrec.export(apart, "a.gif", theme="mono").step > 10_000
    assert len({picture.tobytes() for picture, _ in decode("a.gif")}) > 1
    monkeypatch.setattr("golrec.analysis.extent._MOTION_WORK", 1)
    with pytest.warns(UserWarning, match=r"--step \d+ --ticks \d+, or .* --view"):
        golrec.export(apart, "a.gif")


def test_a_set_view_keeps_its_edges_however_far_out():
    corners = [
        (x + dx, y + dy) for x in (5, 3843) for y in (5, 2563) for dx in (0, 1) for dy in (0, 1)
    ]
    options = {"view": (5, 5, 3840, 2560), "ticks": 1, "theme": "mono"}
    (filled,), (padded,) = (golrec.frames(corners, **options, **s) for s in (SIZE, {"width": 192}))
    assert filled[[0, 0, -1, -1], [0, -1, 0, -1]].all()
    assert filled.any(axis=2).sum() == padded.any(axis=2).sum() == 4


def test_a_chosen_view_holds_its_own_marks_and_no_others():
    arrow = {"arrow": (4, 4, 9, 9), "moves": (1, 1, 4)}
    x, y, width, height = golrec.export("glider", "a.gif", mark=[arrow]).view
    assert min(x + width, y + height) > 10
    later = {"view": (190, 190, 20, 20), "cut": True, "mark": [{"box": (200, 200, 3, 3)}]}
    assert golrec.export("glider", "a.gif", shot=[{"view": "all"}, later]).view[3] < 10


def test_a_ship_beside_an_oscillator_is_in_the_picture():
    both = golrec.load("glider") | golrec.load("pentadecathlon").move(40, 0)
    assert golrec.export(both, "a.png").view[0] < 0
