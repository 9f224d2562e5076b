"""Feeding what the player shows to the exporters."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction

from golrec.exporters import Output
from golrec.exporters.base import ExporterGroup, Setup
from golrec.jobs.outputs import set_up
from golrec.player.session import Session, SessionFrames
from golrec.player.view import Viewport
from golrec.render.console import terminal_band
from golrec.render.frame import Frame
from golrec.render.glyphs import GLYPH_SETS
from golrec.scene.timeline import Picture

_COLUMN_PIXELS = 8
_LEVELS = 12  # of the viewport's zoom, by when a cell is smaller than a pixel
_MAGNIFIED_LEVELS = 3  # below those, by when a cell has room for all that it can show
_SLOWEST_VIDEO = Fraction(30)  # frames a second
_SHORTEST_FRAME, _LONGEST_PAUSE = Fraction(1, 1000), Fraction(1)


def _used_size(viewport: Viewport) -> tuple[int, int]:
    glyph_set = GLYPH_SETS[viewport.glyphs]
    return glyph_set.size_for(*glyph_set.dots_in(*viewport.size))


def recording_setup(session: Session, outputs: Sequence[Output]) -> Setup:
    scene, viewport = session.scene, session.viewport
    columns, rows = viewport.size
    captions = scene.look.caption, *scene.script.captions
    glyph_set = GLYPH_SETS[viewport.glyphs]
    across, down = glyph_set.dots_in(columns, rows)
    dot = _COLUMN_PIXELS * glyph_set.columns // glyph_set.across
    # A scene's own --cell and --width are those of its view, and not of a whole terminal's.
    asked = scene.camera
    if scene.shot and not scene.given & {"cell", "width"}:
        asked = replace(asked, cell=None, width=None)
    dot = asked.cell or (max(1, asked.width // across) if asked.width else dot)
    zoomed, cameras = copy(viewport), [viewport.camera(_used_size(viewport))]
    for zoomed.level in range(-_MAGNIFIED_LEVELS if session.timeline else 0, _LEVELS):
        cameras.append(zoomed.camera(_used_size(viewport)))
    picture = Picture(across * dot, down * dot, tuple(cameras), captions=captions)
    band = terminal_band(session.look, columns, captions, scene.terminal.colors != "none")
    terminal = replace(scene.terminal, term=(columns, rows + band.height))
    scene = scene._replace(terminal=terminal, camera=replace(asked, height=None))
    fps = max(session.pace.fps, _SLOWEST_VIDEO)
    title, ladder = session.pattern.title, viewport.ladder
    return set_up(title, scene, session.look, picture, outputs, fps, ladder=ladder)


class Recorder:
    """It keeps the size that the window had at first, around the same middle."""

    def __init__(self, session: Session, exporters: ExporterGroup) -> None:
        self._session, self._exporters = session, exporters
        self._size = _used_size(session.viewport)
        self._frames = SessionFrames(session, exporters.setup.windows)
        self._held: Frame | None = None
        self._held_since, self._interval = 0.0, Fraction(0)
        self._subject: object = None

    def note(self, now: float) -> None:
        """The session is on the screen as of `now`."""
        session = self._session
        camera, scripted = session.viewport.camera(self._size), session.scripted
        subject = session.generation, session.changes, camera, scripted and scripted.number
        if subject == self._subject:
            return
        self.release(now)
        self._held, self._interval = self._frames.frame(camera), session.frame_seconds
        self._subject, self._held_since = subject, now

    def release(self, now: float, last: bool = False) -> None:
        """Hand on the held frame, whose length is now known."""
        if self._held is None:
            return
        shown = Fraction(round((now - self._held_since) * 1e6), 10**6)
        seconds = min(max(shown, _SHORTEST_FRAME), max(_LONGEST_PAUSE, self._interval))
        if last:
            seconds = max(seconds, self._interval) + (self._session.scene.time.hold or 0)
        self._exporters.add(self._held, seconds)
        self._held = None
