"""Which cells the player shows, and how large."""

from fractions import Fraction

from golrec.life.quadtree import LEAF
from golrec.render.glyphs import GLYPH_SETS
from golrec.scene.camera import Camera
from golrec.util.geometry import Box

_SQUARE_GLYPHS = ("block", "half", "braille")
_DEEPEST = 110  # zoom levels; each past the last glyph set doubles the cells in a dot
_SLACK = 2  # dots that a followed pattern may wobble by before the view moves
_PANS_A_WINDOW = 10
_SHRUNK = 6  # times that a followed pattern fits in the view, when that zooms in again
_SPECK = 4  # times that a subject fits in a dot, when zooming out further is no use


class Viewport:
    def __init__(self, glyphs: str, size: tuple[int, int]) -> None:
        """`size` is in columns and rows."""
        self.ladder = _SQUARE_GLYPHS if glyphs in _SQUARE_GLYPHS else (glyphs,)
        self.level = self._usual_level = self.ladder.index(glyphs)
        self.size = size
        self.center = 0, 0
        self.following = False

    @property
    def glyphs(self) -> str:
        return self.ladder[min(self.level, len(self.ladder) - 1)]

    @property
    def zoom(self) -> int:
        """Cells along the side of a dot."""
        return 1 << max(0, self.level - len(self.ladder) + 1)

    def box(self, size: tuple[int, int] | None = None) -> Box:
        """What is seen in the window, or in one of another `size`."""
        dots, zoom = Box.centered(*GLYPH_SETS[self.glyphs].dots_in(*(size or self.size))), self.zoom
        dots = dots.moved(self.center[0] // zoom, self.center[1] // zoom)
        # A quadtree's squares begin one row down; see `quadtree.aligned`.
        return Box(*(edge * zoom for edge in dots)).moved(0, zoom >= LEAF)

    def camera(self, size: tuple[int, int] | None = None) -> Camera:
        """As `box`, but with the part of a cell that an odd column holds."""
        glyphs, box = GLYPH_SETS[self.glyphs], self.box(size)
        dots = Fraction((size or self.size)[0], glyphs.columns) * glyphs.across
        return Camera(box.x, box.y, dots * self.zoom, box.height)

    def cell_at(self, column: int, row: int) -> tuple[int, int]:
        """The top-left cell of a character."""
        glyphs, box = GLYPH_SETS[self.glyphs], self.box()
        across, down = column // glyphs.columns * glyphs.across, row * glyphs.down
        return box.x + across * self.zoom, box.y + down * self.zoom

    def character_at(self, x: int, y: int) -> tuple[int, int]:
        glyphs, box = GLYPH_SETS[self.glyphs], self.box()
        across, down = (x - box.x) // self.zoom, (y - box.y) // self.zoom
        return across // glyphs.across * glyphs.columns, down // glyphs.down

    def move(self, dx: int, dy: int) -> None:
        self.center = self.center[0] + dx, self.center[1] + dy
        self.following = False

    def pan(self, across: int, down: int) -> None:
        """By about a tenth of the window's height, the same either way."""
        box = self.box()
        stride = max(1, min(box.width, box.height) // self.zoom // _PANS_A_WINDOW) * self.zoom
        self.move(across * stride, down * stride)

    def zoom_by(self, levels: int, anchor: tuple[int, int] | None = None) -> None:
        """Out if positive. The cell at the `anchor` character stays there."""
        before = anchor and self.cell_at(*anchor)
        self.level = min(max(self.level + levels, 0), _DEEPEST)
        self.following = False
        if anchor and before:
            after = self.cell_at(*anchor)
            self.move(before[0] - after[0], before[1] - after[1])

    def fit(self, subject: Box) -> None:
        self.center, self.level = subject.center, self._usual_level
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
        elif self.level > self._usual_level and _SHRUNK * subject.side < min(box[2:]):
            self.fit(subject)

    def zoom_out_to(self, subject: Box) -> None:
        while not self.box().contains(subject) and self.level < _DEEPEST and min(self.size) > 1:
            self.level += 1
            if self.zoom > _SPECK * subject.side:
                break
