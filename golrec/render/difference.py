"""Where two pictures differ."""

from typing import NamedTuple

import numpy as np

from golrec import native
from golrec.util.arrays import Bytes, bounding_box, cropped
from golrec.util.geometry import Box


class Difference(NamedTuple):
    box: Box  # the smallest that holds them
    pixels: int


def difference(picture: Bytes, other: Bytes, within: Box | None) -> Difference | None:
    """Only what is `within` the box is looked at."""
    if within is None:
        return None
    if native.speedups:
        both = np.ascontiguousarray(picture), np.ascontiguousarray(other)
        count, *edges = native.speedups.compare(*both, picture.shape, within)
        return Difference(Box.from_edges(*edges), count) if count else None
    differs = cropped(picture, within) != cropped(other, within)
    box = bounding_box(differs)
    return box and Difference(box.moved(within.x, within.y), int(np.count_nonzero(differs)))
