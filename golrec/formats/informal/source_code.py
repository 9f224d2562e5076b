"""A pattern as one value among others in JSON, TOML or a program's source.

The languages are not parsed. All of them write a pattern as a bracket that holds rows and nothing
deeper, so that is looked for, and its rows are read as those of a grid or a coordinate list.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from golrec.formats import rle
from golrec.formats.document import Document
from golrec.formats.informal import coordinates, grid
from golrec.formats.informal.coordinate_lines import is_header_comment, names_axes
from golrec.formats.informal.prose import SAMPLE, line_number, warn_of_second_pattern
from golrec.formats.informal.rows import as_row, bad_row
from golrec.formats.text import BadLine
from golrec.util.errors import InputError, warn

_STRING = r""""[^"\n]*+"|(?<!\w)'[^'\n]*+'"""
_COMMENT = r"""(?:\#(?![#.]*+["'])|//).*+"""  # but not a row like ##." that lost its quote
_ROW = rf"(?:[A-Za-z][\w .]*+)?+[(\[{{][^()\[\]{{}}]*+[)\]}}]|{_STRING}|[-+.\w]++"
_ROWS = re.compile(rf"{_COMMENT}|({_ROW})")
_VALUES = re.compile(
    rf"(?:^[ \t]*+[!%]|(?<!\S){_COMMENT}).*+|{_STRING}"
    rf"|[(\[{{](?:[\s,;]*+(?:{_ROW}|{_COMMENT}))*+[\s,;]*+[)\]}}]",
    re.MULTILINE,
)
_HAS_VALUES = re.compile(r"""[(\[{]\s*+[\w .]{0,40}+[(\[{"'#/]|[:=]\s*+[\["']""")
_KEY = re.compile(r"""(\w++)["'\[\]\d ]*+(?::[\w\[\], ]*+(?==))?[:=]\s*+(?:[\w.]++\(\s*+)?$""")
_CELLS_KEY = re.compile(r"(?i)cell|live|grid|board|pattern|matrix|point|coord|state|world|seed|rle")
_OTHER_KEY = re.compile(
    r"(?i)size|dim|bound|view|colou?r|palette|neighbo|direction|dead|rule|name|birth|born|stay"
)
_GRID_KEY = re.compile(r"(?i)grid|board|matrix|rows")
_FLAG_KEY = re.compile(r"(?:is_?)?(?:a?live|active|on)|state|value")
_FIELD = re.compile(r"""(\w++)["']?\s*+[:=]\s*+["']?([^,"']*+)""")
_PAIR = re.compile(r"""[\s"']*+[-+]?\d[^\s,;]*+[\s,;]++["']?[-+]?\d[^\s,;]*+[\s,]*+""")
_BARE_PAIR = re.compile(r"^[(\[]?-?\d++[, \t]++-?\d", re.MULTILINE)
_REMARK = re.compile(r"^[ \t]*+(?:#|//|[!%])(.*)", re.MULTILINE)
_CLOSINGS = ")]}\"'"
_SAMPLE_ROWS = 20


class _Value(NamedTuple):
    """A list or a string in the text, with the key that it is given to."""

    key: str
    source: re.Match[str]
    rows: list[str]  # each with its brackets or quotes; none if the value is a string

    @property
    def is_flat(self) -> bool:
        return not any(row[-1] in _CLOSINGS for row in self.rows[:_SAMPLE_ROWS])


def recognizes(text: str) -> bool:
    return any(_values(text))


def read(text: str) -> Document | None:
    """Read the pattern among a file's values, or return None if the text is no such file."""
    if not _HAS_VALUES.search(text, 0, SAMPLE):
        return None
    is_object = bool(re.match(r"""\s*+\{\s*+["'\w]++["']?\s*+:""", text))
    values = sorted(_values(text), key=lambda value: not _CELLS_KEY.search(value.key))
    if not _is_balanced(text):
        if is_object:
            raise InputError("the JSON is cut short, or its brackets do not match")
        return None  # what looks like a whole value may be a piece of a broken one
    if not values:
        if is_object:
            raise InputError("the JSON holds no list of [x, y] pairs, matrix of 0 and 1, or RLE")
        return None
    value = values[0]
    above = text[: value.source.start()]
    around = _REMARK.sub("", above + text[value.source.end() :])
    if not is_object and not _is_matrix(value.rows) and _BARE_PAIR.search(around):
        return None  # a list of pairs in which some are grouped
    try:
        document = _read_value(value, above, around)
    except BadLine as bad:
        rows = [row for row in _ROWS.finditer(text, value.source.start() + 1) if row[1]]
        place = rows[bad.line - 1] if not value.is_flat else value.source
        where = BadLine(line_number(text, place.start()), bad.text, bad.fault)
        raise InputError(f"item {bad.line} on {where}") from None
    if len(values) > 1:
        warn_of_second_pattern(line_number(text, values[1].source.start()))
    return document.with_remarks([*_REMARK.findall(text), *_labels(around)])


