"""Children reach a database in batches, and a server through MLflow's client. Either way they are the same runs."""

import math
import subprocess
import sys

import numpy as np
import pytest
from mlflow import MlflowClient

from pipeline.output.report import TrackedRun
from pipeline.output.tracking import runs, visits
from pipeline.support import activity
from tests.support import ROOT
from tests.tracking.databases import DATABASE, log, released, rows

CHILDREN = [TrackedRun(f"child {n}", {"n": n}, {"mean": n}) for n in range(7)]
AWKWARD = TrackedRun(
    'it\'s "é" ?' * 40,
    {"a=b": "x" * 900, "none": None, "flag": True, "fleet": (5, 4), "store": "s3://name:secret@bucket"},
    {"mean": np.float64(44.5), "games": np.int64(7), "nan": math.nan, "inf": math.inf, "none": None, "a..b": -0.0},
    {"curves/by exponent": {23: 1.5, 100: 0.5, 1: 9.0}},
)


def as_to_a_server(patch):
    patch.setattr(visits, "log_family", lambda *arguments: runs.log_family(*arguments[:-1], None))


def logged_children():
    return rows(DATABASE, "SELECT name, status FROM runs WHERE name LIKE 'child%' ORDER BY name")


def every_row_of(run, parent):
    """In all of MLflow's tables, with ids and times made comparable."""

    def comparable(value):
        if isinstance(value, str):
            return value.replace(run, "RUN").replace(parent, "PARENT").replace("batched", "").replace("singly", "")
        return "TIME" if isinstance(value, int) and value > 1e12 else value

    tables = [name for (name,) in rows(DATABASE, "SELECT name FROM sqlite_master WHERE type = 'table'")]
    found = {name: [row for row in rows(DATABASE, f'SELECT * FROM "{name}"') if run in row] for name in tables}
    return {name: sorted((tuple(map(comparable, row)) for row in each), key=str) for name, each in found.items()}


def test_a_batch_leaves_the_rows_that_the_client_does(folder, monkeypatch):
    def child_rows(key):
        parent = log(key, children=[AWKWARD])
        ((child,),) = rows(DATABASE, f"SELECT run_uuid FROM tags WHERE value = '{parent}'")
        return every_row_of(child, parent)

    released(folder)
    batched = child_rows("batched")
    as_to_a_server(monkeypatch)
    monkeypatch.setattr(runs, "add_children", None)
    assert batched == child_rows("singly")
    assert [len(batched[name]) for name in ("runs", "params", "metrics", "latest_metrics", "tags")] == [1, 4, 6, 4, 3]


def test_a_stop_keeps_whole_batches_and_the_rest_follow(folder, monkeypatch):
    def stopping_at_five(run):
        if run is CHILDREN[5]:
            raise KeyboardInterrupt
        return {}

    released(folder)
    monkeypatch.setattr(runs, "_RUNS_AT_ONCE", 3)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("pipeline.output.tracking.rows.params_of", stopping_at_five)
        log(children=CHILDREN)
    assert len(logged_children()) == 3
    log(children=CHILDREN)
    assert logged_children() == [(child.name, "FINISHED") for child in CHILDREN]


def test_runs_that_the_client_left_unfinished_are_finished(folder, monkeypatch):
    said, terminate = [], MlflowClient.set_terminated

    def stopping_once(client, run):
        said.append(activity._statuses[-1]())
        if len(said) == 6:
            raise KeyboardInterrupt
        terminate(client, run)

    released(folder)
    monkeypatch.setattr(runs, "_PAGE_RUNS", 2)
    monkeypatch.setattr(MlflowClient, "set_terminated", stopping_once)
    with monkeypatch.context() as patch:
        as_to_a_server(patch)
        with pytest.raises(KeyboardInterrupt):
            log(children=CHILDREN)
    assert said == [f"Logging runs to MLflow: {done} of 7." for done in range(6)]
    log(children=CHILDREN)
    assert logged_children() == [(child.name, "FINISHED") for child in CHILDREN]


def test_a_repeat_finds_its_run_without_loading_mlflow_unless_that_was_deleted_or_is_renamed(folder):
    released(folder)
    first = log(name="first")
    program = (
        f"import sys; sys.path.append({str(ROOT)!r}); from tests.tracking.databases import log; "
        "print(log(name='first'), 'mlflow' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [first, "False"]
    assert log(name="second") == first
    assert rows(DATABASE, f"SELECT name FROM runs WHERE run_uuid = '{first}'") == [("second",)]
    assert log(experiment="other") != first
    rows(DATABASE, f"UPDATE runs SET lifecycle_stage = 'deleted' WHERE run_uuid = '{first}'")
    assert log() != first
