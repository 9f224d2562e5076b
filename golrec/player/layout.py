"""How the terminal is shared between the cells and the text."""

from golrec.life.board import Board
from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Pattern
from golrec.player import panel
from golrec.player.captions import Captions
from golrec.render.glyphs import GLYPH_SETS
from golrec.render.look import Look
from golrec.scene.scene import Scene

_INLINE_ROWS, _INLINE_COLUMNS = 24, 49


def layout_of(
    scene: Scene, inline: bool, in_color: bool, board: Board | None, columns: int, rows: int
) -> tuple[tuple[int, int], int]:
    """The columns and rows for cells, and the rows for text. Inline takes only what it needs."""
    rows = max(rows - inline, 1)
    look = Look(scene.look._replace(shape=None), Pattern(NO_CELLS))  # for its legend alone
    caption_rows = Captions(scene, look, columns, in_color).rows_within(rows)
    text_rows = panel.text_row_count(scene.look.status, rows) + caption_rows
    rows -= text_rows
    if inline and board and board.finite:
        needed = GLYPH_SETS[scene.terminal.glyphs].size_for(board.width, board.height)
        if needed[0] <= columns and needed[1] <= rows:
            rows = needed[1]
            columns = columns if caption_rows else min(columns, max(needed[0], _INLINE_COLUMNS))
    elif inline:
        rows = min(rows, _INLINE_ROWS)
    return (columns, rows), text_rows
