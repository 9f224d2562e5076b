"""Record Conway's Game of Life and its relatives. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from golrec.util.errors import GolrecError

if TYPE_CHECKING:
    from golrec.api import Pattern, animate, census, export, frames, info, load
    from golrec.api_clip import Clip

__version__ = "0.1.0"
__all__ = [
    "Clip",
    "GolrecError",
    "Pattern",
    "animate",
    "census",
    "export",
    "frames",
    "info",
    "load",
]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `golrec --help` need not wait for numpy.
    if name not in __all__:
        raise AttributeError(f"module 'golrec' has no attribute {name!r}")
    if name == "Clip":
        from golrec.api_clip import Clip

        return Clip
    from golrec import api

    return getattr(api, name)


def makeExtension(**defaults: object) -> object:
    """Return what Python-Markdown calls for `markdown_extensions: [golrec]`."""
    from golrec.ext.markdown import GolrecExtension

    return GolrecExtension(**defaults)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
