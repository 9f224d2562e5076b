"""Run-length encoding, with Golly's extensions: position, generation and states as letters."""

import re
from typing import NamedTuple

import numpy as np

from golrec.formats.document import (
    Document,
    read_coordinate,
    read_generation,
    warn_if_golly_wraps,
)
from golrec.formats.text import BadLine, line_number, warn_of_second_pattern
from golrec.life.cells import NO_CELLS, Cells
from golrec.life.pattern import Credits
from golrec.util import limits
from golrec.util.arrays import Array, Bytes, Ints, run_lengths
from golrec.util.errors import InputError, warn
from golrec.util.geometry import Box

_HEADER = re.compile(
    r"^[ \t]*+x *+= *+(-?[0-9]{1,30})[ \t,]*+y *+= *+(-?[0-9]{1,30})(.*)$", re.MULTILINE | re.I
)
_AFTER_SIZE = re.compile(r"[\s,]*+(?:[a-qs-z]\w*+ *+= *+-?\d++[\s,]*+)*+(?:rule *+=(.*))?", re.I)
_COMMENT = re.compile(r"^[ \t]*+#(.*)$", re.MULTILINE)
_BARE_BODY = re.compile(r"\s*+(?=[^!$]*+[!$]|[bo\d\s]*+\Z)[0-9$\s]*+[bo][0-9bo$\s]*+(?:!|\Z)")
_RUN_ON_BODY = re.compile(r" (?=[0-9bo.A-X]*+[$!])")  # on the header's line
_SECOND_BODY = re.compile(r"^[0-9bo$]*+(?<=[bo$])!|^[0-9bo]++\$[0-9bo$\n]*+!", re.MULTILINE)
_RULE_FILE = re.compile(r"^[ \t]*+@RULE[ \t]++(\S++)", re.MULTILINE)
_MOST_RULE_FILES = 20
_LINE_WIDTH = 70


def recognizes(text: str) -> bool:
    if _header(text):
        return True
    bare = _COMMENT.sub("", text) if "#" in text else text
    # No count begins with 0, so a grid of 0 and o has none.
    return bool(_BARE_BODY.match(bare) and re.search(r"[!$]|(?<!\d)[1-9]\d*+[bo]|bo|ob", bare))


def read(text: str) -> Document:
    """Read a pattern, and any rule files that follow it."""
    starts = list(_RULE_FILE.finditer(text, text.find("!") + 1)) if "@" in text else []
    limits.check(len(starts), _MOST_RULE_FILES, "rule files after a pattern")
    edges = [*(start.start() for start in starts), len(text)]
    texts: dict[str, str] = {}
    for start, end in zip(starts, edges[1:], strict=True):
        # Blank lines above it keep the numbers of its own true.
        blanks = "\n" * (line_number(text, start.start()) - 1)
        texts.setdefault(start[1], blanks + text[start.start() : end])
    return _read_pattern(text[: edges[0]])._replace(rule_texts=texts)


def above_header(text: str) -> str:
    """Return the lines above the header, if there is one, with the comments left blank."""
    header = _header(text)
    return _COMMENT.sub("", text[: header.start()]) if header else ""


def _header(text: str) -> re.Match[str] | None:
    """Return the first pattern's header, if it has one, without a body that is on its line."""
    if "=" not in text or not (header := _HEADER.search(text)):  # the first is found much sooner
        return None
    earlier = _BARE_BODY.match(_COMMENT.sub("", text[: header.start()]))
    if earlier and earlier[0].endswith("!"):
        return None  # the header is a second pattern's
    if run_on := _RUN_ON_BODY.search(header[3]):
        return _HEADER.match(text, header.start(), header.start(3) + run_on.start())
    return header


def _read_pattern(text: str) -> Document:
    header = _header(text)
    start = header.end() if header else 0
    # Searching a long body line by line is slow, and seldom needed.
    body = text[start:]
    second = _HEADER.search(text, start) if "=" in body else None
    uncommented = _COMMENT.sub("", body) if "#" in body else body
    remarks = text[: second.start() if second else None] if "#" in body else text[:start]
    body, finished, after = uncommented.partition("!")
    first_line = text.count("\n", 0, start) + 1
    document, position = _from_comments(remarks)
    cells = read_runs(body, first_line, *(position or (0, 0)))
    if not finished and not cells.population:
        raise InputError("the file has an RLE header but no cells after it")
    if not finished and header:
        warn("the RLE does not end with '!', so it may have been cut short")
    if second:
        warn_of_second_pattern(line_number(text, second.start()))
    elif bare := _SECOND_BODY.search(after):
        warn_of_second_pattern(line_number(text, len(text)) - after.count("\n", bare.start()))
    rule, size = "", (0, 0)
    if header:
        extras = _AFTER_SIZE.fullmatch(header[3])
        if not extras:
            raise BadLine(first_line, header[0], "is not like 'x = 3, y = 3, rule = B3/S23'")
        rule, size = (extras[1] or "").strip(" \t,"), (int(header[1]), int(header[2]))
    return document._replace(
        body=cells, rule=rule or document.rule, declared_size=None if position else size
    )


