"""Where the cells and the text go, in pixels or in characters."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from golrec.render.frame import Frame
from golrec.util.geometry import Box
from golrec.util.text import wrapped


class Typeface(Protocol):
    padding: int  # around the band

    @property
    def line_height(self) -> int: ...

    def width(self, text: str) -> int: ...


class Text(NamedTuple):
    x: int
    y: int  # the top of its line
    words: str


def status_texts(generation: int, population: int) -> tuple[str, ...]:
    """From the longest wording to the shortest."""
    return (
        f"Generation {generation}  Population {population}",
        f"Gen {generation}  Pop {population}",
        f"{generation} {population}",
        f"{generation}",
    )


class Band:
    """The text below the cells. It has room for the longest caption, so its size never changes."""

    def __init__(self, face: Typeface, width: int, captions: Sequence[str], status: bool) -> None:
        self._face, self._status = face, status
        self._room = max(1, width - 2 * face.padding)
        self._captions = {caption: wrapped(caption, self._room, face.width) for caption in captions}
        self._caption_lines = max(map(len, self._captions.values()), default=0)
        lines = self._caption_lines + status
        self.height = lines * face.line_height + 2 * face.padding if lines else 0

    def texts(self, frame: Frame, top: int) -> list[Text]:
        face, lines = self._face, dict(enumerate(self._captions[frame.moment.caption]))
        if self._status:
            wordings = status_texts(frame.moment.generation, frame.population)
            fitting = (words for words in wordings if face.width(words) <= self._room)
            lines[self._caption_lines] = next(fitting, wordings[-1])
        return [
            Text(face.padding, top + face.padding + row * face.line_height, words)
            for row, words in lines.items()
        ]


class Layout:
    def __init__(self, cells: tuple[int, int], width: int, above_band: int, band: Band) -> None:
        """The `cells` are centred in the `width`, and in the height `above_band`."""
        self.area = Box((width - cells[0]) // 2, (above_band - cells[1]) // 2, *cells)
        self.band_box = Box(0, above_band, width, band.height)
        self.whole = Box(0, 0, width, above_band + band.height)
        self._band = band

    def texts(self, frame: Frame) -> list[Text]:
        return self._band.texts(frame, self.band_box.y) if self.band_box.height else []
