"""Matches: what the opponent does, what a page is told, and what is refused."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pipeline.config.request import read_request
from pipeline.run import players
from sim.engine.layouts import encode
from sim.engine.past import Past, PastGame
from sim.rules import STRIDE, Position, layout_text
from tests.web.serving import CLASSIC, squares

pytestmark = pytest.mark.slow


def test_the_opponent_fires_as_it_does_in_a_sweep_and_remembers(server):
    match, past = server.match(strategy="learner", games=3), []
    seed = json.loads(server.kept(match["id"]).read_text())["seed"]
    cell = read_request("sweep", ["strategy=learner", "placement=random", "series=3", f"seed={seed}"]).cell()
    hunt, layout = players.strategy_of(cell.strategy, cell.rules).hunter(1), cell.rules.parse_layout(CLASSIC)
    for number in range(3):
        assert match["game"]["turn"] == ("yours", "theirs")[number % 2]
        fired = squares((match := server.play_out(match))["game"]["hunts"]["theirs"]["shots"])
        games = hunt(encode([layout]), players.shot_stream(cell), np.array([number]), Past.of(cell.rules, past))
        assert fired == [divmod(call, STRIDE) for call in games.calls[0, : len(fired)].tolist()]
        past.append(PastGame(layout, tuple(fired)))
        match = server.move(match, "fleet", layout=CLASSIC) if number < 2 else match
    assert server.ok(f"/matches/{match['id']}/lessons")["lessons"][0]["habit"] == "again"


@pytest.mark.parametrize("rules", ["hasbro", "house", "silent"])
def test_no_answer_depends_on_the_hidden_fleet_beyond_what_is_said_aloud(server, rules):
    id = server.match(rules=rules)["id"]
    start, game = json.loads(server.kept(id).read_text()), f"/games/{id}/1"
    paths = [f"/matches/{id}", f"/matches/{id}/thoughts", f"/matches/{id}/lessons", f"/advice/{id}", "/collection"]
    paths += [f"{game}/{side}{end}" for side in ("yours", "theirs") for end in ("", "/grades", "/shots.csv")]
    paths += [f"{game}/yours/chances?after=2", "/collection/layouts.csv"]
    # Under Hasbro's rules alone, a hit tells which ship it was.
    other = "A1-A5 C3-F3 H8-J8 H6-J6 J1-J2" if rules == "hasbro" else "C1-C5 H1-H4 A1-A3 J1-J3 G9-G10"
    seen = []
    for theirs in (CLASSIC, other):
        start["games"][0]["fleets"]["theirs"] = theirs
        server.kept(id).write_text(json.dumps(start))
        said = [match := {"id": id, "step": start["step"]}]
        for square in ("A1", "A2"):
            said += [match := server.move(match, "shot", square=square), match := server.move(match, "reply")]
        everything = zipfile.ZipFile(io.BytesIO(server.ok("/collection/games.zip")))
        seen.append([*said, *map(server.ask, paths), *map(everything.read, everything.namelist())])
    for one, another in zip(*seen, strict=True):
        assert one == another
    assert str(start["seed"]) not in str(seen)
    assert not any(match["game"]["hunts"]["yours"]["ships"])
    assert all(server.play_out(match)["game"]["hunts"]["yours"]["ships"])


@pytest.mark.parametrize(("rules", "shown"), [("hasbro", [4]), ("house", []), ("silent", [])])
def test_a_sunk_ship_is_drawn_only_where_the_answers_prove_it(server, rules, shown):
    """The shot at B2 sinks the Patrol Boat, which lies across in one layout and down in the other."""
    id = server.match(rules=rules, salvo=True)["id"]
    start, seen = json.loads(server.kept(id).read_text()), []
    for theirs in ("A2-A6 E1-E4 G1-G3 I1-I3 B1-B2", "B1-F1 E3-E6 G2-G4 I1-I3 A2-B2"):
        start["games"][0]["fleets"]["theirs"] = theirs
        server.kept(id).write_text(json.dumps(start))
        match = {"id": id, "step": start["step"]}
        for square in ("A2", "B1", "B2"):
            match = server.move(match, "shot", square=square)
        seen.append(hunt := match["game"]["hunts"]["yours"])
        assert [number for number, ship in enumerate(hunt["ships"]) if ship] == shown
    assert (seen[0] == seen[1]) == (rules != "hasbro")
    assert seen[0]["wreckage"] == {"hasbro": [[1, 0], [1, 1]], "house": [[1, 1]], "silent": []}[rules]


def test_illegal_repeated_and_out_of_turn_requests_change_nothing(server):
    def refused(action, words, status=409, **body):
        before = server.kept(match["id"]).read_bytes()
        answered = server.ask(f"/matches/{match['id']}/{action}", {"step": match["step"]} | body)
        assert (answered.status, words in answered.body["refusal"]) == (status, True), answered
        assert server.kept(match["id"]).read_bytes() == before

    match = server.ok("/matches", {"strategy": "random", "rules": "pond", "salvo": True})
    refused("shot", "Place your fleet first", square="A1")
    for layout, words in [("A1-A3 A3-B3", "overlaps"), ("A1-A3", "has 1 ships"), ("A1-B3 C1-C2", "diagonal")]:
        refused("fleet", words, 422, layout=layout)
    match = server.move(match, "fleet", layout="A1-A3 C1-C2")
    refused("fleet", "can't be moved", layout="B1-B3 C1-C2")
    refused("reply", "It is your turn")
    for square, words in [("F1", "off the board"), ("", "not a square"), (7, "square"), ("A" * 9, "square")]:
        refused("shot", words, 422, square=square)
    refused("shot", "answer", 422, square="A1", answer="hit")
    match = server.move(match, "shot", square="A1")
    refused("shot", "moved on", square="A2", step=match["step"] - 1)
    refused("shot", "already called A1", 422, square="a1")
    match = server.move(match, "shot", square="A2")
    refused("shot", "random's turn", square="A3")
    match = server.play_out(match)
    refused("shot", "game is over", square="E6")
    refused("reply", "game is over")
    refused("fleet", "match is over", layout="A1-A3 C1-C2")


def test_of_shots_sent_at_once_one_counts(server):
    match = server.match(salvo=True)
    with ThreadPoolExecutor(8) as threads:
        bodies = [{"step": match["step"], "square": f"B{column}"} for column in range(1, 9)]
        answers = list(threads.map(server.ask, [f"/matches/{match['id']}/shot"] * 8, bodies))
    assert sorted(each.status for each in answers) == [200] + [409] * 7
    assert server.ok(f"/matches/{match['id']}") == min(answers, key=lambda each: each.status).body


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"strategy": "../strategy/density"}, "offers no strategy"),
        ({"strategy": "torn"}, "offers no strategy"),
        ({"placement": "file"}, "offers no placement"),
        ({"placement": "avoid"}, "offers no placement"),
        ({"rules": "${oc.env:HOME}"}, "offers no rule set"),
        ({"strategy": "weighted", "exponent": "range(1,9)"}, "must be a number"),
        ({"exponent": "2"}, "has no exponent"),
        ({"strategy": "spiral", "rules": "pond"}, "drawn for a 10x10 board"),
        ({"placement": "human", "rules": "sea_battle"}, "was fitted for"),
        ({"placement": "equilibrium", "rules": "no_touching"}, "was fitted for"),
        ({"placement": "ring", "rules": "pond"}, "leaves no position"),
        ({"player": "a\x00b"}, "can't be printed"),
        ({"games": 101}, "100"),
        ({"player": "a" * 41}, "40"),
        ({"player": "a\u202eb"}, "can't be printed"),
    ],
)
def test_a_match_that_can_t_be_played_is_not_kept(server, keys, words):
    before = set(server.folder.glob("results/web/*"))
    status, body = server.ask("/matches", {"strategy": "density", "rules": "hasbro"} | keys)
    assert (status, words in body["refusal"]) == (422, True), body
    assert set(server.folder.glob("results/web/*")) == before


def test_the_menu_offers_just_what_can_be_played_as_far_as_the_first_shots(server):
    menu = server.ok("/menu")
    left_out = {rules["name"]: rules["left_out"] for rules in menu["rules"]}
    assert left_out["hasbro"] == {"strategies": {}, "placements": {}}
    assert set(left_out["sea_battle"]["placements"]) == {"equilibrium", "human"}
    assert "10x10" in left_out["pond"]["strategies"]["spiral"]
    for rules in menu["rules"]:
        usual = {"strategy": "random", "rules": rules["name"]}
        layout = layout_text(
            [Position(**ship) for ship in server.ok("/fleets/roll", {"rules": rules["name"]})["ships"]]
        )
        for key, group in (("strategy", "strategies"), ("placement", "placements")):
            for each in rules[group]:
                if not each["own"]:
                    match = server.match(layout, **usual | {key: each["name"]})
                    assert server.move(server.move(match, "shot", square="A1"), "reply")["game"]["turn"] == "yours"
            for name, reason in rules["left_out"][group].items():
                assert server.ask("/matches", usual | {key: name}).body == {"refusal": reason}
