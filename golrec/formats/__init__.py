"""Pattern files: telling their format by content, reading and writing. Knows no engine."""

import re
from collections.abc import Callable
from dataclasses import replace

from golrec.formats import apgcode, grid, lif, literal, macrocell, pairs, picture, rle
from golrec.formats.decoding import decoded, normalized, unzipped
from golrec.formats.document import Document
from golrec.formats.surroundings import SAMPLE, without_markup
from golrec.util.errors import InputError


def _is_mcell(text: str) -> bool:
    return bool(re.search(r"(?im)^[ \t]*+#MCell(?: *+[0-9.]++)?[ \t]*+$", text[:SAMPLE]))


def _read_mcell(text: str) -> Document:
    from golrec.formats import mcell  # it is rare, and start-up is kept short

    return mcell.read(text)


# These formats say what they are. The first that recognizes the text reads it.
_READERS = (
    (macrocell.recognizes, macrocell.read),
    (apgcode.recognizes, apgcode.read),
    (rle.recognizes, rle.read),
    (_is_mcell, _read_mcell),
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
    r"PK\x03\x04": "a zip archive, which is read only as a file of its own",
    r"%PDF": "a PDF document, not a pattern",
    r"(?i)\ufeff?\s*+<(!doctype|html|head|body|\?xml|!--)": (
        "a web page, not a pattern; download the raw file"
    ),
    r"@RULE": "a rule file, not a pattern; give it with --rule",
    r"(?s)(?=.{0,5000}\bgolly\b)(--|local |#!|import |from )": "a script, not a pattern",
    r"version https://git-lfs": "a Git LFS pointer, not a pattern; run git lfs pull",
}


def read(data: bytes, columns: int | None = None, invert: bool = False) -> Document:
    """A file's pattern. Only a picture can be scaled to `columns` cells across, or inverted."""
    if not data.startswith((b"PK\3\4", b"PK\5\6")):
        return _read_file(data, columns, invert)
    from golrec.formats.archive import unpacked

    data, rules = unpacked(data, _starts_pattern)
    return replace(_read_file(data, columns, invert), rule_folders=(rules,))


def _starts_pattern(start: bytes) -> bool:
    try:
        return _holds_pattern(normalized(decoded(start)))
    except InputError:
        return False


def _read_file(data: bytes, columns: int | None, invert: bool) -> Document:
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
