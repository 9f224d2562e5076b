"""The time from a save to the new picture in `golrec preview`. Needs Playwright and chromium."""

import re
import shutil
import statistics
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from measuring import GOLREC, HERE, once

OF_THE_GALLERY = "collision.toml", "gun.toml", "rules.toml", "zoom.toml"
SCENES = {
    **{name: (HERE.parent / "outputs/scenes" / name).read_text("utf-8") for name in OF_THE_GALLERY},
    "the R-pentomino, by age": 'pattern = "r-pentomino"\nage = true\nstatus = true',
    "three soups and a chart": 'pattern = "random"\nchart = true\n'
    'panel = [{ rule = "Life" }, { rule = "HighLife" }, { rule = "Day & Night" }]',
}
LONG = 'pattern = "gosper"\nview = [-8, -6, 52, 28]\nstatus = true\nstep = 1\nticks = {}'
# Waits until the canvas has the new background.
SHOWN = """async (red) => {
  const pen = document.querySelector("canvas").getContext("2d"), { width, height } = pen.canvas;
  const has = ({ data }) => data.some((each, at) => at % 4 === 0 && each === red && !data[at + 1]);
  while (!has(pen.getImageData(0, height >> 1, width, 2))) await new Promise(requestAnimationFrame);
}"""


def save(text, red):
    Path("draft").write_text(f"dead-color = [{red}, 0, 0]\n{text}", encoding="utf-8")
    Path("draft").replace("scene.toml")


@contextmanager
def previewing(browser, text):
    """Gives the page, the process, and the seconds until the first picture."""
    save(text, 1)
    page, began = browser.new_page(reduced_motion="reduce"), time.perf_counter()
    command = [GOLREC, "preview", "scene.toml", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            page.goto(process.stdout.readline())
            page.evaluate(SHOWN, 1)
            yield page, process, time.perf_counter() - began
        finally:
            process.terminate()
            page.close()


def seconds_of_saves(page, text, count):
    """Paused on the last frame, which is the farthest to run to."""
    page.keyboard.press("End")
    for red in range(2, 2 + count):
        began = time.perf_counter()
        save(text, red)
        page.evaluate(SHOWN, red)
        yield time.perf_counter() - began


def peak(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1000


def previews(runs):
    from html_player import FLAGS
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        for name, text in SCENES.items():
            with previewing(browser, text) as (page, process, _):
                times = list(seconds_of_saves(page, text, 4 * runs))
                ours = f"{statistics.median(times):.2f} s, at worst {max(times):.2f} s"
                ours += f", {peak(process):.0f} MB"
            export = once([GOLREC, "export", "scene.toml", "--html", "a.html"])
            ratio = statistics.median(times) / export.seconds
            print(f"| preview, from a save: {name} | {ours} | export: {export} | {ratio:.2f} |")
        measured = []
        for frames in (100_000, 1_000):
            with previewing(browser, LONG.format(frames)) as (page, process, first):
                last = statistics.median(seconds_of_saves(page, LONG.format(frames), runs))
                words = f"first picture {first:.2f} s, a save {last:.2f} s, {peak(process):.0f} MB"
                measured.append((words, first))
        (long, ours), (short, other) = measured
        print(f"| preview of 100,000 frames | {long} | 1,000: {short} | {ours / other:.2f} |")
