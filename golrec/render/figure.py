"""A figure: layers at fixed places, which a canvas draws as pixels, vectors or glyphs.

Places are in pixels for a picture, and in characters for a terminal.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from golrec.render.colormap import Colormap
from golrec.render.frames import Frame
from golrec.render.shapes import GridLine, Point, Shape, Typeface
from golrec.scene.camera import Camera, Exact
from golrec.scene.timeline import Moment, Timeline
from golrec.util.geometry import Box, Window

Frames = Sequence[Frame]  # what each panel shows at one time


class Slot(NamedTuple):
    """What a leaf of the layout holds for a panel's cells, and all that lies on them."""

    number: int


class Layer:
    """A part of a figure, which draws within its box and in one colormap."""

    def __init__(self, box: Box, colormap: Colormap, number: int = 0) -> None:
        self.box, self.colormap = box, colormap
        self.number = number  # of the panel whose frames it shows


class CellLayer(Layer, ABC):
    """The cells of one panel, as its camera sees them."""

    has_open_grid = False  # it opens with lines to the right of its cells and below them

    @abstractmethod
    def windows(self, moment: Moment) -> list[Window]:
        """Return the windows that a frame must hold, for this layer to show it."""

    @abstractmethod
    def project(self, camera: Camera, x: Exact, y: Exact) -> Point:
        """Return the place in the figure of a point of the world."""

    def polygon_around(self, camera: Camera, cells: Camera) -> tuple[Point, ...]:
        """Return the corners of a rectangle of cells, if that is no rectangle in the figure."""
        return ()


class ShapeLayer(Layer, ABC):
    """Text, lines and patches within a box, such as a caption or a panel's marks."""

    is_opaque = False  # it fills its box with the background; or else it may lie over cells
    is_fixed = False  # it is the same in every frame, and lies over no cells, so it is drawn once
    has_veil = False  # it may dim all that lies under it
    is_worth_keeping = False  # while it stands still, it is quicker to copy than to draw again
    soft_colors: Sequence[int] = ()  # for which a palette needs shades towards the background

    def __init__(self, box: Box, colormap: Colormap, typeface: Typeface, number: int = 0) -> None:
        super().__init__(box, colormap, number)
        self.typeface = typeface

    @abstractmethod
    def shapes(self, frames: Frames) -> list[Shape]: ...


class FixedShapes(ShapeLayer):
    """Shapes that are the same in every frame."""

    is_fixed = True

    def __init__(
        self, box: Box, colormap: Colormap, typeface: Typeface, shapes: Iterable[Shape]
    ) -> None:
        super().__init__(box, colormap, typeface)
        self._shapes = list(shapes)
        soft = (shape.color_index for shape in self._shapes if not isinstance(shape, GridLine))
        self.soft_colors = [index for index in soft if index]

    def shapes(self, frames: Frames) -> list[Shape]:
        return self._shapes


AnyCells = TypeVar("AnyCells", bound=Layer)


@dataclass(frozen=True)
class Figure(Generic[AnyCells]):
    """A picture: its size, its layers from the bottom up, and when its frames show."""

    width: int
    height: int
    colormap: Colormap  # of its background, and of the text that is no panel's
    layers: tuple[AnyCells | ShapeLayer, ...]
    timeline: Timeline = field(default_factory=Timeline)  # the first panel's; all keep its time

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @cached_property
    def cell_layers(self) -> list[AnyCells]:
        cells = (layer for layer in self.layers if not isinstance(layer, ShapeLayer))
        return sorted(cells, key=lambda layer: layer.number)

    @cached_property
    def shape_layers(self) -> list[ShapeLayer]:
        return [layer for layer in self.layers if isinstance(layer, ShapeLayer)]

    @cached_property
    def colormaps(self) -> list[Colormap]:
        """Its own and those of its layers, each once."""
        return list(dict.fromkeys([self.colormap, *(layer.colormap for layer in self.layers)]))
