"""Files: reading only where that is allowed, and writing whole, all together, or not at all."""

from __future__ import annotations

import errno
import filecmp
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TextIO

from golrec.util import assigning
from golrec.util.dependencies import depend_on
from golrec.util.errors import InputError, JobError, blaming
from golrec.util.origins import Origin
from golrec.util.text import excerpt, plain

STDOUT = Path("-")
_FRAME_FILE = re.compile(r"frame-[0-9]{6}\.ansi")

_root: ContextVar[Path | None] = ContextVar("root", default=None)


def check_targets(targets: Iterable[tuple[Path, bool]], inputs: Iterable[Path] = ()) -> None:
    """Refuse outputs, each a path and whether it is a folder, that cannot or must not be made."""
    taken = {_identity(path): "the input" for path in inputs}
    is_folder_at: dict[Path, bool] = {}
    for path, is_folder in targets:
        try:
            _check_target(path, is_folder)
            identity = _identity(path)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot write {path}: {reason(error)}") from None
        if identity in taken:
            raise InputError(f"{path} would overwrite {taken[identity]}")
        taken[identity] = "another output"
        is_folder_at[path.resolve()] = is_folder
    parents = {parent for place in is_folder_at for parent in place.parents}
    if clashes := [place for place in parents & is_folder_at.keys() if not is_folder_at[place]]:
        raise InputError(f"{min(clashes).name} cannot be both an output and another's folder")


def _check_target(path: Path, is_folder: bool) -> None:
    if _is_stdout(path) and sys.__stdout__ is None:
        raise InputError(f"cannot write {path}: standard output is closed")
    if path == STDOUT and not is_folder:
        return
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()  # fails for a name that the system forbids, as Windows does what?.gif
    if path.exists() and path.is_dir() != is_folder:
        raise InputError(f"cannot write {path}: it is {'not ' if is_folder else ''}a folder")
    if _is_stream(path):
        return
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")
    real = path.resolve()
    places = [real, *real.parents] if is_folder else real.parents
    folder = next((place for place in places if place.exists()), None)
    if folder is None:
        raise InputError(f"cannot write {path}: there is no drive {real.anchor}")
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: {folder.name} is a file, not a folder")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise InputError(f"cannot write {path}: its folder is read-only")


def _identity(path: Path) -> object:
    if path != STDOUT and path.exists():
        status = path.stat()
        return status.st_dev, status.st_ino
    return os.path.normcase(path.resolve())


def _is_stdout(path: Path) -> bool:
    return path in (STDOUT, Path("/dev/stdout"), Path("/dev/fd/1"))


def _is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, which must be written to and never replaced."""
    if _is_stdout(path) or path.parent == Path("/dev/fd"):
        return True
    return path.exists() and not (path.is_file() or path.is_dir())


def _check_replaceable(output: Path) -> None:
    """Windows lets no file be replaced that another program has open, nor renamed to itself."""
    if sys.platform == "win32" and output.exists() and not _is_stream(output):
        for path in files_of(output):
            try:
                path.rename(path)
            except PermissionError as error:
                cause = f"{reason(error)}; close it wherever it is open"
                raise JobError(f"cannot write {path}: {cause}") from None


def reason(error: Exception) -> str:
    return (error.strerror if isinstance(error, OSError) else None) or str(error)


@contextmanager
def failing_as(failure: str, advice: str = "") -> Iterator[None]:
    """Make an OSError of the block an InputError: the failure, the system's reason, any advice."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{failure}: {reason(error)}{advice}") from None


def is_closed_pipe(error: OSError) -> bool:
    """Whether a write failed because nothing reads any more. Windows calls that invalid."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def silence(stream: TextIO) -> None:
    """Send a stream nowhere, or Python would fail again, and loudly, on flushing it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def files_of(output: Path) -> list[Path]:
    """Return the output itself, or the frames in it if it is a folder."""
    if not output.is_dir():
        return [output]
    return sorted(path for path in output.iterdir() if _FRAME_FILE.fullmatch(path.name))


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in files_of(path))


