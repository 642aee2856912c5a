"""Whole games under the variants of the rules, from the lobby to the review."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.hands import BY_MOUSE_AND_TOUCH

pytestmark = pytest.mark.slow


def mark(user, *squares):
    for square in squares:
        user.hand.press(user.square(square))
        expect(user.square(square)).to_have_attribute("aria-label", re.compile("marked"))


@BY_MOUSE_AND_TOUCH
def test_a_whole_game_of_blind_salvo(user):
    page, theirs = user.page, user.page.get_by_role("grid").first
    user.options(Rules="pond", Turns="blind", Opponent="rows")
    expect(page.locator("summary").first).to_contain_text("one game of blind Salvo")
    user.follow("Play this opponent")
    user.press("Clear")
    for square in ("D1", "E1"):  # `rows` takes nine volleys to come this far.
        user.hand.press(user.square(square))
    user.set_sail()
    expect(user.status).to_contain_text("Your volley: 0 of 2 marked")
    (a, b, c), (d, e) = user.their_ships()
    water, spare = user.open_water()[:2]

    mark(user, a, water)
    user.hand.press(user.square(b))
    expect(user.status).to_contain_text("The volley is full")
    user.hand.press(user.square(water))
    expect(user.button("Mark 1 more square")).to_be_disabled()
    mark(user, b)
    assert (theirs.locator(".mark").count(), user.kept()["games"][0]["shots"]["yours"]) == (0, [])
    user.sees(user.button("Fire the volley"), user.status, *page.get_by_role("grid").all())
    user.press("Fire the volley")
    expect(user.status).to_contain_text("You hit 2 of 2. They hit 0 of 2.")

    mark(user, c, d)
    user.press("Fire the volley")
    expect(user.status).to_contain_text("You hit 2 of 2, sinking their Ship 1. They hit 0 of 1.")
    mark(user, e, spare)
    user.press("Fire the volley")
    expect(page.get_by_role("dialog", name="Victory!")).to_contain_text("You sank their fleet in 5 shots.")
    expect(theirs.locator(".aimed")).to_have_count(0)

    user.follow("Review this game")
    expect(page.get_by_text(re.compile("no mistake in 5 shots|These 5 shots"))).to_be_visible()
    page.get_by_role("slider").fill("4")
    expect(user.status).to_contain_text(f"Shot 4 of 5: {d}")
    assert (theirs.locator(".mark").count(), theirs.locator(".aimed").count()) == (2, 2)


@BY_MOUSE_AND_TOUCH
def test_a_whole_game_in_which_a_hit_earns_another_shot(user):
    page = user.page
    user.options(Rules="pond", Board="8", Answers="shown", Opponent="rows")
    user.hand.press(user.field("A hit earns another shot"))
    user.follow("Play this opponent")
    user.press("Clear")
    for square in ("A1", "H1"):
        user.hand.press(user.square(square))
    user.set_sail()
    expect(user.status).to_contain_text("Your shot")
    for square in user.their_ships()[0]:
        user.fire(square)
        expect(user.status).to_contain_text("Your shot again")
    expect(page.locator(".waters.yours .hull.sunk")).to_have_count(1)
    expect(page.locator(".waters.theirs .mark")).to_have_count(0)
    user.fire(user.open_water()[0])
    expect(user.status).to_contain_text("They missed at A4.")
    expect(page.locator(".score.theirs")).to_contain_text("3 of 5 hits")
    user.sink()
    expect(page.get_by_role("dialog", name="Victory!")).to_contain_text("in 6 shots")
    first = user.kept()
    user.follow("Play again")
    assert (user.kept()["again"], user.kept()["rules"], first["rules"]["rows"]) == (True, first["rules"], 8)


@BY_MOUSE_AND_TOUCH
def test_a_game_under_a_shot_limit_is_drawn(user):
    page = user.page
    user.options(Rules="hasbro", Board="14")
    expect(user.field("Opponent").locator("[value=spiral]")).to_have_count(0)
    user.hand.type(user.field("Shot limit"), "2")
    user.follow("Easy")
    user.set_sail()
    user.fire("N14")
    expect(page.locator(".score.yours")).to_contain_text("1 shot left")
    user.sees(*page.get_by_role("grid").all())
    user.fire("A1")
    expect(page.get_by_role("dialog", name="Draw")).to_contain_text("Neither fleet was sunk in 2 shots each.")
    user.press("See the boards")
    user.go("Collect")
    expect(page.locator(".games-list:not(.scrolls) li").first).to_contain_text(
        re.compile("drew after 2 shots.*14 by 14")
    )
