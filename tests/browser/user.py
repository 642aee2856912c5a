"""Somebody at the game's pages, who works them with one of the hands."""

import json
import re
import time
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from sim.rules import Rules, square_name
from tests.browser.hands import middle

AT_REST = re.compile("Your shot|Your volley|You win|You lose|It is a draw")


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
        """Of two with this name it presses the last, which is the one in a dialog."""
        roles = [self.page.locator("main").get_by_role(role, name=name, exact=True) for role in ("button", "link")]
        (target := roles[0].or_(roles[1]).last).wait_for()
        self.fits()
        self.hand.press(target)

    def follow(self, name):
        """Presses something, and waits until the page that it opens has replaced this one."""
        with self.page.expect_navigation():
            self.press(name)

    def open(self, path):
        self.page.goto(self.server.address + path)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def square(self, name, board=0):
        return self.page.get_by_role("grid").nth(board).locator(f"[data-square={name}]")

    def ship(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{name}, length"))

    def download(self, name, folder):
        with self.page.expect_download() as coming:
            self.press(name)
        path = folder / re.sub(r"\(\d+\)", "", coming.value.suggested_filename)  # Firefox numbers a repeated name.
        if self.page.context.browser.browser_type.name == "firefox":  # Playwright can't find the file that it saved.
            path.write_bytes(self.server.send(coming.value.url.removeprefix(self.server.address)).body)
        else:
            coming.value.save_as(path)
        return path

    def double_tap(self, target, has_acted):
        """The second tap is 200 ms after the first, and finds the page as the first has left it."""
        target.scroll_into_view_if_needed()
        self.hand.pause()
        point, now = middle(target), time.time() + 60  # A page takes no time from before it was opened.
        self.hand.tap_at(point, now)
        has_acted()
        self.hand.tap_at(point, now + 0.2)

    def advice(self, rules, *answers, strategy="random"):
        """Opens a game at a real board that has had these answers."""
        self.open(f"/advise?game={self.server.advice(rules, *answers, strategy=strategy)['id']}")
        expect(self.status).to_contain_text(re.compile(rf"Shot {len(answers) + 1}: "))

    def battle(self, layout, **choices):
        """Opens a game in which the fleets have been placed."""
        self.open(f"/?match={self.server.match(layout, **choices)['id']}")
        expect(self.status).to_contain_text("Your shot")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def fits(self):
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]

    def sees(self, *targets):
        """Each is whole on the screen, as the page now stands."""
        screen = self.page.viewport_size
        for target in targets:
            expect(target).to_be_visible()
            box = target.bounding_box()
            assert 0 <= box["x"] <= screen["width"] - box["width"] + 1, (target, box)
            assert -1 <= box["y"] <= screen["height"] - box["height"] + 1, (target, box)

    def kept(self):
        (id,), *_ = parse_qs(urlsplit(self.page.url).query).values()
        return json.loads(self.server.kept(id).read_text())

    def options(self, **choices):
        self.open("/")
        self.hand.press(self.page.locator("summary").first)
        for label, value in choices.items():
            self.hand.choose(self.field(label), value)

    def set_sail(self):
        expect(self.button("Start the game")).to_be_enabled()
        self.press("Start the game")

    def fire(self, name):
        expect(self.status).to_contain_text("Your shot")
        self.hand.press(self.square(name))
        expect(self.square(name)).to_have_attribute("aria-label", re.compile("Miss|Hit|Sunk"))
        expect(self.status).to_contain_text(AT_REST)

    def their_ships(self):
        """The squares of each hidden ship, from a look at the server's file, which makes for short games."""
        kept = self.kept()
        rules = Rules(**kept["rules"] | {"fleet": tuple(kept["rules"]["fleet"])})
        return [
            list(map(square_name, ship.squares)) for ship in rules.parse_layout(kept["games"][-1]["fleets"]["theirs"])
        ]

    def open_water(self):
        ships = {square for ship in self.their_ships() for square in ship}
        squares = self.page.get_by_role("grid").first.locator(".square.open")
        return [
            each for each in squares.evaluate_all("all => all.map((one) => one.dataset.square)") if each not in ships
        ]

    def fire_until_over(self, squares):
        for square in squares:
            if "Your shot" in self.status.inner_text():
                self.fire(square)
        expect(self.page.get_by_role("dialog")).to_be_visible()

    def sink(self):
        expect(self.status).to_contain_text("Your shot")
        called = {square_name(square) for square, _ in self.kept()["games"][-1]["shots"]["yours"]}
        self.fire_until_over([square for ship in self.their_ships() for square in ship if square not in called])
