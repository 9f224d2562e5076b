"""From a text in no strict format to its pattern: peel it, read its rows, decide what they are."""

from golrec.formats import rle, strict
from golrec.formats.document import Document
from golrec.formats.informal import coordinates, grid, prose, source_code, states
from golrec.formats.text import SAMPLE
from golrec.util.errors import warn


def read(text: str, rule: str) -> Document:
    """Return what a text says. The user's `rule`, if any, may tell what a grid's marks mean."""
    text = prose.without_markup(text, holds_pattern)
    if document := _read_strict(text) or states.read(text, rule) or source_code.read(text):
        return document
    text = prose.with_signature_as_comments(text, holds_pattern)
    if grid.recognizes(text):
        return grid.read(text)
    if "$" in text and not coordinates.recognizes(text) and (quoted := rle.in_prose(text)):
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
    found = strict.find(text)
    if not found:
        return None
    heading = prose.without_ruled_lines(found.above)
    if holds_pattern(heading):
        return None
    return prose.with_heading(found.read(text), heading)
