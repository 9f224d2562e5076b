"""Where two pictures differ."""

import numpy as np

from golrec import native
from golrec.util.arrays import Bytes, bounding_box, cropped
from golrec.util.geometry import Box


def difference(picture: Bytes, other: Bytes, within: Box | None) -> Box | None:
    """The smallest box that holds all that differs `within` another."""
    if within is None:
        return None
    if native.speedups:
        both = np.ascontiguousarray(picture), np.ascontiguousarray(other)
        found = Box(*native.speedups.difference(*both, picture.shape, within))
        return found if found.height else None
    box = bounding_box(cropped(picture, within) != cropped(other, within))
    return box and box.moved(within.x, within.y)
