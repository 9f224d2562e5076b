"""A PATTERN that is an address. Every address here is that of this file's own server."""

import gzip
import os
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import golrec
from golrec.build.manifest import read_jobs
from golrec.cli import addresses
from golrec.ext.animations import settings_in
from golrec.jobs.panels import load_content
from golrec.jobs.request import request_of
from golrec.util import limits, progress
from golrec.util.errors import InputError

GLIDER = b"x = 3, y = 3\nbo$2bo$3o!\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        if status is None:
            self.server.ending.wait()
            return
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}", []
        server.ending = threading.Event()
        server.pages = {
            "/my%20ship.rle?raw=1": (200, {"Content-Length": len(GLIDER)}, GLIDER),
            "/zipped.rle.gz": (200, {}, gzip.compress(GLIDER)),
            "/moved": (302, {"Location": "/zipped.rle.gz"}, b""),
            "/ring": (302, {"Location": "/ring"}, b""),
            "/ftp": (302, {"Location": server.url.replace("http", "ftp") + "/a.rle"}, b""),
            "/file": (302, {"Location": Path("local.rle").resolve().as_uri()}, b""),
            "/short": (200, {"Content-Length": 999}, GLIDER),
            "/promises": (200, {"Content-Length": 10**9}, b""),
            "/long": (200, {}, b"o" * 3000),
            "/silent": (None, {}, b""),
            "/wiki/Pulsar": (200, {}, b"<!DOCTYPE html><p>An oscillator"),
            "/patterns/toad.rle": (403, {}, b""),
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.ending.set()
        server.shutdown()


def test_an_address_is_exported_as_its_file_would_be(server, cli):
    Path("local.rle").write_bytes(GLIDER)
    golrec.export("local.rle", "local.gif")
    cli("export", f"{server.url}/my ship.rle?raw=1")
    assert Path("my-ship.gif").read_bytes() == Path("local.gif").read_bytes()
    cli("export", f"{server.url}/moved", "--panel", "rule=Life", "--panel", "rule=HighLife")
    assert server.asked[1:] == ["/moved", "/zipped.rle.gz"]  # once for both panels
    cli("export", "--panel", f"pattern={server.url}/moved", "-o", "panel.png")
    shown = cli("info", f"{server.url}/zipped.rle.gz").stdout
    assert "zipped" in shown and "spaceship" in shown


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/nothing", "/nothing: the server answers with HTTP status 404 Not Found$"),
        ("/patterns/toad.rle", "403 Forbidden; or give the built-in name, toad"),
        ("/ring", "HTTP status 302"),
        ("/ftp", "redirects to 'ftp:.*not http or https"),
        ("/file", "not allowed"),
        ("/short", "ends after 24 of its 999 bytes"),
        ("/promises", "past the limit of 2,000"),
        ("/long", "past the limit of 2,000"),
        ("/silent", "timed out"),
        ("x", "cannot be downloaded"),  # which spoils the port
    ],
)
def test_a_failed_download_says_why(server, monkeypatch, path, message):
    Path("local.rle").write_bytes(GLIDER)
    monkeypatch.setattr(limits, "FILE_BYTES", 2000)
    if path == "/silent":
        monkeypatch.setattr(addresses, "TIMEOUT", 0.05)
    with pytest.raises(InputError, match=message):
        addresses.downloaded(server.url + path)


def test_a_port_that_does_not_listen_is_an_error(server):
    with socket.socket() as own, pytest.raises(InputError, match="Connection refused"):
        own.bind(("127.0.0.1", 0))
        addresses.downloaded(f"http://127.0.0.1:{own.getsockname()[1]}/a.rle")


def test_https_needs_a_trusted_certificate_and_may_redirect_to_http(server, monkeypatch, program):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    details = "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
    monkeypatch.setenv("OPENSSL_CONF", os.devnull)  # the system's own may be missing
    subprocess.run([program("openssl"), *request.split(), *details.split()], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        secure.asked, url = [], f"https://127.0.0.1:{secure.server_port}"
        secure.pages = {
            "/a.rle": (200, {}, GLIDER),
            "/plain": (302, {"Location": f"{server.url}/zipped.rle.gz"}, b""),
        }
        threading.Thread(target=secure.serve_forever, args=[0.01], daemon=True).start()
        try:
            with pytest.raises(InputError, match=r"certificate is not trusted: self.signed"):
                addresses.downloaded(f"{url}/a.rle")
            assert secure.asked == []
            monkeypatch.setenv("SSL_CERT_FILE", "certificate.pem")
            assert addresses.downloaded(f"{url}/a.rle").data == GLIDER
            assert gzip.decompress(addresses.downloaded(f"{url}/plain").data) == GLIDER
        finally:
            secure.shutdown()


def test_a_page_about_a_pattern_leads_to_its_name(server, cli):
    shown = cli("export", f"{server.url}/wiki/Pulsar", status=2).stderr
    assert "a web page" in shown and "built-in name, pulsar" in shown


def test_a_download_tells_its_progress(server):
    shares = []
    with progress.watching(lambda task: shares.append(task.done() / task.total)):
        addresses.downloaded(f"{server.url}/my ship.rle?raw=1")
    assert shares[-1] == 1


def test_nothing_but_the_command_line_fetches(server, cli):
    url = f"{server.url}/zipped.rle.gz"
    Path("a.toml").write_text(f'pattern = "{url}"')
    Path("b.toml").write_text(f'[[place]]\npattern = "{url}"')
    Path("golrec.toml").write_text(f'[[animation]]\npattern = "{url}?a"\ngif = "a.gif"')
    for attempt in (
        lambda: golrec.load(url),
        lambda: golrec.export(None, "a.gif", panel=[{"pattern": url}]),
        lambda: golrec.load("b.toml"),
        lambda: read_jobs(Path("golrec.toml")),
        lambda: load_content(request_of(settings_in(f'pattern = "{url}"'), {})),
    ):
        with pytest.raises(InputError, match="only the command line"):
            attempt()
    assert "a.toml, line 1" in cli("export", "a.toml", status=2).stderr
    assert server.asked == []
