import json
import pickle
from dataclasses import replace

import pytest

from sim.belief.policy import fitted, weight_table
from sim.fitting import run_here
from sim.fitting.posterior import fit_posterior, improve
from sim.fitting.robust import fit_robust
from sim.layouts import dealt
from sim.rng import stream
from sim.rules import Rules
from sim.strategies import posterior, robust
from sim.strategy import Strategy


def run_far_away(function, arguments):
    """As a cluster might: through pickle, and in another order."""
    calls = [pickle.loads(pickle.dumps((function, each))) for each in reversed(arguments)]
    return [pickle.loads(pickle.dumps(function(*each))) for function, each in calls][::-1]


def uniform(rules):
    return dealt(rules, uniform=True)


def mean_shots(module, result, games):
    strategy = Strategy(module, Rules(), {"weights": json.dumps(result, allow_nan=False)})
    return strategy.play(uniform(Rules())(stream(1), 0, games), stream(2)).shots.mean()


@pytest.mark.parametrize(
    ("name", "fit", "module"), [("posterior", fit_posterior, posterior), ("robust", fit_robust, robust)]
)
def test_a_small_fit_is_repeatable_and_plays(name, fit, module):
    result = fit(run_here, 1, 0.0005)
    assert result == json.loads(json.dumps(fit(run_far_away, 1, 0.0005)))
    assert result.keys() == fitted(name).keys()
    assert mean_shots(module, result, 2_000) < 47


def test_the_seed_matters():
    assert fit_posterior(run_here, 1, 0.0002) != fit_posterior(run_here, 2, 0.0002)


@pytest.mark.slow
def test_fitting_mends_poor_weights():
    poor = replace(posterior.GENERAL, weights=weight_table({"chance": 0.1, "lattice": -0.08, "wounded": 1}))
    mended = improve(run_here, Rules(), poor, uniform, stream(3), 60_000)
    before, after = (mean_shots(posterior, {"named": policy.to_json()}, 20_000) for policy in (poor, mended))
    assert after < min(before - 0.5, 44.2)
