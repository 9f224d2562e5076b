"""Life-like rules the naive way, on sets of cells."""

from collections import Counter
from itertools import islice

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def board_cells(width, height):
    return {(x - width // 2, y - height // 2) for x in range(width) for y in range(height)}


def generations(cells, births=(3,), survivals=(2, 3), edges="infinite", size=None):
    def wrapped(x, y):
        if edges != "wrap":
            return x, y
        return tuple(
            (v + side // 2) % side - side // 2 for v, side in zip((x, y), size, strict=True)
        )

    cells = set(cells)
    while True:
        yield cells
        counts = Counter(wrapped(x + dx, y + dy) for x, y in cells for dx, dy in AROUND)
        places = board_cells(*size) if size else {*counts, *cells}
        cells = {p for p in places if counts[p] in (survivals if p in cells else births)}


def after(cells, count, **world):
    return next(islice(generations(cells, **world), count, None))


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def within(cells, view):
    left, top, width, height = view
    return {(x, y) for x, y in cells if left <= x < left + width and top <= y < top + height}


def as_text(cells):
    return "x,y\n" + "".join(f"({x}, {y})\n" for x, y in sorted(cells))
