"""The `golrec` directive, for reStructuredText and MyST."""

import os
import shlex
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

import golrec
from golrec.ext import STYLESHEET
from golrec.ext.animations import (
    OWN_KEYS,
    PageAnimation,
    Site,
    animation_for,
    html_of,
    project_of,
    settings_in,
)
from golrec.jobs.export import RENDERER_REVISION
from golrec.scene.options import OPTIONS
from golrec.scene.settings import KEYS, Settings, panel_table, parse_table
from golrec.util.errors import GolrecError, InputError

_IN_A_BROWSER = "html and not epub"
_log = logging.getLogger(__name__)


def _flag(text: str | None) -> bool:
    return bool(directives.choice(str(text or "true"), ("true", "false")) == "true")


_OPTIONS: dict[str, Callable[[Any], Any]] = {
    **{
        name.replace("_", "-"): directives.unchanged_required if spec.metavar else _flag
        for name, spec in OPTIONS.items()
    },
    **dict.fromkeys(("player", "no-grid", "no-status"), _flag),
    "alt": directives.unchanged,
    "panel": shlex.split,
}
_OF_AN_IMAGE = {
    "align": lambda text: directives.choice(text, ("left", "center", "right")),
    "class": directives.class_option,
    "name": directives.unchanged_required,
}


class GolrecDirective(SphinxDirective):
    """The `golrec` directive."""

    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec = _OPTIONS | _OF_AN_IMAGE

    def run(self) -> list[Any]:
        env, home = self.env, Path(self.env.srcdir).resolve()
        cache = Path(env.doctreedir).resolve() / "golrec"
        site = Site(home, project_of(home), cache, self.config.golrec_defaults)
        folder = Path(env.doc2path(env.docname)).parent
        target = nodes.target()  # for references to its :name:
        self.add_name(target)
        self.set_source_info(target)
        label = [target] if target["names"] else []
        try:
            animation = animation_for(self._settings(folder), folder, site)
        except GolrecError as error:
            cause = f"golrec: {site.worded(str(error))}"
            _log.warning("%s", cause, location=self.get_location())
            env.note_reread()  # or the next strict build would pass
            return [*label, nodes.paragraph("", "", nodes.strong(text=cause))]
        for note in animation.notes:
            _log.info("golrec: %s", note, location=self.get_location())
            env.note_reread()  # it may tell of a missing file, which cannot be watched
        for path in animation.inputs:
            env.note_dependency(str(path))
        return [*label, self._box(animation)]

    def _box(self, animation: PageAnimation) -> Any:
        """Return a container that has the animation for a browser, and a still for all else."""
        still = self._image(animation.variants[0].still, animation)
        box = nodes.container(classes=["golrec"])
        if align := self.options.get("align"):
            box["classes"].append(f"align-{align}")
            still["align"] = align
        else:
            still = nodes.paragraph("", "", still)
        if animation.is_player:  # which has no image to take the classes
            box["classes"] += self.options.get("class", [])
        box += addnodes.only("", *self._animation(animation), expr=_IN_A_BROWSER)
        box += addnodes.only("", still, expr=f"not ({_IN_A_BROWSER})")
        return box

    def _settings(self, folder: Path) -> Settings:
        # As for Sphinx's own directives, a path that begins with / starts from the source folder.
        root = os.path.relpath(self.env.srcdir, folder)
        named = [f"{root}{a}" if a.startswith("/") else a for a in self.arguments]
        texts = (*named, "\n".join(self.content))
        pairs = [pair for text in texts for pair in settings_in(text).items()]
        options = {key: value for key, value in self.options.items() if key not in _OF_AN_IMAGE}
        if "panel" in options:
            options["panel"] = [*map(panel_table, options["panel"])]
        pairs += parse_table(options, KEYS | OWN_KEYS).items()
        names = [name for name, _ in pairs]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{twice[0].replace('_', '-')} is given twice")
        return dict(pairs)

    def _animation(self, animation: PageAnimation) -> Iterator[Any]:
        if animation.is_player:
            yield nodes.raw("", html_of(animation), format="html")
            return
        for variant in animation.variants:
            image = self._image(variant.path, animation)
            image["height"] = str(animation.size[1])
            if variant.scheme:
                image["classes"].append(f"golrec-{variant.scheme}")
                image["loading"] = "lazy"  # the hidden one is then never fetched
            yield image

    def _image(self, path: Path, animation: PageAnimation) -> Any:
        uri = "/" + Path(os.path.relpath(path, self.env.srcdir)).as_posix()
        width = str(animation.size[0])
        classes = ["no-scaled-link", *self.options.get("class", [])]
        image = nodes.image(uri=uri, alt=animation.alt, width=width, classes=classes)
        self.set_source_info(image)
        return image


def _configure(app: Sphinx, config: Any) -> None:
    if "myst_fence_as_directive" in config:
        config.myst_fence_as_directive = {*config.myst_fence_as_directive, "golrec"}
    config.html_static_path = [*config.html_static_path, str(STYLESHEET.parent)]
    app.add_css_file(STYLESHEET.name)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_directive("golrec", GolrecDirective)
    app.add_config_value("golrec_defaults", {}, "env")
    app.connect("config-inited", _configure)
    return {
        "version": golrec.__version__,
        "env_version": RENDERER_REVISION,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
