"""A pattern as one value among others in JSON, TOML or a program's source."""

import heapq
import re
from itertools import islice
from typing import Any

from golrec.formats import rle
from golrec.formats.decoding import normalized
from golrec.formats.document import Document
from golrec.formats.informal import columns, coordinates, grid, levels, literals, states
from golrec.formats.informal.literals import Value
from golrec.formats.informal.rows import as_row, is_prose
from golrec.formats.text import SAMPLE, BadLine, line_number, warn_of_second_pattern
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_HAS_VALUES = re.compile(r"""[(\[{]\s*+[\w .!]{0,40}+[(\[{"'#/]|[:=]\s*+[\["']""")
_OBJECT = re.compile(r"""\s*+\{\s*+["'\w]++["']?\s*+:""")
_CELLS_KEY = re.compile(r"(?i)cell|live|grid|board|pattern|matrix|point|coord|state|world|seed|rle")
_OTHER_KEY = re.compile(
    r"(?i)size|dim|bound|view|colou?r|palette|neighbo|direction|dead|rule|name|birth|born|stay"
)
_FLAG_KEY = r"(?i)(?:is_?)?(?:a?live|active|on)|state|value"
_PAIR = re.compile(r"\s*+[-+]?\d[^\s,;]*+[\s,;]++[-+]?\d[^\s,;]*+[\s,]*+")
_NUMBERS_ROW = re.compile(r"-?\d[-+.\de]*+(?:, ?-?\d[-+.\de]*+){2,}+,?")
_BARE_PAIR = re.compile(r"^[(\[]?-?\d++[, \t]++-?\d", re.MULTILINE)
_REMARK = re.compile(r"^[ \t]*+(?:#|//|[!%])(.*)", re.MULTILINE)
_ANY_RULE = re.compile(
    r"""(?i)(?:rule|birth|born|surviv)\w{0,20}+["']?\s*+:(?!\s*+(?:null|""))"""
    r"|\brule\w{0,7}+ *+= *+[(\[{]"
)
_SAMPLE_ROWS = 20

Settings = dict[str, str]  # the other values as they are spelled, by their keys in lower case


def recognizes(text: str) -> bool:
    return any(map(_shape, literals.values(text)))


def read(text: str, rule: str, threshold: float | None) -> Document | None:
    """Read the pattern among a file's values, or return None if the text is no such file."""
    if not _HAS_VALUES.search(text, 0, SAMPLE):
        return None
    is_object = _OBJECT.match(text)
    if not literals.is_balanced(text):
        if is_object:
            raise InputError("the JSON is cut short, or its brackets do not match")
        return None  # what looks like a whole value may be a piece of a broken one
    patterns = filter(_shape, literals.values(text))
    likeliest = heapq.nsmallest(2, patterns, key=lambda value: not _CELLS_KEY.search(value.key))
    if not likeliest:
        if is_object:
            raise InputError("the JSON holds no list of [x, y] pairs, matrix of 0 and 1, or RLE")
        return None
    value = likeliest[0]
    around = _REMARK.sub("", text[: value.start] + "[]" + text[value.start + len(value.source) :])
    if not is_object and _shape(value) != "matrix" and _BARE_PAIR.search(around):
        return None  # a list of pairs in which some are grouped
    settings: Settings = {}
    for each in literals.values(around):
        settings.setdefault(each.key.lower(), each.source)
    own_rule = _rule(settings)
    document = _read_value(value, text, settings, rule or own_rule, threshold)
    if len(likeliest) > 1:
        warn_of_second_pattern(line_number(text, likeliest[1].start))
    if not own_rule and _ANY_RULE.search(around):
        warn("the file's rule is not in a notation like B3/S23 and is not read; give --rule")
    name, author = _text(settings, "name|title"), _text(settings, "author")
    labelled = {"Name": name, "Author": author, "Rule": own_rule}
    remarks = [f"{label}: {words}" for label, words in labelled.items() if words]
    return document.with_remarks([*_REMARK.findall(text), *remarks])


