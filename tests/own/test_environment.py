"""The Gymnasium environment."""

import subprocess
import sys
import warnings
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import pipeline
from sim.api import PlainView, Position, Rules
from sim.env.answers import plain_info
from sim.game.referee import Fleet
from sim.rules import FEEDBACK, TOUCHING
from tests.support import QUICK, ROOT

NAME = "sim.env:Battleship-v0"
SMALL = {"rows": 5, "columns": 6, "fleet": [3, 2, 2]}


def _fixed(rules, rng):
    return [Position(0, 0, 3), Position(2, 5, 2, True), Position(4, 1, 2)]


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"rules": "sea_battle", "placement": "uniform"},
        {"rules": Rules(1, 3, (1,))},
        {"rules": SMALL | {"feedback": "shown", "shot_limit": 9, "bad_shots": "wasted"}},
    ],
)
def test_gymnasium_s_checker_passes_without_a_warning(keys):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(NAME, render_mode="rgb_array", **keys))


@pytest.mark.parametrize(("feedback", "touching"), list(product(FEEDBACK, TOUCHING)))
def test_observations_follow_the_answers_and_are_those_that_a_strategy_sees(feedback, touching):
    rules = Rules(5, 6, (3, 2, 2), touching, feedback)
    env, fleet = gymnasium.make(NAME, rules=rules, placement=_fixed), Fleet(rules, tuple(_fixed(rules, None)))
    env.reset()
    expected = np.zeros((7, 5, 6), np.int8)
    expected[4:] = 1
    for action in np.random.default_rng(1).permutation(30):
        observation, reward, terminated, truncated, info = env.step(action)
        answer = fleet.fire(square := divmod(action, 6))
        expected[2 if answer.hit else 1][square] = 1
        if answer.ship is not None:
            expected[4 + answer.ship][square] = 0
        if answer.sunk and (feedback, touching) == ("unnamed", "allowed"):
            expected[2][square], expected[3][square] = 0, 1
        elif answer.sunk:
            position = next(position for position in fleet.layout if square in position.squares)
            wreck, ship = tuple(zip(*position.squares, strict=True)), answer.ship
            if ship is None:  # Its length shows, so the first ship of that length that is afloat stands for it.
                ship = next(k for k in range(3) if rules.fleet[k] == position.length and expected[4 + k].any())
            expected[2][wreck], expected[3][wreck], expected[4 + ship] = 0, 1, 0
        assert data_equivalence(info, plain_info(rules, divmod(int(action), 6), answer), exact=True)
        assert np.array_equal(observation[1:], expected[1:])
        assert np.array_equal(observation, PlainView(rules, env._episodes.records["known"].copy(), None).observation)
        assert env.action_masks().sum() == 30 - len(fleet.answers)
        assert (reward, terminated, truncated) == (-1, not fleet.ships_afloat, False)
        if terminated:
            break
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_a_repeated_shot_is_wasted_and_cannot_go_on_for_ever():
    env = gymnasium.make(NAME, rules=SMALL, render_mode="ansi", placement=_fixed)
    env.reset()
    assert [env.step(1)[1:4] for _ in range(30)] == [(-1, False, False)] * 29 + [(-1, False, True)]
    assert env.render().splitlines()[1].split() == ["A", ".", "x", ".", ".", ".", "."]
    env.reset()
    with pytest.raises(ValueError, match="from 0 to 29"):
        env.step(30)


@pytest.mark.parametrize(
    ("feedback", "ships", "is_announced"),
    [
        ("named", [-1, 1, -1, 1], True),
        ("sunk", [-1, -1, -1, 1], True),
        ("shown", [-1, -1, -1, 1], True),
        ("unnamed", [-1] * 4, True),
        ("silent", [-1] * 4, False),
    ],
)
def test_info_has_the_answer_and_no_more_than_the_rule_tells(feedback, ships, is_announced):
    env = gymnasium.make(NAME, rules=SMALL | {"feedback": feedback})
    env.reset(options={"layout": "A1-A3 C6-D6 E2-E3"})
    infos = [env.step(square)[4] for square in (6, 23, 23, 17)]
    assert {key: [np.array(info[key]).tolist() for info in infos] for key in infos[-1]} == {
        "square": [6, 23, 23, 17],
        "hit": [False, True, False, True],
        "sunk": [False, False, False, is_announced],
        "ship": ships,
        "wasted": [False, False, True, False],
    } | ({"wreck": [[-1, -1]] * 3 + [[17, 23]]} if feedback == "shown" else {})


