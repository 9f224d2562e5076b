"""What GIF, APNG and WebP share: merging equal frames, capping the rate, finding what changed."""

from abc import abstractmethod
from pathlib import Path
from typing import NamedTuple

from golrec.exporters import BROWSER_RATE
from golrec.exporters.base import Clock, Setup, ShownFrame, StreamExporter
from golrec.render.raster import Raster
from golrec.util.geometry import Box, union

DOT = Box(0, 0, 1, 1)  # stands for no change, since a rectangle cannot be empty
_LONGEST_DELAY = 65_535  # ticks, in a 16-bit field


class _Picture(NamedTuple):
    raster: Raster
    changed: Box
    begins: int


class Animation(StreamExporter):
    ticks_per_second = 1000

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self.canvas = setup.canvas
        self._written: Raster | None = None  # the picture that was written last
        self._clock = Clock(self.ticks_per_second)
        self._shortest = self.ticks_per_second // BROWSER_RATE
        self._held: list[_Picture] = []
        self._unheld: Box | None = None  # where frames since the last held one may have changed
        self._last: Raster | None = None

    @abstractmethod
    def write(self, raster: Raster, box: Box, delay: int) -> None:
        """`box` holds all that differs from the picture before."""

    def add(self, shown: ShownFrame) -> None:
        raster, begins = shown.drawing.raster, self._clock.now
        self._clock.advance(shown.seconds)
        self._last, self._unheld = raster, union(self._unheld, shown.drawing.changed)
        changed: Box | None = self.canvas.layout.whole
        if self._held:
            begins = max(begins, self._held[-1].begins + self._shortest)
            changed = raster.difference(self._held[-1].raster, self._unheld)
        # However brief it all is, a second picture is kept, so that what moves is seen to move.
        if changed is None or (len(self._held) > 1 and begins >= self._clock.now):
            return
        self._held.append(_Picture(raster, changed, begins))
        self._unheld = None
        # Two stay back, so that the last can still take the place of the one before it.
        if len(self._held) > 2:
            self._release(self._held[1].begins)

    def finish(self) -> None:
        held, end, changed = self._held, self._clock.now, self._unheld
        if self._written is not None and end - held[-1].begins < self._shortest:
            changed = held.pop().changed.union(changed)
        final, before = held[-1], held[-2].raster if len(held) > 1 else self._written
        if self._last and before and self._last.difference(before, self.canvas.layout.whole):
            held[-1] = _Picture(self._last, final.changed.union(changed), final.begins)
        end = max(end, final.begins + self._shortest)
        while self._held:
            self._release(self._held[1].begins if len(self._held) > 1 else end)

    def _release(self, ends: int) -> None:
        raster, changed, begins = self._held.pop(0)
        while remaining := ends - begins:
            delay = remaining if remaining <= _LONGEST_DELAY else _LONGEST_DELAY // 2
            self.write(raster, changed, delay)
            self._written, changed, begins = raster, DOT, begins + delay
