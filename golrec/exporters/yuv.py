"""Pictures as video codecs take them: planar YUV 4:2:0, in BT.709 with limited range."""

import numpy as np

from golrec.render.pixels.canvas import Drawing
from golrec.render.pixels.palette import Palette
from golrec.render.pixels.raster import Raster
from golrec.util.arrays import Bytes, Ints, cropped, extent, looked_up, reframed, run_starts
from golrec.util.geometry import Box

_RED_SHARE, _BLUE_SHARE = 0.2126, 0.0722  # of brightness
_BLACK, _LUMA_RANGE, _GREY, _CHROMA_RANGE = 16, 219, 128, 112  # levels, in the limited range
_CHROMA_PARTS = 64  # of a level; the sum for four pixels then fits in 16 bits


class YuvPicture:
    """The latest drawing as planes that lie end to end, padded to even sides.

    Only what has changed is converted, and rows that repeat only once.
    """

    def __init__(self, box: Box, palette: Palette) -> None:
        self.box = box.snapped(2)
        self.layout = "yuva420p" if palette.transparent else "yuv420p"
        red, green, blue = np.array(palette.colors).T / 255
        luma = _RED_SHARE * red + (1 - _RED_SHARE - _BLUE_SHARE) * green + _BLUE_SHARE * blue
        differences = (blue - luma) / (1 - _BLUE_SHARE), (red - luma) / (1 - _RED_SHARE)
        chroma = np.zeros((256, 2), "<u2")
        levels = _GREY + 0.5 + _CHROMA_RANGE * np.transpose(differences)  # the half rounds the sums
        chroma[: len(luma)] = np.rint(levels * _CHROMA_PARTS)
        both = chroma.view("<u4")  # so that one look-up and one sum serve U and V
        self._chroma_of_pairs = (both + both.T).ravel()
        width, height, area = self.box.width, self.box.height, self.box.area
        chroma_end = area + area // 2
        self.data = np.zeros(chroma_end + area if palette.transparent else chroma_end, np.uint8)
        luma_plane, self._chroma, alpha_plane = np.split(self.data, [area, chroma_end])
        self._chroma = self._chroma.reshape(2, height // 2, width // 2)
        self._whole_planes = [(luma_plane, np.rint(_BLACK + _LUMA_RANGE * luma).astype(np.uint8))]
        if palette.transparent:
            self._whole_planes.append((alpha_plane, palette.rgba_table()[:, 3]))

    def update(self, drawing: Drawing) -> None:
        if drawing.changed is None:
            return
        box = drawing.changed.snapped(2)
        lines, line_of = _lines_in(drawing.raster, box)
        for plane, table in self._whole_planes:
            cropped(plane.reshape(self.box.height, -1), box)[:] = looked_up(table, lines)[line_of]
        uppers, lowers = line_of[::2], line_of[1::2]
        distinct = run_starts(uppers + lowers)  # neither ever falls
        pairs = self._chroma_of_pairs.take(lines.view("<u2"))
        sums = (pairs[uppers[distinct]] + pairs[lowers[distinct]]).astype("<u4", copy=False)
        levels = sums.view(np.uint8).reshape(*sums.shape, 4)  # the high byte of each half
        rows = distinct.searchsorted(np.arange(len(uppers)), "right") - 1
        halved = Box(*(number // 2 for number in box))
        for plane, byte in zip(self._chroma, (1, 3), strict=True):
            cropped(plane, halved)[:] = levels[..., byte].copy()[rows]


def _lines_in(raster: Raster, box: Box) -> tuple[Bytes, Ints]:
    """Return a box's lines, and the line of each of its rows. It may pass the edges by a pixel."""
    x, y, width, height = box
    line_of = np.append(raster.line_of, len(raster.lines))[y : y + height]
    first, last = int(line_of[0]), int(line_of[-1])
    lines = reframed(raster.lines, extent(raster.lines), Box(x, first, width, last + 1 - first))
    return np.ascontiguousarray(lines), line_of - first
