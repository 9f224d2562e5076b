"""The text below the cells: the caption, the status line and the legend."""

from collections.abc import Sequence

from golrec.render.frame import Frame
from golrec.render.look import TEXT, Look
from golrec.render.shapes import Patch, Shape, Text, Typeface
from golrec.util.geometry import Box
from golrec.util.text import wrapped

_ROOMY_STATUS = 99_999, 9_999  # a generation and a population that the legend leaves room for
_BRIEFLY = {
    "young to old": "age",
    "stays alive": "stays",
    "about to die": "dies",
    "about to be born": "born",
}

_Entry = tuple[Sequence[int], str]  # inks, and what they mean


def status_texts(generation: int, population: int) -> tuple[str, ...]:
    """From the longest wording to the shortest."""
    return (
        f"Generation {generation}  Population {population}",
        f"Gen {generation}  Pop {population}",
        f"{generation} {population}",
        f"{generation}",
    )


def legend_of(look: Look, in_color: bool = True) -> list[_Entry]:
    entries: list[_Entry] = []
    if look.options.age and in_color:
        entries.append((look.ages, "young to old"))
    elif look.options.fates:
        entries.append((look.ages[:1] or [look.alive], "stays alive"))
    if look.options.fates:
        entries += [([look.dies], "about to die"), ([look.born], "about to be born")]
    return entries


class Band:
    """It has room for the longest caption, so that the picture's size never changes."""

    def __init__(
        self,
        faces: tuple[Typeface, Typeface],
        width: int,
        captions: Sequence[str],
        status: bool,
        legend: Sequence[_Entry] = (),
    ) -> None:
        """The first of the `faces` is for captions. The legend shows only with the `status`."""
        face, small = self._faces = faces
        self._status, self._room = status, max(1, width - 2 * face.padding)
        self._captions = {caption: wrapped(caption, self._room, face.width) for caption in captions}
        self._status_top = max(map(len, self._captions.values()), default=0) * face.line_height
        self._status_room = self._room
        self._legend: list[Shape] = []
        rows = self._place_legend(legend) if status else 0
        height = self._status_top + rows * small.line_height
        self.height = height + 2 * face.padding if height else 0

    def _place_legend(self, legend: Sequence[_Entry]) -> int:
        """Beside the status line if there is room, or else below it. Returns the rows of both."""
        small = self._faces[1]
        space, (across, down) = small.width(" "), small.swatch
        if any(
            len(inks) * across + small.width(f" {words}") > self._room for inks, words in legend
        ):
            legend = [([inks[0], *inks[1:][-1:]], _BRIEFLY[words]) for inks, words in legend]
        widths = [len(inks) * across + small.width(f" {words}   ") for inks, words in legend]
        x, row = self._room - sum(widths) + 3 * space, 0
        if legend and x > small.width(status_texts(*_ROOMY_STATUS)[0]):
            self._status_room = x - space
        else:
            x = self._room
        for (inks, words), width in zip(legend, widths, strict=True):
            if x and x + width - 3 * space > self._room:
                x, row = 0, row + 1
            y = self._status_top + row * small.line_height
            swatch = Box(x, y + (small.line_height - down) // 2, across, down)
            self._legend += [Patch(swatch.moved(n * across, 0), ink) for n, ink in enumerate(inks)]
            self._legend.append(Text(x + len(inks) * across + space, y, words, TEXT, small.size))
            x += width
        return row + 1

    def shapes(self, frame: Frame, top: int) -> list[Shape]:
        face, small = self._faces
        caption = self._captions.get(frame.moment.caption, ())
        shapes: list[Shape] = [
            Text(0, row * face.line_height, words, TEXT, face.size)
            for row, words in enumerate(caption)
        ]
        if self._status:
            wordings = status_texts(frame.moment.generation, frame.population)
            fitting = (words for words in wordings if small.width(words) <= self._status_room)
            shapes.append(Text(0, self._status_top, next(fitting, wordings[-1]), TEXT, small.size))
        return self._placed(shapes, top) + self.legend_shapes(top)

    def legend_shapes(self, top: int) -> list[Shape]:
        return self._placed(self._legend, top)

    def _placed(self, shapes: list[Shape], top: int) -> list[Shape]:
        padding = self._faces[0].padding
        return [_moved(shape, padding, top + padding) for shape in shapes]


def _moved(shape: Shape, dx: int, dy: int) -> Shape:
    if isinstance(shape, Text):
        return shape._replace(x=shape.x + dx, y=shape.y + dy)
    assert isinstance(shape, Patch)
    return shape._replace(box=shape.box.moved(dx, dy))
