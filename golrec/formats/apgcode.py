"""Catagolue's apgcodes: strips of five rows, a base-32 digit for each column of a strip."""

import re

import numpy as np

from golrec.formats.document import Document
from golrec.life.cells import Cells
from golrec.life.pattern import Credits
from golrec.util.errors import InputError, warn
from golrec.util.geometry import ceil_div
from golrec.util.text import excerpt

_CODE = re.compile(r"\s*+(x[spq])([0-9]{1,9})_([0-9a-z]++)\s*+")
_STRIP = 5
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_GAPS = ("", "0", "w", "x", *(f"y{digit}" for digit in _DIGITS))  # by their length


def recognizes(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def read(text: str) -> Document:
    prefix, number, digits = _CODE.findall(text)[0]
    xs, ys = [], []
    x = top = 0
    for token in re.findall(r"y.|.", digits):
        if token == "z":
            x, top = 0, top + _STRIP
        elif token == "y":
            raise InputError(f"the apgcode {excerpt(text)} ends in the middle of a gap")
        elif token in _GAPS:
            x += _GAPS.index(token)
        else:
            rows = [top + row for row in range(_STRIP) if int(token, 32) >> row & 1]
            xs += [x] * len(rows)
            ys += rows
            x += 1
    if prefix == "xs" and int(number) != len(xs):
        warn(f"the apgcode {excerpt(text)} promises {int(number)} cells but holds {len(xs)}")
    return Document("apgcode", Cells.alive(xs, ys), credits=Credits(text.strip()))


def digits_of(cells: Cells) -> str:
    """Return what follows the underscore in an apgcode, for these cells as they lie."""
    cells = cells.placed_at(0, 0)
    box = cells.bounds()
    width, height = box.size if box else (0, 0)
    strips = np.zeros((ceil_div(height, _STRIP), width), np.int64)
    np.add.at(strips, (cells.ys // _STRIP, cells.xs), 1 << cells.ys % _STRIP)
    rows = ("".join(_DIGITS[column] for column in strip).rstrip("0") for strip in strips.tolist())
    return re.sub(rf"0{{1,{len(_GAPS) - 1}}}", lambda gap: _GAPS[len(gap[0])], "z".join(rows))
