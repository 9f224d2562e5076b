"""Hebrew and Arabic as glyphs from left to right.

Pillow does this only with libraries of the system, so its pixels would differ between machines.
The order is that of Unicode's bidirectional algorithm, for a line without embeddings.
"""

import re
import unicodedata
from functools import cache

from golrec.util.errors import InputError

# A letter for each class: strong ones, European and Arabic numbers, and what may stand in a number.
_CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "E", "AN": "N", "ES": "S", "ET": "T", "CS": "C"}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_MIRRORED = str.maketrans("()[]{}<>«»‹›≤≥", ")(][}{><»«›‹≥≤")
_TATWEEL, _JOINER = "\u0640", "\u200d"
_INVISIBLE = re.compile("[\u061c\u200c-\u200f]")
# Syriac, N'Ko and others that join in their own way, and the scripts of India and South-East Asia.
_NEEDS_SHAPING = re.compile("[\u0700-\u0dff\u1000-\u109f\u1780-\u18af\U0001e900-\U0001e95f]")


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)


def check_drawable(text: str) -> None:
    """Refuse the first character whose shape or place only a font's own tables could give."""
    for before, character in zip(" " + text, "" if text.isascii() else text, strict=False):
        kind, is_arabic = unicodedata.category(character), "\u0620" <= character <= "\u06ff"
        if kind == "Mn" and has_right_to_left(before):
            cause = "vowel marks are not placed on right-to-left letters; leave them out"
        elif (kind[0] in "LM" and _NEEDS_SHAPING.match(character)) or (
            kind == "Lo" and is_arabic and (character, "isolated") not in _forms()
        ):
            cause = "its shape depends on its neighbours, in a way that golrec does not follow"
        else:
            continue
        name = unicodedata.name(character, "unnamed")
        raise InputError(f"U+{ord(character):04X} ({name}) cannot be drawn: {cause}")


def as_drawn(line: str) -> str:
    """Return a line's characters from left to right, with Arabic letters in their joined forms."""
    if not has_right_to_left(line):
        return line
    line = re.sub("\u200c|\u200d", "", _joined(line))
    levels = _levels(line)
    placed = [
        (level, character.translate(_MIRRORED) if level == 1 else character)
        for level, character in zip(levels, line, strict=True)
    ]
    for least in (2, 1):
        for run in re.finditer("1+", "".join("01"[level >= least] for level, _ in placed)):
            placed[run.start() : run.end()] = placed[run.start() : run.end()][::-1]
    return _INVISIBLE.sub("", "".join(character for _, character in placed))


def _levels(line: str) -> list[int]:
    """Return how often each character's direction has turned, from left to right."""
    kinds = "".join(_CLASSES.get(unicodedata.bidirectional(character), " ") for character in line)
    base = "L" if kinds.lstrip("ENSTC ").startswith("L") else "R"
    kinds = re.sub("A[^LRA]*", lambda run: run[0].replace("E", "N"), base + kinds)
    kinds = re.sub("(?<=N)C(?=N)", "N", re.sub("(?<=E)[SC](?=E)", "E", kinds.replace("A", "R")))
    kinds = re.sub("T+(?=E)|(?<=E)T+", lambda run: "E" * len(run[0]), kinds)
    kinds = re.sub("L[^LR]*", lambda run: run[0].replace("E", "L"), kinds)
    sides = re.sub("[STC]", " ", re.sub("[EN]", "R", kinds)) + base  # a number counts as R
    for start, end in _bracket_pairs(" " + line):
        if within := set(sides[start:end]) - {" "}:
            side = base if base in within else sides[:start].rstrip()[-1]
            sides = sides[:start] + side + sides[start + 1 : end] + side + sides[end + 1 :]
    # What has no direction takes that of both its neighbours, or else the line's.
    sides = re.sub(r"(\w)( +)(?=\1)", lambda run: run[1] * len(run[0]), sides).replace(" ", base)
    return [
        2 if kind in "EN" else 1 if side == "R" else 2 * (base == "R")
        for kind, side in zip(kinds[1:], sides[1:-1], strict=True)
    ]


def _bracket_pairs(line: str) -> list[tuple[int, int]]:
    pairs = []
    opened: list[int] = []
    for place, character in enumerate(line):
        if character in _BRACKETS:
            opened.append(place)
        elif matching := [start for start in opened if _BRACKETS[line[start]] == character]:
            pairs.append((matching[-1], place))
            del opened[opened.index(matching[-1]) :]
    return sorted(pairs)


@cache
def _forms() -> dict[tuple[str, str], str]:
    """Return Unicode's Arabic presentation forms, by their letters and their place in a word."""
    forms = {(_TATWEEL, place): _TATWEEL for place in ("initial", "medial", "final")}
    forms |= {(_JOINER, place): _JOINER for _, place in forms}
    for code in (*range(0xFB50, 0xFBEA), *range(0xFBFC, 0xFC00), *range(0xFE80, 0xFEFD)):
        if parts := unicodedata.decomposition(chr(code)).split():
            forms["".join(chr(int(part, 16)) for part in parts[1:]), parts[0][1:-1]] = chr(code)
    return forms


def _joined(line: str) -> str:
    forms, letters = _forms(), re.findall("(?s)\u0644[\u0622\u0623\u0625\u0627]|.", line)
    links = [
        (one, "initial") in forms and (other, "final") in forms
        for one, other in zip(["", *letters], [*letters, ""], strict=True)
    ]
    places = ("isolated", "initial"), ("final", "medial")
    return "".join(
        forms.get((letter, places[links[at]][links[at + 1]]), letter)
        for at, letter in enumerate(letters)
    )
