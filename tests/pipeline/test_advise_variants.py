"""`advise` and `solve` under shown and unnamed sinkings, limited and wasted shots, and blind volleys."""

import random
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

import pipeline
from pipeline.config.reader.shots import log_text, parse_shot, spoken
from pipeline.config.reader.wrecks import possible_wrecks
from pipeline.config.request import read_request
from pipeline.run.opponent import Opponent
from pipeline.studies.advice.outlook import Impossible, assess
from sim.game.player import Turn
from sim.game.referee import Fleet
from sim.rules import NOWHERE, TOUCHING, Answer, Position, Rules, square_name
from sim.search.perfect import all_layouts
from tests.pipeline.test_advise import LINE, UNTRACKED, read, typing
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")
SHOWN = Rules(feedback="shown")
POND = ("rules.size=4", "rules.fleet=[3,2]", "rules.feedback=shown", "strategy=random")
WASTING = (*LINE, "rules.bad_shots=wasted")


def advised(log, *keys):
    Path("game.csv").write_text(log)
    return pipeline.advise(*keys, UNTRACKED, position="game.csv")


@pytest.mark.parametrize(("touching", "feedback"), list(product(TOUCHING, ["shown", "unnamed"])))
def test_counts_conflicts_and_logs_agree_with_the_plain_referee_on_every_layout(touching, feedback):
    """Each game has wasted shots. At each shot, an answer from some other layout is tried too."""
    rng, seen = random.Random(f"{touching} {feedback}"), Counter()
    rules = Rules(
        *((3, 3, (2, 2, 1)) if touching == "allowed" else (3, 4, (3, 1, 1))), touching, feedback, None, "wasted"
    )
    layouts = list(all_layouts(rules))
    for _ in range(4):
        fleets = [Fleet(rules, layout) for layout in layouts]
        truth, left, shots = rng.choice(fleets), fleets, []
        order = rng.sample(rules.squares(), rules.cells)
        for square in [*order[:3], order[1], NOWHERE, *order[3:]]:
            said = {fleet: fleet.fire(square) for fleet in fleets}
            if (other := said[rng.choice(fleets)]) not in map(said.get, left):
                with pytest.raises(Impossible, match=f"^Shot {len(shots) + 1} "):
                    assess(rules, [*shots, (square, other)])
                seen["lies"] += 1
            left = [fleet for fleet in left if said[fleet] == said[truth]]
            if wreck := said[truth].wreck:
                assert wreck in possible_wrecks(rules, square, shots)
            shots.append((square, said[truth]))
            covering = Counter(each for fleet in left for ship in fleet.layout for each in ship.squares)
            count = assess(rules, shots).count
            assert (count.layouts, list(count.covering.flat)) == (len(left), [covering[at] for at in rules.squares()])
            seen["open after a sinking"] += said[truth].sunk and len(left) > 2
            if not truth.ships_afloat:
                break
        assert read(log_text(rules, shots), rules) == shots
    assert min(seen["lies"], seen["open after a sinking"]) > 0


@pytest.mark.parametrize(
    "text",
    [
        "D5 hit\nD6 hit\nD7 sunk D5-D7",
        "D5,hit\nD6,hit\nD7,sunk,d7 to d5  # not A1-A2",
        "shot answer ship\nD5 hit\nD6 hit\nD7 sunk Destroyer D5-D7",
        "1. D5 x\n2. D6 x\n3. D7 sunk D5 D6 D7",
        "D5 hit\nD6 hit\nD7 You sank my Destroyer!",
        "row,col,answer\n4,5,hit\n4,6,hit\n4,7,sunk D5-D7\n10,10,miss",
    ],
)
def test_a_shown_ship_is_read_as_people_write_it(text):
    assert read(text, SHOWN)[2] == ((3, 6), Answer(True, True, 2, Position(3, 4, 3)))


def test_what_the_terminal_says_of_a_shown_ship_can_be_typed_back():
    answer = Answer(True, True, 3, Position(3, 4, 3))
    assert parse_shot(spoken(SHOWN, answer), SHOWN, read("D5 hit\nD6 hit", SHOWN), (3, 6)) == ((3, 6), answer)


@pytest.mark.parametrize(
    ("log", "rules", "wreck"),
    [
        ("D5 hit\nD6 sunk", SHOWN, "D5-D6"),
        ("D5 hit\nD7 hit\nD6 sunk", Rules(touching="corners", feedback="shown"), "D5-D7"),
        ("A1 hit\nB1 miss\nA2 hit\nA3 sunk", SHOWN, "A1-A3"),
        ("A1 hit\nA2 sunk\nA3 hit\nA4 hit\nA5 sunk", SHOWN, "A3-A5"),
    ],
)
def test_a_wreck_that_the_hits_settle_need_not_be_given(log, rules, wreck):
    assert str(read(log, rules)[-1][1].wreck) == wreck


