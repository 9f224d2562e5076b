"""Which cells the player shows, and how large."""

from fractions import Fraction
from math import floor

from golrec.life.quadtree import LEAF
from golrec.render.text.cells import GlyphGrid, magnification
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.scene.camera import Camera
from golrec.util.geometry import Box, Point, Size, Window, ceil_div

_SQUARE_GLYPHS = ("block", "half", "braille")
_DEEPEST = 110  # zoom levels; each past the last glyph set doubles the cells in a dot
_SLACK = 2  # dots that a followed pattern may wobble by before the view moves
_PANS_A_WINDOW = 10
_SHRUNK = 6  # times that a followed pattern fits in the view, when that zooms in again
_SPECK = 4  # times that a subject fits in a dot, when zooming out further is no use


def glyph_ladder(glyphs: str) -> tuple[str, ...]:
    """Return the glyph sets that zooming goes through, from the coarsest to the finest."""
    return _SQUARE_GLYPHS if glyphs in _SQUARE_GLYPHS else (glyphs,)


class Viewport:
    """The player's camera, which zooms through glyph sets and then by powers of two."""

    def __init__(self, glyphs: str, size: Size) -> None:
        """`size` is in columns and rows."""
        self.ladder = glyph_ladder(glyphs)
        self.level = self._usual_level = self.ladder.index(glyphs)
        self._closest = 0  # level; a scene may go below 0, where cells are magnified
        self.size = size
        self.center = 0, 0
        self.following = False

    @property
    def glyphs(self) -> str:
        return self.ladder[min(max(self.level, 0), len(self.ladder) - 1)]

    @property
    def zoom(self) -> int:
        """The cells along the side of a dot."""
        return 1 << max(0, self.level - len(self.ladder) + 1)

    @property
    def magnification(self) -> int:
        """The dots along the side of a cell."""
        return max(1, 1 - self.level)

    @property
    def grid(self) -> GlyphGrid:
        return GlyphGrid(Window(self.box(), self.zoom), self.glyphs, 1, self.magnification)

    def box(self, size: Size | None = None) -> Box:
        """Return what is seen in the window, or in one of another `size`."""
        across, down = GLYPH_SETS[self.glyphs].dots_in(*(size or self.size))
        (x, y), zoom, times = self.center, self.zoom, self.magnification
        left, top = x // zoom - across // times // 2, y // zoom - down // times // 2
        dots = Box(left, top, ceil_div(across, times), ceil_div(down, times))
        # A quadtree's squares begin one row down; see `quadtree.aligned`.
        return Box(*(edge * zoom for edge in dots)).moved(0, 1 if zoom >= LEAF else 0)

    def camera(self, size: Size | None = None) -> Camera:
        """Return `box`, but with only the part of a cell that the last column or row holds."""
        glyphs, box, (columns, rows) = GLYPH_SETS[self.glyphs], self.box(size), size or self.size
        dot = Fraction(self.zoom, self.magnification)
        across = Fraction(columns, glyphs.columns) * glyphs.across
        return Camera(box.x, box.y, across * dot, rows * glyphs.down * dot)

    def cell_at(self, column: int, row: int) -> Point:
        """Return the top-left cell of a character."""
        glyphs, box, times = GLYPH_SETS[self.glyphs], self.box(), self.magnification
        across, down = column // glyphs.columns * glyphs.across, row * glyphs.down
        return box.x + across // times * self.zoom, box.y + down // times * self.zoom

    def character_at(self, x: int, y: int) -> Point:
        glyphs, box, times = GLYPH_SETS[self.glyphs], self.box(), self.magnification
        across, down = (x - box.x) // self.zoom * times, (y - box.y) // self.zoom * times
        return across // glyphs.across * glyphs.columns, down // glyphs.down

    def characters_of(self, cells: Box) -> Box:
        right, bottom = self.character_at(cells.right - 1, cells.bottom - 1)
        times = self.magnification
        last = Box(right, bottom, GLYPH_SETS[self.glyphs].columns * times, times)
        return last.union(Box(*self.character_at(cells.x, cells.y), 1, 1))

    def show(self, camera: Camera, keep_glyphs: bool) -> None:
        """Zoom as closely as holds a camera's cells. With `keep_glyphs`, use none coarser."""
        x, y, width, height = camera
        self.center = floor(x + Fraction(width, 2)), floor(y + Fraction(height, 2))
        self.level = 1 - magnification(camera, GLYPH_SETS[self.ladder[0]].dots_in(*self.size))
        if keep_glyphs and self._usual_level:
            self.level = self._usual_level
        while self.level < _DEEPEST and not self._has_room_for(camera.box):
            self.level += 1
        self._closest, self.following = min(self._closest, self.level), False

    def _has_room_for(self, cells: Box) -> bool:
        seen = self.box()
        return cells.width <= seen.width and cells.height <= seen.height

    def sees(self, cell: Point) -> bool:
        return self.box().contains(Box(*cell, 1, 1))

    def move(self, dx: int, dy: int) -> None:
        self.center = self.center[0] + dx, self.center[1] + dy
        self.following = False

    def pan(self, across: int, down: int) -> None:
        """Move by about a tenth of the window's height, the same either way."""
        box = self.box()
        stride = max(1, min(box.size) // self.zoom // _PANS_A_WINDOW) * self.zoom
        self.move(across * stride, down * stride)

    def zoom_by(self, levels: int, anchor: Point | None = None) -> None:
        """Zoom out, or in if negative. The cell at the `anchor` character stays there."""
        before = anchor and self.cell_at(*anchor)
        self.level = min(max(self.level + levels, self._closest), _DEEPEST)
        self.following = False
        if anchor and before:
            after = self.cell_at(*anchor)
            self.move(before[0] - after[0], before[1] - after[1])

    def fit(self, subject: Box, may_zoom_out: bool = True) -> None:
        self.center, self.level = subject.center, self._usual_level
        if may_zoom_out:
            self.zoom_out_to(subject)

    def follow(self, subject: Box) -> None:
        slack = _SLACK * self.zoom
        x, y = (
            min(max(now, to - slack), to + slack)
            for now, to in zip(self.center, subject.center, strict=True)
        )
        self.center = x, y
        box = self.box()
        if not box.contains(subject):
            self.center = subject.center
            self.zoom_out_to(subject)
        elif self.level > self._usual_level and _SHRUNK * subject.side < min(box.size):
            self.fit(subject)

    def zoom_out_to(self, subject: Box) -> None:
        while not self.box().contains(subject) and self.level < _DEEPEST and min(self.size) > 1:
            self.level += 1
            if self.zoom > _SPECK * subject.side:
                break
