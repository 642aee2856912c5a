"""What parity, finishing, placement and feedback each do to the paper's main conclusions."""

import polars as pl

from pipeline.output.tables import frame
from pipeline.studies.paper.design import Variation
from pipeline.studies.paper.evidence import Evidence
from pipeline.studies.paper.published import MAX, TABLE_6
from pipeline.studies.paper.verdicts import AGREEMENT, Verdict, above, every, within
from pipeline.support.spelling import show

CONCLUSIONS = {
    "centre_out_helps": "Double Spiral beats Default",
    "counting_helps": "exponent 1 beats Double Spiral",
    "exponent_helps": "exponent 25 beats exponent 1",
    "valley": "against the paper's adversary, exponent 25 beats both 1 and inf",
    "matches_table_6": f"exponents 1 and 25 are within {AGREEMENT} shots of Table 6",
}


def _means(evidence: Evidence, cells: Variation) -> dict[str, float]:
    return (
        {"default": evidence[cells.default].mean, "double_spiral": evidence[cells.double_spiral].mean}
        | {f"exponent_{show(exponent)}": evidence[cell].mean for exponent, cell in cells.weighted.items()}
        | {f"avoid_{show(exponent)}": evidence[each].mean for exponent, each in cells.avoided.items()}
    )


def _verdicts(evidence: Evidence, cells: Variation) -> dict[str, Verdict]:
    weighted, avoided = cells.weighted, {exponent: evidence.mean(each) for exponent, each in cells.avoided.items()}
    verdicts = {
        "centre_out_helps": above(evidence.saving(cells.double_spiral, over=cells.default)),
        "counting_helps": above(evidence.saving(weighted[1], over=cells.double_spiral)),
        "exponent_helps": above(evidence.saving(weighted[25], over=weighted[1])),
    }
    if avoided:
        verdicts["valley"] = every(above(avoided[end] - avoided[25]) for end in (1, MAX))
    gaps = (evidence.mean(weighted[exponent]) - TABLE_6[exponent].mean for exponent in (1, 25))
    return verdicts | {"matches_table_6": every(within(gap, AGREEMENT) for gap in gaps)}


def sensitivity_table(evidence: Evidence) -> pl.DataFrame:
    return frame(
        [
            {"setting": setting}
            | _means(evidence, cells)
            | {name: verdict.value for name, verdict in _verdicts(evidence, cells).items()}
            for setting, cells in evidence.design.variations.items()
        ]
    )
