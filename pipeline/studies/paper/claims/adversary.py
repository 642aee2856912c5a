"""The paper's last part: what an adversary does, and whether 23 is optimal.

A claim about the exponent is judged over several scoutings, since two scoutings can differ by more than two exponents.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from analysis.comparison import format_p
from analysis.optimum import paper_parabola
from pipeline.studies.paper.design import EXPONENTS
from pipeline.studies.paper.estimates import LEVEL, Estimate
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.published import MAX, OPTIMUM
from pipeline.studies.paper.verdicts import (
    LARGE,
    NEGLIGIBLE,
    Claim,
    Verdict,
    above,
    every,
    needs_full_size,
    pins,
    rejects,
    usually_rejects,
)
from pipeline.support.spelling import show

_RISING = (1.0, 10.0, 50.0, MAX)


def claims(evidence: Evidence) -> Iterator[Claim]:
    yield from _costs(evidence)
    yield from _valley(evidence)
    yield _telling_23_from_25(evidence)
    yield from _optimality(evidence)


def _costs(evidence: Evidence) -> Iterator[Claim]:
    design = evidence.design
    costs = {exponent: evidence.avoided(exponent) - evidence.mean(design.weighted[exponent]) for exponent in EXPONENTS}
    least = min(costs, key=lambda exponent: costs[exponent].value)
    yield Claim(
        "Avoiding ten squares raises the mean at every exponent",
        "at every exponent",
        f"the least rise, at {show(least)}, is {costs[least]}",
        every(map(above, costs.values())),
        f"The rise, over {design.scoutings} scoutings, is above 0 at each of {len(costs)} exponents.",
        headline=True,
    )
    tests = [evidence.test(design.avoided[x], design.weighted[x]).comparison for x in EXPONENTS]
    ks = [test.ks_p for test in tests]
    yield Claim(
        "KS tells games with the paper's adversary from games without, at every exponent",
        "each differs",
        f"the largest p is {format_p(max(ks), tests[0].ks_floor)}",
        every(rejects(p, design.is_full_size) for p in ks),
        "Each p, with the scouting as the unit, is below 0.01. A larger p counts only at the paper's size.",
    )
    yield Claim(
        "Avoiding ten squares costs higher exponents more",
        "the gap grows",
        "; ".join(f"{costs[exponent]} at {show(exponent)}" for exponent in _RISING),
        every(above(costs[b] - costs[a]) for a, b in pairwise(_RISING)),
        f"The rise grows at each step through {', '.join(map(show, _RISING))}.",
    )


def _valley(evidence: Evidence) -> Iterator[Claim]:
    rises = [evidence.avoided(b) - evidence.avoided(a) for a, b in pairwise((25, 50, 100))]
    yield Claim(
        "Against the paper's adversary, the curve turns up at 50 and 100",
        "both rise",
        f"by {rises[0]:.2f} from 25 to 50, and {rises[1]:.2f} from 50 to 100",
        every(map(above, rises)),
        "Both rises, over all scoutings, are above 0.",
        headline=True,
    )
    optimum, place = evidence.avoid_fit.curve.optimum, EXPONENTS.index(OPTIMUM)
    neighbours = EXPONENTS[place - 1], EXPONENTS[place + 1]
    fitted = "no optimum" if optimum.exponent is None else f"{optimum.exponent:.1f}"
    yield Claim(
        "Against the paper's adversary, the optimum is 23",
        "23, from a parabola through 20, 25 and 30",
        f"{fitted} (95% interval {show(optimum.low or 0)} to {show(optimum.high or MAX)}); {_parabolas(evidence)}",
        pins(optimum.low, optimum.high, OPTIMUM, neighbours),
        f"The optimum's interval holds 23 and lies within {show(neighbours[0])} to {show(neighbours[1])}. "
        "It fails if the interval leaves 23 out.",
        headline=True,
    )
    leads = {x: evidence.avoided(x) - evidence.avoided(OPTIMUM) for x in EXPONENTS if x != OPTIMUM}
    rival = min(leads, key=lambda exponent: leads[exponent].value)
    yield Claim(
        "Against the paper's adversary, no exponent is materially better than 23",
        "23 has the lowest mean",
        f"23 takes {evidence.avoided(OPTIMUM)}; the best other, {show(rival)}, differs by {leads[rival]:+.3f}",
        every(above(lead, -NEGLIGIBLE) for lead in leads.values()),
        f"No other exponent saves {NEGLIGIBLE} shots, over all scoutings.",
        headline=True,
    )


def _parabolas(evidence: Evidence) -> str:
    once = evidence.design.scouted_once
    found = [
        paper_parabola(list(once), [evidence[cell].mean for cell in curve])
        for curve in zip(*once.values(), strict=True)
    ]
    vertices = [vertex for vertex in found if vertex is not None]
    span = f", from {min(vertices):.1f} to {max(vertices):.1f}" if vertices else ""
    return f"the paper's parabola has a minimum in {len(vertices)} of {len(found)} scoutings{span}"


def _rejections(p_values: Sequence[float]) -> str:
    return f"{sum(p < LEVEL for p in p_values)} of {len(p_values)}"


def _telling_23_from_25(evidence: Evidence) -> Claim:
    design = evidence.design
    across, rescouted = (
        [evidence.test(*pair).comparison.ks_p for pair in pairs]
        for pairs in (zip(design.scouted_once[OPTIMUM], design.scouted_once[25], strict=True), design.rescoutings)
    )
    difference = evidence.avoided(OPTIMUM) - evidence.avoided(25)
    over_all = evidence.test(design.avoided[25], design.avoided[OPTIMUM]).comparison
    return Claim(
        "KS tells 23 from 25, with the paper's adversary",
        "significant, in one scouting",
        f"in {_rejections(across)} scoutings, and it tells an exponent from itself in {_rejections(rescouted)}; "
        f"over {design.scoutings} scoutings p is {format_p(over_all.ks_p, over_all.ks_floor)}, and "
        f"23 takes {difference:+.3f} shots, compared with 25",
        usually_rejects(across, difference, design.is_full_size),
        "p is below 0.01 in most scoutings (by Wilson's 95% interval), and the means over all scoutings differ. "
        "It fails if, at the paper's size, p is that low in fewer than half.",
        headline=True,
    )


def _optimality(evidence: Evidence) -> Iterator[Claim]:
    design = evidence.design
    ours, rival = design.on_uniform["weighted"], design.on_uniform["posterior"]
    yield Claim(
        "23 is the optimal strategy: its mean is near the best possible",
        "very close to the best",
        f"{evidence.mean(ours)} against uniform layouts, where posterior takes {evidence.mean(rival)}",
        above(evidence.saving(ours, over=rival), -NEGLIGIBLE),
        f"The strategy posterior saves less than {NEGLIGIBLE} shots.",
        headline=True,
    )
    worst = {exponent: evidence.mean(cell) for exponent, cell in design.hardest.items()}
    yield Claim(
        "23 is the optimal strategy: it is hard to strategize against",
        "judged by avoiding ten squares",
        f"a searched layout costs it {worst[OPTIMUM]}, and avoiding ten squares {evidence.avoided(OPTIMUM)}",
        needs_full_size(above(evidence.avoided(OPTIMUM) - worst[OPTIMUM], -LARGE), design.is_full_size, Verdict.FAILS),
        f"The hardest layout found costs less than {LARGE:g} shot more than the paper's adversary. "
        "A reduced search can only refute this.",
        headline=True,
    )
    others: dict[float, Estimate] = {exponent: mean for exponent, mean in worst.items() if exponent != OPTIMUM}
    yield Claim(
        "23 is the optimal strategy: no exponent withstands a searched layout better",
        "23 is best",
        "hardest layouts cost " + "; ".join(f"{mean} at {show(exponent)}" for exponent, mean in worst.items()),
        needs_full_size(every(above(mean - worst[OPTIMUM], -LARGE) for mean in others.values()), design.is_full_size),
        f"After equal searches at full effort, no other exponent's hardest layout costs {LARGE:g} shot less. "
        "Each figure is a lower bound on the worst case.",
    )
