"""From a PATTERN, in any of its forms but a scene, to what it says."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TextIO

from golrec import formats
from golrec.formats import apgcode, rle
from golrec.formats.decoding import read_bytes
from golrec.formats.document import Document
from golrec.formats.generated import read_python_data, read_words
from golrec.formats.library import built_in, nearest_name
from golrec.life.cells import NO_CELLS
from golrec.life.pattern import Credits
from golrec.scene.options import WorldOptions
from golrec.util.errors import InputError, blaming, did_you_mean, error_context, warn
from golrec.util.files import check_readable, failing_as, is_confined
from golrec.util.origins import Origin
from golrec.util.text import excerpt, plain

_WORDS, FRAMES = "text:", "frames:"
_NAMED = {"random": "Random soup", "empty": "Empty"}
_SCRIPT = re.compile(r"\[\[\s.*?\s\]\]")


class Fetched(str):
    """An address, with the bytes that were read from there."""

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
        return _read(source, None, options, font), None
    path = locate(text, folder)
    with blaming(Origin(str(path))) if path else reading_without_a_file(text):
        document = _read(text, path, options, font)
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
        if text.startswith(FRAMES):
            return True
        if is_address(text) or not text.lower().endswith(".npy"):
            return False
        from golrec.clips.files import mapped

        path = locate(text, folder) or folder
        with blaming(Origin(str(path))):
            return mapped(path).ndim > 2
    if isinstance(source, list | tuple) and source and not isinstance(source, Document):
        return _is_frame(source[0])
    is_collected = hasattr(source, "_spool")  # a Clip, whose module a pattern need not wait for
    return is_collected or isinstance(source, Iterator) or getattr(source, "ndim", 0) == 3


def _is_frame(item: Any) -> bool:
    """Whether the first item of a list is a frame, and not a row or a cell of one pattern."""
    if isinstance(item, str):
        return "\n" in item.strip()
    if isinstance(item, list | tuple):
        if item and isinstance(item[0], str):
            return len(item[0]) > 1
        return not item or hasattr(item[0], "__len__")
    return getattr(item, "ndim", 2) >= 2 and not isinstance(item, int | float)


def label_of(text: str, path: Path | None) -> str:
    if text == "-":
        return "standard input"
    return text if path or built_in(text) or is_address(text) else excerpt(text)


def is_address(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def stem_of_address(text: str) -> str:
    """Return the stem of the file or page that an address names; nothing for another PATTERN."""
    if not is_address(text):
        return ""
    from urllib.parse import unquote

    return stem_of(Path(plain(unquote(re.split("[?#]", text)[0]))))


@contextmanager
def reading_without_a_file(text: str) -> Iterator[None]:
    """Name a PATTERN in the block's errors, and the built-in one that an address may be about."""
    try:
        with error_context(label_of(text, None)):
            yield
    except InputError as error:
        error.cause += _on_the_built_in(stem_of_address(text))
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
    if built_in(text) or is_literal(text):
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
    if text in _NAMED or text.startswith((_WORDS, FRAMES)) or "\n" in text:
        return True
    is_bare_rle = re.fullmatch(r"[^/]*[!$][^/.]*", text)
    return bool(is_bare_rle) or rle.recognizes(text) or apgcode.recognizes(text)


def _read(source: Any, path: Path | None, options: WorldOptions, font: str | None) -> Document:
    scaling = options.columns, options.invert
    threshold = None if options.threshold is None else float(options.threshold)
    if not isinstance(source, str):
        document = source if isinstance(source, Document) else read_python_data(source, threshold)
    elif path and path.suffix.lower() == ".npy":
        from golrec.clips.files import mapped

        document = read_python_data(mapped(path), threshold)
    elif path or source == "-" or isinstance(source, Fetched):
        return formats.read(_bytes_of(source, path), *scaling, options.rule, threshold)
    elif pattern := built_in(source):
        if os.path.splitext(source.lower())[1] in formats.WRITERS:
            warn(f"there is no file {source} here, so the built-in {pattern.short_name} is used")
        document = pattern.document()
    elif source.startswith(_WORDS):
        return read_words(source.removeprefix(_WORDS), font, *scaling)
    elif source in _NAMED:
        document = Document(source, NO_CELLS, credits=Credits(_NAMED[source]))
    elif "\n" in source or apgcode.recognizes(source):
        document = formats.read_text(source, options.rule, threshold)
    else:
        document = rle.read(source)
    return formats.unscaled(document, *scaling)


def _bytes_of(text: str, path: Path | None) -> bytes:
    """Return what is in a file, at an address, or else on standard input."""
    with failing_as("cannot be read"):
        if path:
            with path.open("rb") as file:
                return read_bytes(file)
        return text.data if isinstance(text, Fetched) else _piped(sys.stdin)


@lru_cache(maxsize=1)  # several panels may show it, and it can be read only once
def _piped(stdin: TextIO | None) -> bytes:
    if stdin is None or stdin.closed:
        raise InputError("it is closed")
    try:
        return read_bytes(stdin.buffer)
    except InputError:
        stdin.close()  # or a preview would take the rest for the whole
        raise
