"""A camera that starts close and zooms out as the pattern grows.

It zooms in a few short glides and rests between them. At rest cells are crisp and few pixels
change, where a zoom that never stopped would make a GIF several times larger.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from operator import itemgetter
from typing import NamedTuple

from golrec.director.framing import LARGEST_CELL, Framing, camera_on, with_margin
from golrec.scene.camera import Camera, Track
from golrec.scene.timeline import Segment
from golrec.util.geometry import Box, Point

_GLIDE = Fraction(3, 5)  # seconds
_STRIDE = 2  # by which each glide zooms out, at least
_WORTH_A_GLIDE = Fraction(7, 5)  # the last one
_THINNEST, _FLATTEST = 5, 3  # times longer than wide: a trail, and its picture
_SHORTEST_TRAIL = 120  # cells
_LEGIBLE, _CLOSEUP = 2, 4  # pixels a cell: the least to begin with, and those of a close-up


class Growth(NamedTuple):
    """How a pattern spreads, for the camera to keep ahead of."""

    reach: tuple[tuple[int, Box], ...]  # by generation, all that it has covered by then
    closeup: Point  # a cell to begin on, if the whole is too large to show its cells

    def too_thin_from(self) -> int | None:
        """Return the generation by which a narrow trail is so long that more is only a line."""
        _, first = self.reach[0]
        enough = max(_SHORTEST_TRAIL, 2 * first.side)
        for generation, box in self.reach:
            if box.side > max(enough, _THINNEST * min(box.size)):
                return generation
        return None


def not_too_thin(view: Box) -> Box:
    return view.resized(*(max(side, view.side // _FLATTEST) for side in view.size))


def zooming_out(whole: Segment, framing: Framing, growth: Growth) -> list[Segment]:
    """Return a segment in parts that zoom out, of which the last has its camera."""
    frames, final = len(whole.generations), whole.track.at(whole.generations.start)
    glide = max(2, round(_GLIDE / whole.seconds))  # frames
    spread = _Spread(growth, whole.generations, framing)
    camera, is_closeup = spread.opening(glide // 2)
    if final.width < _WORTH_A_GLIDE * camera.width or frames < 4 * glide:
        return [whole]

    def part(first: int, end: int, camera: Camera) -> Segment:
        return replace(whole, generations=whole.generations[first:end], track=Track.still(camera))

    segments: list[Segment] = []
    arrived = 0  # the frame since which the camera has been at rest
    while camera != final:
        # From a close-up, there is nothing to wait for, and a long way to go.
        length = 2 * glide if is_closeup else glide
        due = 2 * glide if is_closeup else spread.first_frame_outside(camera) - length
        begins = max(arrived, min(due, frames - length - 1))
        ends = begins + length
        rested = ends + 2 * glide
        goal = spread.camera_at(max(spread.last_frame_within_stride(camera), rested))
        is_last = rested >= frames or goal.width <= camera.width
        goal = final if is_last or final.width < _WORTH_A_GLIDE * goal.width else goal
        gliding = replace(part(begins, ends, goal), previous_camera=Track.still(camera))
        segments += part(arrived, begins, camera), gliding
        camera, arrived, is_closeup = goal, ends, False
    segments.append(part(arrived, frames, final))
    return [segment for segment in segments if segment.generations]


class _Spread(NamedTuple):
    """A growth frame by frame, and the cameras that hold it."""

    growth: Growth
    generations: range
    framing: Framing

    def opening(self, frame: int) -> tuple[Camera, bool]:
        """Return the first camera, and whether it is a close-up, as the whole is illegible."""
        camera, pixels = self.camera_at(frame), self.framing.pixels
        if camera.width * _LEGIBLE <= pixels[0]:
            return camera, False
        view = Box(*self.growth.closeup, 1, 1).resized(*(side // _CLOSEUP for side in pixels))
        return camera_on(view, pixels), True

    def camera_at(self, frame: int) -> Camera:
        box, pixels = self._covered(frame), self.framing.pixels
        least = box.resized(*(side // LARGEST_CELL for side in pixels))
        return camera_on(self._with_room(box).union(least), pixels, always_crisp=True)

    def first_frame_outside(self, camera: Camera) -> int:
        return self._first_frame(lambda box: not self.framing.lattice.shows(camera.box, box))

    def last_frame_within_stride(self, camera: Camera) -> int:
        def is_too_large(covered: Box) -> bool:
            width, height = self._with_room(covered).size
            return width > camera.width * _STRIDE or height > camera.height * _STRIDE

        return self._first_frame(is_too_large) - 1

    def _first_frame(self, is_too_large: Callable[[Box], bool]) -> int:
        frames = range(len(self.generations))
        return bisect_left(frames, True, key=lambda frame: is_too_large(self._covered(frame)))

    def _covered(self, frame: int) -> Box:
        reach, now = self.growth.reach, self.generations[min(frame, len(self.generations) - 1)]
        _, box = reach[bisect_left(reach, now, hi=len(reach) - 1, key=itemgetter(0))]
        return box

    def _with_room(self, box: Box) -> Box:
        return self.framing.lattice.room_for(with_margin(box))
