"""Animated SVG with no script: the frames stand in a column, and CSS steps through it."""

from array import array
from html import escape
from pathlib import Path

from golrec.exporters.base import Setup, ShownFrame, StreamExporter
from golrec.render.pixels.vectors import SvgCanvas
from golrec.render.themes import css


class Svg(StreamExporter):
    """The exporter of SVG: animated, or with a `time` the one frame that shows then."""

    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        figure = setup.figure
        self._canvas, self._height = SvgCanvas(figure), figure.height
        self._begins = array("q")
        self._last = ""
        size = f'width="{figure.width}" height="{figure.height}"'
        view = f'viewBox="0 0 {figure.width} {figure.height}"'
        self.write_line(f'<svg xmlns="http://www.w3.org/2000/svg" {size} {view} role="img">')
        self.write_line(f"<title>{escape(setup.title)}</title>")
        if captions := "\n".join(filter(None, setup.scene.captions)):
            self.write_line(f"<desc>{escape(captions)}</desc>")
        self.write_line(f"<defs>{self._canvas.definitions()}</defs>")
        if not figure.colormap.look.transparent:
            self.write_line(f'<rect {size} fill="{css(figure.colormap.theme.dead)}"/>')
        if backdrop := self._canvas.backdrop():
            self.write_line(f'<g fill="none">{backdrop}</g>')
        # The inner <svg> hides the other frames even where the page gives the picture more room.
        self.write_line(f'<svg {size}><g id="reel" fill="none">')

    def add(self, shown: ShownFrame) -> None:
        is_still = self.setup.scene.time.time is not None
        if is_still and shown.number != self.setup.figure.timeline.still_frame:
            return
        markup = self._canvas.draw(shown.frames)
        if markup != self._last:
            top = len(self._begins) * self._height
            self._begins.append(self.clock.now)
            self.write_line(f'<g transform="translate(0 {top})">{markup}</g>')
            self.end_frame()
            self._last = markup
        self.clock.advance(shown.seconds)

    def write_ending(self) -> None:
        self.write_line("</g></svg>")
        frames = len(self.frame_ends)
        if frames > 1:
            end = self._begins[frames] if frames < len(self._begins) else self.clock.now
            total, plays = max(end, 1), self.setup.scene.time.repeat or "infinite"
            self.write_line(f"<style>#reel{{animation:reel {total}ms step-end {plays} forwards}}")
            self.write_line("@media (prefers-reduced-motion:reduce){#reel{animation:none}}")
            self.write_line("@keyframes reel{")
            for number, begins in enumerate(self._begins[:frames]):
                place = f"{{transform:translateY({-number * self._height}px)}}"
                self.write_line(f"{100 * begins / total:.7g}%{place}")
            self.write_line(f"to{place}}}</style>")
        self.write_line("</svg>")
