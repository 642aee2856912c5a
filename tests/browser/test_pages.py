"""Each job of the game's pages from start to end, in a real browser."""

import json
import re
import shlex

import polars as pl
import pytest
from playwright.sync_api import expect

import pipeline
from sim.rules import square_name
from tests.browser.hands import BY_EVERY_HAND, BY_MOUSE_AND_TOUCH
from tests.support import QUICK
from tests.web.serving import CLASSIC, POND, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_figures")]

NAME = "=<img src=x onerror=alert(1)> Zoë"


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


@BY_EVERY_HAND
def test_a_match_is_played_reviewed_and_collected(user, command, folder):
    page, hand = user.page, user.hand
    user.options(Rules="pond")
    hand.type(user.field("Games"), "2")
    hand.type(user.field("Your name"), NAME)
    expect(user.field("Opponent")).to_have_value("learner")
    user.follow("Play this opponent")
    expect(page.locator(".hull")).to_have_count(2)
    user.press("Clear")
    expect(page.locator(".hull")).to_have_count(0)
    draw_pond_fleet(user)
    page.reload()
    user.set_sail()
    expect(page.locator("h1")).to_have_text(f"{NAME} against learner")

    user.fire("C3")
    hand.press(user.square("C3"))
    expect(user.status).to_contain_text("You have already fired at C3.")
    for label, board, unit in [("Show my chances", 0, "%"), ("Show where they may fire", 1, " of 9")]:
        hand.press(user.field(label))
        expect(page.get_by_role("grid").nth(board).locator(f"[aria-label$='{unit}']").first).to_be_visible()
    expect(page.get_by_role("grid").first.locator(".hull")).to_have_count(0)
    user.sink()
    user.press("See the boards")
    expect(page.get_by_role("grid").first.locator(".hull")).to_have_count(2)
    hand.press(page.get_by_text("What has learner learned?"))
    expect(page.get_by_text(re.compile(r"\d+% a fleet used again"))).to_be_visible()
    user.press("Next game")
    user.press("The same fleet again")
    user.set_sail()
    expect(page.locator(".games")).to_contain_text(re.compile(r"Game 2 of 2\. You have won (1.*0|0.*1)\."))
    user.sink()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("win the match by 2 games to 0|drawn at 1 each"))
    assert [game["by_hand"] for game in user.kept()["games"]] == [True, True]
    shots = [square_name(square) for square, _ in user.kept()["games"][1]["shots"]["yours"]]

    user.follow("Review this game")
    expect(page.locator(".chart i")).to_have_count(len(shots))
    log = user.download("Download these shots", folder)
    write(folder, {"conf/rules/pond.yaml": POND})
    grades = pipeline.advise("rules=pond", "strategy=random", "tracking.enabled=false", position=log, grade=True)
    opening = int(re.search(r"Shot (\d+) of", user.status.inner_text())[1])
    number, step = (opening - 1, "← Back") if opening > 1 else (2, "Next →")
    user.press(step)
    chance = f"{grades.tables['grades']['chance'][number - 1]:.1%}".replace("100.0", "100")
    expect(user.status).to_contain_text(
        re.compile(rf"Shot {number} of {len(shots)}: {shots[number - 1]}.*was {chance}")
    )

    user.go("Collect")
    newest = page.locator(".games-list:not(.scrolls) li").first
    expect(newest).to_contain_text(re.compile(rf"Game \d+: {re.escape(NAME)}"))
    hand.press(newest.get_by_text("Files"))
    expect(newest.get_by_role("link", name=f"Download {log.name}")).to_be_visible()
    expect(newest.locator("code")).to_contain_text(f"position={log.name} grade=true rules.rows=5")
    fleets = page.locator(".fleets-file", has_text="layouts-5x6-3-2-allowed-sunk.csv")
    user.download(fleets.get_by_role("link").inner_text(), folder)
    assert command(*shlex.split(fleets.locator("code").inner_text())[3:], *QUICK, "games=200", "out=out").status == 0
    assert any(name.endswith(NAME) for name in pl.read_csv("out/layouts.csv")["layout"])
    (record,) = folder.glob("results/games/**/cell.json")
    assert "A1-C1 E3-E4" in json.loads(record.read_text())["identity"]["placement"]["settings"]["layouts"]


