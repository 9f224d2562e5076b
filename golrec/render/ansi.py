"""Screens as ANSI escape sequences, in as many colours as a terminal has."""

from colorsys import rgb_to_hsv
from functools import cache

from golrec.render.look import OFF_BOARD, ON_DARK, ON_LIGHT, Look
from golrec.render.screen import Screen, spelled_out
from golrec.render.strokes import strokes
from golrec.util.values import Color

RESET, HOME, CLEAR = "\x1b[0m", "\x1b[H", "\x1b[2J"
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"

_MAY_VANISH = OFF_BOARD, ON_DARK, ON_LIGHT
_CUBE = (0, 95, 135, 175, 215, 255)
_BY_HUE = (1, 3, 2, 6, 4, 5)  # red, yellow, green, cyan, blue, magenta


@cache
def nearest_256(color: Color) -> int:
    """From the cube and the greys: the first 16 are whatever the user's terminal makes them."""
    steps = [min(range(6), key=lambda step: abs(_CUBE[step] - channel)) for channel in color]
    gray = min(max(round((sum(color) / 3 - 8) / 10), 0), 23)
    off_cube = sum((_CUBE[step] - c) ** 2 for step, c in zip(steps, color, strict=True))
    off_gray = sum((8 + 10 * gray - channel) ** 2 for channel in color)
    return 232 + gray if off_gray < off_cube else 16 + 36 * steps[0] + 6 * steps[1] + steps[2]


def nearest_16(color: Color) -> int:
    """By hue, since the plain nearest of so few turns most colours grey."""
    hue, saturation, value = rgb_to_hsv(*(channel / 255 for channel in color))
    if saturation < 0.3 or value < 0.2:
        return 0 if value < 0.25 else 8 if value < 0.6 else 7 if value < 0.9 else 15
    return _BY_HUE[round(hue * 6) % 6] + 8 * (value > 0.8)


def color_numbers(look: Look, count: int) -> dict[int, int]:
    """Each ink's number among 8, 16 or 256 colours. Nothing solid vanishes into the background."""
    nearest = nearest_256 if count >= 256 else nearest_16
    numbers = {ink: nearest(color) % count for ink, color in look.colors.items()}
    for fate in filter(None, (look.dies, look.born)):  # a fate must not pass for another cell
        taken = {numbers[ink] for ink in (0, look.alive, look.dies, look.born) if ink != fate}
        numbers[fate] = next(n for n in (numbers[fate], *_BY_HUE[::-1]) if n not in taken)
    contrast = nearest((255, 255, 255) if look.theme.is_dark else (0, 0, 0)) % count
    return {
        ink: contrast
        if number == numbers[0] and ink >= look.first_solid and ink not in _MAY_VANISH
        else number
        for ink, number in numbers.items()
    }


class AnsiWriter:
    def __init__(self, look: Look, colors: str) -> None:
        """`colors` is truecolor, 256, 16, 8 or none."""
        self._styles: dict[int, tuple[str, str]] = {}
        if colors == "truecolor":
            for ink, (red, green, blue) in look.colors.items():
                self._styles[ink] = f"38;2;{red};{green};{blue}", f"48;2;{red};{green};{blue}"
        elif colors == "256":
            for ink, number in color_numbers(look, 256).items():
                self._styles[ink] = f"38;5;{number}", f"48;5;{number}"
        elif colors != "none":
            for ink, number in color_numbers(look, int(colors)).items():
                code = 30 + number if number < 8 else 82 + number
                self._styles[ink] = str(code), str(code + 10)
        if self._styles and look.options.transparent:
            self._styles[0] = self._styles[0][0], "49"
        self.reset = RESET if self._styles else ""

    def _restyle(self, old: tuple[int, int] | None, new: tuple[int, int]) -> str:
        if not self._styles or old == new:
            return ""
        codes = (self._styles[new[i]][i] for i in (0, 1) if old is None or old[i] != new[i])
        return f"\x1b[{';'.join(codes)}m"

    def whole(self, screen: Screen) -> str:
        """Every row from the cursor's place down, with no newline after the last."""
        parts, style = [], None
        for row, column, _, text, ink, ground in strokes(screen):
            if row and not column:
                # Unstyled, or a terminal that scrolls would fill the new line with the colour.
                parts.append(self.reset + "\r\n")
                style = None
            parts += self._restyle(style, (ink, ground)), text
            style = ink, ground
        return spelled_out("".join(parts)) + self.reset

    def changes(self, screen: Screen, before: Screen, relative: bool = False) -> str:
        """If `relative`, the cursor starts and ends at the screen's top-left, wherever that is."""
        parts, style = [], None
        at_row, at_column = 0, 0 if relative else -1
        for row, column, length, text, ink, ground in strokes(screen, before):
            if row == at_row and column >= at_column >= 0:
                parts.append(f"\x1b[{column - at_column}C" if column > at_column else "")
            elif relative:
                parts.append(f"\x1b[{row - at_row}B\r" + (f"\x1b[{column}C" if column else ""))
            else:
                parts.append(f"\x1b[{row + 1};{column + 1}H")
            if (ink, ground) != style:
                parts.append(self._restyle(style, (ink, ground)))
                style = ink, ground
            parts.append(text)
            at_row, at_column = row, column + length
        if parts and relative:
            parts.append("\r" + cursor_up(at_row))
        return spelled_out("".join(parts)) + self.reset if parts else ""


def cursor_up(rows: int) -> str:
    return f"\x1b[{rows}A" if rows else ""
