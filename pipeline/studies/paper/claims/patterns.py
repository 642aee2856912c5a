"""The paper's first part: whether the order of hunting shots matters, and how many games it takes to see it."""

import math
from collections.abc import Iterator, Sequence

from scipy.special import ndtr, ndtri

from analysis.comparison import Comparison, format_p
from pipeline.studies.paper import published
from pipeline.studies.paper.estimates import Estimate, Z, noise_in_tallies, sd_of
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.published import NAME_ALONE, PATTERNS
from pipeline.studies.paper.verdicts import (
    NEGLIGIBLE,
    Claim,
    Verdict,
    above,
    does_not_reject,
    every,
    on_reconstruction,
    reconstruction_rule,
    rejects,
    within,
)
from pipeline.support.messages import listed

_DIFFERING = [name for name, pattern in PATTERNS.items() if pattern.ks_differs]
_ALIKE = [name for name in PATTERNS if name not in _DIFFERING]
_REBUILT = reconstruction_rule()
_ROUNDING = 0.001  # Of a difference between two of Table 1's means.
_POWER = 0.9


def claims(evidence: Evidence) -> Iterator[Claim]:
    yield from _gains(evidence)
    yield from _tallies(evidence)
    yield from _tests(evidence)
    yield _p_values_follow()
    yield from _ranking(evidence)
    yield _games_needed(evidence)


def _titles(names: Sequence[str]) -> str:
    return listed(PATTERNS[name].title for name in names)


def _gain(evidence: Evidence, name: str) -> Estimate:
    return evidence.saving(evidence.design.patterns[name], over=evidence.design.default)


def _against_default(evidence: Evidence, name: str) -> Comparison:
    return evidence.test(evidence.design.patterns[name], evidence.design.default).comparison


def _gains(evidence: Evidence) -> Iterator[Claim]:
    for name, pattern in PATTERNS.items():
        gain = _gain(evidence, name)
        yield Claim(
            f"Table 1: the gain of {pattern.title} over Default",
            f"saves {published.gain(name):.3f}",
            f"saves {gain:.3f}",
            on_reconstruction(within(gain - published.gain(name), NEGLIGIBLE), name_alone=name in NAME_ALONE),
            f"Within {NEGLIGIBLE} shots of the paper's. {reconstruction_rule(name_alone=name in NAME_ALONE)}",
        )
    loss = _gain(evidence, "x_half") * -1
    yield Claim(
        "X Pattern Half is worse than Default",
        f"by {-published.gain('x_half'):.3f}",
        f"by {loss:.3f}",
        on_reconstruction(above(loss)),
        f"The loss is above 0. {_REBUILT}",
    )


def _exceeds(total: float, noise: Estimate) -> Verdict:
    """A sum that noise could give, however small, leaves room for a shift."""
    return Verdict.HOLDS if total > noise.high else Verdict.UNTOLD


def _tallies(evidence: Evidence) -> Iterator[Claim]:
    design = evidence.design
    theirs, ours = (noise_in_tallies(evidence[design.default], games) for games in (published.GAMES, design.size))
    for names in (_DIFFERING, _ALIKE):
        sums = [PATTERNS[name].tally_difference for name in names]
        yield Claim(
            f"Table 2: the published sums of {_titles(names)} show a shift from Default",
            ", ".join(map(str, sums)),
            f"noise alone gives {theirs:.0f} in a million games",
            every(_exceeds(total, theirs) for total in sums),
            "Each published sum is above the range that noise alone gives. One inside it tells nothing.",
        )
    found = [_against_default(evidence, name).tally_difference for name in _DIFFERING]
    yield Claim(
        f"Table 2: {_titles(_DIFFERING)} shift the tallies again",
        ", ".join(str(PATTERNS[name].tally_difference) for name in _DIFFERING),
        f"{', '.join(f'{total:.0f}' for total in found)}; noise alone gives {ours:.0f}",
        every(_exceeds(total, ours) for total in found),
        "Each of our sums is above the range that noise alone gives. One inside it tells nothing.",
    )


