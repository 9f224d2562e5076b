"""Pattern files: telling their format by content, reading and writing. Knows no engine.

A reader or writer is imported only when a file needs it, so that every command starts sooner.
"""

import re
from importlib import import_module

from golrec.formats import strict
from golrec.formats.decoding import decoded, normalized, unzipped
from golrec.formats.document import JPEG_SIGNATURE, Document
from golrec.formats.text import SAMPLE, may_have_markup
from golrec.util.errors import InputError, warn

# The module that writes each extension.
WRITERS = {
    ".rle": "rle",
    ".cells": "plaintext",
    ".lif": "lif",
    ".txt": "informal.coordinates",
    ".mc": "macrocell",
}
_ZIP_SIGNATURES = (b"PK\3\4", b"PK\5\6")
_PICTURE_SIGNATURES = (b"\x89PNG\r\n", b"GIF87a", b"GIF89a", JPEG_SIGNATURE)
# A coordinate list as golrec writes it, which can be nothing else.
_OWN_LIST = re.compile(r"(?:# .*\n)*+(?:\(-?\d++, -?\d++\)\n)++")
_NOT_PATTERNS = {
    r"PK\x03\x04": "a zip archive, which is read only as a file of its own",
    r"%PDF": "a PDF document, not a pattern",
    r"(?i)\ufeff?\s*+<(!doctype|html|head|body|\?xml|!--)": (
        "a web page, not a pattern; download the raw file"
    ),
    r"@RULE": "a rule file, not a pattern; give it with --rule",
    r"(?s)(?=.{0,5000}\bgolly\b)(--|local |#!|import |from )": "a script, not a pattern",
    r"version https://git-lfs": "a Git LFS pointer, not a pattern; run git lfs pull",
    r'\{.*\}\s*\n(#.*\n)*+\[[\d.]++, *"[oimrx]"': "a cast, not a pattern; golrec replay plays it",
    r"\x1b\]7770;": "a file of ANSI frames, not a pattern; golrec replay plays it",
    r"(?s)(?!#[A-Za-z]\s|x\s*=).{0,5000}?\x1b\[(2J|H|1;1H)": (
        "frames for a terminal, not a pattern; give frames:FILE"
    ),
}
# A grid may be a negative if it has this many cells a side, and more than this share is alive.
_THINNEST_NEGATIVE, _CROWDED = 4, 0.7


def write(document: Document, extension: str) -> str:
    text: str = import_module(f"golrec.formats.{WRITERS[extension]}").write(document)
    return text


def read(
    data: bytes,
    columns: int | None = None,
    invert: bool = False,
    rule: str | None = None,
    threshold: float | None = None,
) -> Document:
    """Return what a file says. The user's `rule` may tell what the marks in a grid mean."""
    rule_folders = []
    if data.startswith(_ZIP_SIGNATURES):
        from golrec.formats.archive import unpacked

        data, folder = unpacked(data, _starts_pattern)
        rule_folders.append(folder)
    if is_picture(data := unzipped(data)):
        from golrec.formats import picture

        document = picture.read(data, columns, invert)
    else:
        document = unscaled(read_text(decoded(data), rule, threshold), columns, invert)
    return document._replace(rule_folders=rule_folders)


def _starts_pattern(start: bytes) -> bool:
    from golrec.formats.informal.pipeline import holds_pattern

    try:
        return holds_pattern(normalized(decoded(start)))
    except InputError:
        return False


def is_picture(data: bytes) -> bool:
    is_bmp = data.startswith(b"BM") and data[6:10] == bytes(4)  # words may begin with BM too
    return is_bmp or data.startswith(_PICTURE_SIGNATURES)


def read_text(text: str, rule: str | None = None, threshold: float | None = None) -> Document:
    if len(text) < SAMPLE and _OWN_LIST.fullmatch(text):
        from golrec.formats.informal import coordinates

        return coordinates.read(normalized(text))
    for signature, what in _NOT_PATTERNS.items():
        if re.match(signature, text):
            raise InputError(f"this is {what}")
    text = normalized(text)
    if not may_have_markup(text) and (document := strict.read(text)):
        return document
    from golrec.formats.informal import pipeline

    return pipeline.read(text, rule or "", threshold)


def unscaled(document: Document, columns: int | None, invert: bool) -> Document:
    """Return what is no picture. It cannot be scaled to `columns`, and only a grid inverted."""
    if columns is not None:
        raise InputError("--columns is for a picture or text:WORDS, and this is no picture")
    if invert:
        return document.inverted()
    box = document.grid if document.format == "grid" else None
    is_large = box and min(box.size) >= _THINNEST_NEGATIVE
    if box and is_large and _CROWDED * box.area < document.body.population < box.area:
        warn("most of the grid's cells are alive; if those are the dead ones, give --invert")
    return document
