import re
import shlex
from pathlib import Path

import polars as pl
import pytest

import pipeline
from pipeline.config.reader.logs import read_games
from pipeline.config.reader.shots import log_text
from pipeline.config.request import read_request
from pipeline.run import players
from pipeline.studies.advice.aims import next_shot
from sim.game.referee import Fleet
from sim.rules import STRIDE, Answer, Rules
from sim.settling import LayoutReading
from sim.strategies.posterior import SEA_BATTLE

pytestmark = pytest.mark.usefixtures("no_figures")

LINE = ("rules.rows=1", "rules.columns=5", "rules.fleet=[2]", "strategy=random")
UNTRACKED = "tracking.enabled=false"
SHOTS = [((3, 6), Answer(False)), ((0, 0), Answer(True, False, 4)), ((0, 1), Answer(True, True, 4))]


def read(text, rules=None, encoding="utf-8"):
    (game,) = read_games("game.csv", text.encode(encoding), rules or Rules(), LayoutReading())
    return game.shots


def typing(monkeypatch, *replies):
    lines = iter([*replies, "quit"])
    monkeypatch.setattr("builtins.input", lambda prompt: print(prompt) or next(lines))


@pytest.mark.parametrize(
    "text",
    [
        log_text(Rules(), SHOTS),
        "Our game;;\r\nShot;Answer;Ship\r\nD7;MISS;N/A\r\n\r\nA1;Hit;patrol boat\r\nA2;Sunk;5\r\n;;\r\n",
        'n,ship,"Answer",shot,notes\n1,,miss,D7,"a hit, I hoped"\n2,5.0,hit,A1\n3,5.0,sunk,A2,\n',
        "# Tuesday\n1. d-7 miss  # bad luck\n2) A 1: hit, patrol\n3. a2 - You sank my Patrol Boat!",
        "Shot 1: D7. Miss.\nShot 2: A1. Hit. Patrol Boat.\nShot 3: A2. Hit. Patrol Boat. Sunk!\n",
        "| shot | answer | ship |\n|---|---|---|\n| D7 | o | |\n| A1 | x | ship 5 |\n| A2 | s | #5 |\n",
        "shot\tanswer\tship\nD7\tm\tNA\nA1 h 5\nA2\tsunk\tPatrol_Boat\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_logs_are_read_as_people_type_them(folder, text, encoding):
    assert read(text, encoding=encoding) == SHOTS


def test_ships_that_keep_apart_are_known_by_their_length():
    shots = read("A1 sunk\nC1 hit\nC3 hit\nC2 sunk\nJ10 sunk", SEA_BATTLE)
    assert [answer.ship for _, answer in shots if answer.sunk] == [6, 1, 7]


@pytest.mark.parametrize(
    ("text", "rules", "message"),
    [
        ("K1,miss", "hasbro", "line 2: K1 is off the board"),
        ("miss", "hasbro", "'miss' is not a square"),
        ("A1", "hasbro", "needs one answer"),
        ("A1 miss, A2 hit", "hasbro", "It has more than one shot"),
        ("A1 miss\na1 miss", "hasbro", "line 3: A1 was called before, as shot 1"),
        ("A1,hit", "hasbro", "give rules.feedback=sunk"),
        ("A1,hit,Frigate", "hasbro", "'frigate' is no ship"),
        ("A1,hit,6", "hasbro", "Patrol Boat (length 2)"),
        ("A1,miss,Carrier", "hasbro", "A miss has no ship"),
        ("A1,hit,Carrier", "house", "give rules.feedback=named"),
        ("A1,hit\nA2,hit\nA3,sunk", "house", "A sinking names its ship"),
        ("A1,sunk,5", "silent", "No sinking is announced"),
        ("A1,hit,1\n\nE5,miss\nA6,hit,1\nJ1,sunk,2", "hasbro", "line 5: Shot 3 (A6 hit Carrier) can't be true"),
        ("A1,hit,5\nA2,hit,5", "hasbro", "Shot 2 (A2 hit Patrol Boat) can't be true"),
        ("A1,hit\nA2,sunk,5\nB1,hit\nB2,sunk,5", "house", "Shot 4 (B2 sunk Patrol Boat) can't be true"),
        ("E5,hit\nF6,hit\nA1,miss", "sea_battle", "Shot 2 (F6 hit) can't be true"),
    ],
    ids=lambda value: value[:25],
)
def test_faulty_logs_are_refused(command, text, rules, message):
    Path("game.csv").write_text(f"shot,answer,ship\n{text}\n")
    status, _, err = command("advise", "position=game.csv", f"rules={rules}", "effort=0.1", UNTRACKED)
    assert (status, message in err) == (2, True), err
    assert not Path("results").exists()


def test_other_refusals(command):
    Path("game.csv").write_text("A1 hit\nA2 sunk\nA5 miss")
    assert "line 3: Shot 3 (A5 miss) comes after the whole fleet" in command("advise", "position=game.csv", *LINE).err
    assert "no file 'lost.csv'" in command("advise", "position=lost.csv").err
    assert "one set of rules" in command("advise", "position=game.csv", "rules=hasbro,house").err
    with pytest.raises(pipeline.BadInput, match="needs position"):
        pipeline.advise()


@pytest.mark.parametrize("text", ["", "shot,answer,ship\n"])
def test_the_empty_board(folder, text):
    Path("game.csv").write_text(text)
    results = pipeline.advise(UNTRACKED, position=Path("game.csv"), strategy=["density", "random"])
    advice = pl.read_csv(results.out / "advice.csv")
    assert advice.filter(square="E5")["layouts", "chance"].row(0) == (6_428_054_040, 6_428_054_040 / 30_093_975_536)
    assert "exactly 30,093,975,536 layouts" in str(results)
    assert results.tables["next_shots"]["square"][0] in ("E5", "E6", "F5", "F6")


def test_sampling_is_owned_up_to(command):
    Path("game.csv").write_text("E5 hit")
    out = command(
        "advise", "position=game.csv", "rules=sea_battle", "strategy=density", "effort=0.05", "out=o", UNTRACKED
    ).out
    assert "samples" in out
    assert "exactly" not in out
    assert re.search(r"density would call \w+, where the chance is about .*standard error", out)
    advice = pl.read_csv("o/advice.csv")
    assert not advice["exact"].any()
    assert advice.filter(se=0)["square", "chance"].rows() == [("D4", 0), ("D6", 0), ("E5", 1), ("F4", 0), ("F6", 0)]


def test_a_whole_game_is_graded_and_reruns_without_its_file(command):
    Path("game.csv").write_text("A1 miss\nA3 hit\nA4 miss\nA2 sunk")
    out = command("advise", "position=game.csv", *LINE, "out=first", UNTRACKED).out
    grades = pl.read_csv("first/grades.csv")
    assert grades["chance"].to_list() == pytest.approx([1 / 4, 2 / 3, 1 / 2, 1])
    assert grades["best_chance"].to_list() == pytest.approx([1 / 2, 2 / 3, 1 / 2, 1])
    assert "Of 4 shots, 3 had the best" in out
    assert "Shot 1 gave up most: A1 had 25.0%, when A2 had 50.0%" in out
    Path("game.csv").unlink()
    assert command("rerun", "from=first", "out=second", UNTRACKED).status == 0
    assert pl.read_csv("second/grades.csv").equals(grades)


def test_a_conversation_with_undo(command, monkeypatch):
    typing(monkeypatch, "undo", "A2 hit", "A5 hit", "what", "undo", "A4 hit", "A3 miss", "A5 sunk")
    status, out, _ = command("advise", *LINE, "out=game")
    assert status == 0
    for said in ("no shot to take back", "Shot 2 (A5 hit Ship 1) can't be true", "Took back A2", "sunk, in 3 shots"):
        assert said in out
    assert re.findall(r"exactly (\d)", out) == ["4", "2", "4", "2", "1"]
    assert Path("game/shots.csv").read_text() == "shot,answer,ship\nA4,hit,Ship 1\nA3,miss,\nA5,sunk,Ship 1\n"


def test_a_bare_answer_is_for_the_advised_square(command, monkeypatch):
    typing(monkeypatch, "miss")
    out = command("advise", *LINE, "out=game").out
    assert Path("game/shots.csv").read_text().splitlines()[1] == re.search(r"Shot 1 \[(\w+)\]", out)[1] + ",miss,"


def test_play_gives_hints_and_saves_games_that_advise_reads(command, monkeypatch):
    typing(monkeypatch, "r", "hint", "E5", "A1", "hint")
    out = command("play", "rules=house", "rules.rows=6", "rules.columns=6", "seed=3").out
    assert "exactly 6,687,136 layouts" in out
    words = shlex.split(re.search("python -m pipeline (advise .*)", out)[1])
    graded = command(*words, "strategy=random", UNTRACKED).out
    assert re.search("After 2 shots.*", out)[0] in graded
    (theirs,) = Path("results").glob("play-*/theirs.csv")
    assert [line.split(",")[0] for line in theirs.read_text().splitlines()[1:]] == re.findall(r"calls (\w+):", out)


def test_a_game_that_cannot_be_saved_is_shown(command, monkeypatch):
    Path("results").write_text("In the way.")
    typing(monkeypatch, "r", "E5")
    status, _, err = command("play")
    assert (status, "shot,answer,ship\nE5," in err) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["hasbro", "no_touching", "silent"])
@pytest.mark.parametrize("strategy", ["weighted", "checkerboard", "density", "random", "posterior", "robust"])
def test_a_strategy_takes_up_any_game(strategy, rules):
    """In its own game it fires as it did. In another's it never calls a square twice, to the very end."""
    own, other = (read_request("play", [f"strategy={name}", f"rules={rules}"]).cell() for name in (strategy, "random"))
    layouts = players.layouts_of(own, {}, 0, 1)

    def game_of(cell):
        games = players.strategy_of(cell.strategy, cell.rules).play(layouts, players.shot_stream(cell), calls=100)
        fleet = Fleet(cell.rules, cell.rules.decode(layouts[0]))
        return [
            (square, fleet.fire(square)) for square in (divmod(c, STRIDE) for c in games.calls[0].tolist() if c >= 0)
        ]

    shots = game_of(own)
    assert [next_shot(own, shots[:number]) for number in (0, 9, 20)] == [shots[number][0] for number in (0, 9, 20)]
    shots = game_of(other)[:-1]
    assert next_shot(own, shots) not in dict(shots)


@pytest.mark.slow
def test_a_users_strategy_advises(folder):
    class Leftmost:
        def choose(self, view):
            return 0, view.open[0].tolist().index(True)

    Path("game.csv").write_text("A3 miss\nA1 miss")
    results = pipeline.advise(*LINE[:3], UNTRACKED, position="game.csv", strategy=Leftmost)
    assert results.tables["next_shots"]["square", "chance"].rows() == [("A2", 0)]


def test_the_report_says_why_a_strategy_passes_over_the_likeliest_square(command):
    Path("game.csv").write_text("A1,hit,Carrier\nA2,hit,Carrier")
    lines = command("advise", "position=game.csv", "strategy=density,random", "seed=1", UNTRACKED).out.splitlines()
    assert next(line for line in lines if line.startswith("density would call")).endswith("the chance is 100%.")
    assert "A3 is much likelier" in next(line for line in lines if line.startswith("random would call"))
