"""The files of David Bell's dblife: comments after `!`, and rows of `.` and `O` with counts."""

import re

from golrec.formats.document import BadLine, Document
from golrec.formats.informal.prose import SAMPLE
from golrec.formats.rle import read_runs

_ROW = r"(?:[0-9]*+[.O])*+"
_COMMANDS = r"(?:[0-9]*+[hjkl])*+@!?"  # they move the cursor to where the rows begin
_TELLTALE = re.compile(rf"(?m)^(?:{_COMMANDS}(?<!^@)|(?=.*O)(?=.*[2-9]|.*10){_ROW}) *+$")
_NAME = re.compile(r'"([^"]*+)" *+(?:\(cells .*\))?')


def recognizes(text: str) -> bool:
    return text.lstrip().startswith("!") and bool(_TELLTALE.search(text, 0, SAMPLE))


def read(text: str) -> Document:
    rows, remarks = [], []
    blanks = text.count("\n", 0, text.index("!"))
    for number, line in enumerate(text.lstrip().split("\n"), blanks + 1):
        line = line.strip()
        if line.startswith("!"):
            named = _NAME.fullmatch(remark := line[1:].strip())
            remarks += [f"Name: {named[1]}" if named else remark] * bool(remark)
        elif re.fullmatch(_ROW, line):
            rows.append(line)
        elif re.fullmatch(_COMMANDS, line):
            rows.append("")  # as in Golly, they are not followed, and take up a row
        else:
            raise BadLine(number, line, "is not a dblife row of '.' and 'O' with counts")
    cells = read_runs("$".join(rows).replace("O", "o"), 1)
    return Document("dblife", cells, declared_size=(0, 0)).with_remarks(remarks)
