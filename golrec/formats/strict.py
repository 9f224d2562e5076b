"""The formats that say what they are, and the lines by which they are told.

A reader is imported only when a file needs it.
"""

import re
from importlib import import_module
from typing import NamedTuple

from golrec.formats import rle
from golrec.formats.document import Document
from golrec.formats.text import SAMPLE

_DBLIFE_COMMANDS = r"(?:[0-9]*+[hjkl])*+@!?(?<!^@)"
_DBLIFE_COUNTED_ROW = r"(?=.*O)(?=.*[2-9]|.*10)(?:[0-9]*+[.O])*+"

# A reader's module, a file's first line and, where that could be any comment, a later line.
_FORMATS = (
    ("macrocell", r"\[M2\]", ""),
    ("apgcode", r"x[spq][0-9]{1,9}_[0-9a-z]++\s*+\Z", ""),
    ("mcell", r"(?i:#MCell)(?: *+[0-9.]++)?[ \t]*+$", ""),
    ("lif", r"#[ \t]*+(?i:Life) +1\.05", ""),
    ("informal.life106", r"#[ \t]*+(?i:Life) +1\.06", ""),
    ("lif", "#", r"#P +\S+ +\S+ *\n[.*]+ *$"),
    ("dblife", "!", rf"(?:{_DBLIFE_COMMANDS}|{_DBLIFE_COUNTED_ROW}) *+$"),
)


class Found(NamedTuple):
    """A pattern in a strict format, within a text."""

    module: str
    above: str  # the lines before it, which are no part of the format

    def read(self, text: str) -> Document:
        blank_lines = "\n" * self.above.count("\n")  # they keep the numbers of the others true
        reader = import_module(f"golrec.formats.{self.module}")
        document: Document = reader.read(blank_lines + text[len(self.above) :])
        return document


def find(text: str) -> Found | None:
    """Return where a text has a pattern in a strict format. RLE is told by `rle` itself."""
    for module, first_line, later_line in _FORMATS:
        first = re.compile(rf"(?m)^[^\S\n]*+{first_line}").search(text, 0, SAMPLE)
        if first and re.compile(f"(?m)^{later_line}").search(text, first.start(), SAMPLE):
            return Found(module, text[: first.start()])
    return None


def read(text: str) -> Document | None:
    """Read a text that holds a strict format and nothing above it. Return None for any other."""
    if rle.recognizes(text[:SAMPLE]):
        return None if rle.above_header(text).strip() else rle.read(text)
    found = find(text)
    return found.read(text) if found and not found.above.strip() else None
