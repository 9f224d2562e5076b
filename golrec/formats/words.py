"""Words as a pattern."""

import numpy as np

from golrec.formats.document import Credits, Document
from golrec.formats.ink import cells_from_coverage
from golrec.util import limits, values
from golrec.util.arrays import bounding_box, extent
from golrec.util.errors import InputError
from golrec.util.font import Font, line_height

_CELLS_TO_THE_EM = 48  # strokes are then about five cells thick, and dissolve into lively chaos
_OVERSAMPLING, _LARGEST_SIZE = 4, 512


def read(words: str, font_file: str | None, columns: int | None, invert: bool) -> Document:
    lines = [line.strip() for line in values.lines(words).split("\n")]
    limits.check(len(words), limits.TEXT_CHARACTERS, "characters of text")
    font = Font(font_file)
    font.check("".join(lines))
    ems = max(font.width(line, _LARGEST_SIZE) for line in lines) / _LARGEST_SIZE
    wanted = columns / max(ems, 1) if columns else _CELLS_TO_THE_EM
    size = round(min(max(wanted, _CELLS_TO_THE_EM) * _OVERSAMPLING, _LARGEST_SIZE))
    width, height = max(font.width(line, size) for line in lines) + 2 * size + 2, line_height(size)
    limits.check(
        width * height * len(lines), limits.GRID_CELLS, "pixels of text", "use fewer words"
    )
    page = np.zeros((len(lines), height, width), np.uint8)
    for row, line in zip(page, lines, strict=True):
        coverage = font.coverage(line, size)
        left = (width - coverage.shape[1]) // 2
        row[:, left : left + coverage.shape[1]] = coverage
    sheet = page.reshape(-1, width)
    if (box := bounding_box(sheet > 127)) is None:
        raise InputError("there are no words after text:")
    # Dead letters need live cells around them.
    box = box.grown(size // 4) if invert else box
    inked = np.pad(sheet, size)[box.moved(size, size).slices_in(extent(sheet))]
    columns = columns or max(1, round(box.width / _OVERSAMPLING))
    cells = cells_from_coverage(inked / np.float32(255), columns, invert)
    return Document("text", cells, credits=Credits(" ".join(filter(None, lines))))
