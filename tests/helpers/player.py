"""The player, driven without a terminal."""

from golrec.jobs.load import load_pattern
from golrec.jobs.request import request_for
from golrec.player import controls, keys
from golrec.player.screen import SessionScreen
from golrec.player.session import Session


def start(name, size=(80, 22), **given):
    options = request_for(None, given).scene
    session = Session(load_pattern(request_for(name, given)), options, size)
    session.work()
    return session


def events(text):
    parser = keys.Parser()
    return parser.feed(text) + parser.give_up()


def press(session, text):
    for event in events(text):
        controls.handle(session, event)
        session.work()


def cells(session):
    body = session.history.world.pattern().body.cells()
    return set(zip(body.xs.tolist(), body.ys.tolist(), strict=True))


def lines(session, text_rows=2):
    screen = SessionScreen(session, in_color=True, unicode=True).draw(text_rows)
    return ["".join(map(chr, row)).rstrip() for row in screen.characters.tolist()]
