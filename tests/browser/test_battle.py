"""A game against a strategy, as a person sees it: getting started, each shot landing, and the end."""

import re
import time
from itertools import cycle

import pytest
from playwright.sync_api import expect

from tests.browser.hands import BY_EVERY_HAND, BY_MOUSE_AND_TOUCH, Mouse
from tests.browser.user import User
from tests.web.serving import CLASSIC

pytestmark = pytest.mark.slow

IN_ROW_A = "A1-A3 A4-A5"
"""The strategy `rows` sinks this fleet of the pond's in five shots."""


def offered(select):
    return select.locator("option").evaluate_all("all => all.map((one) => one.value)")


def marks(user, board):
    return user.page.get_by_role("grid").nth(board).locator(".mark")


@BY_EVERY_HAND
def test_a_newcomer_is_playing_in_two_presses_and_finds_the_game_again(user):
    page = user.page
    user.open("/")
    user.sees(*map(user.button, ["Easy", "Medium", "Hard"]), page.get_by_text("More options"))
    expect(user.field("Opponent")).to_be_hidden()
    user.follow("Medium")
    expect(page.locator(".hull")).to_have_count(5)
    user.sees(page.get_by_role("grid"), user.button("Start the game"))
    user.press("Start the game")
    user.fire("E5")
    user.sees(*page.get_by_role("grid").all(), page.get_by_role("region", name="Score"), page.locator(".roster").first)
    user.go("Play")
    user.sees(way_back := page.get_by_role("link", name="Go on against Medium"))
    user.hand.press(way_back)
    expect(user.square("E5")).to_have_attribute("aria-label", re.compile("Miss|Hit"))


def exchange_first_shots(user):
    user.set_sail()
    expect(user.status).to_contain_text("Your shot", timeout=400_000)
    user.fire("A1")
    expect(marks(user, 1)).to_have_count(1)
    user.sees(*user.page.get_by_role("grid").all())


@BY_MOUSE_AND_TOUCH
def test_every_level_and_rule_set_can_be_played_as_far_as_the_first_shots(user):
    user.options(Rules="hasbro")
    rule_sets, levels = offered(user.field("Rules")), ["Easy", "Medium", "Hard"]
    assert len(rule_sets) >= len(levels)
    for rules, level in zip(rule_sets, cycle(levels)):
        user.options(Rules=rules)
        user.follow(level)
        exchange_first_shots(user)
        assert user.kept()["rules_name"] == rules


@BY_MOUSE_AND_TOUCH
def test_so_can_every_opponent_and_way_of_hiding(user):
    """Each is tried once here. `tests/web` tries each of them under every rule set."""
    user.options(Rules="hasbro")
    opponents, placements = offered(user.field("Opponent")), offered(user.field("Where it hides"))
    opponents.remove("breaks")
    assert len(opponents) >= len(placements) > 1
    for opponent, placement in zip(opponents, cycle(placements)):
        user.options(**{"Opponent": opponent, "Where it hides": placement})
        user.follow("Play this opponent")
        exchange_first_shots(user)
        assert (user.kept()["strategy"], user.kept()["placement"]) == (opponent, placement)


def strategies_in(select):
    expect(select).to_be_visible()
    names = [name for name in offered(select) if name not in ("", "breaks")]
    assert len(names) > 10
    return names


@BY_MOUSE_AND_TOUCH
def test_every_adviser_names_a_first_shot(user):
    user.go("Advise")
    for adviser in strategies_in(user.field("Adviser")):
        user.open("/advise")
        user.hand.choose(user.field("Adviser"), adviser)
        user.follow("Start")
        expect(user.status).to_contain_text("Shot 1: call", timeout=400_000)
        assert user.kept()["strategy"] == adviser


@BY_MOUSE_AND_TOUCH
def test_every_strategy_can_hunt_beside_a_stored_game(user):
    user.go("Replay")
    for strategy in strategies_in(user.field("Beside it")):
        user.open("/replay")
        user.hand.choose(user.field("Beside it"), strategy)
        user.press("Replay")
        expect(user.page.locator(".staged h2").last).to_contain_text(f"Played now: {strategy}", timeout=400_000)
        expect(user.page.locator(".staged [role=status]").last).to_contain_text("No shot has been fired. Next is")


