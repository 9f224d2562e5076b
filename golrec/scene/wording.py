"""Messages in the words of a scene, for an author who wrote keys and no flags."""

import re
from collections.abc import Collection

from golrec.scene.options import OPTIONS

# What is in quotes is the user's own text.
_FLAG = re.compile(r"(?<!\w)'.*?'(?!\w)|(?<![\w-])--([a-z-]+)(?: (-?\d+(?:,-?\d+)+|\w+))?")


def with_keys(message: str, flags: Collection[str] = ()) -> str:
    """Return a message with keys for its options, but for the `flags` that were given as such."""

    def as_key(found: re.Match[str]) -> str:
        key, word = found[1] or "", found[2] or ""
        if (name := key.replace("-", "_")) not in OPTIONS or name in flags:
            return found[0]
        if "," in word:
            return f"{key} = [{word.replace(',', ', ')}]"
        if word and word in OPTIONS[name].metavar.split("|"):
            return f'{key} = "{word}"'
        return found[0].removeprefix("--")

    return _FLAG.sub(as_key, message)
