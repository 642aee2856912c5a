"""The server, asked directly."""

import csv
import io
import json
import shlex
import signal
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import numpy as np
import polars as pl
import psutil
import pytest

import pipeline
from pipeline.browser.guard import MOST_BYTES
from pipeline.config.request import read_request
from pipeline.run import players
from sim.engine.layouts import encode
from sim.engine.past import Past, PastGame
from sim.rules import STRIDE, square_name
from tests.support import QUICK, ROOT, run_process
from tests.web.serving import CLASSIC, POND, Server, write

pytestmark = pytest.mark.slow

IN_ROWS = """
class Shooter:
    def choose(self, view):
        {before}
        return divmod(len(view.history), view.rules.columns)
"""
OWN = {
    "rows": "pass",
    "breaks": "len(view.history) < 10 or self.missing",
    "held": "import os, time; [time.sleep(0.05) for _ in iter(lambda: os.path.exists('go'), True)]",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    write(folder, {"conf/rules/pond.yaml": POND, "conf/strategy/torn.yaml": "a: [", "secret.txt": "secret"})
    for name, before in OWN.items():
        code = IN_ROWS.format(before=before)
        write(folder, {f"conf/strategy/{name}.py": code, f"conf/strategy/{name}.yaml": "compiled: false\n"})
    with Server(folder, "time_limit=600") as running:
        yield running


def squares(shots):
    return [tuple(shot["square"]) for shot in shots]


def test_the_opponent_fires_as_it_does_in_a_sweep_and_remembers(server):
    match, past = server.match(strategy="learner", games=3), []
    seed = json.loads(server.kept(match["id"]).read_text())["seed"]
    cell = read_request("sweep", ["strategy=learner", "placement=random", "series=3", f"seed={seed}"]).cell()
    hunt, layout = players.strategy_of(cell.strategy, cell.rules).hunter(1), cell.rules.parse_layout(CLASSIC)
    for number in range(3):
        assert match["game"]["turn"] == ("yours", "theirs")[number % 2]
        fired = squares((match := server.play_out(match))["game"]["shots"]["theirs"])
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
    other = "A1-E1 A3-D3 H8-J8 H6-J6 J1-J2" if rules == "hasbro" else "C1-C5 H1-H4 A1-A3 J1-J3 G9-G10"
    seen = []
    for theirs in (CLASSIC, other):
        start["games"][0]["fleets"]["theirs"] = theirs
        server.kept(id).write_text(json.dumps(start))
        said = [match := {"id": id, "step": start["step"]}]
        for square in ("A1", "F6"):
            said += [match := server.move(match, "shot", square=square), match := server.move(match, "reply")]
        everything = zipfile.ZipFile(io.BytesIO(server.ok("/collection/games.zip")))
        seen.append([*said, *map(server.ask, paths), *map(everything.read, everything.namelist())])
    assert seen[0] == seen[1]
    assert str(start["seed"]) not in str(seen)
    assert server.play_out(match)["game"]["fleets"].keys() == {"yours", "theirs"}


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
    for square, words in [("F1", "off the board"), ("", "not a cell"), (7, "square"), ("A" * 9, "square")]:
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
    ("path", "body", "headers", "status"),
    [
        ("/", None, {"host": "example.com"}, 421),
        ("/api/menu", None, {"host": "127.0.0.1:1"}, 421),
        ("/api/fleets/roll", {"rules": "pond"}, {"origin": "http://example.com"}, 403),
        ("/api/fleets/roll", {"rules": "pond"}, {"origin": "null"}, 403),
        ("/api/collection", None, {"sec-fetch-site": "same-site"}, 403),
        ("/api/fleets/roll", {"rules": "pond"}, {"content-type": "text/plain"}, 415),
        ("/api/fleets/roll", {"rules": "x" * MOST_BYTES}, {}, 413),
        ("/api/fleets/roll", iter([b"{}"]), {}, 411),
        ("/api/fleets/roll", "{", {}, 422),
        ("/api/fleets/roll", "[" * 4000, {}, 400),
        ("/api/fleets/roll", '{"rules": "\\ud800"}', {}, 422),
        ("/files/../../../secret.txt", None, {}, 404),
        ("/files/%2e%2e/app.py", None, {}, 404),
        ("/api/collection/secret.txt", None, {}, 404),
        ("/api/matches/0123456789abcdef", None, {}, 404),
        ("/api/matches/..", None, {}, 422),
        ("/api/cells/c0123456789abcdef/0", None, {}, 404),
        ("/docs", None, {}, 404),
    ],
)
def test_strangers_and_nonsense_are_refused_in_words(server, path, body, headers, status):
    answered = server.send(path, body, headers)
    assert (answered.status, list(answered.body)) == (status, ["refusal"])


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


