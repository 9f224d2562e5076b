"""Comparing a project's outputs with its manifest, and bringing them up to date."""

import os
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from golrec.build import gallery, lock
from golrec.build.manifest import Job, fault_of, find_manifest, read_jobs
from golrec.exporters import Output
from golrec.jobs.outputs import check_machine, inputs_of
from golrec.util import files, progress
from golrec.util.errors import InputError, JobError, warn
from golrec.util.files import lies_within
from golrec.util.text import byte_size, counted

_CHANGES = {"renderer": "golrec's renderer", "options": "an option"}


class Outcome(NamedTuple):
    """Whether a build or a check went well, and what to tell the user."""

    ok: bool
    lines: list[str]


class Project:
    """A manifest with its outputs and its lock. Making one checks it all, and writes nothing."""

    def __init__(self, manifest: Path | None, page: Path | None, allow_outside: bool) -> None:
        manifest = find_manifest(manifest)
        self._folder, self._page = manifest.parent, page
        self._lock_path = (
            manifest.with_name("golrec.lock")
            if manifest.stem == "pyproject"
            else manifest.with_suffix(".lock")
        )
        self._jobs = read_jobs(manifest)
        self._outputs = [output for job in self._jobs for output in job.outputs]
        if not allow_outside:
            for job in self._jobs:
                for output in job.outputs:
                    self._check_inside(output.path, f"{manifest}: {job.label}")
            self._check_inside(self._lock_path, str(manifest))
            if page and os.path.realpath(page) != os.path.abspath(page):
                self._check_inside(page, "--gallery")  # the path is the user's, but a link is not
        inputs = [path for job in self._jobs for path in inputs_of(job.content)]
        targets = [(output.path, output.is_folder) for output in self._outputs]
        own = [(path, False) for path in (self._lock_path, page) if path]
        files.check_targets([*targets, *own], [manifest, *inputs])
        if page and page.is_file() and gallery.SIGNATURE.encode() not in page.read_bytes()[:200]:
            raise InputError(f"{page} is not a gallery that golrec made; remove it or name another")
        self._records = lock.read_lock(self._lock_path)
        self._inputs: dict[Output, dict[str, str]] = {}
        for job in self._jobs:
            shared = lock.fingerprint(job)
            self._inputs |= {output: {**shared, "format": output.kind} for output in job.outputs}

    def _check_inside(self, path: Path, owner: str) -> None:
        if not lies_within(path, self._folder.resolve()):
            raise InputError(
                f"{owner}: {path} would land outside the manifest's folder, or in .git; "
                "give --allow-outside if that is meant"
            )

    def _name(self, output: Output) -> str:
        return Path(os.path.relpath(output.path, self._folder)).as_posix()

    def _fault(self, output: Output) -> str:
        """Return why an output is not current, or nothing if it is."""
        record, inputs = self._records.get(self._name(output)), self._inputs[output]
        if not output.path.exists():
            return "missing"
        if record is None:
            return f"stale: {self._lock_path.name} has no record of it"
        if changed := [part for part in inputs if record.inputs.get(part) != inputs[part]]:
            if "renderer" in changed:  # revisions may fingerprint the same settings differently
                changed = [part for part in changed if part not in ("options", "theme")]
            return f"stale: {' and '.join(_CHANGES.get(p, f'the {p}') for p in changed)} changed"
        if record.sha256 != lock.content_hash(output):
            return "edited: its bytes are not those that were built"
        return ""

    def _orphans(self) -> list[str]:
        """Return the recorded outputs that are no longer in the manifest, and still exist."""
        listed = set(map(self._name, self._outputs))
        return [n for n in self._records if n not in listed and os.path.lexists(self._folder / n)]

    def _orphan_lines(self) -> list[str]:
        return [
            f"{name}: no longer in the manifest; delete it if it is not needed"
            for name in self._orphans()
        ]

    def _gallery_text(self, page: Path) -> str:
        def about(output: Output) -> str:
            record = self._records.get(self._name(output))
            return record.about if record else ""

        return gallery.gallery(page, self._jobs, about)

    def check(self) -> Outcome:
        faults = [f"{self._name(o)}: {fault}" for o in self._outputs if (fault := self._fault(o))]
        if self._page and not _holds(self._page, self._gallery_text(self._page)):
            faults.append(f"{self._page}: {'stale' if self._page.exists() else 'missing'}")
        verdict = f"{counted(len(self._outputs), 'output')} up to date"
        if faults:
            verdict = f"{counted(len(faults), 'file')} out of date; run golrec build"
        return Outcome(not faults, [*faults, *self._orphan_lines(), verdict])

    def build(self, force: bool, workers: int | None) -> Outcome:
        # An output's bytes can depend on the others of its entry, so an entry is rendered whole.
        faulty = {output for output in self._outputs if force or self._fault(output)}
        due = [job for job in self._jobs if faulty.intersection(job.outputs)]
        for job in due:
            try:
                check_machine(job.outputs)
            except JobError as error:
                raise InputError(f"{job.label}: {error}") from None
        states = dict.fromkeys(self._outputs, "current")
        failures = self._render(due, workers, faulty, states) if due else []
        self._save_lock()
        if self._page and not failures:
            _write_if_changed(self._page, self._gallery_text(self._page))
        return Outcome(not failures, [*self._table(states), *self._orphan_lines(), *failures])

    def untracked(self) -> list[str]:
        """Return what a build has made that git neither tracks nor ignores."""
        import subprocess

        made = [*(output.path for output in self._outputs), self._lock_path, self._page]
        command = ["git", "ls-files", "-z", "--others", "--exclude-standard"]
        listed = os.fsdecode(subprocess.run(command, capture_output=True).stdout).split("\0")
        own = {file.resolve() for path in made if path for file in files.files_of(path)}
        return [name for name in listed if Path(name).resolve() in own]

    def _render(
        self, due: list[Job], workers: int | None, faulty: set[Output], states: dict[Output, str]
    ) -> list[str]:
        from golrec.build.workers import render_all

        failures, done = [], 0
        with (
            progress.task("Building", len(due), lambda: done),
            closing(render_all(due, workers)) as results,
        ):
            for result in results:
                job, done = due[result.number], done + 1
                if result.error:
                    states |= dict.fromkeys(faulty.intersection(job.outputs), "FAILED")
                    failures.append(f"error: {fault_of(job.label, result.error)}")
                    continue
                for output in job.outputs:
                    record = lock.Record(
                        self._inputs[output], lock.content_hash(output), result.about
                    )
                    if output in faulty or record != self._records[self._name(output)]:
                        states[output] = "built"
                    self._records[self._name(output)] = record
                self._save_lock()  # at once, so that an interruption loses nothing
                for note in result.notes:
                    warn(f"{job.label}: {note}")
                progress.pulse()
        return failures

    def _save_lock(self) -> None:
        kept = {*map(self._name, self._outputs), *self._orphans()}
        records = {name: record for name, record in self._records.items() if name in kept}
        _write_if_changed(self._lock_path, lock.lock_text(records))

    def _table(self, states: dict[Output, str]) -> list[str]:
        sizes = {output: files.size_of(output.path) for output in states if output.path.exists()}
        rows = [
            (self._name(output), byte_size(sizes[output]) if output in sizes else "", state)
            for output, state in states.items()
        ]
        built = sum(state == "built" for state in states.values())
        rows.append(
            (counted(len(states), "output"), byte_size(sum(sizes.values())), f"{built} built")
        )
        width = max(len(name) for name, _, _ in rows)
        return [f"{name:<{width}}  {size:>8}  {state}" for name, size, state in rows]


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == text.encode()


def _write_if_changed(path: Path, text: str) -> None:
    if not _holds(path, text):
        files.write_text(path, text)
