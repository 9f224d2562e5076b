"""`golrec preview` as a process, seen in Chromium while its files are edited."""

import http.client
import io
import os
import signal
import socket
import subprocess
import sys
from base64 import b64decode
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from helpers.browser import choose_speed, drag_finger, drag_mouse, on_slider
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
def serve(monkeypatch):
    """Starts a preview, and gives its process, which has its `address`."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(Path("config").resolve()))
    processes = []

    def start(*arguments, program=("-m", "golrec"), **settings):
        opens = [] if "BROWSER" in os.environ else ["--no-open"]
        process = subprocess.Popen(
            [sys.executable, *program, "preview", *arguments, *opens],
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | settings,
        )
        processes.append(process)
        process.address = process.stdout.readline().strip()
        return process

    monkeypatch.delenv("BROWSER", raising=False)
    yield start
    for process in processes:
        if process.returncode is None:
            said = stop(process)
            assert "Traceback" not in said, said


def stop(process):
    """Press Ctrl-C, and return what it has said."""
    if os.name != "posix":  # where Ctrl-C would reach the tests too
        process.terminate()
        return process.communicate(timeout=30)[1]
    process.send_signal(signal.SIGINT)
    more, said = process.communicate(timeout=30)
    assert (process.returncode, more) == (130, ""), said
    return said


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def get(address, path="/", query=None, host=None):
    """Return the status and the body. By default it asks as the address does."""
    parts = urlsplit(address)
    with closing(http.client.HTTPConnection(parts.netloc)) as connection:
        target = f"{path}?{parts.query if query is None else query}"
        connection.request("GET", target, headers={"Host": parts.netloc if host is None else host})
        response = connection.getresponse()
        return response.status, response.read().decode()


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


def test_a_mistake_shows_with_the_last_picture_until_it_is_mended(serve, open_page, scene):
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
    expect(page.locator("#selection code")).to_have_text("[-1, -2, 3, 3]")
    move(1, 0, 1)  # a box stays in its panel
    page.mouse.up()
    expect(page.locator("#selection code")).to_have_text("[1, 0, 7, 2]")
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "[1, 0, 7, 2]"
    assert button(page, "Play").is_visible()


def on_cell(page, x, y, view=(-2, -2, 12, 10)):
    """Where on the screen the middle of a cell is, in a picture that has only this view."""
    box, (left, top, width, height) = page.locator("canvas").bounding_box(), view
    across, down = (x + 0.5 - left) / width, (y + 0.5 - top) / height
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


@pytest.mark.parametrize(("press", "drag"), [("click", drag_mouse), ("tap", drag_finger)])
def test_every_control_obeys_a_mouse_and_a_finger(serve, open_page, scene, press, drag):
    save("a.toml", SCENE.replace("seconds = 1", "seconds = 800").replace("caption", "# caption"))
    settings = {"has_touch": True, "permissions": ["clipboard-read", "clipboard-write"]}
    page = open_page(serve("a.toml").address, **settings)
    press_at = page.mouse.click if press == "click" else page.touchscreen.tap
    kept = page.locator("#selection code")
    expect(button(page, "Pause")).to_be_visible()
    press_at(*on_cell(page, 2, 1))
    expect(button(page, "Play")).to_be_visible()
    expect(page.locator("#cell")).to_have_text("[2, 1]alive (glider)")
    page.mouse.move(0, 0)
    expect(kept).to_have_text("[2, 1]")
    for name, then in [
        ("Copy", button(page, "Copied")),
        ("Shot 2", page.get_by_text("Generation 8")),
        ("Step back", page.get_by_text("Generation 7")),
        ("Play", button(page, "Pause")),
        ("Pause", button(page, "Play")),
        ("Step forward", page.get_by_text("Generation 8")),
    ]:
        getattr(button(page, name), press)()
        expect(then).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "[2, 1]"
    drag(page, on_slider(page, 8), on_slider(page, 3))
    expect(page.get_by_text("Generation 3")).to_be_visible()
    drag(page, on_cell(page, 7, 5), on_cell(page, -1, 0))
    expect(kept).to_have_text("[-1, 0, 9, 6]")
    choose_speed(page, 2, press)
    expect(page.get_by_label("Speed")).to_have_value("4")


def test_tab_leads_to_copy_and_the_shots(serve, open_page, scene):
    """Where the clipboard is refused, as it may be within an editor."""
    refuse = "navigator.clipboard.writeText = () => Promise.reject()"
    page = open_page(serve("a.toml").address, script=refuse, **PAUSED)
    page.locator("canvas").click()
    expect(button(page, "Copy")).to_be_visible()
    for key in [*["Tab"] * 6, "Enter"]:
        page.keyboard.press(key)
    expect(button(page, "Press Ctrl+C")).to_be_visible()
    assert page.evaluate("String(getSelection())") == page.inner_text("#selection code") != ""
    for key in ["Tab", "Tab", "Space"]:
        page.keyboard.press(key)
    expect(page.get_by_text("Generation 8")).to_be_visible()


def test_a_drag_keeps_its_first_cell_while_the_camera_moves(serve, open_page):
    first, second = (0, 0, 12, 10), (6, 3, 12, 10)
    shots = (f"[[shot]]\nto = {to}\nview = {[*view]}\n" for to, view in [(1, first), (2, second)])
    save("a.toml", 'pattern = "block"\ncell = 20\n' + "".join(shots))
    page = open_page(serve("a.toml").address, **PAUSED)
    wait_for_frame(page, 0)
    page.mouse.move(*on_cell(page, 1, 2, first))
    page.mouse.down()
    page.keyboard.press("End")
    wait_for_frame(page, -1)
    page.mouse.move(*on_cell(page, 15, 9, second))
    page.mouse.up()
    expect(page.locator("#selection code")).to_have_text("[1, 2, 15, 8]")


def test_objects_are_searched_for_at_length_only_in_a_pause(serve, open_page):
    view = (-2, -2, 12, 10)
    page = open_page(serve("gosper", "--view={},{},{},{}".format(*view)).address)
    expect(button(page, "Pause")).to_be_visible()
    for x in range(3):
        with page.expect_request("**/cell?*") as asked:
            page.mouse.move(*on_cell(page, x, 0, view))
        assert asked.value.url.endswith("closely=false")
    with page.expect_request("**/cell?*closely=true"):
        page.keyboard.press("Space")


def test_beside_an_editor_all_that_matters_stays_in_sight(serve, open_page):
    tall = 'pattern = "glider"\nview = [0, 0, 12, 40]\ncell = 20\n'
    tall += "".join(f"[[shot]]\nto = {to}\n" for to in range(1, 21))
    save("a.toml", tall)
    page = open_page(serve("a.toml").address, viewport={"width": 420, "height": 640}, **PAUSED)
    button(page, "Shot 20").click()
    expect(page.get_by_text("Generation 19")).to_be_visible()
    save("a.toml", tall + "view = 3")
    for part in ("#mistake", "canvas", "#controls", "#pointer"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator("canvas").bounding_box()["height"] > 100


def test_any_number_of_pages_work_even_through_a_long_load(serve, browser):
    save("a.toml", 'pattern = "blinker"')
    address = serve("a.toml").address
    with browser.new_context(**PAUSED) as one_browser:  # whose pages share six connections
        *pages, seventh = [one_browser.new_page() for _ in range(7)]
        for page in pages:
            page.goto(address)
        for page in pages:
            expect(page.locator("span")).to_have_text("Generation 0")
        save("a.toml", ENDLESS + "start = 100_000_000")
        for page in pages:
            expect(page.get_by_role("status")).to_have_text("Loading…")
            page.keyboard.press("End")  # a frame that cannot be drawn yet
        seventh.goto(address)
        save("a.toml", 'pattern = "blinker"\nstart = 20')
        for page in pages:
            expect(page.locator("span")).to_have_text("Generation 21")
        expect(seventh.locator("span")).to_have_text("Generation 20")


FAULTY = """
import golrec.cli
from golrec.preview.film import Film

