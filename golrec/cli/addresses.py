"""Downloading a PATTERN. Only the command line does, so a build or a server fetches nothing."""

import string
from http.client import HTTPException, HTTPResponse
from ssl import SSLCertVerificationError
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import HTTPRedirectHandler, Request, build_opener

import golrec
from golrec.jobs.sources import Fetched, is_address, reading_without_a_file
from golrec.util import limits, progress
from golrec.util.errors import InputError
from golrec.util.files import reason
from golrec.util.text import excerpt

TIMEOUT = 30  # seconds of silence
_CHUNK = 1 << 16  # bytes


class _WebRedirects(HTTPRedirectHandler):
    """The follower of redirects. urllib's own would go on to ftp."""

    def redirect_request(self, request: Request, answer: Any, *details: Any) -> Request | None:
        answer.close()  # or urllib would read its body, however long
        if not is_address(target := details[-1]):
            raise InputError(f"it redirects to {excerpt(target, 200)}, which is not http or https")
        return super().redirect_request(request, answer, *details)


def downloaded(address: str) -> Fetched:
    headers = {"User-Agent": f"golrec/{golrec.__version__}"}
    with reading_without_a_file(address):
        try:
            request = Request(quote(address, safe=string.punctuation), headers=headers)
            with build_opener(_WebRedirects).open(request, timeout=TIMEOUT) as answer:
                return Fetched(address, _body_of(answer))
        except HTTPError as error:
            status = f"{error.code} {' '.join(error.reason.split())}"
            raise InputError(f"the server answers with HTTP status {status}") from None
        except (OSError, HTTPException, ValueError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, SSLCertVerificationError):
                raise InputError(
                    f"the server's certificate is not trusted: {cause.verify_message}; "
                    "SSL_CERT_FILE may name a file of the certificates that you trust"
                ) from None
            words = reason(cause) if isinstance(cause, Exception) else cause
            raise InputError(f"cannot be downloaded: {words}") from None


def _body_of(answer: HTTPResponse) -> bytes:
    data, promised = bytearray(), answer.length or 0
    with progress.task("Downloading", promised or limits.FILE_BYTES, lambda: len(data)):
        while max(len(data), promised) <= limits.FILE_BYTES and (chunk := answer.read1(_CHUNK)):
            data += chunk
            progress.pulse()
    limits.check(max(len(data), promised), limits.FILE_BYTES, "bytes")
    if len(data) < promised:
        raise InputError(f"the download ends after {len(data):,} of its {promised:,} bytes")
    return bytes(data)
