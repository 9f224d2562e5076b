"""A GIF's patches: which rectangle of a picture to store, and what lies under it on the screen."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from golrec.exporters.animation import DOT
from golrec.render.raster import Raster
from golrec.util.arrays import bounding_box
from golrec.util.geometry import Box

_WORTH_UNDOING = 0.95  # of the pixels that would otherwise change
_SAMPLE = 20_000  # pixels that are compared to tell


class Disposal(IntEnum):
    """What happens to a patch when its time is up."""

    KEEP, CLEAR, UNDO = 1, 2, 3


@dataclass
class Patch:
    box: Box
    delay: int
    changes: int = 0  # pixels, roughly
    disposal: Disposal = Disposal.KEEP  # the next patch may still change it


class Screen:
    """Follows what a decoder shows."""

    def __init__(self, transparent: bool) -> None:
        self.under: Raster | None = None  # the picture beneath the last patch, unless it is blank
        self._transparent = transparent
        self._last: tuple[Raster, Patch] | None = None

    def show(self, raster: Raster, changed: Box, delay: int) -> Patch:
        patch = Patch(changed, delay)
        if self._transparent:
            # Nothing can be painted see-through, so each picture is cleared and the next is whole.
            patch.box = (bounding_box(raster.pixels) or DOT) if self._last else changed
            patch.disposal = Disposal.CLEAR
        elif self._last:
            self._choose_under(raster, patch, *self._last)
        self._last = raster, patch
        return patch

    def _choose_under(self, raster: Raster, patch: Patch, before: Raster, last: Patch) -> None:
        """Among blinkers, a picture is more like the one under the last patch, which is undone."""
        both = patch.box.union(last.box)
        step = 1 + both.area // _SAMPLE
        sample = raster.part(both, rows := slice(None, None, step))

        def changes_over(under: Raster) -> int:
            return step * int(np.count_nonzero(sample != under.part(both, rows)))

        under, patch.changes = self.under, changes_over(before)
        if under is not None and (fewer := changes_over(under)) < _WORTH_UNDOING * patch.changes:
            last.disposal = Disposal.UNDO
            patch.box, patch.changes = raster.difference(under, both) or DOT, fewer
        else:
            self.under = before
