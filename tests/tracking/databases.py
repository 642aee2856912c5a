"""MLflow databases to start from, and a small report to log to them."""

import sqlite3
from contextlib import closing
from pathlib import Path

from pipeline.config.request import read_request
from pipeline.output import tracking
from pipeline.output.report import Report, TrackedRun
from tests.releases.record import HOME
from tests.support import ROOT

DATABASE = Path("results/mlflow.db")
SWEEP = ("sweep", "strategy=random", "placement=random", "games=50", "cluster=inline")


def rows(database, query):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(query).fetchall()


def released(project):
    """Gives a project the runs that the first release logged, and returns the parents' ids. Each has one file."""
    (project / "results").mkdir(parents=True)
    dump = (ROOT / "tests/releases/1.0.0/mlflow.sql").read_text()
    with closing(sqlite3.connect(project / DATABASE)) as connection:
        connection.executescript(dump.replace(f"file://{HOME}", project.as_uri()).replace(HOME, str(project)))
    parents = [run for (run,) in rows(project / DATABASE, "SELECT run_uuid FROM runs WHERE name LIKE 'Sweep%'")]
    for run in parents:
        (folder := project / "results/mlartifacts" / run / "artifacts").mkdir(parents=True)
        (folder / "report.html").write_text(run)
    return parents


def log(key="new", text="new", name=None, experiment="battleship", children=()):
    """Logs a report with one file to the current folder's database, and returns the run's id."""
    (out := Path("out").absolute()).mkdir(exist_ok=True)
    (out / "report.html").write_text(text)
    report = Report("Title", [], {}, [], TrackedRun("parent", {"a": 1}), [], children)
    uri = read_request("ui", []).settings.tracking.uri
    return tracking.log_report(uri, experiment, tracking.Labels(key, name, {}), report, out, [out / "report.html"])[1]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