def _shape(value: Value) -> str | None:
    """Return how a value holds a pattern, by its first rows: as text, flat, cells or a matrix."""
    if _OTHER_KEY.search(value.key):
        return None
    if not value.is_list:
        is_string = value.source[0] in "\"'" and re.search(r"\\n|[bo$]!", value.source)
        text = normalized(literals.parsed(value.source)) if is_string else ""
        return "text" if text and (rle.recognizes(text) or grid.recognizes(text)) else None
    is_named = _CELLS_KEY.search(value.key)
    rows = [literals.parsed(source) for source, _ in islice(value.item_sources(), _SAMPLE_ROWS)]
    if all(isinstance(row, literals.Word) for row in rows):  # cells, numbers or variables
        is_data = as_row(_as_line(rows)) or all(re.match(r"[-+]?\d", word) for word in rows)
        return "flat" if is_named and len(rows) > 1 and is_data else None
    if value.source.startswith("(") and len(rows) < 2:
        return None  # a call
    lines = [_as_line(row) for row in rows]
    is_cell = columns.names_axes if isinstance(rows[0], dict) else _PAIR.fullmatch
    if len([*filter(is_cell, lines)]) >= len(rows) / 2:
        return "cells"
    drawn = [row for row in map(as_row, lines) if row is not None]
    has_named_rows = is_named and lines[0] and not isinstance(rows[0], str)  # perhaps of states
    is_table = not value.key and len(rows) > 1 and all(map(_NUMBERS_ROW.fullmatch, lines))
    is_drawing = len(drawn) > len(rows) / 2 and any(drawn)
    return "matrix" if has_named_rows or is_table or is_drawing else None


def _as_line(row: Any) -> str:
    """Return a row as a line of text. For a record, that is the header that its keys make."""
    return ",".join(map(str, row)) if isinstance(row, (list, tuple, dict)) else str(row)


def _read_value(
    value: Value, text: str, settings: Settings, rule: str, threshold: float | None
) -> Document:
    if not value.is_list:
        drawing = normalized(literals.parsed(value.source))
        if rle.recognizes(drawing):
            return rle.read(drawing)
        return grid.read(drawing) if threshold is None else levels.read(drawing, threshold)
    comments = (line.lstrip("#/!% ") for line in text[: value.start][-SAMPLE:].split("\n"))
    header = next(filter(columns.is_header_comment, comments), "")
    try:
        return _read_list(value, header, settings, rule, threshold)
    except BadLine as bad:
        item = max((bad.line or 0) - 1, 1)  # the first line is the header's
        starts = [start for _, start in islice(value.item_sources(), item)]
        line = line_number(text, value.start if _shape(value) == "flat" else starts[-1])
        cause = f"item {item} on line {line} {bad.fault}: {excerpt(bad.text)}"
        raise InputError(cause, line=line) from None


def _read_list(
    value: Value, header: str, settings: Settings, rule: str, threshold: float | None
) -> Document:
    """Write a list as the file that it would be by itself, a row a line, and read that."""
    rows = _unflattened(value.items(), settings) if _shape(value) == "flat" else value.items()
    if isinstance(rows[0], dict):
        return coordinates.read(_records_as_text(rows))
    lines = [_as_line(row) for row in rows]
    if _shape(value) == "cells" or isinstance(rows[0], tuple):
        if "" in lines:
            raise BadLine(lines.index("") + 2, "[]", "is not a pair of whole numbers")
        # Only in square brackets might two columns be a grid.
        opening, closing = "[]" if re.match(r".[\s\w!]*+\[", value.source) else "()"
        pairs = f"{closing}\n{opening}".join(lines)
        return coordinates.read(f"{header}\n{opening}{pairs}{closing}")
    for number, (row, line) in enumerate(zip(rows, lines, strict=True), 2):
        if type(row) is not type(rows[0]) or (re.search("[A-Za-z]", line) and is_prose(line)):
            raise BadLine(number, line, "is not a row")
    if isinstance(rows[0], list) and not re.search("(?i)grid|board|matrix|rows", value.key):
        _warn_if_triples(lines)
    drawing = "".join(f"\n[{line}]" for line in lines)
    if threshold is not None:
        return levels.read(drawing, threshold)
    return states.read(drawing, rule) if states.recognizes(drawing) else grid.read(drawing)