def _is_balanced(text: str) -> bool:
    def counts_match(code: str) -> bool:
        return all(code.count(left) == code.count(right) for left, right in ("()", "[]", "{}"))

    return counts_match(text) or counts_match(re.sub(rf"{_STRING}|{_COMMENT}|:-?[()]", "", text))


def _values(text: str) -> Iterator[_Value]:
    """Yield the lists and strings that could be a pattern."""
    for found in _VALUES.finditer(text):
        source = found[0]
        is_list = source[0] in "([{"
        if not is_list and not (source[0] in "\"'" and re.search(r"\\n|[bo$]!", source)):
            continue
        named = _KEY.search(text[max(found.start() - 80, 0) : found.start()])
        key = named[1] if named else ""
        rows = list(filter(None, _ROWS.findall(source, 1, len(source) - 1))) if is_list else []
        value = _Value(key, found, rows)
        is_named = bool(_CELLS_KEY.search(key))
        if _OTHER_KEY.search(key) or (source[0] == "(" and len(rows) < 2):
            continue
        if not is_list:
            is_pattern = rle.recognizes(_unquoted(source)) or grid.recognizes(_unquoted(source))
        elif value.is_flat:
            is_pattern = is_named and len(rows) > 1 and not _is_index(text, found)
        else:
            is_pattern = _is_list(rows) or _is_matrix(rows) or (is_named and rows[0][-1] in ")]}")
        if is_pattern:
            yield value


def _is_index(text: str, found: re.Match[str]) -> bool:
    """Whether a bracket follows a name, as a call's or an index's does."""
    return text[found.start() - 1].isalnum()


def _unquoted(string: str) -> str:
    return string[1:-1].replace("\\r", "").replace("\\n", "\n").replace("\\/", "/")


def _inside(row: str) -> str:
    if row[0] in "\"'":
        return row[1:-1]
    if row[0] not in "([{":
        row = re.sub(r"^[\w .]*+(?=[(\[{])", "", row)
    return " ".join(row[1:-1].split()) if row[0] in "([{" else row


def _is_list(rows: list[str]) -> bool:
    sample = [_inside(row) for row in rows[:_SAMPLE_ROWS]]
    lines = [",".join(key for key, _ in _FIELD.findall(row)) for row in sample]
    good = sum(map(bool, map(_PAIR.fullmatch, sample))) + sum(map(names_axes, lines))
    return 2 * good >= len(sample) > 0


def _is_matrix(rows: list[str]) -> bool:
    sample = [as_row(_inside(row)) for row in rows[:_SAMPLE_ROWS]]
    good = sum(row is not None for row in sample)
    return not _is_list(rows) and 2 * good > len(sample) and any(sample)


def _read_value(value: _Value, above: str, around: str) -> Document:
    if not value.rows:
        text = _unquoted(value.source[0])
        return rle.read(text) if rle.recognizes(text) else grid.read(text)
    rows = _folded(value.rows, around) if value.is_flat else value.rows
    lines = [_inside(row) for row in rows]
    if _is_matrix(rows) or (rows[0][0] == '"' and value.is_flat):
        drawn = [as_row(line) for line in lines]
        for number, row in enumerate(rows, 1):
            if row[-1] not in _CLOSINGS:
                raise BadLine(number, row, "is not a row")
        if None in drawn:
            raise bad_row(drawn.index(None) + 1, lines[drawn.index(None)])
        if not value.is_flat and rows[0][-1] in ")]}" and not _GRID_KEY.search(value.key):
            _warn_if_states([re.sub("[, ]", "", row or "") for row in drawn])
        return grid.document_of([row or "" for row in drawn])
    if _FIELD.search(lines[0]):
        return coordinates.read_table(*_as_table(lines))
    headers = [line.lstrip("#/!% ") for line in above[-SAMPLE:].split("\n")]
    header = next(filter(is_header_comment, headers), "")
    return coordinates.read_table(
        dict(enumerate(lines, 1)), header, could_be_matrix=rows[0][0] == "["
    )


def _warn_if_states(rows: list[str]) -> None:
    """Warn where three columns of 0 and 1 might be x, y and a state."""
    places = {row[:2] for row in rows if re.fullmatch("[01]{3}", row)}
    if len(places) == len(rows) > 1 and (len(rows) == 4 or all(row[2] == "1" for row in rows)):
        warn("the rows are read as a grid; if they are x, y, state, list the live cells as [x, y]")


