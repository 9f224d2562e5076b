"""Pattern files: telling their format by content, reading and writing. Knows no engine."""

import re

from golrec.formats import apgcode, lif, macrocell, mcell, rle
from golrec.formats.decoding import decoded, normalized, unzipped
from golrec.formats.document import JPEG_SIGNATURE, Document
from golrec.formats.informal import coordinates, grid, prose, source_code
from golrec.util.errors import InputError

# These formats say what they are. The first that recognizes the text reads it.
_SPECIFIED = (macrocell, apgcode, rle, mcell, lif)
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


def read(data: bytes, columns: int | None = None, invert: bool = False) -> Document:
    """Return what a file says. Only a picture can be scaled to `columns`, or inverted."""
    if not data.startswith((b"PK\3\4", b"PK\5\6")):
        return _read_file(data, columns, invert)
    from golrec.formats.archive import unpacked  # which imports zipfile

    data, rules = unpacked(data, _starts_pattern)
    return _read_file(data, columns, invert)._replace(rule_folders=(rules,))


def _starts_pattern(start: bytes) -> bool:
    try:
        return _holds_pattern(normalized(decoded(start)))
    except InputError:
        return False


def _read_file(data: bytes, columns: int | None, invert: bool) -> Document:
    data = unzipped(data)
    if data.startswith(_PICTURE_SIGNATURES) or (data.startswith(b"BM") and data[6:10] == bytes(4)):
        from golrec.formats import picture  # which imports Pillow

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
    text = prose.without_markup(normalized(text), _holds_pattern)
    for module in _SPECIFIED:
        if module.recognizes(text):
            document: Document = module.read(text)
            return document
    return _read_informal(text)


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
    return any(module.recognizes(text[: prose.SAMPLE]) for module in (*_SPECIFIED, *_INFORMAL))
