import json
from itertools import product

import numpy as np
import pytest

from sim.compiling.records import new_record
from sim.engine.layouts import dealt, encode
from sim.engine.referee import BOARD, fire, set_up
from sim.engine.rng import stream
from sim.engine.view import begin, new_view
from sim.players.built_in import BuiltInStrategy
from sim.rules import FEEDBACK, STRIDE, TOUCHING, Rules
from sim.strategies import density, posterior
from sim.strategies.belief.records import MARGIN


def mean_shots(module, rules, games, **settings):
    layouts = dealt(rules, uniform=True)(stream("layouts"), 0, games)
    return BuiltInStrategy(module, rules, settings).play(layouts, stream("shots")).shots.mean()


def every_layout(rules):
    """Each as a map from square to ship."""
    for layout in product(*map(rules.positions, rules.fleet)):
        if all(rules.claimed(a).isdisjoint(b.squares) for i, a in enumerate(layout) for b in layout[:i]):
            yield layout, {square: ship for ship, position in enumerate(layout) for square in position.squares}


def answer(rules, ships, fired, square):
    if (ship := ships.get(square)) is None:
        return "miss"
    sunk = rules.feedback != "silent" and all(other in fired for other in ships if ships[other] == ship)
    return sunk, ship if sunk or rules.feedback == "named" else None


def beliefs(rules, games):
    """Before each shot: the shooter's chance of a hit in each square, the true one, and if all ships have been hit."""
    everything, params = list(every_layout(rules)), posterior.prepare(rules)
    board, view, state = new_record(BOARD), new_view(rules), new_record(posterior.state_fields(rules))
    for game, index in enumerate(np.random.default_rng(0).integers(len(everything), size=games)):
        (layout, truth), possible, fired = everything[index], [ships for _, ships in everything], set()
        set_up(board, view, encode([layout])[0])
        begin(view, stream(game))
        posterior.start(view, state, params)
        while board.afloat:
            cell, exact = posterior.choose(view, state, params), np.zeros((rules.rows, rules.columns))
            assert posterior.heat(view, state, params).argmax() == cell // STRIDE * rules.columns + cell % STRIDE
            for square in (square for ships in possible for square in ships.keys() - fired):
                exact[square] += 1 / len(possible)
            field = (state.crowd + state.wounded)[MARGIN : MARGIN + rules.rows * params.stride]
            all_hit = len({truth[square] for square in fired & truth.keys()}) == len(rules.fleet)
            yield field.reshape(rules.rows, -1)[:, : rules.columns], exact, all_hit
            fire(board, view, cell)
            fired.add(square := divmod(cell, STRIDE))
            heard = answer(rules, truth, fired, square)
            possible = [ships for ships in possible if answer(rules, ships, fired, square) == heard]


@pytest.mark.parametrize("feedback", FEEDBACK)
def test_chances_are_exact_for_one_ship(feedback):
    for believed, exact, _ in beliefs(Rules(5, 6, (3,), feedback=feedback), 10):
        assert believed == pytest.approx(exact, abs=1e-5)


@pytest.mark.parametrize("touching", TOUCHING)
def test_chances_are_exact_once_every_ship_is_named(touching):
    shots = [shot for shot in beliefs(Rules(5, 5, (3, 2), touching), 10) if shot[2]]
    assert shots
    for believed, exact, _ in shots:
        assert believed == pytest.approx(exact, abs=1e-5)


@pytest.mark.parametrize(("feedback", "touching"), list(product(FEEDBACK, TOUCHING)))
def test_chances_are_near_those_of_brute_force(feedback, touching):
    shots = list(beliefs(Rules(5, 5, (3, 2), touching, feedback), 10))
    assert np.mean([np.abs(believed - exact).mean() for believed, exact, _ in shots]) < 0.02
    assert all(believed[exact > 0.01].all() for believed, exact, _ in shots)


@pytest.mark.parametrize(("feedback", "perfect"), [("named", 2290 / 264), ("sunk", 2311 / 264)])
def test_play_is_near_perfect_on_a_small_board(feedback, perfect):
    assert perfect - 0.04 < mean_shots(posterior, Rules(4, 4, (3, 2), feedback=feedback), 40_000) < perfect + 0.2


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(feedback="sunk"), Rules(touching="never"), Rules(8, 12, (4, 3, 2, 2))], ids=str
)
def test_it_beats_density(rules):
    assert mean_shots(posterior, rules, 6_000) < mean_shots(density, rules, 6_000) - 0.2


@pytest.mark.parametrize(
    ("rules", "games"),
    [
        (posterior.SEA_BATTLE, 2_000),
        (Rules(touching="never", feedback="sunk"), 4_000),
        (Rules(feedback="silent"), 100),
        (Rules(8, 8), 3_000),
        (Rules(12, 12), 2_000),
    ],
    ids=str,
)
def test_it_does_not_trail_density_under_other_rules(rules, games):
    margin = 0.7 if rules == posterior.SEA_BATTLE else 0  # There the classic weights come out about level.
    assert mean_shots(posterior, rules, games) < mean_shots(density, rules, games) - margin


@pytest.mark.parametrize("feedback", FEEDBACK)
def test_games_end_when_there_are_too_many_explanations(feedback):
    rules = Rules(14, 14, (6, 5, 4, 3, 2) * 4, feedback=feedback)
    assert BuiltInStrategy(posterior, rules, {}).play(dealt(rules)(stream(1), 0, 5), stream(2)).shots.mean() < 180


def test_given_weights_replace_the_shipped_ones():
    contrary = json.dumps({"named": {"weights": {"chance": -1, "wounded": -1}}})
    assert mean_shots(posterior, Rules(), 200, weights=contrary) > 60


@pytest.mark.slow
@pytest.mark.parametrize(("feedback", "games", "target"), [("named", 60_000, 43.7), ("sunk", 30_000, 44.1)])
def test_mean_against_uniform(feedback, games, target):
    assert mean_shots(posterior, Rules(feedback=feedback), games) < target
