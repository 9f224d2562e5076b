"""Run-length encoding, with Golly's extensions: position, generation and states as letters."""

import re

import numpy as np

from golrec.formats import grid
from golrec.formats.document import (
    BadLine,
    Credits,
    Document,
    read_coordinate,
    read_generation,
    warn_if_golly_wraps,
)
from golrec.formats.surroundings import line_number, warn_of_second_pattern
from golrec.life.cells import Cells
from golrec.util import limits
from golrec.util.arrays import Bytes, Ints, run_lengths
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box
from golrec.util.regex import regex

_HEADER = regex(
    r"^[ \t]*+x *+= *+(-?[0-9]{1,30})[ \t,]*+y *+= *+(-?[0-9]{1,30})(.*)$", re.MULTILINE | re.I
)
_AFTER_SIZE = regex(r"[\s,]*+(?:[a-qs-z]\w*+ *+= *+-?\d++[\s,]*+)*+(?:rule *+=(.*))?", re.I)
_COMMENT = regex(r"^[ \t]*+#(.*)$", re.MULTILINE)
_BARE_BODY = regex(r"\s*+(?=[^!$]*+[!$]|[bo\d\s]*+\Z)[0-9$\s]*+[bo][0-9bo$\s]*+(?:!|\Z)")
_RUN_ON_BODY = regex(r" (?=[0-9bo.A-X]*+[$!])")  # on the header's line
_IN_PROSE = regex(
    r"^[ \t]*+[#!].*|(?<![^\s:\"(`])(x *+= *+\d++, *+y *+= *+\d|[0-9bo][0-9bo\n]*+\$[0-9bo$\s]*+!)",
    re.M,
)
_SECOND_BODY = regex(r"^[0-9bo$]*+(?<=[bo$])!|^[0-9bo]++\$[0-9bo$\n]*+!", re.MULTILINE)
_STRAY = regex(r"[^0-9bo.$A-Xp-z\s]|[p-w](?!\s*+[A-X])|[^\0-\x7f]")
_SYMBOLS = b"0123456789bo.$ABCDEFGHIJKLMNOPQRSTUVWXxyz"
_LETTERS = 24
_LINE_WIDTH = 70
_PIECE = 50_000  # characters read at once, few enough for their arrays to stay in the cache

_STATES = np.zeros(256, np.int16)
_STATES[list(b"oxyz")] = 1
_STATES[ord("A") : ord("X") + 1] = np.arange(1, _LETTERS + 1)


def recognizes(text: str) -> bool:
    if _HEADER.search(text):
        return True
    bare = _COMMENT.sub("", text)
    # No count begins with 0, so a grid of 0 and o has none.
    return bool(_BARE_BODY.match(bare) and re.search(r"[!$]|(?<!\d)[1-9]\d*+[bo]|bo|ob", bare))


def in_prose(text: str) -> str | None:
    """The text from where an RLE begins amid words. Lines keep their numbers."""
    found = next((found for found in _IN_PROSE.finditer(text) if found[1]), None)
    above = text[: found.start()] if found else ""
    if not found or re.search(r"[bo]\$|\b(?:[xy]|rule) *=", _COMMENT.sub("", above)):
        return None  # a header, or the start of a body, is never dropped for a mistake in it
    lines = re.sub(r"(?im)^rule: *", "#r ", above).split("\n")[:-1]
    return "".join(f"{line}\n" if line[:1] == "#" else "\n" for line in lines) + text[len(above) :]


