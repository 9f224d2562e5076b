"""ANSI-frame files, as docs/outputs.md specifies them.

Size and timing travel in operating-system commands, which terminals pass over in silence.
"""

import json
from pathlib import Path
from typing import Any

from golrec.exporters.base import Clock, Exporter, Setup, ShownFrame, StreamExporter
from golrec.render.text.ansi import CLEAR, HOME

FORMAT, VERSION = "golrec-ansi", 1
RECORD_BEGIN, RECORD_END = "\x1b]7770;", "\x07"


def _record(**fields: Any) -> str:
    return RECORD_BEGIN + json.dumps(fields, separators=(",", ":")) + RECORD_END


def _header(setup: Setup) -> str:
    figure = setup.text_figure
    return _record(format=FORMAT, version=VERSION, cols=figure.width, rows=figure.height) + CLEAR


def _frame(shown: ShownFrame, clock: Clock) -> str:
    frame = shown.frame
    facts = _record(
        ms=clock.advance(shown.seconds),
        generation=frame.moment.generation,
        population=frame.population,
    )
    return facts + HOME + shown.setup.writer.whole(shown.screen)


class AnsiFile(StreamExporter):
    """The exporter of all frames to one ANSI-frame file."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self.file.write(_header(setup).encode())

    def add(self, shown: ShownFrame) -> None:
        self.file.write(_frame(shown, self.clock).encode())
        self.end_frame()

    def write_ending(self) -> None:
        self.file.write((_record(end=True) + "\r\n").encode())


class AnsiFolder(Exporter):
    """The exporter of each frame to an ANSI-frame file of its own."""

    def add(self, shown: ShownFrame) -> None:
        text = _header(self.setup) + _frame(shown, self.clock) + _record(end=True)
        file = self.path / f"frame-{shown.number:06}.ansi"
        try:
            file.write_bytes(text.encode())
        except OSError:
            file.unlink(missing_ok=True)  # so that the folder holds only whole frames
            raise

    def salvage(self) -> bool:
        return any(self.path.iterdir())
