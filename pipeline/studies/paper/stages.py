"""The replication from start to finish."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Opening, Report
from pipeline.output.results import Results
from pipeline.run.session import Session
from pipeline.studies.paper import default_gap, published
from pipeline.studies.paper.claims import judge
from pipeline.studies.paper.design import Design
from pipeline.studies.paper.evidence import Evidence, gather
from pipeline.studies.paper.published import OPTIMUM
from pipeline.studies.paper.sections import sections
from pipeline.studies.paper.sensitivity import sensitivity_table
from pipeline.studies.paper.tables import claims_table, paper_tables, table_6_rows
from pipeline.studies.paper.verdicts import Claim, Source, Verdict, failing_first
from pipeline.studies.sweep import runs
from pipeline.studies.sweep import tables as sweep_tables
from pipeline.studies.sweep.curve_words import where_the_best_is
from pipeline.support.activity import busy
from pipeline.support.messages import counted, listed

_TITLE = "A replication of Bennage's Battleship paper"
_ABOUT = (
    "The paper compares ways of sinking a hidden fleet in the fewest shots, and concludes that its strategy weighted "
    "is best with exponent 23. This plays its experiments again, and judges each of its claims."
)
_OUTCOMES = {
    Verdict.HOLDS: "confirm {}",
    Verdict.FAILS: "refute {}",
    Verdict.UNTOLD: "leave {} open",
    Verdict.DEPENDS: "can't judge {} without details that it leaves out",
}


def reproduce(request: Request, design: Design) -> Results:
    with Session(request.settings) as session:
        evidence = gather(session, design)
    return publish(request, _report(session, evidence))


@busy("Judging the paper's claims")
def _report(session: Session, evidence: Evidence) -> Report:
    by_topic, measured, design = judge(evidence), evidence.measured, evidence.design
    claims = [claim for each in by_topic.values() for claim in each]
    tables = {
        "claims": claims_table(claims),
        **sweep_tables.tables(measured),
        **paper_tables(evidence),
        "sensitivity": sensitivity_table(evidence),
    }
    params = {"games": design.size, "seed": design.default.seed, "scoutings": design.scoutings}
    run = runs.parent_run(_TITLE, measured.fits, params | {"cells": len(design.games)})
    counts = {f"claims.{verdict.name.lower()}": sum(each.verdict == verdict for each in claims) for verdict in Verdict}
    return Report(
        _TITLE,
        _opening(evidence, claims),
        tables,
        sections(evidence, by_topic, tables),
        replace(run, metrics={**run.metrics, **counts}),
        session.used,
        runs.child_runs(measured, session.used),
        baselines=["checkerboard, the paper's Default"],
    )


def _opening(evidence: Evidence, claims: Sequence[Claim]) -> Opening:
    design = evidence.design
    furthest = max(abs(ours.mean - theirs.mean) for theirs, ours in table_6_rows(evidence).values())
    found = evidence.avoid_fit.curve.optimum
    is_inside = (found.low or 0) <= OPTIMUM <= (found.high or math.inf)
    answer = [
        _counted_verdicts(Source.PAPER, claims),
        where_the_best_is(evidence.measured.grid, evidence.avoid_fit),
        f"So these games {'do not rule out' if is_inside else 'rule out'} the paper's optimum of 23.",
    ]
    reasons = [
        f"Exponent 23 takes {evidence[design.weighted[OPTIMUM]].mean:.1f} shots against random ships, "
        f"{evidence.avoided(OPTIMUM).value:.1f} against the paper's adversary, avoid, and "
        f"{evidence[design.hardest[OPTIMUM]].mean:.1f} on the hardest layout that a search found.",
        f"Our means differ from those of the paper's Table 6 by up to {furthest:.2f} shots. Where its text is "
        "unclear, we "
        "chose the reading that suits that table, so any agreement with it is partly our doing.",
        f"Our Default takes {evidence[design.default].mean:.2f} shots, and the paper's {published.DEFAULT.mean:.2f}. "
        f"{default_gap.conclusion(default_gap.gaps(evidence))}",
        _counted_verdicts(Source.RULES_SUMMARY, claims),
        f"This rests on {counted(sum(design.games.values()), 'game')} in {counted(len(design.games), 'cell')}.",
    ]
    cautions = []
    if not design.is_full_size:
        cautions = [
            f"Each main experiment has {design.size:,} games, and the paper's have {published.GAMES:,}, so more claims "
            "are left open."
        ]
    main_claims = [claim for claim in failing_first(claims) if claim.headline]
    table = claims_table(main_claims).select("verdict", pl.col("claim").alias("the main claims"))
    return Opening(_ABOUT, answer, reasons, cautions, table, picture="curves")


def _counted_verdicts(source: Source, claims: Sequence[Claim]) -> str:
    counts = Counter(claim.verdict for claim in claims if claim.source == source)
    outcomes = (form.format(counts[verdict]) for verdict, form in _OUTCOMES.items() if counts[verdict])
    return f"Of the {counts.total()} claims of {source}, our games {listed(outcomes)}."
