"""A Markdown page of a project's animations. Names and descriptions stay text in it.

Images and links are Markdown's own, since MkDocs and MyST do not follow the paths in raw HTML.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from golrec.build.manifest import Job
from golrec.exporters import Output
from golrec.render.colors import theme_of
from golrec.util.errors import warn
from golrec.util.text import plain

SIGNATURE = "<!-- Made by golrec build. Changes belong in the manifest. -->"
# GitHub drops a tag that it does not know, and then picks a picture by the reader's scheme. On a
# site the tag stays, and keeps browsers from a source whose path no site generator has mended.
_PAIR = (
    '<picture><source media="(prefers-color-scheme: dark)" srcset="{dark}">'
    "<golrec-light>{light}</golrec-light></picture>"
)


def _as_text(text: str) -> str:
    """Return text with character references, which neither Markdown nor HTML takes for markup."""
    return re.sub(
        r"[^\w ,;:.'/()-]|_|:(?! )|(?<=www)\.", lambda found: f"&#{ord(found[0])};", plain(text)
    )


def gallery(page: Path, jobs: Sequence[Job], about: Mapping[Output, str]) -> str:
    groups: dict[object, list[Job]] = {}  # the jobs of one animation, in its several themes
    for job in jobs:
        groups.setdefault(job.subject, []).append(job)
    uses = Counter(_name_of(group[0]) for group in groups.values())
    lines = ["# Gallery", "", SIGNATURE]  # MkDocs takes a title only from the first line
    for group in groups.values():
        first = group[0]
        name, description = _name_of(first), about.get(first.outputs[0], "")
        heading = name if uses[name] == 1 else f"{name} ({_path_from(page, first.outputs[0])})"
        lines += ["", f"## {_as_text(heading)}", "", f"<p>{_as_text(description)}</p>", ""]
        lines += _images(page, group, alt=first.alt or f"{name}: {description}")
        lines += ["", " · ".join(_link(page, output) for job in group for output in job.outputs)]
    return "\n".join(lines) + "\n"


def _name_of(job: Job) -> str:
    return job.content.name or job.outputs[0].path.stem


def _path_from(page: Path, output: Output) -> str:
    return Path(os.path.relpath(output.path, page.parent)).as_posix()


def _address(page: Path, output: Output) -> str:
    return quote(_path_from(page, output), safe="/+,=@", errors="replace")  # MyST decodes none


def _link(page: Path, output: Output) -> str:
    name = _as_text(output.path.name)
    return name if output.is_folder else f"[{name}]({_address(page, output)})"  # sites serve none


def _images(page: Path, group: Sequence[Job], alt: str) -> Iterator[str]:
    """Yield a picture for each job that has one. A light and a dark one are made a pair."""
    is_dark = {}
    for job in group:
        if images := [output for output in job.outputs if output.format.on_a_page]:
            image = min(images, key=lambda output: output.format.on_a_page)
            is_dark[image] = theme_of(job.content.scene.look).is_dark
    dark = next((image for image in is_dark if is_dark[image]), None)
    light = next((image for image in is_dark if not is_dark[image]), None)
    for image in is_dark:
        address = _address(page, image)
        if "%" in address:
            warn(f"MyST will not find {image.path.name}; give it a plain ASCII path for Sphinx")
        shown = f"![{_as_text(alt)}]({address})"
        if dark and image == light:
            yield _PAIR.format(dark=_address(page, dark), light=shown)
        elif not (light and image == dark):
            yield shown
