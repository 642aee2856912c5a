"""Whether the figures of Tables 1, 5 and 6 come out again."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from analysis.histogram import Histogram
from pipeline.studies.paper import default_gap, published
from pipeline.studies.paper.design import AS_SHIPPED
from pipeline.studies.paper.estimates import Estimate, mean_of, quantile_of, sd_of
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.tables import Rows, table_1_rows, table_5_rows, table_6_rows
from pipeline.studies.paper.verdicts import (
    AGREEMENT,
    Claim,
    Verdict,
    across_readings,
    every,
    needs_full_size,
    on_reconstruction,
    reconstruction_rule,
    within,
)

_SHARES = {"q1": 0.25, "median": 0.5, "q3": 0.75}
_QUARTILE_SLACK, _EXTREME_SLACK = 1, 2


def claims(evidence: Evidence) -> Iterator[Claim]:
    yield _default_mean(evidence, "Table 1")
    table_1, table_5, table_6 = table_1_rows(evidence), table_5_rows(evidence), table_6_rows(evidence)
    full_size = evidence.design.is_full_size
    patterns = {name: row for name, row in table_1.items() if name != "Default"}
    yield _agreement("Table 1: the eight patterns' means", patterns, ["mean"], AGREEMENT, rebuilt=True)
    yield _agreement("Table 1: the medians", table_1, ["median"], _QUARTILE_SLACK, rebuilt=True)
    yield _agreement("Table 1: the standard deviations", table_1, ["sd"], AGREEMENT, rebuilt=True)
    yield _extremes("Table 1: the shortest and longest games", table_1, ["min", "max"], full_size, rebuilt=True)

    yield _default_mean(evidence, "Table 5")
    for names, rebuilt in ((["Default", "Double Spiral"], True), (["Probabilities", "Prob Max"], False)):
        rows = {name: table_5[name] for name in names}
        others = {name: row for name, row in rows.items() if name != "Default"}
        means = f"Table 5: the {'means' if len(others) > 1 else 'mean'} of {' and '.join(others)}"
        yield _agreement(means, others, ["mean"], AGREEMENT, rebuilt=rebuilt)
        quartiles = f"Table 5: the quartiles of {' and '.join(names)}"
        yield _agreement(quartiles, rows, list(_SHARES), _QUARTILE_SLACK, rebuilt=rebuilt)

    table_6 = {f"exponent {name}": row for name, row in table_6.items()}
    yield _agreement("Table 6: the nine means (agreement is partly calibration)", table_6, ["mean"], AGREEMENT)
    yield _agreement("Table 6: the quartiles", table_6, list(_SHARES), _QUARTILE_SLACK)
    yield _agreement("Table 6: the standard deviations", table_6, ["sd"], AGREEMENT)
    yield _extremes("Table 6: the longest games", table_6, ["max"], full_size)


def _default_mean(evidence: Evidence, table: str) -> Claim:
    """Both tables give the same figure."""
    means = {name: evidence.mean(cell) for name, cell in evidence.design.default_readings.items()}
    nearest = min(means, key=lambda name: abs(means[name].value - published.DEFAULT.mean))
    return Claim(
        f"{table}: Default's mean",
        f"{published.DEFAULT.mean}",
        f"{means[AS_SHIPPED]}; the nearest reading, {nearest}, gives {means[nearest]}",
        across_readings(within(gap, AGREEMENT) for gap in default_gap.gaps(evidence).values()),
        f"Within {AGREEMENT} shots, under each of {len(means)} readings. It depends on the reading if they disagree.",
    )


def _estimate(histogram: Histogram, statistic: str) -> Estimate:
    if statistic in _SHARES:
        return quantile_of(histogram, _SHARES[statistic])
    return mean_of(histogram) if statistic == "mean" else sd_of(histogram)


def _agreement(claim: str, rows: Rows, statistics: list[str], tolerance: float, *, rebuilt: bool = False) -> Claim:
    pairs: Mapping[str, tuple[float, Estimate]] = {
        f"{statistic} of {name}": (getattr(theirs, statistic), _estimate(ours, statistic))
        for name, (theirs, ours) in rows.items()
        for statistic in statistics
    }
    furthest = max(pairs, key=lambda name: abs(pairs[name][1].value - pairs[name][0]))
    verdict = every(within(ours - theirs, tolerance) for theirs, ours in pairs.values())
    values, spec = [theirs for theirs, _ in pairs.values()], ".0f" if statistics[0] in _SHARES else ".2f"
    judged = Claim(
        claim,
        f"{min(values):g} to {max(values):g}" if len(values) > 1 else f"{values[0]:g}",
        f"furthest is the {furthest}: {pairs[furthest][1]:{spec}} against {pairs[furthest][0]:g}",
        verdict,
        f"Each is within {tolerance:g} of the paper's.",
    )
    return _of_rebuilt_patterns(judged) if rebuilt else judged


def _extremes(claim: str, rows: Rows, ends: list[str], full_size: bool, *, rebuilt: bool = False) -> Claim:
    def spans(side: int) -> str:
        found = {end: [getattr(row[side], end) for row in rows.values()] for end in ends}
        return "; ".join(f"{end} {min(values)} to {max(values)}" for end, values in found.items())

    gaps = [abs(getattr(ours, end) - getattr(theirs, end)) for theirs, ours in rows.values() for end in ends]
    verdict = needs_full_size(Verdict.HOLDS if max(gaps) <= _EXTREME_SLACK else Verdict.FAILS, full_size)
    judged = Claim(
        claim,
        spans(0),
        f"{spans(1)}; furthest by {max(gaps)}",
        verdict,
        f"Each is within {_EXTREME_SLACK} of the paper's. Extremes have no interval, and need the paper's size.",
    )
    return _of_rebuilt_patterns(judged) if rebuilt else judged


def _of_rebuilt_patterns(claim: Claim) -> Claim:
    return replace(claim, verdict=on_reconstruction(claim.verdict), rule=f"{claim.rule} {reconstruction_rule()}")
