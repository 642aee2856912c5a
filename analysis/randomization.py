"""Randomization tests of the absolute difference of means.

Each redraw is at least as extreme as the data with one and the same chance, so the number that are is binomial. This
module works that chance out exactly and draws the number in one step. The p-value has the same distribution as if
every redraw had been made, at a cost that does not depend on how many there are, and with no limit on the games.

The chance comes from inverting a characteristic function. That function is negligible at all but a few dozen
frequencies, and one FFT of the counts tells which.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from analysis.histogram import Histogram, aligned
from analysis.tails import NEGLIGIBLE, reach


def redrawn_p(chance: float, *, redraws: int, seed: int) -> float:
    """(b + 1) / (redraws + 1), where b redraws are as extreme as the data, each with the given chance."""
    return (int(np.random.default_rng(seed).binomial(redraws, chance)) + 1) / (redraws + 1)


def relabelling_chance(a: Histogram, b: Histogram) -> float:
    """The chance that dealing the pooled games out again leaves the means at least as far apart."""
    if a.games > b.games:
        a, b = b, a
    sample, total = a.games, a.games + b.games
    counts_a, counts_b = aligned(a, b)
    results = np.flatnonzero(counts_a + counts_b)
    counts = (counts_a + counts_b)[results]
    values = results - int(counts @ results) // total  # centred, to keep the phases small

    # The sample's sum is compared with its expectation in integers, both times `total`, so that ties count.
    expected = sample * int(counts @ values)
    deviation = abs(total * int(counts_a[results] @ values) - expected)
    if deviation == 0:
        return 1.0
    centred = values - counts @ values / total
    spread = min(reach(sample * (counts @ centred**2) / total, np.abs(centred).max()), sample * int(np.ptp(values)))
    if deviation > spread * total:
        return 0.0

    period = fft.next_fast_len(2 * spread + 3, real=True)
    least = expected // total - spread
    chances = fft.irfft(_sample_sum_spectrum(values, counts, sample, least, period), period)
    return _outside(chances, (expected - deviation) // total - least, -(-(expected + deviation) // total) - least)


def sign_flip_chance(joint: NDArray[np.int64]) -> float:
    """The chance that swapping each pair by a coin leaves the means at least as far apart.

    `joint[i, j]` pairs took i and j shots.
    """
    shots = np.arange(len(joint))
    observed = abs(int((joint.sum(axis=1) - joint.sum(axis=0)) @ shots))
    if observed == 0:
        return 1.0
    by_size = np.bincount(np.abs(shots[:, None] - shots).ravel(), weights=joint.ravel())
    sizes = np.flatnonzero(by_size[1:]) + 1
    counts = by_size[sizes]
    spread = min(reach(float(counts @ sizes**2), sizes[-1]), int(counts @ sizes))
    if observed > spread:
        return 0.0

    period = fft.next_fast_len(2 * spread + 1, real=True)
    # The spectrum is the product of cos(angle * size) ** count, and |cos x| <= exp(-(1 - cos 2x) / 4).
    kept = np.flatnonzero((counts.sum() - _transform(2 * sizes, counts, period).real) / 4 < NEGLIGIBLE)
    angles = 2 * np.pi * kept / period
    spectrum = np.zeros(period // 2 + 1, dtype=np.complex128)
    spectrum[kept] = np.prod(np.cos(np.outer(angles, sizes)) ** counts, axis=1) * np.exp(-1j * angles * spread)
    return _outside(fft.irfft(spectrum, period), spread - observed, spread + observed)


def _sample_sum_spectrum(
    values: NDArray[np.int64], counts: NDArray[np.int64], sample: int, least: int, period: int
) -> NDArray[np.complex128]:
    """The real FFT of the distribution of (the sum of a sample without replacement) - `least`.

    Choosing each game by a coin makes the characteristic function of (games chosen, their sum) a plain product.
    Summing it over the frequencies of the first, the turns, keeps only the outcomes with `sample` games chosen.
    """
    total = int(counts.sum())
    share = sample / total
    coin_variance = share * (1 - share)

    # The product's modulus is at most exp(-coin_variance * (total - Re(transform * exp(-i * turn)))).
    transform = _transform(values, counts, period)
    kept = np.flatnonzero(coin_variance * (total - np.abs(transform)) < NEGLIGIBLE)
    angles = 2 * np.pi * kept[:, None] / period
    steps = reach(total * coin_variance) + 1
    step = 2 * np.pi / steps
    offsets = np.arange(steps) - steps // 2
    if total * coin_variance > NEGLIGIBLE:
        offsets = offsets[np.abs(offsets) <= math.acos(1 - NEGLIGIBLE / (total * coin_variance)) / step + 1]
    turns = step * (np.round(np.angle(transform[kept]) / step)[:, None] + offsets)

    log_modulus = np.zeros(turns.shape)
    phase = turns * sample + angles * least
    for value, count in zip(values.tolist(), counts.tolist(), strict=True):
        angle = turns + angles * value
        versine = 2 * np.sin(angle / 2) ** 2  # 1 - cos(angle), without the cancellation that huge counts would magnify
        with np.errstate(divide="ignore"):  # a fair coin's factor is 0 at half a turn
            log_modulus += count / 2 * np.log1p(-np.minimum(2 * coin_variance * versine, 1))
        phase -= count * np.arctan2(share * np.sin(angle), 1 - share * versine)
    spectrum = np.zeros(period // 2 + 1, dtype=np.complex128)
    spectrum[kept] = np.exp(log_modulus + 1j * phase).sum(axis=1)
    return spectrum / spectrum[0].real


def _transform(values: NDArray[np.integer], counts: NDArray[np.number], period: int) -> NDArray[np.complex128]:
    """The sum of counts * exp(-i * angle * values), at the angles of a real FFT."""
    return fft.rfft(np.bincount(values % period, weights=counts.astype(np.float64), minlength=period))


def _outside(chances: NDArray[np.float64], low: int, high: int) -> float:
    """The chance of an index of at most `low` or at least `high`."""
    return min(1.0, max(0.0, float(chances[: max(low + 1, 0)].sum() + chances[high:].sum())))
