"""The values in JSON or a program's source, whatever its language, each with its key.

All languages write a pattern as a list of rows and nothing deeper. So only such lists are cut out
of the text, with its strings and plain settings, and `json` or `ast` reads them.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

_STRING = r"""(?<!\\)"(?:[^"\\\n]++|\\.)*+"|(?<![\w\\])'(?:[^'\\\n]++|\\.)*+'"""
# A row like ##." that lost a quote is no comment.
_COMMENT = r"""(?:\#(?![#.]*+["'])|//).*+|/\*(?s:.*?)(?:\*/|\Z)"""
_TYPE = r"[A-Za-z][\w .!]{0,40}+"  # before a row, as in `new Point(1, 0)`
_ITEM = rf"(?:{_TYPE})?+[(\[{{][^()\[\]{{}}]*+[)\]}}]|{_STRING}|[-+.\w]++"
_LIST = rf"[(\[{{](?:[\s,;]*+(?:{_ITEM}|{_COMMENT}))*+[\s,;]*+[)\]}}]"
_ITEMS = re.compile(rf"{_COMMENT}|({_ITEM})")
_VALUES = re.compile(
    rf"""^[ \t]*+[!%].*+ | (?<!\S)(?:{_COMMENT}) |
    (?:
        (?P<key> ["'][\w -]{{1,60}}+["'] | (?<![\w.])[\w.]++ )
        (?:\[\w*+\])*+ [ ]*+                          # an array's sizes
        (?: :[\w\[\], ]{{0,60}}+(?==) )? [:=] \s*+    # a type, and the sign
        (?: [\w.]++\(\s*+ )?                          # as in `np.array(`
    )?
    (?P<source> {_LIST} | {_STRING} | (?(key) \w[^,;:=\n()\[\]{{}}"\#]*+(?![(\[{{:=]) | (?!)) )
    """,
    re.MULTILINE | re.VERBOSE,
)
_BARE_KEY = re.compile(rf"{_STRING}|\.?\b([^\W\d]\w*+) *+[:=]")  # outside of strings
_JSON = json.JSONDecoder(parse_float=str)  # a float would round a far cell
_SQUARE_BRACKETS = str.maketrans("(){}", "[][]")
_LONGEST_RECORD = 10_000  # characters; `ast` needs hundreds of bytes for each


class Word(str):
    """An item without quotes or brackets."""


class Value(NamedTuple):
    """A list, a string or a bare word as the text spells it, and the key that it is given to."""

    key: str
    source: str
    start: int  # in the text

    @property
    def is_list(self) -> bool:
        return self.source.startswith(("(", "[", "{"))

    def item_sources(self) -> Iterator[tuple[str, int]]:
        """Yield each item of a list as it is spelled, and where it is in the text."""
        for found in _ITEMS.finditer(self.source, 1, len(self.source) - 1):
            if found[1]:
                yield found[1], self.start + found.start()

    def items(self) -> list[Any]:
        """Return a list's items as data: all at once if JSON can read them, or else one by one."""
        with suppress(ValueError):
            return list(_JSON.decode(_as_json(self.source)))
        return [parsed(source) for source, _ in self.item_sources()]


def values(text: str) -> Iterator[Value]:
    for found in _VALUES.finditer(text):
        if found["source"]:
            key = re.split("[ -]", (found["key"] or "").strip("\"' "))[-1]
            yield Value(key, found["source"].rstrip(), found.start("source"))


def is_balanced(text: str) -> bool:
    """Whether as many brackets close as open, outside of strings, comments and smileys."""

    def counts_match(code: str) -> bool:
        return all(code.count(left) == code.count(right) for left, right in ("()", "[]", "{}"))

    return counts_match(text) or counts_match(re.sub(rf"{_STRING}|{_COMMENT}|:-?[()]", "", text))


def parsed(source: str) -> Any:
    """Return a row as a list or a dictionary, and a string as its text."""
    if source.startswith(("'", '"')):
        return _literal(source) or source[1:-1]
    if not source.endswith((")", "]", "}")):
        return Word(source)
    inside = " ".join(re.split(r"[(\[{]", source, maxsplit=1)[1][:-1].split())
    if re.search("[:=]", inside) and len(inside) < _LONGEST_RECORD:
        record = _literal(_as_json("{" + inside + "}"))
        if isinstance(record, dict):
            return record
    # The fields of any other row stay text, since they may be names, or parted only by blanks.
    return re.sub("[\"']", "", inside).split(",")


def _as_json(source: str) -> str:
    """Return a list or a record of Python, C or JavaScript as JSON would spell it."""
    if '"' not in source:
        source = source.replace("'", '"')
    if '"' not in source and ("#" in source or "/" in source):
        source = re.sub(_COMMENT, "", source)
    if ":" in source or "=" in source:
        source = _BARE_KEY.sub(lambda found: f'"{found[1]}":' if found[1] else found[0], source)
    else:
        source = source.translate(_SQUARE_BRACKETS)
    return re.sub(r",\s*+(?=[\]}])", "", source).replace("True", "true").replace("False", "false")


def _literal(source: str) -> Any:
    """Return what JSON or else Python makes of a string or a record, or None."""
    with suppress(ValueError):
        return _JSON.decode(source)
    # Python warns of an unknown escape, and a long chain of signs exhausts its parser.
    failures = ValueError, TypeError, SyntaxError, RecursionError, MemoryError
    with warnings.catch_warnings(action="ignore"), suppress(*failures):
        return ast.literal_eval(source)
    return None
