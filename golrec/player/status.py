"""The player's words: the status line, hints or a message above it, and the list of keys."""

from collections.abc import Sequence
from itertools import zip_longest

from golrec.player.session import RECENT_FRAMES, Session
from golrec.render.band import status_texts
from golrec.render.colormap import HINT, TEXT
from golrec.render.text.glyphs import GLYPH_SETS
from golrec.util.text import columns, counted, plain, wrapped

STATUS_LINES = 2  # the hints and the status
_GAP = "  "
_ROOMY = 8  # rows from which the hints get a line of their own
_LINES_OF_MATCHES = 2  # above a question; typing more brings the others in
_LONGEST_NAME = 20  # characters of a stamp's, in the hints
_BARS, _ASCII_BARS = "▁▂▃▄▅▆▇█", "_.-~^"

Line = tuple[str, int]  # a text and its colour
_Ranked = tuple[str, int]  # a text and its rank; where room is short, the lowest get it

KEYS = (
    ("q", "quit"),
    ("space", "pause"),
    ("n b", "step, step back"),
    ("+ -", "faster, slower"),
    ("g", "go to a generation"),
    ("r", "restart"),
    ("arrows", "pan (or hjkl, drag)"),
    ("[ ]", "zoom out, in (or wheel)"),
    ("f", "fit and follow"),
    ("e", "edit; space or drag draws"),
    ("x", "sprinkle cells"),
    ("s", "stamp by name (or paste one)"),
    ("o O", "turn the stamp right, left"),
    ("m M", "mirror it across, down"),
    ("enter", "place it (or click)"),
    ("c", "clear"),
    ("u", "undo"),
    ("w", "save as RLE"),
    ("t", "next theme"),
    ("esc", "cancel"),
)
_SECOND_COLUMN = 38


def text_row_count(status: bool | None, rows: int) -> int:
    if status is False or rows <= 1:
        return 0
    return STATUS_LINES if rows >= _ROOMY else 1


def status_lines(
    session: Session, width: int, count: int, unicode: bool, in_color: bool
) -> list[Line]:
    """Up to `count` lines for the bottom, or more while a question or a message needs them."""
    hints, status = _fitting(_hints(session), width), _status(session, width, unicode, in_color)
    usual = [(hints, HINT), (status, TEXT)][-count:] if count else []
    if notice := _notice(session, width):
        usual[:1] = [(line, TEXT) for line in notice]
    return usual


def _notice(session: Session, width: int) -> list[str]:
    said = wrapped(plain("; ".join(filter(None, [session.message, *session.notes]))), width)
    if prompt := session.prompt:
        asked = plain(prompt.question + prompt.typed) + ("" if prompt.one_key else "_")
        matches = wrapped(" ".join(prompt.matches), width)[:_LINES_OF_MATCHES]
        return said + matches + wrapped(asked, width)
    if session.target is not None and session.jumping:
        return [_fitting([(f"Going to {session.target}", 1), ("esc stops", 2)], width)]
    return said or wrapped(plain(f"Saving {session.saving.path}") if session.saving else "", width)


def _hints(session: Session) -> list[_Ranked]:
    if stamp := session.editor.stamp:
        name = stamp.name if len(stamp.name) <= _LONGEST_NAME else "Stamp"
        return [
            (f"{name} at ({stamp.box.x}, {stamp.box.y})", 2),
            ("enter places", 1),
            ("arrows move", 6),
            ("o turns", 4),
            ("m mirrors", 5),
            ("esc drops", 3),
        ]
    if cursor := session.editor.cursor:
        return [
            ("Editing ({}, {})".format(*cursor), 1),
            ("space toggles", 2),
            ("arrows move", 8),
            ("s stamp", 5),
            ("u undo", 4),
            ("c clear", 7),
            ("e ends", 3),
            ("? keys", 6),
        ]
    hints = [("q quit", 1), ("space " + ("play" if session.paused else "pause"), 3)]
    if session.scripted:
        return [*hints, ("r restart", 5), ("esc takes over", 4), ("? keys", 2)]
    sprinkle, edit = ("", "") if session.pattern.clip else ("x sprinkle", "e edit")
    hints += [(sprinkle, 4), ("n step", 6), ("+- speed", 5), ("[] zoom", 7), ("f fit", 8)]
    return [*hints, (edit, 9), ("? keys", 2)]


