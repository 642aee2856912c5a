"""Matches, reviews, exports and replays under the variants of the game."""

import csv
import io
import json
import sys
import zipfile

import pytest

import pipeline
from pipeline.config.request import read_request
from pipeline.run.opponent import Opponent
from sim.game.match import Match, play
from sim.game.player import Recorded
from sim.game.referee import Fleet
from sim.rules import Turns
from tests.support import QUICK
from tests.web.serving import CLASSIC, POND, Server, squares, write

pytestmark = pytest.mark.slow

LOW = "D1-D3 E1-E2"
RACER = """
def choose(view):
    return next(square for square in view.rules.squares() if view.open[square])
def volley(view, size):
    assert (view.race.volley, view.race.began) == (size, False)
    return [square for square in [*view.race.shots, *view.rules.squares()[::-1]] if view.open[square]][:size]
"""
UNSEEDED = """
import random, sys
for line in sys.stdin:
    print(line, end="", file=open(LOG, "a"))
    word, *rest = line.split()
    if word == "game":
        left = random.sample([f"{row}{column}" for row in "ABCDE" for column in range(1, 7)], 30)
    if word == "shoot":
        print(*(left.pop() for _ in range(int(rest[0]))), flush=True)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    files = {
        "rules/pond.yaml": POND,
        "rules/leaky.yaml": f"{POND}bad_shots: wasted\nshot_limit: 4\n",
        "strategy/racer.py": RACER,
        "strategy/racer.yaml": "sees_race: true\n",
        "strategy/clumsy.py": "def choose(view):\n    return (0, 0)\n",
        "strategy/clumsy.yaml": "compiled: false\n",
        "strategy/unseeded.py": UNSEEDED.replace("LOG", repr(str(folder / "told"))),
        "strategy/unseeded.yaml": f"command: [{sys.executable}, -IS, unseeded.py]\n",
    }
    write(folder / "conf", files)
    with Server(folder, "time_limit=600") as running:
        yield running


def hiding(server, theirs, yours=LOW, **keys):
    """A match on the pond in which the opponent's fleet is known."""
    match = server.match(yours, **{"strategy": "random", "rules": "pond"} | keys)
    kept = json.loads(server.kept(match["id"]).read_text())
    kept["games"][0]["fleets"]["theirs"] = theirs
    server.kept(match["id"]).write_text(json.dumps(kept))
    return match


def test_only_a_whole_volley_is_answered(server):
    match = hiding(server, "A1-A3 C1-C2", salvo="blind", again=True)
    before = server.kept(match["id"]).read_bytes()
    for action, body, words in [
        ("shot", {"square": "A1"}, "Mark a whole volley"),
        ("volley", {"squares": ["A1"]}, "has 2 shots"),
        ("volley", {"squares": ["A1", "A2", "A3"]}, "has 2 shots"),
        ("volley", {"squares": ["A1", "a1"]}, "already called A1"),
        ("volley", {"squares": ["A1", "Z1"]}, "off the board"),
    ]:
        assert words in server.ask(f"/matches/{match['id']}/{action}", {"step": match["step"]} | body).body["refusal"]
    assert server.kept(match["id"]).read_bytes() == before
    game = server.move(match, "volley", squares=["A1", "B1"])["game"]
    assert [shot["mark"] for shot in game["hunts"]["yours"]["shots"]] == ["hit", "miss"]
    assert (game["turn"], game["again"], game["volley"]) == ("yours", True, [1, 1])
    plain = hiding(server, "A1-A3 C1-C2", salvo=True)
    assert server.ask(f"/matches/{plain['id']}/volley", {"step": plain["step"], "squares": ["A1", "A2"]}).status == 409


@pytest.mark.parametrize("turns", [Turns("blind"), Turns("blind", again=True), Turns(True, again=True)])
def test_the_opponent_fires_as_it_does_in_the_plain_match(server, turns):
    match = server.play_out(server.match(**turns._asdict()))
    kept = json.loads(server.kept(match["id"]).read_text())
    cell = read_request("sweep", ["strategy=density", "placement=random", f"seed={kept['seed']}"]).cell()
    targets = [
        Fleet(cell.rules, cell.rules.parse_layout(text)) for text in (kept["games"][0]["fleets"]["theirs"], CLASSIC)
    ]
    play(Match(*targets, turns=turns), [Recorded(cell.rules.squares()), Opponent(cell)])
    assert [squares(match["game"]["hunts"][side]["shots"]) for side in ("yours", "theirs")] == [
        each.calls for each in targets
    ]


def test_the_opponent_is_told_the_race_even_after_a_restart(server):
    """It fires wherever the person has."""
    match = hiding(server, "E1-E3 D5-D6", strategy="racer", salvo="blind")
    match = server.move(server.move(match, "volley", squares=["B4", "A2"]), "reply")
    server.restart()
    hunts = server.move(server.move(match, "volley", squares=["C1", "A6"]), "reply")["game"]["hunts"]
    assert squares(hunts["theirs"]["shots"]) == squares(hunts["yours"]["shots"]) == [(1, 3), (0, 1), (2, 0), (0, 5)]


