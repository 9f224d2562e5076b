"""A Markdown page of a project's animations. Names and descriptions stay text in it.

Images and links are Markdown's own, since MkDocs and MyST do not follow the paths in raw HTML.
"""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from golrec.build.manifest import Job
from golrec.exporters import Output
from golrec.render.colormap import theme_of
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


def _image_of(job: Job) -> Output | None:
    images = [output for output in job.outputs if output.format.on_a_page is not None]
    return min(images, key=lambda output: output.format.on_a_page or 0, default=None)


def gallery(page: Path, jobs: Sequence[Job], about: Callable[[Output], str]) -> str:
    def link(output: Output) -> str:
        path = Path(os.path.relpath(output.path, page.parent)).as_posix()
        return quote(path, safe="/+,=@", errors="replace")  # MyST decodes no image's path

    def entry(output: Output) -> str:
        name = _as_text(output.path.name)
        return name if output.is_folder else f"[{name}]({link(output)})"  # sites have no folders

    lines = ["# Gallery", "", SIGNATURE]  # MkDocs takes a title only from the first line
    groups: dict[object, list[Job]] = {}
    for job in jobs:
        groups.setdefault(job.subject, []).append(job)
    for group in groups.values():
        first = group[0]
        name = first.content.name or first.outputs[0].path.stem
        alt = _as_text(first.alt or f"{name}: {about(first.outputs[0])}")
        images = [(job, image) for job in group if (image := _image_of(job))]
        is_dark = {image: theme_of(job.content.scene.look).is_dark for job, image in images}
        dark = next((image for image in is_dark if is_dark[image]), None)
        light = next((image for image in is_dark if not is_dark[image]), None)
        lines += ["", f"## {_as_text(name)}", "", f"<p>{_as_text(about(first.outputs[0]))}</p>", ""]
        for _, image in images:
            shown = f"![{alt}]({link(image)})"
            if "%" in link(image):
                warn(f"MyST will not find {image.path.name}; give it a plain ASCII path for Sphinx")
            if dark and image == light:
                shown = _PAIR.format(dark=link(dark), light=shown)
            lines += [] if light and image == dark else [shown]
        lines += ["", " · ".join(entry(output) for job in group for output in job.outputs)]
    return "\n".join(lines) + "\n"