@pytest.mark.parametrize(("rules", "ends"), [(SHOWN, "A1-A3"), (Rules(touching="never", feedback="sunk"), "")])
def test_a_guessed_name_does_not_stand_in_the_way_of_a_given_one(rules, ends):
    shots = read(f"A1 hit\nA2 hit\nA3 sunk {ends}\nC1 hit\nC2 hit\nC3 sunk Destroyer", rules)
    assert [answer.ship for _, answer in shots if answer.sunk] == [2, 3]


@pytest.mark.parametrize(
    ("log", "keys", "message"),
    [
        ("D5 hit\nD6 hit\nD7 sunk", "rules.feedback=shown", "lie at D5-D7 or D6-D7? Give its two ends, as in 'D7 sunk"),
        ("D7 sunk", "rules.feedback=shown", "no ship could have sunk at D7"),
        ("D7 sunk D1-D2", "rules.feedback=shown", "A shot at D7 can't sink a ship at D1-D2"),
        ("D7 sunk D1-D7", "rules.feedback=shown", "No ship afloat has length 7"),
        ("D7 sunk D7-E8", "rules.feedback=shown", "is diagonal"),
        ("D7 sunk D7-D11", "rules.feedback=shown", "D11 is off the board"),
        ("D7 sunk D4 D6 D7", "rules.feedback=shown", "are not one ship's squares"),
        ("D7 sunk Carrier D6-D7", "rules.feedback=shown", "Carrier has length 5, and D6-D7 does not"),
        ("D6 hit\nD7 sunk D5-D7", "rules.feedback=shown", "since D5 has not been hit"),
        ("A1 hit\nA2 sunk\nB1 hit\nC1 sunk A1-C1", "rules.feedback=shown", "overlap the one that sank at A1-A2"),
        ("A1 hit\nA2 hit\nA3 sunk A2-A3", "rules.feedback=shown rules.touching=never", "the one that was hit at A1"),
        ("D6 hit\nD7 sunk D6-D7", "rules=house", "give rules.feedback=shown"),
        ("D6 hit\nD7 sunk Patrol Boat", "rules.feedback=unnamed", "No ship is named"),
        ("A1 hit\nA2 sunk\nA3 sunk", "rules.feedback=unnamed", "No ship could lie on A3 and sink as was said"),
        ("A1 miss\nA2 miss\nA3 miss", "rules.shot_limit=2", "line 3: Shot 3 (A3 miss) is past the limit of 2 shots"),
        ("o . .\n. o .\n. . .", "rules.size=3 rules.fleet=[2] rules.shot_limit=1", "more shots than rules.shot_limit"),
        ("A1 miss\nA1 wasted", "", "give rules.bad_shots=wasted"),
        ("A1 miss\nA2 wasted", "rules.bad_shots=wasted", "A2 was not called before"),
        ("A1 miss\nZ9 miss", "rules.bad_shots=wasted", "Z9 is off the board"),
        ("", "volley=3 salvo=true", "Give salvo=blind"),
        ("", "salvo=true,blind", "one value each"),
        ("", "volley=0", "from 1 to 20"),
    ],
    ids=lambda value: value[:25],
)
def test_faults_are_refused(command, log, keys, message):
    Path("game.csv").write_text(log)
    status, _, err = command("advise", "position=game.csv", *keys.split(), UNTRACKED)
    assert (status, message in err) == (2, True), err


def test_wasted_shots_count_against_the_limit_and_are_graded():
    results = advised("A3 hit\nA3 hit\nZ9 wasted", *WASTING, "rules.shot_limit=5", "grade=true")
    assert results.tables["grades"]["shot", "answer", "chance"].rows() == [
        ("A3", "hit", 0.5),
        ("A3", "wasted", 0),
        ("?", "wasted", 0),
    ]
    assert results.tables["advice"]["chance"].to_list() == [0, 0.5, 1, 0.5, 0]
    assert "2 shots are left, and it takes 1 more hit to sink the fleet." in results.findings
    assert "Shot 2 gave up most: it was wasted, when A2 had 50.0%." in results.findings


