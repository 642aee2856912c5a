"""Advice, replays, tryouts and collected games agree with the commands."""

import csv
import io
import json
import re
import shlex
import shutil
import zipfile
from urllib.parse import urlencode

import numpy as np
import polars as pl
import pytest

import pipeline
from sim.rules import square_name
from tests.support import QUICK, ROOT
from tests.web.serving import CLASSIC, POND, Server, squares, write

pytestmark = pytest.mark.slow


def test_advice_refuses_what_can_t_be_true_and_counts_as_advise_does(server, folder):
    empty = server.advice("house")
    assert server.ask(f"/advice/{empty['id']}/undo", {"step": 0}).body["refusal"] == "There is no shot to take back."
    game = server.advice("house", ("A2", "miss"), ("B1", "miss"), ("E5", "hit"))
    for square, answer, words in [("A1", "hit", "can't be true"), ("K1", "miss", "off the board"), ("F5", "?", "one")]:
        status, body = server.hear(game, (square, answer))
        assert (status, words in body["refusal"], server.ok(f"/advice/{game['id']}")) == (422, True, game)
    (folder / "game.csv").write_text("A2 miss\nB1 miss\nE5 hit\n")
    chances = pipeline.advise("position=game.csv", "rules=house", "tracking.enabled=false").tables["advice"]["chance"]
    shown = np.ravel(server.ok(f"/games/{game['id']}/1/yours/chances?after=3")["percents"])
    assert np.abs(shown.astype(float) - 100 * chances.to_numpy()).max() <= 0.5


@pytest.mark.parametrize("rules", ["hasbro", "house", "silent", "sea_battle"])
def test_every_answer_of_a_real_game_has_its_button(server, rules):
    ships = server.ok("/fleets/roll", {"rules": rules})["ships"]
    game = server.advice(rules)
    for number, ship in enumerate(ships):
        for k in range(ship["length"]):
            mark = "sunk" if k == ship["length"] - 1 and rules != "silent" else "hit"
            buttons = game["answers"][-1]
            (answer,) = [each["answer"] for each in buttons if each["mark"] == mark and each["ship"] in (None, number)]
            square = square_name((ship["row"] + k * ship["vertical"], ship["column"] + k * (not ship["vertical"])))
            game = server.hear(game, (square, answer)).body
    assert game["over"]
    assert not server.ok(f"/advice/{game['id']}/undo", {"step": game["step"]})["over"]


@pytest.mark.usefixtures("no_figures")
def test_replays_are_the_stored_games(server, monkeypatch):
    monkeypatch.chdir(server.folder)
    people = f"placement.path={ROOT / 'conf/placement/example.csv'}"
    grids = {
        "weighted (exponent=2.5) against avoid (bans=4)": ("exponent=2.5", "placement=avoid", "placement.bans=4"),
        "density against file (2 layouts)": ("strategy=density", "placement=file", people),
        "learner against watcher, seed=3, series=4": ("strategy=learner", "placement=watcher", "series=4", "seed=3"),
        "rows against edges, rules=pond": ("strategy=rows", "placement=edges", "rules=pond"),
    }
    for label, keys in grids.items():
        pipeline.sweep(*keys, *QUICK, games=40)
        (id,) = [each["id"] for each in server.ok("/cells")["cells"] if each["label"] == label]
        for game in (7, "longest"):
            rows, found = pipeline.shots(*keys, game=game), server.ok(f"/cells/{id}/{game}?beside=density")
            assert list(map(square_name, squares(found["hunts"][0]["shots"]))) == rows["square"].to_list()
            hits = [
                {tuple(shot["square"]) for shot in each["shots"] if shot["mark"] != "miss"} for each in found["hunts"]
            ]
            assert hits[0] == hits[-1]
        heat = server.ok(f"/cells/{id}/{found['game']}/heat?after=3&beside=density&code={found['code']}")
        assert np.array(heat["shades"][-1])[squares(found["hunts"][-1]["shots"])[3]] == 1
    assert "from 0 to 39" in server.ask(f"/cells/{id}/40").body["refusal"]


@pytest.mark.usefixtures("no_figures")
def test_a_layout_costs_what_a_sweep_of_its_file_finds(server, command, folder):
    keys = urlencode({"rules": "hasbro", "layout": CLASSIC})
    (folder / "layout.csv").write_bytes(server.ok(f"/fleets/layout.csv?{keys}"))
    offered = shlex.split(server.ok("/fleets/plan?rules=hasbro")["command"])[3:]
    assert offered[1] == "strategy=posterior,density,weighted,robust,breaks,held,rows"
    assert command(offered[0], "strategy=density", *offered[2:], *QUICK, "games=4000", "out=out").status == 0
    mean, se = pl.read_csv("out/summary.csv").filter(strategy="density").select("mean", "se").row(0)
    found = server.ok(f"/fleets/cost?{keys}&strategy=density")
    assert abs(found["mean"] - mean) < 4 * np.hypot(se, found["margin"] / 2)
    assert found["gain"][0] < found["mean"] - found["usual"] < found["gain"][1]
    assert (found["easier"] > found["harder"]) == (found["mean"] > found["usual"])
    # To random fire all layouts are alike, and cost 17 * 101 / 18.
    blind = server.ok(f"/fleets/cost?{keys}&strategy=random")
    assert abs(blind["mean"] - 17 * 101 / 18) < 2 * blind["margin"]
    assert blind["too_close"] > 4 * (blind["easier"] + blind["harder"])


