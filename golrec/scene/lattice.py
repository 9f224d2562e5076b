"""How cells lie in a picture: as squares, or as hexagons, which need a wider view.

Among hexagons a camera stays a rectangle of cells, and its scale is the distance between rows.
About its middle, each row lies half a cell to the left of the one above, which parts a cell from
those to its north-east and south-west. From some size on, cells are also wider than rows are apart.
"""

from __future__ import annotations

from enum import Enum
from fractions import Fraction
from math import ceil

from golrec.life.rules.rule import Rule
from golrec.scene.camera import Camera
from golrec.util.errors import InputError
from golrec.util.geometry import Box

STRETCH = Fraction(7, 6)  # the most by which they are; a regular hexagon's is 1.155


class Lattice(Enum):
    """The way that cells are laid out. Its value is their usual `--shape`."""

    SQUARE = "square"
    HEXAGONAL = "hexagon"

    @classmethod
    def of(cls, shape: str | None, rule: Rule) -> Lattice:
        """Return the lattice for a `--shape`, or else the rule's own."""
        if shape == "hexagon" and rule.spelling == "clip":  # only its maker knows its neighbours
            return cls.HEXAGONAL
        if shape == "hexagon" and not rule.hexagonal:
            raise InputError(
                f"--shape hexagon needs a hexagonal rule, such as B2/S34H, and not {rule.spelling}",
                "shape",
            )
        return cls.HEXAGONAL if rule.hexagonal and shape in (None, "hexagon") else cls.SQUARE

    def room_for(self, cells: Box) -> Box:
        """Return a view around the same middle that shows all of these cells."""
        if self is Lattice.SQUARE:
            return cells
        margin = ceil((STRETCH * (cells.width + Fraction(cells.height, 2)) - cells.width) / 2)
        return Box(cells.x - margin, cells.y - 1, cells.width + 2 * margin, cells.height + 2)

    def shows(self, view: Box, cells: Box) -> bool:
        """Whether all of these cells are in the picture of a view."""
        if self is Lattice.SQUARE:
            return view.contains(cells)
        slide = ceil(Fraction(view.center[1] - cells.center[1], 2))
        aside = (cells.center[0] + slide - view.center[0]) * STRETCH
        dx = view.center[0] - cells.center[0] + int(aside)
        return view.contains(self.room_for(cells).moved(dx, 0))

    def cells_drawn(self, camera: Camera, cells_per_dot: int) -> Camera:
        """Return a rectangle that holds every cell from which the camera's picture is made."""
        if self is Lattice.SQUARE:
            return camera
        down = 2 * cells_per_dot
        across = (ceil(Fraction(camera.height, 4 * cells_per_dot)) + 4) * cells_per_dot
        x, y, width, height = camera
        return Camera(x - across, y - down, width + 2 * across, height + 2 * down)
