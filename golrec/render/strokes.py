"""What must be written to turn one screen into the next, as runs of text in one style."""

from collections.abc import Iterator

import numpy as np

from golrec.render.screen import FOLLOWER, Screen
from golrec.util.arrays import run_starts

_BRIDGE = 6  # unchanged characters that are cheaper to write again than to jump over


# Row, column, length in columns, text, foreground ink and background ink.
Stroke = tuple[int, int, int, str, int, int]


def strokes(screen: Screen, before: Screen | None = None) -> Iterator[Stroke]:
    """All of `screen`, or only what differs from `before`."""
    width = screen.characters.shape[1]
    characters, foreground, background = (layer.ravel() for layer in screen)
    blank = characters == 32
    wanted = np.ones(len(characters), bool)
    if before is not None:
        old_characters, old_foreground, old_background = (layer.ravel() for layer in before)
        wanted = (characters != old_characters) | (background != old_background)
        wanted |= (foreground != old_foreground) & ~blank
    if not wanted.any():
        return iter(())
    places = np.flatnonzero(wanted)
    apart = (np.diff(places) > _BRIDGE + 1) | (np.diff(places // width) != 0)
    starts, ends = places[np.append(True, apart)], places[np.append(apart, True)] + 1

    # A blank takes the colour of what precedes it, which spares a change of style.
    inked = np.append(np.flatnonzero(~blank), len(blank) - 1)
    recolored = inked[run_starts(foreground[inked[:-1]])] if len(inked) > 1 else inked
    restyled = np.sort(np.append(recolored[1:], run_starts(background)))
    restyled = restyled[run_starts(restyled)]
    span = np.searchsorted(starts, restyled) - 1
    cuts = restyled[(span >= 0) & (restyled < ends[span])]
    starts, ends = np.sort(np.append(starts, cuts)), np.sort(np.append(ends, cuts))
    inks = foreground[recolored[np.searchsorted(recolored[1:], starts, side="right")]]

    text = characters.tobytes().decode("utf-32-le")
    texts = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    if chr(FOLLOWER) in text:
        texts = [words.replace(chr(FOLLOWER), "") for words in texts]
    rows, columns, lengths = (
        (starts // width).tolist(),
        (starts % width).tolist(),
        (ends - starts).tolist(),
    )
    return zip(
        rows, columns, lengths, texts, inks.tolist(), background[starts].tolist(), strict=True
    )
