"""A figure as SVG elements."""

from collections.abc import Iterator
from fractions import Fraction
from html import escape
from math import hypot

import numpy as np

from golrec.render.figure import Figure, Frames, ShapeLayer
from golrec.render.frames import Frame
from golrec.render.pixels.cells import DotGrid, PixelCells
from golrec.render.pixels.hexagons import HexagonCells, HexagonGrid
from golrec.render.shapes import (
    ARROW_HALO,
    DIGIT_MIDDLE,
    VEIL_OPACITY,
    Arrow,
    Curve,
    GridLine,
    Numbers,
    Outline,
    Polygon,
    Polyline,
    Rectangle,
    Shape,
    Text,
    Veil,
)
from golrec.render.themes import css
from golrec.scene.camera import Exact
from golrec.scene.lattice import STRETCH
from golrec.util.arrays import Array, Bytes, run_lengths, run_starts
from golrec.util.bidi import has_right_to_left
from golrec.util.geometry import Box

_FONTS = "Inter,Roboto,Helvetica,Arial,sans-serif"
_TRACING = 3  # a user's font is traced at this many times its size, since a reader may not have it
_ONE_ROW = ' stroke-width=".5"'  # for hexagons, where the unit is two rows


def _runs(mask: Array, slide: int = 0) -> str:
    """Return path data with a line along each run of set elements.

    Each row may `slide` to the left.
    """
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


def _pattern(name: str, shape: str) -> str:
    return (
        f'<pattern id="{name}" width="1" height="1" patternUnits="userSpaceOnUse">'
        f"<{shape}/></pattern>"
    )


def _number(value: Exact | float) -> str:
    return f"{float(value):.7g}"


def _place(box: Box) -> str:
    return 'x="{}" y="{}" width="{}" height="{}"'.format(*box)


class SvgCanvas:
    """A canvas that draws a figure as SVG elements."""

    def __init__(self, figure: Figure[PixelCells]) -> None:
        self.figure = figure
        self._vectors = {
            layer: _HexagonVectors(layer)
            if isinstance(layer, HexagonCells)
            else _SquareVectors(layer)
            for layer in figure.cell_layers
        }
        self._lines: dict[Polyline, str] = {}  # the ids of those that are defined

    def definitions(self) -> str:
        """Return what must stand once in the file, for its frames to refer to."""
        return "".join(vectors.definitions() for vectors in self._vectors.values())

    def backdrop(self) -> str:
        """Return the layers that never change, which lie under all the frames."""
        fixed = (layer for layer in self.figure.shape_layers if layer.is_fixed)
        return "".join(self._shapes(layer, layer.shapes(())) for layer in fixed)

    def draw(self, frames: Frames) -> str:
        parts, figure = [], self.figure.colormap
        for layer in self.figure.layers:
            ground = layer.colormap.theme.dead
            if isinstance(layer, PixelCells):
                if ground != figure.theme.dead and not figure.look.transparent:
                    parts.append(f'<rect {_place(layer.box)} fill="{css(ground)}"/>')
                parts.append(self._vectors[layer].markup(frames[layer.number]))
            elif not layer.is_fixed:
                shapes = layer.shapes(frames)
                if shapes and layer.has_veil and figure.look.transparent:  # words need a ground
                    parts.insert(0, f'<rect {_place(layer.box)} fill="{css(ground)}"/>')
                parts.append(self._shapes(layer, shapes))
        return "".join(parts)

    def _shapes(self, layer: ShapeLayer, shapes: list[Shape]) -> str:
        box = layer.box
        shapes = [Rectangle(box, 0), *shapes] if layer.is_opaque else shapes
        markup = "".join(part for shape in shapes for part in self._shape(shape, layer))
        place = f'{_place(box)} viewBox="{" ".join(map(str, box))}"'
        return markup and f'<svg {place} font-family="{_FONTS}" font-weight="500">{markup}</svg>'

    def _shape(self, shape: Shape, layer: ShapeLayer) -> Iterator[str]:
        color = css(layer.colormap.colors[shape.color_index])
        match shape:
            case Text():
                yield self._text(shape, color, layer)
            case Rectangle(box, _, radius):
                yield f'<rect {_place(box)} rx="{radius}" fill="{color}"/>'
            case Outline(box, _, stroke):
                corner = f"{box.x - stroke / 2:g} {box.y - stroke / 2:g}"
                way = f"h{box.width + stroke}v{box.height + stroke}h{-box.width - stroke}z"
                yield f'<path stroke="{color}" stroke-width="{stroke}" d="M{corner}{way}"/>'
            case Polygon(corners, _, stroke):
                way = "L".join(" ".join(map(_number, corner)) for corner in corners)
                yield f'<path stroke="{color}" stroke-width="{stroke}" d="M{way}z"/>'
            case Arrow():
                if shape.has_head and not self.figure.colormap.look.transparent:
                    yield _arrow(shape, css(layer.colormap.colors[0]), 2 * ARROW_HALO)
                yield _arrow(shape, color, 0)
            case Numbers(xs, ys, words, _, size, opacity):
                yield f'<g fill="{color}" opacity="{opacity:.2g}" font-size="{size}" '
                yield 'text-anchor="middle">'
                for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
                    yield f'<text x="{x}" y="{y + round(size * (1 - DIGIT_MIDDLE))}">{words}</text>'
                yield "</g>"
            case GridLine(box, _):
                yield f'<rect {_place(box)} fill="{color}"/>'
            case Curve(line, _, right):
                if line not in self._lines:
                    self._lines[line] = f"line{len(self._lines)}"
                    yield f'<defs><path id="{self._lines[line]}" {_polyline(line, color)}/></defs>'
                grown = f'<svg width="{right}" height="{self.figure.height}">'
                yield f'{grown}<use href="#{self._lines[line]}"/></svg>'
            case Veil(box, _, _):
                yield f'<rect {_place(box)} fill="{color}" opacity="{VEIL_OPACITY}"/>'

    def _text(self, text: Text, color: str, layer: ShapeLayer) -> str:
        x, y, words, _, size, is_centered = text
        font = layer.typeface.font
        if layer.colormap.look.font:
            traced = _runs(font.coverage(words, size * _TRACING) > 127)
            place = f"translate({x - size} {y})scale({1 / _TRACING:.5g})"
            name = f'aria-label="{escape(words)}"'
            return f'<path {name} stroke="{color}" transform="{place}" d="{traced}"/>'
        # Whatever font a browser has, the text keeps its width. Print tools keep only its anchor.
        length = font.width(words, size)
        width = f'textLength="{length}" lengthAdjust="spacingAndGlyphs"'
        anchor = f'x="{x + length / 2:g}" text-anchor="middle"' if is_centered else f'x="{x}"'
        place = f'{anchor} y="{y + size}" font-size="{size}" xml:space="preserve"'
        if has_right_to_left(words):  # its first letter sets the direction, as in pixels
            words = f"\u2068{words}\u2069"
        return f'<text {place} fill="{color}" {width}>{escape(words)}</text>'


