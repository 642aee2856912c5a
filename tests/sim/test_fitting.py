import json
import pickle
from dataclasses import replace

import pytest

from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.rules import Rules
from sim.search.adversary import climb
from sim.search.fits.posterior import fit_posterior, improve
from sim.search.fits.robust import fit_robust
from sim.strategies import posterior, robust
from sim.strategies.belief.policy import even_priors, shipped_weights, weight_table
from tests.sim.tools import run_here


def run_far_away(function, arguments):
    """As a cluster might: through pickle, and in another order."""
    calls = [pickle.loads(pickle.dumps((function, each))) for each in reversed(arguments)]
    return [pickle.loads(pickle.dumps(function(*each))) for function, each in calls][::-1]


def uniform(rules):
    return dealt(rules, uniform=True)


def mean_shots(module, result, games):
    strategy = BuiltInStrategy(module, Rules(), {"weights": json.dumps(result, allow_nan=False)})
    return strategy.play(uniform(Rules())(stream(1), 0, games), stream(2)).shots.mean()


@pytest.mark.parametrize(("name", "fit"), [("posterior", fit_posterior), ("robust", fit_robust)])
@pytest.mark.slow
def test_a_small_fit_is_repeatable_and_has_the_shipped_shape(name, fit):
    result = fit(run_here, 1, 0.0005)
    assert result == json.loads(json.dumps(fit(run_far_away, 1, 0.0005)))
    assert result.keys() == shipped_weights(name).keys()


@pytest.mark.slow
def test_the_seed_matters():
    assert fit_posterior(run_here, 1, 0.0002) != fit_posterior(run_here, 2, 0.0002)


@pytest.mark.slow
def test_fitting_mends_poor_weights():
    poor = replace(posterior.GENERAL, weights=weight_table({"chance": 0.1, "lattice": -0.08, "wounded": 1}))
    mended = improve(run_here, Rules(), poor, uniform, stream(3), 20_000)
    before, after = (mean_shots(posterior, {"named": policy.to_json()}, 5_000) for policy in (poor, mended))
    assert after < min(before - 0.8, 44.4)


@pytest.mark.slow
def test_fitting_lowers_the_worst_case_of_robust():
    def worst_case(policy):
        shooter = BuiltInStrategy(robust, Rules(), {"weights": json.dumps({"shooter": policy})})
        hardest = encode([climb(shooter, stream(4), 40_000)] * 2_000)
        return shooter.play(hardest, stream(5)).shots.mean()

    start = replace(robust.GENERAL, priors=even_priors(Rules())).to_json()
    assert worst_case(fit_robust(run_here, 1, 0.04)["shooter"]) < worst_case(start) - 1.5
