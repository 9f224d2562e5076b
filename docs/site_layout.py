"""A MkDocs hook that lays the site out as the repository is, so that one link serves both.

The site is the README, the pages of docs/, and whatever they lead to.
"""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[1]


def linked_from(page):
    for target in re.findall(r'(?:\]\(|src=")([^)"#]+)', page.read_text(encoding="utf-8")):
        path = Path(os.path.normpath(page.parent / unquote(target)))
        if path.is_relative_to(ROOT) and path.is_file():
            yield path


def on_page_markdown(markdown, **_):
    """Let the gallery's light and dark pictures follow Material's switch."""
    pair = r'<picture>.*srcset="(.*?)"><golrec-light>(!\[.*\])\((.*)\)</golrec-light></picture>'
    return re.sub(pair, r"\2(\3#only-light)\2(\1#only-dark)", markdown)


def on_files(files, config):
    readme = ROOT / "README.md"
    paths = list(dict.fromkeys([readme, *linked_from(readme), *sorted(ROOT.glob("docs/*.md"))]))
    for path in paths:  # the list grows meanwhile
        if path.suffix == ".md":
            paths += [new for new in dict.fromkeys(linked_from(path)) if new not in paths]
    names = [path.relative_to(ROOT).as_posix() for path in paths]
    config.watch = sorted({str(ROOT / name.partition("/")[0]) for name in names})
    manual = [name for name in names if re.fullmatch(r"docs/.*\.md", name)]
    config.nav = [{"Overview": "README.md"}, *manual, "outputs/README.md", "CHANGELOG.md"]
    of_theme = [file for file in files if file.src_dir != config.docs_dir]
    return Files([*of_theme, *(File(name, str(ROOT), config.site_dir, False) for name in names)])
