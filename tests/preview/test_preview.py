"""`golrec preview` as a process, seen in Chromium while its files are edited."""

import http.client
import io
import os
import signal
import socket
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from PIL import Image

import golrec

PAUSED = {"reduced_motion": "reduce"}
SCENE = """pattern = "ship.rle"
theme = "look.toml"
view = [-2, -2, 12, 10]
cell = 10

[[shot]]
to = 8
seconds = 1
caption = "<b>Away</b> & on"

[[shot]]
to = 16
seconds = 2
"""
ENDLESS = 'pattern = "random"\nsize = "2000x2000"\nview = [0, 0, 40, 40]\ncell = 2\n'
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


@pytest.fixture
def serve():
    """Starts a preview, and gives its process, which has its `address`."""
    processes = []

    def start(*arguments, **settings):
        opens = [] if "env" in settings else ["--no-open"]
        process = subprocess.Popen(
            [sys.executable, "-m", "golrec", "preview", *arguments, *opens],
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | settings,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        processes.append(process)
        process.address = process.stdout.readline().strip()
        return process

    yield start
    for process in processes:
        process.send_signal(signal.SIGINT)
        more, said = process.communicate(timeout=30)
        assert (process.returncode, more) == (130, "") and "Traceback" not in said, said


@pytest.fixture
def scene():
    Path("ship.rle").write_text("bo$2bo$3o!")
    Path("look.toml").write_text('alive = "red"')
    Path("a.toml").write_text(SCENE)


def save(name, text):
    """As editors do that never leave half a file."""
    Path("draft").write_text(text)
    os.replace("draft", name)


def picture(page):
    data = b64decode(page.locator("canvas").evaluate("c => c.toDataURL()").partition(",")[2])
    return np.array(Image.open(io.BytesIO(data)).convert("RGB"))


def wait_for_frame(page, number, pattern="a.toml"):
    wanted = list(golrec.frames(pattern))[number]
    for _ in range(1000):
        if np.array_equal(picture(page), wanted):
            return
        page.wait_for_timeout(20)
    pytest.fail(f"frame {number} never showed; the page says {page.inner_text('body')}")


def button(page, name):
    return page.get_by_role("button", name=name)


@pytest.mark.filterwarnings("ignore:--seed")
def test_each_save_shows_at_the_same_time_and_paused(serve, open_page, scene):
    page = open_page(serve("a.toml").address, **PAUSED)
    wait_for_frame(page, 0)
    assert "0 → 8 · 1 s\n<b>Away</b> & on" in button(page, "Shot 1").inner_text()
    button(page, "Shot 2").click()
    page.keyboard.press("ArrowRight")  # 1.25 seconds in
    wait_for_frame(page, 9)
    expect(button(page, "Shot 2")).to_have_attribute("aria-current", "true")
    save("look.toml", 'alive = "blue"')
    wait_for_frame(page, 9)
    os.rename("ship.rle", "ship.rle~")
    Path("ship.rle").write_text("3o$2bo$bo!")
    wait_for_frame(page, 9)
    save("a.toml", SCENE.replace("seconds = 1", "seconds = 2").replace("cell = 10", "cell = 7"))
    wait_for_frame(page, 5)
    expect(page.get_by_text("Generation 5")).to_be_visible()
    save("a.toml", 'pattern = "glider"\nticks = 3\nseed = 1')  # which ends before that time
    wait_for_frame(page, 2)
    expect(page.get_by_text("seed has no effect")).to_have_text(
        ["seed has no effect on any pattern but random"]
    )
    assert page.locator("#files li").all_inner_texts() == ["a.toml"]
    assert button(page, "Play").is_visible() and not button(page, "Shot").count()


def test_it_plays_on_through_a_save_and_a_still(serve, open_page):
    save("a.toml", 'pattern = "block"')
    page = open_page(serve("a.toml").address)
    wait_for_frame(page, 0)
    save("a.toml", 'pattern = "glider"\nticks = 5\nfps = 20\nrepeat = 1')
    expect(page.get_by_text("Generation 4")).to_be_visible()
    expect(button(page, "Play")).to_be_visible()
    wait_for_frame(page, 4)


def test_a_mistake_shows_over_the_last_picture_until_it_is_mended(serve, open_page, scene):
    save("a.toml", SCENE.replace("cell = 10", "cell = ten"))
    page = open_page(serve("a.toml").address, **PAUSED)
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("a.toml, line 4")
    save("a.toml", SCENE)
    wait_for_frame(page, 0)
    expect(alert).to_be_hidden()
    frames = list(golrec.frames("a.toml"))
    save("a.toml", SCENE + 'view = "<img src=x>"')
    expect(alert).to_contain_text("a.toml, line 14shot 2: view is '<img src=x>', but must be")
    page.keyboard.press("End")
    expect(page.get_by_text("Generation 15")).to_be_visible()
    assert np.array_equal(picture(page), frames[-1]) and not page.locator("img").count()
    save("a.toml", 'rule = "Own"\n' + SCENE.replace("ship.rle", "new/ship.rle"))
    expect(alert).to_contain_text("no file 'new/ship.rle'")
    Path("new").mkdir()
    save("new/ship.rle", "3o!")
    expect(alert).to_contain_text("no 'Own.rule'")
    save("Own.rule", "@RULE Own\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n")
    wait_for_frame(page, -1)
    expect(alert).to_be_hidden()


def test_newer_wishes_cancel_work_that_would_take_hours(serve, open_page):
    save("a.toml", ENDLESS + "start = 100_000_000")
    page = open_page(serve("a.toml").address, **PAUSED)
    status = page.get_by_role("status")
    expect(status).to_have_text("Loading…")
    save("a.toml", ENDLESS + "[[shot]]\nto = 3\n[[shot]]\nto = 90_000_000\nstep = 1000")
    expect(page.get_by_text("Generation 0")).to_be_visible()
    page.keyboard.press("End")
    expect(status).to_have_text("Drawing…")
    button(page, "Shot 2").click()
    expect(page.get_by_text("Generation 3")).to_be_visible()
    page.keyboard.press("End")
    expect(status).to_have_text("Drawing…")
    save("a.toml", 'pattern = "blinker"')
    wait_for_frame(page, 1)


def test_the_pointer_gives_cells_panels_and_boxes(serve, open_page):
    options = ["--view=-2,-3,10,8", "--cell=40", "--across=2", "--ticks=4"]
    panels = [{"pattern": "bo$2bo$3o!"}, {"pattern": "2o$2o!", "caption": "<i>Block"}]
    report = golrec.export(None, "a.png", panel=panels, view=(-2, -3, 10, 8), cell=40, across=2)
    save("b.toml", 'pattern = "2o$2o!"\ncaption = "<i>Block"')
    window = {
        "viewport": {"width": 800, "height": 600},
        "permissions": ["clipboard-read", "clipboard-write"],
    }
    page = open_page(serve("bo$2bo$3o!", "b.toml", *options).address, **window, **PAUSED)
    expect(page.get_by_text("Generation 0")).to_be_visible()
    shown = page.locator("canvas").bounding_box()
    scale = shown["width"] / Image.open("a.png").width
    assert scale < 0.7

    def move(panel, x, y):
        left, top, *_ = report.panels[panel]
        across, down = left + 40 * (x + 2.5), top + 40 * (y + 3.5)
        page.mouse.move(shown["x"] + scale * across, shown["y"] + scale * down)

    move(1, 1, 0)
    expect(page.locator("#cell")).to_have_text("[1, 0]alive (block)Panel 2: <i>Block")
    move(0, 1, 0)
    expect(page.locator("#cell")).to_have_text("[1, 0]alive (glider)Panel 1")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#cell")).to_have_text("[1, 0]deadPanel 1")
    page.mouse.down()
    move(0, -1, -2)
    expect(page.locator("#box code")).to_have_text("[-1, -2, 3, 3]")
    move(1, 0, 1)  # a box stays in its panel
    page.mouse.up()
    expect(page.locator("#box code")).to_have_text("[1, 0, 7, 2]")
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "[1, 0, 7, 2]"
    assert button(page, "Play").is_visible()


def test_it_answers_only_its_own_address_and_serves_no_file(serve, scene, cli):
    address = urlsplit(serve("a.toml").address)
    assert address.hostname == "127.0.0.1"

    def status(path, host=address.netloc):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("GET", path, headers={"Host": host})
        with connection.getresponse() as response:
            connection.close()
            return response.status

    assert status("/") == 200
    for host in (f"example.test:{address.port}", "127.0.0.1:1", f"{address.netloc}.test", ""):
        assert status("/", host) == status("/news", host) == 403
    for path in ("/a.toml", "/../a.toml", f"/{Path('a.toml').resolve()}", "/page.js", "/frame/a/b"):
        assert status(path) == 404
    assert status("/frame/unknown/0") == 204
    rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
    listening = [
        row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{address.port:04X}")
    ]
    assert listening == [f"0100007F:{address.port:04X}"]
    said = cli("preview", "a.toml", "--port", address.port, status=2).stderr
    assert f"port {address.port}: Address already in use" in said


def test_it_opens_a_browser_and_keeps_what_was_piped(serve, open_page, scene):
    os.mkfifo("opened")
    Path("browser").write_text('#!/bin/sh\necho "$1" > opened')
    Path("browser").chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with Path("ship.rle").open() as piped:
        env = os.environ | {"BROWSER": str(Path("browser").resolve())}
        process = serve("-", "--theme=look.toml", f"--port={port}", stdin=piped, env=env)
    assert Path("opened").read_text().strip() == process.address == f"http://127.0.0.1:{port}/"
    page = open_page(process.address, **PAUSED)
    save("look.toml", 'alive = "blue"')
    save("b.toml", 'pattern = "ship.rle"\ntheme = "look.toml"')
    wait_for_frame(page, 0, "b.toml")
    process.send_signal(signal.SIGINT)
    expect(page.get_by_role("status")).to_have_text("golrec has stopped")
    process.wait()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["glidr"], "did you mean glider?"),
        (["a.toml", "--fps", "0"], "--fps is '0'"),
        (["glider", "--port", "70000"], "--port is '70000'"),
    ],
)
def test_what_no_save_can_mend_ends_it(cli, scene, arguments, cause):
    assert cause in cli("preview", *arguments, "--no-open", status=2).stderr
