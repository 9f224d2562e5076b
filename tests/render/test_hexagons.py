"""Pictures of hexagons, measured from their pixels alone."""

from itertools import product
from math import dist
from pathlib import Path

import numpy as np
import pytest
from helpers.decoders import decode
from PIL import Image

import golrec

RULE = "B2/S34H"
STILL = "B6/S0123456H"


def pattern(cells, rule=STILL):
    return golrec.load(list(cells), rule=rule)


def lit(path):
    return np.array(Image.open(path).convert("L")) > 160


def blobs(mask):
    """The pixels of each connected part."""
    left, found = set(map(tuple, np.argwhere(mask).tolist())), []
    while left:
        part = [left.pop()]
        for y, x in part:
            near = left & {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)}
            left -= near
            part += near
        found.append(np.array(part))
    return found


@pytest.mark.parametrize("cell", [8, 12, 21])
def test_neighbours_on_screen_are_the_rules(cell):
    def middle(x, y):
        golrec.export(pattern([(x, y)]), "a.png", view=(-2, -2, 5, 5), cell=cell, theme="mono")
        return np.argwhere(lit("a.png")).mean(axis=0)

    origin = middle(0, 0)
    for x, y in set(product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        regular = 2 if x == -y else 2 / 3**0.5
        assert dist(middle(x, y), origin) / cell == pytest.approx(regular, rel=0.05)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"view": (0, 0, 9, 14)},
        {"width": 301},
        {"width": 240, "height": 411},
        {"height": 150, "transparent": True},
        {"cell": 7, "margin": 0, "grid": True},
    ],
)
def test_every_cell_is_whole_and_alike(options):
    golrec.export(pattern(product(range(9), range(14))), "a.png", theme="mono", **options)
    mask = lit("a.png")
    sizes = [len(blob) for blob in blobs(mask)]
    assert len(sizes) == 9 * 14
    assert max(sizes) <= 1.1 * min(sizes)
    assert mask.shape == (options.get("height", len(mask)), options.get("width", mask.shape[1]))


@pytest.mark.parametrize("side", [100, 3000])
def test_the_corners_show_when_cells_are_small(side):
    corners = product((0, side), repeat=2)
    golrec.export(pattern(corners), "a.png", theme="mono", view=(0, 0, side + 1, side + 1))
    (_, top_left), _, (_, bottom_left), _ = sorted(
        map(tuple, (b.min(0) for b in blobs(lit("a.png"))))
    )
    assert top_left - bottom_left == pytest.approx(len(lit("a.png")) / 2, rel=0.05)


def test_another_shape_and_terminals_stay_square():
    cells, options = [(0, 0), (1, 2), (3, 3)], {"view": (0, 0, 5, 5), "ticks": 1}
    golrec.export(pattern(cells, "B/S012345678"), "life.png", "life.ansi", **options)
    golrec.export(pattern(cells), "square.png", shape="square", **options)
    golrec.export(pattern(cells), "hexagons.png", "hexagons.ansi", **options)
    assert Path("square.png").read_bytes() == Path("life.png").read_bytes()
    assert Path("hexagons.ansi").read_bytes() == Path("life.ansi").read_bytes()


def test_hexagons_need_a_hexagonal_rule():
    with pytest.raises(golrec.GolrecError, match="needs a hexagonal rule"):
        golrec.export("glider", "a.png", shape="hexagon")


def test_a_followed_ship_loops():
    # Each cell takes the state of its neighbour to the north.
    Path("Fall.rule").write_text(
        "@RULE Fall\n@TABLE\nn_states:2\nneighborhood:hexagonal\nsymmetries:none\n"
        + "".join(f"var {name}={{0,1}}\n" for name in "cnabdef")
        + "c,n,a,b,d,e,f,n\n"
    )
    ship = pattern([(0, 0), (1, 0), (1, 1)], "Fall")
    report = golrec.export(ship, "a.gif", ticks=3, theme="mono")
    assert report.loop
    assert report.velocity == (0, 3)
    assert [len(blobs(picture[..., 0] > 160)) for picture, _ in decode("a.gif")] == [3]


def test_a_loop_includes_what_slants_into_the_picture():
    flipper = pattern([(-26, 1), (-25, 1)], RULE)
    report = golrec.export(flipper, "a.gif", view=(0, 0, 2, 60), cell=6, loop=True)
    assert report.view[0] > -20
    assert len(decode("a.gif")) == 2


def test_a_glide_moves_smoothly_to_its_view():
    shots = [{"seconds": 0.1}, {"seconds": 1, "view": [-40, -40, 90, 90]}]
    options = {"view": (-2, -2, 9, 9), "shot": shots, "theme": "mono", "width": 200}
    golrec.export(pattern(product(range(5), repeat=2)), "a.gif", **options)
    middles = [np.argwhere(picture[..., 0] > 99).mean(axis=0) for picture, _ in decode("a.gif")]
    assert len(middles) > 20
    assert max(map(dist, middles, middles[1:])) < 2


@pytest.mark.parametrize("cell", [3, 12])
def test_a_browser_draws_the_svg_like_the_png(open_page, cell):
    mark = [{"box": [-3, -2, 4, 3], "color": "white"}]
    options = {"size": "14x11", "cell": cell, "ticks": 1, "theme": "mono", "mark": mark}
    golrec.export("random", "a.png", "a.svg", rule=RULE, grid=cell > 3, **options)
    wanted = lit("a.png")
    size = dict(zip(("height", "width"), wanted.shape, strict=True))
    open_page("a.svg", viewport=size).screenshot(path="seen.png")
    assert (lit("seen.png") != wanted).sum() < 0.15 * wanted.sum()
