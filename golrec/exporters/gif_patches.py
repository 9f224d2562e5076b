"""A GIF's patches: which rectangle of a picture to store, and what lies under it on the screen."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from golrec.exporters.animation import DOT
from golrec.render.difference import difference
from golrec.util.arrays import Bytes, bounding_box, cropped
from golrec.util.geometry import Box

_WORTH_UNDOING = 0.95  # of the pixels that would otherwise change
_SAMPLE = 60_000  # pixels that are compared to tell


class Disposal(IntEnum):
    """What happens to a patch when its time is up."""

    KEEP, CLEAR, UNDO = 1, 2, 3


@dataclass
class Patch:
    pixels: Bytes  # the whole picture
    box: Box
    delay: int
    under: Bytes | None = None  # the screen before it, unless that is blank
    changes: int = 0  # pixels, roughly
    disposal: Disposal = Disposal.KEEP  # the next patch may still change it


def see_through_patch(pixels: Bytes, box: Box, delay: int, last: Patch | None) -> Patch:
    """Nothing can be painted see-through, so each picture is cleared and the next is whole."""
    return Patch(
        pixels, (bounding_box(pixels) or DOT) if last else box, delay, None, 0, Disposal.CLEAR
    )


def opaque_patch(pixels: Bytes, box: Box, delay: int, last: Patch | None) -> Patch:
    """Among blinkers, a picture is more like what lay under the last patch. That is then undone."""
    if last is None:
        return Patch(pixels, box, delay)
    both = box.union(last.box)
    step = 1 + both.area // _SAMPLE
    rows = cropped(pixels, both)[::step]

    def changes_over(under: Bytes) -> int:
        return step * int(np.count_nonzero(rows != cropped(under, both)[::step]))

    changes = changes_over(last.pixels)
    if last.under is None or (fewer := changes_over(last.under)) >= _WORTH_UNDOING * changes:
        return Patch(pixels, box, delay, last.pixels, changes)
    last.disposal = Disposal.UNDO
    return Patch(pixels, difference(pixels, last.under, both) or DOT, delay, last.under, fewer)
