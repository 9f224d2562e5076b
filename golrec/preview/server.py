"""The preview's HTTP: the page, its news, and answers about frames. It opens no user's file."""

import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from queue import SimpleQueue
from select import select
from socketserver import ThreadingTCPServer
from string import Template
from threading import Condition
from typing import Any, NamedTuple

from golrec.exporters.html import source
from golrec.preview.film import Film
from golrec.preview.pointer import pointed_at
from golrec.util.errors import InputError
from golrec.util.files import reason

_HOST = "127.0.0.1"
_PATIENCE = 0.1  # seconds between looks at whether a page still waits
_HEARTBEAT = 15  # seconds; only a write tells that a page has gone


class Reply(NamedTuple):
    """The answer to a request."""

    media_type: str
    body: bytes
    generation: str = ""  # of a frame


class Question(NamedTuple):
    """A request about a frame, which waits for the thread that has the film."""

    film: str
    frame: int
    ask: Callable[[Film], Reply]
    reply: Future[Reply | None]  # None if that frame is no longer to be had


class Server(ThreadingTCPServer):
    """A server on this machine alone. `http.server`'s own would wait for a look-up of its name."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # where it would share a port that is in use

    def __init__(self, port: int) -> None:
        try:
            super().__init__((_HOST, port), _Handler)
        except OSError as error:
            cause = f"cannot listen on port {port}: {reason(error)}"
            raise InputError(f"{cause}; give another --port, or leave it out") from None
        self.host = f"{_HOST}:{self.server_address[1]}"
        self.address = f"http://{self.host}/"
        self.page = _page()
        self.questions = SimpleQueue[Question]()
        self.state: dict[str, Any] = {}
        self.news = Condition()

    def publish(self, **changes: Any) -> None:
        """Change what the open pages show."""
        with self.news:
            self.state = self.state | changes
            self.news.notify_all()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a page was closed
            super().handle_error(request, client_address)


def _page() -> bytes:
    html, css, js = (
        files(__package__).joinpath(f"page.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "css", "js")
    )
    style, script = source("player.css") + css, source("player.js") + js
    page = Template(html).substitute(style=style, controls=source("controls.html"), script=script)
    return page.encode()


def _question(path: str) -> Question | None:
    """Return what /frame/FILM/N asks, or /cell/FILM/N/X/Y/X0/Y0 for a drag from X0, Y0."""
    try:
        _, kind, name, *parts = path.split("/")
        number, *pixels = map(int, parts)
    except ValueError:
        return None

    def frame(film: Film) -> Reply:
        return Reply("image/png", film.picture(number), str(film.moment(0, number).generation))

    def cell(film: Film) -> Reply:
        x, y, x0, y0 = pixels
        found = pointed_at(film, number, (x, y), (x0, y0))
        return Reply("application/json", json.dumps(found).encode())

    ask = {("frame", 0): frame, ("cell", 4): cell}.get((kind, len(pixels)))
    return Question(name, number, ask, Future()) if ask else None


class _Handler(BaseHTTPRequestHandler):
    """The server's side of one connection."""

    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each frame would wait 40 ms

    def parse_request(self) -> bool:
        if not super().parse_request():
            return False
        # Any site can point a name of its own at this machine.
        host = self.server.host
        if self.headers.get_all("Host") not in ([host], [host.removesuffix(":80")]):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Use {self.server.address}")
            return False
        return True

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if path == "/":
            self._send(Reply("text/html; charset=utf-8", self.server.page))
        elif path == "/news":
            self._send_news()
        elif question := _question(path):
            self._send_reply(question)
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _begin(self, status: HTTPStatus, headers: dict[str, str]) -> None:
        self.send_response(status)
        usual = {
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
        }
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, reply: Reply) -> None:
        headers = {"Content-Type": reply.media_type, "Content-Length": str(len(reply.body))}
        more = {"Generation": reply.generation} if reply.generation else {}
        self._begin(HTTPStatus.OK, headers | more)
        self.wfile.write(reply.body)

    def _send_reply(self, question: Question) -> None:
        """Wait for the reply and send it, or withdraw the question if the page hangs up."""
        self.server.questions.put(question)
        while not wait([question.reply], _PATIENCE).done:
            if select([self.connection], [], [], 0)[0]:  # a browser sends nothing while it waits
                self.close_connection = True
                question.reply.cancel()
                return
        if reply := question.reply.result():
            self._send(reply)
        else:
            self._begin(HTTPStatus.NO_CONTENT, {})

    def _send_news(self) -> None:
        """Send the state as an event now, and whenever it changes."""
        self._begin(HTTPStatus.OK, {"Content-Type": "text/event-stream", "Connection": "close"})
        self.wfile.write(b"retry: 1000\n\n")
        sent = None
        while True:
            with self.server.news:
                if self.server.state is sent:
                    self.server.news.wait(_HEARTBEAT)
                sent = self.server.state
            self.wfile.write(f"data: {json.dumps(sent)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing: the terminal is for notes and errors."""
