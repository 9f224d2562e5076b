"""What the user has set, and all that follows from it without running the pattern."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

from golrec.director.framing import WIDTH, Framing, Subject, framed
from golrec.director.segments import frames_both_ways, one_way, segments_of_shots
from golrec.director.timing import Timing, timing_as_given, timing_of_shots
from golrec.life.pattern import Pattern
from golrec.scene.lattice import Lattice
from golrec.scene.options import CameraOptions, TimeOptions
from golrec.scene.scene import Scene, View
from golrec.scene.timeline import Segment
from golrec.util import limits
from golrec.util.errors import InputError, under
from golrec.util.geometry import Box, Size

_AROUND_POINTS = 2  # cells, in a clip


class Room(Protocol):
    """The question that the director asks of the layout."""

    def __call__(
        self, across: int, width: int | None, height: int | None, cells_width: int = 0
    ) -> Size:
        """Return the pixels for a panel's cells in a picture of this size; in a terminal, dots."""


# From the panels in a row and their sizes, the pixels that each inset may take; 0 for no limit.
InsetRoom = Callable[[int, Sequence[Size]], list[Size]]


class OutputRequirements(NamedTuple):
    """What the outputs ask of a plan."""

    pixels: bool  # there is an output besides those for terminals
    motion: bool  # there is an output besides stills
    replays: bool  # there is an output that holds every play
    room: Room
    inset_room: InsetRoom | None  # None where there is no picture, and so no inset
    lattice: Lattice = Lattice.SQUARE  # of its pictures