@pytest.mark.usefixtures("no_figures")
def test_collected_games_go_through_the_pipeline_under_any_names(command, folder):
    write(folder, {"conf/rules/pond.yaml": POND})
    names = ["=1+1", 'O"Neil; x,y', "# Zoë 李 👩\u200d🚀 می\u200cرود", "", "", "<b>A1-A3</b>"]
    layouts = [f"A{k}-C{k} E1-E2" for k in range(1, 7)]
    with Server(folder) as server:
        for name, layout in zip(names, layouts, strict=True):
            last = server.play_out(server.match(layout, player=name, rules="pond", strategy="random"))
        server.match("A1-A3 B1-B2", rules="pond", strategy="random")
        server.kept("0" * 16).write_text("{")
        listing = server.ok("/collection")
        zipfile.ZipFile(io.BytesIO(server.ok("/collection/games.zip"))).extractall("all")
        ((file,), (fault,)) = listing["files"], listing["faults"]
        (folder / file["name"]).write_bytes(server.ok(f"/collection/{file['name']}"))
    assert "damaged" in fault and len(listing["unfinished"]) == 1
    done = command(*shlex.split(file["command"])[3:], *QUICK, "games=600", "out=out")
    assert (done.status, "warning" in done.err) == (0, False), done.err
    (record,) = folder.glob("results/games/**/cell.json")
    assert json.loads(record.read_text())["identity"]["placement"]["settings"]["layouts"].splitlines() == layouts
    assert set(pl.read_csv("out/layouts.csv")["layout"]) == {
        f"{k} {name or 'anonymous'}" for k, name in enumerate(names, 1)
    }
    index = list(csv.DictReader((folder / "all/games.csv").read_text("utf-8-sig").splitlines()))
    assert not any(text.startswith(tuple("=+-@")) for row in index for text in row.values())
    for side in ("yours", "theirs"):
        keys = (f"position=all/shots/6-{side}.csv", "grade=true", "strategy=random", *index[-1]["rules"].split())
        graded = pipeline.advise(*keys, "tracking.enabled=false").tables["grades"]
        assert graded["shot"].to_list() == list(map(square_name, squares(last["game"]["hunts"][side]["shots"])))


@pytest.mark.usefixtures("no_figures")
def test_collected_fleets_count_for_their_players_and_only_if_placed_by_hand(command, folder):
    def play(player, layout, by_hand):
        match = server.ok("/matches", {"strategy": "random", "rules": "pond", "player": player})
        server.play_out(server.move(match, "fleet", layout=layout, by_hand=by_hand))

    def swept(name):
        (file,) = [each for each in server.ok("/collection")["files"] if each["rules_name"] == name]
        (folder / file["name"]).write_bytes(server.ok(f"/collection/{file['name']}"))
        out = command(*shlex.split(file["command"])[3:], *QUICK, "games=300").out
        return (
            file["layouts"],
            file["owned"],
            set(re.findall(r"different people, and these layouts count as (\d+)", " ".join(out.split()))),
        )

    write(folder, {"conf/rules/pond.yaml": POND})
    shutil.copytree(ROOT / "tests/stores/collection-1", folder / "results/web")
    layouts = [f"A{k}-C{k} {row}1-{row}2" for k in range(1, 7) for row in "DE"]
    players = [("Ada", True), ("ada", True), ("Bo", True), ("", True), ("Cy", False), ("Di", None)] * 2
    with Server(folder) as server:
        for layout, (player, by_hand) in zip(layouts, players, strict=True):
            play(player, layout, by_hand)
        assert swept("pond") == (12, 6, {"2"})
        assert swept("hasbro")[1:] == (0, {"0"})


@pytest.mark.usefixtures("no_figures")
def test_each_collected_game_has_a_command_for_its_own_file_and_rules(server, command, folder):
    played = [server.play_out(server.match("A1-A3 C1-C2", strategy="random", rules="pond"))]
    played.append(server.play_out(server.match(strategy="random", rules="silent")))
    listed = {each["id"]: each for each in server.ok("/collection")["games"]}
    everything = zipfile.ZipFile(io.BytesIO(server.ok("/collection/games.zip")))
    for match in played:
        name, shots = listed[match["id"]]["files"]["yours"], match["game"]["hunts"]["yours"]["shots"]
        (folder / name).write_bytes(content := server.ok(f"/games/{match['id']}/1/yours/shots.csv"))
        assert everything.read(f"shots/{name}") == content
        arguments = shlex.split(listed[match["id"]]["command"])[3:]
        assert command(*arguments, "strategy=random", "tracking.enabled=false", f"out=of-{name}").status == 0
        assert pl.read_csv(f"of-{name}/grades.csv").height == len(shots)
