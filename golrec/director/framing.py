"""From the cells that must be seen to a view and a scale."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor, inf
from typing import NamedTuple

from golrec.life.board import Board
from golrec.life.quadtree import aligned
from golrec.scene.camera import NO_TRACK, Camera, Track
from golrec.scene.lattice import Lattice
from golrec.scene.options import CameraOptions
from golrec.util import limits
from golrec.util.errors import InputError, under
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


class Subject(NamedTuple):
    """The cells that must be seen, relative to a point that may drift."""

    box: Box
    drift: Track = NO_TRACK
    widens: bool = True  # to a picture of the usual width, or else it keeps its own shape


class Scale(NamedTuple):
    """How large cells are in a picture. One of the two numbers is 1."""

    pixels_per_dot: int
    cells_per_dot: int = 1  # along its side

    @property
    def pixels_per_cell(self) -> Fraction:
        return Fraction(self.pixels_per_dot, self.cells_per_dot)

    def pixels_of(self, cells: int) -> int:
        return ceil_div(cells, self.cells_per_dot) * self.pixels_per_dot

    def cells_within(self, pixels: int) -> int:
        return pixels // self.pixels_per_dot * self.cells_per_dot

    def in_whole_dots(self, view: Box) -> Box:
        return Box(*view.corner, *(self.cells_within(self.pixels_of(side)) for side in view.size))


class Framing(NamedTuple):
    """The cells that a picture shows, their scale, and how the view drifts."""

    view: Box
    scale: Scale
    drift: Track = NO_TRACK
    room: Size | None = None  # pixels that a set height leaves for the cells
    lattice: Lattice = Lattice.SQUARE
    is_centered: bool = False  # what passes the room is cut from both sides alike

    @property
    def pixels(self) -> Size:
        """The view's last cells are cut where they pass the room."""
        width, height = map(self.scale.pixels_of, self.view.size)
        if self.room:
            return min(width, self.room[0]), min(height, self.room[1])
        return width, height

    @property
    def camera(self) -> Camera:
        """The camera, relative to the drift."""
        width, height = (side / self.scale.pixels_per_cell for side in self.pixels)
        camera = Camera(self.view.x, self.view.y, width, height)
        if self.is_centered and self.scale.cells_per_dot == 1:
            return camera.moved((self.view.width - width) / 2, (self.view.height - height) / 2)
        return camera

    @property
    def track(self) -> Track:
        """The way of the cells that frames are made from, which must repeat for a loop."""
        return self.drift.holding(self.lattice.cells_drawn(self.camera, self.scale.cells_per_dot))


def with_margin(subject: Box, margin: int | None = None) -> Box:
    usual = _LEAST_MARGIN + subject.side // _MARGIN_PARTS
    return subject.grown(usual if margin is None else margin)


def framed(
    subject: Subject,
    options: CameraOptions,
    board: Board | None,
    lattice: Lattice,
    is_set: bool,
    height_left: Callable[[int], int],
) -> Framing:
    """Return the view and the scale for a subject.

    Unless it `is_set`, the view grows to fill a picture of the asked or the usual size.
    `height_left` gives what the text leaves of a set height, beside cells of some width.
    """
    needed = subject.box
    if board and not (is_set or board.finite):  # a band or a tube, shown from edge to edge
        across = board.box if board.width else needed
        down = board.box if board.height else needed
        needed = Box(across.x, down.y, across.width, down.height)
    view = needed = lattice.room_for(needed)
    room = None
    if options.height:
        scale, room = _in_height(needed, options.width, options.height, height_left)
        if not is_set:
            dots = (ceil_div(side, scale.pixels_per_dot) for side in room)
            view = needed.resized(*(side * scale.cells_per_dot for side in dots))
    else:
        is_exact = is_set or options.margin is not None
        scale = _scale(needed, options, is_exact, subject.widens)
        if not (is_exact or options.cell) and (subject.widens or options.width):
            width = max(needed.width, scale.cells_within(options.width or WIDTH))
            view = needed.resized(width, max(needed.height, width // _FLATTEST))
            view = view.intersection(board.box).union(needed) if board else view
    if scale.cells_per_dot > _FINEST_UNALIGNED:
        # Lining up adds a dot. A view that was set must not lose its edge for that.
        lined_up = aligned(view, scale.cells_per_dot)
        width, height = map(scale.pixels_of, lined_up.size)
        most_width, most_height = room or (options.width or inf, inf)
        if not is_set or (width <= most_width and height <= most_height):
            view = lined_up
    view = scale.in_whole_dots(view)
    if options.width and not room:
        view = view._replace(width=min(view.width, scale.cells_within(options.width)))
    return Framing(view, scale, subject.drift, room, lattice)


def _in_height(
    needed: Box, width: int | None, height: int, height_left: Callable[[int], int]
) -> tuple[Scale, Size]:
    """Return the scale and the room.

    Without a `width`, smaller cells make a narrower picture, whose text takes more lines.
    """
    left = height_left(width or limits.CANVAS_SIDE)
    while left > 0:
        most = Fraction(left, needed.height)
        scale = crisp_scale(min(most, Fraction(width, needed.width)) if width else most)
        across = width or scale.pixels_of(needed.width)
        limits.check_canvas(across, height)
        before, left = left, height_left(across)
        if left >= before:
            return scale, (across, left)
    raise InputError(f"--height {height} leaves no room for the cells above its text", "height")


def _scale(needed: Box, options: CameraOptions, is_exact: bool, widens: bool) -> Scale:
    if options.cell:
        with under("cell"):
            limits.check_canvas(needed.width * options.cell, needed.height * options.cell)
        return Scale(options.cell)
    if options.width:
        room = options.width / needed.width
        if not is_exact:
            room = min(room, _TALLEST * options.width / needed.height)
        pixels, cells = int(room), ceil(1 / room)
    else:
        room = min(WIDTH / needed.width, (_TALLEST if is_exact else 1) * WIDTH / needed.height)
        pixels, cells = int(room + _OVERSIZE), ceil((1 - _OVERSIZE) / room)
        largest = LARGEST_CELL if widens else _LARGEST_IN_OWN_SHAPE
        pixels = min(pixels, _LARGEST_EXACT_CELL if is_exact else largest)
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


def camera_on(view: Box, pixels: Size, always_crisp: bool = False) -> Camera:
    """Return a camera with the view in its middle, as large as fits or a crisp bit less."""
    width, height = pixels
    most = min(Fraction(width, view.width), Fraction(height, view.height))
    scale = crisp_scale(most).pixels_per_cell
    is_crisp = most.numerator == 1 or most.denominator == 1
    if is_crisp or (scale < _WORTH_CRISPNESS * most and not always_crisp):
        scale = most
    x = view.x - (width - view.width * scale) // 2 / scale
    y = view.y - (height - view.height * scale) // 2 / scale
    if scale != most and scale < 1:
        corner = aligned(Box(floor(x), floor(y), 1, 1), _square(scale.denominator))
        x, y = Fraction(corner.x), Fraction(corner.y)
    return Camera(x, y, width / scale, height / scale)


def framed_at(
    subject: Subject, scale: Scale, lattice: Lattice, size: Size | None = None
) -> Framing:
    """Return a framing at a scale that panels share, grown to a `size` in cells if there is one."""
    view = lattice.room_for(subject.box)
    if size:
        view = view.resized(*size)
        if scale.cells_per_dot > _FINEST_UNALIGNED:
            view = Box(*aligned(view, _square(scale.cells_per_dot)).corner, *size)
    return Framing(scale.in_whole_dots(view), scale, subject.drift, lattice=lattice)
