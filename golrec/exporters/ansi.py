"""ANSI-frame files, as docs/outputs.md specifies them.

Size and timing travel in operating-system commands, which terminals pass over in silence.
"""

import json
from pathlib import Path
from typing import Any

from golrec.exporters.base import Clock, Exporter, Production, Shot, StreamExporter
from golrec.render.ansi import CLEAR, HOME

FORMAT, VERSION = "golrec-ansi", 1
RECORD_BEGIN, RECORD_END = "\x1b]7770;", "\x07"


def _record(**fields: Any) -> str:
    return RECORD_BEGIN + json.dumps(fields, separators=(",", ":")) + RECORD_END


def _header(production: Production) -> str:
    console = production.console
    return _record(format=FORMAT, version=VERSION, cols=console.columns, rows=console.rows)


def _frame(shot: Shot, clock: Clock) -> str:
    frame = shot.frame
    facts = _record(
        ms=clock.advance(frame.duration), generation=frame.generation, population=frame.population
    )
    return facts + HOME + shot.production.console.writer.whole(shot.screen)


class AnsiFile(StreamExporter):
    def __init__(self, path: Path, production: Production) -> None:
        super().__init__(path, production)
        self._clock = Clock(1000)
        self.file.write((_header(production) + CLEAR).encode())

    def add(self, shot: Shot) -> None:
        self.file.write(_frame(shot, self._clock).encode())

    def finish(self) -> None:
        self.file.write((_record(end=True) + "\r\n").encode())


class AnsiFolder(Exporter):
    def __init__(self, path: Path, production: Production) -> None:
        super().__init__(path, production)
        self._clock = Clock(1000)
        self._count = 0

    def add(self, shot: Shot) -> None:
        text = _header(self.production) + CLEAR + _frame(shot, self._clock) + _record(end=True)
        (self.path / f"frame-{self._count:06}.ansi").write_bytes(text.encode())
        self._count += 1
