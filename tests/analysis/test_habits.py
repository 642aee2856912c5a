"""The intervals of habits hold their coverage."""

import numpy as np
import pytest

from analysis.habits import extremes, rates


def two_dots(rng, count, border, touching):
    """Two ships of one square on 4x4. Both are on the border or neither, and they are side by side or not at all."""
    boards = np.zeros((count, 4, 4), np.uint8)
    places = np.array([[(1, 1, 2, 2), (1, 1, 1, 2)], [(0, 0, 3, 3), (0, 0, 0, 1)]])
    a, b, c, d = places[(rng.random(count) < border).astype(int), (rng.random(count) < touching).astype(int)].T
    boards[np.arange(count), a, b], boards[np.arange(count), c, d] = 1, 2
    return boards


def test_a_class_of_thirty_covers_its_populations_rates():
    rng, truth = np.random.default_rng(0), {"border": 0.4, "side_by_side": 0.1, "touching": 1 - 0.4 * 0.9}
    classes = [rates(two_dots(rng, 30, 0.4, 0.1)) for _ in range(500)]
    for name, rate in truth.items():
        assert 0.92 < np.mean([each[name].low <= rate <= each[name].high for each in classes]) < 0.99


def test_layouts_that_come_in_units_count_as_their_units():
    boards = two_dots(np.random.default_rng(1), 25, 0.4, 0.5)
    alone, repeated = rates(boards), rates(np.tile(boards, (40, 1, 1)), np.arange(1000) % 25)
    for name in alone:
        assert repeated[name] == pytest.approx(alone[name], abs=0.02)


def test_layouts_that_all_agree_still_leave_doubt():
    border = rates(two_dots(np.random.default_rng(2), 10, 1, 0))["border"]
    assert (border.value, border.high, 0.65 < border.low < 0.8) == (1, 1, True)


@pytest.mark.parametrize("spread", [0, 3])
def test_the_intervals_of_picked_layouts_hold_though_their_means_overstate(spread):
    rng, held, naive = np.random.default_rng(3), [], []
    for _ in range(150):
        truth = rng.normal(45, spread, 100)
        shots = truth[:, None] + 3 * (rng.gamma(8, size=(100, 40)) - 8)
        means, errors = shots.mean(axis=1), shots.std(axis=1, ddof=1) / 40**0.5
        picked = extremes(np.full(100, 40), means, errors, 3)
        assert list(picked) == [*np.argsort(-means)[:3], *np.argsort(-means)[-3:]]
        held.append(all(each.low <= truth[index] <= each.high for index, each in picked.items()))
        naive.append(all(abs(means[index] - truth[index]) <= 2.02 * errors[index] for index in picked))
    assert np.mean(held) > 0.93 > 0.7 > np.mean(naive)


def test_layouts_with_few_games_are_not_ranked():
    games, means = np.array([29, 30, 30, 30]), np.array([99.0, 40, 50, 45])
    assert list(extremes(games, means, np.ones(4), 3)) == [2, 1]
