"""What every exporter is given, and what it must offer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from golrec.render.ansi import AnsiWriter
from golrec.render.canvas import Canvas, Drawing
from golrec.render.console import Console
from golrec.render.frame import Frame, Window
from golrec.render.look import Look
from golrec.render.screen import Screen
from golrec.scene.timeline import Moment


@dataclass(frozen=True)
class Setup:
    """What is known before the first frame. Only those renderers exist that an output needs."""

    title: str
    look: Look
    for_pictures: Canvas | None
    for_terminals: Console | None
    fps: Fraction  # an even rate that can carry every frame
    frames: int | None  # not known while recording
    repeat: int
    colors: str
    cast_version: str

    @property
    def canvas(self) -> Canvas:
        assert self.for_pictures
        return self.for_pictures

    @property
    def console(self) -> Console:
        assert self.for_terminals
        return self.for_terminals

    @cached_property
    def writer(self) -> AnsiWriter:
        # A recording must not depend on the terminal in which it is made.
        return AnsiWriter(self.look, "truecolor" if self.colors == "auto" else self.colors)

    def windows(self, moment: Moment) -> list[Window]:
        renderers = self.for_pictures, self.for_terminals
        return [window for each in renderers if each for window in each.windows(moment)]


@dataclass
class ShownFrame:
    """A frame and its time, drawn at most once for all the exporters that want it."""

    frame: Frame
    seconds: Fraction
    setup: Setup

    @cached_property
    def drawing(self) -> Drawing:
        return self.setup.canvas.draw(self.frame)

    @cached_property
    def screen(self) -> Screen:
        return self.setup.console.draw(self.frame)


class Exporter(ABC):
    def __init__(self, path: Path, setup: Setup) -> None:
        self.path, self.setup = path, setup

    @classmethod  # noqa: B027 (most formats can do anything)
    def check(cls, look: Look) -> None:
        """Refuse what the format cannot do, before any work starts."""

    @classmethod  # noqa: B027
    def check_machine(cls) -> None:
        """Refuse if a program or a library that it needs is missing."""

    @abstractmethod
    def add(self, shown: ShownFrame) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Complete the file."""

    def close(self) -> None:  # noqa: B027
        """Let go of files and processes, whether or not the file is complete."""


class StreamExporter(Exporter):
    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self.file = path.open("wb")

    def close(self) -> None:
        self.file.close()


class Clock:
    """Rounds the running total and not each delay, so that no error builds up."""

    def __init__(self, ticks_per_second: Fraction | int) -> None:
        self._rate = ticks_per_second
        self._elapsed: Fraction | int = 0  # ticks
        self._step: tuple[Fraction, Fraction | int] = Fraction(0), 0  # in seconds, and in ticks
        self.now = 0

    def advance(self, seconds: Fraction) -> int:
        """Returns the ticks that pass."""
        if seconds is not self._step[0]:  # fractions are slow, and most steps are the same
            ticks = seconds * self._rate
            self._step = seconds, ticks.numerator if ticks.denominator == 1 else ticks
        self._elapsed += self._step[1]
        before, self.now = self.now, round(self._elapsed)
        return self.now - before
