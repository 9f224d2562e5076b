"""The list of keys that `?` shows."""

from itertools import zip_longest

from golrec.player.panel import Line
from golrec.render.look import TEXT
from golrec.util.text import wrapped

KEYS = (
    ("q", "quit"),
    ("space", "pause"),
    ("n b", "step, step back"),
    ("+ -", "faster, slower"),
    ("g", "go to a generation"),
    ("r", "restart"),
    ("arrows", "pan (or hjkl, drag)"),
    ("[ ]", "zoom out, in (or wheel)"),
    ("f", "fit and follow"),
    ("e", "edit; space or drag draws"),
    ("x", "sprinkle cells"),
    ("s", "stamp by name (or paste one)"),
    ("o O", "turn the stamp right, left"),
    ("m M", "mirror it across, down"),
    ("enter", "place it (or click)"),
    ("c", "clear"),
    ("u", "undo"),
    ("w", "save as RLE"),
    ("t", "next theme"),
    ("esc", "cancel"),
)
_SECOND_COLUMN = 38


def help_lines(width: int, rows: int) -> list[Line]:
    """In one column if there is room, else two, else as densely as can be."""
    entries = [f"{key:>7}  {action}" for key, action in KEYS]
    half = (len(entries) + 1) // 2
    rows_of_two = zip_longest(entries[:half], entries[half:], fillvalue="")
    pairs = [left.ljust(_SECOND_COLUMN) + right for left, right in rows_of_two]
    terse = " ".join(
        f"{key.replace(' ', '')}:{action.split()[0].strip(',;')}" for key, action in KEYS
    )
    terse = terse.replace("arrows:pan ", "").replace(" esc:cancel", "")  # these need no telling
    for layout in (entries, pairs, wrapped(terse, width)):
        widest = max(map(len, layout))
        if len(layout) <= rows and widest <= width:
            break
    padded = [""] * ((rows - len(layout)) // 2) + [
        " " * ((width - widest) // 2) + line for line in layout
    ]
    return [(line, TEXT) for line in [*padded, *[""] * rows][:rows]]
