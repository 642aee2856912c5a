"""The two-sample Kolmogorov-Smirnov test, exact under ties.

Pool the games and sort them. Under the null hypothesis, every way to label n of them as the first sample's is equally
likely. That is the same as labelling each game by a coin and keeping the outcomes with n labels, so the running count
of labels is a walk with one binomial step for each distinct result. The p-value is the chance that this walk, given
where it ends, leaves the band that the observed distance marks out.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from analysis.histogram import Histogram, aligned
from analysis.tails import P_FLOOR, reach

_DIRECT_CONVOLUTION_LIMIT = 200_000  # multiplications; beyond this an FFT is faster
_FEW_TRIALS = 4096


def ks_test(a: Histogram, b: Histogram) -> tuple[float, float]:
    """The largest distance between the ECDFs, and its two-sided p-value, which is never below `P_FLOOR`."""
    counts_a, counts_b = aligned(a, b)
    # Python integers: with billions of games these products pass 2 ** 63.
    running = zip(np.cumsum(counts_a).tolist(), np.cumsum(counts_b).tolist(), strict=True)
    gap = max(abs(in_a * b.games - in_b * a.games) for in_a, in_b in running)
    if gap == 0:
        return 0.0, 1.0
    distance = gap / (a.games * b.games)
    pooled = [games for games in (counts_a + counts_b).tolist() if games]
    sample = min(a.games, b.games)
    if crossing_bound(pooled, sample, gap) <= P_FLOOR:
        return distance, P_FLOOR
    return distance, min(1.0, max(P_FLOOR, crossing_chance(pooled, sample, gap)))


def crossing_bound(pooled: list[int], sample: int, gap: int) -> float:
    """An upper bound on `crossing_chance`: Serfling's inequality at each distinct result, summed."""
    total = sum(pooled)
    return 2 * len(pooled) * math.exp(-2 * (gap / total) ** 2 / (sample * (1 - (sample - 1) / total)))


def crossing_chance(pooled: list[int], sample: int, gap: int) -> float:
    """The chance that |labels * total - games * sample| reaches `gap` after the games of some distinct result."""
    total = sum(pooled)
    share = sample / total
    first, alive = 0, np.ones(1)  # alive[i]: the chance of first + i labels so far, never having left the band
    passed, crossed = 0, 0.0
    for games in pooled[:-1]:
        least, step = _binomial(games, share)
        first, alive = first + least, _convolve(alive, step)
        passed += games
        start = max((passed * sample - gap) // total + 1 - first, 0)
        stop = max(-(-(passed * sample + gap) // total) - first, start)
        outside = alive.copy()
        outside[start:stop] = 0
        crossed += _chance_of_total(sample - first, outside, total - passed, share)
        first, alive = first + start, alive[start:stop]
        if not alive.size:
            break
    return crossed / _chance_of_total(sample, np.ones(1), total, share)


def _chance_of_total(target: int, chances: NDArray[np.float64], trials: int, share: float) -> float:
    """The sum over i of chances[i] * P(i + Binomial(trials, share) = target)."""
    least, rest = _binomial(trials, share)
    last = target - least
    start, stop = max(0, last - rest.size + 1), min(chances.size, last + 1)
    if start >= stop:
        return 0.0
    return float(chances[start:stop] @ rest[last - stop + 1 : last - start + 1][::-1])


def _binomial(trials: int, share: float) -> tuple[int, NDArray[np.float64]]:
    """The least count that matters, and the chances from there on. A grid's small cells ask for the same few."""
    return (_remembered_binomial if trials <= _FEW_TRIALS else _new_binomial)(trials, share)


def _new_binomial(trials: int, share: float) -> tuple[int, NDArray[np.float64]]:
    """Built from the ratios of neighbours, since log-factorials of billions keep too few digits."""
    mode, width = int((trials + 1) * share), reach(trials * share * (1 - share)) + 1
    odds = share / (1 - share)
    above = np.arange(mode + 1, min(trials, mode + width) + 1, dtype=np.float64)
    below = np.arange(mode, max(0, mode - width), -1, dtype=np.float64)
    upwards = np.cumprod((trials + 1 - above) * odds / above)
    downwards = np.cumprod(below / ((trials + 1 - below) * odds))
    chances = np.concatenate([downwards[::-1], [1.0], upwards])
    return mode - below.size, chances / chances.sum()


_remembered_binomial = lru_cache(maxsize=_FEW_TRIALS)(_new_binomial)


def _convolve(left: NDArray[np.float64], right: NDArray[np.float64]) -> NDArray[np.float64]:
    if left.size * right.size <= _DIRECT_CONVOLUTION_LIMIT:
        return np.convolve(left, right)
    size = left.size + right.size - 1
    padded = fft.next_fast_len(size, real=True)
    return fft.irfft(fft.rfft(left, padded) * fft.rfft(right, padded), padded)[:size]
