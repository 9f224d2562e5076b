"""Life 1.06: pairs under a `#Life 1.06` line. People write them as loosely as any other list."""

import re

from golrec.formats import lif
from golrec.formats.document import Document
from golrec.formats.informal import coordinates


def read(text: str) -> Document:
    text = lif.first_pattern(text)
    # The version line becomes a header row, which keeps the numbers of the lines true.
    cells = coordinates.read(re.sub("#", "x y #", text, count=1)).body
    return lif.with_tags(Document("life 1.06", cells), text)
