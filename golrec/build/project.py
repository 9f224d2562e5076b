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
from golrec.util.errors import GolrecError, InputError, JobError, warn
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
        stem = "golrec" if manifest.stem == "pyproject" else manifest.stem
        self._lock_path = manifest.with_name(f"{stem}.lock")
        self._jobs = read_jobs(manifest)
        self._names = {  # of the outputs, as the lock has them
            output: Path(os.path.relpath(output.path, self._folder)).as_posix()
            for job in self._jobs
            for output in job.outputs
        }
        if not allow_outside:
            for job in self._jobs:
                for output in job.outputs:
                    self._check_inside(output.path, f"{manifest}: {job.label}")
            self._check_inside(self._lock_path, str(manifest))
            if page and os.path.realpath(page) != os.path.abspath(page):
                self._check_inside(page, "--gallery")  # the path is the user's, but a link is not
        inputs = [path for job in self._jobs for path in inputs_of(job.content)]
        self._targets = [(output.path, output.is_folder) for output in self._names]
        self._targets += [(path, False) for path in (self._lock_path, page) if path]
        files.check_targets(self._targets, [manifest, *inputs])
        if page and page.is_file() and gallery.SIGNATURE.encode() not in page.read_bytes()[:200]:
            raise InputError(f"{page} is not a gallery that golrec made; remove it or name another")
        self._inputs: dict[Output, dict[str, str]] = {}
        for job in self._jobs:
            shared = lock.fingerprint(job.content, [output.kind for output in job.outputs])
            self._inputs |= {output: {**shared, "format": output.kind} for output in job.outputs}
        self._records, listed = lock.read_lock(self._lock_path), set(self._names.values())
        self._orphans = []  # lines about the outputs that have left the manifest, and still exist
        for name in [name for name in self._records if name not in listed]:
            if os.path.lexists(self._folder / name):
                advice = "delete it if it is not needed"
                self._orphans.append(f"{name}: no longer in the manifest; {advice}")
            else:
                del self._records[name]

    def _check_inside(self, path: Path, owner: str) -> None:
        if not files.lies_within(path, self._folder.resolve()):
            raise InputError(
                f"{owner}: {path} would land outside the manifest's folder, or in .git; "
                "give --allow-outside if that is meant"
            )

    def _fault(self, output: Output) -> str:
        """Return why an output is not current, or nothing if it is."""
        record, inputs = self._records.get(self._names[output]), self._inputs[output]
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

    def _gallery_text(self, page: Path) -> str:
        records = self._records
        about = {out: records[name].about for out, name in self._names.items() if name in records}
        return gallery.gallery(page, self._jobs, about)

    def check(self) -> Outcome:
        faults = [f"{self._names[o]}: {fault}" for o in self._names if (fault := self._fault(o))]
        if self._page and not _holds(self._page, self._gallery_text(self._page)):
            faults.append(f"{self._page}: {'stale' if self._page.exists() else 'missing'}")
        verdict = f"{counted(len(self._names), 'output')} up to date"
        if faults:
            verdict = f"{counted(len(faults), 'file')} out of date; run golrec build"
        return Outcome(not faults, [*faults, *self._orphans, verdict])

    def build(self, force: bool, workers: int | None) -> Outcome:
        # An output counts as failed until it is built.
        states = {out: "FAILED" if force or self._fault(out) else "current" for out in self._names}
        # Its bytes can depend on the others of its entry, so an entry is rendered whole.
        due = [job for job in self._jobs if any(states[out] == "FAILED" for out in job.outputs)]
        for job in due:
            try:
                check_machine(job.outputs)
            except JobError as error:
                raise InputError(f"{job.label}: {error}") from None
        failures = self._render(due, workers, states) if due else []
        self._save_lock()
        if self._page and not failures:
            _write_if_changed(self._page, self._gallery_text(self._page))
        return Outcome(not failures, [*self._table(states), *self._orphans, *failures])

    def untracked(self) -> list[str]:
        """Return what a build has made that git neither tracks nor ignores."""
        import subprocess

        command = ["git", "ls-files", "-z", "--others", "--exclude-standard"]
        listed = os.fsdecode(subprocess.run(command, capture_output=True).stdout).split("\0")
        own = {file.resolve() for path, _ in self._targets for file in files.files_of(path)}
        return [name for name in listed if Path(name).resolve() in own]

    def _render(self, due: list[Job], workers: int | None, states: dict[Output, str]) -> list[str]:
        from golrec.build.workers import render_all

        failures, done = [], 0
        with (
            progress.task("Building", len(due), lambda: done),
            closing(render_all(due, workers)) as results,
        ):
            for job, result in results:
                done += 1
                if isinstance(result, GolrecError):
                    failures.append(f"error: {fault_of(job.label, result)}")
                    continue
                for output in job.outputs:
                    name, sha256 = self._names[output], lock.content_hash(output)
                    record = lock.Record(self._inputs[output], sha256, result.about)
                    if states[output] == "FAILED" or record != self._records[name]:
                        states[output], self._records[name] = "built", record
                self._save_lock()  # at once, so that an interruption loses nothing
                for note in result.notes:
                    warn(f"{job.label}: {note}")
                progress.pulse()
        return failures

    def _save_lock(self) -> None:
        _write_if_changed(self._lock_path, lock.lock_text(self._records))

    def _table(self, states: dict[Output, str]) -> list[str]:
        sizes = {output: files.size_of(output.path) for output in states if output.path.exists()}
        rows = [
            (self._names[output], byte_size(sizes[output]) if output in sizes else "", state)
            for output, state in states.items()
        ]
        built, total = [*states.values()].count("built"), byte_size(sum(sizes.values()))
        rows.append((counted(len(states), "output"), total, f"{built} built"))
        width = max(len(name) for name, _, _ in rows)
        return [f"{name:<{width}}  {size:>8}  {state}" for name, size, state in rows]


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n") == text.encode()


def _write_if_changed(path: Path, text: str) -> None:
    if not _holds(path, text):
        files.write_text(path, text)
