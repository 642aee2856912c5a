"""Logs of shots are read with the words of layouts, and each player's game is kept apart."""

import json
import random
import re
from pathlib import Path

import pytest

import pipeline
from pipeline.config.reader.logs import read_games
from sim.errors import SettingError
from sim.rules import Rules
from sim.settling import LayoutReading
from tests.layouts.files import content_of, name_of, workbook
from tests.layouts.test_cases import CASES
from tests.layouts.test_properties import saved, with_title_and_empty_rows

HOUSE, SMALL = Rules(feedback="sunk"), Rules(6, 6, (4, 3, 2), feedback="sunk")


def games(thing, rules=HOUSE, name="log.csv", **keys):
    """Each game as its player, its name and its shots. A hit has + after it, and a sinking !, then any ship."""

    def shot(square, answer):
        return (
            name_of(square) + "+" * answer.hit + "!" * answer.sunk + str(answer.ship if answer.ship is not None else "")
        )

    found = read_games(name, content_of(thing), rules, LayoutReading(**keys))
    return [(game.player, game.name, " ".join(shot(*each) for each in game.shots)) for game in found]


@pytest.mark.parametrize(
    ("name", "rules", "keys", "right"),
    [
        ("two-players.csv", HOUSE, {}, [("Ada", "1", "B2 C7 H3"), ("Bo", "1", "E5 F6+ F7+")]),
        ("two-games.csv", HOUSE, {}, [("", "1", "E5 F6+ F7+"), ("", "2", "D4 B8 G2")]),
        ("both-on-a-row.csv", HOUSE, {}, [("player", "1", "E5 F6+"), ("bot", "1", "B2 C7")]),
        ("hash-numbers.txt", Rules(), {}, [("", "1", "E5 F6+0 F7+0")]),
        ("result.csv", HOUSE, {}, [("", "1", "E5 F6+")]),
        ("row-and-column.csv", HOUSE, {"count_from": 0}, [("", "1", "E5 F6+ F7+")]),
        ("row-and-column.csv", HOUSE, {"count_from": 1}, [("", "1", "D4 E5+ E6+")]),
        ("from-zero.txt", HOUSE, {}, [("", "1", "E5 C1+")]),
        ("cyrillic.txt", HOUSE, {}, [("", "1", "A1 B3+ B4+!4")]),
        ("cruiser.txt", Rules(), {}, [("", "1", "E5+2")]),
        ("drawn-position.txt", SMALL, {}, [("", "1", "A4 C2 D3+ E1 E6")]),
        ("drawn-position.txt", SMALL, {"letters": "columns"}, [("", "1", "A5 B3 C4+ D1 F5")]),
    ],
)
def test_logs_that_people_have_kept(name, rules, keys, right):
    assert games(CASES / "logs" / name, rules, **keys) == right


TWO = [("Ada", "1", "B2 C7+"), ("Bo", "1", "E5 F6+")]
AGAIN = [("", "1", "B2 C7+"), ("", "2", "E5 F6+")]
ROWS = [["shot", "answer"], ["B2", "miss"], ["C7", "hit"]], [["shot", "answer"], ["E5", "miss"], ["F6", "hit"]]


@pytest.mark.parametrize(
    ("log", "right"),
    [
        ("Ada: B2 miss\nBo: E5 miss\nAda: C7 hit\nBo: F6 hit", TWO),
        ("Turn 1: Ada fires at B2 - miss\nTurn 1: Bo fires at E5 - miss\nAda fires at C7, hit!\nBo: F6 x", TWO),
        ("Ada\nB2 miss\nC7 hit\n\nBo\nE5 miss\nF6 hit", TWO),
        ("Ada,,,Bo\nshot,answer,,shot,answer\nB2,miss,,E5,miss\nC7,hit,,F6,hit", TWO),
        ("player,shot,hit\nAda,B2,false\n,C7,true\nBo,E5,0\n,F6,1", TWO),
        (workbook({"Ada": ROWS[0], "Bo": ROWS[1]}), TWO),
        ("turn,shot,answer\n1,B2,miss\n2,C7,hit\n1,E5,miss\n2,F6,hit", AGAIN),
        ([*ROWS[0], *ROWS[1]], AGAIN),
        ("Game 1\nB2 miss\nC7 hit\nGame 2\nE5 miss\nF6 hit", [("", "Game 1", "B2 C7+"), ("", "Game 2", "E5 F6+")]),
        ("turn,shot,answer\n2,C7,hit\n1,B2,miss", AGAIN[:1]),
        ("turn,shot,answer\n#REF!,B2,miss\n2,C7,hit", AGAIN[:1]),
        (f"turn,shot,answer\n{'9' * 5000},B2,miss\n2,C7,hit", AGAIN[:1]),
        ("Miss at B2\n# lunch\nHit at C7", AGAIN[:1]),
        ("x,y,hit,sunk\n1,1,no,no\n0,2,yes,no\n1,2,yes,Patrol Boat", [("", "1", "B2 C1+ C2+!4")]),
    ],
    ids=range(14),
)
def test_players_and_games_are_taken_apart(log, right):
    assert games(log) == right


