"""Feeding what the player shows to the exporters."""

from dataclasses import replace
from fractions import Fraction
from math import ceil

from golrec.exporters.base import Production
from golrec.exporters.crew import Crew
from golrec.player.scene import Lens
from golrec.player.session import Session
from golrec.render.glyphs import GLYPH_SETS
from golrec.render.painter import Frame
from golrec.util.text import wrapped

_COLUMN_PIXELS = 8
_LONGEST_PAUSE = Fraction(1)


def _cell_sizes(session: Session) -> dict[str, int]:
    """Pixels a dot for each glyph set, the present one first, so that zooming keeps the size."""
    options, viewport = session.options, session.viewport
    share = {
        name: Fraction(GLYPH_SETS[name].columns, GLYPH_SETS[name].across)
        for name in (viewport.glyphs, *viewport.ladder)
    }
    dots = viewport.box().width // viewport.zoom
    cell = options.cell or (max(1, options.width // dots) if options.width else None)
    column = cell / share[viewport.glyphs] if cell else Fraction(_COLUMN_PIXELS)
    return {name: ceil(column * part) for name, part in share.items()}


def production_for(session: Session) -> Production:
    options, viewport = session.options, session.viewport
    columns, rows = viewport.size
    text_rows = len(wrapped(options.caption, columns)) + (options.status is not False)
    return Production(
        title=session.pattern.title,
        look=session.look,
        fps=max(session.fps, Fraction(30)),
        frames=None,
        dots=GLYPH_SETS[viewport.glyphs].dots_in(columns, rows),
        cells=tuple(_cell_sizes(session).values()),
        terminal=(columns, rows + text_rows),
    )


class Recorder:
    """It keeps the size that the window had at first, around the same middle."""

    def __init__(self, session: Session, crew: Crew) -> None:
        self._session, self._crew = session, crew
        self._lens, self._size, self._cells = (
            Lens(session),
            session.viewport.size,
            _cell_sizes(session),
        )
        self._held: Frame | None = None
        self._held_since = 0.0
        self._subject: object = None

    def note(self, now: float) -> None:
        """The session is on the screen as of `now`."""
        session, viewport, world = (
            self._session,
            self._session.viewport,
            self._session.history.world,
        )
        subject = world.generation, session.changes, viewport.center, viewport.level
        if subject == self._subject:
            return
        self.release(now)
        cell, interval = self._cells[viewport.glyphs], 1 / session.fps
        inks = self._lens.inks(self._size)
        self._held = Frame(
            inks, world.generation, world.population, interval, cell, viewport.glyphs
        )
        self._subject, self._held_since = subject, now

    def release(self, now: float, last: bool = False) -> None:
        """Hand on the held frame, whose length is now known."""
        if self._held is None:
            return
        shown = Fraction(round((now - self._held_since) * 1e6), 10**6)
        duration = min(max(shown, Fraction(1, 1000)), max(_LONGEST_PAUSE, self._held.duration))
        if last:
            duration = max(duration, self._held.duration) + (self._session.options.hold or 0)
        self._crew.add(replace(self._held, duration=duration))
        self._held = None
