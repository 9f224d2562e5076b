"""The caption and the legend, between the cells and the player's own words."""

from golrec.render.band import Band, legend_of
from golrec.render.characters import CharacterDrawer
from golrec.render.frame import Frame
from golrec.render.layout import Characters
from golrec.render.look import Look
from golrec.render.screen import Screen, blank
from golrec.scene.scene import Scene

_CAPTION_FROM, _LEGEND_FROM = 8, 12  # rows of the terminal
_MOST_OF_THE_ROWS = 3  # they take at most one part in so many


class Captions:
    """It has room for every caption of the scene, so that the cells keep their place."""

    def __init__(self, scene: Scene, look: Look, width: int, in_color: bool) -> None:
        faces, self.width = (Characters(), Characters()), width
        legend = legend_of(look, in_color) if scene.look.status is not False else []
        self._captions = Band(faces, width, (scene.look.caption, *scene.script.captions), False)
        self._legend = Band(faces, width, (), bool(legend), legend)
        # The player has a status line of its own, so a row with only the band's is left out.
        self._legend_rows = self._legend.height - (self._legend.height > 1)

    def rows_within(self, rows: int) -> int:
        most, both = rows // _MOST_OF_THE_ROWS, self._captions.height + self._legend_rows
        if rows >= _LEGEND_FROM and both <= most:
            return both
        return min(self._captions.height, most) if rows >= _CAPTION_FROM else 0

    def draw(self, frame: Frame, rows: int, drawer: CharacterDrawer) -> Screen:
        screen, top = blank(self.width, rows), self._captions.height
        legend = self._legend.legend_shapes(top + self._legend_rows - self._legend.height)
        drawer.draw(screen, [*self._captions.shapes(frame, 0), *legend])
        return screen
