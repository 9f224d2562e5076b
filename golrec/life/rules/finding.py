"""Finding a rule of any kind by what a pattern or a user calls it: a notation, a name or a file.

The modules for rule files and Larger than Life are imported when needed, so Life starts quickly.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from shutil import which
from typing import TYPE_CHECKING

from golrec.life.rules.lifelike import LIFE, NAMED, UnknownRuleError, name_key, parse_rule
from golrec.life.rules.rule import Rule
from golrec.util import limits
from golrec.util.errors import InputError
from golrec.util.files import check_readable
from golrec.util.text import excerpt

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    from golrec.life.rules.lookup import LookupRule

_LONGEST_NAME = 200  # characters; a file's name cannot be much longer
_NOT_SUPPORTED = {
    r"jvn29|nobili32|hutton32": "one of von Neumann's rules, which Golly runs without a rule file",
    r"w\d+": "one of Wolfram's one-dimensional rules",
}


def neighbor_variables(letter: str, states: str) -> str:
    """Return a variable for each neighbour, since one stands for one state in a line."""
    return "\n".join(f"var {letter}{place}={{{states}}}" for place in range(1, 9))


_WIREWORLD = f"""
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
{neighbor_variables("x", "0,1,2,3")}
{neighbor_variables("q", "0,2,3")}
1, x1,x2,x3,x4,x5,x6,x7,x8, 2  # an electron's head becomes its tail,
2, x1,x2,x3,x4,x5,x6,x7,x8, 3  # and the tail becomes wire
3,  1,x2,q3,q4,q5,q6,q7,q8, 1  # wire beside one or two heads becomes a head
@COLORS
1  70 150 255
2 235  70  60
3 205 150  40
"""


@cache
def built_in_table(name: str, text: str) -> LookupRule:
    """Return the rule of a table that is part of golrec."""
    from golrec.life.rules.rule_file import read_rule

    return read_rule(name, text)


def split_rule(text: str) -> tuple[str, str]:
    """Return the rule and its board, either of which may be empty. A path may hold colons."""
    if file := re.fullmatch(r"(.*\.rule)(?::([^/\\]*))?", text.strip(), re.IGNORECASE):
        return file[1], file[2] or ""
    rule, _, board = text.partition(":")
    return rule, board


def is_rule_file(text: str) -> bool:
    return text.lower().endswith(".rule")


def anchored_rule(text: str, folder: Path) -> str:
    """Return a user's rule, spelled so that it means from anywhere what it means in `folder`."""
    name, board = split_rule(text)
    if is_rule_file(name):
        name = os.path.abspath(folder / name)
    elif folder != Path() and _first_file(name.strip(), [folder]):
        name = next(map(os.path.abspath, find_rule(name, [folder]).files), name)
    else:
        return text
    return f"{name}:{board}" if board else name


def find_rule(text: str, folders: Sequence[Traversable] = ()) -> Rule:
    """Return the rule that a notation or a name stands for. It takes no board suffix.

    A name is looked for in `folders`, which may lie in a zip archive, then among the built-in
    rules, then where Golly is installed.
    """
    name, key = text.strip(), name_key(text)
    if re.match(r"r?\d+,", key):
        from golrec.life.rules.larger_than_life import parse_larger_than_life

        return parse_larger_than_life(text)
    try:
        spelled = parse_rule(text)
    except InputError as error:
        refusal = error
    else:
        own_file = key in NAMED and spelled != LIFE and _first_file(name, folders)
        return _read(own_file, folders) if own_file else spelled
    if key == "wireworld" and not _first_file(name, folders):
        return built_in_table("WireWorld", _WIREWORLD)
    everywhere = [*folders, *golly_folders()]
    if file := _first_file(name, everywhere):
        return _read(file, everywhere)
    raise _missing(name, everywhere) if isinstance(refusal, UnknownRuleError) else refusal


def rule_from_file(path: Path, folders: Sequence[Traversable] = ()) -> Rule:
    """Read a rule, named after its file so that a pattern saved with it finds it again."""
    if path.parent not in golly_folders():
        check_readable(path)
    return _read(path, [path.parent, *folders, *golly_folders()])


def golly_folders() -> list[Path]:
    """Return where Golly keeps the user's rules and its own, of the places that exist here."""
    user = ["~/.golly", "~/Library/Application Support/Golly", "~/AppData/Roaming/Golly"]
    places = [Path(os.path.expanduser(place)) for place in user]
    for program in filter(None, map(which, ("golly", "bgolly"))):
        beside = Path(program).resolve().parent
        places += [beside, beside.parent / "share/golly"]
    places += map(Path, ("/usr/local/share/golly", "/usr/share/golly", "/Applications/Golly"))
    return [*filter(os.path.isdir, dict.fromkeys(place / "Rules" for place in places))]


def _first_file(name: str, folders: Sequence[Traversable]) -> Traversable | None:
    # A name comes from a pattern file, and must not lead out of the folder.
    file_name = re.sub(r"[/\\:\0]", "_", name)[:_LONGEST_NAME] + ".rule"
    for folder in folders:
        with suppress(OSError):
            if _may_read(file := folder / file_name, folder) and file.is_file():
                return file
    return None


def _may_read(file: Traversable, folder: Traversable) -> bool:
    try:
        if isinstance(file, Path):
            check_readable(file)
    except InputError:
        return folder in golly_folders()
    return True


def _read(file: Traversable, folders: Sequence[Traversable]) -> Rule:
    from golrec.life.rules.rule_file import read_rule

    files = [file]

    def sibling(name: str) -> str:
        if not (found := _first_file(name, folders)):
            return ""
        files.append(found)
        return _text(found)

    rule = read_rule(Path(file.name).stem, _text(file), sibling)
    return replace(rule, files=tuple(each for each in files if isinstance(each, Path)))


def _text(file: Traversable) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the rule file {file}: {error.strerror}") from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"the rule file {file} is past the limit of {limits.FILE_BYTES:,} bytes")
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in data[:2]:
        raise InputError(f"the rule file {file} is in UTF-16 or UTF-32; save it as UTF-8")
    return data.decode("utf-8-sig", "replace")


def _missing(name: str, folders: Sequence[Traversable]) -> InputError:
    from difflib import get_close_matches

    for spelling, family in _NOT_SUPPORTED.items():
        if re.fullmatch(spelling, name.lower()):
            return InputError(f"the rule {excerpt(name)} is not supported: it is {family}")
    known = {name: name for name in (*NAMED, "wireworld")}
    folders = [folder for folder in folders if _may_read(folder, folder)]
    for folder in folders:
        with suppress(OSError):
            files = (file.name for file in folder.iterdir() if file.name.endswith(".rule"))
            known |= {file[:-5].lower(): file[:-5] for file in files}
    close = get_close_matches(name.lower(), known, n=1, cutoff=0.7)
    places = [*dict.fromkeys("the working folder" if str(f) == "." else str(f) for f in folders)]
    return InputError(
        f"the rule {excerpt(name)} is neither built in nor a notation such as B3/S23, and there is "
        f"no {excerpt(name + '.rule')}"
        + (f" in {' or '.join(places)}" if places else "")
        + ("" if golly_folders() else "; Golly's rules were not found either")
        + (f"; did you mean {known[close[0]]}?" if close else "")
    )
