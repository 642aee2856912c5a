"""MLflow databases to start from, and a small report to log to them."""

import sqlite3
from contextlib import closing
from pathlib import Path

from mlflow import MlflowClient
from mlflow.artifacts import load_text

from pipeline.config.request import read_request
from pipeline.output import tracking
from pipeline.output.report import Opening, Report, TrackedRun
from tests.support import ROOT

HOME = "{PROJECT}"
"""Stands for the project's folder in the dumps, whose paths are absolute."""
FIRST = ROOT / "tests/releases/1.0.0/mlflow.sql"
# Release 1.1.0 wrote these two, as `make` and as `pip install` set it up. Each has a sweep of two cells in
# `battleship`, and one of a single cell in `pilot`.
OLDER = ROOT / "tests/tracking/released/1.1.0-mlflow-3.18.2.sql"
CURRENT = ROOT / "tests/tracking/released/1.1.0-mlflow-3.19.0.sql"
DATABASE = Path("results/mlflow.db")
SWEEP = ("sweep", "strategy=random", "placement=random", "games=50", "cluster=inline")
PARENT = TrackedRun("parent", {"a": 1})


def rows(database, query):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(query).fetchall()


def released(project, dump=CURRENT):
    """Gives a project the runs that a release logged, and returns the parents' ids. Each has one file."""
    (project / "results").mkdir(parents=True)
    text = dump.read_text().replace(f"file://{HOME}", project.as_uri()).replace(HOME, str(project))
    with closing(sqlite3.connect(project / DATABASE)) as connection:
        connection.executescript(text)
    parents = [run for (run,) in rows(project / DATABASE, "SELECT run_uuid FROM tags WHERE key = 'battleship.version'")]
    for run in parents:
        (folder := project / "results/mlartifacts" / run / "artifacts").mkdir(parents=True)
        (folder / "report.html").write_text(run)
    return parents


def log(key="new", text="new", name=None, experiment="battleship", children=(), parent=PARENT):
    """Logs a report with one file to the current folder's database, and returns the run's id."""
    (out := Path("out").absolute()).mkdir(exist_ok=True)
    (out / "report.html").write_text(text)
    report = Report("Title", Opening("", []), {}, [], parent, [], children)
    uri = read_request("ui", []).settings.tracking.uri
    return tracking.log_report(uri, experiment, tracking.Labels(key, name, {}), report, out, [out / "report.html"])[1]


def client_of(project):
    return MlflowClient(tracking.engine_uri(f"sqlite:///{project / DATABASE}"))


def report_of(project, run):
    """The file, found as MLflow finds it. It must be in the project."""
    place = client_of(project).get_run(run).info.artifact_uri
    assert place.startswith((project / "results/mlartifacts").as_uri())
    return load_text(f"{place}/report.html")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