@BY_MOUSE_AND_TOUCH
def test_what_can_t_be_played_is_not_offered_and_the_page_says_why(user):
    user.options(**{"Opponent": "spiral", "Where it hides": "human"})
    user.hand.choose(user.field("Rules"), "sea_battle")
    assert not {"human", "equilibrium"} & set(offered(user.field("Where it hides")))
    expect(user.field("Where it hides")).to_have_value("random")
    expect(user.field("Opponent")).to_have_value("spiral")
    user.hand.press(user.page.get_by_text("Why can't I choose equilibrium or human?"))
    expect(user.page.get_by_text("placement=human was fitted for")).to_be_visible()
    user.go("Advise")
    expect(user.field("Adviser")).to_be_visible()
    assert "spiral" in offered(user.field("Adviser"))
    user.hand.choose(user.field("Rules"), "pond")
    assert "spiral" not in offered(user.field("Adviser"))


@BY_MOUSE_AND_TOUCH
def test_shots_land_one_at_a_time_on_a_board_that_is_in_full_view(user):
    """The page's clock stands still unless the test moves it."""
    page, is_phone = user.page, user.page.viewport_size["width"] < 500

    def run_until(condition):
        deadline = time.monotonic() + 180
        while not condition():
            assert time.monotonic() < deadline
            page.clock.run_for(100)

    def is_large(board):
        return page.get_by_role("grid").nth(board).bounding_box()["width"] > 300

    page.clock.install()
    user.battle(IN_ROW_A, strategy="rows", rules="pond", salvo=True)
    user.hand.press(user.field("No pauses"))
    page.evaluate("scrollTo(0, 0)")
    page.clock.pause_at(time.time() + 3600)
    first, second, third = user.open_water()[:3]
    user.fire(first)
    user.hand.press(user.square(second))
    expect(user.status).to_contain_text(f"You missed at {second}.")
    assert (marks(user, 1).count(), is_large(0), is_large(1)) == (0, True, not is_phone)
    user.square(third).dispatch_event("click")
    for count in (1, 2):
        run_until(lambda: marks(user, 1).count() >= count)  # noqa: B023
        assert (marks(user, 1).count(), is_large(1), is_large(0)) == (count, True, not is_phone)
        expect(user.status).to_contain_text(f"They hit a ship at A{count}.")
        expect(page.locator(".score.theirs")).to_contain_text(f"{count} of 5 hits")
        user.sees(page.get_by_role("grid").nth(1), user.status)
    run_until(lambda: "Your shot 1 of 2" in user.status.inner_text())
    assert (marks(user, 0).count(), is_large(0)) == (2, True)
    if is_phone:
        user.press("Show your waters")
        assert (is_large(0), is_large(1)) == (False, True)


@BY_MOUSE_AND_TOUCH
def test_a_sunk_ship_looks_sunk_and_the_water_around_it_is_dead(user):
    theirs = user.page.get_by_role("grid").first
    user.battle("A1-A4 C1-C3 E1-E3 G1-G2 I1-I2 A9-A10 C10 E10 G10 I10", strategy="rows", rules="sea_battle")
    *others, last = user.their_ships()[0]
    for square in others:
        user.fire(square)
    expect(theirs.locator(".hull")).to_have_count(0)
    user.fire(last)
    for board in user.page.get_by_role("grid").all():
        expect(board.locator(".hull.sunk")).to_have_count(1)
        expect(board.locator(".mark.sunk")).to_have_count(4)
    dead = theirs.locator(".dead").evaluate_all("all => all.map((one) => one.dataset.square)")
    assert len(dead) >= 6 and set(dead) <= set(user.open_water())
    expect(user.square(dead[0])).to_have_attribute("aria-label", f"{dead[0]}, no ship can be here")


@BY_MOUSE_AND_TOUCH
def test_under_silent_rules_nothing_is_sunk_until_the_win_shows_it_all(user):
    page, their_fleet = user.page, user.page.locator(".waters.yours .roster")
    user.options(Rules="silent")
    user.follow("Easy")
    user.set_sail()
    expect(user.status).to_contain_text("Your shot")
    for square in user.their_ships()[4]:
        user.fire(square)
    expect(page.locator(".score.yours")).to_contain_text("2 of 17 hits")
    expect(page.locator(".waters.yours").locator(".hull, .sunk, .pegs i, .callout span")).to_have_count(0)
    user.sink()  # The person fires first and never misses, and so can't lose.
    expect(page.get_by_role("dialog", name="Victory!")).to_contain_text("That is your first win against Easy.")
    user.sees(page.get_by_role("dialog"))
    expect(their_fleet.locator("li.sunk")).to_have_count(5)
    user.follow("Change opponent")
    expect(user.button("Easy")).to_contain_text("You have won 1 of 1. Your best win took 17 shots.")
    expect(page.get_by_role("link", name="Go on")).to_have_count(0)


