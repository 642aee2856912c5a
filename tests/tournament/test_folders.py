"""Reading a folder of entries, and making the leaderboard."""

import math
import os
from pathlib import Path

import numpy as np
import pytest

import pipeline
from analysis import crossed
from analysis.estimates import Mean
from pipeline.config.entrants import read_entrants
from tests.support import QUICK
from tests.tournament.entries import ALONG, hand_in

LINE = "rules.rows=1", "rules.columns=4", "rules.fleet=[1]"


def script(name, shots="A1 A2 A3 A4", layout=None):
    text = (
        f"while read w r; do case $w in game) set -- {shots};; place) echo {layout};; shoot) echo $1; "
        "shift;; esac; done"
    )
    return hand_in(
        name, bot_sh=text, entrant_yaml=f"command: [sh, bot.sh]\nroles: [shooter{', placer' * bool(layout)}]"
    )


def test_a_leaderboard_that_can_be_worked_out_by_hand():
    script("left", "A1 A2 A3 A4", "A1")
    script("right", "A4 A3 A2 A1", "A2")
    script("twice", "A1 A1", "A4")  # It sinks a ship on A1, and forfeits any other duel.
    script("astray", "A1 A2 A3 A4", "A9")
    tables = pipeline.tournament(*LINE, *QUICK, entrants="class", games=40).tables
    found = {row["player"]: (row["share"], row["forfeits"], row["place"]) for row in tables["standings"].to_dicts()}
    assert found == {
        "left": (pytest.approx(2 / 3), 0, 1),
        "right": (pytest.approx(2 / 3), 0, 1),
        "twice": (pytest.approx(2 / 3), 40, 1),
        "astray": (0, 120, 4),
    }
    assert tables["round_robin"].filter(player="twice")["against left"].item() == 1


def test_a_duel_that_both_forfeit_is_won_by_nobody():
    script("a", "A1 A1")
    script("b", "A2 A2")
    duel = pipeline.tournament(*LINE, *QUICK, entrants="class", games=400).tables["duel"].row(0, named=True)
    for side in "ab":  # Each finishes a quarter of its games, and the one that starts wins if both do.
        assert abs(duel[f"{side}_wins"] - (1 / 4 * 3 / 4 + 1 / 32)) < 0.1
        assert abs(duel[f"{side}_forfeits"] - 300) < 45


@pytest.mark.parametrize("games", [1, 3, 9])
def test_a_few_duels_name_no_winner(games):
    script("left", "A1 A2 A3 A4", "A1"), script("lucky", "A1 A2 A3 A4", "A4")
    assert "no clear winner" in pipeline.tournament(*LINE, *QUICK, entrants="class", games=games).findings[0]


def test_nor_do_they_in_a_round_robin_of_duel():
    players = ["random", "density", "checkerboard"]
    assert "no clear winner" in pipeline.duel(*QUICK, a=players, b=players, games=1).findings[0]


def test_with_no_duel_to_play_it_says_so(command):
    hand_in("a"), hand_in("b")
    done = command("tournament", "entrants=class", *QUICK)
    assert (done.out.splitlines()[0], done.err) == ("No duel could be played, and so there is no winner.", "")


def test_a_player_whose_calls_cost_money_is_no_yardstick(command):
    script("one"), hand_in("strategy", "conf", paid_yaml="recorded: true", paid_py=ALONG)
    assert "would be called in every pairing" in command("tournament", "entrants=class", "strategy=paid", *QUICK).err


