"""The last stage of a command: write the tables and the report, then log to MLflow."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.cells import digest
from pipeline.config.request import Request
from pipeline.errors import RunFailed, without_credentials
from pipeline.output import tracking
from pipeline.output.folder import csv_text, write_out
from pipeline.output.report import Report
from pipeline.output.results import Results
from pipeline.store.ledger import GamesUsed
from pipeline.support.messages import counted, note


def publish(request: Request, report: Report) -> Results:
    report = replace(report, findings=[*_other_code(report.used), *report.findings])
    out, files = write_out(request, report)
    figures = {picture.name: picture.figure for picture in report.pictures}
    results = Results(tuple(report.findings), report.tables, figures, out, failure=report.failure)
    return _track(request, report, results, files) if request.settings.tracking.enabled else results


def _other_code(used: Sequence[GamesUsed]) -> Iterator[str]:
    for played_by in dict.fromkeys(each.played_by for each in used if each.played_by):
        first, *others = (each for each in used if each.played_by == played_by)
        cells = first.label + f" and {counted(len(others), 'other cell')}" * bool(others)
        yield f"The running code has no games of {cells}. These results use those that were played by {played_by}."


def _track(request: Request, report: Report, results: Results, files: list[Path]) -> Results:
    settings = request.settings.tracking
    experiment = settings.experiment or (
        tracking.NIGHTLY_EXPERIMENT if request.command == "regress" else tracking.EXPERIMENT
    )
    # The same results are the same run, whichever command produced them and wherever the games are kept.
    key = digest([report.title, [csv_text(table) for table in report.tables.values()]], 24)
    params = {"command": request.command_line(), "store": request.settings.store, **report.run.params}
    note("Logging to MLflow.")
    try:
        logged = replace(report, run=replace(report.run, params=params))
        experiment_id, run_id = tracking.log_report(settings.uri, experiment, key, logged, results.out, files)
    except RunFailed as error:
        again = request.command_line("analyze" if request.command == "sweep" else None)
        failure = f"{error}\nThe games and the report are kept. To publish them later, run: {again}"
        return replace(results, failure="\n".join(filter(None, [report.failure, failure])))
    if tracking.database_path(settings.uri):
        words = [word for word in request.arguments if word.startswith(("tracking.uri=", "tracking.experiment="))]
        where = shlex.join(["python", "-m", "pipeline", "ui", *words])
    else:
        where = without_credentials(tracking.runs_link(settings.uri, experiment_id))
    return replace(results, run_id=run_id, _where=(f"MLflow: {where}",))
