"""Real input for a page in Playwright. Setting a control's value would pass where a press fails."""

THUMB, PADDING = 14, 6  # of the player's slider, in pixels


def drag_mouse(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def drag_finger(page, start, end):
    """Playwright's own touchscreen only taps."""
    tools = page.context.new_cdp_session(page)
    for step in range(5):
        x, y = (a + (b - a) * step / 4 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(150)  # or it is a fling, which the next tap would only stop
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    tools.detach()


def on_slider(player, frame):
    """Where on the screen the slider's thumb is for a frame. `player` is a page or a frame."""
    slider = player.get_by_role("slider")
    box, margin = slider.bounding_box(), PADDING + THUMB / 2
    share = frame / int(slider.get_attribute("max"))
    return box["x"] + margin + share * (box["width"] - 2 * margin), box["y"] + box["height"] / 2


def choose_speed(player, steps_faster, press="click"):
    """The open menu is the browser's own window, which only keys can reach from here."""
    menu = player.get_by_label("Speed")
    getattr(menu, press)()
    player.locator("select:open").wait_for(timeout=5000)
    for key in [*["ArrowDown"] * steps_faster, "Enter"]:
        menu.page.keyboard.press(key)
