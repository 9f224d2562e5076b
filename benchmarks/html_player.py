"""The HTML player's size, and what a jump of its slider costs. Needs Playwright and chromium."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import golrec

JUMPS = 100
GLIDE = [{"seconds": 2, "caption": "A glider"}, {"to": 28, "view": (4, 5, 16, 9)}, {"to": 0}]
CASES = {
    "blinker": {"pattern": "blinker"},
    "gun": {"pattern": "gosper"},
    "soup": {"pattern": "random"},
    "gliding scene": {"pattern": "glider", "width": 960, "view": (-4, -4, 32, 18), "shot": GLIDE},
    "acorn, status": {"pattern": "acorn", "ticks": 1000, "step": 1, "status": True},
    "acorn": {"pattern": "acorn", "ticks": 3000, "step": 1},
    "block": {"pattern": "block", "ticks": 3000, "step": 1},
}
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
FLAGS += ["--no-first-run", "--disable-component-update", "--disable-sync"]
SCRUB = """async (jumps) => {
  const slider = document.querySelector("input");
  for (let jump = 1; jump <= jumps; jump++) {
    slider.value = jump * 1237 % (+slider.max + 1);
    await new Promise((shown) => {
      new MutationObserver(shown).observe(slider, { attributeFilter: ["aria-valuetext"] });
      slider.dispatchEvent(new Event("input"));
    });
  }
}"""


def scrub(browser, path):
    """Returns the frames, the CPU seconds a jump, and the bytes that the script keeps."""
    page = browser.new_page(reduced_motion="reduce")
    page.goto(path.as_uri())
    frames = int(page.get_by_role("slider").get_attribute("max")) + 1
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def cpu_time():
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ProcessTime")

    began = cpu_time()
    page.evaluate(SCRUB, JUMPS)
    seconds = (cpu_time() - began) / JUMPS
    tools.send("HeapProfiler.collectGarbage")
    heap = tools.send("Runtime.getHeapUsage")
    page.close()
    return frames, seconds, heap["usedSize"] + heap["backingStorageSize"]


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        paths = Path(folder, "out.html"), Path(folder, "out.apng")
        for name, options in CASES.items():
            golrec.export(**options, html=paths[0], apng=paths[1])
            page, apng = (path.stat().st_size / 1000 for path in paths)
            frames, seconds, memory = scrub(browser, paths[0])
            print(
                f"| {name} | {frames:,} | {page:,.1f} KB | {apng:,.1f} KB "
                f"| {seconds * 1000:.0f} ms | {memory / 1e6:.1f} MB |"
            )


if __name__ == "__main__":
    main()
