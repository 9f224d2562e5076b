"""Pattern files: telling their format by content, reading and writing. Knows no engine."""

import re

from golrec.formats import apgcode, dblife, lif, macrocell, mcell, rle
from golrec.formats.decoding import decoded, normalized, unzipped
from golrec.formats.document import JPEG_SIGNATURE, Document
from golrec.formats.informal import coordinates, grid, prose, source_code, states
from golrec.util.errors import InputError

# These formats say what they are. The first that recognizes the text reads it.
_SPECIFIED = (macrocell, apgcode, rle, mcell, lif, dblife)
_INFORMAL = (source_code, grid, coordinates)
WRITERS = {
    ".rle": rle.write,
    ".cells": grid.write,
    ".lif": lif.write,
    ".txt": coordinates.write,
    ".mc": macrocell.write,
}
_PICTURE_SIGNATURES = (b"\x89PNG\r\n", b"GIF87a", b"GIF89a", JPEG_SIGNATURE)
_NOT_PATTERNS = {
    r"PK\x03\x04": "a zip archive, which is read only as a file of its own",
    r"%PDF": "a PDF document, not a pattern",
    r"(?i)\ufeff?\s*+<(!doctype|html|head|body|\?xml|!--)": (
        "a web page, not a pattern; download the raw file"
    ),
    r"@RULE": "a rule file, not a pattern; give it with --rule",
    r"(?s)(?=.{0,5000}\bgolly\b)(--|local |#!|import |from )": "a script, not a pattern",
    r"version https://git-lfs": "a Git LFS pointer, not a pattern; run git lfs pull",
}


def write(document: Document, extension: str) -> str:
    return WRITERS[extension](document)


def read(
    data: bytes, columns: int | None = None, invert: bool = False, rule: str | None = None
) -> Document:
    """Return what a file says. The user's `rule` may tell what the marks in a grid mean."""
    if not data.startswith((b"PK\3\4", b"PK\5\6")):
        return _read_file(data, columns, invert, rule)
    from golrec.formats.archive import unpacked  # which imports zipfile

    data, rules = unpacked(data, _starts_pattern)
    return _read_file(data, columns, invert, rule)._replace(rule_folders=(rules,))


def _starts_pattern(start: bytes) -> bool:
    try:
        return _holds_pattern(normalized(decoded(start)))
    except InputError:
        return False


def _read_file(data: bytes, columns: int | None, invert: bool, rule: str | None) -> Document:
    data = unzipped(data)
    if data.startswith(_PICTURE_SIGNATURES) or (data.startswith(b"BM") and data[6:10] == bytes(4)):
        from golrec.formats import picture  # which imports Pillow

        return picture.read(data, columns, invert)
    return unscaled(read_text(decoded(data), rule), columns, invert)


def unscaled(document: Document, columns: int | None, invert: bool) -> Document:
    """Return what is no picture. It cannot be scaled to `columns`, and only a grid inverted."""
    if columns is not None:
        raise InputError("--columns is for a picture or text:WORDS, and this is no picture")
    if document.grid:
        return grid.inverted(document, invert)
    if invert:
        raise InputError(
            "--invert is for a picture, text:WORDS or a grid of two states, and this is none"
        )
    return document


def read_text(text: str, rule: str | None = None) -> Document:
    for signature, what in _NOT_PATTERNS.items():
        if re.match(signature, text):
            raise InputError(f"this is {what}")
    text = prose.without_markup(normalized(text), _holds_pattern)
    for module in _SPECIFIED:
        if module.recognizes(text):
            document: Document = module.read(text)
            return document
    return states.read(text, rule or "") or _read_informal(text)


def _read_informal(text: str) -> Document:
    if document := source_code.read(text):
        return document
    text = prose.with_signature_as_comments(text, _holds_pattern)
    if grid.recognizes(text):
        return grid.read(text)
    if "$" in text and not coordinates.recognizes(text) and (quoted := rle.in_prose(text)):
        return rle.read(quoted)
    return coordinates.read(text)


def _holds_pattern(text: str) -> bool:
    modules = (*_SPECIFIED, *_INFORMAL, states)
    return any(module.recognizes(text[: prose.SAMPLE]) for module in modules)
