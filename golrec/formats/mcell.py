"""The files of Mirek's Cellebration: tagged lines, of which those with #L hold a kind of RLE."""

import re

from golrec.formats.document import Document
from golrec.formats.rle import read_runs
from golrec.formats.text import BadLine, up_to_second
from golrec.life.cells import Cells
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_GAMES = ("life", "generations", "larger than life")  # whose rules are spelled as Golly's are
_BODY = re.compile(r"(?:[0-9.$A-X\s]|[a-j](?=[A-X]))*+")
_TO_RLE = str.maketrans("abcdefghij", "pqrstuvwxy")  # the first of a high state's two letters


def read(text: str) -> Document:
    tags: dict[str, str] = {}
    rows, remarks = [], []
    for number, line in enumerate(up_to_second("#MCell", text).split("\n"), 1):
        parts = re.fullmatch(r"#([A-Za-z]*+)\s*+(.*)|", line.strip())
        if not parts:
            raise BadLine(number, line, "does not begin with a tag such as #L")
        tag, words = (parts[1] or "").upper(), parts[2]
        rows.append(words if tag == "L" else "")
        if not _BODY.fullmatch(rows[-1]):
            raise BadLine(number, line, "is not a row of counts, '.', '$' and states from A to X")
        if tag == "D":
            remarks.append(words)
        tags.setdefault(tag, words)
    if "L" not in tags:
        raise InputError("this MCell file has no cells: there is no #L line")
    if "DIV" in tags:
        warn("the MCell file's diversities (#DIV), such as noise, are not followed")
    cells, rule = read_runs("\n".join(rows).translate(_TO_RLE), 1), _rule(tags)
    if "GOLLY" not in tags and re.fullmatch(r"[^/,]*/[^/,]*|R\d+,C[012],.*", rule):
        cells = Cells.alive(cells.xs, cells.ys)  # with two states, the letters only tell the age
    if "BOARD" in tags and ":" not in rule:
        cells, board = _on_board(cells, tags)
        rule += board
    return Document("mcell", cells, rule).with_remarks(remarks)


def _rule(tags: dict[str, str]) -> str:
    if not tags.get("GOLLY") and (game := tags.get("GAME", "Life")).lower() not in _GAMES:
        raise InputError(
            f"MCell's game {excerpt(game)} is not supported; "
            "if a rule does the same, name it in a line like '#GOLLY WireWorld'"
        )
    return tags.get("GOLLY") or tags.get("RULE") or "23/3"


def _on_board(cells: Cells, tags: dict[str, str]) -> tuple[Cells, str]:
    """Return the cells centred on their board as Golly does it, and the board's suffix."""
    size = re.fullmatch(r"([0-9]{1,10}) *[xX] *([0-9]{1,10})", tags["BOARD"])
    kind = {"0": "P", "1": "T"}.get(tags.get("WRAP", "0"))
    if not size or not kind:
        raise InputError("an MCell board is given as '#BOARD 100x80', and '#WRAP 0' or '#WRAP 1'")
    width, height = int(size[1]), int(size[2])
    if box := cells.bounds():
        # Blank rows and columns at the start count too, unless they push cells off the board.
        left = min((width - box.width + 1) // 2, width - box.right)
        top = min((height - box.height + 1) // 2, height - box.bottom)
        cells = cells.moved(left - width // 2, top - height // 2)
    return cells, f":{kind}{width},{height}"
