"""Saving the present generation. A large one is written by a thread, while the player goes on."""

import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import mkstemp
from threading import Thread

from golrec import formats
from golrec.exporters import Output
from golrec.formats.document import Document
from golrec.util import files, limits
from golrec.util.errors import GolrecError, warn

_SAVED_AT_ONCE = 20_000  # cells; about a frame's time
_LONGEST_STEM = 40
_MOST_PRINTED_LINES = 60
# Seconds that the thread may keep the player waiting. A frame waits again after each of its many
# numpy calls, so Python's own 5 ms would add up.
_SWITCH_INTERVAL = 0.0002


def usual_name(title: str, generation: int, population: int) -> str:
    stem = re.sub(r"\W+", "-", title.lower(), flags=re.ASCII).strip("-")[:_LONGEST_STEM]
    return f"{stem or 'pattern'}-{generation}{_extension_for(population)}"


def _extension_for(population: int) -> str:
    return ".mc" if population > limits.LIVE_CELLS else ".rle"


def checked_path(name: str, recordings: Sequence[Output]) -> Path:
    # Windows would take a lone ~name for another user's folder, whether or not there is one.
    path = Path(os.path.expanduser(name) if os.path.dirname(name) else name)
    path = path if path.suffix.lower() in (".rle", ".mc") else Path(f"{path}.rle")
    files.check_targets([*((out.path, out.is_folder) for out in recordings), (path, False)])
    return path


def kept_drawing(document: Document, on_screen: bool) -> str:
    """Return a drawing as RLE for the terminal, or else the name of a file that now holds it."""
    extension = _extension_for(document.body.population)
    text = formats.write(document, extension)
    if not on_screen or text.count("\n") > _MOST_PRINTED_LINES:
        with suppress(OSError):
            descriptor, name = mkstemp(extension, "golrec-drawing-")
            with open(descriptor, "w", encoding="utf-8") as file:
                file.write(text)
            return f"Your drawing was not saved, so it is kept in {name}"
    return f"Your drawing was not saved, so here it is:\n{text.rstrip()}"


class Saving(Thread):
    """A save that is under way or done."""

    def __init__(self, document: Document, path: Path) -> None:
        super().__init__(target=self._write, args=[document])
        self.path, self.succeeded = path, False
        self._outcome = f"{path} was not saved"
        self.start()
        if document.body.population <= _SAVED_AT_ONCE:
            self.join()

    def outcome(self) -> str:
        """Wait for the end, and return what to tell the user."""
        self.join()
        return self._outcome

    def _write(self, document: Document) -> None:
        usual_interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_INTERVAL)
        try:
            text = formats.write(document, self.path.suffix.lower())
            if len(text) > limits.FILE_BYTES:
                warn(f"{self.path} is past the {limits.FILE_BYTES:,} bytes that golrec will read")
            files.write_text(self.path, text)
            self._outcome, self.succeeded = f"Saved {self.path}", True
        except (GolrecError, MemoryError) as error:
            self._outcome += f": {str(error) or 'out of memory'}"
        finally:
            sys.setswitchinterval(usual_interval)
