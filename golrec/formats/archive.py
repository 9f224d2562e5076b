"""A zip archive of one pattern and its rules. It is read in memory, and no script is run."""

import io
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath

from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_PATTERN = re.compile(r"(?i).*\.(rle|cells|life?|mcl?)(\.gz)?")
_SCRIPT = re.compile(r"(?i).*\.(lua|py|pl)")
_NO_PATTERN = re.compile(
    r"(?i).*(readme.*|licen[cs]e(\.txt)?|\.(rule|table|tree|colors|icons|html?|md|doc|zip))"
)
_NOT_TEXT = re.compile(r"(?i).*\.(png|gif|bmp|jpe?g|gz)")
_OF_OFFICE_FILES = ("[Content_Types].xml", "mimetype")
_HAS_PASSWORD = 1  # among a file's flags
_MOST_NAMED = 8
# A file whose name says nothing is told by its start. Few are, so that any archive opens quickly.
_START_BYTES = 8192
_MOST_PEEKED = 50
# The other methods unpack without a bound, whatever size the archive declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def unpacked(data: bytes, starts_pattern: Callable[[bytes], bool]) -> tuple[bytes, zipfile.Path]:
    """Return the pattern's file, and a folder of the rule files."""
    try:
        return _unpacked(zipfile.ZipFile(io.BytesIO(data)), starts_pattern)
    except InputError:
        raise
    except Exception as error:  # zipfile raises many types for a damaged file
        raise InputError(f"the zip archive cannot be read: {excerpt(str(error), 200)}") from None


def _unpacked(
    archive: zipfile.ZipFile, starts_pattern: Callable[[bytes], bool]
) -> tuple[bytes, zipfile.Path]:
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.[^./]", name)]

    def content(name: str, most: int = limits.FILE_BYTES) -> bytes:
        with archive.open(name) as file:
            return file.read(most)

    def holds_pattern(name: str) -> bool:
        return _is_readable(archive.getinfo(name)) and starts_pattern(content(name, _START_BYTES))

    pattern = _only_pattern(names, holds_pattern)
    rules = _rule_files(archive, names, PurePosixPath(pattern).parent)
    wanted = [*map(archive.getinfo, (pattern, *rules.values()))]
    limits.check(sum(each.file_size for each in wanted), limits.FILE_BYTES, "bytes, unzipped,")
    if not all(map(_is_readable, wanted)):
        raise InputError("the zip archive has a password or a rare compression; unpack it first")
    flat = io.BytesIO()
    with zipfile.ZipFile(flat, "w") as folder:
        for short, name in rules.items():
            folder.writestr(short, content(name))
    folder = zipfile.ZipFile(flat)
    folder.filename = "the archive"
    if scripts := [*filter(_SCRIPT.fullmatch, names)]:
        warn(f"the archive's script {_listed(scripts)} is not run")
    return content(pattern), zipfile.Path(folder)


def _is_readable(file: zipfile.ZipInfo) -> bool:
    return file.compress_type in _METHODS and not file.flag_bits & _HAS_PASSWORD


def _rule_files(archive: zipfile.ZipFile, names: list[str], home: PurePosixPath) -> dict[str, str]:
    """Return the rule files by their short names. One in the pattern's folder is preferred."""
    rules: dict[str, str] = {}
    files = [name for name in names if name.endswith(".rule")]
    for name in sorted(files, key=lambda name: PurePosixPath(name).parent != home):
        taken = rules.setdefault(PurePosixPath(name).name, name)
        if archive.getinfo(taken).CRC != archive.getinfo(name).CRC:
            warn(f"the archive's {_listed([taken])} is used, and not its {_listed([name])}")
    return rules


def _only_pattern(names: list[str], holds_pattern: Callable[[str], bool]) -> str:
    if any(name in names for name in _OF_OFFICE_FILES):
        raise InputError("this is a spreadsheet or a document; save the sheet as CSV")
    named = [*filter(_PATTERN.fullmatch, names)]
    known = (_PATTERN, _SCRIPT, _NO_PATTERN)
    others = [name for name in names if not any(kind.fullmatch(name) for kind in known)]
    texts = [name for name in others if not _NOT_TEXT.fullmatch(name)]
    likely = [*filter(holds_pattern, texts[:_MOST_PEEKED]), *texts[_MOST_PEEKED:]]
    patterns = named or [*likely, *filter(_NOT_TEXT.fullmatch, others)] or others
    if len(named) == 1 and likely:
        warn(f"the archive's {_listed(named)} is read; unpack it to open {_listed(likely)}")
    if len(patterns) > 1:
        raise InputError(
            f"the zip archive holds {len(patterns):,} patterns, {_listed(patterns)}; "
            "unpack it and open one"
        )
    if not patterns:
        why = "; a script is never run" if any(map(_SCRIPT.fullmatch, names)) else ""
        held = f", only {_listed(names)}" if names else ""
        raise InputError(f"the zip archive holds no pattern{held}{why}")
    return patterns[0]


def _listed(names: list[str]) -> str:
    more = " and more" if len(names) > _MOST_NAMED else ""
    return ", ".join(excerpt(name, 80) for name in names[:_MOST_NAMED]) + more
