"""Fitting panels into a picture: how many lie in a row, and the cell size that they share."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import sqrt

from golrec.director.framing import crisp_scale
from golrec.director.plan import Needs, Scale
from golrec.scene.content import USUAL_GRID, Content
from golrec.scene.options import flag_of
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.geometry import Box, Size, Slots, ceil_div, largest
from golrec.util.text import counted

_PANELS_IN_USUAL_HEIGHT = 12
_CHART_SHARE = 0.25  # of the usual height
_LARGEST_CELL = 24  # pixels, in a picture whose size golrec chooses
_LONGEST_STRIP_ROW, _LEGIBLE = 5, 4  # panels, and the pixels a cell at which a row is preferred
_LEEWAY = Fraction(8, 7)  # on the usual size, where a pixel more for each cell matters
_WIDEST = Fraction(16, 9)  # times a set height, for choosing how many lie in a row
_SPECK, _DWARFED = 12, 4  # pixels across; and times smaller than the largest panel


class Grid:
    """The arrangement of a figure's panels, for subjects of these sizes in cells."""

    def __init__(self, content: Content, needs: Needs, boxes: Sequence[Box]) -> None:
        figure = content.scene.figure
        self._asked, self._spacing = content.scene.camera, needs.spacing
        self._needed = largest(box[2:] for box in boxes)
        self._is_strip, self._has_chart = bool(figure.strip), figure.chart
        # Each strip begins a row; other panels are one run.
        self._run, self._runs = (len(figure.strip), len(boxes)) if figure.strip else (len(boxes), 1)
        self.across = min(figure.across or self._best_across(), self._run)
        self.scale = self._scale(chose_across=not figure.across)
        if not (needs.pixels or self._asked.cell) and max(self._needed) <= limits.TERMINAL_SIDE:
            self.scale = Scale(self.scale.pixels_per_dot)  # a terminal has its own way to zoom out

    def slots(self) -> list[tuple[int, int]]:
        """Return the column and the row of each panel."""
        rows = ceil_div(self._run, self.across)
        places = product(range(self._runs), range(self._run))
        return [(n % self.across, run * rows + n // self.across) for run, n in places]

    @property
    def size(self) -> Size:
        """The cells in a view that golrec chooses. It fills a width or a height that is set."""
        (pixels, cells), asked = self.scale, self._asked
        room = (side // pixels * cells for side in self._room(self.across))
        width, height = (
            filled if is_set else needed
            for needed, filled, is_set in zip(
                self._needed, room, (asked.width, asked.height), strict=True
            )
        )
        return width, height

    def is_speck(self, box: Box) -> bool:
        """Whether a subject is too small to make out, only because others are far larger."""
        is_dwarfed = _DWARFED * box.side < max(self._needed)
        return is_dwarfed and box.side * Fraction(*self.scale) < _SPECK

    def _room(self, across: int, tallness: int = 1) -> Size:
        """Return the pixels for one panel's cells, in the picture as it is set or as is usual."""
        asked, (footer, panel_footer, margin, gutter) = self._asked, self._spacing
        width = asked.width or (int(asked.height * _WIDEST) if asked.height else USUAL_GRID[0])
        crowding = sqrt(max(1, self._run * self._runs / _PANELS_IN_USUAL_HEIGHT))
        usual_height = int(tallness * crowding * width * USUAL_GRID[1] / USUAL_GRID[0])
        usual_height -= int(_CHART_SHARE * usual_height) * self._has_chart
        height = asked.height - footer.at(width) if asked.height else usual_height
        last_arrow = gutter[0] if self._is_strip and across < self._run else 0
        slots = Slots(across, self._runs * ceil_div(self._run, across), gutter)
        width, height = slots.each((width - 2 * margin - last_arrow, height - 2 * margin))
        return width, height - (panel_footer.at(width) if asked.height else 2 * margin)

    def _fit(self, across: int, tallness: int = 1) -> Fraction:
        """Return the most pixels a cell."""
        return min(map(Fraction, self._room(across, tallness), self._needed))

    def _best_across(self) -> int:
        """Return the number that gives the largest cells and leaves few slots empty."""
        in_rows = ceil_div(self._run, ceil_div(self._run, _LONGEST_STRIP_ROW))
        if self._is_strip and self._fit(in_rows, tallness=3) >= _LEGIBLE and not self._asked.height:
            return in_rows

        def merit(across: int) -> Fraction:
            fit, is_free = self._fit(across), not (self._asked.width or self._asked.height)
            filled = Fraction(self._run, across * ceil_div(self._run, across))
            return (min(fit, Fraction(_LARGEST_CELL)) if is_free else fit) * filled

        return max(range(self._run, 0, -1), key=merit)

    def _scale(self, chose_across: bool) -> Scale:
        asked = self._asked
        if asked.cell:
            return Scale(asked.cell)
        fit = self._fit(self.across, 3 if self._is_strip else 1 if chose_across else 2)
        if asked.height and not asked.width:
            fit = Fraction(self._room(self.across)[1], self._needed[1])
        if fit <= 0:
            sizes = (
                f"{flag_of(n)} {side}" for n in ("width", "height") if (side := getattr(asked, n))
            )
            raise InputError(
                f"{' and '.join(sizes) or 'the usual width'} leaves no room for "
                f"{counted(self._run * self._runs, 'panel')}, {self.across} across; "
                "give a larger size, or another --across"
            )
        if not (asked.width or asked.height):
            fit = min(fit * _LEEWAY if fit < _LEGIBLE else fit, Fraction(_LARGEST_CELL))
        return crisp_scale(fit)
