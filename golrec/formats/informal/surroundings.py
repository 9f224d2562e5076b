"""What people put around a pattern when they post it: markup, a title, words and a signature."""

import re
from collections.abc import Callable

from golrec.formats.document import Document
from golrec.formats.text import line_number, may_have_markup, warn_of_second_pattern
from golrec.life.pattern import Credits

_OPENING_TAG = r"(?i:\[(?:code|pre|tt)(?:=[^\]\n]*+)?\]|<(?:pre|code)\b[^<>\n]*+>)"
_CLOSING_TAG = r"(?i:\[/(?:code|pre|tt)\]|</(?:pre|code)>)"
_FENCE = r"^ {0,3}(?:```+|~~~(?!~))[\w ]*+$"
_BLOCK = re.compile(
    rf"^[#!].*|(?:(?:{_OPENING_TAG})++|{_FENCE})((?s:.*?))(?:{_CLOSING_TAG}|{_FENCE}|\Z)", re.M
)
_QUOTING = re.compile(r"^(?:> ?)++|\[/?quote\b[^\]\n]*+\]", re.MULTILINE | re.IGNORECASE)
# Outside a block, these lines still speak of the pattern within it.
_ABOUT_THE_PATTERN = r"(?i)[#!]\w* *+\w|(?:name|author|rule) *+[:=]|x *+= *+\d"
_NAME = r"(?=(?:[OoXx.\d_]*+[^\W\d_OoXx]){2})"  # which no row is, even with a slip in it
_SIGNATURE = re.compile(
    rf"^(?:[-_]{{2,}}+ *+\n\s*+(?=.*?{_NAME})|(?:--?|[~–—]) *+{_NAME}"
    r"|(?i:cheers|thanks?|regards|best|enjoy|posted|last edited|sent from)\b)",
    re.MULTILINE,
)
_RLE_START = re.compile(
    r"^[ \t]*+[#!].*|(?<![^\s:\"(`])(x *+= *+\d++, *+y *+= *+\d|[0-9bo][0-9bo\n]*+\$[0-9bo$\s]*+!)",
    re.M,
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
    return _only_lines_like(_ABOUT_THE_PATTERN, text[: first.start(1)]) + first[1]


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
        named = document._replace(credits=Credits()).with_titles(titles, remarks)
        return named.with_remarks([] if named.credits.name else [f"Name: {document.credits.name}"])
    return document.with_titles(titles, remarks)


def rle_in_prose(text: str) -> str | None:
    """Return the text from where an RLE begins amid words. Lines keep their numbers."""
    starts = (found.start() for found in _RLE_START.finditer(text) if found[1])
    if "$" not in text or (start := next(starts, None)) is None:
        return None
    above = text[:start]
    if re.search(r"[bo]\$|\b(?:[xy]|rule) *=", re.sub(r"(?m)^[ \t]*+#.*", "", above)):
        return None  # a header, or the start of a body, is never dropped for a mistake in it
    return _only_lines_like("#", re.sub(r"(?im)^rule: *", "#r ", above)) + text[start:]


def _only_lines_like(expression: str, text: str) -> str:
    """Return a text's whole lines, with those that begin otherwise left blank."""
    lines = text.split("\n")[:-1]
    return "".join(f"{line}\n" if re.match(expression, line) else "\n" for line in lines)
