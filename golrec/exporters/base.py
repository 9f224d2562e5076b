"""What every exporter is given, and what it must offer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from golrec.render.canvas import Canvas
from golrec.render.console import Console
from golrec.render.glyphs import Screen
from golrec.render.look import Look
from golrec.render.painter import Frame
from golrec.util.arrays import Bytes


@dataclass
class Production:
    title: str
    look: Look
    fps: Fraction
    frames: int | None  # not known while recording
    dots: tuple[int, int]
    cells: tuple[int, ...]  # pixels a dot: the first goes with `dots`, others may follow
    terminal: tuple[int, int] | None

    @cached_property
    def canvas(self) -> Canvas:
        width, height = (side * self.cells[0] for side in self.dots)
        return Canvas(self.look, width, height, self.cells)

    @cached_property
    def console(self) -> Console:
        return Console(self.look, self.dots, self.terminal)


@dataclass
class Shot:
    """A frame, drawn at most once for all the exporters that want it."""

    frame: Frame
    production: Production

    @cached_property
    def pixels(self) -> Bytes:
        return self.production.canvas.draw(self.frame)

    @cached_property
    def screen(self) -> Screen:
        return self.production.console.draw(self.frame)


class Exporter(ABC):
    def __init__(self, path: Path, production: Production) -> None:
        self.path, self.production = path, production

    @classmethod  # noqa: B027 (most formats can do anything)
    def check(cls, look: Look) -> None:
        """Refuse what the format cannot do, before any work starts."""

    @abstractmethod
    def add(self, shot: Shot) -> None: ...

    def finish(self) -> None:  # noqa: B027
        """Complete the file."""

    def close(self) -> None:  # noqa: B027
        """Let go of files and processes, whether or not the file is complete."""


class StreamExporter(Exporter):
    def __init__(self, path: Path, production: Production) -> None:
        super().__init__(path, production)
        self.file = path.open("wb")

    def close(self) -> None:
        self.file.close()


class Clock:
    """Rounds the running total and not each delay, so that no error builds up."""

    def __init__(self, ticks_per_second: Fraction | int) -> None:
        self._rate = ticks_per_second
        self._elapsed = Fraction(0)
        self.now = 0

    def advance(self, seconds: Fraction) -> int:
        """Returns the ticks that pass."""
        self._elapsed += seconds
        before, self.now = self.now, round(self._elapsed * self._rate)
        return self.now - before
