"""A whole class, as a lecturer would run it."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import pipeline
from tests.support import QUICK, run_process
from tests.tournament.entries import ALONG, at_random, class_of_twelve, hand_in

pytestmark = pytest.mark.slow


def test_a_class_of_twelve_gets_the_same_right_leaderboard_inline_and_on_ray(folder):
    class_of_twelve()
    keys = "tournament", "entrants=class", "games=60", "clock=1"
    (temporary := folder / "temporary").mkdir()
    for place, more in (("inline", QUICK), ("ray", ["cluster.workers=2"])):
        own = f"store={place}", f"out=out-{place}"
        done = run_process(*keys, *more, *own, cwd=folder, env={"TMPDIR": str(temporary)}, timeout=900)
        assert (done.status, "\x1b" in done.out + done.err, len(done.out + done.err) < 20_000) == (0, False, True), (
            done.err
        )
    assert list(temporary.glob("battleship-entry-*")) == []
    standings = pl.read_csv("out-ray/standings.csv")
    assert standings.equals(pl.read_csv("out-inline/standings.csv"))
    rows = {row["player"]: row for row in standings.iter_rows(named=True)}
    for better, worse in (("best", "rare crash"), ("helped", "in c"), ("in c", "along"), ("along", "plain")):
        assert rows[better]["share"] > rows[worse]["share"]
    assert rows["best"]["place"] == 1
    assert abs(rows["flood"]["share"] - rows["plain"]["share"]) < 0.1
    assert 25 < rows["rare crash"]["forfeits"] < 100  # It crashes in one of eight of its 420 duels.
    for name, words in {
        "slow": "ran out of time",
        "repeats": "fired at A1 a second time",
        "no compile": "shooter.py, line 1",
        "greedy": "ran out of memory",
    }.items():
        assert (rows[name]["share"], rows[name]["forfeits"], rows[name]["place"]) == (0, 660, 9)
        assert words in Path(f"out-ray/feedback/{name}.html").read_text()
    assert standings["forfeits"].sum() == 4 * 660 + rows["rare crash"]["forfeits"]
    # Firing at random takes 17 * 101 / 18 shots. The mean of these two scores has a standard error of about 0.2.
    assert (rows["plain"]["shooting"] + rows["flood"]["shooting"]) / 2 == pytest.approx(17 * 101 / 18, abs=1)
    assert (rows["hider"]["shooting"], rows["hider"]["hiding_high"] < rows["helped"]["hiding_low"]) == (None, True)
    page = Path("out-ray/feedback/rare crash.html").read_text()
    assert "shooter.py, line 2, raised ZeroDivisionError" in page
    again = page.partition("python -m pipeline ")[2].partition("<")[0].split()
    assert "rare crash crashed, and forfeited the duel" in run_process(*again, cwd=folder).out


def test_a_late_or_corrected_entry_plays_only_its_own_games_and_the_record_needs_no_entries(command):
    keys = "tournament", "entrants=class", "strategy=random", "games=10", "out=out", *QUICK
    for name in "ace":
        hand_in(name, shooter_py=at_random(top=f"# {name}"))
    assert "Playing 60 duels in 6 pairings" in command(*keys).err
    before = pl.read_csv("out/duel.csv")
    hand_in("b", shooter_py="oops")
    broken = command(*keys).err
    assert ("Trying 1 entrant." in broken, "Playing" in broken) == (True, False)
    hand_in("b", shooter_py=ALONG)
    assert "Playing 40 duels in 4 pairings" in command(*keys).err
    assert pl.read_csv("out/duel.csv").filter(pl.col("a") != "b", pl.col("b") != "b").equals(before)
    hand_in("c", shooter_py=ALONG)
    hand_in("d", shooter_py="oops")
    assert "Playing 40 duels in 4 pairings" in command(*keys).err
    for name in ("class", "results"):
        shutil.rmtree(name)
    assert pipeline.rerun("out", *QUICK).same
    assert not [path for path in Path("out").rglob("*") if path.is_file() and b"np.nonzero" in path.read_bytes()]


def test_entries_remember_within_a_series_and_no_longer():
    """One shooter fires first where the last fleet lay, and the other's fleets never move."""
    shooter = """
def choose(view, past):
    first = [square for ship in past[-1].layout for square in ship.squares] if past else []
    return next(square for square in first + view.rules.squares() if view.open[square])
"""
    hand_in("learns", shooter_py=shooter)
    script = (
        "while read w r; do case $w in series) s=1;; place) n=$((n+s)); [ $n -le 3 ] && echo C2-C3 || exit;; esac; done"
    )
    hand_in("stays", bot_sh=script, entrant_yaml="command: sh bot.sh\nroles: [placer]")
    rules = {"rows": 3, "columns": 3, "fleet": [2]}
    standings = pipeline.tournament(*QUICK, entrants="class", rules=rules, series=3, games=30, salvo=True).tables[
        "standings"
    ]
    assert standings["forfeits"].sum() == 0
    assert standings.filter(player="learns")["shooting"].item() == pytest.approx((9 + 2 + 2) / 3)


