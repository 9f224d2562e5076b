"""The HTML player, in Chromium."""

import hashlib
import io
import re
from pathlib import Path

import numpy as np
import pytest
from helpers.browser import choose_speed, drag_finger, drag_mouse, on_slider
from PIL import Image

import golrec
from golrec.exporters import html
from golrec.exporters.html import embedded
from golrec.util.geometry import Box

PAUSED = {"reduced_motion": "reduce"}
GLIDE = {
    "pattern": "glider",
    "width": 161,
    "height": 120,
    "view": (-2, -2, 12, 9),
    "shot": [
        {"seconds": 1, "caption": "Wait", "mark": [{"text": "Here", "box": (0, 0, 3, 3)}]},
        {"to": 6, "view": (0, 0, 30, 22)},
        {"to": 0, "step": 2},
    ],
}
# Stands in for the browser's clock: `run(ms)` gives the player a tick every 10 ms.
CLOCK = """
let now = 0, waiting = null;
requestAnimationFrame = (callback) => waiting = callback;
cancelAnimationFrame = () => waiting = null;
window.isTicking = () => waiting !== null;
window.run = (ms) => {
  waiting?.(now);
  for (const end = now + ms; now < end;) waiting ? waiting(now += 10) : now = end;
};
"""
SLOW_UNPACKING = """() => {
  const released = new Promise((resolve) => window.release = resolve);
  const { arrayBuffer } = Response.prototype;
  Response.prototype.arrayBuffer = function () {
    return released.then(() => arrayBuffer.call(this));
  };
}"""
DIGEST = """async () => {
  const canvas = document.querySelector("canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return [...new Uint8Array(await crypto.subtle.digest("SHA-1", data))];
}"""


@pytest.fixture
def player(open_page):
    def open_(pattern, settings=PAUSED, **options):
        golrec.export(pattern, html="out.html", **options)
        page = open_page("out.html", **settings)
        until(page, "document.querySelector('canvas')?.checkVisibility()")
        return page

    return open_


@pytest.fixture
def timed(player):
    """A player that is playing, by CLOCK."""

    def open_(pattern, **options):
        page = player(pattern, {"script": CLOCK}, **options)
        until(page, "isTicking()")
        return page

    return open_


def until(page, condition):
    page.wait_for_function(condition, polling=20)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def generation(page):
    return int(re.search(r"Generation (\d+)", page.inner_text("body"))[1])


def after(page, milliseconds):
    page.evaluate("run", milliseconds)
    return generation(page)


def as_on_a_canvas(frame):
    if frame.shape[2] == 3:
        return np.dstack([frame, np.full(frame.shape[:2], 255, np.uint8)])
    return frame * (frame[..., 3:] > 0)  # a canvas keeps no colour under full transparency


def shows(page, frame):
    """Whether the canvas comes to have exactly this frame's pixels."""
    wanted = list(hashlib.sha1(as_on_a_canvas(frame).tobytes()).digest())
    return any(page.evaluate(DIGEST) == wanted for _ in range(500))


def image_of(data):
    return np.array(Image.open(io.BytesIO(data)).convert("RGBA"))


@pytest.mark.parametrize(
    "options",
    [
        {"pattern": "random", "size": "61x47", "cell": 1, "theme": "mono", "ticks": 24},
        {"pattern": "gosper", "cell": 3, "grid": True, "ticks": 30},
        {"pattern": "acorn", "cell": 4, "ticks": 24, "status": True, "age": True, "trails": 4},
        {"pattern": "glider", "transparent": True, "shape": "circle", "cell": 15, "ticks": 12},
        {"pattern": "block"},
        GLIDE,
    ],
    ids=lambda options: options["pattern"],
)
def test_every_frame_has_golrecs_pixels_in_any_order(player, options, monkeypatch):
    monkeypatch.setattr(html, "_LONGEST", 1000)  # so that there are several sections
    page, frames = player(**options), list(golrec.frames(**options))
    assert page.locator("input").get_attribute("max") == str(len(frames) - 1)
    assert len(frames) == 1 or page.locator("[data-first]").count() > 1
    for number, frame in enumerate(frames):
        assert shows(page, frame), number
        page.keyboard.press("ArrowRight")
    for number in np.random.default_rng(1).permutation(len(frames))[:8] if frames[1:] else ():
        page.mouse.click(*on_slider(page, number))
        assert shows(page, frames[number]), number


