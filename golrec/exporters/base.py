"""What every exporter is given, what it must offer, and what the animated ones share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from golrec.exporters import BROWSER_RATE, Output
from golrec.render.figure import CellLayer, Figure, Frames
from golrec.render.frames import Frame
from golrec.render.pixels.canvas import Drawing, PixelCanvas
from golrec.render.pixels.cells import PixelCells
from golrec.render.pixels.raster import Raster
from golrec.scene.scene import Scene
from golrec.scene.timeline import Moment
from golrec.util.arrays import Bytes
from golrec.util.files import Staging
from golrec.util.geometry import Box, Window, union

if TYPE_CHECKING:  # a picture is made without these
    from golrec.render.text.ansi import AnsiWriter
    from golrec.render.text.canvas import TextCanvas
    from golrec.render.text.cells import GlyphCells
    from golrec.render.text.screen import Screen

NO_CHANGE = Box(0, 0, 1, 1)  # stands for no change, since a rectangle cannot be empty
_WORTH_THINNING, _SAMPLED_ROW = 4096, 13  # pixels; and one row in so many
_LONGEST_DELAY = 65_535  # ticks, in a 16-bit field


@dataclass(frozen=True)
class Setup:
    """All that is known before the first frame. Only the figures exist that an output needs."""

    title: str
    scene: Scene
    fps: Fraction  # an even rate that can carry every frame
    in_pixels: Figure[PixelCells] | None
    in_characters: Figure[GlyphCells] | None

    @property
    def figure(self) -> Figure[PixelCells]:
        assert self.in_pixels
        return self.in_pixels

    @property
    def text_figure(self) -> Figure[GlyphCells]:
        assert self.in_characters
        return self.in_characters

    @cached_property
    def canvas(self) -> PixelCanvas:
        return PixelCanvas(self.figure)

    @cached_property
    def text_canvas(self) -> TextCanvas:
        from golrec.render.text.canvas import TextCanvas

        return TextCanvas(self.text_figure, self.scene.terminal)

    @cached_property
    def writer(self) -> AnsiWriter:
        from golrec.render.text.ansi import AnsiWriter

        colors = self.scene.terminal.colors
        # A recording must not depend on the terminal in which it is made.
        return AnsiWriter(self.text_figure.colormaps, "truecolor" if colors == "auto" else colors)

    def cell_layers(self, number: int) -> list[CellLayer]:
        """Return the layers that show a panel's cells, one in each figure that has it."""
        figures = self.in_pixels, self.in_characters
        layers = (figure.cell_layers for figure in figures if figure)
        return [each[number] for each in layers if number < len(each)]

    def windows(self, number: int, moment: Moment) -> list[Window]:
        """Return the windows that a panel's frame must hold, for all outputs."""
        return [window for layer in self.cell_layers(number) for window in layer.windows(moment)]


@dataclass
class ShownFrame:
    """A frame and its time, drawn at most once for all the exporters that want it."""

    number: int  # of the frames shown before it
    frames: Frames
    seconds: Fraction
    setup: Setup

    @property
    def frame(self) -> Frame:
        """The first panel's, whose generation and population stand for the figure's."""
        return self.frames[0]

    @cached_property
    def drawing(self) -> Drawing:
        return self.setup.canvas.draw(self.frames)

    @cached_property
    def screen(self) -> Screen:
        return self.setup.text_canvas.draw(self.frames)


class Exporter(ABC):
    """The writer of one output. It is given each frame in turn, and decides nothing."""

    ticks_per_second = 1000  # in which the format counts time

    def __init__(self, path: Path, setup: Setup) -> None:
        self.path, self.setup = path, setup
        self.clock = Clock(self.ticks_per_second)

    @classmethod  # noqa: B027 (most formats need nothing)
    def check_machine(cls) -> None:
        """Refuse if a program or a library that it needs is missing."""

    @abstractmethod
    def add(self, shown: ShownFrame) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Complete the file."""

    def salvage(self) -> bool:
        """After a failed write, complete the file with the frames that fitted, if it can be."""
        return False

    def close(self) -> None:  # noqa: B027
        """Let go of files and processes, whether or not the file is complete."""


class StreamExporter(Exporter):
    """An exporter that writes one file as the frames come."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self.file: BinaryIO = path.open("wb")
        self.frame_ends = array("q")  # in bytes, where the format lets a file stop after any frame

    def write_line(self, text: str) -> None:
        self.file.write(text.encode() + b"\n")

    def end_frame(self) -> None:
        self.frame_ends.append(self.file.tell())

    def finish(self) -> None:
        self.write_ending()

    def write_ending(self) -> None:
        """Complete a file that holds the frames of `frame_ends`."""

    def salvage(self) -> bool:
        with suppress(OSError):
            self.file.close()
        del self.frame_ends[bisect_right(self.frame_ends, self.path.stat().st_size) :]
        while self.frame_ends:
            with suppress(OSError), self.path.open("r+b") as self.file:
                self.file.truncate(self.file.seek(self.frame_ends[-1]))
                self.write_ending()
                self.file.flush()
                return True
            self.frame_ends.pop()  # to make room for the ending
        return False

    def close(self) -> None:
        self.file.close()


