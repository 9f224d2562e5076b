"""A docs site of 50 animations, rebuilt unchanged, beside the same site without them."""

import sys
from pathlib import Path

from measuring import once, race

PATTERNS = "blinker toad pulsar galaxy pentadecathlon glider lwss copperhead gosper r-pentomino"
PAGES = 5  # each has all the patterns, at a width of its own


def write_site(folder, animated):
    (folder / "docs").mkdir(parents=True)
    (folder / "mkdocs.yml").write_text(
        "site_name: Life\ntheme: {name: material, font: false}\n"
        + "markdown_extensions: [golrec]\n" * animated
    )
    extensions = ["myst_parser", "golrec.ext.sphinx"][: 1 + animated]
    (folder / "docs/conf.py").write_text(f"extensions = {extensions}\n")
    for page in range(PAGES):
        fence = '```golrec\npattern = "{}"\nwidth = {}\n```\n' * animated
        parts = (f"## {name}\n\n{fence.format(name, 640 - 40 * page)}" for name in PATTERNS.split())
        text = f"# Page {page}\n\n" + "\n".join(parts)
        (folder / "docs" / f"{page or 'index'}.md").write_text(text)


def mkdocs(folder):
    return [sys.executable, "-m", "mkdocs", "build", "--strict", "-f", folder / "mkdocs.yml"]


def sphinx(folder):
    return [sys.executable, "-m", "sphinx", "-q", folder / "docs", folder / "html"]


def sites(runs):
    animated, bare = Path("animated-site"), Path("bare-site")
    write_site(animated, True)
    write_site(bare, False)
    print("\n| 50 animations | First build | Unchanged | Without them | Extra |")
    print("|---|---|---|---|---|")
    for name, build in (("Material for MkDocs", mkdocs), ("Sphinx", sphinx)):
        first = once(build(animated))
        ours, peer = race(runs, [build(animated)], [build(bare)])
        extra = ours.seconds - peer.seconds
        print(
            f"| {name} | {first} | {ours} | {peer} | {extra:.2f} s |",
            flush=True,
        )
