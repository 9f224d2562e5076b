"""An animation that is written in a docs page: from its text to files in a cache, and to HTML."""

import json
import os
import re
import struct
import threading
from base64 import b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from golrec.build import lock
from golrec.build.workers import Rendering, render
from golrec.exporters import FORMATS, Output
from golrec.exporters.html import embedded
from golrec.jobs.outputs import inputs_of
from golrec.jobs.panels import load_content
from golrec.jobs.request import request_of
from golrec.life.rules.finding import golly_folders
from golrec.render.colors import theme_of
from golrec.scene.content import Content
from golrec.scene.settings import KEYS, Setting, Settings, from_scene
from golrec.scene.wording import with_keys
from golrec.util import files, values
from golrec.util.errors import GolrecError, InputError, blaming, collecting_notes
from golrec.util.files import parse_toml, reading_only_within
from golrec.util.origins import Origin

OWN_KEYS: dict[str, values.Parser[Any]] = {"alt": values.text, "player": values.flag}
_SITE_THEMES = ("light", "dark")
_PICTURE = "webp"  # mostly 0.3 to 0.7 times the size of the APNG
_PROJECT_FILES = (".git", "pyproject.toml", "mkdocs.yml", "mkdocs.yaml", "zensical.toml")
# A drawing may be headed by `title:` or `time:`.
_COLON_KEYS = [key for key in (*KEYS, *OWN_KEYS) if key not in ("title", "time")]
# A line that only a scene has, be it a mistyped one.
_SCENE_LINE = re.compile(
    r"(?m)^[ \t]*"
    r"(?![xyXY] *=|rule *[=:] *[^ \"'])"  # RLE has its x, y and unquoted rule
    r"([\w-]+ *="  # a key
    r"|\[\[? *(place|shot|mark|inset|panel)"  # a table
    rf"|({'|'.join(_COLON_KEYS)}): )"  # a key as YAML has it
)
_PNG_SIZE = struct.Struct(">16xII")  # the width and the height in its header
_one_at_a_time = threading.Lock()  # Zensical has threads, which would catch each other's warnings


class Site(NamedTuple):
    """A docs site's folders, and its defaults for every animation."""

    home: Path  # where paths in the defaults start from
    project: Path  # nothing outside it is read
    cache: Path
    defaults: Mapping[str, Any]

    def worded(self, message: str) -> str:
        """Return a message for a page: with keys for flags, and no path of this machine."""
        message = message.replace(f" ({self.project})", "")
        places = dict.fromkeys(golly_folders(), "Golly/Rules")
        places[self.project] = ""
        for folder in sorted(places, key=lambda folder: len(folder.parts), reverse=True):
            name = places[folder]
            path = rf"(?<![\w./\\]){re.escape(str(folder))}"
            message = re.sub(rf"{path}[/\\]", f"{name}/" if name else "", message)
            message = re.sub(rf"{path}(?![\w.-])", name or "the project's folder", message)
        return with_keys(message)


class SchemeVariant(NamedTuple):
    """An animation's files for a light page, a dark one, or both."""

    scheme: str  # "light" or "dark"; empty if it serves both
    path: Path  # of the picture, or of the player's page
    still: Path
    rendering: Rendering


class PageAnimation(NamedTuple):
    """An animation that has been rendered for a page."""

    variants: list[SchemeVariant]
    is_player: bool
    size: tuple[int, int]
    alt: str
    inputs: list[Path]  # the project's files that it was made from
    notes: list[str]


def project_of(folder: Path) -> Path:
    """Return the nearest folder, from this one up, that is a project's root; else this one."""
    folder = folder.resolve()
    places = (folder, *folder.parents)
    roots = (place for place in places for name in _PROJECT_FILES if (place / name).exists())
    return next(roots, folder)


def settings_in(text: str) -> Settings:
    """Return the settings of a scene, of a pattern's own text, or of one line that is a PATTERN."""
    if _SCENE_LINE.search(text):
        try:
            table = parse_toml(text)
        except InputError as error:
            how = "a scene is TOML, and a pattern's own text goes in it as pattern = '''...'''"
            raise (error if ";" in str(error) else InputError(f"{error}; {how}")) from None
        return _checked(table, Origin(toml=text))
    line = text.strip()
    is_row_or_list = re.fullmatch(r"[.O*#01]+|[(\[{].*[)\]}]", line)
    if "\n" in line or is_row_or_list:  # a PATTERN with a line break is a pattern's own text
        return {"pattern": Setting(text + "\n")}
    return {"pattern": Setting(line)} if line else {}


def _checked(table: Mapping[str, Any], origin: Origin) -> Settings:
    with blaming(origin):
        for key in table:
            if key.replace("-", "_") in ("outputs", *FORMATS):
                raise InputError(f"{key} names an output, and a page cannot; use golrec build", key)
    return from_scene(table, origin, OWN_KEYS)


