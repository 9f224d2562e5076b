"""From the cells that must be seen to a view and a scale."""

from math import ceil

from golrec.director.plan import Scale
from golrec.life.board import Board
from golrec.life.quadtree import aligned
from golrec.scene.options import Options
from golrec.util import limits
from golrec.util.geometry import Box, ceil_div

WIDTH = 640
_LARGEST_CELL = 32  # pixels, where the view may grow instead
_FLATTEST = 4  # times wider than high
_FINEST_UNALIGNED = 8  # past this zoom, dots line up with a quadtree's squares


def with_margin(subject: Box, options: Options) -> Box:
    return subject.grown(2 + subject.side // 20 if options.margin is None else options.margin)


def framed(needed: Box, options: Options, board: Board | None, exact: bool) -> tuple[Box, Scale]:
    """Unless it is to be `exact`, the view widens to make a picture of the usual size."""
    if board and not exact:  # a strip or a tube, shown from edge to edge
        whole = board.box
        across, down = whole if board.width else needed, whole if board.height else needed
        needed = needed if board.finite else Box(across.x, down.y, across.width, down.height)
    exact = exact or options.margin is not None
    scale = _scale(needed, options, exact)
    view = needed
    if not exact and not options.cell:
        dots = (options.width or WIDTH) // scale.cell
        width = max(needed.width, dots * scale.zoom)
        view = needed.resized(width, max(needed.height, width // _FLATTEST))
        if board:
            view = view.intersection(board.box).union(needed)
    if scale.zoom > _FINEST_UNALIGNED:
        view = aligned(view, scale.zoom)
    width, height = (ceil_div(side, scale.zoom) for side in view[2:])
    width = min(width, (options.width or width * scale.cell) // scale.cell)  # snapping adds a dot
    return Box(view.x, view.y, width * scale.zoom, height * scale.zoom), scale


def _scale(needed: Box, options: Options, exact: bool) -> Scale:
    if options.cell:
        limits.check_canvas(needed.width * options.cell, needed.height * options.cell)
        return Scale(options.cell)
    if options.width:
        room = options.width / needed.width
        if not exact:
            room = min(room, 1.25 * options.width / needed.height)
        cell, zoom = int(room), ceil(1 / room)
    else:
        # A little past the usual size is better than halving a small cell.
        room = min(WIDTH / needed.width, (1.25 if exact else 1) * WIDTH / needed.height)
        cell, zoom = int(room + 0.25), ceil(0.75 / room)
        cell = min(cell, 4 * _LARGEST_CELL if exact else _LARGEST_CELL)
    if cell:
        return Scale(cell)
    return Scale(
        1, zoom if zoom <= _FINEST_UNALIGNED else 1 << (zoom + zoom // 64 - 1).bit_length()
    )
