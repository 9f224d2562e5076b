"""Insets in a picture: where they lie, and the frames and lines that join them to their panels."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from golrec.render.band import Band, BandLayer
from golrec.render.colormap import TEXT, Colormap
from golrec.render.elements import Column, Element, Leaf, Row, with_gaps
from golrec.render.figure import Frames, Layer, ShapeLayer, Slot
from golrec.render.pixels.cells import PixelCells
from golrec.render.shapes import Arrow, Outline, Shape, Typeface
from golrec.scene.content import Content
from golrec.scene.lattice import Lattice
from golrec.util.geometry import Box, Size

_PARTS, _PARTS_OVER_A_CHART = 3, 6  # insets take one part in so many of a set size
_WIDE = 1.3  # times wider than high, from which a panel has its inset below it
_WIDEST_FOR_CAPTION = 7  # ems: the most that a caption widens an inset's place to

_Pair = tuple[PixelCells, PixelCells]  # a panel's cells, and those of an inset of it


class Insets:
    """The elements of a figure's insets, which are numbered after its panels.

    `own_sizes` have theirs once the director has framed them. Until then they share their room.
    """

    def __init__(
        self,
        content: Content,
        colormaps: Sequence[Colormap],
        faces: Sequence[Typeface],
        margin: int,
    ) -> None:
        """There is a colormap and a typeface for each panel."""
        self._content, self._asked = content, content.scene.camera
        self._insets = dict(enumerate(content.insets, content.panel_count))
        self._colormaps, self._faces, self._margin = colormaps, faces, margin
        self._gap = 2 * margin  # which the lines cross

    def of(self, host: int) -> list[int]:
        """Return the numbers of a panel's insets."""
        return [number for number, (its_host, _) in self._insets.items() if its_host == host]

    def are_beside(self, cells: Size) -> bool:
        """Whether they stand to the right of their panel, which has this size, and not below it."""
        width, height = self._asked.width, self._asked.height
        if not self._content.is_one_panel:
            return False
        if height:
            return not width or width > height
        return not width and len(self._insets) == 1 and cells[0] < _WIDE * cells[1]

    def column(self, host: int, own_sizes: Sequence[Size]) -> Element:
        """Return a panel's insets, to stand beside it."""
        usual = (self._asked.width or 0) // _PARTS, 0
        insets = [self._inset(number, usual, own_sizes) for number in self.of(host)]
        return Row(Leaf(width=self._gap), Column(*with_gaps(insets, Leaf(height=self._margin))))

    def row(self, host: int, across: int, own_sizes: Sequence[Size]) -> Element:
        """Return a panel's insets, to stand below it: level at the top, and spread out."""
        parts = _PARTS_OVER_A_CHART if self._content.scene.figure.chart else _PARTS
        usual = 0, (self._asked.height or 0) // parts // len(self._content.rows(across))
        insets = [self._inset(number, usual, own_sizes) for number in self.of(host)]
        if len(own_sizes) <= self._content.panel_count:
            row = with_gaps(insets, Leaf(width=self._gap))
        else:
            spare = Leaf(stretches=True)
            level = with_gaps([Row(Column(each, spare)) for each in insets], Leaf(width=self._gap))
            row = [spare, *with_gaps(level, spare), spare]
        return Column(Leaf(height=self._gap), Row(*row, stretches=True))

    def _inset(self, number: int, usual: Size, own_sizes: Sequence[Size]) -> Element:
        host, inset = self._insets[number]
        if number < len(own_sizes):
            return Column(Leaf(Slot(number), *own_sizes[number]), self._caption(number))
        width, height = usual
        if inset.view and inset.cell:
            world = self._content.panels[host // self._content.panels_per_world]
            view = Lattice.of(world.scene.look.shape, world.pattern.rule).room_for(inset.view)
            width, height = view.width * inset.cell, view.height * inset.cell
        return Column(Leaf(Slot(number), width, height, stretches=True), self._caption(number))

    def _caption(self, number: int) -> Element:
        host, inset = self._insets[number]
        colormap, face, caption = self._colormaps[host], self._faces[host], inset.caption

        @cache
        def band(width: int) -> Band:
            return Band((face, face), width, [caption], status=False, is_centered=True)

        def layers(box: Box) -> list[ShapeLayer]:
            below_frame = Box.from_edges(box.x, box.y + face.stroke, box.right, box.bottom)
            return [BandLayer(below_frame, colormap, band(box.width), number, caption)]

        if not caption:
            return Leaf()
        least = min(face.width(caption) + 2 * face.padding, _WIDEST_FOR_CAPTION * face.size)
        return Leaf(layers, least, lambda width: band(width).height + face.stroke)

    def links(self, box: Box, colormap: Colormap, layers: Sequence[Layer]) -> ShapeLayer:
        """Return their frames and lines, given the figure's other layers."""
        cells = {layer.number: layer for layer in layers if isinstance(layer, PixelCells)}
        pairs = [(cells[host], cells[number]) for number, (host, _) in self._insets.items()]
        return _Links(box, colormap, self._faces[0], pairs)


class _Links(ShapeLayer):
    """The frames and lines of all insets. One whose place is out of view has only its own frame."""

    is_worth_keeping = True
    soft_colors = (TEXT,)

    def __init__(self, box: Box, colormap: Colormap, face: Typeface, pairs: list[_Pair]) -> None:
        super().__init__(box, colormap, face)
        self._pairs = pairs

    def shapes(self, frames: Frames) -> list[Shape]:
        return [shape for pair in self._pairs for shape in self._link(*pair, frames)]

    def _link(self, host: PixelCells, inset: PixelCells, frames: Frames) -> Iterator[Shape]:
        stroke = max(1, self.typeface.stroke // 2)
        yield Outline(inset.box, TEXT, stroke)
        if not (place := self._place(host, inset, frames).intersection(host.box)).area:
            return
        yield Outline(place, TEXT, stroke)
        near, far = place.grown(stroke), inset.box.grown(stroke)
        if inset.box.y >= host.box.bottom:
            tails = (near.x, near.bottom), (near.right, near.bottom)
            tips = far.corner, (far.right, far.y)
        else:
            tails = (near.right, near.y), (near.right, near.bottom)
            tips = far.corner, (far.x, far.bottom)
        for tail, tip in zip(tails, tips, strict=True):
            yield Arrow(tail, tip, TEXT, stroke, has_head=False)

    def _place(self, host: PixelCells, inset: PixelCells, frames: Frames) -> Box:
        """Return the pixels of the panel that an inset shows: on any lattice, a rectangle."""
        wide, close = (frames[cells.number].moment.camera for cells in (host, inset))
        middle = close.x + Fraction(close.width, 2), close.y + Fraction(close.height, 2)
        x, y = host.project(wide, *middle)
        share = host.panel.scale(wide) / inset.panel.scale(close)
        width, height = (max(1, round(side * share)) for side in inset.box.size)
        return Box(round(x - width / 2), round(y - height / 2), width, height)
