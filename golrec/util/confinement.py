"""Keeping a job from reading files outside a folder, where its input is a stranger's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from golrec.util.errors import InputError
from golrec.util.text import excerpt

_root: ContextVar[Path | None] = ContextVar("root", default=None)


@contextmanager
def reading_only_within(folder: Path) -> Iterator[None]:
    token = _root.set(folder.resolve())
    try:
        yield
    finally:
        _root.reset(token)


def is_confined() -> bool:
    return _root.get() is not None


def lies_within(path: Path, root: Path) -> bool:
    """Wherever its links lead, and outside .git. `root` is resolved."""
    real = Path(os.path.realpath(path))
    return real.is_relative_to(root) and ".git" not in map(str.lower, real.relative_to(root).parts)


def check_readable(path: Path) -> None:
    """Call it before looking at all, so that no message tells what lies outside."""
    if root := _root.get():
        if "\0" in str(path):
            raise InputError("a file's name cannot hold a NUL character")
        if not lies_within(path, root):
            name = excerpt(path.name, 200)
            raise InputError(f"{name} lies outside the project ({root}), or in .git")
