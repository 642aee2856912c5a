"""Whether fresh games have drifted from a stored baseline."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from analysis.comparison import holm
from analysis.histogram import Histogram
from analysis.ks import ks_test
from analysis.randomization import relabelling_chance
from analysis.tails import P_FLOOR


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

    All three tests are exact, so if nothing has changed, the chance that any cell has `moved` is at most
    `false_alarm_rate`, however few the games.
    """
    if not 0 < false_alarm_rate < 1:
        raise ValueError(f"the false-alarm rate must be between 0 and 1, not {false_alarm_rate}")
    for name, cells in (("fresh", fresh), ("baseline", baseline)):
        if missing := [cell for cell in fresh if cell not in cells or not cells[cell].games]:
            raise ValueError(f"no {name} games for: {', '.join(missing)}")

    pairs = [(fresh[cell], baseline[cell]) for cell in fresh]
    ks = [ks_test(new, old) for new, old in pairs]
    mean_p = [max(P_FLOOR, relabelling_chance(new, old)) for new, old in pairs]
    spread_p = [max(P_FLOOR, _spread_chance(new, old)) for new, old in pairs]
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
