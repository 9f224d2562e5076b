"""The HTML player and the preview in Firefox and WebKit, with a real mouse and real keys.

Playwright drives only its own builds of these, so Selenium drives the system's.
"""

import io
import os
import subprocess
import sys
import time
from base64 import b64decode
from glob import glob
from pathlib import Path

import numpy as np
import pytest
from helpers.browser import PADDING, THUMB
from PIL import Image

import golrec
from golrec.exporters import html

webdriver = pytest.importorskip("selenium.webdriver")
Keys = webdriver.Keys
pytestmark = pytest.mark.other_browsers

PATIENCE = 30  # seconds
FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.enabled": False,
    "toolkit.telemetry.enabled": False,
}
SLOW = {"pattern": "glider", "ticks": 12, "step": 1, "fps": 0.01, "width": 400}
VIEW = (-2, -2, 12, 10)
SCENE = f"""pattern = "bo$2bo$3o!"
view = {[*VIEW]}
cell = 20

[[shot]]
to = 8
seconds = 800

[[shot]]
to = 16
seconds = 800
"""


def start_firefox(program):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in FIREFOX_OFFLINE.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def start_webkit(program):
    """It needs a screen, such as xvfb-run's."""
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    options = webdriver.WebKitGTKOptions()
    options.binary_location = glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")[0]
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, service)


def eventually(look, wanted):
    deadline = time.monotonic() + PATIENCE
    while look() != wanted and time.monotonic() < deadline:
        time.sleep(0.02)
    assert look() == wanted


