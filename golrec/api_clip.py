"""`golrec.Clip`. It stands apart from `api`, so that a pattern need not wait for its imports."""

from contextlib import suppress

from golrec.api import animate
from golrec.clips import clip
from golrec.util.errors import GolrecError


class Clip(clip.Clip):
    """A sequence of frames that another program made. It serves wherever a pattern does."""

    def _repr_html_(self) -> str | None:
        with suppress(GolrecError):
            return animate(self)._repr_html_()
        return None
