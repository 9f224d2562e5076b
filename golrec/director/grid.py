"""Fitting panels into a picture: how many lie in a row, and the cell size that they share."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import inf, sqrt

from golrec.director.framing import crisp_scale
from golrec.director.plan import Needs, Scale
from golrec.scene.content import USUAL_GRID, Content
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.geometry import Box, Size, Slots, ceil_div, largest
from golrec.util.text import counted

_PANELS_IN_USUAL_HEIGHT = 12
_CHART_SHARE = 0.25  # of the usual height
_LARGEST_CELL = 24  # pixels, in a picture whose size golrec chooses
_LONGEST_STRIP_ROW, _LEGIBLE = 5, 4  # panels, and the pixels a cell at which a row is preferred
_STRIP_TALLNESS, _ASKED_TALLNESS = 3, 2  # times the usual height: a strip, and with --across
_LEEWAY = Fraction(8, 7)  # on the usual size, where a pixel more for each cell matters
_WIDEST = Fraction(16, 9)  # times a set height, for choosing how many lie in a row
_SPECK, _DWARFED = 20, 4  # pixels across, margin and all; and times smaller than the largest panel


class Grid:
    """The arrangement of a figure's panels, for subjects of these sizes in cells."""

    def __init__(self, content: Content, needs: Needs, boxes: Sequence[Box]) -> None:
        figure, self._spacing, self._in_pixels = content.scene.figure, needs.spacing, needs.pixels
        self._width, self._height = needs.spacing.size
        self._needed = largest(box[2:] for box in boxes)
        self._is_strip, self._has_chart = bool(figure.strip), figure.chart
        # Each strip begins a row; other panels are one run.
        self._run, self._runs = (len(figure.strip), len(boxes)) if figure.strip else (len(boxes), 1)
        self.across = min(figure.across or self._best_across(), self._run)
        self.scale = Scale(content.scene.camera.cell or 1)
        if not needs.pixels:  # a terminal has its own way to zoom out, and to fill its size
            self._width = self._height = None
        is_scaled = needs.pixels or max(self._needed) > limits.TERMINAL_SIDE
        if is_scaled and not content.scene.camera.cell:
            self.scale = self._scale(chose_across=not figure.across)

    def slots(self) -> list[tuple[int, int]]:
        """Return the column and the row of each panel."""
        rows = ceil_div(self._run, self.across)
        places = product(range(self._runs), range(self._run))
        return [(n % self.across, run * rows + n // self.across) for run, n in places]

    @property
    def size(self) -> Size:
        """The cells in a view that golrec chooses. It fills a width or a height that is set."""
        pixels, cells = self.scale
        width, height = (side // pixels * cells for side in self._room(self.across))
        return width if self._width else self._needed[0], height if self._height else self._needed[
            1
        ]

    def is_speck(self, box: Box) -> bool:
        """Whether a subject is too small to make out, only because others are far larger."""
        is_dwarfed = _DWARFED * box.side < max(self._needed)
        return is_dwarfed and box.side * Fraction(*self.scale) < _SPECK

    def _room(self, across: int, tallness: int = 1) -> Size:
        """Return the pixels for one panel's cells, in the picture as it is set or as is usual.

        Where its height is not set, it may be `tallness` times the usual one.
        """
        footer, panel_footer, margin, gutter, _ = self._spacing
        width = self._width or (int(self._height * _WIDEST) if self._height else USUAL_GRID[0])
        crowding = sqrt(max(1, self._run * self._runs / _PANELS_IN_USUAL_HEIGHT))
        usual_height = int(tallness * crowding * width * USUAL_GRID[1] / USUAL_GRID[0])
        usual_height -= int(_CHART_SHARE * usual_height) * self._has_chart
        height = self._height - footer.at(width) if self._height else usual_height
        last_arrow = gutter[0] if self._is_strip and across < self._run else 0
        slots = Slots(across, self._runs * ceil_div(self._run, across), gutter)
        width, height = slots.each((width - 2 * margin - last_arrow, height - 2 * margin))
        caption = panel_footer.at(width) if self._height else 2 * margin  # or about that
        return width, height - caption

    def _fit(self, across: int, tallness: int = 1) -> Fraction:
        """Return the most pixels a cell."""
        return min(map(Fraction, self._room(across, tallness), self._needed))

    def _best_across(self) -> int:
        """Return the number that gives the largest cells and leaves few slots empty."""
        in_rows = ceil_div(self._run, ceil_div(self._run, _LONGEST_STRIP_ROW))
        if self._is_strip and self._fit(in_rows, _STRIP_TALLNESS) >= _LEGIBLE and not self._height:
            return in_rows
        is_set = self._width or self._height
        enough = _LARGEST_CELL if not is_set else inf if self._in_pixels else 1

        def merit(across: int) -> Fraction | float:
            fit = self._fit(across)
            crisp = Fraction(*crisp_scale(fit)) if fit > 0 else fit
            return min(crisp, enough) * self._run / (across * ceil_div(self._run, across))

        return max(range(self._run, 0, -1), key=merit)

    def _scale(self, chose_across: bool) -> Scale:
        tallness = _STRIP_TALLNESS if self._is_strip else 1 if chose_across else _ASKED_TALLNESS
        fit = self._fit(self.across, tallness)
        if self._height and not self._width:
            fit = Fraction(self._room(self.across)[1], self._needed[1])
        if fit <= 0:
            sides = {"--width": self._width, "--height": self._height}
            sizes = " and ".join(f"{flag} {side}" for flag, side in sides.items() if side)
            raise InputError(
                f"{sizes or 'the usual width'} leaves no room for "
                f"{counted(self._run * self._runs, 'panel')}, {self.across} across; "
                "give a larger size, or another --across"
            )
        if not (self._width or self._height):
            fit = min(fit * _LEEWAY if fit < _LEGIBLE else fit, Fraction(_LARGEST_CELL))
        return crisp_scale(fit)
