"""Runs and their files stay with the project, whatever it is called and wherever it is taken."""

import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from mlflow import MlflowClient

from tests.cluster.processes import unavailable, works
from tests.tracking.databases import DATABASE, FIRST, SWEEP, client_of, log, released, report_of, rows, snapshot

pytestmark = pytest.mark.slow

ODD = "q?x=1 pct%20 a#b é&@;+"


def test_a_released_project_that_is_moved(folder, command, no_figures):
    old_runs = released(folder / "old", FIRST)
    new = (folder / "old").rename(folder / "new")
    with chdir(new):
        assert command(*SWEEP, "out=out").status == 0
    assert [path.name for path in folder.iterdir()] == ["new"]
    assert [report_of(new, run) for run in old_runs] == old_runs
    ((newest,),) = rows(new / DATABASE, "SELECT run_uuid FROM tags WHERE key = 'battleship.mlflow'")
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


def test_a_users_own_experiments_are_left_alone(folder):
    def experiments(project):
        query = "SELECT * FROM experiments LEFT JOIN experiment_tags USING (experiment_id) WHERE name LIKE 'mine%'"
        return rows(project / DATABASE, query)

    released(old := folder / "old")
    kind = {"mlflow.experimentKind": "custom_model_development"}
    client_of(old).create_experiment("mine", (folder / "shared/mlartifacts").as_uri(), kind)
    client_of(old).create_experiment("mine too", str(folder / "elsewhere/mlruns/4"))  # As MLflow's default is.
    before = experiments(old)
    with chdir(old):
        first, second = log(experiment="mine"), log(experiment="mine too")
    with chdir(new := old.rename(folder / "new")):
        third = log("other", experiment="mine")
    assert experiments(new) == before
    places = (f"shared/mlartifacts/{first}", f"elsewhere/mlruns/4/{second}", f"shared/mlartifacts/{third}")
    assert all((folder / place / "artifacts/report.html").is_file() for place in places)


def test_default_and_an_experiment_that_is_made_in_the_ui_move_with_the_project(folder, ui):
    (old := folder / "old").mkdir()
    with chdir(old):
        default = log(experiment="Default")
        with ui(old) as (_, address):
            MlflowClient(address).create_experiment("drafts")
        draft = log(text="draft", experiment="drafts")
    with chdir(new := old.rename(folder / "new")):
        later = log("other", "later", experiment="drafts")
    assert [report_of(new, run) for run in (default, draft, later)] == ["new", "draft", "later"]
    assert list(folder.iterdir()) == [new]


def test_a_released_experiment_still_moves_once_the_releases_runs_are_purged(folder):
    released(old := folder / "old")
    with chdir(old):
        run = log()
    rows(old / DATABASE, f"DELETE FROM tags WHERE run_uuid != '{run}'")
    with chdir(new := old.rename(folder / "new")):
        log()
    assert report_of(new, run) == "new"


def test_a_project_with_an_odd_name(folder, command, ui, no_figures):
    (project := folder / ODD).mkdir()
    with chdir(project):
        assert command(*SWEEP, "out=out").status == 0
    assert list(folder.iterdir()) == [project]
    assert {path.name for path in project.glob("results/*")} == {"games", "mlartifacts", "mlflow.db", "mlflow.db.lock"}
    ((run,),) = rows(project / DATABASE, "SELECT run_uuid FROM tags WHERE key = 'battleship.record'")
    moved = project.rename(folder / f"{ODD} 2")
    with ui(moved) as (report, _):
        assert report(run) == (moved / "out/report.html").read_text()
    assert list(folder.iterdir()) == [moved]


def test_a_fetched_database_opens_where_it_is_read_only(folder, command, ui):
    runs = released(folder / "runner", FIRST)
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
    with ui(folder, "tracking.uri=sqlite:///fetched/mlflow.db", under=read_only, env=elsewhere) as (report, _):
        assert [report(run) for run in runs] == runs
