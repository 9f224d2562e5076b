"""Run-length encoding, with Golly's extensions: position, generation and states as letters."""

import re

from golrec.formats import runs
from golrec.formats.document import (
    BadLine,
    Credits,
    Document,
    read_coordinate,
    read_generation,
    warn_if_golly_wraps,
)
from golrec.formats.surroundings import line_number, warn_of_second_pattern
from golrec.life.cells import NO_CELLS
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
_LINE_WIDTH = 70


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
    if header and _is_drawing(_COMMENT.sub("", text[: header.start()])):
        warn(f"the RLE from line {line_number(text, start)} is read, and not the drawing above it")
    # Searching a long body line by line is slow, and seldom needed.
    body = text[start:]
    second = _HEADER.search(text, start) if "=" in body else None
    uncommented = _COMMENT.sub("", body) if "#" in body else body
    remarks = text[: second.start() if second else None] if "#" in body else text[:start]
    body, finished, after = uncommented.partition("!")
    first_line = text.count("\n", 0, start) + 1
    document, position = _from_comments(remarks)
    cells = runs.read(body, first_line, *position or ())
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


def _is_drawing(text: str) -> bool:
    if not text.strip():
        return False
    from golrec.formats import grid

    return grid.recognizes(text)


def _from_comments(text: str) -> tuple[Document, tuple[int, int] | None]:
    """A document without cells, and where they begin if that is stated."""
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
    if box[:2] != (0, 0) or document.generation or ":" in document.rule:
        generation = f" Gen={document.generation}" if document.generation else ""
        lines.append(f"#CXRLE Pos={box.x},{box.y}{generation}")
    lines += [
        f"#{tag} {words}" for tag, words in (("N", credits.name), ("O", credits.author)) if words
    ]
    lines += [f"#C {comment}".rstrip() for comment in credits.comments]
    lines.append(f"x = {box.width}, y = {box.height}, rule = {document.rule}")
    body = runs.write(cells.moved(-box.x, -box.y))
    # A line may break anywhere but after a count or the first of two letters.
    lines += re.findall(rf".{{1,{_LINE_WIDTH}}}(?<![0-9p-y])", body)
    return "\n".join(lines) + "\n"
