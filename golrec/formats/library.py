"""The built-in patterns: the files of `patterns/`, which a wheel carries inside the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def built_in() -> dict[str, Path]:
    """By name, in alphabetical order."""
    packaged = _PACKAGE / "patterns"
    folder = packaged if packaged.is_dir() else _PACKAGE.parent / "patterns"
    return dict(sorted((path.stem, path) for path in folder.glob("*.*")))
