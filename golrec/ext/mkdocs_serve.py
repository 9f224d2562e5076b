"""Making `mkdocs serve` rebuild when a file that a fence reads has changed.

MkDocs takes its list of what to watch once, and drops a file that is missing for a moment. So it is
given one folder, in which a file is written whenever one of golrec's has changed.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import sleep
from typing import Any

from golrec.util.dependencies import Dependencies

_POLL = 0.25  # seconds

dependencies = Dependencies()  # of the fences, in every build of this process


def watch_when_serving(config: Any) -> None:
    """Ask for the event that MkDocs sends to plugins, once, as it begins to serve."""
    if _on_serve not in (listeners := config.plugins.events["serve"]):
        listeners.append(_on_serve)


def _on_serve(server: Any, config: Any, **_: Any) -> None:
    folder = TemporaryDirectory(prefix="golrec-")  # which is removed at exit
    server.watch(folder.name)
    Thread(target=_relay, args=[folder, Path(config.docs_dir).resolve()], daemon=True).start()


def _relay(folder: TemporaryDirectory[str], already_watched: Path) -> None:
    while True:
        sleep(_POLL)
        changes = dependencies.changes()
        dependencies.stamps.update(changes)
        if not all(path.resolve().is_relative_to(already_watched) for path in changes):
            Path(folder.name, "changed").touch()