@BY_MOUSE_AND_TOUCH
def test_a_review_leads_from_one_mistake_to_the_next(user):
    """Shot 3 can't hit, and shot 6 passes over a sure hit. The others each have the best chance, or close to it."""
    said = [("A2", "miss"), ("B1", "miss"), ("A1", "miss"), ("C4", "hit"), ("C3", "hit"), ("E1", "miss")]
    said += [("C5", "sunk ship 1"), ("D3", "hit"), ("D4", "sunk ship 2")]
    game = user.server.advice("pond", *said)
    grades = user.server.ok(f"/games/{game['id']}/1/yours/grades")["grades"]
    mistakes = [each for each in grades if each["verdict"] in ("mistake", "blunder")]
    assert [each["verdict"] for each in (grades[2], grades[5])] == ["blunder", "blunder"]
    assert len(mistakes) < len(grades)
    user.open(f"/review?of={game['id']}")
    for each in mistakes:
        expect(user.status).to_contain_text(re.compile(rf"Shot {each['number']} of 9.*{each['verdict'].title()}"))
        expect(user.status).to_contain_text(f"while {each['best']} had {each['best_words']}")
        user.page.evaluate("scrollTo(0, 0)")
        user.sees(user.status, user.page.get_by_role("grid"), user.button("Next mistake →"))
        if each is not mistakes[-1]:
            user.press("Next mistake →")
    expect(user.button("Next mistake →")).to_be_disabled()
    user.page.reload()
    expect(user.button("← Previous mistake")).to_be_enabled()
    user.press("← Previous mistake")
    expect(user.status).to_contain_text(f"Shot {mistakes[-2]['number']} of 9")


@BY_EVERY_HAND
def test_advice_is_followed_and_undone(user):
    page, hand, ships = user.page, user.hand, {"Ship 1": {"B2", "B3", "B4"}, "Ship 2": {"D6", "E6"}}
    user.go("Advise")
    hand.choose(user.field("Rules"), "pond")
    user.follow("Start")
    expect(user.status).to_contain_text("Shot 1: call")
    hand.press(user.square("A1"))
    user.press("Hit")
    expect(user.square("A1")).to_have_attribute("aria-label", "A1, Hit")
    user.go("Advise")
    user.follow("Go on with your game It has 1 shot under the pond rules.")
    user.press("Undo")
    expect(user.square("A1")).to_have_attribute("aria-label", re.compile(r"A1, \d+%"))
    number = 0
    while any(ships.values()):
        expect(user.status).to_contain_text(f"Shot {(number := number + 1)}: call")
        square = user.status.locator("strong").inner_text().split()[-1]
        name = next((name for name, left in ships.items() if square in left), None)
        ships.get(name, set()).discard(square)
        user.press("Miss" if not name else "Hit" if ships[name] else f"Sunk: {name}")
    expect(user.status).to_contain_text(f"The fleet is sunk, in {number} shots!")
    user.follow("Review this game")
    expect(page.locator(".chart i")).to_have_count(number)


@BY_EVERY_HAND
def test_an_impossible_answer_is_explained_and_an_earlier_one_corrected_in_place(user):
    user.advice("house", ("A2", "miss"), ("E5", "hit"), ("B1", "miss"), ("J9", "miss"))
    user.sees(user.status, user.page.get_by_role("grid"), user.button("Miss"), user.button("Undo"))
    user.hand.press(user.square("A1"))
    user.press("Hit")
    expect(user.refusal).to_contain_text(re.compile(r"No ship could lie on A1.*shots 1 \(A2 miss\) and 3 \(B1 miss\)"))
    expect(user.page.locator(".doubted")).to_have_count(3)
    user.hand.press(user.square("B1"))
    expect(user.status).to_contain_text("Correct shot 3, at B1")
    user.press("Hit")
    expect(user.status).to_contain_text("Shot 6: call")
    user.hand.press(user.square("E5"))
    user.press("Remove this shot")
    expect(user.status).to_contain_text("Shot 5: call")
    kept = [(square_name(square), is_hit) for square, (is_hit, *_) in user.kept()["games"][0]["shots"]["yours"]]
    assert kept == [("A2", False), ("B1", True), ("J9", False), ("A1", True)]


@BY_MOUSE_AND_TOUCH
def test_an_adviser_says_on_the_screen_why_it_passes_over_the_best_square_or_has_failed(user):
    user.advice("house", strategy="rows")
    expect(user.page.locator(".remark")).to_contain_text("E5 is much likelier. rows follows its own method")
    user.sees(user.page.locator(".remark"))
    user.advice("house", strategy="breaks")
    expect(user.status).to_contain_text("the adviser has failed")
    expect(user.page.locator(".remark")).to_contain_text("<b>oops</b>")
    user.sees(user.status, user.button("Undo"))
    user.advice("no_touching", ("A1", "hit"), ("A2", "hit"), ("A3", "sunk"))
    expect(user.square("A3")).to_have_attribute("aria-label", "A3, Ship of length 3, Sunk: Ship of length 3")
    expect(user.page.locator("main")).not_to_contain_text("Destroyer")


