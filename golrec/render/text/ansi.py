"""Screens as ANSI escape sequences, in as many colours as a terminal has."""

from collections.abc import Iterator, Sequence
from colorsys import rgb_to_hsv
from functools import cache

import numpy as np

from golrec.render.colormap import OFF_BOARD, ON_DARK, ON_LIGHT, Colormap
from golrec.render.text.screen import COLORMAP_SIZE, FOLLOWER, Screen, spelled_out
from golrec.util.arrays import run_starts
from golrec.util.values import Color

RESET, HOME, CLEAR = "\x1b[0m", "\x1b[H", "\x1b[2J"
HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"

_MAY_VANISH = OFF_BOARD, ON_DARK, ON_LIGHT
_BRIGHT = 8  # is added to the number of a colour
_CUBE = (0, 95, 135, 175, 215, 255)
_BY_HUE = (1, 3, 2, 6, 4, 5)  # red, yellow, green, cyan, blue, magenta


@cache
def nearest_256(color: Color) -> int:
    """Return the nearest of the cube and the greys: the first 16 vary by terminal."""
    steps = [min(range(6), key=lambda step: abs(_CUBE[step] - channel)) for channel in color]
    gray = min(max(round((sum(color) / 3 - 8) / 10), 0), 23)
    off_cube = sum((_CUBE[step] - c) ** 2 for step, c in zip(steps, color, strict=True))
    off_gray = sum((8 + 10 * gray - channel) ** 2 for channel in color)
    return 232 + gray if off_gray < off_cube else 16 + 36 * steps[0] + 6 * steps[1] + steps[2]


def nearest_16(color: Color) -> int:
    """Return the nearest by hue, since the plain nearest of so few turns most colours grey."""
    hue, saturation, value = rgb_to_hsv(*(channel / 255 for channel in color))
    if saturation < 0.3 or value < 0.2:
        return 0 if value < 0.25 else 8 if value < 0.6 else 7 if value < 0.9 else 15
    number = _BY_HUE[round(hue * 6) % 6]
    return number + _BRIGHT if value > 0.8 else number


def color_numbers(colormap: Colormap, count: int) -> dict[int, int]:
    """Return each colour's number among 8, 16 or 256. Nothing solid becomes the background's."""
    nearest = nearest_256 if count >= 256 else nearest_16
    numbers = {index: nearest(color) % count for index, color in colormap.colors.items()}
    fates = (colormap.dies, colormap.born) if colormap.look.fates else ()
    for fate in fates:  # which must not pass for another cell
        taken = {numbers[index] for index in (0, colormap.alive, *fates) if index != fate}
        numbers[fate] = next(n for n in (numbers[fate], *_BY_HUE[::-1]) if n not in taken)
    contrast = nearest((255, 255, 255) if colormap.theme.is_dark else (0, 0, 0)) % count
    for index, number in numbers.items():
        if number == numbers[0] and index >= colormap.first_solid and index not in _MAY_VANISH:
            numbers[index] = contrast
    return numbers


def _styles_of(colormap: Colormap, colors: str) -> dict[int, tuple[str, str]]:
    """Return the codes that make each colour the foreground, and the background."""
    styles = {}
    if colors == "truecolor":
        for index, (red, green, blue) in colormap.colors.items():
            styles[index] = f"38;2;{red};{green};{blue}", f"48;2;{red};{green};{blue}"
    elif colors == "256":
        for index, number in color_numbers(colormap, 256).items():
            styles[index] = f"38;5;{number}", f"48;5;{number}"
    elif colors != "none":
        for index, number in color_numbers(colormap, int(colors)).items():
            code = 30 + number if number < 8 else 82 + number
            styles[index] = str(code), str(code + 10)
    if styles and colormap.look.transparent:
        styles[0] = styles[0][0], "49"
    return styles


