"""The PettingZoo environment."""

import warnings
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, seed_test

import pipeline
from sim.env.duel import env
from sim.game.match import Match, play
from sim.game.player import Recorded
from sim.game.referee import Fleet
from sim.rules import Rules, Turns

SMALL = {"rows": 3, "columns": 4, "fleet": (2, 2, 1)}
LAYOUTS = {"player_0": "A1-A2 B4-C4 C1", "player_1": "A1-B1 A3-A4 C3"}
VARIANTS = [
    (SMALL, Turns()),
    (SMALL | {"feedback": "silent"}, Turns(salvo=True, again=True)),
    (SMALL | {"feedback": "shown"}, Turns(salvo="blind")),
    (SMALL | {"feedback": "unnamed", "shot_limit": 7}, Turns(again=True)),
    (SMALL | {"feedback": "sunk", "touching": "never", "bad_shots": "wasted"}, Turns(salvo="blind", again=True)),
]


def _started(rules=SMALL, layouts=LAYOUTS, **keys):
    duel = env(rules=rules, **keys)
    duel.reset(seed=0, options={"layouts": layouts})
    return duel


def _all_that_shows(duel):
    seen = [duel.observe(agent) for agent in duel.agents]
    return seen, duel.last(), dict(duel.rewards), dict(duel.infos), dict(duel.terminations), duel.agent_selection


@pytest.mark.parametrize(("rules", "turns"), [("hasbro", Turns()), (Rules(1, 2, (2,)), Turns()), *VARIANTS])
def test_pettingzoo_s_tests_pass_without_a_warning(rules, turns):
    make = partial(env, rules=rules, **turns._asdict())
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        api_test(make())
        seed_test(make)


@pytest.mark.parametrize(("keys", "turns"), VARIANTS)
def test_turns_and_rewards_are_the_match_s_and_planes_and_answers_are_gymnasium_s(keys, turns):
    rules, rng = Rules(**keys), np.random.default_rng(0)
    duel = env(rules=rules, **turns._asdict())
    alone = {agent: gymnasium.make("sim.env:Battleship-v0", rules=rules) for agent in LAYOUTS}
    targets = dict(zip(LAYOUTS, reversed(LAYOUTS.values()), strict=True))
    for game in range(6):
        duel.reset(options={"layouts": LAYOUTS})
        planes = {agent: alone[agent].reset(options={"layout": targets[agent]})[0] for agent in LAYOUTS}
        shots, rewards = [], {}
        for agent in duel.agent_iter():
            seen, rewards[agent], terminated, _, _ = duel.last()
            assert seen in duel.observation_space(agent)
            assert np.array_equal(seen["observation"], planes[agent])
            if terminated:
                duel.step(None)
                continue
            duel.step(rng.integers(12) if rules.wastes else rng.choice(np.flatnonzero(seen["action_mask"])))
            for answer in duel.infos[agent]["answers"]:
                planes[agent], *_, info = alone[agent].step(answer["square"])
                assert data_equivalence(answer, info, exact=True)
                shots.append((int(agent[-1]), divmod(answer["square"], 4)))
        fleets = [Fleet(rules, rules.parse_layout(text)) for text in targets.values()]
        match = Match(*fleets, turns=turns, first=game % 2)
        shooters = [Recorded([square for who, square in shots if who == player]) for player in range(2)]
        assert [move[:2] for move in play(match, shooters)] == shots
        assert [rewards[agent] for agent in LAYOUTS] == {None: [0, 0], 0: [1, -1], 1: [-1, 1]}[match.winner]


@pytest.mark.parametrize("again", [False, True])
def test_nothing_shows_of_a_blind_volley_until_it_is_all_called(again):
    """The first two squares sink a ship of one target, and miss the other."""
    layouts = LAYOUTS, LAYOUTS | {"player_1": "C1-C2 A3-A4 B3"}
    duels = [_started(SMALL | {"feedback": "shown"}, each, salvo="blind", again=again) for each in layouts]
    for called, square in enumerate((0, 4), 1):
        for duel in duels:
            duel.step(square)
        assert data_equivalence(*(duel.last() for duel in duels), exact=True)
        seen, reward, _, _, info = duels[0].last()
        assert (duels[0].agent_selection, reward, info) == ("player_0", 0, {"answers": []})
        assert (seen["turn"].tolist(), seen["called"].sum(), seen["action_mask"][square]) == ([3, called], called, 0)
    for duel in duels:
        duel.step(7)
    told = [[(each["hit"], each["sunk"]) for each in duel.infos["player_0"]["answers"]] for duel in duels]
    assert told == [[(True, False), (True, True), (False, False)], [(False, False)] * 3]
    assert [duel.agent_selection for duel in duels] == ["player_0" if again else "player_1", "player_1"]


