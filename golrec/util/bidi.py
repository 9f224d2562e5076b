"""Hebrew and Arabic as glyphs from left to right.

Pillow does this only with libraries of the system, so its pixels would differ between machines.
The order is that of Unicode's bidirectional algorithm, for a line without embeddings.
"""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from golrec.util.errors import InputError

# A letter for each class: strong ones, European and Arabic numbers, and what may stand in a number.
_CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "E", "AN": "N", "ES": "S", "ET": "T", "CS": "C"}
# A character's level is how often the direction has turned: a number in Hebrew is nested.
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _NESTED = 0, 1, 2
_OPPOSITES = {"LEFT": "RIGHT", "RIGHT": "LEFT", "LESS": "GREATER", "GREATER": "LESS"}
_TATWEEL, _JOINER = "\u0640", "\u200d"
_LAM_ALEF = "\u0644[\u0622\u0623\u0625\u0627]"  # which are drawn as one
# A letter's place in a word, by whether it joins the one before and the one after.
_PLACES = {
    (False, False): "isolated",
    (False, True): "initial",
    (True, True): "medial",
    (True, False): "final",
}
_INVISIBLE = "\u061c\u200c\u200d\u200e\u200f"
# Syriac, N'Ko and others that join in their own way, and the scripts of India and South-East Asia.
_NEEDS_SHAPING = "[\u0700-\u0dff\u1000-\u109f\u1780-\u18af\U0001e900-\U0001e95f]"


class Glyph(NamedTuple):
    """A character to draw."""

    character: str
    is_flipped: bool = False  # Unicode mirrors it here, and no other character is its mirror image


def is_mark(character: str) -> bool:
    """Whether it is drawn on the character before it, as an accent is."""
    return unicodedata.bidirectional(character) == "NSM"


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)


def check_drawable(text: str) -> None:
    """Refuse the first character whose shape or place only a font's own tables could give."""
    if text.isascii():
        return
    for before, character in zip(" " + text, text, strict=False):
        if unicodedata.category(character) == "Mn" and has_right_to_left(before):
            cause = "vowel marks are not placed on right-to-left letters; leave them out"
        elif _needs_shaping(character):
            cause = "its shape depends on its neighbours, in a way that golrec does not follow"
        else:
            continue
        name = unicodedata.name(character, "unnamed")
        raise InputError(f"U+{ord(character):04X} ({name}) cannot be drawn: {cause}")


def _needs_shaping(character: str) -> bool:
    category = unicodedata.category(character)
    if category == "Lo" and "\u0620" <= character <= "\u06ff":
        return (character, "isolated") not in _forms()
    return category[0] in "LM" and bool(re.match(_NEEDS_SHAPING, character))


def as_drawn(line: str) -> list[Glyph]:
    """Return a line's glyphs from left to right, with Arabic letters in their joined forms."""
    if not has_right_to_left(line):
        return [Glyph(character) for character in line]
    clusters = _clusters(re.sub("\u200c|\u200d", "", _joined(line)))
    levels = _levels("".join(cluster[0] for cluster in clusters))
    placed = list(zip(levels, clusters, strict=True))
    glyphs = []
    for level, cluster in _reversed_from(_RIGHT_TO_LEFT, _reversed_from(_NESTED, placed)):
        base, marks = cluster[0], cluster[1:]
        if base not in _INVISIBLE:
            glyphs.append(_mirrored(base) if level == _RIGHT_TO_LEFT else Glyph(base))
        glyphs += map(Glyph, marks)
    return glyphs


def _clusters(line: str) -> list[str]:
    """Return each character together with the marks on it."""
    clusters: list[str] = []
    for character in line:
        if clusters and is_mark(character):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _reversed_from(level: int, placed: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Return the clusters, with each run at this level or higher in reverse order."""
    result: list[tuple[int, str]] = []
    for is_reversed, run in groupby(placed, lambda each: each[0] >= level):
        clusters = list(run)
        result += reversed(clusters) if is_reversed else clusters
    return result


@cache
def _mirrored(character: str) -> Glyph:
    """Return a character as it is drawn from right to left."""
    if not unicodedata.mirrored(character):
        return Glyph(character)
    # Python has no table of the pairs, but their names tell.
    name = unicodedata.name(character)
    opposite = re.sub("|".join(_OPPOSITES), lambda word: _OPPOSITES[word[0]], name)
    if opposite != name:
        with suppress(KeyError):
            return Glyph(unicodedata.lookup(opposite))
    return Glyph(character, is_flipped=True)


def _levels(line: str) -> list[int]:
    """Return each character's level. The comments name the rules of Unicode's algorithm."""
    kinds = "".join(_CLASSES.get(unicodedata.bidirectional(character), " ") for character in line)
    base = "L" if kinds.lstrip("ENSTC ").startswith("L") else "R"
    # W2 to W7: which kind a number is, and what belongs to it.
    kinds = re.sub("A[^LRA]*", lambda run: run[0].replace("E", "N"), base + kinds).replace("A", "R")
    kinds = re.sub("(?<=E)[SC](?=E)", "E", kinds)
    kinds = re.sub("(?<=N)C(?=N)", "N", kinds)
    kinds = re.sub("T+(?=E)|(?<=E)T+", lambda run: "E" * len(run[0]), kinds)
    kinds = re.sub("L[^LR]*", lambda run: run[0].replace("E", "L"), kinds)
    # N0: a pair of brackets goes one way. From here on, a number counts as R.
    sides = re.sub("[STC]", " ", re.sub("[EN]", "R", kinds)) + base
    for start, end in _bracket_pairs(" " + line):
        if within := set(sides[start:end]) - {" "}:
            side = base if base in within else sides[:start].rstrip()[-1]
            sides = sides[:start] + side + sides[start + 1 : end] + side + sides[end + 1 :]
    # N1 and N2: what has no direction takes that of both its neighbours, or else the line's.
    sides = re.sub(r"(\w)( +)(?=\1)", lambda run: run[1] * len(run[0]), sides).replace(" ", base)
    level_of = {"R": _RIGHT_TO_LEFT, "L": _NESTED if base == "R" else _LEFT_TO_RIGHT}
    return [
        _NESTED if kind in "EN" else level_of[side]
        for kind, side in zip(kinds[1:], sides[1:-1], strict=True)
    ]


def _bracket_pairs(line: str) -> list[tuple[int, int]]:
    pairs = []
    opened: list[int] = []
    for place, character in enumerate(line):
        category = unicodedata.category(character)
        if category == "Ps" and unicodedata.mirrored(character):
            opened.append(place)
        elif category == "Pe":
            opening = _mirrored(character).character
            if matching := [start for start in opened if line[start] == opening]:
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
    """Return a line with each Arabic letter in the form that its neighbours give it."""
    forms, letters = _forms(), re.findall(f"(?s){_LAM_ALEF}|.", line)
    links = [
        (one, "initial") in forms and (other, "final") in forms
        for one, other in pairwise(["", *letters, ""])
    ]
    return "".join(
        forms.get((letter, _PLACES[around]), letter)
        for letter, around in zip(letters, pairwise(links), strict=True)
    )