class Staging:
    """Drafts beside their targets, so that publishing one is a rename on the same disk."""

    def __init__(self, keep_unchanged: bool = False) -> None:
        self.drafts: dict[Path, Path] = {}
        self.stdout_error: OSError | None = None
        self._keep_unchanged = keep_unchanged
        self._new_folders: list[Path] = []

    def draft(self, target: Path, is_folder: bool = False) -> Path:
        if _is_stream(target):
            import tempfile

            folder = Path(tempfile.gettempdir())
        else:
            folder = target.resolve() if is_folder else target.resolve().parent
        self._new_folders += [path for path in (folder, *folder.parents) if not path.exists()]
        draft = self.drafts[target] = folder / f".golrec-{os.urandom(6).hex()}.tmp"
        with failing_as(f"cannot write {target}"):
            folder.mkdir(parents=True, exist_ok=True)
            if is_folder:
                draft.mkdir()
            else:
                draft.touch(exist_ok=False)
        return draft

    def publish(self) -> None:
        for target in self.drafts:
            _check_replaceable(target)
        # Streams go first: they are what can still fail.
        for target in sorted(self.drafts, key=_is_stream, reverse=True):
            draft = self.drafts[target]
            if _is_stream(target):
                self._send(draft, target)
            elif draft.is_dir():
                self._replace_frames(draft, target)
            else:
                self._replace(draft, target.resolve())

    def _send(self, draft: Path, target: Path) -> None:
        try:
            with draft.open("rb") as source:
                if target == STDOUT:
                    shutil.copyfileobj(source, sys.stdout.buffer)
                    sys.stdout.flush()
                else:
                    with target.open("wb") as stream:
                        shutil.copyfileobj(source, stream)
        except OSError as error:
            if not is_closed_pipe(error):  # a reader that has had enough costs no other output
                raise
            if _is_stdout(target):
                self.stdout_error = error

    def _replace_frames(self, draft: Path, folder: Path) -> None:
        fresh = {path.name for path in draft.iterdir()}
        for name in fresh:
            self._replace(draft / name, folder / name)
        for old in files_of(folder):
            if old.name not in fresh:
                old.unlink()

    def _replace(self, draft: Path, target: Path) -> None:
        if target.exists():
            if self._keep_unchanged and filecmp.cmp(draft, target, shallow=False):
                return
            shutil.copymode(target, draft)
        draft.replace(target)

    def discard(self) -> None:
        for draft in self.drafts.values():
            with suppress(OSError):
                if draft.is_dir():
                    shutil.rmtree(draft)
                else:
                    draft.unlink()
        for folder in sorted(self._new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()  # fails, as it should, once something was published there


@contextmanager
def staging(keep_unchanged: bool = False) -> Iterator[Staging]:
    """Publish the drafts if the block ends well, and leave no trace of them otherwise.

    With `keep_unchanged`, a file or a frame that already has its draft's bytes is not touched. If
    the reader of standard output has left, that error is raised once all else is published.
    """
    stage = Staging(keep_unchanged)
    try:
        yield stage
        stage.publish()
    except OSError as error:
        names = ", ".join(map(str, stage.drafts))
        raise JobError(f"cannot write {names}: {reason(error)}") from None
    finally:
        stage.discard()
    if stage.stdout_error:
        raise stage.stdout_error


def write_text(path: Path, text: str) -> None:
    with staging() as stage:
        stage.draft(path).write_bytes(text.encode())


def reading_only_within(folder: Path) -> AbstractContextManager[None]:
    return assigning(_root, folder.resolve())


def is_confined() -> bool:
    return _root.get() is not None


def lies_within(path: Path, root: Path) -> bool:
    """Whether a path, wherever its links lead, is in a resolved folder and outside .git."""
    real = Path(os.path.realpath(path))
    return real.is_relative_to(root) and ".git" not in map(str.lower, real.relative_to(root).parts)


def check_readable(path: Path) -> None:
    """Depend on a file. Refuse a dangling link, or a file outside a project that confines reading.

    Call it before looking at all, so that no message tells what lies outside.
    """
    if root := _root.get():
        if "\0" in str(path):
            raise InputError("a file's name cannot hold a NUL character")
        if not lies_within(path, root):
            name = excerpt(path.name, 200)
            raise InputError(f"{name} lies outside the project ({root}), or in .git")
    depend_on(path)
    for link in (path, *path.parents):
        if os.path.islink(link) and not os.path.exists(link):
            target = excerpt(os.readlink(link), 200)
            raise InputError(f"{excerpt(link.name, 200)} is a link to {target}, which is missing")


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("its arrays or tables are nested too deeply") from None
    except ValueError as error:
        lines, at = text.rstrip().split("\n"), re.search(r"at line (\d+)", str(error))
        number = min(int(at[1]), len(lines)) if at else len(lines)
        advice = _advice_on_quotes(lines[number - 1], str(error))
        raise InputError(f"{error}{advice}", line=number) from None


def _advice_on_quotes(line: str, error: str) -> str:
    """Return a clause that mends the line of a TOML error, if its value is a bare word."""
    bare = re.fullmatch(r"""\s*([\w-]+) *= *([^\s"'[{=][^"=]{0,200}?)(?:\s+#.*|\s*)""", line)
    if column := None if bare else re.search(r"column (\d+)", error):  # within an inline table
        settings = re.finditer(r"""([\w-]+) *= *([^\s"'[{=][^"=,}]{0,200}?) *(?=[,}])""", line)
        at_fault = (each for each in settings if each.start() < int(column[1]) <= each.end())
        bare = next(at_fault, None)
    if not (bare and error.startswith(("Invalid value", "Expected newline", "Unclosed inline"))):
        return ""
    key, word = bare[1], plain(bare[2])
    if word.lower() in ("true", "false"):
        return f"; write {key} = {word.lower()}"
    return f'; text needs quotes: {key} = "{word}"'


def read_toml(path: Path) -> tuple[dict[str, Any], Origin]:
    """Return a file's table, and the origin of what is in it."""
    with blaming(Origin(str(path))):
        try:
            with failing_as("it cannot be read"):
                text = path.read_text(encoding="utf-8-sig")
        except UnicodeError:
            raise InputError("it is not UTF-8 text, as TOML must be") from None
        return parse_toml(text), Origin(str(path), text, path.parent)
