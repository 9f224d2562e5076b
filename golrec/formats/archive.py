"""A zip archive of one pattern and its rules. It is read in memory, and no script is run."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from golrec.util import limits
from golrec.util.errors import InputError, warn
from golrec.util.text import excerpt

_PATTERN = re.compile(r"(?i).*\.(rle|cells|life?|mcl?)(\.gz)?")
_SCRIPT = re.compile(r"(?i).*\.(lua|py|pl)")
_NO_PATTERN = re.compile(r"(?i).*(readme.*|\.(rule|table|tree|colors|icons|html?|md|doc|zip))")
_OF_OFFICE_FILES = ("[Content_Types].xml", "mimetype")
_MOST_NAMED = 8
# The other methods unpack without a bound, whatever size the archive declares.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def unpacked(data: bytes) -> tuple[bytes, zipfile.Path]:
    """The pattern's file, and a folder of the rule files."""
    try:
        return _unpacked(zipfile.ZipFile(io.BytesIO(data)))
    except InputError:
        raise
    except Exception as error:  # zipfile raises many types for a damaged file
        raise InputError(f"the zip archive cannot be read: {excerpt(str(error), 200)}") from None


def _unpacked(archive: zipfile.ZipFile) -> tuple[bytes, zipfile.Path]:
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.[^./]", name)]
    pattern = _only_pattern(names)
    rules = {PurePosixPath(name).name: name for name in names if name.endswith(".rule")}
    wanted = [*map(archive.getinfo, (pattern, *rules.values()))]
    limits.check(sum(each.file_size for each in wanted), limits.FILE_BYTES, "bytes, unzipped,")
    if any(each.compress_type not in _METHODS or each.flag_bits & 1 for each in wanted):
        raise InputError("the zip archive has a password or a rare compression; unpack it first")

    def content(name: str) -> bytes:
        with archive.open(name) as file:
            return file.read(limits.FILE_BYTES)

    flat = io.BytesIO()
    with zipfile.ZipFile(flat, "w") as folder:
        for short, name in rules.items():
            folder.writestr(short, content(name))
    folder = zipfile.ZipFile(flat)
    folder.filename = "the archive"
    if scripts := [*filter(_SCRIPT.fullmatch, names)]:
        warn(f"the archive's script {_listed(scripts)} is not run")
    return content(pattern), zipfile.Path(folder)


def _only_pattern(names: list[str]) -> str:
    if any(name in names for name in _OF_OFFICE_FILES):
        raise InputError("this is a spreadsheet or a document; save the sheet as CSV")
    patterns = [*filter(_PATTERN.fullmatch, names)] or [
        name for name in names if not (_SCRIPT.fullmatch(name) or _NO_PATTERN.fullmatch(name))
    ]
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
