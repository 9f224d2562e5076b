"""The digits of `--counts`, each in the middle of its cell."""

import numpy as np

from golrec.render.annotations import NO_COUNT
from golrec.render.cell_style import CellStyle
from golrec.render.frame import Frame, Layer
from golrec.render.look import Look
from golrec.render.shapes import Numbers, Shape
from golrec.util.geometry import Box

COUNTS_FROM = 10  # pixels a cell
_DIGIT_SIZES = (0.56, 0.5, 0.4, 0.3, 0.25, 0.2)  # of a cell's side, by the number of digits
_SMALLEST_DIGIT = 8  # pixels to the em


def count_shapes(
    frame: Frame, layer: Layer, area: Box, style: CellStyle, look: Look
) -> list[Shape]:
    if layer.window not in frame.counts or not (fade := style.fade(COUNTS_FROM, layer.dot)):
        return []
    counts, inks, dot = frame.counts[layer.window], frame.inks[layer.window], float(layer.dot)
    rows, columns = np.nonzero(counts != NO_COUNT)
    middle = (dot - style.gap(layer.dot)) / 2
    across = float(layer.across or dot)
    lefts = columns * across - layer.slide(rows) + (across - dot) / 2
    tops = rows * dot + (dot / 2 - middle if layer.across else 0)  # its gap is all around it
    xs = np.rint(lefts + middle + area.x - float(layer.offset[0])).astype(np.int64)
    ys = np.rint(tops + middle + area.y - float(layer.offset[1])).astype(np.int64)
    kinds = counts[rows, columns] << 8 | inks[rows, columns]
    shapes: list[Shape] = []
    for kind in np.unique(kinds).tolist():
        words, ink, here = str(kind >> 8), look.readable_on(kind & 255), kinds == kind
        size = round(max(dot * _DIGIT_SIZES[len(words) - 1], min(_SMALLEST_DIGIT, dot)))
        shapes.append(Numbers(xs[here], ys[here], words, ink, size, fade))
    return shapes
