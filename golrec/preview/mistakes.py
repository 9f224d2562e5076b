"""An error as the page shows it: with its file, and the text of its line."""

from contextlib import suppress
from typing import NamedTuple

from golrec.util import limits
from golrec.util.errors import GolrecError
from golrec.util.text import plain

_LONGEST_SHOWN = 200  # characters of a line


class Mistake(NamedTuple):
    """What is wrong, and where."""

    cause: str
    file: str = ""
    line: int = 0
    text: str = ""  # of that line


def located(error: GolrecError) -> Mistake:
    origin = error.origin
    if not (origin and origin.name):
        return Mistake(str(error))
    cause, line = ": ".join([*origin.tables, error.cause]), origin.line or error.line
    lines = (origin.toml or _text_of(origin.name)).split("\n")
    text = lines[line - 1] if 0 < line <= len(lines) else ""
    return Mistake(cause, origin.name, line, plain(text[:_LONGEST_SHOWN]).strip())


def _text_of(path: str) -> str:
    with suppress(OSError), open(path, "rb") as stream:
        return stream.read(limits.FILE_BYTES).decode("utf-8-sig", "replace")
    return ""