def test_a_scrub_that_outruns_unpacking_ends_on_its_last_frame(player, monkeypatch):
    monkeypatch.setattr(html, "_LONGEST", 500)
    options = {"pattern": "acorn", "ticks": 24, "step": 1, "cell": 3}
    page = player(**options)
    page.evaluate(SLOW_UNPACKING)
    drag_mouse(page, on_slider(page, 0), on_slider(page, 17))
    assert generation(page) < 17
    page.evaluate("release()")
    page.get_by_text("Generation 17").wait_for()
    assert shows(page, list(golrec.frames(**options))[17])


@pytest.mark.parametrize("width", [160, 600])
@pytest.mark.parametrize(("press", "drag"), [("click", drag_mouse), ("tap", drag_finger)])
def test_every_control_obeys_a_mouse_and_a_finger(open_page, press, drag, width):
    """Within another page, which has the keys until then."""
    shown = golrec.animate("glider", player=True, ticks=12, step=1, fps=0.01, width=400)
    Path("host.html").write_text(f"<meta charset=utf-8>{shown._repr_html_()}", "utf-8")
    page = open_page("host.html", has_touch=True, viewport={"width": width, "height": 600})
    frame = page.frames[1]
    for control, then in [
        (button(frame, "Pause"), button(frame, "Play")),
        (frame.locator("canvas"), button(frame, "Pause")),
        (frame.locator("canvas"), button(frame, "Play")),
        (button(frame, "Step back"), frame.get_by_text("Generation 11")),
        (button(frame, "Step forward"), frame.get_by_text("Generation 0")),
        (button(frame, "Play"), button(frame, "Pause")),
    ]:
        getattr(control, press)()
        then.wait_for()
    drag(page, on_slider(frame, 0), on_slider(frame, 7))
    frame.get_by_text("Generation 7").wait_for()
    assert button(frame, "Play").is_visible()
    page.keyboard.press("Home")
    frame.get_by_text("Generation 0").wait_for()
    choose_speed(frame, 1, press)
    assert frame.get_by_label("Speed").input_value() == "2"


def test_a_click_on_the_picture_gives_an_embedded_player_the_keys(open_page):
    shown = golrec.animate("glider", player=True, ticks=8, step=1, fps=0.01)
    Path("host.html").write_text(f"<meta charset=utf-8>{shown._repr_html_()}", "utf-8")
    page = open_page("host.html")
    page.frames[1].locator("canvas").click()
    page.keyboard.press("End")
    assert generation(page.frames[1]) == 7


def test_tab_leads_to_every_control(player):
    page = player("glider", ticks=8, step=1, fps=0.01, cell=4)
    seen = []
    for key in ["Enter", "Space", "Enter", "ArrowLeft", "End"]:
        page.keyboard.press("Tab")
        page.keyboard.press(key)
        seen.append((generation(page), button(page, "Pause").is_visible()))
    assert seen == [(0, True), (7, False), (0, False), (0, False), (0, False)]
    assert page.get_by_label("Speed").input_value() == "4"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"strip": [0, 1, 4]}, "Generations 0\N{EN DASH}4"),
        ({"panel": [{"start": 9}, {"start": 2}]}, "Generations 3\N{EN DASH}10"),
        ({"panel": [{"rule": "Life"}, {"rule": "HighLife"}]}, "Generation 1"),
    ],
)
def test_the_label_is_true_of_every_panel(player, options, words):
    page = player("glider", cell=4, **options)
    page.keyboard.press("ArrowRight")
    page.get_by_text(words, exact=True).wait_for()


def test_steps_reach_every_generation_of_equal_pictures_past_exact_floats(player):
    start = 2**60 + 1
    page = player("block", start=start, shot=[{"to": start + 4}, {"to": start, "step": 2}])
    seen = []
    for name in ["Step forward"] * 6 + ["Step back"] * 2:
        button(page, name).click()
        seen.append(generation(page) - start)
    assert seen == [1, 2, 3, 4, 2, 0, 2, 4]


def test_frames_last_as_the_scene_says_at_any_speed(timed):
    shots = [{"seconds": 2}, {"to": 4}, {"to": 6, "seconds": 2}, {"to": 0, "step": 3}]
    page = timed("glider", shot=shots)
    waits = [1950, 100, 100, 300, 900, 100, 1000, 100, 100]
    assert [after(page, wait) for wait in waits] == [0, 0, 1, 4, 4, 5, 6, 3, 0]
    choose_speed(page, 2)
    assert after(page, 550) == 2
    button(page, "Pause").click()
    assert after(page, 1000) == 2
    button(page, "Play").click()
    assert after(page, 50) == 4


