"""A report's runs are logged whole and once, and what the user deleted stays deleted."""

import math

import numpy as np
import pytest
from mlflow import MlflowClient

from pipeline.output import tracking
from pipeline.output.report import TrackedRun
from pipeline.output.tracking import runs
from pipeline.support import activity
from tests.tracking.databases import DATABASE, client_of, log, released, rows

CHILDREN = [TrackedRun(f"child {n}", {"n": n}, {"mean": n}) for n in range(5)]


@pytest.fixture
def client(folder):
    released(folder)
    return client_of(folder)


def logged_children():
    return rows(DATABASE, "SELECT name, status, lifecycle_stage FROM runs WHERE name LIKE 'child%' ORDER BY name")


def test_awkward_names_and_values_are_made_acceptable(client):
    awkward = TrackedRun(
        'it\'s "é" ?' * 40,
        {"a=b": "x" * 900, "none": None, "store": "s3://name:secret@bucket"},
        {"mean": np.float64(44.5), "games": np.int64(7), "nan": math.nan, "inf": math.inf, "none": None, "a..b": 0},
    )
    run = client.get_run(log(parent=awkward))
    assert run.info.run_name == awkward.name[:250]
    assert run.data.params == {"a_b": "x" * 500, "store": "s3://***@bucket"}
    assert run.data.metrics == {"mean": 44.5, "games": 7, "a_b": 0}


def test_a_stop_is_made_good_later_except_for_a_child_that_was_deleted_meanwhile(client, monkeypatch):
    progress, terminate = [], MlflowClient.set_terminated

    def stopping_once(client, run):
        progress.append(activity._statuses[-1]())
        if len(progress) == 4:
            raise KeyboardInterrupt
        terminate(client, run)

    monkeypatch.setattr(runs, "_PAGE_RUNS", 2)
    monkeypatch.setattr(MlflowClient, "set_terminated", stopping_once)
    with pytest.raises(KeyboardInterrupt):
        log(children=CHILDREN)
    assert progress == [f"Logging runs to MLflow: {done} of 5." for done in range(4)]
    client.delete_run(rows(DATABASE, "SELECT run_uuid FROM runs WHERE name = 'child 0'")[0][0])
    log(children=CHILDREN)
    assert logged_children() == [
        ("child 0", "FINISHED", "deleted"),
        *((child.name, "FINISHED", "active") for child in CHILDREN[1:]),
    ]
    assert rows(DATABASE, "SELECT count(*) FROM metrics JOIN runs USING (run_uuid) WHERE name LIKE 'child%'") == [(5,)]


def test_a_repeat_finds_its_run_unless_that_was_deleted(client):
    first = log(name="first")
    assert log(name="second") == first
    assert client.get_run(first).info.run_name == "second"
    assert log(experiment="other") != first
    client.delete_run(first)
    assert log() != first
    assert client.get_run(first).info.lifecycle_stage == "deleted"


def test_a_deleted_experiment_stays_deleted(client, folder, capsys):
    def deleted():
        queries = (f"SELECT * FROM {table} WHERE experiment_id = 1" for table in ("experiments", "runs"))
        return [rows(DATABASE, query) for query in queries]

    client.delete_run(log())
    client.delete_experiment("1")
    before = deleted()
    run = log()
    assert "this run goes to 'battleship-2'" in capsys.readouterr().err
    assert log() == run
    second = client.get_experiment_by_name("battleship-2").experiment_id
    assert client.get_run(run).info.experiment_id == second
    assert tracking.find_experiment(f"sqlite:///{folder / DATABASE}", "battleship") == second

    client.delete_experiment(second)
    assert client.get_experiment(client.get_run(log()).info.experiment_id).name == "battleship-3"
    assert deleted() == before
