"""Frames from a source that has no rule, the colours of many panels, and nested elements."""

import numpy as np
import pytest
from helpers.decoders import decode

import golrec
from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Pattern
from golrec.render.colormap import Colormap
from golrec.render.elements import Centered, Column, Leaf, Overlay, Row, padded
from golrec.render.frames import FrameMaker
from golrec.scene.camera import Camera
from golrec.scene.options import LookOptions
from golrec.scene.timeline import Moment
from golrec.util.geometry import Box, Window


class MovingDot:
    """A source whose generation n is one cell at (n, 0), which no rule would give."""

    first_generation, live_population, caption = 0, 1, ""

    def at(self, generation):
        self.x = generation
        return self

    def window(self, box):
        return (np.arange(box.x, box.right) == self.x).astype(np.uint8)[None]


def test_any_source_gives_frames_with_trails():
    colormap, window = Colormap(LookOptions(trails=2), Pattern(NO_CELLS)), Window(Box(0, 0, 6, 1))
    maker = FrameMaker(MovingDot(), colormap, lambda _: [window], False, None)
    frame = maker.frame(Moment(4, Camera(*window.box), step=1))
    _, newer, older = colormap.by_death[:3].tolist()
    assert frame.color_indices[window].tolist() == [[0, 0, older, newer, colormap.alive, 0]]


def test_a_pieces_colour_outlasts_the_fates():
    place = [{"pattern": "blinker", "color": "#ff00ff"}, {"pattern": "blinker", "at": (9, 0)}]
    for frame in golrec.frames(None, place=place, fates=True, cell=1):
        colors = [tuple(color) for color in frame.reshape(-1, 3).tolist()]
        assert (colors.count((255, 0, 255)), colors.count((255, 107, 107))) == (3, 2)


def test_a_hundred_panels_keep_their_colours_and_any_that_do_not_are_noted():
    colors = [((255, 2 * n, 0), (0, 2 * n, 90)) for n in range(100)]
    panel = [{"alive_color": alive, "dead_color": dead, "caption": ""} for alive, dead in colors]
    with pytest.warns(match="a picture has 255 colours, so in"):
        report = golrec.export("block", "a.apng", panel=panel, view=(0, 0, 3, 3), cell=6)
    picture = decode("a.apng")[0][0][..., :3]
    seen = [
        (tuple(picture[y + 2, x + 2]), tuple(picture[y + 14, x + 14]))
        for x, y, _, _ in report.panels
    ]
    assert seen == colors


def test_elements_measure_what_they_place():
    text = Leaf("text", height=lambda width: -(-100 // width))
    row = Row(
        Leaf("a", 3, 5, stretches=True), Leaf(width=2), Leaf("b", 7, stretches=True), stretches=True
    )
    tree = padded(Column(Overlay(row, Leaf("over")), text), 1)
    assert (tree.width, tree.height_at(18), tree.height_at(52)) == (18, 14, 9)
    assert dict(tree.place(Box(0, 0, 22, 20))) == {
        "a": Box(1, 1, 9, 13),
        "b": Box(12, 1, 9, 13),
        "over": Box(1, 1, 20, 13),
        "text": Box(1, 14, 20, 5),
    }
    assert dict(Centered(row, fills_width=False).place(Box(0, 0, 20, 9)))["b"] == Box(11, 2, 7, 5)
    assert dict(Column(Leaf("a", height=2)).place(Box(0, 0, 1, 8))) == {"a": Box(0, 3, 1, 2)}
