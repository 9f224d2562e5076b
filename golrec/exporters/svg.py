"""Animated SVG with no script: the frames stand in a column, and CSS steps through it.

A run of cells is one stroke, a cell wide. Shaped cells are strokes painted with a pattern.
"""

from array import array
from html import escape
from pathlib import Path

import numpy as np

from golrec.exporters.base import Clock, Production, Shot, StreamExporter
from golrec.render.themes import css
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
    def __init__(self, path: Path, production: Production) -> None:
        super().__init__(path, production)
        self._canvas = canvas = production.canvas
        self._clock = Clock(1000)
        self._begins = array("q")
        self._last = ""
        look, size = production.look, f'width="{canvas.width}" height="{canvas.height}"'
        edges = "auto" if any(map(canvas.corner_share, production.cells)) else "crispEdges"
        self._put(
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {canvas.width} '
            f'{canvas.height}" role="img" shape-rendering="{edges}">'
        )
        self._put(f"<title>{escape(production.title)}</title>")
        if look.options.caption:
            self._put(f"<desc>{escape(look.options.caption)}</desc>")
        self._put(f"<defs>{''.join(map(self._patterns, production.cells))}</defs>")
        if not canvas.transparent:
            self._put(f'<rect {size} fill="{css(look.theme.dead)}"/>')
        # The inner <svg> hides the other frames even where the page gives the picture more room.
        self._put(f'<svg {size}><g id="reel" fill="none">')

    def _put(self, line: str) -> None:
        self.file.write(line.encode() + b"\n")

    def _patterns(self, cell: int) -> str:
        canvas, look = self._canvas, self.production.look
        side = canvas.body_side(cell) / cell
        tile = '<pattern id="{}" width="1" height="1" patternUnits="userSpaceOnUse">{}</pattern>'
        radius = side * canvas.corner_share(cell)
        body = f'<rect width="{side:.4g}" height="{side:.4g}" rx="{radius:.4g}"'
        inks = enumerate(look.inks) if canvas.corner_share(cell) else ()
        return "".join(
            tile.format(f"ink{cell}-{n}", f'{body} fill="{css(ink)}"/>') for n, ink in inks if n
        )

    def add(self, shot: Shot) -> None:
        markup = self._cells(shot) + self._band(shot)
        if markup != self._last:
            down = len(self._begins) * self._canvas.height
            self._put(f'<g transform="translate(0 {down})">{markup}</g>')
            self._begins.append(self._clock.now)
            self._last = markup
        self._clock.advance(shot.frame.duration)

    def _cells(self, shot: Shot) -> str:
        canvas, look, frame, cell = self._canvas, self.production.look, shot.frame, shot.frame.cell
        paths = []
        for ink in np.flatnonzero(np.bincount(frame.inks.ravel())[1:]).tolist():
            paint = (
                f"url(#ink{cell}-{ink + 1})"
                if canvas.corner_share(cell)
                else css(look.inks[ink + 1])
            )
            paths.append(f'<path stroke="{paint}" d="{_outline(frame.inks == ink + 1)}"/>')
        dx, dy = canvas.pixel_offset(frame)
        area = canvas.area
        return (
            f'<svg x="{area.x}" width="{area.width}" height="{area.height}" '
            f'viewBox="{dx} {dy} {area.width} {area.height}">'
            f'<g transform="scale({cell})">{"".join(paths)}</g>{self._grid(frame.inks, cell)}</svg>'
        )

    def _grid(self, inks: Bytes, cell: int) -> str:
        """Two lines as wide as the picture, dashed into the grid's lines."""
        if not self._canvas.has_grid(cell):
            return ""
        height, width = (side * cell for side in inks.shape)
        color = css(self.production.look.theme.grid)
        line = f'<path stroke="{color}" stroke-dasharray="1 {cell - 1}"'
        return (
            f'{line} stroke-width="{2 * height}" d="M{cell - 1} 0H{width}"/>'
            f'{line} stroke-width="{2 * width}" d="M0 {cell - 1}V{height}"/>'
        )

    def _band(self, shot: Shot) -> str:
        canvas, theme = self._canvas, self.production.look.theme
        band = canvas.band(shot.frame)
        if band is None:
            return ""
        return (
            f'<g transform="translate(0 {canvas.area.height})" shape-rendering="crispEdges">'
            f'<rect width="{canvas.width}" height="{len(band)}" fill="{css(theme.dead)}"/>'
            f'<path stroke="{css(theme.text)}" d="{_outline(band)}"/></g>'
        )

    def finish(self) -> None:
        self._put("</g></svg>")
        if len(self._begins) > 1:
            total, height = self._clock.now, self._canvas.height
            plays = self.production.look.options.repeat or "infinite"
            self._put(f"<style>#reel{{animation:reel {total}ms step-end {plays} forwards}}")
            self._put("@keyframes reel{")
            for number, begins in enumerate(self._begins):
                self._put(
                    f"{100 * begins / total:.7g}%{{transform:translateY({-number * height}px)}}"
                )
            self._put(f"to{{transform:translateY({-number * height}px)}}}}</style>")
        self._put("</svg>")
