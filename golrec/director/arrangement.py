"""Fitting several panels into a picture: how many lie in a row, and the size of their cells."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import ceil, inf, sqrt

from golrec.director.constraints import Constraints
from golrec.director.framing import Framing, Scale, Subject, crisp_scale, framed_at
from golrec.scene.content import USUAL_GRID, Content
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.geometry import Size, ceil_div, largest
from golrec.util.text import counted

# Where the height is not set, the rows of cells come to about this share of the width.
_USUAL_SHAPE, _SHAPE_OVER_A_CHART = 0.6, 0.44
_PANELS_IN_USUAL_SHAPE = 12
_STRIP_TALLNESS, _ASKED_TALLNESS = 3, 2  # times that: for a strip, and with --across
_LARGEST_CELL = 24  # pixels, in a picture whose size golrec chooses
_LONGEST_STRIP_ROW, _LEGIBLE = 5, 4  # panels, and the pixels a cell at which a row is preferred
_LEEWAY = Fraction(8, 7)  # on the usual size, where a pixel more for each cell matters
_WIDEST = Fraction(16, 9)  # times a set height, for choosing how many lie in a row


class Arrangement:
    """The rows of a figure's panels, and their framings."""

    def __init__(
        self,
        content: Content,
        constraints: Sequence[Constraints],
        subjects: Sequence[Subject],
        fit: str,
    ) -> None:
        """There are constraints and a subject for each panel. `fit` is as the option."""
        self._content, self._figure = content, content.scene.figure
        self._panels, self._kind_of_fit = list(zip(constraints, subjects, strict=True)), fit
        requirements = constraints[0].requirements
        self._in_pixels, self._room_in = requirements.pixels, cache(requirements.room)
        camera = content.scene.camera
        # A terminal has its own way to zoom out, and to fill its size.
        self._width = camera.width if self._in_pixels else None
        self._height = camera.height if self._in_pixels else None
        self._sizes = [each.requirements.lattice.room_for(s.box).size for each, s in self._panels]
        self._needed, self._count = largest(self._sizes), content.panel_count
        self._longest_row = len(self._figure.strip) or self._count
        self.across = min(self._figure.across or self._best_across(), self._longest_row)
        self.scale = Scale(camera.cell or 1)
        if not camera.cell and (self._in_pixels or max(self._needed) > limits.TERMINAL_SIDE):
            self.scale = self._best_scale()

    def framings(self) -> list[Framing]:
        framings, view_size = [], self._view_size()
        room = self.scale.pixels_of(view_size[0]), self.scale.pixels_of(view_size[1])
        for (constraints, subject), size in zip(self._panels, self._sizes, strict=True):
            lattice, scale = constraints.requirements.lattice, self.scale
            if self._kind_of_fit == "fill":
                scale = crisp_scale(min(map(Fraction, room, size)))
            if constraints.fixed_view or self._kind_of_fit == "tight":
                framings.append(framed_at(subject, scale, lattice))
            elif self._kind_of_fit == "equal":
                framings.append(framed_at(subject, scale, lattice, view_size))
            else:
                width, height = (ceil(side / scale.pixels_per_cell) for side in room)
                framing = framed_at(subject, scale, lattice, (width, height))
                framings.append(framing._replace(room=room, is_centered=True))
        return framings

    def _view_size(self) -> Size:
        """Return the cells in a view that golrec chooses. It fills a set width or height."""
        width, height = self._needed
        if self._width or self._height:
            room = self._room_in(self.across, self._width, self._height)
            width = self.scale.cells_within(room[0]) if self._width else width
            height = self.scale.cells_within(room[1]) if self._height else height
        return width, height

    def _fit(self, across: int, tallness: int = 1) -> Fraction:
        """Return the most pixels a cell, in the picture as it is set or as is usual.

        Where its height is not set, it may be `tallness` times the usual one.
        """
        usual_width = int(self._height * _WIDEST) if self._height else USUAL_GRID[0]
        picture_width = self._width or usual_width
        width, height = self._room_in(across, picture_width, self._height)
        if self._in_pixels and not self._height:
            shape = _SHAPE_OVER_A_CHART if self._figure.chart else _USUAL_SHAPE
            crowding = sqrt(max(1, self._count / _PANELS_IN_USUAL_SHAPE))
            all_rows = int(tallness * crowding * shape * picture_width)
            height = all_rows // len(self._content.rows(across))
        if self._kind_of_fit == "tight":
            return min(self._tight_fit_across(across, width), self._fit_down(across, height))
        return min(Fraction(width, self._needed[0]), self._fit_down(across, height))

    def _rows(self, across: int) -> list[Sequence[Size]]:
        """Return the panels' sizes in cells, row by row."""
        return [[self._sizes[number] for number in row] for row in self._content.rows(across)]

    def _fit_down(self, across: int, height: int) -> Fraction:
        """Return the most pixels a cell, if the rows are of this height on average."""
        if self._kind_of_fit != "tight":
            return Fraction(height, self._needed[1])
        heights = [largest(row)[1] for row in self._rows(across)]
        return Fraction(height * len(heights), sum(heights))

    def _tight_fit_across(self, across: int, width: int) -> Fraction:
        """Return the most pixels a cell, if a full row's panels are of this width on average."""
        for_caption, fits = min(self._room_in(across, None, None)[0], width), []
        for row in self._rows(across):
            widths = sorted(cells for cells, _ in row)
            # However many of the narrowest are widened for their captions, the rest must fit.
            fits += [
                Fraction(across * width - n * for_caption, sum(widths[n:])) for n in range(len(row))
            ]
        return min(fits)

    def _best_across(self) -> int:
        """Return the number that gives the largest cells and leaves few slots empty."""
        most = self._longest_row
        if self._figure.strip and not self._height:
            in_even_rows = ceil_div(most, ceil_div(most, _LONGEST_STRIP_ROW))
            legible = _LEGIBLE if self._in_pixels else 1
            if self._fit(in_even_rows, _STRIP_TALLNESS) >= legible:
                return in_even_rows
        enough = inf if self._width or self._height else _LARGEST_CELL
        if not self._in_pixels and self._content.scene.terminal.term:
            enough = 1

        def merit(across: int) -> Fraction | float:
            fit = self._fit(across)
            crisp = crisp_scale(fit).pixels_per_cell if fit > 0 else fit
            share_of_slots_used = Fraction(most, across * ceil_div(most, across))
            return min(crisp, enough) * share_of_slots_used

        # For each number of rows, only the fewest across can be best.
        return max(dict.fromkeys(ceil_div(most, rows) for rows in range(1, most + 1)), key=merit)

    def _best_scale(self) -> Scale:
        if self._height and not self._width:
            fit = self._fit_down(self.across, self._room_in(self.across, None, self._height)[1])
        elif self._figure.strip:
            fit = self._fit(self.across, _STRIP_TALLNESS)
        else:
            fit = self._fit(self.across, _ASKED_TALLNESS if self._figure.across else 1)
        if fit <= 0:
            sides = {"width": self._width, "height": self._height}
            sizes = " and ".join(f"--{key} {side}" for key, side in sides.items() if side)
            raise InputError(
                f"{sizes or 'the usual width'} leaves no room for {counted(self._count, 'panel')}, "
                f"{self.across} across; give a larger size, or another --across",
                "height" if self._height else "width",
            )
        if not (self._width or self._height):
            fit = min(fit * _LEEWAY if fit < _LEGIBLE else fit, Fraction(_LARGEST_CELL))
        return crisp_scale(fit)
