"""What GIF, APNG and WebP share: merging equal frames, capping the rate, finding what changed."""

from abc import abstractmethod
from pathlib import Path

import numpy as np

from golrec.arrays import Bytes, bounding_box, extent
from golrec.exporters.base import Clock, Production, Shot, StreamExporter
from golrec.geometry import Box

_FASTEST = 50  # frames a second; browsers show a delay of 10 ms or less as 100 ms
_LONGEST_DELAY = 65_535  # ticks, in a 16-bit field


class Animation(StreamExporter):
    ticks_per_second = 1000

    def __init__(self, path: Path, production: Production) -> None:
        super().__init__(path, production)
        self.canvas = production.canvas
        self.shown: Bytes | None = None  # the picture that was written last
        self._clock = Clock(self.ticks_per_second)
        self._shortest = self.ticks_per_second // _FASTEST
        self._held: list[tuple[Bytes, int]] = []  # pictures and when they begin
        self._last: Bytes | None = None

    @abstractmethod
    def write(self, pixels: Bytes, delay: int) -> None: ...

    def changed_box(self, pixels: Bytes) -> Box:
        if self.shown is None:
            return extent(pixels)
        return bounding_box(pixels != self.shown) or Box(0, 0, 1, 1)

    def add(self, shot: Shot) -> None:
        pixels, begins = shot.pixels, self._clock.now
        self._clock.advance(shot.frame.duration)
        self._last = pixels
        if self._held:
            previous, previous_begins = self._held[-1]
            begins = max(begins, previous_begins + self._shortest)
            if begins >= self._clock.now or np.array_equal(pixels, previous):
                return
        self._held.append((pixels, begins))
        # Two stay back, so that the last can still take the place of the one before it.
        if len(self._held) > 2:
            self._release(self._held[1][1])

    def finish(self) -> None:
        end = max(self._clock.now, self._shortest)
        if len(self._held) > 1 and end - self._held[-1][1] < self._shortest:
            self._held.pop()
        if self._last is not None:
            self._held[-1] = self._last, self._held[-1][1]
        while self._held:
            self._release(self._held[1][1] if len(self._held) > 1 else end)

    def _release(self, ends: int) -> None:
        pixels, begins = self._held.pop(0)
        while remaining := ends - begins:
            delay = remaining if remaining <= _LONGEST_DELAY else _LONGEST_DELAY // 2
            self.write(pixels, delay)
            self.shown, begins = pixels, begins + delay
