"""Figures of two panels, against each panel exported alone and against the oracle."""

import re
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import oracle
from helpers.decoders import ansi_frames, decode, live_glyphs, live_pixels, terminal

import golrec
from golrec.director.director import Director
from golrec.exporters import Output
from golrec.jobs.export import write_frames
from golrec.jobs.load import load_pattern
from golrec.jobs.outputs import constraints_for, set_up
from golrec.jobs.request import request_for
from golrec.util.arrays import cropped

SHARED = {"ticks": 8, "cell": 7, "status": False}
LOOKS = [
    {},
    {"theme": "light", "trails": 3, "shape": "circle"},
    {"rule": "B2/S34H", "theme": "lifewiki"},
    {"view": "follow"},
    {"fates": True, "direction": "reverse"},
]


def side_by_side(output, *sides):
    """Write a figure with a panel for each pattern and its options, and return its layout."""
    outputs, panels = [Output.by_extension(Path(output))], []
    for column, (pattern, options) in enumerate(sides):
        request = request_for(pattern, SHARED | options)
        director = Director(constraints_for(load_pattern(request), request.scene, outputs))
        panels.append(replace(director.panel(director.plan()), slot=(column, 0)))
    setup = set_up(panels, request.scene, outputs)
    write_frames(panels, setup, outputs, budgets={})
    return setup.in_pixels or setup.in_characters


@pytest.mark.parametrize("look", LOOKS, ids=str)
def test_each_panel_has_the_pixels_of_its_own_export(look):
    sides = ("r-pentomino", {"view": (-4, -5, 11, 12)}), ("glider", look)
    figure = side_by_side("both.gif", *sides)
    pictures = [picture for picture, _ in decode("both.gif")]
    assert len(pictures) == SHARED["ticks"]
    for layer, (pattern, options) in zip(figure.cell_layers, sides, strict=True):
        for both, alone in zip(pictures, golrec.frames(pattern, **SHARED | options), strict=True):
            assert np.array_equal(cropped(both, layer.box)[..., :3], alone)


def test_two_rules_in_pixels_glyphs_and_vectors():
    view, soup = (-8, -8, 16, 16), set(golrec.load("random", size="8x8").cells())
    look = {"view": view, "theme": "mono", "glyphs": "ascii"}
    sides = [(oracle.as_text(soup), look | {"rule": rule}) for rule in ("B3/S23", "B36/S23")]
    wanted = [oracle.within(oracle.after(soup, 7, births=b), view) for b in ((3,), (3, 6))]
    assert wanted[0] != wanted[1]

    layers, (last, _) = side_by_side("a.apng", *sides).cell_layers, decode("a.apng")[-1]
    assert [live_pixels(cropped(last, layer.box), view, 7) for layer in layers] == wanted

    figure = side_by_side("a.ansi", *sides)
    screen, stream = terminal(figure.width, figure.height)
    stream.feed(ansi_frames(Path("a.ansi"))[1][-1][1])
    for layer, cells in zip(figure.cell_layers, wanted, strict=True):
        lines = [line[layer.box.x : layer.box.right] for line in screen.display]
        assert oracle.moved(live_glyphs(lines, "ascii"), -8, -8) == cells

    side_by_side("a.svg", *sides)
    last = ET.parse("a.svg").findall(".//{*}g[@id='reel']/{*}g")[-1]
    for panel, layer, cells in zip(last, layers, wanted, strict=True):
        runs = re.findall(r"h(\d+)", panel.find(".//{*}path").get("d"))
        assert (int(panel.get("x")), sum(map(int, runs))) == (layer.box.x, len(cells))
