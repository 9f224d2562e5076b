"""Pattern files: telling their format by content, reading and writing. Knows no engine."""

import re
from collections.abc import Callable

from golrec.formats import apgcode, grid, lif, macrocell, pairs, picture, rle
from golrec.formats.decoding import decoded, unzipped
from golrec.formats.document import Document
from golrec.util.errors import InputError

# The first that recognizes the text reads it; the coordinate list takes whatever is left.
_READERS = (
    (macrocell.recognizes, macrocell.read),
    (apgcode.recognizes, apgcode.read),
    (rle.recognizes, rle.read),
    (lif.recognizes, lif.read),
    (grid.recognizes, grid.read),
)

WRITERS: dict[str, Callable[[Document], str]] = {
    ".rle": rle.write,
    ".cells": grid.write,
    ".lif": lif.write,
    ".txt": pairs.write,
    ".mc": macrocell.write,
}

_NOT_PATTERNS = {
    rb"PK\x03\x04": "a zip archive or a spreadsheet; unpack it, or save the sheet as CSV",
    rb"%PDF": "a PDF document, not a pattern",
    rb"(?i)(\xef\xbb\xbf)?\s*+<(!doctype|html|head|body|\?xml|!--)": (
        "a web page, not a pattern; download the raw file"
    ),
    rb"#MCell": "an MCell file, which is not supported; save it from Golly as RLE",
    rb"@RULE": "a rule table, not a pattern",
    rb"(?s)(?=.{0,5000}\bgolly\b)(--|local |#!|import |from )": "a script, not a pattern",
    rb"version https://git-lfs": "a Git LFS pointer, not a pattern; run git lfs pull",
}


def read(data: bytes) -> Document:
    data = unzipped(data)
    for signature, what in _NOT_PATTERNS.items():
        if re.match(signature, data):
            raise InputError(f"this is {what}")
    if picture.recognizes(data):
        return picture.read(data)
    text = decoded(data)
    if "```" in text:  # as pasted from Markdown
        text = re.sub(r"(?m)^```\w*$", "", text)
    return next((reader for accepts, reader in _READERS if accepts(text)), pairs.read)(text)
