"""The paper's second part: what the exponent does against ships placed at random."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from analysis.comparison import format_p
from pipeline.studies.paper import published
from pipeline.studies.paper.estimates import Estimate
from pipeline.studies.paper.evidence import Evidence, Opening
from pipeline.studies.paper.published import MAX, OPTIMUM, TABLE_6
from pipeline.studies.paper.verdicts import NEGLIGIBLE, Claim, above, every, rejects, within
from pipeline.support.spelling import show

_PREDICTABLE = 2  # times as concentrated as exponent 1


def claims(evidence: Evidence) -> Iterator[Claim]:
    weighted = evidence.design.weighted
    yield _improving(evidence, [exponent for exponent in TABLE_6 if exponent <= 25])
    yield _improving(evidence, [exponent for exponent in TABLE_6 if exponent >= 25])
    yield _improving_in_print()

    theirs = published.PROB_MAX.mean - TABLE_6[100].mean
    errors = theirs / published.difference_error(published.PROB_MAX, TABLE_6[100])
    gap = evidence.saving(weighted[100], over=weighted[MAX])
    yield Claim(
        "Exponent 100 is the same as Prob Max",
        "nearly identical",
        f"Prob Max takes {gap:+.3f} shots, compared with 100; in the paper's own tables it is {theirs:+.2f}, or "
        f"{errors:.1f} "
        "standard errors",
        within(gap, NEGLIGIBLE),
        f"The means are within {NEGLIGIBLE} shots.",
    )
    loss = evidence.saving(weighted[100], over=weighted[200])
    yield Claim(
        "Exponent 200 would be no better than 100",
        "no better, though it was not played",
        f"200 takes {loss:+.3f} shots, compared with 100",
        above(loss, -NEGLIGIBLE),
        f"200 saves less than {NEGLIGIBLE} shots.",
    )
    yield _predictable(evidence)

    found = evidence.test(weighted[OPTIMUM], weighted[25]).comparison
    gap = evidence.saving(weighted[25], over=weighted[OPTIMUM])
    yield Claim(
        "KS tells 23 from 25, without the paper's adversary",
        "significant",
        f"D {found.ks_d:.4f}, p {format_p(found.ks_p)}; 23 takes {gap:+.3f} shots, compared with 25",
        rejects(found.ks_p, evidence.design.is_full_size),
        "p is below 0.01. A larger p counts only at the paper's size.",
    )


def _published_step(a: float, b: float) -> Estimate:
    return Estimate.around(TABLE_6[a].mean - TABLE_6[b].mean, published.difference_error(TABLE_6[a], TABLE_6[b]))


def _least(steps: dict[tuple[float, float], Estimate]) -> str:
    a, b = min(steps, key=lambda step: steps[step].value)
    return f"the least gain, from {show(a)} to {show(b)}, is {steps[a, b]:+.3f}"


def _improving(evidence: Evidence, exponents: Sequence[float]) -> Claim:
    weighted = evidence.design.weighted
    steps = {(a, b): evidence.saving(weighted[b], over=weighted[a]) for a, b in pairwise(exponents)}
    return Claim(
        f"Table 6: each exponent improves on the last, from {show(exponents[0])} to {show(exponents[-1])}",
        _least({step: _published_step(*step) for step in steps}),
        _least(steps),
        every(map(above, steps.values())),
        "Each step's gain is above 0.",
    )


def _improving_in_print() -> Claim:
    steps = {step: _published_step(*step) for step in pairwise(TABLE_6)}
    return Claim(
        "Table 6: the published means improve at each exponent",
        "at every step",
        _least(steps),
        every(map(above, steps.values())),
        "Each step's gain in the paper's own table is above 0. This uses none of our games.",
    )


def _share_on_banned(opening: Opening) -> Estimate:
    share = sum(float(opening.called[square]) for square in opening.banned) / published.SCOUTED_SHOTS
    # No share of one game's shots can vary more than a coin does.
    return Estimate.around(share, math.sqrt(share * (1 - share) / opening.games))


def _predictable(evidence: Evidence) -> Claim:
    greedy, spread = (_share_on_banned(evidence.openings[exponent]) for exponent in (MAX, 1))
    shots = [divmod(shot, 10) for game in published.OPENINGS for shot in game]
    theirs = sum(shot in evidence.openings[MAX].banned for shot in shots) / len(shots)
    return Claim(
        "Prob Max opens predictably",
        "its ten listed openings show a pattern",
        f"our Prob Max's ten most-called squares take {greedy:.1%} of its opening shots, and {theirs:.1%} of the "
        f"appendix's; at exponent 1, its own ten take {spread:.1%}",
        above(greedy - spread * _PREDICTABLE),
        f"Prob Max's ten most-called squares take over {_PREDICTABLE} times the share that exponent 1's do.",
    )
