"""A camera that starts close and zooms out as the pattern grows.

It zooms in a few short glides and rests between them. At rest cells are crisp and few pixels
change, where a zoom that never stopped would make a GIF several times larger.
"""

from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction

from golrec.director.framing import LARGEST_CELL, camera_on, with_margin
from golrec.director.plan import Growth, Run
from golrec.scene import hexagons
from golrec.scene.camera import Camera, Track
from golrec.scene.timeline import Passage
from golrec.util.geometry import Box

_GLIDE = Fraction(3, 5)  # seconds
_STRIDE = 2  # by which each glide zooms out, at least
_WORTH_A_GLIDE = Fraction(7, 5)  # the last one
_THINNEST, _FLATTEST = 5, 3  # times longer than wide: a trail, and its picture
_SHORTEST_TRAIL = 120  # cells
_LEGIBLE, _CLOSEUP = 2, 4  # pixels a cell: the least to begin with, and those of a close-up


def too_thin_from(growth: Growth) -> int | None:
    """The generation by which a narrow trail is so long that more would only make it a line."""
    enough = max(_SHORTEST_TRAIL, 2 * growth.reach[0][1].side)
    thin = (when for when, box in growth.reach if box.side > max(enough, _THINNEST * min(box[2:])))
    return next(thin, None)


def not_too_thin(view: Box) -> Box:
    return view.resized(*(max(side, view.side // _FLATTEST) for side in view[2:]))


def zooming_out(whole: Passage, run: Run, growth: Growth) -> list[Passage]:
    """`whole` in parts, of which the last has its camera."""
    generations, pixels, final = whole.generations, run.framing.pixels, whole.track.at(run.start)
    glide = max(2, round(_GLIDE / whole.seconds))
    slanted = run.framing.hexagons
    shows = hexagons.shows if slanted else Box.contains

    def covered(frame: int) -> Box:
        generation = generations[min(frame, len(generations) - 1)]
        sample = bisect_left(growth.reach, generation, key=lambda sample: sample[0])
        return growth.reach[min(sample, len(growth.reach) - 1)][1]

    def with_room(box: Box) -> Box:
        return hexagons.room_for(with_margin(box)) if slanted else with_margin(box)

    def camera_for(box: Box) -> Camera:
        least = box.resized(*(side // LARGEST_CELL for side in pixels))
        return camera_on(with_room(box).union(least), pixels, always_crisp=True)

    def first_frame_past(camera: Camera) -> int:
        frames = range(len(generations))
        return bisect_left(frames, True, key=lambda frame: not shows(camera.box, covered(frame)))

    camera, frame = camera_for(covered(glide // 2)), 0
    closeup = camera.width * _LEGIBLE > pixels[0]
    if closeup:
        view = Box(*growth.closeup, 1, 1).resized(*(side // _CLOSEUP for side in pixels))
        camera = camera_on(view, pixels)
    if final.width < _WORTH_A_GLIDE * camera.width or len(generations) < 4 * glide:
        return [whole]
    passages = []

    def add(end: int, goal: Camera, leaving: Camera | None = None) -> None:
        part = replace(whole, generations=generations[frame:end], track=Track.still(goal))
        passages.append(replace(part, leaving=leaving and Track.still(leaving)))

    while camera != final:
        # From a close-up, there is nothing to wait for, and a long way to go.
        length = 2 * glide if closeup else glide
        begins = 2 * glide if closeup else max(frame, first_frame_past(camera) - length)
        begins = max(frame, min(begins, len(generations) - length - 1))
        wide = camera.box.resized(*(int(side * _STRIDE) for side in camera[2:]))
        ahead = bisect_left(
            range(len(generations)),
            True,
            key=lambda at: any(map(int.__gt__, with_room(covered(at))[2:], wide[2:])),
        )
        goal = camera_for(covered(max(ahead - 1, begins + length + 2 * glide)))
        is_last = begins + length + 2 * glide >= len(generations) or goal.width <= camera.width
        goal = final if is_last or final.width < _WORTH_A_GLIDE * goal.width else goal
        add(begins, camera)
        frame = begins
        add(begins + length, goal, camera)
        camera, frame, closeup = goal, begins + length, False
    add(len(generations), final)
    return [passage for passage in passages if passage.generations]