def test_names_stay_text(command):
    names = [
        "<img src=x onerror=alert(1)>",
        "=cmd()",
        "$\\bad{$",
        "a\x1b[2Jb",
        "x" * 200,
        "X" * 200,
        "random",
        "50% #1?",
    ]
    for name in names:
        Path("class", name).mkdir(parents=True)
    os.mkdir(b"class/caf\xe9")
    done = command("tournament", "entrants=class", "strategy=random", "cluster=inline", "out=out")
    assert (done.status, "\x1b" in done.out + done.err, "warning" in done.err) == (0, False, False), done.err
    pages = list(Path("out").rglob("*.html"))
    assert (len(pages), any("<img src=x" in page.read_text() for page in pages)) == (10, False)
    assert all(text in Path("out/standings.csv").read_text() for text in ("'=cmd()", "random (yardstick)"))


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        ({"Shooter_py": ALONG}, "Mind capital letters"),
        ({"entrant_yaml": "command: [a"}, "Can't read entrant.yaml"),
        ({"entrant_yaml": "command: [[a]]"}, "must be a list of words"),
        ({"entrant_yaml": "command: a\nroles: [both]"}, "`roles` must be"),
        ({"entrant_yaml": "settings: {a: {b: 1}}", "shooter_py": ALONG}, "`settings` must hold"),
        ({"entrant_yaml": "#" * 30_000}, "over the limit"),
    ],
)
def test_an_entry_that_can_t_be_read_is_told_why(files, fault):
    hand_in("one", **files)
    assert fault in read_entrants("class")[0].fault


def test_an_entry_is_known_by_its_files_however_it_was_unpacked_and_reads_no_variable(monkeypatch):
    monkeypatch.setenv("LAB_SECRET", "planted")
    files = {"shooter_py": ALONG, "entrant_yaml": "settings: {key: '${oc.env:LAB_SECRET}'}"}
    hand_in("a", **files), hand_in("b/b", **files), hand_in("b/__MACOSX", x_py=""), hand_in("a/__pycache__", x_pyc="")
    a, b = read_entrants("class")
    assert (a.version, a.settings) == (b.version, (("key", "${oc.env:LAB_SECRET}"),))


def test_a_build_that_fails_shows_the_compiler_s_words():
    hand_in("one", bot_c="int main() { oops }", entrant_yaml="build: cc bot.c -o bot\ncommand: bot")
    out = pipeline.tournament(*QUICK, entrants="class", strategy="random").out
    assert "bot.c:1" in (out / "feedback/one.html").read_text()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ((), "needs entrants=FOLDER"),
        (("entrants=nowhere",), "is not a folder"),
        (("entrants=class/one",), "has 0 entrants"),
        (("entrants=class",), "has 1 entrant"),
        (("entrants=class", "seed=1,2"), "Give each key one value"),
        (("entrants=class", "placement=avoid"), "can't study"),
    ],
)
def test_bad_keys_are_refused(command, keys, message):
    script("one")
    done = command("tournament", *keys, *QUICK)
    assert (done.status, message in done.err) == (2, True), done.err


def test_the_scores_are_unbiased_and_their_errors_true_although_nobody_meets_themselves():
    rng, shooting, hiding = np.random.default_rng(0), [40, 50, 60, 90], [9, -3, -2, -4]

    def errors():
        results = [
            (i, j, Mean(shooting[i] + hiding[j] + rng.normal(0, 1 + i), 1 + i, math.inf))
            for i in range(4)
            for j in range(4)
            if i != j
        ]
        return [(score.mean - shooting[i]) / score.se for i, score in crossed.scores(results).items()]

    found = np.array([errors() for _ in range(1000)])
    assert np.abs(found.mean(axis=0)).max() < 0.12
    assert np.abs(found.std(axis=0) - 1).max() < 0.08
    assert crossed.scores([("a", "b", Mean(5, 1, 9)), ("b", "a", Mean(7, 1, 9))])["a"] == pytest.approx((5, 1, 9))


def test_a_shooter_that_does_alike_against_all_gets_just_that_score():
    """Three opponents hide in the usual way, and one in a way that only the other shooter finds easy."""
    shots = [("blind", "usual", 95)] * 3 + [("clever", "usual", 60)] * 3 + [("blind", "top", 95), ("clever", "top", 20)]
    found = crossed.scores([(shooter, hider, Mean(mean, 1, 9)) for shooter, hider, mean in shots])
    assert (found["blind"].mean, found["clever"].mean) == pytest.approx((95, 40))