def test_it_listens_on_loopback_alone_and_a_taken_port_is_named(server):
    listening = [each.laddr for each in psutil.Process(server.process.pid).net_connections() if not each.raddr]
    assert listening == [("127.0.0.1", server.port)]
    assert server.send("/", headers={"host": f"localhost:{server.port}", "sec-fetch-site": "cross-site"}).status == 200
    done = run_process("web", f"port={server.port}", cwd=server.folder)
    assert (done.status, "Choose another" in done.err) == (2, True)


def test_a_strategy_that_is_stuck_or_fails_holds_up_no_other(server):
    held = server.ok("/matches", {"strategy": "held", "rules": "pond"})
    fleet = f"/api/matches/{held['id']}/fleet", {"step": 0, "layout": "A1-A3 C1-C2"}
    assert "Waiting for held" in server.send(*fleet).body["waiting"]

    ours, own = (
        server.play_out(server.match("A1-A3 C1-C2", strategy=each, rules="pond")) for each in ("random", "rows")
    )
    assert squares(own["game"]["shots"]["theirs"])[:3] == [(0, 0), (0, 1), (0, 2)]
    assert server.ok(f"/games/{ours['id']}/1/yours/grades")["grades"]
    broken = server.ok("/matches", {"strategy": "breaks", "rules": "hasbro"})
    status, body = server.ask(f"/matches/{broken['id']}/fleet", {"step": 0, "layout": CLASSIC})
    assert (status, "breaks.py" in body["refusal"], "AttributeError" in body["refusal"]) == (422, True, True)

    assert server.send(*fleet).status == 202
    (server.folder / "go").touch()
    assert server.move(held, "fleet", layout="A1-A3 C1-C2")["game"]["turn"] == "yours"


def test_a_lane_that_dies_is_started_again(server):
    match = server.move(server.match(), "shot", square="A1")
    for lane in psutil.Process(server.process.pid).children():
        lane.kill()
    server.ask(f"/matches/{match['id']}/thoughts")
    assert len(server.move(match, "reply")["game"]["shots"]["theirs"]) == 1


def test_advice_refuses_what_can_t_be_true_and_counts_as_advise_does(server, folder):
    game = server.ok("/advice", {"strategy": "density", "rules": "house"})
    path = f"/advice/{game['id']}"
    assert server.ask(f"{path}/undo", {"step": 0}).body["refusal"] == "There is no shot to take back."
    for square, answer in [("A2", "miss"), ("B1", "miss"), ("E5", "hit")]:
        game = server.ok(f"{path}/answer", {"step": game["step"], "square": square, "answer": answer})
    for square, answer, words in [("A1", "hit", "can't be true"), ("E5", "miss", "called before"), ("F5", "?", "one")]:
        status, body = server.ask(f"{path}/answer", {"step": game["step"], "square": square, "answer": answer})
        assert (status, words in body["refusal"], server.ok(path)) == (422, True, game)
    (folder / "game.csv").write_text("A2 miss\nB1 miss\nE5 hit\n")
    chances = pipeline.advise("position=game.csv", "rules=house", "tracking.enabled=false").tables["advice"]["chance"]
    shown = np.ravel(server.ok(f"/games/{game['id']}/1/yours/chances?after=3")["percents"])
    assert np.abs(shown.astype(float) - 100 * chances.to_numpy()).max() <= 0.5