def _status(session: Session, width: int, unicode: bool, in_color: bool) -> str:
    world, speed = session.history.world, session.pace.speed
    kind = session.recognition.words(session.generation) if session.recognition else ""
    zoom, is_soup, clip = session.viewport.zoom, session.pattern.is_soup, session.pattern.clip
    pace = f"{round(speed):,}/s" if speed >= 100 else f"{float(speed):.3g}/s"
    if scripted := session.scripted:
        shots = len(session.scene.shot)
        pace = f"shot {scripted.segment}/{shots}" if shots else session.scene.time.direction
    facts = [
        (_sparkline(session.populations, unicode), 6),
        ("paused" if session.paused else pace, 2 if session.paused else 4),
        (_hidden(session, in_color), 2),
        (counted(clip.frames, "frame") if clip else session.pattern.rule_text, 5),
        (f"1:{zoom}" if zoom > 1 else "", 3),
        (f"seed {session.scene.world.seed}" if is_soup else "", 3),
        (kind.replace("generation ", ""), 7),
    ]
    long, short, *_ = status_texts(world.generation, world.population)
    terse = f"G{world.generation} P{world.population}"
    everything = _GAP.join(text for text, _ in [(long, 1), *facts] if text)
    if columns(everything) <= width:
        return everything
    return _fitting([(short if len(short) <= width else terse, 1), *facts], width)


def _hidden(session: Session, in_color: bool) -> str:
    """Return what was asked for, and has no room at this zoom."""
    options, viewport = session.scene.look, session.viewport
    far, shared = viewport.zoom > 1, not GLYPH_SETS[viewport.glyphs].has_characters_for_cells
    if options.counts and (far or shared):
        return "] for counts"
    if options.fates and (far or (shared and not in_color)):
        return "] for fates"
    return ""


def _fitting(parts: Sequence[_Ranked], width: int) -> str:
    """Join the texts that there is room for, in their order."""
    kept: dict[int, str] = {}
    room = width + len(_GAP)
    for _, place, text in sorted((rank, place, text) for place, (text, rank) in enumerate(parts)):
        needs = columns(text) + len(_GAP)
        if text and (needs <= room or not kept):
            kept[place] = text
            room -= needs
    return _GAP.join(kept[place] for place in sorted(kept))


def _sparkline(populations: Sequence[int], unicode: bool) -> str:
    bars, recent = _BARS if unicode else _ASCII_BARS, populations or [0]
    least, span = min(recent), max(max(recent) - min(recent), 1)
    chart = "".join(bars[(n - least) * (len(bars) - 1) // span] for n in recent)
    return chart.rjust(RECENT_FRAMES, bars[0])


def help_lines(width: int, rows: int) -> list[Line]:
    """Return the list of keys: in one column if there is room, else two, else densely."""
    entries = [f"{key:>7}  {action}" for key, action in KEYS]
    half = (len(entries) + 1) // 2
    rows_of_two = zip_longest(entries[:half], entries[half:], fillvalue="")
    pairs = [left.ljust(_SECOND_COLUMN) + right for left, right in rows_of_two]
    terse = " ".join(
        f"{key.replace(' ', '')}:{action.split()[0].strip(',;')}" for key, action in KEYS
    )
    terse = terse.replace("arrows:pan ", "").replace(" esc:cancel", "")  # these need no telling
    for layout in (entries, pairs, wrapped(terse, width)):
        widest = max(map(len, layout))
        if len(layout) <= rows and widest <= width:
            break
    above, indent = [""] * ((rows - len(layout)) // 2), " " * ((width - widest) // 2)
    lines = above + [indent + line for line in layout] + [""] * rows
    return [(line, TEXT) for line in lines[:rows]]
