"""From a PATTERN, in any of its forms but a scene, to what it says."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from golrec import formats
from golrec.formats import apgcode, rle
from golrec.formats.decoding import read_bytes
from golrec.formats.document import Credits, Document
from golrec.formats.library import built_in
from golrec.life.cells import NO_CELLS, Cells
from golrec.scene.options import WorldOptions
from golrec.scene.tables import blaming
from golrec.util import limits
from golrec.util.arrays import Array
from golrec.util.confinement import check_readable, is_confined
from golrec.util.errors import InputError, did_you_mean, warn
from golrec.util.files import reason
from golrec.util.text import excerpt

_WORDS = "text:"
_NAMED = {"random": "Random soup", "empty": "Empty"}
_SCRIPT = re.compile(r"\[\[\s.*?\s\]\]")


def read_document(
    source: Any, folder: Path, options: WorldOptions, font: str | None
) -> tuple[Document, Path | None]:
    """With the file that it came from. A relative path starts from `folder`."""
    if isinstance(source, Document):
        return _unscaled(source, options), None
    if isinstance(source, np.ndarray):
        return _unscaled(_from_array(source), options), None
    if isinstance(source, list | tuple | set | frozenset):
        return _unscaled(_from_lists(list(source)), options), None
    text = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if not isinstance(text, str):
        kinds = "text, a path, a list of cells or a 2-D array"
        raise InputError(f"a pattern is {kinds}, not {type(source).__name__}")
    path = locate(text, folder)
    with blaming(label_of(text, path)):
        document = _read(text, path, options, font)
    if _SCRIPT.search(" ".join(document.credits.comments)):
        warn("the pattern has a LifeViewer script, which is not followed; a scene can do the like")
    name = document.credits.name or (stem_of(path) if path else "")
    folders = (*document.rule_folders, path.parent if path else folder)
    credits = replace(document.credits, name=name)
    return replace(document, credits=credits, rule_folders=folders), path


def label_of(text: str, path: Path | None) -> str:
    return "standard input" if text == "-" else text if path else excerpt(text)


def stem_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def locate(text: str, folder: Path = Path()) -> Path | None:
    """The file that a PATTERN names, or None if it is one of the other kinds."""
    path = folder / text
    if text == "-":
        if is_confined():
            raise InputError("standard input cannot be read here")
        return None
    if is_confined() and (os.path.exists(path) or not is_literal(text)):
        check_readable(path)
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    library = built_in()
    stem, extension = os.path.splitext(text.lower())
    if stem in library and (not extension or extension in formats.WRITERS):
        if extension:
            warn(f"there is no file {text} here, so the built-in {stem} is used")
        return library[stem]
    if is_literal(text):
        return None
    if text and os.path.isdir(path):
        raise InputError(f"{text} is a folder, not a pattern")
    beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    if os.path.dirname(text):
        raise InputError(f"there is no file {excerpt(text, 200)}{did_you_mean(path.name, beside)}")
    hint = did_you_mean(stem, [*library, *_NAMED]) or did_you_mean(text, beside)
    raise InputError(
        f"there is no file or built-in pattern {excerpt(text, 200)}{hint or '; see golrec list'}"
    )


def is_literal(text: str) -> bool:
    """Whether a PATTERN says itself what it is, and names no file."""
    if text in _NAMED or text.startswith(_WORDS) or "\n" in text or apgcode.recognizes(text):
        return True
    return rle.recognizes(text) or bool(re.fullmatch(r"[^/]*[!$][^/.]*", text))


def _read(text: str, path: Path | None, options: WorldOptions, font: str | None) -> Document:
    scaling = options.columns, options.invert
    try:
        if path and path in built_in().values():  # known to be UTF-8, which spares a decoder
            return _unscaled(formats.read_text(path.read_text(encoding="utf-8")), options)
        if path:
            with path.open("rb") as file:
                return formats.read(read_bytes(file), *scaling)
        if text == "-":
            if sys.stdin is None:
                raise InputError("it is closed")
            return formats.read(read_bytes(sys.stdin.buffer), *scaling)
    except OSError as error:
        raise InputError(f"cannot be read: {reason(error)}") from None
    if text.startswith(_WORDS):
        from golrec.formats import words

        return words.read(text.removeprefix(_WORDS), font, *scaling)
    if text in _NAMED:
        return _unscaled(Document(text, NO_CELLS, credits=Credits(_NAMED[text])), options)
    is_rle = "\n" not in text and not apgcode.recognizes(text)
    return _unscaled(rle.read(text) if is_rle else formats.read_text(text), options)


def _unscaled(document: Document, options: WorldOptions) -> Document:
    formats.refuse_scaling(options.columns, options.invert)
    return document


def _from_array(array: Array) -> Document:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(f"an array must be 2-D and numeric, not {array.ndim}-D of {array.dtype}")
    if not ((array >= 0) & (array <= 255) & (array == np.floor(array))).all():
        raise InputError("an array must hold whole states from 0 to 255; try `array != 0`")
    return Document("array", Cells.from_grid(array))


def _from_lists(rows: list[Any]) -> Document:
    """Pairs in tuples are cells, and lists are the rows of a grid, unless they cannot be."""
    if not rows:
        return Document("cells", NO_CELLS)
    try:
        array = np.array(rows)
    except (ValueError, TypeError):
        raise InputError("the cells must all be pairs, or the rows all of one length") from None
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind == "b":
        return _from_array(array)
    if array.dtype.kind not in "iuf" or not (np.isfinite(array) & (array == np.floor(array))).all():
        raise InputError("a cell is two whole numbers within ±10^18")
    if not all(isinstance(row, tuple) for row in rows) and np.isin(array, (0, 1)).all():
        if len(np.unique(array, axis=0)) == len(array):
            warn("these lists are read as the rows of a grid; for cells, give (x, y) tuples")
        return _from_array(array)
    limits.check_coordinate(max(-int(array.min()), int(array.max())))
    return Document("cells", Cells.alive(*array.T).in_reading_order())
