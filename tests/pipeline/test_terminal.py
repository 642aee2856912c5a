import os
import re
import signal
from functools import partial

import pexpect
import pytest

from sim.rules import Rules, square_name
from tests.support import PIPELINE, QUICK, stored_games

pytestmark = pytest.mark.usefixtures("no_figures")


def terminal(folder, *arguments):
    program, *rest = PIPELINE
    environment = os.environ | {"TERM": "xterm-256color"}
    hang_up = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # Under nohup, it would be ignored.
    options = {"cwd": folder, "env": environment, "preexec_fn": hang_up}
    return pexpect.spawn(program, [*rest, *arguments], encoding="utf-8", timeout=200, **options)


@pytest.mark.parametrize(("pick", "choose"), [("longest", max), ("shortest", min), ("17", lambda games: games[17])])
def test_replay_shows_the_stored_game(command, pick, choose):
    assert command("sweep", "placement=avoid", "games=500", *QUICK).status == 0
    (games,) = stored_games("results/games").values()
    status, out, _ = command("replay", "placement=avoid", f"game={pick}")
    calls = re.findall(r"Shot \d+: (\w+)\. (.*)", out)
    assert status == 0
    assert len(calls) == len({square for square, _ in calls}) == choose(games)
    assert [sum(word in answer for _, answer in calls) for word in ("Hit.", "Sunk!")] == [17, 5]
    assert "[9]" in out
    assert command("replay", "placement=avoid", "game=500").status == 2


@pytest.mark.slow
def test_a_whole_game_in_a_real_terminal(folder):
    game = terminal(folder, "play", "strategy=weighted", "seed=4")
    script = [
        ("by hand", "h"),
        ("Carrier, length 5", "A1 B2"),
        ("is diagonal", "a5 a1"),
        ("Battleship, length 4", "A3 D3"),
        ("overlaps Carrier", "B1 B4"),
        ("Destroyer, length 3", "undo"),
        ("Battleship, length 4", "C-1 to C-4"),
        ("Destroyer, length 3", "E1-E3"),
        ("Submarine, length 3", "G1 G3"),
        ("Patrol Boat, length 2", "J9 J10"),
        ("Your shot: ", "banana"),
        ("is not a square", "K1"),
        ("off the board", "a-1"),
        ("weighted calls", "A1"),
    ]
    game.logfile_read = transcript = open(folder / "transcript", "w+")  # noqa: SIM115
    for prompt, reply in script:
        game.expect_exact(prompt)
        game.sendline(reply)
    game.expect_exact("already called A1")
    for square in Rules().squares()[1:]:
        if game.expect(["Your shot: ", r"wins?, in \d+ shots"]):
            break
        game.sendline(square_name(square))
    game.expect(pexpect.EOF)
    assert game.wait() == 0
    transcript.seek(0)
    text = transcript.read()
    transcript.close()
    assert "Hit. Destroyer." in text
    assert text.count("Sunk!") >= 5
    assert len(re.findall(r"\n[A-J]\d+: ", text)) == text.count("weighted calls")  # No mistake cost a turn.


def test_ctrl_c_ends_a_conversation_and_keeps_its_shots(folder):
    game = terminal(folder, "advise", "strategy=random", "rules.rows=6", "out=game")
    game.expect_exact("Shot 1 [")
    game.sendline("A1 miss")
    game.expect_exact("Shot 2 [")
    game.sendintr()
    game.expect(pexpect.EOF)
    assert game.wait() == 130
    assert (folder / "game/shots.csv").read_text() == "shot,answer,ship\nA1,miss,\n"


def test_salvo_volleys_shrink_as_ships_are_lost(command, monkeypatch):
    replies = iter(["r", *map(square_name, Rules().squares())])
    monkeypatch.setattr("builtins.input", lambda prompt: print(prompt) or next(replies))
    status, out, _ = command("play", "salvo=true", "seed=1")
    assert (status, "weighted wins" in out) == (0, True)
    lost = 0
    for line in out.splitlines():
        lost += line.startswith("weighted calls") and line.endswith("Sunk!")
        if line.startswith("Your shot "):
            assert line.endswith(f"of {5 - lost}: ")
    assert len(set(re.findall(r"of (\d): ", out))) > 2


@pytest.mark.slow
def test_a_terminal_gets_a_live_progress_bar(folder):
    sweep = terminal(folder, "sweep", "games=300000", *QUICK)
    sweep.expect(r"\x1b\[.*%.* a second, \d:\d\d:\d\d left")
    sweep.expect(pexpect.EOF)
    assert sweep.wait() == 0
