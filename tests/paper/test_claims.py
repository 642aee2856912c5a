"""The claims on made-up games: a world in which the paper is right, and one in which it is wrong."""

import numpy as np
import pytest

from analysis.comparison import compare
from analysis.figures import Curve
from analysis.histogram import Histogram
from analysis.optimum import Optimum
from analysis.results import Result
from pipeline.output.glossary import PAPER
from pipeline.studies.paper import default_gap, published
from pipeline.studies.paper.claims import judge
from pipeline.studies.paper.design import AS_SHIPPED
from pipeline.studies.paper.estimates import Estimate
from pipeline.studies.paper.evidence import Evidence, Opening
from pipeline.studies.paper.published import MAX, PATTERNS, TABLE_6
from pipeline.studies.paper.sensitivity import CONCLUSIONS, sensitivity_table
from pipeline.studies.paper.verdicts import Source, Verdict
from pipeline.studies.sweep import measure
from tests.support import ROOT

PLAIN = {exponent: row.mean for exponent, row in TABLE_6.items()} | {16: 45, 20: 44.9, 23: 44.8, 30: 44.7, 40: 44.7}
PLAIN |= {50: 44.65, 100: 44.6, 200: 44.6, MAX: 44.6}


@pytest.fixture(scope="module")
def design(design_of):
    return design_of()


def bell(mean, sd, games):
    shares = np.exp(-(((np.arange(101) - mean) / sd) ** 2) / 2)
    return Histogram(np.round(shares / shares.sum() * games).astype(int))


def as_the_paper_says(cell):
    name, placement = cell.strategy.name, cell.placement.name
    if name in PATTERNS:
        return PATTERNS[name].statistics.mean
    if name != "weighted":
        mean = {"checkerboard": published.DEFAULT.mean, "hunt_target": 55, "posterior": 45.2}.get(name, 44.8)
        return mean + 2 * (placement == "ring") + 2 * (cell.rules.feedback != "named")
    if placement in ("avoid", "hardest"):
        exponent = min(cell.exponent, 300)
        return 45.5 + abs(np.log(exponent / 23)) + 0.5 * (exponent != 23) + 0.001 * (cell.seed % 7)
    return PLAIN[cell.exponent]


def evidence_of(design, histogram_of, optimum, concentration):
    histograms = {cell: histogram_of(cell, games) for cell, games in design.games.items()}
    tests = [measure.PairTest(pair, compare(histograms[pair.a], histograms[pair.b]), 1, 1) for pair in design.pairs]
    fit = measure.FittedCurve([], Curve("", [], [], [], optimum))
    results = {cell: Result.as_played(each) for cell, each in histograms.items()}
    measured = measure.Measurements(design.grid, histograms, results, {}, {}, tests, [fit, fit], 10_000)
    banned = [(index, index) for index in range(10)]
    openings = {x: Opening(20_000, np.eye(10) * share, banned) for x, share in ((1, 0.2), (MAX, concentration))}
    return Evidence(design, measured, openings, {})


@pytest.fixture(scope="module")
def right(design):
    def histogram_of(cell, games):
        return bell(as_the_paper_says(cell), 8.45, games)

    return evidence_of(design, histogram_of, Optimum("interior", 23, 20, 25), 0.9)


@pytest.fixture(scope="module")
def wrong(design):
    """Every hunter is alike and far from the paper's figures, but for a few that contradict it outright."""

    def histogram_of(cell, games):
        mean = {"posterior": 25, "x": 39}.get(cell.strategy.name, 40) - (cell.exponent == 200) + (cell.exponent == MAX)
        mean += 3 * (cell.placement.name == "hardest" and cell.exponent == 23)
        return bell(mean + 0.001 * (cell.seed % 7), 4, games)

    return evidence_of(design, histogram_of, Optimum("interior", 60, 50, 100), 0.2)


def verdicts(evidence):
    return {claim.claim: claim.verdict for claims in judge(evidence).values() for claim in claims}


def test_the_verdicts_follow_the_games(right, wrong):
    if_right, if_wrong = verdicts(right), verdicts(wrong)
    from_print_alone = ("published",)
    from_a_name_alone = ("Mixed Halves", "Top Down", "Scorpion")
    beyond_a_bell_curve = ("longest games", "quartiles of Default", "shift the tallies again")
    exempt = (*from_print_alone, *from_a_name_alone, *beyond_a_bell_curve)
    unmoved = [claim for claim in if_right if if_right[claim] == if_wrong[claim]]
    assert [claim for claim in unmoved if not any(words in claim for words in exempt)] == []


def test_the_main_claims_hold_where_the_paper_is_right_and_fail_where_it_is_wrong(right, wrong):
    if_right, if_wrong = verdicts(right), verdicts(wrong)
    for start in (
        *("Table 1: Default's mean", "Table 6: the nine means", "Exponent 100", "Exponent 200", "Prob Max opens"),
        *("KS tells", "Against the paper's adversary", "23 is the optimal", "The checkerboard", "Naming the ship"),
    ):
        chosen = [claim for claim in if_right if claim.startswith(start)]
        assert {if_right[claim] for claim in chosen} == {Verdict.HOLDS}, start
        assert Verdict.FAILS in {if_wrong[claim] for claim in chosen}, start


def test_the_advice_is_credited_to_the_rules_summary_and_all_else_to_the_paper(right):
    advice = ("The checkerboard", "Density is", "Naming the ship", "Against density")
    for claim in (claim for claims in judge(right).values() for claim in claims):
        assert claim.source == (Source.RULES_SUMMARY if claim.claim.startswith(advice) else Source.PAPER)


@pytest.mark.parametrize(
    ("ours", "other", "error", "words"),
    [
        (1.85, 0.42, 0.01, "unexplained"),
        (1.85, 0.34, 0.19, "too few to tell whether reading its text as other"),
        (1.85, 0.42, 0.19, "too few to tell whether reading its text as other"),
        (1.85, 0.42, 1.5, "too few to tell whether our Default"),
        (1.85, -0.2, 0.01, "Reading its text as other brings ours within"),
        (0.1, 0.0, 0.01, "counts as agreement"),
    ],
)
def test_what_is_said_of_the_gap_in_default_follows_its_intervals(ours, other, error, words):
    gaps = {AS_SHIPPED: Estimate.around(ours, error), "other": Estimate.around(other, error)}
    assert words in default_gap.conclusion(gaps)


def test_the_gap_in_default_follows_the_games(right, wrong):
    assert "counts as agreement" in default_gap.conclusion(default_gap.gaps(right))
    assert "unexplained" in default_gap.conclusion(default_gap.gaps(wrong))


def test_the_sensitivity_table_follows_the_games(right, wrong):
    for conclusion in CONCLUSIONS:
        assert sensitivity_table(right)[conclusion][0] == Verdict.HOLDS
        assert sensitivity_table(wrong)[conclusion][0] != Verdict.HOLDS


def test_the_paper_is_cited_by_the_title_that_the_readme_gives():
    assert PAPER.partition(", ")[2] in (ROOT / "README.md").read_text()
