"""In every kind of report, a verdict agrees with its interval, its tables and the report's other verdicts."""

import re
from collections import Counter

import pytest

import pipeline
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

CLOSE = ("exponent=1,2,3,4,5,inf", "placement=random", "games=300", *QUICK)


def shown(results, name):
    """The rows of one of the page's tables."""
    heading, _, *rows = (
        line[2:-2].split(" | ") for line in (results.out / f"tables/{name}.md").read_text().splitlines()
    )
    return [dict(zip(heading, row, strict=True)) for row in rows]


def ends(text):
    return tuple(map(float, re.search(r"([-+]?[\d.]+)%? to ([-+]?[\d.]+)", text).groups()))


def test_0_and_inf_count_as_tried_in_the_findings_and_the_table():
    results = pipeline.sweep("exponent=0,1,2,3,inf", "placement=random", "games=20000", *QUICK)
    assert "is above 3, with 95% confidence. Of those tried, inf did best" in results.findings[0]
    assert "inf is a safe choice of exponent" in results.findings[1]
    assert results.optimum["low", "high", "good_low", "good_high"].row(0) == (3, None, float("inf"), float("inf"))


@pytest.mark.parametrize(
    ("keys", "prefix"), [(["adjust=false", *CLOSE], ""), (["exponent=23,10,12,14,16,inf", *CLOSE[1:]], "adjusted_")]
)
def test_a_difference_in_shots(keys, prefix):
    """With this seed, the correction changes a verdict."""
    results, near_the_threshold = pipeline.sweep(*keys, seed=2, tables="markdown"), 0
    for printed, row in zip(shown(results, "tests"), results.comparisons.to_dicts(), strict=True):
        low, high = ends(printed["95% interval"])
        assert (low, high) == pytest.approx((row["holm_low"], row["holm_high"]), abs=(high - low) / 8)
        assert printed["verdict"] == ("more shots" if low > 0 else "fewer shots" if high < 0 else "too close to call")
        near_the_threshold += low <= 0 <= high and not row[f"{prefix}low"] <= 0 <= row[f"{prefix}high"]
    assert near_the_threshold


def test_an_explanation_names_the_winner_and_claims_no_difference_that_it_has_not_shown():
    results = pipeline.explain(*CLOSE, seed=2, tables="markdown")
    means = {
        f"weighted (exponent {exponent:g})": mean
        for exponent, mean in results.tables["explain"]["exponent", "mean"].rows()
    }
    rows = shown(results, "differences")
    for row in rows:
        assert means[row["cell"]] <= means[row["compared with"]]
        assert row["verdict"] == ("fewer shots" if ends(row["shots saved"])[0] > 0 else "too close to call")
    assert len({row["verdict"] for row in rows}) == 2
    assert re.search(rf"{re.escape(min(means, key=means.get))} takes [\d.]+ fewer shots", results.findings[0])


def test_the_standings_count_the_printed_verdicts_and_show_ties_as_ties():
    """With this seed, the correction changes a verdict."""
    keys = ("a.exponent=1,2,3,5,inf", "b.exponent=1,2,3,5,inf", "games=400", "seed=2", "tables=markdown")
    results, wins, near_the_threshold = pipeline.duel(*keys, *QUICK), Counter(), 0
    for row in shown(results, "duel"):
        first, (low, high) = row["meeting"].partition(" against ")[0], ends(row["95% interval"])
        assert (row["verdict"], high > 50) == (f"{first} wins" if low > 50 else "too close to call", True)
        wins[first] += low > 50
        near_the_threshold += low <= 50 and (low + high) / 2 - 50 > 1.96 * 50 / 800**0.5
    standings = results.tables["standings"]
    assert wins == Counter(dict(standings["player", "beats"].rows()))
    assert near_the_threshold and wins.total()
    places = [row["place"] for row in shown(results, "standings")]
    assert (places[0], places[1:3]) == ("1", ["2 (tied)"] * 2)
    assert results.findings[0].startswith("weighted (exponent=inf) comes first of the 5 players.")


def test_no_strategy_is_said_to_beat_perfect_play():
    """On this board `density` is perfect. With seed 31 its games come out far better than that."""
    line = ("rules.rows=1", "rules.columns=4", "rules.fleet=[2]", "strategy=density", "games=30", *QUICK)
    said = r"too close to call with perfect play: it takes at most ([\d.]+) shots more"
    most = [float(re.search(said, pipeline.solve(*line, seed=seed).findings[1])[1]) for seed in (0, 31)]
    assert most[0] > 0 == most[1]
