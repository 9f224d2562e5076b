"""A figure's size and text size in pixels."""

from collections.abc import Sequence

from golrec.render.colormap import Colormap
from golrec.render.elements import Column, Leaf, Row
from golrec.render.figure import Figure, ShapeLayer
from golrec.render.layout import Layout, text_size_for
from golrec.render.pixels.cells import CountsLayer, PixelCells
from golrec.render.pixels.squares import SquareCells
from golrec.scene.content import USUAL_GRID, Content
from golrec.scene.lattice import Lattice
from golrec.scene.timeline import Panel
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.geometry import Box, Size, centered_in, largest


def pixel_layout(
    content: Content, colormaps: Sequence[Colormap], all_cells: Size = USUAL_GRID
) -> Layout:
    """Return the layout of a picture, whose text grows with its set size or else its cells."""
    asked, size = content.scene.camera, all_cells
    # A side that follows from one that is set would follow from the text's size too.
    if asked.height:
        size = asked.width or asked.height * 4 // 3, asked.height
    elif asked.width and (content.is_grid or content.scene.figure.chart):
        size = asked.width, asked.width * 3 // 5
    elif asked.width:
        size = asked.width, all_cells[1]
    return Layout(content, colormaps, text_size_for(size))


def pixel_figure(
    content: Content, panels: Sequence[Panel], across: int, colormaps: Sequence[Colormap]
) -> Figure[PixelCells]:
    """Return the figure of a picture, with each panel's cells centred in its slot."""
    asked = content.scene.camera
    sizes = [(panel.width, panel.height) for panel in panels]
    cells_width, cells_height = largest(sizes[: content.panel_count])
    all_cells = across * cells_width, len(content.rows(across)) * cells_height
    layout = pixel_layout(content, colormaps, all_cells)
    tree = layout.tree(across, layout.slot_for(sizes), fills=False, own_sizes=sizes)
    first = _cells_type(panels[0].lattice)(Box(0, 0, *sizes[0]), colormaps[0], 0, panels[0])
    if panels[0].closes_grid and first.has_open_grid and not content.is_grid:
        # The line that closes it makes the picture larger, unless its size is set.
        top, left = Leaf(height=0 if asked.height else 1), Leaf(width=0 if asked.width else 1)
        tree = Column(top, Row(left, tree, stretches=True))
    width = asked.width or tree.width
    height = asked.height or tree.height_at(width)
    limits.check_canvas(width, height)

    def cells_in(slot: Box, number: int) -> tuple[PixelCells, list[ShapeLayer]]:
        panel, colormap = panels[number], colormaps[number]
        box = centered_in(sizes[number], slot)
        if content.is_grid and not (Box(0, 0, width, height).contains(slot) and slot.contains(box)):
            raise InputError("the panels do not fit the picture; give a larger --width or --height")
        cells = _cells_type(panel.lattice)(box, colormap, number, panel)
        face = layout.faces_of(colormap)[0]
        return cells, [CountsLayer(cells, face)] if panel.look.counts else []

    return layout.figure(panels, tree, (width, height), cells_in)


def _cells_type(lattice: Lattice) -> type[PixelCells]:
    if lattice is Lattice.SQUARE:
        return SquareCells
    from golrec.render.pixels.hexagons import HexagonCells

    return HexagonCells