def read(text: str) -> Document:
    header = _HEADER.search(text)
    if header and (earlier := _BARE_BODY.match(_COMMENT.sub("", text[: header.start()]))):
        header = None if earlier[0].endswith("!") else header  # that one is a second pattern's
    if header and (run_on := _RUN_ON_BODY.search(header[3])):
        header = _HEADER.match(text, header.start(), header.start(3) + run_on.start())
    start = header.end() if header else 0
    if header and grid.recognizes(_COMMENT.sub("", text[: header.start()])):
        warn(f"the RLE from line {line_number(text, start)} is read, and not the drawing above it")
    # Searching a long body line by line is slow, and seldom needed.
    body = text[start:]
    second = _HEADER.search(text, start) if "=" in body else None
    uncommented = _COMMENT.sub("", body) if "#" in body else body
    remarks = text[: second.start() if second else None] if "#" in body else text[:start]
    body, finished, after = uncommented.partition("!")
    first_line = text.count("\n", 0, start) + 1
    cells = read_body(body, first_line)
    if not finished and not cells.population:
        raise InputError("the file has an RLE header but no cells after it")
    if not finished and header:
        warn("the RLE does not end with '!', so it may have been cut short")
    if second:
        warn_of_second_pattern(line_number(text, second.start()))
    elif bare := _SECOND_BODY.search(after):
        warn_of_second_pattern(line_number(text, len(text)) - after.count("\n", bare.start()))
    document = Document("rle", cells, declared_size=(0, 0))
    if header:
        extras = _AFTER_SIZE.fullmatch(header[3])
        if not extras:
            raise BadLine(first_line, header[0], "is not like 'x = 3, y = 3, rule = B3/S23'")
        rule, size = (extras[1] or "").strip(" \t,"), (int(header[1]), int(header[2]))
        document = Document("rle", cells, rule, declared_size=size)
    return _with_comments(document, cells, remarks)


def _with_comments(document: Document, cells: Cells, text: str) -> Document:
    name = author = ""
    remarks = []
    for line in _COMMENT.findall(text):
        tag, _, words = line.partition(" ")
        position = None
        if tag == "CXRLE":
            position = re.search(r"Pos *= *(-?[0-9]+) *, *(-?[0-9]+)", words)
            if generation := re.search(r"Gen *= *(\S+)", words):
                document = document._replace(generation=read_generation(generation[1]))
        elif tag in ("P", "R"):
            position = re.fullmatch(r" *(-?[0-9]+) +(-?[0-9]+) *", words)
            if not position and tag == "R":
                document = document._replace(rule=document.rule or words.strip())
        elif tag == "r":
            document = document._replace(rule=document.rule or words.strip())
        elif tag == "N" and not name:
            name = words
        elif tag == "O" and not author:
            author = words
        else:
            remarks.append(words if tag in ("", "C", "c", "D", "N", "O") else line)
        if position:
            placed = cells.moved(read_coordinate(position[1]), read_coordinate(position[2]))
            document = document._replace(body=placed, declared_size=None)
    return document._replace(credits=Credits(name, author, tuple(remarks)))


def read_body(body: str, first_line: int) -> Cells:
    packed = body.encode("ascii", "replace").translate(None, b" \t\n\v\f")
    if packed.translate(None, _SYMBOLS) and (stray := _STRAY.search(body)):
        number = first_line + body.count("\n", 0, stray.start())
        line = body.split("\n")[number - first_line]
        raise BadLine(number, line, f"has {stray[0]!a}, which means nothing in RLE")
    xs, ys, states = [np.zeros(0, np.uint8)], [np.zeros(0, np.uint8)], [np.zeros(0, np.uint8)]
    begin = top = population = 0
    while begin < len(packed):
        end = packed.find(b"$", begin + _PIECE) + 1 or len(packed)
        cells, rows = _read_rows(np.frombuffer(packed[begin:end], np.uint8), population)
        limits.check_coordinate((top + rows) / 2)
        # Kept narrow until they are joined: fresh memory is what costs most here.
        xs.append(cells.xs.astype(np.min_scalar_type(-cells.xs.max(initial=0) - 1)))
        ys.append((cells.ys + top).astype(np.min_scalar_type(-top - rows - 1)))
        states.append(cells.states)
        begin, top, population = end, top + rows, population + cells.population
    return Cells(
        np.concatenate(xs, dtype=np.int64),
        np.concatenate(ys, dtype=np.int64),
        np.concatenate(states),
    )


def _read_rows(text: Bytes, cells_so_far: int) -> tuple[Cells, int]:
    """The cells of some whole rows, and the number of rows."""
    symbols, counts, states = _tokens(text)
    live = np.flatnonzero(states != 0)
    lengths = counts[live]
    limits.check(cells_so_far + lengths.sum(dtype=float), limits.LIVE_CELLS, "live cells")
    row_ends = np.flatnonzero(symbols == ord("$"))
    row_counts = counts[row_ends]
    counts[row_ends] = 0
    row_starts = np.append(0, row_ends)
    if len(counts):
        widest = np.add.reduceat(counts, row_starts, dtype=float).max()
        limits.check_coordinate(max(widest, row_counts.sum(dtype=float)) / 2)
    passed = np.cumsum(counts) - counts  # may wrap around; differences within a row do not
    runs_per_row = run_lengths(np.searchsorted(live, row_starts), len(live))
    lefts = passed[live] - np.append(0, passed[row_ends]).repeat(runs_per_row)
    tops = np.append(0, np.cumsum(row_counts))
    run_of_cell = np.arange(len(live)).repeat(lengths)
    xs = (lefts - (np.cumsum(lengths) - lengths))[run_of_cell] + np.arange(len(run_of_cell))
    return Cells(xs, tops.repeat(runs_per_row)[run_of_cell], states[live][run_of_cell]), int(
        tops[-1]
    )


