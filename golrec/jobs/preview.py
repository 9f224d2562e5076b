"""A whole pattern in a few lines of a terminal."""

import sys

from golrec.life.pattern import Pattern
from golrec.life.quadtree import aligned
from golrec.life.world import World
from golrec.render.glyphs import GLYPH_SETS
from golrec.util.geometry import Box, ceil_div

_ROOM = 64, 16  # columns and rows


def preview(pattern: Pattern, box: Box) -> list[str]:
    for name in ("half", "braille") if "utf" in sys.stdout.encoding.lower() else ("ascii",):
        glyphs = GLYPH_SETS[name]
        across, down = glyphs.dots_in(*_ROOM)
        zoom = max(ceil_div(box.width, across), ceil_div(box.height, down))
        if zoom == 1:
            break
    zoom = 1 << (zoom - 1).bit_length()
    view = aligned(box, zoom)
    view = view._replace(
        width=ceil_div(view.width, 2 * zoom) * 2 * zoom,
        height=ceil_div(view.height, 4 * zoom) * 4 * zoom,
    )
    dots = (World(pattern).density(view, zoom) > 0).view("u1")
    rows = ["".join(map(chr, row)).rstrip() for row in glyphs.draw(dots).characters.tolist()]
    return "\n".join(rows).rstrip().split("\n")
