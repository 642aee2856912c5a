"""In every kind of report, a verdict agrees with its interval, its tables and the report's other verdicts."""

import re
from collections import Counter

import pytest

import pipeline
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

SIGNS = {"takes fewer shots than": -1, "loses to": -1, "can't be told from": 0, "takes more shots than": 1, "beats": 1}
SIGNS |= {"is less than": -1, "is more than": 1}
VERDICT = re.compile(rf"({'|'.join(SIGNS)}) .*?95% interval ([-+]?[\d.]+)%? to ([-+]?[\d.]+\d)")
CLOSE = ("exponent=1,2,3,4,5,inf", "placement=random", "games=300", *QUICK)


def verdicts(results, level_with=0):
    """The sign of each printed verdict, and its interval."""
    found = [VERDICT.search(line) for line in results.findings]
    found = [(SIGNS[each[1]], float(each[2]), float(each[3])) for each in found if each]
    assert [sign for sign, _, _ in found] == [(low > level_with) - (high < level_with) for _, low, high in found]
    return found


def test_0_and_inf_count_as_tried_in_the_findings_and_the_table():
    results = pipeline.sweep("exponent=0,1,2,3,inf", "placement=random", "games=20000", *QUICK)
    assert "the best is above 3. Exponent inf is within 0.1 shots of the best of the 5 tried" in results.findings[1]
    assert results.optimum["low", "high", "good_low", "good_high"].row(0) == (3, None, float("inf"), float("inf"))


@pytest.mark.parametrize(
    ("command", "table", "keys", "prefix"),
    [
        (pipeline.sweep, "comparisons", ["adjust=false", *CLOSE], ""),
        (pipeline.sweep, "comparisons", ["exponent=23,10,12,14,16,inf", *CLOSE[1:]], "adjusted_"),
        (pipeline.explain, "differences", CLOSE, ""),
    ],
)
def test_a_difference_in_shots(command, table, keys, prefix):
    """With this seed, the correction changes a verdict."""
    results, near_the_threshold = command(*keys, seed=2), 0
    rows = results.tables[table].drop_nulls("holm_low").to_dicts()
    for (sign, low, high), row in zip(verdicts(results), rows, strict=True):
        assert (low, high) == pytest.approx((row["holm_low"], row["holm_high"]), abs=0.005)
        near_the_threshold += sign == 0 and not row[f"{prefix}low"] <= 0 <= row[f"{prefix}high"]
    assert near_the_threshold


def test_the_standings_count_the_printed_verdicts():
    """With this seed, the correction changes a verdict."""
    exponents = "1,2,3,5,inf"
    results = pipeline.duel(f"a.exponent={exponents}", f"b.exponent={exponents}", "games=400", "seed=2", *QUICK)
    meetings = results.findings[2:]
    wins, near_the_threshold = Counter(), 0
    for line, (sign, low, high) in zip(meetings, verdicts(results, 50), strict=True):
        a, b = re.findall(r"weighted \(exponent=\w+\)", line)
        wins[a if sign > 0 else b] += abs(sign)
        near_the_threshold += sign == 0 and abs((low + high) / 2 - 50) > 1.96 * 50 / 800**0.5
    assert wins == Counter(dict(results.tables["standings"]["player", "beats"].rows()))
    assert near_the_threshold and wins.total()


def test_no_strategy_is_said_to_beat_perfect_play():
    """On this board `density` is perfect. With seed 31 its games come out far better than that."""
    line = ("rules.rows=1", "rules.columns=4", "rules.fleet=[2]", "strategy=density", "games=30", *QUICK)
    found = [verdicts(pipeline.solve(*line, seed=seed))[0] for seed in (0, 31)]
    assert [sign for sign, _, _ in found] == [0, 0]
    assert found[0][2] > 0 == found[1][2]