def test_it_holds_and_repeats_then_stops_and_can_start_again(timed):
    page = timed("glider", ticks=4, step=1, fps=10, hold=1, repeat=2)
    assert [after(page, wait) for wait in (1350, 100, 100, 5000)] == [3, 0, 1, 3]
    assert not page.evaluate("isTicking()")
    button(page, "Play").click()
    assert after(page, 150) == 1


def test_it_rests_off_screen(timed):
    page = timed("glider", ticks=8, step=1, fps=10)
    assert after(page, 250) == 2
    page.evaluate("document.body.style.paddingTop = '5000px'")
    until(page, "!isTicking()")
    page.evaluate("run(300); document.body.style.paddingTop = 0")
    until(page, "isTicking()")
    assert after(page, 100) == 3


def test_reduced_motion_starts_it_paused_and_keys_work_it(player):
    page = player("glider", ticks=8, step=1, cell=4)
    assert button(page, "Play").is_visible()
    seen = []
    # After four tabs the slider has the keys, and it stops at its ends.
    for key in ["ArrowRight", "End", "ArrowLeft", "Home", *["Tab"] * 4, "ArrowLeft", "ArrowRight"]:
        page.keyboard.press(key)
        seen.append(generation(page))
    assert seen == [1, 7, 6, 0, 0, 0, 0, 0, 0, 1]
    page.keyboard.press("Space")
    page.get_by_text("Generation 5").wait_for()
    button(page, "Pause").press("Space")
    assert button(page, "Play").is_visible()


@pytest.mark.parametrize("control", ["Speed", "Step back", "Frame"])
def test_keys_keep_their_meaning_after_a_click(player, control):
    page = player("glider", ticks=8, step=1, fps=0.01, cell=4)
    page.get_by_label(control).click()
    page.keyboard.press("Escape")  # closes the menu
    seen = []
    for key in ("Home", "ArrowLeft", "ArrowRight", "ArrowRight", "Space"):
        page.keyboard.press(key)
        seen.append(generation(page))
    assert seen == [0, 7, 0, 1, 1] and button(page, "Pause").is_visible()
    assert page.get_by_label("Speed").input_value() == "1"


def test_play_at_the_end_of_the_only_play_starts_again(timed):
    page = timed("glider", ticks=4, step=1, fps=10, hold=5, repeat=1)
    page.keyboard.press("End")
    page.keyboard.press("Space")
    assert after(page, 150) == 1


@pytest.mark.parametrize("start", [1000, 10**13, 10**29])
def test_the_controls_and_a_long_generation_fit_a_narrow_frame(player, start):
    page = player("blinker", PAUSED | {"viewport": None}, start=start, cell=4)
    assert generation(page) == start
    for width in (300, 299, 240, 160):
        page.set_viewport_size({"width": width, "height": 300})
        room = Box(**page.locator("#controls").bounding_box())
        parts = [Box(**part.bounding_box()) for part in page.locator("#controls > *").all()]
        assert room.size == (width, 72)
        assert all(room.contains(part) and part.width >= 20 for part in parts), width
        label = parts.pop(4)
        assert not any(label.intersection(part).area for part in parts), width


def test_one_frame_has_nothing_to_play(player):
    page = player("block", {"script": CLOCK})
    page.locator("canvas").click()
    page.keyboard.press("Space")
    assert generation(page) == 0 and not page.evaluate("isTicking()")
    assert page.locator("button:visible, input:visible, select:visible").count() == 0


