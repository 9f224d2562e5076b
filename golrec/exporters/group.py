"""The exporters of one run, writing to drafts and fed together."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from importlib import import_module

from golrec.exporters import Output
from golrec.exporters.base import Exporter, Setup, ShownFrame
from golrec.render.frame import Frame
from golrec.util.files import Staging


def exporter_class(output: Output) -> type[Exporter]:
    module, name = output.format.exporter.split(".")
    found: type[Exporter] = getattr(import_module(f"golrec.exporters.{module}"), name)
    return found


class ExporterGroup:
    def __init__(self, setup: Setup, exporters: dict[Output, Exporter]) -> None:
        self.setup, self._exporters = setup, exporters

    def add(self, frame: Frame, seconds: Fraction, replay: bool = False) -> None:
        shown = ShownFrame(frame, seconds, self.setup)
        for output, exporter in self._exporters.items():
            if not replay or output.format.needs_replays:
                exporter.add(shown)


@contextmanager
def exporting(outputs: Sequence[Output], setup: Setup, stage: Staging) -> Iterator[ExporterGroup]:
    """The files are completed if the block ends well."""
    exporters = {}
    with ExitStack() as cleanup:
        for output in outputs:
            draft = stage.draft(output.path, output.is_folder)
            exporters[output] = exporter_class(output)(draft, setup)
            cleanup.callback(exporters[output].close)
        yield ExporterGroup(setup, exporters)
        for exporter in exporters.values():
            exporter.finish()
