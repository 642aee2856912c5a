"""The replication from start to finish."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Report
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
from pipeline.studies.paper.verdicts import WORST_FIRST, Claim, Source, Verdict, failing_first
from pipeline.studies.sweep import runs
from pipeline.studies.sweep import tables as sweep_tables
from pipeline.studies.sweep.words import optimum_sentence
from pipeline.support.activity import busy
from pipeline.support.messages import counted

_TITLE = "A replication of Bennage's Battleship paper"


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
        _findings(evidence, claims),
        tables,
        sections(evidence, by_topic, tables),
        replace(run, metrics={**run.metrics, **counts}),
        session.used,
        runs.child_runs(measured, session.used),
        baselines=["checkerboard, the paper's Default"],
    )


def _findings(evidence: Evidence, claims: Sequence[Claim]) -> list[str]:
    design = evidence.design
    furthest = max(abs(ours.mean - theirs.mean) for theirs, ours in table_6_rows(evidence).values())
    size = f"{counted(sum(design.games.values()), 'game')} in {counted(len(design.games), 'cell')}."
    if not design.is_full_size:
        size += f" A main cell has {design.size:,}, not the paper's {published.GAMES:,}, so more claims stay open."
    return [
        size,
        *(_counted_verdicts(source, claims) for source in Source),
        f"Our means differ from those of the paper's Table 6 by up to {furthest:.2f} shots. The defaults were chosen "
        "against that table, so any agreement is partly calibration.",
        f"Default takes {evidence[design.default].mean:.2f} shots, against the paper's {published.DEFAULT.mean:.2f}. "
        f"{default_gap.conclusion(default_gap.gaps(evidence))}",
        f"For {optimum_sentence(evidence.avoid_fit)}",
        f"Exponent 23 takes {evidence[design.weighted[OPTIMUM]].mean:.2f} shots against random ships, "
        f"{evidence.avoided(OPTIMUM).value:.2f} against the paper's adversary, and "
        f"{evidence[design.hardest[OPTIMUM]].mean:.2f} on the hardest layout found.",
        *(
            f'{claim.verdict.capitalize()}: "{claim.claim}", from {claim.source}.'
            for claim in failing_first(claims)
            if claim.headline
        ),
    ]


def _counted_verdicts(source: Source, claims: Sequence[Claim]) -> str:
    counts = Counter(claim.verdict for claim in claims if claim.source == source)
    listed = "; ".join(f"{verdict}, {counts[verdict]}" for verdict in WORST_FIRST if counts[verdict])
    return f"Verdicts on the {counts.total()} claims of {source}: {listed}."
