"""How far our Default is from the paper's, under each reading of its text."""

from collections.abc import Mapping

from pipeline.studies.paper import published
from pipeline.studies.paper.design import AS_SHIPPED
from pipeline.studies.paper.estimates import Estimate
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.verdicts import AGREEMENT, Verdict, within


def gaps(evidence: Evidence) -> dict[str, Estimate]:
    """Returns each reading's mean less the paper's."""
    readings = evidence.design.default_readings
    return {name: evidence.mean(cell) - published.DEFAULT.mean for name, cell in readings.items()}


def conclusion(gaps: Mapping[str, Estimate]) -> str:
    """Whether the gap is closed, by the rule that gives the claim its verdict."""
    verdicts = {name: within(gaps[name], AGREEMENT) for name in sorted(gaps, key=lambda name: abs(gaps[name].value))}
    closing = [name for name in verdicts if verdicts[name] == Verdict.HOLDS]
    undecided = [name for name in verdicts if verdicts[name] == Verdict.UNTOLD]
    allowed = f"within {AGREEMENT} shots of the paper's"
    if AS_SHIPPED in closing:
        return f"Our Default is {allowed}, which counts as agreement."
    if closing:
        return f"Reading its text as {closing[0]} brings ours {allowed}."
    if AS_SHIPPED in undecided:
        return f"These games are too few to tell whether our Default is {allowed}."
    if undecided:
        return f"These games are too few to tell whether reading its text as {undecided[0]} would bring ours {allowed}."
    return f"No reading of its text that we have found brings ours {allowed}, so the gap is unexplained."
