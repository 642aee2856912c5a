"""Scores for players who have each met different opponents.

In a round robin nobody meets themselves, so the best shooter is spared its own fleets. Each result is therefore taken
to be a player's part plus an opponent's part. A score is what the player would get against the average opponent.
"""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

from analysis.estimates import Mean

Player = TypeVar("Player", bound=Hashable)


def scores(results: Sequence[tuple[Player, Hashable, Mean]]) -> dict[Player, Mean]:
    """Takes independent results, each with its player and its opponent, and fits the parts by least squares.

    Several results of the same two count as one, so a player who met every opponent scores just its average over them.
    Where the results can't tell a player's part from its opponents', its score is just the average of its results.

    >>> def result(player, opponent): return player, opponent, Mean(player + opponent, 0.1, 99)
    >>> found = scores([result(40, 0), result(40, 3), result(50, 3), result(50, 6), result(60, 0), result(60, 6)])
    >>> [round(each.mean, 9) for each in found.values()]
    [43.0, 53.0, 63.0]
    """
    if not results:
        return {}
    met: dict[tuple[Player, Hashable], list[Mean]] = {}
    for player, opponent, mean in results:
        met.setdefault((player, opponent), []).append(mean)
    players, opponents = (list(dict.fromkeys(pair[side] for pair in met)) for side in (0, 1))
    design = np.array(
        [[player == each for each in players] + [opponent == each for each in opponents] for player, opponent in met],
        float,
    )
    means, errors, freedom = np.array([Mean.average(each, [1] * len(each)) for each in met.values()]).T
    wanted = np.hstack([np.eye(len(players)), np.full((len(players), len(opponents)), 1 / len(opponents))])
    weights = wanted @ np.linalg.pinv(design.T @ design, 1e-10, hermitian=True) @ design.T
    if not np.allclose(weights @ design, wanted):
        own = design[:, : len(players)].T
        weights = own / own.sum(axis=1, keepdims=True)
    variances = weights**2 * errors**2
    # These are Welch's degrees of freedom, of which an exact score has no need.
    with np.errstate(invalid="ignore", divide="ignore"):
        degrees = np.nan_to_num(
            variances.sum(axis=1) ** 2 / (variances**2 / freedom).sum(axis=1), nan=np.inf, posinf=np.inf
        )
    found = zip(weights @ means, np.sqrt(variances.sum(axis=1)), degrees, strict=True)
    return {player: Mean(*map(float, each)) for player, each in zip(players, found, strict=True)}  # type: ignore[misc]
