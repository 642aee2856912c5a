"""Each job of the game's pages from start to end, in a real browser, served from an installed wheel."""

import json
import re
import shlex
import time

import polars as pl
import pytest
from playwright.sync_api import expect

import pipeline
from sim.rules import Rules, square_name
from tests.browser.hands import Finger, Keyboard, Mouse, middle
from tests.browser.user import User
from tests.installing import install_wheel
from tests.support import QUICK
from tests.web.serving import POND, Server, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_figures")]

NAME = "=<img src=x onerror=alert(1)> Zoë"
POND_RULES = Rules(5, 6, (3, 2), feedback="sunk")
STORED = ("strategy=weighted", "exponent=1,23", "placement=uniform")
HANDS = pytest.mark.parametrize("user", [Mouse, Finger, Keyboard], indirect=True)
BY_TOUCH = pytest.mark.parametrize("user", [Finger], indirect=True)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    breaks = "class Shooter:\n    def choose(self, view):\n        raise ValueError('<b>oops</b>')\n"
    write(folder, {"conf/rules/pond.yaml": POND, "conf/strategy/breaks.py": breaks})
    write(folder, {"conf/strategy/breaks.yaml": "compiled: false\n"})
    pipeline.sweep(*STORED, *QUICK, games=50, store=folder / "results/games", out=folder / "out")
    with Server(folder, environment=install_wheel(tmp_path_factory.mktemp("wheel"))) as running:
        yield running


