import json
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare

from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.game.referee import Fleet
from sim.placements import equilibrium
from sim.players.built_in import BuiltInStrategy
from sim.rules import FEEDBACK, TOUCHING, Position, Rules
from sim.search.adversary import climb
from sim.search.hider import Hider
from sim.strategies import posterior, robust
from sim.strategies.belief.neighbours import pairs
from sim.strategies.belief.policy import NEAR, class_name, even_priors, shipped_weights
from sim.strategies.belief.records import MARGIN


def mean_shots(module, layouts, rules=None):
    return BuiltInStrategy(module, rules or Rules(), {}).play(layouts, stream("shots")).shots.mean()


def hardest_found(module, rules, games):
    layout = climb(BuiltInStrategy(module, rules, {}), stream("search"), games)
    return mean_shots(module, np.tile(encode([layout]), (4_000, 1)), rules)


def test_mean_against_uniform():
    assert mean_shots(robust, dealt(Rules(), uniform=True)(stream(1), 0, 30_000)) < 46.5


@pytest.mark.slow
def test_it_withstands_a_search_that_hurts_posterior():
    assert hardest_found(robust, Rules(), 200_000) < 52
    assert hardest_found(posterior, Rules(), 20_000) > 55


def test_it_withstands_a_search_better_on_a_board_it_was_not_fitted_for():
    rules = Rules(7, 7, (4, 3, 2))
    assert hardest_found(robust, rules, 20_000) < hardest_found(posterior, rules, 20_000) - 1


@pytest.mark.parametrize(("feedback", "touching"), list(product(FEEDBACK, TOUCHING)))
def test_a_game_does_not_depend_on_earlier_ones(feedback, touching):
    rules = Rules(feedback=feedback, touching=touching)
    strategy, layouts = BuiltInStrategy(robust, rules, {}), dealt(rules)(stream(2), 0, 20)
    together = strategy.play(layouts, stream(3), calls=100).calls
    assert np.array_equal(together[10:], strategy.play(layouts[10:], stream(3), 10, calls=100).calls)


POSITIONS = [position for length in (2, 3, 4, 5) for position in Rules().positions(length)]


def test_a_class_of_pairs_holds_the_images_of_a_pair_and_no_other():
    def images(squares):
        for turned in (squares, [square[::-1] for square in squares]):
            for top, left in product((0, 9), repeat=2):
                yield frozenset((abs(top - row), abs(left - column)) for row, column in turned)

    for one, other in np.random.default_rng(0).integers(len(POSITIONS), size=(200, 2)):
        ships, found = (POSITIONS[one].squares, POSITIONS[other].squares), pairs().classes[one, other]
        gap = min(max(abs(a[0] - b[0]), abs(a[1] - b[1])) for a, b in product(*ships))
        assert (found > 0) == (1 <= gap <= 3)
        if found:
            alike = np.argwhere(pairs().classes == found)
            members = {frozenset(frozenset(POSITIONS[each].squares) for each in pair) for pair in alike}
            assert members == set(map(frozenset, zip(*map(images, ships), strict=True)))


@pytest.mark.parametrize("feedback", ["named", "sunk"])
def test_each_wreck_multiplies_the_prior_by_its_factors(feedback):
    rules, fit = Rules(feedback=feedback), shipped_weights("robust")
    layout, factors = rules.parse_layout("A1-A5 C10-F10 D4-F4 J5-J7 H1-I1"), np.array(fit["neighbours"])
    plain = {"policy": fit["styles"][0]["policy"] | {"priors": {}}, "heeds_wrecks": True}
    strategy = BuiltInStrategy(robust, rules, {"weights": json.dumps(fit | {"styles": [plain], "rules": None})})
    for game in range(3):
        shooter, fleet, expected = strategy.shooter(stream(7), game), Fleet(rules, layout), np.ones(len(POSITIONS))
        while fleet.ships_afloat:
            square, prior = shooter.shoot(), shooter._state["beliefs"]["prior"]
            found = [prior[p.length - 2, int(p.vertical), MARGIN + 12 * p.row + p.column] for p in POSITIONS]
            assert np.allclose(found, expected)
            shooter.hear(square, answer := fleet.fire(square))
            if answer.sunk:
                expected *= factors[pairs().classes[POSITIONS.index(layout[answer.ship])]]
        assert expected.min() < 0.9 < 1.1 < expected.max()


