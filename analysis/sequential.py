"""Verdicts that hold however often they are looked at, so that play can stop as soon as one is reached.

An ordinary 95% interval that is watched as games come in will miss the truth sooner or later. These are *confidence
sequences*: the chance that one ever misses is 5%. They are Robbins's normal mixtures.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

from analysis.estimates import Mean
from analysis.points import ROUNDING, Floats
from analysis.verdicts import SIGNIFICANCE, Verdict

_MIXTURES = {0.8: 0.9, 6: 0.06, 40: 0.04}
"""Each is keenest for differences of so many margins, and has this share of the error rate."""


def judge_at_any_time(differences: Sequence[Mean], margin: float) -> list[Verdict]:
    """Returns verdicts whose intervals all hold together, at every look, with 95% confidence.

    >>> far, near = judge_at_any_time([Mean(-3, 0.5, math.inf), Mean(0.01, 0.02, math.inf)], margin=0.1)
    >>> far.sign, round(far.high, 2), near.sign, round(near.low, 3), is_decided(near, margin=0.1)
    (-1, -0.86, 0, -0.057, True)
    """
    family = len(differences)
    means, errors, freedom = np.array(differences, np.float64).reshape(family, 3).T
    reaches = reach(errors, freedom, margin, family)
    pairs = zip(means.tolist(), reaches.tolist(), strict=True)
    return [Verdict(mean, mean - half, mean + half, family=family) for mean, half in pairs]


def reach(errors: Floats, degrees_of_freedom: Floats | float, margin: float, family: int) -> Floats:
    """Returns half the width of the interval of each of some differences, which belong to a family of this size."""
    squares = []
    for size, share in _MIXTURES.items():
        gain = (size * margin / np.maximum(errors, ROUNDING)) ** 2
        squares.append((1 + 1 / gain) * (np.log1p(gain) - 2 * math.log(share * SIGNIFICANCE / max(family, 1))))
    scores = np.sqrt(np.min(squares, axis=0))
    # The errors are only estimated, so each score is moved to the point of Student's t that has the same tail.
    return errors * np.maximum(-special.stdtrit(degrees_of_freedom, special.ndtr(-scores).clip(1e-100)), scores)


def is_decided(verdict: Verdict, margin: float) -> bool:
    """Whether a comparison has a winner, or is shown to be within the margin."""
    return verdict.sign != 0 or -margin < verdict.low <= verdict.high < margin


def sharpening_needed(difference: Mean, verdict: Verdict, margin: float) -> float:
    """Guesses how many times smaller the variance must be to decide an open comparison.

    The guess is hopeful by one standard error, since it costs less to ask twice than to ask for too much.
    """
    room = max(abs(difference.mean), margin - abs(difference.mean)) + difference.se
    return (verdict.margin / room) ** 2
