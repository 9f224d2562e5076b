"""A frame as SVG elements. A run of cells is one stroke, a cell wide."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from html import escape
from math import hypot

import numpy as np

from golrec.render.canvas import Canvas
from golrec.render.colors import css
from golrec.render.frame import Frame, Layer
from golrec.render.shape_drawer import DIGIT_MIDDLE, HALO
from golrec.render.shapes import Arrow, Numbers, Outline, Patch, Polygon, Shape, Text
from golrec.scene.camera import Exact
from golrec.scene.hexagons import STRETCH
from golrec.util.arrays import Array, Bytes, run_lengths, run_starts
from golrec.util.geometry import Box

_FONTS = "Inter,Roboto,Helvetica,Arial,sans-serif"
_ONE_ROW = ' stroke-width=".5"'  # among hexagons, whose unit is two rows
_TRACING = 3  # a user's font is traced at this many times its size, since a reader may not have it


def _runs(mask: Array, slide: int = 0) -> str:
    """Path data with a line along each run of set elements. Each row may `slide` to the left."""
    width = mask.shape[1] + 1
    flat = np.pad(mask, ((0, 0), (0, 1))).ravel()
    starts = run_starts(flat)
    lengths = run_lengths(starts, len(flat))[flat[starts] != 0]
    ys, xs = np.divmod(starts[flat[starts] != 0], width)
    xs -= slide * ys
    moves = (xs - np.append(0, xs + lengths)[:-1]).tolist(), np.diff(ys, prepend=0).tolist()
    return "M0 .5" + "".join(
        f"m{x} {y}h{n}" for x, y, n in zip(*moves, lengths.tolist(), strict=True)
    )


def _hexagon(x: float, y: float, share: float) -> str:
    """Around that point, in units of a cell's width and of two rows. It fills a `share` of each."""
    half, sixth = f"{share / 2:.4g}", f"{share / 6:.4g}"
    top = f"M{x:.4g} {y - share / 3:.4g}"
    return f"{top}l{half} {sixth}v{share / 3:.4g}l-{half} {sixth}l-{half}-{sixth}v-{share / 3:.4g}z"


def _pattern(name: str, shape: str) -> str:
    return (
        f'<pattern id="{name}" width="1" height="1" patternUnits="userSpaceOnUse">'
        f"<{shape}/></pattern>"
    )


def _number(value: Exact | float) -> str:
    return f"{float(value):.7g}"


def _place(box: Box) -> str:
    return 'x="{}" y="{}" width="{}" height="{}"'.format(*box)


