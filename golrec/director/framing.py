"""From the cells that must be seen to a view and a scale."""

from math import ceil

from golrec.director.plan import Framing, Scale, Subject
from golrec.life.board import Board
from golrec.life.quadtree import aligned
from golrec.scene.options import CameraOptions
from golrec.util import limits
from golrec.util.geometry import Box, ceil_div

WIDTH = 640  # pixels
_TALLEST = 1.25  # times the width, where the height cannot be helped
_FLATTEST = 4  # times wider than high
_LARGEST_CELL = 32  # pixels, where the view may grow instead
_LARGEST_EXACT_CELL = 128
_OVERSIZE = 0.25  # pixels a cell: a little past the usual size is better than halving a small cell
_FINEST_UNALIGNED = 8  # past this many cells a dot, dots line up with a quadtree's squares
_OVERSHOOT = 64  # that rounds up to a power of two; one part in this is left for the lining up
_LEAST_MARGIN, _MARGIN_PARTS = 2, 20  # cells, and one part in so many of the subject's side


def with_margin(subject: Box, options: CameraOptions) -> Box:
    usual = _LEAST_MARGIN + subject.side // _MARGIN_PARTS
    return subject.grown(usual if options.margin is None else options.margin)


def framed(subject: Subject, options: CameraOptions, board: Board | None, exact: bool) -> Framing:
    """Unless it is to be `exact`, the view widens to make a picture of the usual size."""
    needed = subject.box
    if board and not exact:  # a strip or a tube, shown from edge to edge
        whole = board.box
        across, down = whole if board.width else needed, whole if board.height else needed
        needed = needed if board.finite else Box(across.x, down.y, across.width, down.height)
    exact = exact or options.margin is not None
    scale = pixels, cells = _scale(needed, options, exact)
    view = needed
    if not exact and not options.cell:
        width = max(needed.width, (options.width or WIDTH) // pixels * cells)
        view = needed.resized(width, max(needed.height, width // _FLATTEST))
        if board:
            view = view.intersection(board.box).union(needed)
    if cells > _FINEST_UNALIGNED:
        view = aligned(view, cells)
    width, height = (ceil_div(side, cells) for side in view[2:])
    width = min(width, (options.width or width * pixels) // pixels)  # lining up adds a dot
    return Framing(Box(view.x, view.y, width * cells, height * cells), scale, subject.drift)


def _scale(needed: Box, options: CameraOptions, exact: bool) -> Scale:
    if options.cell:
        limits.check_canvas(needed.width * options.cell, needed.height * options.cell)
        return Scale(options.cell)
    if options.width:
        room = options.width / needed.width
        if not exact:
            room = min(room, _TALLEST * options.width / needed.height)
        pixels, cells = int(room), ceil(1 / room)
    else:
        room = min(WIDTH / needed.width, (_TALLEST if exact else 1) * WIDTH / needed.height)
        pixels, cells = int(room + _OVERSIZE), ceil((1 - _OVERSIZE) / room)
        pixels = min(pixels, _LARGEST_EXACT_CELL if exact else _LARGEST_CELL)
    if pixels:
        return Scale(pixels)
    if cells > _FINEST_UNALIGNED:
        cells = 1 << (cells + cells // _OVERSHOOT - 1).bit_length()
    return Scale(1, cells)