@pytest.mark.parametrize("density", [1, 2])
def test_every_grid_line_shows_at_any_size(player, density):
    look = {"theme": "lifewiki", "view": (0, 0, 60, 20), "cell": 16}
    page = player("block", PAUSED | {"device_scale_factor": density}, **look)
    for width, height in [(1000, 600), (700, 600), (1000, 300), (410, 600), (310, 600)]:
        page.set_viewport_size({"width": width, "height": height})
        picture = image_of(page.locator("canvas").screenshot())[..., 0].astype(int)
        middle = picture[len(picture) // 2 :].max(axis=0)  # a row that is on no line
        lines = np.flatnonzero(np.diff((middle[2:-2] < 250).astype(int)) == -1)
        assert len(lines) == 59, (width, height)
        assert width * height < 600_000 or set(middle[2:-2]) == {198, 255}  # sharp at full size


def test_it_fits_a_phone_and_obeys_a_finger(player):
    phone = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
    page = player("gosper", phone | PAUSED, width=960, height=540, start=0, ticks=11, step=1)
    assert page.locator("canvas").bounding_box() | {"y": 0} == pytest.approx(
        {"x": 0, "y": 0, "width": 320, "height": 180}
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("slider").tap()
    button(page, "Step forward").tap()
    assert generation(page) == 6


def test_without_scripts_it_shows_the_first_frame(open_page):
    golrec.export("glider", "out.html", cell=8)
    page = open_page("out.html", java_script_enabled=False)
    assert page.get_by_role("button").count() == 0
    shown = image_of(page.get_by_role("img", name="Glider").screenshot())
    assert np.array_equal(shown, as_on_a_canvas(next(golrec.frames("glider", cell=8))))


def test_titles_and_captions_stay_text_and_nothing_is_fetched(open_page):
    words = """</title></script><img src="x.png"> $title &amp; ' é"""
    Path("a.rle").write_text(f"#N {words}\nx = 3, y = 1\n3o!", encoding="utf-8")
    golrec.export("a.rle", "out.html", caption=words)
    Path("host.html").write_text(
        "<meta charset=utf-8>" + embedded(Path("out.html").read_text("utf-8"), words), "utf-8"
    )
    page, requests = open_page("host.html"), []
    page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    page.reload()
    frame = page.frames[1]
    frame.locator("canvas").wait_for()
    picture = frame.get_by_role("img", name=words, exact=True)
    assert picture.get_attribute("aria-description") == frame.title() == words
    assert page.locator("iframe").get_attribute("title") == words
    assert requests == ["host.html"]


@pytest.mark.parametrize(("room", "scheme"), [(900, "light"), (350, "dark")])
def test_embedded_players_fit_blend_in_and_keep_apart(open_page, room, scheme):
    options = {"player": True, "ticks": 4, "step": 1, "transparent": True, "grid": False}
    sizes = [(700, 200), (90, 90)]
    lines = [golrec.animate("glider", width=w, height=h, **options)._repr_html_() for w, h in sizes]
    assert "\n" not in "".join(lines)
    Path("host.html").write_text(f'<body style="margin:0;background:teal;color-scheme:{scheme}">')
    page = open_page("host.html", viewport={"width": room, "height": 900}, **PAUSED)
    page.evaluate("(html) => { document.body.innerHTML = html }", "".join(lines))  # as themes do
    frames = [element.content_frame for element in page.locator("iframe").all()]
    for frame, (width, height) in zip(frames, sizes, strict=True):
        frame.locator("canvas").wait_for()
        picture, scale = frame.locator("canvas").bounding_box(), min(1, room / width)
        assert (picture["width"], picture["height"]) == (width * scale, height * scale)
        assert frame.locator("main").bounding_box() == frame.owner.bounding_box()
        assert tuple(image_of(frame.owner.screenshot())[0, 0]) == (0, 128, 128, 255)
    button(frames[0], "Step forward").click()
    assert [frame.locator("span").inner_text()[-1] for frame in frames] == ["1", "0"]


@pytest.mark.parametrize(
    "options",
    [
        {"pattern": "blinker", "cell": 1, "theme": "mono"},
        {"pattern": "block", "ticks": 1000, "step": 1, "cell": 4},
        {"pattern": "random", "size": "700x700", "cell": 1, "ticks": 1},
        {"pattern": "random", "size": "300x300", "cell": 1, "ticks": 120, "step": 1},
        GLIDE,
    ],
)
def test_the_page_is_little_larger_than_the_apng(options):
    golrec.export(**options, html="out.html", apng="out.apng")
    assert Path("out.html").stat().st_size <= 1.4 * Path("out.apng").stat().st_size + 17_000


def test_player_is_true_or_false():
    with pytest.raises(golrec.GolrecError, match="player"):
        golrec.animate("glider", player="maybe")


@pytest.mark.parametrize(("motion", "animations"), [("no-preference", 1), ("reduce", 0)])
def test_an_svg_stands_still_under_reduced_motion(open_page, motion, animations):
    golrec.export("glider", "out.svg")
    page = open_page("out.svg", reduced_motion=motion)
    assert page.evaluate("document.getAnimations().length") == animations
