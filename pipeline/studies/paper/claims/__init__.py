"""Every claim of the paper and of the rules summary, each judged from the evidence by a stated rule."""

from pipeline.studies.paper.claims import adversary, advice, agreement, exponents, patterns
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.verdicts import Claim


def judge(evidence: Evidence) -> dict[str, list[Claim]]:
    """The claims by topic."""
    return {
        "Tables 1, 5 and 6": list(agreement.claims(evidence)),
        "the patterns": list(patterns.claims(evidence)),
        "the exponents": list(exponents.claims(evidence)),
        "the adversaries": list(adversary.claims(evidence)),
        "the rules summary": list(advice.claims(evidence)),
    }
