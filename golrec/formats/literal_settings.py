"""The values that stand beside a pattern in JSON or source code: its name, rule and size."""

import re
from collections.abc import Iterator

from golrec.util.errors import warn
from golrec.util.regex import regex

_RULE_KEY = regex(r"""(?i)(?:rule|birth|born|surviv)\w{0,20}+["']?\s*+:(?!\s*+(?:null|""))""")
_COUNTS = r"""(?i)\b(?:{})["']?\s*+[:=]\s*+([\[({{][0-8,\s]*+[\])}}]|"[0-8, ]*+"|'[0-8, ]*+')"""
_SETTING = r"""(?i)(?<![\w.])(?:{})["']?[ \t]*+[:=][ \t]*+("[^"\n]*+"|'[^'\n]*+'|[^,}}\n]*+)"""


def stated_side(keys: str, around: str) -> int:
    """A side of the board, or 0."""
    stated = re.search(_SETTING.format(keys), around)
    digits = re.fullmatch(r"""["'\[ ]*([1-9][0-9]{0,8})\W*""", stated[1]) if stated else None
    return int(digits[1]) if digits else 0


def labels(around: str) -> Iterator[str]:
    """The name, author and rule among the other values."""
    for label, keys in (("Name", "name|title"), ("Author", "author")):
        if setting := _text_of(keys, around):
            yield f"{label}: {setting}"
    if rule := _text_of("rule(?:s|_?string|_?set)?", around) or _rule_of_counts(around):
        yield f"Rule: {rule}"
    elif _RULE_KEY.search(around) or re.search(r"(?i)\brule\w{0,7}+ *+= *+[(\[{]", around):
        warn("the file's rule is not in a notation like B3/S23 and is not read; give --rule")


def _text_of(keys: str, around: str) -> str:
    found = re.search(_SETTING.format(keys), around)
    setting = found[1].strip("\"'; ").replace("\\/", "/") if found else ""
    return "" if setting in ("null", "None") or setting.startswith(("{", "[", "(")) else setting


def _rule_of_counts(around: str) -> str:
    """A rule given as two lists of neighbour counts."""
    halves = []
    for keys in ("b|births?|born", "s|surviv(?:es?|als?)|stay_?alive"):
        found = re.search(_COUNTS.format(keys), around)
        if not found:
            return ""
        counts = re.findall("[0-8]", found[1])
        if len(set(counts)) < len(counts):
            return ""  # a flag for each count, perhaps
        halves.append("".join(counts))
    return "B{}/S{}".format(*halves)
