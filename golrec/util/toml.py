"""Reading a user's TOML file."""

from pathlib import Path
from typing import Any

from golrec.util.errors import InputError
from golrec.util.files import reason


def parse_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("its arrays or tables are nested too deeply") from None
    except ValueError as error:
        raise InputError(str(error)) from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return parse_toml(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"it cannot be read: {reason(error)}") from None
    except UnicodeError:
        raise InputError("it is not UTF-8 text, as TOML must be") from None
