"""Finding a rule of any kind by what a pattern or a user calls it: a notation, a name or a file.

The modules for rule files and Larger than Life are imported when needed, so Life starts quickly.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from shutil import which
from typing import TYPE_CHECKING

from golrec.life.rules.lifelike import LIFE, NAMED, UnknownRuleError, name_key, parse_rule
from golrec.life.rules.rule import Rule
from golrec.util import limits
from golrec.util.errors import InputError, did_you_mean
from golrec.util.files import check_readable, failing_as, is_confined
from golrec.util.text import excerpt

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

Folders = Sequence["Traversable"]  # where rule files are looked for, perhaps in a zip archive

_LONGEST_NAME = 200  # characters; a file's name cannot be much longer
# What is known, and refused, by its spelling in lower case and without blanks.
_NOT_SUPPORTED = {
    r"jvn29|nobili32|hutton32": "one of von Neumann's rules, which Golly runs without a rule file",
    r"w\d+": "one of Wolfram's one-dimensional rules",
    r"r\d+,.*,n[wg].*|nw-?\d+,nn.*": "a rule with a weighted neighbourhood",
    r"r\d+,.*,n(@\w*)?l": "a rule with a triangular neighbourhood",
    r"(?=.*\d)[bscg\d/_xyz]++l[eiov]?(/\w+)?": "a rule with a triangular neighbourhood",
    r"(?=.*\d-?[omp])[-bscg\d/_omp]*h(/\w+)?": "an isotropic non-totalistic hexagonal rule",
    r"(?=.*\d)[bscg\d/]++ht": "LifeViewer's notation for a tripod rule such as R1,C2,S1,B2,N3",
    r"(ms?,?d?|2pca4,)\d+([,;]\d+){15}": "a Margolus or partitioned rule",
    r"[^|]++\|.+": "a pair of alternating rules",
    r".+investigator": "one of Golly's Investigator rules",
    r".+\.(table|tree)": "a file of old Golly; put its text in a .rule file, under @TABLE or @TREE",
}

# A variable for each neighbour, since one stands for one state in a line.
_VARIABLES = "\n".join(f"var x{n}={{0,1,2,3}}\nvar q{n}={{0,2,3}}" for n in range(1, 9))
_WIREWORLD = f"""
@TABLE
n_states:4
neighborhood:Moore
symmetries:permute
{_VARIABLES}
1, x1,x2,x3,x4,x5,x6,x7,x8, 2  # an electron's head becomes its tail,
2, x1,x2,x3,x4,x5,x6,x7,x8, 3  # and the tail becomes wire
3,  1,x2,q3,q4,q5,q6,q7,q8, 1  # wire beside one or two heads becomes a head
@COLORS
1  70 150 255
2 235  70  60
3 205 150  40
"""


@cache
def _wireworld() -> Rule:
    from golrec.life.rules.rule_file import read_rule

    return read_rule("WireWorld", _WIREWORLD)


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
    elif folder != Path() and first_file(name.strip(), [folder]):
        name = next(map(os.path.abspath, find_rule(name, [folder]).files), name)
    else:
        return text
    return f"{name}:{board}" if board else name


def find_rule(text: str, folders: Folders = ()) -> Rule:
    """Return the rule that a notation or a name stands for. It takes no board suffix.

    A name is looked for in `folders`, then among the built-in rules, then where Golly is installed.
    """
    name, key = text.strip(), name_key(text)
    try:
        spelled = spelled_rule(text)
    except InputError as error:
        refusal = error
    else:
        own_file = key in NAMED and spelled != LIFE and first_file(name, folders)
        return _read(own_file, folders) if own_file else spelled
    if key == "wireworld" and not first_file(name, folders):
        return _wireworld()
    everywhere = [*folders, *golly_folders()]
    if file := first_file(name, everywhere):
        return _read(file, everywhere)
    raise _missing(name, everywhere) if isinstance(refusal, UnknownRuleError) else refusal


def spelled_rule(text: str) -> Rule:
    """Return the rule that a notation or a built-in name spells, without any file."""
    compact = "".join(text.lower().split())
    for spelling, family in _NOT_SUPPORTED.items():
        if re.fullmatch(spelling, compact):
            raise InputError(f"the rule {excerpt(text)} is not supported: it is {family}")
    if not re.match(r"r?\d+,", compact):
        return parse_rule(text)
    from golrec.life.rules.larger_than_life import parse_larger_than_life

    return parse_larger_than_life(text)


def rule_from_file(path: Path, folders: Folders = ()) -> Rule:
    """Read a rule, named after its file so that a pattern saved with it finds it again."""
    if path.parent not in golly_folders():
        check_readable(path)
    return _read(path, [path.parent, *folders, *golly_folders()])


def rule_from_texts(name: str, texts: Mapping[str, str]) -> Rule:
    """Read one of the rule files that follow a pattern. It keeps its text, to be saved with it."""
    from golrec.life.rules.rule_file import read_rule

    rule = read_rule(name, texts[name], lambda sibling: texts.get(sibling, ""))
    return replace(rule, text="\n\n".join(text.strip() for text in texts.values()))


def golly_folders() -> list[Path]:
    """Return where Golly keeps the user's rules and its own, of the places that exist here."""
    user = ["~/.golly", "~/Library/Application Support/Golly", "~/AppData/Roaming/Golly"]
    places = [Path(os.path.expanduser(place)) for place in user]
    for program in filter(None, map(which, ("golly", "bgolly"))):
        beside = Path(program).resolve().parent
        places += [beside, beside.parent / "share/golly"]
    places += map(Path, ("/usr/local/share/golly", "/usr/share/golly", "/Applications/Golly"))
    return [*filter(os.path.isdir, dict.fromkeys(place / "Rules" for place in places))]


def first_file(name: str, folders: Folders) -> Traversable | None:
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
        if not is_confined():  # so it is a link that dangles
            raise
        return folder in golly_folders()
    return True


def _read(file: Traversable, folders: Folders) -> Rule:
    from golrec.life.rules.rule_file import read_rule

    files = [file]

    def sibling(name: str) -> str:
        if not (found := first_file(name, folders)):
            return ""
        files.append(found)
        return _text(found)

    rule = read_rule(Path(file.name).stem, _text(file), sibling, str(file))
    return replace(rule, files=tuple(each for each in files if isinstance(each, Path)))


def _text(file: Traversable) -> str:
    with failing_as(f"cannot read the rule file {file}"), file.open("rb") as stream:
        data = stream.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise InputError(f"the rule file {file} is past the limit of {limits.FILE_BYTES:,} bytes")
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in data[:2]:
        raise InputError(f"the rule file {file} is in UTF-16 or UTF-32; save it as UTF-8")
    return data.decode("utf-8-sig", "replace")


def _missing(name: str, folders: Folders) -> InputError:
    known = [*NAMED, "wireworld"]
    folders = [folder for folder in folders if _may_read(folder, folder)]
    for folder in folders:
        with suppress(OSError):
            files = (file.name for file in folder.iterdir() if file.name.endswith(".rule"))
            known += (file.removesuffix(".rule") for file in files)
    places = [*dict.fromkeys("the working folder" if str(f) == "." else str(f) for f in folders)]
    message = (
        f"the rule {excerpt(name)} is neither built in nor a notation such as B3/S23, and there is "
        f"no {excerpt(name + '.rule')}"
    )
    if places:
        message += f" in {' or '.join(places)}"
    if not golly_folders():
        message += "; Golly's rules were not found either"
    return InputError(message + did_you_mean(name, known))