def test_json_and_the_older_names_of_ships():
    log = [{"shot": "A1", "result": "hit", "ship": "Cruiser"}, {"shot": "C1", "result": "hit", "ship": "Destroyer"}]
    assert games(json.dumps({"moves": log}), Rules(), "log.json") == [("", "1", "A1+2 C1+4")]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (CASES / "logs/row-and-column.csv", "count_from=0"),
        ("0,4,miss\n5,6,hit", "placement.x=column"),
        ("turn,shot,verdict\n1,A1,wet", "Nothing was read under 'verdict'"),
        ("side,shot,answer\nred,A1,miss\nblue,A2,miss\nred,A3,miss\nblue,A4,miss", "'side' seems to say whose turn"),
        ("A1 miss\nlunch break\nA2 miss", "line 3: Above this, 'lunch break' may be a remark or a title"),
        ("Ada: A1 miss\nA2 miss", "Some shots name their player"),
        ("turn,a_move,a_result,b_move,b_result\n1,A1,miss,??,", "line 2: '??' is not a square"),
        ("player,shot,answer\nAda,A1,miss\nA2 miss", "Some shots name their player"),
        ("Dear diary", "no shot can be found"),
        ((CASES / "logs/drawn-position.txt").read_text().replace("x", "s"), "can't show when a ship sank"),
    ],
    ids=range(10),
)
def test_doubts_are_refused(log, message):
    with pytest.raises(SettingError, match=re.escape(message)):
        games(log, SMALL if "A B C" in str(log) else HOUSE)


def test_a_log_is_the_same_however_it_is_saved():
    rng = random.Random(0)
    for _ in range(150):
        squares = rng.sample([(row, column) for row in range(10) for column in range(10)], rng.randint(1, 12))
        hits = [rng.random() < 0.3 for _ in squares]
        rows = [[name_of(square), "hit" if hit else "miss"] for square, hit in zip(squares, hits, strict=True)]
        right = " ".join(name + "+" * (answer == "hit") for name, answer in rows)
        rows = [["shot", "answer"], *rows] if rng.random() < 0.7 else rows
        if rng.random() < 0.5:
            rows = [["turn" if row[0] == "shot" else str(at + 1), *row] for at, row in enumerate(rows)]
        content = saved(rng, with_title_and_empty_rows(rng, rows, inside=True), ",;\t| ")
        assert [shots for *_, shots in games(content)] == [right], content


def test_each_game_is_graded_as_it_would_be_alone_and_each_player_is_summed_up(folder, no_figures):
    logs = {("Ada", "1"): "A1 miss,A3 hit,A4 miss,A2 sunk", ("Bo", "1"): "A5 miss", ("Ada", "2"): "A2 hit,A1 sunk"}
    keys = ("rules.rows=1", "rules.columns=5", "rules.fleet=[2]", "strategy=random", "tracking.enabled=false")
    rows = [[*key, *shot.split()] for key, log in logs.items() for shot in log.split(",")]
    Path("all.csv").write_bytes(content_of([["player", "game", "shot", "answer"], *rows]))
    results = pipeline.advise("position=all.csv", *keys)
    for (player, game), log in logs.items():
        Path("one.txt").write_text(log.replace(",", "\n"))
        alone = pipeline.advise("position=one.txt", "grade=true", *keys).tables["grades"]
        assert results.tables["grades"].filter(player=player, game=game).drop("player", "game").equals(alone)
    players = results.tables["players"]
    assert players["player", "games", "finished", "mean_shots"].rows() == [("Ada", 2, 2, 3), ("Bo", 1, 0, None)]
    assert players["chance"].to_list() == pytest.approx([((1 / 4 + 2 / 3 + 1 / 2 + 1) / 4 + 1 / 2) / 2, 1 / 4])
    assert results.tables["next_shots"]["player"].to_list() == ["Bo"]
    assert pipeline.rerun(results.out, "tracking.enabled=false").same


def test_advise_takes_the_keys_of_layouts_and_grades_no_drawing(command, no_figures):
    words = (
        "advise",
        f"position={CASES}/logs/row-and-column.csv",
        "rules=house",
        "strategy=random",
        "tracking.enabled=false",
    )
    assert "Add count_from=0 or count_from=1" in command(*words).err
    assert [command(*words, key).status for key in ("count_from=0", "placement.count_from=1")] == [0, 0]
    drawn = (
        f"position={CASES}/logs/drawn-position.txt",
        "rules={rows:6,columns:6,fleet:[4,3,2]}",
        "rules.feedback=sunk",
    )
    assert "After 5 shots" in command("advise", *drawn, *words[3:]).out
    assert "no order of shots" in command("advise", *drawn, *words[3:], "grade=true").err


@pytest.mark.parametrize("line", ["E5 miss, F6 hit", "E5 miss F6 miss", "E5,miss,A1,miss"])
def test_several_shots_on_a_line_are_named_as_the_cause(line):
    with pytest.raises(SettingError, match="line 1: It has more than one shot"):
        read_games("a.txt", line.encode(), Rules(), LayoutReading())
