"""Reaching any moment of a recording from a checkpoint before it."""

from __future__ import annotations

import math
import re
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, groupby, takewhile

from golrec.player.replay.recordings import Cue, Recording
from golrec.render.text.ansi import CLEAR, HIDE_CURSOR, HOME, RESET, SHOW_CURSOR
from golrec.util import limits
from golrec.util.geometry import Size
from golrec.util.text import columns

_MOST_CHECKPOINTS = 1000  # which bounds their memory
_LEAST_SPACING = 50_000  # bytes of the file; so few are read again in no time


class Index:
    """A recording's checkpoints, made a little at a time so that playing need not wait."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        # A cue without its text, and the compressed text that draws the screen after it.
        self._checkpoints = [(recording.start, zlib.compress(b""))]
        self.reached = -1.0  # seconds into the recording; infinite once it is complete
        self._steps = self._build()

    @property
    def is_complete(self) -> bool:
        return self.reached == math.inf

    def extend(self) -> None:
        self.reached = next(self._steps, math.inf)

    def _build(self) -> Iterator[float]:
        spacing = max(self._recording.file_bytes // _MOST_CHECKPOINTS, _LEAST_SPACING)
        model, kept = self._new_model(), self._recording.start
        with suppress(Unmodelled):  # past that, there can be no checkpoint
            for cue in self._recording.cues(kept):
                model.feed(cue.text)
                if cue.offset - kept.offset >= spacing:
                    kept, drawing = cue._replace(text=""), model.drawing().encode(errors="replace")
                    self._checkpoints.append((kept, zlib.compress(drawing, 1)))
                yield cue.seconds

    def _new_model(self) -> ScreenModel | WholeFrames:
        recording = self._recording
        return WholeFrames() if recording.has_whole_frames else ScreenModel(recording.largest_size)

    def shortcut(self, seconds: float) -> Cue:
        """Return one cue that stands for those up to `seconds`, or for as many as it can."""
        place = bisect_right(self._checkpoints, seconds, key=lambda each: each[0].seconds)
        kept, drawing = self._checkpoints[place - 1]
        model, last = self._new_model(), kept._replace(text=zlib.decompress(drawing).decode())
        with suppress(Unmodelled):
            later = takewhile(lambda cue: cue.seconds <= seconds, self._recording.cues(last))
            for cue in chain([last], later):
                model.feed(cue.text)
            last = cue._replace(text=model.drawing())
        return last


# What a terminal shows after some text, so that it can be drawn without all that led to it.

_TOKEN = re.compile(r"\x1b\[([?0-9;]{0,64})([A-Za-z])|([^\0-\x1f\x7f-\x9f]+)|(.)", re.DOTALL)
_COLOR = r"8;5;[0-9]+|8;2;[0-9]+;[0-9]+;[0-9]+|[0-79]"
_STYLE = re.compile(rf"(?:(3(?:{_COLOR})|9[0-7])(?:;|\Z))?(4(?:{_COLOR})|10[0-7])?")
_PLACE = re.compile(r"(?:([1-9][0-9]*);([1-9][0-9]*))?")

Colors = tuple[str, str]  # the codes of the foreground and the background
_DEFAULT: Colors = "39", "49"


class Unmodelled(Exception):
    """Text was met of which only the terminal itself knows what it does."""


class WholeFrames:
    """A model of the screen for a recording in which each frame replaces the last."""

    def __init__(self) -> None:
        self._frame = ""

    def feed(self, text: str) -> None:
        self._frame = text or self._frame

    def drawing(self) -> str:
        return self._frame


class ScreenModel:
    """A model of the screen that knows coloured text at given places, and guesses nothing."""

    def __init__(self, size: Size) -> None:
        self._width, self._height = (min(side, limits.TERMINAL_SIDE) for side in size)
        self._rows: dict[int, tuple[list[str], list[Colors]]] = {}
        self._row = self._column = 0
        self._colors, self._cursor = _DEFAULT, ""

    def feed(self, text: str) -> None:
        for arguments, command, printed, control in _TOKEN.findall(text):
            if printed:
                self._print(printed)
            elif command == "m":
                self._colors = _recolored(self._colors, arguments)
            elif command == "C" and arguments.isdigit():
                self._column += int(arguments) or 1
            elif command == "H" and (place := _PLACE.fullmatch(arguments)):
                self._row, self._column = int(place[1] or 1) - 1, int(place[2] or 1) - 1
            elif control == "\r":
                self._column = 0
            elif control == "\n" and not self._column:
                self._row += 1
            elif (whole := f"\x1b[{arguments}{command}") in (HIDE_CURSOR, SHOW_CURSOR):
                self._cursor = whole
            elif whole == CLEAR and self._colors == _DEFAULT:
                self._rows.clear()
            else:
                raise Unmodelled
            if self._row >= self._height:  # it would scroll
                raise Unmodelled

    def _print(self, text: str) -> None:
        cells = _cells(text)
        start, end = self._column, self._column + len(cells)
        if end > self._width:  # it would wrap
            raise Unmodelled
        characters, colors = self._rows.setdefault(self._row, ([], []))
        if (missing := end - len(characters)) > 0:
            characters += [" "] * missing
            colors += [_DEFAULT] * missing
        if not characters[start] or (end < len(characters) and not characters[end]):
            raise Unmodelled  # half of a wide character would be left
        characters[start:end], colors[start:end] = cells, [self._colors] * len(cells)
        self._column = end

    def drawing(self) -> str:
        """Return text that brings a cleared terminal to this state."""
        parts = []
        for row, (characters, colors) in self._rows.items():
            parts.append(f"\x1b[{row + 1};1H")
            end = 0
            for (ink, ground), run in groupby(colors):
                start, end = end, end + len(list(run))
                parts += f"\x1b[{ink};{ground}m", "".join(characters[start:end])
        ink, ground = self._colors
        style = RESET if self._colors == _DEFAULT else f"\x1b[{ink};{ground}m"
        place = f"\x1b[{self._row + 1};{self._column + 1}H"
        return HOME + "".join(parts) + style + place + self._cursor


@lru_cache(4096)
def _recolored(colors: Colors, codes: str) -> Colors:
    if codes in ("", "0"):
        return _DEFAULT
    if not (style := _STYLE.fullmatch(codes)):
        raise Unmodelled
    return style[1] or colors[0], style[2] or colors[1]


@lru_cache(4096)
def _cells(text: str) -> tuple[str, ...]:
    """Return a string for each column, so a wide character is followed by an empty one."""
    widths = {character: columns(character) for character in set(text)}
    if 0 in widths.values():
        raise Unmodelled
    cells = []
    for character in text:
        cells += [character] if widths[character] == 1 else [character, ""]
    return tuple(cells)
