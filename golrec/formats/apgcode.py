"""Catagolue's apgcodes: strips of five rows, a base-32 digit for each column of a strip."""

import re

from golrec.formats.document import Document
from golrec.life.cells import Cells
from golrec.life.pattern import Credits
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_CODE = re.compile(r"\s*+(x[spq])([0-9]{1,9})_([0-9a-z]++)\s*+")
_STRIP = 5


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
        elif token[0] in "wxy":
            x += {"w": 2, "x": 3}.get(token) or 4 + int(token[1], 36)
        else:
            rows = [top + row for row in range(_STRIP) if int(token, 32) >> row & 1]
            xs += [x] * len(rows)
            ys += rows
            x += 1
    if prefix == "xs" and int(number) != len(xs):
        warn(f"the apgcode {excerpt(text)} promises {int(number)} cells but holds {len(xs)}")
    return Document("apgcode", Cells.alive(xs, ys), credits=Credits(text.strip()))