class _SquareVectors:
    """A layer's cells as SVG. A run of them is one stroke, painted with a pattern if shaped."""

    def __init__(self, layer: PixelCells) -> None:
        self._layer, self._style, self._colormap = layer, layer.style, layer.colormap
        sizes = {max(scale, Fraction(1)) for scale in layer.panel.scales}
        suffix = f"p{layer.number}" if layer.number else ""
        shaped = enumerate(sorted(filter(self._is_shaped, sizes)))
        self._names = {size: f"{number}{suffix}" for number, size in shaped}  # of their patterns

    def _is_shaped(self, size: Fraction) -> bool:
        return bool(
            self._style.corner_share(size) or (self._style.has_tiles and self._style.gap(size))
        )

    def definitions(self) -> str:
        return "".join(self._patterns(size, name) for size, name in self._names.items())

    def _patterns(self, size: Fraction, name: str) -> str:
        side = float((size - self._style.gap(size)) / size)
        radius = side * self._style.corner_share(size)
        shape = f'rect width="{side:.4g}" height="{side:.4g}" rx="{radius:.4g}"'
        tiles = _pattern(f"tiles{name}", f'{shape} fill="{css(self._style.dead_color(size))}"')
        return (tiles if self._style.has_tiles else "") + self._in_each_color(shape, name)

    def _in_each_color(self, shape: str, name: str) -> str:
        return "".join(
            _pattern(f"ink{name}-{index}", f'{shape} fill="{css(color)}"')
            for index, color in enumerate(self._colormap.cell_colors[1:], 1)
        )

    def markup(self, frame: Frame) -> str:
        grid = max(self._layer.grids(frame.moment.camera), key=lambda grid: grid.weight)
        size, name, box = Fraction(grid.dot, grid.window.cells_per_dot), None, self._layer.box
        if self._names and self._is_shaped(size):
            name = self._names[min(self._names, key=lambda known: abs(known - size))]
        indices, ground = frame.color_indices[grid.window], self._style.ground(frame, grid.window)
        if ground is None or name is None:
            cells = self._cells(indices, grid, name)
        else:  # a tint fills whole squares, and its cells lie on it
            on_tints = np.where(indices > ground, indices, 0) * (ground > 0)
            tints = f'<g shape-rendering="crispEdges">{self._strokes(ground, None)}</g>'
            cells = self._cells(indices * (ground == 0), grid, name)
            tints += self._strokes(on_tints, name)
            cells += f'<g transform="scale({_number(grid.dot)})">{tints}</g>'
        edges = ' shape-rendering="crispEdges"' if name is None and grid.dot % 1 == 0 else ""
        dx, dy = map(_number, grid.offset)
        return (
            f'<svg {_place(box)} viewBox="{dx} {dy} {box.width} {box.height}"{edges}>{cells}</svg>'
        )

    def _cells(self, color_indices: Bytes, grid: DotGrid, name: str | None) -> str:
        tiles, (rows, columns) = "", color_indices.shape
        if name is not None and self._style.has_tiles:
            tiles = f'<rect width="{columns}" height="{rows}" fill="url(#tiles{name})"/>'
        strokes = self._strokes(color_indices, name)
        cells = f'<g transform="scale({_number(grid.dot)})">{tiles}{strokes}</g>'
        return cells + self._grid(color_indices, Fraction(grid.dot, grid.window.cells_per_dot))

    def _strokes(self, color_indices: Bytes, name: str | None, slide: int = 0) -> str:
        paths = []
        for index in (np.flatnonzero(np.bincount(color_indices.ravel())[1:]) + 1).tolist():
            color = css(self._colormap.colors[index])
            paint = color if name is None else f"url(#ink{name}-{index})"
            paths.append(f'<path stroke="{paint}" d="{_runs(color_indices == index, slide)}"/>')
        return "".join(paths)

    def _grid(self, color_indices: Bytes, size: Fraction) -> str:
        """Return two lines as wide as the picture, dashed into the grid's lines."""
        if not (self._style.has_grid and (gap := self._style.gap(size))):
            return ""
        height, width = (side * size for side in color_indices.shape)
        body, color = _number(size - gap), css(self._colormap.theme.grid)
        line = f'<path stroke="{color}" stroke-dasharray="{_number(gap)} {body}"'
        return (
            f'{line} stroke-width="{_number(2 * height)}" d="M{body} 0H{_number(width)}"/>'
            f'{line} stroke-width="{_number(2 * width)}" d="M0 {body}V{_number(height)}"/>'
        )


