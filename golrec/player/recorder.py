"""Feeding what the player shows to the exporters."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from copy import copy
from fractions import Fraction
from functools import partial
from itertools import count

from golrec.exporters import Output
from golrec.exporters.base import Setup, ShownFrame, exporter_class
from golrec.player.session import Session, SessionFrames
from golrec.player.view import Viewport, glyph_ladder
from golrec.render.frames import Frame
from golrec.render.layout import Layout
from golrec.render.pixels.figure import pixel_figure
from golrec.render.text.cells import FittedCells, GlyphGrid
from golrec.render.text.figure import text_figure
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.scene.camera import Camera
from golrec.scene.content import Content
from golrec.scene.lattice import Lattice
from golrec.scene.scene import Shot
from golrec.scene.timeline import Panel
from golrec.util import files
from golrec.util.errors import JobError
from golrec.util.geometry import Box, Window, ceil_div
from golrec.util.text import byte_size

_COLUMN_PIXELS = 8
_MICROSECONDS = 1_000_000
_LEVELS = 12  # of the viewport's zoom, by when a cell is smaller than a pixel
_MAGNIFIED_LEVELS = 3  # below those, by when a cell has room for all that it can show
_SLOWEST_VIDEO = Fraction(30)  # frames a second
_SHORTEST_FRAME, _LONGEST_PAUSE = Fraction(1, 1000), Fraction(1)


class _ZoomingCells(FittedCells):
    """A recording's cells. As on the player's screen, a wider camera gets a finer glyph set."""

    @property
    def is_centered(self) -> bool:
        return bool(self._panel.marks or not self._panel.is_view_set)

    def _fitted(self, camera: Camera) -> GlyphGrid:
        for name in glyph_ladder(self._glyph_name):
            across, down = GLYPH_SETS[name].dots_in(*self.box.size)
            zoom = max(1, ceil_div(camera.box.width, across), ceil_div(camera.box.height, down))
            if zoom == 1:
                break
        box, times = camera.box, max(1, down // camera.height)
        if times > 1:
            box = Box(*box.corner, ceil_div(across, times), ceil_div(down, times))
        return GlyphGrid(Window(box, zoom), name, 1, times)


def _used_size(viewport: Viewport) -> tuple[int, int]:
    glyph_set = GLYPH_SETS[viewport.glyphs]
    return glyph_set.size_for(*glyph_set.dots_in(*viewport.size))


def recording_setup(session: Session) -> Setup:
    scene, viewport = session.scene, session.viewport
    columns, rows = viewport.size
    glyph_set = GLYPH_SETS[viewport.glyphs]
    across, down = glyph_set.dots_in(columns, rows)
    dot = _COLUMN_PIXELS * glyph_set.columns // glyph_set.across
    # A scene's own --cell and --width are those of its view, and not of a whole terminal's.
    asked = scene.camera
    if scene.shot and not scene.given & {"cell", "width"}:
        asked = asked._replace(cell=None, width=None)
    dot = asked.cell or (max(1, asked.width // across) if asked.width else dot)
    zoomed, cameras = copy(viewport), [viewport.camera(_used_size(viewport))]
    for level in range(-_MAGNIFIED_LEVELS if session.timeline else 0, _LEVELS):
        zoomed.level = level
        cameras.append(zoomed.camera(_used_size(viewport)))
    pattern, colormap = session.pattern, session.colormap
    look, size = colormap.look, (across * dot, down * dot)
    lattice = Lattice.of(look.shape, pattern.rule)
    panel = Panel(
        pattern,
        lambda _: session.history,
        look,
        *size,
        tuple(cameras),
        marks=scene.all_marks,
        lattice=lattice,
        is_view_set=isinstance(scene.camera.view, Box),
    )
    # The player goes on past the last shot, under the scene's own caption.
    scene = scene._replace(camera=asked._replace(height=None), shot=(*scene.shot, Shot()))
    layout = Layout(Content.plain(pattern, scene), [colormap], 0)
    term = columns, layout.tree(1, viewport.size).height_at(columns)
    scene = scene._replace(terminal=scene.terminal._replace(term=term))
    shown = Content.plain(pattern, scene), [panel], 1, [colormap]
    in_pixels = [output.format.in_pixels for output in session.outputs]
    return Setup(
        pattern.title,
        scene,
        max(session.pace.fps, _SLOWEST_VIDEO),
        pixel_figure(*shown) if any(in_pixels) else None,
        None if all(in_pixels) else text_figure(*shown, _ZoomingCells),
    )


class _RecordedFile:
    """One output of a recording. If a write fails, it keeps what it can and takes no more."""

    def __init__(self, output: Output, setup: Setup, cleanup: ExitStack) -> None:
        self.output = output
        self.failure = ""  # for the user
        self.is_kept = False
        self._stage = files.Staging()
        cleanup.callback(self._stage.discard)
        self._exporter = exporter_class(output)(
            self._stage.draft(output.path, output.is_folder), setup
        )
        cleanup.callback(self._close)

    def add(self, shown: ShownFrame) -> None:
        try:
            self._exporter.add(shown)
        except (OSError, JobError) as error:
            self._salvage(error)

    def finish(self) -> None:
        try:
            self._exporter.finish()
            self._publish()
        except (OSError, JobError) as error:
            self._salvage(error)

    def _salvage(self, error: Exception) -> None:
        self.failure = f"cannot write {self.output.path}: {files.reason(error)}"
        with suppress(OSError):
            if self._exporter.salvage():
                self._publish()
                self.failure += ", so it ends early"
        self._close()
        self._stage.discard()  # at once, since the other outputs may need its room

    def _publish(self) -> None:
        self._exporter.close()
        self._stage.publish()
        self.is_kept = True

    def _close(self) -> None:
        with suppress(OSError):
            self._exporter.close()


class Recorder:
    """The feeder of the exporters. It keeps the window's first size, around the same middle."""

    def __init__(self, session: Session, cleanup: ExitStack) -> None:
        """What is not finished by the time that `cleanup` closes is dropped."""
        self._session, self._setup = session, recording_setup(session)
        self._files = [_RecordedFile(output, self._setup, cleanup) for output in session.outputs]
        self._size = _used_size(session.viewport)
        self._frames = SessionFrames(session, partial(self._setup.windows, 0))
        self._held: Frame | None = None
        self._held_since, self._interval = 0.0, Fraction(0)
        self._subject: object = None
        self._numbers = count()

    @property
    def _open_files(self) -> list[_RecordedFile]:
        return [file for file in self._files if not file.failure]

    def note(self, now: float) -> bool:
        """Take in that the session is on the screen as of `now`. Return False if a write fails."""
        session, open_files = self._session, self._open_files
        camera, scripted = session.viewport.camera(self._size), session.scripted
        subject = session.generation, session.changes, camera, scripted and scripted.number
        if open_files and subject != self._subject:
            self.release(now)
            self._held, self._interval = self._frames.frame(camera), session.frame_seconds
            self._subject, self._held_since = subject, now
        return self._open_files == open_files

    def release(self, now: float, last: bool = False) -> None:
        """Hand on the held frame, whose length is now known."""
        if self._held is None:
            return
        shown = Fraction(round((now - self._held_since) * _MICROSECONDS), _MICROSECONDS)
        seconds = min(max(shown, _SHORTEST_FRAME), max(_LONGEST_PAUSE, self._interval))
        if last:
            seconds = max(seconds, self._interval) + (self._session.scene.time.hold or 0)
        frame = ShownFrame(next(self._numbers), [self._held], seconds, self._setup)
        self._held = None
        for file in self._open_files:
            file.add(frame)
            if file.failure:
                self._session.outputs = [each.output for each in self._open_files]
                self._session.message = f"Recording: {file.failure}"

    def finish(self, say: Callable[[str], None]) -> None:
        """Complete the files, name those that are kept, and raise an error for any that failed."""
        for file in self._open_files:
            file.finish()
        for path in (file.output.path for file in self._files if file.is_kept):
            say(f"Recorded {path} ({byte_size(files.size_of(path))})")
        if failures := [file.failure for file in self._files if file.failure]:
            raise JobError("; ".join(failures))
