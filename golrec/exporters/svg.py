"""Animated SVG with no script: the frames stand in a column, and CSS steps through it."""

from array import array
from html import escape
from pathlib import Path

from golrec.exporters.base import Clock, Setup, ShownFrame, StreamExporter
from golrec.render.pixels.vectors import SvgCanvas
from golrec.render.themes import css


class Svg(StreamExporter):
    """The exporter of animated SVG."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        figure = setup.figure
        self._canvas, self._height = SvgCanvas(figure), figure.height
        self._clock = Clock(1000)
        self._begins = array("q")
        self._last = ""
        size = f'width="{figure.width}" height="{figure.height}"'
        self._put(
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {figure.width} '
            f'{figure.height}" role="img">'
        )
        self._put(f"<title>{escape(setup.title)}</title>")
        if captions := "\n".join(filter(None, setup.captions)):
            self._put(f"<desc>{escape(captions)}</desc>")
        self._put(f"<defs>{self._canvas.definitions()}</defs>")
        if not figure.colormap.look.transparent:
            self._put(f'<rect {size} fill="{css(figure.colormap.theme.dead)}"/>')
        if backdrop := self._canvas.backdrop():
            self._put(f'<g fill="none">{backdrop}</g>')
        # The inner <svg> hides the other frames even where the page gives the picture more room.
        self._put(f'<svg {size}><g id="reel" fill="none">')

    def _put(self, line: str) -> None:
        self.file.write(line.encode() + b"\n")

    def add(self, shown: ShownFrame) -> None:
        markup = self._canvas.draw(shown.frames)
        if markup != self._last:
            top = len(self._begins) * self._height
            self._begins.append(self._clock.now)
            self._put(f'<g transform="translate(0 {top})">{markup}</g>')
            self.end_frame()
            self._last = markup
        self._clock.advance(shown.seconds)

    def write_ending(self) -> None:
        self._put("</g></svg>")
        frames = len(self.frame_ends)
        if frames > 1:
            end = self._begins[frames] if frames < len(self._begins) else self._clock.now
            total, plays = max(end, 1), self.setup.scene.time.repeat or "infinite"
            self._put(f"<style>#reel{{animation:reel {total}ms step-end {plays} forwards}}")
            self._put("@media (prefers-reduced-motion:reduce){#reel{animation:none}}")
            self._put("@keyframes reel{")
            for number, begins in enumerate(self._begins[:frames]):
                place = f"{{transform:translateY({-number * self._height}px)}}"
                self._put(f"{100 * begins / total:.7g}%{place}")
            self._put(f"to{place}}}</style>")
        self._put("</svg>")
