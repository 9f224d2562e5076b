"""The limits that docs/limits.md states. Each is checked before the memory is asked for."""

from golrec.util.errors import InputError

FILE_BYTES = 50_000_000
LIVE_CELLS = 20_000_000
COORDINATE = 10**18
BOARD_SIDE = 2_000_000_000
GENERATION = 10**30
GRID_CELLS = 100_000_000
WORLD_CELLS = 50_000_000
CANVAS_SIDE = 16_000
CANVAS_PIXELS = 50_000_000
TERMINAL_SIDE = 2_000
FRAMES = 100_000
SHOTS = 1_000
PANELS = 100  # in a figure, with each generation of a strip
CHART_LINES = 24
TITLE_CHARACTERS = 200
CAPTION_CHARACTERS = 5_000
MARKS = 200  # in a shot, and as many for the whole scene
MARK_COLORS = 32
INSETS = 8  # of a panel
ENVELOPE_GENERATIONS = 100_000
LANE_GENERATIONS = 10_000  # of an envelope of objects, which must be found in each
LABEL_CHARACTERS = 500
TEXT_CHARACTERS = 2_000  # of text:WORDS
STATE_NAME_CHARACTERS = 40
CLIP_TEXTS = 200  # different characters or words
CLIP_HUES = 20  # values beside the ground; more are shaded along a ramp
PIECES = 10_000  # with those of the scenes within a scene
COLORED_PIECES = 16  # with a colour or pointed at, since the world is run again without each
CENSUS_CELLS = 2_000_000  # in a rule of range 1; fewer in proportion to the area of a wider one
EXPANDED_CELLS = 2_000_000  # of a macrocell pattern that is turned, moved or joined to another


def check(amount: float, limit: int, what: str, mend: str = "") -> None:
    if amount > limit:
        advice = f"; {mend}" if mend else ""
        raise InputError(f"{int(amount):,} {what} is past the limit of {limit:,}{advice}")


def check_coordinate(farthest: float) -> None:
    if abs(farthest) > COORDINATE:
        raise InputError(f"a cell lies past the coordinate limit of ±{COORDINATE:,}")


def check_canvas(width: int, height: int) -> None:
    if max(width, height) > CANVAS_SIDE or width * height > CANVAS_PIXELS:
        raise InputError(
            f"a picture of {width:,}x{height:,} pixels is past the limit of {CANVAS_SIDE:,} "
            f"a side and {CANVAS_PIXELS:,} in all; use a smaller --cell or --view, or --width"
        )
