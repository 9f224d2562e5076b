"""What a region remembers of earlier frames: how long each dot has been dead, or alive."""

from __future__ import annotations

import numpy as np

from golrec.util.arrays import Array, Bytes, reframed
from golrec.util.geometry import Box

_LONG_AGO = 254  # frames, at which counting stops


class Trails:
    """The frames since each dot of a box died, and the frames for which it has lived."""

    def __init__(self, dots: Box) -> None:
        self.dots = dots
        self.since_death = np.full((dots.height, dots.width), _LONG_AGO, np.uint8)
        self.age = np.zeros_like(self.since_death)

    def update(self, occupied: Array, alive: Array | None, time_passed: bool) -> None:
        """Take in a frame. Ages are counted only if the dots that are `alive` are given."""
        self.since_death = _counted_on(self.since_death, time_passed) * ~occupied
        if alive is not None:
            self.age = np.maximum(_counted_on(self.age, time_passed), 1) * alive

    def inherit(self, other: Trails) -> None:
        """Take over what another remembers of these dots."""
        self.since_death = reframed(other.since_death, other.dots, self.dots, _LONG_AGO)
        self.age = reframed(other.age, other.dots, self.dots)


def _counted_on(frames: Bytes, time_passed: bool) -> Bytes:
    return frames + (frames < _LONG_AGO) if time_passed else frames
