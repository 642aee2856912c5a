"""Adjusting a mean by terms, on made-up games."""

import numpy as np
import pytest

from analysis.histogram import Histogram
from analysis.luck import FOLDS, adjust
from analysis.units import UnitHistogram, tally_groups

GROUPS = 25


def adjusted(lengths, terms, in_units=False):
    rows, groups = np.column_stack([np.ones(len(lengths), int), lengths, terms]), np.arange(len(lengths)) % GROUPS
    sums = np.array([rows[groups == group].sum(axis=0) for group in range(GROUPS)])
    products = np.array([rows[groups % FOLDS == fold].T @ rows[groups % FOLDS == fold] for fold in range(FOLDS)])
    played = UnitHistogram.from_groups(tally_groups(lengths, groups, 200)) if in_units else Histogram.of(lengths)
    return adjust(played, sums, products)


def made_up(rng, games, of_terms):
    """The true mean is 100. Three of the 16 terms each move a game by `of_terms` shots, and other causes by 1."""
    terms = rng.normal(size=(games, 16))
    lengths = 100 + of_terms * terms[:, :3].sum(axis=1) + rng.normal(size=games)
    return lengths.round().astype(int), (1000 * terms).round().astype(int)


def test_what_the_terms_explain_is_taken_out():
    result = adjusted(*made_up(np.random.default_rng(0), 20_000, 5))
    assert result.sd == pytest.approx((1 + 1 / 12) ** 0.5, rel=0.02)
    assert result.mean == pytest.approx(100, abs=3 * result.se)
    assert result.se == pytest.approx(result.sd / 20_000**0.5, rel=0.001)


def test_no_weight_is_fitted_on_the_games_that_it_adjusts():
    lengths, terms = made_up(np.random.default_rng(1), 500, 5)
    changed = np.where(np.arange(500) % FOLDS == 0, lengths[::-1], lengths)

    def luck_by_group(lengths):
        return lengths.reshape(-1, GROUPS).sum(axis=0) - adjusted(lengths, terms).groups.sums

    is_same = np.isclose(luck_by_group(lengths), luck_by_group(changed), atol=1e-6)
    assert is_same.tolist() == [group % FOLDS == 0 for group in range(GROUPS)]


def test_useless_terms_cost_next_to_nothing_even_in_few_games():
    rng = np.random.default_rng(2)
    samples = [made_up(rng, 60, 0) for _ in range(400)]
    plain, found = [lengths.mean() for lengths, _ in samples], [adjusted(*each).mean for each in samples]
    assert np.var(found) / np.var(plain) == pytest.approx(1, abs=0.1)


def test_the_error_still_counts_units():
    rng = np.random.default_rng(3)
    lengths, terms = made_up(rng, 10_000, 5)
    effects = rng.integers(-2, 3, GROUPS)
    result = adjusted(lengths + np.tile(effects, 400), terms, in_units=True)
    assert result.se == pytest.approx(effects.std(ddof=1) / GROUPS**0.5, rel=0.05)
    assert (result.units, result.degrees_of_freedom) == (GROUPS, GROUPS - 1)


def test_a_shooter_that_beats_chance_keeps_its_plain_mean():
    lengths, terms = made_up(np.random.default_rng(4), 1000, 5)
    result = adjusted(lengths - 15, terms - 1000)
    assert (result.is_adjusted, result.mean) == (False, pytest.approx(lengths.mean() - 15))
    assert "as if it saw the fleet" in result.why_plain
