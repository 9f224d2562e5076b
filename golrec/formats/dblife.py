"""The files of David Bell's dblife: comments after `!`, and rows of `.` and `O` with counts."""

import re

from golrec.formats.document import Document
from golrec.formats.rle import read_runs
from golrec.formats.text import BadLine, line_number

_ROW = r"(?:[0-9]*+[.O])*+"
_COMMANDS = r"(?:[0-9]*+[hjkl])*+@!?"  # they move the cursor to where the rows begin
_NAME = re.compile(r'"([^"]*+)" *+(?:\(cells .*\))?')


def read(text: str) -> Document:
    rows, remarks = [], []
    first_line = line_number(text, text.index("!"))
    for number, line in enumerate(text.lstrip().split("\n"), first_line):
        line = line.strip()
        if line.startswith("!"):
            if remark := line[1:].strip():
                named = _NAME.fullmatch(remark)
                remarks.append(f"Name: {named[1]}" if named else remark)
        elif re.fullmatch(_ROW, line):
            rows.append(line)
        elif re.fullmatch(_COMMANDS, line):
            rows.append("")  # as in Golly, they are not followed, and take up a row
        else:
            raise BadLine(number, line, "is not a dblife row of '.' and 'O' with counts")
    cells = read_runs("$".join(rows).replace("O", "o"), 1)
    return Document("dblife", cells, declared_size=(0, 0)).with_remarks(remarks)
