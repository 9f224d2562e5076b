"""Where cells lie in a picture of hexagons.

A camera stays a rectangle of cells, and its scale is the distance between rows. About its middle,
each row lies half a cell to the left of the one above, which parts a cell from those to its
north-east and south-west. From some size on, cells are also wider than rows are apart.
"""

from fractions import Fraction
from math import ceil

from golrec.scene.camera import Camera
from golrec.util.geometry import Box

STRETCH = Fraction(7, 6)  # the most; a regular hexagon's is 1.155
OVERHANG = Fraction(1, 6)  # cells by which a hexagon's corners pass its row and its column


def room_for(cells: Box) -> Box:
    """A camera around the same middle that shows all of these cells."""
    margin = ceil((STRETCH * (cells.width + Fraction(cells.height, 2)) - cells.width) / 2)
    return Box(cells.x - margin, cells.y - 1, cells.width + 2 * margin, cells.height + 2)


def shows(camera: Box, cells: Box) -> bool:
    slide = ceil(Fraction(camera.center[1] - cells.center[1], 2))
    aside = (cells.center[0] + slide - camera.center[0]) * STRETCH
    return camera.contains(
        room_for(cells).moved(camera.center[0] - cells.center[0] + int(aside), 0)
    )


def in_reach(camera: Camera, cells_per_dot: int) -> Camera:
    """It holds every cell that the camera's picture is made from."""
    down = 2 * cells_per_dot
    across = (ceil(Fraction(camera.height, 4 * cells_per_dot)) + 4) * cells_per_dot
    x, y, width, height = camera
    return Camera(x - across, y - down, width + 2 * across, height + 2 * down)
