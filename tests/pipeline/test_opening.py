"""A report opens with its answer, explains its words, and says what its figures leave out."""

import html
import re

import pytest

import pipeline
from analysis.rounding import rounded
from pipeline.studies.sweep.adversary_report import layout_board
from sim.rules import Rules
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")


def page_of(results):
    return html.unescape(re.sub("</?i>", "", (results.out / "report.html").read_text()))


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((43.51534, 43.4712, 43.5594), "43.52 (43.47 to 43.56)"),
        ((22.42, 17, 29), "22 (17 to 29)"),
        ((-0.001, -0.57, 0.55), "0.0 (-0.6 to 0.6)"),
        ((44.75312, 44.7498, 44.7564), "44.753 (44.750 to 44.756)"),
    ],
)
def test_an_estimate_has_the_digits_that_its_interval_supports(numbers, text):
    assert str(rounded(*numbers)) == text


@pytest.mark.parametrize("order", ["checkerboard,density", "density,checkerboard"])
def test_the_winner_is_named_first_whichever_was_listed_first(order):
    a, b = order.split(",")
    keys = (f"strategy={order}", "placement=random", "games=500", *QUICK)
    assert pipeline.sweep(*keys).findings[0].startswith("Against the random placement, density is best,")
    assert pipeline.explain(*keys).findings[0].startswith("Against the random placement, density takes")
    assert pipeline.duel(*QUICK, a=a, b=b, games=200).findings[0].startswith("density beats checkerboard: it wins")


def test_the_terminal_and_the_page_say_the_same_and_each_word_is_explained_once():
    results = pipeline.sweep("exponent=1,5,23,100", "games=200", "placement.scout_games=5", *QUICK)
    page = page_of(results)
    said = re.findall(r"^  <(?:p|li)>(.*)</(?:p|li)>$", page, re.MULTILINE)
    assert said == list(results.findings) == str(results).splitlines()[: len(said)]
    explained = re.findall(r"<dt>([^<]*?)(?: <small>.*?</small>)?:</dt>", page)
    assert len(explained) == len(set(explained))
    first_screen = page.partition("<h2")[0]
    for word in ("weighted", "avoid", "exponent", "placement", "the paper"):
        assert word in explained and f"<dt>{word}" in first_screen
    assert {"baseline", "cell", "scouting"} <= set(explained)
    assert "Cameron Bennage" in first_screen
    assert "finish axis, parity prefer" in page and "bans 10, scout_games 5" in page


def test_a_grid_over_rules_gets_a_panel_for_each_and_a_plot_of_the_optima():
    keys = ("exponent=1,3,10,30", "rules.rows=6,7", "rules.feedback=named,sunk", "placement=random,ring", "games=50")
    results = pipeline.sweep(*keys, "compare=none", *QUICK)
    panels = results.figures["curves"].axes
    assert [" ".join(axes.get_title().split()) for axes in panels] == [
        f"rows {rows}, feedback {feedback}" for rows in (6, 7) for feedback in ("named", "sunk")
    ]
    assert all(sum(line.get_marker() == "o" for line in axes.lines) == 2 for axes in panels)
    (optima,) = results.figures["optima"].axes
    assert [label.get_text() for label in optima.get_yticklabels()] == ["rows 6", "rows 7"]


def test_what_a_figure_leaves_out_is_said():
    small = ("rules.rows=2", "rules.columns=3", "rules.fleet=[2]", "games=20", *QUICK)
    page = page_of(pipeline.exploit("exponent=1..13", "effort=0.001", "placement.restarts=1", *small))
    assert "only 12 of the 13 cells" in page
    assert "only 3 of the 13 cells" in page


def test_a_ship_is_labelled_with_its_length():
    board = layout_board(Rules(2, 3, (3, 2)), "A1-A3 B1-B2")
    assert board.labels.tolist() == [["3", "3", "3"], ["2", "2", ""]]
