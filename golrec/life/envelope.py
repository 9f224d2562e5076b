"""An envelope: all that something covers in a span of generations."""

from collections import deque
from collections.abc import Callable

import numpy as np

from golrec.util import progress
from golrec.util.arrays import Array, cropped
from golrec.util.geometry import Window

_KEPT_REGIONS = 4  # a frame needs up to three: two sizes of dot in a glide, and a terminal's
_MOST_DOTS = 4_000_000  # of a region that has grown for a camera that moves
_BATCH = 1024  # generations that are taken in at a time

# What sets the dots of a window that something covers in some generations, in the array given.
Cover = Callable[[range, Window, Array], None]


class Envelope:
    """The dots that something covers at any generation of a span.

    It remembers only regions around the windows that are asked for.
    """

    def __init__(self, open_cover: Callable[[], Cover], first: int | None, last: int | None):
        """An end that is None is the generation that shows. Each region opens its own cover."""
        self._open_cover, self._first, self._last = open_cover, first, last
        self._regions: deque[_Region] = deque(maxlen=_KEPT_REGIONS)  # the last used comes first

    def dots(self, window: Window, now: int) -> Array:
        """Return whether each dot of a window is in it, where the generation `now` shows."""
        first = now if self._first is None else self._first
        last = now if self._last is None else self._last
        region = self._region_for(window)
        region.take_in(range(first, last + 1))
        return cropped(region.is_covered, region.window.dots_over(window.box))

    def _region_for(self, window: Window) -> "_Region":
        region = next((each for each in self._regions if each.window.covers(window)), None)
        if region:
            self._regions.remove(region)
        else:
            region = _Region(self._with_room_to_move(window), self._open_cover())
        self._regions.appendleft(region)
        return region

    def _with_room_to_move(self, window: Window) -> Window:
        """Return a window, doubled if the camera came from another: each runs the span anew."""
        box, size = window
        for region in self._regions:
            both = Window(box.union(region.window.box), size)
            if both.covers(region.window) and both.covers(window):
                grown = Window(both.box.grown(both.dots.side // 2 * size), size)
                if grown.dots.area <= _MOST_DOTS:
                    return grown
                return Window(box.grown(window.dots.side // 2 * size), size)
        return window


class _Region:
    """A window, and the dots of it that are covered in the generations taken in so far."""

    def __init__(self, window: Window, cover: Cover) -> None:
        self.window, self._cover = window, cover
        self.is_covered = np.zeros((window.dots.height, window.dots.width), bool)
        self._first = self._next = 0

    def take_in(self, span: range) -> None:
        if span.start != self._first or span.stop < self._next:
            self.is_covered[:] = False
            self._first = self._next = span.start
        with progress.task("Finding the envelope", len(span), lambda: self._next - span.start):
            while self._next < span.stop:
                batch = range(self._next, span.stop)[:_BATCH]
                self._cover(batch, self.window, self.is_covered)
                self._next = batch.stop
                progress.pulse()
