"""Pattern files: telling their format by content, reading and writing. Knows no engine."""

import re
from collections.abc import Callable

from golrec.formats import apgcode, grid, lif, literal, macrocell, pairs, picture, rle
from golrec.formats.decoding import decoded, normalized, unzipped
from golrec.formats.document import Document
from golrec.formats.surroundings import SAMPLE, without_markup
from golrec.util.errors import InputError

# These formats say what they are. The first that recognizes the text reads it.
_READERS = (
    (macrocell.recognizes, macrocell.read),
    (apgcode.recognizes, apgcode.read),
    (rle.recognizes, rle.read),
    (lif.recognizes, lif.read),
)

WRITERS: dict[str, Callable[[Document], str]] = {
    ".rle": rle.write,
    ".cells": grid.write,
    ".lif": lif.write,
    ".txt": pairs.write,
    ".mc": macrocell.write,
}

_NOT_PATTERNS = {
    r"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or save the sheet as CSV",
    r"%PDF": "a PDF document, not a pattern",
    r"(?i)\ufeff?\s*+<(!doctype|html|head|body|\?xml|!--)": (
        "a web page, not a pattern; download the raw file"
    ),
    r"#MCell": "an MCell file, which is not supported; save it from Golly as RLE",
    r"@RULE": "a rule table, not a pattern",
    r"(?s)(?=.{0,5000}\bgolly\b)(--|local |#!|import |from )": "a script, not a pattern",
    r"version https://git-lfs": "a Git LFS pointer, not a pattern; run git lfs pull",
}


def read(data: bytes, columns: int | None = None, invert: bool = False) -> Document:
    """A file's pattern. Only a picture can be scaled to `columns` cells across, or inverted."""
    data = unzipped(data)
    if picture.recognizes(data):
        return picture.read(data, columns, invert)
    document = read_text(decoded(data))
    refuse_scaling(columns, invert)
    return document


def refuse_scaling(columns: int | None, invert: bool) -> None:
    if columns is not None or invert:
        flag = "--invert" if columns is None else "--columns"
        raise InputError(f"{flag} is for a picture or text:WORDS, and this is no picture")


def read_text(text: str) -> Document:
    for signature, what in _NOT_PATTERNS.items():
        if re.match(signature, text):
            raise InputError(f"this is {what}")
    text = without_markup(normalized(text), _holds_pattern)
    for recognizes, reader in _READERS:
        if recognizes(text):
            return reader(text)
    if document := literal.read(text):
        return document
    if grid.recognizes(text):
        return grid.read(text)
    if "$" in text and not pairs.recognizes(text) and (quoted := rle.in_prose(text)):
        return rle.read(quoted)
    return pairs.read(text)


def _holds_pattern(text: str) -> bool:
    tests = [*(test for test, _ in _READERS), literal.recognizes, grid.recognizes, pairs.recognizes]
    return any(recognizes(text[:SAMPLE]) for recognizes in tests)
