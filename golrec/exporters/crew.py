"""The exporters of one run, writing to drafts and fed together."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module

from golrec.exporters import FORMATS, Output
from golrec.exporters.base import Exporter, Production, Shot
from golrec.render.lettering import Lettering
from golrec.render.look import Look
from golrec.render.painter import Frame
from golrec.util.files import Staging


def _exporter_class(output: Output) -> type[Exporter]:
    module, name = FORMATS[output.kind].exporter.split(".")
    found: type[Exporter] = getattr(import_module(f"golrec.exporters.{module}"), name)
    return found


def check_outputs(outputs: Sequence[Output], look: Look) -> None:
    for output in outputs:
        _exporter_class(output).check(look)
    options = look.options
    if (options.caption or options.font) and any(FORMATS[out.kind].in_pixels for out in outputs):
        Lettering(options.font).check(options.caption)


class Crew:
    def __init__(self, production: Production) -> None:
        self.production = production
        self.exporters: dict[Output, Exporter] = {}

    def add(self, frame: Frame, replay: bool = False) -> None:
        shot = Shot(frame, self.production)
        for output, exporter in self.exporters.items():
            if not replay or FORMATS[output.kind].needs_replays:
                exporter.add(shot)


@contextmanager
def crew_for(outputs: Sequence[Output], production: Production, stage: Staging) -> Iterator[Crew]:
    """The files are completed if the block ends well."""
    crew = Crew(production)
    with ExitStack() as cleanup:
        for output in outputs:
            draft = stage.draft(output.path, output.is_folder)
            crew.exporters[output] = _exporter_class(output)(draft, production)
            cleanup.callback(crew.exporters[output].close)
        yield crew
        for exporter in crew.exporters.values():
            exporter.finish()