@pytest.fixture
def user(browser, server, request):
    hand, faults = getattr(request, "param", Mouse), []
    context = browser.new_context(**hand.SCREEN, reduced_motion="reduce")
    context.set_default_timeout(180_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("dialog", faults.append)
    context.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
    context.on("request", lambda sent: sent.url.startswith(server.address) or faults.append(sent.url))
    yield (someone := User(context.new_page(), hand, server))
    someone.fits()
    context.close()
    assert not faults


def draw_pond_fleet(user):
    """A1-C1 and E3-E4: one by choosing and placing, and one by dragging, where the hand can."""
    user.hand.press(user.ship("Ship 1"))
    user.hand.turn()
    user.hand.press(user.square("A1"))
    expect(user.square("C1")).to_have_attribute("aria-label", "C1, Ship 1")
    user.hand.turn()
    expect(user.page.get_by_text("running across")).to_be_visible()
    user.hand.move(user.ship("Ship 2"), user.square("D5"))
    expect(user.square("D6")).to_have_attribute("aria-label", "D6, Ship 2")
    user.hand.move(user.square("D5"), user.square("E3"))
    expect(user.square("E4")).to_have_attribute("aria-label", "E4, Ship 2")


@HANDS
def test_a_match_is_played_reviewed_and_collected(user, command, folder):
    page, hand = user.page, user.hand
    user.go("Play")
    hand.type(user.field("Your name"), NAME)
    hand.type(user.field("Games"), "2")
    expect(user.field("Opponent")).to_have_value("learner")
    hand.choose(user.field("Rules"), "pond")
    user.submit()
    draw_pond_fleet(user)
    page.reload()
    user.press("Start the game")
    expect(page.locator("h1")).to_have_text(f"{NAME} against learner")

    user.fire("C3")
    hand.press(user.square("C3"))
    expect(user.refusal).to_contain_text("already called C3")
    for label, board, unit in [("Show my chances of a hit", 0, "%"), ("Show what learner is thinking", 1, " of 9")]:
        hand.press(user.field(label))
        expect(page.get_by_role("grid").nth(board).locator(f"[aria-label$='{unit}']").first).to_be_visible()
    expect(page.get_by_role("grid").first.locator(".hull")).to_have_count(0)
    user.sink(POND_RULES)
    expect(page.get_by_role("grid").first.locator(".hull")).to_have_count(2)
    hand.press(page.get_by_text("What has learner learned?"))
    expect(page.get_by_text(re.compile(r"\d+% a fleet used again"))).to_be_visible()
    for name in ("Next game", "The same fleet again", "Start the game"):
        user.press(name)
    user.sink(POND_RULES)
    expect(user.status).to_contain_text("match")
    assert [game["by_hand"] for game in user.kept()["games"]] == [True, True]
    shots = [square_name(square) for square, _ in user.kept()["games"][1]["shots"]["yours"]]

    user.press("Review this game")
    expect(page.locator("tbody tr")).to_have_count(len(shots))
    user.press("Next →")
    expect(user.status).to_contain_text(re.compile(rf"Shot 2 of {len(shots)}, {shots[1]}: Hit.*Its chance"))
    log = user.download("Download these shots", folder)
    write(folder, {"conf/rules/pond.yaml": POND})
    grades = pipeline.advise("rules=pond", "strategy=random", "tracking.enabled=false", position=log, grade=True)
    expect(user.status).to_contain_text(re.sub(r"100\.0", "100", f"was {grades.tables['grades']['chance'][1]:.1%}."))

    user.go("Collect")
    expect(page.locator("tbody th").first).to_have_text(re.compile(rf"\d+ {re.escape(NAME)}"))
    user.download(page.get_by_role("link", name=re.compile(r"Download \d+ fleets")).first.inner_text(), folder)
    done = command(*shlex.split(page.locator("code").first.inner_text())[3:], *QUICK, "games=200", "out=out")
    assert done.status == 0
    assert all(name.endswith(NAME) for name in pl.read_csv("out/layouts.csv")["layout"])
    (record,) = folder.glob("results/games/**/cell.json")
    assert set(json.loads(record.read_text())["identity"]["placement"]["settings"]["layouts"].split()) == {
        "A1-C1",
        "E3-E4",
    }


@HANDS
def test_advice_is_followed_corrected_and_undone(user):
    page, hand, ships = user.page, user.hand, {"Ship 1": {"B2", "B3", "B4"}, "Ship 2": {"D6", "E6"}}
    user.go("Advise")
    hand.choose(user.field("Rules"), "pond")
    user.submit()
    expect(user.status).to_contain_text("Shot 1: call")
    hand.press(user.square("A1"))
    user.press("Sunk: Ship 1")
    expect(user.refusal).to_contain_text("can't be true")
    user.press("Hit")
    expect(user.square("A1")).to_have_attribute("aria-label", "A1, Hit.")
    page.reload()
    user.press("Undo")
    expect(user.square("A1")).to_have_attribute("aria-label", re.compile(r"A1, \d+%"))
    number = 0
    while any(ships.values()):
        expect(user.status).to_contain_text(f"Shot {(number := number + 1)}: call")
        square = user.status.locator("strong").inner_text().split()[-1]
        name = next((name for name, left in ships.items() if square in left), None)
        ships.get(name, set()).discard(square)
        user.press("Miss" if not name else "Hit" if ships[name] else f"Sunk: {name}")
    expect(user.status).to_contain_text(f"The fleet is sunk, in {number} shots.")
    user.press("Review this game")
    expect(page.locator("tbody tr")).to_have_count(number)


@HANDS
def test_a_stored_game_is_replayed_beside_another_strategy(user):
    page, hand = user.page, user.hand
    keys = ("exponent=23", "placement=uniform", f"store={user.server.folder / 'results/games'}")
    stored = pipeline.shots(*keys, game="shortest")
    user.go("Replay")
    hand.type(user.field("Find a cell"), "=23")
    expect(user.field("Cell").locator("option")).to_have_text(["weighted (exponent=23) against uniform: 50 games"])
    hand.type(user.field("Game"), "shortest")
    hand.choose(user.field("Beside it"), "density")
    user.press("Replay")
    expect(page.get_by_role("heading", name=f"weighted: {stored.height} shots")).to_be_visible()
    for number, square in enumerate(stored["square"], 1):
        expect(page.locator(".staged [role=status]").first).to_contain_text(f"Shot {number}, {square}:")
        expect(user.square(square)).to_have_attribute("aria-label", re.compile(" of 9"))
        if number < stored.height:
            user.press("Next →")
    hulls = [page.get_by_role("grid").nth(side).locator(".hull") for side in (0, 1)]
    assert len({str(each.evaluate_all("all => all.map((hull) => hull.style.gridArea)")) for each in hulls}) == 1
    page.reload()
    expect(page.get_by_role("heading", name=f"Game {stored['game'][0]}")).to_be_visible()


@HANDS
def test_a_layout_is_tried_against_every_strategy(user, folder):
    page = user.page
    user.go("Try a layout")
    user.hand.choose(user.field("Rules"), "pond")
    draw_pond_fleet(user)
    user.press("Try this layout")
    expect(page.get_by_text("Tried against")).to_be_visible(timeout=400_000)
    lines, faults = page.locator("tbody tr"), page.locator(".fault")
    assert lines.count() + faults.count() == len(user.server.ok("/menu")["strategies"])
    expect(faults.filter(has_text="No figure for breaks")).to_contain_text("<b>oops</b>")
    # Random fire takes 5 * 31 / 6 shots, which is 25.83.
    expect(lines.last).to_contain_text(re.compile(r"random\s*25\.[7-9] ± 0\.\d shots.* of 200"))
    assert '"mine","Ship 1","A1","C1"' in user.download("Download this layout", folder).read_text()


def test_salvo_on_the_classic_board_through_a_restart_and_beside_another_tab(user):
    page, other = user.page, User(user.page.context.new_page(), Mouse, user.server)
    user.go("Play")
    user.hand.choose(user.field("Opponent"), "random")
    user.hand.press(page.get_by_label("Salvo"))
    for name in ("Start", "Roll a fleet", "Start the game"):
        user.press(name)
    other.start(Opponent="density", Rules="sea_battle")
    user.fire("A1")
    other.fire("J10")
    expect(user.status).to_contain_text("Your shot 2 of 5")
    expect(user.square("J10")).to_have_attribute("aria-label", "J10")

    user.server.stop()
    user.hand.press(user.square("A2"))
    expect(user.refusal).to_contain_text("The server doesn't answer")
    user.server.__enter__()
    user.fire("A2")
    other.page.goto(page.url)
    other.fire("A3")
    user.hand.press(user.square("A4"))
    expect(user.refusal).to_contain_text("moved on")
    expect(user.status).to_contain_text("Your shot 4 of 5")
    user.sink(Rules())
    expect(user.status).to_contain_text("You win")


def test_a_strategy_that_fails_says_why_and_an_overlap_is_refused(user):
    user.start(Opponent="breaks")
    expect(user.refusal).to_contain_text(re.compile(r"breaks.py.*ValueError.*<b>oops</b>"))
    user.press("Clear")
    user.hand.press(user.square("A3"))
    expect(user.square("A7")).to_have_attribute("aria-label", "A7, Carrier")
    user.hand.press(user.square("A1"))
    expect(user.refusal).to_contain_text("Battleship at A1-A4 overlaps Carrier")
    expect(user.square("A1")).to_have_attribute("aria-label", "A1")


def test_nothing_on_a_board_depends_on_colour_alone(user):
    """With every colour made the same, each kind of square must still look unlike every other."""
    game = user.server.ok("/advice", {"strategy": "random", "rules": "house"})
    for square, answer in [("A1", "miss"), ("C1", "hit"), ("E1", "hit"), ("E2", "sunk ship 5")]:
        game = user.server.ok(
            f"/advice/{game['id']}/answer", {"step": game["step"], "square": square, "answer": answer}
        )
    user.page.goto(f"{user.server.address}/advise?game={game['id']}")
    user.hand.press(user.square("H8"))
    expect(user.square("J10")).to_have_attribute("aria-label", re.compile("%"))
    assert user.page.locator(".square.shaded").count() == user.page.locator(".square.shaded:has(span)").count() == 96
    shape = """(square) => [square, square.firstChild].flatMap((node) => [null, '::before'].map((part) => {
      const style = getComputedStyle(node, part), size = node.matches('.mark') && style.width;
      return [size, style.borderRadius, style.borderTopWidth, style.content, style.textDecorationLine];
    })).join()"""
    kinds = [*map(user.square, ("A1", "C1", "E2", "H8", "J10")), user.page.locator(".square.best").first]
    assert len({each.evaluate(shape) for each in kinds}) == len(kinds)


@BY_TOUCH
def test_a_double_tap_gives_one_answer_or_takes_back_one(user):
    def shows(text):
        return lambda: expect(user.status).to_contain_text(text)

    user.advice()
    user.double_tap(user.button("Miss"), shows("Shot 2: call"))
    # Presses are handled in order, so any that was let through comes before this one.
    user.press("Hit")
    expect(user.status).to_contain_text(re.compile(r"call.*: Hit"))
    assert [is_hit for _, (is_hit, *_) in user.kept()["games"][0]["shots"]["yours"]] == [False, True]
    user.double_tap(user.button("Undo"), shows("Shot 2: call"))
    user.press("Hit")
    expect(user.status).to_contain_text(re.compile(r"Shot 3: call.*: Hit"))
    assert user.kept()["step"] == 4


@BY_TOUCH
def test_a_double_tap_presses_nothing_on_the_page_that_it_opens(user):
    page = user.page
    user.go("Play")
    user.hand.choose(user.field("Opponent"), "random")
    count_clicks = "window.clicks = 0; document.body.onclick = () => { clicks += 1; }; null"

    def opens(title):
        return lambda: (expect(page.locator("h1")).to_contain_text(title), page.evaluate(count_clicks))

    for name, title in [("Start", "Place your fleet"), ("Start the game", "against random")]:
        expect(user.button(name)).to_be_enabled()
        user.double_tap(user.button(name), opens(title))
        if name == "Start":
            user.press("Roll a fleet")
        else:
            user.fire("A1")
        assert page.evaluate("clicks") == 1
    assert [game["by_hand"] for game in user.kept()["games"]] == [False]
    user.hand.press(user.field("Show what random is thinking"))
    expect(page.get_by_role("grid").nth(1).locator("[aria-label$=', 9 of 9']")).to_have_count(99)


@BY_TOUCH
def test_quick_taps_on_next_all_count(user):
    user.go("Replay")
    user.press("Replay")
    said = user.page.locator(".staged [role=status]")
    user.double_tap(user.button("Next →"), lambda: expect(said).to_contain_text("Shot 2,"))
    expect(said).to_contain_text("Shot 3,")


@BY_TOUCH
@pytest.mark.parametrize("hidden", ["Undo", "New game"])
def test_a_tap_on_a_refusal_closes_it_and_presses_nothing_under_it(user, hidden):
    page = user.page
    user.advice()
    user.press("Miss")
    expect(user.status).to_contain_text("Shot 2: call")
    user.press("Sunk: Carrier")
    expect(user.refusal).to_contain_text("can't be true")
    under, address = page.get_by_text(hidden, exact=True), page.url
    page.set_viewport_size({"width": 390, "height": 600})
    page.evaluate("(by) => scrollBy(0, by)", middle(under)["y"] - middle(user.refusal)["y"])
    assert middle(under)["y"] == pytest.approx(middle(user.refusal)["y"], abs=5)
    user.hand.pause()
    point, now = middle(under), time.time()
    user.hand.tap_at(point, now)
    expect(user.refusal).to_be_empty()
    user.hand.tap_at(point, now + 0.2)
    user.press("Hit")
    expect(user.status).to_contain_text(re.compile(r"Shot 3: call.*: Hit"))
    assert (page.url, user.kept()["step"]) == (address, 2)
