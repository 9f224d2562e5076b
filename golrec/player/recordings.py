"""Reading ANSI-frame files and asciicasts, as text to write and the time to write it at."""

import io
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from golrec.exporters.ansi import FORMAT, RECORD_BEGIN, RECORD_END, VERSION
from golrec.util.errors import InputError
from golrec.util.files import reason

# Frames hold text, colours and cursor moves. Anything else in such a file is not passed on.
_FOREIGN = re.compile(r"\x1b(?!\[[0-9;]*[mHJ])|[\0-\x09\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]")


class Cue(NamedTuple):
    seconds: float
    text: str


class Recording:
    """Checked from end to end when it is opened, and read as a stream each time it is played."""

    def __init__(self, name: str) -> None:
        self._path = Path(name)
        self._piped: bytes | None = None
        self.size = 0, 0
        try:
            if name == "-" or self._path.is_fifo():  # it can be read only once
                self._piped = sys.stdin.buffer.read() if name == "-" else self._path.read_bytes()
            if not sum(bool(cue.text) for cue in self.cues()):
                raise InputError("the recording is empty")
        except OSError as error:
            raise InputError(f"cannot read {name}: {reason(error)}") from None
        except UnicodeDecodeError:
            raise InputError(f"{name}: this is not an ANSI-frame file or an asciicast") from None
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def cues(self) -> Iterator[Cue]:
        source = self._path.open("rb") if self._piped is None else io.BytesIO(self._piped)
        with io.TextIOWrapper(source, encoding="utf-8-sig", newline="") as file:
            start = file.read(len(RECORD_BEGIN))
            file.seek(0)
            if start == RECORD_BEGIN:
                yield from self._ansi_cues(file)
            elif start.startswith("{"):
                yield from self._cast_cues(file)
            else:
                raise InputError(
                    "this is not an ANSI-frame file or an asciicast; for a pattern, use golrec play"
                )

    def _ansi_cues(self, file: TextIO) -> Iterator[Cue]:
        milliseconds = 0.0
        for number, piece in enumerate(_split(file, RECORD_BEGIN)):
            words, complete, text = piece.partition(RECORD_END)
            record = _json(words, dict, f"frame {number}") if complete else {}
            if number == 0:
                self._check_ansi_header(record)
            yield Cue(milliseconds / 1000, "" if record.get("end") else _FOREIGN.sub("", text))
            if record.get("end"):
                return
            milliseconds += _number(record.get("ms", 0), f"frame {number}")
        raise InputError("the file is cut short: it has no end record")

    def _check_ansi_header(self, header: dict[str, Any]) -> None:
        if header.get("format") != FORMAT:
            raise InputError("the ANSI-frame header is damaged")
        if header.get("version") != VERSION:
            raise InputError(f"ANSI-frame version {header.get('version')!a} needs a newer golrec")
        self._take_size(header.get("cols"), header.get("rows"))

    def _take_size(self, columns: Any, rows: Any) -> None:
        self.size = int(_number(columns, "the header")), int(_number(rows, "the header"))

    def _cast_cues(self, file: TextIO) -> Iterator[Cue]:
        header = _json(file.readline(), dict, "line 1")
        version, term = header.get("version"), header.get("term")
        if version == 2:
            self._take_size(header.get("width"), header.get("height"))
        elif version == 3 and isinstance(term, dict):
            self._take_size(term.get("cols"), term.get("rows"))
        else:
            raise InputError(f"asciicast version {version!a} is not supported, only 2 and 3")
        longest_idle = _number(header.get("idle_time_limit") or 1e9, "line 1")
        elapsed = previous = 0.0
        for number, line in enumerate(file, 2):
            if not line.strip() or line.startswith("#"):
                continue
            event = _json(line, list, f"line {number}")
            if len(event) != 3 or not isinstance(event[2], str):
                raise InputError(f'line {number} is not an event like [1.5, "o", "text"]')
            time = _number(event[0], f"line {number}")
            elapsed += min(time if version == 3 else max(time - previous, 0), longest_idle)
            previous = time
            yield Cue(elapsed, event[2] if event[1] == "o" else "")


def _split(file: TextIO, separator: str) -> Iterator[str]:
    """What follows each separator."""
    rest = ""
    file.read(len(separator))
    while block := file.read(1 << 20):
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