@dataclass(frozen=True, eq=False)
class Constraints:
    """A scene and the requirements of its outputs, with all that follows from them alone."""

    pattern: Pattern
    scene: Scene
    requirements: OutputRequirements
    period: int = 1  # of the patterns, once it is known; a chosen step shares no factor with it

    def check_length(self) -> None:
        """Refuse a length that is set and too great. It is the same for all panels."""
        if not self.scene.shot and self.timing:
            self.check_frames(frames_both_ways(self.timing.frames, self.time))

    def check_world(self) -> None:
        """Refuse what cannot be done with this pattern."""
        with under("start"):
            self.pattern.check_reachable(self.start)
        if (timing := self.timing) and not self.shots:
            self.pattern.check_reachable(self.start + (timing.frames - 1) * timing.step)
        with under("strip"):
            for generation in self.scene.figure.strip:
                self.pattern.check_is_shown(generation)
        if self.fixed_view:
            self.framed(Subject(self.fixed_view))

    def in_grid(self, first: Constraints) -> Constraints:
        """Return them for one panel of several, whose shots count as the `first` panel does."""
        ahead = self.start - first.start
        shots = (s if s.to is None else s._replace(to=s.to + ahead) for s in self.scene.shot)
        camera = self.scene.camera._replace(width=None, height=None)  # those are the figure's
        return replace(self, scene=self.scene._replace(camera=camera, shot=tuple(shots)))

    def check_frames(self, frames: int) -> None:
        mend = "shorten the shots' glides" if self.shots else "show fewer --ticks, or raise --step"
        with under("shot" if self.shots else "ticks" if self.time.ticks else "duration"):
            limits.check(frames, limits.FRAMES, "frames", mend)
        if self.requirements.replays:
            mend = "a cast or a video holds every play, so lower --repeat"
            with under("repeat"):
                limits.check(frames * self.time.repeat, limits.FRAMES, "frames", mend)

    @cached_property
    def time(self) -> TimeOptions:
        return one_way(self.scene.time)

    @property
    def start(self) -> int:
        return self.pattern.generation if self.time.start is None else self.time.start

    @property
    def earliest(self) -> int:
        """The start, unless a shot goes back before it."""
        return min((shot.first_and_last[0] for shot in self.shots), default=self.start)

    def first_shown(self, generations: range) -> int:
        """Return the generation of a run at which a mark or an inset finds what it is on."""
        if strip := self.scene.figure.strip:
            return strip[0]
        return generations[-1 if self.time.direction == "reverse" else 0]

    @property
    def moves(self) -> bool:
        """Whether to plan an animation, which a still from a `--time` is taken from."""
        return self.requirements.motion or self.time.time is not None

    @property
    def shows_its_start(self) -> bool:
        """Whether it is a still of the generation `start`, and no frame of an animation."""
        return not (self.moves or self.scene.shot or self.scene.figure.strip)

    @property
    def is_still(self) -> bool:
        """Whether only one frame of the plan is drawn."""
        return not (self.requirements.motion or self.scene.time.loop)

    @property
    def trail_frames(self) -> int:
        return self.scene.look.trail_frames

    @cached_property
    def shots(self) -> list[Segment]:
        """A segment for each shot, with no camera yet."""
        return list(segments_of_shots(self.scene, self.pattern, self.start, self.period))

    @cached_property
    def timing(self) -> Timing | None:
        """The timing, if the user has set the length."""
        time = self.time
        if self.shots:
            return timing_of_shots(self.shots, time)
        return None if time.loop and not time.ticks else timing_as_given(time, self.period)

    @property
    def skips_generations(self) -> bool:
        """Whether a shot has a step, or golrec must choose one to keep to a duration."""
        if self.shots:
            return any(abs(shot.generations.step) > 1 for shot in self.shots)
        return bool(self.timing and self.timing.step > 1 and not (self.time.step or self.time.rate))

    @cached_property
    def camera(self) -> CameraOptions:
        """A terminal can show a view cell for cell, though a picture of it would be zoomed out."""
        camera, view = self.scene.camera, self.scene.camera.view
        is_wide = isinstance(view, Box) and WIDTH < view.side <= limits.TERMINAL_SIDE
        has_scale = camera.cell or camera.width or camera.height
        if is_wide and not (has_scale or self.requirements.pixels):
            return camera._replace(cell=1)
        return camera

    @property
    def view(self) -> View:
        """The opening view."""
        first = self.scene.shot[0].aim if self.scene.shot else None
        return first if first and self.camera.view == "auto" else self.camera.view

    @property
    def fixed_view(self) -> Box | None:
        return self.cells_of(self.view)

    def cells_of(self, view: View) -> Box | None:
        """Return the cells of a view, or None if it leaves something to choose."""
        if isinstance(view, Box):
            return view
        if (whole := self.pattern.whole) and view in ("auto", "all"):
            usual = _AROUND_POINTS if self.pattern.clip and self.pattern.clip.has_points else 0
            return whole.grown(usual if self.camera.margin is None else self.camera.margin)
        return None

    @property
    def may_zoom(self) -> bool:
        is_free = not (self.camera.cell or self.time.loop) and self.camera.margin is None
        return self.view == "auto" and is_free

    @cached_property
    def needs_findings(self) -> bool:
        """Whether anything is left open that depends on what the pattern is."""
        if self.pattern.clip:
            return False
        views = [self.view, *self.scene.aims]
        open_view = any(view in ("auto", "follow") and not self.cells_of(view) for view in views)
        seeks_loop = self.time.loop and not self.shots
        if self.pattern.is_drawing and all(view == "auto" for view in views) and not seeks_loop:
            return False
        return seeks_loop or open_view or not (self.timing or self.scene.figure.strip)

    @cached_property
    def width_of_cells(self) -> int | None:
        """The pixels that a set width leaves for the cells."""
        if not self.camera.width:
            return None
        if (width := self._room(self.camera.width, None)[0]) < 1:
            raise InputError(f"--width {self.camera.width} leaves no room for the cells", "width")
        return width

    def _room(self, width: int | None, height: int | None, cells_width: int = 0) -> Size:
        if self.requirements.pixels:
            return self.requirements.room(1, width, height, cells_width)
        return width or cells_width, height or 0  # a terminal's text is not in the picture

    def pixels_of(self, framing: Framing) -> Size:
        """Return the pixels that a panel's camera fills. With shots, that is all of a set size."""
        width, height = framing.pixels
        if not self.shots:
            return width, height
        return framing.room or (self.width_of_cells or width, height)

    def framed(self, subject: Subject) -> Framing:
        """Return the framing of a subject that has the picture to itself."""
        camera = self.camera
        return framed(
            subject,
            camera._replace(width=self.width_of_cells),
            self.pattern.board,
            self.requirements.lattice,
            is_set=bool(self.fixed_view),
            height_left=lambda cells_width: self._room(camera.width, camera.height, cells_width)[1],
        )
