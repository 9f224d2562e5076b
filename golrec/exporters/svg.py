"""Animated SVG with no script: the frames stand in a column, and CSS steps through it.

A run of cells is one stroke, a cell wide. Shaped cells are strokes painted with a pattern.
"""

from array import array
from fractions import Fraction
from html import escape
from pathlib import Path

import numpy as np

from golrec.exporters.base import Clock, Setup, ShownFrame, StreamExporter
from golrec.render.themes import css
from golrec.scene.camera import Exact
from golrec.util.arrays import Bytes, run_lengths, run_starts


def _outline(mask: Bytes) -> str:
    """Path data with a horizontal line along each run of set elements."""
    width = mask.shape[1] + 1
    flat = np.pad(mask, ((0, 0), (0, 1))).ravel()
    starts = run_starts(flat)
    lengths = run_lengths(starts, len(flat))[flat[starts] != 0]
    ys, xs = np.divmod(starts[flat[starts] != 0], width)
    moves = (xs - np.append(0, xs + lengths)[:-1]).tolist(), np.diff(ys, prepend=0).tolist()
    return "M0 .5" + "".join(
        f"m{x} {y}h{n}" for x, y, n in zip(*moves, lengths.tolist(), strict=True)
    )


class Svg(StreamExporter):
    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path, setup)
        self._canvas = canvas = setup.canvas
        self._clock = Clock(1000)
        self._begins = array("q")
        self._last = ""
        look, size = setup.look, f'width="{canvas.width}" height="{canvas.height}"'
        cells = dict.fromkeys(
            max(canvas.picture.scale(rest), Fraction(1)) for rest in canvas.picture.rests
        )
        edges = "auto" if any(map(canvas.style.corner_share, cells)) else "crispEdges"
        self._put(
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {canvas.width} '
            f'{canvas.height}" role="img" shape-rendering="{edges}">'
        )
        self._put(f"<title>{escape(setup.title)}</title>")
        if look.options.caption:
            self._put(f"<desc>{escape(look.options.caption)}</desc>")
        self._put(f"<defs>{''.join(map(self._patterns, cells))}</defs>")
        if not canvas.palette.transparent:
            self._put(f'<rect {size} fill="{css(look.theme.dead)}"/>')
        # The inner <svg> hides the other frames even where the page gives the picture more room.
        self._put(f'<svg {size}><g id="reel" fill="none">')

    def _put(self, line: str) -> None:
        self.file.write(line.encode() + b"\n")

    def _patterns(self, cell: Exact) -> str:
        canvas, look = self._canvas, self.setup.look
        side = float((cell - canvas.style.gap(cell)) / cell)
        tile = '<pattern id="{}" width="1" height="1" patternUnits="userSpaceOnUse">{}</pattern>'
        radius = side * canvas.style.corner_share(cell)
        body = f'<rect width="{side:.4g}" height="{side:.4g}" rx="{radius:.4g}"'
        inks = enumerate(look.inks) if canvas.style.corner_share(cell) else ()
        return "".join(
            tile.format(f"ink{cell}-{n}", f'{body} fill="{css(ink)}"/>') for n, ink in inks if n
        )

    def add(self, shown: ShownFrame) -> None:
        markup = self._cells(shown) + self._band(shown)
        if markup != self._last:
            down = len(self._begins) * self._canvas.height
            self._put(f'<g transform="translate(0 {down})">{markup}</g>')
            self._begins.append(self._clock.now)
            self._last = markup
        self._clock.advance(shown.seconds)

    def _cells(self, shown: ShownFrame) -> str:
        canvas, look = self._canvas, self.setup.look
        layer = canvas.layers(shown.frame.moment)[0]
        inks, cell = shown.frame.inks[layer.window], layer.dot
        paths = []
        for ink in np.flatnonzero(np.bincount(inks.ravel())[1:]).tolist():
            paint = (
                f"url(#ink{cell}-{ink + 1})"
                if canvas.style.corner_share(cell)
                else css(look.inks[ink + 1])
            )
            paths.append(f'<path stroke="{paint}" d="{_outline(inks == ink + 1)}"/>')
        dx, dy = layer.offset
        area = canvas.layout.area
        return (
            f'<svg x="{area.x}" width="{area.width}" height="{area.height}" '
            f'viewBox="{dx} {dy} {area.width} {area.height}">'
            f'<g transform="scale({cell})">{"".join(paths)}</g>{self._grid(inks, cell)}</svg>'
        )

    def _grid(self, inks: Bytes, cell: Exact) -> str:
        """Two lines as wide as the picture, dashed into the grid's lines."""
        if not (self._canvas.style.has_grid and self._canvas.style.gap(cell)):
            return ""
        height, width = (side * cell for side in inks.shape)
        color = css(self.setup.look.theme.grid)
        line = f'<path stroke="{color}" stroke-dasharray="1 {cell - 1}"'
        return (
            f'{line} stroke-width="{2 * height}" d="M{cell - 1} 0H{width}"/>'
            f'{line} stroke-width="{2 * width}" d="M0 {cell - 1}V{height}"/>'
        )

    def _band(self, shown: ShownFrame) -> str:
        canvas, theme = self._canvas, self.setup.look.theme
        if not canvas.layout.band_box.height:
            return ""
        band = canvas.band(canvas.layout.texts(shown.frame))
        return (
            f'<g transform="translate(0 {canvas.layout.area.height})" shape-rendering="crispEdges">'
            f'<rect width="{canvas.width}" height="{len(band)}" fill="{css(theme.dead)}"/>'
            f'<path stroke="{css(theme.text)}" d="{_outline(band)}"/></g>'
        )

    def finish(self) -> None:
        self._put("</g></svg>")
        if len(self._begins) > 1:
            total, height = self._clock.now, self._canvas.height
            plays = self.setup.repeat or "infinite"
            self._put(f"<style>#reel{{animation:reel {total}ms step-end {plays} forwards}}")
            self._put("@keyframes reel{")
            for number, begins in enumerate(self._begins):
                self._put(
                    f"{100 * begins / total:.7g}%{{transform:translateY({-number * height}px)}}"
                )
            self._put(f"to{{transform:translateY({-number * height}px)}}}}</style>")
        self._put("</svg>")
