"""Somebody at the game's pages, who works them with one of the hands."""

import json
import re
import time
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from sim.rules import square_name
from tests.browser.hands import middle


class User:
    def __init__(self, page, hand, server):
        self.page, self.hand, self.server = page, hand(page), server
        self.status, self.refusal = page.locator(".status"), page.get_by_role("alert")

    def go(self, name):
        if self.page.url == "about:blank":
            self.page.goto(f"{self.server.address}/collect")
            expect(self.page.locator("h1")).to_be_visible()
        with self.page.expect_navigation():
            self.hand.press(self.page.locator("nav").get_by_role("link", name=name, exact=True))

    def press(self, name):
        roles = [self.page.locator("main").get_by_role(role, name=name, exact=True) for role in ("button", "link")]
        (target := roles[0].or_(roles[1]).first).wait_for()
        self.fits()
        self.hand.press(target)

    def submit(self):
        """Presses Start, and waits until the page that it opens has replaced the form."""
        with self.page.expect_navigation():
            self.press("Start")

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def square(self, name, board=0):
        return self.page.get_by_role("grid").nth(board).locator(f"[data-square={name}]")

    def ship(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{name}, length"))

    def download(self, name, folder):
        with self.page.expect_download() as coming:
            self.press(name)
        coming.value.save_as(path := folder / coming.value.suggested_filename)
        return path

    def double_tap(self, target, has_acted):
        """The second tap is 200 ms after the first, and finds the page as the first has left it."""
        target.scroll_into_view_if_needed()
        self.hand.pause()
        point, now = middle(target), time.time() + 60  # A page takes no time from before it was opened.
        self.hand.tap_at(point, now)
        has_acted()
        self.hand.tap_at(point, now + 0.2)

    def advice(self):
        self.go("Advise")
        self.hand.choose(self.field("Adviser"), "random")
        self.submit()
        expect(self.status).to_contain_text("Shot 1: call")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def fits(self):
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]

    def kept(self):
        (id,), *_ = parse_qs(urlsplit(self.page.url).query).values()
        return json.loads(self.server.kept(id).read_text())

    def start(self, **choices):
        self.go("Play")
        for label, value in choices.items():
            self.hand.choose(self.field(label), value)
        self.submit()
        self.press("Roll a fleet")
        self.press("Start the game")

    def fire(self, name):
        expect(self.status).to_contain_text("Your shot")
        self.hand.press(self.square(name))
        expect(self.square(name)).to_have_attribute("aria-label", re.compile("Miss|Hit"))
        expect(self.status).not_to_contain_text("aiming")

    def sink(self, rules):
        """With a look at the server's file, which makes for short games."""
        expect(self.status).to_contain_text("Your shot")
        game = self.kept()["games"][-1]
        called = {tuple(square) for square, _ in game["shots"]["yours"]}
        for square in (each for ship in rules.parse_layout(game["fleets"]["theirs"]) for each in ship.squares):
            if square not in called and "win" not in self.status.inner_text():
                self.fire(square_name(square))
        expect(self.status).to_contain_text(re.compile(r"wins?, in \d+ shots"))
