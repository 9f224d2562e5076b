"""asciicast v2 and v3, on a synthetic clock."""

import json
from pathlib import Path

from golrec.exporters.base import Setup, ShownFrame, StreamExporter
from golrec.render.text import ansi
from golrec.render.text.screen import Screen
from golrec.render.themes import css

# agg refuses a theme that has no palette. These are xterm's colours.
_PALETTE = (
    "#000000:#cd0000:#00cd00:#cdcd00:#0000ee:#cd00cd:#00cdcd:#e5e5e5:"
    "#7f7f7f:#ff0000:#00ff00:#ffff00:#5c5cff:#ff00ff:#00ffff:#ffffff"
)


class Cast(StreamExporter):
    """The exporter of asciicasts."""

    ticks_per_second = 1_000_000

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._figure = figure = setup.text_figure
        self._in_intervals = setup.scene.outputs.cast_version == "3"
        self._last_event = 0
        self._shown: Screen | None = None
        colors = figure.colormap.theme
        theme = {"fg": css(colors.alive), "bg": css(colors.dead), "palette": _PALETTE}
        if self._in_intervals:
            terminal = {"cols": figure.width, "rows": figure.height, "theme": theme}
            header = {"version": 3, "term": terminal}
        else:
            header = {"version": 2, "width": figure.width, "height": figure.height, "theme": theme}
        self.write_line(json.dumps({**header, "title": setup.title}, ensure_ascii=False))

    def _event(self, text: str) -> None:
        time = self.clock.now - self._last_event if self._in_intervals else self.clock.now
        self.write_line(json.dumps([time / self.ticks_per_second, "o", text], ensure_ascii=False))
        self._last_event = self.clock.now

    def add(self, shown: ShownFrame) -> None:
        writer = self.setup.writer
        if self._shown is None:
            self._event(ansi.HIDE_CURSOR + ansi.CLEAR + ansi.HOME + writer.whole(shown.screen))
        elif changes := writer.changes(shown.screen, self._shown):
            self._event(changes)
        self.end_frame()
        self._shown = shown.screen
        self.clock.advance(shown.seconds)

    def write_ending(self) -> None:
        # This event gives the last frame its time. A newline here would scroll the picture.
        self._event(f"\x1b[{self._figure.height};{self._figure.width}H{ansi.SHOW_CURSOR}")
