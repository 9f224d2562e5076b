"""Pattern files: telling their format by content, reading and writing. Knows no engine."""

import re
from importlib import import_module
from types import ModuleType

from golrec.formats import picture
from golrec.formats.decoding import decoded, normalized, unzipped
from golrec.formats.document import Document
from golrec.formats.surroundings import SAMPLE, with_signature_as_comments, without_markup
from golrec.util.errors import InputError

# The tables name modules, so that a file waits only for those that it needs.
# These formats say what they are. The first that recognizes the text reads it.
_DECLARED = ("macrocell", "apgcode", "rle", "mcell", "lif")
_INFORMAL = ("literal", "grid", "pairs")
WRITERS = {".rle": "rle", ".cells": "grid", ".lif": "lif", ".txt": "pairs", ".mc": "macrocell"}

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


def _module(name: str) -> ModuleType:
    return import_module(f"golrec.formats.{name}")


def write(document: Document, extension: str) -> str:
    text: str = _module(WRITERS[extension]).write(document)
    return text


def read(data: bytes, columns: int | None = None, invert: bool = False) -> Document:
    """A file's pattern. Only a picture can be scaled to `columns` cells across, or inverted."""
    if not data.startswith((b"PK\3\4", b"PK\5\6")):
        return _read_file(data, columns, invert)
    from golrec.formats.archive import unpacked

    data, rules = unpacked(data, _starts_pattern)
    return _read_file(data, columns, invert)._replace(rule_folders=(rules,))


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
    for module in map(_module, _DECLARED):
        if module.recognizes(text):
            declared: Document = module.read(text)
            return declared
    return _read_informal(text)


def _read_informal(text: str) -> Document:
    from golrec.formats import grid, literal, pairs, rle

    if document := literal.read(text):
        return document
    text = with_signature_as_comments(text, _holds_pattern)
    if grid.recognizes(text):
        return grid.read(text)
    if "$" in text and not pairs.recognizes(text) and (quoted := rle.in_prose(text)):
        return rle.read(quoted)
    return pairs.read(text)


def _holds_pattern(text: str) -> bool:
    modules = map(_module, (*_DECLARED, *_INFORMAL))
    return any(module.recognizes(text[:SAMPLE]) for module in modules)
