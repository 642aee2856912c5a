"""`nash` against the best mix that trying every layout gives."""

import html
import re
import shlex

import numpy as np
import pytest
from scipy.optimize import minimize

import pipeline
from analysis.mixing import solve_table
from pipeline.run.players import strategy_of
from sim.engine.layouts import encode
from sim.engine.rng import stream
from sim.search.perfect import solvable_layouts
from tests.series.tools import cell_of
from tests.support import QUICK

TINY = "rules.rows=3", "rules.columns=3", "rules.fleet=[2]"


def test_the_solution_of_a_table_leaves_neither_side_a_better_reply():
    for seed in range(20):
        table = np.random.default_rng(seed).normal(40, 3, (2 + seed % 5, 1 + seed))
        found = solve_table(table)
        assert [(found.shooter @ table).max(), (table @ found.hider).min()] == pytest.approx([found.value] * 2)


def every_payoff(names, rules, games):
    cells = [cell_of(f"strategy={name}", "placement=uniform", *rules) for name in names]
    layouts = np.repeat(encode(solvable_layouts(cells[0].rules, 1)), games, axis=0)
    played = (strategy_of(cell.strategy, cell.rules).play(layouts, stream("truth", cell.id)) for cell in cells)
    return np.array([each.shots.reshape(-1, games).mean(axis=1) for each in played])


def least_worst_case(payoffs):
    """Finds it without linear programming."""

    def worst(weights):
        return (np.abs(weights) / np.abs(weights).sum() @ payoffs).max()

    starts = np.random.default_rng(0).random((20, len(payoffs)))
    return min(minimize(worst, start, method="Nelder-Mead").fun for start in starts)


@pytest.mark.parametrize(
    ("rules", "names"),
    [
        (TINY, ["density", "checkerboard", "hunt_target"]),
        pytest.param(
            ("rules.size=4", "rules.fleet=[3,2]", "rules.feedback=sunk"),
            ["density", "checkerboard", "weighted", "hunt_target"],
            marks=pytest.mark.slow,
        ),
        pytest.param(
            ("rules.rows=3", "rules.columns=5", "rules.fleet=[2,2]", "rules.touching=never", "rules.feedback=silent"),
            ["density", "posterior", "hunt_target", "robust"],
            marks=pytest.mark.slow,
        ),
    ],
)
def test_it_comes_near_the_best_mix_over_every_layout(rules, names):
    effort = 0.1 if rules == TINY else 0.5
    found = pipeline.nash(*rules, *QUICK, strategy=names, effort=effort, responses=0)
    payoffs, shares = every_payoff(names, rules, 10_000), dict(found.tables["mix"].select("strategy", "share").rows())
    worst = (np.array([shares[name] for name in names]) @ payoffs).max()
    assert sum(shares.values()) == pytest.approx(1)
    assert worst < least_worst_case(payoffs) + 0.05
    assert found.tables["worst_case"]["mean"].max() == pytest.approx(worst, abs=0.08)
    table = found.tables["payoffs"]
    assert table.height == len(names) * table["layout"].n_unique()


@pytest.mark.slow
def test_responses_make_a_safer_mix_and_its_keys_play_that_mix_again(monkeypatch):
    rules = "rules.size=5", "rules.fleet=[3,2]"
    found = pipeline.nash("strategy=posterior", *rules, "effort=0.1", "games=2000", "rounds=4", *QUICK)
    worst, mix = found.tables["worst_case"].row(1, named=True), found.tables["mix"]
    assert worst["mean"] < mix.filter(strategy="posterior")["worst_mean"].item() - 1
    assert pipeline.rerun(found.out, *QUICK).same
    keys = shlex.split(html.unescape(re.search(r"strategy=mix &#39;[^<]*", (found.out / "report.html").read_text())[0]))
    monkeypatch.chdir(found.out)
    again = pipeline.sweep(*keys, "placement=hardest", f"placement.layout='{worst['layout']}'", "games=10000", *QUICK)
    assert again.summary["mean"].item() == pytest.approx(worst["mean"], abs=6 * worst["se"])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("strategy=density", "two or more strategies"),
        ("strategy=density,random rules.size=5,6", "one game at a time"),
        ("strategy=density,random placement=ring", "has no use for 'placement'"),
        ("strategy=density,random rules.shot_limit=30", "no mean to go by"),
        ("exponent=1..31", "the limit is 30"),
    ],
)
def test_bad_input_is_refused(command, keys, words):
    done = command("nash", *keys.split(), *QUICK)
    assert (done.status, words in done.err) == (2, True), done.err
