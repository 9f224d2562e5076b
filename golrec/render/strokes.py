"""What must be written to turn one screen into the next, as runs of text in one style."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from golrec.render.glyphs import FOLLOWER, Screen

_BRIDGE = 6  # unchanged characters that are cheaper to write again than to jump over


class Stroke(NamedTuple):
    row: int
    column: int
    length: int  # in columns
    text: str
    foreground: int
    background: int


def strokes(
    screen: Screen, before: Screen | None = None, bridge: int = _BRIDGE
) -> Iterator[Stroke]:
    """All of `screen`, or only what differs from `before`."""
    width = screen.characters.shape[1]
    characters, foreground, background = (layer.ravel() for layer in screen)
    blank = characters == 32
    wanted = np.ones(len(characters), bool)
    if before is not None:
        old_characters, old_foreground, old_background = (layer.ravel() for layer in before)
        wanted = (characters != old_characters) | (background != old_background)
        wanted |= (foreground != old_foreground) & ~blank
    places = np.flatnonzero(wanted)
    if not len(places):
        return
    apart = (np.diff(places) > bridge + 1) | (np.diff(places // width) != 0)
    starts, ends = places[np.append(True, apart)], places[np.append(apart, True)] + 1

    # A blank takes the colour of what precedes it, which spares a change of style.
    inked = np.flatnonzero(~blank)
    latest = np.maximum.accumulate(
        np.where(blank, inked[0] if len(inked) else 0, np.arange(len(blank)))
    )
    foreground = foreground[latest]
    restyled = (
        np.flatnonzero((foreground[1:] != foreground[:-1]) | (background[1:] != background[:-1]))
        + 1
    )
    span = np.searchsorted(starts, restyled) - 1
    cuts = restyled[(span >= 0) & (restyled < ends[span])]
    starts, ends = np.sort(np.append(starts, cuts)), np.sort(np.append(ends, cuts))

    text = characters.tobytes().decode("utf-32-le")
    follower = chr(FOLLOWER)
    styles = foreground[starts].tolist(), background[starts].tolist()
    for start, end, ink, ground in zip(starts.tolist(), ends.tolist(), *styles, strict=True):
        words = text[start:end].replace(follower, "")
        yield Stroke(start // width, start % width, end - start, words, ink, ground)
