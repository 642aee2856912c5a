"""The four verdicts, and the rules that lead from an interval or a test to one of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from analysis.proportion import wilson
from pipeline.studies.paper.estimates import LEVEL, Estimate

# In shots.
AGREEMENT = 0.35
"""How near a mean or an sd must be to the paper's, whose code is lost."""
NEGLIGIBLE = 0.1
LARGE = 1.0


class Verdict(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    UNTOLD = "can't be told"
    DEPENDS = "depends on a reconstruction"


WORST_FIRST = (Verdict.FAILS, Verdict.DEPENDS, Verdict.UNTOLD, Verdict.HOLDS)


class Source(StrEnum):
    PAPER = "the paper"
    RULES_SUMMARY = "the rules summary"


@dataclass(frozen=True)
class Claim:
    claim: str
    stated: str
    """What its source says, or what its source's own figures give."""
    measured: str
    verdict: Verdict
    rule: str
    headline: bool = False
    source: Source = Source.PAPER


def failing_first(claims: Iterable[Claim]) -> list[Claim]:
    return sorted(claims, key=lambda claim: WORST_FIRST.index(claim.verdict))


def _decide(holds: bool, fails: bool) -> Verdict:
    return Verdict.HOLDS if holds else Verdict.FAILS if fails else Verdict.UNTOLD


def above(estimate: Estimate, threshold: float = 0.0) -> Verdict:
    return _decide(estimate.low > threshold, estimate.high <= threshold)


def within(gap: Estimate, tolerance: float) -> Verdict:
    return _decide(-tolerance <= gap.low and gap.high <= tolerance, gap.low > tolerance or gap.high < -tolerance)


def every(verdicts: Iterable[Verdict]) -> Verdict:
    """A claim with several parts is as weak as its weakest."""
    return min(verdicts, key=WORST_FIRST.index)


def rejects(p: float, full_size: bool) -> Verdict:
    """That a test finds a difference. Finding none counts against the paper only with as many games as it had."""
    return _decide(p < LEVEL, full_size)


def does_not_reject(p: float, full_size: bool) -> Verdict:
    return _decide(p >= LEVEL and full_size, p < LEVEL)


def usually_rejects(p_values: Sequence[float], difference: Estimate, full_size: bool) -> Verdict:
    """That a test tells two exponents apart, and not merely two scoutings."""
    low, high = wilson(sum(p < LEVEL for p in p_values), len(p_values))
    return _decide(low > 0.5 and (difference.low > 0 or difference.high < 0), high < 0.5 and full_size)


def pins(low: float | None, high: float | None, claimed: float, neighbours: tuple[float, float]) -> Verdict:
    """That an optimum, known to lie from `low` to `high`, is the claimed one and not beyond its neighbours."""
    low, high = low or 0.0, high or float("inf")
    excluded = not low <= claimed <= high
    return _decide(not excluded and neighbours[0] <= low and high <= neighbours[1], excluded)


def needs_full_size(verdict: Verdict, full_size: bool, unless: Verdict | None = None) -> Verdict:
    """Is for evidence, such as an extreme or a search, that a smaller run biases. `unless` is safe at any size."""
    return verdict if full_size or verdict == unless else Verdict.UNTOLD


def on_reconstruction(verdict: Verdict, *, name_alone: bool = False) -> Verdict:
    """A rebuilt pattern can't refute the paper's own, and one rebuilt from its name alone can't confirm it."""
    unfounded = verdict == Verdict.FAILS or (verdict == Verdict.HOLDS and name_alone)
    return Verdict.DEPENDS if unfounded else verdict


def reconstruction_rule(*, name_alone: bool = False) -> str:
    """`on_reconstruction`, in words."""
    rule = "A disagreement depends on the reconstruction."
    return f"{rule} So does an agreement that rests on a name alone." if name_alone else rule


def across_readings(verdicts: Iterable[Verdict]) -> Verdict:
    """Gives the verdict on a claim that is judged under each reading of the text."""
    found = set(verdicts)
    if {Verdict.HOLDS, Verdict.FAILS} <= found:
        return Verdict.DEPENDS
    return found.pop() if len(found) == 1 else Verdict.UNTOLD
