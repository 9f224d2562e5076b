"""The files that some work looked for, and whether any has changed since."""

import os
import stat
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from golrec.util import assigning


class Stamp(NamedTuple):
    """What tells one state of a file from the next, also if it was saved by renaming."""

    size: int
    inode: int
    modified: int
    changed: int


def stamp_of(path: Path) -> Stamp | None:
    """Return the stamp of a plain file, or None if there is none."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    stamp = Stamp(found.st_size, found.st_ino, found.st_mtime_ns, found.st_ctime_ns)
    return stamp if stat.S_ISREG(found.st_mode) else None


class Dependencies:
    """Files as they were just before they were read. One that was missing counts too."""

    def __init__(self) -> None:
        self.stamps: dict[Path, Stamp | None] = {}

    @property
    def found(self) -> list[Path]:
        return [path for path, stamp in self.stamps.items() if stamp]

    def changes(self) -> dict[Path, Stamp | None]:
        """Return the files that differ now, with their new stamps."""
        known = self.stamps.copy()  # another thread may be adding to it
        return {path: now for path in known if (now := stamp_of(path)) != known[path]}

    def recording(self) -> AbstractContextManager[None]:
        return assigning(_recorder, self)


_recorder: ContextVar[Dependencies | None] = ContextVar("recorder", default=None)


def depend_on(path: Path) -> None:
    if (recorder := _recorder.get()) and path not in recorder.stamps:
        recorder.stamps[path] = stamp_of(path)