def test_a_game_that_has_run_out_of_shots_is_graded_and_is_not_called_finished():
    results = advised("A1 miss\nA3 hit", *LINE, "rules.shot_limit=2")
    assert results.findings[0] == "The shots have run out after 2, and it would take 1 more hit to sink the fleet."
    assert "next_shots" not in results.tables
    log = "player,shot,answer\nAda,A1,miss\nAda,A3,hit\nBo,A2,hit\nBo,A3,sunk\nCy,A1,miss"
    results = advised(log, *LINE, "rules.shot_limit=2", "volley=2")
    assert results.tables["games"]["finished", "shots_left"].rows() == [(False, 0), (True, 0), (False, 1)]
    assert results.tables["next_shots"]["player"].to_list() == ["Cy"]
    assert "graded as if" in str(results)


@pytest.mark.parametrize(
    ("keys", "size"), [("salvo=blind", 2), ("volley=5", 5), ("volley=20", 15), ("volley=5 rules.shot_limit=4", 3)]
)
def test_a_blind_volley_is_the_strategys_own(keys, size):
    results = advised("B2 miss", *POND, *keys.split(), "grade=true")
    cell = read_request("advise", [*POND, *keys.split()]).cell()
    volley = Opponent(cell).after([((1, 1), Answer(False))]).volley(Turn(size, is_blind=True))
    assert results.tables["next_shots"]["square"].to_list() == list(map(square_name, volley))
    assert f"In a blind volley of {size}, random would call {square_name(volley[0])} (" in str(results)
    assert "graded as if" in str(results)


def test_other_turns_change_no_advice(command):
    plain = advised("B2 miss", *POND, "grade=true")
    status, out, err = command(
        "advise", "position=game.csv", *POND, "grade=true", "salvo=true", "again=true", UNTRACKED
    )
    assert (status, err.count("does not change the advice")) == (0, 2)
    assert all(finding in out for finding in plain.findings)
    assert "graded as if" not in out


def test_a_conversation_in_blind_volleys(command, monkeypatch):
    typing(monkeypatch, "volley 0", "volley 3", "miss", "volley 2", "undo", "miss", "miss", "miss", "volley 1", "miss")
    keys = "rules.size=6", "rules.fleet=[2]", "rules.shot_limit=4"
    out = command("advise", *keys, "strategy=random", "volley=2", "seed=1", "out=game").out
    volleys = [re.findall(r"[A-F]\d", line) for line in out.splitlines() if "random would call" in line]
    assert [len(each) for each in volleys] == [2, 3, 3, 1, 1]
    assert [row.split(",")[0] for row in Path("game/shots.csv").read_text().split()[1:]] == volleys[1] + volleys[3]
    for said in ("from 1 to 20", "has been answered", "1 shot is left", "run out after 4", "graded as if"):
        assert said in out


def test_a_conversation_asks_where_a_shown_ship_lay(command, monkeypatch):
    typing(monkeypatch, "B1 hit", "B2 hit", "B1 miss", "B3 sunk", "B3 sunk B2-B3")
    out = command("advise", *POND, "rules.bad_shots=wasted", "out=game").out
    assert "B1: Wasted." in out
    assert "lie at B1-B3 or B2-B3?" in out
    assert Path("game/shots.csv").read_text().splitlines()[3:] == ["B1,wasted,", "B3,sunk B2-B3,Ship 2"]


def test_solve_gives_the_best_chance_under_a_limit_and_no_mean():
    """Two shots can sink only one of the four layouts. With three, A2 or A4 comes first, and at worst one is lost."""
    results = pipeline.solve(*LINE[:3], "rules.shot_limit=1,2,3,4", *QUICK)
    assert results.tables["solve"]["finished_exact"].to_list() == ["0", "1/4", "3/4", "1"]
    assert "mean" not in results.tables["solve"].columns
    assert "within 2 shots is 25.00% (exactly 1/4)" in results.findings[1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("rules.shot_limit=3 minimax=true", "Leave out minimax"),
        ("rules.shot_limit=3 strategy=random", "use `sweep`"),
        ("rules.shot_limit=3,null", "those without one apart"),
    ],
)
def test_solve_refuses_what_it_does_not_give_under_a_limit(command, keys, message):
    status, _, err = command("solve", *LINE[:3], *keys.split(), *QUICK)
    assert (status, message in err) == (2, True), err


@pytest.mark.slow
def test_solve_measures_strategies_under_the_other_rules():
    keys = "rules.size=3", "rules.fleet=[3,2]", "rules.feedback=shown,unnamed", "rules.bad_shots=wasted"
    results = pipeline.solve(*keys, "strategy=random", "games=2000", *QUICK)
    assert results.tables["solve"]["exact"].to_list() == ["119/18", "20/3"]
    assert results.tables["gaps"]["gap"].min() > 0.5