@pytest.mark.parametrize("rules", ["hasbro", "house", "silent", "sea_battle"])
def test_every_answer_of_a_real_game_has_its_button(server, rules):
    ships = server.ok("/fleets/roll", {"rules": rules})["ships"]
    game = server.ok("/advice", {"strategy": "random", "rules": rules})
    for ship, about in zip(ships, game["rules"]["ships"], strict=True):
        for k in range(ship["length"]):
            word = "Sunk" if k == ship["length"] - 1 and rules != "silent" else "Hit"
            (answer,) = [
                each["answer"] for each in game["answers"] if each["label"] in (word, f"{word}: {about['name']}")
            ]
            square = square_name((ship["row"] + k * ship["vertical"], ship["column"] + k * (not ship["vertical"])))
            game = server.ok(f"/advice/{game['id']}/answer", {"step": game["step"], "square": square, "answer": answer})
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
        "rows against ring, rules=pond": ("strategy=rows", "placement=ring", "rules=pond"),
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
        heat = server.ok(f"/cells/{id}/{found['game']}/heat?after=3&beside=density")["shades"][-1]
        assert np.array(heat)[squares(found["hunts"][-1]["shots"])[3]] == 1
    assert "from 0 to 39" in server.ask(f"/cells/{id}/40").body["refusal"]


@pytest.mark.usefixtures("no_figures")
def test_a_layout_costs_what_a_sweep_of_its_file_finds(server, command, folder):
    keys = urlencode({"rules": "hasbro", "layout": CLASSIC})
    (folder / "layout.csv").write_bytes(server.ok(f"/fleets/layout.csv?{keys}"))
    assert (
        command(
            *shlex.split(server.ok("/fleets/command?rules=hasbro")["command"])[3:], *QUICK, "games=4000", "out=out"
        ).status
        == 0
    )
    mean, se = pl.read_csv("out/summary.csv").filter(strategy="density").select("mean", "se").row(0)
    found = server.ok(f"/fleets/cost?{keys}&strategy=density")
    assert abs(found["mean"] - mean) < 4 * np.hypot(se, found["margin"] / 2)
    assert found["at_least"] <= sum(each < found["mean"] for each in found["others"]) <= found["at_most"]
    # To random fire all layouts are alike, and cost 17 * 101 / 18.
    blind = server.ok(f"/fleets/cost?{keys}&strategy=random")
    assert abs(blind["mean"] - 17 * 101 / 18) < 2 * blind["margin"]
    assert blind["at_most"] - blind["at_least"] > 0.8 * len(blind["others"])


@pytest.mark.usefixtures("no_figures")
def test_collected_games_go_through_the_pipeline_under_any_names(command, folder):
    write(folder, {"conf/rules/pond.yaml": POND})
    names = ["=1+1", 'O"Neil; x,y', "# Zoë 李", "", "", "<b>A1-A3</b>"]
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
        assert graded["shot"].to_list() == list(map(square_name, squares(last["game"]["shots"][side])))


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_server_leaves_nothing_running_and_its_game_goes_on(folder, how, status):
    with Server(folder) as server:
        match = server.move(server.match(), "shot", square="A1")
        lanes = psutil.Process(server.process.pid).children(recursive=True)
        assert server.stop(how) == status
        deadline = time.monotonic() + 20
        while (left := [each for each in lanes if _is_at_work(each)]) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert lanes and not left
    with server:
        assert server.ok(f"/matches/{match['id']}") == match
        assert server.move(match, "reply")["game"]["turn"] == "yours"


def _is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