class AnsiWriter:
    """The writer of a figure's screens as escape sequences."""

    def __init__(self, colormaps: Sequence[Colormap], colors: str) -> None:
        """`colors` is truecolor, 256, 16, 8 or none."""
        self._styles = {
            COLORMAP_SIZE * number + index: style
            for number, colormap in enumerate(colormaps)
            for index, style in _styles_of(colormap, colors).items()
        }
        self.reset = RESET if self._styles else ""

    def _restyle(self, old: tuple[int, int] | None, new: tuple[int, int]) -> str:
        if not self._styles or old == new:
            return ""
        codes = (self._styles[new[i]][i] for i in (0, 1) if old is None or old[i] != new[i])
        return f"\x1b[{';'.join(codes)}m"

    def whole(self, screen: Screen) -> str:
        """Return every row from the cursor's place down, with no newline after the last."""
        parts, style = [], None
        for row, column, _, text, color_index, ground in _strokes(screen):
            if row and not column:
                # Unstyled, or a terminal that scrolls would fill the new line with the colour.
                parts.append(self.reset + "\r\n")
                style = None
            parts += self._restyle(style, (color_index, ground)), text
            style = color_index, ground
        return spelled_out("".join(parts)) + self.reset

    def changes(self, screen: Screen, before: Screen, relative: bool = False) -> str:
        """Return the text that turns one screen into the next.

        If `relative`, the cursor starts and ends at the screen's top-left, wherever that is.
        """
        parts, style = [], None
        at_row, at_column = 0, 0 if relative else -1
        for row, column, length, text, color_index, ground in _strokes(screen, before):
            if row == at_row and column >= at_column >= 0:
                parts.append(f"\x1b[{column - at_column}C" if column > at_column else "")
            elif relative:
                parts.append(f"\x1b[{row - at_row}B\r" + (f"\x1b[{column}C" if column else ""))
            else:
                parts.append(f"\x1b[{row + 1};{column + 1}H")
            if (color_index, ground) != style:
                parts.append(self._restyle(style, (color_index, ground)))
                style = color_index, ground
            parts.append(text)
            at_row, at_column = row, column + length
        if parts and relative:
            parts.append("\r" + cursor_up(at_row))
        return spelled_out("".join(parts)) + self.reset if parts else ""


def cursor_up(rows: int) -> str:
    return f"\x1b[{rows}A" if rows else ""


# What must be written to turn one screen into the next, as runs of text in one style.

_BRIDGE = 6  # unchanged characters that are cheaper to write again than to jump over


# Row, column, length in columns, text, foreground and background.
_Stroke = tuple[int, int, int, str, int, int]


def _strokes(screen: Screen, before: Screen | None = None) -> Iterator[_Stroke]:
    """Yield the runs of text in one style: all of `screen`, or what differs from `before`."""
    width = screen.characters.shape[1]
    characters, foreground, background = (layer.ravel() for layer in screen)
    blank = characters == 32
    wanted = np.ones(len(characters), bool)
    if before is not None:
        old_characters, old_foreground, old_background = (layer.ravel() for layer in before)
        wanted = (characters != old_characters) | (background != old_background)
        wanted |= (foreground != old_foreground) & ~blank
    if not wanted.any():
        return iter(())
    places = np.flatnonzero(wanted)
    apart = (np.diff(places) > _BRIDGE + 1) | (np.diff(places // width) != 0)
    starts, ends = places[np.append(True, apart)], places[np.append(apart, True)] + 1

    # A blank takes the colour of what precedes it, which spares a change of style.
    inked = np.append(np.flatnonzero(~blank), len(blank) - 1)
    recolored = inked[run_starts(foreground[inked[:-1]])] if len(inked) > 1 else inked
    restyled = np.sort(np.append(recolored[1:], run_starts(background)))
    restyled = restyled[run_starts(restyled)]
    span = np.searchsorted(starts, restyled) - 1
    cuts = restyled[(span >= 0) & (restyled < ends[span])]
    starts, ends = np.sort(np.append(starts, cuts)), np.sort(np.append(ends, cuts))
    color_indices = foreground[recolored[np.searchsorted(recolored[1:], starts, side="right")]]

    text = characters.tobytes().decode("utf-32-le")
    texts = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    if chr(FOLLOWER) in text:
        texts = [words.replace(chr(FOLLOWER), "") for words in texts]
    rows, columns = (starts // width).tolist(), (starts % width).tolist()
    styles = color_indices.tolist(), background[starts].tolist()
    return zip(rows, columns, (ends - starts).tolist(), texts, *styles, strict=True)