def test_a_program_with_no_seed_plays_one_unbroken_game(server):
    match = server.move(
        hiding(server, "E1-E3 D5-D6", strategy="unseeded", salvo="blind"), "volley", squares=["A1", "A2"]
    )
    match = server.move(match, "reply")
    assert server.ok(f"/matches/{match['id']}/thoughts") == {"shades": None}
    hunts = server.play_out(match)["game"]["hunts"]
    told = [line.split()[0] for line in (server.folder / "told").read_text().splitlines()]
    assert told.count("duel") == 1
    assert told[told.index("duel") :][3:6] == ["shoot", "answer", "answer"]
    assert told[told.index("duel") :].count("answer") >= len(hunts["theirs"]["shots"]) - 2


@pytest.mark.parametrize(("feedback", "named", "is_drawn"), [("shown", 1, True), ("unnamed", None, False)])
def test_the_board_shows_what_the_feedback_tells(server, feedback, named, is_drawn):
    """The shot at B2 sinks the short ship, which lies across in one layout and down in the other."""
    seen = []
    for theirs, on_ship, on_water in [("A2-A4 B1-B2", [0, 2], [2, 0]), ("B1-D1 A2-B2", [2, 0], [0, 2])]:
        match = hiding(server, theirs, again=True, changes={"feedback": feedback})
        for square in ("A2", "B1", "B2"):
            match = server.move(match, "shot", square=square)
        assert server.ok(f"/matches/{match['id']}") == match
        seen.append(hunt := match["game"]["hunts"]["yours"])
        assert hunt["shots"][-1] == {"square": [1, 1], "mark": "sunk", "ship": named}
        assert [bool(ship) for ship in hunt["ships"]] == [False, is_drawn]
        assert (on_ship in hunt["dead"], on_water in hunt["dead"]) == (False, is_drawn)
    assert (seen[0] != seen[1]) == is_drawn


def test_a_review_knows_no_answer_of_the_volley_that_it_grades(server):
    match = hiding(server, "A1-A3 C1-C2", salvo="blind", changes={"shot_limit": 4})
    path = f"/games/{server.play_out(match)['id']}/1/yours"
    assert server.ok(path)["volleys"][0] == [0, 2]
    graded, opening = server.ok(f"{path}/grades"), server.ok(f"{path}/chances?after=0")["percents"]
    assert [f"{100 * each['chance']:.0f}" for each in graded["grades"][:2]] == opening[0][:2]
    assert "before its volley" in graded["caveat"]


def test_a_draw_with_wasted_shots_is_kept_and_exported(server):
    match = server.play_out(hiding(server, "E1-E3 D5-D6", strategy="clumsy", rules="leaky", again=True, games=2))
    game, path = match["game"], f"/games/{match['id']}/1/theirs"
    assert (game["winner"], match["results"]) == (None, [{"winner": None, "shots": 4}])
    assert [shot["mark"] for shot in game["hunts"]["theirs"]["shots"]] == ["miss", *["wasted"] * 3]
    assert all(game["hunts"]["yours"]["ships"])
    assert server.ok(f"{path}/shots.csv") == b"shot,answer,ship\nA1,miss,\n"
    assert len(server.ok(f"{path}/grades")["grades"]) == 1
    files = zipfile.ZipFile(io.BytesIO(server.ok("/collection/games.zip")))
    *_, row = csv.DictReader(files.read("games.csv").decode("utf-8-sig").splitlines())
    assert (row["winner"], row["again"], row["theirs"]) == ("draw", "true", "4")
    assert "layouts-5x6-3-2-allowed-sunk-limit-4-wasted.csv" in files.namelist()
    assert server.move(server.move(match, "fleet", layout=LOW), "reply")["game"]["number"] == 2


def test_an_adviser_that_would_waste_its_shot_names_no_square(server):
    game = server.advice("leaky", ("A1", "miss"), strategy="clumsy")
    assert "clumsy would waste its shot" in server.ask(f"/advice/{game['id']}/aim").body["refusal"]


def test_no_layout_is_given_a_capped_mean(server):
    status, body = server.ask("/fleets/cost?rules=leaky&layout=D1-D3+E1-E2&strategy=random")
    assert (status, "no mean" in body["refusal"]) == (422, True)


def test_changed_rules_have_their_own_offers_and_bad_changes_are_refused(server):
    assert "10x10" in server.ok("/menu/hasbro?size=12")["left_out"]["strategies"]["spiral"]
    assert server.match(changes={"size": 14})["rules"]["rows"] == 14
    for keys, words in [
        ({"changes": {"size": 15}}, "14"),
        ({"changes": {"shot_limit": 0}}, "shot_limit"),
        ({"changes": {"feedback": "loud"}}, "Choose from named"),
        ({"salvo": "deaf"}, "salvo"),
    ]:
        status, body = server.ask("/matches", {"strategy": "random", "rules": "hasbro"} | keys)
        assert (status, words in body["refusal"]) == (422, True), body


@pytest.mark.usefixtures("no_figures")
def test_a_stored_game_with_wasted_shots_is_replayed(server, monkeypatch):
    monkeypatch.chdir(server.folder)
    pipeline.sweep("strategy=clumsy", "placement=random", "rules=leaky", *QUICK, games=3)
    (cell,) = server.ok("/cells")["cells"]
    found = server.ok(f"/cells/{cell['id']}/1?beside=random")
    own, beside = (hunt["shots"] for hunt in found["hunts"])
    assert ([shot["square"] for shot in own], len(beside)) == ([[0, 0], None, None, None], 4)
    own, beside = server.ok(f"/cells/{cell['id']}/1/heat?after=2&code={found['code']}&beside=random")["shades"]
    assert [sum(shade > 0 for row in each for shade in row) for each in (own, beside)] == [0, 28]
