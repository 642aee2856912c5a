"""A person's game is on disk as it goes, and neither it nor a command's own input is ever replaced."""

import hashlib
import json
import re
import signal
from pathlib import Path

import pexpect
import pytest

from pipeline.output.records.ownership import sealed
from tests.pipeline.test_advise import LINE, UNTRACKED, typing
from tests.pipeline.test_record import LAYOUTS, SMALL, everything, write
from tests.pipeline.test_terminal import terminal
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("no_figures")

SWEEP = ("sweep", *SMALL, *QUICK)
GAMES = {
    "yours.csv": (("play", *LINE), ("r", "A1")),
    "yours-1.csv": (("play", "series=2", *LINE), ("r", "A1")),
    "shots.csv": (("advise", *LINE), ("A1 miss",)),
}


def close(game, how):
    """SIGHUP is what closing the terminal sends."""
    game.kill(how)
    game.expect(pexpect.EOF)
    game.close()
    assert game.signalstatus == how


def write_record(command, files):
    """A folder `g`, with a record of format 1."""
    listed = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in files.items()}
    manifest = sealed({"record": {"format": 1, "command": command, "files": listed}}).decode()
    write({f"g/{name}": text for name, text in (files | {"config.json": manifest}).items()})


def assert_whole(folder):
    listed = json.loads((folder / "config.json").read_text())["record"]["files"]
    on_disk = {name: hashlib.sha256(content).hexdigest() for name, content in everything(folder).items()}
    assert {name: on_disk[name] for name in on_disk.keys() - {"config.json"}} == listed


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGKILL])
def test_advice_is_kept_when_the_terminal_goes(folder, how):
    game = terminal(folder, "advise", "strategy=random", "rules.rows=6")
    for shot, reply in [(1, "A1 miss"), (2, "B2 miss"), (3, "undo"), (2, "C3 hit carrier")]:
        game.expect_exact(f"Shot {shot} [")
        game.sendline(reply)
    game.expect_exact("C3: Hit")
    close(game, how)
    (saved,) = folder.glob("results/*")
    assert (saved / "shots.csv").read_text() == "shot,answer,ship\nA1,miss,\nC3,hit,Carrier\n"
    assert_whole(saved)


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGKILL])
def test_a_match_is_kept_when_the_terminal_goes(folder, how):
    game, calls = terminal(folder, "play", "strategy=random", "out=g"), []
    game.expect_exact("by hand")
    game.sendline("r")
    for square in ("A1", "B2", "C3"):
        game.expect_exact("Your shot: ")
        game.sendline(square)
        game.expect(r"random calls (\w+):")
        calls.append(game.match[1])
    close(game, how)
    for name, squares in {"yours": ["A1", "B2", "C3"], "theirs": calls}.items():
        assert re.findall(r"\n(\w+),", Path(f"g/{name}.csv").read_text()) == squares
    assert_whole(folder / "g")


@pytest.mark.parametrize("log", GAMES)
def test_no_command_replaces_a_game(command, monkeypatch, log):
    keys, replies = GAMES[log]
    typing(monkeypatch, *replies)
    assert command(*keys, "out=g").status == 0
    before = everything(".")
    grading = ("advise", f"position=g/{log}", *LINE, UNTRACKED)
    for later in (grading, SWEEP, ("duel", *QUICK), ("play",), ("advise",)):
        status, _, err = command(*later, "out=g")
        assert (status, "g holds a game that somebody played" in err) == (2, True), later
    assert everything(".") == before
    assert command(*grading, "out=g/grades").status == 0
    assert before.items() <= everything(".").items()


def test_nor_one_that_an_earlier_release_saved(command):
    write_record("advise", {"shots.csv": "shot,answer,ship\nA1,miss,\n"})
    assert "somebody played" in command(*SWEEP, "out=g").err
    Path("g/shots.csv").rename("kept.csv")
    assert command(*SWEEP, "out=g").status == 0


def test_nor_one_that_was_saved_there_while_the_command_ran(command, monkeypatch):
    def reply(prompt):
        if not Path("g").exists():
            typing(monkeypatch, "A2 miss")
            command("advise", *LINE, "out=g")
            typing(monkeypatch)
        return "A1 miss"

    monkeypatch.setattr("builtins.input", reply)
    assert command("advise", *LINE, "out=g").status == 0
    (later,) = Path("g").glob("advise-*/shots.csv")
    assert [path.read_text().split()[1] for path in (Path("g/shots.csv"), later)] == ["A2,miss,", "A1,miss,"]


def test_shots_that_could_not_be_saved_at_the_time_are_saved_with_the_next(command, monkeypatch):
    def replies():
        yield "A1 miss"
        Path("g").rename("aside")
        Path("g").write_text("In the way.")
        yield "A2 miss"
        Path("g").unlink()
        Path("aside").rename("g")
        yield from ("A3 miss", "quit")

    lines = replies()
    monkeypatch.setattr("builtins.input", lambda prompt: next(lines))
    status, out, err = command("advise", *LINE, "out=g")
    assert (status, err.count("can't be saved"), "Saved in g" in out) == (0, 1, True)
    assert Path("g/shots.csv").read_text() == "shot,answer,ship\nA1,miss,\nA2,miss,\nA3,miss,\n"
    assert_whole(Path("g"))


def test_a_command_s_own_input_is_not_removed(command):
    write({"game.csv": "A1 miss\n"})
    grading = ("advise", *LINE, UNTRACKED, "out=g")
    assert command(*grading, "position=game.csv").status == 0
    assert command(*grading, "position=g/inputs/files/game.csv").status == 0
    assert Path("g/inputs/files/game.csv").read_text() == "A1 miss\n"

    write({"conf/rules/a.yaml": "defaults: [hasbro]\nrows: 8\n", "conf/rules/b.yaml": "defaults: [hasbro]\nrows: 9\n"})
    assert command(*SWEEP, "rules=a,b", "out=g").status == 0
    before = everything("g")
    status, _, err = command(*SWEEP, "rules=a", "conf=g/inputs/conf", "out=g")
    assert (status, "b.yaml is among this command's own inputs" in err) == (1, True)
    assert before.items() < everything("g").items()


@pytest.mark.slow
def test_nor_are_layouts_that_are_read_from_an_earlier_record(command):
    copy = "inputs/files/1a2b3c4d/people.csv"
    write_record("sweep", {copy: LAYOUTS})
    keys = ("strategy=random", "placement=file", f"placement.path=g/{copy}", "games=20", "habits=false")
    status, _, err = command("sweep", *keys, "out=g", *QUICK)
    assert (status, "own inputs" in err, Path("g", copy).read_text()) == (1, True, LAYOUTS)
    assert len(list(Path("g").glob("sweep-*/summary.csv"))) == 1
