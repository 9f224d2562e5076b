"""The secret in the preview's address, which keeps the machine's other users out."""

from pathlib import Path
from secrets import token_hex

_BYTES = 16


def new_secret() -> str:
    return token_hex(_BYTES)


def kept_secret(path: Path) -> str:
    """Return the secret in a file that only this user can read, which is made if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    secret = path.read_text(encoding="ascii", errors="ignore")
    if len(secret) != 2 * _BYTES or not secret.isalnum():
        secret = new_secret()
        path.write_text(secret, encoding="ascii")
    return secret