class Clock:
    """A count of whole ticks. It rounds the running total, so that no error builds up."""

    def __init__(self, ticks_per_second: Fraction | int) -> None:
        self._rate = ticks_per_second
        self._elapsed: Fraction | int = 0  # ticks
        self._step: tuple[Fraction, Fraction | int] = Fraction(0), 0  # in seconds, and in ticks
        self.now = 0

    def advance(self, seconds: Fraction) -> int:
        """Return the ticks that pass."""
        if seconds is not self._step[0]:  # fractions are slow, and most steps are the same
            ticks = seconds * self._rate
            self._step = seconds, ticks.numerator if ticks.denominator == 1 else ticks
        self._elapsed += self._step[1]
        before, self.now = self.now, round(self._elapsed)
        return self.now - before


Exporters = dict[Output, Exporter]


def exporter_class(output: Output) -> type[Exporter]:
    module, name = output.format.exporter.split(".")
    found: type[Exporter] = getattr(import_module(f"golrec.exporters.{module}"), name)
    return found


@contextmanager
def exporting(outputs: Sequence[Output], setup: Setup, stage: Staging) -> Iterator[Exporters]:
    """Open an exporter on a draft of each output, and complete them if the block ends well."""
    exporters = {}
    with ExitStack() as cleanup:
        for output in outputs:
            draft = stage.draft(output.path, output.is_folder)
            exporters[output] = exporter_class(output)(draft, setup)
            cleanup.callback(exporters[output].close)
        yield exporters
        for exporter in exporters.values():
            exporter.finish()


class _HeldPicture(NamedTuple):
    """A picture that is not yet written, since its delay is not yet known."""

    raster: Raster
    changed: Box
    begins: int


class AnimatedImage(StreamExporter):
    """An exporter that merges equal frames, caps the rate, and finds what has changed."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self.canvas = setup.canvas
        self._written: Raster | None = None  # the picture that was written last
        self._shortest = self.ticks_per_second // BROWSER_RATE
        self._held: list[_HeldPicture] = []
        self._unheld: Box | None = None  # where frames since the last held one may have changed
        self._last: Raster | None = None

    @abstractmethod
    def write(self, raster: Raster, box: Box, delay: int) -> None:
        """Write a picture. `box` holds all that differs from the one before."""

    def thinned(self, pixels: Bytes, box: Box, hidden: int) -> Bytes | None:
        """Return a box's pixels with `hidden` for those as before, if that is far simpler.

        It is where few cells change among many, as in a forest fire, and not where most do.
        """
        if self._written is None or self.canvas.palette.transparent or box.area < _WORTH_THINNING:
            return None
        before, rows = self._written.part(box), np.s_[::_SAMPLED_ROW]
        sample = np.where(pixels[rows] == before[rows], np.uint8(hidden), pixels[rows])
        if 2 * np.count_nonzero(np.diff(sample)) >= np.count_nonzero(np.diff(pixels[rows])):
            return None
        return np.where(pixels == before, np.uint8(hidden), pixels)

    def add(self, shown: ShownFrame) -> None:
        raster, begins = shown.drawing.raster, self.clock.now
        self.clock.advance(shown.seconds)
        self._last, self._unheld = raster, union(self._unheld, shown.drawing.changed)
        changed: Box | None = self.canvas.figure.box
        if self._held:
            begins = max(begins, self._held[-1].begins + self._shortest)
            changed = raster.difference(self._held[-1].raster, self._unheld)
        # However brief it all is, a second picture is kept, so that what moves is seen to move.
        if changed is None or (len(self._held) > 1 and begins >= self.clock.now):
            return
        self._held.append(_HeldPicture(raster, changed, begins))
        self._unheld = None
        # Two stay back, so that the last can still take the place of the one before it.
        if len(self._held) > 2:
            self._release(self._held[1].begins)

    def finish(self) -> None:
        self.write_held()
        self.write_ending()

    def write_held(self) -> None:
        held, end, changed = self._held, self.clock.now, self._unheld
        if self._written is not None and end - held[-1].begins < self._shortest:
            changed = held.pop().changed.union(changed)
        final, before = held[-1], held[-2].raster if len(held) > 1 else self._written
        if self._last and before and self._last.difference(before, self.canvas.figure.box):
            held[-1] = _HeldPicture(self._last, final.changed.union(changed), final.begins)
        end = max(end, final.begins + self._shortest)
        while self._held:
            self._release(self._held[1].begins if len(self._held) > 1 else end)

    def _release(self, ends: int) -> None:
        raster, changed, begins = self._held.pop(0)
        while remaining := ends - begins:
            delay = remaining if remaining <= _LONGEST_DELAY else _LONGEST_DELAY // 2
            self.write(raster, changed, delay)
            self._written, changed, begins = raster, NO_CHANGE, begins + delay
