"""What all the readers of text share: numbers of lines, and files that hold a second pattern."""

import re

from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

SAMPLE = 200_000  # characters at the start of a file that decide what kind it is


class BadLine(InputError):
    """A line of a file that cannot be read."""

    def __init__(self, number: int, text: str, fault: str) -> None:
        super().__init__(f"line {number} {fault}: {excerpt(text)}", line=number)
        self.text, self.fault = text, fault


def line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def may_have_markup(text: str) -> bool:
    """Whether a text has a sign of Markdown's fences, a forum's tags, HTML or quoted mail."""
    return bool(re.search(r"```|~~~|\[(?i:code|pre|tt|quote)|>", text[:SAMPLE]))


def up_to_second(first_line: str, text: str) -> str:
    """Return the first of several patterns that each open with the expression `first_line`."""
    opening = re.search(first_line, text)
    second = opening and re.compile(rf"\n[ \t]*+{first_line}").search(text, opening.end())
    if not second:
        return text
    warn_of_second_pattern(line_number(text, second.end()))
    return text[: second.start()]


def warn_of_second_pattern(number: int) -> None:
    warn(
        f"the file holds more than one pattern: the first is read, and a second pattern, from line "
        f"{number}, is left out; save it in a file of its own"
    )
