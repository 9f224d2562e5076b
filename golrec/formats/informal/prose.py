"""What stands around a pattern in a file: markup, prose, lines of sizes, and other patterns."""

import re
from collections.abc import Callable, Sequence

from golrec.util.errors import warn

SAMPLE = 200_000  # characters at the start of a file that decide what kind it is
SIZE_LINES = 4  # at most: width, height, a count of cells and one of generations
_SIZES = 4  # on one line, likewise
_SIZE_LINE_LENGTH = 80
_SMALLEST_PATTERN = 3  # lines; text after fewer is more likely a bad line than the next heading
_SENTENCE_WORDS = 5  # with fewer words and no full stop, a line might be a mistyped row

# These look like comments, but stand where a number was.
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|(?:VALUE|REF|NUM|NULL|DIV/0)!|NAME\?)\"?(?:[,;\t]|$)")
_SIZE_WORD = re.compile(
    r"(?:\b|_)(?:size|dim(?:ension)?s?|width|height|rows?|col(?:umn)?s?|lines|count|cells|board"
    r"|grid|world|gen(?:eration)?s?|steps|iterations|num(?:ber)?|of|by|[whnm])(?=\b|_)",
    re.IGNORECASE,
)
_SIZE = r"(?:0|[1-9][0-9]{0,8}+)"
_SIZE_LIST = re.compile(
    rf'[\s,;:="]*+{_SIZE}(?:(?:[\s,;:="]++|(?<=\d)[xX×]|[xX×] ){{1,2}}+{_SIZE})*+[\s,;"]*+'
)
_HEADING = re.compile(
    r"\W*+(?:(?:name|pattern|gen(?:eration)?|step) *+[:=#\d]|(?<=^:)\w.*:)|.*:$", re.I
)
_OPENING_TAG = r"(?i:\[(?:code|pre|tt)(?:=[^\]\n]*+)?\]|<(?:pre|code)\b[^<>\n]*+>)"
_CLOSING_TAG = r"(?i:\[/(?:code|pre|tt)\]|</(?:pre|code)>)"
_FENCE = r"^ {0,3}(?:```+|~~~(?!~))[\w ]*+$"
_BLOCK = re.compile(
    rf"^[#!].*|(?:(?:{_OPENING_TAG})++|{_FENCE})((?s:.*?))(?:{_CLOSING_TAG}|{_FENCE}|\Z)", re.M
)
_QUOTING = re.compile(r"^(?:> ?)++|\[/?quote\b[^\]\n]*+\]", re.MULTILINE | re.IGNORECASE)
# Outside a block, these lines still speak of the pattern within it.
_ABOUT_THE_PATTERN = re.compile(r"(?i)[#!]\w* *+\w|(?:name|author|rule) *+[:=]|x *+= *+\d")
_NAME = r"(?=(?:[OoXx.\d_]*+[^\W\d_OoXx]){2})"  # which no row is, even with a slip in it
_SIGNATURE = re.compile(
    rf"^(?:[-_]{{2,}}+ *+\n\s*+(?=.*?{_NAME})|(?:--?|[~–—]) *+{_NAME}"
    r"|(?i:cheers|thanks?|regards|best|enjoy|posted|last edited|sent from)\b)",
    re.MULTILINE,
)
_LONGEST_SIGNATURE = 500  # characters


def without_markup(text: str, holds_pattern: Callable[[str], bool]) -> str:
    """Return a post's first code block that holds a pattern. Lines keep their numbers."""
    if not re.search(r"```|~~~|\[(?i:code|pre|tt|quote)|>", text[:SAMPLE]):
        return text
    text = _QUOTING.sub("", text)
    blocks = (block for block in _BLOCK.finditer(text) if block[1] and holds_pattern(block[1]))
    if not (first := next(blocks, None)):
        return re.sub(_FENCE, "", text, flags=re.MULTILINE)
    if second := next(blocks, None):
        warn_of_second_pattern(line_number(text, second.start()))
    above = text[: first.start(1)].split("\n")[:-1]
    return (
        "".join(f"{line}\n" if _ABOUT_THE_PATTERN.match(line) else "\n" for line in above)
        + first[1]
    )


def with_signature_as_comments(text: str, holds_pattern: Callable[[str], bool]) -> str:
    """Return the text with what ends a post, from `-- ` or `Cheers` on, as comments."""
    for found in _SIGNATURE.finditer(text, max(len(text) - _LONGEST_SIGNATURE, 1)):
        above, signature = text[: found.start()], text[found.start() :]
        if not holds_pattern(text[found.end() :]) and holds_pattern(above):
            lines = filter(None, (line.strip(" -_") for line in signature.split("\n")))
            return above + "".join(f"// {line}\n" for line in lines)
    return text


def up_to_second(signature: str, text: str) -> str:
    """Return the first of several patterns that each open with a line like `signature`."""
    opening = re.search(signature, text)
    second = opening and re.compile(rf"\n[ \t]*+{signature}").search(text, opening.end())
    if not second:
        return text
    warn_of_second_pattern(line_number(text, second.end()))
    return text[: second.start()]


def warn_of_second_pattern(number: int) -> None:
    warn(
        f"the file holds more than one pattern: the first is read, and a second pattern, from line "
        f"{number}, is left out; save it in a file of its own"
    )


def line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def sizes_in(line: str, above_grid: bool = False) -> list[int]:
    """Return the numbers of a line like `20 30`, `20x30` or `rows: 20`; none for any other line."""
    if len(line) > _SIZE_LINE_LENGTH or line.startswith((",", ";")):
        return []
    if above_grid or re.search("(?i)size|dim", line):  # elsewhere, `(20, 30)` is a cell
        line = re.sub(r"[(\[]( *[1-9]\d*, *[1-9]\d* *)[)\]]", r" \1", line)
    if not _SIZE_LIST.fullmatch(_SIZE_WORD.sub(" ", line)):
        return []
    numbers = [int(digits) for digits in re.findall("[0-9]+", line)]
    is_cells = len(numbers) > _SIZES or (len(numbers) > 1 and 0 in numbers[:2])
    return [] if is_cells or re.search(r"\d,\d+;\d", line) else numbers


def _is_heading(line: str) -> bool:
    """Whether a line is like `Name: Glider`, `Generation 2` or `The next one:`."""
    return bool(_HEADING.match(line.strip()))


def separates_patterns(between: Sequence[str], titled: bool, lines_so_far: int) -> bool:
    """Whether text between two runs of good lines opens a second pattern, and is no bad line."""
    if len(between) > 1 or _is_heading(between[0]):
        return True
    return titled and lines_so_far >= _SMALLEST_PATTERN


def ends_pattern(prose: str, after_blank: bool) -> bool:
    """Whether words under the last good line are clearly not a bad line of the pattern."""
    words = re.findall(r"[^\W\d_]+", prose)
    return (
        after_blank
        or len(words) >= _SENTENCE_WORDS
        or bool(re.search(r"(?i) [^\W\d]{2,}[.!?]$|^\W*+(?:end|eof)\b|^\w+: ", prose.strip()))
    )
