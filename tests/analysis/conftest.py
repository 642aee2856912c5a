"""Made-up games with the shape of real ones."""

import numpy as np
import pytest

from analysis.histogram import Histogram

SHOTS = np.arange(101)


class Games:
    """Seeded draws from a bell curve over 17 to 100 shots."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def shares(self, mean=45.0, sd=8.5):
        weights = np.exp(-(((SHOTS - mean) / sd) ** 2) / 2) * (SHOTS >= 17)
        return weights / weights.sum()

    def cell(self, games, mean=45.0, sd=8.5):
        return Histogram(self.rng.multinomial(games, self.shares(mean, sd)))

    def pairs(self, games, shift=0.0, correlation=0.6):
        """The joint tallies of two cells on shared boards, with a slower by `shift`."""
        a, b = (SHOTS[:, None] - 45 - shift) / 8.5, (SHOTS - 45) / 8.5
        weights = np.exp(-(a**2 + b**2 - 2 * correlation * a * b) / (2 - 2 * correlation**2))
        weights[:17] = weights[:, :17] = 0
        return self.rng.multinomial(games, weights.ravel() / weights.sum()).reshape(weights.shape)


@pytest.fixture
def made_up():
    return Games()


@pytest.fixture(autouse=True)
def warnings_are_errors(recwarn):
    yield
    assert [str(warning.message) for warning in recwarn] == []
