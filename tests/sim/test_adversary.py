import numpy as np
import pytest

from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.rules import Rules
from sim.search.adversary import climb, hardest_of
from sim.search.mutation import offspring
from sim.search.perfect import all_layouts
from tests.sim.tools import weighted

AWKWARD_RULES = [
    Rules(1, 1, (1,)),
    Rules(1, 9, (3, 2, 1), "corners"),
    Rules(3, 3, (3, 3, 3)),
    Rules(5, 5),
    Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="never"),
    Rules(26, 26, (26, 25, 2, 1), "never", "silent"),
]


def cost(strategy, layout, games):
    return strategy.play(np.tile(encode([layout]), (games, 1)), stream("fresh")).shots.mean()


@pytest.mark.parametrize("touching", ["allowed", "never"])
def test_search_matches_exhaustive_search(touching):
    strategy = weighted(23, Rules(4, 5, (3, 2), touching))
    costs = {layout: cost(strategy, layout, 2_000) for layout in all_layouts(strategy.rules)}
    leads = [climb(strategy, stream(restart), 20_000) for restart in range(4)]
    assert costs[hardest_of(strategy, leads, stream("pick"), 20_000)] > max(costs.values()) - 0.1


@pytest.mark.slow
def test_default_effort_costs_the_papers_best_player_64_shots():
    strategy = weighted(23)
    leads = [climb(strategy, stream(restart), 200_000) for restart in range(8)]
    assert cost(strategy, hardest_of(strategy, leads, stream("pick"), 200_000), 50_000) >= 64


@pytest.mark.parametrize("rules", AWKWARD_RULES, ids=str)
@pytest.mark.parametrize("games", [1, 1_000])
def test_small_searches_are_legal_and_repeatable(rules, games):
    layout = climb(weighted(23, rules), stream(1), games)
    rules.check_layout(layout)
    assert layout == climb(weighted(23, rules), stream(1), games)


@pytest.mark.parametrize("games", [1_000, 30_000])
def test_search_keeps_to_its_budget(games):
    strategy, played = weighted(23), []
    play = strategy.play
    strategy.play = lambda layouts, *stream: played.append(len(layouts)) or play(layouts, *stream)
    climb(strategy, stream(2), games)
    assert 0.5 * games <= sum(played) <= 1.05 * games


@pytest.mark.parametrize("rules", AWKWARD_RULES, ids=str)
def test_offspring_are_legal(rules):
    parents = dealt(rules)(stream(3), 0, 10)
    for codes in offspring(rules, parents, stream(4), 200, crossing=0.5, mutation=1):
        rules.check_layout(rules.decode(codes))


def test_mutation_reaches_every_layout():
    rules = Rules(3, 4, (3, 2))
    layouts = dealt(rules)(stream(5), 0, 1)
    for step in range(6):
        layouts = offspring(rules, layouts, stream(step), 3_000, crossing=0, mutation=1)
    assert {rules.decode(codes) for codes in layouts} == set(all_layouts(rules))
