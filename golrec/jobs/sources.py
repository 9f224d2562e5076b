"""From a PATTERN, in any of its forms but a scene, to what it says."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from golrec import formats
from golrec.formats import apgcode, rle
from golrec.formats.decoding import read_bytes
from golrec.formats.document import Document
from golrec.formats.generated import read_python_data, read_words
from golrec.formats.library import built_in, is_built_in, nearest_name
from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Credits
from golrec.scene.options import WorldOptions
from golrec.util.errors import InputError, blaming, did_you_mean, error_context, warn
from golrec.util.files import check_readable, is_confined, reason
from golrec.util.origins import Origin
from golrec.util.text import excerpt, plain

_WORDS, FRAMES = "text:", "frames:"
_NAMED = {"random": "Random soup", "empty": "Empty"}
_SCRIPT = re.compile(r"\[\[\s.*?\s\]\]")


class Fetched(str):
    """An address or `-`, with the bytes that were read from there."""

    data: bytes

    def __new__(cls, text: str, data: bytes) -> Fetched:
        fetched = super().__new__(cls, text)
        fetched.data = data
        return fetched


def read_document(
    source: Any, folder: Path, options: WorldOptions, font: str | None
) -> tuple[Document, Path | None]:
    """Return what a PATTERN says, and its file. A relative path starts from `folder`."""
    text = os.fspath(source) if isinstance(source, str | os.PathLike) else None
    if not isinstance(text, str):
        is_read = isinstance(source, Document)
        document = source if is_read else read_python_data(source, _threshold(options))
        return _checked(_unscaled(document, options), options), None
    path = locate(text, folder)
    with _naming_in_errors(text, path):
        document = _checked(_read(text, path, options, font), options)
    if _SCRIPT.search(" ".join(document.credits.comments)):
        warn("the pattern has a LifeViewer script, which is not followed; a scene can do the like")
    name = document.credits.name or (stem_of(path) if path else stem_of_address(text))
    folders = (*document.rule_folders, path.parent if path else folder)
    credits = replace(document.credits, name=name)
    return document._replace(credits=credits, rule_folders=folders), path


def is_clip(source: Any, folder: Path) -> bool:
    """Whether what is given as a PATTERN is frames."""
    if isinstance(source, str | os.PathLike):
        text = str(source)
        if text.startswith(FRAMES) or not text.lower().endswith(".npy"):
            return text.startswith(FRAMES)
        from golrec.clips.files import mapped

        path = locate(text, folder) or folder
        with blaming(Origin(str(path))):
            return mapped(path).ndim > 2
    if isinstance(source, list | tuple) and source and not isinstance(source, Document):
        return _is_frame(source[0])
    return (
        isinstance(source, Iterator) or hasattr(source, "_spool") or getattr(source, "ndim", 0) == 3
    )


def _is_frame(item: Any) -> bool:
    """Whether the first item of a list is a frame, and not a row or a cell of one pattern."""
    if isinstance(item, str):
        return "\n" in item.strip()
    if isinstance(item, list | tuple):
        if item and isinstance(item[0], str):
            return len(item[0]) > 1
        return not item or hasattr(item[0], "__len__")
    return getattr(item, "ndim", 2) >= 2 and not isinstance(item, int | float)


def _naming_in_errors(text: str, path: Path | None) -> AbstractContextManager[None]:
    if path:
        return blaming(Origin(str(path)))
    return reading_address(text) if is_address(text) else error_context(label_of(text, path))


def label_of(text: str, path: Path | None) -> str:
    if text == "-":
        return "standard input"
    return text if path or is_built_in(text) or is_address(text) else excerpt(text)


def is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def stem_of_address(text: str) -> str:
    """Return the stem of the file or page that an address names; nothing for another PATTERN."""
    if not is_address(text):
        return ""
    from urllib.parse import unquote

    return stem_of(Path(plain(unquote(re.split("[?#]", text)[0]))))


@contextmanager
def reading_address(address: str) -> Iterator[None]:
    """Name an address in the block's errors, and the built-in pattern that it may be about."""
    try:
        with error_context(address):
            yield
    except InputError as error:
        error.cause += _on_the_built_in(stem_of_address(address))
        raise


def _on_the_built_in(stem: str) -> str:
    pattern = built_in(stem)
    return f"; or give the built-in name, {pattern.short_name}" if pattern else ""