def _tests(evidence: Evidence) -> Iterator[Claim]:
    full_size, least = evidence.design.is_full_size, 1 / (evidence.measured.redraws + 1)
    rule = f"p is below 0.01, uncorrected as in the paper. A larger p counts only at the paper's size. {_REBUILT}"
    for name in _DIFFERING:
        found = _against_default(evidence, name)
        yield Claim(
            f"KS: {PATTERNS[name].title} differs from Default",
            "at 99%",
            f"D {found.ks_d:.4f}, p {format_p(found.ks_p)}",
            on_reconstruction(rejects(found.ks_p, full_size)),
            rule,
        )
    ks = [_against_default(evidence, name).ks_p for name in _ALIKE]
    yield Claim(
        f"KS: {_titles(_ALIKE)} don't differ from Default",
        "not at 99%",
        f"p {', '.join(map(format_p, ks))}",
        on_reconstruction(every(does_not_reject(p, full_size) for p in ks), name_alone=True),
        f"Each p is 0.01 or more, at the paper's size. {reconstruction_rule(name_alone=True)}",
    )
    redrawn = [_against_default(evidence, name).randomization_p for name in _DIFFERING]
    yield Claim(
        f"Randomization: the means of {_titles(_DIFFERING)} differ from Default's",
        f"each p < {1 / published.REDRAWS:g}",
        f"p {', '.join(format_p(p, least) for p in redrawn)}",
        on_reconstruction(every(rejects(p, full_size) for p in redrawn)),
        f"Each {rule}",
    )


def implied_p(pattern: published.Pattern) -> Estimate:
    """The p-value that Table 1 implies, allowing for its rounding and for the noise of the redraws."""
    difference = abs(published.DEFAULT.mean - pattern.statistics.mean)
    error = published.difference_error(published.DEFAULT, pattern.statistics)
    p, low, high = (2 * float(ndtr(-max(difference + step, 0) / error)) for step in (0, _ROUNDING, -_ROUNDING))
    margin = Z * math.sqrt(p * (1 - p) / published.REDRAWS) + 1 / published.REDRAWS
    return Estimate(p, max(low - margin, 0), min(high + margin, 1))


def _p_values_follow() -> Claim:
    implied = {name: implied_p(pattern) for name, pattern in PATTERNS.items()}
    inside = [p.low <= PATTERNS[name].randomization_p <= p.high for name, p in implied.items()]
    return Claim(
        "Randomization: the published p-values follow from Table 1",
        f"{', '.join(str(PATTERNS[name].randomization_p) for name in _ALIKE)}, and 0 for the others",
        f"{sum(inside)} of {len(inside)} do; Table 1 implies {', '.join(f'{implied[name]:.3f}' for name in _ALIKE)}",
        Verdict.HOLDS if all(inside) else Verdict.FAILS,
        "Each lies in the range that Table 1's means and standard deviations imply. This uses none of our games.",
    )


def _ranking(evidence: Evidence) -> Iterator[Claim]:
    design = evidence.design
    others = [cell for name, cell in design.patterns.items() if "spiral" not in name] + [design.default]
    best = design.patterns["double_spiral"]
    leads = [evidence.saving(best, over=cell) for cell in others]
    theirs = min(published.gain("double_spiral") - published.gain(name) for name in PATTERNS if "spiral" not in name)
    yield Claim(
        "Centre-out is best: Double Spiral beats Default and every pattern that isn't a spiral",
        f"by at least {theirs:.3f}",
        f"by at least {min(leads, key=lambda lead: lead.value):.3f}",
        on_reconstruction(every(map(above, leads))),
        f"Each lead is above 0. {_REBUILT}",
        headline=True,
    )
    lead = evidence.saving(best, over=design.patterns["spiral"])
    yield Claim(
        "Double Spiral beats Spiral",
        f"by {published.gain('double_spiral') - published.gain('spiral'):.3f}",
        f"by {lead:.3f}",
        on_reconstruction(above(lead)),
        f"The lead is above 0. {_REBUILT}",
    )


def _games_needed(evidence: Evidence) -> Claim:
    sd, effect = sd_of(evidence[evidence.design.default]), min(abs(published.gain(name)) for name in _DIFFERING)
    needed = Estimate(*(2 * (each * (Z + ndtri(_POWER)) / effect) ** 2 for each in (sd.value, sd.low, sd.high)))
    fewer = published.GAMES // 10
    return Claim(
        "A million games are needed",
        f"{published.GAMES:,}",
        f"{needed:,.0f} a pattern; a million give a mean to {Z * sd.value / math.sqrt(published.GAMES):.3f} shots",
        above(needed, fewer),
        f"In order of magnitude: it takes over {fewer:,} games to find the smallest gain that the paper calls "
        f"significant, {effect:.3f} shots, at 99% and {_POWER:.0%} of the time.",
    )
