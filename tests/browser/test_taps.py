"""A double tap, or a double click, counts once on every page, except where each press is meant."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.browser.hands import BY_MOUSE_AND_TOUCH, middle
from tests.web.serving import CLASSIC

pytestmark = [pytest.mark.slow, BY_MOUSE_AND_TOUCH]

COUNT_CLICKS = "window.clicks = 0; document.body.onclick = () => { clicks += 1; }; null"


def shows(target, text):
    return lambda: expect(target).to_contain_text(text)


def test_it_gives_one_answer_or_takes_back_one(user):
    user.advice("house")
    expect(user.status).to_contain_text("call")
    user.double_tap(user.button("Miss"), shows(user.status, "Shot 2: call"))
    # Presses are handled in order, so any that was let through comes before this one.
    user.press("Hit")
    expect(user.page.locator("[role=grid] .mark.hit")).to_have_count(1)
    assert [is_hit for _, (is_hit, *_) in user.kept()["games"][0]["shots"]["yours"]] == [False, True]
    user.double_tap(user.button("Undo"), shows(user.status, "Shot 2: call"))
    user.press("Hit")
    expect(user.page.locator("[role=grid] .mark.hit")).to_have_count(1)
    assert user.kept()["step"] == 4


def test_it_presses_nothing_on_the_page_that_it_opens(user):
    page = user.page

    def opens(title):
        return lambda: (expect(page.locator("h1")).to_contain_text(title), page.evaluate(COUNT_CLICKS))

    user.open("/")
    user.double_tap(user.button("Easy"), opens("Place your fleet"))
    user.press("Roll a fleet")
    assert page.evaluate("clicks") == 1
    expect(user.button("Start the game")).to_be_enabled()
    user.double_tap(user.button("Start the game"), opens("against Easy"))
    user.fire("A1")
    assert page.evaluate("clicks") == 1
    assert [game["by_hand"] for game in user.kept()["games"]] == [False]


@pytest.mark.parametrize("salvo", [False, True])
def test_it_fires_one_shot(user, salvo):
    user.battle(CLASSIC, strategy="random", salvo=salvo)
    user.double_tap(user.square("E5"), shows(user.status, re.compile("Your shot.*at E5")))
    expect(user.status).to_contain_text("You have already fired at E5.")
    user.fire("A1")
    assert [square for square, _ in user.kept()["games"][0]["shots"]["yours"]] == [[4, 4], [0, 0]]
    expect(user.refusal).to_be_empty()
    user.hand.press(user.field("Show where they may fire"))
    expect(user.page.locator(".waters.theirs [aria-label$=', 9 of 9']")).to_have_count(100 if salvo else 98)


def test_on_the_winning_shot_it_presses_nothing_in_the_result(user):
    user.battle("E1-E3 E5-E6", strategy="rows", rules="pond")
    *others, last = (square for ship in user.their_ships() for square in ship)
    for square in others:
        user.fire(square)
    dialog = user.page.get_by_role("dialog")
    user.double_tap(user.square(last), lambda: (expect(dialog).to_be_visible(), user.page.evaluate(COUNT_CLICKS)))
    user.press("See the boards")
    assert user.page.evaluate("clicks") == 1


def test_quick_presses_on_next_all_count_in_a_replay_and_a_review(user):
    user.go("Replay")
    user.press("Replay")
    said = user.page.locator(".staged [role=status]")
    user.double_tap(user.button("Next →"), shows(said, "Shot 1 "))
    expect(said).to_contain_text("Shot 2 ")
    match = user.server.play_out(user.server.match("A1-A3 C1-C2", strategy="random", rules="pond"))
    user.open(f"/review?of={match['id']}&shot=1")
    expect(user.page.locator(".chart i").first).to_be_visible()
    user.double_tap(user.button("Next →"), shows(user.status, "Shot 2 of"))
    expect(user.status).to_contain_text("Shot 3 of")


def test_it_opens_a_game_s_files_once_and_tries_a_layout_once(user):
    page, plans = user.page, []
    user.server.play_out(user.server.match("A1-A3 C1-C2", strategy="random", rules="pond"))
    user.go("Collect")
    files = page.locator(".games-list details").first
    user.double_tap(
        files.locator("summary"), lambda: (expect(files).to_have_attribute("open", ""), page.evaluate(COUNT_CLICKS))
    )
    user.hand.press(files.locator("code"))
    assert page.evaluate("clicks") == 1
    page.on("request", lambda sent: "/fleets/plan" in sent.url and plans.append(sent.url))
    user.open("/layout?rules=pond")
    user.press("Roll a fleet")
    expect(user.button("Try this layout")).to_be_enabled()
    user.double_tap(
        user.button("Try this layout"),
        lambda: (expect(page.locator("code")).to_be_visible(), page.evaluate(COUNT_CLICKS)),
    )
    user.hand.press(page.get_by_text("How long your layout lasts"))
    assert (page.evaluate("clicks"), len(plans)) == (1, 1)


def test_on_a_refusal_it_closes_the_message_and_presses_nothing_under_it(user):
    page = user.page
    user.advice("house", ("A1", "miss"))
    expect(user.status).to_contain_text("call")
    user.press("Sunk: Carrier")
    expect(user.refusal).to_contain_text("can't be true")
    page.evaluate("scrollTo(0, 0)")
    point, address, now = middle(page.locator("nav").get_by_text("Replay")), page.url, time.time() + 60
    assert page.evaluate("({x, y}) => document.elementFromPoint(x, y).id", point) == "refusal"
    user.hand.pause()
    user.hand.tap_at(point, now)
    expect(user.refusal).to_be_empty()
    user.hand.tap_at(point, now + 0.2)
    user.press("Hit")
    expect(user.status).to_contain_text("Shot 3: call")
    assert (page.url, user.kept()["step"]) == (address, 2)