def stem_of(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def locate(text: str, folder: Path = Path()) -> Path | None:
    """Return the file that a PATTERN names, or None if it is one of the other kinds."""
    path = folder / text
    if text == "-":
        if is_confined():
            raise InputError("standard input cannot be read here")
        return None
    if isinstance(text, Fetched):
        return None
    if is_address(text):
        raise InputError("only the command line reads an address; save its pattern as a file")
    if os.path.exists(path) or not is_literal(text):
        check_readable(path)
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    if is_built_in(text) or is_literal(text):
        return None
    if text and os.path.isdir(path):
        example = Path(text, "*.rle")
        raise InputError(f"{text} is a folder, not a pattern; name its files, as in {example}")
    beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
    if os.path.dirname(text):
        hint = did_you_mean(path.name, beside) or _on_the_built_in(path.stem)
        raise InputError(f"there is no file {excerpt(text, 200)}{hint}")
    raise InputError(
        f"there is no file or built-in pattern {excerpt(text, 200)}{_advice(text, beside)}"
    )


def is_pattern(text: str) -> bool:
    """Whether a word of the command line names any pattern."""
    try:
        locate(text)
    except InputError:
        return False
    return True


def _advice(text: str, files: list[str]) -> str:
    """Return what to try for a PATTERN that names nothing."""
    stem, extension = os.path.splitext(text)
    near_file, near_name = did_you_mean(text, files), nearest_name(stem)
    if near_file and (extension or not near_name):
        return near_file
    if near_word := did_you_mean(stem, _NAMED):
        return near_word
    if near_name:
        return f"; did you mean {near_name}? See golrec list"
    return "; see golrec list" if extension else "; see golrec list, or give text:WORDS for words"


def is_literal(text: str) -> bool:
    """Whether a PATTERN says itself what it is, and names no file."""
    if (
        text in _NAMED
        or text.startswith((_WORDS, FRAMES))
        or "\n" in text
        or apgcode.recognizes(text)
    ):
        return True
    return rle.recognizes(text) or bool(re.fullmatch(r"[^/]*[!$][^/.]*", text))


def _read(text: str, path: Path | None, options: WorldOptions, font: str | None) -> Document:
    scaling = options.columns, options.invert
    if path and path.suffix.lower() == ".npy":
        from golrec.clips.files import mapped

        return _unscaled(read_python_data(mapped(path), _threshold(options)), options)
    if (data := _bytes_of(text, path)) is not None:
        return formats.read(data, *scaling, options.rule, _threshold(options))
    if pattern := built_in(text):
        if os.path.splitext(text.lower())[1] in formats.WRITERS:
            warn(f"there is no file {text} here, so the built-in {pattern.short_name} is used")
        return _unscaled(pattern.document(), options)
    if text.startswith(_WORDS):
        return read_words(text.removeprefix(_WORDS), font, *scaling)
    if text in _NAMED:
        return _unscaled(Document(text, NO_CELLS, credits=Credits(_NAMED[text])), options)
    is_rle = "\n" not in text and not apgcode.recognizes(text)
    document = (
        rle.read(text) if is_rle else formats.read_text(text, options.rule, _threshold(options))
    )
    return _unscaled(document, options)


def _bytes_of(text: str, path: Path | None) -> bytes | None:
    """Return what is in a PATTERN's file or stream, if it has one."""
    if isinstance(text, Fetched):
        return text.data
    try:
        if path:
            with path.open("rb") as file:
                return read_bytes(file)
        if text == "-" and sys.stdin is None:
            raise InputError("it is closed")
        return read_bytes(sys.stdin.buffer) if text == "-" else None
    except OSError as error:
        raise InputError(f"cannot be read: {reason(error)}") from None


def standard_input() -> Fetched:
    """Read it to its end, so that it can serve as a PATTERN more than once."""
    with _naming_in_errors("-", locate("-")):
        return Fetched("-", _bytes_of("-", None) or b"")


def _threshold(options: WorldOptions) -> float | None:
    return None if options.threshold is None else float(options.threshold)


def _checked(document: Document, options: WorldOptions) -> Document:
    if options.threshold is not None and not document.matrix:
        raise InputError("--threshold is for a grid of numbers or an array, and this is none")
    return document


def _unscaled(document: Document, options: WorldOptions) -> Document:
    return formats.unscaled(document, options.columns, options.invert)
