"""The Gymnasium environment."""

import warnings
from itertools import product

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import pipeline
from sim.api import PlainView, Position, Rules
from sim.game.referee import Fleet
from sim.rules import FEEDBACK, TOUCHING
from tests.support import QUICK

NAME = "sim.env:Battleship-v0"
SMALL = {"rows": 5, "columns": 6, "fleet": [3, 2, 2]}


def _fixed(rules, rng):
    return [Position(0, 0, 3), Position(2, 5, 2, True), Position(4, 1, 2)]


@pytest.mark.parametrize("keys", [{}, {"rules": "sea_battle", "placement": "uniform"}, {"rules": Rules(1, 3, (1,))}])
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
        observation, reward, terminated, truncated, _ = env.step(action)
        answer = fleet.fire(square := divmod(action, 6))
        expected[2 if answer.hit else 1][square] = 1
        if answer.ship is not None:
            expected[4 + answer.ship][square] = 0
        if answer.sunk:
            wreck = tuple(zip(*fleet.layout[answer.ship].squares, strict=True))
            expected[2][wreck], expected[3][wreck], expected[4 + answer.ship] = 0, 1, 0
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
    assert info == theirs[-1]
    for one, other in zip(arrays, theirs[:-1], strict=True):
        np.testing.assert_array_equal(one, other, strict=True)


@pytest.mark.parametrize("limit", [None, 1, 5, 6])
@pytest.mark.parametrize("seed", [7, [5, 5, 2**40]])
def test_the_vector_form_gives_what_gymnasium_s_own_gives(seed, limit):
    keys = {"rules": Rules(2, 3, (2,)), "max_episode_steps": limit}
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