class Markup:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas, self._style, self._colors = canvas, canvas.style, canvas.look.colors
        sizes = (max(canvas.picture.scale(rest), Fraction(1)) for rest in canvas.picture.rests)
        self._shaping = self._style.gap if canvas.look.hexagons else self._style.corner_share
        self._shaped = sorted({size for size in sizes if self._shaping(size)})

    def definitions(self) -> str:
        """Shaped cells are strokes painted with a pattern."""
        patterns, look = [], self._canvas.look
        for kind, size in enumerate(self._shaped):
            side = float((size - self._style.gap(size)) / size)
            radius = side * self._style.corner_share(size)
            shape = f'rect width="{side:.4g}" height="{side:.4g}" rx="{radius:.4g}"'
            if look.hexagons:
                shape, grid = self._hexagon_tile(size)
                patterns.append(_pattern(f"grid{kind}", f'{grid} fill="{css(look.theme.grid)}"'))
            patterns += [
                _pattern(f"ink{kind}-{ink}", f'{shape} fill="{css(color)}"')
                for ink, color in enumerate(look.inks[1:], 1)
            ]
        return "".join(patterns)

    def _hexagon_tile(self, size: Fraction) -> tuple[str, str]:
        """A cell, and the grid around it, in a tile of two rows. A browser blurs a tile that begins
        between pixels, so any half pixels are within it."""
        across = size * STRETCH // 1
        share, slide = 1 - self._style.gap(size) / across, across // 2 / across
        x, y = share / 2, float((size / 2 + size // 2) / (2 * size))
        around = (_hexagon(x - slide + dx, y + dy, share) for dx in (0, 1) for dy in (-0.5, 0.5))
        cell = _hexagon(x, y, share)
        return (
            f'path d="{cell}"',
            f'path d="M0 0h1v1H0z{cell}{"".join(around)}" fill-rule="evenodd"',
        )

    def frame(self, frame: Frame) -> str:
        layout = self._canvas.layout
        counts, marks = self._canvas.overlay(frame)
        band = layout.band_shapes(frame)
        return (
            self._cells(frame)
            + self._clipped(counts, layout.area)
            + self._clipped(marks, layout.above_band)
            + self._clipped([Patch(layout.band_box, 0), *band], layout.band_box)
        )

    def _cells(self, frame: Frame) -> str:
        layer = max(self._canvas.layers(frame.moment), key=lambda layer: layer.weight)
        inks, dot, area = frame.inks[layer.window], layer.dot, self._canvas.layout.area
        size = Fraction(dot, layer.window.cells_per_dot)
        kind = None
        if self._shaped and self._shaping(size):
            kind = min(range(len(self._shaped)), key=lambda kind: abs(self._shaped[kind] - size))
        if layer.across:
            cells = self._hexagons(inks, layer, kind)
        else:
            cells = f'<g transform="scale({_number(dot)})">{self._strokes(inks, kind)}</g>'
            cells += self._grid(inks, size)
        edges = ' shape-rendering="crispEdges"' if kind is None and dot % 1 == 0 else ""
        dx, dy = map(_number, layer.offset)
        view = f'viewBox="{dx} {dy} {area.width} {area.height}"'
        return f"<svg {_place(area)} {view}{edges}>{cells}</svg>"

    def _strokes(self, inks: Bytes, kind: int | None, slide: int = 0) -> str:
        paths = []
        for ink in (np.flatnonzero(np.bincount(inks.ravel())[1:]) + 1).tolist():
            paint = css(self._colors[ink]) if kind is None else f"url(#ink{kind}-{ink})"
            paths.append(f'<path stroke="{paint}" d="{_runs(inks == ink, slide)}"/>')
        return "".join(paths)

    def _hexagons(self, inks: Bytes, layer: Layer, kind: int | None) -> str:
        """Rows interlock, so the even ones and the odd ones are drawn apart."""
        even, odd = (self._strokes(inks[first::2], kind, slide=1) for first in (0, 1))
        grid, (rows, columns) = "", inks.shape
        if kind is not None and self._style.has_grid:
            grid = f'<rect width="{columns}" height="{rows}" fill="url(#grid{kind})"/>'
        thin, top = ("", layer.dot // 2) if kind is not None else (_ONE_ROW, layer.dot / 2)
        place = f"{_number(layer.across)} 0 0 {_number(2 * layer.dot)} 0 {_number(-top)}"
        slide = _number(-layer.slide(np.array(1)).item() / layer.across)
        return (
            f'<g transform="matrix({place})"{thin}>{grid}{even}'
            f'<g transform="translate({slide} .5)">{odd}</g></g>'
        )

    def _grid(self, inks: Bytes, size: Fraction) -> str:
        """Two lines as wide as the picture, dashed into the grid's lines."""
        if not (self._style.has_grid and (gap := self._style.gap(size))):
            return ""
        height, width = (side * size for side in inks.shape)
        body, color = _number(size - gap), css(self._canvas.look.theme.grid)
        line = f'<path stroke="{color}" stroke-dasharray="{_number(gap)} {body}"'
        return (
            f'{line} stroke-width="{_number(2 * height)}" d="M{body} 0H{_number(width)}"/>'
            f'{line} stroke-width="{_number(2 * width)}" d="M0 {body}V{_number(height)}"/>'
        )

    def _clipped(self, shapes: Iterable[Shape], box: Box) -> str:
        markup = (
            "".join(part for shape in shapes for part in self._shape(shape)) if box.area else ""
        )
        return markup and (
            f'<svg {_place(box)} viewBox="{" ".join(map(str, box))}" font-family="{_FONTS}" '
            f'font-weight="500">{markup}</svg>'
        )

    def _shape(self, shape: Shape) -> Iterator[str]:
        color = css(self._colors[shape.ink])
        match shape:
            case Text():
                yield self._text(shape, color)
            case Patch(box, _, radius):
                yield f'<rect {_place(box)} rx="{radius}" fill="{color}"/>'
            case Outline(box, _, stroke):
                corner = f"{box.x - stroke / 2:g} {box.y - stroke / 2:g}"
                way = f"h{box.width + stroke}v{box.height + stroke}h{-box.width - stroke}z"
                yield f'<path stroke="{color}" stroke-width="{stroke}" d="M{corner}{way}"/>'
            case Polygon(corners, _, stroke):
                way = "L".join(" ".join(map(_number, corner)) for corner in corners)
                yield f'<path stroke="{color}" stroke-width="{stroke}" d="M{way}z"/>'
            case Arrow():
                if not self._canvas.palette.transparent:
                    yield _arrow(shape, css(self._colors[0]), 2 * HALO)
                yield _arrow(shape, color, 0)
            case Numbers(xs, ys, words, _, size, opacity):
                yield f'<g fill="{color}" opacity="{opacity:.2g}" font-size="{size}" '
                yield 'text-anchor="middle">'
                for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
                    yield f'<text x="{x}" y="{y + round(size * (1 - DIGIT_MIDDLE))}">{words}</text>'
                yield "</g>"

    def _text(self, text: Text, color: str) -> str:
        x, y, words, _, size = text
        font = self._canvas.font
        if self._canvas.look.options.font:
            traced = _runs(font.coverage(words, size * _TRACING) > 127)
            place = f"translate({x - size} {y})scale({1 / _TRACING:.5g})"
            name = f'aria-label="{escape(words)}"'
            return f'<path {name} stroke="{color}" transform="{place}" d="{traced}"/>'
        # Whatever font the reader has, the text keeps the width that it was laid out with.
        width = f'textLength="{font.width(words, size)}" lengthAdjust="spacingAndGlyphs"'
        place = f'x="{x}" y="{y + size}" font-size="{size}" xml:space="preserve"'
        return f'<text {place} fill="{color}" {width}>{escape(words)}</text>'


def _arrow(arrow: Arrow, color: str, wider: float) -> str:
    (x, y), half = arrow.head()
    dx, dy = arrow.tip[0] - x, arrow.tip[1] - y
    across, down = (part * half / (hypot(dx, dy) or 1) for part in (dy, -dx))
    tail, base, *head = (
        " ".join(map(_number, point))
        for point in (arrow.tail, (x, y), arrow.tip, (x + across, y + down), (x - across, y - down))
    )
    return (
        f'<g stroke="{color}" stroke-linecap="round" stroke-linejoin="round">'
        f'<path stroke-width="{arrow.stroke + wider:g}" d="M{tail}L{base}"/>'
        f'<path stroke-width="{wider:g}" fill="{color}" d="M{"L".join(head)}z"/></g>'
    )