@BY_MOUSE_AND_TOUCH
def test_a_defeat_is_no_victory_and_playing_again_keeps_the_choices(user):
    user.battle(IN_ROW_A, strategy="rows", rules="pond", placement="edges", salvo=True, player="Ada")
    user.fire_until_over(user.open_water())
    expect(user.page.get_by_role("dialog", name="Defeat")).to_contain_text("in 5 shots. You needed 5 more hits.")
    expect(user.page.locator(".confetti")).to_have_count(0)
    first = user.kept()
    user.follow("Play again")
    expect(user.page.locator("h1")).to_have_text("Place your fleet")
    differing = {key for key, value in user.kept().items() if value != first[key]}
    assert differing == {"id", "began", "seed", "games", "step"}


def test_salvo_goes_on_through_a_restart_and_beside_another_tab(user):
    page, other = user.page, User(user.page.context.new_page(), Mouse, user.server)
    user.battle(CLASSIC, strategy="random", salvo=True)
    user.fire("A1")
    expect(user.status).to_contain_text("Your shot 2 of 5")
    user.server.stop()
    user.hand.press(user.square("A2"))
    expect(user.refusal).to_contain_text(f"python -m pipeline web port={user.server.port}")
    user.server.__enter__()
    user.fire("A2")
    other.page.goto(page.url)
    other.fire("A3")
    user.hand.press(user.square("A4"))
    expect(user.refusal).to_contain_text("moved on")
    expect(user.status).to_contain_text("Your shot 4 of 5")
    expect(marks(user, 0)).to_have_count(3)


def test_an_opponent_that_fails_says_so_at_once_and_the_fleet_is_kept(user):
    user.options(Opponent="breaks")
    user.follow("Play this opponent")
    expect(user.refusal).to_contain_text(re.compile(r"breaks.py.*ValueError.*<b>oops</b>"))
    user.press("Clear")
    user.hand.press(user.square("A3"))
    expect(user.square("A7")).to_have_attribute("aria-label", "A7, Carrier")
    user.hand.press(user.square("A1"))
    expect(user.refusal).to_contain_text("Battleship at A1-A4 overlaps Carrier")
    user.follow("Choose another opponent")
    user.follow("Easy")
    expect(user.square("A7")).to_have_attribute("aria-label", "A7, Carrier")


def test_nothing_on_a_board_depends_on_colour_alone(user):
    """With every colour made the same, each kind of square must still look unlike every other."""
    said = [("A2", "miss"), ("B1", "miss"), ("C5", "hit"), ("E1", "hit"), ("E2", "sunk ship 5")]
    user.advice("house", *said)
    user.hand.press(user.square("H8"))
    expect(user.square("J10")).to_have_attribute("aria-label", re.compile("%"))
    assert user.page.locator(".square.shaded").count() == user.page.locator(".square.shaded:has(span)").count() == 94
    shape = """(square) => [square, square.firstChild ?? square].flatMap((node) => [null, '::before'].map((part) => {
      const style = getComputedStyle(node, part);
      const isPatterned = style.backgroundImage.includes('repeating');
      return [style.clipPath, style.borderRadius, style.borderTopWidth, style.textDecorationLine, isPatterned];
    })).join()"""
    kinds = [*map(user.square, ("A1", "A2", "C5", "E2", "H8", "J10")), user.page.locator(".square.best").first]
    assert len({each.evaluate(shape) for each in kinds}) == len(kinds)


def test_hovering_hides_no_hit(user, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright adds a style sheet for a screenshot, which Firefox reports as a fault of the page.")
    user.advice("house", ("C5", "hit"), ("E1", "hit"), ("E2", "sunk ship 5"))
    user.hand.press(user.square("H8"))
    expect(user.square("J10")).to_have_attribute("aria-label", re.compile("%"))
    for square in map(user.square, ("C5", "E1")):
        before = square.screenshot()
        square.hover()
        assert square.screenshot() == before