def test_minding_exposure_finds_a_ship_in_a_pocket_sooner():
    """The two longest ships shut the shortest into a corner. The style is one that no fit has taught to look there."""
    layouts = encode([Rules().parse_layout("A2-E2 D1-G1 H10-J10 F5-F7 A1-B1")] * 4_000)
    style = robust.Style(replace(robust.GENERAL, priors=even_priors(Rules())))
    texts = (robust.text_of(Rules(), [replace(style, exposure=(each, each))], None) for each in (0, 1.5))
    heedless, heedful = (BuiltInStrategy(robust, Rules(), {"weights": text}).play(layouts, stream(8)) for text in texts)
    assert heedful.shots.mean() < heedless.shots.mean() - 3


def test_a_file_of_release_1_0_with_one_shooter_still_plays():
    style = robust.shipped_styles(Rules())[0][0]
    old, new = (
        json.dumps({"shooter": style.policy.to_json()}),
        robust.text_of(Rules(), [robust.Style(style.policy)], None),
    )
    assert robust.prepare(Rules(), weights=old).tobytes() == robust.prepare(Rules(), weights=new).tobytes()


def test_a_class_holds_the_images_of_a_position():
    rules = Rules()
    images = {Position(1, 2, 3), Position(8, 2, 3), Position(1, 5, 3), Position(8, 5, 3)}
    images |= {Position(image.column, image.row, 3, True) for image in images}
    assert {p for p in rules.positions(3) if class_name(rules, p) == "3:1:2"} == images


def test_hider_draws_layouts_in_proportion_to_their_weights():
    rules, near = Rules(3, 4, (3, 2)), (1.3, 0.8, 1.1, 1.0, 0.9)
    priors, factors, weights = even_priors(rules), dict(zip(NEAR, near, strict=True)) | {(0, 0): 0}, {}
    for long, short in product(rules.positions(3), rules.positions(2)):
        gaps = [tuple(sorted(np.abs(np.subtract(a, b)))) for a, b in product(long.squares, short.squares)]
        if affinity := np.prod([factors.get(gap, 1) for gap in gaps]):
            weights[long.code, short.code] = (
                affinity * priors[class_name(rules, long)] * priors[class_name(rules, short)]
            )
    drawn = Counter(
        map(tuple, (hider := Hider(rules)).sampler(priors, hider.affinity(near))(stream(4), 0, 50_000).tolist())
    )
    assert drawn.keys() == weights.keys()
    expected = np.array(list(weights.values()))
    assert chisquare([drawn[layout] for layout in weights], expected * 50_000 / expected.sum()).pvalue > 0.001


def test_equilibrium_layouts_are_legal_and_depend_on_the_game_alone():
    rules = Rules(fleet=(2, 3, 5, 3, 4), feedback="sunk")
    sample = equilibrium.sampler(rules)
    layouts = sample(stream(5), 0, 200)
    assert np.array_equal(layouts[150:], sample(stream(5), 150, 50))
    for codes in layouts:
        rules.check_layout(rules.decode(codes))


def test_equilibrium_is_harder_than_uniform():
    hard, plain = equilibrium.sampler(Rules()), dealt(Rules(), uniform=True)
    assert mean_shots(posterior, hard(stream(6), 0, 5_000)) > mean_shots(posterior, plain(stream(6), 0, 5_000)) + 1


@pytest.mark.parametrize("rules", [Rules(9, 10), Rules(fleet=(5, 4, 3)), Rules(touching="never")], ids=str)
def test_equilibrium_refuses_other_rules(rules):
    with pytest.raises(SettingError, match=r"was fitted for .* placement=hardest"):
        equilibrium.sampler(rules)
