"""The server follows the user's files as they are edited."""

import os

import pytest

import pipeline
from sim.rules import square_name
from tests.support import QUICK, install_examples, run_process
from tests.web.serving import POND, Server, squares, write

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_figures")]

KEYS = ("strategy=mine", "placement=random", "rules=pond")
ALONG_ROWS = "def choose(view):\n    return divmod(len(view.history), 6)\n"
BACKWARDS = "def choose(view):\n    return divmod(29 - len(view.history), 6)\n"


def test_a_replay_is_the_game_of_the_strategy_as_it_is_now(folder):
    def replayed():
        found = server.ok(f"/cells/{id}/3")
        shots = list(map(square_name, squares(found["hunts"][0]["shots"])))
        assert shots == pipeline.shots(*KEYS, game=3)["square"].to_list()
        return shots[0], f"/cells/{id}/3/heat?after=0&code={found['code']}"

    write(folder, {"conf/rules/pond.yaml": POND, "conf/strategy/mine.yaml": "compiled: false\n"})
    write(folder, {"conf/strategy/mine.py": ALONG_ROWS})
    pipeline.sweep(*KEYS, *QUICK, games=10)
    with Server(folder) as server:
        (id,) = [each["id"] for each in server.ok("/cells")["cells"]]
        first, old_heat = replayed()
        assert (first, server.ok(old_heat)["shades"][0][0][0]) == ("A1", 1)

        write(folder, {"conf/strategy/mine.py": BACKWARDS})
        assert "can't replay" in server.ask(f"/cells/{id}/3").body["refusal"]
        match = server.match("A1-A3 C1-C2", strategy="mine", rules="pond")
        match = server.move(server.move(match, "shot", square="A1"), "reply")
        assert squares(match["game"]["hunts"]["theirs"]["shots"]) == [(4, 5)]

        pipeline.sweep(*KEYS, *QUICK, games=10)
        first, new_heat = replayed()
        assert (first, server.ok(new_heat)["shades"][0][4][5]) == ("E6", 1)
        assert "played again" in server.ask(old_heat).body["refusal"]

        write(folder, {"conf/strategy/mine.py": ALONG_ROWS, "conf/rules/lake.yaml": POND})
        assert replayed()[0] == "A1"
        assert "lake" in [each["name"] for each in server.ok("/menu")["rules"]]


def test_so_it_is_when_only_a_helper_has_changed(folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(folder / "library"), prepend=os.pathsep)
    (folder / "library").mkdir()
    write(folder, {"conf/rules/pond.yaml": POND, "conf/strategy/mine.yaml": "compiled: false\n"})
    write(folder, {"conf/strategy/mine.py": "from helper import choose\n"})
    with Server(folder) as server:
        id = None
        for helper, first in [(ALONG_ROWS, (0, 0)), (BACKWARDS, (4, 5))]:
            write(folder, {"library/helper.py": helper})
            assert run_process("sweep", *KEYS, *QUICK, "games=10", cwd=folder).status == 0
            id = id or server.ok("/cells")["cells"][0]["id"]
            assert squares(server.ok(f"/cells/{id}/3")["hunts"][0]["shots"])[0] == first


def test_a_program_plays_a_match_advises_and_is_replayed(folder):
    install_examples(folder)
    placer = "while read -r word rest; do if [ $word = place ]; then echo B1-B3 D1-D2; fi; done"
    write(folder, {"conf/rules/pond.yaml": POND, "conf/placement/fixed.sh": placer})
    write(folder, {"conf/placement/fixed.yaml": "command: [sh, fixed.sh]"})
    keys = "strategy=in_c", "placement=random", "rules=pond"
    pipeline.sweep(*keys, *QUICK, games=10)
    with Server(folder) as server:
        match = server.play_out(server.match("E1-E3 A5-A6", strategy="in_c", placement="fixed", rules="pond", games=2))
        match = server.play_out(server.move(match, "fleet", layout="E1-E3 A5-A6"))
        assert len(match["results"]) == 2
        advice = server.advice("pond", ("C3", "hit"), strategy="in_c")
        assert server.ok(f"/advice/{advice['id']}/aim")["square"] == [2, 3]
        (id,) = [each["id"] for each in server.ok("/cells")["cells"]]
        shots = squares(server.ok(f"/cells/{id}/3")["hunts"][0]["shots"])
        assert list(map(square_name, shots)) == pipeline.shots(*keys, game=3)["square"].to_list()
