"""A line of a file, the role that its reader gives it, and the sizes that it may state."""

import re
from enum import Enum, auto
from typing import NamedTuple

SAMPLE_LINES = 200  # that tell what the rest are
# These look like comments, but stand where a number was.
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|(?:VALUE|REF|NUM|NULL|DIV/0)!|NAME\?)\"?(?:[,;\t]|$)")
MOST_SIZES = 4  # lines, or numbers on one: width, height, a count of cells and one of generations
_LONGEST_LINE = 80
_SIZE_WORD = re.compile(
    r"(?:\b|_)(?:size|dim(?:ension)?s?|width|height|rows?|col(?:umn)?s?|lines|count|cells|board"
    r"|grid|world|gen(?:eration)?s?|steps|iterations|num(?:ber)?|of|by|[whnm])(?=\b|_)",
    re.IGNORECASE,
)
_NUMBER = r"(?:0|[1-9][0-9]{0,8}+)"
_BETWEEN = r'(?:[\s,;:="]++|(?<=\d)[xX×]|[xX×] ){1,2}+'
_NUMBERS = re.compile(rf'[\s,;:="]*+{_NUMBER}(?:{_BETWEEN}{_NUMBER})*+[\s,;"]*+')
_BRACKETED = re.compile(r"[(\[]( *[1-9]\d*, *[1-9]\d* *)[)\]]")


class Role(Enum):
    """What a line is."""

    ROW = auto()  # of a grid, or of a list of cells
    SIZE = auto()  # or count
    BLANK = auto()
    RULED = auto()  # like `-----`
    COMMENT = auto()
    PROSE = auto()
    BAD = auto()


class Line(NamedTuple):
    """A line as it is written, and as it is understood."""

    number: int
    text: str
    role: Role
    content: str = ""  # a row in its reader's plain spelling, or the words of any other line

    @property
    def is_row(self) -> bool:
        """Whether it is a row that holds cells, as a header row does not."""
        return self.role is Role.ROW and bool(self.content)

    @property
    def height(self) -> int:
        """The rows that it stands for. In a list, that is its number of cells."""
        return self.content.count("\n") + 1 if self.is_row else 0

    @property
    def sizes(self) -> list[int]:
        return sizes_in(self.text)


def sizes_in(line: str) -> list[int]:
    """Return the numbers of a line like `20 30`, `20x30` or `rows: 20`; none for any other line."""
    if len(line) > _LONGEST_LINE or line.lstrip().startswith((",", ";")):
        return []
    line = _BRACKETED.sub(r" \1", line)
    has_decimal_commas = re.search(r"\d,\d+;\d", line)
    if has_decimal_commas or not _NUMBERS.fullmatch(_SIZE_WORD.sub(" ", line)):
        return []
    numbers = [int(digits) for digits in re.findall("[0-9]+", line)]
    has_empty_side = len(numbers) > 1 and 0 in numbers[:2]
    return [] if has_empty_side or len(numbers) > MOST_SIZES else numbers
