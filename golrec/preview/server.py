"""The preview's HTTP: the page, its state, and answers about frames. It opens no user's file.

A browser has only six connections for all its pages, so none is kept waiting: a page polls the
state, and is told to ask again if the film is busy with something else.
"""

import json
import os
import re
import sys
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from pathlib import Path
from queue import SimpleQueue
from secrets import compare_digest, token_hex
from select import select
from socketserver import ThreadingTCPServer
from string import Template
from threading import Event
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from golrec.exporters.html import source
from golrec.preview.pointer import Pointing, Spot
from golrec.util.files import failing_as

_HOST = "127.0.0.1"
# Any site can point a name of its own at this machine. A forwarded port may have any number.
_OWN_HOSTS = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
_SECRET_BYTES = 16
_PATIENCE = 0.1  # seconds for which a question waits its turn
_USUAL_HEADERS = (
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
)


class Reply(NamedTuple):
    """The answer to a request."""

    body: bytes = b""
    media_type: str = "text/plain"
    status: HTTPStatus = HTTPStatus.OK
    headers: tuple[tuple[str, str], ...] = ()


def json_reply(value: object) -> Reply:
    return Reply(json.dumps(value).encode(), "application/json")


NOTHING = Reply(status=HTTPStatus.NO_CONTENT)
_ASK_AGAIN = Reply(status=HTTPStatus.ACCEPTED)
_REFUSAL = Reply(
    b"Use the whole address that golrec preview printed, as its first line in the terminal.\n"
    b"It ends in ?token= and a secret. If the port is forwarded, change only the port's number.\n",
    status=HTTPStatus.FORBIDDEN,
)


@dataclass
class Question:
    """A request that waits for the thread that has the film."""

    film: str  # its name
    about: int | Pointing  # the number of a frame to draw, or where the pointer is
    reply: Reply = _ASK_AGAIN
    is_begun: bool = False
    is_withdrawn: bool = False
    done: Event = field(default_factory=Event)


class Server(ThreadingTCPServer):
    """A server on this machine alone. `http.server`'s own would wait for a look-up of its name."""

    daemon_threads = True
    allow_reuse_address = os.name != "nt"  # where it would share a port that is in use

    def __init__(self, port: int) -> None:
        with failing_as(f"cannot listen on port {port}", "; give another --port, or leave it out"):
            super().__init__((_HOST, port), _Handler)
        self.secret = token_hex(_SECRET_BYTES)  # which keeps the machine's other users out
        self.ticket = ""  # stands for the secret in one request
        self.page = Reply(_page().encode(), "text/html; charset=utf-8")
        self.questions = SimpleQueue[Question]()
        self.state: dict[str, Any] = {}
        self.publish(isLoading=True)

    def address(self, token: str) -> str:
        return f"http://{_HOST}:{self.server_address[1]}/?token={token}"

    def keep_secret(self, path: Path) -> None:
        """Take the secret from a file that only this user can read, or else leave it there."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        kept = path.read_text(encoding="ascii", errors="ignore")
        if len(kept) == len(self.secret) and kept.isalnum():
            self.secret = kept
        else:
            path.write_text(self.secret, encoding="ascii")

    def open_browser(self, say: Callable[[str], None]) -> None:
        self.ticket = token_hex(_SECRET_BYTES)  # any user can read a browser's command line
        if not webbrowser.open(self.address(self.ticket)):
            self.ticket = ""
            say("note: found no browser to open; go to the address yourself")

    def publish(self, **changes: Any) -> None:
        """Change what the open pages show."""
        self.state = self.state | changes | {"version": os.urandom(8).hex()}

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a page was closed
            super().handle_error(request, client_address)


def _page() -> str:
    def own(name: str) -> str:
        return files(__package__).joinpath(name).read_text(encoding="utf-8")

    return Template(own("page.html")).substitute(
        style=source("player.css") + own("page.css"),
        controls=source("controls.html"),
        script=source("player.js") + own("page.js"),
    )


class _Handler(BaseHTTPRequestHandler):
    """The server's side of one connection."""

    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each frame would wait 40 ms

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        reply = self._reply_to(path, dict(parse_qsl(query)))
        self.send_response(reply.status)
        of_body = ("Content-Type", reply.media_type), ("Content-Length", str(len(reply.body)))
        for name, value in (*of_body, *_USUAL_HEADERS, *reply.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def _reply_to(self, path: str, query: dict[str, str]) -> Reply:
        server, token = self.server, query.get("token", "").encode()
        if not (token and _OWN_HOSTS.fullmatch(self.headers.get("Host", ""))):
            return _REFUSAL
        if compare_digest(token, server.ticket.encode()):
            server.ticket = ""
            location = "Location", f"?token={server.secret}"
            return Reply(status=HTTPStatus.SEE_OTHER, headers=(location,))
        if not compare_digest(token, server.secret.encode()):
            return _REFUSAL
        if path == "/":
            return server.page
        if path == "/state":
            is_known = query.get("known") == server.state["version"]
            return NOTHING if is_known else json_reply(server.state)
        if question := _question(path, query):
            return self._wait_for_reply(question)
        return Reply(status=HTTPStatus.NOT_FOUND)

    def _wait_for_reply(self, question: Question) -> Reply:
        self.server.questions.put(question)
        while not question.done.wait(_PATIENCE):
            # A browser sends nothing while it waits, so all there can be to read is the end.
            has_hung_up = select([self.connection], [], [], 0)[0]
            if has_hung_up or not question.is_begun:
                question.is_withdrawn = True
                break
        return question.reply

    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing: the terminal is for notes and errors."""


def _question(path: str, query: dict[str, str]) -> Question | None:
    def spot(key: str) -> Spot:
        frame, x, y = map(int, query[key].split(","))
        return Spot(frame, (x, y))

    with suppress(KeyError, ValueError):
        if path == "/frame":
            return Question(query["film"], int(query["frame"]))
        if path == "/cell":
            pointing = Pointing(spot("start"), spot("end"), closely=query["closely"] == "true")
            return Question(query["film"], pointing)
    return None