def test_a_compiled_shooter_gets_its_settings_and_is_not_charged_for_compiling():
    shooter = """
from sim.api import cell_at
def choose(view, state, params):
    at = view.shots * params.step % 100
    return cell_at(at // 10, at % 10)
"""
    hand_in("quick", shooter_py=shooter, entrant_yaml="author: Someone\nsettings: {step: 7}")
    standings = pipeline.tournament(*QUICK, entrants="class", strategy="random", games=20, clock=0.2).tables[
        "standings"
    ]
    assert standings["forfeits"].to_list() == [0, 0]


def test_an_entry_s_earlier_copies_don_t_count_against_its_memory():
    hand_in(
        "large", shooter_py="import tables\nOWN = b'x' * 200_000_000\n" + ALONG, tables_py="ALL = b'x' * 200_000_000"
    )
    standings = pipeline.tournament(*QUICK, entrants="class", strategy="random", series=2, games=20).tables["standings"]
    assert standings["forfeits"].sum() == 0


def test_an_entry_that_hangs_in_every_second_game_is_named_and_withdrawn(command):
    script = (
        "while read w r; do case $w in game) g=$((g+1)); n=0;; shoot) [ $g = 2 ] && sleep 9; n=$((n+1)); echo "
        "A$n;; esac; done"
    )
    hand_in("hangs", bot_sh=script, entrant_yaml="command: [sh, bot.sh]")
    line = "rules.rows=1", "rules.columns=4", "rules.fleet=[1]"
    done = command("tournament", "entrants=class", "strategy=random", *line, "clock=0.1", "out=out", *QUICK)
    assert "hangs runs out of time in some duels" in done.err
    assert "In 180 duels it was withdrawn" in Path("out/feedback/hangs.html").read_text()


def test_a_tournament_is_played_under_the_variants(command):
    hand_in(
        "volleys",
        shooter_py=ALONG + "def volley(view, size):\n    assert view.race.volley == size\n    return "
        "view.built_in('density').choose_volley(size)",
        entrant_yaml="sees_race: true",
    )
    hand_in("singles", shooter_py=at_random())
    hand_in(
        "repeats",
        shooter_py="def choose(view):\n    return (0, 0) if view.history else None if view.wasted < 2 else (0, 0)\n",
    )
    hand_in(
        "in sh",
        bot_sh="while read w r; do case $w in shoot) echo A1 A2;; esac; done",
        entrant_yaml="command: sh bot.sh",
    )
    keys = "rules.size=6", "rules.fleet=[3,2]", "rules.feedback=shown", "rules.bad_shots=wasted", "rules.shot_limit=22"
    results = pipeline.tournament(*keys, *QUICK, entrants="class", salvo="blind", again=True, games=40)
    rows = {row["player"]: row for row in results.tables["standings"].to_dicts()}
    assert (rows["volleys"]["place"], results.tables["standings"]["forfeits"].sum()) == (1, 0)
    assert rows["volleys"]["shooting"] > 1.8 > rows["singles"]["shooting"] > 0.2 > rows["in sh"]["shooting"]
    assert results.tables["duel"].filter(a="in sh", b="repeats")["draws"].item() > 0.6
    again = (results.out / "feedback/repeats.html").read_text().partition("python -m pipeline ")[2].partition("<")[0]
    assert command(*again.split()).status == 0
