"""From a file's bytes to text, whatever it was zipped or encoded with."""

import io
import re
import zlib
from typing import IO, Any

from golrec.util import limits
from golrec.util.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
# The detector cannot tell UTF-16 without a byte-order mark from UTF-8, so its NULs are padding.
_RESPELLED = {"\0": "", "\r\r\n": "\n", "\r\n": "\n", "\r": "\n", "\ufeff": "", "\xa0": " "}


def read_bytes(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    data = stream.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"the file is past the limit of {limits.FILE_BYTES:,} bytes, unzipped")
    return data


def unzipped(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    import gzip

    try:
        return read_bytes(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged or cut short ({error})") from None


def decoded(data: bytes) -> str:
    return str(_best_match(data) or "")


def encoding_of(data: bytes) -> str:
    match = _best_match(data)
    return match.encoding if match else "utf_8"


def _best_match(data: bytes) -> Any:
    from charset_normalizer import from_bytes  # a built-in pattern is read without it

    # A drawing is not prose: judged by how it reads, a small grid passes for Chinese. So the
    # sample is one byte, and the first encoding that fits the whole file is taken.
    matches = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    )
    return matches.best()


def normalized(text: str) -> str:
    """Return text without invisible padding, whose lines end in a bare newline."""
    if "\0" in text and re.search(r"\0\0|[\1-\10]", text):
        raise InputError("this is a binary file, not a pattern or a PNG, GIF, BMP or JPEG picture")
    for spelling, meaning in _RESPELLED.items():
        if spelling[0] in text:  # a single character is found much sooner
            text = text.replace(spelling, meaning)
    return text.removesuffix("\x1a")  # the end-of-file mark of DOS editors
