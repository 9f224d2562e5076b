"""What is wrong with the words of a command line, with advice. typer's own errors give none."""

import os
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from golrec.exporters import FORMATS
from golrec.scene.options import OPTIONS, flag_of
from golrec.util.errors import InputError, nearest
from golrec.util.text import excerpt

_YES_AND_NO = ("true", "false", "yes", "no", "on", "off", "1", "0")
# Options that people try where golrec takes a PATTERN, each with an example of that.
_FOR_A_PATTERN = {
    **dict.fromkeys(("-i", "--input", "--file", "--pattern", "--name", "--rle"), "glider"),
    **dict.fromkeys(("--random", "--soup"), "random"),
    **dict.fromkeys(("--text", "--word", "--words"), "text:hello"),
}


def check_words(words: Sequence[str], parameters: Sequence[Any], command: str) -> None:
    """Refuse all the wrong options at once, or else an argument too many."""
    options = {flag: each for each in parameters for flag in each.opts + each.secondary_opts}
    mistakes, arguments, rest = [], [], deque(words)
    while rest and (word := rest.popleft()) != "--":
        flag, equals, _ = word.partition("=")
        if word == "-" or not word.startswith("-"):
            arguments.append(word)
        elif flag not in options:
            if word[:2] not in options or options[word[:2]].is_flag:  # -j2 is -j 2
                advice = _advice_on(flag, options, command)
                mistakes.append(f"{excerpt(flag)} is not an option of {command}; {advice}")
        elif (option := options[flag]).is_flag:
            if equals or (rest and rest[0].lower() in _YES_AND_NO and not os.path.exists(rest[0])):
                forms = " or ".join(option.opts + option.secondary_opts)
                mistakes.append(f"{flag} takes no value; give only {forms}")
        elif rest and not equals:
            rest.popleft()
        elif not equals:
            mistakes.append(f"{flag} needs its {option.metavar} after it: {option.help}")
    if mistakes:
        raise InputError("\n".join(mistakes))
    counts = [each.nargs for each in parameters if each.param_type_name == "argument"]
    if -1 not in counts and (extra := [*arguments, *rest][len(counts) :]):  # -1 is any number
        raise InputError(
            f"{excerpt(extra[0])} is a word too many for {command}; "
            "a name with spaces needs quotes, and an output needs -o"
        )


def _advice_on(flag: str, options: Mapping[str, Any], command: str) -> str:
    if flag in ("-o", *map(flag_of, [*OPTIONS, *FORMATS, "output", "panel"])):
        return "golrec export has it"
    meant = nearest(flag, [each for each in options if each.startswith("--")])
    if example := _FOR_A_PATTERN.get(flag):
        other = "; or did you mean --caption?" if meant == "--caption" else ""
        return f"a PATTERN needs no option before it, as in: {command} {example}{other}"
    if not meant:
        return f"see {command} -h"
    option = options[meant]
    value = "" if option.is_flag else f" It takes {option.metavar}: {option.help}"
    return f"did you mean {meant}?{value}"
