"""`play` and `replay` under the variants of the game."""

import re
from pathlib import Path

import pytest

from tests.series.tools import write_own
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("no_figures")

POND = "rules.rows=3", "rules.columns=4", "rules.fleet=[2,2]"
HIDDEN = "placement=hardest", "placement.layout=A1-A2 C3-C4"
BY_HAND = "h", "C1 C2", "B3 B4"
CLUMSY = "def choose(view):\n    return (0, 0)\n"


@pytest.fixture
def play(command, monkeypatch):
    """Plays on the pond, and returns all that was printed and typed but the boards, and then the boards."""

    def run(replies, *keys):
        left = iter([*BY_HAND, *replies, "quit"])
        monkeypatch.setattr("builtins.input", lambda prompt: print(prompt + (reply := next(left))) or reply)
        done = command("play", "strategy=random", *POND, *HIDDEN, "seed=1", "out=game", *keys)
        assert done.status == 0, done.err
        lines = done.out.splitlines()
        boards = [line for line in lines if re.match(r"[A-C] |  |Your (shots|fleet)|$", line)]
        return [line for line in lines if line not in boards], boards

    return run


def test_a_blind_volley_is_answered_only_once_it_is_whole(play):
    replies = "A1 A2 B1", "A1, a1", "B2", "undo", "a 1", "", "A-2", "C3;C4"
    said, _ = play(replies, "salvo=blind", "again=true")
    start = said.index("Your volley, shot 1 of 2: A1 A2 B1")
    assert said[start + 1 : start + 15] == [
        "This volley has room for 2 more shots, and you called 3. Nothing on that line was taken.",
        "Your volley, shot 1 of 2: A1, a1",
        "You have already called A1. Call another. Nothing on that line was taken.",
        "Your volley, shot 1 of 2: B2",
        "Your volley, shot 2 of 2: undo",
        "Your volley, shot 1 of 2: a 1",
        "Your volley, shot 2 of 2: ",
        "Your volley, shot 2 of 2: A-2",
        "A1: Hit. Ship 1.",
        "A2: Hit. Ship 1. Sunk!",
        "You fire again.",
        "Your volley, shot 1 of 2: C3;C4",
        "C3: Hit. Ship 2.",
        "C4: Hit. Ship 2. Sunk!",
    ]
    assert "The log has no volleys" in said[-2]
    assert said[-1].startswith("You win, in 4 shots.")


def test_a_hit_earns_a_shot_and_a_miss_does_not(play):
    said, _ = play(["A1", "B1"], "again=true")
    start = said.index("A1: Hit. Ship 1.")
    assert said[start + 1 : start + 4] == ["You fire again.", "Your shot: B1", "B1: Miss."]
    assert said[start + 4].startswith("random calls")


def test_wasted_shots_use_up_the_limit_and_are_not_logged(play):
    said, boards = play(["A1", "A1", "banana"], "rules.shot_limit=3", "rules.bad_shots=wasted")
    assert re.findall(r"You have (\d) shots? left", "\n".join(said)) == ["3", "2", "1"]
    assert said.count("You call no new square: Wasted.") == 2
    assert said[-1].startswith("Both sides are out of shots, so it is a draw.")
    assert boards[-3].startswith("A  X  #")
    assert Path("game/yours.csv").read_text() == "shot,answer,ship\nA1,hit,Ship 1\n"


@pytest.mark.parametrize(
    ("feedback", "answer", "row"),
    [("shown", "Hit. Ship 1. Sunk! It lay at A1-A2.", "A  *  *  ."), ("unnamed", "Hit. Sunk!", "A  X  X  .")],
)
def test_the_board_shows_what_the_feedback_tells(play, feedback, answer, row):
    said, boards = play(["A1", "A2"], f"rules.feedback={feedback}", "again=true")
    assert f"A2: {answer}" in said
    assert [line[:10] for line in boards if line][-3:] == [row, "B  .  .  .", "C  .  .  ."]


def test_replay_of_a_blind_duel_names_volleys_and_draws(command):
    keys = "a=random", "b=random", *POND, "salvo=blind", "again=true", "rules.shot_limit=3"
    assert command("duel", *keys, "games=4", *QUICK).status == 0
    out = command("replay", *keys, "game=0").out
    assert "both run out of shots, which is a draw" in out
    volleys = re.findall(r"shot (\d) of a blind volley of (\d)", out)
    assert sorted(volleys) == [("1", "1")] * 2 + [("1", "2")] * 2 + [("2", "2")] * 2


@pytest.mark.slow
def test_replay_shows_wasted_shots_and_a_game_that_stops_short(command):
    write_own("strategy", "clumsy", CLUMSY)
    keys = *POND, "rules.bad_shots=wasted", "rules.shot_limit=3"
    solo, duel = ("strategy=clumsy", *HIDDEN, *keys), ("a=clumsy", "b=random", *keys)
    assert command("sweep", *solo, "games=2", *QUICK).status == command("duel", *duel, "games=2", *QUICK).status == 0
    out = command("replay", *solo, "game=1").out
    assert re.findall(r"Shot \d: (.*)", out) == ["A1. Hit. Ship 1.", *["no new square. Wasted."] * 2]
    assert out.endswith("The shots have run out, with 2 ships afloat.\n")
    assert command("replay", *duel, "game=1").out.count("a (clumsy) calls no new square. Wasted.") == 2