def _from_comments(text: str) -> tuple[Document, tuple[int, int] | None]:
    """Return a document without cells, and where they begin if that is stated."""
    name = author = rule = ""
    generation, position, remarks = 0, None, []
    for line in _COMMENT.findall(text):
        tag, _, words = line.partition(" ")
        placed = None
        if tag == "CXRLE":
            placed = re.search(r"Pos *= *(-?[0-9]+) *, *(-?[0-9]+)", words)
            if stated := re.search(r"Gen *= *(\S+)", words):
                generation = read_generation(stated[1])
        elif tag in ("P", "R"):
            placed = re.fullmatch(r" *(-?[0-9]+) +(-?[0-9]+) *", words)
            if not placed and tag == "R":
                rule = rule or words.strip()
        elif tag == "r":
            rule = rule or words.strip()
        elif tag == "N" and not name:
            name = words
        elif tag == "O" and not author:
            author = words
        else:
            remarks.append(words if tag in ("", "C", "c", "D", "N", "O") else line)
        if placed:
            position = read_coordinate(placed[1]), read_coordinate(placed[2])
    credits = Credits(name, author, tuple(remarks))
    return Document("rle", NO_CELLS, rule, generation, credits), position


def write(document: Document) -> str:
    cells = document.body.cells().in_reading_order()
    box = cells.bounds() or Box(0, 0, 0, 0)
    warn_if_golly_wraps(cells, ".rle")
    credits = document.credits
    lines = []
    if box.corner != (0, 0) or document.generation or ":" in document.rule:
        generation = f" Gen={document.generation}" if document.generation else ""
        lines.append(f"#CXRLE Pos={box.x},{box.y}{generation}")
    tagged = {"#N": credits.name, "#O": credits.author}
    lines += [f"{tag} {words}" for tag, words in tagged.items() if words]
    lines += [f"#C {comment}".rstrip() for comment in credits.comments]
    lines.append(f"x = {box.width}, y = {box.height}, rule = {document.rule}")
    body = _write_runs(cells.moved(-box.x, -box.y))
    # A line may break anywhere but after a count or the first of two letters.
    lines += re.findall(rf".{{1,{_LINE_WIDTH}}}(?<![0-9p-y])", body)
    if rule_text := getattr(document.known_rule, "text", ""):
        lines += ["", rule_text]
    return "\n".join(lines) + "\n"


# The body of an RLE: runs of cells, each a count and a letter, in rows that end with `$`.

_STRAY = re.compile(r"[^0-9bo.$A-Xp-z\s]|[p-w](?!\s*+[A-X])|[^\0-\x7f]")
_SYMBOLS = b"0123456789bo.$ABCDEFGHIJKLMNOPQRSTUVWXxyz"
_LETTERS = 24
_BATCH = 120_000  # characters read at once, few enough for their arrays to stay in the cache


class _Rows(NamedTuple):
    """The cells of some rows of an RLE."""

    xs: Array  # kept narrow until they are joined: fresh memory is what costs most here
    states: Bytes
    populations: Ints  # of each row
    drops: Ints  # from each row to the next


def read_runs(body: str, first_line: int, left: int = 0, top: int = 0) -> Cells:
    batches, begin, population = [], 0, 0
    while begin < len(body):
        end = body.find("$", begin + _BATCH) + 1 or len(body)
        packed = body[begin:end].encode("ascii", "replace").replace(b"\n", b"")
        if packed.translate(None, _SYMBOLS):
            if stray := _STRAY.search(body, begin, end):
                above = body.count("\n", 0, stray.start())
                cause = f"has {stray[0]!a}, which means nothing in RLE"
                raise BadLine(first_line + above, body.split("\n")[above], cause)
            packed = packed.translate(None, b" \t\v\f")
        packed = packed.rstrip(b"0123456789") + b"$"  # a count before the end counts nothing
        batches.append(_read_rows(np.frombuffer(packed, np.uint8), population))
        begin, population = end, population + len(batches[-1].xs)
    if not batches:
        return NO_CELLS
    narrow_xs, *others = zip(*batches, strict=True)
    states, populations, drops = map(np.concatenate, others)
    xs = np.concatenate(narrow_xs, dtype=np.int64)
    xs += left
    limits.check_coordinate(drops.sum(dtype=float) / 2)
    ys = np.cumsum(drops) - drops + top
    return Cells(xs, ys.repeat(populations.astype(np.intp)), states)


