"""Three ways of working a page. Each uses its own kind of input and no other."""

import pytest
from playwright.sync_api import expect


def middle(target):
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


class Mouse:
    SCREEN = {"viewport": {"width": 1366, "height": 650}}  # noqa: RUF012

    def __init__(self, page):
        self.page = page

    def pause(self):
        """As if a moment had passed, so that two presses in one place are no double tap."""
        self.page.evaluate("sessionStorage.removeItem('last tap')")

    def press(self, target):
        self.pause()
        target.click()

    def device(self):
        if self.page.context.browser.browser_type.name != "chromium":
            pytest.skip("Only Chromium can be given a press that bears a chosen time.")
        return self.page.context.new_cdp_session(self.page)

    def tap_at(self, point, seconds):
        """A press that bears this time, however long the machine takes to deliver it."""
        device, click = self.device(), {**point, "button": "left", "clickCount": 1}
        for kind, time in [("mousePressed", seconds), ("mouseReleased", seconds + 0.02)]:
            device.send("Input.dispatchMouseEvent", {"type": kind, "timestamp": time, **click})

    def choose(self, select, value):
        select.select_option(value)

    def type(self, field, text):
        self.press(field)
        self.page.keyboard.press("Control+A")
        self.page.keyboard.type(text)

    def move(self, ship, square):
        self.page.mouse.move(**middle(ship))
        self.page.mouse.down()
        self.page.mouse.move(**middle(square), steps=4)
        self.page.mouse.up()

    def turn(self):
        self.press(self.page.get_by_role("button", name="Turn"))


class MouseOnPhone(Mouse):
    """Stands in for a finger in Firefox, so that the phone's layout is still tried there."""

    SCREEN = {"viewport": {"width": 390, "height": 664}}  # noqa: RUF012


class Finger(Mouse):
    SCREEN = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}  # noqa: RUF012

    def press(self, target):
        self.pause()
        target.tap()

    def tap_at(self, point, seconds):
        device = self.device()
        for kind, points, time in [("touchStart", [point], seconds), ("touchEnd", [], seconds + 0.02)]:
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": time})

    def move(self, ship, square):
        start, end, device = middle(ship), middle(square), self.device()
        between = {axis: (start[axis] + end[axis]) / 2 for axis in "xy"}
        for kind, points in [("Start", [start]), ("Move", [between]), ("Move", [end]), ("End", [])]:
            if kind == "End":  # A finger that is lifted while it moves flings, and Chromium then swallows the next tap.
                self.page.wait_for_timeout(150)
            device.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


_NEXT_KEY = """target => {
  const now = document.activeElement, grid = target.closest('[role=grid]');
  if (now === target) return null;
  const isBehind = target.compareDocumentPosition(now) & Node.DOCUMENT_POSITION_FOLLOWING;
  if (!grid?.contains(now)) return isBehind ? 'Shift+Tab' : 'Tab';
  const [down, across] = ['row', 'column'].map((axis) => target.dataset[axis] - now.dataset[axis]);
  return down ? (down > 0 ? 'ArrowDown' : 'ArrowUp') : across > 0 ? 'ArrowRight' : 'ArrowLeft';
}"""


class Keyboard(Mouse):
    def reach(self, target):
        expect(target).to_be_visible()
        expect(target).to_be_enabled()
        node = target.element_handle()
        for _ in range(80):
            if not (key := node.evaluate(_NEXT_KEY)):
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"No keys lead to {target}.")

    def press(self, target):
        self.reach(target)
        self.pause()
        self.page.keyboard.press("Space" if target.get_attribute("type") == "checkbox" else "Enter")

    def choose(self, select, value):
        self.reach(select)
        steps = select.evaluate("(s, v) => [...s.options].findIndex((o) => o.value === v) - s.selectedIndex", value)
        for _ in range(abs(steps)):
            self.page.keyboard.press("ArrowDown" if steps > 0 else "ArrowUp")
        expect(select).to_have_value(value)

    def type(self, field, text):
        self.reach(field)
        self.page.keyboard.press("Control+A")
        self.page.keyboard.type(text)

    def move(self, ship, square):
        self.press(ship)
        self.press(square)

    def turn(self):
        self.page.keyboard.press("r")


BY_MOUSE_AND_TOUCH = pytest.mark.parametrize("user", [Mouse, Finger], indirect=True)
BY_EVERY_HAND = pytest.mark.parametrize("user", [Mouse, Finger, Keyboard], indirect=True)
