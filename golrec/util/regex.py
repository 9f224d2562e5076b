"""Regular expressions that cost nothing until they are used."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self._source = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = vars(self)[name] = getattr(re.compile(*self._source), name)
        return found


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, which at the top of a module would slow every start."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))