def _tokens(text: Bytes) -> tuple[Bytes, Ints, Bytes]:
    """Each token's last character, its count and its state."""
    states = _STATES.take(text)
    prefixes = np.flatnonzero(text[:-1] >= ord("p"))
    prefixes = prefixes[(text[prefixes + 1] >= ord("A")) & (text[prefixes + 1] <= ord("X"))]
    if len(prefixes):
        states[prefixes + 1] += (text[prefixes].astype(np.int16) - ord("o")) * _LETTERS
        limits.check(states.max(), 255, "as a cell's state")
        text, states = np.delete(text, prefixes), np.delete(states, prefixes)
    digits = np.append(text - ord("0"), np.uint8(10))  # index -1 must be no digit
    ends = np.flatnonzero(digits[:-1] > 9)
    counts = np.ones(len(ends), np.int64)
    counted = np.flatnonzero(digits[ends - 1] <= 9)
    counts[counted] = 0
    for place in range(20):
        digit = digits[ends[counted] - 1 - place]
        counted, digit = counted[digit <= 9], digit[digit <= 9].astype(np.int64)
        if not len(counted):
            break
        if place >= 18:
            limits.check_coordinate(max(int(digit.max()), 1) * 10**place / 2)
        counts[counted] += digit * 10**place
    np.maximum(counts, 1, out=counts)  # as in Golly, a count of 0 is no count
    return text[ends], counts, states[ends].astype(np.uint8)


def write(document: Document) -> str:
    cells = document.body.cells().in_reading_order()
    box = cells.bounds() or Box(0, 0, 0, 0)
    warn_if_golly_wraps(cells, ".rle")
    credits = document.credits
    lines = []
    if box[:2] != (0, 0) or document.generation or ":" in document.rule:
        generation = f" Gen={document.generation}" if document.generation else ""
        lines.append(f"#CXRLE Pos={box.x},{box.y}{generation}")
    lines += [
        f"#{tag} {words}" for tag, words in (("N", credits.name), ("O", credits.author)) if words
    ]
    lines += [f"#C {comment}".rstrip() for comment in credits.comments]
    lines.append(f"x = {box.width}, y = {box.height}, rule = {document.rule}")
    body = _write_body(cells.moved(-box.x, -box.y))
    # A line may break anywhere but after a count or the first of two letters.
    lines += re.findall(rf".{{1,{_LINE_WIDTH}}}(?<![0-9p-y])", body)
    return "\n".join(lines) + "\n"


def _write_body(cells: Cells) -> str:
    if not cells.population:
        return "!"
    xs, ys, states = cells.xs, cells.ys, cells.states
    begins = np.append(True, (np.diff(xs) != 1) | (np.diff(ys) != 0) | (np.diff(states) != 0))
    starts = np.flatnonzero(begins)
    lengths = run_lengths(starts, cells.population)
    xs, states, drops = xs[starts], states[starts], np.diff(ys[starts], prepend=0)
    gaps = xs - np.where(drops > 0, 0, np.append(0, (xs + lengths)[:-1]))
    top = int(states.max())
    letters = ["b", "o"] if top == 1 else [".", *map(_state_letters, range(1, top + 1))]
    runs = zip(drops.tolist(), gaps.tolist(), lengths.tolist(), states.tolist(), strict=True)
    dead = letters[0]
    return "".join(_run(d, "$") + _run(g, dead) + _run(n, letters[s]) for d, g, n, s in runs) + "!"


def _run(count: int, symbol: str) -> str:
    return f"{count}{symbol}" if count > 1 else symbol * count


def _state_letters(state: int) -> str:
    prefix, letter = divmod(state - 1, _LETTERS)
    return (chr(ord("o") + prefix) if prefix else "") + chr(ord("A") + letter)