class _HexagonVectors(_SquareVectors):
    """A layer's hexagons as SVG: the same strokes, with other patterns."""

    def _is_shaped(self, size: Fraction) -> bool:
        return bool(self._style.gap(size))

    def _patterns(self, size: Fraction, name: str) -> str:
        cell, lines = self._hexagon_tile(size)
        grid = _pattern(f"grid{name}", f'{lines} fill="{css(self._colormap.theme.grid)}"')
        return grid + self._in_each_color(cell, name)

    def _hexagon_tile(self, size: Fraction) -> tuple[str, str]:
        """Return a cell, and the grid around it, in a tile of two rows.

        A browser blurs a tile that begins between pixels, so any half pixels are within it.
        """
        across = size * STRETCH // 1
        share, slide = 1 - self._style.gap(size) / across, across // 2 / across
        x, y = share / 2, float((size / 2 + size // 2) / (2 * size))
        around = (_hexagon(x - slide + dx, y + dy, share) for dx in (0, 1) for dy in (-0.5, 0.5))
        cell = _hexagon(x, y, share)
        return (
            f'path d="{cell}"',
            f'path d="M0 0h1v1H0z{cell}{"".join(around)}" fill-rule="evenodd"',
        )

    def _cells(self, color_indices: Bytes, grid: DotGrid, name: str | None) -> str:
        """Return the cells' markup. Rows interlock, so the even and the odd are drawn apart."""
        assert isinstance(grid, HexagonGrid)
        even, odd = (self._strokes(color_indices[first::2], name, slide=1) for first in (0, 1))
        lines, (rows, columns) = "", color_indices.shape
        if name is not None and self._style.has_grid:
            lines = f'<rect width="{columns}" height="{rows}" fill="url(#grid{name})"/>'
        thin, top = ("", grid.dot // 2) if name is not None else (_ONE_ROW, grid.dot / 2)
        place = f"{_number(grid.across)} 0 0 {_number(2 * grid.dot)} 0 {_number(-top)}"
        slide = _number(-grid.slide(np.array(1)).item() / grid.across)
        return (
            f'<g transform="matrix({place})"{thin}>{lines}{even}'
            f'<g transform="translate({slide} .5)">{odd}</g></g>'
        )


def _hexagon(x: float, y: float, share: float) -> str:
    """Return a hexagon's path, in units of a cell's width and of two rows. It fills a `share`."""
    half, sixth = f"{share / 2:.4g}", f"{share / 6:.4g}"
    top = f"M{x:.4g} {y - share / 3:.4g}"
    return f"{top}l{half} {sixth}v{share / 3:.4g}l-{half} {sixth}l-{half}-{sixth}v-{share / 3:.4g}z"


def _polyline(line: Polyline, color: str) -> str:
    way = " ".join(f"{x:g} {y:g}" for x, y in zip(line.xs.tolist(), line.ys.tolist(), strict=True))
    dashes = ' stroke-dasharray="{:g} {:g}"'.format(*line.dashes) if line.dashes else ""
    pen = f'stroke-width="{line.stroke:g}" stroke-linecap="round" stroke-linejoin="round"'
    return f'd="M{way}" stroke="{color}" {pen}{dashes}'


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
