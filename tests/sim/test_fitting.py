import json
import pickle

import pytest

import pipeline
from pipeline.run.session import Session
from pipeline.support import activity
from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.players.contract import check_strategy
from sim.players.weights import heading
from sim.rules import Rules
from sim.search.adversary import climb
from sim.search.classes import classes_of
from sim.search.fits import Fitting
from sim.search.fits.equilibrium import fit_equilibrium
from sim.search.fits.habits import with_habits
from sim.search.fits.lookahead import fit_lookahead
from sim.search.fits.posterior import fit_posterior
from sim.search.fits.robust import fit_robust
from sim.search.hider import Hider
from sim.strategies import lookahead, posterior, robust
from tests.sim.tools import run_here
from tests.support import QUICK

SMALL = Rules(7, 7, (4, 3, 2))


def run_far_away(function, arguments):
    """As a cluster might: through pickle, and in another order."""
    calls = [pickle.loads(pickle.dumps((function, each))) for each in reversed(arguments)]
    return [pickle.loads(pickle.dumps(function(*each))) for function, each in calls][::-1]


def fitting(rules=SMALL, effort=0.002, seed=1, layouts=None, run=run_here):
    return Fitting(run, rules, stream(seed), effort, layouts)


def mean_shots(module, rules, content, layouts):
    strategy = BuiltInStrategy(module, rules, {"weights": content and json.dumps(content, allow_nan=False)})
    return strategy.play(layouts, stream(2)).shots.mean()


def uniform(rules, games):
    return dealt(rules, uniform=True)(stream(1), 0, games)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fit", "rules"), [(fit_posterior, SMALL), (fit_robust, SMALL), (fit_robust, Rules()), (fit_equilibrium, Rules())]
)
def test_a_small_fit_is_repeatable_and_follows_its_seed(fit, rules):
    result = fit(fitting(rules, 0.0005, layouts=(layouts := uniform(rules, 200))))
    assert json.dumps(result) == json.dumps(fit(fitting(rules, 0.0005, layouts=layouts, run=run_far_away)))
    assert result != fit(fitting(rules, 0.0005, seed=2, layouts=layouts))


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        Rules(1, 9, (3, 2), feedback="silent"),
        Rules(3, 3, (1,)),
        Rules(9, 7, (5, 4, 3, 2, 1), "corners", "unnamed"),
        Rules(6, 8, (3, 2, 1, 1), "never", "shown"),
    ],
    ids=str,
)
def test_every_strategy_can_be_fitted_to_odd_rules_and_then_plays_legally(rules):
    for module, fit in ((posterior, fit_posterior), (robust, fit_robust), (lookahead, fit_lookahead)):
        text = json.dumps(fit(fitting(rules, 0.001, layouts=dealt(rules)(stream(3), 0, 500))), allow_nan=False)
        assert module.fallback(rules, weights=text) is None
        check_strategy(BuiltInStrategy(module, rules, {"weights": text}), 0)


def test_a_fit_says_how_many_rounds_are_done(folder, no_figures, monkeypatch):
    said, run = [], Session.run
    monkeypatch.setattr(Session, "run", lambda *arguments: said.append(activity._statuses[-1]()) or run(*arguments))
    pipeline.fit("strategy=posterior", "rules.size=6", "rules.fleet=[3,2]", "effort=0.01", "games=100", *QUICK)
    counts = [line for line in said if line.startswith("Rounds of fitting done")]
    assert counts == [f"Rounds of fitting done: {done} of {len(counts)}." for done in range(len(counts))] != []


@pytest.mark.slow
def test_a_fit_to_another_board_beats_the_untuned_weights(folder, no_figures):
    keys = "strategy=posterior", "rules.size=8", "effort=0.2", "games=20000", *QUICK
    before, after = pipeline.fit(*keys).tables["fit"].iter_rows(named=True)
    assert after["adjusted_mean"] < before["adjusted_mean"] - 6 * after["adjusted_se"]


@pytest.mark.slow
def test_fitting_lowers_the_worst_case_of_robust():
    def worst_case(content):
        shooter = BuiltInStrategy(robust, SMALL, {"weights": content and json.dumps(content)})
        return mean_shots(robust, SMALL, content, encode([climb(shooter, stream(4), 40_000)] * 4_000))

    assert worst_case(fit_robust(fitting(effort=0.06))) < worst_case(None) - 0.5


@pytest.mark.slow
def test_the_habits_of_a_hider_are_found_again_in_its_layouts():
    hider, near = Hider(SMALL), [0.5, 1.4, 1.0, 1.1, 0.9]
    priors = {name: 3.0 if name.startswith("4:0") else 1.0 for name in classes_of(SMALL).names}
    sample = hider.sampler(priors, hider.affinity(near))(stream(5), 0, 20_000)
    found = with_habits(posterior.GENERAL, SMALL, sample, stream(6), by_position=False)
    assert found.near_hit == pytest.approx(near, abs=0.08)
    assert found.priors["4:0:1"] / found.priors["4:2:1"] == pytest.approx(3, rel=0.25)


def test_a_lopsided_hider_gets_a_prior_for_each_position():
    sample = dealt(SMALL, lambda position: position.row < 3)(stream(5), 0, 5_000)
    found = with_habits(posterior.GENERAL, SMALL, sample, stream(6), by_position=True)
    assert found.priors["A1-A4"] > 10 * found.priors["G1-G4"]
    shots = (
        mean_shots(posterior, SMALL, each, sample)
        for each in (None, heading("posterior", SMALL) | {"policy": found.to_json()})
    )
    assert next(shots) > next(shots) + 1
