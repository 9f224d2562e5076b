"""From a file's bytes to text, whatever it was zipped or encoded with."""

import codecs
import gzip
import io
import zlib
from typing import BinaryIO

from golrec.util import limits
from golrec.util.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_RESPELLED = (("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"), ("\ufeff", ""), ("\xa0", " "))


def read_bytes(stream: BinaryIO | gzip.GzipFile) -> bytes:
    data = stream.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"the file is past the limit of {limits.FILE_BYTES:,} bytes, unzipped")
    return data


def unzipped(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return read_bytes(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged or cut short ({error})") from None


def decoded(data: bytes) -> str:
    """Text whose lines end in a bare newline."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    if "\0" in text:
        raise InputError("this is a binary file, not a pattern or a PNG, GIF, BMP or JPEG picture")
    for spelling, meaning in _RESPELLED:
        text = text.replace(spelling, meaning)
    return text.removesuffix("\x1a")  # the end-of-file mark of DOS editors


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    if start[1::2].count(0) > len(start) // 4:
        return "utf-16-le"
    return "utf-16-be" if start[::2].count(0) > len(start) // 4 else "utf-8"
