"""The golrec fence in plain Python-Markdown, and so all that the docs tools share."""

import io
import re
import subprocess
import sys
from base64 import b64decode
from html import unescape
from html.parser import HTMLParser
from pathlib import Path
from textwrap import indent

import markdown
import numpy as np
import pytest
from PIL import Image, ImageSequence

import golrec
from golrec.ext import animations

GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"
FENCE = "```golrec\nblinker\n```"
HOSTS = {
    "plain": ["fenced_code", "admonition"],
    "superfences": ["pymdownx.superfences", "pymdownx.highlight", "admonition"],
}


@pytest.fixture(autouse=True)
def in_project(in_empty_folder, monkeypatch):
    Path("project/.git").mkdir(parents=True)
    monkeypatch.chdir("project")


def convert(text, others=(), **defaults):
    configs = {"golrec": defaults, "pymdownx.superfences": {"preserve_tabs": True}}
    return markdown.markdown(text, extensions=["golrec", *others], extension_configs=configs)


def fence(body, **defaults):
    return convert(f"```golrec\n{body}\n```", **defaults)


def tags(page):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def images(page):
    return [attributes for tag, attributes in tags(page) if tag == "img"]


def opened(image):
    return Image.open(io.BytesIO(b64decode(image["src"].partition(",")[2])))


@pytest.mark.parametrize(
    "body", [GLIDER, ".O.\n..O\nOOO", "glider", "a.rle", f"pattern = '''\n{GLIDER}'''", "a.toml"]
)
def test_a_fence_shows_the_frames_of_an_export_in_both_themes(body):
    Path("a.rle").write_text(GLIDER)
    Path("a.toml").write_text('[[place]]\npattern = "a.rle"')
    for image, theme in zip(images(fence(body, cell=4)), ("light", "dark"), strict=True):
        picture = opened(image)
        shown = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(picture)]
        assert np.array_equal(shown, list(golrec.frames(GLIDER, theme=theme, cell=4)))
        assert picture.size == (int(image["width"]), int(image["height"]))
        assert "spaceship, c/4 diagonal" in image["alt"]


@pytest.mark.parametrize(
    ("body", "defaults", "ground"),
    [
        ("blinker", {"theme": "mono"}, (0, 0, 0)),
        ('pattern = "blinker"\ntheme = "lifewiki"', {"theme": "mono"}, (255, 255, 255)),
        ("scene.toml", {}, (255, 255, 255)),
        ("blinker", {"dead-color": "navy"}, (0, 0, 128)),
    ],
)
def test_a_chosen_background_gives_one_picture(body, defaults, ground):
    Path("scene.toml").write_text('pattern = "blinker"\ntheme = "lifewiki"')
    (image,) = images(fence(body, **defaults))
    assert max(opened(image).convert("RGB").getcolors())[1] == ground


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("text", "around"),
    [
        (f"- item\n\n{indent(FENCE, '    ')}\n\n- next", "li"),
        ("1. ```golrec\n   blinker\n   ```\n2. next", "li"),
        (f"!!! note\n\n{indent(FENCE, chr(9))}", "div"),
        (f"> Look:\n>\n{indent(FENCE, '> ')}", "blockquote"),
        ("# Title\r\n~~~~ { .golrec }\r\nblinker\r\n~~~~\r\n- list", "ul"),
    ],
)
def test_a_fence_works_wherever_it_stands(text, around, host):
    page = convert(text, HOSTS[host])
    assert len(images(page)) == 2 and f"<{around}" in page and "<pre" not in page
    assert around == "ul" or "</" + around not in page[: page.index("<img")]


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    "text",
    [
        f"````markdown\n{FENCE}\n````",
        f"~~~\n{FENCE}\n~~~",
        f"```markdown\n{indent(FENCE, '    ')}\n```",
        f"Code:\n\n{indent(FENCE, '    ')}",
        f"<!--\n{FENCE}\n-->",
    ],
)
def test_a_quoted_fence_stays_code(text, host):
    page = convert(text, HOSTS[host])
    assert not images(page) and "```golrec" in re.sub("</?span.*?>", "", page) and "blinker" in page


