"""How cells appear: the theme and Look options resolved into a numbered list of inks."""

from __future__ import annotations

import numpy as np

from golrec.render.themes import Theme, load_theme, mix, recolored
from golrec.scene.options import LookOptions
from golrec.util.arrays import Array, Bytes
from golrec.util.errors import InputError
from golrec.util.values import Color

_MOST_TRAIL_INKS, _MOST_DYING_INKS, _DENSITY_INKS = 12, 32, 6
_AGE_STEPS = (1, 2, 3, 4, 6, 9, 14, 20)  # frames alive at which each ink begins
# The faintest shade when zoomed out, as a share of the way to a live cell's colour. Among few
# cells a lone glider must stand out; among many, the range is needed to show how many.
SPARSE, CROWDED = 0.65, 0.3


def memory_of(options: LookOptions) -> int:
    """How many earlier frames leave their mark on a frame."""
    return max(options.trails, _AGE_STEPS[-1] if options.age else 0)


def theme_of(options: LookOptions) -> Theme:
    return recolored(load_theme(options.theme), options.alive_color, options.dead_color)


class Look:
    """Inks rise in importance: dead, trails, dying states, densities, live cells.

    So where several cells share a character, the highest ink is the one to show.
    """

    def __init__(
        self,
        options: LookOptions,
        states: int,
        faintest: float | None = None,
        theme: Theme | None = None,
    ) -> None:
        """Only with a `faintest` shade can it show several cells a dot."""
        self.options = options
        self.theme = theme = theme or theme_of(options)
        if theme.alive == theme.dead and not options.transparent:
            raise InputError("live and dead cells have the same colour; nothing would show")
        trails, dying = min(options.trails, _MOST_TRAIL_INKS), min(states - 2, _MOST_DYING_INKS)
        strongest = 0.35 if dying else 0.6  # a trail must not be taken for a cell
        self.inks = [theme.dead]
        fades = (strongest * ((n + 1) / trails) ** 1.3 for n in range(trails))
        self.inks += [mix(theme.dead, theme.trail, share) for share in fades]
        self.first_solid = len(self.inks)
        fading = (
            mix(theme.dead, theme.trail, 0.4),
            theme.trail,
            mix(theme.trail, theme.alive, 0.35),
        )
        self.inks += _ramp(fading, dying)
        self._first_density = len(self.inks)
        shades = np.linspace(faintest or 0, 1, _DENSITY_INKS if faintest else 0)
        self.inks += [mix(theme.dead, theme.alive, share) for share in shades.tolist()]
        self.first_alive = len(self.inks)
        self.inks += _ramp(theme.ages[::-1], len(_AGE_STEPS)) if options.age else [theme.alive]

        counts = np.arange(256)
        # Each of these is indexed by a byte: a state, frames since death, or frames alive.
        self.by_state = (
            self._first_density - 1 - (counts - 2) * dying // max(states - 2, 1)
        ).astype(np.uint8)
        self.by_state[:2] = 0, self.first_alive
        self.by_death = np.where(
            (counts > 0) & (counts <= options.trails),
            trails - (counts - 1) * trails // max(options.trails, 1),
            0,
        ).astype(np.uint8)
        self.by_age = (len(self.inks) - np.searchsorted(_AGE_STEPS, counts, "right")).astype(
            np.uint8
        )

    def by_density(self, counts: Array, zoom: int) -> Bytes:
        """A square root spreads out the low densities that Life has; a third full is full."""
        thresholds = [zoom**2 / 3 * (n / _DENSITY_INKS) ** 2 for n in range(1, _DENSITY_INKS)]
        inks = np.full(counts.shape, self._first_density, np.uint8)
        for threshold in thresholds:
            inks += counts > max(threshold, 1)
        inks *= counts > 0
        return inks


def _ramp(stops: tuple[Color, ...], count: int) -> list[Color]:
    """`count` colours through `stops`; a single one is from the middle."""
    places = np.linspace(0, len(stops) - 1, count).tolist() if count != 1 else [len(stops) // 2]
    legs = [min(int(place), len(stops) - 2) for place in places]
    return [mix(stops[leg], stops[leg + 1], p - leg) for leg, p in zip(legs, places, strict=True)]
