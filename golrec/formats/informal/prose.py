"""What stands around a pattern in a file: markup, prose, lines of sizes, and other patterns."""

import re
from collections.abc import Callable, Sequence

from golrec.formats.document import Document
from golrec.formats.text import SAMPLE as SAMPLE
from golrec.formats.text import line_number as line_number
from golrec.formats.text import may_have_markup
from golrec.formats.text import warn_of_second_pattern as warn_of_second_pattern
from golrec.life.pattern import Credits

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
_TAG_LABELS = {"N": "Name: ", "O": "Author: ", "R": "Rule: ", "r": "Rule: ", "G": "Generation: "}
_LONGEST_SIGNATURE = 500  # characters


def without_markup(text: str, holds_pattern: Callable[[str], bool]) -> str:
    """Return a post's first code block that holds a pattern. Lines keep their numbers."""
    if not may_have_markup(text):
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


def without_ruled_lines(text: str) -> str:
    return re.sub(r"(?m)^ *+([#*=_~-])\1*+ *+$", "", text)


def with_heading(document: Document, heading: str) -> Document:
    """Return a document with what the lines above its pattern say. A title is its name."""
    titles, remarks = [], []
    for line in heading.split("\n"):
        line = line.strip()
        if tagged := re.fullmatch(r"#([NORrGCcD]) (.*)", line):
            remarks.append(_TAG_LABELS.get(tagged[1], "") + tagged[2])
        elif line.startswith(("#", "!", "//", "%")):
            remarks.append(line.lstrip("#!/% "))
        elif line:
            titles.append(line)
    if document.format == "apgcode":  # its code names it only if nothing else does
        named = with_titles(document._replace(credits=Credits()), titles, remarks)
        return named.with_remarks([] if named.credits.name else [f"Name: {document.credits.name}"])
    return with_titles(document, titles, remarks)


def with_titles(document: Document, titles: list[str], remarks: list[str]) -> Document:
    """Return a document with these lines. The first title is its name, if nothing else is."""
    remarked = document.with_remarks([*titles, *remarks])
    if titles and not remarked.credits.name and ":" not in titles[0]:
        return document.with_remarks([f"Name: {titles[0]}", *titles[1:], *remarks])
    return remarked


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
