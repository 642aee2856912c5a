"""Keys stay on the laptop, and results are not left on a disk that is about to go."""

import shutil
import subprocess
import zipfile

import pytest
from ray._private.runtime_env.packaging import create_package  # noqa: TID251
from ray._private.runtime_env.working_dir import WorkingDirPlugin  # noqa: TID251

from deploy.check_fetched import check
from pipeline.config.destinations import check_outlasts_job
from pipeline.config.request import read_request
from pipeline.errors import BadInput
from tests.deploy.files import documented, load
from tests.support import ROOT

_SOURCE = "conf/config.yaml"


@pytest.fixture
def checkout(folder):
    """With the manual's file of keys in each place where a user might save it."""
    name = documented("kubectl create secret generic battleship-services").rpartition("=")[2]
    root = folder / "checkout"
    for path in (name, f"deploy/{name}", f"deploy/kubernetes/{name}", f"conf/{name}", "deploy/.env", _SOURCE):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text("AWS_SECRET_ACCESS_KEY=made-up")
    shutil.copy(ROOT / ".gitignore", root)
    return root


def test_git_ignores_the_keys(checkout):
    subprocess.run(["git", "init", "-q"], cwd=checkout, check=True)
    seen = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=checkout, text=True)
    assert set(seen.split()) == {".gitignore", _SOURCE}


def test_a_submitted_job_does_not_upload_the_keys(checkout, folder):
    create_package(str(checkout), folder / "upload.zip", include_gitignore=True)
    with zipfile.ZipFile(folder / "upload.zip") as upload:
        assert {name for name in upload.namelist() if not name.endswith("/")} == {".gitignore", _SOURCE}


@pytest.mark.skipif(not shutil.which("rsync"), reason="needs rsync")
def test_the_launcher_does_not_upload_the_keys(checkout, folder):
    filters = [
        f"--filter=dir-merge,- {name}" for name in load("vm-cluster.yaml")["rsync_filter"]
    ]  # As Ray writes them.
    subprocess.run(["rsync", "-a", *filters, f"{checkout}/", folder / "head"], check=True)
    assert {path.name for path in (folder / "head").rglob("*") if path.is_file()} == {".gitignore", "config.yaml"}


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        ("sweep store=games", "store"),
        ("sweep store=results/../games", "store"),
        ("sweep store=s3://bucket/games out=~/report", "out"),
        ("sweep out={here}/results/report", "out"),
        ("sweep tracking.uri=sqlite:///runs.db", "tracking.uri"),
        ("sweep tracking.uri=sqlite:///{here}/results/runs.db", "tracking.uri"),
        ("sweep experiment=mine", "out"),
        ("regress regress.update=true", "regress.baseline"),
        ("fit strategy=robust out=results-2", "out"),
    ],
)
def test_results_that_would_not_be_fetched_are_refused(folder, line, lost):
    (folder / "conf/experiment").mkdir(parents=True)
    (folder / "conf/experiment/mine.yaml").write_text("overrides: [out=elsewhere]")
    with pytest.raises(BadInput, match=f"for: {lost}\\.$"):
        check(*line.format(here=folder).split())


@pytest.mark.parametrize(
    "line",
    [
        "sweep",
        "sweep store=./results/mine out=results/report tracking.uri=sqlite:///results/runs.db",
        "sweep store=s3://bucket/games tracking.uri=http://127.0.0.1:5000",
        "regress regress.update=true regress.baseline=results/baseline.json",
    ],
)
def test_results_that_would_be_fetched_are_accepted(folder, monkeypatch, line):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:////only/on/the/laptop.db")
    check(*line.split())


def test_a_job_leaves_no_results_in_its_temporary_folder(folder, command, monkeypatch):
    WorkingDirPlugin(str(folder), None)
    (unpacked,) = folder.iterdir()
    monkeypatch.chdir(unpacked)
    done = command("sweep", "cluster=inline", "games=10")
    assert (done.status, "for: store, out, tracking.uri." in done.err, list(unpacked.iterdir())) == (2, True, [])
    for lasting in (
        [f"store={folder}/games", f"out={folder}/report", "tracking.enabled=false"],
        ["store=s3://bucket/games", "tracking.uri=http://127.0.0.1:5000"],
    ):
        check_outlasts_job(read_request("sweep", lasting))
