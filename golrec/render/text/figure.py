"""A figure's size in the characters of a terminal."""

from collections.abc import Callable, Sequence

from golrec.render.colormap import Colormap
from golrec.render.figure import Figure, ShapeLayer
from golrec.render.layout import Layout
from golrec.render.text.cells import FittedCells, GlyphCells, terminal_window
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.scene.content import Content
from golrec.scene.timeline import Panel
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.geometry import Box, Size, ceil_div, largest

_USUAL_TERMINAL = 200, 60  # the most, for a view that the user did not give
_LEAST_FOR_TEXT = 34  # columns
_LEAST_FOR_MARKS = 64, 12  # columns and rows


def terminal_room(content: Content, colormaps: Sequence[Colormap]) -> Callable[..., Size]:
    """Return a function that gives the dots for each panel, whatever the size of a picture."""
    layout, terminal = Layout(content, colormaps, 0), content.scene.terminal
    glyph_set, size = GLYPH_SETS[terminal.glyphs], terminal.term or _USUAL_TERMINAL
    return lambda across, *_: glyph_set.dots_in(*layout.room(across, *size))


def text_figure(
    content: Content,
    panels: Sequence[Panel],
    across: int,
    colormaps: Sequence[Colormap],
    cells_type: type[FittedCells] = FittedCells,
) -> Figure[GlyphCells]:
    """Return the figure of a terminal, with each panel's cells filling its slot."""
    layout, terminal = Layout(content, colormaps, 0), content.scene.terminal
    size = terminal.term or _just_enough(content, layout, panels, across)

    def cells_in(slot: Box, number: int) -> tuple[GlyphCells, list[ShapeLayer]]:
        if min(slot.size) < 1:
            side = "column" if slot.width < 1 else "row"
            advice = "another --across" if content.is_grid else "--no-status"
            raise InputError(
                f"--term leaves no {side} for the cells; add {side}s, or give {advice}", "term"
            )
        return cells_type(slot, colormaps[number], number, panels[number], terminal), []

    return layout.figure(panels, layout.tree(across, (0, 0)), size, cells_in)


def _just_enough(content: Content, layout: Layout, panels: Sequence[Panel], across: int) -> Size:
    """Return the columns and rows that each panel's widest view needs, within the usual size."""
    glyph_set = GLYPH_SETS[content.scene.terminal.glyphs]
    windows = (terminal_window(p, max(p.camera_stops, key=lambda stop: stop.width)) for p in panels)
    dots = largest((box.width // dot, box.height // dot) for box, dot in windows)
    most_columns, most_rows = _USUAL_TERMINAL
    if all(panel.is_view_set and len(panel.camera_stops) == 1 for panel in panels):
        most_columns = most_rows = limits.TERMINAL_SIDE
    has_titles = any(segment.title for segment in panels[0].timeline.segments)
    has_text = layout.colormap.look.status is not False or any(content.captions) or has_titles
    least_columns, least_rows = _LEAST_FOR_TEXT if has_text else 1, 1
    if any(panel.marks for panel in panels):
        least_columns, least_rows = _LEAST_FOR_MARKS
    columns = most_columns
    free_columns = max(layout.room(across, columns, most_rows)[0], 1)
    for _ in range(2):  # the text's rows depend on the columns, which depend on the rows left
        free_rows = max(layout.room(across, columns, most_rows)[1], 1)
        pooling = max(map(ceil_div, dots, glyph_set.dots_in(free_columns, free_rows)))
        cells = glyph_set.size_for(*(ceil_div(side, pooling) for side in dots))
        slot = largest([cells, (min(layout.least_slot_width, free_columns), least_rows)])
        tree = layout.tree(across, slot)
        columns = max(tree.width, least_columns)
    rows = tree.height_at(columns)
    limits.check(rows, limits.TERMINAL_SIDE, "rows in the terminal", "shorten the caption")
    return columns, rows