@BY_EVERY_HAND
def test_a_stored_game_is_replayed_to_its_last_shot_beside_another_strategy(user):
    page, hand, said = user.page, user.hand, user.page.locator(".staged [role=status]").first
    keys = ("exponent=23", "placement=uniform", f"store={user.server.folder / 'results/games'}")
    squares = (stored := pipeline.shots(*keys, game="shortest"))["square"].to_list()
    user.go("Replay")
    hand.type(user.field("Find a cell"), "=23")
    expect(user.field("Cell").locator("option")).to_have_text(["weighted (exponent=23) against uniform: 50 games"])
    hand.type(user.field("Game"), "shortest")
    hand.choose(user.field("Beside it"), "weighted")
    user.press("Replay")
    titles = [f"{when}: weighted (exponent=23), {len(squares)} shots" for when in ("Stored", "Played now")]
    expect(page.locator(".staged h2")).to_have_text(titles)
    user.sees(*page.get_by_role("grid").all(), user.button("Next →"))
    for square in squares[:3]:
        expect(said).to_contain_text(f"Next is {square}.")
        expect(user.square(square)).to_have_attribute("aria-label", re.compile(" of 9"))
        user.press("Next →")
    page.reload()
    expect(said).to_contain_text(re.compile(rf"Shot 3 .* at {squares[2]}\."))
    expect(page.get_by_text(f"This is game {stored['game'][0]} of")).to_be_visible()
    page.goto(page.url.replace("shot=3", f"shot={len(squares) - 1}"))
    user.press("Next →")
    expect(said).to_have_text(f"Shot {len(squares)}, at {squares[-1]}, sank the last ship.")
    expect(user.square(squares[-1])).to_have_attribute("aria-label", re.compile("Sunk"))
    expect(page.get_by_role("grid").first.locator(".hull.sunk")).to_have_count(5)


@BY_EVERY_HAND
def test_a_layout_is_tried_against_every_strategy_that_can_play_it(user, folder):
    page = user.page
    user.go("Try a layout")
    user.hand.choose(user.field("Rules"), "pond")
    expect(page.locator(".square")).to_have_count(30)
    draw_pond_fleet(user)
    user.press("Try this layout")
    expect(page.get_by_text("was tried against")).to_be_visible(timeout=400_000)
    (pond,) = [each for each in user.server.ok("/menu")["rules"] if each["name"] == "pond"]
    expect(page.locator("tbody tr")).to_have_count(len(pond["strategies"]) - 1)
    expect(page.locator(".fault")).to_have_text([re.compile("no figure for breaks.*<b>oops</b>")])
    # Random fire takes 5 * 31 / 6 shots, which is 25.83.
    expect(page.locator("tbody tr", has=page.get_by_role("rowheader", name="random"))).to_contain_text(
        re.compile(r"25\.[7-9] ± 0\.\d shots.*Of 200, yours outlasts \d+")
    )
    expect(page.locator("code")).to_contain_text("robust,breaks,rows placement=file")
    assert '"mine","Ship 1","A1","C1"' in user.download("Download layout.csv", folder).read_text()


@BY_MOUSE_AND_TOUCH
def test_a_drawn_fleet_outlasts_a_change_of_rules(user):
    hulls = user.page.locator(".hull")
    user.open("/layout")
    for count, square in enumerate(["A1", "B1", "E1", "G1", "J1"], 1):
        user.hand.press(user.square(square))
        expect(hulls).to_have_count(count)
    user.hand.choose(user.field("Rules"), "no_touching")
    expect(user.page.locator(".prompt")).to_contain_text("1 ship did not fit these rules. Place Battleship")
    expect(hulls).to_have_count(4)
    user.hand.choose(user.field("Rules"), "house")
    expect(hulls).to_have_count(5)
    expect(user.button("Try this layout")).to_be_enabled()


@BY_MOUSE_AND_TOUCH
def test_the_map_of_what_an_opponent_has_learned_is_whole(user):
    user.battle(CLASSIC, strategy="learner", games=2)
    user.hand.press(user.page.get_by_text("What has learner learned?"))
    user.square("J10", board=2).scroll_into_view_if_needed()
    user.page.evaluate("scrollTo(0, document.body.scrollHeight)")
    user.sees(user.square("J1", board=2), user.square("J10", board=2))
    assert user.page.locator(".lessons .board").evaluate("(board) => board.scrollWidth <= board.clientWidth")


@pytest.mark.parametrize("path", ["/?match=12ab", "/advise?game=12ab", "/review?of=12ab", "/replay?cell=c12"])
def test_a_cut_off_link_is_called_that(user, path):
    user.open(path)
    expect(user.page.get_by_text("This link is cut off")).to_be_visible()