@pytest.mark.parametrize("player", ["true", "false"])
def test_names_and_captions_stay_text(player):
    words = '"><script>*a*</script> &amp; `b`'
    page = fence(f"pattern = '''#N {words}\n{GLIDER}'''\ncaption = '{words}'\nplayer = {player}")
    tag, attributes = tags(page)[-1]
    assert {tag for tag, _ in tags(page)} == {"link", "div", tag}
    assert attributes["title" if tag == "iframe" else "alt"].count(words) == 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("glidr", "did you mean glider?"),
        ('patern = "glider"', "did you mean pattern?"),
        ("pattern: glider", "a scene is TOML"),
        (f'{GLIDER}\ntheme = "mono"', "pattern = '''"),
        ("", "it has no pattern"),
        ('pattern = "glider"\nplayer = "yes"', "true or false"),
        ('pattern = "glider"\ngif = "a.gif"', "names an output"),
        ('pattern = "glider"\nfont = "no.ttf"', "as a font"),
        ('pattern = "blinker"\nview = [50, 50, 5, 5]', "would be blank"),
        ("<b>.rle", "'<b>.rle'"),
        ("-", "standard input"),
        *(
            (body, "outside the project")
            for name in ("../secret", "link", ".git/secret", "../missing")
            for body in (
                f"{name}.rle",
                f"{name}.toml",
                f'[[place]]\npattern = "{name}.rle"',
                f'pattern = "glider"\ntheme = "{name}.toml"',
                f'pattern = "glider"\nrule = "{name}.rule"',
                f'pattern = "glider"\nfont = "{name}.rle"',
                f'pattern = "text:Hi"\nfont = "{name}.rle"',
            )
        ),
    ],
)
@pytest.mark.posix
def test_a_bad_fence_gives_its_cause(body, cause, caplog):
    for extension, text in ((".rle", GLIDER), (".toml", "version = 1"), (".rule", "@RULE a")):
        Path(f"../secret{extension}").write_text(text)
        Path(f".git/secret{extension}").write_text(text)
        Path(f"link{extension}").symlink_to(f"../secret{extension}")
    assert [tag for tag, _ in tags(fence(body))] == ["link", "div", "b"]
    assert "golrec fence 1: " in caplog.text and cause in caplog.text


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("fps = 0", "golrec: line 2: fps is '0'"),
        ("cell = 4\nwidth = 99", "give cell or width, not both"),
        ("view = [50, 50, 5, 5]", "try view = [-2, -2, 7, 5]"),
        ('shape = "hexagon"', 'golrec: line 2: shape = "hexagon" needs'),
        ('ticks = "--fps"', "golrec: line 2: ticks must be"),
        ('shape = "a --fps b"', "shape is 'a --fps b'"),
        ("theme = light", 'text needs quotes: theme = "light"</b>'),
        ("size = 80x60  # wide", 'text needs quotes: size = "80x60"</b>'),
        ("alive-color = #ff0000\nfps = 3", 'alive-color = "#ff0000"</b>'),
        ("grid = False", "write grid = false</b>"),
        ('theme = "looks/no.toml"', f"theme file '{Path('looks/no.toml')}'"),
        ('font = "no.ttf"', "cannot use no.ttf as"),
        ('rule = "no.rule"', "rule file no.rule"),
        ('rule = "Nowhere"', "'Nowhere.rule' in the project's folder"),
        ('[[place]]\npattern = "bad.toml"', "bad.toml, line 1: fps is"),
        ('[[place]]\npattern = "../a.rle"', "outside the project, or"),
    ],
)
def test_a_fences_errors_speak_of_its_keys_and_of_no_machine(setting, words):
    Path("bad.toml").write_text("fps = 0")
    said = unescape(fence(f'pattern = "3o!"\n{setting}').partition("<div")[2])
    assert words in said and not re.search(r"[ '(]/\w", said)


def test_faults_of_the_fence_itself_and_of_the_defaults():
    assert "not closed" in convert("```golrec\nblinker")
    assert "nothing may follow" in convert("```golrec blinker\n```")
    assert "did you mean theme?" in fence("blinker", them="mono")


def test_an_option_without_effect_is_noted_also_from_the_cache(caplog):
    for _ in range(2):
        assert images(fence('pattern = "blinker"\nseed = 1'))
    assert caplog.text.count(": seed has no effect") == 2


@pytest.mark.posix
def test_the_cache_renders_only_what_changed(monkeypatch):
    rendered, render = [], animations.render
    monkeypatch.setattr(animations, "render", lambda *job: rendered.append(job) or render(*job))
    Path("a.rle").write_text(GLIDER)
    first = fence("a.rle", theme="mono")
    assert fence("a.rle", theme="mono") == first and len(rendered) == 1
    (picture,) = Path(".cache/golrec").glob("*.webp")
    picture.write_bytes(b"damaged")
    assert fence("a.rle", theme="mono") == first and len(rendered) == 2
    picture.rename("../secret")
    picture.symlink_to(Path("../secret").resolve())
    assert "through a link" in fence("a.rle", theme="mono")
    Path("a.rle").write_text("3o!")
    assert "period 2" in images(fence("a.rle", theme="mono"))[0]["alt"]


def test_golrec_loads_no_docs_tool():
    script = "import sys, golrec; golrec.load('glider'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "numpy" in loaded and not {"markdown", "sphinx", "docutils"} & set(loaded)


@pytest.mark.parametrize("body", ["111", "###", "[[1, 1, 1]]", "(1, 0)"])
def test_a_patterns_own_text_may_be_one_line(body):
    assert "img" in [tag for tag, _ in tags(fence(body))]


def test_a_fence_may_hold_a_figure():
    page = fence('chart = true\n[[panel]]\npattern = "toad"\n[[panel]]\npattern = "beacon"')
    assert all("Toad, Beacon" in image["alt"] for image in images(page)) and images(page)