class Page:
    """What a user can do to a player, and see of it."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.get(
            address if address.startswith("http:") else Path(address).resolve().as_uri()
        )

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def control(self, name):
        return self.driver.find_element(
            "xpath", f"//*[@aria-label='{name}'] | //button[starts-with(., '{name}')]"
        )

    def act(self):
        return webdriver.ActionChains(self.driver, duration=0)

    def click(self, name):
        self.act().click(self.control(name)).perform()

    def press(self, *keys):
        self.act().send_keys(*keys).perform()

    def drag(self, start, end):
        """Each place is an element, and a distance from its middle."""
        pressed = self.act().move_to_element_with_offset(*start).click_and_hold()
        pressed.move_by_offset(1, 0).move_to_element_with_offset(*end).release().perform()

    def on_slider(self, frame):
        slider = self.control("Frame")
        share = frame / int(slider.get_attribute("max"))
        return slider, round((share - 0.5) * (slider.rect["width"] - 2 * PADDING - THUMB)), 0

    def on_cell(self, x, y):
        canvas, (left, top, width, height) = self.find("canvas"), VIEW
        across, down = (x + 0.5 - left) / width - 0.5, (y + 0.5 - top) / height - 0.5
        return canvas, round(across * canvas.rect["width"]), round(down * canvas.rect["height"])

    def says(self, selector, words):
        eventually(lambda: self.find(selector).text, words)

    def is_at(self, generation, offering):
        """`offering` is the name of the button that plays or pauses."""
        self.says("#controls span", f"Generation {generation}")
        eventually(lambda: self.find("#toggle").get_attribute("aria-label"), offering)

    def picture(self):
        address = self.driver.execute_script("return document.querySelector('canvas').toDataURL()")
        return np.array(Image.open(io.BytesIO(b64decode(address.partition(",")[2]))))

    def shows(self, frame):
        eventually(lambda: np.array_equal(self.picture()[..., :3], frame), True)


@pytest.fixture(scope="module", params=[start_firefox, start_webkit], ids=["firefox", "webkit"])
def page(request, program):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param(program) as driver:
            driver.set_window_size(1000, 800)
            yield Page(driver)


@pytest.fixture
def player(page):
    """A player that is playing, though too slowly to leave its first frame."""
    golrec.export(**SLOW, html="out.html")
    page.open("out.html")
    page.is_at(0, offering="Pause")
    return page


@pytest.fixture
def preview(page):
    save(SCENE)
    command = [sys.executable, "-m", "golrec", "preview", "a.toml", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            page.open(process.stdout.readline().strip())
            page.is_at(0, offering="Pause")
            yield page
            page.driver.get("about:blank")
        finally:
            process.terminate()


def save(text):
    Path("draft").write_text(text)
    os.replace("draft", "a.toml")


@pytest.mark.parametrize(
    "options",
    [
        {"pattern": "random", "size": "61x47", "cell": 1, "theme": "mono"},
        {"pattern": "acorn", "cell": 4, "status": True, "age": True, "trails": 4},
    ],
    ids=lambda options: options["pattern"],
)
def test_every_frame_has_golrecs_pixels_in_any_order(page, options, monkeypatch):
    monkeypatch.setattr(html, "_LONGEST", 500)  # so that there are several sections
    options = options | {"ticks": 12, "step": 1, "fps": 0.01}
    golrec.export(**options, html="out.html")
    frames = list(golrec.frames(**options))
    page.open("out.html")
    assert len(page.driver.find_elements("css selector", "[data-first]")) > 1
    for frame in frames:
        page.shows(frame)
        page.press(Keys.ARROW_RIGHT)
    for number in (9, 2, 11, 5):
        page.act().move_to_element_with_offset(*page.on_slider(number)).click().perform()
        page.shows(frames[number])


def test_it_plays_to_its_end_by_the_browsers_clock(page):
    golrec.export("glider", "out.html", ticks=6, step=1, fps=30, repeat=1)
    page.open("out.html")
    page.is_at(5, offering="Play")


def test_every_control_obeys_a_mouse_within_another_page(page):
    shown = golrec.animate(**SLOW, player=True)
    Path("host.html").write_text(f"<meta charset=utf-8>{shown._repr_html_()}", "utf-8")
    page.open("host.html")
    # By number: WebKit's driver cannot find an iframe whose own script read `frameElement` first.
    page.driver.switch_to.frame(0)
    page.is_at(0, offering="Pause")
    for name, generation, offering in [
        ("Pause", 0, "Play"),
        ("Glider", 0, "Pause"),  # the picture
        ("Step back", 11, "Play"),
        ("Step forward", 0, "Play"),
        ("Play", 0, "Pause"),
    ]:
        page.click(name)
        page.is_at(generation, offering)
    page.drag(page.on_slider(0), page.on_slider(7))
    page.is_at(7, offering="Play")
    page.press(Keys.HOME)
    page.is_at(0, offering="Play")


@pytest.mark.parametrize("control", ["Step back", "Frame"])
def test_keys_keep_their_meaning_after_a_click(player, control):
    player.click(control)
    for key, generation in [(Keys.HOME, 0), (Keys.ARROW_LEFT, 11), (Keys.ARROW_RIGHT, 0)]:
        player.press(key)
        player.is_at(generation, offering="Play")
    player.press(Keys.SPACE)
    player.is_at(0, offering="Pause")


def test_tab_leads_to_every_control(player):
    for key, generation in [(Keys.ENTER, 0), (Keys.SPACE, 11), (Keys.ENTER, 0), (Keys.END, 11)]:
        player.press(Keys.TAB, key)
        player.is_at(generation, offering="Play")
    player.press(Keys.TAB, Keys.END)
    eventually(lambda: player.control("Speed").get_attribute("value"), "4")


def test_the_preview_shows_each_save_and_each_mistake(preview):
    preview.click("Shot 2")
    preview.press(Keys.ARROW_RIGHT)
    preview.is_at(9, offering="Play")
    save(SCENE.replace("cell = 20", "cell = ten"))
    eventually(lambda: "a.toml, line 3" in preview.find("#mistake").text, True)
    save(SCENE.replace("cell = 20", "cell = 7"))
    preview.shows(list(golrec.frames("a.toml"))[9])
    preview.says("#mistake", "")


def test_the_preview_obeys_a_mouse(preview):
    preview.act().move_to_element_with_offset(*preview.on_cell(2, 1)).click().perform()
    preview.is_at(0, offering="Play")
    preview.says("#cell b", "alive (glider)")
    preview.says("#selection code", "[2, 1]")
    preview.drag(preview.on_cell(7, 5), preview.on_cell(-1, 0))
    preview.says("#selection code", "[-1, 0, 9, 6]")
    preview.click("Copy")
    preview.says("#selection button", "Copied")
    preview.drag(preview.on_slider(0), preview.on_slider(3))
    preview.is_at(3, offering="Play")
    preview.shows(list(golrec.frames("a.toml"))[3])
