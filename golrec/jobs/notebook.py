"""An export as an object that a notebook shows."""

from base64 import b64encode
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from golrec.exporters import Output
from golrec.exporters.html import embedded
from golrec.jobs.export import export
from golrec.life.pattern import Pattern
from golrec.scene.scene import Scene


class Animation:
    """A GIF or a player that a notebook shows."""

    def __init__(self, markup: str, description: str) -> None:
        self._markup, self._description = markup, description

    def __repr__(self) -> str:
        return f"<Animation: {self._description}>"

    def _repr_html_(self) -> str:
        return self._markup


def animation_of(pattern: Pattern, scene: Scene, player: bool) -> Animation:
    kind = "html" if player else "gif"
    with TemporaryDirectory() as folder:
        path = Path(folder, f"animation.{kind}")
        report, _ = export(pattern, [Output(kind, path)], scene)
        data = path.read_bytes()
    description = f"{pattern.credits.name or 'Life'} ({report.summary})"
    if player:
        return Animation(embedded(data.decode(), description), description)
    source = f"data:image/gif;base64,{b64encode(data).decode()}"
    return Animation(f'<img alt="{escape(description)}" src="{source}">', description)