def test_a_blind_volley_that_wins_with_its_first_square_is_still_called_to_its_end():
    duel = _started(Rules(1, 6, (1, 1)), {"player_0": "A1 A2", "player_1": "A1 A2"}, salvo="blind")
    for square in (0, 5, 5, 1):  # The first volley leaves player_1 one ship, and so one shot.
        duel.step(square)
    assert duel.last()[1:] == (0, False, False, {"answers": []})
    duel.step(4)
    assert (duel.rewards, all(duel.terminations.values())) == ({"player_0": 1, "player_1": -1}, True)
    assert [answer["square"] for answer in duel.infos["player_0"]["answers"]] == [1]


def test_a_player_sees_its_own_side_of_the_race():
    duel = _started(SMALL | {"shot_limit": 9}, salvo=True)
    for square in (10, 5, 6, 0):  # The first sinks a ship of player_1.
        duel.step(square)
    waiting, moving = map(duel.observe, duel.agents)
    assert [np.flatnonzero(ship).tolist() for ship in moving["fleet"]] == [[0, 4], [2, 3], [10]]
    assert [np.flatnonzero(seen["their_shots"]).tolist() for seen in (waiting, moving)] == [[0], [5, 6, 10]]
    assert [waiting[key].tolist() for key in ("turn", "shots_left", "began")] == [[0, 0], [6, 8], 1]
    assert [moving[key].tolist() for key in ("turn", "shots_left", "began")] == [[2, 1], [8, 6], 0]


def test_spent_shots_are_a_draw():
    duel = _started(SMALL | {"shot_limit": 1})
    duel.step(10)
    duel.step(5)
    for _ in range(2):
        assert duel.last()[1:4] == (0, True, False)
        duel.step(None)
    assert not duel.agents


def test_fleets_come_from_the_placement_and_the_seed_and_the_players_take_turns_to_begin():
    duel = env(placement="ring", overrides=["rules.size=9"])

    def start(**arguments):
        duel.reset(**arguments)
        return duel.agent_selection, *(duel.observe(agent)["fleet"].tobytes() for agent in duel.agents)

    starts = [start(seed=1), start(), start(seed=2, options={"first": "player_1"})]
    assert [first for first, *_ in starts] == ["player_0", "player_1", "player_1"]
    assert len({fleet for _, *fleets in starts for fleet in fleets}) == 6
    assert [start(seed=1), start()] == starts[:2]

    def fixed(rules, rng):
        return rules.parse_layout(LAYOUTS["player_0"])

    duel = _started(layouts={"player_1": LAYOUTS["player_1"]}, placement=fixed)
    assert [np.flatnonzero(duel.observe(agent)["fleet"][2]).tolist() for agent in duel.agents] == [[8], [10]]


def test_both_boards_are_drawn():
    text, image = (_started(render_mode=mode) for mode in ("ansi", "rgb_array"))
    for duel in (text, image):
        duel.step(0)
    assert [line.split()[1] for line in text.render().splitlines() if line.startswith("A")] == ["x", "."]
    assert image.render().shape == (3 * 24, 9 * 24, 3)
    assert not np.array_equal(image.render()[:, :96], image.render()[:, -96:])


@pytest.mark.parametrize("salvo", [True, "blind"])
@pytest.mark.parametrize(
    ("action", "message"), [(0, "already called A1"), (12, "from 0 to 11"), (None, "whole number"), (1.0, "whole")]
)
def test_a_refused_action_changes_nothing(salvo, action, message):
    duel = _started(salvo=salvo)
    duel.step(0)
    before = _all_that_shows(duel)
    with pytest.raises(ValueError, match=message):
        duel.step(action)
    assert data_equivalence(_all_that_shows(duel), before, exact=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layout": "A1-A2"}, "takes 'layouts' and 'first'"),
        ({"layouts": list(LAYOUTS.values())}, "Give a dict"),
        ({"layouts": {"a": "A1-A2"}}, "Give a dict"),
        ({"layouts": {"player_1": 3}}, "layout of player_1 is a text"),
        ({"layouts": {"player_0": "A1-A2 A2-A3 C1"}}, "overlaps"),
        ({"first": 1}, "Give 'player_0' or 'player_1'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        env(rules=SMALL).reset(options=options)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"salvo": "deaf"}, "or blind"),
        ({"again": [False, True]}, "one value each"),
        ({"placement": ["ring", "edges"]}, "a grid of 2"),
        ({"series": 5}, "no use for 'series'"),
        ({"render_mode": "svg"}, "Choose from ansi"),
    ],
)
def test_bad_keywords(keys, message):
    with pytest.raises(pipeline.BadInput, match=message):
        env(**keys)
