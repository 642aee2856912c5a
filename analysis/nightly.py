"""Whether fresh games have drifted from a stored baseline."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from analysis.comparison import holm
from analysis.estimates import Mean
from analysis.histogram import Histogram
from analysis.ks import ks_test
from analysis.randomization import relabelling_chance
from analysis.tails import P_FLOOR
from analysis.units import UnitHistogram


@dataclass(frozen=True)
class Drift:
    """One cell's fresh games against its baseline. The p-values are unadjusted, and `P_FLOOR` is a bound."""

    cell: str
    shift: float  # fresh mean - baseline mean
    se: float  # of the shift
    sd_ratio: float  # fresh / baseline
    mean_p: float
    ks_d: float
    ks_p: float
    moved: bool  # some test rejects, after Holm over every test of every cell
    spread_p: float = math.nan


def judge(
    fresh: Mapping[str, Histogram], baseline: Mapping[str, Histogram], *, false_alarm_rate: float = 0.001
) -> list[Drift]:
    """Test every fresh cell's mean, spread and shape.

    For independent games all three tests are exact, so if nothing has changed, the chance that any cell has `moved` is
    at most `false_alarm_rate`, however few the games. Games in units are tested by Student's t on the units.
    """
    if not 0 < false_alarm_rate < 1:
        raise ValueError(f"the false-alarm rate must be between 0 and 1, not {false_alarm_rate}")
    for name, cells in (("fresh", fresh), ("baseline", baseline)):
        if missing := [cell for cell in fresh if cell not in cells or not cells[cell].games]:
            raise ValueError(f"no {name} games for: {', '.join(missing)}")

    pairs = [(fresh[cell], baseline[cell]) for cell in fresh]
    tests = [_tests(new, old) for new, old in pairs]
    mean_p, spread_p = ([max(P_FLOOR, each[which]) for each in tests] for which in (0, 1))
    ks = [each[2:] for each in tests]
    adjusted = holm([*mean_p, *spread_p, *(p for _, p in ks)]).reshape(3, len(pairs))
    return [
        Drift(
            cell=cell,
            shift=new.mean - old.mean,
            se=math.hypot(new.se, old.se),
            sd_ratio=_sd_ratio(new, old),
            mean_p=mean_p[index],
            ks_d=ks[index][0],
            ks_p=ks[index][1],
            moved=bool(adjusted[:, index].min() <= false_alarm_rate),
            spread_p=spread_p[index],
        )
        for index, (cell, (new, old)) in enumerate(zip(fresh, pairs, strict=True))
    ]


def _tests(a: Histogram, b: Histogram) -> tuple[float, float, float, float]:
    """The p-values of the mean and of the spread, the KS distance, and its p-value."""
    if not (isinstance(a, UnitHistogram) and isinstance(b, UnitHistogram)):
        return relabelling_chance(a, b), _spread_chance(a, b), *ks_test(a, b)
    shots = np.arange(max(a.counts.size, b.counts.size))

    def difference(scores: np.ndarray) -> Mean:
        def mean(of: UnitHistogram) -> Mean:
            se = float(np.linalg.norm(of.deviations(scores)))
            return Mean(float(of.counts @ scores[: of.counts.size]) / of.games, se, of.degrees_of_freedom)

        return Mean.difference(mean(a), mean(b))

    gaps = [difference(shots <= most) for most in shots]
    distance = max(abs(gap.mean) for gap in gaps)
    # Relabelling can't reach so far into the tail. The chance that any gap is this wide is at most the sum of theirs.
    bound = sum(gap._replace(mean=distance).p for gap in gaps if gap.se > 0)
    ks_p = min(max(bound, P_FLOOR), 1.0) if distance and min(a.units, b.units) > 1 else 1.0
    spread = difference(np.abs(shots - (a + b).quantile(0.5)))
    mean_p, spread_p = np.nan_to_num([difference(shots).p, spread.p], nan=1).tolist()
    return mean_p, spread_p, distance, ks_p


def _spread_chance(a: Histogram, b: Histogram) -> float:
    """The randomization test on distances from the pooled median, which relabelling leaves where it is."""
    median = (a + b).quantile(0.5)

    def distances(results: Histogram) -> Histogram:
        distance = np.abs(np.arange(results.counts.size) - median)
        return Histogram(np.bincount(distance, weights=results.counts).astype(np.int64))

    return relabelling_chance(distances(a), distances(b))


def _sd_ratio(new: Histogram, old: Histogram) -> float:
    if old.sd == 0:
        return 1.0 if new.sd == 0 else new.sd * math.inf
    return new.sd / old.sd
