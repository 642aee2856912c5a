import json

import numpy as np
import pytest

from sim.compiling.jit import kernel
from sim.compiling.records import first_of, new_record
from sim.counting import count
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.engine.view import NAMED, SILENT, SINKINGS, begin, new_views, tell
from sim.game.referee import Fleet
from sim.players.built_in import BuiltInStrategy
from sim.rules import STRIDE, Rules
from sim.search.fits import Fitting
from sim.search.fits.apprentice import Apprentice
from sim.search.fits.lookahead import fit_lookahead
from sim.strategies import lookahead, posterior
from sim.strategies.belief.records import MARGIN
from sim.strategies.foresight.network import correction
from sim.strategies.foresight.playouts import play_out
from sim.strategies.foresight.records import CASES, INPUTS, NETWORK
from tests.sim.test_fitting import run_far_away
from tests.sim.test_posterior import mean_shots
from tests.sim.tools import play, run_here

pytestmark = pytest.mark.slow  # It takes long to compile.
SUNK = Rules(feedback="sunk")


@kernel
def played_out(cases, slot, feedback):
    return play_out(cases, slot, feedback)


@kernel
def corrected(network, inputs, scratch):
    return correction(network, inputs, scratch)


def plainly_played_out(cases, prices, slot, feedback, fired=frozenset()):
    """The price of the misses. A case is a weight and a list of ships, each a set of slots."""
    fired, groups, cost = fired | {slot}, {}, 0
    for weight, ships in cases:
        heard = "miss"
        for name, ship in enumerate(ships):
            if slot in ship:
                sunk = ship <= fired and feedback != SILENT
                heard = sunk, name if sunk or feedback == NAMED else None
        cost += weight * prices[slot] * (heard == "miss")
        if not set().union(*ships) <= fired:
            groups.setdefault(heard, []).append((weight, ships))
    for group in groups.values():
        odds = {}
        for each in set().union(*(ship for _, ships in group for ship in ships)) - fired:
            missing = sum(weight for weight, ships in group if not any(each in ship for ship in ships))
            odds[each] = (sum(weight for weight, _ in group) - missing) / (max(missing, 1e-7) * prices[each])
        cost += plainly_played_out(group, prices, max(odds, key=odds.get), feedback, fired)
    return cost


@pytest.mark.parametrize("feedback", [NAMED, SINKINGS, SILENT])
def test_play_outs_cost_what_a_plain_recursion_says(feedback):
    rng = np.random.default_rng(feedback)
    for _ in range(20):
        record, prices = new_record(CASES), rng.uniform(0.2, 1, 9)
        draws = [rng.permutation(9).tolist() for _ in range(7)]
        cases = [(rng.uniform(0.1, 1), [set(draw[:2]), set(draw[2:3])]) for draw in draws]
        record["count"], record["price"][:9] = len(cases), prices
        for index, (weight, ships) in enumerate(cases):
            masks = [sum(1 << slot for slot in ship) for ship in ships]
            record["weight"][index], record["cover"][index] = weight, sum(masks)
            record["ship"][index, :2], record["name"][index, :2] = masks, (0, 1)
        assert played_out(record, 0, feedback)[0] == pytest.approx(plainly_played_out(cases, prices, 0, feedback), 1e-4)


@pytest.mark.parametrize("rules", [Rules(), SUNK], ids=str)
def test_its_chances_are_within_a_fiftieth_of_the_exact_ones_and_its_heat_shows_its_shot(rules):
    plan, sight, errors = lookahead.prepare(rules), new_record(lookahead.state_fields(rules)), []
    view = first_of(views := new_views(rules))
    for game, codes in enumerate(dealt(rules, uniform=True)(stream(1), 0, 3)):
        fleet = Fleet(rules, rules.decode(codes))
        begin(view, stream(game))
        lookahead.start(view, sight, plan)
        while fleet.ships_afloat:
            square = divmod(lookahead.choose(view, sight, plan), STRIDE)
            heat = lookahead.heat(view, sight, plan)
            assert heat[square] == heat.max()
            if len(fleet.answers) % 5 == 4:
                beliefs, exact = sight["beliefs"], count(rules, list(fleet.answers.items())).chances
                believed = (beliefs["crowd"] + beliefs["wounded"])[MARGIN : MARGIN + 120].reshape(10, 12)[:, :10]
                exact[tuple(zip(*fleet.answers, strict=True))] = 0
                errors.append(np.abs(believed - exact).sum() / exact.sum())
            tell(views, square, fleet.fire(square))
    assert np.mean(errors) < 0.02


@pytest.mark.parametrize("rules", [Rules(), SUNK], ids=str)
def test_a_game_does_not_depend_on_earlier_ones(rules):
    strategy, layouts = BuiltInStrategy(lookahead, rules, {}), dealt(rules)(stream(2), 0, 30)
    for game, calls in enumerate(strategy.play(layouts, stream(3), calls=100).calls):
        assert np.array_equal(calls, strategy.play(layouts[game:][:1], stream(3), game, calls=100).calls[0])


@pytest.mark.parametrize("rules", [Rules(feedback="silent"), Rules(6, 7, (3, 2, 1)), posterior.SEA_BATTLE], ids=str)
def test_where_it_is_not_fitted_it_plays_as_posterior(rules):
    own, other = (play(BuiltInStrategy(module, rules, {}), 10, calls=rules.cells) for module in (lookahead, posterior))
    assert np.array_equal(own.calls, other.calls)


@pytest.fixture
def apprentice():
    rng = np.random.default_rng(0)
    sample = rng.normal(1, 2, (20, INPUTS))
    made = Apprentice.new(sample, 1, 0.1, stream(4), rng.normal(0, 0.1, (INPUTS, INPUTS)))
    made.layers = {name: rng.normal(0, 0.3, layer.shape) for name, layer in made.layers.items()}
    return made, sample


def test_slopes_are_those_of_small_steps(apprentice):
    made, sample = apprentice
    outputs, working = made.think(sample)
    for name, slope in made.slopes(working, np.ones((len(sample), 1))).items():
        step = np.random.default_rng(1).normal(0, 1e-7, slope.shape)
        made.layers[name] += step
        assert (made.think(sample)[0] - outputs).sum() == pytest.approx((slope * step).sum(), rel=1e-3)
        made.layers[name] -= step


def test_the_compiled_network_says_what_the_apprentice_does_but_for_a_constant(apprentice):
    (made, sample), network = apprentice, new_record(NETWORK)
    for name, layer in made.network().items():
        network[name] = layer
    said = np.array([corrected(network, row, np.zeros(32, np.float32)) for row in sample.astype(np.float32)])
    assert np.diff(said) == pytest.approx(np.diff(made.think(sample)[0][:, 0]), abs=1e-5)


def test_a_small_fit_is_repeatable_and_can_be_played():
    result = fit_lookahead(Fitting(run_here, Rules(), stream(1), 0.0005))
    assert result == json.loads(json.dumps(fit_lookahead(Fitting(run_far_away, Rules(), stream(1), 0.0005))))
    assert mean_shots(lookahead, Rules(), 300, weights=json.dumps(result)) < 46


def test_it_beats_posterior_against_uniform():
    assert mean_shots(lookahead, SUNK, 20_000) < mean_shots(posterior, SUNK, 20_000) - 0.1
