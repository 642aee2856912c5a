"""The last stage of a command: write the tables and the report, then log to MLflow."""

import shlex
from dataclasses import replace
from pathlib import Path

from pipeline import tracking
from pipeline.cells import digest
from pipeline.config.request import Request
from pipeline.errors import RunFailed, without_credentials
from pipeline.outcome import Outcome
from pipeline.progress import note
from pipeline.report.files import csv_text, write_out
from pipeline.results import Results


def deliver(request: Request, outcome: Outcome) -> Results:
    out, files = write_out(request, outcome)
    figures = {picture.name: picture.figure for picture in outcome.pictures}
    results = Results(tuple(outcome.findings), outcome.tables, figures, out, failure=outcome.failure)
    return _publish(request, outcome, results, files) if request.settings.tracking.enabled else results


def _publish(request: Request, outcome: Outcome, results: Results, files: list[Path]) -> Results:
    settings = request.settings.tracking
    experiment = settings.experiment or (
        tracking.NIGHTLY_EXPERIMENT if request.command == "regress" else tracking.EXPERIMENT
    )
    # The same results are the same run, whichever command produced them and wherever the games are kept.
    key = digest([outcome.title, [csv_text(table) for table in outcome.tables.values()]], 24)
    params = {"command": request.command_line(), "store": request.settings.store, **outcome.run.params}
    note("Logging to MLflow.")
    try:
        logged = replace(outcome, run=replace(outcome.run, params=params))
        experiment_id, run_id = tracking.publish(settings.uri, experiment, key, logged, results.out, files)
    except RunFailed as error:
        again = request.command_line("analyze" if request.command == "sweep" else None)
        failure = f"{error}\nThe games and the report are kept. To publish them later, run: {again}"
        return replace(results, failure="\n".join(filter(None, [outcome.failure, failure])))
    if tracking.database_path(settings.uri):
        words = [word for word in request.arguments if word.startswith(("tracking.uri=", "tracking.experiment="))]
        where = shlex.join(["python", "-m", "pipeline", "ui", *words])
    else:
        where = without_credentials(tracking.runs_link(settings.uri, experiment_id))
    return replace(results, run_id=run_id, _where=(f"MLflow: {where}",))
