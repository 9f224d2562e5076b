"""From the cells that must be seen to a view and a scale."""

from fractions import Fraction
from math import ceil, floor, inf

from golrec.director.plan import Framing, Needs, Scale, Subject
from golrec.life.board import Board
from golrec.life.quadtree import aligned
from golrec.scene.camera import Camera
from golrec.scene.lattice import Lattice
from golrec.scene.options import CameraOptions
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.geometry import Box, Size, ceil_div

WIDTH = 640  # pixels
_TALLEST = 1.25  # times the width, where the height cannot be helped
_FLATTEST = 4  # times wider than high
LARGEST_CELL = 32  # pixels, where the view may grow instead
_LARGEST_IN_OWN_SHAPE, _LARGEST_EXACT_CELL = 48, 128
_OVERSIZE = 0.25  # pixels a cell: a little past the usual size is better than halving a small cell
_FINEST_UNALIGNED = 8  # past this many cells a dot, dots line up with a quadtree's squares
_OVERSHOOT = 64  # that rounds up to a power of two; one part in this is left for the lining up
_LEAST_MARGIN, _MARGIN_PARTS = 2, 20  # cells, and one part in so many of the subject's side
_WORTH_CRISPNESS = Fraction(7, 10)  # of the size that would fill the picture


def with_margin(subject: Box, margin: int | None = None) -> Box:
    return subject.grown(
        _LEAST_MARGIN + subject.side // _MARGIN_PARTS if margin is None else margin
    )


def framed(
    subject: Subject,
    options: CameraOptions,
    board: Board | None,
    is_set: bool,
    needs: Needs,
) -> Framing:
    """Return the view and the scale for a subject.

    Unless it `is_set`, the view grows to fill a picture of the asked or the usual size.
    """
    needed = subject.box
    if board and not is_set:  # a strip or a tube, shown from edge to edge
        whole = board.box
        across, down = whole if board.width else needed, whole if board.height else needed
        needed = needed if board.finite else Box(across.x, down.y, across.width, down.height)
    needed = needs.lattice.room_for(needed)
    room, view = None, needed
    if options.height:
        scale, room = _in_height(needed, options.width, options.height, needs)
        if not is_set:
            view = needed.resized(*(ceil_div(side, scale[0]) * scale[1] for side in room))
    else:
        exact = is_set or options.margin is not None
        scale = _scale(needed, options, exact, subject.widens)
        if not exact and not options.cell and (subject.widens or options.width):
            width = max(needed.width, (options.width or WIDTH) // scale[0] * scale[1])
            view = needed.resized(width, max(needed.height, width // _FLATTEST))
            view = view.intersection(board.box).union(needed) if board else view
    pixels, cells = scale
    if cells > _FINEST_UNALIGNED:
        # Lining up adds a dot. A view that was set must not lose its edge for that.
        lined_up, most = aligned(view, cells), room or (options.width or inf, inf)
        fits = all(side // cells <= dots for side, dots in zip(lined_up[2:], most, strict=True))
        view = lined_up if fits or not is_set else view
    width, height = (ceil_div(side, cells) for side in view[2:])
    if options.width and not room:
        width = min(width, options.width // pixels)  # lining up adds a dot
    view = Box(view.x, view.y, width * cells, height * cells)
    return Framing(view, scale, subject.drift, room, needs.lattice)


def _in_height(
    needed: Box, width: int | None, height: int, needs: Needs
) -> tuple[Scale, tuple[int, int]]:
    """Return the scale and the room.

    Without a `width`, more lines of text make a narrower picture.
    """
    text = needs.spacing.footer.at(width or limits.CANVAS_SIDE)
    while text < height:
        most = Fraction(height - text, needed.height)
        scale = crisp_scale(min(most, Fraction(width, needed.width)) if width else most)
        across = width or ceil_div(needed.width, scale.cells_per_dot) * scale.pixels_per_dot
        limits.check_canvas(across, height)
        if (taken := needs.spacing.footer.at(across)) <= text:
            return scale, (across, height - taken)
        text = taken
    raise InputError(f"--height {height} leaves no room for the cells above its text")


def _scale(needed: Box, options: CameraOptions, exact: bool, widens: bool) -> Scale:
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
        largest = LARGEST_CELL if widens else _LARGEST_IN_OWN_SHAPE
        pixels = min(pixels, _LARGEST_EXACT_CELL if exact else largest)
    if pixels:
        return Scale(pixels)
    if cells > _FINEST_UNALIGNED:
        cells = 1 << (cells + cells // _OVERSHOOT - 1).bit_length()
    return Scale(1, cells)


def crisp_scale(most: Fraction) -> Scale:
    """Return the largest crisp scale of at `most` so many pixels a cell."""
    if most >= 1:
        return Scale(floor(most))
    cells = ceil(1 / most)
    return Scale(1, ceil_div(cells, _square(cells)) * _square(cells))


def _square(cells_per_dot: int) -> int:
    """Return the side of the quadtree's squares that such a dot is made of, a few each way."""
    return 1 << max(0, cells_per_dot.bit_length() - _FINEST_UNALIGNED.bit_length() + 1)


def camera_on(view: Box, pixels: tuple[int, int], always_crisp: bool = False) -> Camera:
    """Return a camera with the view in its middle, as large as fits or a crisp bit less."""
    most = min(map(Fraction, pixels, view[2:]))
    scale = Fraction(*crisp_scale(most))
    if 1 in most.as_integer_ratio() or (scale < _WORTH_CRISPNESS * most and not always_crisp):
        scale = most
    x, y = (
        edge - (room - side * scale) // 2 / scale
        for edge, side, room in zip(view[:2], view[2:], pixels, strict=True)
    )
    if scale != most and scale < 1:
        corner = aligned(Box(floor(x), floor(y), 1, 1), _square(scale.denominator))
        x, y = Fraction(corner.x), Fraction(corner.y)
    return Camera(x, y, pixels[0] / scale, pixels[1] / scale)


def framed_at(subject: Subject, scale: Scale, size: Size | None, lattice: Lattice) -> Framing:
    """Return a framing at a scale that panels share, grown to a `size` in cells if there is one."""
    view, cells = lattice.room_for(subject.box), scale.cells_per_dot
    if size:
        view = view.resized(*size)
        x, y, *_ = aligned(view, _square(cells)) if cells > _FINEST_UNALIGNED else view
        view = view._replace(x=x, y=y)
    width, height = (ceil_div(side, cells) * cells for side in view[2:])
    return Framing(Box(view.x, view.y, width, height), scale, subject.drift, lattice=lattice)
