"""The last stage of a command: write the tables, the report and the record, then log to MLflow."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import polars as pl

from pipeline.config.files.inputs import current_inputs
from pipeline.config.request import Request
from pipeline.credentials import redact, redacted_values, without_credentials
from pipeline.errors import RunFailed
from pipeline.output import timing, tracking
from pipeline.output.drawing import draw
from pipeline.output.fallbacks import with_fallbacks
from pipeline.output.folder import csv_content, write_out
from pipeline.output.page import page
from pipeline.output.records.ownership import MANIFEST
from pipeline.output.records.repeat import current_repeat
from pipeline.output.records.writing import citation, results_id, with_record
from pipeline.output.report import Report, Section, Table
from pipeline.output.results import Results
from pipeline.output.setup import settings_sections, setup
from pipeline.output.typeset import typeset
from pipeline.store.ledger import GamesUsed
from pipeline.support.activity import busy, counting
from pipeline.support.messages import counted, note
from pipeline.support.spelling import digest


@busy("Writing the tables, the report and the record")
def publish(request: Request, report: Report) -> Results:
    report = with_fallbacks(report)
    settings, repeat = request.settings, current_repeat()
    tables = {name: csv_content(table) for name, table in report.tables.items()}
    # The same results are the same run, whichever command produced them and wherever the games are kept.
    key = results_id(report.title, tables.values())
    times = timing.timing_table(report.used)
    report = report.with_findings(cautions=list(_other_code(report.used)))
    report = replace(report, sections=[*report.sections, *settings_sections(report), *timing.sections(times)])
    report = _with_left_out(report, current_inputs().left_out)
    if repeat:
        with busy("Comparing the results with the record"):
            report = repeat.judged(report, tables, settings)
    command_line = repeat.command_line if repeat else request.command_line()

    drawings, stated, cite = (
        draw(report.pictures, settings.figures),
        setup(request, report),
        citation(report.title, key),
    )
    files = {f"{name}.csv": content for name, content in tables.items()} | drawings.files
    files |= typeset(report.shown_tables, settings.tables) | dict(report.files)
    files |= {timing.FILE: times.write_json().encode()} if times.height else {}
    files["report.html"] = page(report, stated, drawings, command_line, cite).encode(errors="replace")
    for name, other in counting(report.pages.items(), "Writing the other pages"):
        files[name] = page(other, setup(request, other), draw(other.pictures, ()), "", "").encode(errors="replace")
    more = {"command": command_line, "id": key, "cite": cite, "setup": stated}
    more |= {"rerun_of": repeat.record.id} if repeat else {}
    files = with_record(request, files, report.used, more, MANIFEST)
    out, diverted = write_out(replace(request, command="rerun") if repeat else request, files)

    results = Results(
        tuple(report.opening.findings),
        report.tables,
        drawings.figures,
        out,
        failure=_joined(report.failure, diverted),
        same=report.failure is None if repeat else None,
        timing=times,
        _table=report.opening.table,
        _more=timing.in_words(times, report.used),
    )
    return _track(request, report, results, key, command_line, files) if settings.tracking.enabled else results


def _joined(*failures: str | None) -> str | None:
    return "\n".join(filter(None, failures)) or None


def _with_left_out(report: Report, faults: Mapping[str, str]) -> Report:
    if not faults:
        return report
    finding = f"These results leave out {counted(len(faults), 'faulty hand-in')}, which the report lists."
    table = Table("left-out", pl.DataFrame({"place": list(faults), "cause": list(faults.values())}))
    section = Section("Hand-ins that were left out", [table])
    return replace(report.with_findings(cautions=[finding]), sections=[*report.sections, section])


def _other_code(used: Sequence[GamesUsed]) -> Iterator[str]:
    for played_by in dict.fromkeys(each.played_by for each in used if each.played_by):
        first, *others = (each for each in used if each.played_by == played_by)
        cells = first.label + (f" and {counted(len(others), 'other cell')}" if others else "")
        yield f"The running code has no games of {cells}. These results use those that were played by {played_by}."


@busy("Logging to MLflow")
def _track(
    request: Request, report: Report, results: Results, key: str, command_line: str, files: Iterable[str]
) -> Results:
    settings, repeat = request.settings.tracking, current_repeat()
    experiment = settings.experiment or (
        tracking.NIGHTLY_EXPERIMENT if request.command == "regress" else tracking.EXPERIMENT
    )
    params = {"command": command_line, "store": request.settings.store, **report.run.params}
    tags = redacted_values(settings.tags) | {"battleship.record": key}
    if repeat:  # Its verdict is a result of its own.
        tags |= {"battleship.rerun": "same" if results.same else "differs", "battleship.rerun_of": repeat.record.id}
        key = digest([key, repeat.record.id, results.same], 24)
    labels = tracking.Labels(key, settings.name and redact(settings.name), tags, request.began)
    note("Logging to MLflow.")
    try:
        metrics = {"games_used": sum(each.games for each in report.used), **report.run.metrics}
        # The start of the record's id tells apart runs with the same title, even where MLflow cuts a name short.
        run_name = f"#{key[:4]} {report.run.name}"
        logged = replace(report, run=replace(report.run, name=run_name, params=params, metrics=metrics))
        paths = [results.out / name for name in files]
        experiment_id, run_id = tracking.log_report(settings.uri, experiment, labels, logged, results.out, paths)
    except RunFailed as error:
        again = request.command_line("analyze" if request.command == "sweep" else None)
        kept = "The report is kept. To publish it" if repeat else "The games and the report are kept. To publish them"
        failure = f"{error}\n{kept} later, run: {command_line if repeat else again}"
        return replace(results, failure=_joined(results.failure, failure))
    if tracking.database_path(settings.uri):
        words = [word for word in request.arguments if word.startswith(("tracking.uri=", "tracking.experiment="))]
        where = shlex.join(["python", "-m", "pipeline", "ui", *words])
    else:
        where = without_credentials(tracking.runs_link(settings.uri, experiment_id))
    return replace(results, run_id=run_id, _more=(f"MLflow: {where}", *results._more))
