"""Finding golrec's fences in Markdown, as Python-Markdown and SuperFences find theirs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_OPENING = re.compile(
    r"(?P<margin>[ \t>]*(?:(?:[-*+]|\d+\.) +)?)(?P<marks>`{3,}(?=[^`]*$)|~{3,}) *(?P<label>.*)"
)
_OUR_LABEL = re.compile(r"(?:golrec|\{ *\.golrec(?: *\})?)(?![\w-])(.*)")


class Fence(NamedTuple):
    start: int  # the number of its first line, from 0
    end: int  # and of the line after its last
    margin: str  # what comes before it in a list, an admonition or a quotation
    source: str  # all of it, without the margin
    body: str
    fault: str  # what is wrong with the fence itself


def fences_in(lines: list[str]) -> Iterator[Fence]:
    """Those that are quoted within another fence are left out."""
    end = 0
    for start, line in enumerate(lines):
        if start < end or not (opening := _OPENING.match(line)):
            continue
        margin, marks, label = opening.groups()
        body = _body(lines[start + 1 :], margin, marks)
        end = start + (1 if body is None else len(body) + 2)
        if not (ours := _OUR_LABEL.match(label)):
            continue
        source, fault = [line[len(margin) :]], ""
        if body is None:
            fault = f"it is not closed by a {marks} that is indented as it is"
        else:
            source += [*body, marks]
        if ours[1].strip():
            fault = "nothing may follow golrec on its first line; put it inside the fence"
        yield Fence(start, end, margin, "\n".join(source), "\n".join(body or ()), fault)


def _body(lines: list[str], margin: str, marks: str) -> list[str] | None:
    """The lines before the closing marks, without the margin; None if it is never closed."""
    indent = re.sub(r"[^>]", " ", margin.expandtabs(4))
    body: list[str] = []
    for line in lines:
        line = re.sub(r"^[ \t>]+", lambda found: found[0].expandtabs(4), line) if indent else line
        if not (line.startswith(indent) or indent.startswith(line.rstrip())):
            break
        if line[len(indent) :].rstrip() == marks:
            return body
        body.append(line[len(indent) :])
    return None
