"""Runs and their files stay with the project, whatever it is called and wherever it is taken."""

import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from mlflow import MlflowClient
from mlflow.artifacts import load_text

from pipeline.output import tracking
from tests.cluster.processes import unavailable, works
from tests.tracking.databases import DATABASE, SWEEP, log, released, rows, snapshot

pytestmark = pytest.mark.slow

ODD = "q?x=1 pct%20 a#b é&@;+"


def report_of(project, run):
    """The file, found as MLflow finds it. It must be in the project."""
    client = MlflowClient(tracking.engine_uri(f"sqlite:///{project / DATABASE}"))
    place = client.get_run(run).info.artifact_uri
    assert place.startswith((project / "results/mlartifacts").as_uri())
    return load_text(f"{place}/report.html")


def test_a_released_project_that_is_moved(folder, command, no_figures):
    old_runs = released(folder / "old")
    new = (folder / "old").rename(folder / "new")
    with chdir(new):
        assert command(*SWEEP, "out=out").status == 0
    assert [path.name for path in folder.iterdir()] == ["new"]
    assert [report_of(new, run) for run in old_runs] == old_runs
    ((newest,),) = rows(new / DATABASE, "SELECT run_uuid FROM tags WHERE key = 'battleship.record'")
    assert report_of(new, newest) == (new / "out/report.html").read_text()


@pytest.mark.parametrize("left_out", ["nothing", "mlartifacts"])
def test_a_copy_never_writes_into_its_original(folder, left_out):
    old_runs = released(original := folder / "original")
    with chdir(original):
        run = log(text="first")
    before = snapshot(original)
    with chdir(copy := shutil.copytree(original, folder / "copy", ignore=shutil.ignore_patterns(left_out))):
        assert log(text="renamed", name="Figure 2") == run
        other = log("other", "other")
    assert snapshot(original) == before
    shutil.rmtree(original)
    assert [report_of(copy, each) for each in (run, other, *old_runs)] == ["renamed", "other", *old_runs]


def test_a_folder_that_is_moved_while_python_runs_is_not_written_to_again(folder):
    released(folder)
    log()
    before = snapshot(kept := Path("results").rename("kept"))
    run = log("other", "other")
    assert snapshot(kept) == before
    assert rows(DATABASE, "SELECT run_uuid FROM runs") == [(run,)]


def test_a_location_that_the_user_chose_stays_and_mlflows_default_does_not(folder):
    released(old := folder / "old")
    MlflowClient(f"sqlite:///{old / DATABASE}").create_experiment("mine", (folder / "shared/mlartifacts").as_uri())
    with chdir(new := old.rename(folder / "new")):
        mine, default = log(experiment="mine"), log(experiment="Default")
    assert (folder / "shared/mlartifacts" / mine / "artifacts/report.html").is_file()
    with chdir(newer := new.rename(folder / "newer")):
        log()
    assert report_of(newer, default) == "new"
    assert sorted(path.name for path in folder.iterdir()) == ["newer", "shared"]


def test_a_project_with_an_odd_name(folder, command, ui, no_figures):
    (project := folder / ODD).mkdir()
    with chdir(project):
        assert command(*SWEEP, "out=out").status == 0
    assert list(folder.iterdir()) == [project]
    assert {path.name for path in project.glob("results/*")} == {"games", "mlartifacts", "mlflow.db", "mlflow.db.lock"}
    ((run,),) = rows(project / DATABASE, "SELECT run_uuid FROM tags WHERE key = 'battleship.record'")
    moved = project.rename(folder / f"{ODD} 2")
    with ui(moved) as report:
        assert report(run) == (moved / "out/report.html").read_text()
    assert list(folder.iterdir()) == [moved]


def test_a_fetched_database_opens_where_it_is_read_only(folder, command, ui):
    runs = released(folder / "runner")
    fetched = (folder / "runner/results").rename(folder / "fetched")
    with chdir(fetched):
        assert "Give tracking.uri=sqlite:///mlflow.db" in command("ui").err
    read_only = (
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        'mount -o bind,ro "$0" "$0" && "$@"',
        str(fetched),
    )
    if not works(*read_only, "true"):
        unavailable("private mounts are not allowed here")
    elsewhere = {"MLFLOW_TRACKING_URI": "nowhere://"}
    with ui(folder, "tracking.uri=sqlite:///fetched/mlflow.db", under=read_only, env=elsewhere) as report:
        assert [report(run) for run in runs] == runs
