"""From any text to its pattern: peel what surrounds it, and decide what its rows are.

1. `surroundings` peels a post's markup and signature, and the title above a strict format.
2. `source_code` peels the rest of a JSON file or a program, if the text is one.
3. The first lines tell a grid of `states` from a `grid` of live and dead, and from `coordinates`.
   With a threshold, the text can only be a grid of `levels`.
4. That reader gives each of the `lines` a role. `extent` finds the sizes above the first pattern
   and its end, and the reader turns the rows between them into cells.
"""

from golrec.formats import rle, strict
from golrec.formats.document import Document
from golrec.formats.informal import coordinates, grid, levels, source_code, states, surroundings
from golrec.formats.text import SAMPLE
from golrec.util.errors import warn


def read(text: str, rule: str, threshold: float | None) -> Document:
    """Return what a text says. The user's `rule`, if any, may tell what a grid's marks mean."""
    text = surroundings.without_markup(text, holds_pattern)
    if document := _read_strict(text) or source_code.read(text, rule, threshold):
        return document
    text = surroundings.with_signature_as_comments(text, holds_pattern)
    if threshold is not None:
        return levels.read(text, threshold)
    if states.recognizes(text, rule):
        return states.read(text, rule)
    if grid.recognizes(text):
        return grid.read(text)
    if not coordinates.recognizes(text) and (quoted := surroundings.rle_in_prose(text)):
        return rle.read(quoted)
    return coordinates.read(text)


def holds_pattern(text: str) -> bool:
    sample = text[:SAMPLE]
    readers = (rle, source_code, grid, coordinates, states)
    return bool(strict.find(sample)) or any(reader.recognizes(sample) for reader in readers)


def _read_strict(text: str) -> Document | None:
    """Read a strict format that stands under a title or comments."""
    if rle.recognizes(text):
        above = rle.above_header(text)
        if grid.recognizes(above):
            header_line = above.count("\n") + 1
            warn(f"the RLE from line {header_line} is read, and not the drawing above it")
        return rle.read(text)
    if not (found := strict.find(text)):
        return None
    heading = surroundings.without_ruled_lines(found.above)
    if holds_pattern(heading):
        return None
    return surroundings.with_heading(found.read(text), heading)