make, draw = Film.__init__, Film.picture
Film.__init__ = lambda film, content: make(film, content) if content.name != "Toad" else 1 / 0
Film.picture = lambda film, number: draw(film, number) if number != 1 else [][0]
golrec.cli.main()
"""


def test_a_fault_of_golrecs_own_shows_and_it_goes_on(serve, open_page):
    save("a.toml", 'pattern = "toad"')
    process = serve("a.toml", program=("-c", FAULTY))
    page = open_page(process.address, **PAUSED)
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("golrec itself failed (ZeroDivisionError")
    save("a.toml", 'pattern = "glider"')
    wait_for_frame(page, 0)
    expect(alert).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(alert).to_contain_text("IndexError")
    page.keyboard.press("ArrowRight")
    wait_for_frame(page, 2)
    assert stop(process).count("Traceback") == 2


def test_it_answers_only_with_its_secret_and_serves_no_file(serve, scene, cli):
    address = serve("a.toml").address
    port, token = urlsplit(address).port, urlsplit(address).query
    assert address.startswith(f"http://127.0.0.1:{port}/?token=") and not Path("config").exists()
    for path in ("/", "/state"):
        for host in (None, "127.0.0.1:1", "localhost:8080", "localhost", "[::1]:8080"):
            assert get(address, path, host=host)[0] == 200
        for host in (f"example.test:{port}", "localhost.test", f"127.0.0.1:{port}.test", ""):
            assert get(address, path, host=host)[0] == 403
        for query in ("", "token=", token[:-1], "token=%C3%A9"):
            status, words = get(address, path, query)
            assert status == 403 and "golrec preview printed" in words and token not in words
    for path in ("/a.toml", "/../a.toml", f"/{Path('a.toml').resolve()}", "/page.js", "/frame"):
        assert get(address, path)[0] == 404


@pytest.mark.linux
def test_it_listens_on_this_machine_alone_and_shares_no_port(serve, scene, cli):
    port = urlsplit(serve("a.toml").address).port
    rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")]
    assert listening == [f"0100007F:{port:04X}"]
    said = cli("preview", "a.toml", "--port", port, status=2).stderr
    assert f"port {port}: Address already in use" in said


@pytest.mark.linux
def test_a_page_outlives_a_restart_on_a_fixed_port(serve, open_page, scene):
    port = free_port()
    process = serve("a.toml", f"--port={port}")
    page = open_page(process.address.replace("127.0.0.1", "localhost"), **PAUSED)
    wait_for_frame(page, 0)
    stop(process)
    expect(page.get_by_role("status")).to_have_text("golrec has stopped")
    assert serve("toad", f"--port={port}").address == process.address
    wait_for_frame(page, 0, "toad")
    assert Path(f"config/golrec/preview-{port}.token").stat().st_mode & 0o777 == 0o600


@pytest.mark.linux
def test_a_fixed_port_works_where_no_secret_can_be_kept(serve):
    Path("config").touch()
    process = serve("toad", f"--port={free_port()}")
    assert get(process.address)[0] == 200
    assert "the address will change at a restart" in stop(process)


@pytest.mark.posix
def test_it_opens_a_browser_and_keeps_what_was_piped(serve, open_page, scene, monkeypatch):
    os.mkfifo("opened")
    Path("browser").write_text('#!/bin/sh\necho "$1" > opened')
    Path("browser").chmod(0o755)
    monkeypatch.setenv("BROWSER", str(Path("browser").resolve()))
    with Path("ship.rle").open() as piped:
        process = serve("-", "--theme=look.toml", stdin=piped)
    opened = Path("opened").read_text().strip()
    page = open_page(opened, **PAUSED)
    assert page.url == process.address
    assert get(opened)[0] == 403  # for another user, who has seen the browser's command line
    save("look.toml", 'alive = "blue"')
    save("b.toml", 'pattern = "ship.rle"\ntheme = "look.toml"')
    wait_for_frame(page, 0, "b.toml")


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