def _as_pairs(items: list[str], width: int, height: int) -> list[str]:
    """Return a flat list as x, y, x, y. It holds indices if only they fit the stated board."""
    numbers = [int(item) for item in items if re.fullmatch("[0-9]{1,18}", item)]
    if len(set(numbers)) < len(items) or not (width or numbers == sorted(numbers)):
        return items
    fits = len(items) % 2 == 0 and max(numbers[::2]) < width and max(numbers[1::2]) < height
    if not fits and max(numbers) < width * height:
        warn("the flat list is read as indices, y * width + x; if it holds pairs, write [x, y]")
        return [str(part) for index in numbers for part in (index % width, index // width)]
    if len(items) % 2 == 0:
        warn("the flat list is read as x, y, x, y; if it holds indices, write each as [x, y]")
    return items


def _folded(items: list[str], around: str) -> list[str]:
    """Return a flat list as rows: of the stated width if it holds states, or else of x and y."""
    width, opening, closing = 2, "(", ")"
    stated = _stated_side("width|w|cols|columns|size", around)
    if len(items) > 2 and as_row(",".join(items)):
        if not stated:
            raise InputError("a flat list of 0 and 1 needs a 'width' beside it")
        width, opening, closing = stated, '"', '"'
    else:
        items = _as_pairs(items, stated, _stated_side("height|h|rows", around) or stated)
    if len(items) % width:
        raise InputError(
            f"a flat list of {len(items)} numbers does not divide into rows of {width}"
        )
    return [
        opening + ",".join(items[at : at + width]) + closing for at in range(0, len(items), width)
    ]


def _as_table(lines: list[str]) -> tuple[dict[int, str], str]:
    """Return records like `x: 1, y: 0, alive: true` as the live cells' rows, and a header."""
    keys = [key for key, _ in _FIELD.findall(lines[0])]
    flags = [key for key in keys if _FLAG_KEY.fullmatch(key.lower())][:1]
    columns = [key for key in keys if key not in flags]
    if not names_axes(",".join(columns)):
        raise BadLine(1, lines[0], "has no x and y")
    rows = {}
    for number, line in enumerate(lines, 1):
        record = dict(_FIELD.findall(line))
        state = as_row(f"{record.get(flags[0])},") if flags else "1,"
        if record.keys() != set(keys) or state not in ("0,", "1,"):
            raise BadLine(number, line, "is not a cell like the first")
        if state == "1,":
            rows[number] = ",".join(record[key] for key in columns)
    return rows, ",".join(columns)


# The values that stand beside a pattern in JSON or source code: its name, rule and size.

_RULE_KEY = re.compile(r"""(?i)(?:rule|birth|born|surviv)\w{0,20}+["']?\s*+:(?!\s*+(?:null|""))""")
_COUNTS = r"""(?i)\b(?:{})["']?\s*+[:=]\s*+([\[({{][0-8,\s]*+[\])}}]|"[0-8, ]*+"|'[0-8, ]*+')"""
_SETTING = r"""(?i)(?<![\w.])(?:{})["']?[ \t]*+[:=][ \t]*+("[^"\n]*+"|'[^'\n]*+'|[^,}}\n]*+)"""


def _stated_side(keys: str, around: str) -> int:
    """Return a side of the board, or 0."""
    stated = re.search(_SETTING.format(keys), around)
    digits = re.fullmatch(r"""["'\[ ]*([1-9][0-9]{0,8})\W*""", stated[1]) if stated else None
    return int(digits[1]) if digits else 0


def _labels(around: str) -> Iterator[str]:
    """Yield the name, author and rule among the other values."""
    for label, keys in (("Name", "name|title"), ("Author", "author")):
        if setting := _text_of(keys, around):
            yield f"{label}: {setting}"
    if rule := _text_of("rule(?:s|_?string|_?set)?", around) or _rule_of_counts(around):
        yield f"Rule: {rule}"
    elif _RULE_KEY.search(around) or re.search(r"(?i)\brule\w{0,7}+ *+= *+[(\[{]", around):
        warn("the file's rule is not in a notation like B3/S23 and is not read; give --rule")


def _text_of(keys: str, around: str) -> str:
    found = re.search(_SETTING.format(keys), around)
    setting = found[1].strip("\"'; ").replace("\\/", "/") if found else ""
    return "" if setting in ("null", "None") or setting.startswith(("{", "[", "(")) else setting


def _rule_of_counts(around: str) -> str:
    """Return a rule given as two lists of neighbour counts."""
    halves = []
    for keys in ("b|births?|born", "s|surviv(?:es?|als?)|stay_?alive"):
        found = re.search(_COUNTS.format(keys), around)
        if not found:
            return ""
        counts = re.findall("[0-8]", found[1])
        if len(set(counts)) < len(counts):
            return ""  # a flag for each count, perhaps
        halves.append("".join(counts))
    return "B{}/S{}".format(*halves)
