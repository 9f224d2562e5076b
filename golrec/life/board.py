"""Bounded worlds, in Golly's notation: where the edges are and how they are joined."""

from __future__ import annotations

import re
from typing import NamedTuple

from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.arrays import Ints
from golrec.util.errors import InputError
from golrec.util.geometry import Box
from golrec.util.text import excerpt

_ENDLESS = 1 << 62
_SIDE = r"([0-9]{1,12})(\*?)([+-][0-9]{1,12})?(\*?)"


class Board(NamedTuple):
    """A bounded world.

    `kind` is P (dead edges), T (torus), K (Klein), C (cross-surface) or S (sphere).
    """

    kind: str
    width: int  # 0 is infinite
    height: int
    shift: int = 0
    on_sides: bool = False  # the shift or twist is on the left and right edges, not top and bottom

    def __str__(self) -> str:
        if self.kind == "S":
            return f"S{self.width}"
        joining = ("*" if self.kind == "K" else "") + (f"{self.shift:+}" if self.shift else "")
        across, down = ("", joining) if self.on_sides else (joining, "")
        return f"{self.kind}{self.width}{across},{self.height}{down}"

    @property
    def finite(self) -> bool:
        return self.width > 0 and self.height > 0

    @property
    def box(self) -> Box:
        return Box.centered(self.width or _ENDLESS, self.height or _ENDLESS)

    def ghost_depth(self, wanted: int) -> int:
        """Return how many generations one band of ghost cells stays true for."""
        if self.kind in "PT":
            return min(wanted, *self.box.size)
        # Across a twist an asymmetric rule would run mirrored, and corners have no deeper image.
        return 1

    def ghosts(self, rim: Cells, depth: int) -> Cells:
        """Return the images of the cells near the edges, in the band just outside the board."""
        box, images = self.box, []
        local = rim.moved(-box.x, -box.y)
        for down in (-1, 0, 1) if self.height else (0,):
            for across in (-1, 0, 1) if self.width else (0,):
                if across or down:
                    image = Cells(*self._seen_across(local.xs, local.ys, across, down), rim.states)
                    images.append(image.moved(across * self.width, down * self.height))
        return Cells.joined(images).moved(box.x, box.y).within(box.grown(depth))

    def folded(self, cells: Cells) -> Cells:
        """Return the cells of the board that these are images of, however far outside they lie."""
        if self.kind == "P":
            return cells
        box = self.box
        xs = self._within_a_lap(cells.xs, box.x, self.width)
        ys = self._within_a_lap(cells.ys, box.y, self.height)
        for _ in range(2):  # a twist or a shift may carry a cell over the other pair of edges
            for across, down in ((1, 0), (0, 1)):
                while (out := xs >= box.right if across else ys >= box.bottom).any():
                    xs[out], ys[out] = self._seen_at(xs[out], ys[out], across, down)
        return Cells(xs, ys, cells.states)

    def _seen_at(self, xs: Ints, ys: Ints, across: int, down: int) -> tuple[Ints, Ints]:
        """Return the cells whose `ghosts` are at these places, right of the board or below it."""
        box = self.box
        xs, ys = xs - box.x - across * self.width, ys - box.y - down * self.height
        if self.kind == "S":
            across, down = down, across
        elif self.kind == "T":
            across, down = -across, -down
        xs, ys = self._seen_across(xs, ys, across, down)
        return xs + box.x, ys + box.y

    def _within_a_lap(self, places: Ints, edge: int, side: int) -> Ints:
        """Return coordinates without the whole laps after which the board's copies repeat."""
        if not side:
            return places.copy()
        lap = 2 * (self.width * self.height if self.shift else side)
        return (places - edge) % lap + edge

    def _seen_across(self, xs: Ints, ys: Ints, across: int, down: int) -> tuple[Ints, Ints]:
        """Return how the copy of the board that lies in this direction is laid out."""
        if self.on_sides:
            turned = Board(self.kind, self.height, self.width, self.shift)
            return turned._seen_across(ys, xs, down, across)[::-1]
        mirrored_xs, mirrored_ys = self.width - 1 - xs, self.height - 1 - ys
        if self.kind == "S" and not (across and down):
            return (mirrored_ys, xs) if across else (ys, mirrored_xs)
        if self.kind in "CS":
            return mirrored_xs if down else xs, mirrored_ys if across else ys
        if self.kind == "K" and down:
            # This is the way that Golly shifts, though its help draws the other.
            return (mirrored_xs - self.shift) % self.width, ys
        return ((xs - down * self.shift) % self.width if self.shift else xs), ys


def parse_board(text: str) -> Board | None:
    """Read what follows the colon in a rule. Two infinite sides are no board at all."""

    def refuse(reason: str) -> InputError:
        return InputError(f"{excerpt(':' + text)} is not a board: {reason}")

    parts = re.fullmatch(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?", "".join(text.split()).upper())
    if not parts:
        raise refuse("write :P, :T, :K, :C or :S and a size, as in :T30,20")
    kind, width, height = parts[1], int(parts[2]), int(parts[6] or parts[2])
    twist_across, twist_down = bool(parts[3] or parts[5]), bool(parts[7] or parts[9])
    shift_across, shift_down = int(parts[4] or 0), int(parts[8] or 0)
    twists, shifts = (twist_across, twist_down), (shift_across, shift_down)
    if max(width, height) > limits.BOARD_SIDE:
        raise refuse(f"a side is at most {limits.BOARD_SIDE:,} cells")
    if kind == "S" and width != height:
        raise refuse("a sphere's sides must be equal")
    if not (width and height) and (kind in "KCS" or any(shifts)):
        raise refuse("only :P, and :T without a shift, can have an infinite side")
    if all(twists) or (any(twists) and kind != "K"):
        raise refuse("only :K has a twist, and on one pair of edges")
    if all(shifts) or (any(shifts) and kind not in "TK"):
        raise refuse("only :T and :K have a shift, and on one pair of edges")
    if kind == "K":
        on_sides = not twist_across
        if shift_across if on_sides else shift_down:
            raise refuse("a Klein bottle's shift must be on its twisted edges")
        # Golly shifts by 1 whatever the amount, and only along an even side.
        shifted = any(shifts) and (height if on_sides else width) % 2 == 0
        return Board(kind, width, height, 1 if shifted else 0, on_sides)
    if not (width or height):
        return None
    return Board(kind, width, height, shift_across or shift_down, on_sides=bool(shift_down))