def _defaults(site: Site) -> Settings:
    origin = Origin("the site's defaults", folder=site.home)
    with blaming(origin):
        if not isinstance(site.defaults, Mapping):
            raise InputError("they must be a table of keys and values")
        defaults = _checked(site.defaults, origin)
        if own := sorted(defaults.keys() & {"pattern", "place", "panel", "alt"}):
            raise InputError(f"{own[0]} belongs to one animation")
    return defaults


def animation_for(settings: Settings, folder: Path, site: Site) -> PageAnimation:
    """Return an animation, rendered unless it is in the cache. Paths start from `folder`."""
    given = {
        key: setting._replace(origin=setting.origin._replace(folder=folder.resolve()))
        for key, setting in settings.items()
    }
    defaults = _defaults(site)
    alt, is_player = ((defaults | given).get(key, Setting(None)).value for key in OWN_KEYS)
    kinds = ("html" if is_player else _PICTURE, "png")
    with _one_at_a_time, reading_only_within(site.project), collecting_notes([]) as notes:
        contents = _contents(given, defaults)
        variants = [_variant(scheme, each, kinds, site.cache) for scheme, each in contents.items()]
    first = variants[0]  # they differ only in colour
    content = contents[first.scheme]
    return PageAnimation(
        variants,
        is_player=bool(is_player),
        size=_PNG_SIZE.unpack_from(first.still.read_bytes()),
        alt=_described(content, first.rendering.about) if alt is None else alt,
        inputs=inputs_of(content),
        notes=list(dict.fromkeys(map(site.worded, [*notes, *first.rendering.notes]))),
    )


def _contents(given: Settings, defaults: Settings) -> dict[str, Content]:
    """Return the content for each scheme; or one for both, without a name."""
    if not given.keys() & {"pattern", "place", "panel"}:
        raise InputError('it has no pattern, such as pattern = "glider"')
    requests = {
        theme: request_of(given, {"theme": Setting(theme)} | defaults) for theme in _SITE_THEMES
    }
    light, dark = (request.scene for request in requests.values())
    if light.look.theme == dark.look.theme or light.look.dead_color:  # the author's background
        with light.blamed():
            requests = {"": requests["dark" if theme_of(light.look).is_dark else "light"]}
    contents, content = {}, None
    for scheme, request in requests.items():
        contents[scheme] = content = load_content(request, content)
    return contents


def _variant(scheme: str, content: Content, kinds: Sequence[str], cache: Path) -> SchemeVariant:
    """Return files that are named after their fingerprint, rendered unless they are whole."""
    stem = cache / f"golrec-{lock.name_for(content, kinds)}"
    moving, still = outputs = [Output(k, stem.with_suffix(FORMATS[k].extension)) for k in kinds]
    record_path, gitignore = stem.with_suffix(".json"), cache / ".gitignore"
    for path in (moving.path, still.path, record_path, gitignore):
        if os.path.realpath(path) != str(path):  # a pull request could have committed it
            raise InputError(f"{path} leads through a link, which golrec's cache must not")
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads(record_path.read_bytes())
        if record["sha256"] == [*map(lock.content_hash, outputs)]:
            rendering = Rendering(record["about"], record["notes"])
            return SchemeVariant(scheme, moving.path, still.path, rendering)
    if isinstance(result := render(content, outputs), GolrecError):
        raise result
    record = {**result._asdict(), "sha256": [*map(lock.content_hash, outputs)]}
    files.write_text(record_path, json.dumps(record))
    files.write_text(gitignore, "*\n")
    return SchemeVariant(scheme, moving.path, still.path, result)


def _described(content: Content, about: str) -> str:
    captions = dict.fromkeys(text.rstrip(".") for text in content.scene.captions if text)
    return values.text(". ".join([f"{content.name or 'A pattern'}: {about}", *captions]))


def data_uri(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def html_of(animation: PageAnimation) -> str:
    """Return an animation's markup, for within an element of the class `golrec`."""
    return "".join(_shown(animation, variant) for variant in animation.variants)


def _shown(animation: PageAnimation, variant: SchemeVariant) -> str:
    if animation.is_player:
        markup = embedded(variant.path.read_text(encoding="utf-8"), animation.alt)
    else:
        # Only data URIs survive every build of every site generator.
        source = data_uri("image/webp", variant.path.read_bytes())
        alt, (width, height) = escape(animation.alt), animation.size
        markup = f'<img alt="{alt}" width="{width}" height="{height}" src="{source}">'
    if not variant.scheme:
        return markup
    # Hidden in place too, for where the stylesheet does not reach, such as a feed.
    hidden = ' style="display: none"' if variant.scheme == "dark" else ""
    return f'<div class="golrec-{variant.scheme}"{hidden}>{markup}</div>'
