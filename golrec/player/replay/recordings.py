"""Reading ANSI-frame files and asciicasts, as text to write and the time to write it at."""

import codecs
import io
import json
import math
import re
import shutil
import sys
import tempfile
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from golrec.exporters.ansi import FORMAT, RECORD_BEGIN, RECORD_END, VERSION
from golrec.util.errors import InputError, error_context
from golrec.util.files import failing_as
from golrec.util.geometry import Size, largest
from golrec.util.text import excerpt

# Frames hold text, colours and cursor moves. Anything else in such a file is not passed on.
_FOREIGN = re.compile(r"\x1b(?!\[[0-9;]*[mHJ])|[\0-\x09\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]")
# The start of an escape sequence, which a cast may have cut off at the end of an event.
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|[P\]_^X][^\x1b\a]{0,4096}\x1b?|[ -/]*)\Z")
_DRAWS_NOTHING = re.compile(r"(?:\x1b\[(?:[0-9;]*[Hm]|\?25[hl]))*")
_RESIZE = re.compile(r"([0-9]{1,9})x([0-9]{1,9})")
_NOT_A_RECORDING = "this is not an ANSI-frame file or an asciicast"
_BLOCK = 1 << 16  # characters that are read at once
_LARGEST_NUMBER = 1e10


class Cue(NamedTuple):
    """Text to write to the terminal and when, with all that reading on from it depends on."""

    seconds: float = 0
    text: str = ""
    size: Size = 0, 0  # of the recorded terminal
    offset: int = 0  # in bytes, of what follows it
    number: int = 0  # of lines or frames read
    file_time: float = 0  # as the file counts it
    unfinished: str = ""  # the start of an escape sequence


@contextmanager
def open_recording(name: str) -> Iterator["Recording"]:
    with ExitStack() as cleanup:
        with failing_as(f"cannot read {name}"), error_context(name):
            path = Path(name)
            if name == "-" or path.is_fifo():  # it can be read only once
                source = sys.stdin.buffer if name == "-" else cleanup.enter_context(path.open("rb"))
                path = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "recording")
                with path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            try:
                recording = Recording(path)
            except UnicodeDecodeError:
                raise InputError(_NOT_A_RECORDING) from None
        yield recording


