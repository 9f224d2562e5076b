"""Telling the sizes and counts above a drawing from its rows."""

import re
from collections import Counter
from itertools import takewhile
from math import prod

from golrec.formats import surroundings
from golrec.formats.grid_lines import Line
from golrec.formats.marks import ALIVE, DEAD, as_row
from golrec.formats.surroundings import SIZE_LINES
from golrec.util.errors import InputError, warn


def sizes_in(line: str) -> list[int]:
    return surroundings.sizes_in(line, above_grid=True)


def is_clearly_sizes(line: str) -> bool:
    return bool(sizes_in(line)) and (as_row(line) is None or bool(re.search(r"\d\d\D+\d", line)))


def size_lines(lines: list[Line]) -> list[Line]:
    """The lines above the drawing that give its size or a count, even if only in 0s and 1s."""
    content = [line for line in lines if line.row or (line.row is None and sizes_in(line.text))]
    sample = content[: 3 * SIZE_LINES]
    forms = [form_of(line) for line in sample]
    # Among rows of digits, only its form tells a size from a row.
    has_marks = any(
        re.search(r"[^\d\s,;]", line.row or "") and not sizes_in(line.text) for line in sample
    )
    usual = Counter(reversed(forms)).most_common(1)[0][0] if forms and not has_marks else ""
    head: list[Line] = []
    for line, form in zip(content[:-1], forms[:SIZE_LINES], strict=False):
        numbers = sizes_in(line.text)
        is_exact = sorted(numbers[:2]) == sorted((len(content) - len(head) - 1, form.count("0")))
        if not numbers or (form == usual and not is_exact):
            break
        head.append(line)
    if not head:
        return []
    body = [line.row or "" for line in takewhile(lambda line: line.row, content[len(head) :])]
    used, widths = set("".join(body)), set(map(_width, body))
    while not _cannot_be_row(head[-1], used) and {_width(head[-1].row or "")} == widths:
        body.append(head.pop().row or "")
        if not head:
            return []
    is_even = len(widths) == 1 and len(body) > 1
    fits = any(n > 1 and n in (len(body), *widths) for line in head for n in sizes_in(line.text))
    clear = [line for line in head if _cannot_be_row(line, used)]
    if not (is_even and (clear or fits)):
        # Rows may be ragged, but only by leaving out their last dead cells.
        first = head[0].row or ""
        is_odd = (is_even and "0" in used) or (first.endswith("0") and {len(first)} != widths)
        if is_odd and not clear and max(sizes_in(head[0].text)) > 1:
            warn(f"line {head[0].number} is read as cells; if it is a size, put ! before it")
        head = head[: head.index(clear[-1]) + 1] if clear else []
    stated = [size for line in head for size in sizes_in(line.text)]
    if len(body) == 1 and len(stated) > 1 and min(stated[:2]) > 1 and {prod(stated[:2])} == widths:
        raise InputError(f"the {stated[0]}x{stated[1]} board is on one line; give each row a line")
    if head and not fits and "1" in used:
        warn(f"line {head[0].number} is taken for a size or count, and not for a row of cells")
    return head


def _width(row: str) -> int:
    return len(row) - row.count(" ") - row.count(",")


def form_of(line: Line) -> str:
    return re.sub(r"\d", "0", " ".join(line.text.split()))


def _cannot_be_row(line: Line, used: set[str]) -> bool:
    """`used` holds the characters of the drawing."""
    if line.row is None:
        return True
    is_large = max(sizes_in(line.text)) > 1
    if "1" not in used and used & set(ALIVE):
        return is_large or line.row == "1"
    is_spaced = bool(used & set(" ,")) or not line.row.strip().isdigit()
    return is_large and is_spaced and bool(used & set(DEAD))