@pytest.mark.parametrize(
    ("more", "steps"),
    [
        ({"shot_limit": 4}, 4),
        ({"shot_limit": 40}, 30),
        ({"bad_shots": "wasted"}, 60),
        ({"bad_shots": "wasted", "shot_limit": 40}, 40),
    ],
)
def test_an_episode_is_truncated_when_its_shots_are_spent(more, steps):
    env = gymnasium.make(NAME, rules=SMALL | more)
    env.reset()
    assert [env.step(1)[2:4] for _ in range(steps)] == [(False, False)] * (steps - 1) + [(False, True)]


def test_a_win_with_the_last_shot_is_not_truncated():
    env = gymnasium.make(NAME, rules=Rules(2, 3, (2,), shot_limit=2))
    env.reset(options={"layout": "A2-B2"})
    assert [env.step(square)[2:4] for square in (1, 4)] == [(False, False), (True, False)]


@pytest.mark.slow
def test_only_the_duel_needs_pettingzoo():
    program = f"""
import sys
sys.modules["pettingzoo"] = None
import gymnasium
env = gymnasium.make("{NAME}")
env.reset()
print(env.step(7)[4]["square"])
import sim.env.duel
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "7\n"
    assert "The duel needs PettingZoo" in done.stderr


def _returns(envs, policy, episodes):
    """Each game's first so many, so that short episodes are not favoured."""
    observations, totals, finished = envs.reset(seed=0)[0], np.zeros(envs.num_envs), [[] for _ in range(envs.num_envs)]
    while min(map(len, finished)) < episodes:
        observations, rewards, terminated, truncated, _ = envs.step(policy(observations, envs.action_masks()))
        assert observations in envs.observation_space
        assert not truncated.any()
        totals += rewards
        for game in np.flatnonzero(terminated):
            finished[game].append(totals[game])
        totals[terminated] = 0
    return np.array([each[:episodes] for each in finished])


def test_random_play_in_the_vector_form_has_the_exact_mean_and_a_seed_repeats_it():
    def at_random():
        rng = np.random.default_rng(0)
        return lambda observations, masks: np.argmax(rng.random(masks.shape) * masks, axis=1)

    envs = gymnasium.make_vec(NAME, 500, rules=SMALL)
    returns = _returns(envs, at_random(), 8)
    assert -returns.mean() == pytest.approx(7 * 31 / 8, abs=4 * returns.std() / returns.size**0.5)
    assert np.array_equal(returns, _returns(envs, at_random(), 8))


def _same(ours, theirs):
    *arrays, info = ours
    assert data_equivalence(info, theirs[-1], exact=True)
    for one, other in zip(arrays, theirs[:-1], strict=True):
        np.testing.assert_array_equal(one, other, strict=True)


@pytest.mark.parametrize(
    ("limit", "more"),
    [
        *((limit, {}) for limit in (None, 1, 5, 6)),
        (None, {"feedback": "shown", "bad_shots": "wasted"}),
        (None, {"feedback": "unnamed", "shot_limit": 4}),
    ],
)
@pytest.mark.parametrize("seed", [7, [5, 5, 2**40]])
def test_the_vector_form_gives_what_gymnasium_s_own_gives(seed, limit, more):
    keys = {"rules": Rules(2, 3, (2,), **more), "max_episode_steps": limit}
    ours, theirs = (gymnasium.make_vec(NAME, 3, mode, **keys) for mode in ("vector_entry_point", "sync"))
    assert isinstance(theirs, gymnasium.vector.SyncVectorEnv)
    resets = {
        0: (seed, {}),
        300: ([None, 9, None], {}),  # By now each game has used more layouts than are drawn at once.
        320: (None, {"reset_mask": np.array([True, False, True])}),
        340: (3, {"reset_mask": np.array([False, True, False]), "layout": "B2-B3"}),
        360: (None, {"layout": "A1-B1"}),
    }
    rng = np.random.default_rng(0)
    for step in range(400):
        if step in resets:
            seeds, options = resets[step]
            _same(*(envs.reset(seed=seeds, options=dict(options)) for envs in (ours, theirs)))
        actions = rng.integers(6, size=3)
        _same(ours.step(actions), theirs.step(actions))


