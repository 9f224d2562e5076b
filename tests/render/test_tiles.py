"""`--grid` with round cells: dead cells are faint tiles."""

import numpy as np
import pytest
from PIL import Image

import golrec

WHITE, TILE, GREEN = (255, 255, 255), (0xE8, 0xEB, 0xEF), (0x21, 0x6E, 0x39)
LOOK = {"theme": "github-light", "grid": True}


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


@pytest.mark.parametrize("shape", ["rounded", "circle"])
def test_a_dead_cell_has_the_shape_of_a_live_one(shape):
    (picture,) = golrec.frames("o!", view=(0, 0, 2, 1), cell=18, ticks=1, shape=shape, **LOOK)
    live, dead = picture[:, :18], picture[:, 18:]
    assert ((live == GREEN).all(axis=2) == (dead == TILE).all(axis=2)).all()
    assert tuple(dead[7, 7]) == TILE and tuple(dead[0, 0]) == WHITE
    assert (picture[15:] == WHITE).all()  # a gap, and no line


@pytest.mark.parametrize("cell", [3, 18])
def test_a_browser_draws_the_tiles_of_an_svg_like_the_png(open_page, cell):
    view = (-2, -2, 9, 7)
    golrec.export("glider", "a.png", "a.svg", view=view, cell=cell, ticks=1, shape="circle", **LOOK)
    open_page("a.svg", viewport={"width": 9 * cell, "height": 7 * cell}).screenshot(path="seen.png")
    wanted, seen = ((pixels(path) == TILE).all(axis=2) for path in ("a.png", "seen.png"))
    assert wanted.mean() > 0.3 and (wanted != seen).mean() < 0.1


def test_tiles_stay_through_a_glide_and_fade_without_a_jump(either_path):
    shots = [{"seconds": 0.1, "view": (0, 0, 8, 4)}, {"seconds": 2, "view": (0, 0, 192, 96)}]
    frames = golrec.frames("block", width=192, shot=shots, shape="rounded", **LOOK)
    corners = [frame[48:, 96:, 0] for frame in frames]  # where nothing lives
    shades = np.array([(255 - corner.mean()) / (255 - TILE[0]) for corner in corners])
    assert min(corner.min() for corner in corners) == TILE[0]
    assert (shades[: len(shades) // 2] > 0.4).all() and shades[-1] == 0
    assert np.abs(np.diff(shades)).max() < 0.2


def test_a_trail_fades_into_its_tile():
    *_, last = golrec.frames(
        "o!", view=(0, 0, 1, 1), cell=12, ticks=13, trails=12, **LOOK, shape="circle"
    )
    assert np.abs(last[5, 5].astype(int) - TILE).max() < 4


def test_only_the_gaps_are_transparent():
    options = {"view": (0, 0, 2, 1), "cell": 12, "ticks": 1, "transparent": True}
    (picture,) = golrec.frames("o!", shape="circle", **options, **LOOK)
    assert tuple(picture[5, 17]) == (*TILE, 255) and picture[0, 12, 3] == 0