def _read_rows(text: Bytes, cells_so_far: int) -> _Rows:
    """Read whole rows, which end in a last `$` that only closes them."""
    text, states = _states(text)
    counts = _counts(text)
    live, row_ends = np.flatnonzero(states != 0), np.flatnonzero(text == ord("$"))
    drops, lengths = counts[row_ends].astype(np.int64), counts.take(live)
    drops[-1] = counts[row_ends] = 0
    limits.check(cells_so_far + lengths.sum(dtype=float), limits.LIVE_CELLS, "live cells")
    if int(counts.max()) * len(counts) > limits.COORDINATE:
        widths = np.add.reduceat(counts, np.append(0, row_ends[:-1]), dtype=float)
        limits.check_coordinate(widths.max() / 2)

    # These sums may wrap around; their differences within a row do not.
    passed = np.cumsum(counts, dtype=np.int64)
    row_starts, runs_above = np.append(0, passed[row_ends]), np.searchsorted(live, row_ends)
    narrow = np.min_scalar_type(-np.diff(row_starts).max() - 1)
    cells_before = np.zeros(len(live) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=cells_before[1:])
    # Each cell lies one step from the one before it, except for the first of a run.
    rights = passed.take(live).astype(narrow)
    rights -= row_starts[:-1].astype(narrow).repeat(np.diff(runs_above, prepend=0))
    steps = np.ones(cells_before[-1], narrow)
    steps[cells_before[:-1]] = np.diff(rights, prepend=narrow.type(0)) - lengths.astype(narrow) + 1
    steps[:1] -= 1
    return _Rows(
        np.cumsum(steps, dtype=narrow),
        states[live].repeat(lengths) if states.max() > 1 else np.ones(len(steps), np.uint8),
        np.diff(cells_before[runs_above], prepend=0),
        drops,
    )


def _states(text: Bytes) -> tuple[Bytes, Bytes]:
    """Return the text without the first letters of high states, and each character's state."""
    is_alive, is_capital = text >= ord("o"), text - np.uint8(ord("A")) < _LETTERS
    if not is_capital.any():
        return text, is_alive.view(np.uint8)
    states = is_capital * (text - np.int16(ord("A") - 1)) + is_alive
    prefixes = np.flatnonzero((text[:-1] > ord("o")) & is_capital[1:])
    states[prefixes + 1] += (text[prefixes] - np.int16(ord("o"))) * _LETTERS
    limits.check(states.max(), 255, "as a cell's state")
    return np.delete(text, prefixes), np.delete(states, prefixes).astype(np.uint8)


def _counts(text: Bytes) -> Array:
    """Return, for each character, the number that stands before it; but 0 for a digit."""
    digits = np.append(np.uint8(10), text - np.uint8(ord("0")))  # each one place to the right
    is_digit = digits < 10
    is_counted = is_digit[:-1] & ~is_digit[1:]
    counts: Array = digits[:-1] * is_counted
    longer = np.flatnonzero(is_counted[1:] & is_digit[:-2]) + 1
    for place in range(1, 20):
        if not len(longer):
            break
        digit = digits[longer - place].astype(np.int64)
        if place >= 18:
            limits.check_coordinate(max(int(digit.max()), 1) * 10**place / 2)
        counts = counts.astype(np.int64 if place > 1 else np.uint8, copy=False)
        counts[longer] = counts[longer] + digit * 10**place
        longer = longer[is_digit[longer - place - 1]]
    return np.maximum(counts, ~is_digit[1:], out=counts)  # as in Golly, a count of 0 is no count


def _write_runs(cells: Cells) -> str:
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
    if count == 0:
        return ""
    return f"{count}{symbol}" if count > 1 else symbol


def _state_letters(state: int) -> str:
    prefix, letter = divmod(state - 1, _LETTERS)
    return (chr(ord("o") + prefix) if prefix else "") + chr(ord("A") + letter)