def test_a_given_layout_is_played_for_one_episode():
    env = gymnasium.make(NAME, rules=SMALL, placement=_fixed)
    for options, squares in (
        ({"layout": "B1-B3 D1-D2 A6-B6"}, [6, 7, 8, 18, 19, 5, 11]),
        ({}, [0, 1, 2, 17, 23, 25, 26]),
    ):
        env.reset(options=options)
        assert [env.step(square)[2] for square in squares] == [False] * 6 + [True]


def test_the_vector_form_plays_a_given_layout_in_the_games_that_are_reset():
    envs = gymnasium.make_vec(NAME, 2, rules=SMALL, placement=_fixed)
    envs.reset(options={"layout": "B1-B3 D1-D2 A6-B6"})
    assert envs.step([6, 0])[4]["hit"].tolist() == [True, False]
    envs.reset(options={"layout": "C1-C3 D1-D2 A6-B6", "reset_mask": np.array([False, True])})
    assert [envs.step([square] * 2)[4]["hit"].tolist() for square in (7, 12)] == [[True, False], [False, True]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": [1, 2, 3]}, "3 seeds for 2 games"),
        ({"options": {"reset_mask": np.array([1, 0])}}, "2 booleans"),
        ({"options": {"reset_mask": np.array([True])}}, "2 booleans"),
        ({"options": {"placement": "ring"}}, "no option 'placement'"),
        ({"options": {"layout": "A1-A3"}}, "has 1 ships"),
        ({"options": {"layout": [0, 1]}}, "is a text"),
    ],
)
def test_a_bad_reset_leaves_every_game_as_it_was(arguments, message):
    envs = gymnasium.make_vec(NAME, 2, rules=SMALL)
    envs.reset()
    envs.step([0, 0])
    with pytest.raises(ValueError, match=message):
        envs.reset(**arguments)
    assert not envs.action_masks()[:, 0].any()


def test_first_episodes_meet_many_scoutings():
    """Each scouting leaves the ship one square of the three."""
    keys = ["placement.scout_games=1", "placement.scout_shots=2", "placement.bans=2"]
    envs = gymnasium.make_vec(NAME, 40, rules=Rules(1, 3, (1,)), strategy="random", placement="avoid", overrides=keys)
    envs.reset(seed=0)
    assert 5 < envs.step([2] * 40)[2].sum() < 35


@pytest.mark.parametrize("placement", ["edges", "avoid"])
def test_a_policy_scores_the_same_in_the_environment_and_in_a_sweep(placement):
    def policy(observations, masks):
        wounds = np.pad(observations[:, 2], ((0, 0), (1, 1), (1, 1)))
        near = wounds[:, :-2, 1:-1] + wounds[:, 2:, 1:-1] + wounds[:, 1:-1, :-2] + wounds[:, 1:-1, 2:]
        return np.argmax((near.reshape(masks.shape) + 1) * masks, axis=1)

    def agent(view):
        return divmod(policy(view.observation[None], view.action_mask[None])[0], view.rules.columns)

    keys = {"rules": SMALL, "placement": placement, "strategy": agent}
    more = ["placement.scout_games=5", "placement.bans=4", "placement.scout_shots=4"] * (placement == "avoid")
    returns = _returns(gymnasium.make_vec(NAME, 250, overrides=more, **keys), policy, 8)
    swept = pipeline.sweep(*more, *QUICK, games=500, **keys).summary.row(0, named=True)
    assert -returns.mean() == pytest.approx(swept["mean"], abs=4.5 * swept["se"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"placement": "rnig"}, "Did you mean 'ring'"),
        ({"rules": {"rows": 27}}, "rules.rows"),
        ({"placement": ["ring", "edges"]}, "a grid of 2"),
        ({"num_envs": 0}, "num_envs is 0"),
        ({"max_episode_steps": 0}, "max_episode_steps is 0"),
        ({"render_mode": "svg"}, "Choose from ansi"),
    ],
)
def test_bad_keywords(keys, message):
    with pytest.raises(pipeline.BadInput, match=message):
        gymnasium.make_vec(NAME, **keys)


@pytest.mark.parametrize("actions", [[0, 30], [-1, 0], [0], [0.0, 1.0]])
def test_bad_actions_leave_every_game_as_it_was(actions):
    envs = gymnasium.make_vec(NAME, 2, rules=SMALL)
    envs.reset()
    with pytest.raises(ValueError, match=r"row \* columns \+ column"):
        envs.step(actions)
    assert envs.action_masks().all()
