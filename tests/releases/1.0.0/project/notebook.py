"""Every public Python name, used as the manual shows. It leaves its findings in `found`."""

from pathlib import Path

import numpy as np
import polars as pl

import pipeline

quick = {"cluster": "inline", "tracking": {"enabled": False}, "games": 200}
swept = pipeline.sweep(
    "strategy=weighted",
    exponent=np.array([1.5, 2]),
    strategy={"finish": ["axis", "room"]},
    placement="random,uniform",
    rules={"rows": 8, "fleet": [4, 3, 2]},
    store=Path("results/games"),
    **quick,
)
banning = pipeline.sweep("placement=avoid", exponent=["1..2", "inf"], placement={"banned": ["E5", "F6"]}, **quick)
again = pipeline.analyze(exponent=range(2, 5), placement="random", paired=True, **quick)
duels = pipeline.duel(a="density", b=["weighted", "random"], salvo=True, **quick)
hardest = pipeline.exploit(exponent=5, effort=0.002, **quick | {"games": 100})
games = pipeline.scan_games("results/games").filter(pl.col("rules").str.starts_with("8x10"))
try:
    pipeline.sweep(exponent=-1)
    refusal = None
except pipeline.BadInput as error:
    refusal = isinstance(error, ValueError) and issubclass(pipeline.RunFailed, RuntimeError)

found = {
    "summary": swept.summary,
    "histograms": swept.histograms,
    "comparisons": swept.comparisons,
    "banning": banning.summary,
    "again": again.summary,
    "duel": duels.tables["duel"],
    "exploit": hardest.tables["exploit"],
    "games": games.group_by("strategy", "exponent", "placement", "rules", "seed", "cell", "code")
    .agg(pl.col("shots").cast(int).sum())
    .sort("cell")
    .collect(),
    "results": pl.DataFrame(
        {
            "has_findings": isinstance(swept.findings[0], str) and swept.findings[0] in str(swept),
            "has_curves": bool(swept.figures["curves"].axes),
            "has_report": (swept.out / "report.html").is_file(),
            "curves": swept.optimum.height,
            "untracked": swept.run_id is None and swept.failure is None,
            "refusal": refusal,
            "version": isinstance(pipeline.__version__, str),
        }
    ),
}