def _warn_if_triples(lines: list[str]) -> None:
    """Warn where three columns of 0 and 1 might be x, y and a state."""
    rows = [re.sub("[, ]", "", as_row(line) or "") for line in lines[:_SAMPLE_ROWS]]
    places = {row[:2] for row in rows if re.fullmatch("[01]{3}", row)}
    if len(places) == len(rows) > 1 and (len(rows) == 4 or all(row[2] == "1" for row in rows)):
        warn("the rows are read as a grid; if they are x, y, state, list the live cells as [x, y]")


def _unflattened(items: list[Any], settings: Settings) -> list[Any]:
    """Return a flat list as the rows of a board of the stated width, or as tuples of x and y."""
    words = list(map(str, items))
    width = _side(settings, "width|w|cols|columns|size")
    height = _side(settings, "height|h|rows") or width
    is_board = len(words) > 2 and as_row(",".join(words))
    if is_board and not width:
        raise InputError("a flat list of 0 and 1 needs a 'width' beside it")
    numbers = [] if is_board else [int(word) for word in words if re.fullmatch("[0-9]{1,18}", word)]
    if len(set(numbers)) == len(words) and (width or numbers == sorted(numbers)):
        are_pairs = len(words) % 2 == 0
        pairs_fit = are_pairs and max(numbers[::2]) < width and max(numbers[1::2]) < height
        if not pairs_fit and max(numbers) < width * height:
            warn("the flat list is read as indices, y * width + x; if it holds pairs, write [x, y]")
            return [(index % width, index // width) for index in numbers]
        if are_pairs:
            warn("the flat list is read as x, y, x, y; if it holds indices, write each as [x, y]")
    step = width if is_board else 2
    if len(words) % step:
        raise InputError(f"a flat list of {len(words)} numbers does not divide into rows of {step}")
    rows = (words[start : start + step] for start in range(0, len(words), step))
    return [",".join(row) if is_board else tuple(row) for row in rows]


def _records_as_text(records: list[Any]) -> str:
    """Return records like `{x: 1, y: 0, alive: true}` as a header, and a line for each."""
    first = records[0]
    flag = next((key for key in first if re.fullmatch(_FLAG_KEY, str(key))), None)
    keys = [key for key in first if key != flag]
    if not columns.read_header(_as_line(keys), 1):
        raise BadLine(1, str(first), "has no x and y")
    lines = [_as_line(keys)]
    for number, record in enumerate(records, 2):
        is_alike = isinstance(record, dict) and record.keys() == first.keys()
        state = as_row(f"{record[flag]},") if is_alike and flag else "1,"
        if not is_alike or state not in ("0,", "1,"):
            raise BadLine(number, str(record), "is not a cell like the first")
        fields = ",".join(re.sub(r"[^\w.+-]", "?", str(record[key])) for key in keys)
        lines.append(f"({fields})" if state == "1," else "")
    return "\n".join(lines)


def _setting(settings: Settings, keys: str) -> str:
    return next((source for key, source in settings.items() if re.fullmatch(keys, key)), "")


def _text(settings: Settings, keys: str) -> str:
    source = _setting(settings, keys)
    if source in ("null", "None") or source.startswith(("(", "[", "{")):
        return ""
    return " ".join(literals.parsed(source).split())


def _side(settings: Settings, keys: str) -> int:
    """Return a side of the board, or 0."""
    side = re.match(r"""["'\[\s]*+([0-9]{1,9})\s*+(?:[,"'\]]|//|$)""", _setting(settings, keys))
    return int(side[1]) if side else 0


def _rule(settings: Settings) -> str:
    """Return the rule, which may be given as two lists of neighbour counts."""
    if rule := _text(settings, "rule(?:s|_?string|_?set)?"):
        return rule
    halves = []
    for keys in ("b|births?|born", "s|surviv(?:es?|als?)|stay_?alive"):
        source = _setting(settings, keys)
        counts = re.findall("[0-8]", source)
        # With a number twice, it may be a flag for each count.
        if not re.fullmatch(r"\W[0-8,\s]*+\W", source) or len(set(counts)) < len(counts):
            return ""
        halves.append("".join(counts))
    return "B{}/S{}".format(*halves)
