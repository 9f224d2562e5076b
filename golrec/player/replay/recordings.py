"""Reading ANSI-frame files and asciicasts, as text to write and the time to write it at."""

import codecs
import io
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from golrec.exporters.ansi import FORMAT, RECORD_BEGIN, RECORD_END, VERSION
from golrec.util.errors import InputError
from golrec.util.files import reason

# Frames hold text, colours and cursor moves. Anything else in such a file is not passed on.
_FOREIGN = re.compile(r"\x1b(?!\[[0-9;]*[mHJ])|[\0-\x09\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]")
# The start of an escape sequence, which a cast may have cut off at the end of an event.
_UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|[P\]_^X][^\x1b\a]{0,4096}\x1b?|[ -/]*)\Z")


class Bookmark(NamedTuple):
    """All that reading on from some place in the file depends on."""

    offset: int = 0  # in bytes
    number: int = 0  # of lines or frames read
    seconds: float = 0
    file_time: float = 0  # as the file counts it
    unfinished: str = ""


START = Bookmark()


class Cue(NamedTuple):
    """Text to write to the terminal, and when."""

    seconds: float
    text: str
    after: Bookmark


@contextmanager
def open_recording(name: str) -> Iterator["Recording"]:
    with ExitStack() as cleanup:
        try:
            path = Path(name)
            if name == "-" or path.is_fifo():  # it can be read only once
                source = sys.stdin.buffer if name == "-" else cleanup.enter_context(path.open("rb"))
                path = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "recording")
                with path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            recording = Recording(path)
        except OSError as error:
            raise InputError(f"cannot read {name}: {reason(error)}") from None
        except UnicodeDecodeError:
            raise InputError(f"{name}: this is not an ANSI-frame file or an asciicast") from None
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        yield recording


class Recording:
    """An ANSI-frame file or a cast. It is checked when opened, and read as a stream when played."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.size = 0, 0
        self.file_bytes = path.stat().st_size
        with path.open("rb") as file:
            start = file.read(len(codecs.BOM_UTF8) + len(RECORD_BEGIN))
        self._bom_bytes = len(codecs.BOM_UTF8) * start.startswith(codecs.BOM_UTF8)
        start = start[self._bom_bytes :]
        self.has_whole_frames = start.startswith(RECORD_BEGIN.encode())
        if not (self.has_whole_frames or start.startswith(b"{")):
            raise InputError(
                "this is not an ANSI-frame file or an asciicast; for a pattern, use golrec play"
            )
        self.seconds, empty = 0.0, True
        for cue in self.cues():
            self.seconds, empty = cue.seconds, empty and not cue.text
        if empty:
            raise InputError("the recording is empty")

    def cues(self, start: Bookmark = START) -> Iterator[Cue]:
        with self._path.open("rb") as source:
            source.seek(self._bom_bytes + start.offset)
            with io.TextIOWrapper(source, encoding="utf-8", newline="") as file:
                read = self._ansi_cues if self.has_whole_frames else self._cast_cues
                yield from read(file, start)

    def _ansi_cues(self, file: TextIO, start: Bookmark) -> Iterator[Cue]:
        offset, milliseconds = start.offset, start.file_time
        for number, piece in enumerate(_split(file, RECORD_BEGIN), start.number):
            words, complete, text = piece.partition(RECORD_END)
            record = _json(words, dict, f"frame {number}") if complete else {}
            if number == 0:
                self._check_ansi_header(record)
            seconds = milliseconds / 1000
            if record.get("end"):
                yield Cue(seconds, "", Bookmark(offset, number, seconds, milliseconds))
                return
            offset += len(RECORD_BEGIN) + len(piece.encode())
            milliseconds += _number(record.get("ms", 0), f"frame {number}")
            after = Bookmark(offset, number + 1, seconds, milliseconds)
            yield Cue(seconds, _FOREIGN.sub("", text), after)
        raise InputError("the file is cut short: it has no end record")

    def _check_ansi_header(self, header: dict[str, Any]) -> None:
        if header.get("format") != FORMAT:
            raise InputError("the ANSI-frame header is damaged")
        if header.get("version") != VERSION:
            raise InputError(f"ANSI-frame version {header.get('version')!a} needs a newer golrec")
        self._take_size(header.get("cols"), header.get("rows"))

    def _take_size(self, columns: Any, rows: Any) -> None:
        self.size = int(_number(columns, "the header")), int(_number(rows, "the header"))

    def _take_cast_header(self, header: dict[str, Any]) -> None:
        version, term = header.get("version"), header.get("term")
        if version == 2:
            self._take_size(header.get("width"), header.get("height"))
        elif version == 3 and isinstance(term, dict):
            self._take_size(term.get("cols"), term.get("rows"))
        else:
            raise InputError(f"asciicast version {version!a} is not supported, only 2 and 3")
        self._in_intervals = version == 3
        self._longest_idle = _number(header.get("idle_time_limit") or 1e9, "line 1")

    def _cast_cues(self, file: TextIO, start: Bookmark) -> Iterator[Cue]:
        offset, lines_read, seconds, previous, unfinished = start
        for number, line in enumerate(file, lines_read + 1):
            offset += len(line.encode())
            if number == 1:
                self._take_cast_header(_json(line, dict, "line 1"))
                continue
            if not line.strip() or line.startswith("#"):
                continue
            event = _json(line, list, f"line {number}")
            if len(event) != 3 or not isinstance(event[2], str):
                raise InputError(f'line {number} is not an event like [1.5, "o", "text"]')
            time = _number(event[0], f"line {number}")
            pause = time if self._in_intervals else max(time - previous, 0)
            seconds, previous, text = seconds + min(pause, self._longest_idle), time, ""
            if event[1] == "o":
                text, unfinished = _cut_unfinished(unfinished + event[2])
            yield Cue(seconds, text, Bookmark(offset, number, seconds, previous, unfinished))


def _cut_unfinished(text: str) -> tuple[str, str]:
    """Split off an unfinished escape sequence, so that playing can stop after any cue."""
    found = _UNFINISHED.search(text, max(text.rfind("\x1b", 0, -1), 0))
    return (text[: found.start()], found[0]) if found else (text, "")


def _split(file: TextIO, separator: str) -> Iterator[str]:
    """Yield what follows each separator."""
    rest = ""
    file.read(len(separator))
    while block := file.read(1 << 16):
        *pieces, rest = (rest + block).split(separator)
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
    if not isinstance(value, int | float) or not 0 <= value < 1e10:
        raise InputError(f"{where} has {value!a} where a size or a time should be")
    return float(value)