class Recording:
    """An ANSI-frame file or a cast. It is checked when opened, and read as a stream when played."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.file_bytes = path.stat().st_size
        with path.open("rb") as file:
            start = file.read(_BLOCK)
        self._bom_bytes = len(codecs.BOM_UTF8) if start.startswith(codecs.BOM_UTF8) else 0
        start = start[self._bom_bytes :]
        self.has_whole_frames = start.startswith(RECORD_BEGIN.encode())
        if not (self.has_whole_frames or start.lstrip().startswith(b"{")):
            raise InputError(f"{_NOT_A_RECORDING}; for a pattern, use golrec play")
        self.start = Cue(size=next(self.cues(Cue()), Cue()).size)  # before all the others
        self._frame_times, sizes, is_empty = array("d"), set(), True
        for cue in self.cues(self.start):
            self.seconds = cue.seconds
            sizes.add(cue.size)
            is_empty = is_empty and not cue.text
            is_later = not self._frame_times or cue.seconds > self._frame_times[-1]
            if is_later and not _DRAWS_NOTHING.fullmatch(cue.text):
                self._frame_times.append(cue.seconds)
        if is_empty:
            raise InputError("the recording is empty")
        self.largest_size = largest(sizes)

    def next_frame(self, seconds: float) -> float:
        """Return the time of the frame after the one that shows at `seconds`, if there is one."""
        begun = bisect_right(self._frame_times, seconds)
        return self._frame_times[begun] if begun < len(self._frame_times) else seconds

    def previous_frame(self, seconds: float) -> float:
        begun = bisect_right(self._frame_times, seconds)
        return self._frame_times[begun - 2] if begun > 1 else 0

    def cues(self, after: Cue) -> Iterator[Cue]:
        with self._path.open("rb") as source:
            source.seek(self._bom_bytes + after.offset)
            with io.TextIOWrapper(source, encoding="utf-8", newline="") as file:
                read = _ansi_cues if self.has_whole_frames else self._cast_cues
                yield from read(file, after)

    def _cast_cues(self, file: TextIO, after: Cue) -> Iterator[Cue]:
        seconds, _, size, offset, lines_read, previous, unfinished = after
        for number, line in enumerate(file, lines_read + 1):
            offset += len(line.encode())
            if number == 1:
                size = self._read_cast_header(line, file)
            elif line.strip() and not line.startswith("#"):
                time, kind, data = _event(line, f"line {number}")
                pause = time if self._in_intervals else max(time - previous, 0)
                seconds += min(pause, self._longest_pause)
                previous, text = time, ""
                if kind == "o":
                    text, unfinished = _cut_unfinished(unfinished + data)
                elif kind == "r":
                    size = _resized(data, f"line {number}")
                yield Cue(seconds, text, size, offset, number, previous, unfinished)

    def _read_cast_header(self, line: str, rest: TextIO) -> Size:
        """Note how the cast counts time, and return its size."""
        try:
            header = _json(line, dict, "line 1")
        except InputError:
            header = _json(line + rest.read(), dict, "line 1")  # version 1 is all one JSON object
        version, term = header.get("version"), header.get("term")
        if version == 2:
            size = _size(header.get("width"), header.get("height"))
        elif version == 3 and isinstance(term, dict):
            size = _size(term.get("cols"), term.get("rows"))
        else:
            raise InputError(f"asciicast version {version!a} is not supported, only 2 and 3")
        self._in_intervals = version == 3  # an event's time counts from the one before
        self._longest_pause = math.inf
        if limit := header.get("idle_time_limit"):
            self._longest_pause = _number(limit, "line 1")
        return size


def _ansi_cues(file: TextIO, after: Cue) -> Iterator[Cue]:
    offset, milliseconds, size = after.offset, after.file_time, after.size
    for number, piece in enumerate(_records(file), after.number):
        words, complete, text = piece.partition(RECORD_END)
        record = _json(words, dict, f"frame {number}") if complete else {}
        if number == 0:
            size = _size_in_ansi_header(record)
        seconds = milliseconds / 1000
        if record.get("end"):
            yield Cue(seconds, "", size, offset, number, milliseconds)
            return
        offset += len(RECORD_BEGIN) + len(piece.encode())
        milliseconds += _number(record.get("ms", 0), f"frame {number}")
        yield Cue(seconds, _FOREIGN.sub("", text), size, offset, number + 1, milliseconds)
    raise InputError("the file is cut short: it has no end record")


def _size_in_ansi_header(header: dict[str, Any]) -> Size:
    if header.get("format") != FORMAT:
        raise InputError("the ANSI-frame header is damaged")
    if header.get("version") != VERSION:
        raise InputError(f"ANSI-frame version {header.get('version')!a} needs a newer golrec")
    return _size(header.get("cols"), header.get("rows"))


def _event(line: str, where: str) -> tuple[float, Any, str]:
    """Return a cast's event as its time, its kind and its data."""
    event = _json(line, list, where)
    if len(event) != 3 or not isinstance(event[2], str):
        raise InputError(f'{where} is not an event like [1.5, "o", "text"]')
    time, kind, data = event
    return _number(time, where), kind, data


def _size(columns: Any, rows: Any) -> Size:
    return int(_number(columns, "the header")), int(_number(rows, "the header"))


def _resized(data: str, where: str) -> Size:
    if not (sides := _RESIZE.fullmatch(data)):
        raise InputError(f"{where} has {excerpt(data)} where a size such as 80x24 should be")
    return int(sides[1]), int(sides[2])


def _cut_unfinished(text: str) -> tuple[str, str]:
    """Split off an unfinished escape sequence, so that playing can stop after any cue."""
    found = _UNFINISHED.search(text, max(text.rfind("\x1b", 0, -1), 0))
    return (text[: found.start()], found[0]) if found else (text, "")


def _records(file: TextIO) -> Iterator[str]:
    """Yield each record of an ANSI-frame file together with its frame."""
    rest = ""
    file.read(len(RECORD_BEGIN))
    while block := file.read(_BLOCK):
        *pieces, rest = (rest + block).split(RECORD_BEGIN)
        yield from pieces
    yield rest


def _json(text: str, kind: type, where: str) -> Any:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, kind):
        raise InputError(f"{where} is damaged")
    return value


def _number(value: Any, where: str) -> float:
    if not isinstance(value, int | float) or not 0 <= value < _LARGEST_NUMBER:
        raise InputError(f"{where} has {value!a} where a size or a time should be")
    return float(value)
